"""P and V. The board is `sapiens_rules.testing.BOARD`:

   a    b  c    d  e  f
1  W    #  C5/2 #  #  W
2  C7/3 P1 P2   F3 F1 #
3  #    P2 P3   F4 F2 C8/4
4  #    P1 P2   P1 P3 #
5  #    #  C6/1 #  #  #
"""

import pytest

from sapiens_rules.testing import play, position, refusal
from support import legal, points, told

TRIBE = ["camp/hunt b2 c2"]


@pytest.mark.parametrize(
    "action", ["hunt/water d2 e2", "hunt/fire d2 e3", "hunt/fire d2 d2", "hunt/fire d2 d1", "hunt/fire f3 g3"]
)
def test_p1_a_tile_from_the_hand_covers_two_touching_cells_of_ground(action):
    state = position(tiles=TRIBE, hand=["hunt/fire"])
    assert refusal(state, f"place {action}") == "P1"
    assert refusal(state, "place hunt/fire d2 e2") is None


def test_p2_a_cell_holds_no_tile_or_bear():
    state = position(tiles=TRIBE, abandoned=["camp/fire e3 e4"], hand=["hunt/fire"], pieces={"c4": "bear"})
    for cells in "c2 d2", "c3 c4", "e3 e2":
        assert refusal(state, f"place hunt/fire {cells}") == "P2"


def test_p3_picking_lies_on_forest_or_a_cave():
    state = position(tiles=["camp/hunt d3 d4"], hand=["picking/camp"])
    assert refusal(state, "place picking/camp c2 d2") == "P3"
    assert legal(state) == [f"place picking/camp {cells}" for cells in ("e2 d2", "e2 e3", "f3 e3")]


def test_p4_nothing_touches_an_abandoned_tile():
    state = position(tiles=TRIBE, abandoned=["camp/fire e3 e4"], hand=["hunt/fire"])
    assert refusal(state, "place hunt/fire d2 e2") == "P4"
    assert refusal(state, "place hunt/fire c3 c4") is None


def test_p5_a_half_matches_the_token_on_its_cave():
    keys = {"tiles": ["camp/hunt d4 d3"], "hand": ["hunt/fire"]}
    assert refusal(position(**keys, unclaimed={"f3": "water"}), "place hunt/fire e3 f3") == "P5"
    assert refusal(position(**keys, unclaimed={"f3": "fire"}), "place hunt/fire e3 f3") is None
    assert refusal(position(**keys), "place hunt/fire e3 f3") is None


def test_p6_touching_halves_must_match():
    state = position(tiles=TRIBE, hand=["hunt/fire", "camp/hunt"])
    assert str(state.why_illegal("place hunt/fire c3 b3")) == "fire on b3 would touch camp on b2 (P6)"
    assert refusal(state, "place camp/hunt b3 c3") is None
    between = position(tiles=[*TRIBE, "fire/water d3 e3"], hand=["hunt/fire"])
    assert refusal(between, "place hunt/fire c3 c4") == "P6"


def test_p7_a_half_must_be_connected():
    assert refusal(position(tiles=TRIBE, hand=["hunt/fire"]), "place hunt/fire e3 e4") == "P7"


def test_p7_is_named_only_if_no_lower_clause_is_broken():
    state = position(tiles=TRIBE, hand=["picking/hunt"], pieces={"e4": "bear"})
    assert [refusal(state, f"place picking/hunt {cells}") for cells in ("d4 e4", "b3 b4", "d2 e2")] == [
        "P2",
        "P3",
        "P6",
    ]


def test_v1_an_opening_covers_a_cave_with_its_token():
    state = position(hand=["hunt/fire"], unclaimed={"c5": "hunt", "f3": "water"}, pool=["camp/hunt"])
    assert legal(state) == ["place hunt/fire c5 c4"]
    assert (refusal(state, "place hunt/fire c1 c2"), refusal(state, "place hunt/fire f3 e3")) == ("V1", "P5")
    after = play(state, "place hunt/fire c5 c4")
    assert (points(after), after.waiting, after.players[0].held) == ((0, 6), (), ("hunt",))


