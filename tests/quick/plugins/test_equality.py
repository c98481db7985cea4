"""Equal rulesets play the same, and so do their equal states."""

import importlib
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis.vendor.pretty import pretty

import sapiens_base
from sapiens_rules import Record, Ruleset, State, View
from sapiens_rules._formats import pickles
from sapiens_rules.plugin import (
    Bonus,
    Replace,
    hookimpl,
)
from sapiens_rules.testing import position
from support import EVERY_READING, EXAMPLES, HOUSE_RULES, PROMOS, earning, plugin, texts


def camp(effect):
    return Ruleset.load(plugin(scene_bonuses=[Replace(Bonus("camp", effect))]))


def closing_over(value):
    return camp(lambda game: game.gain(shelter=len(str(value))))


def moments(rules):
    state = rules.new_game(2, 1)
    return rules, state, state.view(0), state.key, Record.start(state)


def assert_equal(one, other):
    for mine, theirs in zip(moments(one), moments(other), strict=True):
        assert mine == theirs
        assert hash(mine) == hash(theirs)


def assert_unequal(one, other):
    for mine, theirs in zip(moments(one), moments(other), strict=True):
        assert mine != theirs


def rebuilt(thing):
    """As a process that has never seen its rules would unpickle it."""
    data = pickle.dumps(thing)
    pickles._by_token.clear()
    return pickle.loads(data)


class Camp:
    def __init__(self, amount):
        self.amount = amount

    @hookimpl
    def sapiens_scene_bonuses(self):
        yield Replace(Bonus("camp", lambda game: game.gain(shelter=self.amount)))


def test_a_plugin_object_equals_only_its_own_load():
    rules = Ruleset.load(thing := Camp(1))
    assert_equal(rules, rules.new_game().rules)
    assert_unequal(rules, Ruleset.load(thing))
    assert_unequal(rules, Ruleset.load(Camp(9)))


def test_the_pickle_of_a_plugin_object_is_the_same_load():
    rules = Ruleset.load(Camp(1))
    assert_equal(rules, rebuilt(rules))
    assert rebuilt(rules.new_game(seed=1)) == rules.new_game(seed=1)


def test_a_load_does_not_look_at_what_a_plugin_holds():
    class Closed:
        def __reduce_ex__(self, protocol):
            looks.append(protocol)

    looks = []
    closing_over(Closed())
    assert looks == []


CAMP_TWO = (EXAMPLES / "camp_two.py").read_text("utf-8")


def test_a_file_is_compared_by_its_name_and_its_text(tmp_path):
    def loaded(name, text):
        (file := tmp_path / name).parent.mkdir(exist_ok=True)
        file.write_text(text)
        return Ruleset.load(file)

    rules = loaded("rule.py", CAMP_TWO)
    assert_equal(rules, loaded("elsewhere/rule.py", CAMP_TWO))
    assert_unequal(rules, loaded("other.py", CAMP_TWO))
    assert_unequal(rules, loaded("rule.py", CAMP_TWO.replace("shelter=2", "shelter=9")))
    assert_equal(rules, rebuilt(rules))


@pytest.mark.parametrize(
    ("hook", "values"),
    [
        ("plugin(): return About(version=VALUE)", "12"),
        ("setup(): yield Replace(Setting('hand_size', int(VALUE)))", "35"),
        ("setup(): yield Replace(Setting('components', VALUE))", ("a.toml", "b.toml")),
    ],
    ids=["a version", "a plain value", "components"],
)
def test_what_a_file_reads_from_elsewhere_counts_if_it_is(hook, values, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stock = Path(sapiens_base.__file__).with_name("stock.toml").read_text("utf-8")
    Path("a.toml").write_text(stock, "utf-8")
    Path("b.toml").write_text(stock.replace("P1", "P9"), "utf-8")
    head = "import os\nfrom sapiens_rules.plugin import *\nVALUE = os.environ['VALUE']\n@hookimpl\n"
    Path("rule.py").write_text(f"{head}def sapiens_{hook}")

    def loaded(value):
        monkeypatch.setenv("VALUE", value)
        return Ruleset.load(Path("rule.py"))

    assert loaded(values[0]) == loaded(values[0]) != loaded(values[1])


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A plugin whose amount is in another file of its package."""
    (tmp_path / "camps").mkdir()
    (tmp_path / "camps" / "amount.py").write_text("CAMP = 1")
    source = CAMP_TWO.replace("shelter=2", "shelter=amount.CAMP") + "from . import amount"
    (tmp_path / "camps" / "__init__.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("camps")
    del sys.modules["camps"], sys.modules["camps.amount"]


def test_each_file_of_a_package_counts(package):
    before = Ruleset.load(package)
    assert before == Ruleset.load(importlib.reload(package))
    Path(package.amount.__file__).write_text("CAMP = 9")
    importlib.reload(package.amount)
    importlib.reload(package)
    assert before != Ruleset.load(package) == Ruleset.load(package)


def test_code_that_was_edited_and_not_imported_again_is_not_taken_for_the_new_code(package):
    Ruleset.load(package)
    Path(package.amount.__file__).write_text("CAMP = 9")
    stale = Ruleset.load(package)
    importlib.reload(package.amount)
    assert stale != Ruleset.load(package)


def test_a_pickle_plays_by_the_code_that_was_reloaded(package):
    data = pickle.dumps(Ruleset.load(package))
    file = Path(package.__file__)
    file.write_text(file.read_text().replace("amount.CAMP", "7"))
    importlib.reload(package)
    assert earning("camp", pickle.loads(data)).apply("bonus camp").players[0].shelter == 7


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_an_unchanged_file_or_module_gives_equal_rules_even_after_a_game(name):
    for source in EXAMPLES / f"{name}.py", importlib.import_module(name):
        rules = Ruleset.load(source)
        state = rules.new_game(seed=0)
        for _ in range(30):
            state = state.apply(state.legal_actions()[0])
        assert rules == Ruleset.load(source) == rebuilt(rules)


def test_installed_plugins_give_equal_rules():
    def load():
        return Ruleset.load(*PROMOS, "readings", options=EVERY_READING)

    assert_equal(load(), load())
    assert_equal(load(), rebuilt(load()))
    assert_equal(Ruleset.load(), Ruleset.load(sapiens_base))


def test_a_pickle_equals_a_fresh_load_in_another_process():
    code = "import pickle, sys, pathlib; from sapiens_rules import Ruleset\n"
    code += "print(pickle.load(sys.stdin.buffer) == Ruleset.load('double-tiles', pathlib.Path(sys.argv[1])))"
    data = pickle.dumps(Ruleset.load("double-tiles", file := EXAMPLES / "scout.py"))
    assert subprocess.check_output([sys.executable, "-c", code, file], input=data).strip() == b"True"


def test_stored_files_find_their_rules_by_name_and_options():
    state, other = closing_over(1).new_game(2, 1), closing_over(1000)
    assert State.from_json(state.to_json(), other) == other.new_game(2, 1)
    assert View.from_json(state.view(0).to_json(), other).rules == other
    assert Record.from_text(Record.start(state).to_text(), other).state.rules == other


def test_a_player_pickles_whole_and_hashes_by_value():
    keys = {"pieces": {"e4": "bear", "b4": "bear"}, "unclaimed": {"c5": "fire", "a1": "hunt"}}
    player = position(**keys, tiles=["camp/hunt b2 c2"], counters={"steak": 2}).players[0]
    again = pickle.loads(pickle.dumps(player))
    assert again == player
    assert hash(again) == hash(player) != hash(position().players[0])
    assert texts(again.pieces) == ["b4", "e4"]
    assert pretty(again) == repr(player)
