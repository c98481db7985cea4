"""Loading a ruleset: each hook of each plugin is called once, and what they give becomes the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any
from warnings import warn

from .._core.definitions import Option, Scene, Setting
from .._model.errors import PluginError
from .assembly import Assembly
from .hooks import GIVES, call_hook
from .options import Value, preset_named, read_only, resolve_options
from .plugins import Plugin, load_plugins, shipped
from .registry import Registry, rulebook_of
from .validation import check_definitions, conflicts


def assemble(sources: Sequence[object], preset: str, given: object) -> Assembly:
    """Rules of only the library's own plugins are reused. Another plugin's hooks may read anything."""
    is_shipped = all(isinstance(source, str) and source in shipped() for source in sources)
    if is_shipped and isinstance(preset, str) and isinstance(given, Mapping):
        options: Any = tuple((name, type(value), value) for name, value in given.items())
        # Any other type is a mistake, which the ordinary load reports.
        if all(kind in (bool, int, str) for _, kind, _ in options):
            return _reused(tuple(sources), preset, options)
    return _assembled(sources, preset, given)


@lru_cache(maxsize=16)
def _reused(names: tuple[object, ...], preset: str, options: tuple[tuple[str, type, Value], ...]) -> Assembly:
    """The types are part of the key because `True == 1`."""
    return _assembled(names, preset, {name: value for name, _, value in options})


def _assembled(sources: Iterable[object], preset: str, given: object) -> Assembly:
    plugins = load_plugins(sources)
    for plugin in plugins:
        _check_requirements(plugin, [other.name for other in plugins])
    registry = Registry({plugin.name: rulebook_of(plugin) for plugin in plugins})

    def collect(hook: str, **arguments: object) -> None:
        for plugin in plugins:
            assert plugin.manager is not None
            for item in call_hook(plugin.name, plugin.manager, hook, **arguments):
                registry.apply(plugin.name, hook, item)

    first, second, *rest = GIVES
    try:
        collect(first)
        options = read_only(resolve_options(registry[Option], preset, given))
        collect(second, options=options)
        for hook in rest:
            collect(hook, options=options, scenes=tuple(registry[Scene]))
        check_definitions(registry)
    except PluginError as error:
        for change in registry.changes:
            if change.verb == "removes" and f'named "{change.name}"' in str(error):
                error.add_note(f'plugin "{change.plugin}" removes the {change.kind} "{change.name}"')
        raise
    preset = preset_named(registry[Option], preset)
    rules = Assembly(plugins, preset, options, registry, _digest(plugins, options, registry))
    for conflict in conflicts(registry, rules):
        warn(conflict, stacklevel=4)
    return rules


def edited(rules: Assembly, edit: Callable[[str, Any], object]) -> Assembly:
    """The rules with `edit(plugin, item)` in place of each item that a hook gave, or nothing for None.

    The test kit uses it to see what a definition does. It calls no hook again.
    """
    registry = Registry(rules.registry.rulebooks)
    for plugin, hook, given in rules.registry.given:
        if (item := edit(plugin, given)) is not None:
            registry.apply(plugin, hook, item)
    check_definitions(registry)
    return Assembly(rules.plugins, rules.preset, rules.options, registry, None).with_box(rules.own_box)


def _digest(plugins: list[Plugin], options: Mapping[str, Value], registry: Registry) -> bytes | None:
    """What makes two loads equal, or None if no other load is."""
    if any(plugin.digest is None for plugin in plugins):
        return None
    # The plain values tell apart two loads of a file that reads one from elsewhere, such as a hand's size.
    house = {plugin.name for plugin in plugins if not plugin.is_shipped}
    parts = (
        dict(options),
        [(plugin.name, plugin.version, plugin.digest) for plugin in plugins],
        [change.outline() for change in registry.changes if change.plugin in house],
        _contents(registry[Setting]["components"].definition.value),
    )
    return sha256(ascii(parts).encode()).digest()


def _contents(components: object) -> bytes | None:
    """Those of the default box. If it cannot be read, the first game says why."""
    with suppress(OSError):
        return (components if isinstance(components, Traversable) else Path(str(components))).read_bytes()
    return None


def _check_requirements(plugin: Plugin, names: list[str]) -> None:
    for needed in plugin.about.requires:
        if needed not in names:
            raise PluginError(f'plugin "{plugin.name}" requires "{needed}"; load that too, before it')
        if names.index(needed) > names.index(plugin.name):
            warn(
                f'plugin "{plugin.name}" requires "{needed}", which comes after it and so overrides it; '
                f'load them in the order "{needed}", "{plugin.name}"',
                stacklevel=5,
            )
