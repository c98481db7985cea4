"""Boards: what is printed on each cell."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple, Protocol, final

from .cells import Cell, Cells, cells_of, require_cell
from .errors import NotationError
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
