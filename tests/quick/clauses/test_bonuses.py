"""B, and the options that change it. `earning` leaves p0 with 4 food and one bonus waiting."""

import pytest

from sapiens_rules.testing import play, position, refusal
from support import earning, legal, load, points, texts, told

BOTH = {"tiles": ["camp/hunt b2 c2"], "hand": ["camp/hunt"], "pool": ["fire/water"]}


def test_b0_bonuses_go_in_any_order_or_are_declined():
    state = play(position(**BOTH), "place camp/hunt b3 c3")
    assert legal(state) == ["bonus camp", "bonus hunt 0", "skip"]
    assert play(state, "bonus camp", "bonus hunt 0") == play(state, "bonus hunt 0", "bonus camp")
    assert told(state, "skip") == ["p0 declines the camp bonus (B0)", "p0 declines the hunt bonus (B0)"]
    assert refusal(play(state, "skip"), "skip") == "B0"


def test_b0_a_bonus_with_no_choice_waits_and_then_lapses():
    keys = {"tiles": ["feast/water d2 e2"], "hand": ["feast/water", "ritual/fire"], "pool": ["feast/hunt"]}
    state = play(position(**keys), "place feast/water d3 e3")
    assert (state.waiting, legal(state, "bonus feast")) == (("feast", "water"), [])
    assert legal(play(state, "bonus water ritual/fire pool feast/hunt"), "bonus feast")
    assert told(position(**{**keys, "pool": []}), "place feast/water d3 e3")[4:6] == [
        "p0 cannot use the feast bonus (B0)",
        "p0 cannot use the water bonus (B0)",
    ]


def test_b1_picking_gives_1_food():
    assert points(play(earning("picking"), "bonus picking")) == (5, 0)


def test_b2_camp_gives_3_shelter():
    assert points(play(earning("camp"), "bonus camp")) == (4, 3)


def test_b3_a_feast_places_a_tile_for_no_food_and_can_chain():
    state = earning("feast", hand=["feast/fire", "camp/water", "fire/fight"], unclaimed={"c5": "water"})
    chained = play(state, "bonus feast feast/fire c3 b3")
    assert (points(chained), chained.waiting) == ((4, 0), ("feast",))
    assert refusal(state, "bonus feast feast/fire c3 c4") == "B3"
    cave = play(state, "bonus feast camp/water c4 c5")
    assert (points(cave), cave.waiting, cave.players[0].held) == ((4, 6), ("camp",), ("water",))


def test_b3_without_feast_bonuses_the_tile_earns_none():
    state = earning("feast", load(feast_bonuses=False), hand=["camp/water"])
    assert play(state, "bonus feast camp/water c4 c5").waiting == ()


@pytest.mark.parametrize(("cashed", "food"), [(0, 0), (1, 1), (2, 3), (3, 5), (4, 7), (5, 10), (6, 10)])
def test_b4_steaks_are_cashed_at_these_rates(cashed, food):
    after = play(earning("hunt", counters={"steak": 5}), f"bonus hunt {cashed}")
    assert (points(after), after.players[0].counter("steak")) == ((4 + food, 0), 6 - cashed)


def test_b4_cashing_needs_two_steaks_or_as_many_as_the_option_says():
    assert legal(earning("hunt"), "bonus") == ["bonus hunt 0"]
    assert legal(earning("hunt", counters={"steak": 1}), "bonus") == [f"bonus hunt {n}" for n in range(3)]
    assert legal(earning("hunt", load(cash_from=1)), "bonus") == ["bonus hunt 0", "bonus hunt 1"]


def test_b5_ritual_takes_an_unclaimed_token_or_failing_that_a_used_one():
    state = earning("ritual", unclaimed={"a1": "fire", "c5": "water"}, used=["camp"])
    assert legal(state, "bonus") == ["bonus ritual fire", "bonus ritual water"]
    after = play(state, "bonus ritual water")
    assert (after.players[0].held, list(after.players[0].unclaimed.values())) == (("water",), ["fire"])
    assert points(after) == (4, 0)
    again = play(earning("ritual", used=["camp", "fire"]), "bonus ritual camp")
    assert (again.players[0].held, again.players[0].used) == (("camp",), ("fire",))


