"""Long work on every core, with a progress bar."""

from __future__ import annotations

import multiprocessing
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

from .._model.errors import require_extra
from .._model.progress import progress_bar

A = TypeVar("A")
T = TypeVar("T")

_work: Callable[[Any], Any]  # in a worker, what it was forked to do


def mapped(work: Callable[[A], T], batches: Sequence[A], sizes: Sequence[int]) -> Generator[T, None, None]:
    """The result of each batch in order, with a bar that counts their `sizes`.

    The workers are forked, so they have the very rules and invariants of this process, whether or not those
    can be pickled. That is safe only on Linux, so elsewhere this process does all the work.
    """
    require_extra("testing", "tqdm")
    can_fork = sys.platform == "linux" and not multiprocessing.current_process().daemon
    context = multiprocessing.get_context("fork") if can_fork else None
    pool = ProcessPoolExecutor(None, context, _start, (work,)) if can_fork else None
    try:
        results = pool.map(_do, batches) if pool else map(work, batches)
        with progress_bar(total=sum(sizes), unit=" cases") as bar:
            for result, size in zip(results, sizes, strict=True):
                bar.update(size)
                yield result
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears it too, and stops the pool


def _do(batch: object) -> Any:
    return _work(batch)
