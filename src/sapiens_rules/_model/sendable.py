"""What goes to and from JSON: as text, as a dict, and as a field of a pydantic model."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, Self

from .codec import dump_json
from .errors import SapiensError
from .source import MOST_BYTES, require_size


class Sendable:
    """pydantic looks for the two methods below by name, so it need not be installed."""

    __slots__ = ()
    _most_bytes: ClassVar[int] = MOST_BYTES
    _holds_secrets: ClassVar[bool] = False

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def from_dict(cls, data: Any) -> Self:
        raise NotImplementedError

    def to_json(self) -> str:
        """What `to_dict` gives, as compact JSON."""
        return require_size(dump_json(self.to_dict()), type(self).__name__.lower(), self._most_bytes)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> dict[str, Any]:
        def validate(value: object) -> object:
            try:
                return value if isinstance(value, cls) else cls.from_dict(value)
            except SapiensError as error:
                raise ValueError(str(error)) from error

        def serialize(value: object, inner: Callable[[object], object]) -> object:
            """pydantic does not check an assigned value. `inner` applies `include` and `exclude`."""
            if not isinstance(value, Sendable) or (value._holds_secrets and not isinstance(value, cls)):
                raise TypeError(f"this field is for {cls.__name__}, and it holds a {type(value).__name__}")
            return inner(value.to_dict())

        return {
            "type": "function-plain",
            "function": {"type": "no-info", "function": validate},
            "serialization": {"type": "function-wrap", "function": serialize, "schema": {"type": "any"}},
        }

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: object, handler: object) -> dict[str, Any]:
        """Only an outline. The whole schemas are the files in `sapiens_rules/schemas`."""
        return {"type": "object", "title": cls.__name__, "additionalProperties": True}
