"""Reading boards and board halves. `str(board)` is the other direction."""

from __future__ import annotations

import re
from collections.abc import Mapping
from warnings import warn

from .board import Board, NewTerrain, Square, Terrain
from .box import Side
from .cells import SIZE, Cell
from .errors import FormatError, quote
from .nodes import fold

_SQUARE = re.compile(r"([abd-vx-z])([0-9]{1,4})|c([0-9]{1,4})/([0-9]{1,4})|(w)|#")
_WITH_FOOD = {"p": Terrain.PLAINS, "f": Terrain.FOREST}
_LONGEST_WORD = 40


def parse_board(text: str, place: str, terrains: Mapping[str, NewTerrain]) -> Board:
    return checked_board(parse_side(text, place, terrains), place)


def parse_side(text: str, place: str, terrains: Mapping[str, NewTerrain]) -> Side:
    """Rows of cells with space or commas between them. `terrains` has those of plugins, by letter."""
    lines = [line for line in text.splitlines() if line.strip(", \t\u3000")]
    if not lines:
        raise FormatError(f"{place}: there are no cells; write rows of cells such as: C7/3 P1 F2 #")
    rows = [line.replace(",", " ").split(None, 1000) for line in lines[: SIZE + 1]]
    if len(lines) > SIZE or len(rows[0]) > SIZE:
        raise FormatError(
            f"{place}: {len(rows[0])} by {len(lines)} is too large; the most is {SIZE} by {SIZE}"
        )
    side, gap = [], _empty_cell(lines, "\t")
    is_ragged = any(len(row) != len(rows[0]) for row in rows)
    if cell := _empty_cell(lines, ",") or (gap if is_ragged else None):
        raise FormatError(f"{place}: the cell {cell} is empty; write # for rock")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise FormatError(f"{place}, row {number}: it has {len(row)} cells, and row 1 has {len(rows[0])}")
        side.append(tuple(_square(word, f"{place}, row {number}", terrains) for word in row))
    if gap:
        warn(f"{place}: the cell {gap} is empty, so those after it close up; write # for rock", stacklevel=1)
    return tuple(side)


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


def _square(word: str, place: str, terrains: Mapping[str, NewTerrain]) -> Square:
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
        raise FormatError(f"{place}: {quote(word)} {hint}")
    letter, food, upper, lower, waterfall = match.groups()
    if letter:
        return Square(with_food[letter], int(food))
    if upper:
        return Square(Terrain.CAVE, 0, int(upper), int(lower))
    return Square(Terrain.WATERFALL if waterfall else Terrain.ROCK)


def checked_board(rows: Side, place: str) -> Board:
    board = Board(rows)
    if touching := list(board.caves & board.caves.around()):
        other = next(iter(touching[0].around() & board.caves))
        raise FormatError(f"{place}: the caves on {touching[0]} and {other} touch, and no two caves may")
    return board
