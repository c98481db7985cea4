"""T, A and E."""

from sapiens_rules.testing import play, position, refusal
from support import legal, load, points, texts, told

POOL = ["ritual/fire", "ritual/water", "ritual/fight", "fire/water", "fire/fight"]
TRIBE = ["camp/hunt b2 c2"]
FULL = ["hunt/fire", "fire/water", "fire/water", "fire/water"]
STUCK = {"tiles": TRIBE, "hand": ["fire/water"], "pool": POOL}
NO_CAVE = {"board": "P1 P1 P1 P1", "abandoned": ["camp/hunt a1 b1"], "hand": ["fire/water"], "pool": POOL}


def test_t1_a_turn_is_place_bonus_token_refill_discard_and_deal():
    state = position(
        tiles=TRIBE, hand=FULL, held=["camp"], pool=POOL, stack=["camp/feast", "camp/fire", "camp/water"]
    )
    phases = []
    for action in "place hunt/fire d2 e2", "bonus hunt 0", "skip", "take fire/water", "discard fire/fight":
        phases.append(state.phase)
        state = state.apply(action)
    assert phases == ["place", "bonus", "token", "refill", "discard"]
    assert texts(state.pool) == [*POOL[:3], "camp/feast", "camp/fire"]
    assert (texts(state.stack), state.current_player, state.phase) == (["camp/water"], 1, "place")


def test_t2_a_player_who_can_place_must():
    for keys, cause in (
        ({"tiles": TRIBE}, "T2"),
        ({"unclaimed": {"c5": "hunt"}}, "V1"),
        ({"abandoned": TRIBE}, "A3"),
    ):
        state = position(hand=["hunt/fire"], **keys)
        assert legal(state) == legal(state, "place") != []
        assert told(state, state.legal_actions()[0])[0].endswith(f"({cause})")
        assert (refusal(state, "pass"), refusal(state, "abandon")) == ("T5", "A1")


def test_t3_the_hand_is_refilled_until_it_has_4_or_the_pool_is_empty():
    placed = play(position(tiles=TRIBE, hand=FULL[:3], pool=POOL), "place hunt/fire d2 e2", "skip")
    assert legal(placed) == sorted(f"take {tile}" for tile in POOL)
    assert refusal(placed, "take camp/hunt") == "T3"
    full = play(placed, "take fire/fight", "take ritual/fire")
    assert (len(full.players[0].hand), refusal(full, "take ritual/water")) == (4, "T3")
    short = play(position(tiles=TRIBE, hand=FULL[:1], pool=POOL[:1]), "place hunt/fire d2 e2", "skip")
    assert play(short, "take ritual/fire").current_player == 1


def test_t4_one_pool_tile_is_discarded():
    state = play(position(tiles=TRIBE, hand=FULL, pool=POOL), "place hunt/fire d2 e2", "skip")
    assert refusal(state, "discard ritual/fire") == "T4"
    after = play(state, "take fire/fight", "discard ritual/fire")
    assert (texts(after.discarded), texts(after.pool)) == (["ritual/fire"], POOL[1:4])


def test_t5_a_pass_is_followed_only_by_a_discard():
    for discard in "always", "two-players":
        state = position(load(pool_discard=discard), others=[{}, {}], held=["camp"], **NO_CAVE)
        assert legal(state) == ["pass"]
        assert legal(play(state, "pass")) == sorted(f"discard {tile}" for tile in POOL)


def test_t5_one_who_passes_with_living_tiles_refills_first():
    state = position(tiles=TRIBE, hand=["hunt/fire"], held=["water"], pool=POOL)
    assert play(state, "token water", "bonus water hunt/fire pool fire/water", "pass").phase == "refill"


def test_t6_a_lone_action_waits_and_an_empty_step_does_not():
    state = position(tiles=TRIBE, hand=["hunt/fire"], pool=["fire/water"])
    placed = play(state, "place hunt/fire d2 e2", "skip")
    assert legal(placed) == ["take fire/water"]
    assert play(placed, "take fire/water").current_player == 1


def test_a1_a_player_with_no_placement_must_abandon():
    assert legal(position(**STUCK, held=["water"])) == ["abandon"]
    assert legal(position(tiles=TRIBE)) == ["abandon"]


def test_a1_one_whose_token_lost_the_placement_passes():
    state = position(tiles=TRIBE, hand=["hunt/fire"], held=["water"], pool=POOL)
    assert legal(play(state, "token water", "bonus water hunt/fire pool fire/water")) == ["pass"]


def test_a2_abandoning_changes_only_the_tiles():
    keys = {"food": 3, "shelter": 4, "counters": {"steak": 2}, "held": ["camp"], "pieces": {"e4": "bear"}}
    after = play(position(**STUCK, **keys, abandoned=["camp/fire e2 e3"]), "abandon")
    expected = position(hand=["fire/water"], **keys, abandoned=["camp/fire e2 e3", *TRIBE])
    assert after.players[0] == expected.players[0]


def test_a3_a_restart_earns_the_lower_value_and_loses_the_token():
    state = play(position(**STUCK, unclaimed={"c5": "camp", "f3": "fire"}), "abandon")
    assert refusal(state, "place fire/water d4 e4") == "A3"
    assert refusal(state, "place fire/water c1 d1") == "P1"
    for action, shelter, token in (
        ("place fire/water c5 c4", 1, "camp"),
        ("place fire/water f3 e3", 4, "fire"),
    ):
        after = play(state, action)
        assert (points(after), after.players[0].used, after.players[0].held) == ((0, shelter), (token,), ())
        assert after.phase == "refill"


def test_a4_one_who_cannot_restart_passes_and_tries_again():
    rival = {"tiles": TRIBE, "hand": ["hunt/fire", "fire/water"], "held": ["water"]}
    keys = {"abandoned": TRIBE, "hand": ["fire/mountain"], "stack": POOL, "others": [rival]}
    state = position(load("mountain-tiles"), **keys)
    assert legal(state) == ["pass"]
    state = play(state, "pass", "token water", "bonus water fire/water p0 fire/mountain")
    while state.current_player == 1:
        state = state.apply(state.legal_actions()[0])
    assert refusal(state, "place fire/water c5 c4") is None


def test_e1_the_game_ends_after_the_last_seat_with_no_stack_or_pool():
    after_p0 = play(position(pool=["camp/hunt"]), "pass", "discard camp/hunt")
    assert not after_p0.is_over
    assert play(after_p0, "pass").is_over
    assert not play(position(turn=1, stack=["camp/hunt"]), "pass").is_over
    assert refusal(play(after_p0, "pass"), "pass") == "E1"


def test_e2_the_lower_total_scores_and_ties_share_the_win():
    others = [{"food": 4, "shelter": 30}, {"food": 5, "shelter": 5}]
    state = position(turn=2, food=9, shelter=5, counters={"steak": 5}, others=others)
    assert (state.scores, state.winners) == ((5, 4, 5), ())
    assert play(state, "pass").winners == (0, 2)
