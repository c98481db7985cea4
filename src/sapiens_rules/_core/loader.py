"""Loading a ruleset: each hook of each plugin is called once, and what they give becomes the rules."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from warnings import warn

from .._model.cache import Cache
from .._model.errors import PluginError
from .conflicts import conflicts
from .definitions import Option, Scene
from .fingerprint import fingerprint
from .hooks import GIVES
from .options import preset_named, read_only, resolve_options
from .plugins import Plugin, load_plugins
from .registry import Registry
from .rules import RULES_BYTES, Rules
from .validation import check_definitions

ASSEMBLED: Cache[tuple[object, ...], tuple[Rules, object]] = Cache(16, 16 * RULES_BYTES)
Sift = Callable[[str, list[object]], list[object]]
"""Given a plugin's name and what one of its hooks gave, the items to apply."""


def assemble(sources: Iterable[object], preset: str, given: object) -> Rules:
    plugins = load_plugins(sources)
    for plugin in plugins:
        _check_requirements(plugin, [other.name for other in plugins])
    rules = collected(plugins, preset, given, lambda plugin, items: items)
    for conflict in conflicts(rules):
        warn(conflict, stacklevel=3)
    return rules


def assemble_once(names: tuple[object, ...], preset: str, options: Mapping[str, object]) -> Rules:
    """Rules from installed plugins, which are reused for as long as those plugins' modules stay the same."""
    if not all(type(value) in (bool, int, str) for value in options.values()):
        return assemble(names, preset, options)  # which says what is wrong with it
    key = names, preset, *((name, type(value), value) for name, value in options.items())  # as `True == 1`
    if (known := ASSEMBLED.get(key)) and known[0].is_current() and known[1] == _shipped_code(known[0]):
        return known[0]
    rules = assemble(names, preset, options)
    size = RULES_BYTES + sum(map(sys.getsizeof, options.values()))
    return ASSEMBLED.put(key, (rules, _shipped_code(rules)), size)[0]


def _shipped_code(rules: Rules) -> list[dict[str, object]]:
    """What the modules of the library's own plugins hold, which a user's test may patch."""
    packages = {plugin.package for plugin in rules.plugins if plugin.is_shipped}
    return [vars(sys.modules[name]).copy() for name in rules.specs if name.partition(".")[0] in packages]


def collected(plugins: list[Plugin], preset: str, given: object, sift: Sift) -> Rules:
    """The test kit sifts what the hooks give, to see what a game would do without some of it."""
    registry = Registry()

    def collect(hook: str, **arguments: object) -> None:
        for plugin in plugins:
            for item in sift(plugin.name, plugin.call(hook, **arguments)):
                registry.apply(plugin.name, hook, item)

    for plugin in plugins:
        registry.add_rulebook(plugin)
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
    return Rules(plugins, preset, options, registry, fingerprint(plugins, options, registry))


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
