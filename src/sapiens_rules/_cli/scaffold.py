"""`sapiens-rules new-plugin` and `template`, which write files for a plugin's author."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path
from string import Template

from .._api.arguments import assembly_of
from .._formats.files import write_file
from .._loading.plugins import installed
from .._model.errors import SetupError, printable, quote
from .._render.templates import template
from .rule_flags import add_rule_flags, load_rules


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as rich-forest; it names the new folder too")


def run(given: Namespace) -> int:
    """Write a working plugin package, with its entry point and tests."""
    name = given.name.replace("_", "-")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 60:
        raise SetupError(f"name a plugin in lower-case letters, digits and hyphens, not {quote(given.name)}")
    if name == "rules" or any(point.name == name for point in installed()):
        raise SetupError(f'the name "{name}" is taken by what is installed; choose another')
    module, folder = f"sapiens_{name.replace('-', '_')}", Path(given.name)
    targets = {
        "pyproject.txt": folder / "pyproject.toml",
        "readme.txt": folder / "README.md",
        "plugin.txt": folder / "src" / module / "__init__.py",
        "test.txt": folder / "tests" / f"test_{module}.py",
    }
    for target in targets.values():
        if os.path.lexists(target):
            raise SetupError(
                f"{target} exists already, so nothing was written; move it, or choose another name"
            )
    for source, target in targets.items():
        text = Template(files(__package__).joinpath("template", source).read_text(encoding="utf-8"))
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8") as file:
            file.write(text.substitute(name=name, module=module))
        print(f"Wrote {target}")
    steps = f'pip install -e "./{folder}[test]"', f"pytest {folder}", f"sapiens-rules demo --plugin {name}"
    print("\nNext:", *steps, sep="\n  ")
    return 0


def add_template_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="by default it is printed")
    add_rule_flags(parser, "rules, whose last plugin is the one to translate", box=False)


def write_template(given: Namespace) -> int:
    """Write a translator's template for a plugin, as a gettext file."""
    rules = assembly_of(load_rules(given))
    text = template(rules, rules.plugins[-1])
    if given.output is None:
        print(*map(printable, text.splitlines()), sep="\n")
    elif os.path.lexists(given.output) and not given.output.endswith(".pot"):
        raise SetupError(f"{given.output} exists, and may hold a translation; write to a .pot file")
    else:
        write_file(given.output, text)
    return 0
