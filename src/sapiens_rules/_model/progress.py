"""A progress bar for work that may take more than a moment."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from typing import TypeVar

T = TypeVar("T")


def with_progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """The same items. After a second, a bar counts them on a terminal, if tqdm is installed."""
    if not (sys.stderr and sys.stderr.isatty() and find_spec("tqdm")):
        return items
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # tqdm would start a thread, and forking beside one is not safe

    bar: Iterable[T] = Bar(items, label, total, leave=False, delay=1, unit="")
    return bar
