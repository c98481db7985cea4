"""Each reading against its default. tests/test_reference.py tries their mixes."""

import pytest

from sapiens_rules.plugin import OUT, Cell, ExtraAction, Half, Piece, Restriction, Wrap
from sapiens_rules.testing import play, position, refusal
from support import EVERY_READING, PROMOS, earning, legal, load, plugin, points, random_record

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}


def both(option, *plugins):
    """The rules at the default, and with the other value."""
    return load(*plugins, "readings"), load(*plugins, "readings", **{option: EVERY_READING[option]})


def test_r1_a_bonus_for_each_edge_and_the_food_once():
    keys = {"tiles": ["camp/hunt b2 c2", "camp/hunt e3 d3"], "hand": ["hunt/fire"], "pool": ["fire/water"]}
    usual, other = (play(position(rules, **keys), "place hunt/fire c3 c4") for rules in both("bonus_per"))
    assert (usual.waiting, other.waiting) == (("hunt",), ("hunt", "hunt"))
    assert points(usual) == points(other) == (3, 0)


def test_r1_leaves_a_half_with_its_own_bonuses_alone():
    rules = load("readings", plugin(tile_types=[Half("hunt", bonuses=lambda *_: ["camp"])]), bonus_per="edge")
    state = position(rules, tiles=["camp/hunt b2 c2", "camp/hunt e3 d3"], hand=["hunt/fire"])
    assert state.apply("place hunt/fire c3 c4").waiting == ("camp",)


def test_r2_picking_lies_only_on_the_cave_with_its_token():
    keys = {"tiles": ["camp/hunt b3 c3"], "hand": ["picking/hunt"], "held": ["picking"]}
    move = "place picking/hunt c5 c4"
    usual, other = (position(r, **keys) for r in both("picking_on_caves"))
    assert [refusal(state, move) for state in (usual, other, play(other, "token picking"))] == [
        None,
        "R2",
        "R2",
    ]
    assert not refusal(position(other.rules, hand=["picking/hunt"], unclaimed={"c5": "picking"}), move)


def test_r3_a_player_with_no_opening_may_have_to_pass():
    tokens = {"c1": "fire", "a2": "water", "f3": "ritual", "c5": "feast"}
    usual, other = (
        position(rules, hand=["camp/hunt"], unclaimed=tokens) for rules in both("restart_matches")
    )
    assert (len(legal(usual, "place")), legal(other)) == (8, ["pass"])
    assert refusal(other, "place camp/hunt c5 c4") == "R3"


def test_r4_a_token_may_come_before_abandoning_and_nobody_passes_after_it():
    keys = {
        "tiles": ["camp/hunt b2 c2"],
        "hand": ["fire/water"],
        "held": ["camp", "water"],
        "pool": ["camp/fire"],
    }
    usual, other = (position(rules, **keys) for rules in both("token_rescues"))
    assert (legal(usual), legal(other)) == (["abandon"], ["abandon", "token camp", "token water"])
    assert legal(play(other, "token camp")) == ["abandon"]
    assert legal(play(other, "token water", "bonus water fire/water pool camp/fire"), "place")


def test_r4_changes_nothing_for_a_player_who_can_place():
    usual, other = (position(rules, **READY, held=["camp"]) for rules in both("token_rescues"))
    assert usual.legal_actions() == other.legal_actions()


def test_r5_the_picking_token_feeds_before_placing_and_only_once_after():
    for rules, food in zip(both("picking_token_food"), (0, 1), strict=True):
        assert points(play(position(rules, **READY, held=["picking"]), "token picking")) == (food, 0)
        assert points(play(earning("camp", rules, held=["picking"]), "skip", "token picking")) == (5, 0)


def test_r6_no_token_in_round_1():
    usual, other = both("first_round_tokens")
    starts = [position(r, **READY, held=["camp"], round=n) for r, n in ((usual, 1), (other, 1), (other, 2))]
    assert [refusal(state, "token camp") for state in starts] == [None, "R6", None]


