"""Long commands show progress on a terminal, and nowhere else."""

import sys

import pytest
import tqdm

from support import EXAMPLES, SAMPLES

COMMANDS = {
    "games": ["check", "--games=2"],
    "small cases": ["check", "--games=2"],
    "states compared": ["diff", "--states=50"],
    "states of the variant": ["diff", "--states=200", "--plugin", EXAMPLES / "camp_two.py"],
    "shrinking": ["diff", "--states=200", "--plugin", EXAMPLES / "camp_two.py"],
    "cases": ["vectors", "--count=5", "-o", "cases.jsonl"],
    "files": ["verify", "--json", SAMPLES / "record-1.toml"],
}


@pytest.fixture(autouse=True)
def bars_appear_at_once(monkeypatch):
    start = tqdm.tqdm.__init__
    monkeypatch.setattr(tqdm.tqdm, "__init__", lambda *given, **named: start(*given, **named | {"delay": 0}))


@pytest.mark.parametrize("label", COMMANDS)
def test_a_terminal_gets_a_bar(label, cli, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ran = cli(*COMMANDS[label])
    assert f"\r{label}: " in ran.err
    assert "\r" not in ran.out
    assert tqdm.tqdm.monitor_interval > 0  # the program's own bars are left alone


def test_a_pipe_gets_none(cli):
    assert cli("diff", "--states=50").err == ""
