"""The commands for a plugin's author: `plugins`, `new-plugin` and `template`."""

from __future__ import annotations

import json
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from textwrap import fill
from typing import Any

from .._api.arguments import assembly_of
from .._core.definitions import Option
from .._core.tables import Entry
from .._formats.documents import write_file
from .._loading.assembly import Assembly
from .._loading.plugins import installed
from .._model.errors import SetupError, printable, quote
from .._render.installed import PluginInfo, each_installed, plugin_info
from .._render.templates import template
from .flags import add_rule_flags, load_rules
from .terminal import FAULT

# plugins


def add_plugins_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--json", action="store_true", help="print a JSON list, with one object for each plugin"
    )
    add_rule_flags(parser, "or only the plugins of these rules", box=False)


def list_plugins(given: Namespace) -> int:
    """List the installed plugins, with their options and what each changes."""
    found: list[tuple[str, Assembly | Exception]]
    if given.plugin or given.option or given.preset or given.rules:
        chosen = assembly_of(load_rules(given))
        found = [(name, chosen) for name in chosen.names]
    else:
        found = list(each_installed())
    plugins = [(plugin_info(name, rules), rules) for name, rules in found]
    if given.json:
        print(json.dumps([info.to_dict() for info, _ in plugins], indent=2))
    else:
        print(*("\n".join(_description(info, rules)) for info, rules in plugins), sep="\n\n")
    return FAULT if any(info.error for info, _ in plugins) else 0


def _description(info: PluginInfo, rules: Assembly | Exception) -> Iterator[str]:
    def item(text: str) -> str:
        return fill(
            printable(text), 79, initial_indent="  ", subsequent_indent="      ", break_on_hyphens=False
        )

    name = info.name
    if info.error or isinstance(rules, Exception):
        yield f"{printable(name)}\n  cannot be loaded: {info.error}"
        return
    registry = rules.registry
    yield printable(f"{name} {info.version}")
    if info.description:
        yield item(info.description)
    if info.requires:
        yield item(f"requires {', '.join(info.requires)}")
    changes = defaultdict(list)
    for change in registry.changes:
        if change.plugin == name:
            changes[change.verb, change.kind].append(change.name)
    for (verb, kind), names in changes.items():
        if (verb, kind) != ("adds", "Option"):
            yield item(
                f"sets aside: {', '.join(names)}"
                if kind == "SetAside"
                else f"{verb} {kind}: {', '.join(names)}"
            )
    carriers = defaultdict(list)
    for entry in registry:
        for clause in _carried(entry) if entry.plugin == name else ():
            carriers[clause].append(f"{type(entry.definition).__name__} {entry.definition.name}")
    for clause in (clause for clause in registry.clauses if clause in carriers):
        yield item(f"{clause} is implemented by: {', '.join(carriers[clause])}")
    for entry in registry[Option].values():
        if entry.plugin == name:
            option = entry.definition
            others = [f"{preset}: {_shown(value)}" for preset, value in (option.presets or {}).items()]
            others += [f"one of {', '.join(map(str, option.choices))}"] if option.choices else []
            others += [f"at least {option.minimum}"] if option.minimum is not None else []
            others += [f"at most {option.maximum}"] if option.maximum is not None else []
            brackets = f" ({'; '.join(others)})" if others else ""
            yield item(f"option {option.name}={_shown(rules.options[option.name])}{brackets}. {option.text}")


def _carried(entry: Entry[Any]) -> set[str]:
    others = (getattr(entry.definition, f"{part}_clause", "") for part in ("effect", "cave", "opening"))
    return {entry.clause, *others} - {""}


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


# new-plugin and template


def add_new_plugin_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as rich-forest; it names the new folder too")


def new_plugin(given: Namespace) -> int:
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
    # The library is on no index, so the plugin must be installed by the Python that has it.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    install = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    steps = (
        f'{install} -e "./{folder}[test]"',
        f"{python} -m pytest {folder}",
        f"{python} -m sapiens_rules demo --plugin {name}",
    )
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
