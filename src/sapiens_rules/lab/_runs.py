"""Spreading a study's games over workers, and stopping cleanly on Ctrl-C."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from threading import Thread
from warnings import warn

import loky

from .._model.errors import SetupError
from ._games import Job
from ._parcels import Parcel
from ._totals import Totals, batch, one_game

_BATCH_SECONDS = 0.25
# With an executor of unknown size, a study starts as for a few workers, and takes on more as batches return.
_FEW_WORKERS, _MANY_WORKERS = 4, 128
_Result = tuple[Totals, float]


class Run:
    """One study as it goes. `totals` is always whole, because it is only ever replaced."""

    def __init__(self, job: Job, games: int, report: Callable[[int], object]) -> None:
        self._parcel = Parcel(job)
        self.games = games
        self.report = report
        self.totals = Totals()
        self.interrupted = self.lost_worker = False
        self._pending: set[Future[_Result]] = set()

    def play(self, workers: int | None, executor: Executor | None) -> None:
        try:
            cores = min(workers or loky.cpu_count(), self.games)
            if (executor is not None or cores > 1) and self._can_be_sent(executor):
                if executor is None:
                    self._on_own_pool(cores)
                else:
                    self._feed(executor, workers)
                if self._fails_here_too():
                    return
                self.report(-self.games)
                self.totals = Totals()
            for number in range(self.games):
                self._add(one_game(self._parcel.job, number))
        except KeyboardInterrupt:
            self.interrupted = True
        except Exception as error:
            # Dask has a class of its own for this.
            if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
                raise
            self.interrupted = self.lost_worker = True
        finally:
            for future in self._pending:
                if not future.cancel() and future.done() and future.exception() is None:
                    self._add(future.result()[0])

    def _can_be_sent(self, executor: Executor | None) -> bool:
        try:
            if type(executor).__name__ == "InterpreterPoolExecutor":
                raise SetupError("the libraries that a study needs cannot be imported in a subinterpreter")
            return isinstance(executor, ThreadPoolExecutor) or bool(self._parcel.packed)
        except SetupError as error:
            _warn_of_one_process(str(error))
            return False

    def _fails_here_too(self) -> bool:
        """Whether the first failure, if any, is the rules' own. cloudpickle copies some objects wrongly."""
        for failure in self.totals.failures[:1]:
            if not one_game(self._parcel.job, failure.game).failed:
                _warn_of_one_process(f"a game raised in another process only ({failure.error})")
                return False
        return True

    def _add(self, totals: Totals) -> None:
        self.totals += totals
        self.report(totals.games + totals.failed)

    def _feed(self, executor: Executor, workers: int | None) -> None:
        """Keep two batches waiting for each worker. They shrink near the end, so that all finish together."""
        sent, size, waiting = 0, 1, 2 * (workers or _FEW_WORKERS)
        while sent < self.games or self._pending:
            while sent < self.games and len(self._pending) < waiting:
                count = max(1, min(size, (self.games - sent) // (2 * (workers or _FEW_WORKERS))))
                self._pending.add(executor.submit(_batch, self._parcel, sent, count))
                sent += count
            for future in wait(self._pending, return_when=FIRST_COMPLETED).done:
                self._pending.remove(future)
                totals, seconds = future.result()
                self._add(totals)
                size = int(_BATCH_SECONDS / max(seconds, 1e-4))
                waiting += workers is None and waiting < 2 * _MANY_WORKERS

    def _on_own_pool(self, workers: int) -> None:
        """loky starts new workers on every system, and without running the caller's script again."""
        pool = loky.ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(os.getpid(),))
        try:
            self._feed(pool, workers)
        finally:
            pool.shutdown(kill_workers=bool(self._pending))


def _warn_of_one_process(reason: str) -> None:
    warn(f"{reason}, so the study runs in this one; pass workers=1 to say so", stacklevel=6)


def _start_worker(parent: int) -> None:
    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and stops the pool
    if os.name == "posix":
        Thread(target=follow_parent, daemon=True).start()


def _batch(parcel: Parcel, first: int, count: int) -> _Result:
    return batch(parcel.job, first, count)
