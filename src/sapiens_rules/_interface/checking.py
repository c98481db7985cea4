"""The definitions that only the test kit reads, and what it shows them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import attrs

from .._model.actions import Action
from .._model.events import Event
from .._play.game import Game
from .declaring import Declared, Definition, declared

D = TypeVar("D", bound=Definition)


class Changes:
    """What other plugins have done to the rules, so that an invariant can allow for exactly that.

    The kit notes each change that an invariant asks about, and names it in its report.
    """

    def __init__(
        self,
        others: Mapping[tuple[type, str], Definition | None] = {},
        noted: Callable[[type, str], object] = lambda kind, name: None,
    ) -> None:
        self._others, self._noted = others, noted
        self._added: dict[type, tuple[Definition, ...]] = {}

    def intact(self, kind: type[Definition], *names: str) -> bool:
        """Whether no other plugin has added, replaced, wrapped or removed a `kind` with one of some `names`.

        With no names, whether none has touched that kind at all.
        """
        changed = [name for other, name in self._others if other is kind and (name in names or not names)]
        for name in changed:
            self._noted(kind, name)
        return not changed

    def cite(self, *clauses: str) -> bool:
        """Whether another plugin's definition cites one of these `clauses`, and so may add events."""
        citing = [key for key, d in self._others.items() if d and d.clause in clauses and not d.text]
        for kind, name in citing:
            self._noted(kind, name)
        return bool(citing)

    def added(self, kind: type[D]) -> Sequence[D]:
        """The definitions of a `kind` that are in force and come from other plugins, new or changed."""
        if kind not in self._added:
            self._added[kind] = tuple(d for (k, _), d in self._others.items() if k is kind and d is not None)
            self.intact(kind, *(definition.name for definition in self._added[kind]))
        return self._added[kind]  # type: ignore[return-value]


@declared
class Transition(Declared):
    """One action as an invariant sees it."""

    before: Game
    """The game in which it was taken."""
    action: Action
    """The action."""
    events: tuple[Event, ...]
    """What happened, in order."""
    after: Game
    """The game at the next decision."""
    legal: tuple[Action, ...] = ()
    """All the actions that were listed in `before`."""
    changes: Changes = attrs.field(factory=Changes, eq=False, repr=False)
    """What other plugins than the invariant's own have done to the base game."""


@declared
class Invariant(Definition):
    """A fact that the test kit checks after every action."""

    check: Callable[[Transition], Iterable[str]]
    """`check(move)` yields a sentence for each fault."""
    covers: tuple[str, ...] = ()
    """The clauses that it checks."""


@declared
class SetupInvariant(Definition):
    """A fact that the test kit checks of deals, as the steps of the base game and this plugin leave them."""

    check: Callable[[Sequence[Game], Changes], Iterable[str]]
    """`check(games, changes)` gets several deals for one number of players, and yields each fault."""
    covers: tuple[str, ...] = ()
    """The clauses that it checks."""


@declared
class SetAside(Definition):
    """Says that this plugin means to break the invariant of this name. It excuses no other plugin."""
