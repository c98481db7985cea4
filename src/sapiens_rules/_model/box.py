"""The components of a box: the tile mix and the board halves."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from .board import Board, Square
from .tiles import Tile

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
