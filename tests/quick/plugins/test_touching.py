"""What touches what is a definition, from which every rule about touching follows."""

import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corners
import lake
import shy_tiles
import wild_half
from house_rules import house
from sapiens_rules import PluginError, Ruleset
from sapiens_rules.plugin import Cell, Cells, Remove, Reward, Touching
from sapiens_rules.testing import RulesFault, check_ruleset, play, position, refusal
from support import examples, failure, legal, load, plugin, points, texts, told

HARD_CORNERS = plugin("hard", placement=[Touching("hard", corners.diagonal)])
TRIBE = {"tiles": ["camp/hunt b2 c2"]}
LAKESIDE = "P1 P1 L0 P2 P3\nP1 P1 P1 P1 P1"


def cells(text):
    return Cells(map(Cell, text.split()))


def test_a_half_that_connects_at_a_corner_earns_its_food_and_its_bonus():
    start = {**TRIBE, "hand": ["hunt/fire"]}
    assert refusal(position(**start), "place hunt/fire d3 d4") == "P7"
    after, (placed, *_) = position(load(corners), **start).step("place hunt/fire d3 d4")
    assert placed.connected == (Cell("d3"),)
    assert points(after) == (4, 0)
    assert after.waiting == ("hunt",)


@pytest.mark.parametrize(("rule", "clause"), [(corners, None), (HARD_CORNERS, "P6")])
def test_halves_clash_at_a_corner_only_if_the_definition_says_so(rule, clause):
    state = position(load(rule), tiles=["hunt/fire e3 e4"], hand=["hunt/water"])
    assert refusal(state, "place hunt/water d3 c3") == clause


@pytest.mark.parametrize(("rule", "clause"), [(corners, None), (HARD_CORNERS, "P4")])
def test_an_abandoned_tile_bars_its_corners_only_if_halves_clash_there(rule, clause):
    state = position(load(rule), **TRIBE, abandoned=["camp/fire d4 e4"], hand=["camp/hunt"])
    assert refusal(state, "place camp/hunt b3 c3") == clause


def test_a_refusal_names_the_cell_that_clashes_and_not_one_that_only_connects():
    state = position(load(corners), tiles=["camp/hunt b2 c2", "fire/water e3 e4"], hand=["camp/ritual"])
    assert state.why_illegal("place camp/ritual d3 d4").reason == "camp on d3 would touch fire on e3"


def test_a_tiles_own_cells_share_an_edge_and_the_refusal_does_not_deny_that_they_touch():
    state = position(load(corners), **TRIBE, hand=["hunt/fire"])
    reason = state.why_illegal("place hunt/fire d2 e3").reason
    assert reason == "d2 and e3 share no edge, so hunt/fire cannot cover both"


def test_caves_may_meet_at_a_corner_and_around_stays_along_edges():
    board = position(load(HARD_CORNERS), board="C5/2 P1\nP1 C5/2").players[0].board
    assert board.caves.around() & board.cells == cells("b1 a2")


def test_a_bear_counts_every_half_that_it_touches():
    keys = {"held": ["fire"], **TRIBE, "hand": ["hunt/fire"], "others": [TRIBE]}
    shelter = [
        points(play(position(r, **keys), "token fire", "bonus fire p1 b3"))[1] for r in (None, load(corners))
    ]
    assert shelter == [1, 2]


def test_the_options_about_bears_follow_touching_too():
    rules = load(corners, "readings", bear_must_touch=True, bear_counts_abandoned=True)
    other = {**TRIBE, "abandoned": ["camp/fire e4 e3"]}
    state = play(position(rules, held=["fire"], **TRIBE, hand=["hunt/fire"], others=[other]), "token fire")
    assert "bonus fire p1 d3" in legal(state)
    assert points(play(state, "bonus fire p1 d3")) == (0, 3)


def test_a_wild_half_borrows_from_what_it_touches_at_a_corner():
    state = position(load(corners, wild_half), **TRIBE, hand=["water/wild"])
    assert play(state, "place water/wild d4 d3").waiting == ("hunt",)


