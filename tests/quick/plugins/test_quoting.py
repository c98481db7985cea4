"""An error about a house rule quotes the value at fault, and says what was wanted in its place."""

from pathlib import Path

import pytest

from house_rules import READY, gain, house
from sapiens_rules import PluginError, Ruleset, SetupError, events
from sapiens_rules.plugin import (
    Bonus,
    Cells,
    Decision,
    ExtraAction,
    Ground,
    Invariant,
    Option,
    Reaction,
    Remove,
    Replace,
    Requirement,
    Restriction,
    Reward,
    Scene,
    Setting,
    Tiles,
    Touching,
    TurnOrder,
    TurnStep,
    Veto,
    Winners,
    Word,
)
from sapiens_rules.testing import position
from support import failure, load, plugin


def nowhere(game):
    return Cells()


def assert_has(message, *parts):
    assert [part for part in parts if part not in message] == [], message


def test_only_text_is_taken_for_a_misspelt_pile():
    rules = house(actions=[ExtraAction("act", lambda game: game.gain(food=1, seat=7))])
    assert "POOL" not in failure(PluginError, position(rules, **READY).apply, "act")


def offering(choices, *takes):
    return {"actions": [ExtraAction("act", gain, choices=lambda game: choices, takes=takes)]}


IN_A_LISTING = {
    "a set": (offering({1}, range(2)), ["not a set"]),
    "a mapping": (offering({0: Cells(), 1: [7]}, Word.SEAT, Word.CELL), ["not [7]"]),
    "a word": (offering(["maybe"], ("yes", "no")), ['the choice "maybe"', "asks for: yes|no"]),
    "a number": (offering(["yes"], range(2)), ['the choice "yes"', "asks for: NUMBER"]),
    "a huge number": (offering([10**17], Word.NUMBER), [f"the choice {10**17}"]),
    "a holder": (offering(["heap"], Word.HOLDER), ['the choice "heap"']),
    "restricted cells": ({"placement": [Restriction("a", lambda game: [7])]}, ["Cells, not [7]"]),
    "cells by half": (
        {"placement": [Restriction("a", lambda game: {"kamp": Cells()})]},
        ['Restriction "a"', "not {'kamp'"],
    ),
    "required cells": (
        {"placement": [Requirement("a", lambda game: {"camp": [7]})]},
        ['Requirement "a"', "not {'camp': [7]}"],
    ),
    "touching cells": ({"placement": [Touching("a", lambda board, cell: [7])]}, ["Cells, not [7]"]),
    "an order": (
        {"turn": [Replace(TurnOrder("seat-order", lambda game: [0, 2]))]},
        ["seats from 0 to 1, not (0, 2)"],
    ),
    "an empty order": ({"turn": [Replace(TurnOrder("seat-order", lambda game: []))]}, ["not ()"]),
}


@pytest.mark.parametrize("name", IN_A_LISTING)
def test_in_a_listing(name):
    hooks, parts = IN_A_LISTING[name]
    assert_has(failure(PluginError, lambda: position(house(**hooks), **READY)), *parts)


def setting(name, value):
    return {"setup": [Replace(Setting(name, value))]}


AT_LOAD = {
    "a count": ({"tile_types": [Tiles("a", {"camp/camp": -7})]}, ["not -7"]),
    "a setting": (setting("pool_size", "big"), ['not "big"']),
    "a hand's size": (setting("hand_size", lambda seat, players: 100), ["2 players it gives [100, 100]"]),
    "teams": (setting("teams", (0, 1)), ["not (0, 1)"]),
    "a seat in two teams": (setting("teams", ((0, 1), (1,))), ["two teams: ((0, 1), (1,))"]),
    "a default": ({"options": [Option("a", 0.5)]}, ["not 0.5"]),
    "a bound": ({"options": [Option("a", 1, maximum="9")]}, ['must be numbers, not "9"']),
    "a slot": ({"actions": [Decision("a", gain, nowhere, (7,))]}, ["not 7"]),
    "a slot's words": ({"actions": [Decision("a", gain, nowhere, ((7,),))]}, ["holds words", "not (7,)"]),
    "a reason": ({"placement": [Requirement("a", nowhere, 7)]}, ["must be a sentence, not 7"]),
    "a requirement's placeholder": (
        {"placement": [Requirement("a", nowhere, "{half}")]},
        ['no placeholder named "half"'],
    ),
    "a reward's way": ({"placement": [Reward("a", gain, ways=("extnd",))]}, ['no way named "extnd"']),
    "a covered clause": ({"invariants": [Invariant("a", nowhere, ("X1",))]}, ['no clause named "X1"']),
    "a letter": ({"tile_types": [Ground("swamp", "w")]}, ['other than P, F, C, W, not "w"']),
    "an event": ({"reactions": [Reaction("a", "Placed", gain)]}, ["Answered and GameEnded", 'not "Placed"']),
    "a vetoed action": ({"actions": [Veto("a", "Place", nowhere)]}, ['not "Place"']),
    "an announced event": (
        {"turn": [TurnStep("a", announces=events.Placed)]},
        ["TurnStarted or TurnEnded, not <class"],
    ),
    "a second Winners": ({"scoring": [Winners("a", nowhere)]}, ['Replace or Wrap "top-score"']),
    "a removed Winners": ({"scoring": [Remove(Winners, "top-score")]}, ["use Replace"]),
    "no definition": ({"setup": [7]}, ["a list of SetupStep, Setting, or a Replace"]),
    "a change to nothing": (
        {"scene_bonuses": [Remove(Bonus, "kamp")]},
        ['no Bonus named "kamp"', '"camp"'],
    ),
    "a change to nothing of a plugin": ({"scene_bonuses": [Remove(Bonus, "base.kamp")]}, ['"base.camp"']),
}


@pytest.mark.parametrize("name", AT_LOAD)
def test_at_load(name):
    hooks, parts = AT_LOAD[name]
    assert_has(failure(PluginError, house, **hooks), 'plugin "house"', *parts)


def test_in_a_field():
    assert 'not "abc"' in failure(PluginError, Scene, "song", symbol="abc")
    assert 'not "camp"' in failure(PluginError, Restriction, "a", nowhere, halves="camp")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"size": "big"}, 'not "big"'),
        ({"size": 0}, "at least 1, not 0"),
        ({"size": 4}, "at most 3, not 4"),
        ({"key": "d"}, 'not "d"'),
        (["size"], "not ['size']"),
    ],
)
def test_in_an_options_value(options, words):
    own = plugin(options=[Option("size", 3, minimum=1, maximum=3), Option("key", "c", ("c", "g"))])
    assert words in failure(SetupError, Ruleset.load, own, options=options)


def test_in_an_options_name():
    assert 'no option named "cash_form"' in failure(PluginError, lambda: load().options["cash_form"])


def test_in_a_new_game():
    assert "players, not 7" in failure(SetupError, load().new_game, 7)
    assert 'not "seven"' in failure(SetupError, load().new_game, 2, "seven")


def test_in_a_plugins_name():
    assert "installed: base, double-tiles" in failure(PluginError, Ruleset.load, "xyzzy")
    assert "takes a file as a pathlib.Path" in failure(PluginError, Ruleset.load, "rule.py")
    assert 'the plugin file "absent.py"' in failure(PluginError, Ruleset.load, Path("absent.py"))
