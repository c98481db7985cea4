"""Recording suspicious reads, such as of an undefined counter, so that `check` can warn about them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_NOTED: ContextVar[list[tuple[str, str]] | None] = ContextVar("noted", default=None)


@contextmanager
def watching() -> Iterator[list[tuple[str, str]]]:
    """Gives a list of each read of an empty counter or piece by its name, and each roll by its clause."""
    token = _NOTED.set(noted := list[tuple[str, str]]())
    try:
        yield noted
    finally:
        _NOTED.reset(token)


def note(what: str, name: str) -> None:
    if (noted := _NOTED.get()) is not None:
        noted.append((what, name))
