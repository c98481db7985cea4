"""What tells one ruleset from another: a digest of its options, and of its plugins' code and values."""

from __future__ import annotations

import marshal
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from importlib.resources.abc import Traversable
from inspect import unwrap
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import NamedTuple, TypeAlias

from .._model.values import Immutable
from .definitions import Declared, Setting
from .plugins import ImportPath, Plugin, SourceFile
from .registry import Registry

Description: TypeAlias = "bool | int | float | complex | str | bytes | tuple[Description, ...] | None"
_ATOMS = frozenset([bool, int, float, complex, str, bytes, type(None)])
LIBRARIES = sys.stdlib_module_names | {"attr", "attrs", "sapiens_rules"}


class Fingerprint(NamedTuple):
    digest: bytes
    is_complete: bool
    """False if a plugin holds something that may change or cannot be read, so that no other load is equal."""


def fingerprint(plugins: list[Plugin], options: Mapping[str, object], registry: Registry) -> Fingerprint:
    describer = Describer(plugins)
    parts = [describer.describe(options), _components(registry[Setting]["components"].definition.value)]
    for plugin in plugins:
        file = plugin.recipe.fallback if isinstance(plugin.recipe, ImportPath) else plugin.recipe
        text = file.text if isinstance(file, SourceFile) else None
        hooks = [_code(unwrap(one.function).__code__) for hook in plugin.hooks.values() for one in hook]
        parts.append((plugin.name, plugin.version, text, *hooks))
        # What an installed plugin or a file holds is made by its own code, and not handed to it by a program.
        describer.trusts = isinstance(plugin.source, str) or text is not None
        for change in registry.changes:
            if change.plugin == plugin.name:
                definition = describer.describe(change.new and change.new.definition)
                parts.append((change.plugin, change.verb, change.kind, change.name, definition))
    return Fingerprint(sha256(_encoded(tuple(parts))).digest(), describer.is_complete)


def _components(source: object) -> bytes | None:
    """The contents of the default box. If it cannot be read, the first game says why."""
    with suppress(OSError):
        return (source if isinstance(source, Traversable) else Path(str(source))).read_bytes()
    return None


def _encoded(description: Description) -> bytes:
    return marshal.dumps(description, 2)  # later versions depend on which objects are shared


class Describer:
    """Describes a value as nested tuples: a function by its code, and by all that the code refers to."""

    def __init__(self, plugins: list[Plugin]) -> None:
        self.trusts = True  # whether a mutable object is described by its contents at this moment
        self.is_complete = True
        self._packages = {plugin.package for plugin in plugins}
        self._seen: dict[int, tuple[int, object]] = {}  # holding each object keeps its id from being reused

    def describe(self, value: object) -> Description:
        try:
            return self._describe(value)
        except RecursionError:
            self.is_complete = False
            return None

    def _describe(self, value: object) -> Description:
        if type(value) in _ATOMS:
            return value  # type: ignore[return-value]
        if type(value) is tuple:
            return ("tuple", *map(self._describe, value))
        if isinstance(value, Declared):  # the core reads a dict in one of these once, at load
            fields = [tuple(v.items()) if type(v) is dict else v for v in vars(value).values()]
            return (type(value).__name__, *map(self._describe, fields))
        if isinstance(value, Immutable) or _hashes_by_value(value):
            return self._contents(value)
        if id(value) in self._seen:
            return "seen", self._seen[id(value)][0]
        self._seen[id(value)] = len(self._seen), value
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, type | ModuleType):
            return self._namespace(value)
        if self.trusts or (callable(value) and self._is_library(type(value).__module__)):  # such as a partial
            return self._contents(value)
        self.is_complete = False
        return self._describe(type(value))

    def _function(self, function: FunctionType) -> Description:
        code, values = _code(function.__code__), [function.__defaults__, *vars(function).items()]
        values += (function.__kwdefaults__ or {}).items()
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # the cell is empty
                values.append(cell.cell_contents)
        if not self._is_library(function.__globals__.get("__name__")):
            values += [
                (n, function.__globals__[n]) for n in _names(function.__code__) if n in function.__globals__
            ]
        return ("function", code, *map(self._describe, values))

    def _namespace(self, value: type | ModuleType) -> Description:
        home = value.__module__ if isinstance(value, type) else value.__name__
        if self._is_library(home):
            return "library", home, getattr(value, "__qualname__", "")
        names = [
            (n, v) for n, v in vars(value).items() if not n.startswith("__") or isinstance(v, FunctionType)
        ]
        trusted, self.trusts = self.trusts, self.trusts or isinstance(value, type)  # as its own code made it
        try:
            return "namespace", self._describe((getattr(value, "__bases__", ()), *names))
        finally:
            self.trusts = trusted

    def _contents(self, value: object) -> Description:
        """An object by what a pickle of it would hold."""
        if type(value) in (set, frozenset) and isinstance(value, set | frozenset):
            return ("set", *sorted(map(self._describe, value), key=_encoded))
        if isinstance(value, MappingProxyType):
            return "mapping", self._describe(tuple(value.items()))
        try:
            parts = value.__reduce_ex__(4)
        except Exception:
            parts = ""
        if isinstance(parts, str):  # it pickles by name, or not at all
            inner = getattr(value, "__wrapped__", None) or getattr(value, "fget", None)
            self.is_complete &= bool(self.trusts or parts or inner)
            return "opaque", parts, self._describe((type(value), inner))
        return "object", self._describe(tuple(map(_unpacked, parts)))

    def _is_library(self, module: object) -> bool:
        """Whether a module is Python's, ours, or installed but no plugin, so that its name stands for it."""
        package = str(module).partition(".")[0]
        path = getattr(sys.modules.get(package), "__file__", None) or ""
        if package in ("builtins", "types"):  # a plugin may be an instance of a class of theirs
            return True
        return package not in self._packages and (package in LIBRARIES or "-packages" in path)


def _hashes_by_value(value: object) -> bool:
    """By Python's convention, only an immutable object does."""
    with suppress(Exception):
        return type(value).__hash__ is not object.__hash__ and hash(value) is not None
    return False


def _unpacked(part: object) -> object:
    """The dicts and iterators at the top of what `__reduce_ex__` gives are its own, and not the object's."""
    if type(part) is tuple:
        return tuple(tuple(item.items()) if type(item) is dict else item for item in part)
    if type(part) is dict:
        return tuple(part.items())
    return tuple(part) if isinstance(part, Iterator) else part


@lru_cache(maxsize=4096)
def _code(code: CodeType) -> Description:
    """All that decides what some code does, and not where it stands in its file."""
    constants = [_code(c) if isinstance(c, CodeType) else Describer([]).describe(c) for c in code.co_consts]
    signature = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_varnames
    return code.co_code, code.co_exceptiontable, signature, code.co_names, code.co_freevars, *constants


@lru_cache(maxsize=4096)
def _names(code: CodeType) -> list[str]:
    inner = [
        name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant)
    ]
    return [*code.co_names, *inner]
