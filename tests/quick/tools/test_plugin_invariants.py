"""Each invariant of the shipped plugins objects to a forged move, and not to the true one."""

import attrs
import pytest

from sapiens_rules import Cell, events
from sapiens_rules.plugin import Invariant, Transition
from sapiens_rules.testing import play, position
from support import PROMOS, earning, load

RULES = load(*PROMOS)


def objections(name, state, action, forge=lambda told: told, after=None):
    real, told = state.step(action)
    move = Transition(state._game, state.resolve(action), tuple(forge(told)), (after or real)._game)
    return list(RULES._rules.registry[Invariant][name].definition.check(move))


def changed(kind, **fields):
    return lambda told: [
        attrs.evolve(event, **fields) if isinstance(event, kind) else event for event in told
    ]


def without_gains(told):
    return [event for event in told if not (isinstance(event, events.Gained) and event.cause[0] == "B")]


def marked(food):
    return position(RULES, hand=["hunt/fire!p1"], unclaimed={"c5": "hunt"}, food=food)


RIVAL = {"tiles": ["camp/hunt b2 c2", "camp/fire b3 b4"]}
PAYMENTS = [
    (earning("picking", RULES), "bonus picking", ["B1 gave p0 0 food, and should give 1"]),
    (earning("camp", RULES), "bonus camp", ["B2 gave p0 0 shelter, and should give 3"]),
    *(
        (
            earning("hunt", RULES, counters={"steak": 5}),
            f"bonus hunt {steaks}",
            [f"B4 gave p0 0 food, and should give {food}"],
        )
        for steaks, food in enumerate([1, 3, 5, 7, 10, 10], 1)
    ),
    (earning("fire", RULES, others=[RIVAL]), "bonus fire p1 c3", ["B6 gave p0 0 shelter, and should give 2"]),
    (marked(0), "place hunt/fire c5 c4", ["B9 gave p1 0 food, and should give 1"]),
    (
        marked(1),
        "place hunt/fire c5 c4",
        ["B9 gave p0 0 food, and should give -1", "B9 gave p1 0 food, and should give 1"],
    ),
    (
        position(RULES, tiles=["camp/hunt b2 c2"], hand=["hunt/fire!p1"]),
        "place hunt/fire d2 e2",
        ["B9 gave p0 0 food, and should give -1", "B9 gave p1 0 food, and should give 1"],
    ),
]


@pytest.mark.parametrize(("state", "action", "expected"), PAYMENTS)
def test_bonus_amounts(state, action, expected):
    assert objections("bonus-amounts", state, action) == []
    assert objections("bonus-amounts", state, action, without_gains) == expected


def test_food_that_a_reaction_gave_may_be_lost_to_a_marker():
    def lost(told):
        return [*told, events.Gained(0, -1, 0, "B9")]

    assert objections("bonus-amounts", marked(0), "place hunt/fire c5 c4", lost) == []


def test_food_falls_only_by_fights():
    move = "food-falls-only-by-fights", marked(1), "place hunt/fire c5 c4"
    assert objections(*move) == []
    assert objections(*move, changed(events.Gained, cause="B1")) == [
        "food fell with no fight marker: p0 loses 1 food (B1)"
    ]


def test_picking_off_plains():
    start = position(RULES, tiles=["camp/hunt b2 c2"], hand=["picking/hunt"], held=["picking", "camp"])
    assert objections("picking-off-plains", play(start, "token picking"), "place picking/hunt c4 c3") == []
    assert objections(
        "picking-off-plains",
        play(start, "token camp"),
        "place picking/hunt e2 d2",
        changed(events.Placed, first=Cell("d4")),
    ) == ["picking lies on the plains on d4, and no picking token came first"]


def test_mountains_on_the_rim():
    move = (
        "mountains-on-the-rim",
        position(RULES, tiles=["camp/hunt d4 d3"], hand=["hunt/mountain"]),
        "place hunt/mountain e3 f3",
    )
    assert objections(*move) == []
    for forge in changed(events.Placed, second=Cell("e4")), changed(events.Placed, connected=()):
        assert objections(*move, forge)[0].startswith("the mountain half is off the rim")
    for clause in "V3", "M5":
        assert objections(*move, changed(events.Gained, cause=clause))[0].startswith(
            "a mountain tile earned from a cave"
        )
