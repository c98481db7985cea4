"""A ruleset as the interpreter runs it: tables of plain functions, built once and never changed.

The functions take a `Game`, which is defined above these tables, so their arguments are not typed here.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from attrs import frozen

from .._model.actions import Action
from .._model.board import NewTerrain
from .._model.events import Event
from .._model.tiles import Tile
from .._model.words import Phase
from .blame import Author
from .halves import HalfKind, TileKinds
from .offers import Offer

T_co = TypeVar("T_co", covariant=True)
Function = Callable[..., Any]

# After a plugin's last step come these three of the core's own.
NEXT, SCORE, OVER = "next", "score", "over"
_CORE = Author("the core")


class Memo(Protocol[T_co]):
    """What the interpreter needs of a `Memory`."""

    @property
    def name(self) -> str: ...
    @property
    def default(self) -> T_co: ...
    @property
    def per_seat(self) -> bool: ...
    @property
    def lasts(self) -> str: ...
    @property
    def secret(self) -> bool: ...


@frozen(eq=False)
class Usual:
    """When one of the core's own kinds of action is offered, and with which choices."""

    verb: str
    clause: str
    author: Author
    when: Function | None
    choices: Function | None
    explain: Function | None
    effect: Function | None
    action: Callable[[Any], Action]  # for a choice, or for None


@frozen(eq=False)
class Step:
    """A step of the turn. One that offers nothing does its work as soon as it is reached."""

    name: str
    clause: str
    phase: Phase
    following: Step | None
    author: Author = _CORE
    when: Function | None = None
    usual: tuple[Usual, ...] = ()
    extras: tuple[Offer, ...] = ()
    verbs: tuple[str, ...] = ()  # every verb that its definition names
    may_pass: bool = False
    may_skip: bool = False
    ends_with: tuple[str, ...] = ()
    run: Function | None = None
    announces: type[Event] | None = None
    is_after_placing: bool = True


@frozen(eq=False)
class CellRule:
    """A restriction, whose cells no half may lie on, or a requirement, whose cells one half must."""

    name: str
    clause: str
    author: Author
    cells: Function
    reason: str | Function
    rank: int  # of several that refuse a placement, the lowest is cited
    halves: tuple[str, ...] = ()  # those that a restriction holds for
    unless: Function | None = None
    is_plain: bool = True  # whether it holds for every half, with no `unless`


@frozen(eq=False)
class Way:
    """A way to place a tile, with the rules that hold for it."""

    name: str
    clause: str
    author: Author
    when: Function
    starts: bool
    restrictions: tuple[CellRule, ...]
    requirements: tuple[CellRule, ...]
    early_rewards: tuple[Function, ...]
    late_rewards: tuple[Function, ...]


@frozen(eq=False, repr=False, kw_only=True)
class Rules:
    key: tuple[Any, ...]  # what a game under way depends on: the plugins' names, and the options
    options: Mapping[str, Any]

    scenes: tuple[str, ...]
    halves: Mapping[str, HalfKind]
    tiles: TileKinds
    never_removed: frozenset[Tile]
    terrains: Mapping[str, NewTerrain]  # those that plugins add, by letter
    counters: Mapping[str, object]
    pieces: Mapping[str, object]
    markers: Mapping[str, int]
    memories: Mapping[str, Memo[Any]]
    guesses: Mapping[str, Function]

    player_counts: tuple[int, ...]
    hand_sizes: Mapping[int, tuple[int, ...]]  # by the number of players, and then by seat
    teams: Mapping[int, tuple[tuple[int, ...], ...]]  # by the number of players
    pool_size: int
    discard_with: tuple[int, ...]
    hidden_hands: bool
    has_secrets: bool
    setup: tuple[tuple[Author, Function], ...]

    first_step: Step
    steps: Mapping[str, Step]
    usual: Mapping[str, Usual]
    bonuses: Mapping[str, Offer]
    decisions: Mapping[str, Offer]
    extras: Mapping[str, Offer]
    bonus_extras: tuple[Offer, ...]
    tokens: Mapping[str, Function]
    reactions: Mapping[type, tuple[Function, ...]]
    vetoes: Mapping[type, tuple[tuple[Function, str], ...]]

    ways: Mapping[str, Way]
    earnings: Mapping[str, tuple[tuple[Function, str], ...]]

    turn_order: Function
    endings: tuple[tuple[Function, bool, str], ...]
    scores: Mapping[str, Function]
    tie_breaks: tuple[Function, ...]
    winners: Function
    winners_clause: str
    over_clause: str

    def in_scene_order(self, scenes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(scenes, key=self.scenes.index)) if len(scenes) > 1 else scenes
