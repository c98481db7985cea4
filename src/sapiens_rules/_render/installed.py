"""The installed plugins and their options, for a lobby or the command line."""

from __future__ import annotations

import inspect
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import attrs
from attrs import frozen

from .._core.definitions import Option
from .._loading.assembly import Assembly
from .._loading.loader import assemble
from .._loading.options import STANDARD
from .._loading.plugins import Plugin, installed, load_plugins
from .._model.errors import FormatError, describe
from .rule_text import for_players
from .voice import Voice, shared_voice


@frozen
class OptionInfo:
    """An option that a plugin offers."""

    name: str
    """Its key in `options=`."""
    type: Literal["boolean", "integer", "string"]
    """Its type, by the name that JSON Schema gives it."""
    default: bool | int | str
    """Its value under the preset `standard`."""
    choices: tuple[int | str, ...]
    """The only values allowed, if there are any."""
    minimum: int | None
    """The least that a number may be."""
    maximum: int | None
    """The most that a number may be."""
    presets: dict[str, bool | int | str] = attrs.field(hash=False)
    """Its value under other presets."""
    description: str
    """What it does, for players to read."""


@frozen
class PluginInfo:
    """An installed plugin."""

    name: str
    """What to pass to `Ruleset.load`."""
    version: str = ""
    """Its version."""
    description: str = ""
    """What it does, for players to read."""
    requires: tuple[str, ...] = ()
    """The plugins that must be loaded before it."""
    options: tuple[OptionInfo, ...] = ()
    """The options that it adds or changes."""
    error: str | None = None
    """Why it cannot be loaded, or None if it can."""

    def to_dict(self) -> dict[str, Any]:
        """The same as a dict that JSON can hold."""
        return attrs.asdict(self, value_serializer=lambda _, __, v: list(v) if isinstance(v, tuple) else v)


def each_installed(also: Iterable[object] = ()) -> Iterator[tuple[str, Assembly | Exception]]:
    """Each plugin's name, with the smallest ruleset that has it or the error in loading that."""
    for source in *dict.fromkeys(point.name for point in installed()), *also:
        try:
            rules = assemble(_with_requirements(source), STANDARD, {})
        except Exception as error:  # one broken plugin must not hide the others
            yield str(source), error
        else:
            yield rules.names[-1], rules


def _with_requirements(source: object, asking: tuple[object, ...] = ()) -> list[object]:
    needed = [other for other in load_plugins([source])[-1].about.requires if other not in asking]
    earlier = (found for other in needed for found in _with_requirements(other, (*asking, source)))
    return [*dict.fromkeys(earlier), source]


def plugin_info(name: str, rules: Assembly | Exception, language: str = "en") -> PluginInfo:
    if isinstance(rules, Exception):
        return PluginInfo(name, error=describe(rules))
    try:
        voice, plugin = shared_voice(rules, language), rules.plugins[rules.names.index(name)]
    except FormatError as error:  # in one of its catalogues
        return PluginInfo(name, error=describe(error))
    own = [entry.definition for entry in rules.registry[Option].values() if entry.plugin == name]
    options = tuple(_option_info(voice, option) for option in own)
    description = for_players(voice, plugin.about.description or _summary(plugin))
    return PluginInfo(name, plugin.version, description, tuple(plugin.about.requires), options)


def _summary(plugin: Plugin) -> str:
    """The first paragraph of its docstring."""
    return " ".join(inspect.cleandoc(plugin.thing.__doc__ or "").partition("\n\n")[0].split())


def _option_info(voice: Voice, option: Option) -> OptionInfo:
    kind: Any = {bool: "boolean", int: "integer", str: "string"}[type(option.default)]
    bounds = option.minimum, option.maximum
    presets, description = dict(option.presets or {}), for_players(voice, option.text)
    return OptionInfo(option.name, kind, option.default, tuple(option.choices), *bounds, presets, description)
