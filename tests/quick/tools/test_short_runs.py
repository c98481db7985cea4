"""One short run of each tool whose longer tests are in tests/ci."""

import json
import shlex
import subprocess
import sys

from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from sapiens_rules.testing import (
    check_moves,
    machine_for,
    play,
    position,
)
from support import ROOT, SAMPLES, load

REFERENCE = [sys.executable, str(ROOT / "tests" / "helpers" / "reference_program.py")]
PROMOS = "--plugin=double-tiles", "--plugin=mountain-tiles"


def test_diff_between_two_rulesets(cli):
    assert cli("diff", "--states=100")[::2] == (0, "")
    assert cli("diff", "--states=100", "--json").out == "[]\n"
    ran = cli("diff", "--states=1000", "--baseline-preset=tabletop", "--option=cash_from=2", "--json")
    first = json.loads(ran.out)[0]
    state = play(load(preset="tabletop").from_position(first["position"]), *first["moves"])
    assert (ran.status, state.is_legal("bonus hunt 1"), first["clauses"]) == (1, True, ["B4"])


def test_explain_as_json(cli):
    listing = json.loads(cli("explain", SAMPLES / "position-1.toml", "--json").out)
    legal = json.loads(cli("explain", SAMPLES / "position-1.toml", listing["legal"][0], "--json").out)
    ran = cli("explain", SAMPLES / "position-1.toml", "pass", "--json")
    assert (legal["is_legal"], legal["events"][0]["type"]) == (True, "placed")
    assert (ran.status, json.loads(ran.out)["clause"]) == (1, "T5")


def test_the_reference_and_the_engine_show_no_difference(cli):
    command = shlex.join([*REFERENCE, "--position"])
    ran = cli("diff", "--against", command, "--states=500", "--preset=tabletop", *PROMOS)
    assert ran.out.startswith("No difference was found in 500 states")
    assert ran.err == ""
    assert ran.status == 0


def test_vectors_are_seeded_and_the_reference_passes_them(cli):
    ran = cli("vectors", "--count=150", *PROMOS)
    assert ran == cli("vectors", "--count=150", *PROMOS) != cli("vectors", "--count=150", "--seed=1", *PROMOS)
    answers = map(json.loads, subprocess.check_output(REFERENCE, input=ran.out, text=True).splitlines())
    expected = [json.loads(line)["expected"] for line in ran.out.splitlines()]
    assert [answer | {"legal": sorted(answer["legal"])} for answer in answers] == expected
    assert len(expected) == 150


def test_sound_moves_give_their_state():
    assert check_moves(position(), ["pass", "pass"]) == play(position(), "pass", "pass")


def test_the_machine_plays_its_games_to_the_end():
    ends = []

    class Machine(machine_for(load())):
        def teardown(self):
            super().teardown()
            ends.append(self.state.is_over)

    run_state_machine_as_test(Machine, settings=settings(max_examples=3, stateful_step_count=5))
    assert set(ends) == {True}
