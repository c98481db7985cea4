"""The actions that a seat can take. `str(action)` is its notation."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypeAlias

from attrs import frozen

from .cells import Cell
from .messages import Message
from .tiles import Arguments, Tile


class Action(Message):
    """The base of every action."""

    __slots__ = ()
    _public_module = "actions"


@frozen(weakref_slot=False, getstate_setstate=False)
class Place(Action):
    """Place, open or restart: the tile's first half goes on `first`, and its second on `second`."""

    tile: Tile
    """A tile of the hand, with its marker if it has one."""
    first: Cell
    """The cell for the tile's first half."""
    second: Cell
    """The cell for its second half."""

    def __str__(self) -> str:
        return f"place {self.tile} {self.first} {self.second}"


@frozen(weakref_slot=False, getstate_setstate=False)
class Abandon(Action):
    """Give up the living tiles."""

    def __str__(self) -> str:
        return "abandon"


@frozen(weakref_slot=False, getstate_setstate=False)
class Pass(Action):
    """Place nothing this turn."""

    def __str__(self) -> str:
        return "pass"


@frozen(weakref_slot=False, getstate_setstate=False)
class UseToken(Action):
    """Use a held token."""

    scene: str
    """The token's scene."""

    def __str__(self) -> str:
        return f"token {self.scene}"


@frozen(weakref_slot=False, getstate_setstate=False)
class UseBonus(Action):
    """Resolve a waiting bonus with one of its choices."""

    scene: str
    """The bonus's scene."""
    choice: Arguments = ()
    """The values that follow in its notation: tiles, cells, seats, numbers and words."""

    def __str__(self) -> str:
        return " ".join(map(str, ("bonus", self.scene, *self.choice)))


@frozen(weakref_slot=False, getstate_setstate=False)
class Skip(Action):
    """Decline the waiting bonuses, or the rest of what a step offers."""

    def __str__(self) -> str:
        return "skip"


@frozen(weakref_slot=False, getstate_setstate=False)
class Take(Action):
    """Take a tile from the pool."""

    tile: Tile
    """A tile of the pool."""

    def __str__(self) -> str:
        return f"take {self.tile}"


@frozen(weakref_slot=False, getstate_setstate=False)
class Discard(Action):
    """Discard a tile from the pool."""

    tile: Tile
    """A tile of the pool."""

    def __str__(self) -> str:
        return f"discard {self.tile}"


@frozen(weakref_slot=False, getstate_setstate=False)
class PluginAction(Action):
    """An action that a plugin adds, or the answer to a decision that one asks for."""

    name: str
    """The name of its `ExtraAction` or `Decision`."""
    choice: Arguments = ()
    """The values that follow in its notation: tiles, cells, seats, numbers and words."""

    def __str__(self) -> str:
        return " ".join(map(str, (self.name, *self.choice)))


Reason: TypeAlias = Literal["resignation", "time-out"]
FORFEITS: dict[Reason, str] = {"resignation": "resigns", "time-out": "times out"}  # as notation writes each


class Forfeit(NamedTuple):
    """A seat that left the game before its end."""

    seat: int
    """The seat."""
    reason: Reason
    """Why."""


@frozen(weakref_slot=False, getstate_setstate=False)
class Leave(Action):
    """Leave the game. It is never listed, and any seat that is still in may take it at any moment."""

    seat: int
    """The seat that leaves, which must be the one that makes the move."""
    reason: Reason = "resignation"
    """`"resignation"` or `"time-out"`."""

    def __str__(self) -> str:
        return f"! p{self.seat} {FORFEITS.get(self.reason, self.reason)}"


def parts(action: Action) -> tuple[str, Arguments]:
    """An action's first word, and the values that follow it. A bonus's scene is the first of those."""
    match action:
        case Place(tile, first, second):
            return "place", (tile, first, second)
        case UseToken(scene):
            return "token", (scene,)
        case UseBonus(scene, choice):
            return "bonus", (scene, *choice)
        case Take(tile):
            return "take", (tile,)
        case Discard(tile):
            return "discard", (tile,)
        case PluginAction(name, choice):
            return name, tuple(choice)
    return str(action), ()


AnyAction: TypeAlias = (
    Place | Abandon | Pass | UseToken | UseBonus | Skip | Take | Discard | PluginAction | Leave
)
"""Every class of action, so that a type checker can tell whether a `match` covers them all."""
