"""Setup steps, settings, and the tiles of the box."""

import pytest

from house_rules import house
from sapiens_rules import PluginError, Record, Ruleset, SetupError, State
from sapiens_rules.events import GameStarted
from sapiens_rules.plugin import (
    Cell,
    Memory,
    Reaction,
    Remove,
    Replace,
    Setting,
    SetupStep,
    Tiles,
)
from sapiens_rules.testing import position
from support import failure, legal, load, plugin, points, texts


def test_setup_steps_run_by_their_anchors():
    order = []

    def step(name, **anchor):
        return SetupStep(
            name, lambda draft: order.append((name, len(draft.hands[0]), len(draft.pool))), **anchor
        )

    steps = [
        step("e"),
        step("b", after="hands"),
        step("d", before="pool"),
        step("c", after="b"),
        step("a", before="hands"),
    ]
    house(setup=steps).new_game(2, 0)
    assert order == [("a", 0, 0), ("b", 4, 0), ("c", 4, 0), ("d", 4, 0), ("e", 4, 5)]


def test_setup_can_give_a_seat_anything():
    luck = Memory("luck", 0, per_seat=True)

    def gifts(draft):
        draft.unclaimed[1], draft.held[1] = {}, ["fire", "camp"]
        draft.food[1], draft.shelter[1] = 1, 2
        draft.counters[1], draft.counters[0] = {"steak": 3}, {"steak": 0}
        draft.pieces[1] = dict.fromkeys(draft.boards[1].plains | draft.boards[1].forest, "bear")
        draft.aside["mine"] = draft.draw(2)
        draft.keep(luck, 1 + draft.below(1), seat=1)

    state = house(state=[luck], setup=[SetupStep("gifts", gifts)]).new_game(2, 0)
    player = state.players[1]
    assert (player.held, points(state, 1), player.counters, len(player.pieces)) == (
        ("camp", "fire"),
        (1, 2),
        {"steak": 3},
        40,
    )
    assert (state.recall(luck, seat=1), state.recall(luck, seat=0), len(state.removed)) == (1, 0, 2)
    assert State.from_json(state.to_json(), state.rules) == state
    while state.turn == 0:
        state = state.apply(state.legal_actions()[0])
    assert legal(state) == ["pass"]


def setting_up(change):
    return {"setup": [SetupStep("change", change)]}


BAD_SETUPS = {
    "no boards": ({"setup": [Remove(SetupStep, "boards")]}, "no setup step deals the boards"),
    "too few boards": (setting_up(lambda draft: draft.boards.pop()), "it leaves 1 boards for 2 players"),
    "a token held and unclaimed": (
        setting_up(lambda draft: draft.held[1].append("camp")),
        "setup gives p1 two camp tokens",
    ),
    "a token held twice": (
        setting_up(lambda draft: (draft.unclaimed[0].clear(), draft.held[0].extend(["camp"] * 2))),
        "setup gives p0 two camp tokens",
    ),
    "an unknown token": (setting_up(lambda draft: draft.held[0].append("kamp")), 'no Scene named "kamp"'),
    "an unknown counter": (
        setting_up(lambda draft: draft.counters[0].update(gold=1)),
        'no Counter named "gold"',
    ),
    "an unknown piece": (
        setting_up(lambda draft: draft.pieces[0].update({Cell("b2"): "wolf"})),
        'no Piece named "wolf"',
    ),
    "a tile as text": (
        setting_up(lambda draft: draft.hands[1].append("camp/hunt")),
        'draft.hands holds "camp/hunt", where it needs Tile values',
    ),
    "a cell as text": (
        setting_up(lambda draft: draft.pieces[0].update(c3="bear")),
        'draft.pieces holds "c3", where it needs Cell values',
    ),
    "food for all": (
        setting_up(lambda draft: setattr(draft, "food", 3)),
        "draft.food must stay a list with one item",
    ),
    "shelter for one": (
        setting_up(lambda draft: setattr(draft, "shelter", [3])),
        "draft.shelter must stay a list with one item",
    ),
    "hands for none": (
        setting_up(lambda draft: draft.hands.clear()),
        "draft.hands must stay a list with one item",
    ),
    "a debt": (setting_up(lambda draft: setattr(draft, "food", [0, -1])), "draft.food holds -1"),
    "no stack": (
        setting_up(lambda draft: setattr(draft, "stack", None)),
        "draft.stack must stay a list, and is None",
    ),
    "a number for a pool": (
        setting_up(lambda draft: setattr(draft, "pool", 7)),
        "draft.pool must stay a list, and is 7",
    ),
    "a pool of text": (
        setting_up(lambda draft: draft.pool.append("camp/hunt")),
        'draft.pool holds "camp/hunt", where it needs Tile values',
    ),
    "too few tiles": (setting_up(lambda draft: draft.draw(51)), "the box has too few tiles to set up"),
    "too few halves": (
        {"setup": [Replace(Setting("players", (5,)))]},
        "5 players need 5 left and 5 right board",
    ),
}


