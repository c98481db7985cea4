"""The base of actions and events: frozen values that go to and from JSON."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from .codec import decode_message, encode_message, load_json, register
from .nodes import Node
from .sendable import Sendable
from .values import from_pickle


class Message(Sendable):
    """A frozen value that an app can send."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]
    _public_module: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith(__package__) and Message not in cls.__bases__:
            register(cls)

    def __reduce__(self) -> tuple[Any, ...]:
        kind = type(self)
        fields = tuple(getattr(self, name) for name in self.__match_args__)
        if kind.__module__.startswith(__package__):
            return from_pickle, (f"{self._public_module}.{kind.__name__}", *fields)
        return kind, fields  # a program's own subclass

    def to_dict(self) -> dict[str, Any]:
        """A dict that JSON can hold, with a `type` and a key for each field."""
        return encode_message(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read the `data` that `to_dict` gave, or raise `FormatError`."""
        return decode_message(cls, Node(data, cls.__name__.lower()))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read the `text` that `to_json` wrote, or raise `FormatError`."""
        return decode_message(cls, load_json(text, cls.__name__.lower()))
