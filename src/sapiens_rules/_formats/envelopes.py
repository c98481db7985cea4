"""What saves, views and records begin with: their format, its version, and the rules that they need."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from attrs import Factory, evolve, frozen

from .._core.definitions import Option
from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._loading.loader import assemble
from .._loading.options import STANDARD, resolve_options
from .._loading.plugins import Plugin, load_plugins
from .._model.codec import Folded, keys_of, structure, within
from .._model.errors import (
    FormatError,
    MissingPluginError,
    PluginError,
    SapiensError,
    SetupError,
    add_remark,
    at,
    listed,
    printable,
    quote,
    warn_here,
)
from .._model.plain import LARGEST
from .._model.text import fold, narrowed
from .documents import Document

T = TypeVar("T")

# The latest version of each format. A file is written in the first that can hold it.
LATEST = {"save": 2, "view": 4, "record": 3, "stored-record": 2}
STORED = "stored-record"


@frozen(eq=False, repr=False, slots=False)
class RulesTable:
    plugins: list[Folded] = Factory(list)
    versions: dict[Folded, str] = Factory(dict)
    preset: str = STANDARD
    options: dict[Folded, Any] = Factory(dict)

    @property
    def names(self) -> tuple[str, ...]:
        return BASE, *(name for name in self.plugins if name != BASE)


@frozen(eq=False, repr=False, slots=False)
class Envelope:
    format: str
    version: int


def envelope(kind: str, rules: Assembly, version: int = 1) -> dict[str, Any]:
    return {"format": f"sapiens-{kind}", "version": version, "rules": rules_table(rules)}


def rules_table(rules: Assembly) -> dict[str, Any]:
    return {
        "plugins": [plugin.name for plugin in rules.plugins],
        "versions": {plugin.name: plugin.version for plugin in rules.plugins},
        "preset": rules.preset,
        "options": dict(rules.options),
    }


def kind_of(file: Document) -> str | None:
    """A key of `LATEST`, or None for a file with no format key."""
    with at(file.place):
        return _kind_in(keys_of(file.value))


def _kind_in(keys: Mapping[str, object]) -> str | None:
    name = keys.get("format")
    return None if name is None else fold(str(name)).removeprefix("sapiens-")


def open_envelope(value: object, kind: str, table: type[T]) -> T:
    keys = keys_of(value)
    if _kind_in(keys) != kind:
        what = f"its format is {quote(keys['format'])}" if "format" in keys else 'it has no "format" key'
        raise FormatError(f'this is not a {kind}: {what}, and a {kind} has "sapiens-{kind}"')
    # The version comes before the other keys, because a newer format may have keys that this one lacks.
    with at("version"):
        version = within(structure(keys.get("version", 1), int), 1, LARGEST)
    if version > LATEST[kind]:
        raise FormatError(
            f"format version {version} is newer than this library reads ({LATEST[kind]}); "
            "upgrade sapiens-rules"
        )
    return structure(value, table)


@contextmanager
def stored_rules(
    table: RulesTable, given: Assembly | None, loose: Sequence[object] = ()
) -> Iterator[Assembly]:
    """As `named_rules`. Read the rest of the file within it, so that errors name any changed version."""
    with at("rules"):
        rules = named_rules(table, given, loose)
    with errors_naming(upgrades(table.versions, rules.plugins)):
        yield rules


def named_rules(table: RulesTable, given: Assembly | None, loose: Sequence[object]) -> Assembly:
    """The rules that a file names: the given ones if they agree, or else made from installed plugins.

    `loose` are plugins that the caller chose to run, which stand in for names that are not installed.
    """
    try:
        rules = _agreeing(table, given, loose)
    except Exception as error:
        with suppress(SapiensError):  # a plugin that cannot even be found has no version
            plugins = given.plugins if given else load_plugins(_sources(table.names, loose))
            if upgraded := upgrades(table.versions, plugins):
                add_remark(error, upgraded)
        raise
    installed = {plugin.name: plugin.version for plugin in rules.plugins}
    for name, version in table.versions.items():
        if name not in installed:
            raise FormatError(f"it has a version for {quote(name)}, which is not one of the plugins")
        if _release(version) > _release(installed[name]):
            raise FormatError(
                f"it needs version {quote(version)} of {name}, and this is {installed[name]}; upgrade it"
            )
    warn_of(upgrades(table.versions, rules.plugins))
    return rules


def _agreeing(table: RulesTable, given: Assembly | None, loose: Sequence[object]) -> Assembly:
    if given is not None and table.names != given.names:
        theirs = listed(map(printable, table.names))
        raise FormatError(f"it needs the plugins {theirs}, and the given rules have {listed(given.names)}")
    try:
        rules = given or assemble(_sources(table.names, loose), table.preset, table.options)
        values = resolve_options(rules.registry[Option], table.preset, table.options)
    except SetupError as error:
        raise FormatError(str(error)) from None
    except PluginError as error:
        raise MissingPluginError(str(error)) from error
    for name, value in values.items():
        if value != (own := rules.options[name]):
            raise FormatError(f"its option {name} is {quote(value)}, and the given rules have {quote(own)}")
    return rules


def without_removed_options(table: RulesTable, given: Assembly | None, loose: Sequence[object]) -> RulesTable:
    """The rules that a file names, less any options that an upgrade of its plugins has taken away."""
    try:
        usual = given or assemble(_sources(table.names, loose), STANDARD, {})
    except SapiensError:
        return table  # `named_rules` reports it
    if not upgrades(table.versions, usual.plugins):
        return table
    return evolve(table, options={name: v for name, v in table.options.items() if name in usual.options})


def _sources(names: tuple[str, ...], loose: Sequence[object]) -> tuple[object, ...]:
    by_name = {plugin.name: plugin.source for plugin in load_plugins(loose)} if loose else {}
    return tuple(by_name.get(name, name) for name in names)


# The versions of plugins that a game was stored under, against those that it is opened under.


def upgrades(stored: Mapping[str, str], plugins: Iterable[Plugin]) -> str:
    """A sentence that names both versions of each plugin whose two differ, or an empty one."""
    return "; ".join(
        printable(
            f'it was stored under version "{old[:200]}" of {plugin.name}, and this is "{plugin.version}"'
        )
        for plugin in plugins
        if plugin.version not in (old := stored.get(plugin.name, plugin.version), narrowed(old))
    )


def warn_of(upgraded: str) -> None:
    if upgraded:
        warn_here(f"{upgraded}, so it may play or score differently")


@contextmanager
def errors_naming(upgraded: str) -> Iterator[None]:
    """Any error may follow from an upgrade, so each says that there was one."""
    try:
        yield
    except Exception as error:
        if upgraded:
            add_remark(error, upgraded)
        raise


def _release(version: str) -> list[int]:
    """Its leading numbers, by which versions are compared."""
    match = re.match(r"[0-9]{1,9}(\.[0-9]{1,9})*", fold(version))
    numbers = [int(number) for number in match[0].split(".")] if match else []
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers
