"""What saves, views and records begin with: their format, its version, and the rules that they need."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from .._engine.assembly import assemble
from .._engine.options import STANDARD, resolve_options
from .._engine.plugins import BASE, load_plugins
from .._engine.rules import Rules
from .._interface.definitions import Option
from .._model.errors import FormatError, PluginError, SetupError, listed, printable, quote
from .._model.nodes import Node

VERSION = 1


class MissingPluginError(FormatError, PluginError):
    """A file names a plugin that cannot be loaded, which is a fault of either kind."""


def envelope(kind: str, rules: Rules) -> dict[str, Any]:
    return {"format": f"sapiens-{kind}", "version": VERSION, "rules": rules_table(rules)}


def rules_table(rules: Rules) -> dict[str, Any]:
    return {
        "plugins": [plugin.name for plugin in rules.plugins],
        "versions": {plugin.name: plugin.version for plugin in rules.plugins},
        "preset": rules.preset,
        "options": dict(rules.options),
    }


def kind_of(node: Node) -> str | None:
    """`save`, `view` or `record`, or None for a file with no format key."""
    entry = node.entries().get("format")
    return entry.word().removeprefix("sapiens-") if entry else None


def open_envelope(
    node: Node, kind: str, required: Sequence[str], optional: Mapping[str, object] = {}
) -> dict[str, Node]:
    if (found := kind_of(node)) != kind:
        what = (
            'it has no "format" key'
            if found is None
            else f"its format is {quote(node.entries()['format'].value)}"
        )
        node.fail(f'this is not a {kind}: {what}, and a {kind} has "sapiens-{kind}"')
    # The version comes before the other keys, because a newer format may have keys that this one lacks.
    if (entry := node.entries().get("version")) and (version := entry.integer(1)) > VERSION:
        node.fail(
            f"format version {version} is newer than this library reads ({VERSION}); upgrade sapiens-rules"
        )
    return node.table(["format", "version", *required], optional)


def read_rules(node: Node, given: Rules | None, loose: Sequence[object] = ()) -> Rules:
    """The rules that a file names: the given ones if they agree, or else made from installed plugins.

    `loose` are plugins that the caller chose to run, which stand in for names that are not installed.
    """
    table = node.table((), {"plugins": [], "versions": {}, "preset": STANDARD, "options": {}})
    names = (BASE, *(name for item in table["plugins"].items(100) if (name := item.word()) != BASE))
    preset = table["preset"].word()
    options = {name: _option(item) for name, item in table["options"].entries().items()}
    if given is not None and names != given.key[0]:
        theirs = listed(map(printable, names))
        node.fail(f"it needs the plugins {theirs}, and the given rules have {listed(given.key[0])}")
    try:
        rules = given or _load(
            names, tuple(loose), preset, tuple((n, repr(v), v) for n, v in options.items())
        )
        values = resolve_options(rules.registry[Option], preset, options)
    except SetupError as error:
        node.fail(str(error))
    except PluginError as error:
        raise MissingPluginError(f"{node.place}: {error}") from error
    for name, value in values.items():
        if value != rules.options[name]:
            node.fail(
                f"its option {name} is {quote(value)}, and the given rules have {quote(rules.options[name])}"
            )
    installed = {plugin.name: plugin.version for plugin in rules.plugins}
    for name, item in table["versions"].entries().items():
        if name not in installed:
            item.fail("this is not one of the plugins")
        if _release(item.word()) > _release(installed[name]):
            item.fail(
                f"it needs version {quote(item.value)} of {name}, and this is {installed[name]}; upgrade it"
            )
    return rules


def _option(node: Node) -> bool | int | str:
    if not isinstance(node.value, bool | int | str):
        node.fail(f"expected true, false, a whole number or text, not {quote(node.value)}")
    return node.value


@lru_cache(maxsize=16)
def _load(names: tuple[str, ...], loose: tuple[object, ...], preset: str, options: tuple[Any, ...]) -> Rules:
    """Each option comes with its repr, so that the cache tells `True` from `1`."""
    by_name = {plugin.name: plugin.source for plugin in load_plugins(loose)} if loose else {}
    return assemble(
        [by_name.get(name, name) for name in names], preset, {name: value for name, _, value in options}
    )


def _release(version: str) -> list[int]:
    """The leading numbers of a version, without trailing zeros."""
    match = re.match(r"[0-9]{1,9}(\.[0-9]{1,9})*", version)
    numbers = [int(number) for number in match[0].split(".")] if match else []
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers
