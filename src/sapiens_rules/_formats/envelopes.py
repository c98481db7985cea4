"""What saves, views and records begin with: their format, its version, and the rules that they need."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from .._core.definitions import Option
from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._loading.loader import assemble
from .._loading.options import STANDARD, Value, resolve_options
from .._loading.plugins import load_plugins
from .._model.errors import (
    MissingPluginError,
    PluginError,
    SapiensError,
    SetupError,
    add_remark,
    listed,
    printable,
    quote,
)
from .._model.nodes import Node
from .versions import errors_naming, is_newer, upgrades, warn_of

# The latest version of each format. A file is written in the first that can hold it.
LATEST = {"save": 1, "view": 3, "record": 2, "stored-record": 1}
RULES_DEFAULTS: dict[str, object] = {"plugins": [], "versions": {}, "preset": STANDARD, "options": {}}


def envelope(kind: str, rules: Assembly, version: int = 1) -> dict[str, Any]:
    return {"format": f"sapiens-{kind}", "version": version, "rules": rules_table(rules)}


def rules_table(rules: Assembly) -> dict[str, Any]:
    return {
        "plugins": [plugin.name for plugin in rules.plugins],
        "versions": {plugin.name: plugin.version for plugin in rules.plugins},
        "preset": rules.preset,
        "options": dict(rules.options),
    }


def kind_of(node: Node) -> str | None:
    """A key of `LATEST`, or None for a file with no format key."""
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
    if (entry := node.entries().get("version")) and (version := entry.integer(1)) > LATEST[kind]:
        node.fail(
            f"format version {version} is newer than this library reads ({LATEST[kind]}); "
            "upgrade sapiens-rules"
        )
    return node.table(["format", "version", *required], optional)


@contextmanager
def stored_rules(node: Node, given: Assembly | None, loose: Sequence[object] = ()) -> Iterator[Assembly]:
    """The rules that a file names: the given ones if they agree, or else made from installed plugins.

    Read the rest of the file within it, so that errors name any plugin whose version has changed. `loose`
    are plugins that the caller chose to run, which stand in for names that are not installed.
    """
    table = node.table((), RULES_DEFAULTS)
    names = _names(table)
    options = {name: _option(item) for name, item in table["options"].entries().items()}
    preset = table["preset"].text()
    versions = _versions(table)
    try:
        rules, values = _rules_for(node, given, names, loose, preset, options)
    except Exception as error:
        with suppress(SapiensError):  # a plugin that cannot even be found has no version
            plugins = given.plugins if given else load_plugins(_sources(names, loose))
            if upgraded := upgrades(versions, plugins):
                add_remark(error, upgraded)
        raise
    _refuse_newer(table["versions"], rules)
    warn_of(upgraded := upgrades(versions, rules.plugins), node.place)
    with errors_naming(upgraded):
        for name, value in values.items():
            if value != (own := rules.options[name]):
                node.fail(f"its option {name} is {quote(value)}, and the given rules have {quote(own)}")
        yield rules


def without_removed_options(node: Node, given: Assembly | None, loose: Sequence[object]) -> Node:
    """The rules that a file names, less any options that an upgrade of its plugins has taken away."""
    table = node.table((), RULES_DEFAULTS)
    try:
        usual = given or assemble(_sources(_names(table), loose), STANDARD, {})
    except SapiensError:
        return node  # `stored_rules` reports it, with its place
    if not upgrades(_versions(table), usual.plugins):
        return node
    options = {name: item.value for name, item in table["options"].entries().items() if name in usual.options}
    return Node({key: item.value for key, item in table.items()} | {"options": options}, node.place)


def _names(table: dict[str, Node]) -> tuple[str, ...]:
    return BASE, *(name for item in table["plugins"].items(100) if (name := item.word()) != BASE)


def upgrades_in(node: Node, rules: Assembly) -> str:
    """What `stored_rules` adds to an error, for the parts of a file that are read later."""
    return upgrades(_versions(node.table((), RULES_DEFAULTS)), rules.plugins)


def _versions(table: dict[str, Node]) -> dict[str, str]:
    return {name: item.text() for name, item in table["versions"].entries().items()}


def _rules_for(
    node: Node,
    given: Assembly | None,
    names: tuple[str, ...],
    loose: Sequence[object],
    preset: str,
    options: dict[str, Value],
) -> tuple[Assembly, dict[str, Value]]:
    """The rules, and the value of each option as the file has it."""
    if given is not None and names != given.names:
        theirs = listed(map(printable, names))
        node.fail(f"it needs the plugins {theirs}, and the given rules have {listed(given.names)}")
    try:
        rules = given or assemble(_sources(names, loose), preset, options)
        return rules, resolve_options(rules.registry[Option], preset, options)
    except SetupError as error:
        node.fail(str(error))
    except PluginError as error:
        raise MissingPluginError(f"{node.place}: {error}") from error


def _refuse_newer(versions: Node, rules: Assembly) -> None:
    installed = {plugin.name: plugin.version for plugin in rules.plugins}
    for name, item in versions.entries().items():
        if name not in installed:
            item.fail("this is not one of the plugins")
        if is_newer(item.text(), installed[name]):
            item.fail(
                f"it needs version {quote(item.value)} of {name}, and this is {installed[name]}; upgrade it"
            )


def _option(node: Node) -> bool | int | str:
    if not isinstance(node.value, bool | int | str):
        node.fail(f"expected true, false, a whole number or text, not {quote(node.value)}")
    return node.value


def _sources(names: tuple[str, ...], loose: Sequence[object]) -> tuple[object, ...]:
    by_name = {plugin.name: plugin.source for plugin in load_plugins(loose)} if loose else {}
    return tuple(by_name.get(name, name) for name in names)
