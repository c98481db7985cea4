"""Boards and their squares, how they are read from text, and the box that holds their halves."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, Protocol, final

from .cells import SIZE, Cell, Cells, cells_of, require_cell
from .errors import FormatError, NotationError, at, quote
from .text import fold
from .tiles import Tile
from .values import Immutable


class Terrain(StrEnum):
    """What a cell is."""

    PLAINS = "plains"
    """Written `P` and its food."""
    FOREST = "forest"
    """Written `F` and its food."""
    CAVE = "cave"
    """Written `C` and its two values, as in `C7/3`."""
    WATERFALL = "waterfall"
    """Written `W`."""
    ROCK = "rock"
    """Written `#`."""


TILE_GROUND = (Terrain.PLAINS, Terrain.FOREST, Terrain.CAVE)
"""Where a half lies unless its definition says otherwise."""


class NewTerrain(str):
    """The name of a terrain that a plugin adds, with the letter that boards write it by."""

    letter: str

    def __new__(cls, name: str, letter: str = "") -> NewTerrain:
        terrain = super().__new__(cls, name)
        terrain.letter = letter
        return terrain


class NamedGround(Protocol):
    """What a board needs of a `Ground`."""

    @property
    def name(self) -> str: ...
    @property
    def letter(self) -> str: ...


class Square(NamedTuple):
    """What is printed on a cell: food on plains and forest, an upper and a lower shelter value on a cave."""

    terrain: str
    """A `Terrain`, or the name of a plugin's `Ground`."""
    food: int = 0
    """The food that is printed on it."""
    upper: int = 0
    """A cave's upper shelter value."""
    lower: int = 0
    """A cave's lower shelter value."""

    def __str__(self) -> str:
        if self.terrain is Terrain.CAVE:
            return f"C{self.upper}/{self.lower}"
        if self.terrain is Terrain.ROCK:
            return "#"
        letter = getattr(self.terrain, "letter", self.terrain[0]).upper()
        return letter if self.terrain is Terrain.WATERFALL else f"{letter}{self.food}"


class _Ground(dict[tuple[str, ...], int]):
    """A board's cells of any mix of terrains, as a bit set worked out on first use."""

    def __init__(self, squares: dict[Cell, Square]) -> None:
        self.squares = squares

    def __missing__(self, terrains: tuple[str, ...]) -> int:
        bits = self[terrains] = sum(
            c._bit for c, square in self.squares.items() if square.terrain in terrains
        )
        return bits


@final
class Board(Immutable):
    """A player's board. `board[cell]` is a `Square`, with its `terrain`, `food`, `upper` and `lower`."""

    __slots__ = (
        *("_ground", "_hash", "_squares", "_token_places"),
        *("caves", "cells", "forest", "height", "plains", "rock", "rows", "waterfalls", "width"),
    )
    rows: tuple[tuple[Square, ...], ...]
    """Each `Square`, by row and then by column."""
    width: int
    """The number of columns."""
    height: int
    """The number of rows."""
    cells: Cells
    """Every cell."""
    plains: Cells
    """The cells that are plains."""
    forest: Cells
    """The cells that are forest."""
    caves: Cells
    """The cells that are caves."""
    waterfalls: Cells
    """The cells that are waterfalls."""
    rock: Cells
    """The cells that are rock."""
    _squares: dict[Cell, Square]
    _ground: _Ground
    _token_places: tuple[Cell, ...]
    _hash: int

    def __init__(self, rows: Iterable[Iterable[Square]]) -> None:
        grid = tuple(map(tuple, rows))
        squares = {Cell.at(x, y): square for y, row in enumerate(grid) for x, square in enumerate(row)}
        ground = _Ground(squares)
        fields = {
            "rows": grid,
            "width": len(grid[0]),
            "height": len(grid),
            "cells": Cells(squares),
            "plains": cells_of(ground[Terrain.PLAINS,]),
            "forest": cells_of(ground[Terrain.FOREST,]),
            "caves": cells_of(ground[Terrain.CAVE,]),
            "waterfalls": cells_of(ground[Terrain.WATERFALL,]),
            "rock": cells_of(ground[Terrain.ROCK,]),
            "_squares": squares,
            "_ground": ground,
            "_token_places": tuple(cells_of(ground[Terrain.CAVE, Terrain.WATERFALL])),
            "_hash": hash(grid),
        }
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    @property
    def token_places(self) -> tuple[Cell, ...]:
        """The caves and waterfalls, in reading order."""
        return self._token_places

    def cells_of(self, *terrains: str) -> Cells:
        """The cells of any of these terrains, which may be a plugin's."""
        return cells_of(self._ground[terrains])

    def painted(self, cells: Iterable[Cell], terrain: Terrain | NamedGround) -> Board:
        """A copy in which some `cells` are of another `terrain`, or of a plugin's `Ground`.

        Values are kept.
        """
        new = terrain if isinstance(terrain, Terrain) else NewTerrain(terrain.name, terrain.letter.lower())
        rows = [list(row) for row in self.rows]
        for cell in cells:
            _, food, upper, lower = self[cell]
            has_food = new not in (Terrain.CAVE, Terrain.WATERFALL, Terrain.ROCK)
            values = (0, upper, lower) if new is Terrain.CAVE else (food if has_food else 0, 0, 0)
            rows[cell.row][cell.column] = Square(new, *values)
        return Board(rows)

    def to_dict(self) -> dict[str, Any]:
        """The `width`, the `height`, and the `cells` in reading order, each with its name and its values."""
        cells = [
            {
                "cell": str(cell),
                "column": cell.column,
                "row": cell.row,
                **square._asdict(),
                "terrain": str(square.terrain),
            }
            for cell, square in self._squares.items()
        ]
        return {"width": self.width, "height": self.height, "cells": cells}

    def __getitem__(self, cell: Cell) -> Square:
        try:
            return self._squares[cell]
        except KeyError:
            corner = Cell.at(self.width - 1, self.height - 1)
            raise NotationError(
                f"{require_cell(cell)} is not a cell of this board, which runs from a1 to {corner}"
            ) from None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.rows == other.rows

    def __hash__(self) -> int:
        return self._hash

    def __str__(self) -> str:
        words = [[str(square) for square in row] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*words, strict=True)]
        return "\n".join(" ".join(map(str.ljust, row, widths)).rstrip() for row in words)

    def __repr__(self) -> str:
        return f"<Board of {self.width} by {self.height}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self.rows,)


# The components of a box.


Side = tuple[tuple[Square, ...], ...]
BoardHalf = tuple[Side, ...]


class Box:
    """A tile mix, and left and right board halves that each have one or two sides."""

    def __init__(
        self, tiles: tuple[tuple[Tile, int], ...], left: tuple[BoardHalf, ...], right: tuple[BoardHalf, ...]
    ) -> None:
        self.tiles = tiles
        self.left = left
        self.right = right
        self.board = lru_cache(maxsize=256)(self._joined)  # games share a board, so it costs a game nothing

    def _joined(self, left: int, left_side: int, right: int, right_side: int) -> Board:
        rows = zip(self.left[left][left_side], self.right[right][right_side], strict=True)
        return Board(a + b for a, b in rows)

    def key(self) -> tuple[Any, ...]:
        return self.tiles, self.left, self.right

    def __reduce__(self) -> tuple[Any, ...]:
        return Box, self.key()


# Reading a board. `str(board)` is the other direction.


_SQUARE = re.compile(r"([abd-vx-z])([0-9]{1,4})|c([0-9]{1,4})/([0-9]{1,4})|(w)|#")
_WITH_FOOD = {"p": Terrain.PLAINS, "f": Terrain.FOREST}
_LONGEST_WORD = 40


