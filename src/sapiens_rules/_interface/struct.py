"""The base of definitions: frozen, typed, and checked as they are made.

An attrs class compiles its methods, and the thirty here would take a third of the time that importing the
library may take. Definitions are made only while a ruleset loads, so one shared `__init__` serves.
"""

from __future__ import annotations

from typing import Any, ClassVar, Self, dataclass_transform

from .._model.errors import PluginError, unknown
from .._model.values import Immutable


@dataclass_transform(frozen_default=True)
class Struct(Immutable):
    """Annotated names are fields. Those after one named `_` can be given by keyword only."""

    _fields: ClassVar[tuple[str, ...]] = ()
    __match_args__: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        names = list(cls.__annotations__)
        cls._fields += tuple(name for name in names if name != "_")
        cls.__match_args__ += tuple(names[: names.index("_")] if "_" in names else names)  # type: ignore[misc]

    def __init__(self, *values: object, **named: object) -> None:
        kind, order = type(self), self.__match_args__
        if len(values) > len(order):
            raise PluginError(f"{kind.__name__} takes only these without a keyword: {', '.join(order)}")
        given = dict(zip(order, values, strict=False))
        for name, value in named.items():
            if name not in self._fields:
                raise PluginError(f"{kind.__name__} has {unknown('field', name, self._fields)}")
            if name in given:
                raise PluginError(f"{kind.__name__} is given its {name} twice")
            given[name] = value
        for name in self._fields:
            if name not in given and not hasattr(kind, name):
                raise PluginError(f"{kind.__name__} needs a value for {name}")
        vars(self).update(
            {name: given[name] if name in given else getattr(kind, name) for name in self._fields}
        )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return type(self)(**vars(self) | changes)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), getattr(self, "name", None)))

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"
        )
