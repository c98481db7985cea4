"""Kinds of half and tile, compiled for the placement code."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from .._interface import definitions as d
from .._model.board import Terrain
from .._model.cells import CELLS, STRIDE, Cells
from .._model.errors import NotationError, quote, unknown
from .._model.tiles import Tile
from .guards import guarded
from .offers import ActionTable, Allowance, actions
from .registry import Entry, Registry

if TYPE_CHECKING:
    from .._model.actions import Action
    from .game import Game

# From a tile's first half to its second: right, down, left, up.
DIRECTIONS = (1, STRIDE, -1, -STRIDE)


class Ban(NamedTuple):
    """A compiled restriction."""

    forbids: Callable[[Game], Cells]
    clause: str
    reason: str
    halves: tuple[str, ...]


class HalfRule:
    """A kind of half. Every scene is one, and a `Half` of a scene's name changes it."""

    def __init__(self, index: int, half: d.Half, clause: str) -> None:
        self.index = index
        self.name = half.name
        self.definition = half
        self.clause = clause
        self.neutral = half.neutral
        self.claims = half.at_cave == "claim"
        self.matches: tuple[str, ...] = ()  # itself included, unless it is neutral
        self.matching: tuple[int, ...] = ()  # the same, by index
        self.clashing: tuple[int, ...] = ()  # every other index
        self.bans: tuple[Ban, ...] = ()
        self.bonuses: Callable[[Game, tuple[str, ...]], Iterable[str]] | None = None


class TileRule:
    """A kind of tile: its halves, the terrain that each may lie on, and its `Place` actions."""

    __slots__ = ("action", "first", "first_ground", "is_double", "opens", "second", "second_ground")

    def __init__(self, tile: Tile, first: HalfRule, second: HalfRule, allowance: Allowance) -> None:
        def ground(half: HalfRule, partner: HalfRule) -> tuple[Terrain, ...]:
            return tuple(t for t in half.definition.lies_on if t in partner.definition.partner_lies_on)

        def place(key: int) -> Action:
            index, direction = divmod(key, 4)
            return actions.Place(tile, CELLS[index], CELLS[index + DIRECTIONS[direction]])

        self.first, self.second = first, second
        self.first_ground, self.second_ground = ground(first, second), ground(second, first)
        self.is_double = first is second
        self.opens = first.definition.opens and second.definition.opens
        self.action = ActionTable(place, allowance).__getitem__


class TileRules(dict[Tile, TileRule]):
    """The rule for each tile, made on first use, and what the plugins say about halves and tiles."""

    def __init__(self, registry: Registry, allowance: Allowance) -> None:
        self.allowance = allowance
        self.scenes = tuple(registry[d.Scene])
        bans = [
            Ban(guarded(e, e.definition.forbids, Cells), e.clause, e.definition.reason, e.definition.halves)
            for e in registry[d.Restriction].values()
        ]
        self.bans = tuple(ban for ban in bans if not ban.halves)
        self.halves: dict[str, HalfRule] = {}
        for index, name in enumerate({**registry[d.Scene], **registry[d.Half]}):
            entry = registry[d.Half].get(name) or Entry(d.Half(name), "", "P1")
            half = self.halves[name] = HalfRule(index, entry.definition, entry.clause)
            half.bans = tuple(ban for ban in bans if name in ban.halves)
            half.bonuses = entry.definition.bonuses and guarded(entry, _as_tuple(entry.definition.bonuses))
        for half in self.halves.values():
            half.matches = tuple(name for name, other in self.halves.items() if _match(half, other))
            half.matching = tuple(self.halves[name].index for name in half.matches)
            half.clashing = tuple(index for index in range(len(self.halves)) if index not in half.matching)
        openers = [half.definition for half in self.halves.values() if half.definition.opens]
        self.start_ground = tuple(t for t in Terrain if any(t in half.lies_on for half in openers))
        self.added: dict[Tile, int] = {}
        self.never_removed: set[Tile] = set()
        for tiles in registry[d.Tiles].values():
            self._add(tiles)

    def _add(self, entry: Entry[d.Tiles]) -> None:
        if not hasattr(entry.definition.counts, "items"):
            entry.fail("counts must map each tile's notation to its number of copies")
        for text, copies in entry.definition.counts.items():
            try:
                tile = self.ordered(Tile.parse(str(text)).unmarked)
            except NotationError as error:
                entry.fail(str(error))
            if type(copies) is not int or copies < 0:
                entry.fail(f"the count of {tile} must be a whole number, not {quote(copies)}")
            self.added[tile] = self.added.get(tile, 0) + copies
            if not entry.definition.removable:
                self.never_removed.add(tile)

    def ordered(self, tile: Tile) -> Tile:
        """The tile with its halves in the order that notation uses."""
        for name in tile.halves:
            if name not in self.halves:
                raise NotationError(f"{unknown('scene or half', name, self.halves)}; is a plugin missing?")
        if self.halves[tile.first].index > self.halves[tile.second].index:
            return Tile(tile.second, tile.first, tile.marker)
        return tile

    def is_ordinary(self, tile: Tile) -> bool:
        """C2: two different scenes."""
        return tile.first != tile.second and tile.first in self.scenes and tile.second in self.scenes

    def exists(self, tile: Tile) -> bool:
        return self.is_ordinary(tile) or tile.unmarked in self.added

    def sort_key(self, tile: Tile) -> tuple[int, int]:
        return self.halves[tile.first].index, self.halves[tile.second].index

    def __missing__(self, tile: Tile) -> TileRule:
        rule = self[tile] = TileRule(tile, self.halves[tile.first], self.halves[tile.second], self.allowance)
        return rule


def _as_tuple(function: Callable[[Game, tuple[str, ...]], Iterable[str]]) -> Callable[..., tuple[str, ...]]:
    return lambda game, touched: tuple(function(game, touched))


def _match(a: HalfRule, b: HalfRule) -> bool:
    """P6. Matching is mutual, and a neutral half takes no part in it."""
    alike = a is b or a.name in b.definition.matches or b.name in a.definition.matches
    return alike and not (a.neutral or b.neutral)
