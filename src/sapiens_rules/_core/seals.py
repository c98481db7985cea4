"""Noticing the first moment at which a move reads something that one seat may not know.

A move is played on a game whose hidden parts are sealed, and stops as soon as anything looks inside a seal.
All that happened until then follows from what the seat knows. visibility.py makes such games.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from functools import total_ordering
from typing import TYPE_CHECKING, Any, NoReturn

from attrs import define

from .._model.tiles import Tile

if TYPE_CHECKING:
    from .._model.events import Event
    from .game import Game


class Peeked(BaseException):
    """Stops a watched move. It is no `Exception`, so that a plugin's own handlers let it through."""


@define
class Watch:
    """One move, as it is played for one seat."""

    viewer: int
    has_peeked: bool = False
    log: tuple[Event, ...] | None = None  # the events of the game that was read


WATCH: ContextVar[Watch | None] = ContextVar("watch", default=None)


def peek(game: Game | None = None) -> None:
    """Say that something hidden is about to be read. Only a watched move is stopped by it."""
    if watch := WATCH.get():
        watch.has_peeked = True
        stopped_in(game)


def stopped_in(game: Any) -> NoReturn:
    """Pass a `Peeked` on. The innermost game that has the move's log gives the events that came before."""
    watch = WATCH.get()
    if watch and watch.log is None and getattr(game, "_logs", None) == "yes":
        watch.log = game._log
    raise Peeked


@total_ordering
class SealedTiles(Sequence[Tile]):
    """Stands for a tuple of hidden tiles. It may be counted, sliced and joined without being read."""

    __class__ = tuple  # type: ignore[assignment]  # for `isinstance`

    def __init__(self, tiles: tuple[Tile, ...]) -> None:
        self.unread = tiles

    def _read(self) -> tuple[Tile, ...]:
        peek()
        return self.unread

    def __len__(self) -> int:
        return len(self.unread)

    def __getitem__(self, at: Any) -> Any:
        return sealed(self.unread[at]) if isinstance(at, slice) else self._read()[at]

    def __add__(self, other: tuple[Tile, ...]) -> tuple[Tile, ...]:
        return sealed(self.unread + unread(other))

    def __radd__(self, other: tuple[Tile, ...]) -> tuple[Tile, ...]:
        return sealed(other + self.unread)

    def __iter__(self) -> Iterator[Tile]:
        return iter(self._read())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(other) == len(self) and self._read() == other

    def __lt__(self, other: tuple[Tile, ...]) -> bool:
        return self._read() < other

    def __mul__(self, times: int) -> tuple[Tile, ...]:
        return sealed(self.unread * times)

    __rmul__ = __mul__

    def __hash__(self) -> int:
        return hash(self._read())

    def __repr__(self) -> str:
        return repr(self._read())


def sealed(tiles: tuple[Tile, ...]) -> tuple[Tile, ...]:
    return SealedTiles(tiles) if tiles else ()  # type: ignore[return-value]


def unread(tiles: tuple[Tile, ...]) -> tuple[Tile, ...]:
    """Tiles without their seal, for a caller that looks only at their number or their markers."""
    return tiles.unread if type(tiles) is SealedTiles else tiles  # type: ignore[comparison-overlap]


class SealedQuestion:
    """Stands for another seat's `Question`, whose payload is hidden."""

    def __init__(self, decision: str, seat: int) -> None:
        self.decision, self.seat = decision, seat

    @property
    def payload(self) -> None:
        peek()

    def __getitem__(self, at: int) -> object:
        return (self.decision, self.seat, self.payload)[at]
