"""The base of actions and events: frozen values that go to and from JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from .deferred import DeferredModule

if TYPE_CHECKING:
    from . import codec
else:
    codec = DeferredModule("sapiens_rules._model.codec")


class Message:
    """A frozen value that an app can send."""

    __slots__ = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), tuple(getattr(self, name) for name in self.__match_args__)  # type: ignore[attr-defined]

    def to_json(self) -> str:
        """One JSON object, with a `type` and a key for each field."""
        return codec.dump_json(codec.encode_message(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` wrote, or raise `FormatError`."""
        return codec.decode_message(cls, codec.load_json(text, cls.__name__.lower()))
