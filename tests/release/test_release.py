"""The two promises: what a release did, this commit does, and what it stored, this commit opens."""

import gzip
import json
import pickle
import subprocess
import sys
from functools import cache

import attrs
import pytest

import observe
import stored
import surface
from sapiens_rules import Narrator, Record, Ruleset, State, View
from sapiens_rules.plugin import About
from sapiens_rules.testing import play
from support import plugin

VERSIONS = sorted(folder.name for folder in observe.HERE.glob("[0-9]*"))
each_release = pytest.mark.parametrize("version", VERSIONS)
each_later_release = pytest.mark.parametrize("version", VERSIONS[1:])


@cache
def pinned(version, name):
    return json.loads(gzip.decompress((observe.HERE / version / f"{name}.json.gz").read_bytes()))


def each(name):
    return pytest.mark.parametrize(
        ("version", "name"), [(v, key) for v in VERSIONS for key in pinned(v, name)]
    )


@pytest.fixture(scope="module")
def releases(tmp_path_factory):
    return {
        v: observe.Release(v, **pinned(v, "vocabulary"), folder=tmp_path_factory.mktemp(v)) for v in VERSIONS
    }


@pytest.fixture
def release(releases, version):
    return releases[version]


def departures(then, now):
    """The first state at which each aspect differs."""
    return {
        aspect: next(
            n for n, (a, b) in enumerate(zip([*old, ""], [*now[aspect], "."], strict=False)) if a != b
        )
        for aspect, old in then.items()
        if old != now[aspect]
    }


@pytest.mark.parametrize("name", dict.fromkeys(name for v in VERSIONS for name in pinned(v, "behaviour")))
def test_a_game_goes_as_it_did(releases, name):
    rules, number = name.split()
    for version, release in releases.items():
        if then := pinned(version, "behaviour").get(name):
            assert departures(then, observe.behaviour(release, rules, int(number))) == {}, version


@each("within")
def test_a_plugins_functions_see_the_same_within_an_action(release, name):
    assert departures(pinned(release.version, "within")[name], observe.within_actions(release, name)) == {}


@each("pettingzoo")
def test_pettingzoos_numbers_and_observations_are_the_same(release, name):
    assert departures(pinned(release.version, "pettingzoo")[name], observe.pettingzoo(release, name)) == {}


@each("texts")
def test_stored_records_saves_views_and_positions_open_whole(release, name):
    texts, record = pinned(release.version, "texts")[name], observe.game(release, name, 0)
    rules, states = observe.ruleset(release, name), list(record.states[7::23])
    assert Record.from_text(texts["record"], rules) == record
    assert [State.from_json(text, rules) for text in texts["saves"]] == states
    assert [View.from_json(text, rules) for text in texts["views"]] == [state.view(0) for state in states]
    assert [rules.from_position(position) for position in texts["positions"]] == states


def whole(record):
    return record.actions, record.names, record.at_table, record.forfeit, record.facts, record.comments


@each_later_release
def test_records_with_notes_and_at_a_table_open_whole(release):
    for at_table, text in zip((False, True), pinned(release.version, "files")["records"], strict=True):
        record, expected = Record.from_text(text), stored.noted_record(release, at_table)
        assert whole(record) == whole(expected)
        assert record.state.players == expected.state.players
        assert record.to_text() == text


@pytest.mark.parametrize("version", VERSIONS[2:])
def test_a_servers_records_and_their_views_open_whole(release):
    for name, record in stored.server_records(release).items():
        record_text, view_text = pinned(release.version, "server")[name]
        opened = Record.from_json(record_text, record.state.rules)
        assert opened == record, name
        assert whole(opened) == whole(record), name
        assert opened.undoable == record.undoable, name
        assert View.from_json(view_text, record.state.rules) == record.view(0), name


@each_later_release
def test_a_rules_file_gives_the_same_rules(version, tmp_path):
    (file := tmp_path / "rules.toml").write_text(pinned(version, "files")["rules"])
    options = {"cash_from": 2, "bonus_per": "edge"}
    assert Ruleset.read(file) == Ruleset.load("double-tiles", "readings", preset="tabletop", options=options)


@each_later_release
def test_stored_vectors_still_hold(version):
    rules = Ruleset.load("mountain-tiles")
    for case in pinned(version, "files")["vectors"]:
        state = play(rules.from_position(case["position"]), *case["moves"])
        assert case["expected"] == {
            "seat": state.current_player,
            "legal": sorted(map(str, state.legal_actions())),
            "food": [player.food for player in state.players],
            "shelter": [player.shelter for player in state.players],
            "winners": list(state.winners),
        }


