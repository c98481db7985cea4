"""Sorting the definitions of a ruleset into the tables that the core plays by."""

from __future__ import annotations

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import index
from types import MappingProxyType, UnionType
from typing import Any, TypeVar, cast

from .._core import definitions as d
from .._core.game import Game
from .._core.halves import Allowance, HalfKind, Neighbours, TileKinds
from .._core.moves import USUAL_MOVES, BonusMove, DecisionMove, ExtraMove, Move
from .._core.placement import CellRule, WayRules
from .._core.tables import BASE, Entry, Tables
from .._core.turn import Step, closing_steps
from .._model.actions import Place
from .._model.board import TILE_GROUND, Box, NewTerrain, Terrain
from .._model.cells import Cells
from .._model.errors import NotationError, printable, quote, unknown
from .._model.tiles import Tile
from .._model.words import Phase
from .options import Value, read_only, resolve_options
from .plugins import Plugin
from .registry import Registry, bare

D = TypeVar("D", bound=d.Definition)
M = TypeVar("M", d.UsualAction, d.Bonus, d.ExtraAction)
S = TypeVar("S", d.SetupStep, d.TurnStep)

# The fields that hold a function that only reads the game, with the type that it must return if any.
_READERS: dict[str, type | UnionType | None] = {
    **dict.fromkeys(("when", "forbids", "cells", "unless", "reached", "guesses", "explain")),
    "amount": int,
    "value": int,
    "reason": str,
    "prompt": str,
    "why_not": str | None,
}
_PHASES = {"place": Phase.PLACE, "take": Phase.REFILL, "discard": Phase.DISCARD, "token": Phase.TOKEN}
_UNRANKED = 10**6


