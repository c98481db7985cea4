"""A game that was stored under one version of a plugin never opens silently under another."""

import pickle
import subprocess
import sys
import warnings

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from sapiens_rules import FormatError, IllegalActionError, Record, Ruleset, State, View
from sapiens_rules._model.errors import quote
from sapiens_rules.actions import Take, UseBonus
from sapiens_rules.plugin import About, Bonus, Option, Replace, Veto
from support import earning, failure, plugin

READERS = {
    "record": (lambda record: record.to_text(), Record.from_text),
    "save": (lambda record: record.state.to_json(), State.from_json),
    "view": (lambda record: record.state.view(0).to_json(), View.from_json),
}
VERSIONS = st.text("012.vV-rc+ ", min_size=1, max_size=6)
BOTH = 'stored under version "1.1" of house, and this is "2.2"'


def house(version, shelter=5, **hooks):
    camp = Replace(Bonus("camp", lambda game: game.gain(shelter=shelter)))
    return Ruleset.load(plugin(plugin=About("house", version), scene_bonuses=[camp], **hooks))


def game(rules):
    return Record.start(earning("camp", rules)).then("bonus camp")


@pytest.mark.parametrize("kind", READERS)
@given(VERSIONS, VERSIONS)
@example("v3.0", "v1.0")
@example("2.0", "2.0rc1")
@example("1.0", "1.0.0")
@example("1a", "1A")
def test_any_two_versions_that_differ_are_both_named(kind, old, new):
    assume(old != new)
    write, read = READERS[kind]
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            read(write(game(house(old))), house(new))
            (message,) = (str(warning.message) for warning in said)
        except FormatError as error:
            message = str(error)
    assert quote(old) in message
    assert new in message


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("version", ["1.0", "V2-Beta", " 1 ", 3])
def test_the_same_version_opens_without_a_warning(kind, version):
    write, read = READERS[kind]
    assert read(write(game(house(version))), house(version)).__class__ in (Record, State, View)


@pytest.mark.filterwarnings("ignore")
def test_every_error_that_may_follow_from_an_upgrade_names_both_versions():
    old = house("1.1", options=[Option("cold", 1)])
    text = game(old).then("take ritual/fire").then("pass").to_text()
    same_options = {"options": [Option("cold", 1)]}
    assert BOTH in failure(FormatError, Record.from_text, text, house("2.2"))
    assert BOTH in failure(FormatError, Record.from_text, text, house("2.2", options=[Option("cold", "a")]))
    assert BOTH in failure(
        FormatError, Record.from_text, text, Ruleset.load("readings", plugin(plugin=About("house", "2.2")))
    )
    claimed = text.replace("bonus camp", "bonus camp\n= p0 shelter 5")
    assert BOTH in failure(FormatError, Record.from_text, claimed, house("2.2", 1, **same_options))
    no_camp = house("2.2", actions=[Veto("no", UseBonus, lambda *_: "no")], **same_options)
    assert BOTH in failure(IllegalActionError, Record.from_text, text, no_camp)
    broken = house("2.2", None, actions=[Veto("no", Take, lambda *_: 1 / 0)], **same_options)
    assert BOTH in failure(Exception, Record.from_text, text, broken)


def test_a_pickle_is_warned_of_too(tmp_path, monkeypatch):
    source = """from sapiens_rules.plugin import About, hookimpl
@hookimpl
def sapiens_plugin():
    return About("house", "{}")
"""
    (tmp_path / "upgraded.py").write_text(source.format("1.1"))
    monkeypatch.syspath_prepend(tmp_path)
    stored = pickle.dumps(Record.start(Ruleset.load(__import__("upgraded")).new_game()))
    (tmp_path / "upgraded.py").write_text(source.format("2.2") + "\n")
    script = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    ran = subprocess.run([sys.executable, "-c", script], input=stored, cwd=tmp_path, capture_output=True)
    assert BOTH in ran.stderr.decode()
    assert ran.returncode == 0
