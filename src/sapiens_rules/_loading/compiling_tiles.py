"""The tables of halves, tiles and terrain."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import MappingProxyType
from typing import Any

from .._interface import definitions as d
from .._model.board import TILE_GROUND, NewTerrain, Terrain
from .._model.errors import NotationError, quote
from .._model.tiles import Tile
from .._play.blame import blamed
from .._play.game import Game
from .._play.halves import HalfKind, TileKinds
from .._play.offers import Allowance
from .registry import Entry, Registry


def tile_tables(registry: Registry, player_counts: tuple[int, ...], allowance: Allowance) -> dict[str, Any]:
    entries = {
        name: registry[d.Half].get(name) or Entry(d.Half(name), "", "")
        for name in (*registry[d.Scene], *registry[d.Half])
    }
    everywhere = (*Terrain, *registry[d.Ground])
    halves = {name: _half(entry, entries, everywhere) for name, entry in entries.items()}
    kinds = TileKinds(MappingProxyType(halves), allowance)
    added: dict[Tile, dict[int, int]] = {}
    never_removed = set()
    for entry in registry[d.Tiles].values():
        for tile, copies in _counts(entry, kinds):
            by_players = added.setdefault(tile, dict.fromkeys(player_counts, 0))
            for players in by_players.keys() & (entry.definition.players or player_counts):
                by_players[players] += copies
            if not entry.definition.removable:
                never_removed.add(tile)
    letters = {name: entry.definition.letter.lower() for name, entry in registry[d.Ground].items()}
    return {
        "scenes": tuple(registry[d.Scene]),
        "halves": kinds.halves,
        "tiles": kinds,
        "added_tiles": added,
        "never_removed": frozenset(never_removed),
        "terrains": {letter: NewTerrain(name, letter) for name, letter in letters.items()},
    }


def _half(entry: Entry[d.Half], entries: dict[str, Entry[d.Half]], everywhere: tuple[str, ...]) -> HalfKind:
    half = entry.definition
    anywhere = half.partner_lies_on == tuple(Terrain)
    return HalfKind(
        name=half.name,
        index=list(entries).index(half.name),
        lies_on=half.lies_on,
        partner_lies_on=everywhere if anywhere else half.partner_lies_on,
        has_own_ground=half.lies_on != TILE_GROUND or not anywhere,
        matches=tuple(name for name, other in entries.items() if _match(half, other.definition)),
        neutral=half.neutral,
        bonuses=half.bonuses and blamed(entry.author, _as_tuple(half.bonuses)),
        at_cave=half.at_cave,
        opens=half.opens,
        clause=entry.clause,
        cave_clause=half.cave_clause or entry.clause,
        opening_clause=half.opening_clause or entry.clause,
    )


def _as_tuple(function: Callable[[Game, tuple[str, ...]], Iterable[str]]) -> Callable[..., tuple[str, ...]]:
    return lambda game, touched: tuple(function(game, touched))


def _match(a: d.Half, b: d.Half) -> bool:
    """Matching is mutual, and a neutral half takes no part in it."""
    return (a is b or a.name in b.matches or b.name in a.matches) and not (a.neutral or b.neutral)


def _counts(entry: Entry[d.Tiles], kinds: TileKinds) -> Iterable[tuple[Tile, int]]:
    if not hasattr(entry.definition.counts, "items"):
        entry.fail("counts must map each tile's notation to its number of copies")
    for text, copies in entry.definition.counts.items():
        try:
            tile = kinds.ordered(Tile.parse(str(text)).unmarked)
        except NotationError as error:
            entry.fail(str(error))
        if type(copies) is not int or copies < 0:
            entry.fail(f"the count of {tile} must be a whole number, not {quote(copies)}")
        yield tile, copies
