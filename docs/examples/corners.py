"""Halves also connect at their corners, where they need not match."""

from sapiens_rules.plugin import Board, Cell, Cells, Definitions, Touching, hookimpl


def diagonal(board: Board, cell: Cell) -> Cells:
    return Cells(c for c in board.cells if abs(c.column - cell.column) == abs(c.row - cell.row) == 1)


@hookimpl
def sapiens_placement() -> Definitions:
    text = "Cells also touch at a corner. There, halves may differ, and may lie by an abandoned tile."
    yield Touching("corners", diagonal, clashes=False, text=text)
