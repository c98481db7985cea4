"""Boards: what is printed on each cell."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple, final

from .cells import Cell, Cells, cells_of, require_cell
from .errors import NotationError
from .values import Immutable


class Terrain(StrEnum):
    """C3: what a cell is."""

    PLAINS = "plains"
    FOREST = "forest"
    CAVE = "cave"
    WATERFALL = "waterfall"
    ROCK = "rock"


TILE_GROUND = (Terrain.PLAINS, Terrain.FOREST, Terrain.CAVE)  # P1


class Square(NamedTuple):
    """What is printed on a cell: food on plains and forest, an upper and a lower shelter value on a cave."""

    terrain: Terrain
    food: int = 0
    upper: int = 0
    lower: int = 0

    def __str__(self) -> str:
        if self.terrain is Terrain.CAVE:
            return f"C{self.upper}/{self.lower}"
        if self.terrain is Terrain.ROCK:
            return "#"
        letter = self.terrain[0].upper()
        return letter if self.terrain is Terrain.WATERFALL else f"{letter}{self.food}"


class _Ground(dict[tuple[Terrain, ...], int]):
    """A board's cells of any mix of terrains, as a bit set worked out on first use."""

    def __init__(self, squares: dict[Cell, Square]) -> None:
        self.squares = squares

    def __missing__(self, terrains: tuple[Terrain, ...]) -> int:
        bits = self[terrains] = sum(
            c._bit for c, square in self.squares.items() if square.terrain in terrains
        )
        return bits


@final
class Board(Immutable):
    """A player's board. `board[cell]` is a `Square`, and `cells`, `plains` and the like are `Cells`."""

    __slots__ = (
        *("_ground", "_hash", "_squares", "_token_places"),
        *("caves", "cells", "forest", "height", "plains", "rock", "rows", "waterfalls", "width"),
    )
    rows: tuple[tuple[Square, ...], ...]
    width: int
    height: int
    cells: Cells
    plains: Cells
    forest: Cells
    caves: Cells
    waterfalls: Cells
    rock: Cells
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
        """S2: the caves and waterfalls, in reading order."""
        return self._token_places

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
