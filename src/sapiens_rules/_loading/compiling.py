"""Turning definitions into the interpreter's tables, with each function wrapped to name its author."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from operator import index
from typing import Any

from .._interface import definitions as d
from .._model import actions
from .._model.errors import quote
from .._play.blame import blamed, blamed_effect
from .._play.game import Game
from .._play.halves import HalfKind
from .._play.offers import Allowance, Offer
from .._play.rules import CellRule, Way
from .compiling_tiles import tile_tables
from .compiling_turn import in_order, turn_tables
from .plugins import BASE
from .registry import Entry, Registry

_UNRANKED = 10**6


def compile_tables(registry: Registry) -> dict[str, Any]:
    """The fields of `Rules` that follow from the definitions."""
    allowance, scenes = Allowance(), tuple(registry[d.Scene])
    settings = _settings(registry)
    memories = {name: entry.definition for name, entry in registry[d.Memory].items()}
    extras = {name: _offer(entry, scenes, allowance) for name, entry in registry[d.ExtraAction].items()}
    tiles = tile_tables(registry, settings["player_counts"], allowance)
    return {
        **settings,
        **tiles,
        **turn_tables(registry, extras, allowance),
        **_placing(registry, tiles["halves"]),
        **_scoring(registry),
        "setup": tuple(
            (e.author, blamed(e.author, e.definition.run)) for e in in_order(registry[d.SetupStep])
        ),
        "counters": registry[d.Counter],
        "pieces": registry[d.Piece],
        "markers": {name: entry.definition.limit for name, entry in registry[d.MarkerKind].items()},
        "memories": memories,
        "guesses": {
            name: blamed(entry.author, entry.definition.guesses)
            for name, entry in registry[d.Memory].items()
            if entry.definition.guesses
        },
        "has_secrets": settings["hidden_hands"] or any(memory.secret for memory in memories.values()),
        "bonuses": {name: _offer(entry, scenes, allowance) for name, entry in registry[d.Bonus].items()},
        "decisions": {name: _offer(entry, scenes, allowance) for name, entry in registry[d.Decision].items()},
        "extras": extras,
        "tokens": {name: _effect(entry) for name, entry in registry[d.Token].items()},
        "reactions": _grouped((e.definition.on, _effect(e)) for e in registry[d.Reaction].values()),
        "vetoes": _grouped(
            (e.definition.on, (blamed(e.author, e.definition.why_not, str | None), e.clause))
            for e in registry[d.Veto].values()
        ),
    }


def _effect(entry: Entry[Any]) -> Callable[..., Game]:
    return blamed_effect(entry.author, entry.clause, entry.definition.effect)


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, tuple[Any, ...]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return {key: tuple(values) for key, values in groups.items()}


def _offer(entry: Entry[Any], scenes: tuple[str, ...], allowance: Allowance) -> Offer:
    definition, when = entry.definition, getattr(entry.definition, "when", None)
    return Offer(
        definition.name,
        entry.clause,
        entry.author,
        kind=actions.UseBonus if isinstance(definition, d.Bonus) else actions.PluginAction,
        takes=definition.takes,
        choices=definition.choices,
        when=when and blamed(entry.author, when),
        run=_effect(entry),
        explain=definition.explain and blamed(entry.author, definition.explain),
        scenes=scenes,
        allowance=allowance,
    )


def _settings(registry: Registry) -> dict[str, Any]:
    entries = registry[d.Setting]
    values: dict[str, Any] = {name: entry.definition.value for name, entry in entries.items()}
    counts = tuple(values["players"])
    return {
        "player_counts": counts,
        "hand_sizes": {count: _hand_sizes(entries["hand_size"], count) for count in counts},
        "teams": {count: _teams(entries["teams"], count) for count in counts},
        "pool_size": values["pool_size"],
        "discard_with": counts if values["discard_with"] is None else tuple(values["discard_with"]),
        "hidden_hands": values["hidden_hands"],
    }


def _hand_sizes(entry: Entry[d.Setting], players: int) -> tuple[int, ...]:
    value: Any = entry.definition.value
    sizes = [
        blamed(entry.author, value, int)(s, players) if callable(value) else value for s in range(players)
    ]
    if not all(1 <= size <= 99 for size in sizes):
        entry.fail(f"a hand has from 1 to 99 tiles, and with {players} players it gives {sizes}")
    return tuple(sizes)


def _teams(entry: Entry[d.Setting], players: int) -> tuple[tuple[int, ...], ...]:
    """The teams that are named, less any seats that this game lacks, and then each other seat alone."""
    value: Any = entry.definition.value
    given = blamed(entry.author, value)(players) if callable(value) else value
    try:
        teams = [team for seats in given if (team := tuple(seat for seat in seats if 0 <= seat < players))]
    except TypeError:
        entry.fail(f"expected tuples of seats, such as ((0, 2), (1, 3)), not {quote(given)}")
    named = [seat for team in teams for seat in team]
    if len(set(named)) < len(named):
        entry.fail(f"a seat is in two teams: {quote(given)}")
    return (*teams, *((seat,) for seat in range(players) if seat not in named))


def _placing(registry: Registry, halves: Mapping[str, HalfKind]) -> dict[str, Any]:
    own = [
        c.clause for c in registry.changes if c.plugin == BASE and c.kind in ("Restriction", "Requirement")
    ]

    def rule(entry: Entry[Any], cells: Callable[..., Any], **more: Any) -> CellRule:
        """The base game's rules are cited first, in its own order."""
        name, reason = entry.definition.name, entry.definition.reason
        rank = own.index(entry.clause) if entry.clause in own else _UNRANKED
        reason = reason if isinstance(reason, str) else blamed(entry.author, reason, str)
        return CellRule(name, entry.clause, entry.author, cells, reason, rank, **more)

    restrictions = {
        rule(
            e,
            e.definition.forbids,
            halves=tuple(e.definition.halves or halves),
            is_plain=not (e.definition.halves or e.definition.unless),
            unless=e.definition.unless and blamed(e.author, e.definition.unless),
        ): e.definition.ways
        for e in registry[d.Restriction].values()
    }
    requirements = {rule(e, e.definition.cells): e.definition.ways for e in registry[d.Requirement].values()}

    def rewards(way: str, late: bool) -> tuple[Callable[..., Game], ...]:
        entries = [e for e in registry[d.Reward].values() if way in (e.definition.ways or (way,))]
        return tuple(_effect(e) for e in entries if bool(e.definition.late) == late)

    return {
        "ways": {
            name: Way(
                name,
                entry.clause,
                entry.author,
                entry.definition.when,
                entry.definition.starts,
                tuple(rule for rule, ways in restrictions.items() if name in ways or not ways),
                tuple(rule for rule, ways in requirements.items() if name in ways or not ways),
                rewards(name, late=False),
                rewards(name, late=True),
            )
            for name, entry in registry[d.Way].items()
        },
        "earnings": _grouped(
            (e.definition.points, (blamed(e.author, e.definition.amount, int), e.clause))
            for e in registry[d.Earning].values()
        ),
    }


