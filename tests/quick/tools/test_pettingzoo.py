import copy
import pickle
from random import Random

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, seed_test

import dice_hunt
import hidden_hands
import redraw
import sealed_auction
import solo
import trade_scene
from sapiens_rules import IllegalActionError, NotationError, PluginError, Ruleset, SetupError, Tile
from sapiens_rules.pettingzoo import env, raw_env
from sapiens_rules.plugin import Decision, Ending, ExtraAction, Memory, Replace, Setting, Winners, Word
from sapiens_rules.testing import position
from support import PROMOS, failure, load, plugin

HOUSE = (*PROMOS, dice_hunt, redraw, solo, trade_scene)


def playing(game, seed):
    """The environment at each decision of a random game, with the numbers that the mask allows."""
    game.reset(seed=seed)
    rng = Random(seed)
    while not game.unwrapped.game.is_over:
        allowed = np.flatnonzero(game.last()[0]["action_mask"])
        yield game.unwrapped, allowed
        game.step(allowed[int(rng.random() * len(allowed))])


# PettingZoo warns of any observation that carries a mask, except in its own games.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")
@pytest.mark.parametrize(("plugins", "players"), [((), 2), (PROMOS, 4)])
def test_pettingzoos_own_tests_pass(plugins, players, capsys):
    api_test(env(players, load(*plugins)), num_cycles=300)
    seed_test(lambda: env(players, load(*plugins)), num_cycles=100)
    assert "Passed API test" in capsys.readouterr().out


@pytest.mark.parametrize(("plugins", "players"), [((), 2), (HOUSE, 3)])
def test_the_mask_is_the_legal_actions_one_number_each(plugins, players):
    for raw, allowed in playing(env(players, load(*plugins)), seed=1):
        legal = raw.game.legal_actions()
        assert sorted(map(raw.number_for, legal)) == list(allowed)
        assert {raw.action_for(number) for number in allowed} == set(legal)


def test_the_numbers_never_change():
    raw = env(2, load(*PROMOS)).unwrapped
    assert {start: block.first for start, block in raw._numbering.blocks.items()} == {
        "abandon": 0,
        "pass": 1,
        "skip": 2,
        "token": 3,
        "take": 11,
        "discard": 18,
        "place": 25,
        "bonus picking": 1705,
        "bonus camp": 1706,
        "bonus feast": 1707,
        "bonus hunt": 3387,
        "bonus ritual": 3451,
        "bonus fire": 3459,
        "bonus water": 3739,
        "bonus fight": 8544,
        "drop": 8699,
    }
    assert (str(env()), env().action_space("player_0").n, env(4).action_space("player_3").n) == (
        "sapiens_v0",
        8699,
        8699,
    )
    mine, theirs = (player.hand for player in raw.game.players)
    assert str(raw.action_for(25 + (1 * 70 + 12) * 4 + 1)) == f"place {mine[1]} c2 c3"
    assert str(raw.action_for(3739 + (2 * 5 + 2) * 31 + 13)) == f"bonus water {mine[2]} p1 {theirs[0]}"


def test_an_observation_holds_nothing_hidden_and_tells_states_apart():
    seen = []
    for raw, _ in playing(env(2, load(*HOUSE, preset="tabletop")), seed=2):
        state, observed = raw.game, raw.observe("player_0")["observation"]
        raw.game = state.view(0).sample(1)
        assert (raw.observe("player_0")["observation"] == observed).all()
        assert not raw.observe(f"player_{1 - state.current_player}")["action_mask"].any()
        raw.game = state
        seen.append(observed.tobytes())
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_rewards_come_at_the_end(players):
    game = env(players, load(solo))
    assert not any(any(raw.rewards.values()) for raw, _ in playing(game, seed=3))
    end = game.unwrapped.game
    expected = (
        [end.scores[0]] if players == 1 else [1 if seat in end.winners else -1 for seat in range(players)]
    )
    assert list(game.rewards.values()) == expected


def test_a_seed_gives_the_deal_and_those_that_follow():
    def deals():
        game = env()
        return [game.reset(seed=seed) or game.unwrapped.game for seed in (5, None, None)]

    assert deals() == deals()
    assert (deals()[0], len(set(deals()))) == (load().new_game(2, 5), 3)


def test_a_copy_goes_on_by_itself():
    game = env()
    raw, allowed = next(playing(game, seed=1))
    for other in copy.deepcopy(game), pickle.loads(pickle.dumps(game)):
        other.step(allowed[0])
        assert other.unwrapped.game == raw.game.apply(raw.action_for(allowed[0]))


