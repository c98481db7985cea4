"""Comparing the versions of plugins that a game was stored under with those that it is opened under."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from warnings import warn

from .._loading.plugins import Plugin
from .._model.errors import add_remark, printable
from .._model.nodes import fold, narrowed


def upgrades(stored: Mapping[str, str], plugins: Iterable[Plugin]) -> str:
    """A sentence that names both versions of each plugin whose two differ, or an empty one."""
    return "; ".join(
        printable(
            f'it was stored under version "{old[:200]}" of {plugin.name}, and this is "{plugin.version}"'
        )
        for plugin in plugins
        if plugin.version not in (old := stored.get(plugin.name, plugin.version), narrowed(old))
    )


def warn_of(upgraded: str, place: str) -> None:
    if upgraded:
        warn(f"{place}: {upgraded}, so it may play or score differently", stacklevel=1)


@contextmanager
def errors_naming(upgraded: str) -> Iterator[None]:
    """Any error may follow from an upgrade, so each says that there was one."""
    try:
        yield
    except Exception as error:
        if upgraded:
            add_remark(error, upgraded)
        raise


def is_newer(version: str, other: str) -> bool:
    """By the leading numbers alone."""
    return _release(version) > _release(other)


def _release(version: str) -> list[int]:
    match = re.match(r"[0-9]{1,9}(\.[0-9]{1,9})*", fold(version))
    numbers = [int(number) for number in match[0].split(".")] if match else []
    while numbers and not numbers[-1]:
        numbers.pop()
    return numbers
