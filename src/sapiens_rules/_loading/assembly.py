"""Calling every hook of every plugin once, and making the rules that the definitions give."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, cast
from warnings import warn

from attrs import Factory, frozen

from .._interface import definitions as d
from .._interface.hooks import GIVES
from .._model.box import Box
from .._model.errors import PluginError, printable
from .._model.tiles import Tile
from .._play.game import Game
from .._play.parts import rules_of
from .._play.rules import Rules
from .checks import check_definitions
from .compiling import compile_tables
from .options import Value, read_only, resolve_options
from .plugins import Plugin, load_plugins
from .registry import Registry, Sift

RULES_BYTES = 6_000_000  # about what rules hold once their tables of actions are full


@frozen(eq=False, repr=False, kw_only=True)
class LoadedRules(Rules):
    """The interpreter's tables, with where they came from, which only formats and tools need."""

    plugins: list[Plugin]
    preset: str
    registry: Registry
    added_tiles: Mapping[Tile, Mapping[int, int]]  # the copies that plugins add, by the number of players
    components: object  # the file of the default box
    own_box: Box | None = None  # the user's components
    token: bytes = Factory(lambda: os.urandom(16))  # names this very ruleset in a pickle
    bends_placing: bool  # whether a plugin has changed the rules that keep a board tidy
    specs: Mapping[str, object]  # of the plugins' modules; a reload or a new import makes another

    def describe(self) -> str:
        """The plugins, the preset, and whatever departs from it, in one line."""
        usual = resolve_options(self.registry[d.Option], self.preset, {})
        parts = [" + ".join(self.key[0]), f"preset {self.preset}"]
        parts += [f"{name}={value}" for name, value in self.options.items() if value != usual[name]]
        return printable(", ".join(parts + ["own components"] * bool(self.own_box)))

    def is_current(self) -> bool:
        """Whether the plugins' modules are still those that these rules were made from."""
        return all(
            getattr(sys.modules.get(name), "__spec__", None) is spec for name, spec in self.specs.items()
        )

    def is_ordinary(self, tile: Tile) -> bool:
        """Whether a tile has two different scenes, and so needs no plugin to exist."""
        return tile.first != tile.second and tile.first in self.scenes and tile.second in self.scenes

    def has_tile(self, tile: Tile) -> bool:
        return self.is_ordinary(tile) or tile.unmarked in self.added_tiles


def loaded_rules(game: Game) -> LoadedRules:
    return cast(LoadedRules, rules_of(game))


def assemble(sources: Iterable[object], preset: str, given: object) -> LoadedRules:
    plugins = load_plugins(sources)
    for plugin in plugins:
        _check_requirements(plugin, [other.name for other in plugins])
    return collected(plugins, preset, given, lambda plugin, items: items)


def collected(plugins: list[Plugin], preset: str, given: object, sift: Sift) -> LoadedRules:
    """The test kit sifts what the hooks give, to see what a game would do without some of it."""
    registry = Registry()
    for plugin in plugins:
        registry.add_rulebook(plugin)
    first, second, *rest = GIVES
    registry.collect(plugins, first, sift)
    options = read_only(resolve_options(registry[d.Option], preset, given))
    registry.collect(plugins, second, sift, options=options)
    for hook in rest:
        registry.collect(plugins, hook, sift, options=options, scenes=tuple(registry[d.Scene]))
    check_definitions(registry)
    return compiled(plugins, preset, options, registry)


def compiled(
    plugins: list[Plugin], preset: str, options: Mapping[str, Value], registry: Registry, **more: Any
) -> LoadedRules:
    """The rules for definitions that are known to be sound."""
    return LoadedRules(
        key=(tuple(plugin.name for plugin in plugins), tuple(options.items())),
        options=read_only(options),
        plugins=plugins,
        preset=preset,
        registry=registry,
        components=registry[d.Setting]["components"].definition.value,
        bends_placing=any(
            change.verb != "adds" and change.kind in ("Restriction", "Reward") for change in registry.changes
        ),
        specs={name: m.__spec__ for plugin in plugins for name, m in plugin.modules().items()},
        **compile_tables(registry),
        **more,
    )


def _check_requirements(plugin: Plugin, names: list[str]) -> None:
    for needed in plugin.about.requires:
        if needed not in names:
            raise PluginError(f'plugin "{plugin.name}" requires "{needed}"; load that too, before it')
        if names.index(needed) > names.index(plugin.name):
            warn(
                f'plugin "{plugin.name}" requires "{needed}", which comes after it and so overrides it; '
                f'load them in the order "{needed}", "{plugin.name}"',
                stacklevel=4,
            )
