"""Records as TOML: the rules, a starting position, and one action a line."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .._engine.game import Game
from .._engine.rules import Rules
from .._engine.turn import advance
from .._model.actions import Action
from .._model.errors import FormatError, IllegalActionError, NotationError, listed
from .._model.nodes import MOST_ITEMS, Node, fold
from .envelopes import envelope, open_envelope, read_rules
from .notation import resolve
from .positions import read_position
from .snapshots import short_snapshot
from .toml import Lines, table_lines


class WrongResultError(FormatError):
    """A record whose moves are all legal, but do not lead to the result that it claims."""


class Replay(NamedTuple):
    """A record as far as it is sound, and the refusal that stopped it if there was one."""

    names: tuple[str, ...]
    games: list[Game]
    actions: list[Action]
    refusal: IllegalActionError | None


def write_record(names: tuple[str, ...], first: Game, actions: Sequence[Action], last: Game) -> str:
    head = envelope("record", first._rules)
    rules = head.pop("rules")
    options = rules.pop("options")
    position = short_snapshot(first)
    players = position.pop("players")
    result = {"scores": list(last.scores), "winners": list(last.winners)} if last.is_over else {}
    sections = [
        ("[rules]", rules),
        ("[rules.options]", options),
        ("[position]", position),
        *(("[[position.players]]", {**p, "board": Lines(p["board"].splitlines())}) for p in players),
        ("[play]", {**result, "moves": Lines(map(str, actions))}),
    ]
    lines = list(table_lines({**head, "names": list(names)} if names else head))
    for header, table in sections:
        lines += ["", header, *table_lines(table)]
    return "\n".join(lines) + "\n"


def read_record(node: Node, rules: Rules | None, loose: Sequence[object] = ()) -> Replay:
    table = open_envelope(node, "record", ["position", "play"], {"rules": {}, "names": []})
    play = table["play"].table(["moves"], {"scores": None, "winners": None})
    game = read_position(read_rules(table["rules"], rules, loose), table["position"])
    names = tuple(item.text() for item in table["names"].items())
    if names and len(names) != len(game._players):
        table["names"].fail(f"expected a name for each of {len(game._players)} players, not {len(names)}")
    games, actions = [game], list[Action]()
    for number, text in enumerate(_moves(play["moves"]), 1):
        try:
            actions.append(resolve(games[-1], text))
        except IllegalActionError as error:
            return Replay(
                names, games, actions, IllegalActionError(error.reason, error.clause, error.action, number)
            )
        except NotationError as error:
            raise FormatError(f"{node.place}, move {number}: {error}") from None
        games.append(advance(games[-1], actions[-1]))
    _check_claims(games[-1], play)
    return Replay(names, games, actions, None)


def _moves(node: Node) -> list[str]:
    lines = node.value.splitlines() if isinstance(node.value, str) else [item.text() for item in node.items()]
    moves = [move for line in lines if (move := fold(line).partition("#")[0].strip())]
    if len(moves) > MOST_ITEMS:
        node.fail(f"{len(moves)} moves are too many; the most is {MOST_ITEMS}")
    return moves


def _check_claims(game: Game, play: dict[str, Node]) -> None:
    for key, truth in ("scores", game.scores), ("winners", game.winners):
        if play[key].value is not None:
            claim = [item.integer(-(2**53)) for item in play[key].items()]
            if (sorted(claim) if key == "winners" else claim) != list(truth):
                outcome = f"the moves give {listed(truth)}" if truth else "the game is not over"
                raise WrongResultError(f"{play[key].place}: it claims {listed(claim)}, but {outcome}")
