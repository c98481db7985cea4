"""What breaks no invariant, but is likely to be an author's mistake."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._api.arguments import tables
from .._api.common import game_of
from .._core import definitions as d
from .._core.conflicts import conflicts
from .._core.game import die_of
from .._core.plugins import BASE
from .._core.registry import Entry
from .._core.rules import Rules
from .._core.trace import watching
from .._model.errors import unknown
from ._invariants import Move
from ._muted_rules import moved, muted


class Mistakes:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.found = dict.fromkeys([*conflicts(rules), *_shared_names(rules)])
        entries: list[Entry[Any]] = [
            e for kind in (d.Touching, d.Restriction, d.Veto, d.Score) for e in rules.registry[kind].values()
        ]
        # Each house rule that has yet to make a difference, with the rules that lack it.
        self.idle = {entry.author: (entry, self._without(entry)) for entry in entries if entry.plugin != BASE}

    def _without(self, entry: Entry[Any]) -> Rules | None:
        own = entry.plugin, type(entry.definition), entry.definition.name
        rules = muted(self.rules, lambda *other: other == own)
        return rules and tables(rules)

    def note(self, noted: list[tuple[str, str]]) -> None:
        for kind, name in set(noted):
            known = {"Counter": self.rules.counters, "Piece": self.rules.pieces}.get(kind)
            was_defined = any((c.kind, c.name) == (kind, name) for c in self.rules.registry.changes)
            if known is not None and not was_defined:
                self.found[
                    f"a rule reads something undefined, and finds none: {unknown(kind, name, known)}"
                ] = None

    def watch(self, move: Move) -> None:
        with watching() as noted:
            after = move.before.apply(move.action)
        rolls = [clause for kind, clause in noted if kind == "roll"]
        if len(rolls) > die_of(game_of(after))[1] - die_of(game_of(move.before))[1]:
            self.found[
                f"{rolls[-1]} rolls a die and throws the game away, so the next roll is the same; "
                "go on from it, as in `game, number = game.roll()`"
            ] = None
        for author, (_, without) in list(self.idle.items()):
            if without is None or _goes_otherwise(move, without):
                del self.idle[author]

    def warnings(self) -> tuple[str, ...]:
        return (*sorted(self.found), *(f"{author} never made a difference" for author in self.idle))


def _goes_otherwise(move: Move, rules: Rules) -> bool:
    try:
        before = moved(move.before, rules)
        after = before.apply(move.action)
        pairs = (before, move.before), (after, move.after)
        return any((a.legal_actions(), a.scores) != (b.legal_actions(), b.scores) for a, b in pairs)
    except Exception:
        return True


def _shared_names(rules: Rules) -> Iterator[str]:
    for key, entry in rules.registry[d.Restriction].items():
        if key != entry.definition.name:
            yield f"{entry.author} has a name that base has, and both apply; rename it, or use Replace"
