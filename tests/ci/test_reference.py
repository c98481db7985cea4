"""The engine and the plain reference agree at every decision."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

import reference
from sapiens_rules.actions import Place
from sapiens_rules.testing import strategies
from sapiens_rules.testing._generator import candidates, unlisted
from sapiens_rules.testing._search import Search
from support import EVERY_READING, PROMOS, examples, load

RULES = strategies.rulesets(optional=PROMOS)
SEEDS = st.integers(0, 2**32)


def facts(player):
    return vars(player) | {"hand": sorted(player.hand)}


def assert_same(state, plain, rng):
    assert sorted(map(str, state.legal_actions())) == sorted(plain.legal())
    assert (state.current_player, state.winners) == (None if plain.over else plain.seat, plain.winners())
    assert sorted(state.waiting) == sorted(plain.waiting)
    position = state.to_position()
    assert sorted(position.get("pool", [])) == sorted(plain.pool)
    assert position.get("stack", []) == plain.stack
    assert [facts(reference.Player(table)) for table in position["players"]] == list(
        map(facts, plain.players)
    )
    if state.phase == "place" and "readings" not in state.rules.plugins:
        way = plain.way()
        for _, action in zip(range(30), candidates(state, rng), strict=False):
            if isinstance(action, Place) and unlisted(state, action):
                assert state.why_illegal(action).clause == plain.placement_fault(
                    *str(action).split()[1:], way
                )


def play_both(state, seed):
    plain, rng = reference.Game(state.to_position(), state.rules.options), Random(seed)
    assert_same(state, plain, rng)
    while not state.is_over:
        action = rng.choice(state.legal_actions())
        state = state.apply(action)
        plain.apply(str(action))
        assert_same(state, plain, rng)


@settings(max_examples=examples(12))
@given(RULES, st.integers(2, 4), SEEDS)
def test_whole_games_on_the_stock_boards(rules, players, seed):
    play_both(rules.new_game(players, seed), seed)


@given(RULES, st.data(), SEEDS)
def test_games_from_random_positions_on_random_boards(rules, data, seed):
    for _ in range(3):
        play_both(rules.from_position(data.draw(strategies.positions(rules, largest=9))), seed)


def test_a_board_of_the_largest_size_does_not_wrap_round():
    rows = [["F1"] * 26 for _ in range(26)]
    rows[0][25] = rows[25][0] = rows[25][25] = rows[0][0] = "C7/3"
    player = {"board": "\n".join(map(" ".join, rows)), "hand": ["camp/hunt", "camp/camp", "hunt/hunt"]}
    tiles = ["camp/hunt z2 z3", "camp/hunt a25 a24", "camp/hunt y26 x26", "camp/hunt b1 c1"]
    position = {"players": [{**player, "tiles": tiles}, player], "pool": ["camp/hunt"] * 3}
    play_both(load(*PROMOS).from_position(position), seed=0)


@settings(max_examples=examples(60))
@given(strategies.rulesets("readings", optional=PROMOS), SEEDS)
def test_the_readings_in_any_mix(rules, seed):
    play_both(rules.from_position(Search(seed).start(rules, 2 + seed % 2, dealt=False)), seed)


def test_all_the_readings_at_once():
    rules = load(*PROMOS, "readings", **EVERY_READING)
    for seed in range(4):
        play_both(rules.new_game(2, seed), seed)
