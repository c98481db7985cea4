"""Doings that are no error in a game, but that the test kit may take for an author's slip."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

NOTED: ContextVar[list[tuple[str, str]] | None] = ContextVar("noted", default=None)
"""While the kit watches, each read of an empty counter or piece by its name, and each roll by its clause."""


@contextmanager
def watching() -> Iterator[list[tuple[str, str]]]:
    token = NOTED.set(noted := list[tuple[str, str]]())
    try:
        yield noted
    finally:
        NOTED.reset(token)


def note(what: str, name: str) -> None:
    if (noted := NOTED.get()) is not None:
        noted.append((what, name))
