"""The invariants hold for every mix of shipped plugins, options and player counts."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sapiens_rules import IllegalActionError, Ruleset
from sapiens_rules.plugin import Remove, Tiles
from sapiens_rules.testing import strategies
from support import PROMOS, load, plugin

RULES = strategies.rulesets(optional=PROMOS)
SEEDS = st.integers(0, 2**32)


@given(strategies.states(RULES))
def test_every_listed_action_applies_and_leaves_the_old_state_alone(state):
    saved = state.to_json()
    for action in state.legal_actions():
        assert state.apply(action) == state.apply(str(action)) == state.step(action)[0] != state
    assert state.to_json() == saved


@given(strategies.states(RULES), st.data())
def test_every_other_action_is_refused_with_a_clause(state, data):
    for _ in range(10):
        action = data.draw(strategies.illegal_actions(state))
        with pytest.raises(IllegalActionError) as refusal:
            state.apply(action)
        assert state.rules.clause(refusal.value.clause)
        assert str(refusal.value) == str(state.why_illegal(action))
        assert not state.is_legal(action)
        assert not re.search(r"\bpp\d|None|<|Seat", str(refusal.value))  # no value is shown as Python has it


@given(strategies.states(RULES), st.data())
def test_the_strategy_for_legal_actions_gives_legal_ones(state, data):
    assert state.is_legal(data.draw(strategies.legal_actions(state)))


@given(strategies.boards(largest=26))
def test_the_strategy_for_boards_gives_boards(board):
    state = load().from_position({"players": [{"board": board}] * 2})
    assert str(state.players[0].board).split() == board.split()


@pytest.mark.parametrize("preset", ["standard", "tabletop"])
@settings(max_examples=10)
@given(players=st.integers(2, 4), seed=SEEDS)
def test_a_promo_whose_tiles_are_absent_changes_nothing(preset, players, seed):
    no_tiles = plugin(tile_types=[Remove(Tiles, "doubles"), Remove(Tiles, "mountains")])
    plain = load(preset=preset).new_game(players, seed)
    state, rng = Ruleset.load(*PROMOS, no_tiles, preset=preset).new_game(players, seed), Random(seed)
    while not plain.is_over:
        assert state.legal_actions() == plain.legal_actions()
        action = rng.choice(plain.legal_actions())
        (plain, expected), (state, events) = plain.step(action), state.step(action)
        assert events == expected
    assert state.to_position() == plain.to_position()


@given(st.integers(2, 4), SEEDS)
def test_the_order_of_the_promos_changes_nothing(players, seed):
    one, other = (load(*order).new_game(players, seed) for order in (PROMOS, PROMOS[::-1]))
    assert one.to_position() == other.to_position()
    assert one.legal_actions() == other.legal_actions()
