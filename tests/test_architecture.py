"""What the core may know and import. import-linter holds the layers."""

import ast
import importlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sapiens_rules
from support import load

GAME_WORDS = re.compile(rf"(?<![a-z])({'|'.join(load().scenes)}|bear|steak|mountain)s?(?![a-z])", re.I)


def test_the_cores_logic_names_no_scene_bear_steak_or_mountain():
    found = []
    for file in Path(sapiens_rules.__file__).parent.rglob("*.py"):
        tree = ast.parse(file.read_text("utf-8"))
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = ""  # a docstring may give an example
        found += [(file.name, word) for word in GAME_WORDS.findall(ast.unparse(tree))]
    assert found == []


def test_playing_a_game_imports_only_attrs_and_pluggy():
    script = """
import sys
before = set(sys.modules)
from sapiens_rules import Record, Ruleset
from sapiens_rules.bots import greedy_bot
state = Ruleset.load().new_game()
Record.from_text(Record.start(state).to_text()).to_html(), state.to_json(), str(state)
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert sorted(imported) == ["attr", "attrs", "pluggy", "sapiens_base", "sapiens_rules"]


@pytest.mark.parametrize(
    "module",
    ["", ".actions", ".bots", ".events", ".lab", ".pettingzoo", ".plugin", ".testing", ".testing.strategies"],
)
def test_the_public_names_change_only_on_purpose(module, snapshot):
    """A released name, or an argument of one, is never taken away."""
    public = importlib.import_module(f"sapiens_rules{module}")
    assert (
        "\n".join(line for name in sorted(public.__all__) for line in outline(name, getattr(public, name)))
        == snapshot
    )


def outline(name, thing):
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        signature = inspect.signature(thing)
        yield f"{name}({', '.join(name for name in signature.parameters if name != 'self')})"
    elif isinstance(thing, type) and thing.__module__.startswith("sapiens_rules"):
        ours = [kind for kind in thing.__mro__ if kind.__module__.startswith("sapiens_rules")]
        members = {
            member
            for kind in ours
            for member in (*vars(kind), *inspect.get_annotations(kind))
            if member[0] != "_"
        }
        lines = [line for member in sorted(members) for line in outline(member, getattr(thing, member, None))]
        yield " ".join([f"{name}:", *lines])
    else:
        yield name
