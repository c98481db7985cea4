"""The actions that a seat can take. `str(action)` is its notation."""

from __future__ import annotations

from typing import TypeAlias

from attrs import frozen

from .cells import Cell
from .messages import Message
from .tiles import Tile

Choice: TypeAlias = tuple[int | str | Cell | Tile, ...]
"""The words of an action after its name, as values. A seat among them is a `Seat`."""


class Action(Message):
    """The base of every action."""

    __slots__ = ()


@frozen(weakref_slot=False, getstate_setstate=False)
class Place(Action):
    """Place, open or restart: the tile's first half goes on `first`, and its second on `second`."""

    tile: Tile
    first: Cell
    second: Cell

    def __str__(self) -> str:
        return f"place {self.tile} {self.first} {self.second}"


@frozen(weakref_slot=False, getstate_setstate=False)
class Abandon(Action):
    """A1: give up the living tiles."""

    def __str__(self) -> str:
        return "abandon"


@frozen(weakref_slot=False, getstate_setstate=False)
class Pass(Action):
    """T5: place nothing this turn."""

    def __str__(self) -> str:
        return "pass"


@frozen(weakref_slot=False, getstate_setstate=False)
class UseToken(Action):
    """K1: use a held token."""

    scene: str

    def __str__(self) -> str:
        return f"token {self.scene}"


@frozen(weakref_slot=False, getstate_setstate=False)
class UseBonus(Action):
    """B0: resolve a waiting bonus with one of its choices."""

    scene: str
    choice: Choice = ()

    def __str__(self) -> str:
        return " ".join(map(str, ("bonus", self.scene, *self.choice)))


@frozen(weakref_slot=False, getstate_setstate=False)
class Skip(Action):
    """Decline the waiting bonuses (B0), or the token after placing (K1)."""

    def __str__(self) -> str:
        return "skip"


@frozen(weakref_slot=False, getstate_setstate=False)
class Take(Action):
    """T3: take a tile from the pool."""

    tile: Tile

    def __str__(self) -> str:
        return f"take {self.tile}"


@frozen(weakref_slot=False, getstate_setstate=False)
class Discard(Action):
    """T4: discard a tile from the pool."""

    tile: Tile

    def __str__(self) -> str:
        return f"discard {self.tile}"


@frozen(weakref_slot=False, getstate_setstate=False)
class PluginAction(Action):
    """An action that a plugin adds, or the answer to a decision that one asks for."""

    name: str
    choice: Choice = ()

    def __str__(self) -> str:
        return " ".join(map(str, (self.name, *self.choice)))
