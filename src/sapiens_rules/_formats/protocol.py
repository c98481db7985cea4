"""The line protocol, by which another implementation is asked about a position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._core.game import Game, legal_actions
from .._core.rules import Rules
from .positions import PLAYER_DEFAULTS

ANSWERED = ("seat", "legal", "food", "shelter", "winners")


def request(rules: Rules, position: dict[str, Any], moves: Sequence[str]) -> dict[str, Any]:
    """Its position has all the usual keys, so that a reader needs no defaults."""
    usual = {key: value for key, value in PLAYER_DEFAULTS.items() if key != "data"}
    table = {"turn": 0, "round": 1, "pool": [], "stack": []} | position
    return {
        "rules": {"plugins": list(rules.names), "options": dict(rules.options)},
        "position": table | {"players": [usual | player for player in position["players"]]},
        "moves": list(moves),
    }


def answer(game: Game) -> dict[str, Any]:
    return {
        "seat": None if game.is_over else game.seat,
        "legal": sorted(map(str, legal_actions(game))),
        "food": [player.food for player in game.players],
        "shelter": [player.shelter for player in game.players],
        "winners": list(game.winners),
    }
