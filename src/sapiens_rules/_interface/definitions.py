"""Every definition under one roof, with the three ways to change an earlier one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from importlib.resources.abc import Traversable
from os import PathLike
from typing import Any, Generic, TypeAlias, TypeVar

from .._model.words import Phase, Word
from .checking import Changes, Invariant, SetAside, SetupInvariant, Transition
from .declaring import Declared, Definition, declared
from .placing import Earning, Requirement, Restriction, Reward, Way
from .playing import (
    Bonus,
    Decision,
    Ending,
    ExtraAction,
    Reaction,
    Score,
    TieBreak,
    Token,
    TurnOrder,
    TurnStep,
    UsualAction,
    Veto,
    Winners,
)
from .things import (
    Counter,
    Ground,
    Half,
    MarkerKind,
    Memory,
    Option,
    Piece,
    Scene,
    Setting,
    SetupStep,
    Tiles,
)

# Pickles of 0.1.0 look for the definitions here, and for Phase and Word too.
__all__ = [
    "About",
    "Bonus",
    "Changes",
    "Counter",
    "Decision",
    "Definition",
    "Definitions",
    "Earning",
    "Ending",
    "ExtraAction",
    "Ground",
    "Half",
    "Invariant",
    "MarkerKind",
    "Memory",
    "Option",
    "Options",
    "Phase",
    "Piece",
    "Reaction",
    "Remove",
    "Replace",
    "Requirement",
    "Restriction",
    "Reward",
    "Scene",
    "Score",
    "SetAside",
    "Setting",
    "SetupInvariant",
    "SetupStep",
    "TieBreak",
    "Tiles",
    "Token",
    "Transition",
    "TurnOrder",
    "TurnStep",
    "UsualAction",
    "Veto",
    "Way",
    "Winners",
    "Word",
    "Wrap",
]

D = TypeVar("D", bound=Definition)

Options: TypeAlias = Mapping[str, Any]
"""The value of every option of the ruleset, by name."""


@declared
class About(Declared):
    """What a plugin says of itself. Every field is optional."""

    name: str = ""
    """By default that of its entry point, file, module or class."""
    version: str = ""
    """Saves carry it, and one from a newer version is refused."""
    requires: tuple[str, ...] = ()
    """The plugins that must be loaded before it."""
    rulebook: str | PathLike[str] | Traversable | None = None
    """A Markdown file whose items, written `- **X1** text` or `- **X1: Title** text`, become clauses."""
    catalogues: str | PathLike[str] | Traversable | None = None
    """A folder of gettext catalogues, one for each language, such as `ja.po`."""


@declared
class Replace(Declared):
    """Puts a definition in the place of an earlier one of the same kind and name."""

    definition: Definition
    """The new one."""


@declared
class Wrap(Declared, Generic[D]):
    """Replaces an earlier definition with one that is made from it.

    Examples:
        >>> wrap = Wrap(Bonus, "camp", lambda old: old.but(effect=lambda game: old.effect(game).gain(food=1)))
        >>> wrap.change(Bonus("camp", lambda game: game.gain(shelter=3))).name
        'camp'
    """

    kind: type[D]
    """Its class."""
    name: str
    """Its name."""
    change: Callable[[D], D]
    """`change(old)` gives the new one, usually by `old.but(...)`."""


@declared
class Remove(Declared):
    """Takes an earlier definition out."""

    kind: type[Definition]
    """Its class."""
    name: str
    """Its name."""


Definitions: TypeAlias = Iterable[Definition | Replace | Wrap[Any] | Remove]
"""What a hook returns or yields."""
