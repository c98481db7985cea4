"""The base of definitions: frozen attrs classes that tell an author which field is wrong."""

from __future__ import annotations

from functools import wraps
from typing import Any, Self, TypeVar, dataclass_transform

import attrs

from .._model.errors import PluginError, unknown

T = TypeVar("T")


class Declared:
    """What a hook returns."""

    def but(self, **changes: Any) -> Self:
        """A copy with `changes` to some fields."""
        return attrs.evolve(self, **changes)  # type: ignore[misc]

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "name", None)))  # a field may hold a dict

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle may be older than some of the fields."""
        vars(self).update({f.name: state.get(f.name, f.default) for f in attrs.fields(type(self))})  # type: ignore[arg-type]


@dataclass_transform(frozen_default=True, field_specifiers=(attrs.field,))
def declared(cls: type[T]) -> type[T]:
    """As `attrs.frozen`, but a field that is misspelt or missing raises `PluginError`."""
    kind: Any = attrs.frozen(cls, slots=False, unsafe_hash=False)
    init = kind.__init__

    @wraps(init)
    def checked_init(self: T, *values: object, **named: object) -> None:
        try:
            init(self, *values, **named)
        except TypeError:
            raise PluginError(f"{kind.__name__} {_slip(kind, len(values), named)}") from None

    kind.__init__ = checked_init
    return cls


def _slip(kind: Any, count: int, named: dict[str, object]) -> str:
    fields, order = attrs.fields_dict(kind), kind.__match_args__
    if count > len(order):
        return f"takes only these without a keyword: {', '.join(order)}"
    for name in named:
        if name not in fields:
            return f"has {unknown('field', name, fields)}"
        if name in order[:count]:
            return f"is given its {name} twice"
    return f"needs a value for {next(name for name in order[count:] if name not in named)}"


@declared
class Definition(Declared):
    """The base of every definition."""

    name: str
    """Lower-case letters, digits and hyphens."""
    text: str = attrs.field(default="", kw_only=True)
    """States the rule, which then gets the clause id `plugin.name`."""
    clause: str = attrs.field(default="", kw_only=True)
    """Alone, an existing clause to cite. With `text`, the part of the new id after the dot."""
    title: str = attrs.field(default="", kw_only=True)
    """A few words for players, in place of its name and as the title of its new clause."""
