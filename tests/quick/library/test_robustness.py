"""Odd arguments, other libraries' tools, threads, and the bounds of caches."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import attrs
import pytest

from sapiens_rules import Event, NotationError, Record, Ruleset, SetupError, Tile, events
from support import back, failure, load, random_record


def test_an_event_still_goes_to_json_once_its_types_are_resolved():
    attrs.resolve_types(events.Gained)
    event = events.Gained(0, 1, 2, "V2")
    assert Event.from_json(event.to_json()) == event


def test_no_bad_value_is_interned():
    assert Tile("picking", "fight", (7, "plain")).marker.owner == 7
    assert str(Tile.parse("picking/fight!p7")) == "picking/fight!p7"
    assert "two names" in failure(NotationError, Tile, "camp", "hunt", "p0")
    assert "None" in failure(NotationError, Tile.parse, None)


@pytest.mark.parametrize("names", [None, {"Red", "Blue"}, "RB", ["Red"], ["Red", 2]])
def test_bad_names_are_refused(names):
    state = load().new_game(2, 0)
    assert "one for each seat" in failure(SetupError, Record.start, state, names)
    assert "one for each seat" in failure(SetupError, state.to_svg, names=names)


def test_threads_may_pickle_many_rulesets():
    rulesets = [Ruleset.load(options={"cash_from": number}) for number in range(1, 41)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as threads:
            assert len(set(threads.map(pickle.dumps, rulesets * 25))) == 40
    finally:
        sys.setswitchinterval(interval)


def test_records_that_share_their_moves_stay_apart():
    record = random_record(load(), moves=4)
    first, second = back(record).state.legal_actions()[0], back(record).state.legal_actions()[-1]
    branches = [back(record).then(action) for action in (first, second)]
    assert [branch.actions[-1] for branch in branches] == [first, second]
    assert record == random_record(load(), moves=4)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
@pytest.mark.parametrize("redirection", ["demo > /dev/full", "demo >&-", "plugins > /dev/full"])
def test_output_that_cannot_be_written_is_one_line(redirection):
    ran = subprocess.run(
        f'"{sys.executable}" -m sapiens_rules {redirection}', shell=True, capture_output=True
    )
    assert (ran.returncode, len(ran.stderr.splitlines())) == (2, 1)


@pytest.mark.skipif(os.name != "posix", reason="uses the shell")
def test_a_closed_input_saves_the_game(tmp_path):
    ran = subprocess.run(
        f'"{sys.executable}" -m sapiens_rules play <&-', shell=True, capture_output=True, cwd=tmp_path
    )
    assert (ran.returncode, ran.stderr, b"Saved." in ran.stdout) == (0, b"", True)
