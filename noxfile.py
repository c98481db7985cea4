"""`nox -s tests` is the quick tier, plain `nox` is what CI runs, and `nox -s deep` is all the rest."""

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
MEASURED = "*/_core/*,*/_loading/*,*/sapiens_base/*,*/sapiens_*_tiles/*,*/sapiens_readings/*"
# What may depend on the version of Python or of a dependency.
RULE_TESTS = (
    *("plugins", "tests/quick/clauses", "tests/quick/library", "tests/quick/plugins", "tests/stored"),
    *("tests/quick/tools/test_short_runs.py", "tests/quick/tools/test_studies.py"),
)


def install(session, *groups, extras="testing,lab,pettingzoo", pins=()):
    """Install the package from a wheel, with some extras, dependency groups and pinned versions."""
    package = f".[{extras}]" if extras else "."
    # Most of what is installed is never imported, so compiling it all would double the time.
    session.install("--no-compile", package, *nox.project.dependency_groups(PROJECT, *groups), *pins)


def run_tests(session, *arguments):
    parallel = "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"
    session.run("pytest", *parallel, *arguments, *session.posargs)


def install_for_ci(session):
    install(session, "ci", "docs")
    if not shutil.which("chromium"):
        session.run("playwright", "install", "chromium")


@nox.session
def tests(session):
    """The quick tests and the stored files."""
    install(session, "test")
    run_tests(session)


@nox.session
def ci(session):
    """The kit, the reference engine, planted faults, the manual's examples, a wheel and a browser."""
    install_for_ci(session)
    run_tests(session, "tests/ci")


@nox.session(python=PYTHONS[0])
def lowest(session):
    """The rule tests on the lowest version of each declared dependency, and on the NumPy of their day."""
    project = PROJECT["project"]
    declared = chain(project["dependencies"], *project["optional-dependencies"].values())
    install(session, "test", pins=[*(need.replace(">=", "==") for need in declared), "numpy==1.26.*"])
    run_tests(session, *RULE_TESTS)


@nox.session(
    venv_backend="micromamba|mamba|conda", venv_params=["--override-channels", "--channel=conda-forge"]
)
def newest(session):
    """The same on the newest Python that conda-forge has, with the newest dependencies."""
    session.run("python", "--version")
    install(session, "test")
    run_tests(session, *RULE_TESTS)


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
    """Build the manual into site/."""
    install(session, "docs", extras="")
    quiet = {"NO_MKDOCS_2_WARNING": "1"}  # the theme's notice about itself, and not about the manual
    session.run("mkdocs", "build", "--strict", "--config-file=docs/config/mkdocs.yml", env=quiet)


@nox.session(default=False, venv_backend="none")
def deep(session):
    """Each of the long sessions below."""
    for name in "long", "pythons", "coverage", "bench":
        session.notify(name, posargs=[])
    session.notify("kit-mutants", posargs=["600", str(Random().randrange(10**6))])
    # Samples of this size differ by a point or two, so the floor holds for the manual's own.
    session.notify("mutmut", posargs=["400", "2027"])


@nox.session(default=False)
def long(session):
    """tests/deep, which needs Node.js and npm, and then the properties on fresh seeds."""
    install_for_ci(session)
    run_tests(session, "tests/deep")
    properties = "tests/quick/properties", "tests/ci/test_reference.py", "tests/ci/test_spoiling.py"
    session.env["DEEP"] = "1"
    run_tests(session, *properties, "tests/ci/test_kit_on_house_rules.py")


@nox.session(default=False, python=OTHER_PYTHONS)
def pythons(session):
    """All the quick tests, on each other Python that is present."""
    install(session, "test")
    run_tests(session)


@nox.session(default=False)
def coverage(session):
    """Branch coverage of the core and the plugins, but for their invariants."""
    install(session, "test", "coverage")
    # The properties and the tools are left out, since their random games would reach lines by luck.
    folders = [f"tests/quick/{name}" for name in ("apps", "clauses", "formats", "library", "plugins")]
    run_tests(session, "-q", "--cov", "--cov-report=", "plugins", *folders)
    session.run(
        "coverage",
        "report",
        f"--include={MEASURED}",
        "--omit=*/_invariants*,*/_invariants/*",
        "--fail-under=98",
    )


@nox.session(default=False)
def bench(session):
    install(session, "bench")
    session.run("python", "tests/deep/benchmarks/bench.py", *session.posargs)


@nox.session(name="kit-mutants", default=False)
def kit_mutants(session):
    """The share of silent faults that the test kit catches alone."""
    install(session, extras="testing")
    session.run("python", "tests/deep/benchmarks/kit_mutants.py", *session.posargs)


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
def store(session):
    """Have a release write its files into tests/stored: `nox -s store -- VERSION COMMIT`."""
    install(session, "test")
    session.run("python", "tests/stored/store.py", *session.posargs)


@nox.session(default=False)
def assets(session):
    """Write the manual's generated files anew."""
    install(session, extras="")
    session.run("python", "docs/generate.py")