def parse_board(text: str, terrains: Mapping[str, NewTerrain]) -> Board:
    """Rows of cells with space or commas between them. `terrains` has those of plugins, by letter."""
    lines = [line for line in text.splitlines() if line.strip(", \t\u3000")]
    if not lines:
        raise FormatError("there are no cells; write rows of cells such as: C7/3 P1 F2 #")
    rows = [line.replace(",", " ").split(None, 1000) for line in lines[: SIZE + 1]]
    if len(lines) > SIZE or len(rows[0]) > SIZE:
        raise FormatError(f"{len(rows[0])} by {len(lines)} is too large; the most is {SIZE} by {SIZE}")
    if cell := _empty_cell(lines, ",") or _empty_cell(lines, "\t"):
        raise FormatError(f"the cell {cell} is empty; write # for rock")
    side = []
    for number, row in enumerate(rows, 1):
        with at(f"row {number}"):
            if len(row) != len(rows[0]):
                raise FormatError(f"it has {len(row)} cells, and row 1 has {len(rows[0])}")
            side.append(tuple(_square(word, terrains) for word in row))
    board = Board(side)
    if touching := list(board.caves & board.caves.around()):
        other = next(iter(touching[0].around() & board.caves))
        raise FormatError(f"the caves on {touching[0]} and {other} touch, and no two caves may")
    return board


def _empty_cell(lines: list[str], separator: str) -> Cell | None:
    """The first gap in rows as a spreadsheet writes them, with one separator between cells.

    Tabs that only align are no gap: with them, the n-th cell of every row starts in the same place.
    """
    rows = [line.split(separator) for line in lines]
    filled = [[at for at, field in enumerate(row) if field.strip()] for row in rows]
    if any(len(field.split()) > 1 for row in rows for field in row) or all(
        row == filled[0] for row in filled
    ):
        return None
    if separator == "\t" and any(len({_starts(line, size) for line in lines}) == 1 for size in (2, 4, 8)):
        return None
    is_ragged = len({len(row) for row in rows}) > 1  # which a spreadsheet's rows never are
    if separator == "\t" and is_ragged and any("\t\t\t" in line.strip() for line in lines):
        return None
    is_unbroken = all(row == list(range(row[0], row[0] + len(row))) for row in filled)
    if is_unbroken and is_ragged:  # only the indentation is uneven
        return None
    columns = sorted({at for row in filled for at in row})[:SIZE]
    gaps = (Cell.at(x, y) for y, row in enumerate(filled) for x, at in enumerate(columns) if at not in row)
    return next(gaps, None)


def _starts(line: str, tab_size: int) -> tuple[int, ...]:
    return tuple(word.start() for word in re.finditer(r"\S+", line.expandtabs(tab_size)))


def _square(word: str, terrains: Mapping[str, NewTerrain]) -> Square:
    plain, with_food = fold(word[:_LONGEST_WORD]), {**_WITH_FOOD, **terrains}
    match = _SQUARE.fullmatch(plain) if len(word) <= _LONGEST_WORD else None
    if not match or match[1] not in (None, *with_food):
        if plain[:1] == "c":
            hint = "needs an upper and a lower value, such as C7/3"
        elif plain[:1] in with_food:
            hint = (
                f"needs a food value from 0 to 9999, such as {plain[0].upper()}{3 if plain[0] == 'f' else 2}"
            )
        else:
            hint = f"is not a cell; write P2, F3, {''.join(f'{c.upper()}1, ' for c in terrains)}C7/3, W or #"
        raise FormatError(f"{quote(word)} {hint}")
    letter, food, upper, lower, waterfall = match.groups()
    if letter:
        return Square(with_food[letter], int(food))
    if upper:
        return Square(Terrain.CAVE, 0, int(upper), int(lower))
    return Square(Terrain.WATERFALL if waterfall else Terrain.ROCK)
