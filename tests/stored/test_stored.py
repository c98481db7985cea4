"""What a release stored opens whole, and its games go as they did."""

import json
import pickle
import pickletools
import re
import subprocess
import sys
import tomllib

import jsonschema
import pytest

import golden
from reading import HERE, contents, held_by, opened
from sapiens_rules import Ruleset
from sapiens_rules._formats.envelopes import LATEST
from sapiens_rules.testing import play
from support import schema

READ = {
    index.parent / name: held
    for index in sorted(HERE.glob("*/read.json"))
    for name, held in json.loads(index.read_text("utf-8")).items()
}


def each(paths):
    return pytest.mark.parametrize("path", sorted(paths), ids=lambda path: f"{path.parent.name}/{path.name}")


@pytest.fixture(autouse=True)
def without_the_module(monkeypatch):
    """So that a pickle which names it must fall back on the source that it carries."""
    monkeypatch.setitem(sys.modules, "winter", None)


@each(READ)
def test_a_file_holds_what_its_release_read(path):
    now, then = held_by(path), dict(READ[path])
    for key, forfeit in READ[path].items():
        if key.endswith("forfeit") and forfeit != "None" and path.parent.name != "0.4.0":
            with_the_forfeit_in_the_game(key.removesuffix("forfeit"), now, then)
    if then.get("is_over") == "True" and "undoable" in then:
        then["undoable"] = "0"  # 0.3.0 would undo the end of a game
    assert {key: now.get(key) for key in then} == then


def with_the_forfeit_in_the_game(record, now, then):
    """An earlier release kept a forfeit beside the moves, and its state did not know of the end."""
    if f"{record}actions" in then:
        over = {"current_player": "None", "phase": "over", "legal_actions": "()", "waiting": "()"}
        then |= {f"{record}state.{name}": value for name, value in over.items()}
        then[f"{record}state.winners"] = then[f"{record}winners"]
        then.pop(f"{record}undoable", None)
        for key, last in (f"{record}actions", r", Leave\(.*"), (f"{record}events", r", \(Left\(.*"):
            now[key] = re.sub(last, ")", now.get(key, ""))


@each(HERE.glob("*/*.pickle"))
def test_a_pickle_opens_in_a_process_that_has_imported_nothing(path):
    code = "import pickle, sys; print(len(pickle.load(sys.stdin.buffer)))"
    count = subprocess.check_output([sys.executable, "-c", code], input=path.read_bytes())
    assert int(count) == len(opened(path))


@each([*HERE.glob("*/games.pickle"), *HERE.glob("*/messages.pickle")])
def test_what_was_unpickled_pickles_again_with_no_private_path(path):
    things = opened(path)
    data = pickle.dumps(things, protocol=3)  # the last in which a path is one argument
    paths = {argument for code, argument, _ in pickletools.genops(data) if code.name == "GLOBAL"}
    assert paths == {"sapiens_rules from_pickle"}
    assert contents(pickle.loads(data)) == contents(things)


@each(HERE.glob("*/vectors.jsonl"))
def test_vectors_still_hold(path):
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        rules = Ruleset.from_dict(case["rules"])
        state, expected = play(rules.from_position(case["position"]), *case["moves"]), case["expected"]
        assert state.current_player == expected["seat"]
        assert sorted(map(str, state.legal_actions())) == expected["legal"]
        assert [player.food for player in state.players] == expected["food"]
        assert [player.shelter for player in state.players] == expected["shelter"]
        assert list(state.winners) == expected["winners"]
        if "position" in expected:
            hands = [sorted(player["hand"]) for player in expected["position"]["players"]]
            assert [sorted(map(str, player.hand)) for player in state.players] == hands


@each(file for kind in ("save", "view", "record", "description") for file in HERE.glob(f"0*/{kind}*.json"))
def test_a_file_fits_todays_schema(path):
    jsonschema.validate(json.loads(path.read_text("utf-8")), schema(path.stem.partition("-")[0]))


def test_there_is_a_file_of_each_version_of_each_format():
    parsers = {".json": json.loads, ".toml": tomllib.loads}
    tables = [
        parsers[path.suffix](path.read_text("utf-8")) for path in HERE.glob("0*/*") if path.suffix in parsers
    ]
    stored = {(table["format"], table["version"]) for table in tables if "format" in table}
    wanted = {(f"sapiens-{kind}", n + 1) for kind, latest in LATEST.items() for n in range(latest)}
    assert wanted - stored == set()


@pytest.mark.parametrize("name", golden.GAMES)
def test_the_deal_the_order_of_actions_and_their_numbers_are_the_same(name):
    assert list(golden.lines(name)) == (HERE / "games" / f"{name}.txt").read_text("utf-8").splitlines()
