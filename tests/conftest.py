import io
import os
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from sapiens_rules import Ruleset
from sapiens_rules._cli import main
from sapiens_rules._loading.loader import _reused
from support import PROMOS, ROOT, examples, load, random_record

settings.register_profile(
    "ours",
    derandomize=not os.environ.get("DEEP"),  # `nox -s deep` draws fresh seeds
    print_blob=True,
    database=None,
    deadline=None,
    max_examples=examples(50),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("ours")


@pytest.fixture
def planting(monkeypatch):
    """`monkeypatch`, for a test that changes a definition of the base game and then loads it."""
    _reused.cache_clear()
    yield monkeypatch
    _reused.cache_clear()


@pytest.fixture(autouse=True)
def fresh_rulesets_for_mutants():
    """A ruleset from the cache would hide a mutant in the code that loads one."""
    if "MUTANT_UNDER_TEST" in os.environ:
        load.cache_clear()
        _reused.cache_clear()


def pytest_sessionstart():
    """A mutant under which no game can be played is caught, without waiting for the tests to be collected."""
    if "__mutmut_" in os.environ.get("MUTANT_UNDER_TEST", ""):
        try:
            random_record(Ruleset.load(*PROMOS, preset="tabletop"), moves=60)
        except Exception:
            pytest.exit("no game can be played", pytest.ExitCode.TESTS_FAILED)


def pytest_collectreport(report):
    """So is one that breaks a test file as it is imported, which pytest would call a usage error."""
    if report.failed and "MUTANT_UNDER_TEST" in os.environ:
        pytest.exit("a test file cannot be imported", pytest.ExitCode.TESTS_FAILED)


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


@pytest.fixture
def browser():
    """Chromium: the system's if there is one, or else Playwright's."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    return browser.new_page()


@pytest.fixture
def site(tmp_path, browser):
    """The example site, whose scripts must raise no error. Its imports are slow, so they wait until now."""
    from browsing import Site

    site = Site(tmp_path / "games.db", browser)
    site.start("sealed_auction", "hidden_hands", "trade_scene", "redraw", "teams")
    yield site
    site.stop()
    assert site.errors == []


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Built from the source distribution, which must then be whole too."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))
