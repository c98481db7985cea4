"""How often the bots win over 200 games is a benchmark: `nox -s bench -- bots`."""

from random import Random

import pytest

import dice_hunt
import redraw
import solo
import trade_scene
from sapiens_rules import SetupError
from sapiens_rules.bots import SearchBot, greedy_bot, random_bot
from sapiens_rules.lab import simulate
from support import PROMOS, earning, failure, load

BOTS = [random_bot, greedy_bot, SearchBot(budget=40, rounds=1)]


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("players", [1, 3])
def test_a_bot_plays_any_rules_from_its_view_and_its_seed(bot, players):
    state = load(*PROMOS, dice_hunt, redraw, solo, trade_scene).new_game(players, 0)
    while not state.is_over:
        view = state.view(state.current_player)
        action = bot(view, Random(state.round))
        if state.round == 3:
            assert bot(view.sample(1).view(view.seat), Random(state.round)) == action
        state = state.apply(action)
    assert "takes a state's view" in failure(SetupError, bot, state, Random())
    assert "no legal action" in failure(SetupError, bot, state.view(0), Random())


@pytest.mark.parametrize("bot", [greedy_bot, SearchBot(budget=200)])
def test_a_bot_takes_the_good_that_raises_its_score(bot):
    for shelter, good in (0, "shelter"), (30, "food"):
        view = earning("trade", load(trade_scene), shelter=shelter).view(0)
        assert str(bot(view, Random(0))) == f"bonus trade {good}"


def test_greedy_beats_random():
    study = simulate(load(), games=20, bots=["random", "greedy"], workers=1)
    assert study.measures["wins of p1"].mean >= 0.8


def test_a_search_needs_a_budget():
    assert "whole numbers from 1" in failure(SetupError, SearchBot, budget=0)
