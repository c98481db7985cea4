"""Saves and views as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .._engine.dealing import conceal
from .._engine.game import Game
from .._engine.rules import Rules
from .._engine.turn import legal_actions
from .._model.codec import dump_json, encode_message
from .._model.nodes import Node
from .envelopes import envelope, open_envelope, read_rules
from .positions import read_position
from .snapshots import snapshot

_HIDDEN = ("stack", "removed", "die")
# A view carries these for clients that cannot run the rules. Reading one works them out anew.
_DERIVED = ("current_player", "phase", "scores", "winners", "legal_actions")


def write_save(game: Game) -> str:
    return dump_json({**envelope("save", game._rules), "position": snapshot(game)})


def read_save(node: Node, rules: Rules | None, loose: Sequence[object] = ()) -> Game:
    table = open_envelope(node, "save", ["rules", "position"])
    return _read_moment(read_rules(table["rules"], rules, loose), table["position"])


def _read_moment(rules: Rules, node: Node) -> Game:
    if "moment" not in node.entries():
        node.fail('the key "moment" is missing')
    return read_position(rules, node)


def write_view(game: Game, seat: int | None) -> str:
    """The game must be a concealed one."""
    current = None if game.is_over else game._seat
    legal = legal_actions(game) if seat == current else ()
    return dump_json(
        {
            **envelope("view", game._rules),
            "seat": seat,
            "current_player": current,
            "phase": game.phase,
            "scores": game.scores,
            "winners": game.winners,
            "legal_actions": [{"text": str(action), "action": encode_message(action)} for action in legal],
            "stack_size": len(game._stack),
            "unseen": sorted(map(str, game._stack + game._removed)),
            "position": {key: value for key, value in snapshot(game).items() if key not in _HIDDEN},
        }
    )


def read_view(node: Node, rules: Rules | None) -> tuple[Game, int | None]:
    table = open_envelope(
        node, "view", ["rules", "seat", "stack_size", "unseen", "position"], dict.fromkeys(_DERIVED)
    )
    position: dict[str, Any] = {key: item.value for key, item in table["position"].entries().items()}
    for key in _HIDDEN:
        if key in position:
            table["position"].fail(f'a view has no "{key}"')
    unseen = [item.value for item in table["unseen"].items()]
    size = table["stack_size"].integer(0, len(unseen))
    position.update(stack=unseen[:size], removed=unseen[size:])
    game = _read_moment(read_rules(table["rules"], rules), Node(position, table["position"].place))
    seat = None if table["seat"].value is None else table["seat"].integer(0, len(game._players) - 1)
    return conceal(game), seat
