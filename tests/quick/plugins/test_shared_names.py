"""Definitions that add up belong to their plugin, and may share a name."""

import pytest

from house_rules import READY
from sapiens_rules import Narrator, PluginError, Ruleset, actions, events
from sapiens_rules.plugin import (
    Bonus,
    Counter,
    Decision,
    Earning,
    Reaction,
    Remove,
    Replace,
    Restriction,
    Reward,
    Score,
    Veto,
    Wrap,
)
from sapiens_rules.testing import check_ruleset, position, refusal
from support import earning, failure, legal, load, plugin, points, told


def auction(food):
    return Reaction("auction", events.Passed, lambda game, _: game.gain(food=food), text=f"Gain {food}.")


def both():
    return plugin("one", reactions=[auction(1)]), plugin("two", reactions=[auction(10)])


def test_two_reactions_of_one_name_both_act_and_cite_their_own_plugins():
    assert told(position(Ruleset.load(*both())), "pass")[1:3] == [
        "p0 gains 1 food (one.auction)",
        "p0 gains 10 food (two.auction)",
    ]


@pytest.mark.parametrize(
    ("definition", "food"),
    [
        (Earning("more", "food", lambda game, half, cell, usual: usual + 1), 6),
        (Reward("food", lambda game, _: game.gain(food=1)), 6),
        (Veto("no", actions.Place, lambda game, place: None), 4),
    ],
)
def test_so_do_other_kinds_that_add_up(definition, food):
    rules = Ruleset.load(*(plugin(name, placement=[definition]) for name in ("one", "two")))
    assert points(earning("camp", rules))[0] == food


def test_two_scores_of_one_name_are_two_parts():
    rules = Ruleset.load(*(plugin(name, scoring=[Score("gold", lambda *_: 2)]) for name in ("one", "two")))
    assert position(rules).score_parts(0) == {"lower-total": 0, "gold": 2, "two.gold": 2}
    assert Narrator(rules).say("two.gold") == "gold"


@pytest.mark.parametrize(
    ("change", "food"),
    [
        (Remove(Reaction, "one.auction"), 10),
        (Remove(Reaction, "two.auction"), 1),
        (Replace(auction(100).but(name="one.auction")), 110),
        (Wrap(Reaction, "two.auction", lambda old: old.but(effect=auction(100).effect)), 101),
    ],
)
def test_a_change_names_the_plugin_whose_definition_it_means(change, food):
    rules = Ruleset.load(*both(), plugin(reactions=[change]))
    assert points(position(rules).apply("pass"))[0] == food


def test_a_bare_name_that_is_ambiguous_is_refused_with_both_full_names():
    message = failure(PluginError, Ruleset.load, *both(), plugin(reactions=[Remove(Reaction, "auction")]))
    assert '"one.auction" or "two.auction"' in message


def test_a_bare_name_will_do_once_only_one_is_left():
    removals = [Remove(Reaction, "one.auction"), Remove(Reaction, "auction")]
    assert points(position(Ruleset.load(*both(), plugin(reactions=removals))).apply("pass"))[0] == 0


def test_a_full_name_is_that_of_the_plugin_that_added_it_whoever_has_changed_it():
    changes = [Replace(auction(100).but(name="one.auction")), Remove(Reaction, "one.auction")]
    assert points(position(Ruleset.load(*both(), plugin(reactions=changes))).apply("pass"))[0] == 10


def test_a_wrong_full_name_gets_a_suggestion():
    wrong = plugin(reactions=[Remove(Reaction, "tow.auction")])
    assert 'did you mean "two.auction"' in failure(PluginError, Ruleset.load, *both(), wrong)


def forest_ban(name):
    return plugin(placement=[Restriction(name, lambda game: game.me.board.forest, text="No forest.")])


def test_a_restriction_may_have_a_name_that_base_has_and_both_hold():
    rules, renamed = Ruleset.load(forest_ban("ground")), Ruleset.load(forest_ban("other"))
    assert legal(position(rules, **READY)) == legal(position(renamed, **READY))
    assert refusal(position(rules, **READY), "place hunt/fire d2 e2") == "house.ground"
    assert "Replace" in " ".join(check_ruleset(rules, games=1, positions=False).warnings)


def test_a_reading_changes_the_base_games_restriction_and_not_a_house_rules():
    rules = load(forest_ban("ground"), "readings", mountain_anywhere=True)
    assert refusal(position(rules, **READY), "place hunt/fire d2 e2") == "house.ground"


def test_the_kit_allows_for_a_score_with_the_name_of_the_base_games():
    rules = Ruleset.load(plugin(scoring=[Score("lower-total", lambda *_: 1)]))
    assert check_ruleset(rules, games=1, positions=False).games == 1


@pytest.mark.parametrize(
    "hooks",
    [
        {"scene_bonuses": [Bonus("camp", len)]},
        {"state": [Counter("steak")]},
        {"reactions": [Decision("drop", len, len, (range(2),))]},
        {"reactions": [auction(1), auction(2)]},
    ],
    ids=["a bonus", "a counter", "a decision", "twice in one plugin"],
)
def test_any_other_name_is_used_once(hooks):
    assert "choose another name" in failure(PluginError, Ruleset.load, "mountain-tiles", plugin(**hooks))
