"""What play runs on: the definitions in force, sorted into tables once, as a ruleset loads."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from .._model.actions import Action
from .._model.board import NewTerrain
from .._model.events import Event
from .._model.tiles import Tile
from . import definitions as d
from .blame import Author

if TYPE_CHECKING:
    from .game import Game
    from .halves import HalfKind, TileKinds
    from .moves import DecisionMove, Move
    from .placement import WayRules
    from .turn import Step

BASE = "base"
D_co = TypeVar("D_co", bound=d.Definition, covariant=True)


class Entry(NamedTuple, Generic[D_co]):
    """A definition with its plugin and its clause id."""

    definition: D_co
    plugin: str
    clause: str

    @property
    def author(self) -> Author:
        label = f'{type(self.definition).__name__} "{self.definition.name}" of plugin "{self.plugin}"'
        return Author(label, self.plugin == BASE)


class Tables:
    """Most tables hold the plugins' own definitions, each function in a guard that names its author.

    Only moves, steps, ways and halves need classes of their own, because each joins several definitions.
    """

    identity: bytes  # equal only for rules under which a game that has been dealt plays the same
    options: Mapping[str, Any]

    # Setup. Hand sizes and teams are by the number of players.
    player_counts: tuple[int, ...]
    hand_sizes: Mapping[int, tuple[int, ...]]
    teams: Mapping[int, tuple[tuple[int, ...], ...]]
    pool_size: int
    setup: Sequence[Entry[d.SetupStep]]

    # What a game is made of.
    scenes: tuple[str, ...]
    halves: Mapping[str, HalfKind]
    tiles: TileKinds
    never_removed: frozenset[Tile]
    terrains: Mapping[str, NewTerrain]  # by letter
    counters: Mapping[str, float]  # the worth of each
    pieces: Collection[str]
    markers: Mapping[str, int]  # how many of each kind a seat has
    memories: Mapping[str, d.Memory[Any]]
    hidden_hands: bool
    has_secrets: bool  # in hands or memories

    # The turn and its actions.
    turn_order: Callable[[Game], tuple[int, ...]]
    order_clause: str
    steps: Mapping[str, Step]
    first_step: Step
    discard_with: tuple[int, ...]
    usual: Mapping[str, Move[Any]]  # the core's own eight moves, by their first word
    by_kind: Mapping[type[Action], Move[Any]]  # the same but for `bonus`, by the class of their actions
    bonuses: Mapping[str, Move[Any]]
    decisions: Mapping[str, DecisionMove]
    extras: Mapping[str, Move[Any]]
    bonus_extras: Sequence[Move[Any]]  # those that are offered while a bonus waits
    tokens: Mapping[str, d.Token]
    vetoes: Sequence[d.Veto[Any]]  # but for those on placements, which each way holds
    reactions: Mapping[type[Event], Sequence[d.Reaction[Any]]]

    # Placing.
    ways: Mapping[str, WayRules]
    default_way: str
    earnings: Sequence[d.Earning]

    # The end.
    plays_on: bool  # when a seat leaves
    leaving_clause: str
    endings: Sequence[d.Ending]
    over_clause: str
    scores: Mapping[str, d.Score]
    tie_breaks: Sequence[d.TieBreak]
    winners: Callable[[Game], tuple[int, ...]]
    winners_clause: str
