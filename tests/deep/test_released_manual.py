"""The Python examples in the manual of the last release still run, and give what they gave."""

import re
import subprocess

import pytest

from manual import run_page
from support import ROOT

LAST_RELEASE = "4601201"  # 0.3.0
# What an example now gives where the changelog has an upgrade step for it.
CHANGED = {
    "record.undo().noting(": "record.until(len(record.actions) - 1).noting(",
    "'current_player', 'round'": "'current_player', ..., 'round'",
    "'prompt', 'pool', 'players', 'choices', 'help', 'log']": "'prompt', ..., 'help', 'log', ...]",
    ".mean\n0.95": ".mean\n1.0",
    "52 invariants held": "57 invariants held",
    "camp_gives(1) == camp_gives(9)\n(True, False)": "camp_gives(1) == camp_gives(9)\n(False, False)",
    "('place ritual/water on h2": "('place ritual/water with ritual on h2",
    "h2 and h1', 'V1')": "h2 and water on h1', 'V1')",
}


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


PAGES = re.findall(r":(.+)", git("grep", "-lE", "^```py(thon|con)", LAST_RELEASE, "--", "*.md"))


@pytest.mark.parametrize("name", PAGES)
def test_its_examples_run(name, tmp_path, tmp_path_factory, monkeypatch):
    page = tmp_path / name.rpartition("/")[2]
    text = git("show", f"{LAST_RELEASE}:{name}")
    for old, new in CHANGED.items():
        text = text.replace(old, new)
    page.write_text(text, "utf-8")
    # Commands are run for the files that they write. Their wording may change.
    run_page(page, tmp_path_factory, monkeypatch, compares_console=False)
