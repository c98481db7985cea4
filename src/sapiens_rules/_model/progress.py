"""A progress bar for work that may take more than a moment."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")


def progress_bar(items: Iterable[Any] | None = None, shown: bool | None = None, **settings: Any) -> tqdm[Any]:
    """A tqdm bar that leaves no line behind. By default it is `shown` only on a terminal or in a notebook."""
    from tqdm.auto import tqdm

    return tqdm(items, leave=False, disable=None if shown is None else not shown, **settings)


def with_progress(items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    """The same items. After a second, a bar counts them on a terminal, if tqdm is installed."""
    if sys.stderr and sys.stderr.isatty() and find_spec("tqdm"):
        return progress_bar(items, desc=label, total=total, delay=1, unit="")
    return items