class Assembly(Tables):
    """The tables for definitions that are known to be valid, with the plugins that they came from."""

    def __init__(
        self,
        plugins: list[Plugin],
        preset: str,
        options: Mapping[str, Value],
        registry: Registry,
        digest: bytes | None,
    ) -> None:
        """Two loads with the same `digest` are equal. With None, no other load is."""
        self.plugins, self.preset, self.options, self.registry = plugins, preset, read_only(options), registry
        self.names = tuple(plugin.name for plugin in plugins)
        self.digest = digest
        self.token = os.urandom(16)  # names this very load
        self.identity = digest or self.token
        self.own_box: Box | None = None  # the user's components

        settings = registry[d.Setting]
        value = {name: entry.definition.value for name, entry in settings.items()}
        self.player_counts = counts = tuple(cast(Iterable[int], value["players"]))
        self.hand_sizes = {count: _hand_sizes(settings["hand_size"], count) for count in counts}
        self.teams = {count: _teams(settings["teams"], count) for count in counts}
        self.pool_size = cast(int, value["pool_size"])
        discard_with = cast(Iterable[int] | None, value["discard_with"])
        self.discard_with = counts if discard_with is None else tuple(discard_with)
        self.hidden_hands = bool(value["hidden_hands"])
        self.plays_on, self.leaving_clause = bool(value["plays_on"]), settings["plays_on"].clause
        self.components = value["components"]  # the file of the default box
        self.setup = _in_order(registry[d.SetupStep])

        self._allowance = Allowance()
        self.scenes = tuple(registry[d.Scene])
        self.halves = _halves(registry)
        touching = {_neighbours(entry): entry.definition.clashes for entry in registry[d.Touching].values()}
        clashing = [neighbours for neighbours, clashes in touching.items() if clashes]
        self.tiles = TileKinds(self.halves, self._allowance, list(touching), clashing)
        self.added_tiles, self.never_removed = self._added_tiles()
        grounds = {entry.definition.letter.lower(): name for name, entry in registry[d.Ground].items()}
        self.terrains = {letter: NewTerrain(name, letter) for letter, name in grounds.items()}
        self.counters = {name: entry.definition.worth for name, entry in registry[d.Counter].items()}
        self.pieces = registry[d.Piece].keys()
        self.markers = {name: entry.definition.limit for name, entry in registry[d.MarkerKind].items()}
        self.memories = self._by_name(d.Memory)
        self.has_secrets = self.hidden_hands or any(memory.secret for memory in self.memories.values())

        self.usual = {verb: self._move(kind, self._usual(verb)) for verb, kind in USUAL_MOVES.items()}
        self.by_kind = {kind.kind: self.usual[verb] for verb, kind in USUAL_MOVES.items() if verb != "bonus"}
        self.bonuses = {name: self._move(BonusMove, e) for name, e in registry[d.Bonus].items()}
        self.decisions = {name: self._decision(e) for name, e in registry[d.Decision].items()}
        self.extras = {name: self._move(ExtraMove, e) for name, e in registry[d.ExtraAction].items()}
        self.bonus_extras = self._extras_at(Phase.BONUS)
        self.tokens = self._by_name(d.Token)
        reactions = self._by_name(d.Reaction).values()
        self.reactions = {r.on: [other for other in reactions if other.on is r.on] for r in reactions}
        self.steps = self._steps()
        self.first_step = next(iter(self.steps.values()))
        self.vetoes = [rule for rule in self._by_name(d.Veto).values() if rule.on is not Place]

        self.ways = self._ways()
        # An effect that names no way places by the first ever defined, or else by one that extends a tribe.
        first, extending = registry.first(d.Way).name, [n for n, way in self.ways.items() if not way.starts]
        self.default_way = first if first in self.ways or not extending else extending[0]
        self.earnings = list(self._by_name(d.Earning).values())
        # Whether a plugin has changed the rules that keep a board tidy.
        self.bends_placing = any(
            c.verb != "adds" and c.kind in ("Restriction", "Reward") for c in registry.changes
        )

        (order,), (winners,) = registry[d.TurnOrder].values(), registry[d.Winners].values()
        self.turn_order, self.winners = _seats(order, at_least=1), _seats(winners, at_least=0)
        self.endings = list(self._by_name(d.Ending).values())
        self.scores = self._by_name(d.Score)
        self.tie_breaks = list(self._by_name(d.TieBreak).values())
        self.order_clause = order.clause
        self.winners_clause, self.over_clause = winners.clause, registry.first(d.Ending).clause

    def with_box(self, box: Box | None, token: bytes | None = None) -> Assembly:
        """A copy that deals from the user's own components. Only a pickle gives it a `token`."""
        other = copy.copy(self)
        other.own_box, other.token = box, token or os.urandom(16)
        other.identity = self.digest or other.token
        return other

    def describe(self) -> str:
        """The plugins, the preset, and whatever departs from it, in one line."""
        usual = resolve_options(self.registry[d.Option], self.preset, {})
        parts = [" + ".join(self.names), f"preset {self.preset}"]
        parts += [f"{name}={value}" for name, value in self.options.items() if value != usual[name]]
        return printable(", ".join([*parts, "own components"] if self.own_box else parts))

    def is_ordinary(self, tile: Tile) -> bool:
        """Whether a tile has two different scenes, and so needs no plugin to exist."""
        return tile.first != tile.second and tile.first in self.scenes and tile.second in self.scenes

    def has_tile(self, tile: Tile) -> bool:
        return self.is_ordinary(tile) or tile.unmarked in self.added_tiles

    def _by_name(self, kind: type[D]) -> dict[str, D]:
        return {name: _guarded(entry) for name, entry in self.registry[kind].items()}

    def _added_tiles(self) -> tuple[dict[Tile, dict[int, int]], frozenset[Tile]]:
        """The copies that plugins add, by the number of players, and the tiles that setup never removes."""
        added: dict[Tile, dict[int, int]] = {}
        never_removed = set()
        for entry in self.registry[d.Tiles].values():
            for tile, copies in _counts(entry, self.tiles):
                by_players = added.setdefault(tile, dict.fromkeys(self.player_counts, 0))
                for players in by_players.keys() & (entry.definition.players or self.player_counts):
                    by_players[players] += copies
                if not entry.definition.removable:
                    never_removed.add(tile)
        return added, frozenset(never_removed)

    def _usual(self, verb: str) -> Entry[d.UsualAction]:
        """A usual action that was removed is never offered, and is refused by the clause that it had."""
        removed = d.UsualAction(verb, when=lambda game: False)
        clause = self.registry.first(d.UsualAction, verb).clause
        return self.registry[d.UsualAction].get(verb) or Entry(removed, BASE, clause)

    def _move(self, kind: type[Move[Any]], entry: Entry[M]) -> Move[Any]:
        return kind(_guarded(entry), entry.author, self.scenes, self._allowance)

    def _decision(self, entry: Entry[d.Decision]) -> DecisionMove:
        """A plugin that has secrets may put in a payload what is only about to become one."""
        keepers = [other.plugin for other in self.registry[d.Memory].values() if other.definition.secret]
        if self.hidden_hands:
            keepers.append(self.registry[d.Setting]["hidden_hands"].plugin)
        definition = _guarded(entry)
        if definition.secret is None and entry.plugin in keepers:
            definition = definition.but(secret=True)
        return DecisionMove(definition, entry.author, self.scenes, self._allowance)

    def _extras_at(self, phase: Phase | None, named: tuple[str, ...] = ()) -> list[Move[Any]]:
        entries = self.registry[d.ExtraAction].items()
        return [self.extras[name] for name, e in entries if phase in e.definition.phases or name in named]

    def _steps(self) -> dict[str, Step]:
        entries = _in_order(self.registry[d.TurnStep])
        own_phases = [next((_PHASES[v] for v in _PHASES if v in e.definition.offers), None) for e in entries]
        phases = [Phase.PLACE]  # a step with none of its own has that of the step before
        for phase in own_phases:
            phases.append(phase or phases[-1])
        placing = own_phases.index(Phase.PLACE) if Phase.PLACE in own_phases else -1
        steps = closing_steps(phases[-1])[::-1]  # from the last to the first
        for at, entry in reversed(list(enumerate(entries))):
            given = _guarded(entry)
            verbs = sorted(dict.fromkeys(given.offers), key=lambda verb: verb != "place")
            step = Step(
                given.name,
                phases[at + 1],
                following=steps[-1],
                run=given.run,
                clause=given.clause,
                when=given.when,
                offers=given.offers,
                may_skip="skip" in given.offers,
                usual=[self.usual[verb] for verb in verbs if verb in self.usual and verb != "skip"],
                extras=self._extras_at(own_phases[at], given.offers),
                ends_with=given.ends_with,
                announces=given.announces,
                is_after_placing=at > placing,
                is_silent=not (given.offers or given.run or given.when or given.announces in self.reactions),
            )
            steps.append(step)
        return {step.name: step for step in reversed(steps)}

    def _ways(self) -> dict[str, WayRules]:
        registry, kinds = self.registry, ("Restriction", "Requirement")
        order = [
            change.clause for change in registry.changes if change.plugin == BASE and change.kind in kinds
        ]

        def cell_rule(entry: Entry[d.Restriction | d.Requirement]) -> CellRule:
            """The base game's rules are cited first, in its own order."""
            rule, rank = _guarded(entry), order.index(entry.clause) if entry.clause in order else _UNRANKED
            head = rule.name, rule.clause, entry.author, rank
            if isinstance(rule, d.Requirement):
                versions = [
                    c.new for c in registry.changes if (c.kind, bare(c.name)) == ("Requirement", rule.name)
                ]
                oldest = next(
                    (e for e in versions if e and vars(e.definition)["reason"] is rule.reason), entry
                )
                original = None if oldest is entry else cell_rule(cast(Entry[d.Requirement], oldest))
                return CellRule(*head, rule.cells, rule.reason, original=original)
            return CellRule(*head, rule.forbids, rule.reason, rule.halves, rule.unless)

        restrictions = [(cell_rule(e), e.definition.ways) for e in registry[d.Restriction].values()]
        requirements = [(cell_rule(e), e.definition.ways) for e in registry[d.Requirement].values()]
        vetoes = [rule for rule in self._by_name(d.Veto).values() if rule.on is Place]
        rewards = self._by_name(d.Reward).values()
        return {
            name: WayRules(
                *(name, way.clause, way.prompt, way.when, way.starts),
                restrictions=[rule for rule, ways in restrictions if name in ways or not ways],
                requirements=[rule for rule, ways in requirements if name in ways or not ways],
                vetoes=vetoes,
                early_rewards=[r for r in rewards if (name in r.ways or not r.ways) and not r.late],
                late_rewards=[r for r in rewards if (name in r.ways or not r.ways) and r.late],
            )
            for name, way in self._by_name(d.Way).items()
        }