def test_an_illegal_number_raises_and_changes_nothing():
    game = env(render_mode="ansi")
    game.reset(seed=0)
    assert failure(IllegalActionError, game.step, 0).endswith("(A1)")
    for number in -1, 8699, 17, 25 + 2, None:
        with pytest.raises(NotationError):
            game.step(number)
    assert game.render() == str(load().new_game(2, 0))


def test_human_rendering_prints_and_a_bad_argument_is_refused(capsys):
    env(render_mode="human").reset(seed=0)
    assert "Round 1" in capsys.readouterr().out
    for keywords in {"players": 5}, {"render_mode": "rgb_array"}, {"rules": "base"}:
        with pytest.raises(SetupError):
            env(**keywords)


@pytest.mark.parametrize(
    ("takes", "choice", "words"),
    [
        ((Word.NUMBER,), 1, "give a range in takes"),
        ((Word.TEXT,), "a", "give a tuple of the words allowed"),
        ((range(10**4),) * 2, (1, 1), "100,000,000 numbers"),
        ((range(3),), 5, '"bid 5" cannot be numbered'),
        ((Word.TILE,), Tile("camp", "camp"), "camp/camp is not"),
    ],
)
def test_actions_that_cannot_be_numbered_get_a_clear_error(takes, choice, words):
    rules = Ruleset.load(
        plugin(
            actions=[ExtraAction("bid", lambda game, *_: game, choices=lambda game: [choice], takes=takes)]
        )
    )
    assert words in failure(PluginError, lambda: next(playing(env(2, rules), seed=0)))


def test_it_has_the_usual_ways_in():
    assert type(raw_env(players=3)) is type(env().unwrapped)
    if hasattr(pettingzoo, "make"):  # older versions have no registry
        assert pettingzoo.make("aec", "sapiens-v0", players=3).possible_agents[-1] == "player_2"


def test_an_observation_is_the_callers_own_to_change():
    game = env()
    game.reset(seed=1)
    first = game.observe("player_0")["observation"]
    kept = first.copy()
    first[:] = 9
    assert (game.observe("player_0")["observation"] == kept).all()


@pytest.mark.parametrize(("teams", "reward"), [((), 0), (((0, 1),), 1)], ids=["a tie", "one team"])
def test_a_win_for_every_seat_pays_only_a_team(teams, reward):
    scoring = [Ending("soon", lambda game: True), Replace(Winners("top-score", lambda game: [0, 1]))]
    game = env(2, Ruleset.load(plugin(scoring=scoring, setup=[Replace(Setting("teams", teams))])))
    list(playing(game, seed=0))
    assert game.rewards == {"player_0": reward, "player_1": reward}


def observed(effect, action="go", **hooks):
    """What player_1 observes after an effect."""
    pay = Decision("pay", lambda game, *_: game, lambda *_: ["yes"], (("yes",),))
    game = raw_env(3, Ruleset.load(plugin(actions=[ExtraAction("go", effect), pay], **hooks)))
    game.reset(seed=1)
    game.step(game.number_for(action))
    observation = game.observe("player_1")
    assert game.observation_space("player_1").contains(observation)
    return observation["observation"].tobytes()


CARD = Memory("card", "")


@pytest.mark.parametrize(
    ("effect", "values"),
    [
        (lambda game, value: game.ask("pay", value, seat=1), [1, 5, "fur", "ice", (1, 2), (2, 1), None]),
        (lambda game, value: game.reorder(value), [[1, 2], [2, 1], [1, 2, 1]]),
        (lambda game, value: game.skip_turn(seat=value), [1, 2]),
        (lambda game, value: game.keep(CARD, value), ["flood", "drought"]),
    ],
    ids=["a payload", "the order", "a missed turn", "a memory"],
)
def test_an_observation_has_the_public_facts_of_a_house_rule(effect, values):
    assert len({observed(lambda game, v=value: effect(game, v), state=[CARD]) for value in values}) == len(
        values
    )


def test_the_state_has_the_secrets_that_no_observation_has():
    game, seen = env(3, load(sealed_auction, hidden_hands)), []
    for stack in ["camp/hunt", "fire/water"], ["fire/water", "camp/hunt"]:
        game.reset(seed=1)
        game.unwrapped.game = position(game.unwrapped.game.rules, stack=stack, others=[{}, {}])
        assert game.state_space.contains(game.state())
        seen.append((game.observe("player_0")["observation"].tobytes(), game.state().tobytes()))
    assert [one == other for one, other in zip(*seen, strict=True)] == [True, False]
