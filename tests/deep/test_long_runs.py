"""Ten thousand random games, and about a million decisions under the invariants."""

from itertools import product

import pytest

from sapiens_rules.testing import check_ruleset
from support import PROMOS, load, random_record

MIXES = list(product([(), PROMOS[:1], PROMOS[1:], PROMOS], ["standard", "tabletop"]))


def rules_for(seed):
    plugins, preset = MIXES[seed % len(MIXES)]
    return load(*plugins, preset=preset)


@pytest.mark.parametrize("first", range(0, 10_000, 500))
def test_random_games_end(first):
    for seed in range(first, first + 500):
        assert random_record(rules_for(seed), 2 + seed % 3, seed).state.is_over


@pytest.mark.parametrize("seed", range(64))
def test_the_invariants_hold(seed):
    assert check_ruleset(rules_for(seed), games=100, seed=seed).games == 100
