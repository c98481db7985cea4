"""Finding and importing an ordered list of plugins, and calling their hooks."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, wraps
from hashlib import sha256
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from threading import RLock
from types import MethodType, ModuleType
from typing import Any, NamedTuple

import pluggy

from .._model.errors import PluginError, quote, unknown
from .._model.tiles import is_name
from .blame import Author
from .definitions import About
from .hooks import HOOK_NAMES, PROJECT, Hooks

BASE = "base"
_RUNNING_A_FILE = RLock()
_MARK = f"{PROJECT}_impl"  # the attribute that `hookimpl` sets
_WRAPPERS = (
    ((staticmethod, classmethod, MethodType), "__func__"),
    (property, "fget"),
    (cached_property, "func"),
)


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
    source: object = None  # as it was given, but a file's text in place of its path
    recipe: object = None  # what another process needs in order to load it
    thing: object = None  # the module or the object that has the hooks
    hooks: Mapping[str, list[pluggy.HookImpl]] = {}
    is_shipped: bool = False  # whether it comes with the library

    def call(self, hook: str, **arguments: object) -> list[object]:
        """What this plugin gives from one hook. Several functions for it go in the order of their names."""

        def results(implementation: pluggy.HookImpl) -> list[object]:
            named = {*inspect.signature(implementation.function).parameters} - {*implementation.argnames}
            optional = {name: value for name, value in arguments.items() if name in named}
            result = implementation.function(*map(arguments.get, implementation.argnames), **optional)
            return [] if result is None else list(result) if isinstance(result, Iterable) else [result]

        author = Author(f'the hook {hook} of plugin "{self.name}"')
        return [item for implementation in self.hooks[hook] for item in author.guard(results)(implementation)]

    @property
    def package(self) -> str:
        """The top-level package or module that holds this plugin's code."""
        home = self.thing.__name__ if isinstance(self.thing, ModuleType) else type(self.thing).__module__
        return home.partition(".")[0]


def installed() -> tuple[EntryPoint, ...]:
    """Every entry point of our group, by name. It imports none of them."""
    return _entry_points(_path_stamp())[0]


def shipped() -> tuple[EntryPoint, ...]:
    """Those of the plugins that come with the library, unless another package uses the same name."""
    return _entry_points(_path_stamp())[1]


def _path_stamp() -> tuple[object, ...]:
    """This changes when a package is installed or removed, since that changes a folder on the path."""
    stamps: list[object] = [*sys.meta_path]
    for folder in sys.path:
        with suppress(OSError):
            stamps.append((os.path.abspath(folder), os.stat(folder or ".").st_mtime_ns))
    return tuple(stamps)


@lru_cache(maxsize=1)
def _entry_points(stamp: tuple[object, ...]) -> tuple[tuple[EntryPoint, ...], tuple[EntryPoint, ...]]:
    """Finding these reads a file of every installed package."""
    points = tuple(sorted(entry_points(group=PROJECT), key=lambda point: point.name))
    others = {point.name for point in points if not point.dist or point.dist.name != "sapiens-rules"}
    return points, tuple(point for point in points if point.name not in others)


def load_plugins(sources: Iterable[object]) -> list[Plugin]:
    """Load the plugins in order, with `base` first whether or not it is named."""
    sources = [BASE, *(source for source in sources if not (isinstance(source, str) and source == BASE))]
    every_point, own_names = installed(), {point.name for point in shipped()}
    points = {source: _find(source, every_point) for source in sources if isinstance(source, str)}
    manager, plugins = pluggy.PluginManager(PROJECT), dict[str, Plugin]()
    manager.add_hookspecs(Hooks)
    for source in sources:
        if isinstance(source, os.PathLike):
            source = _read_file(os.fspath(source))
        point = points[source] if isinstance(source, str) else None
        name, thing = (point.name, _import(point)) if point else _open(source)
        if plugins and thing is plugins[BASE].thing:
            continue  # the base game, handed in as a module
        hooks = _register(manager, name, thing)
        about = _about(Plugin(name, "", About(), hooks=hooks))
        name = point.name if point else about.name or name
        if not is_name(name.replace(".", "-")):
            raise PluginError(
                f"plugin {quote(name)} needs a name of lower-case letters, digits and hyphens; "
                "rename it, or return About(name=...) from sapiens_plugin"
            )
        if name in plugins:
            raise PluginError(f'two plugins are named "{name}"; rename one with About(name=...)')
        version = str(about.version or _own_version(point, thing))
        recipe, is_shipped = _recipe(source, name), point is not None and name in own_names
        plugins[name] = Plugin(name, version, about, source, recipe, thing, hooks, is_shipped)
    return list(plugins.values())


def _own_version(point: EntryPoint | None, thing: object) -> object:
    return point.dist.version if point and point.dist else getattr(thing, "__version__", "0")


def are_shipped(sources: Iterable[object]) -> bool:
    """Whether each is the name of one of the library's own plugins."""
    names = [point.name for point in shipped()]
    return all(isinstance(source, str) and source in names for source in sources)


