"""The line protocol, by which another implementation is asked about a position."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, TypeAlias
from warnings import warn

from .._core.game import Game, legal_actions
from .._loading.assembly import Assembly
from .._model.cells import Cell
from .._model.codec import Folded, keys_of, structure
from .._model.errors import FormatError, at, each, one_of, unknown
from .notation import parse_action, parse_placement, parse_tile, split
from .positions import PLAYER_DEFAULTS, TABLE_DEFAULTS
from .snapshots import snapshot

ANSWERED = ("seat", "legal", "food", "shelter", "winners", "position")
# The keys of an answer's position that are compared. Each is also an attribute of `Game` or `Player`.
OF_THE_TABLE = ("turn", "round", "pool", "stack", "removed", "discarded")
OF_A_PLAYER = tuple(key for key in PLAYER_DEFAULTS if key != "data")
_NOT_COMPARED = ("players", "board", "die", "data", "moment", "upcoming", "skips", "forfeits")
_MOST_WARNINGS = 10

Things: TypeAlias = dict[tuple[int | None, str], Any]
"""Parts of a position, by their seat, or None for the table, and their key."""


def request(rules: Assembly, position: dict[str, Any], moves: Sequence[str]) -> dict[str, Any]:
    """Its position has all the usual keys, so that a reader needs no defaults."""
    usual = {key: PLAYER_DEFAULTS[key] for key in OF_A_PLAYER}
    table = {"turn": 0, "round": 1, "pool": [], "stack": []} | position
    return {
        "rules": {"plugins": list(rules.names), "options": dict(rules.options)},
        "position": table | {"players": [usual | player for player in position["players"]]},
        "moves": list(moves),
    }


def answer(game: Game, with_position: bool = False) -> dict[str, Any]:
    found: dict[str, Any] = {
        "seat": None if game.is_over else game.seat,
        "legal": sorted(map(str, legal_actions(game))),
        "food": [player.food for player in game.players],
        "shelter": [player.shelter for player in game.players],
        "winners": list(game.winners),
    }
    if with_position:
        whole = snapshot(game)
        players = [{key: player[key] for key in OF_A_PLAYER} for player in whole["players"]]
        found["position"] = {key: whole[key] for key in table_keys(game)} | {"players": players}
    return found


def table_keys(game: Game) -> tuple[str, ...]:
    """The rules do not say whose turn or which round it is in a game that is over."""
    return OF_THE_TABLE[2:] if game.is_over else OF_THE_TABLE


class AnswerReader:
    """Reads the answers of one program into actions, tiles and numbers, with a position as `things`.

    A position's key that the program has never given is left out. After that, its absence means its default,
    as in any position. So a program may have only some keys, and may also drop those that are empty.
    """

    def __init__(self, rules: Assembly) -> None:
        self._rules = rules
        self._given: set[str] = set()
        self._unknown: set[str] = set()

    def read(self, value: object, game: Game) -> dict[str, Any]:
        """`game` is this library's, for the same request."""
        outcome: dict[str, Any] = {}
        for key, item in self._entries(value, ANSWERED).items():
            with at(key):
                if key != "position":
                    outcome[key] = self._value(key, item)
                elif things := self._things(item, game):
                    outcome["things"] = things
        return outcome

    def _entries(self, value: object, known: Collection[str]) -> dict[str, Any]:
        entries = keys_of(value)
        for key in entries:
            if key not in known and key not in self._unknown and len(self._unknown) < _MOST_WARNINGS:
                self._unknown.add(key)
                problem = unknown("key", key, known)
                warn(f"the program's answer has a key that is not compared: {problem}", stacklevel=1)
        return {key: item for key, item in entries.items() if key in known}

    def _value(self, key: str, item: object) -> object:
        if key == "seat":
            return None if item is None else structure(item, int)
        if key == "legal":
            return each("", structure(item, list[str]), partial(parse_action, self._rules))
        numbers = structure(item, list[int])
        return sorted(numbers) if key == "winners" else numbers

    def _things(self, value: object, game: Game) -> Things:
        table = self._entries(value, (*OF_THE_TABLE, *_NOT_COMPARED))
        with at("players"):
            seats = structure(table.get("players", []), list[Any])
            if "players" in table and len(seats) != len(game.players):
                raise FormatError(f"expected {len(game.players)} players, not {len(seats)}")
            players = each("", seats, lambda seat: self._entries(seat, (*OF_A_PLAYER, *_NOT_COMPARED)))
        self._given.update(table, *players)
        owners: list[tuple[int | None, dict[str, Any], tuple[str, ...]]] = [(None, table, table_keys(game))]
        owners += [(seat, player, OF_A_PLAYER) for seat, player in enumerate(players)]
        defaults, things = TABLE_DEFAULTS | PLAYER_DEFAULTS, {}
        for seat, entries, keys in owners:
            for key in filter(self._given.__contains__, keys):
                with at(key if seat is None else f"p{seat}, {key}"):
                    things[seat, key] = self._thing(key, entries.get(key, defaults[key]))
        return things

    def _thing(self, key: str, item: object) -> object:
        rules = self._rules
        match key:
            case "turn" | "round" | "food" | "shelter":
                return structure(item, int)
            case "held" | "used":
                return each(
                    "", structure(item, list[Folded]), lambda scene: one_of("token", scene, rules.scenes)
                )
            case "tiles" | "abandoned":
                return each("", structure(item, list[str]), lambda text: parse_placement(rules, split(text)))
            case "unclaimed" | "pieces":
                return structure(item, dict[Cell, Folded])
            case "counters":
                return {name: count for name, count in structure(item, dict[Folded, int]).items() if count}
        return each("", structure(item, list[str]), partial(parse_tile, rules))
