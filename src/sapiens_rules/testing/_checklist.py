"""Every invariant of a ruleset, with what each may allow for and who has set it aside."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from random import Random
from typing import Any

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core import definitions as d
from .._core.game import under
from .._core.tables import BASE, Entry
from .._core.turn import order_round, settle
from .._formats.components import dealer_for
from .._loading.assembly import Assembly
from .._loading.hooks import KINDS
from .._loading.loader import edited
from .._loading.registry import bare
from .._model.cells import Cells
from .._model.errors import PluginError, unknown
from ._invariants import CONSERVING, CORE

# The referee checks these itself, because they look at the earlier moves, or at the world around an action.
WATCHED = {
    "states-never-change": "Applying an action leaves the old state as it was.",
    "global-random-untouched": "Setup and play never use the global random state.",
    "one-token-a-turn": "At most one token is used in a turn, unless an effect has changed the turn.",
}
_DEALS = 12


class Checklist:
    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.assembly = rules, assembly_of(rules)
        self.allowed_for: set[tuple[type, str]] = set()
        self.needed: set[str] = set()
        self._changes: dict[str, d.Changes] = {}
        registry = self.assembly.registry
        self.texts = {name: (check.__doc__ or "") for name, check in CORE.items()} | WATCHED
        entries: list[Entry[Any]] = [*registry[d.Invariant].values(), *registry[d.SetupInvariant].values()]
        for entry in entries:
            self.texts.setdefault(entry.definition.name, entry.definition.text)
        self.set_aside: dict[str, list[str]] = {}
        for aside, plugin, _ in registry[d.SetAside].values():
            if aside.name not in self.texts:
                problem = unknown("invariant", aside.name, self.texts)
                raise PluginError(f'plugin "{plugin}" has a SetAside, but there is {problem}')
            self.set_aside.setdefault(aside.name, []).append(plugin)
        # The first to fail is reported, so the plainest come first, and those that replay a move last.
        self.checks: list[tuple[str, Callable[[d.Transition], Iterable[str]]]] = [
            *((name, CORE[name]) for name in CONSERVING),
            *((entry.definition.name, self._own(entry)) for entry in registry[d.Invariant].values()),
            *((name, check) for name, check in CORE.items() if name not in CONSERVING),
        ]

    def changes(self, owner: str) -> d.Changes:
        """What the plugins other than one have done to the base game."""
        if owner not in self._changes:
            registry, others = self.assembly.registry, dict[tuple[type, str], d.Definition | None]()
            for change in registry.changes:
                if change.plugin not in (BASE, owner):
                    entry = registry[kind := KINDS[change.kind]].get(change.name)
                    others[kind, change.name] = entry and entry.definition
            self._changes[owner] = d.Changes(others, lambda *key: self.allowed_for.add(key))
        return self._changes[owner]

    def _own(self, entry: Entry[d.Invariant]) -> Callable[[d.Transition], list[str]]:
        check = entry.author.guard(lambda move: _sentences(entry.definition.check(move)))
        changes = self.changes(entry.plugin)
        return lambda move: check(move if move.changes is changes else move.but(changes=changes))

    def fault(self, name: str, move: d.Transition) -> str | None:
        """The first fault that an invariant finds in a move."""
        return next((fault for own, check in self.checks if own == name for fault in check(move)), None)

    def setup_faults(self, seed: int) -> Iterator[tuple[str, str]]:
        """Each invariant of setup sees deals by the steps of its own plugin and the base game alone."""
        registry, dealer, rng = self.assembly.registry, dealer_for(self.assembly), Random(seed)
        for entry in registry[d.SetupInvariant].values():
            name, changes = entry.definition.name, self.changes(entry.plugin)
            own = [
                c.name for c in registry.changes if c.kind == "SetupStep" and c.plugin in (BASE, entry.plugin)
            ]
            if name in self.set_aside or not changes.intact(d.SetupStep, *own):
                continue
            steps = [step for step in self.assembly.setup if step.plugin in (BASE, entry.plugin)]
            for players in self.assembly.player_counts:
                try:
                    games = [
                        order_round(dealer.laid_out(self.assembly, players, rng.getrandbits(32), steps))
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
        changes = self.assembly.registry.changes
        return {c.plugin for c in changes} - {c.plugin for c in changes if c.kind != "SetAside"}

    @cached_property
    def without_excusers(self) -> dict[str, Checklist | None]:
        """For each invariant that is set aside, the rules with the plugins that did so muted."""
        lists: dict[tuple[str, ...], Checklist | None] = {}
        for plugins in {tuple(plugins) for plugins in self.set_aside.values()}:
            rules = muted(self.assembly, partial(_is_a_rule_of, plugins))
            lists[plugins] = rules and Checklist(rules)
        return {name: lists[tuple(plugins)] for name, plugins in self.set_aside.items()}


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


# The same rules with some definitions made to do nothing, which shows what those definitions cause.


def _unchanged(game: object, *arguments: object) -> object:
    return game


_HOW_A_HALF_PLAYS = ("lies_on", "partner_lies_on", "matches", "neutral", "bonuses", "at_cave", "opens")
# A muted definition keeps its name, because a game may refer to it, and a later plugin may wrap it.
_IDLE: dict[type, dict[str, object]] = {
    **{
        kind: {"effect": _unchanged}
        for kind in (d.Bonus, d.Token, d.Reaction, d.Decision, d.ExtraAction, d.Reward)
    },
    **{kind: {"value": lambda game, seat: 0} for kind in (d.Score, d.TieBreak)},
    d.Earning: {"amount": lambda game, half, cell, usual: usual},
    d.Half: {name: getattr(d.Half("plain"), name) for name in _HOW_A_HALF_PLAYS},
    d.Touching: {"cells": lambda board, cell: Cells()},
    d.Restriction: {"forbids": lambda game: Cells()},
    d.Requirement: {"cells": lambda game: game.me.board.cells},
    d.Veto: {"why_not": lambda game, action: None},
    d.Ending: {"reached": lambda game: False},
    d.SetupStep: {"run": lambda draft: None},
    d.TurnStep: {"when": lambda game: False},
    d.Way: {"when": lambda game: False},
}
# Changes to these are undone. Those to the other kinds say what a game is made of, and must stay.
_UNDONE = (*_IDLE, d.UsualAction, d.TurnOrder, d.Winners)
_UNDONE_SETTINGS = ("hand_size", "pool_size", "discard_with", "teams")


def muted(rules: Assembly, chosen: Callable[[str, type, str], bool]) -> Ruleset | None:
    """The rules without what `chosen(plugin, kind, name)` picks, or None if the rest cannot stand alone."""

    def edit(plugin: str, item: Any) -> object:
        subject = getattr(item, "definition", item)
        kind, name = getattr(item, "kind", type(subject)), bare(subject.name)
        if not chosen(plugin, kind, name):
            return item
        if isinstance(item, d.Definition):
            return item.but(**_IDLE.get(kind, {}))
        return None if kind in _UNDONE or (kind is d.Setting and name in _UNDONE_SETTINGS) else item

    try:
        return Ruleset(edited(rules, edit))
    except Exception:
        return None


def muting(rules: Assembly, plugin: str, definition: d.Definition) -> Ruleset | None:
    """The same for one definition of a plugin."""
    own = plugin, type(definition), definition.name
    return muted(rules, lambda *other: other == own)


def moved(state: State, rules: Assembly) -> State:
    """The same moment under muted rules."""
    return State(settle(under(game_of(state), rules)))
