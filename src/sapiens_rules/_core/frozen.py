"""`attrs.evolve` for one frozen class, made quick enough to call for every change to a game."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import attrs

T = TypeVar("T")

remember = object.__setattr__
"""Fills a cache, which is a field with `init=False`. Its value must follow from the other fields."""


def quick_evolve(cls: type[T], *only: str) -> Callable[..., T]:
    """A function like `attrs.evolve`, which cannot set a field to None.

    If `only` names some fields, the function takes just those, in that order, and is a third quicker.

    `attrs.evolve` would take most of the time of play. This fills in an instance of a writable subclass, and
    gives it its frozen class before anything else can see it. As attrs does with `__init__`, it writes the
    function out, with a line for each field.
    """
    lines, parameters = ["new = writable()"], list(only)
    for field in attrs.fields(cls):  # type: ignore[arg-type]
        if not field.init:
            value = repr(field.default)
        elif only:
            value = field.alias if field.alias in only else f"old.{field.name}"
        else:
            value = f"{field.alias} if {field.alias} is not None else old.{field.name}"
            parameters.append(f"{field.alias}=None")
        lines.append(f"new.{field.name} = {value}")
    source = "\n    ".join(
        [f"def evolve(old, {', '.join(parameters)}):", *lines, "new.__class__ = frozen", "return new"]
    )
    plain = {name: getattr(object, name) for name in ("__init__", "__setattr__", "__delattr__")}
    names: dict[str, Any] = {"frozen": cls, "writable": type("Writable", (cls,), {"__slots__": (), **plain})}
    exec(compile(source, f"<evolve {cls.__name__}>", "exec"), names)
    return names["evolve"]  # type: ignore[no-any-return]
