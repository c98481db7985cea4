"""Finding and importing an ordered list of plugins."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pluggy import PluginManager

from .._core.definitions import About
from .._core.tables import BASE
from .._model.errors import FormatError, PluginError, quote, unknown
from .._model.text import decode
from .._model.tiles import is_name
from .hooks import PROJECT, call_hook, manager_for

_RUNNING_A_FILE = RLock()
# For each module, the import that was first loaded as a plugin, and the digest of its files at that time.
_first_read: WeakKeyDictionary[ModuleType, tuple[object, bytes]] = WeakKeyDictionary()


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
    is_shipped: bool  # whether it comes with the library
    digest: bytes | None  # of its source files, or None if nothing can tell that another load is the same
    # A copy for a worker has none of the rest.
    source: object = None  # as it was given, but a file's text in place of its path
    recipe: object = None  # what a pickle holds of it
    thing: object = None  # the module or the object that has the hooks
    manager: PluginManager | None = None
    module: ModuleType | None = None  # the one that it was imported from or handed in as, if any
    spec: object = None  # that module's, which a reload replaces

    @property
    def stamp(self) -> str:
        """A short hash of the files that it was run from. An object and the library's own have none."""
        digest = self.digest
        if digest is None and self.module is not None and self.module in _first_read:
            digest = _first_read[self.module][1]
        return digest.hex()[:16] if digest else ""

    @property
    def was_reloaded(self) -> bool:
        return self.module is not None and self.module.__spec__ is not self.spec


def installed() -> list[EntryPoint]:
    """Every entry point of our group, by name. It imports none of them."""
    return sorted(entry_points(group=PROJECT), key=lambda point: point.name)


@cache
def shipped() -> dict[str, EntryPoint]:
    """Those of the plugins that come with the library, unless another package uses the same name."""
    points = installed()
    others = {point.name for point in points if not point.dist or point.dist.name != "sapiens-rules"}
    return {point.name: point for point in points if point.name not in others}


def load_plugins(sources: Iterable[object]) -> list[Plugin]:
    """Load the plugins in order, with `base` first whether or not it is named."""
    base = _load(BASE)
    plugins = {BASE: base}
    for source in sources:
        if source is base.thing or (isinstance(source, str) and source == BASE):
            continue
        plugin = _load(_read_file(os.fspath(source)) if isinstance(source, os.PathLike) else source)
        if any(other.thing is plugin.thing for other in plugins.values()):
            raise PluginError(f'plugin "{plugin.name}" is given twice; name it once')
        if plugin.name in plugins:
            raise PluginError(f'two plugins are named "{plugin.name}"; rename one with About(name=...)')
        plugins[plugin.name] = plugin
    return list(plugins.values())


def _load(source: object) -> Plugin:
    given = _imported(source) if isinstance(source, ImportPath) else source
    point = (shipped().get(given) or _find(given)) if isinstance(given, str) else None
    name, thing = (point.name, _import(point)) if point else _open(given)
    manager = manager_for(name, thing)
    about = _about(name, manager)
    if not point:
        name = about.name or name
    if not is_name(name.replace(".", "-")):
        raise PluginError(
            f"plugin {quote(name)} needs a name of lower-case letters, digits and hyphens; "
            "rename it, or return About(name=...) from sapiens_plugin"
        )
    own_version = point.dist.version if point and point.dist and not about.version else None
    version = str(about.version or own_version or getattr(thing, "__version__", "0"))
    is_shipped = point is not None and name in shipped()
    module = sys.modules[point.module] if point else given if isinstance(given, ModuleType) else None
    return Plugin(
        *(name, version, about, is_shipped),
        digest=b"" if is_shipped else _digest(given, module),  # the library's own go by their versions
        source=source,
        recipe=_recipe(source, name),
        thing=thing,
        manager=manager,
        module=module,
        spec=module and module.__spec__,
    )


def _about(name: str, manager: PluginManager) -> About:
    match call_hook(name, manager, "sapiens_plugin"):
        case []:
            return About()
        case [About() as about] if not isinstance(about.requires, str):
            return about
    raise PluginError(f'plugin "{name}": sapiens_plugin must return one About, with a tuple in requires')


def _find(name: str) -> EntryPoint:
    points = installed()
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


def source_texts(module: ModuleType) -> list[bytes]:
    """The text of a module's file, or of each Python file in a package. There is none in a bundled app."""
    with suppress(OSError):
        file = Path(getattr(module, "__file__", None) or "")
        files = sorted(file.parent.rglob("*.py")) if file.name == "__init__.py" else [file]
        return [file.read_bytes() for file in files]
    return []


def _digest(given: object, module: ModuleType | None) -> bytes | None:
    texts = [given.text] if isinstance(given, SourceFile) else source_texts(module) if module else []
    if not texts and not isinstance(given, str):  # an installed plugin still has its version
        return None
    digest = sha256(repr([text.splitlines() for text in texts]).encode()).digest()
    if module is None:
        return digest
    # Files that were edited, and have not been imported again, do not say what the module does.
    if module not in _first_read or _first_read[module][0] is not module.__spec__:
        _first_read[module] = module.__spec__, digest
    return digest if digest == _first_read[module][1] else None


def _recipe(source: object, name: str) -> object:
    """A module does not pickle, so it travels as its name and its text."""
    if not isinstance(source, ModuleType):
        return source
    path = getattr(source, "__file__", None)
    text = _read_file(path)._replace(name=name) if path and os.path.isfile(path) else None
    is_importable = sys.modules.get(source.__name__) is source
    return ImportPath(source.__name__, text) if is_importable or not text else text


def _imported(path: ImportPath) -> ModuleType | SourceFile:
    try:
        return import_module(path.module)
    except ImportError as error:
        if path.fallback:
            return path.fallback
        raise PluginError(f'plugin "{path.module}" cannot be imported here; install it') from error


def _read_file(path: str) -> SourceFile:
    try:
        with open(path, "rb") as file:
            text = file.read()
        if b"\0" in text:  # Python reads the encodings that a file declares, but not UTF-16
            text = decode(text).encode()
    except FormatError as error:
        raise PluginError(f"cannot read the plugin file {quote(path)}: {error}") from None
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
