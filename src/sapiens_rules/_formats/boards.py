"""Boards to and from text, remembered because a server meets the same ones at every move of a game."""

from __future__ import annotations

from functools import lru_cache

from .._loading.assembly import Assembly
from .._model.board import Board, NewTerrain
from .._model.board_text import parse_board
from .._model.nodes import Node

_LONGEST_KEPT = 5000  # characters, which is more than the largest board needs
_text_of = lru_cache(maxsize=128)(str)


@lru_cache(maxsize=128)
def _parsed(text: str, place: str, terrains: tuple[tuple[str, NewTerrain], ...]) -> Board:
    return parse_board(text, place, dict(terrains))


def read_board(rules: Assembly, node: Node) -> Board:
    text = node.text()
    if "\t" in text or len(text) > _LONGEST_KEPT:  # a board with tabs may warn, and should each time
        return parse_board(text, node.place, rules.terrains)
    return _parsed(text, node.place, tuple(rules.terrains.items()))


def board_text(rules: Assembly, board: Board) -> str:
    # Two rulesets may write one terrain by different letters.
    return str(board) if rules.terrains else _text_of(board)
