"""C and S."""

from collections import Counter

import pytest

from sapiens_rules import Cell, Ruleset
from sapiens_rules.testing import play, position, refusal
from support import earning, legal, load, texts

GAMES = [(players, seed) for players in (2, 3, 4) for seed in range(5)]


def deals(rules=None):
    return [(rules or load()).new_game(players, seed) for players, seed in GAMES]


def every_tile(state):
    return [*state.pool, *state.stack, *state.removed, *(tile for p in state.players for tile in p.hand)]


def box_with(left, right):
    tiles = {"camp/hunt": 40}
    return Ruleset.load(
        components={"tiles": tiles, "left": [{"front": left}] * 2, "right": [{"front": right}] * 2}
    )


def test_c1_there_are_eight_scenes_in_order():
    assert load().scenes == ("picking", "camp", "feast", "hunt", "ritual", "fire", "water", "fight")


def test_c2_there_are_63_tiles_of_two_different_scenes():
    tiles = every_tile(load().new_game(2, 0))
    assert len(tiles) == 63
    assert all(tile.first != tile.second for tile in tiles)


def test_c3_a_board_is_a_valley_within_a_rim():
    valley = {Cell.at(column, row) for column in range(1, 9) for row in range(1, 6)}
    for board in {player.board for state in deals() for player in state.players}:
        assert (board.width, board.height, len(board.caves), len(board.rock)) == (10, 7, 6, 22)
        assert set(board.plains | board.forest) == valley
        assert texts(board.waterfalls) == ["a1", "j1"]
        assert all(board[cell].upper > board[cell].lower > 0 for cell in board.caves)


def test_c4_a_player_has_eight_tokens_and_three_markers():
    assert sorted(load().new_game(2, 0).players[1].unclaimed.values()) == sorted(load().scenes)
    assert legal(earning("fight", pool=["camp/hunt!p0"] * 2 + ["camp/fire"]), "bonus")
    assert not legal(earning("fight", pool=["camp/hunt!p0"] * 3 + ["camp/fire"]), "bonus")


def test_c5_steaks_and_bears_never_run_out():
    assert play(earning("hunt", counters={"steak": 18}), "bonus hunt 0").players[0].counter("steak") == 19
    bears = {"board": "P1 " * 19, "pieces": {f"{column}1": "bear" for column in "abcdefghijklmnopqr"}}
    assert len(play(earning("fire", others=[bears]), "bonus fire p1 s1").players[1].pieces) == 19


def test_c6_corners_do_not_touch():
    state = position(tiles=["camp/fire b2 c2"], hand=["hunt/fire"])
    assert refusal(state, "place hunt/fire d4 d3") == "P7"  # fire meets fire only at a corner
    assert refusal(state, "place hunt/fire d3 d2") is None  # and so does hunt, which is then no clash
    assert texts(Cell("c3").around()) == ["c2", "b3", "d3", "c4"]


def test_s1_each_player_gets_halves_that_nobody_else_has():
    def halves(side):
        return [{"front": f"P{side}{number}0", "back": f"P{side}{number}1"} for number in range(4)]

    rules = Ruleset.load(components={"tiles": {"camp/hunt": 30}, "left": halves(1), "right": halves(2)})
    boards = set()
    for seed in range(200):
        dealt = [str(player.board) for player in rules.new_game(4, seed).players]
        assert len({word[:3] for board in dealt for word in board.split()}) == 8
        boards |= set(dealt)
    assert len(boards) == 64


def test_s2_tokens_lie_at_random_on_caves_and_waterfalls():
    players = [player for state in deals() for player in state.players]
    assert all(set(p.unclaimed) == set(p.board.caves | p.board.waterfalls) for p in players)
    assert len({tuple(player.unclaimed.values()) for player in players}) == len(players)


@pytest.mark.parametrize(("half", "tokens", "places"), [("W P1", 2, 2), ("W W W W W", 8, 10)])
def test_s2_spare_tokens_stay_out_and_spare_places_stay_empty(half, tokens, places):
    layouts = [box_with(half, half).new_game(2, seed).players[0].unclaimed for seed in range(40)]
    assert {len(set(layout.values())) for layout in layouts} == {tokens}
    assert len({cell for layout in layouts for cell in layout}) == places
    assert len({scene for layout in layouts for scene in layout.values()}) == 8


def test_s3_hands_of_4_and_a_pool_of_5_come_from_shuffled_tiles():
    for state in deals():
        assert [len(player.hand) for player in state.players] == [4] * len(state.players)
        assert (len(state.pool), len(state.stack)) == (5, 58 - 4 * len(state.players))
        assert Counter(every_tile(state)) == Counter(every_tile(deals()[0]))
    assert len({state.stack for state in deals()}) == len(GAMES)


def test_s4_only_the_stack_and_the_removed_tiles_are_hidden():
    state = load(preset="tabletop").new_game(3, 1)
    view = state.view(1)
    assert (view.players, view.pool) == (state.players, state.pool)
    assert texts(view.unseen) == sorted(texts(state.stack + state.removed))
    assert not hasattr(view, "stack")
    assert not hasattr(view, "removed")


def test_s5_seat_0_starts_and_play_goes_up():
    state, turns = load().new_game(3, 0), []
    while state.round < 3:
        turns.append((state.round, state.current_player))
        state = state.apply(state.legal_actions()[0])
    assert list(dict.fromkeys(turns)) == [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2)]
