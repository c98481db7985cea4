"""What the frozen classes share."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import NoReturn

import attrs


class Immutable:
    """Refuses assignment as a frozen attrs class does, for classes that make their own instances."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise attrs.exceptions.FrozenInstanceError

    def __delattr__(self, name: str) -> NoReturn:
        raise attrs.exceptions.FrozenInstanceError


def from_pickle(name: str, *parts: object) -> object:
    """What `pickle` calls to make an object of the class with a public `name` from its stored `parts`.

    A program has no need to call it. With it, a pickle does not depend on where a class is defined.
    """
    kind = resolve_name(f"sapiens_rules:{name}")
    return getattr(kind, "_from_pickle", kind)(*parts)


from_pickle.__module__ = "sapiens_rules"  # the only path that a pickle names
