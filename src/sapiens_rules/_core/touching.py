"""Which cells of a board touch which, by a ruleset's `Touching` definitions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeAlias

from .._model.board import Board
from .._model.cells import STRIDE, Cell, Cells

Neighbours: TypeAlias = Callable[[Board, Cell], Cells]
Steps: TypeAlias = tuple[tuple[int, int], ...]


class Touches(dict[Cell, int]):
    """For each cell of one board, the bit set of those that touch it, worked out on first use.

    Each of its `steps` is a distance between two bits, with the cells that touch the one that far after
    them. Edges need two: one to the right, and one down. A pair is kept once, so touching is mutual.
    """

    def __init__(self, steps: Steps) -> None:
        self.steps = steps

    def __missing__(self, cell: Cell) -> int:
        return self.setdefault(cell, self.of(cell._bit))

    def of(self, cells: int) -> int:
        """The cells that touch any of these. Some may be off the board."""
        found = 0
        for step, earlier in self.steps:
            found |= (cells & earlier) << step | cells >> step & earlier
        return found


def touches_on(board: Board, definitions: Iterable[Neighbours]) -> Touches:
    steps, end = defaultdict[int, int](int), board.height * STRIDE
    for neighbours in definitions:
        for cell in board.cells:
            for other in neighbours(board, cell):
                if other is not cell and other._index < end:  # a table by half has no room for later rows
                    steps[abs(other._index - cell._index)] |= min(cell._bit, other._bit)
    return Touches(tuple(steps.items()))