def rules_of(game: Game) -> Assembly:
    """The core knows a game's rules only as `Tables`."""
    return cast(Assembly, game._rules)  # noqa: SLF001


def _guarded(entry: Entry[D]) -> D:
    """A definition with its clause id filled in, and with each function made to name its author if it fails.

    Those that may give an iterator, such as `choices`, are guarded where it is read. The base game's readers
    are not: they are most of the calls in any game, and are the library's own code.
    """
    functions = {}
    for name, function in vars(entry.definition).items():
        if function and name in ("effect", "run"):
            clause = getattr(entry.definition, "effect_clause", "") or entry.clause
            functions[name] = entry.author.guard_effect(function, clause)
        elif callable(function) and name in _READERS and entry.plugin != BASE:
            functions[name] = entry.author.guard(function, _READERS[name])
    return entry.definition.but(clause=entry.clause, **functions)


def _seats(entry: Entry[d.TurnOrder | d.Winners], at_least: int) -> Callable[[Game], tuple[int, ...]]:
    def seats(game: Game) -> tuple[int, ...]:
        found = tuple(map(index, entry.definition.seats(game)))
        if len(found) < at_least or (found and not 0 <= min(found) <= max(found) < len(game.players)):
            entry.author.fail(f"it must give seats from 0 to {len(game.players) - 1}, not {quote(found)}")
        return found

    return entry.author.guard(seats)


