"""`sapiens-rules plugins`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator
from textwrap import fill
from typing import Any

from .._api.arguments import tables
from .._api.state import Ruleset
from .._core.definitions import Option
from .._core.plugins import installed, load_plugins
from .._core.registry import Entry
from .._model.errors import describe, printable
from .rule_flags import add_rule_flags, load_rules
from .terminal import FAULT


def add_arguments(parser: ArgumentParser) -> None:
    add_rule_flags(parser, "or only the plugins of these rules", box=False)


def run(given: Namespace) -> int:
    """List the installed plugins, with their options and what each changes."""
    if given.plugin or given.option or given.preset or given.rules:
        rules = load_rules(given)
        print(*("\n".join(_description(rules, name)) for name in rules.plugins), sep="\n\n")
        return 0
    status = 0
    for name in dict.fromkeys(point.name for point in installed()):
        try:
            print(*_description(Ruleset.load(*_with_requirements(name)), name), "", sep="\n")
        except Exception as error:  # one broken plugin must not hide the others
            print(f"{printable(name)}\n  cannot be loaded: {describe(error)}\n")
            status = FAULT
    return status


def _with_requirements(name: str, asking: tuple[str, ...] = ()) -> list[str]:
    needed = [other for other in load_plugins([name])[-1].about.requires if other not in asking]
    return list(
        dict.fromkeys([*(n for other in needed for n in _with_requirements(other, (*asking, name))), name])
    )


def _description(rules: Ruleset, name: str) -> Iterator[str]:
    def item(text: str) -> str:
        return fill(
            printable(text), 79, initial_indent="  ", subsequent_indent="      ", break_on_hyphens=False
        )

    registry = tables(rules).registry
    yield printable(f"{name} {rules.plugins[name]}")
    if requires := next(plugin.about.requires for plugin in tables(rules).plugins if plugin.name == name):
        yield item(f"requires {', '.join(requires)}")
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
        yield item(f"{clause} is carried by: {', '.join(carriers[clause])}")
    for entry in registry[Option].values():
        if entry.plugin == name:
            option = entry.definition
            others = [f"{preset}: {_shown(value)}" for preset, value in (option.presets or {}).items()]
            others += [f"one of {', '.join(map(str, option.choices))}"] if option.choices else []
            brackets = f" ({'; '.join(others)})" if others else ""
            yield item(f"option {option.name}={_shown(rules.options[option.name])}{brackets}. {option.text}")


def _carried(entry: Entry[Any]) -> set[str]:
    others = (getattr(entry.definition, f"{part}_clause", "") for part in ("effect", "cave", "opening"))
    return {entry.clause, *others} - {""}


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
