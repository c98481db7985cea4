import io
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from sapiens_rules._cli import main
from support import examples, load

settings.register_profile(
    "ours",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=examples(50),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ours")


@pytest.fixture(autouse=True)
def fresh_rulesets_for_mutants():
    """A ruleset from the cache would hide a mutant in the code that loads one."""
    if "MUTANT_UNDER_TEST" in os.environ:
        load.cache_clear()


def pytest_sessionfinish(session):
    """A mutant that breaks a test file as it is imported is caught. pytest would call that a usage error."""
    if "MUTANT_UNDER_TEST" in os.environ and session.testsfailed:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command line in an empty folder, with these lines typed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        return Ran(main([str(argument) for argument in arguments]), *capsys.readouterr())

    return run
