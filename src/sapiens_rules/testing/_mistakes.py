"""What breaks no invariant, but is likely to be an author's mistake."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from .._api.arguments import assembly_of
from .._api.common import game_of
from .._api.state import State
from .._core import definitions as d
from .._core.blame import watching
from .._core.game import die_of
from .._core.tables import BASE, Entry
from .._formats.components import dealer_for
from .._loading.assembly import Assembly
from .._loading.loader import edited
from .._loading.registry import bare
from .._loading.validation import conflicts
from .._model.errors import unknown
from ._checklist import moved, muting
from ._search import Deal, Visit, applied, stepped

# The fields that are callable, but that a game does not call as it is played.
_NOT_PLAY = ("on", "announces", "explain", "reason", "prompt", "guesses", "check")


class Mistakes:
    def __init__(self, rules: Assembly) -> None:
        self.rules, self.calls = rules, _Calls(rules)
        self.found = {*conflicts(rules.registry, rules), *_shared_names(rules)}
        entries: list[Entry[Any]] = [
            e for kind in (d.Touching, d.Restriction, d.Veto, d.Score) for e in rules.registry[kind].values()
        ]
        # Each house rule that has yet to make a difference, with the rules that lack it.
        self.idle = {entry.author: (entry, self._without(entry)) for entry in entries if entry.plugin != BASE}

    def _without(self, entry: Entry[Any]) -> Assembly | None:
        rules = muting(self.rules, entry.plugin, entry.definition)
        return rules and assembly_of(rules)

    def note(self, noted: list[tuple[str, str]]) -> None:
        for kind, name in set(noted):
            known = {"Counter": self.rules.counters, "Piece": self.rules.pieces}.get(kind)
            was_defined = any((c.kind, c.name) == (kind, name) for c in self.rules.registry.changes)
            if known is not None and not was_defined:
                self.found.add(
                    f"a rule reads something undefined, and finds none: {unknown(kind, name, known)}"
                )

    def watch(self, move: d.Transition) -> None:
        with watching() as noted:
            after = applied(State(move.before), move.action)
        rolls = [clause for kind, clause in noted if kind == "roll"]
        if len(rolls) > die_of(game_of(after))[1] - die_of(move.before)[1]:
            self.found.add(
                f"{rolls[-1]} rolls a die and throws the game away, so the next roll is the same; "
                "go on from it, as in `game, number = game.roll()`"
            )
        for author, (_, without) in list(self.idle.items()):
            if without is None or _goes_otherwise(move, without):
                del self.idle[author]

    def warnings(self) -> tuple[str, ...]:
        uncalled = [label for label, was_called in self.calls.seen.items() if not was_called]
        return (
            *sorted(self.found),
            *(
                f"{label} was never called; it is rare, or another rule has switched it off"
                for label in uncalled
            ),
            *(f"{author} never made a difference" for author in self.idle if str(author) not in uncalled),
        )


class _Calls:
    """Plays games again under rules that note each call of a house rule's functions, until all are called."""

    def __init__(self, rules: Assembly) -> None:
        self.house = {plugin.name for plugin in rules.plugins if not plugin.is_shipped}
        self.seen: dict[str, bool] = {}  # for each definition with functions of its own
        self.rules = edited(rules, self._noting) if self.house else rules

    def _noting(self, plugin: str, item: Any) -> object:
        if plugin not in self.house or isinstance(item, d.Remove):
            return item
        if isinstance(item, d.Wrap):
            return item.but(change=lambda old: self._watched(plugin, item.change(old), vars(old)))
        if isinstance(item, d.Replace):
            return d.Replace(self._watched(plugin, item.definition, {}))
        return self._watched(plugin, item, {})

    def _watched(self, plugin: str, definition: d.Definition, old: Mapping[str, object]) -> d.Definition:
        label = str(Entry(definition.but(name=bare(definition.name)), plugin, "").author)

        def noting(function: Callable[..., object], *arguments: object) -> object:
            self.seen[label] = True
            return function(*arguments)

        functions = {}
        for name, value in vars(definition).items():
            if callable(value) and name not in _NOT_PLAY and value is not old.get(name):
                self.seen.setdefault(label, False)
                functions[name] = partial(noting, value)
        return definition.but(**functions)

    def replay(self, origin: object, visits: list[Visit]) -> None:
        if all(self.seen.values()):
            return
        with suppress(Exception):  # the referee judges the game itself
            if isinstance(origin, Deal):
                state = State(dealer_for(self.rules).new_game(self.rules, *origin)[0])
            else:
                state = moved(visits[0].state, self.rules)
            for _, action in visits[-1].moves():
                state, _ = stepped(state, action)  # unlike `apply`, this scores the game at its end


def _goes_otherwise(move: d.Transition, rules: Assembly) -> bool:
    try:
        before = moved(State(move.before), rules)
        after = applied(before, move.action)
        pairs = (before, State(move.before)), (after, State(move.after))
        return any((a.legal_actions(), a.scores) != (b.legal_actions(), b.scores) for a, b in pairs)
    except Exception:
        return True


def _shared_names(rules: Assembly) -> Iterator[str]:
    """A definition with the name of one of the base game's is often meant to replace it."""
    added = [change for change in rules.registry.changes if change.verb == "adds"]
    usual = {(c.kind, c.name) for c in added if c.plugin == BASE and not c.kind.endswith("Invariant")}
    for change in added:
        if change.new and "." in change.name and (change.kind, bare(change.name)) in usual:
            yield f"{change.new.author} has a name that base has, and both apply; rename it, or use Replace"
