"""One seat's part of a state."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from attrs import define

from .._model.board import Board
from .._model.cells import Cell, Cells, around, cells_of, each_cell, require_cell
from .._model.tiles import Placement, Tile

_new = object.__new__


@define(eq=False, repr=False, weakref_slot=False, match_args=False, getstate_setstate=False)
class Player:
    """A seat's board, hand, tokens and points. It is read-only, and compares by value."""

    _board: Board
    _hand: tuple[Tile, ...]
    _food: int
    _shelter: int
    _tiles: tuple[Placement, ...]
    _abandoned: tuple[Placement, ...]
    _unclaimed: dict[str, Cell]
    _held: tuple[str, ...]
    _used: tuple[str, ...]
    _counters: dict[str, int]
    _pieces: dict[str, int]
    # The rest are bit sets that follow from the above; see placements.py.
    _living: int
    _dead: int
    _free: int
    _guarded: int
    _touched: int
    _fits: tuple[int, ...]

    @property
    def board(self) -> Board:
        return self._board

    @property
    def hand(self) -> tuple[Tile, ...]:
        return self._hand

    @property
    def food(self) -> int:
        return self._food

    @property
    def shelter(self) -> int:
        return self._shelter

    @property
    def tiles(self) -> tuple[Placement, ...]:
        """The living tiles, oldest first."""
        return self._tiles

    @property
    def abandoned(self) -> tuple[Placement, ...]:
        """The abandoned tiles, oldest first."""
        return self._abandoned

    @property
    def unclaimed(self) -> Mapping[Cell, str]:
        """The tokens that still lie on the board, in reading order."""
        return MappingProxyType(dict(sorted((cell, scene) for scene, cell in self._unclaimed.items())))

    @property
    def held(self) -> tuple[str, ...]:
        """The tokens that the seat may use."""
        return self._held

    @property
    def used(self) -> tuple[str, ...]:
        """The tokens that are spent."""
        return self._used

    @property
    def counters(self) -> Mapping[str, int]:
        """The counters that are above 0."""
        return MappingProxyType(self._counters)

    @property
    def pieces(self) -> Mapping[Cell, str]:
        """The pieces on the board, in reading order."""
        return MappingProxyType(
            dict(sorted((c, n) for n, bits in self._pieces.items() for c in each_cell(bits)))
        )

    @property
    def living(self) -> Cells:
        """The cells under living halves."""
        return cells_of(self._living)

    @property
    def empty(self) -> Cells:
        """The cells with no tile and no piece."""
        return cells_of(self._empty())

    def counter(self, name: str) -> int:
        """One counter, which is 0 until the seat gets some."""
        return self._counters.get(name, 0)

    def cells_with(self, piece: str) -> Cells:
        """The cells that hold one kind of piece."""
        return cells_of(self._pieces.get(piece, 0))

    def living_around(self, cell: Cell) -> Mapping[Cell, str]:
        """C6: the living halves that touch a cell, in reading order."""
        ring = around(require_cell(cell)._bit)
        found = [(c, half) for placed in self._tiles for half, c in placed.halves if c._bit & ring]
        return MappingProxyType(dict(sorted(found)))

    def _empty(self) -> int:
        return self._board.cells._bits & ~(self._living | self._dead | sum(self._pieces.values()))

    def _refresh(self) -> None:
        """P2, P4: work out the free cells anew."""
        self._free = self._empty() & ~around(self._dead)

    def _copy(self) -> Player:
        copy = _new(Player)  # a third quicker than through __init__
        copy._board = self._board
        copy._hand = self._hand
        copy._food = self._food
        copy._shelter = self._shelter
        copy._tiles = self._tiles
        copy._abandoned = self._abandoned
        copy._unclaimed = self._unclaimed
        copy._held = self._held
        copy._used = self._used
        copy._counters = self._counters
        copy._pieces = self._pieces
        copy._living = self._living
        copy._dead = self._dead
        copy._free = self._free
        copy._guarded = self._guarded
        copy._touched = self._touched
        copy._fits = self._fits
        return copy

    def _key(self) -> tuple[Any, ...]:
        return (
            *(self._board, self._hand, self._food, self._shelter, self._held, self._used),
            *(frozenset(self._tiles), frozenset(self._abandoned)),
            *(frozenset(part.items()) for part in (self._unclaimed, self._counters, self._pieces)),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"<Player with {self._food} food, {self._shelter} shelter and {len(self._tiles)} living tiles>"


def new_player(
    board: Board, hand: tuple[Tile, ...], unclaimed: dict[str, Cell], no_fits: tuple[int, ...]
) -> Player:
    """A player with an empty board and no points."""
    guarded = sum([cell._bit for cell in unclaimed.values()])
    return Player(
        board, hand, 0, 0, (), (), unclaimed, (), (), {}, {}, 0, 0, board.cells._bits, guarded, 0, no_fits
    )
