"""Sending a study's rules and bots to other processes, as the very code that the caller has.

A pickle names a function by its module, which a worker then imports from disk: perhaps edited since, or not
there at all. So rules travel as their definitions, and the user's own modules travel whole, by cloudpickle.
"""

from __future__ import annotations

import io
import os
import pickle
import sys
import sysconfig
from contextlib import suppress
from functools import cache, cached_property
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from .._api.arguments import tables
from .._api.state import Ruleset
from .._core.definitions import About
from .._core.plugins import Plugin, installed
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
        with suppress(Exception):
            return _pack(self.job, whole_modules=True)
        with suppress(Exception):  # some module holds what cannot travel, so the workers must import it
            return _pack(self.job, whole_modules=False)
        try:  # so does a plugin's file, so the workers must run its text and load the rules themselves
            return bytes(cloudpickle.dumps(self.job))
        except Exception as error:
            raise SetupError(f"a plugin or bot cannot be sent to other processes ({error})") from error

    def __reduce__(self) -> tuple[Any, ...]:
        return _open, (self.token, self.packed)


def _open(token: bytes, packed: bytes) -> Parcel:
    return _opened.get(token) or _opened.put(
        token, Parcel(pickle.loads(packed)), 2 * RULES_BYTES + len(packed)
    )


def _pack(job: Job, whole_modules: bool) -> bytes:
    plugins = {name for rules in job.rulesets for name in tables(rules).specs}
    registered: list[ModuleType] = []

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: object) -> Any:
            if isinstance(thing, Ruleset):
                return _rules, _parts(thing)
            if whole_modules and isinstance(thing, FunctionType | type | ModuleType):
                name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
                module = sys.modules.get(name)
                is_new = name not in cloudpickle.list_registry_pickle_by_value()
                if module and is_new and _is_the_users(module, name in plugins):
                    cloudpickle.register_pickle_by_value(module)
                    registered.append(module)
            return super().reducer_override(thing)

    with _REGISTERING, io.BytesIO() as file:
        try:
            Packer(file).dump(job)
        finally:
            for module in registered:
                cloudpickle.unregister_pickle_by_value(module)
        return file.getvalue()


@cache
def _shipped() -> set[str]:
    """The library's own packages, which every worker has."""
    own = [point for point in installed() if point.dist and point.dist.name == "sapiens-rules"]
    return {"sapiens_rules", *(point.module for point in own)}


def _is_the_users(module: ModuleType, is_plugin: bool) -> bool:
    path = getattr(module, "__file__", None)
    if module.__name__.partition(".")[0] in _shipped() or sys.modules.get(module.__name__) is not module:
        return False
    if path is None:  # made at run time, unless Python has it built in
        return module.__spec__ is None
    return str(path).endswith(".py") and (
        is_plugin or not (path.startswith(_LIBRARIES) or "site-packages" in path)
    )


def _parts(rules: Ruleset) -> tuple[Any, ...]:
    loaded = tables(rules)
    plugins = [Plugin(plugin.name, plugin.version, About()) for plugin in loaded.plugins]
    options, registry = dict(loaded.options), loaded.registry.for_play()
    return dealer_for(loaded).box, loaded.token, plugins, loaded.preset, options, registry, loaded.fingerprint


def _rules(box: Box, token: bytes, *parts: Any) -> Ruleset:
    return Ruleset(Rules(*parts).with_box(box, token))
