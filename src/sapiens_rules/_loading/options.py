"""Resolving a preset and the user's options against the options that plugins define."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import NoReturn

from .._core.definitions import Option
from .._core.tables import Entry
from .._model.errors import PluginError, SetupError, listed, quote, unknown
from .._model.plain import HUGE, is_storable
from .._model.text import fold

STANDARD = "standard"
Value = bool | int | str
_KINDS = {bool: "true or false", int: "a whole number", str: "text"}


class UnknownOptionError(PluginError, KeyError):
    """A misspelt name in `options[...]`."""

    __str__ = PluginError.__str__  # a KeyError shows its message in quotes


class _Values(dict[str, Value]):
    def __missing__(self, name: str) -> NoReturn:
        raise UnknownOptionError(unknown("option", name, self))


def read_only(options: Mapping[str, Value]) -> Mapping[str, Value]:
    return MappingProxyType(_Values(options))


def preset_names(entries: Mapping[str, Entry[Option]]) -> list[str]:
    return list(
        dict.fromkeys([STANDARD, *(name for e in entries.values() for name in e.definition.presets or ())])
    )


def preset_named(entries: Mapping[str, Entry[Option]], name: object) -> str:
    """A preset by its own spelling, or else in any letter case or width."""
    names = preset_names(entries)
    for known in (name, *names) if isinstance(name, str) else ():
        if known in names and fold(known) == fold(str(name)):
            return known
    raise SetupError(unknown("preset", name, names))


def resolve_options(entries: Mapping[str, Entry[Option]], preset: object, given: object) -> dict[str, Value]:
    """Each option's value: the user's, or else the preset's, or else its default."""
    for entry in entries.values():
        option = entry.definition
        if type(option.default) not in _KINDS:
            entry.author.fail(f"its default must be a bool, an int or a str, not {quote(option.default)}")
        for bound in option.minimum, option.maximum:
            if not isinstance(bound, int | float | None):
                entry.author.fail(f"its minimum and maximum must be numbers, not {quote(bound)}")
        for value in (option.default, *(option.presets or {}).values()):
            if problem := fault_of(option, value):
                entry.author.fail(problem)
    preset = preset_named(entries, preset)
    if not isinstance(given, Mapping):
        raise SetupError(f"options must be a mapping of names to values, not {quote(given)}")
    given = dict(given)
    for name, value in given.items():
        if name not in entries:
            raise SetupError(unknown("option", name, entries))
        choices = entries[name].definition.choices
        if isinstance(value, str) and value not in choices:  # a choice may be in any letter case or width
            value = given[name] = next((c for c in choices if fold(str(c)) == fold(value)), value)
        if problem := fault_of(entries[name].definition, value):
            raise SetupError(f"option {name}: {problem}")
    return {
        name: given.get(name, (entry.definition.presets or {}).get(preset, entry.definition.default))
        for name, entry in entries.items()
    }


def fault_of(option: Option, value: object) -> str | None:
    if option.choices and value not in option.choices:
        return f"expected one of {listed(map(quote, option.choices))}, not {quote(value)}"
    if type(value) is not type(option.default):
        return f"expected {_KINDS[type(option.default)]}, not {quote(value)}"
    if abs(value) > HUGE if isinstance(value, int) else not is_storable(str(value)):
        return f"{quote(value)} could not be saved"
    if option.minimum is not None and isinstance(value, int) and value < option.minimum:
        return f"expected at least {option.minimum}, not {quote(value)}"
    if option.maximum is not None and isinstance(value, int) and value > option.maximum:
        return f"expected at most {option.maximum}, not {quote(value)}"
    return None
