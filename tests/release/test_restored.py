"""Behaviours of 0.1.0 that 0.2.0 did not have. Where the two releases differ in these, 0.1.0 is right."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from sapiens_rules import PluginError, Ruleset, events
from sapiens_rules.lab import simulate
from sapiens_rules.plugin import (
    Bonus,
    Cells,
    Decision,
    Invariant,
    Memory,
    Phase,
    Reaction,
    Remove,
    Restriction,
    TurnStep,
    Wrap,
)
from sapiens_rules.testing import RulesFault, check_ruleset, position, refusal
from support import failure, legal, plugin, points

POOL = ["camp/hunt", "fire/water"]


def reacting(event, effect, **hooks):
    return Ruleset.load(plugin(reactions=[Reaction("a", event, effect), *hooks.pop("also", ())], **hooks))


@pytest.mark.parametrize(
    ("keys", "held", "used"),
    [({}, ("camp",), ()), ({"abandoned": ["fire/water e3 e4"]}, (), ("camp",))],
    ids=["an opening", "a restart"],
)
def test_a_reaction_to_a_caves_shelter_sees_its_token_moved(keys, held, used):
    seen = []
    rules = reacting(events.Gained, lambda game, event: seen.append(game.me) or game)
    position(rules, hand=["camp/hunt"], unclaimed={"a2": "camp"}, **keys).apply("place camp/hunt a2 b2")
    (me,) = seen
    assert me.held == held
    assert me.used == used
    assert me.unclaimed == {}


def test_the_reactions_to_a_caves_shelter_come_before_its_token_event():
    rules = reacting(events.Gained, lambda game, e: game.gain(food=len(game.me.held)) if e.shelter else game)
    state = position(rules, hand=["camp/hunt"], unclaimed={"a2": "camp"})
    after, emitted = state.step("place camp/hunt a2 b2")
    assert [event.cause for event in emitted] == ["V1", "V3", "house.a", "V3"]
    assert points(after) == (1, 7)
    assert state.apply("place camp/hunt a2 b2") == after


STUCK = {"tiles": ["camp/hunt b2 c2"], "moment": {"step": "place", "token_used": True}}


@pytest.mark.parametrize(("keys", "phase"), [({}, Phase.DISCARD), (STUCK, Phase.REFILL)])
def test_a_reaction_to_a_pass_and_its_decision_see_the_phase_that_comes_next(keys, phase):
    seen = []

    def look(game, *_):
        seen.append(game.phase)
        return game

    rules = reacting(
        events.Passed,
        lambda game, event: look(game).ask("sigh"),
        also=[Decision("sigh", look, lambda game, payload: [0], (range(1),))],
    )
    position(rules, pool=POOL, **keys).apply("pass").apply("sigh 0")
    assert seen == [phase, phase]


def test_a_reaction_to_a_pass_can_still_bring_back_a_skipped_step():
    rules = reacting(events.Passed, lambda game, event: game.set_turn(passed=False))
    assert legal(position(rules, pool=POOL, held=["camp"]).apply("pass")) == ["skip", "token camp"]


def test_a_house_rules_step_is_not_skipped_before_a_pass_has_been_answered_for():
    hungry = Memory("hungry", False)
    forage = TurnStep("forage", run=lambda g: g.gain(food=1), when=lambda g: g.recall(hungry), after="token")
    rules = reacting(
        events.Passed,
        lambda game, event: game.ask("sigh"),
        also=[Decision("sigh", lambda game, *_: game.keep(hungry, True), lambda *_: [0], (range(1),))],
        state=[hungry],
        turn=[forage],
    )
    assert points(position(rules, pool=POOL).apply("pass").apply("sigh 0")) == (1, 0)


READY = {"tiles": ["camp/hunt b2 c2"], "hand": ["hunt/fire"]}


def forest_ban(name):
    return plugin(placement=[Restriction(name, lambda game: game.me.board.forest, text="No forest.")])


@pytest.mark.parametrize(
    "name", ["ground", "free-cells", "clear-of-abandoned", "tokens-match", "halves-match"]
)
def test_a_restriction_may_have_a_name_that_base_has_and_both_hold(name):
    rules, renamed = Ruleset.load(forest_ban(name)), Ruleset.load(forest_ban("other"))
    assert legal(position(rules, **READY)) == legal(position(renamed, **READY))
    assert refusal(position(rules, **READY), "place hunt/fire d2 e2") == f"house.{name}"
    assert "Replace" in " ".join(check_ruleset(rules, games=2).warnings)


@pytest.mark.filterwarnings("ignore:.*changes the one of")
@pytest.mark.parametrize(
    "change",
    [Remove(Restriction, "ground"), Wrap(Restriction, "ground", lambda r: r.but(forbids=lambda g: Cells()))],
)
def test_a_change_to_a_shared_name_is_to_the_house_rules_definition(change):
    state = position(Ruleset.load(forest_ban("ground"), plugin("later", placement=[change])), **READY)
    assert legal(state) == legal(position(**READY))


def test_two_house_rules_still_may_not_share_a_name_nor_one_a_bonus_with_base():
    twin = plugin("twin", placement=[Restriction("ground", lambda game: Cells())])
    assert 'so does plugin "house"' in failure(PluginError, Ruleset.load, forest_ban("ground"), twin)
    assert "Replace" in failure(PluginError, Ruleset.load, plugin(scene_bonuses=[Bonus("camp", len)]))


@pytest.mark.parametrize(
    "name", ["bonuses-earned", "secrets-kept", "doubles-need-others", "a-double-of-each"]
)
def test_an_invariant_may_have_a_name_that_the_library_has(name):
    rules = Ruleset.load("double-tiles", plugin(invariants=[Invariant(name, lambda move: ["mine"])]))
    with pytest.raises(RulesFault, match="mine") as caught:
        check_ruleset(rules, games=1)
    assert caught.value.invariant == name


def test_an_invariant_that_shares_its_name_does_not_silence_the_other():
    thief = Reaction("a", events.TurnEnded, lambda game, event: game.lose(shelter=1))
    rules = Ruleset.load(
        plugin(reactions=[thief], invariants=[Invariant("shelter-never-falls", lambda m: [])])
    )
    assert "shelter fell" in failure(RulesFault, check_ruleset, rules)


UNPICKLABLE = """
import functools, threading
from sapiens_rules.plugin import Bonus, Replace, hookimpl
{helper}
@hookimpl
def sapiens_scene_bonuses():
    yield Replace(Bonus("camp", lambda game: game.gain(shelter=amount())))
"""


@pytest.mark.parametrize(
    "helper",
    ["amount = functools.cache(lambda: 40)", "LOCK = threading.Lock()\namount = lambda: LOCK and 40"],
)
def test_a_plugin_file_that_cannot_be_pickled_runs_on_an_executor(helper, tmp_path):
    (file := tmp_path / "rule.py").write_text(UNPICKLABLE.format(helper=helper))
    rules = Ruleset.load(file)
    file.unlink()
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        study = simulate(rules, games=2, bots="random", executor=executor)
    assert study == simulate(rules, games=2, bots="random", workers=1)


def test_vars_gives_an_events_fields():
    assert vars(events.Gained(0, 1, 2, "V2")) == {"seat": 0, "food": 1, "shelter": 2, "cause": "V2"}
    kinds = [kind for name in events.__all__ if hasattr(kind := getattr(events, name), "__match_args__")]
    assert [kind for kind in kinds if not hasattr(kind(*kind.__match_args__), "__dict__")] == []
