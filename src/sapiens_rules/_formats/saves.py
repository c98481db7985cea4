"""Saves and views as JSON."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from .._core.game import Game, legal_actions
from .._core.turn import settle
from .._core.visibility import as_read, view_misfit
from .._loading.assembly import Assembly, rules_of
from .._model.codec import encode_message
from .._model.nodes import Node
from .._model.words import Phase
from .envelopes import envelope, open_envelope, stored_rules
from .positions import read_position
from .results import Result, read_result, result_table
from .snapshots import snapshot

_HIDDEN = ("stack", "removed", "die")
# A view carries these for clients that cannot run the rules. Reading one works them out again.
_DERIVED = ("current_player", "phase", "scores", "winners", "legal_actions")


def save_table(game: Game) -> dict[str, Any]:
    return {**envelope("save", rules_of(game)), "position": snapshot(game)}


def read_save(node: Node, rules: Assembly | None, loose: Sequence[object] = ()) -> Game:
    table = open_envelope(node, "save", ["rules", "position"])
    with stored_rules(table["rules"], rules, loose) as rules:
        return read_moment(rules, table["position"], settle)


def read_moment(rules: Assembly, node: Node, ready: Callable[[Game], Game]) -> Game:
    if "moment" not in node.entries():
        node.fail('the key "moment" is missing')
    return read_position(rules, node, ready)


def view_table(game: Game, seat: int | None, result: Result | None = None) -> dict[str, Any]:
    """The game must be a concealed one. Version 2 adds hidden tiles, and version 3 the `result`."""
    rules, current = rules_of(game), None if game.is_over or result else game.seat
    legal = legal_actions(game) if current is not None and seat == current else ()
    return {
        **envelope("view", rules, version=3 if result else 2 if rules.has_secrets else 1),
        **({"result": result_table(result)} if result else {}),
        "seat": seat,
        "current_player": current,
        "phase": (Phase.OVER if result else game.phase).value,
        "scores": list((result or game).scores),
        "winners": list((result or game).winners),
        "legal_actions": [{"text": str(action), "action": encode_message(action)} for action in legal],
        "stack_size": len(game.stack),
        "unseen": sorted(map(str, game.stack + game.removed)),
        "position": {key: value for key, value in snapshot(game).items() if key not in _HIDDEN},
    }


def read_view(node: Node, rules: Assembly | None) -> tuple[Game, int | None, Result | None]:
    required = ["rules", "seat", "stack_size", "unseen", "position"]
    table = open_envelope(node, "view", required, dict.fromkeys([*_DERIVED, "result"]))
    entries = table["position"].entries()
    position: dict[str, Any] = {key: item.value for key, item in entries.items()}
    for key in _HIDDEN:
        if key in position:
            table["position"].fail(f'a view has no "{key}"')
    unseen = [item.value for item in table["unseen"].items()]
    size = table["stack_size"].integer(0, len(unseen))
    position.update(stack=unseen[:size], removed=unseen[size:])
    seat = None if table["seat"].value is None else table["seat"].integer(0, 99)

    def ready(game: Game) -> Game:
        if seat is not None:
            table["seat"].integer(0, len(game.players) - 1)
        if problem := view_misfit(game, seat):
            node.fail(problem)
        return as_read(game, seat)

    with stored_rules(table["rules"], rules) as rules:
        game = read_moment(rules, Node(position, table["position"].place), ready)
    return game, seat, read_result(table["result"], game)
