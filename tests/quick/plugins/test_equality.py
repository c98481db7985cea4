"""Equal rulesets play the same, and so do their equal states."""

import dataclasses
import enum
import functools
import importlib
import operator
import pickle
import posixpath
import subprocess
import sys
import threading
from fractions import Fraction
from pathlib import Path
from types import MappingProxyType

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.vendor.pretty import pretty

import sapiens_base
from sapiens_rules import Cell, Cells, Record, Ruleset, State, Tile, View
from sapiens_rules._api import pickles
from sapiens_rules.plugin import (
    About,
    Bonus,
    Phrase,
    Replace,
    Score,
    Setting,
    TieBreak,
    Tiles,
    Wrap,
    hookimpl,
)
from sapiens_rules.testing import position
from support import EVERY_READING, EXAMPLES, HOUSE_RULES, PROMOS, plugin, texts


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
    pickles._built.clear()
    return pickle.loads(data)


def test_a_camp_that_gives_1_is_not_a_camp_that_gives_9():
    assert_unequal(camp(lambda game: game.gain(shelter=1)), camp(lambda game: game.gain(shelter=9)))
    assert_unequal(camp(lambda game: game.gain(shelter=1)), camp(lambda game: game.gain(food=1)))
    assert_equal(camp(lambda game: game.gain(shelter=1)), camp(lambda game: game.gain(shelter=1)))


def test_a_plugins_version_counts():
    one, same, other = (Ruleset.load(plugin(plugin=About(version=v))) for v in ("1", "1", "2"))
    assert_equal(one, same)
    assert_unequal(one, other)


PLAIN = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text(max_size=2)
    | st.binary(),
    lambda inner: st.tuples(inner, inner) | st.tuples(inner) | st.frozensets(st.integers(0, 3)),
    max_leaves=4,
)


@given(PLAIN, PLAIN)
def test_closures_over_plain_values_are_equal_just_when_the_values_are_the_same(one, other):
    assert closing_over(one) == closing_over(pickle.loads(pickle.dumps(one)))
    assert (closing_over(one) == closing_over(other)) is (one == other and repr(one) == repr(other))


@dataclasses.dataclass(frozen=True)
class Amount:
    number: int


@attrs.frozen
class Size:
    number: int


class Level(enum.Enum):
    LOW, HIGH = 1, 9


def times(factor, number):
    return factor * number


VALUES = {
    "an int and a bool": lambda n: {1: 1, 9: True}[n],
    "a range": range,
    "a cell": lambda n: Cell.at(n, 0),
    "cells": lambda n: Cells([Cell.at(n, 0)]),
    "a tile": lambda n: Tile("camp", f"half{n}"),
    "a phrase": lambda n: Phrase("a", "{n}", n=n),
    "a fraction": lambda n: Fraction(1, n),
    "a path": lambda n: Path(str(n)),
    "a frozen dataclass": Amount,
    "a frozen attrs class": Size,
    "an enum": Level,
    "a partial": lambda n: functools.partial(times, n),
    "a partial with a keyword": lambda n: functools.partial(times, number=n),
    "an itemgetter": operator.itemgetter,
    "a default": lambda n: lambda amount=n: amount,
    "a keyword default": lambda n: lambda *, amount=n: amount,
    "a cached function": lambda n: functools.cache(lambda: n),
    "a class": lambda n: type("Rule", (), {"amount": n}),
    "a property": lambda n: type("Rule", (), {"amount": property(lambda self: n)}),
    "a frozenset": lambda n: frozenset([n, "a", None]),
    "a function of Python's": {1: posixpath.basename, 9: posixpath.dirname}.get,
    "a built-in function": {1: min, 9: max}.get,
    "a class of Python's": {1: int, 9: float}.get,
    "a class of an installed library": {1: pytest.Item, 9: pytest.Collector}.get,
    "a function of an installed library": {1: pytest.approx, 9: pytest.warns}.get,
    "a module of Python's": {1: operator, 9: functools}.get,
    "a base class": lambda n: type("Rule", (type("Base", (), {"amount": n}),), {}),
    "a class that holds a list": lambda n: type("Rule", (), {"amounts": [n]}),
    "a static method": lambda n: type("Rule", (), {"amount": staticmethod(lambda: n)}),
    "a read-only mapping": lambda n: type("Rule", (), {"amounts": MappingProxyType({"camp": n})}),
    "a set": lambda n: type("Rule", (), {"amounts": {n, "a", None}}),
    "a kind of definition": lambda n: {1: Score, 9: TieBreak}[n]("a", times),
    "a definition": lambda n: Tiles("more", {"camp/hunt": n}),
}


@pytest.mark.parametrize("name", VALUES)
def test_a_closure_is_compared_by_its_value_when_that_is(name):
    one, same, other = (closing_over(VALUES[name](n)) for n in (1, 1, 9))
    assert one == same
    assert one != other


@pytest.mark.parametrize("make", [list, dict, set, object, threading.Lock, lambda: ([],), lambda: iter("a")])
def test_a_closure_over_anything_that_may_change_equals_only_its_own_load(make):
    rules = closing_over(make())
    assert_equal(rules, rules.new_game().rules)
    assert_unequal(rules, closing_over(make()))


