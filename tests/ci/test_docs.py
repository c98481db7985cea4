"""The manual: its examples run, its links lead somewhere, and its references are whole."""

import inspect
import re
import runpy

import pytest

from manual import BLOCK, run_page
from sapiens_rules import plugin
from sapiens_rules._cli import _COMMANDS
from sapiens_rules._loading.hooks import HOOK_NAMES, Hooks
from support import EVERY_READING, EXAMPLES, PROMOS, ROOT, load

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("plugins/*/README.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def text_of(name):
    return (ROOT / name).read_text("utf-8")


@each_page
def test_the_examples_run(page, tmp_path_factory, monkeypatch):
    run_page(page, tmp_path_factory, monkeypatch)


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", line).lower().replace(" ", "-") for line in headings]


def test_the_generated_files_are_fresh():
    for path, text in runpy.run_path(str(ROOT / "docs" / "generate.py"))["generated"]().items():
        assert path.read_text("utf-8") == text, f"run `nox -s assets` for {path.name}"


@pytest.mark.parametrize("hook", HOOK_NAMES)
def test_each_hook_has_a_section_with_an_example(hook):
    section = text_of("docs/hooks.md").partition(f"\n### {hook}\n")[2].partition("\n##")[0]
    assert f"@hookimpl\ndef {hook}(" in section
    signature = str(inspect.signature(getattr(Hooks, hook))).replace("'", "").removesuffix(" | None")
    assert f"`{hook}{re.sub('self,? ?', '', signature)}`" in section


def undocumented(page, names):
    code = " ".join(re.findall(r"`+([^`]+)`+", text_of(page)))
    return sorted(name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", code))


def test_the_pages_on_plugins_name_all_that_one_can_define_replace_or_do():
    kinds = [name for name in plugin.__all__ if hasattr(getattr(plugin, name), "but")]
    changes = load(*PROMOS)._rules.registry.changes
    defined = [c.name for c in changes if c.kind not in ("Option", "Invariant", "SetupInvariant")]
    assert undocumented("docs/hooks.md", {*kinds, *defined} - {"Definition"}) == []  # only their base
    methods = inspect.getmembers(plugin.Game, inspect.isfunction)
    verbs = [n for n, f in methods if n[0] != "_" and re.search("Self|Game", f.__annotations__["return"])]
    assert (len(verbs) > 20, undocumented("docs/effects.md", verbs)) == (True, [])


def test_the_other_references_are_whole():
    assert undocumented("docs/readings.md", EVERY_READING) == []
    assert undocumented("docs/command-line.md", _COMMANDS) == []
    assert undocumented("docs/rules.md", load().options) == []
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [file.name for file in EXAMPLES.glob("*.py") if f"(examples/{file.name})" not in manual] == []


def test_ci_calls_the_readmes_test_command():
    commands = [text.strip() for language, _, text in BLOCK.findall(text_of("README.md")) if language == "sh"]
    assert commands[1] in text_of(".ci/run")