@each_later_release
def test_a_stored_catalogue_still_translates(release, tmp_path):
    (tmp_path / "xx.po").write_text(pinned(release.version, "files")["catalogue"], "utf-8")
    narrator = Narrator(Ruleset.load(plugin(plugin=About(catalogues=tmp_path))), "xx")
    english = Narrator(Ruleset.load())
    emitted = release.known(event for events in observe.game(release, "base", 0).events for event in events)
    assert [
        event for event in emitted if narrator.say(event) == english.say(event) and event.cause != "K4"
    ] == []


def pickles(version):
    return pickle.loads(gzip.decompress((observe.HERE / version / "objects.pickle.gz").read_bytes()))


def readers(release, players):
    return [observe.shown(release, player, ()) for player in players]


# What is compared of the things that have no equality, or that hold wording or the cases of a search.
COMPARED = {
    "environment": lambda _, table: (table.game, table.observe("player_0")["observation"].tolist()),
    "refusal": lambda _, error: (type(error), error.clause, error.action, str(error).endswith("(K1)")),
    "study": lambda _, study: (study.rules, study.scores, study.measures["score"].mean, bool(str(study))),
    "comparison": lambda _, c: (c.baseline, c.variant, c.differences["score"].change, bool(str(c))),
    "report": lambda _, report: (report.games, report.decisions > 0, bool(str(report))),
    "players": lambda release, players: (players, readers(release, players)),
    "players on sand": lambda release, players: (players, readers(release, players)),
    "players with corners": lambda release, players: (players, readers(release, players)),
    "plugin info": lambda _, info: (info.name, info.version, [option.name for option in info.options]),
    "noted records": lambda _, records: [(record, whole(record)) for record in records],
    "narrator": lambda _, narrator: (narrator.language, narrator.names),
    "prompt": lambda _, phrase: observe.fields(phrase),
    "choice": lambda _, choice: (choice.action, choice.clause, [pick.element for pick in choice.picks]),
    "rule": lambda _, rule: (rule.clause, rule.changed_by, rule.text.code),
    "half": lambda _, half: attrs.astuple(half),
    "unknown option": lambda _, error: type(error),
    "witness": lambda _, witness: (bool(witness.state.waiting), bool(str(witness))),
    "differences": lambda _, found: ({difference.kind for difference in found}, bool(str(found))),
}


@each_release
def test_stored_pickles_open_whole(release, monkeypatch):
    monkeypatch.setitem(sys.modules, "shy_tiles", None)  # so its pickle must fall back on the source
    then = {name: pickle.loads(data) for name, data in pickles(release.version).items()}
    now = stored.objects(release)
    for name, thing in then.items():
        compared = COMPARED.get(name, lambda _, thing: thing)
        assert compared(release, thing) == compared(release, now[name]), name


@each_release
@pytest.mark.parametrize("name", ["players", "question", "definitions", "rules from a file"])
def test_a_stored_pickle_opens_in_a_process_that_has_imported_nothing(version, name):
    code = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    subprocess.run([sys.executable, "-c", code], input=pickles(version)[name], check=True)


# Defaults that are written in another way, and mean what they did: None is the base game's first way.
SAME_DEFAULTS = [("way", "'extend'", "None")]


def breaks(then, now):
    """Why a call that fitted the old parameters might not fit the new, or might mean something else."""
    by_name = {name: (at, kind, default) for at, (name, kind, default) in enumerate(now)}
    for at, (name, kind, default) in enumerate(then):
        if name not in by_name:
            yield f"{name} is gone"
        elif kind != "KEYWORD_ONLY" and by_name[name][:2] != (at, kind):
            yield f"{name} has moved"
        elif (
            default not in (None, by_name[name][2]) and (name, default, by_name[name][2]) not in SAME_DEFAULTS
        ):
            yield f"the default of {name} has changed"
    for name, kind, default in now:
        if default is None and not kind.startswith("VAR") and name not in [old[0] for old in then]:
            yield f"{name} is new and has no default"


@each_release
def test_every_public_name_keeps_its_parameters_in_order_with_their_defaults(version):
    then, now = pinned(version, "surface")["names"], surface.names()
    assert then.keys() - now.keys() == set()
    assert [f"{name}: {why}" for name in then for why in breaks(then[name] or [], now[name] or [])] == []


def test_two_fields_that_change_places_are_a_break():
    then = pinned("0.1.0", "surface")["names"]["sapiens_rules.plugin.SetupStep"]
    name, run, before, after, *rest = then
    assert list(breaks(then, [name, run, after, before, *rest])) == ["before has moved", "after has moved"]


@each_release
def test_every_command_keeps_its_flags(version):
    then, now = pinned(version, "surface")["flags"], surface.flags()
    assert [(name, flag) for name in then for flag in then[name] if flag not in now[name]] == []
