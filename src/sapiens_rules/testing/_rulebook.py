"""Every invariant of a ruleset, with what each may allow for and who has set it aside."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from random import Random
from typing import Any

from .._api.arguments import tables
from .._api.state import Ruleset
from .._core import definitions as d
from .._core.hooks import KINDS
from .._core.plugins import BASE
from .._core.registry import Entry
from .._core.turn import order_round
from .._formats.components import dealer_for
from .._model.errors import PluginError, unknown
from ._invariants import CONSERVING, CORE, Move
from ._muted_rules import muted

# The referee checks these itself, because they look at the world on both sides of an action.
WATCHED = {
    "states-never-change": "Applying an action leaves the old state as it was.",
    "global-random-untouched": "Setup and play never use the global random state.",
}
_DEALS = 12


class Rulebook:
    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.tables = rules, tables(rules)
        self.allowed_for: set[tuple[type, str]] = set()
        self.needed: set[str] = set()
        self._changes: dict[str, d.Changes] = {}
        registry = self.tables.registry
        self.texts = {name: (check.__doc__ or "") for name, check in CORE.items()} | WATCHED
        entries: list[Entry[Any]] = [*registry[d.Invariant].values(), *registry[d.SetupInvariant].values()]
        for entry in entries:
            self.texts.setdefault(entry.definition.name, entry.definition.text)
        self.set_aside: dict[str, list[str]] = {}
        for plugin, verb, kind, name, *_ in registry.changes:
            if kind == "SetAside" and verb != "removes" and name in registry[d.SetAside]:
                if name not in self.texts:
                    problem = unknown("invariant", name, self.texts)
                    raise PluginError(f'plugin "{plugin}" has a SetAside, but there is {problem}')
                self.set_aside.setdefault(name, []).append(plugin)
        # The first to fail is reported, so the plainest come first, and those that replay a move last.
        # Several may have one name, since the library's own gain new names from release to release.
        self.checks: list[tuple[str, Callable[[Move], Iterable[str]]]] = [
            *((name, CORE[name]) for name in CONSERVING),
            *((entry.definition.name, self._own(entry)) for entry in registry[d.Invariant].values()),
            *((name, check) for name, check in CORE.items() if name not in CONSERVING),
        ]

    def changes(self, owner: str) -> d.Changes:
        """What the plugins other than one have done to the base game."""
        if owner not in self._changes:
            registry, others = self.tables.registry, dict[tuple[type, str], d.Definition | None]()
            for change in registry.changes:
                if change.plugin not in (BASE, owner):
                    entry = registry[kind := KINDS[change.kind]].get(change.name)
                    others[kind, change.name] = entry and entry.definition
            self._changes[owner] = d.Changes(others, lambda *key: self.allowed_for.add(key))
        return self._changes[owner]

    def _own(self, entry: Entry[d.Invariant]) -> Callable[[Move], list[str]]:
        check = entry.author.guard(lambda move: _sentences(entry.definition.check(move)))
        changes = self.changes(entry.plugin)
        return lambda move: check(move.transition(changes))

    def fault(self, name: str, move: Move) -> str | None:
        """The first fault that an invariant finds in a move."""
        return next((fault for own, check in self.checks if own == name for fault in check(move)), None)

    def setup_faults(self, seed: int) -> Iterator[tuple[str, str]]:
        """Each invariant of setup sees deals by the steps of its own plugin and the base game alone."""
        registry, dealer, rng = self.tables.registry, dealer_for(self.tables), Random(seed)
        for entry in registry[d.SetupInvariant].values():
            name, changes = entry.definition.name, self.changes(entry.plugin)
            own = [
                c.name for c in registry.changes if c.kind == "SetupStep" and c.plugin in (BASE, entry.plugin)
            ]
            if name in self.set_aside or not changes.intact(d.SetupStep, *own):
                continue
            steps = [step for step in self.tables.setup if step.plugin in (BASE, entry.plugin)]
            for players in self.tables.player_counts:
                try:
                    games = [
                        order_round(dealer.laid_out(self.tables, players, rng.getrandbits(32), steps))
                        for _ in range(_DEALS)
                    ]
                except Exception:  # these steps need another plugin's, and a whole deal is tried elsewhere
                    break
                faults = entry.author.guard(entry.definition.check)(games, changes)
                yield from ((name, fault) for fault in _sentences(faults))

    def excuses_all(self, name: str) -> bool:
        """Whether a plugin that holds nothing but set-asides has set an invariant aside."""
        return any(plugin in self._blank for plugin in self.set_aside.get(name, ()))

    @cached_property
    def _blank(self) -> set[str]:
        changes = self.tables.registry.changes
        return {c.plugin for c in changes} - {c.plugin for c in changes if c.kind != "SetAside"}

    @cached_property
    def without_excusers(self) -> dict[str, Rulebook | None]:
        """For each invariant that is set aside, the rules with the plugins that did so muted."""
        books: dict[tuple[str, ...], Rulebook | None] = {}
        for plugins in {tuple(plugins) for plugins in self.set_aside.values()}:
            rules = muted(self.tables, partial(_is_a_rule_of, plugins))
            books[plugins] = rules and Rulebook(rules)
        return {name: books[tuple(plugins)] for name, plugins in self.set_aside.items()}


def _is_a_rule_of(plugins: tuple[str, ...], plugin: str, kind: type, name: str) -> bool:
    """A kind of half stays as it is, since the tiles on the boards lie by its rules."""
    return plugin in plugins and kind is not d.Half


def _sentences(found: object) -> list[str]:
    """A check yields sentences. One that returns a sentence, None or a bool is understood too."""
    if isinstance(found, Iterable) and not isinstance(found, str):
        return list(map(str, found))
    if found is None or found is True:
        return []
    return ["its check returned False" if found is False else str(found)]