@pytest.mark.parametrize("name", BAD_SETUPS)
@pytest.mark.filterwarnings("ignore:.*no other step deals the boards")
def test_a_setup_that_cannot_be_played_is_refused(name):
    hooks, words = BAD_SETUPS[name]
    kind = SetupError if name in ("too few tiles", "too few halves") else PluginError
    assert words in failure(kind, house(**hooks).new_game, seed=0)


def test_five_players_can_reuse_board_halves():
    def boards(draft):
        draft.boards = draft.draw_boards(4) + draft.draw_boards(1)
        draft.counters[4]["steak"] += 2

    rules = house(setup=[Replace(Setting("players", (5,))), Replace(SetupStep("boards", boards))])
    assert rules.new_game(5, 0).players[4].counters == {"steak": 2}


def test_setup_may_use_up_the_box_and_add_a_player_count():
    assert house(**setting_up(lambda draft: draft.removed.extend(draft.draw(50)))).new_game(2, 0).stack == ()
    assert (
        Ruleset.load(plugin(setup=[Replace(Setting("players", (1,)))]), preset="tabletop").new_game().removed
        == ()
    )


def test_tiles_from_plugins_add_up_and_a_box_overrides_only_the_new_kinds():
    tiles = [Tiles("a", {"hunt/camp": 2, "camp/camp": 1, "fire/fire": 1}), Tiles("b", {"camp/hunt": 1})]
    box = {
        "tiles": {"camp/hunt": 9, "camp/camp": 4},
        "left": [{"front": "P1"}] * 2,
        "right": [{"front": "P1"}] * 2,
    }
    state = Ruleset.load(plugin(tile_types=tiles), components=box).new_game(2, 0)
    dealt = texts([*state.pool, *state.stack, *state.players[0].hand, *state.players[1].hand])
    assert sorted(dealt) == ["camp/camp"] * 4 + ["camp/hunt"] * 12 + ["fire/fire"]


def test_the_base_games_steps_add_to_what_earlier_ones_did():
    def early(draft):
        draft.pool, draft.removed = draft.draw(1), draft.draw(1)

    state = Ruleset.load(plugin(setup=[SetupStep("a", early, before="remove")]), preset="tabletop").new_game(
        2, 0
    )
    assert (len(state.pool), len(state.removed)) == (6, 13)


def test_each_seed_gives_its_own_deal_and_no_seed_gives_any():
    deals = [Ruleset.load().new_game(2, seed).stack for seed in (-2, -1, 0, 1, None, None)]
    assert len({*deals}) == len(deals)


@pytest.mark.parametrize("players", [True, 1.0, "1"])
def test_a_number_of_players_is_a_whole_number(players):
    rules = house(setup=[Replace(Setting("players", (1,)))])
    assert "these rules are for 1 players, not" in failure(SetupError, rules.new_game, players)


def test_a_drafts_hand_size_is_the_largest():
    seen = []
    sizes = Replace(Setting("hand_size", lambda seat, players: 3 + seat))
    house(setup=[sizes, SetupStep("note", lambda draft: seen.append(draft.hand_size))]).new_game(3)
    assert seen == [5]


def test_the_log_credits_each_step_with_the_points_that_it_adds():
    def adding(food, shelter):
        def run(draft):
            draft.food[1] += food
            draft.shelter[1] += shelter

        return run

    rules = house(setup=[SetupStep("first", adding(1, 2)), SetupStep("second", adding(3, 4))])
    assert Record.start(rules.new_game(2, 0)).points[1] == {"house.first": (1, 2), "house.second": (3, 4)}


def test_the_base_games_steps_carry_its_clauses():
    steps = load()._rules.registry[SetupStep]
    assert [entry.clause for entry in steps.values()] == ["S1", "S2", "S3", "S3", "S3", "S3"]


@pytest.mark.parametrize(("board", "varies"), [("W " * 12, set), ("W W", lambda tokens: {*tokens.values()})])
def test_which_places_or_which_tokens_are_left_over_is_left_to_chance(board, varies):
    def boards(draft):
        draft.boards = [position(board=board).players[0].board] * 2

    rules = house(setup=[Replace(SetupStep("boards", boards))])
    assert len({frozenset(varies(rules.new_game(2, seed).players[0].unclaimed)) for seed in range(5)}) > 1


def test_teams_may_depend_on_the_number_of_players_and_leave_seats_out():
    seen = []
    teams = Replace(Setting("teams", lambda players: ((0, players - 1, players),)))
    look = Reaction("look", GameStarted, lambda game, _: seen.append(game.teams) or game)
    house(setup=[teams], reactions=[look]).new_game(3, 0)
    assert seen[0] == ((0, 2), (1,))
