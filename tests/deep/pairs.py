"""Two example house rules either work together, or are reported as a conflict by a load or a check."""

import warnings
from itertools import permutations
from random import Random

from sapiens_rules import Ruleset
from sapiens_rules.testing import check_ruleset
from sapiens_rules.testing._checklist import muting
from support import EXAMPLES, HOUSE_RULES

PAIRS = list(permutations(HOUSE_RULES, 2))
RIVALS = [{"cooperative", "leftovers"}, {"cooperative", "teams"}, {"leftovers", "teams"}, {"solo", "teams"}]
# These change no move by themselves: they say what a game is made of, or are only for the kit and the bots.
PASSIVE = ("Option", "Scene", "Half", "Tiles", "Ground", "Memory", "SetAside")
PASSIVE_SETTINGS = ("players", "teams", "hidden_hands", "discard_with")
# With dice for hunting there are no steaks to be left over. The rest of `leftovers` still acts.
IDLE = {frozenset(["dice_hunt", "leftovers"]): ['Reaction "leftovers"']}
MOST_GAMES = 300


def games(rules):
    """For each of some seeds, all that is seen of a random game, one state at a time."""

    def game(seed):
        state, rng = rules.new_game(rules.player_counts[seed % len(rules.player_counts)], seed), Random(seed)
        while legal := state.legal_actions():
            yield legal, state.scores, state.players, state.pool, state.turn
            state = state.apply(rng.choice(legal))
        yield state.scores, state.players, state.winners

    return (moment for seed in range(MOST_GAMES) for moment in game(seed))


def idle_definitions(rules):
    """The house rules' definitions without which no game would go otherwise."""
    for plugin, _, kind, name, _, old, new, _ in rules._rules.registry.changes:
        if plugin != "base" and kind not in PASSIVE and not (kind == "Setting" and name in PASSIVE_SETTINGS):
            without = muting(rules._rules, plugin, (new or old).definition)
            if all(ours == theirs for ours, theirs in zip(games(rules), games(without), strict=True)):
                yield f'{kind} "{name}"'


def verdict(pair, checked_games=4):
    """Raises unless the pair works or is reported."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rules = Ruleset.load(*(EXAMPLES / f"{name}.py" for name in pair))
    for warning in caught:
        assert all(f'plugin "{name}"' in str(warning.message) for name in list(rules.plugins)[1:]), pair
    if caught:
        return "conflict"
    never_called = [w for w in check_ruleset(rules, games=checked_games).warnings if "never called" in w]
    if any(warning.startswith("TieBreak") for warning in never_called):  # other kinds may just be rare
        return "conflict"
    assert (idle := list(idle_definitions(rules))) == IDLE.get(frozenset(pair), []), (pair, idle)
    return "works"