RIVAL = {
    "board": "P1 P1 P1 C5/2\nF1 P1 P1 #\nP1 P1 P1 P1",
    "tiles": ["camp/hunt a1 b1", "camp/fire a2 a3"],
    "abandoned": ["camp/water b3 c3"],
    "pieces": {"d3": "bear"},
}


def test_b6_fire_removes_ones_own_bear_or_puts_one_on_another_board():
    state = earning("fire", pieces={"b4": "bear"}, others=[RIVAL])
    assert legal(state, "bonus") == [f"bonus fire {spot}" for spot in ("p0 b4", "p1 b2", "p1 c1", "p1 c2")]
    assert [points(play(state, action))[1] for action in legal(state, "bonus")] == [0, 2, 1, 0]
    assert play(state, "bonus fire p0 b4").players[0].pieces == {}
    assert texts(play(state, "bonus fire p1 b2").players[1].pieces) == ["b2", "d3"]


def test_b6_with_bear_must_touch_a_new_bear_touches_a_living_half():
    state = earning("fire", load(bear_must_touch=True), others=[RIVAL])
    assert legal(state, "bonus") == ["bonus fire p1 b2", "bonus fire p1 c1"]


def test_b7_water_swaps_unlike_tiles_and_markers_stay_on_them():
    state = earning("water", hand=["camp/fire"], pool=["camp/fire"], others=[{"hand": ["camp/fire!p0"]}])
    assert legal(state, "bonus") == ["bonus water camp/fire p1 camp/fire!p0"]
    after = play(state, *legal(state, "bonus"))
    assert [texts(player.hand) for player in after.players] == [["camp/fire!p0"], ["camp/fire"]]


def test_b8_fight_marks_an_unmarked_tile_in_the_pool_or_another_hand():
    keys = {
        "hand": ["camp/fire"],
        "pool": ["camp/hunt", "hunt/fire!p1"],
        "others": [{"hand": ["fire/water"]}],
    }
    state = earning("fight", **keys)
    assert legal(state, "bonus") == ["bonus fight p1 fire/water", "bonus fight pool camp/hunt"]
    assert texts(play(state, "bonus fight pool camp/hunt").pool) == ["camp/hunt!p0", "hunt/fire!p1"]
    any_hand = earning("fight", load(fight_targets="any-hand"), **keys)
    assert legal(any_hand, "bonus") == ["bonus fight p0 camp/fire", "bonus fight p1 fire/water"]


def test_b8_markers_in_hands_count_towards_the_three():
    keys = {
        "hand": ["camp/fire!p0"],
        "pool": ["camp/hunt!p0", "hunt/fire"],
        "others": [{"hand": ["fire/water!p0"]}],
    }
    assert earning("fight", **keys).waiting == ()


@pytest.mark.parametrize(("owner", "food", "after"), [(1, 5, [4, 1]), (1, 0, [0, 1]), (0, 5, [5, 0])])
def test_b9_anothers_marker_moves_1_food_even_from_an_opening(owner, food, after):
    state = position(hand=[f"hunt/fire!p{owner}"], food=food, unclaimed={"c5": "hunt"})
    placed = play(state, "place hunt/fire c5 c4")
    assert [player.food for player in placed.players] == after
    assert texts(placed.players[0].tiles) == ["hunt/fire c5 c4"]


def test_b9_a_marker_returns_when_its_tile_is_discarded():
    after = play(position(pool=["camp/hunt!p1", "camp/fire"]), "pass", "discard camp/hunt")
    assert texts(after.discarded) == ["camp/hunt"]


def test_b6_a_board_whose_bear_is_gone_equals_one_that_never_had_it():
    cleared = play(earning("fire", pieces={"b4": "bear"}), "bonus fire p0 b4")
    assert cleared == play(earning("fire"), "skip")


def test_b8_a_marked_tile_in_another_hand_is_refused_for_its_marker():
    state = earning("fight", others=[{"hand": ["fire/water!p0"]}])
    assert (
        state.why_illegal("bonus fight p1 water/fire!p0").reason == "fire/water!p0 already carries a marker"
    )
