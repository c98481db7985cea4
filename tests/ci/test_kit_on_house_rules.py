"""The kit passes the shipped rules, each example, and house rules that bend one rule far."""

from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test

import corners
import lake
import last_goes_first
from house_rules import EVENTS, READY, TURN, asking, house, skipping
from sapiens_rules import Record, Ruleset, State
from sapiens_rules.plugin import (
    Restriction,
    Touching,
    Wrap,
)
from sapiens_rules.testing import (
    check_ruleset,
    machine_for,
    play,
    position,
    refusal,
    strategies,
)
from support import (
    EVERY_READING,
    EXAMPLES,
    HOUSE_RULES,
    PROMOS,
    examples,
    load,
    plugin,
    random_record,
)


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_each_passes_the_kit_saves_draws_and_plays_in_demo(name, cli):
    rules = load(EXAMPLES / f"{name}.py")
    assert check_ruleset(rules, games=4).games == 4
    record = random_record(rules, min(rules.player_counts), moves=30)
    assert Record.from_text(record.to_text(), rules) == record
    assert State.from_json(record.state.to_json(), rules) == record.state
    assert ElementTree.fromstring(record.state.to_svg()).get("aria-label")
    ran = cli("demo", "--seed=1", "--plugin", EXAMPLES / f"{name}.py")
    assert (ran.status, ran.out.splitlines()[-1][:9]) == (0, "Game over")


RULES = strategies.rulesets(optional=PROMOS)


SEEDS = st.integers(0, 2**32)


MIXES = [(), PROMOS[:1], PROMOS[1:], PROMOS, PROMOS[::-1]]


@pytest.mark.parametrize("preset", ["standard", "tabletop"])
@pytest.mark.parametrize("plugins", MIXES, ids="+".join)
def test_the_invariants_hold_under_each_preset(plugins, preset):
    assert check_ruleset(load(*plugins, preset=preset), games=6, seed=len(plugins)).decisions > 100


@settings(max_examples=examples(12))
@given(RULES, SEEDS)
def test_the_invariants_hold_under_mixed_options(rules, seed):
    assert check_ruleset(rules, games=2, seed=seed).games == 2


def test_the_state_machine_finds_no_fault():
    run_state_machine_as_test(machine_for(load(*PROMOS)), settings=settings(max_examples=15))


def both(option, *plugins):
    """The rules at the default, and with the other value."""
    return load(*plugins, "readings"), load(*plugins, "readings", **{option: EVERY_READING[option]})


@pytest.mark.parametrize("option", EVERY_READING)
def test_each_reading_passes_the_kit(option):
    assert check_ruleset(both(option, *PROMOS)[1], games=4).set_aside == {}


@pytest.mark.parametrize(
    "plugins", [("readings",), ("readings", *PROMOS), (*PROMOS, "readings")], ids="+".join
)
def test_all_pass_together_in_any_order(plugins):
    assert check_ruleset(load(*plugins, preset="tabletop", **EVERY_READING), games=6).set_aside == {}


HARD_CORNERS = plugin("hard", placement=[Touching("hard", corners.diagonal)])


@pytest.mark.parametrize("rule", [corners, lake, HARD_CORNERS], ids=["corners", "lake", "hard"])
@pytest.mark.parametrize("options", [{}, EVERY_READING], ids=["usual", "readings"])
def test_every_shipped_invariant_allows_for_it(rule, options):
    report = check_ruleset(load(*PROMOS, "readings", rule, **options), games=examples(5))
    assert [warning for warning in report.warnings if "Touching" in warning] == []


@pytest.mark.parametrize(
    "others", [(), (skipping(2),), (last_goes_first,)], ids=["usual", "skipping", "ordered"]
)
def test_the_invariants_allow_for_answers_between_rounds(others):
    assert check_ruleset(Ruleset.load(asking(*EVENTS), *others), games=examples(5)).reached["nod"]


LIFTS = {
    "ground": ({}, "place hunt/fire d2 d1", "P1"),
    "free-cells": ({"pieces": {"e2": "bear"}}, TURN[0], "P2"),
    "clear-of-abandoned": ({"abandoned": ["camp/fire e3 e4"]}, TURN[0], "P4"),
    "tokens-match": (
        {"tiles": ["camp/hunt b3 c3"], "unclaimed": {"c5": "camp"}},
        "place hunt/fire c4 c5",
        "P5",
    ),
    "halves-match": ({}, "place hunt/fire c3 b3", "P6"),
}


@pytest.mark.parametrize("name", LIFTS)
def test_each_restriction_can_be_lifted_under_a_condition(name):
    keys, move, clause = LIFTS[name]
    rich = Wrap(Restriction, name, lambda old: old.but(unless=lambda game, half, cell: game.me.food > 9))
    rules = house(placement=[rich])
    assert refusal(position(load(), **READY | keys, food=10), move) == clause
    assert refusal(position(rules, **READY | keys), move)
    after = play(position(rules, **READY | keys, food=10), move)
    assert State.from_json(after.to_json(), rules) == after
    assert check_ruleset(rules, games=4).allowed_for
