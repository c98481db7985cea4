"""Plain values: what a plugin may keep in a state, because it can be hashed, saved and shown."""

from __future__ import annotations

import re
from typing import Any, TypeAlias, TypeGuard, cast

from .cells import Cell
from .errors import PluginError, quote
from .tiles import PLAIN, Seat, Tile, is_name

Plain: TypeAlias = bool | int | str | Cell | Tile | tuple[Any, ...] | None
"""A value that a memory can hold. A tuple holds more of the same."""

LARGEST = 2**53 - 1  # what every JSON reader holds exactly
HUGE = 10**100  # the most for points, counters and options, where a plugin may use a number for "infinite"
DEEPEST = 8
MOST_ITEMS = 100_000  # in any one list
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_storable(text: str) -> bool:
    """Whether a file can hold some text. Python lets in halves of surrogate pairs, and UTF-8 does not."""
    return not _SURROGATE.search(text)


def is_tuple(value: object) -> TypeGuard[tuple[Any, ...]]:
    """Whether it is a tuple of items, as hidden tiles are too, and no named tuple such as a `Placement`."""
    return isinstance(value, tuple) and not hasattr(value, "_fields")


def as_plain(value: Any, what: str, depth: int = 0) -> Plain:
    """Refuse a value that a save could not give back unchanged."""
    if is_tuple(value) and depth < DEEPEST and len(value) <= MOST_ITEMS:
        return tuple([as_plain(item, what, depth + 1) for item in value])
    if not (value is None or type(value) in (bool, Cell) or _is_plain(value)):
        raise PluginError(
            f"{what} cannot be saved: {quote(value)} is a {type(value).__name__}; keep None, a bool, an int "
            f"below 2**53, a str, a Cell, a Tile, or tuples of those at most {DEEPEST} deep"
        )
    return cast(Plain, value)


def _is_plain(value: object) -> bool:
    if type(value) is Tile:
        owner, kind = value.marker or (0, PLAIN)
        return owner <= 99 and all(map(is_name, (*value.halves, kind)))
    if type(value) is Seat:
        return 0 <= value <= 99
    return (type(value) is int and abs(value) <= LARGEST) or (type(value) is str and is_storable(value))


def suits(value: object, default: object) -> bool:
    """Whether a memory with this default may hold this value."""
    return default is None or isinstance(value, type(default))
