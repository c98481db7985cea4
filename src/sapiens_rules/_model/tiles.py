"""Tiles, their markers, and the places where tiles are kept."""

from __future__ import annotations

from threading import Lock
from typing import Any, Final, Literal, NamedTuple, TypeAlias, TypeVar, final
from weakref import WeakValueDictionary

from .cells import Cell
from .errors import NotationError, quote
from .values import Immutable, from_pickle

T = TypeVar("T")

POOL: Final = "pool"
"""The pool, as the place of a tile."""
STACK: Final = "stack"
"""The stack, as the place of a tile."""
OUT: Final = "out"
"""The discards, as the place of a tile."""
PLAIN: Final = "plain"

Holder: TypeAlias = int | Literal["pool"]
"""Where a tile lies face up: in a seat's hand, or in the pool."""

Pile: TypeAlias = int | Literal["pool", "stack", "out"]
"""Where a tile that is not on a board can be."""


class Seat(int):
    """A seat number that prints as notation: `p1`. It equals the plain number."""

    __slots__ = ()

    def __str__(self) -> str:
        return f"p{int(self)}"

    def __repr__(self) -> str:
        return f"Seat({int(self)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("Seat", int(self))


def parse_seat(text: str) -> Seat:
    """Read `p1`, or a bare `1`."""
    digits = text.removeprefix("p")
    if not digits.isdecimal() or len(digits) > 2:
        raise NotationError(f"{quote(text)} is not a seat; write p and its number, such as p1")
    return Seat(digits)


class Marker(NamedTuple):
    """A seat's marker on a tile. The kind `"plain"` is written `!p1`, and any other `!kind:p1`."""

    owner: int
    """The seat that put it there."""
    kind: str = PLAIN
    """The name of its `MarkerKind`."""

    def __str__(self) -> str:
        return f"!p{self.owner:d}" if self.kind == PLAIN else f"!{self.kind}:p{self.owner:d}"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("Marker", *self)


@final
class Tile(Immutable):
    """A domino: the names of its two halves, and the marker on it if any."""

    # Alike tiles are one object, so equality and hashing are those of `object`, which run in C.
    __slots__ = ("__weakref__", "_unmarked", "first", "halves", "marker", "second")
    __match_args__ = ("first", "second", "marker")
    first: str
    """The name of its first half."""
    second: str
    """The name of its second half."""
    halves: tuple[str, str]
    """Both names."""
    marker: Marker | None
    """The marker on it, or None."""
    _unmarked: Tile | None

    def __new__(cls, first: str, second: str, marker: Marker | None = None) -> Tile:
        first, second, marker = key = _checked(first, second, marker)
        tile = _TILES.get(key)
        if tile is None:
            tile = object.__new__(cls)
            for name, value in zip(cls.__match_args__, key, strict=True):
                object.__setattr__(tile, name, value)
            object.__setattr__(tile, "halves", (first, second))
            object.__setattr__(tile, "_unmarked", marker and Tile(first, second))
            with _TILES_LOCK:
                tile = _TILES.setdefault(key, tile)
        return tile

    @staticmethod
    def parse(text: str) -> Tile:
        """Read a `text` such as `camp/hunt!p1` as it is written. No ruleset checks or orders the halves."""
        face, marked, mark = text.partition("!") if isinstance(text, str) else ("", "", "")
        halves = face.split("/")
        if len(halves) != 2 or not all(map(is_name, halves)):
            raise NotationError(
                f"{quote(text)} is not a tile; write its two halves with a slash between them"
            )
        kind, _, seat = mark.rpartition(":")
        if kind and not is_name(kind):
            raise NotationError(f"{quote(mark)} is not a marker; write !p1, or !kind:p1")
        return Tile(halves[0], halves[1], Marker(int(parse_seat(seat)), kind or PLAIN) if marked else None)

    @property
    def unmarked(self) -> Tile:
        """The same tile with no marker."""
        return self._unmarked or self

    def __str__(self) -> str:
        return f"{self.first}/{self.second}{self.marker or ''}"

    def __repr__(self) -> str:
        return f"Tile({self.first!r}, {self.second!r}{f', {self.marker!r}' if self.marker else ''})"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("Tile", self.first, self.second, self.marker)


def _checked(first: object, second: object, marker: object) -> tuple[str, str, Marker | None]:
    """A tile is shared by the whole process, so it holds exactly these types, whatever equals them."""
    match first, second, marker:
        case str(first), str(second), None:
            return str.__str__(first), str.__str__(second), None
        case str(first), str(second), (int(owner), str(kind)) if owner >= 0:
            return str.__str__(first), str.__str__(second), Marker(int(owner), str.__str__(kind))
    raise NotationError(
        f"a tile is two names and perhaps a Marker, not {quote(first)}, {quote(second)} and {quote(marker)}"
    )


_TILES: WeakValueDictionary[tuple[str, str, Marker | None], Tile] = WeakValueDictionary()
_TILES_LOCK = Lock()


HIDDEN: Final = "hidden"
"""Both halves of a tile that a view may not see."""


def face_down(tile: Tile) -> Tile:
    """A tile as those who may not look at it see it. Its marker still shows."""
    return Tile(HIDDEN, HIDDEN, tile.marker)


Arguments: TypeAlias = tuple[int | str | Cell | Tile, ...]
"""The words of an action after its name, as values. A seat among them is a `Seat`."""


class Placement(NamedTuple):
    """A tile on two cells: its first half on `first`, and its second on `second`."""

    tile: Tile
    """The tile."""
    first: Cell
    """The cell under its first half."""
    second: Cell
    """The cell under its second half."""

    @property
    def halves(self) -> tuple[tuple[str, Cell], tuple[str, Cell]]:
        """Each half's name with its cell."""
        return (self.tile.first, self.first), (self.tile.second, self.second)

    def __str__(self) -> str:
        return f"{self.tile} {self.first} {self.second}"


def is_name(text: object) -> bool:
    """Whether notation can carry this word: lower-case ASCII letters, digits, `-` and `_`, from a letter."""
    return (
        isinstance(text, str)
        and "a" <= text[:1] <= "z"
        and not text.strip("abcdefghijklmnopqrstuvwxyz0123456789-_")
    )


def without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """The tiles, or the tokens or bonuses, less one copy of `item`."""
    rest = [*items]
    rest.remove(item)
    return tuple(rest)
