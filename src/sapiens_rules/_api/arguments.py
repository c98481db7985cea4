"""Checking the arguments that several of the public classes take."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .._core.definitions import COLOUR
from .._loading.assembly import Assembly
from .._model.errors import SetupError, WrongTypeError, quote
from .._model.values import Immutable


class RulesetBase(Immutable):
    """A `Ruleset`, as far as the modules that it imports need to know it."""

    __slots__ = ("_rules",)
    _rules: Assembly


def assembly_of(rules: RulesetBase) -> Assembly:
    """What a ruleset holds, for the library's own tools."""
    if not isinstance(rules, RulesetBase):
        raise SetupError(f"rules must be a Ruleset from Ruleset.load(...), not {quote(rules)}")
    return rules._rules


def optional_assembly(rules: RulesetBase | None) -> Assembly | None:
    return None if rules is None else assembly_of(rules)


def checked_names(names: Sequence[str], players: int) -> tuple[str, ...]:
    is_ordered = hasattr(names, "__getitem__") and hasattr(names, "__len__") and not isinstance(names, str)
    if is_ordered and len(names) in (0, players) and all(isinstance(name, str) for name in names):
        return tuple(names)
    kind = SetupError if is_ordered else WrongTypeError
    raise kind(f"names must be {players} strings, one for each seat, not {quote(names)}")


def checked_colours(colours: Sequence[str]) -> tuple[str, ...]:
    is_list = isinstance(colours, Sequence) and not isinstance(colours, str)
    if not is_list or not all(isinstance(colour, str) and re.fullmatch(COLOUR, colour) for colour in colours):
        raise SetupError(f'colours must be a list of strings such as "#aa33cc", not {quote(colours)}')
    return tuple(colours)
