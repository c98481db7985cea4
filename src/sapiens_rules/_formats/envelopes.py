"""What saves, views and records begin with: their format, its version, and the rules that they need."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

from attrs import Factory, frozen

from .._core.definitions import Option
from .._core.tables import BASE
from .._loading.assembly import Assembly
from .._loading.loader import assemble
from .._loading.options import STANDARD, Value, fault_of, preset_names, resolve_options
from .._loading.plugins import Plugin, load_plugins
from .._model.codec import Folded, dump_json, keys_of, parse_json, structure, within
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
from .components import components_table, read_box
from .documents import Document

T = TypeVar("T")
_Finder: TypeAlias = Callable[["RulesTable", Assembly | None, Sequence[object]], Assembly]

# The latest version of each format. A file is written in the first that can hold it.
LATEST = {"save": 2, "view": 4, "record": 3, "stored-record": 2}
STORED = "stored-record"


@frozen(eq=False, repr=False, slots=False)
class RulesTable:
    plugins: list[Folded] = Factory(list)
    versions: dict[Folded, str] = Factory(dict)
    preset: str = STANDARD
    options: dict[Folded, Any] = Factory(dict)
    components: Any = None
    sources: dict[Folded, str] = Factory(dict)  # in a stored record, a hash of each house rule's files

    @property
    def names(self) -> tuple[str, ...]:
        return BASE, *(name for name in self.plugins if name != BASE)


@frozen(eq=False, repr=False, slots=False)
class Envelope:
    format: str
    version: int


def envelope(kind: str, rules: Assembly, version: int = 1) -> dict[str, Any]:
    table = rules_table(rules)
    if rules.own_box and kind != "view":  # for a rematch
        table["components"] = components_table(rules.own_box)
    if kind == STORED:
        table["sources"] = {plugin.name: stamp for plugin in rules.plugins if (stamp := plugin.stamp)}
    return {"format": f"sapiens-{kind}", "version": version, "rules": table}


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


def named_rules(
    table: RulesTable, given: Assembly | None, loose: Sequence[object], find: _Finder | None = None
) -> Assembly:
    """The rules that a file names: the given ones if they agree, or else made from installed plugins.

    `loose` are plugins that the caller chose to run, which stand in for names that are not installed.
    """
    try:
        rules = _found(find or _agreeing, table, given, loose)
        if table.components is not None:
            rules = with_components(rules, dump_json(table.components))
    except Exception as error:
        with suppress(SapiensError):  # a plugin that cannot even be found has no version
            plugins = given.plugins if given else load_plugins(_sources(table.names, loose))
            if upgraded := upgrades(table.versions, plugins, table.sources):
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
    warn_of(upgrades(table.versions, rules.plugins, table.sources))
    return rules


def _found(find: _Finder, table: RulesTable, given: Assembly | None, loose: Sequence[object]) -> Assembly:
    if given is not None and table.names != given.names:
        theirs = listed(map(printable, table.names))
        raise FormatError(f"it needs the plugins {theirs}, and the given rules have {listed(given.names)}")
    try:
        return find(table, given, loose)
    except SetupError as error:
        raise FormatError(str(error)) from None
    except PluginError as error:
        raise MissingPluginError(str(error)) from error


def _agreeing(table: RulesTable, given: Assembly | None, loose: Sequence[object]) -> Assembly:
    rules = given or assemble(_sources(table.names, loose), table.preset, table.options)
    for name, value in resolve_options(rules.registry[Option], table.preset, table.options).items():
        if value != (own := rules.options[name]):
            raise FormatError(f"its option {name} is {quote(value)}, and the given rules have {quote(own)}")
    return rules


def with_own_options(
    table: RulesTable, given: Assembly | None, loose: Sequence[object], is_over: bool
) -> Assembly:
    """Today's plugins, with a game's own value for each option that they still have.

    A finished game needs no value that they now refuse.
    """
    if given is None:
        with suppress(SetupError):
            return assemble(_sources(table.names, loose), table.preset, table.options)
    rules = given or assemble(_sources(table.names, loose), STANDARD, {})
    defined, own = rules.registry[Option], dict(rules.options)
    for name, value in table.options.items():
        if name in defined and not (is_over and fault_of(defined[name].definition, value)):
            own[name] = value
    preset = table.preset if table.preset in preset_names(defined) else STANDARD
    values = resolve_options(defined, preset, own)
    return rules if values == rules.options else _with_options(rules, preset, tuple(values.items()))


# A server opens the same rules at every request, and these keep them the same object.


@lru_cache(maxsize=32)
def _with_options(rules: Assembly, preset: str, options: tuple[tuple[str, Value], ...]) -> Assembly:
    return assemble([plugin.source for plugin in rules.plugins], preset, dict(options))


@lru_cache(maxsize=32)
def with_components(rules: Assembly, components: str | None) -> Assembly:
    box = None if components is None else read_box(rules, Document(parse_json(components), "components"))
    is_same = (box and box.key()) == (rules.own_box and rules.own_box.key())
    return rules if is_same else rules.with_box(box)


def _sources(names: tuple[str, ...], loose: Sequence[object]) -> tuple[object, ...]:
    by_name = {plugin.name: plugin.source for plugin in load_plugins(loose)} if loose else {}
    return tuple(by_name.get(name, name) for name in names)


# The versions of plugins that a game was stored under, against those that it is opened under.


def upgrades(versions: Mapping[str, str], plugins: Iterable[Plugin], sources: Mapping[str, str] = {}) -> str:
    """A sentence that names each plugin whose version or files have changed, or an empty one."""
    found = []
    for plugin in plugins:
        old = versions.get(plugin.name, plugin.version)
        if plugin.version not in (old, narrowed(old)):
            found.append(
                f'it was stored under version "{old[:200]}" of {plugin.name}, and this is "{plugin.version}"'
            )
        elif plugin.stamp and plugin.stamp != sources.get(plugin.name, plugin.stamp):
            found.append(f"the plugin {plugin.name} has been edited since it was stored")
    return printable("; ".join(found))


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