def test_v1_with_no_opening_a_player_starts_as_in_a3():
    after = play(position(hand=["hunt/fire"], unclaimed={"f3": "water"}), "place hunt/fire f3 e3")
    assert (points(after), after.players[0].used) == ((0, 4), ("water",))


def test_v2_each_connected_half_earns_the_food_of_its_cell():
    state = position(tiles=TRIBE, hand=["camp/hunt"])
    assert points(play(state, "place camp/hunt b3 c3")) == (2 + 3, 0)
    assert points(play(state, "place camp/hunt d3 d2")) == (3, 0)
    by_a_cave = position(board="P1 P1 C8/4 P9", tiles=["camp/hunt a1 b1"], hand=["hunt/fire"])
    assert points(play(by_a_cave, "place hunt/fire c1 d1")) == (0, 4)


def test_v3_a_cave_pays_its_upper_value_only_with_its_token():
    keys = {"tiles": ["camp/hunt d4 d3"], "hand": ["hunt/fire"]}
    won = play(position(**keys, unclaimed={"f3": "fire"}), "place hunt/fire e3 f3")
    assert (points(won), won.players[0].held, won.players[0].unclaimed) == ((2, 8), ("fire",), {})
    assert points(play(position(**keys), "place hunt/fire e3 f3")) == (2, 4)


def test_v4_a_connected_half_earns_once_and_a_token_connects_nothing():
    state = position(tiles=[*TRIBE, "hunt/water d3 e3"], hand=["hunt/fire"])
    after = play(state, "place hunt/fire c3 c4")
    assert (points(after), after.waiting) == ((3, 0), ("hunt",))
    cave = position(tiles=["camp/hunt d4 d3"], hand=["hunt/fire"], unclaimed={"f3": "fire"})
    assert play(cave, "place hunt/fire e3 f3").waiting == ("hunt",)


def test_v5_food_cave_and_marker_are_settled_in_order():
    state = position(tiles=["camp/hunt d4 d3"], hand=["hunt/fire!p1"], unclaimed={"f3": "fire"})
    assert told(state, "place hunt/fire e3 f3") == [
        "p0 places hunt/fire!p1 on e3 and f3 (T2)",
        "p0 gains 2 food (V2)",
        "p0 gains 8 shelter (V3)",
        "p0 wins the fire token (V3)",
        "p0 loses 1 food (B9)",
        "p1 gains 1 food (B9)",
        "p0 earns the hunt bonus (V4)",
    ]


def test_p6_names_the_half_that_clashes_and_not_one_that_matches():
    state = position(tiles=[*TRIBE, "fire/water d3 e3"], hand=["hunt/fire"])
    assert state.why_illegal("place hunt/fire c3 c4").reason == "hunt on c3 would touch fire on d3"


def test_v1_is_named_only_if_no_p_clause_is_broken():
    state = position(hand=["picking/hunt"], unclaimed={"c5": "picking"})
    assert refusal(state, "place picking/hunt b3 b4") == "P3"


def test_p1_reaches_the_corner_cell_and_keeps_a_restart_off_a_bear():
    assert legal(position(board="P1 P1 P1 P1", tiles=["hunt/camp c1 d1"], hand=["hunt/fire"])) == [
        "place hunt/fire b1 a1"
    ]
    state = position(board="P1 C7/3 P1", hand=["hunt/fire"], pieces={"a1": "bear"})
    assert legal(state) == ["place hunt/fire b1 c1", "place hunt/fire c1 b1"]


def test_v1_the_corner_cell_is_like_any_other():
    state = position(board="C7/3 P1", hand=["fire/hunt!p1"], unclaimed={"a1": "water"})
    assert legal(state) == ["place hunt/fire!p1 a1 b1", "place hunt/fire!p1 b1 a1"]
    assert play(state, "place hunt/fire a1 b1").waiting == ()