def test_a_set_is_the_same_in_whatever_order_it_was_filled():
    one, other = frozenset([0, 8]), frozenset([8, 0])
    assert list(one) != list(other)
    assert closing_over(one) == closing_over(other)


def test_a_list_is_not_trusted_for_coming_after_a_class():
    assert closing_over((Amount, [])) != closing_over((Amount, []))


def test_a_value_that_cannot_be_read_equals_only_its_own_load():
    class Closed:
        def __hash__(self):
            return 0

        def __reduce_ex__(self, protocol):
            raise TypeError

    assert closing_over((Closed(), min)) != closing_over((Closed(), min))


def test_a_closure_may_have_a_cell_that_is_not_filled_yet():
    def load():
        rules = camp(lambda game: later)
        later = None
        return rules

    assert load() == load()


def test_a_closure_over_the_options_or_over_what_it_wraps_is_plain():
    class Richer:
        @hookimpl
        def sapiens_scene_bonuses(self, options):
            yield Wrap(
                Bonus,
                "camp",
                lambda old: old.but(effect=lambda game: old.effect(game).gain(food=options["cash_from"])),
            )

    assert_equal(Ruleset.load(Richer()), Ruleset.load(Richer()))


def test_values_nested_too_deeply_to_read_are_unequal():
    def nested(value):
        return functools.reduce(lambda inner, _: (inner,), range(5000), value)

    one, other = nested(1), nested(9)
    assert camp(lambda game, value=one: game) != camp(lambda game, value=other: game)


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


FILE = """
import dataclasses, functools, logging, os, re, threading
from sapiens_rules.plugin import Bonus, Replace, hookimpl
LOG, LOCK, WORD = logging.getLogger(__name__), threading.Lock(), re.compile("a")
TABLE = {"camp": [int(os.environ["CAMP"])]}
@dataclasses.dataclass
class Prize:
    size: int
@functools.cache
def amount():
    return LOG and LOCK and WORD and Prize(TABLE["camp"][0]).size
@hookimpl
def sapiens_scene_bonuses():
    extra = [0]
    yield Replace(Bonus("camp", lambda game: game.gain(shelter=amount() + extra[0] + globals()["MORE"])))
MORE = 0
"""


def test_a_file_is_compared_by_its_text_and_by_what_it_read_as_it_ran(tmp_path, monkeypatch):
    (file := tmp_path / "rule.py").write_text(FILE)
    monkeypatch.setenv("CAMP", "1")
    rules = Ruleset.load(file)
    assert_equal(rules, Ruleset.load(file))
    monkeypatch.setenv("CAMP", "9")
    assert_unequal(rules, Ruleset.load(file))
    monkeypatch.setenv("CAMP", "1")
    file.write_text(FILE.replace("MORE = 0", "MORE = 8"))
    assert_unequal(rules, Ruleset.load(file))
    assert_equal(rules, rebuilt(rules))


def test_a_helper_module_that_is_edited_and_reloaded_counts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "camp_helper.py").write_text("AMOUNT = 1")
    helper = importlib.import_module("camp_helper")
    monkeypatch.setitem(sys.modules, "camp_helper", helper)

    def load():
        return camp(lambda game: game.gain(shelter=helper.AMOUNT))

    before = load()
    assert before == load()
    (tmp_path / "camp_helper.py").write_text("AMOUNT = 99")
    importlib.reload(helper)
    assert before != load()


def test_a_change_to_an_installed_plugins_code_counts(monkeypatch):
    before = Ruleset.load()
    monkeypatch.setattr(sapiens_base._bonuses, "steak_food", lambda steaks: 99)
    assert_unequal(before, Ruleset.load())


@pytest.mark.parametrize("kind", [Path, str])
def test_the_contents_of_a_plugins_components_count(tmp_path, kind):
    stock = Path(sapiens_base.__file__).with_name("stock.toml").read_text("utf-8")
    (file := tmp_path / "box.toml").write_text(stock, "utf-8")
    box = plugin(setup=[Replace(Setting("components", kind(file)))])
    before = Ruleset.load(box)
    assert before == Ruleset.load(box)
    file.write_text(stock.replace("P1", "P9"), "utf-8")
    assert before != Ruleset.load(box)
    file.unlink()
    assert before != Ruleset.load(box)


class Counting:
    """A plugin that holds data of its own, and changes it."""

    def __init__(self, amount):
        self.amount, self.calls = amount, []

    @hookimpl
    def sapiens_scene_bonuses(self):
        yield Replace(Bonus("camp", lambda game: game.gain(shelter=self.amount)))


def test_a_pickle_of_rules_that_equal_no_other_load_still_equals_them():
    rules = Ruleset.load(thing := Counting(1))
    assert_unequal(rules, Ruleset.load(Counting(9)))
    thing.calls.append("changed since")
    assert_equal(rules, rebuilt(rules))
    assert rebuilt(rules.new_game(seed=1)) == rules.new_game(seed=1)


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
