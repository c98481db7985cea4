"""What the tools find when they search for long."""

import pickle

import pytest

from sapiens_rules import Ruleset
from sapiens_rules.bots import random_bot
from sapiens_rules.lab import _games, compare
from sapiens_rules.lab._games import batch
from sapiens_rules.plugin import (
    SetupStep,
)
from sapiens_rules.testing import differences, find
from support import EXAMPLES, HOUSE_RULES, load, plugin


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_every_clause_of_an_example_is_shown(name):
    file = EXAMPLES / f"{name}.py"
    found = differences(load(), load(file), states=1000)
    shown = {clause for each in (*found, *found.examples) for clause in each.clauses}
    assert shown >= load(file).clauses.keys() - load().clauses.keys()
    assert found.never_acted == ()


@pytest.mark.parametrize(
    "reaches",
    [
        lambda player: len(player.tiles) >= 15,
        lambda player: len(player.living & player.board.caves) >= 4,
        lambda player: min(player.food, player.shelter) >= 35,
    ],
    ids=["a long tribe", "four caves in one tribe", "a good score"],
)
def test_play_from_deals_reaches_what_people_reach(reaches):
    assert find(load(), lambda state: any(map(reaches, state.players)), from_deals=True)


QUICK = {"bots": "random", "workers": 1}


def test_a_change_that_only_reshuffles_is_noise():
    reshuffled = Ruleset.load(plugin(setup=[SetupStep("again", lambda draft: draft.shuffle(draft.stack))]))
    comparison = compare(load(), reshuffled, games=150, **QUICK)
    assert sum(d.change != 0 for d in comparison.differences.values()) > 20
    assert "No difference is real" in str(comparison)


def test_totals_level_off():
    job = _games.Job((load(),), (random_bot,) * 2, 0)
    few, many = (len(pickle.dumps(batch(job, range(games), games, 0))) for games in (100, 400))
    assert many < 1.4 * few
