"""Loading an ordered list of plugins, each into a pluggy manager of its own."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.metadata import EntryPoint
from itertools import count
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from .._interface.definitions import About
from .._interface.hooks import HOOK_NAMES, PROJECT, Hooks
from .._model.errors import PluginError, quote, unknown
from .._model.tiles import is_name
from .installed import find

BASE = "base"
_module_numbers = count()


class SourceFile(NamedTuple):
    """A plugin as source text, which can travel to a machine that lacks the file."""

    name: str
    path: str
    text: bytes


class ImportPath(NamedTuple):
    """A plugin module by name, with its source for a process that cannot import it."""

    module: str
    fallback: SourceFile | None


class Plugin(NamedTuple):
    name: str
    version: str
    about: About
    source: object
    manager: pluggy.PluginManager
    thing: object

    def call(self, hook: str, **arguments: object) -> list[Any]:
        """What this plugin gives from one hook. Several functions for it go in the order of their names."""
        try:
            results = reversed(getattr(self.manager.hook, hook)(**arguments))  # pluggy calls the last first
            return [item for r in results for item in (r if isinstance(r, Iterable) else [r])]
        except Exception as error:
            error.add_note(f'raised in the hook {hook} of plugin "{self.name}"')
            raise

    def modules(self) -> dict[str, ModuleType]:
        """The imported modules of the package that holds this plugin's code."""
        home = self.thing.__name__ if isinstance(self.thing, ModuleType) else type(self.thing).__module__
        package = home.partition(".")[0]
        return {name: m for name, m in sys.modules.copy().items() if name.partition(".")[0] == package and m}

    def recipe(self) -> object:
        """What another process needs to load this plugin: a manager that holds modules does not pickle."""
        if not isinstance(self.source, ModuleType):
            return self.source
        name, path = self.source.__name__, getattr(self.source, "__file__", None)
        fallback = _read_file(path)._replace(name=self.name) if path and os.path.isfile(path) else None
        return (
            ImportPath(name, fallback) if sys.modules.get(name) is self.source or not fallback else fallback
        )


def load_plugins(sources: Iterable[object]) -> list[Plugin]:
    """Load the plugins in order, with `base` first whether or not it is named."""
    sources = [BASE, *(source for source in sources if not (isinstance(source, str) and source == BASE))]
    names = [source for source in sources if isinstance(source, str)]
    points = dict(zip(names, find(names), strict=True))
    plugins: dict[str, Plugin] = {}
    for source in sources:
        if isinstance(source, os.PathLike):
            source = _read_file(os.fspath(source))
        point = points[source] if isinstance(source, str) else None
        name, thing = (point.name, _import(point)) if point else _open(source)
        if plugins and thing is plugins[BASE].thing:
            continue  # the base game, handed in as a module
        if any(thing is plugin.thing for plugin in plugins.values()):
            raise PluginError(f'plugin "{name}" is given twice; name it once')
        manager = _manager(name, thing)
        about = _about(Plugin(name, "", About(), source, manager, thing))
        name = point.name if point else about.name or name
        if not is_name(name.replace(".", "-")):
            raise PluginError(
                f"plugin {quote(name)} needs a name of lower-case letters, digits and hyphens; "
                "rename it, or return About(name=...) from sapiens_plugin"
            )
        if name in plugins:
            raise PluginError(f'two plugins are named "{name}"; rename one with About(name=...)')
        version = about.version or (
            point.dist.version if point and point.dist else str(getattr(thing, "__version__", "0"))
        )
        plugins[name] = Plugin(name, version, about, source, manager, thing)
    return list(plugins.values())


def _read_file(path: str) -> SourceFile:
    try:
        with open(path, "rb") as file:
            text = file.read()
    except OSError as error:
        raise PluginError(f"cannot read the plugin file {quote(path)}: {error.strerror}") from None
    return SourceFile(_name_from(os.path.splitext(os.path.basename(path))[0]), os.path.abspath(path), text)