def _neighbours(entry: Entry[d.Touching]) -> Neighbours:
    return entry.author.guard(entry.definition.cells, Cells)


def _hand_sizes(entry: Entry[d.Setting], players: int) -> tuple[int, ...]:
    value = cast(int | Callable[[int, int], int], entry.definition.value)
    sizes = [
        entry.author.guard(value, int)(seat, players) if callable(value) else value for seat in range(players)
    ]
    if not all(1 <= size <= 99 for size in sizes):
        entry.author.fail(f"a hand has from 1 to 99 tiles, and with {players} players it gives {sizes}")
    return tuple(sizes)


def _teams(entry: Entry[d.Setting], players: int) -> tuple[tuple[int, ...], ...]:
    """The teams that are named, less any seats that this game lacks, and then each other seat alone."""
    value = entry.definition.value
    given = cast(Iterable[Iterable[int]], entry.author.guard(value)(players) if callable(value) else value)
    try:
        teams = [team for seats in given if (team := tuple(seat for seat in seats if 0 <= seat < players))]
    except TypeError:
        entry.author.fail(f"expected tuples of seats, such as ((0, 2), (1, 3)), not {quote(given)}")
    named = [seat for team in teams for seat in team]
    if len(set(named)) < len(named):
        entry.author.fail(f"a seat is in two teams: {quote(given)}")
    return (*teams, *((seat,) for seat in range(players) if seat not in named))


def _halves(registry: Registry) -> Mapping[str, HalfKind]:
    names = list(dict.fromkeys((*registry[d.Scene], *registry[d.Half])))
    entries = [registry[d.Half].get(name) or Entry(d.Half(name), "", "") for name in names]

    def kind(entry: Entry[d.Half]) -> HalfKind:
        half, bonuses = entry.definition, entry.definition.bonuses
        anywhere = half.partner_lies_on == tuple(Terrain)
        return HalfKind(
            name=half.name,
            index=names.index(half.name),
            lies_on=half.lies_on,
            partner_lies_on=(*Terrain, *registry[d.Ground]) if anywhere else half.partner_lies_on,
            has_own_ground=half.lies_on != TILE_GROUND or not anywhere,
            matches=tuple(other.name for other, _, _ in entries if _match(half, other)),
            neutral=half.neutral,
            bonuses=bonuses and entry.author.guard(lambda game, touched: tuple(bonuses(game, touched))),
            at_cave=half.at_cave,
            opens=half.opens,
            clause=entry.clause,
            cave_clause=half.cave_clause or entry.clause,
            opening_clause=half.opening_clause or entry.clause,
        )

    return MappingProxyType({entry.definition.name: kind(entry) for entry in entries})


def _match(a: d.Half, b: d.Half) -> bool:
    """Matching is mutual, and a neutral half takes no part in it."""
    return (a is b or a.name in b.matches or b.name in a.matches) and not (a.neutral or b.neutral)


def _counts(entry: Entry[d.Tiles], kinds: TileKinds) -> Iterator[tuple[Tile, int]]:
    if not hasattr(entry.definition.counts, "items"):
        entry.author.fail("counts must map each tile's notation to its number of copies")
    for text, copies in entry.definition.counts.items():
        try:
            tile = kinds.ordered(Tile.parse(str(text)).unmarked)
        except NotationError as error:
            entry.author.fail(str(error))
        if type(copies) is not int or copies < 0:
            entry.author.fail(f"the count of {tile} must be a whole number, not {quote(copies)}")
        yield tile, copies


def _in_order(steps: Mapping[str, Entry[S]]) -> list[Entry[S]]:
    """Put each step by its anchor. Steps with the same anchor run in the order of loading."""
    given = {name: entry.definition for name, entry in steps.items()}
    for entry, step in zip(steps.values(), given.values(), strict=True):
        if step.before and step.after:
            entry.author.fail("give before or after, not both")
        if (anchor := step.before or step.after) and anchor not in steps:
            entry.author.fail(
                unknown("setup step" if isinstance(step, d.SetupStep) else "turn step", anchor, steps)
            )

    def with_neighbours(name: str) -> list[str]:
        return [*anchored("before", name), name, *anchored("after", name)]

    def anchored(side: str, name: str) -> list[str]:
        return [n for other in given if getattr(given[other], side) == name for n in with_neighbours(other)]

    free = [name for name, step in given.items() if not (step.before or step.after)]
    order = [name for root in free for name in with_neighbours(root)]
    for name in steps:
        if name not in order:
            steps[name].author.fail("its before and after lead round in a circle; anchor it to another step")
    return [steps[name] for name in order]
