from collections import Counter

from sapiens_double_tiles import _not_connected_to_itself, _one_of_each
from sapiens_rules import Ruleset
from sapiens_rules.actions import Place
from sapiens_rules.events import Placed
from sapiens_rules.plugin import Cell, Changes, Half, Scene, Tile, Tiles, Transition, hookimpl
from sapiens_rules.testing import play, position, refusal

RULES = Ruleset.load("double-tiles")


def doubles(rules):
    state = rules.new_game(2, 0)
    tiles = [*state.pool, *state.stack, *state.players[0].hand, *state.players[1].hand]
    return Counter(tile.first for tile in tiles if tile.first == tile.second)


def test_d1_each_scene_has_one_double():
    assert doubles(RULES) == Counter(RULES.scenes)
    assert doubles(Ruleset.load()) == {}


def test_d2_the_halves_of_a_double_do_not_connect_each_other():
    state = position(RULES, tiles=["camp/hunt b2 c2"], hand=["hunt/hunt"])
    assert refusal(state, "place hunt/hunt e3 e4") == "P7"
    after = play(state, "place hunt/hunt d2 e2")
    assert (after.players[0].food, after.waiting) == (3, ("hunt",))


def test_d2_two_connected_halves_each_earn():
    after = play(position(RULES, tiles=["camp/camp b2 c2"], hand=["camp/camp"]), "place camp/camp b3 c3")
    assert [str(action) for action in after.legal_actions()] == ["bonus camp", "skip"]
    player = play(after, "bonus camp", "bonus camp").players[0]
    assert (player.food, player.shelter) == (2 + 3, 6)


def test_d3_a_scene_from_a_plugin_has_a_double():
    class Song:
        @hookimpl
        def sapiens_scene_bonuses(self):
            return [Scene("song")]

    assert doubles(Ruleset.load("double-tiles", Song()))["song"] == 1


def test_a_double_is_listed_once_with_its_upper_or_left_cell_first():
    state = position(RULES, board="P1 P1 #\n# P1 P1\n# # P1", tiles=["camp/hunt c3 c2"], hand=["hunt/hunt"])
    assert [str(action) for action in state.legal_actions()] == ["place hunt/hunt b1 b2"]
    assert state.apply("place hunt/hunt b2 b1") == state.apply("place hunt/hunt b1 b2")


def test_the_invariant_of_setup_notices_a_double_too_few_or_too_many():
    def faults(hand, changed=()):
        game = position(RULES, stack=hand)._game
        return list(_one_of_each([game], Changes(dict(changed))))

    every = [f"{scene}/{scene}" for scene in RULES.scenes]
    assert not faults(every)
    assert faults(every[1:])
    assert faults([*every, "camp/camp"])
    assert not faults(every[1:], {(Tiles, "doubles"): None})
    assert faults(every[1:], {(Tiles, "others"): None})
    assert not faults([*every, "camp/camp"], {(Tiles, "others"): None})
    assert not faults(every[1:], {(Half, "picking"): Half("picking")})


def test_the_invariant_of_play_notices_a_double_that_connects_itself():
    game = position(RULES, tiles=["camp/hunt b2 c2"])._game
    cells = Cell("d4"), Cell("e4")
    placed = Placed(0, Tile("hunt", "hunt"), *cells, cells[:1], "T2")
    (fault,) = _not_connected_to_itself(Transition(game, Place(placed.tile, *cells), (placed,), game))
    assert fault.startswith("d4 counts as connected, and touches no other tile")
