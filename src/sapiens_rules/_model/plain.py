"""Plain values: what a plugin may keep in a state, because it can be hashed, saved and shown."""

from __future__ import annotations

from typing import Any, TypeAlias

from .cells import Cell
from .errors import PluginError, quote
from .tiles import Seat, Tile

Plain: TypeAlias = bool | int | str | Cell | Tile | tuple[Any, ...] | None
"""A value that a memory can hold. A tuple holds more of the same."""

LARGEST = 2**53 - 1  # what every JSON reader holds exactly
DEEPEST = 8


def require_plain(value: object, what: str, depth: int = 0) -> None:
    """Refuse a value that a save could not give back unchanged."""
    if type(value) is tuple and depth < DEEPEST:
        for item in value:
            require_plain(item, what, depth + 1)
    elif not (
        value is None
        or type(value) in (bool, str, Cell, Tile, Seat)
        or (type(value) is int and abs(value) <= LARGEST)
    ):
        raise PluginError(
            f"{what} cannot be saved: {quote(value)} is a {type(value).__name__}; keep None, a bool, an int "
            f"below 2**53, a str, a Cell, a Tile, or tuples of those at most {DEEPEST} deep"
        )


def suits(value: object, default: object) -> bool:
    """Whether a memory with this default may hold this value."""
    return default is None or isinstance(value, type(default))
