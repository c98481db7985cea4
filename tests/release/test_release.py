"""The two promises: what a release did, this commit does, and what it stored, this commit opens."""

import gzip
import json
import pickle
import sys
from functools import cache

import pytest

import observe
from sapiens_rules import Record, State, View

RELEASE = observe.HERE / "0.1.0"


@cache
def stored(name):
    return json.loads(gzip.decompress((RELEASE / f"{name}.json.gz").read_bytes()))


def departures(then, now):
    """The first state at which each aspect differs."""
    return {
        aspect: next(
            n for n, (a, b) in enumerate(zip([*old, ""], [*now[aspect], "."], strict=False)) if a != b
        )
        for aspect, old in then.items()
        if old != now[aspect]
    }


@pytest.mark.parametrize("game", stored("behaviour"))
def test_a_game_goes_as_it_did(game):
    name, number = game.split()
    assert departures(stored("behaviour")[game], observe.behaviour(name, int(number))) == {}


@pytest.mark.parametrize("name", stored("pettingzoo"))
def test_pettingzoos_numbers_and_observations_are_the_same(name):
    assert departures(stored("pettingzoo")[name], observe.pettingzoo(name)) == {}


@pytest.mark.parametrize("name", stored("texts"))
def test_stored_records_saves_views_and_positions_open_whole(name):
    texts, rules, record = stored("texts")[name], observe.ruleset(name), observe.game(name, 0)
    states = list(record.states[7::23])
    assert Record.from_text(texts["record"], rules) == record
    assert [State.from_json(text, rules) for text in texts["saves"]] == states
    assert [View.from_json(text, rules) for text in texts["views"]] == [state.view(0) for state in states]
    assert [rules.from_position(position) for position in texts["positions"]] == states


def test_stored_pickles_open_whole(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "shy_tiles", None)  # so its pickle must fall back on the source
    pickles = pickle.loads(gzip.decompress((RELEASE / "objects.pickle.gz").read_bytes()))
    then, now = {name: pickle.loads(data) for name, data in pickles.items()}, observe.stored_objects(tmp_path)
    for things in then, now:
        table, refusal, study = things["environment"], things["refusal"], things["study"]
        things["environment"] = table.game, table.observe("player_0")["observation"].tolist()
        things["refusal"] = str(refusal), refusal.clause, refusal.action
        things["study"] = study.rules, study.scores, study.measures["score"].mean, bool(str(study))
        things["players"] = [(p, p.living, p.empty, p.unclaimed, p.pieces) for p in things["players"]]
    assert then == now


def breaks(then, now):
    """Why a call that fitted the old parameters might not fit the new, or might mean something else."""
    by_name = {name: (at, kind, default) for at, (name, kind, default) in enumerate(now)}
    for at, (name, kind, default) in enumerate(then):
        if name not in by_name:
            yield f"{name} is gone"
        elif kind != "KEYWORD_ONLY" and by_name[name][:2] != (at, kind):
            yield f"{name} has moved"
        elif default not in (None, by_name[name][2]):
            yield f"the default of {name} has changed"
    for name, kind, default in now:
        if default is None and not kind.startswith("VAR") and name not in [old[0] for old in then]:
            yield f"{name} is new and has no default"


def test_every_public_name_keeps_its_parameters_in_order_with_their_defaults():
    then, now = stored("surface")["names"], observe.surface()
    assert then.keys() - now.keys() == set()
    assert [f"{name}: {why}" for name in then for why in breaks(then[name] or [], now[name] or [])] == []


def test_two_fields_that_change_places_are_a_break():
    name, run, before, after, *rest = then = stored("surface")["names"]["sapiens_rules.plugin.SetupStep"]
    assert list(breaks(then, [name, run, after, before, *rest])) == ["before has moved", "after has moved"]


def test_every_command_keeps_its_flags():
    now = observe.flags()
    then = stored("surface")["flags"]
    assert [(name, flag) for name in then for flag in then[name] if flag not in now[name]] == []
