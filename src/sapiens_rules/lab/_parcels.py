"""Sending a study's rules and bots to other processes, as the very code that the caller has.

A pickle names a function by its module, which a worker then imports from disk: perhaps edited since, or not
there at all. So rules travel as their definitions, and the user's own modules travel whole, by cloudpickle.
A job that would still have a worker import one of those is refused.
"""

from __future__ import annotations

import dis
import io
import os
import pickle
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib import import_module
from importlib.util import find_spec, resolve_name
from operator import itemgetter
from threading import Lock
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from .._api.arguments import tables
from .._api.state import Ruleset
from .._core.definitions import About
from .._core.plugins import Plugin, SourceFile, shipped
from .._core.rules import RULES_BYTES, Rules
from .._formats.components import dealer_for
from .._model.box import Box
from .._model.cache import Cache
from .._model.errors import SetupError
from ._games import Job

_LIBRARIES = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})
_REGISTERING = Lock()  # cloudpickle has one list of the modules to send whole
_opened: Cache[bytes, Parcel] = Cache(4, 16 * RULES_BYTES)


class Parcel:
    """A job that is packed once, if it is ever sent, and opened once in each process."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.token = os.urandom(16)

    @cached_property
    def packed(self) -> bytes:
        try:
            return _pack(self.job, as_text=False)
        except Exception as error:
            with suppress(Exception):  # a plugin's file may hold what cannot travel, and its text still can
                return _pack(self.job, as_text=True)
            raise SetupError(f"a plugin or bot cannot be sent to other processes ({error})") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return _open, (self.token, self.packed)


def _open(token: bytes, packed: bytes) -> Parcel:
    return _opened.get(token) or _opened.put(
        token, Parcel(pickle.loads(packed)), 2 * RULES_BYTES + len(packed)
    )


def _pack(job: Job, as_text: bool) -> bytes:
    with _REGISTERING, io.BytesIO() as file:
        packer = _Packer(file, {name for rules in job.rulesets for name in tables(rules).specs}, as_text)
        try:
            packer.dump(job)
        finally:
            for module in packer.registered:
                cloudpickle.unregister_pickle_by_value(module)
        return file.getvalue()


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    """With `as_text`, the workers run each plugin file's text, and load the rules themselves."""

    def __init__(self, file: io.BytesIO, plugins: set[str], as_text: bool) -> None:
        super().__init__(file)
        self.plugins, self.as_text = plugins, as_text
        self.registered: list[ModuleType] = []

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Ruleset):
            if not self.as_text:
                return _rules, _parts(thing)
            for plugin in tables(thing).plugins:
                self._require_text(plugin)
        if thing is import_module:  # perhaps under another name
            raise pickle.PicklingError("a function imports a module as it runs")
        name = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
        if isinstance(thing, FunctionType) and self._is_the_users(thing.__globals__.get("__name__")):
            self._refuse_imports(thing.__code__, thing.__globals__.get("__package__"))
        if not self._is_the_users(name):
            return super().reducer_override(thing)
        if isinstance(thing, FunctionType | type | ModuleType):
            if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[name])
                self.registered.append(sys.modules[name])
        elif hasattr(thing, "cache_parameters"):
            return _cached, (thing.__wrapped__, *itemgetter("maxsize", "typed")(thing.cache_parameters()))
        elif type(thing) not in self.dispatch_table and isinstance(found := thing.__reduce_ex__(4), str):
            raise pickle.PicklingError(f"they would import {found} from {name} again")
        return super().reducer_override(thing)

    def _require_text(self, plugin: Plugin) -> None:
        if isinstance(plugin.recipe, SourceFile):
            self._refuse_imports(compile(plugin.recipe.text, plugin.recipe.path, "exec"), None)
        elif plugin.package not in _shipped():
            raise pickle.PicklingError(f"they would import {plugin.name} again")

    def _refuse_imports(self, code: CodeType, package: str | None) -> None:
        """An import within a function runs in the worker, and reads the file as it is then."""
        for name in _imports(code, package):
            if name is None or self._is_the_users(name, may_be_unloaded=True):
                raise pickle.PicklingError(f"{code.co_name} imports {name or 'a module'} as it runs")

    def _is_the_users(self, name: object, may_be_unloaded: bool = False) -> bool:
        """Whether a module is a plugin's, or is neither Python's own nor installed."""
        if not isinstance(name, str) or (top := name.partition(".")[0]) in (*_shipped(), "__main__"):
            return name == "__main__"
        if module := sys.modules.get(name):
            path = getattr(module, "__file__", None)
            if path is None:  # made at run time, unless it is a namespace or built in
                return getattr(module, "__spec__", None) is None
        elif not may_be_unloaded:
            return top not in sys.stdlib_module_names  # a plugin's file, which is in no list of modules
        else:
            spec = None if top in sys.modules else find_spec(top)
            path = spec.origin if spec else getattr(sys.modules.get(top), "__file__", None)
        is_installed = str(path).startswith(_LIBRARIES) or "site-packages" in str(path)
        return str(path).endswith(".py") and (top in self.plugins or not is_installed)


def _imports(code: CodeType, package: str | None) -> Iterator[str | None]:
    """The modules that some code may import. None stands for one whose name it works out."""
    instructions = [one for one in dis.get_instructions(code) if one.opname != "EXTENDED_ARG"]
    for at, instruction in enumerate(instructions):
        if instruction.opname == "IMPORT_NAME":  # the two before it give its level and its names
            name = resolve_name("." * instructions[at - 2].argval + instruction.argval, package)
            yield from (name, *(f"{name}.{part}" for part in instructions[at - 1].argval or ()))
        elif instruction.opname.startswith("LOAD") and instruction.argval in ("__import__", "import_module"):
            argument = next(one for one in instructions[at + 1 :] if one.opname != "PUSH_NULL")
            is_literal = argument.opname == "LOAD_CONST" and str(argument.argval)[:1].isalpha()
            yield str(argument.argval) if is_literal else None
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imports(constant, package)


def _cached(function: Callable[..., object], maxsize: int | None, typed: bool) -> Callable[..., object]:
    return lru_cache(maxsize, typed)(function)


@cache
def _shipped() -> set[str]:
    """The library's own packages, which every worker has."""
    return {"sapiens_rules", *(point.module for point in shipped())}


def _parts(rules: Ruleset) -> tuple[Any, ...]:
    loaded = tables(rules)
    plugins = [Plugin(plugin.name, plugin.version, About()) for plugin in loaded.plugins]
    options, registry = dict(loaded.options), loaded.registry.for_play()
    return dealer_for(loaded).box, loaded.token, plugins, loaded.preset, options, registry, loaded.fingerprint


def _rules(box: Box, token: bytes, *parts: Any) -> Ruleset:
    return Ruleset(Rules(*parts).with_box(box, token))