def _scoring(registry: Registry) -> dict[str, Any]:
    (order,), (winners,) = registry[d.TurnOrder].values(), registry[d.Winners].values()
    winning = _seats(winners, at_least=0)
    return {
        "turn_order": _seats(order, at_least=1),
        "endings": tuple(
            (blamed(e.author, e.definition.reached), e.definition.at_once, e.clause)
            for e in registry[d.Ending].values()
        ),
        "scores": {name: blamed(e.author, e.definition.value, int) for name, e in registry[d.Score].items()},
        "tie_breaks": tuple(blamed(e.author, e.definition.value, int) for e in registry[d.TieBreak].values()),
        "winners": lambda game: tuple(sorted(set(winning(game)))),
        "winners_clause": winners.clause,
        "over_clause": registry.first_clause(d.Ending),
    }


def _seats(entry: Entry[Any], at_least: int) -> Callable[[Game], tuple[int, ...]]:
    def seats(game: Game) -> tuple[int, ...]:
        found = tuple(map(index, entry.definition.seats(game)))
        if len(found) < at_least or (found and not 0 <= min(found) <= max(found) < len(game.players)):
            entry.fail(f"it must give seats from 0 to {len(game.players) - 1}, not {quote(found)}")
        return found

    return blamed(entry.author, seats)