def _find(name: str, points: Sequence[EntryPoint]) -> EntryPoint:
    matches = [point for point in points if point.name == name]
    if not matches:
        problem = unknown("plugin", name, sorted({point.name for point in points}), "installed")
        if name.endswith(".py"):
            problem += "; a plugin's name has no .py, and Ruleset.load takes a file as a pathlib.Path"
        raise PluginError(problem)
    if len(matches) > 1:
        owners = " and ".join(sorted(point.dist.name for point in matches if point.dist))
        raise PluginError(f'plugin "{name}" is offered by both {owners}; uninstall or rename one')
    return matches[0]


def _recipe(source: object, name: str) -> object:
    """A module does not pickle, so it travels as its name and its text."""
    if not isinstance(source, ModuleType):
        return source
    path = getattr(source, "__file__", None)
    text = _read_file(path)._replace(name=name) if path and os.path.isfile(path) else None
    return (
        ImportPath(source.__name__, text) if sys.modules.get(source.__name__) is source or not text else text
    )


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
    module = ModuleType(f"_sapiens_rules_file_{sha256(file.text).hexdigest()[:12]}")  # the same at each load
    module.__file__ = file.path
    with _RUNNING_A_FILE:
        sys.modules[module.__name__] = module  # dataclasses look their module up while it runs
        try:
            exec(compile(file.text, file.path, "exec", dont_inherit=True), vars(module))
        finally:
            sys.modules.pop(module.__name__, None)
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


def _marked(name: str, thing: object) -> dict[str, Callable[..., object]]:
    """A plugin's hooks by attribute, each as a plain function.

    Which other callables pluggy finds depends on its version, and it ignores the rest in silence.
    """
    found = {}
    for attribute in dir(thing):
        static = inspect.getattr_static(thing, attribute, None)  # which runs no property
        holders = static, *(getattr(static, inner) for kind, inner in _WRAPPERS if isinstance(static, kind))
        options = next(filter(None, (inspect.getattr_static(one, _MARK, None) for one in holders)), None)
        if isinstance(options, dict):
            function = static if isinstance(static, property | cached_property) else getattr(thing, attribute)
            for fault in _hook_faults(attribute, function, options):
                raise PluginError(f'plugin "{name}": {fault}')
            found[attribute] = _plain(function, options)
        elif attribute.startswith("sapiens_") and callable(getattr(thing, attribute)):
            problem = f"{attribute} is not marked as a hook; put @hookimpl above it, or rename it"
            raise PluginError(f'plugin "{name}": {problem}')
    if not found:
        problem = "it has no hook; mark a function such as sapiens_scene_bonuses with @hookimpl"
        raise PluginError(f'plugin "{name}": {problem}')
    return found


def _hook_faults(attribute: str, function: Any, options: dict[str, Any]) -> Iterator[str]:
    hook = options.get("specname") or attribute
    if hook not in HOOK_NAMES and not options.get("optionalhook"):
        yield unknown("hook", hook, HOOK_NAMES)
    if any(options.get(flag) for flag in ("wrapper", "hookwrapper", "tryfirst", "trylast")):
        yield (
            f"{attribute} asks pluggy to reorder or wrap hooks; plugins apply in the order of loading, "
            "so use a plain @hookimpl and return Wrap or Replace"
        )
    if not hasattr(inspect.unwrap(function), "__code__"):
        yield f"{attribute} is a {type(function).__name__}, and a hook must be a function; call it from one"
    outer = _uncached(getattr(function, "__func__", function))
    cached = inspect.unwrap(outer, stop=lambda inner: hasattr(inner, "cache_info"))
    if hasattr(cached, "cache_info") and inspect.isgeneratorfunction(inspect.unwrap(cached)):
        yield f"{attribute} caches a generator, which a second load would find empty; return a list"


def _uncached(function: Any) -> Any:
    """Each load calls a hook once, and `functools.cache` would give the second a spent generator."""
    return inspect.unwrap(function, stop=lambda inner: not hasattr(inner, "cache_info"))


def _plain(function: Any, options: dict[str, Any]) -> Callable[..., object]:
    if inspect.ismethod(function):
        return MethodType(_plain(function.__func__, options), function.__self__)
    function = _uncached(function)

    @wraps(function)
    def hook(*arguments: object, **named: object) -> object:
        return function(*arguments, **named)

    setattr(hook, _MARK, options)
    return hook


def _register(manager: pluggy.PluginManager, name: str, thing: object) -> dict[str, list[pluggy.HookImpl]]:
    """Have pluggy check a plugin's hooks, and give its own implementations of each."""
    key, hooks = str(id(thing)), ModuleType(name)  # the plugin's final name comes from one of its hooks
    if manager.has_plugin(key):
        raise PluginError(f'plugin "{name}" is given twice; name it once')
    vars(hooks).update(_marked(name, thing))
    try:
        manager.register(hooks, key)
    except pluggy.PluginValidationError as error:
        detail = " ".join(str(error).splitlines()[1:])
        raise PluginError(
            f'plugin "{name}": {detail}; take only the arguments that the hook offers'
        ) from None
    return {
        hook: [found for found in getattr(manager.hook, hook).get_hookimpls() if found.plugin is hooks]
        for hook in HOOK_NAMES
    }


def _about(plugin: Plugin) -> About:
    match plugin.call("sapiens_plugin"):
        case []:
            return About()
        case [About() as about] if not isinstance(about.requires, str):
            return about
    raise PluginError(
        f'plugin "{plugin.name}": sapiens_plugin must return one About, with a tuple in requires'
    )
