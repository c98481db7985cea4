"""Writing a game as a position. positions.py reads it back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._engine.game import Game
from .._model.codec import encode_plain
from .._model.nodes import Node
from .boards import board_text
from .positions import MOMENT_DEFAULTS, PLAYER_DEFAULTS, TABLE_DEFAULTS, read_position


def _texts(items: Iterable[object]) -> list[str]:
    return [str(item) for item in items]


def _data(game: Game, seat: int | None) -> dict[str, Any]:
    return {
        name: encode_plain(game._kept[name, seat])
        for name in game._rules.memories
        if (name, seat) in game._kept
    }


def snapshot(game: Game) -> dict[str, Any]:
    """The position with every key, and the moment within the turn."""
    rules = game._rules
    return {
        "turn": game._turn,
        "round": game._round,
        "pool": _texts(game._pool),
        "stack": _texts(game._stack),
        "removed": _texts(game._removed),
        "discarded": _texts(game._discarded),
        "die": {"seed": game._die[0], "rolls": game._die[1]},
        "data": _data(game, None),
        "moment": {
            "step": game._step,
            "token_used": game._token_used,
            "passed": game._passed,
            "waiting": list(game._waiting),
            "questions": [{**q._asdict(), "payload": encode_plain(q.payload)} for q in game._questions],
            # A plugin's effect may fill a hand or the pool past its size, which a typed position may not.
            "overfull": len(game._pool) > rules.pool_size
            or any(len(p._hand) > rules.hand_size for p in game._players),
        },
        "players": [
            {
                "board": board_text(player._board),
                "hand": _texts(player._hand),
                "tiles": _texts(player._tiles),
                "abandoned": _texts(player._abandoned),
                "pieces": {str(cell): name for cell, name in player.pieces.items()},
                "unclaimed": {str(cell): scene for cell, scene in player.unclaimed.items()},
                "held": list(player._held),
                "used": list(player._used),
                "food": player._food,
                "shelter": player._shelter,
                "counters": dict(sorted(player._counters.items())),
                "data": _data(game, seat),
            }
            for seat, player in enumerate(game._players)
        ],
    }


def _trimmed(table: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in defaults or value != defaults[key]}


def short_snapshot(game: Game) -> dict[str, Any]:
    """The position as a person would write it: no defaults, and no moment if the turn is only starting."""
    position = _trimmed(snapshot(game), {**TABLE_DEFAULTS, "die": {"seed": 0, "rolls": 0}})
    position["players"] = [_trimmed(player, PLAYER_DEFAULTS) for player in position["players"]]
    position["moment"] = _trimmed(position["moment"], MOMENT_DEFAULTS)
    bare = {key: value for key, value in position.items() if key != "moment"}
    try:
        return bare if read_position(game._rules, Node(bare, "position"))._key() == game._key() else position
    except Exception:  # a plugin that cannot play from here must not stop the game from being written
        return position
