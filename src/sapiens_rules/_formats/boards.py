"""Reading boards and board halves."""

from __future__ import annotations

import re
from functools import lru_cache

from .._model.board import Board, Square, Terrain
from .._model.box import Side
from .._model.cells import SIZE
from .._model.errors import FormatError, quote
from .._model.nodes import Node, fold

_SQUARE = re.compile(r"([pf])([0-9]{1,4})|c([0-9]{1,4})/([0-9]{1,4})|(w)|#")
_HINTS = {
    "c": "needs an upper and a lower value, such as C7/3",
    "p": "needs a food value from 0 to 9999, such as P2",
    "f": "needs a food value from 0 to 9999, such as F3",
}


def read_side(text: str, place: str) -> Side:
    rows = [words for line in text.splitlines() if (words := line.split())]
    if not rows:
        raise FormatError(f"{place}: there are no cells; write rows of cells such as: C7/3 P1 F2 #")
    if len(rows) > SIZE or len(rows[0]) > SIZE:
        raise FormatError(
            f"{place}: {len(rows[0])} by {len(rows)} is too large; the most is {SIZE} by {SIZE}"
        )
    side = []
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise FormatError(f"{place}, row {number}: it has {len(row)} cells, and row 1 has {len(rows[0])}")
        side.append(tuple(_square(word, f"{place}, row {number}") for word in row))
    return tuple(side)


def _square(word: str, place: str) -> Square:
    match = _SQUARE.fullmatch(fold(word))
    if not match:
        hint = _HINTS.get(fold(word)[:1], "is not a cell; write P2, F3, C7/3, W or #")
        raise FormatError(f"{place}: {quote(word)} {hint}")
    letter, food, upper, lower, waterfall = match.groups()
    if letter:
        return Square(Terrain.PLAINS if letter == "p" else Terrain.FOREST, int(food))
    if upper:
        return Square(Terrain.CAVE, 0, int(upper), int(lower))
    return Square(Terrain.WATERFALL if waterfall else Terrain.ROCK)


def checked_board(rows: Side, place: str) -> Board:
    board = Board(rows)
    if touching := list(board.caves & board.caves.around()):
        other = next(iter(touching[0].around() & board.caves))
        raise FormatError(f"{place}: the caves on {touching[0]} and {other} touch, and no two caves may")
    return board


def read_board(node: Node) -> Board:
    return _read_board(node.text(), node.place)


@lru_cache(maxsize=256)  # a server reads the same boards at every move of a game
def _read_board(text: str, place: str) -> Board:
    return checked_board(read_side(text, place), place)


@lru_cache(maxsize=256)
def board_text(board: Board) -> str:
    return str(board)
