"""Rules in a pickle: they travel as a recipe of plain values, and each process builds them once."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypedDict
from weakref import WeakValueDictionary

from .._loading.assembly import Assembly
from .._loading.loader import assemble
from .._loading.plugins import ImportPath, SourceFile, load_plugins
from .._model.errors import at
from .components import components_table, read_components
from .envelopes import errors_naming, upgrades, warn_of


class Recipe(TypedDict):
    """Pickles are stored data, so a later release must go on reading these keys."""

    token: bytes  # names this very ruleset, so a process that has it already skips the assembly
    plugins: list[object]
    versions: dict[str, str]
    preset: str
    options: dict[str, Any]
    components: dict[str, Any] | None


# A process that has a pickle's very rules uses those. `recipe_of` keeps the latest alive.
_by_token: WeakValueDictionary[bytes, Assembly] = WeakValueDictionary()


@lru_cache(maxsize=32)
def recipe_of(rules: Assembly) -> Recipe:
    """The same object each time, which a pickle of many states then holds once."""
    _by_token[rules.token] = rules
    return Recipe(
        token=rules.token,
        plugins=[plain_source(plugin.recipe) for plugin in rules.plugins],
        versions={plugin.name: plugin.version for plugin in rules.plugins},
        preset=rules.preset,
        options=dict(rules.options),
        components=components_table(rules.own_box) if rules.own_box else None,
    )


def plain_source(source: object) -> object:
    """A file or a module as a dict, which no plugin can be. A name or an object stays as it is."""
    if isinstance(source, ImportPath):
        return {"module": source.module, "file": plain_source(source.fallback)}
    return source._asdict() if isinstance(source, SourceFile) else source


def _source(plain: Any) -> Any:
    if not isinstance(plain, dict):
        return plain
    return ImportPath(plain["module"], _source(plain["file"])) if "module" in plain else SourceFile(**plain)


def rules_from(recipe: Recipe) -> Assembly:
    known = _by_token.get(recipe["token"])
    if known and not any(plugin.was_reloaded for plugin in known.plugins):
        return known
    sources = [_source(plugin) for plugin in recipe["plugins"]]
    try:
        rules = assemble(sources, recipe["preset"], recipe["options"])
        box = read_components(rules, recipe["components"]) if recipe["components"] else None
    except Exception:
        with errors_naming(upgrades(recipe["versions"], load_plugins(sources))):
            raise
    rules = rules.with_box(box, recipe["token"])
    recipe_of(rules)  # so that the next pickle of these rules finds them
    return rules


@contextmanager
def noting_upgrades(recipe: Recipe) -> Iterator[Assembly]:
    """The rules, for a pickle that does not compare the versions of its plugins as a file does."""
    rules = rules_from(recipe)
    upgraded = upgrades(recipe["versions"], rules.plugins)
    with at("pickle"), errors_naming(upgraded):
        warn_of(upgraded)
        yield rules
