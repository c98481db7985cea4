"""What a player reads of a rule stays true when plugins change it."""

import pytest

import big_hands
import blind_refill
import camp_two
import corners
import dice_hunt
import hidden_hands
import leftovers
import scout
import teams
from house_rules import gain
from sapiens_rules import Narrator, PluginError, Ruleset
from sapiens_rules.plugin import (
    Bonus,
    Half,
    MarkerKind,
    Option,
    Remove,
    Replace,
    Score,
    Setting,
    Token,
    Touching,
    TurnStep,
    UsualAction,
    Wrap,
)
from support import failure, load, plugin

pytestmark = pytest.mark.filterwarnings("ignore:.*erases")


def wrapping(name="more", text="Camp gives 1 food too."):
    wrap = Wrap(Bonus, "camp", lambda old: old.but(effect=lambda game: gain(old.effect(game)), text=text))
    return plugin(name, scene_bonuses=[wrap])


def replacing(text):
    return plugin(scene_bonuses=[Replace(Bonus("camp", gain, text=text))])


def text(clause, *plugins):
    return Ruleset.load(*plugins).rule(clause).text


def test_a_wrap_adds_to_the_text():
    assert text("B2", wrapping()) == "Camp gives 3 shelter. However: Camp gives 1 food too."


def test_a_replace_takes_its_place():
    assert text("B2", replacing("Camp gives 1 food.")) == "Camp gives 1 food."
    assert text("B2", replacing("")).startswith("This rule does not hold as written.")


def test_a_wrap_that_restates_the_rule_takes_its_place():
    assert text("B7", hidden_hands) == "Water swaps a tile of the hand with a different one in the pool."


SUM = Replace(Score("lower-total", lambda game, seat: 0, text="Each player scores both totals."))


@pytest.mark.parametrize(
    ("clause", "plugins", "gone", "kept"),
    [
        ("T3", [big_hands], "hold 4", "A hand has 5 tiles."),
        ("T1", [big_hands], "back to 5", "The pool has 6 tiles."),
        ("S3", [big_hands], "4", "A hand has 5 tiles. The pool has 6 tiles."),
        ("T3", [blind_refill], "from the pool", "After the discard"),
        ("K2", [dice_hunt], "removes", "A token gives the bonus"),
        ("S4", [hidden_hands], "Only the order", "Only its owner sees a hand."),
        ("K2", [camp_two], "3 shelter", "A token gives the bonus"),
        ("E2", [teams], "highest score", "whichever is lower. The team whose"),
        ("E2", [plugin(scoring=[SUM])], "lower", "both totals. The highest score wins"),
        ("E2", [teams, plugin(scoring=[SUM])], "lower", "more wins. Each player scores both totals."),
    ],
)
def test_a_replaced_part_of_a_clause_is_not_shown_beside_its_replacement(clause, plugins, gone, kept):
    said = text(clause, *plugins)
    assert kept in said
    assert gone not in said
    assert "However" not in said


def test_an_options_own_wording_does_not_hide_a_house_rule():
    wording = plugin("wording", options=[Option("short", False, rewrites={"T3": "Refill."})])
    assert load(wording, big_hands, short=True).rule("T3").text == "Refill. However: A hand has 5 tiles."


def test_an_option_still_adds_to_a_clause_that_has_lost_a_part():
    hand = plugin(setup=[Replace(Setting("hand_size", 5, text="A hand has 5 tiles."))])
    assert "A hand has 5 tiles. Before that, 12" in load(hand, remove_tiles=True).rule("S3").text


@pytest.mark.parametrize("field", [{"remainder": {"Z9": "text"}}, {"explained_with": "Z9"}])
def test_a_remainder_or_a_topic_names_a_clause_that_exists(field):
    odd = plugin(scene_bonuses=[Replace(Bonus("camp", gain, **field))])
    assert 'no clause named "Z9"' in failure(PluginError, Ruleset.load, odd)


def test_a_wrap_with_no_text_reads_as_the_rule_that_it_changes():
    assert (
        text("more.camp", wrapping(text=""))
        == "Camp gives 3 shelter. However: The plugin more changes its camp."
    )


def test_a_house_rules_own_clause_follows_later_changes():
    assert (
        text("camp-two.camp", camp_two, wrapping()) == "Camp gives 2 shelter. However: Camp gives 1 food too."
    )
    assert text("camp-two.camp", camp_two, replacing("Camp gives 1 food.")) == "Camp gives 1 food."
    gone = plugin(scene_bonuses=[Remove(Bonus, "camp")])
    assert "2 shelter" not in text("camp-two.camp", camp_two, gone)


@pytest.mark.parametrize("clause", ["B2", "more.camp"])
def test_a_change_that_was_erased_is_not_mentioned(clause):
    rule = Ruleset.load(wrapping(), camp_two).rule(clause)
    assert rule.text.endswith("Camp gives 2 shelter.")
    assert "food too" not in rule.text
    assert rule.changed_by == ("plugin camp-two",)


@pytest.mark.parametrize(
    ("rule", "clauses"),
    [
        (camp_two, ["B2", "K2"]),
        (big_hands, ["S3", "T1", "T3"]),
        (hidden_hands, ["S4", "B7", "B8"]),
        (corners, ["C6"]),
        (leftovers, ["E2"]),
        (plugin(scene_bonuses=[Token("camp", gain)]), ["K2"]),
        (plugin(state=[Replace(MarkerKind("plain", 5))]), ["C4", "B8"]),
        (plugin(turn=[Remove(TurnStep, "token")]), ["T1", "K1"]),
        (plugin(turn=[Wrap(UsualAction, "abandon", lambda old: old.but(effect=gain))]), ["A1", "A2"]),
        (plugin(tile_types=[Replace(Half("mountain"))]), ["M4", "M5", "M6"]),
    ],
)
def test_every_clause_that_states_something_of_a_changed_definition_says_so(rule, clauses):
    rules = Ruleset.load("mountain-tiles", rule)
    assert [clause for clause in rules.clauses if rules.rule(clause).changed_by] == clauses


def test_a_definition_with_no_text_adds_nothing_to_a_clause_that_has_one():
    assert text("scout.scout", scout).startswith("Once a game")


def test_a_reading_is_set_against_the_rule_in_each_language():
    rules = load("readings", token_rescues=True)
    assert " However: With `token_rescues`" in rules.rule("A1").text
    assert "。ただし、" in Narrator(rules, "ja").say(rules.rule("A1").text)


def test_a_definition_is_stated_only_in_clauses_that_exist():
    odd = plugin(scene_bonuses=[Replace(Bonus("camp", gain, stated_in=("Z9",)))])
    assert 'no clause named "Z9"' in failure(PluginError, Ruleset.load, odd)


def changing(name, kind, target, text, **fields):
    return plugin(name, placement=[Wrap(kind, target, lambda old: old.but(**fields, text=text))])


def test_a_change_that_a_later_one_leaves_alone_is_still_mentioned():
    soft = changing("soft", Touching, "edges", "Nothing clashes.", clashes=False)
    rows = changing("rows", Touching, "edges", "Only corners touch.", cells=corners.diagonal)
    assert text("C6", soft, rows).endswith("However: Nothing clashes. However: Only corners touch.")
    assert "also touch at a corner" in text("C6", corners, rows)
