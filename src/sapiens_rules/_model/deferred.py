"""Work that waits for its first use, which is what keeps `import sapiens_rules` quick."""

from __future__ import annotations

from _thread import RLock
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, dataclass_transform

T = TypeVar("T")
_FINISHING = RLock()


class DeferredModule:
    """Stands for a module, and imports it when one of its names is first read."""

    def __init__(self, name: str) -> None:
        self._module_name = name

    def __getattr__(self, name: str) -> Any:
        value = getattr(import_module(self._module_name), name)
        setattr(self, name, value)
        return value


if TYPE_CHECKING:
    import attrs as attrs
else:
    attrs = DeferredModule("attrs")


def deferred_names(namespace: dict[str, Any], **modules: str) -> None:
    """Let a module offer names that it imports, each from the given module, when they are first read."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace[name] = getattr(import_module(modules[name], "sapiens_rules"), name)
        return namespace[name]

    namespace.update(__getattr__=find, __dir__=lambda: sorted({*namespace, *modules}))


@dataclass_transform(frozen_default=True)
def frozen_on_first_use(cls: type[T]) -> type[T]:
    """As `attrs.frozen`, but attrs compiles the class's methods only once it is called or inspected."""
    kind: Any = cls

    def finish() -> Any:
        with _FINISHING:
            if vars(kind)["__init__"] is first_init:
                attrs.frozen(kind, slots=False, auto_detect=False)
        return kind

    def first_init(self: T, *values: object, **named: object) -> None:
        finish().__init__(self, *values, **named)

    kind.__init__ = first_init
    kind.__attrs_attrs__ = _OnRead(lambda: finish().__attrs_attrs__)
    kind.__match_args__ = tuple(kind.__annotations__)  # type: ignore[misc]
    return cls


class _OnRead:
    def __init__(self, value: Callable[[], object]) -> None:
        self._value = value

    def __get__(self, instance: object, owner: type) -> object:
        return self._value()
