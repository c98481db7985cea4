"""Saves, views and pickles."""

import copy
import json
import pickle
import re
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given

import dice_hunt
import redraw
from generate_schemas import NAMES, schema
from sapiens_rules import FormatError, PluginError, Ruleset, SetupError, State, View
from sapiens_rules.testing import position, strategies
from support import PROMOS, ROOT, SAMPLES, back, failure, load, random_record, texts

RULES = load(*PROMOS, dice_hunt, redraw, preset="tabletop")
GAME = random_record(RULES, 3, seed=987654321)


def test_every_moment_loads_equal_and_goes_on_identically():
    for state, action, after in zip(GAME.states, GAME.actions, GAME.states[1:], strict=False):
        loaded = State.from_json(state.to_json(), RULES)
        assert (loaded, hash(loaded), loaded.legal_actions()) == (state, hash(state), state.legal_actions())
        assert loaded.step(action) == (after, state.step(action)[1])
    assert State.from_json(GAME.state.to_json().encode("utf-16"), RULES).winners == GAME.state.winners
    assert len(set(GAME.states)) == len(GAME.states)


@given(strategies.states(strategies.rulesets(optional=PROMOS)))
def test_a_save_loads_its_own_installed_plugins_and_options(state):
    assert State.from_json(state.to_json()) == state == pickle.loads(pickle.dumps(state))
    assert state.rules.from_position(state.to_position()) == state


def test_a_save_does_not_depend_on_the_components():
    state = Ruleset.load(components=SAMPLES / "components-1.toml").new_game(2, 0)
    assert State.from_json(state.to_json()) == state


def test_states_differ_if_any_part_does():
    parts = [{}, {"hand": ["camp/hunt"]}, {"food": 1}, {"shelter": 1}, {"held": ["camp"]}, {"used": ["camp"]}]
    parts += [{key: ["camp/hunt b2 c2"]} for key in ("tiles", "abandoned")]
    parts += [{key: ["camp/hunt"]} for key in ("pool", "stack", "removed", "discarded")]
    parts += [
        {"unclaimed": {"a1": "camp"}},
        {"counters": {"steak": 1}},
        {"pieces": {"b2": "bear"}},
        {"board": "P1"},
    ]
    parts += [{"turn": 1}, {"round": 2}, {"die": {"seed": 1}}, {"rules": load(cash_from=1)}]
    assert len({hash(position(**keys)) for keys in parts}) == len(parts)
    assert position() != position().view(0) != position().view(1)
    assert position().players[0] != "p0"


def edited(text, change):
    data = json.loads(text)
    change(data)
    return json.dumps(data)


BAD_SAVES = {
    "a newer format": (
        lambda data: data.update(version=9, extra=1),
        "format version 9 is newer than this library reads",
    ),
    "another format": (lambda data: data.update(format="sapiens-view"), "this is not a save"),
    "no format": (lambda data: data.pop("format"), "this is not a save"),
    "a newer plugin": (
        lambda data: data["rules"]["versions"].update(base="1.0.1"),
        'it needs version "1.0.1" of base',
    ),
    "the version of no plugin": (
        lambda data: data["rules"]["versions"].update(other="1"),
        "not one of the plugins",
    ),
    "a module as a plugin": (lambda data: data["rules"]["plugins"].append("os"), 'no plugin named "os"'),
    "a file as a plugin": (
        lambda data: data["rules"]["plugins"].append("camp_two.py"),
        'no plugin named "camp_two.py"',
    ),
    "a bad option": (
        lambda data: data["rules"]["options"].update(cash_from=0),
        "option cash_from: expected at least 1",
    ),
    "an option of a list": (
        lambda data: data["rules"]["options"].update(cash_from=[]),
        "cash_from: expected a whole number",
    ),
    "no moment": (lambda data: data["position"].pop("moment"), 'the key "moment" is missing'),
    "data of another type": (
        lambda data: data["position"].update(data={"plains-open": "yes"}),
        "a value of the type of its default",
    ),
}


@pytest.mark.parametrize("name", BAD_SAVES)
def test_a_bad_save_is_refused(name):
    edit, words = BAD_SAVES[name]
    assert words in failure(FormatError, State.from_json, edited(position().to_json(), edit))


def test_given_rules_must_be_those_of_the_save():
    text = position().to_json()
    assert "needs the plugins base, and" in failure(FormatError, State.from_json, text, load(*PROMOS))
    assert "option cash_from is 2, and" in failure(FormatError, State.from_json, text, load(cash_from=1))
    assert "must be a Ruleset" in failure(SetupError, State.from_json, text, "base")
    assert 'no plugin named "dice-hunt"' in failure(PluginError, State.from_json, GAME.state.to_json())
    older = edited(text, lambda data: data["rules"]["versions"].update(base="0.9"))
    with pytest.warns(UserWarning, match='version "0.9" of base'):
        assert State.from_json(older) == position()


