"""Each `Earning` is credited with its own change, and the rule that pays with the rest."""

import json
import pickle

import jsonschema
import pytest

from sapiens_rules import Record, WrongResultError
from sapiens_rules.events import Event, Gained
from sapiens_rules.plugin import Earning, Reaction
from sapiens_rules.testing import position
from support import failure, load, plugin, schema


def adding(name, points, amount):
    return Earning(name, points, lambda game, half, cell, usual: usual + amount)


def placed(*earnings, reactions=()):
    """Both halves connect, for 4 and 2 food."""
    rules = load(plugin(placement=list(earnings), reactions=list(reactions)))
    board = "P0 P4 P2 P0\nP0 P0 P0 P0"
    state = position(rules, board=board, tiles=["camp/fire a1 a2", "hunt/fire d1 d2"], hand=["camp/hunt"])
    return Record.start(state).then("place camp/hunt b1 c1")


def test_two_earnings_on_two_halves():
    record = placed(adding("more", "food", 3), adding("less", "food", -1))
    assert record.points[0] == {"V2": (6, 0), "house.more": (6, 0), "house.less": (-2, 0)}
    parts = record.describe(0)["players"][0]["points"]
    assert [(part["label"], part["food"]) for part in parts] == [("Food", 6), ("More", 6), ("Less", -2)]


def test_a_cave_keeps_its_own_clause():
    rules = load(plugin(placement=[adding("more", "shelter", 1)]))
    state = position(rules, board="C7/3 P1", abandoned=[], unclaimed={"a1": "camp"}, hand=["camp/hunt"])
    assert Record.start(state).then("place camp/hunt a1 b1").points[0] == {"V3": (0, 7), "house.more": (0, 1)}


@pytest.mark.parametrize(("amount", "seen"), [(1, ["8"]), (-9, [])])
def test_a_reaction_sees_one_gain_of_the_whole_or_none(amount, seen):
    tell = Reaction("tell", Gained, lambda game, event: game.announce(str(event.food)))
    record = placed(adding("change", "food", amount), reactions=[tell])
    assert [line for line in record.describe(0)["log"] if line.isdigit()] == seen
    assert record.points[0] == {"V2": (6, 0), "house.change": (max(-6, 2 * amount), 0)}


def test_the_shares_are_stored():
    record = placed(adding("more", "food", 3))
    event = record.events[0][1]
    assert Event.from_json(event.to_json()).shares == pickle.loads(pickle.dumps(event)).shares == event.shares
    assert Record.from_json(record.to_json(), record.state.rules).points == record.points
    jsonschema.validate(event.to_dict(), schema("event"))


def test_false_shares_do_not_verify():
    record = placed(adding("more", "food", 3))
    forged = Record.from_json(record.to_json().replace('["V2",6,0]', '["V3",6,0]'), record.state.rules)
    assert "credits other clauses" in failure(WrongResultError, forged.to_text)


@pytest.mark.parametrize("amount", [1, -9])
def test_a_record_from_before_there_were_shares_still_verifies(amount):
    record = placed(adding("change", "food", amount))
    table = record.to_dict()
    events = table["moves"][0]["events"]
    del events[1]["shares"]
    if amount < 0:
        del events[1]
    assert Record.from_json(json.dumps(table), record.state.rules).to_text() == record.to_text()
