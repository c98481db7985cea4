"""What the core may know and import. import-linter holds the layers."""

import ast
import inspect
import pydoc
import re
import subprocess
import sys
from pathlib import Path
from typing import get_type_hints

import attrs
import pytest

import sapiens_rules
from sapiens_rules import plugin
from support import PROMOS, load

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


def imported_by(code):
    script = f"""import sys
before = set(sys.modules)
{code}
print(*{{name.partition(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)"""
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_libraries_for_files_wait_until_they_are_needed():
    assert imported_by("import sapiens_rules") == {"attr", "attrs", "pluggy", "sapiens_rules"}


def test_playing_a_game_imports_no_extra():
    imported = imported_by("""
from sapiens_rules import Record, Ruleset
from sapiens_rules.bots import greedy_bot
state = Ruleset.load().new_game()
Record.from_text(Record.start(state).to_text()).to_html(), state.to_json(), str(state)
""")
    for_files = {"cattrs", "typing_extensions", "polib", "tomli_w"}
    assert imported - for_files == {"attr", "attrs", "pluggy", "sapiens_base", "sapiens_rules"}


def test_the_core_cites_no_clause():
    found = []
    for file in Path(sapiens_rules.__file__).parent.rglob("*.py"):
        tree = ast.parse(file.read_text("utf-8"))
        texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        # P1, P2 and C4 are cells of a board too, in the test kit's positions.
        ids = set(load(*PROMOS).clauses) - ({"P1"} if file.parent.name == "testing" else set())
        found += [(file.name, text) for text in texts if isinstance(text, str) and text in ids]
    assert found == []


def test_imports_stand_at_the_top_of_their_files_but_for_those_that_may_never_be_needed():
    late = set()
    for file in Path(sapiens_rules.__file__).parent.rglob("*.py"):
        tree = ast.parse(file.read_text("utf-8"))
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        if any(isinstance(node, ast.Import | ast.ImportFrom) for f in functions for node in ast.walk(f)):
            late.add(file.parent.name)
    # The lab's workers need neither scipy nor matplotlib. Only files need their libraries.
    assert late == {"_cli", "_formats", "_model", "_render", "lab"}


DEFINITIONS = [kind for name in plugin.__all__ if hasattr(kind := getattr(plugin, name), "but")]


@pytest.mark.parametrize("kind", DEFINITIONS, ids=lambda kind: kind.__name__)
def test_a_definition_is_an_attrs_class_that_tools_can_read(kind):
    assert (
        set(inspect.signature(kind).parameters) == set(attrs.fields_dict(kind)) <= set(get_type_hints(kind))
    )


def test_a_definition_evolves():
    assert attrs.evolve(plugin.Bonus("camp", len), takes=(1,)) == plugin.Bonus("camp", len, takes=(1,))


@pytest.mark.parametrize("kind", DEFINITIONS, ids=lambda kind: kind.__name__)
def test_help_on_a_definition_describes_its_own_fields(kind):
    shown = pydoc.render_doc(kind, renderer=pydoc.plaintext)
    assert [f.name for f in attrs.fields(kind) if not f.inherited and f"    {f.name}: " not in shown] == []
