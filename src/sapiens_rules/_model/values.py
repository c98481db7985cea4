"""What the frozen classes share."""

from __future__ import annotations

from typing import NoReturn

import attrs


class Immutable:
    """Refuses assignment as a frozen attrs class does, for classes that make their own instances."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise attrs.exceptions.FrozenInstanceError

    def __delattr__(self, name: str) -> NoReturn:
        raise attrs.exceptions.FrozenInstanceError
