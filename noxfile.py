"""`nox` runs what CI does. The long runs, `pin` and `assets` run only when named."""

import json
import shutil
import sys
from itertools import chain
from pathlib import Path
from random import Random

import nox

nox.needs_version = ">=2025.10.14"
nox.options.default_venv_backend = "uv|virtualenv"
nox.options.error_on_missing_interpreters = False
nox.options.download_python = "never"

PROJECT = nox.project.load_toml("pyproject.toml")
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
PYTHONS = [f"3.{minor}" for minor in range(11, max(16, sys.version_info.minor + 1))]
OTHER_PYTHONS = [python for python in PYTHONS if python != f"3.{sys.version_info.minor}"]
MEASURED = "*/_core/*,*/sapiens_base/*,*/sapiens_*_tiles/*,*/sapiens_readings/*"
# `tests` runs the slow tests, once. The sessions that run the suite again leave them out.
NOT_SLOW = "-m", "not (slow or browser or packaging or javascript or docs)"
# The tests of the rules and the formats.
LIBRARY_TESTS = "plugins", "tests/clauses", "tests/formats", "tests/plugins", "tests/test_immutability.py"
# The tests of what depends on the version of Python: pickles, fingerprints of code, and frozen classes.
VERSION_TESTS = "tests/release", "tests/plugins/test_equality.py", "tests/test_immutability.py"


def install(session, *groups, extras="testing,lab,pettingzoo", pins=()):
    """Install the package from a wheel, with some extras, dependency groups and pinned versions."""
    package = f".[{extras}]" if extras else "."
    # Most of what is installed is never imported, so compiling it all would double the time.
    session.install("--no-compile", package, *nox.project.dependency_groups(PROJECT, *groups), *pins)


def run_tests(session, *arguments):
    parallel = "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"
    session.run("pytest", *parallel, *arguments, *session.posargs)


@nox.session
def tests(session):
    """All the default tests, on the Python that runs nox."""
    install(session, "test")
    run_tests(session)


@nox.session(python=OTHER_PYTHONS)
def pythons(session):
    """The tests of the clauses and of what depends on Python's version, on each other one that is present."""
    install(session, "test")
    run_tests(session, *NOT_SLOW, "tests/clauses", *VERSION_TESTS)


@nox.session(python=PYTHONS[0])
def lowest(session):
    """The tests on the lowest version of each declared dependency, and on the NumPy of their day."""
    project = PROJECT["project"]
    declared = chain(project["dependencies"], *project["optional-dependencies"].values())
    install(session, "test", pins=[*(need.replace(">=", "==") for need in declared), "numpy==1.26.*"])
    run_tests(session, *NOT_SLOW)


@nox.session(
    venv_backend="micromamba|mamba|conda", venv_params=["--override-channels", "--channel=conda-forge"]
)
def newest(session):
    """The tests on the newest Python that conda-forge has."""
    session.run("python", "--version")
    install(session, "test")
    run_tests(session, *NOT_SLOW)


@nox.session
def ruff(session):
    session.install(*nox.project.dependency_groups(PROJECT, "lint"))
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")


@nox.session
def mypy(session):
    install(session, "types")
    session.run("mypy", "--strict", *PACKAGES)


@nox.session(name="import-linter")
def import_linter(session):
    install(session, "lint", extras="")
    session.run("lint-imports")


@nox.session
def docs(session):
    """Build the manual into site/, and run its examples."""
    install(session, "test", "docs")
    quiet = {"NO_MKDOCS_2_WARNING": "1"}  # the theme's notice about itself, and not about the manual
    session.run("mkdocs", "build", "--strict", "--config-file=docs/config/mkdocs.yml", env=quiet)
    run_tests(session, "-m", "docs")


