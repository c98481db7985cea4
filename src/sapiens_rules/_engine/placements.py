"""Listing legal placements with bit sets. faults.py says the same rules one cell at a time.

Each player carries these sets (see cells.py for the layout), kept up to date as tiles are laid:

- `_free`: the cells with no tile or piece that touch nothing abandoned (P2, P4).
- `_guarded`: the cells with an unclaimed token (P5).
- `_touched`: the cells next to a living half that is not neutral.
- `_fits[h]`: the touched cells whose living neighbours all match the half `h`. There it is connected
  (P7), and on any other touched cell it clashes (P6).

From those come the cells that each half of a tile may lie on, and among them the *anchors*, one of which
the tile must cover. Shifting the second half's cells one step lines them up with the first half's, so one
AND finds every placement in a direction.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._model.actions import Action
from .._model.cells import STRIDE, around
from .player import Player
from .tile_rules import HalfRule, TileRule

if TYPE_CHECKING:
    from .game import Game

# The three ways to place, by the clause of each.
EXTEND, OPEN, RESTART = "T2", "V1", "A3"


def spread(player: Player, half: HalfRule, bit: int) -> None:
    """Update `_touched` and `_fits` for a new living half."""
    if not half.neutral:
        ring = around(bit)
        fresh, elsewhere = ring & ~player._touched, ~ring
        player._touched |= ring
        player._fits = tuple(
            [
                fits | fresh if matches else fits and fits & elsewhere
                for fits, matches in zip(player._fits, half.matching)  # noqa: B905 (strict costs a tenth)
            ]
        )


def extensions(game: Game) -> list[Action]:
    """P1 to P7."""
    player = game._players[game._seat]
    found: list[Action] = []
    free, fits, ground = _free(game, player), player._fits, player._board._ground
    untouched = free & ~player._touched
    rules = game._rules.tiles
    for tile in dict.fromkeys(player._hand):
        rule = rules[tile]
        first, second = rule.first, rule.second
        anchors_a, anchors_b = fits[first.index] & free, fits[second.index] & free
        if anchors_a or anchors_b:
            a = (free if first.neutral else untouched | anchors_a) & ground[rule.first_ground]
            b = (free if second.neutral else untouched | anchors_b) & ground[rule.second_ground]
            a, b = _narrow(game, player, first, a, True), _narrow(game, player, second, b, True)
            _pair(rule, a, b, a & anchors_a, b & anchors_b, found)
    return found


def starts(game: Game) -> list[Action]:
    """V1, A3: the openings of a player who has any, and otherwise the restarts."""
    return (not game.me._dead and at_caves(game, OPEN)) or at_caves(game, RESTART)


def at_caves(game: Game, way: str) -> list[Action]:
    player = game.me
    found: list[Action] = []
    free, ground, opening = _free(game, player), player._board._ground, way == OPEN
    caves = player._board.caves._bits & (player._guarded if opening else free)
    for tile in dict.fromkeys(player._hand):
        rule = game._rules.tiles[tile]
        if rule.opens:
            a = _narrow(game, player, rule.first, free & ground[rule.first_ground], opening)
            b = _narrow(game, player, rule.second, free & ground[rule.second_ground], opening)
            _pair(rule, a, b, a & caves, b & caves, found)
    return found


def _free(game: Game, player: Player) -> int:
    """The free cells, less those that plugins forbid to every half."""
    free = player._free
    for ban in game._rules.tiles.bans:
        free &= ~ban.forbids(game)._bits
    return free


def _narrow(game: Game, player: Player, half: HalfRule, cells: int, mind_tokens: bool) -> int:
    """Take out the cells forbidden to this half, and the caves whose token it does not match (P5)."""
    for ban in half.bans:
        cells &= ~ban.forbids(game)._bits
    if mind_tokens and half.claims:
        barred = cells & player._guarded
        if barred:
            for scene in half.matches:
                if scene in player._unclaimed:
                    barred &= ~player._unclaimed[scene]._bit
            cells ^= barred
    return cells


def _pair(rule: TileRule, a: int, b: int, anchors_a: int, anchors_b: int, found: list[Action]) -> None:
    """Add each placement with its first half in `a`, its second in `b`, and at least one on an anchor."""
    right = anchors_a & b >> 1 | a & anchors_b >> 1
    down = anchors_a & b >> STRIDE | a & anchors_b >> STRIDE
    left = anchors_a & b << 1 | a & anchors_b << 1
    up = anchors_a & b << STRIDE | a & anchors_b << STRIDE
    actions = rule.actions
    for direction, cells in enumerate((right, down) if rule.is_double else (right, down, left, up)):
        while cells:
            index = cells.bit_length() - 1
            cells ^= 1 << index
            found.append(actions[index * 4 + direction])
