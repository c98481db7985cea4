"""The words of an action, and tables that make each action once and then reuse it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TypeVar

from .._model.actions import Action
from .._model.cells import Cell
from .._model.plain import LARGEST
from .._model.tiles import POOL, Seat, Tile, is_name
from .._model.words import Slot, Word

K = TypeVar("K", bound=Hashable)
A = TypeVar("A", bound=Action)

MOST_KEPT_ACTIONS = 40_000


class Allowance:
    """How many more actions a ruleset's tables may keep. Common ones come first, and the rest are remade."""

    def __init__(self) -> None:
        self.left = MOST_KEPT_ACTIONS


class ActionTable(dict[K, A]):
    """Actions by a key that is cheap to hash. A lookup costs a tenth of making a frozen action."""

    def __init__(self, make: Callable[[K], A], allowance: Allowance) -> None:
        self.make = make
        self.allowance = allowance

    def __missing__(self, key: K) -> A:
        action = self.make(key)
        if self.allowance.left > 0:
            self.allowance.left -= 1
            self[key] = action
        return action


def as_word(value: object, slot: Slot, scenes: tuple[str, ...]) -> int | str | Cell | Tile | None:
    """A value of a plugin's choice as an action holds it, or None if it does not fit its slot."""
    match value:
        case int() if slot in (Word.SEAT, Word.HOLDER):
            return Seat(value) if 0 <= value <= 99 else None
        case int() if slot is Word.NUMBER or isinstance(slot, range):
            return int(value) if abs(value) <= LARGEST else None
        case str() if slot is Word.HOLDER:
            return POOL if value == POOL else None
        case str() if is_name(value):
            allowed = slot if isinstance(slot, tuple) else scenes if slot is Word.SCENE else ()
            return value if slot is Word.TEXT or value in allowed else None
        case Cell() if slot is Word.CELL:
            return value
        case Tile() if slot is Word.TILE:
            return value
    return None
