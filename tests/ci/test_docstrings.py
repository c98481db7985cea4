"""The docstrings, from which the reference is made: none is missing, and their examples run."""

import doctest
import re
import sys
from importlib import import_module

import sapiens_rules
from support import ROOT

MODULES = sorted(
    name
    for page in ROOT.glob("docs/reference/*.md")
    for name in re.findall(r"^::: (sapiens_rules[.a-z]*)$", page.read_text(), re.M)
)


def is_listed(name, member):
    """Whether the class that defines a field describes it under Attributes, where `help()` shows it."""
    owner = (member.final_target if member.is_alias else member).parent
    return owner.docstring and f"\n    {name}: " in owner.docstring.value


def undescribed(thing, context=""):
    text = thing.docstring.value if thing.docstring else ""
    if not text:
        yield thing.path
    elif thing.is_function:
        names = {parameter.name for parameter in thing.parameters} - {"self", "cls", "draw"}
        yield from (
            f"{thing.path}({name})" for name in names if not re.search(rf"\b{name}\b", text + context)
        )
    elif thing.is_class:
        for name, member in thing.all_members.items():
            if not name.startswith("_") and not is_listed(name, member):
                yield from undescribed(member, text)


def test_the_reference_has_every_public_module():
    folder = ROOT / "src" / "sapiens_rules"
    public = {
        path.stem
        for path in [*folder.glob("[a-z]*.py"), *(f.parent for f in folder.glob("[a-z]*/__init__.py"))]
    }
    assert {"sapiens_rules", *(f"sapiens_rules.{name}" for name in public)} <= set(MODULES)


def test_every_public_name_argument_and_field_is_described():
    import griffe

    package, missing = griffe.load("sapiens_rules", search_paths=[ROOT / "src"]), set()
    for name in MODULES:
        module = package[name.partition(".")[2]] if "." in name else package
        missing |= {gap for export in import_module(name).__all__ for gap in undescribed(module[export])}
    assert sorted(missing) == []


def test_the_examples_in_docstrings_run():
    for name in MODULES:
        import_module(name)
    names, runner = vars(sapiens_rules), doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for module in [module for name, module in sys.modules.items() if name.startswith("sapiens_rules")]:
        for test in doctest.DocTestFinder().find(module, extraglobs={n: names[n] for n in names["__all__"]}):
            runner.run(test)
    assert (runner.failures, runner.tries > 20) == (0, True)