def test_r7_a_bear_counts_the_abandoned_but_must_touch_the_living():
    rival = [{"abandoned": ["camp/hunt b2 c2", "camp/fire b3 b4"]}]
    earned = [
        points(play(earning("fire", r, others=rival), "bonus fire p1 c3"))
        for r in both("bear_counts_abandoned")
    ]
    assert earned == [(4, 0), (4, 2)]
    strict = load("readings", bear_counts_abandoned=True, bear_must_touch=True)
    assert not legal(earning("fire", strict, others=rival), "bonus fire")


@pytest.mark.parametrize(("piece", "seat"), [("wolf", 1), ("bear", 0)])
def test_r7_pays_for_no_other_piece_and_for_no_bear_of_ones_own(piece, seat):
    put = ExtraAction("put", lambda game: game.put(piece, seat, Cell("c3")))
    rules = load("readings", plugin(state=[Piece("wolf")], actions=[put]), bear_counts_abandoned=True)
    abandoned = {"abandoned": ["camp/hunt b2 c2"]}
    assert points(position(rules, **abandoned, others=[abandoned]).apply("put")) == (0, 0)


def test_r8_builds_on_a_ground_that_is_the_same_for_all_halves():
    no_forest = Wrap(Restriction, "ground", lambda old: old.but(forbids=lambda game: game.me.board.forest))
    rules = load("mountain-tiles", plugin(placement=[no_forest]), "readings", mountain_anywhere=True)
    state = position(rules, tiles=["camp/hunt b2 c2"], hand=["hunt/mountain", "hunt/fire"])
    assert refusal(state, "place hunt/mountain c3 d3") is None
    assert refusal(state, "place hunt/fire c3 d3") == "P1"


def test_r8_a_mountain_half_may_lie_in_the_valley_and_earns_nothing():
    keys = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/mountain"], "pool": ["fire/water"]}
    usual, other = (position(rules, **keys) for rules in both("mountain_anywhere", "mountain-tiles"))
    after = play(other, move := "place hunt/mountain c3 d3")
    assert (refusal(usual, move), points(after), after.waiting) == ("M4", (3, 0), ("hunt",))


def test_r9_each_drop_stops_the_refill_one_tile_sooner():
    keys = {**READY, "hand": ["hunt/fire"] * 4, "pool": ["camp/mountain", "fire/water", "camp/fire"]}
    moves = "place hunt/fire d2 e2", "skip", "take camp/mountain", "drop hunt/fire"
    phases = [
        play(position(r, **keys), *moves).phase for r in both("mountain_drop_refilled", "mountain-tiles")
    ]
    assert phases == ["refill", "discard"]


@pytest.mark.parametrize(
    ("moves", "size"), [((), 4), (("take camp/mountain", "drop hunt/fire"), 3)], ids=["no drop", "one drop"]
)
def test_r9_the_refill_goes_on_until_then(moves, size):
    burn = ExtraAction("burn", lambda game: game.deal(1, OUT).set_turn(step="refill"))  # which is no drop
    rules = load("mountain-tiles", "readings", plugin(actions=[burn]), mountain_drop_refilled=False)
    pool = ["camp/mountain", *["fire/water"] * 4]
    state = position(rules, hand=["hunt/fire"], pool=pool, stack=pool)
    state = play(state, "burn", *moves)
    while state.phase == "refill":
        state = state.apply("take fire/water")
    assert len(state.players[0].hand) == size


@pytest.mark.parametrize("promos", [(), PROMOS])
def test_the_defaults_change_nothing(promos):
    usual, other = (random_record(rules, 3, seed=1) for rules in (load(*promos), load(*promos, "readings")))
    assert (usual.actions, usual.events) == (other.actions, other.events)


def test_the_rule_in_force_tells_of_the_reading():
    rule = both("bonus_per")[1].rule("V4")
    assert (rule.changed_by, "once for each living half" in rule.text) == (("option bonus_per",), True)
