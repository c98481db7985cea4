"""Turning the boards, the halves of a tile or the seats changes nothing but names.

Each symmetry is a change to the text of a position and of an action. The two games must then list the same
actions, and come to the same position with the same winners, as far as the end of the round.
"""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sapiens_rules import Cell
from sapiens_rules.testing import strategies
from stated import RULES

CELL = re.compile(r"\b[a-l]\d+\b")  # no board here is as wide as the p of a seat
LARGEST = 8
POSITIONS = RULES.flatmap(lambda rules: st.tuples(st.just(rules), strategies.positions(rules, LARGEST)))
PICKS = st.lists(st.integers(0, 999), min_size=8, max_size=20)


def renamed(value, rename):
    match value:
        case str():
            return rename(value)
        case list():
            return [renamed(item, rename) for item in value]
        case dict():
            return {
                key if key in ("board", "tiles") else rename(key): renamed(v, rename)
                for key, v in value.items()
            }
    return value


class Turning:
    """Moves each cell of every board. Rock is added first, to make them all one size."""

    def __init__(self, move):
        self.move = move

    def text(self, text, players=0):
        def moved(found):
            return str(Cell.at(*self.move(Cell(found[0]).column, Cell(found[0]).row)))

        return CELL.sub(moved, text)

    def position(self, position):
        players = []
        for player in position["players"]:
            rows = [row.split() for row in player["board"].splitlines()]
            words = {self.move(x, y): word for y, row in enumerate(rows) for x, word in enumerate(row)}
            board = "\n".join(
                " ".join(words.get((x, y), "#") for x in range(LARGEST)) for y in range(LARGEST)
            )
            players.append(renamed(player, self.text) | {"board": board})
        return position | {"players": players}


class OtherHalfFirst:
    def text(self, text, players=0):
        text = re.sub(r"(\S+/\S+) ([a-l]\d+) ([a-l]\d+)", r"\1 \3 \2", text)
        return re.sub(r"([a-z]+)/([a-z]+)", r"\2/\1", text)

    def position(self, position):
        return renamed(position, self.text)


class NextSeat:
    def text(self, text, players):
        return re.sub(r"\bp(\d)\b", lambda seat: f"p{(int(seat[1]) + 1) % players}", text)

    def position(self, position):
        count, turn = len(position["players"]), position.get("turn", 0)
        position = renamed(position, lambda text: self.text(text, count))
        return position | {
            "players": position["players"][-1:] + position["players"][:-1],
            "turn": (turn + 1) % count,
            "upcoming": [(seat + 1) % count for seat in range(turn + 1, count)],
        }


SYMMETRIES = {
    "mirroring the boards": Turning(lambda x, y: (LARGEST - 1 - x, y)),
    "rotating the boards": Turning(lambda x, y: (LARGEST - 1 - y, x)),
    "writing halves in the other order": OtherHalfFirst(),
    "rotating the seats": NextSeat(),
}
SQUARED = Turning(lambda x, y: (x, y))


def facts(player):
    """All that a seat has, but for where."""
    things = player.tiles, player.abandoned, player.pieces, player.hand
    return player.food, player.shelter, player.held, player.used, dict(player.counters), *map(len, things)


@pytest.mark.parametrize("name", SYMMETRIES)
@given(POSITIONS, PICKS)
def test_nothing_but_names_is_changed_by(name, drawn, picks):
    symmetry, rules, position = SYMMETRIES[name], drawn[0], SQUARED.position(drawn[1])
    here, there = rules.from_position(position), rules.from_position(symmetry.position(position))
    count, shift = len(here.players), isinstance(symmetry, NextSeat)
    for pick in picks:
        images = [rules.parse(symmetry.text(str(action), count)) for action in here.legal_actions()]
        assert sorted(map(str, images)) == sorted(map(str, there.legal_actions()))
        pick %= len(images)
        here, there = here.apply(here.legal_actions()[pick]), there.apply(images[pick])
        for seat, player in enumerate(here.players):
            assert facts(player) == facts(there.players[(seat + shift) % count])
        assert sorted((seat + shift) % count for seat in here.winners) == list(there.winners)
        if here.is_over or here.round > position["round"]:
            break
