"""The strategies reach the deep rules. `pytest -s tests/test_reach.py` shows how often."""

from collections import Counter

import pytest
from hypothesis import given, seed, settings

from sapiens_rules.actions import Abandon, Pass, UseBonus
from sapiens_rules.testing import strategies
from support import PROMOS

STATES = 500


def bonuses(state, scene):
    return [
        action for action in state.legal_actions() if isinstance(action, UseBonus) and action.scene == scene
    ]


def markers_out(state):
    tiles = [*state.pool, *(tile for player in state.players for tile in player.hand)]
    return Counter(tile.marker for tile in tiles if tile.marker)


DEEP_RULES = {
    "a feast that earns a feast": lambda s, me: any(
        s.apply(action).waiting.count("feast") >= s.waiting.count("feast") for action in bonuses(s, "feast")
    ),
    "five steaks to cash": lambda s, me: UseBonus("hunt", (5,)) in s.legal_actions(),
    "a ritual with nothing unclaimed": lambda s, me: bonuses(s, "ritual") and not me.unclaimed,
    "three markers out": lambda s, me: 3 in markers_out(s).values(),
    "a second abandonment": lambda s, me: me.abandoned and Abandon() in s.legal_actions(),
    "no cave left": lambda s, me: (
        me.abandoned and not me.board.caves & me.empty and Pass() in s.legal_actions()
    ),
    "a drop for a mountain tile": lambda s, me: s.question,
}


@pytest.mark.slow
def test_the_strategy_for_states_reaches_each_deep_rule():
    reached = dict.fromkeys(DEEP_RULES, 0)

    @settings(max_examples=STATES)
    @given(strategies.states(strategies.rulesets(optional=PROMOS)))
    def count(state):
        for name, holds in DEEP_RULES.items():
            reached[name] += bool(holds(state, state.players[state.turn]))

    batches = 0
    while not all(reached.values()) and batches < 8:  # what a seed draws differs between versions
        seed(batches := batches + 1)(count)()
    print(*(f"\n{times:>5} of {STATES * batches} states: {name}" for name, times in reached.items()))
    assert [name for name, times in reached.items() if not times] == []