def test_another_house_rule_about_touching_follows_it():
    keys = {**TRIBE, "hand": ["hunt/fire"], "pieces": {"c3": "bear"}}
    assert refusal(position(load(shy_tiles), **keys), "place hunt/fire d2 e2") is None
    assert refusal(position(load(shy_tiles, corners), **keys), "place hunt/fire d2 e2") == "shy-tiles.bears"


def test_shores_touch_across_the_lake_and_must_match():
    state = position(load(lake), board=LAKESIDE, tiles=["camp/hunt a1 b1"], hand=["hunt/fire", "fire/water"])
    assert told(state, "place hunt/fire d1 e1")[1] == "p0 gains 2 food (V2)"
    assert state.why_illegal("place fire/water d1 e1").reason == "fire on d1 would touch hunt on b1"


def test_every_stock_board_gets_a_lake():
    boards = [p.board for seed in range(20) for p in load(lake).new_game(4, seed).players]
    assert {len(board.cells_of("lake")) for board in boards} == {1}


@pytest.mark.parametrize("order", [1, -1])
def test_two_kinds_add_up_and_a_third_rule_sees_both(order):
    seen = []
    watcher = plugin(
        placement=[Reward("watch", lambda game, placing: seen.append(placing.connected) or game)]
    )
    rules = Ruleset.load(*[corners, lake, watcher][::order])
    board = "P1 P1 L0 P2 P3\nP1 P1 P1 P1 P1\nP1 P1 P1 P1 P1"
    for tile, cells in ("camp/hunt a1 b1", "d1 e1"), ("camp/hunt a3 b3", "c2 d2"):
        play(position(rules, board=board, tiles=[tile], hand=["hunt/fire"]), f"place hunt/fire {cells}")
    assert [texts(half) for (half,) in seen] == [["hunt", "d1"], ["hunt", "c2"]]


def test_without_edges_only_the_other_kinds_touch():
    rules = Ruleset.load(corners, plugin(placement=[Remove(Touching, "edges")]))
    assert position(rules).players[0].touching(Cell("c3")) == cells("b2 d2 b4 d4")


CELLS = st.builds(Cell.at, st.integers(0, 7), st.integers(0, 6))  # some are off the board of 6 by 5


@settings(max_examples=examples(40))
@given(st.dictionaries(CELLS, st.sets(CELLS), max_size=6), st.booleans(), st.sets(CELLS, max_size=4))
def test_touching_is_mutual_and_stays_on_the_board(links, clashes, some):
    rules = house(placement=[Touching("any", lambda board, cell: Cells(links.get(cell, ())), clashes)])
    me = position(rules).players[0]
    some = Cells(some) & me.board.cells
    pairs = [(a, b) for a in links for b in links[a] if a is not b and a in me.board.cells]
    linked = Cells([b for a, b in pairs if a in some] + [a for a, b in pairs if b in some])
    assert me.touching(some) == (some.around() | linked) & me.board.cells
    assert me.touching(some, clashing=True) == (
        me.touching(some) if clashes else some.around() & me.board.cells
    )


def test_a_new_board_is_asked_again():
    game = position(load(lake))._game.set_board(LAKESIDE)
    assert Cell("d1") in game.me.touching(Cell("b1"))


def test_a_pickled_player_knows_what_touches():
    me = pickle.loads(pickle.dumps(position(load(corners), **TRIBE).players[0]))
    assert me.living_around(Cell("d3")) == {Cell("c2"): "hunt"}
    assert me.touching(Cell("a1"), clashing=True) == cells("b1 a2")


def test_a_function_that_gives_no_cells_is_named():
    rules = house(placement=[Touching("odd", lambda board, cell: [cell])])
    message = failure(PluginError, rules.new_game)
    assert message.startswith('Touching "odd" of plugin "house": its function must return Cells')


def test_check_says_when_it_never_made_a_difference():
    rules = house(placement=[Touching("none", lambda board, cell: Cells())])
    assert check_ruleset(rules, games=1).warnings == (
        'Touching "none" of plugin "house" never made a difference',
    )


def test_the_invariants_notice_an_engine_that_ignores_it(monkeypatch):
    monkeypatch.setattr(
        "sapiens_rules._loading.assembly._neighbours", lambda entry: lambda board, cell: cell.around()
    )
    with pytest.raises(RulesFault, match="the rules allow"):
        check_ruleset(Ruleset.load(corners), games=5)
