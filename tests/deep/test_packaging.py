"""The package as others get it: built, and installed outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from installing import environment
from support import EXAMPLES, ROOT


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_git_url_installs(tmp_path):
    run = environment(tmp_path, f"git+{ROOT.as_uri()}")
    assert run("sapiens-rules", "demo", "--seed=1").splitlines()[-1].startswith("Game over")


def test_a_new_plugin_installs_passes_its_tests_and_plays(wheel, tmp_path):
    run = environment(tmp_path, wheel)
    for command in run("sapiens-rules", "new-plugin", "rich-forest").partition("Next:\n")[2].splitlines():
        subprocess.run(command, shell=True, cwd=tmp_path, check=True)  # the environment is not activated
    run("pip", "install", "mypy", "fastapi", "uvicorn")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --flag-of-a-surrounding-project\n")
    assert "3 passed" in run("pytest", "rich-forest")
    assert "replaces Bonus: picking" in run("sapiens-rules", "plugins").partition("rich-forest 0.1.0\n")[2]
    assert "gains 2 food (rich-forest.picking)" in run(
        "sapiens-rules", "demo", "--seed=1", "--players=4", "--plugin=rich-forest"
    )
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    run("mypy", "--strict", "examples", "rich-forest/src")
    (tmp_path / "wrong.py").write_text(
        (EXAMPLES / "camp_two.py").read_text().replace("shelter=2", "shelter='2'")
    )
    assert "incompatible type" in run("mypy", "--strict", "wrong.py", status=1)


APP = """
import pickle
from sapiens_rules import Narrator, Record, Ruleset
rules = Ruleset.load("double-tiles", "mountain-tiles", "readings")
record = Record.start(rules.new_game(seed=1))
while not record.is_over:
    record = record.then(record.state.legal_actions()[0])
assert pickle.loads(pickle.dumps(record)) == Record.from_text(record.to_text())
print(ascii([Narrator(rules, "ja").say(record.state), rules.clause("M4"), len(record.to_html())]))
"""


@pytest.mark.parametrize("kind", ["zipapp", "pyinstaller"])
def test_a_bundled_app_plays_a_game(kind, wheel, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "__main__.py").write_text(APP)
    expected = subprocess.check_output([sys.executable, "-c", APP], text=True)
    if kind == "zipapp":
        run = environment(tmp_path, "--target=app", wheel)
        run("python", "-m", "zipapp", "app", "--output=app.pyz")
        command = [sys.executable, "-S", tmp_path / "app.pyz"]
    else:
        environment(tmp_path, wheel, "pyinstaller")("pyinstaller", "--name=app", "app/__main__.py")
        command = [tmp_path / "dist" / "app" / "app"]
    for folder in "app", "env":
        shutil.rmtree(tmp_path / folder)
    assert subprocess.check_output(command, text=True) == expected


def test_the_readmes_demo_command(tmp_path):
    command = (ROOT / "README.md").read_text("utf-8").partition("```sh\n")[2].splitlines()[0]
    shutil.copytree(ROOT, tmp_path / "clone", ignore=shutil.ignore_patterns(".*"))
    shown = subprocess.check_output(command, shell=True, cwd=tmp_path / "clone", text=True)
    assert shown.splitlines()[-1].startswith("Game over")