@nox.session
def coverage(session):
    """Branch coverage of the core and the plugins, but for their invariants."""
    install(session, "test", "coverage")
    # The tests that play many random games are left out, since they would reach lines by luck.
    others = (
        "tests/apps",
        "tests/release/test_restored.py",
        "tests/test_refusals.py",
        "tests/test_conformance.py",
    )
    run_tests(session, "-q", "--cov", "--cov-report=", *NOT_SLOW, *LIBRARY_TESTS, *others)
    session.run(
        "coverage",
        "report",
        f"--include={MEASURED}",
        "--omit=*/_invariants*,*/_invariants/*",
        "--fail-under=98",
    )


@nox.session
def packaging(session):
    """Fresh installs, a zipapp and a PyInstaller build."""
    install(session, "test", "packaging", extras="testing")
    run_tests(session, "-m", "packaging", "tests/test_packaging.py")


@nox.session
def javascript(session):
    """A game in Pyodide, and TypeScript from the schemas. It needs Node.js and npm."""
    install(session, "test", extras="testing")
    session.run("pytest", "-m", "javascript", "tests/apps/test_javascript.py", *session.posargs)


@nox.session
def browser(session):
    install(session, "test", "browser", extras="testing")
    if not shutil.which("chromium"):
        session.run("playwright", "install", "chromium")
    pages = "tests/tools/test_browser.py", "tests/apps/test_web_app.py"
    session.run("pytest", "-m", "browser", *pages, *session.posargs)


@nox.session(default=False)
def bench(session):
    install(session, "bench")
    session.run("python", "tests/benchmarks/bench.py", *session.posargs)


@nox.session(default=False)
def deep(session):
    install(session, "test", extras="testing")
    session.run("python", "tests/deep.py", *session.posargs)
    properties = "tests/properties", "tests/test_reference.py", "tests/formats/test_spoiling.py"
    session.run("pytest", "--numprocesses=auto", *properties, env={"DEEP": "1"})


@nox.session(name="kit-mutants", default=False)
def kit_mutants(session):
    """The share of silent faults that the test kit catches alone."""
    install(session, extras="testing")
    session.run("python", "tests/benchmarks/kit_mutants.py", *session.posargs)


@nox.session(default=False)
def mutmut(session):
    """mutmut finds modules only under src/, so it runs on a copy that has the plugins there too.

    A number tries a sample of that many mutants, and a second number is its seed.
    """
    install(session, "test", "mutmut")
    stage = Path(session.create_tmp()) / "stage"
    shutil.rmtree(stage, ignore_errors=True)
    for package in PACKAGES:
        shutil.copytree(package, stage / "src" / Path(package).name)
    for folder in "tests", "plugins", "docs":
        shutil.copytree(folder, stage / folder)
    shutil.copy("pyproject.toml", stage)
    session.chdir(stage)
    chosen = session.posargs
    if chosen and chosen[0].isdecimal():
        # mutmut writes every mutant before it finds that a name matches none.
        output = session.run("mutmut", "run", "none", success_codes=[1], silent=True)
        if not Path("mutants/mutmut-stats.json").exists():
            session.error(f"the tests fail with no mutant:\n{output[-3000:]}")
        files = Path("mutants").rglob("*.meta")
        every = sorted(name for file in files for name in json.loads(file.read_text())["exit_code_by_key"])
        chosen = Random(int(chosen[1]) if chosen[1:] else 0).sample(every, int(chosen[0]))
    session.run("mutmut", "run", *chosen)
    session.run("mutmut", "export-cicd-stats")
    counts = json.loads(Path("mutants/mutmut-cicd-stats.json").read_text())
    caught, tried = counts["killed"] + counts["timeout"], len(chosen) or counts["total"]
    session.log(
        f"{caught} of {tried} tried were caught, out of {counts['total']}; see `mutmut results` in {stage}"
    )
    if caught < 0.95 * tried:
        session.error("fewer than 95% were caught")


@nox.session(default=False)
def pin(session):
    """Record what a release did and stored: `nox -s pin -- VERSION COMMIT`."""
    install(session, "test")
    session.run("python", "tests/release/pin.py", *session.posargs)


@nox.session(default=False)
def assets(session):
    """Write the manual's generated files anew."""
    install(session, extras="")
    session.run("python", "docs/generate.py")
