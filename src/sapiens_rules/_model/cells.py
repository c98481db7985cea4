"""Cells, and sets of cells.

A set of cells is one integer, with bit `row * STRIDE + column` for each cell. The stride is the same on
every board and one more than the widest, so a shift by 1 or by STRIDE moves every cell one step and none
wraps round onto a real cell.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, final

from .errors import NotationError, quote
from .values import Immutable, from_pickle

SIZE = 26
STRIDE = SIZE + 1
_ROWS = tuple((1 << SIZE) - 1 << row * STRIDE for row in range(SIZE))
EVERY_CELL = sum(_ROWS)
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_new = object.__new__


def around(bits: int) -> int:
    """The cells that share an edge with any of these. It may hold bits that are off the board."""
    return bits << 1 | bits >> 1 | bits << STRIDE | bits >> STRIDE


@final
class Cell(Immutable):
    """A place on a board. It does not know which board, so `cell.around() & board.cells` stays on one.

    Examples:
        >>> Cell("c3").column, list(Cell("a1").around())
        (2, [Cell('b1'), Cell('a2')])
    """

    # There is one object for each cell, so equality and hashing are those of `object`, which run in C.
    __slots__ = ("_bit", "_index", "column", "row")
    __match_args__ = ("column", "row")
    column: int
    """From 0 at the left."""
    row: int
    """From 0 at the top."""
    _index: int
    _bit: int

    def __new__(cls, name: str) -> Cell:
        letter, digits = (name[:1], name[1:]) if isinstance(name, str) else ("", "")
        if "a" <= letter <= "z" and len(digits) <= 2 and digits.isdecimal() and 1 <= int(digits) <= SIZE:
            return cls.at(_LETTERS.index(letter), int(digits) - 1)
        raise NotationError(
            f"{quote(name)} is not a cell; write a column and a row from a1 to z26, such as c3"
        )

    @staticmethod
    def at(column: int, row: int) -> Cell:
        """The cell at a column and a row, both counted from 0."""
        if not (0 <= column < SIZE and 0 <= row < SIZE):
            raise NotationError(f"there is no cell at column {column}, row {row}; both run from 0 to 25")
        return CELLS[row * STRIDE + column]

    def around(self) -> Cells:
        """The cells that share an edge with this one. Some may be off a given board."""
        return cells_of(around(self._bit) & EVERY_CELL)

    def __lt__(self, other: Cell) -> bool:
        return self._index < other._index

    def __str__(self) -> str:
        return f"{_LETTERS[self.column]}{self.row + 1}"

    def __repr__(self) -> str:
        return f"Cell('{self}')"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_pickle, ("Cell", str(self))


def require_cell(cell: object) -> Cell:
    """Text would otherwise pass for a cell that is in no set."""
    if type(cell) is not Cell:
        raise NotationError(f'expected a Cell, such as Cell("c3"), not {quote(cell)}')
    return cell


class _CellTable(dict[int, Cell]):
    def __missing__(self, index: int) -> Cell:
        cell = _new(Cell)
        row, column = divmod(index, STRIDE)
        for name, value in (("column", column), ("row", row), ("_index", index), ("_bit", 1 << index)):
            object.__setattr__(cell, name, value)
        return self.setdefault(index, cell)  # of two racing threads, both get the first's


CELLS = _CellTable()


@lru_cache(maxsize=4096)
def _row(bits: int) -> tuple[Cell, ...]:
    first = (bits.bit_length() - 1) // STRIDE * STRIDE
    return tuple(CELLS[index] for index in range(first, first + SIZE) if bits >> index & 1)


def each_row(bits: int) -> Iterator[int]:
    """The parts of a bit set that lie in one row, from the top."""
    return filter(None, map(bits.__and__, _ROWS[: (bits.bit_length() + SIZE) // STRIDE]))


def each_cell(bits: int) -> list[Cell]:
    """The cells of a bit set, in reading order. Rows repeat, so it goes a row at a time."""
    found: list[Cell] = []
    for row in each_row(bits):
        found += _row(row)
    return found


@final
class Cells:
    """An immutable set of cells, with `in`, `len`, `|`, `&` and `-`. It iterates in reading order."""

    __slots__ = ("_bits",)

    def __init__(self, cells: Iterable[Cell] = ()) -> None:
        self._bits: int = sum({require_cell(cell)._bit for cell in cells})

    def around(self) -> Cells:
        """The cells that share an edge with any of these."""
        return cells_of(around(self._bits) & EVERY_CELL) if self._bits else self

    def __or__(self, other: Cells) -> Cells:
        return cells_of(self._bits | other._bits) if type(other) is Cells else NotImplemented

    def __and__(self, other: Cells) -> Cells:
        return cells_of(self._bits & other._bits) if type(other) is Cells else NotImplemented

    def __sub__(self, other: Cells) -> Cells:
        return cells_of(self._bits & ~other._bits) if type(other) is Cells else NotImplemented

    def __contains__(self, cell: object) -> bool:
        return self._bits & require_cell(cell)._bit != 0

    def __iter__(self) -> Iterator[Cell]:
        return iter(each_cell(self._bits))

    def __len__(self) -> int:
        return self._bits.bit_count()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Cells) and self._bits == other._bits

    def __hash__(self) -> int:
        return hash(self._bits)

    def __repr__(self) -> str:
        return f"Cells({list(self)})"


def cells_of(bits: int) -> Cells:
    """Wrap a bit set for a caller who must not see one."""
    cells = _new(Cells)
    cells._bits = bits
    return cells
