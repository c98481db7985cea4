from collections import Counter

import pytest

from sapiens_rules import Cell, Ruleset
from sapiens_rules.plugin import Scene, hookimpl
from sapiens_rules.testing import play, position, refusal

RULES = Ruleset.load("mountain-tiles")
TRIBE = ["camp/hunt b2 c2"]


def mountains(tiles):
    return Counter(tile.first for tile in tiles if tile.second == "mountain")


def legal(state):
    return sorted(map(str, state.legal_actions()))


def refilling(hand, pool):
    state = position(RULES, tiles=TRIBE, hand=["hunt/fire", *hand], pool=pool)
    return play(state, "place hunt/fire d2 e2", "skip")


def test_m1_each_scene_has_one_mountain_tile():
    state = RULES.new_game(2, 0)
    assert mountains(state.pool + state.stack) == Counter(RULES.scenes)


@pytest.mark.parametrize("preset", ["standard", "tabletop"])
def test_m2_none_is_dealt_to_a_hand_or_removed(preset):
    rules = Ruleset.load("mountain-tiles", preset=preset)
    states = [rules.new_game(4, seed) for seed in range(20)]
    assert all(mountains(state.pool + state.stack).total() == 8 for state in states)
    assert any(mountains(state.pool) for state in states)
    assert not any(mountains(state.view(0).sample(seed).removed) for seed, state in enumerate(states))


def test_m3_taking_one_costs_another_tile():
    taken = play(refilling(["camp/fire!p1"], ["fire/mountain", "camp/water"]), "take fire/mountain")
    assert legal(taken) == ["drop camp/fire!p1"]
    assert str(taken.why_illegal("drop fire/mountain")) == (
        "p0 has just taken fire/mountain, and must drop another tile (M3)"
    )
    assert str(taken.why_illegal("drop camp/hunt")) == "p0 holds no camp/hunt (M3)"
    after = play(taken, "drop camp/fire")
    assert (legal(after), [str(tile) for tile in after.discarded]) == (["take camp/water"], ["camp/fire"])


def test_m3_an_alike_copy_will_do_and_a_lone_tile_is_kept():
    pool = ["fire/mountain", "camp/water"]
    assert legal(play(refilling(["fire/mountain"], pool), "take fire/mountain")) == ["drop fire/mountain"]
    assert legal(play(refilling([], pool), "take fire/mountain")) == ["take camp/water"]


def test_m3_a_water_swap_costs_nothing():
    state = position(RULES, tiles=TRIBE, hand=["hunt/fire"] * 2, held=["water"], pool=["fire/mountain"])
    assert play(state, "token water", "bonus water hunt/fire pool fire/mountain").phase == "place"


def test_m4_the_mountain_half_lies_on_the_rim_and_the_scene_half_connects():
    state = position(RULES, tiles=TRIBE, hand=["hunt/mountain"])
    assert legal(state) == ["place hunt/mountain d2 d1"]
    clauses = {"d2 e2": "M4", "c1 d1": "M4", "b3 a3": "P6", "e4 f4": "P7", "c2 c1": "P2"}
    assert {cells: refusal(state, f"place hunt/mountain {cells}") for cells in clauses} == clauses


@pytest.mark.parametrize("unclaimed", [{}, {"f3": "water"}])
def test_m5_on_a_cave_it_earns_no_shelter_and_no_token(unclaimed):
    state = position(RULES, tiles=["camp/hunt d4 d3"], hand=["hunt/mountain"], unclaimed=unclaimed)
    after, events = state.step("place hunt/mountain e3 f3")
    player = after.players[0]
    assert (player.food, player.shelter, player.held, player.used) == (2, 0, (), tuple(unclaimed.values()))
    assert ("p0 loses the water token (M5)" in map(str, events)) == bool(unclaimed)


def test_m6_a_mountain_half_neither_connects_nor_clashes():
    state = position(RULES, tiles=["hunt/mountain d2 d1"], hand=["hunt/fire", "hunt/mountain"])
    assert refusal(state, "place hunt/fire c2 c1") is None
    assert state.step("place hunt/mountain e2 e1")[1][0].connected == (Cell("e2"),)


def test_m6_it_counts_as_a_half_for_p4_and_b6():
    keys = {"tiles": ["camp/hunt a1 b1"], "abandoned": ["hunt/mountain f1 e1"], "hand": ["hunt/mountain"]}
    assert refusal(position(RULES, board="P1 P1 P1 # # P1", **keys), "place hunt/mountain c1 d1") == "P4"
    rival = {"board": "P1 #\n# P1", "tiles": ["hunt/mountain a1 b1"]}
    state = position(RULES, tiles=TRIBE, hand=["hunt/fire"], held=["fire"], others=[rival])
    assert play(state, "token fire", "bonus fire p1 b2").players[0].shelter == 1


def test_m6_it_cannot_open_or_restart():
    state = position(RULES, hand=["hunt/mountain"], unclaimed={"c5": "hunt"})
    assert legal(state) == ["pass"]
    assert refusal(state, "place hunt/mountain c4 c5") == "M6"


def test_m7_a_scene_from_a_plugin_has_a_mountain_tile():
    class Song:
        @hookimpl
        def sapiens_scene_bonuses(self):
            return [Scene("song")]

    state = Ruleset.load("mountain-tiles", Song()).new_game(2, 0)
    assert mountains(state.pool + state.stack)["song"] == 1
