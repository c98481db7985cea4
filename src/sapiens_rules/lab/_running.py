"""Spreading a study's games over workers, and stopping cleanly on Ctrl-C."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from functools import partial
from threading import Thread
from typing import Any

from .._model.errors import SetupError
from ._games import Job
from ._totals import Totals, batch, one_game

_BATCH_SECONDS = 0.25
_UNKNOWN_WORKERS = 128
_Result = tuple[Totals, float]


class Run:
    """One study as it goes. `totals` is always whole, because it is only ever replaced."""

    def __init__(self, job: Job, games: int, report: Callable[[int], object]) -> None:
        self.job = job
        self.games = games
        self.report = report
        self.totals = Totals()
        self.interrupted = False
        self._pending: set[Future[_Result]] = set()

    def play(self, workers: int | None, executor: Executor | None) -> None:
        try:
            if executor is not None:
                self._feed(executor, partial(batch, self.job), workers or _UNKNOWN_WORKERS)
            elif (workers := min(workers or _cores(), self.games)) > 1:
                self._on_own_pool(workers)
            else:
                for number in range(self.games):
                    self._add(one_game(self.job, number))
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            for future in self._pending:
                if not future.cancel() and future.done() and future.exception() is None:
                    self._add(future.result()[0])

    def _add(self, totals: Totals) -> None:
        self.totals += totals
        self.report(totals.games + totals.failed)

    def _feed(self, executor: Executor, task: Callable[[int, int], _Result], workers: int) -> None:
        """Keep two batches waiting for each worker. They shrink near the end, so that all finish together."""
        sent, size = 0, 1
        while sent < self.games or self._pending:
            while sent < self.games and len(self._pending) < 2 * workers:
                count = max(1, min(size, (self.games - sent) // (2 * workers)))
                self._pending.add(executor.submit(task, sent, count))
                sent += count
            for future in wait(self._pending, return_when=FIRST_COMPLETED).done:
                self._pending.remove(future)
                totals, seconds = future.result()
                self._add(totals)
                size = int(_BATCH_SECONDS / max(seconds, 1e-4))

    def _on_own_pool(self, workers: int) -> None:
        context = multiprocessing.get_context()
        if context.get_start_method() != "fork":
            _require_picklable(self.job)
        stop = context.RawValue("b", 0)
        pool = ProcessPoolExecutor(workers, context, _start_worker, (self.job, stop))
        try:
            self._feed(pool, _worker_batch, workers)
        finally:
            stop.value = 1  # each worker hands in the games that it has finished
            pool.shutdown(cancel_futures=True)


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, 61) if os.name == "nt" else usable  # the most that a pool may have on Windows


def _require_picklable(job: Job) -> None:
    try:
        pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise SetupError(
            f"a plugin or bot cannot be sent to other processes ({error}); "
            "define it at the top of a module, or pass workers=1"
        ) from error


_worker: dict[str, Any] = {}  # filled only in a process of our own pool


def _start_worker(job: Job, stop: Any) -> None:
    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and sets `stop`
    Thread(target=follow_parent, daemon=True).start()
    _worker.update(job=job, stopped=lambda: stop.value)


def _worker_batch(first: int, count: int) -> _Result:
    return batch(_worker["job"], first, count, _worker["stopped"])
