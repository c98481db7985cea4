"""Plugins as other people package, reload and write them."""

import dataclasses
import importlib
import os
import sys
import zipfile

import attrs
import pytest

from sapiens_rules import PluginError, Ruleset, SetupError, State
from sapiens_rules.plugin import About, Counter, hookimpl
from sapiens_rules.testing import play, position
from support import failure, load, plugin, points

CAMP = """
from sapiens_rules.plugin import Bonus, Replace, hookimpl
class Rule:
    @hookimpl
    def sapiens_scene_bonuses(self):
        yield Replace(Bonus("camp", lambda game: game.gain(shelter={shelter})))
rule = Rule()
"""


def camp_pays(state):
    return points(play(state, "token camp"))[1]


def holding_camp(rules):
    return position(rules, tiles=["camp/hunt b2 c2"], hand=["hunt/fire"], held=["camp"])


@pytest.fixture
def install(tmp_path, monkeypatch):
    def put(target="odd_rule:rule", name="odd_rule", zipped=False):
        contents = {
            "odd_rule.py": CAMP.format(shelter=5),
            f"{name}-1.5.dist-info/METADATA": f"Name: {name}\nVersion: 1.5\n",
            f"{name}-1.5.dist-info/entry_points.txt": f"[sapiens_rules]\nodd = {target}\n",
        }
        with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
            for path, text in contents.items():
                archive.writestr(path, text)
            if not zipped:
                archive.extractall(tmp_path)
        monkeypatch.syspath_prepend(tmp_path / "all.zip" if zipped else tmp_path)

    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield put
    sys.modules.pop("odd_rule", None)


@pytest.mark.parametrize(
    "how",
    [
        {"target": "odd_rule:rule [extra]"},
        {"target": "odd_rule:Rule"},
        {"zipped": True},
        {"name": "my.odd.rule"},
    ],
    ids=str,
)
def test_an_entry_point_of_any_kind(install, how):
    install(**how)
    rules = Ruleset.load("odd")
    assert (rules.plugins["odd"], camp_pays(holding_camp(rules))) == ("1.5", 5)


def test_a_save_plays_by_the_code_that_was_reloaded(install, tmp_path):
    install()
    save = holding_camp(Ruleset.load("odd")).to_json()
    assert camp_pays(State.from_json(save)) == 5
    (tmp_path / "odd_rule.py").write_text(CAMP.format(shelter=11))
    importlib.reload(sys.modules["odd_rule"])
    assert camp_pays(State.from_json(save)) == 11


@pytest.mark.parametrize("decorator", [dataclasses.dataclass, attrs.define, attrs.frozen])
def test_a_plugin_may_be_an_instance_of_a_data_class(decorator):
    @decorator
    class Gold:
        name: str

        @hookimpl
        def sapiens_state(self):
            yield Counter(self.name)

    assert position(Ruleset.load(Gold("gold")), counters={"gold": 2}).players[0].counter("gold") == 2


def test_hooks_with_a_specname_run_once_in_the_order_of_their_names():
    calls = []

    class Twice:
        @hookimpl(specname="sapiens_state")
        def second(self):
            calls.append("second")

        @hookimpl(specname="sapiens_state")
        def first(self):
            calls.append("first")
            yield Counter("a")

        @hookimpl(specname="sapiens_state")
        def third(self):
            yield Counter("b")

    assert list(Ruleset.load(Twice())._rules.counters) == ["steak", "a", "b"]
    assert sorted(calls) == ["first", "second"]


def test_a_requirement_that_comes_later_is_warned_of():
    with pytest.warns(UserWarning, match='in the order "double-tiles", "house"'):
        Ruleset.load(plugin(plugin=About(requires=("double-tiles",))), "double-tiles")


@pytest.mark.parametrize("start", ["", "\ufeff", "\n", "# Title\n"])
def test_a_rulebook_may_begin_with_a_clause(start, tmp_path):
    (tmp_path / "rules.md").write_text(f"{start}- **X1** One.\n- **X2: Two** Two.\n", "utf-8")
    rules = Ruleset.load(plugin(plugin=About(rulebook=tmp_path / "rules.md")))
    assert (rules.clause("X1"), rules.rule("X2").title) == ("One.", "Two")


def test_a_misspelt_option_is_a_key_error_with_the_cure():
    assert 'did you mean "cash_from"' in failure(KeyError, load().options.__getitem__, "cash_form")


def test_loading_shipped_plugins_again_reuses_the_rules():
    assert Ruleset.load("double-tiles")._rules is Ruleset.load("double-tiles")._rules
    assert Ruleset.load(options={"cash_from": 1}).options["cash_from"] == 1
    assert "expected a whole number" in failure(SetupError, Ruleset.load, options={"cash_from": True})
    assert "expected a whole number" in failure(SetupError, Ruleset.load, options={"cash_from": [1]})


def test_another_plugins_hooks_run_at_every_load(install, tmp_path, monkeypatch):
    install()
    (tmp_path / "odd_rule.py").write_text(
        CAMP.replace("game: game.gain(shelter={shelter})", "game, n=AMOUNT: game.gain(shelter=n)")
        + "AMOUNT = 5"
    )
    assert camp_pays(holding_camp(Ruleset.load("odd"))) == 5
    monkeypatch.setattr("odd_rule.AMOUNT", 7)
    assert camp_pays(holding_camp(Ruleset.load("odd"))) == 7


def test_a_plugin_that_is_installed_after_a_load_is_found(install, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    os.utime(tmp_path, (0, 0))
    assert "no plugin named" in failure(PluginError, Ruleset.load, "odd")
    with monkeypatch.context() as patch:
        patch.setattr(monkeypatch, "syspath_prepend", lambda _: importlib.invalidate_caches())
        install()
    assert "odd" in Ruleset.load("odd").plugins
