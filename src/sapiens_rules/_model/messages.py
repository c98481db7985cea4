"""What an app can send as JSON, and the base of actions and events."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, ClassVar, Self, TypeVar, cast

from .codec import dump_json, keys_of, load_json, structure, unstructure
from .errors import FormatError, SapiensError, at, one_of
from .text import MOST_BYTES, fold, require_size
from .values import from_pickle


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


M = TypeVar("M")
_TYPES: dict[str, Any] = {}


class Message(Sendable):
    """A frozen value that an app can send."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]
    _public_module: ClassVar[str]
    _type_name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        cls._type_name = re.sub(r"(?<!^)(?=[A-Z])", "-", cls.__name__).lower()  # as in `use-bonus`
        if cls.__module__.startswith(__package__) and Message not in cls.__bases__:
            _TYPES[cls._type_name] = cls  # attrs makes each class twice, and the later one stays

    def __reduce__(self) -> tuple[Any, ...]:
        kind = type(self)
        fields = tuple(getattr(self, name) for name in self.__match_args__)
        if kind.__module__.startswith(__package__):
            return from_pickle, (f"{self._public_module}.{kind.__name__}", *fields)
        return kind, fields  # a program's own subclass

    def to_dict(self) -> dict[str, Any]:
        """A dict that JSON can hold, with a `type` and a key for each field."""
        return {"type": self._type_name, **unstructure(self)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read the `data` that `to_dict` gave, or raise `FormatError`."""
        with at(cls.__name__.lower()):
            return read_message(cls, data)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read the `text` that `to_json` wrote, or raise `FormatError`."""
        with at(cls.__name__.lower()):
            return read_message(cls, load_json(text))


@cache
def message_types(base: type) -> dict[str, Any]:
    return {name: kind for name, kind in _TYPES.items() if issubclass(kind, base)}


def read_message(base: type[M], value: object) -> M:
    kinds, fields = message_types(cast(type, base)), keys_of(value)
    if "type" not in fields:
        raise FormatError('the key "type" is missing')
    name = one_of("type", fold(structure(fields.pop("type"), str)), kinds)
    message: M = structure(fields, kinds[name])
    return message
