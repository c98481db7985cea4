"""What the frozen classes share."""

from __future__ import annotations

from typing import NoReturn

from attrs.exceptions import FrozenInstanceError


class Immutable:
    """Refuses assignment as a frozen attrs class does, for classes that make their own instances."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise FrozenInstanceError

    def __delattr__(self, name: str) -> NoReturn:
        raise FrozenInstanceError
