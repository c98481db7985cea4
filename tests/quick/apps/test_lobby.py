"""Listing the installed plugins, and building rules from what a player chose."""

import json

import pytest

from sapiens_rules import FormatError, MissingPluginError, OptionInfo, PluginError, Ruleset, SetupError
from sapiens_rules.plugin import Option
from support import EXAMPLES, failure, load, plugin

WINTER = '''"""Winter is `cold`
(B2).

More for authors.
"""
from sapiens_rules.plugin import About, Option, hookimpl
sapiens_plugin = hookimpl(lambda: About(version="2", requires=("double-tiles",)))
sapiens_options = hookimpl(lambda: [Option("cold", 1, minimum=0, maximum=20, text="What it costs.")])
'''


@pytest.fixture
def listed(tmp_path, monkeypatch):
    (info := tmp_path / "extra-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: extra\nVersion: 1")
    (info / "entry_points.txt").write_text("[sapiens_rules]\nabsent = no_such_module\ncold = cold_winter")
    (tmp_path / "cold_winter.py").write_text(WINTER)
    monkeypatch.syspath_prepend(tmp_path)
    return {info.name: info for info in Ruleset.available()}


def test_a_plugin_is_listed_with_its_own_options(listed):
    assert listed["cold"].version == "2"
    assert listed["cold"].description == "Winter is cold."
    assert listed["cold"].requires == ("double-tiles",)
    assert listed["cold"].options == (OptionInfo("cold", "integer", 1, (), 0, 20, {}, "What it costs."),)
    assert [option.name for option in listed["base"].options] == list(load().options)


def test_a_broken_plugin_is_listed_with_its_error(listed):
    assert "No module named 'no_such_module'" in listed["absent"].error
    assert listed["base"].error is None


def test_the_command_prints_the_same(listed, cli):
    assert json.loads(cli("plugins", "--json").out) == [info.to_dict() for info in listed.values()]


def test_descriptions_come_in_a_language():
    for info in Ruleset.available("ja"):
        assert not any(thing.description.isascii() for thing in (info, *info.options))


def test_a_maximum_is_allowed_and_more_is_not():
    house = plugin(options=[Option("cold", 1, maximum=20)])
    assert Ruleset.load(house, options={"cold": 20}).options["cold"] == 20
    assert "option cold: expected at most 20, not 21" in failure(
        SetupError, Ruleset.load, house, options={"cold": 21}
    )


@pytest.mark.parametrize(("maximum", "problem"), [(0, "at most 0, not 1"), ("9", "must be numbers")])
def test_a_bad_maximum_is_the_plugins_fault(maximum, problem):
    assert problem in failure(PluginError, Ruleset.load, plugin(options=[Option("a", 1, maximum=maximum)]))


def test_a_mapping_gives_what_a_rules_file_gives(tmp_path):
    chosen = {"plugins": ["readings"], "preset": "tabletop", "options": {"bonus_per": "edge"}}
    (file := tmp_path / "rules.json").write_text(json.dumps(chosen))
    assert Ruleset.from_dict(chosen) == Ruleset.read(file) != load()


@pytest.mark.parametrize(
    ("chosen", "kind", "problem"),
    [
        ({"plugins": ["rule.py"]}, MissingPluginError, 'no plugin named "rule.py"'),
        ({"components": "box.toml"}, FormatError, "only a rules file can name a file"),
        ({"options": {"cash_from": 0}}, FormatError, "expected at least 1"),
        ({"cash_from": 1}, FormatError, "an option goes under"),
        (["base"], FormatError, "expected a table"),
    ],
)
def test_a_bad_mapping_names_the_cause(chosen, kind, problem):
    assert problem in failure(kind, Ruleset.from_dict, chosen)


def test_a_plugin_that_is_not_installed_can_be_offered_too():
    *installed, dice, missing = Ruleset.available(also=[EXAMPLES / "dice_hunt.py", EXAMPLES / "none.py"])
    assert tuple(installed) == Ruleset.available()
    assert (dice.name, [option.name for option in dice.options]) == ("dice-hunt", ["hunt_die"])
    assert "cannot read the plugin file" in missing.error
