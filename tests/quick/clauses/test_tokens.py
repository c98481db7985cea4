"""K."""

from sapiens_rules.testing import play, position, refusal
from support import earning, legal, points, told

READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"], "pool": ["fire/water"]}
PLACED = "place hunt/fire d2 e2", "skip"


def test_k1_one_token_a_turn_before_or_after_placing():
    state = position(**READY, held=["camp", "hunt"])
    before = play(state, "token camp")
    assert (before.players[0].held, before.players[0].used) == (("hunt",), ("camp",))
    assert refusal(before, "token hunt") == "K1"
    assert play(before, *PLACED).phase == "refill"
    assert legal(play(state, *PLACED)) == ["skip", "token camp", "token hunt"]
    assert play(state, *PLACED, "token camp").phase == "refill"


def test_k1_no_token_without_living_tiles_or_while_a_bonus_waits():
    opening = position(hand=["hunt/fire"], unclaimed={"c5": "hunt"}, held=["camp"])
    assert refusal(opening, "token camp") == "K1"
    assert legal(play(opening, "place hunt/fire c5 c4")) == ["skip", "token camp", "token hunt"]
    assert refusal(earning("camp", held=["camp"]), "token camp") == "K1"


def test_k2_a_token_gives_its_bonus():
    assert points(play(position(**READY, held=["camp"]), "token camp")) == (0, 3)
    assert legal(play(position(**READY, held=["ritual"]), "token ritual")) == ["bonus ritual ritual", "skip"]


def test_k2_the_token_is_spent_even_if_its_bonus_lapses():
    state = position(**{**READY, "pool": []}, held=["water"])
    assert told(state, "token water") == [
        "p0 uses the water token (K1)",
        "p0 earns the water bonus (K2)",
        "p0 cannot use the water bonus (B0)",
    ]
    assert play(state, "token water").players[0].used == ("water",)


def test_k3_the_hunt_token_gives_a_steak_and_no_cashing():
    after = play(position(**READY, held=["hunt"], counters={"steak": 3}), "token hunt")
    assert (after.players[0].counter("steak"), after.waiting, points(after)) == (4, (), (0, 0))


def test_k4_before_placing_picking_opens_the_plains_for_that_turn():
    state = position(
        tiles=READY["tiles"], hand=["picking/hunt"] * 2, held=["picking"], stack=["fire/water"] * 9
    )
    opened = play(state, "token picking")
    assert (points(opened), refusal(opened, "place picking/hunt c4 c3")) == ((0, 0), None)
    next_turn = play(opened, "place picking/hunt c4 c3", "skip", "pass", "discard fire/water")
    assert refusal(next_turn, "place picking/hunt d4 d3") == "P3"


def test_k4_after_placing_picking_gives_1_food():
    assert points(play(position(**READY, held=["picking"]), *PLACED, "token picking")) == (3 + 1, 0)


def test_k5_a_feast_token_leaves_the_turns_placement_to_make():
    state = position(tiles=READY["tiles"], hand=["hunt/fire", "fire/water"], held=["feast"])
    after = play(state, "token feast", "bonus feast hunt/fire d2 e2", "skip")
    assert (after.phase, after.current_player) == ("place", 0)
    assert points(play(after, "place fire/water e3 e4")) == (2, 0)