def test_a_view_is_the_same_whatever_is_hidden():
    for state in GAME.states[::7]:
        view = state.view(state.current_player)
        other = view.sample(seed=1)
        assert other.view(view.seat) == view == View.from_json(view.to_json(), RULES)
        assert (other.view(view.seat).to_json(), pickle.dumps(other.view(view.seat))) == (
            view.to_json(),
            pickle.dumps(view),
        )
        assert view.legal_actions() == state.legal_actions() == other.legal_actions()
        assert other == view.sample(seed=1) == pickle.loads(pickle.dumps(view)).sample(seed=1)
    start = GAME.states[0]
    assert (
        len(
            {
                (s.stack, s.removed)
                for s in [start, *(start.view(0).sample(seed) for seed in (1, -1, None, None))]
            }
        )
        == 5
    )


def test_a_sample_is_unbiased():
    view = position(stack=["camp/hunt", "camp/fire"], removed=["camp/water"]).view(0)
    tops = texts(view.sample(seed).stack[0] for seed in range(900))
    assert all(250 < tops.count(tile) < 350 for tile in texts(view.unseen))


def test_no_seed_appears_in_a_view_or_an_event():
    seeds = "987654321", str(GAME.state.to_position()["die"]["seed"])
    for state, action in zip(GAME.states, GAME.actions, strict=False):
        shown = [
            state.view(0).to_json(),
            repr(state.view(0)),
            *(event.to_json() for event in state.step(action)[1]),
        ]
        assert not re.search("|".join([*seeds, '"seed"', '"removed"']), " ".join(shown))


def test_only_the_seat_that_must_act_sees_legal_actions():
    state = position()
    assert [len(state.view(seat).legal_actions()) for seat in (0, 1, None)] == [1, 0, 0]
    assert "has seats 0 to 1" in failure(SetupError, state.view, 2)
    with_stack = edited(state.view(0).to_json(), lambda data: data["position"].update(stack=[]))
    assert 'a view has no "stack"' in failure(FormatError, View.from_json, with_stack)


def test_copies_are_free():
    for value in GAME.state, GAME.state.view(0), RULES:
        assert copy.copy(value) is value is copy.deepcopy(value)


def go_on(states):
    fresh = random_record(states[0].rules, 3, seed=987654321).states
    return {state: state.apply(state.legal_actions()[0]) for state in states if state in set(fresh)}


def test_states_pickle_into_a_spawned_process_and_hash_there():
    rules = Ruleset.load(
        *PROMOS, Path(dice_hunt.__file__), redraw, components=ROOT / "plugins/base/sapiens_base/stock.toml"
    )
    states = random_record(rules, 3, seed=987654321).states[:-1:10]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        answer = pool.submit(go_on, states).result()
    assert answer == {state: state.apply(state.legal_actions()[0]) for state in states}


def test_threads_may_share_a_ruleset():
    rules = Ruleset.load(*PROMOS)
    with ThreadPoolExecutor(8) as pool:
        records = list(pool.map(lambda seed: random_record(rules, seed=seed % 4), range(16)))
    assert records == [random_record(load(*PROMOS), seed=seed) for seed in range(4)] * 4


@pytest.mark.parametrize("name", NAMES)
def test_real_output_fits_the_published_schema(name):
    published = json.loads((ROOT / "docs" / "schemas" / f"{name}.json").read_text())
    assert published == schema(name), "run `nox -s assets`"
    validator = jsonschema.Draft202012Validator(published)
    validator.check_schema(published)
    steps = list(zip(GAME.states, GAME.actions, strict=False))
    outputs = {
        "action": (action.to_json() for action in GAME.actions),
        "event": (event.to_json() for state, action in steps for event in state.step(action)[1]),
        "position": (json.dumps(state.to_position()) for state in GAME.states[::9]),
        "description": (
            json.dumps(state.view(0).describe(events=GAME.events)) for state in GAME.states[::-40]
        ),
        "record": (back(GAME, moves).to_json() for moves in (0, 50)),
        "save": (state.to_json() for state in GAME.states[::9]),
        "view": (state.view(state.current_player).to_json() for state in GAME.states[::-13]),
    }
    for text in set(outputs[name]):
        validator.validate(json.loads(text))
    assert not validator.is_valid({**json.loads(text), "other": 1})


def test_rulesets_are_not_mixed_up_in_pickles():
    states = [Ruleset.load(options={"cash_from": steaks}).new_game(2, 0) for steaks in (1, 2)]
    assert pickle.loads(pickle.dumps(states)) == states
