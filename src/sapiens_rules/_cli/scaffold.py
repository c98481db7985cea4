"""`sapiens-rules new-plugin`."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path
from string import Template

from .._core.plugins import installed
from .._model.errors import SetupError, quote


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
        template = Template(files(__package__).joinpath("template", source).read_text(encoding="utf-8"))
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("x", encoding="utf-8") as file:
            file.write(template.substitute(name=name, module=module))
        print(f"Wrote {target}")
    steps = f'pip install -e "./{folder}[test]"', f"pytest {folder}", f"sapiens-rules demo --plugin {name}"
    print("\nNext:", *steps, sep="\n  ")
    return 0
