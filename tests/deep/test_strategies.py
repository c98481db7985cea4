"""The strategies reach the deep rules. With `-s`, pytest shows how often."""

import re
import textwrap
from collections import Counter

from hypothesis import Phase, given, seed, settings

from sapiens_rules.actions import Abandon, Pass, UseBonus
from sapiens_rules.testing import strategies
from support import PROMOS, load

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


def counterexample(claim, number, **changes):
    """The last transition of which a claim is false, and what a user is shown, under the default settings."""
    failing = []

    @seed(number)
    @settings(settings.get_profile("default"), database=None, derandomize=False, **changes)
    @given(strategies.transitions(load()))
    def holds(move):
        if not claim(move):
            failing.append(move)
            raise ArithmeticError

    try:
        holds()
    except ArithmeticError as error:
        return failing[-1], "\n".join(error.__notes__)
    return None, ""


def no_score_falls(move):
    return all(after >= before for before, after in zip(move.before.scores, move.after.scores, strict=True))


def test_a_user_who_claims_that_no_score_falls_is_shown_a_fight_marker():
    shown = [counterexample(no_score_falls, number, phases=[Phase.generate])[1] for number in range(5)]
    assert sum("loses 1 food (B9)" in text for text in shown) >= 4


def test_the_claim_that_two_bonuses_never_wait_shrinks_to_a_small_board_that_can_be_pasted():
    move, shown = counterexample(lambda move: len(move.after.waiting) < 2, 0)
    assert max(len(player.board.cells) for player in move.before.players) <= 9
    names = {"rules": load()}
    exec(re.search(r"before = rules.*?^\)", textwrap.dedent(shown), re.S | re.M)[0], names)
    assert names["before"].step(move.action)[1] == move.events