def _name_from(identifier: str) -> str:
    """`shy_bears` and `ShyBears` are both named `shy-bears`."""
    pairs = zip(" " + identifier, identifier, strict=False)
    spaced = "".join(f" {c}" if c.isupper() and before.islower() else c for before, c in pairs)
    name = "-".join(spaced.lower().replace("_", " ").split())
    return f"rule-{name}" if name[:1].isdigit() else name


def _import(point: EntryPoint) -> object:
    """What an entry point names, or for a class an instance of it."""
    return _importing(point.name, lambda: thing() if isinstance(thing := point.load(), type) else thing)


def _importing(name: str, load: Callable[[], object]) -> object:
    try:
        return load()
    except Exception as error:
        raise PluginError(f'plugin "{name}" failed to import: {type(error).__name__}: {error}') from error


def _run_file(file: SourceFile) -> ModuleType:
    module = ModuleType(f"_sapiens_rules_file_{next(_module_numbers)}")
    module.__file__ = file.path
    sys.modules[module.__name__] = module  # dataclasses look their module up while it runs
    try:
        exec(compile(file.text, file.path, "exec", dont_inherit=True), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module


def _open(source: object) -> tuple[str, object]:
    """The default name of a plugin that was handed in, and the thing that holds its hooks."""
    if isinstance(source, SourceFile):
        return source.name, _importing(source.name, lambda: _run_file(source))
    if isinstance(source, ImportPath):
        try:
            return _open(import_module(source.module))
        except ImportError as error:
            if source.fallback:
                return _open(source.fallback)
            raise PluginError(f'plugin "{source.module}" cannot be imported here; install it') from error
    if isinstance(source, ModuleType):
        path = getattr(source, "__file__", None)
        script = path and source.__name__ in ("__main__", "__mp_main__")
        stem = os.path.splitext(os.path.basename(path))[0] if path and script else source.__name__
        return _name_from(stem.rpartition(".")[2]), source
    if isinstance(source, type):
        raise PluginError(
            f'plugin "{_name_from(source.__name__)}" is a class; pass {source.__name__}() instead'
        )
    if isinstance(source, list | tuple | set | dict | None):
        raise PluginError(f"{quote(source)} is not a plugin; give each name, module or object as an argument")
    return _name_from(type(source).__name__), source


def _hook_faults(manager: pluggy.PluginManager, thing: object) -> Iterator[str]:
    """What pluggy would pass over in silence."""
    found = False
    for attribute in dir(thing):
        options = manager.parse_hookimpl_opts(thing, attribute)
        if options is None:
            if attribute.startswith("sapiens_") and callable(getattr(thing, attribute)):
                yield f"{attribute} is not marked as a hook; put @hookimpl above it, or rename it"
            continue
        found = True
        hook = options.get("specname") or attribute
        if hook not in HOOK_NAMES and not options.get("optionalhook"):
            yield unknown("hook", hook, HOOK_NAMES)
        if any(options.get(flag) for flag in ("wrapper", "hookwrapper", "tryfirst", "trylast")):
            yield (
                f"{attribute} asks pluggy to reorder or wrap hooks; plugins apply in the order of loading, "
                "so use a plain @hookimpl and return Wrap or Replace"
            )
    if not found:
        yield "it has no hook; mark a function such as sapiens_scene_bonuses with @hookimpl"


def _manager(name: str, thing: object) -> pluggy.PluginManager:
    """With a manager for each plugin, every definition has a known author."""
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    for fault in _hook_faults(manager, thing):
        raise PluginError(f'plugin "{name}": {fault}')
    try:
        manager.register(thing, name)
    except pluggy.PluginValidationError as error:
        detail = " ".join(str(error).splitlines()[1:])
        raise PluginError(
            f'plugin "{name}": {detail}; take only the arguments that the hook offers'
        ) from None
    return manager


def _about(plugin: Plugin) -> About:
    match plugin.call("sapiens_plugin"):
        case []:
            return About()
        case [About() as about] if not isinstance(about.requires, str):
            return about
    raise PluginError(
        f'plugin "{plugin.name}": sapiens_plugin must return one About, with a tuple in requires'
    )
