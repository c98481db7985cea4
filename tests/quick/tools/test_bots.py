"""How often the bots win over 200 games is a benchmark: `nox -s bench -- bots`."""

from random import Random

import pytest

import dice_hunt
import redraw
import sealed_auction
import solo
import trade_scene
from sapiens_rules import SetupError
from sapiens_rules.bots import SearchBot, greedy_bot, random_bot
from sapiens_rules.lab import simulate
from sapiens_rules.plugin import Bonus, Counter, Replace, Winners
from support import PROMOS, earning, failure, load, plugin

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


LOWEST = Replace(Winners("top-score", lambda game: [game.scores.index(min(game.scores))]))


def played_out(bot, state):
    while not state.is_over:
        state = state.apply(bot(state.view(state.current_player), Random(0)))
    return state


@pytest.mark.parametrize("bot", BOTS[1:])
def test_a_bot_goes_by_the_winners_and_not_by_points(bot):
    players = [{"board": "P1", "food": 11, "shelter": 11}, {"board": "P1", "food": 20, "shelter": 10}]
    table = {"turn": 1, "players": players, "moment": {"step": "token", "waiting": ["camp"]}}
    assert played_out(bot, load(plugin(scoring=[LOWEST])).from_position(table)).winners == (1,)


@pytest.mark.parametrize("bot", BOTS[1:])
def test_in_the_last_turn_a_bot_passes_up_spare_points_for_the_one_that_wins(bot):
    """The cave pays 9 shelter that it has no use for. Fire earns nothing there, and 1 food the other way."""
    last = {"board": "C9/9 P0 P0 P0 P1 P0", "tiles": ["fire/fire c1 d1"], "hand": ["fire/water"]}
    players = [{"board": "#", "food": 10, "shelter": 10}, last | {"food": 10, "shelter": 20}]
    assert played_out(bot, load("double-tiles").from_position({"turn": 1, "players": players})).winners == (
        1,
    )


@pytest.mark.parametrize(("worth", "choice"), [(0, "food"), (5, "pelt")])
def test_a_counter_says_what_it_is_worth(worth, choice):
    def take(game, what):
        return game.gain(food=1) if what == "food" else game.count("pelt", 1)

    camp = Replace(Bonus("camp", take, lambda game: ["food", "pelt"], (("food", "pelt"),)))
    rules = load(plugin(state=[Counter("pelt", worth=worth)], scene_bonuses=[camp]))
    early, late = (earning("camp", rules, shelter=9, stack=["camp/fire"] * size) for size in (40, 0))
    assert str(greedy_bot(early.view(0), Random(0))) == f"bonus camp {choice}"
    assert str(greedy_bot(late.view(0), Random(0))) == "bonus camp food"


def test_greedy_bids_in_a_sealed_auction_only_when_it_gains():
    def bids(food, shelter):
        players = [{"board": "P1", "food": food, "shelter": shelter}, {"board": "P1"}]
        state = load(sealed_auction).from_position({"turn": 1, "players": players, "pool": ["camp/fire"] * 2})
        view = state.apply("pass").apply("discard camp/fire").view(0)
        return {str(greedy_bot(view, Random(seed))) for seed in range(8)}

    assert bids(food=30, shelter=0) == {"wager 1"}
    assert bids(food=5, shelter=40) == {"wager 0"}
