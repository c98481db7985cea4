"""Long work on every core, or on the caller's executor, with the results that this process would get."""

from __future__ import annotations

import io
import multiprocessing
import os
import pickle
import signal
import sys
import sysconfig
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import lru_cache, partial
from itertools import islice
from threading import Lock, Thread
from types import FunctionType, ModuleType
from typing import Any, TypeVar
from warnings import warn

import cloudpickle
import loky

from ._api.arguments import assembly_of
from ._api.state import Ruleset
from ._core.definitions import About
from ._formats.components import dealer_for
from ._loading.assembly import Assembly
from ._loading.plugins import Plugin, shipped
from ._model.board import Box
from ._model.errors import SetupError, describe

T = TypeVar("T")
R = TypeVar("R")

_MANY_WORKERS = 128  # what an executor of unknown size is taken to have
_IN_ONE_PROCESS = "run it in one process, with workers=1 or the environment variable LOKY_MAX_CPU_COUNT=1"
_INSTALLED = tuple({sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")})
_PACKING = Lock()  # cloudpickle has one list of the modules to send whole


def spread(
    work: Callable[[T], R], tasks: Sequence[T], workers: int | None = None, executor: Executor | None = None
) -> Generator[R, None, None]:
    """The result of each task, in order. Close the generator to stop the workers.

    The first task and the last are done here too. The first shows a worker that has other code than this
    process, and the last shows code that keeps something from one task to the next.
    """
    if executor is not None:
        count = workers or _MANY_WORKERS
    elif multiprocessing.current_process().daemon:  # such as a worker of a `multiprocessing.Pool`
        count = 1
    else:
        count = min(workers or loky.cpu_count(), len(tasks))
    sent = _sendable(work, executor) if executor is not None or count > 1 else None
    if sent is None:
        yield from map(work, tasks)
        return
    # loky starts new workers on every system, and without running the caller's script again.
    pool = executor or loky.ProcessPoolExecutor(count, initializer=_start_worker, initargs=(os.getpid(),))
    futures: Iterator[Future[R]] = (pool.submit(sent, task) for task in tasks)
    pending: deque[Future[R]] = deque()
    try:
        for number, task in enumerate(tasks):
            pending.extend(islice(futures, 3 * count - len(pending)))
            result = pending[0].result()
            pending.popleft()
            if number in (0, len(tasks) - 1):
                confirm(result, work(task))
            yield result
    finally:
        if executor is None:
            pool.shutdown(kill_workers=bool(pending))  # type: ignore[call-arg]
        for future in pending:
            future.cancel()


def confirm(theirs: object, ours: object) -> None:
    if theirs != ours:
        raise SetupError(
            "a worker played the same games in another way than this process. A plugin or a bot may keep "
            "data between games, use the global random state, or import a file that has changed; "
            f"fix that, or {_IN_ONE_PROCESS}"
        )


def _start_worker(parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and stops the pool
    if os.name == "posix":
        Thread(target=follow_parent, daemon=True).start()


# A pickle names a function by its module, which a worker then imports from disk: perhaps edited since, or not
# there at all. So rules travel as their definitions, and the user's own modules travel whole.


def _sendable(work: Callable[[T], R], executor: Executor | None) -> Callable[[T], R] | None:
    """The same work for a worker, or None if it must stay in this process."""
    try:
        if type(executor).__name__ == "InterpreterPoolExecutor":
            raise pickle.PicklingError("the libraries that it needs cannot be imported in a subinterpreter")
        return work if isinstance(executor, ThreadPoolExecutor) else partial(_do, _packed(work))
    except Exception as error:  # pickling runs the user's code, which may raise anything
        warn(
            f"a plugin or bot cannot be sent to other processes ({error}), so the work runs in this one",
            stacklevel=6,
        )
        return None


def _do(packed: bytes, task: object) -> Any:
    return _unpacked(packed)(task)


@lru_cache(maxsize=4)
def _unpacked(packed: bytes) -> Any:
    try:
        return pickle.loads(packed)
    except Exception as error:
        problem = f"a worker could not load a plugin or a bot ({describe(error)})"
        raise SetupError(f"{problem}; {_IN_ONE_PROCESS}") from error


def _packed(work: object) -> bytes:
    with _PACKING, io.BytesIO() as file:
        packer = _Packer(file)
        try:
            packer.dump(work)
        finally:
            for module in packer.registered:
                cloudpickle.unregister_pickle_by_value(module)
        return file.getvalue()


class _Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, Ruleset):
            return self._reduced(assembly_of(thing))
        if isinstance(thing, FunctionType | type | ModuleType):
            module = thing if isinstance(thing, ModuleType) else sys.modules.get(thing.__module__)
            if module and _is_the_users(module):
                self._send_whole(module)
        elif isinstance(thing, _CACHED) and _is_the_users(sys.modules.get(thing.__module__)):
            return _cached, (thing.__wrapped__, thing.cache_parameters())  # it would pickle only by its name
        return super().reducer_override(thing)

    def _reduced(self, rules: Assembly) -> tuple[Any, ...]:
        for plugin in rules.plugins:
            if plugin.module and not plugin.is_shipped:  # an installed one may be missing on another machine
                self._send_whole(plugin.module)
        plugins = [Plugin(p.name, p.version, About(), p.is_shipped, p.digest) for p in rules.plugins]
        parts = plugins, rules.preset, dict(rules.options), rules.registry, rules.digest
        return _ruleset, (dealer_for(rules).box, rules.token, *parts)

    def _send_whole(self, module: ModuleType) -> None:
        name = module.__name__
        if name in sys.modules and name not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.registered.append(module)


def _is_the_users(module: ModuleType | None) -> bool:
    """Whether a module is neither Python's, ours, nor installed. None stands for a plugin's file."""
    if module is None:
        return True
    if module.__name__.partition(".")[0] in (
        "sapiens_rules",
        *(point.module for point in shipped().values()),
    ):
        return False
    path = getattr(module, "__file__", None)
    if path is None:  # it was made at run time, unless it is a namespace or built in
        return module.__spec__ is None
    return bool(path.endswith(".py") and not path.startswith(_INSTALLED) and "site-packages" not in path)


_CACHED = type(_unpacked)


def _cached(function: Callable[..., object], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


def _ruleset(box: Box, token: bytes, *parts: Any) -> Ruleset:
    return Ruleset(Assembly(*parts).with_box(box, token))
