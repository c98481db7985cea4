"""The components of a box: the tile mix and the board halves."""

from __future__ import annotations

from typing import Any

from .board import Board, Square, board_bytes
from .cache import Cache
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
        self._boards: Cache[tuple[int, int, int, int], Board] = Cache(1024, 8_000_000)

    def board(self, left: int, left_side: int, right: int, right_side: int) -> Board:
        """Join two halves. Games share the result, so a board costs a game nothing."""
        key = left, left_side, right, right_side
        if (board := self._boards.get(key)) is None:
            rows = zip(self.left[left][left_side], self.right[right][right_side], strict=True)
            board = Board(a + b for a, b in rows)
            self._boards.put(key, board, board_bytes(board))
        return board

    def key(self) -> tuple[Any, ...]:
        return self.tiles, self.left, self.right

    def __reduce__(self) -> tuple[Any, ...]:
        return Box, self.key()
