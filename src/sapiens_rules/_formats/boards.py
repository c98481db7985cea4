"""Boards to and from text, remembered because a server meets the same ones at every move of a game."""

from __future__ import annotations

from .._core.rules import Rules
from .._model.board import Board, board_bytes
from .._model.board_text import parse_board
from .._model.cache import Cache
from .._model.nodes import Node

_boards: Cache[tuple[object, ...], Board] = Cache(256, 8_000_000)
_texts: Cache[Board, str] = Cache(256, 8_000_000)


def read_board(rules: Rules, node: Node) -> Board:
    text = node.text()
    key = text, *rules.terrains.items()
    if (board := _boards.get(key)) is None:
        board = parse_board(text, node.place, rules.terrains)
        if "\t" not in text:  # such a board may warn, and should each time
            _boards.put(key, board, 4 * len(text) + board_bytes(board))
    return board


def board_text(rules: Rules, board: Board) -> str:
    if rules.terrains:  # two rulesets may write one terrain by different letters
        return str(board)
    return _texts.get(board) or _texts.put(board, str(board), board_bytes(board))
