"""Writing a game as a position. positions.py reads it back."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from .._core.game import (
    Game,
    asks_of,
    die_of,
    fixed_result,
    kept_by,
    removed_of,
    stack_of,
    unknown_of,
    value_of,
)
from .._core.results import Result
from .._core.turn import usual_upcoming
from .._loading.assembly import rules_of
from .._model.codec import encode_plain
from .._model.errors import PluginError, describe
from .._model.questions import Ask
from .positions import PLAYER_DEFAULTS, TABLE_DEFAULTS, ground_misfit, position_from

_board_text = lru_cache(maxsize=128)(str)


def _texts(items: Iterable[object]) -> list[str]:
    return [str(item) for item in items]


def _data(game: Game, seat: int | None) -> dict[str, Any]:
    return {name: encode_plain(value) for name, value in kept_by(game, seat).items()}


def _order(game: Game) -> dict[str, Any]:
    """The keys that only a house rule about the order of turns needs."""
    upcoming = {} if game.upcoming == usual_upcoming(game) else {"upcoming": list(game.upcoming)}
    return upcoming | ({"skips": list(game.skips)} if game.skips else {})


def _outcome(game: Game) -> dict[str, Any]:
    table: dict[str, Any] = {}
    if game.forfeits:
        table["forfeits"] = [forfeit._asdict() for forfeit in game.forfeits]
    if result := fixed_result(game):
        table |= result_keys(result)
    return table


def result_keys(result: Result) -> dict[str, Any]:
    return {"result": {key: list(values) for key, values in result._asdict().items()}}


def _question(game: Game, ask: Ask) -> dict[str, Any]:
    table = {"decision": ask.decision, "seat": ask.seats[0], "payload": encode_plain(ask.payload)}
    if ask.is_secret != rules_of(game).has_secrets:
        table["secret"] = ask.is_secret
    if ask.seats[1:]:
        table["also"] = list(ask.seats[1:])
    if ask.answers:
        table["answers"] = [
            {"seat": seat} | ({"action": str(act)} if act else {}) for seat, act in ask.answers
        ]
    return table


def has_later_keys(position: dict[str, Any]) -> bool:
    """Whether a position has keys that the first version of its format lacks."""
    questions = position.get("moment", {}).get("questions", ())
    has_more = any(question.keys() - {"decision", "seat", "payload"} for question in questions)
    return has_more or bool(position.keys() & {"unknown", "forfeits", "result"})


def _is_overfull(game: Game) -> bool:
    """Whether an effect has done what a typed position may not: overfill a pile, or `lay` on any ground."""
    rules = rules_of(game)
    for player, size in zip(game.players, rules.hand_sizes[len(game.players)], strict=True):
        tiles = () if rules.bends_placing else player.tiles + player.abandoned
        if len(player.hand) > size or any(ground_misfit(rules, player.board, placed) for placed in tiles):
            return True
    return len(game.pool) > rules.pool_size


def snapshot(game: Game) -> dict[str, Any]:
    """The position with every key, and the moment within the turn."""
    rules, (seed, rolls), unknown = rules_of(game), die_of(game), unknown_of(game)
    return {
        "turn": game.turn,
        "round": game.round,
        **_order(game),
        **_outcome(game),
        "pool": _texts(game.pool),
        "stack": _texts(stack_of(game)),
        "removed": _texts(removed_of(game)),
        **({"unknown": unknown._asdict()} if unknown else {}),
        "discarded": _texts(game.discarded),
        "die": {"seed": seed, "rolls": rolls},
        "data": _data(game, None),
        "moment": {
            "step": game.step,
            "token_used": game.token_used,
            "passed": game.passed,
            "waiting": list(game.waiting),
            "questions": [_question(game, ask) for ask in asks_of(game)],
            "overfull": _is_overfull(game),
        },
        "players": [
            {
                # Two rulesets may write one terrain by different letters.
                "board": str(player.board) if rules.terrains else _board_text(player.board),
                "hand": _texts(player.hand),
                "tiles": _texts(player.tiles),
                "abandoned": _texts(player.abandoned),
                "pieces": {str(cell): name for cell, name in player.pieces.items()},
                "unclaimed": {str(cell): scene for cell, scene in player.unclaimed.items()},
                "held": list(player.held),
                "used": list(player.used),
                "food": player.food,
                "shelter": player.shelter,
                "counters": dict(sorted(player.counters.items())),
                "data": _data(game, seat),
            }
            for seat, player in enumerate(game.players)
        ],
    }


def _trimmed(table: dict[str, Any], defaults: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in defaults or value != defaults[key]}


def short_snapshot(game: Game) -> dict[str, Any]:
    """The position as a person would write it: no defaults, and no moment if the turn is only starting."""
    position = _trimmed(snapshot(game), TABLE_DEFAULTS)
    position["players"] = [_trimmed(player, PLAYER_DEFAULTS) for player in position["players"]]
    position["moment"] = {key: value for key, value in position["moment"].items() if value}
    bare = {key: value for key, value in position.items() if key != "moment"}
    try:
        again = position_from(rules_of(game), bare)
    except Exception:  # a plugin that cannot play from here must not stop the game from being written
        return position
    return bare if value_of(again) == value_of(game) else position


def require_that_it_reads_back(game: Game) -> None:
    """A step of setup may write anything to its draft."""
    try:
        if value_of(position_from(rules_of(game), snapshot(game))) == value_of(game):
            return
        problem = "it reads back differently; is a tile written with its halves in the wrong order?"
    except Exception as error:
        problem = describe(error)
    raise PluginError(f"a plugin's setup deals a game that cannot be saved: {problem}")
