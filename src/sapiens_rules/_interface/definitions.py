"""The frozen definitions that hooks return. docs/hooks.md is their manual."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, StrEnum
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar

from .._model.board import TILE_GROUND, Terrain
from .._model.cells import Cell, Cells
from .._model.events import Event
from .struct import Struct

if TYPE_CHECKING:
    from dataclasses import KW_ONLY

    from .._engine.draft import Draft
    from .._engine.game import Game
    from .._model.actions import Action

T = TypeVar("T")
D = TypeVar("D", bound="Definition")
E = TypeVar("E", bound=Event)
A = TypeVar("A", bound="Action")


class Phase(StrEnum):
    """The step that a turn is at (T1)."""

    PLACE = "place"
    BONUS = "bonus"
    TOKEN = "token"
    REFILL = "refill"
    DISCARD = "discard"
    DECISION = "decision"
    OVER = "over"


class Word(Enum):
    """A kind of word in an action's notation. `PLACEMENT` is three: a tile and its two cells."""

    SEAT = "seat"
    HOLDER = "holder"
    CELL = "cell"
    TILE = "tile"
    PLACEMENT = "placement"
    SCENE = "scene"
    NUMBER = "number"
    TEXT = "text"


Slot: TypeAlias = Word | range | tuple[str, ...]
"""One entry of `takes`: a kind of word, a range of numbers, or the words allowed."""

Options: TypeAlias = Mapping[str, Any]
"""The value of every option of the ruleset, by name."""


class About(Struct):
    """A plugin's name and version, the plugins that it needs, and the printed clauses that it holds."""

    name: str = ""
    version: str = ""
    requires: tuple[str, ...] = ()
    rulebook: str | PathLike[str] | None = None


class Definition(Struct):
    """The base of every definition.

    `text` states the rule, which then gets the clause id `plugin.name`. `clause` alone cites an existing one.
    """

    name: str
    _: KW_ONLY
    text: str = ""
    clause: str = ""


class Option(Definition):
    """A setting that users pass to `Ruleset.load`. Its type is that of its default."""

    default: bool | int | str
    choices: tuple[int | str, ...] = ()
    minimum: int | None = None
    presets: Mapping[str, bool | int | str] | None = None


class Scene(Definition):
    """A scene. It brings a kind of half and a token with it."""

    colour: str = ""
    symbol: str = ""


class Bonus(Definition):
    """The bonus of the scene of this name: `effect(game, *choice)`, for a choice from `choices(game)`."""

    effect: Callable[..., Game]
    choices: Callable[[Game], Iterable[object]] | None = None
    takes: tuple[Slot, ...] = ()
    explain: Callable[..., str | None] | None = None


class Token(Definition):
    """What the token of the scene of this name does in place of giving its bonus."""

    effect: Callable[[Game], Game]


class Half(Definition):
    """A kind of half: where it lies, what it matches, and what it earns."""

    colour: str = ""
    symbol: str = ""
    lies_on: tuple[Terrain, ...] = TILE_GROUND
    partner_lies_on: tuple[Terrain, ...] = tuple(Terrain)
    matches: tuple[str, ...] = ()
    neutral: bool = False
    bonuses: Callable[[Game, tuple[str, ...]], Iterable[str]] | None = None
    at_cave: Literal["claim", "lower", "nothing"] = "claim"
    opens: bool = True
    cave_clause: str = ""
    opening_clause: str = ""


class Tiles(Definition):
    """Tiles for the box, as counts by notation. `removable=False` says that setup never removes them."""

    counts: Mapping[str, int]
    removable: bool = True


class SetupStep(Definition):
    """A step of setup. It runs last unless it names a step to go `before` or `after`."""

    run: Callable[[Draft], None]
    before: str = ""
    after: str = ""


class Setting(Definition):
    """A value that the core needs: `players`, `hand_size`, `pool_size`, `discard_with` or `components`."""

    value: object


class Counter(Definition):
    """A number that each player has, never below 0."""


class Piece(Definition):
    """A kind of thing that stands on a cell. No tile may cover one (P2)."""

    colour: str = ""
    symbol: str = ""


class MarkerKind(Definition):
    """A kind of marker that seats put on tiles. Each seat has `limit` of them."""

    limit: int = 1


class Memory(Definition, Generic[T]):
    """A slot for a plugin's own data, kept for the game or for the turn."""

    default: T
    lasts: Literal["game", "turn"] = "game"
    per_seat: bool = False


class Restriction(Definition):
    """Cells that the named `halves`, or all halves, may not lie on. `reason` may use {half} and {cell}."""

    forbids: Callable[[Game], Cells]
    reason: str = "{half} may not lie on {cell}"
    halves: tuple[str, ...] = ()


class Earning(Definition):
    """Changes the `"food"` of a connected half's cell, or the `"shelter"` of a cave that a half covers.

    `amount(game, half, cell, usual)` gives what is earned in place of `usual`.
    """

    points: Literal["food", "shelter"]
    amount: Callable[[Game, str, Cell, int], int]


class Reaction(Definition, Generic[E]):
    """An effect that follows every event of one type."""

    on: type[E]
    effect: Callable[[Game, E], Game]


class Decision(Definition):
    """A question that `game.ask` can put: `effect(game, payload, *choice)`, from `choices(game, payload)`."""

    effect: Callable[..., Game]
    choices: Callable[[Game, Any], Iterable[object]]
    takes: tuple[Slot, ...]
    explain: Callable[..., str | None] | None = None


class ExtraAction(Definition):
    """A new action, offered at some phases of one's own turn whenever `when(game)` holds."""

    effect: Callable[..., Game]
    when: Callable[[Game], bool] | None = None
    phases: tuple[Phase, ...] = (Phase.PLACE,)
    choices: Callable[[Game], Iterable[object]] | None = None
    takes: tuple[Slot, ...] = ()
    explain: Callable[..., str | None] | None = None


class Veto(Definition, Generic[A]):
    """Makes an action of one type illegal whenever `why_not(game, action)` gives a reason."""

    on: type[A]
    why_not: Callable[[Game, A], str | None]


class Score(Definition):
    """A part of a seat's score: `value(game, seat)`. The parts are added up."""

    value: Callable[[Game, int], int]


class TieBreak(Definition):
    """Among seats with the top score, the highest `value(game, seat)` wins."""

    value: Callable[[Game, int], int]


class Ending(Definition):
    """The game ends if `reached(game)` holds after a round, or with `at_once` after any turn."""

    reached: Callable[[Game], bool]
    at_once: bool = False


class Transition(Struct):
    """One action as an invariant sees it."""

    before: Game
    action: Action
    events: tuple[Event, ...]
    after: Game


class Invariant(Definition):
    """A fact that the test kit checks after every action. `check` yields a sentence for each fault."""

    check: Callable[[Transition], Iterable[str]]


class SetAside(Definition):
    """Says that this plugin means to break the invariant of this name."""


class Replace(Struct):
    """Puts a definition in the place of an earlier one of the same kind and name."""

    definition: Definition


class Wrap(Struct, Generic[D]):
    """Replaces an earlier definition with `change(earlier)`."""

    kind: type[D]
    name: str
    change: Callable[[D], D]


class Remove(Struct):
    """Takes an earlier definition out."""

    kind: type[Definition]
    name: str


Definitions: TypeAlias = Iterable[Definition | Replace | Wrap[Any] | Remove]
"""What a hook returns or yields."""
