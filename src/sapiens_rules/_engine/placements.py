"""Listing legal placements with bit sets. faults.py says the same rules one cell at a time.

Each player carries these sets (see cells.py for the layout), kept up to date as tiles are laid:

- `_free`: the cells with no tile or piece that touch nothing abandoned (P2, P4).
- `_guarded`: the cells with an unclaimed token (P5).
- `_touched`: the cells next to a living half that is not neutral. Under a tile, its bits mean nothing.
- `_fits[h]`: the touched cells whose living neighbours all match the half `h`. There it is connected
  (P7), and on any other touched cell it clashes (P6).

From those come the cells that each half of a tile may lie on, and among them the *anchors*, one of which
the tile must cover. A half has about two anchors, so only those and their neighbours are ever visited.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._model.actions import Action
from .._model.cells import around
from .player import Player
from .tile_rules import DIRECTIONS, HalfRule, TileRule
from .vetoes import allowed

if TYPE_CHECKING:
    from .game import Game

# The three ways to place, by the clause of each.
EXTEND, OPEN, RESTART = "T2", "V1", "A3"


def spread(player: Player, rule: TileRule, first: int, second: int) -> None:
    """Update `_touched` and `_fits` for a new living tile on these two cells."""
    touched, fits, uncovered = player._touched, list(player._fits), ~player._living
    for half, bit in (rule.first, first), (rule.second, second):
        if not half.neutral:
            ring = around(bit) & uncovered
            shared = ring & touched
            touched |= ring
            for index in half.matching:
                fits[index] |= ring ^ shared
            if shared:
                for index in half.clashing:
                    if lost := fits[index] & shared:
                        fits[index] ^= lost
    player._touched, player._fits = touched, tuple(fits)


def extensions(game: Game) -> list[Action]:
    """P1 to P7."""
    player = game._players[game._seat]
    found: list[Action] = []
    rules, fits, ground = game._rules.tiles, player._fits, player._board._ground
    free = _free(game, player) if rules.bans else player._free
    touched = free & player._touched
    if not touched:
        return found
    free &= touched | around(touched)  # no cell further off matters, and most caves are
    untouched, guarded = free ^ touched, player._guarded & free
    for tile in dict.fromkeys(player._hand):
        rule = rules[tile]
        first, second = rule.first, rule.second
        anchors_a, anchors_b = fits[first.index] & touched, fits[second.index] & touched
        if anchors_a or anchors_b:
            a = (free if first.neutral else untouched | anchors_a) & ground[rule.first_ground]
            b = (free if second.neutral else untouched | anchors_b) & ground[rule.second_ground]
            if first.bans or (guarded and a & guarded):
                a = _narrow(game, player, first, a, guarded)
            if second.bans or (guarded and b & guarded):
                b = _narrow(game, player, second, b, guarded)
            found += map(rule.action, _pair(rule.is_double, a, b, a & anchors_a, b & anchors_b))
    return list(allowed(game, found)) if game._rules.vetoes else found


def starts(game: Game) -> list[Action]:
    """V1, A3: the openings of a player who has any, and otherwise the restarts."""
    return (not game._players[game._seat]._dead and at_caves(game, OPEN)) or at_caves(game, RESTART)


def at_caves(game: Game, way: str) -> list[Action]:
    player = game._players[game._seat]
    found: list[Action] = []
    rules, ground = game._rules.tiles, player._board._ground
    free = player._free & ground[rules.start_ground]
    guarded = player._guarded if way == OPEN else 0  # a restart need not match a token
    caves = player._board.caves._bits & free & around(free) & (guarded if way == OPEN else free)
    if not caves:
        return found
    free &= _free(game, player)
    known: dict[tuple[bool, int, int], list[int]] = {}  # in a restart, most tiles fit the same cells
    for tile in dict.fromkeys(player._hand):
        rule = rules[tile]
        if rule.opens:
            a, b = free & ground[rule.first_ground], free & ground[rule.second_ground]
            if guarded or rule.first.bans or rule.second.bans:
                a = _narrow(game, player, rule.first, a, guarded)
                b = _narrow(game, player, rule.second, b, guarded)
            keys = known.get((rule.is_double, a, b))
            if keys is None:
                keys = known[rule.is_double, a, b] = _pair(rule.is_double, a, b, a & caves, b & caves)
            found += map(rule.action, keys)
    return list(allowed(game, found)) if game._rules.vetoes else found


def _free(game: Game, player: Player) -> int:
    """The free cells, less those that plugins forbid to every half."""
    free = player._free
    for ban in game._rules.tiles.bans:
        free ^= free & ban.forbids(game)._bits
    return free


def _narrow(game: Game, player: Player, half: HalfRule, cells: int, guarded: int) -> int:
    """Take out the cells forbidden to this half, and the guarded caves whose token it does not match (P5)."""
    for ban in half.bans:
        cells ^= cells & ban.forbids(game)._bits
    if half.claims and (barred := cells & guarded):
        for scene in half.matches:
            if scene in player._unclaimed:
                barred ^= barred & player._unclaimed[scene]._bit
        cells ^= barred
    return cells


def _pair(double: bool, a: int, b: int, anchors_a: int, anchors_b: int) -> list[int]:
    """The key of each placement with its first half in `a`, its second in `b`, and one on an anchor."""
    found: list[int] = []
    outward, inward = _DOUBLE_WAYS if double else _WAYS
    a ^= anchors_a  # so that a placement on two anchors is not found again in the second loop
    while anchors_a:
        bit, ring, keys = outward[anchors_a.bit_length()]
        anchors_a ^= bit
        found += keys[ring & b]
    while anchors_b:
        bit, ring, keys = inward[anchors_b.bit_length()]
        anchors_b ^= bit
        found += keys[ring & a]
    return found


class _Ways(dict[int, tuple[int, int, dict[int, tuple[int, ...]]]]):
    """By a cell's bit length: its bit, its neighbours, and for each set of those the keys of the actions
    that lay a tile on the cell and one of the set. The cell takes the first half if `outward`."""

    def __init__(self, directions: tuple[int, ...], outward: bool) -> None:
        self.directions = directions
        self.outward = outward

    def __missing__(self, length: int) -> tuple[int, int, dict[int, tuple[int, ...]]]:
        index = length - 1
        keys: dict[int, tuple[int, ...]] = {0: ()}
        for way, step in enumerate(self.directions):
            other = index + step if self.outward else index - step
            if other >= 0:
                key = (index if self.outward else other) * 4 + way
                keys |= {cells | 1 << other: (*earlier, key) for cells, earlier in keys.items()}
        return self.setdefault(length, (1 << index, max(keys), keys))


_WAYS = _Ways(DIRECTIONS, True), _Ways(DIRECTIONS, False)
_DOUBLE_WAYS = _Ways(DIRECTIONS[:2], True), _Ways(DIRECTIONS[:2], False)  # a double lies right or down
