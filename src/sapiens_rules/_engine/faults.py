"""Why one placement is illegal. placements.py lists the legal ones by the same rules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from .._model.actions import Place
from .._model.board import TILE_GROUND, Terrain
from .._model.cells import Cell, around, each_cell
from .._model.errors import listed
from .._model.tiles import Tile
from .placements import EXTEND, OPEN, RESTART
from .placing import token_on
from .player import Player
from .tile_rules import HalfRule, TileRule
from .vetoes import Fault, veto

if TYPE_CHECKING:
    from .game import Game


def placement_fault(game: Game, place: Place, way: str) -> Fault | None:
    """The fault with the lowest-numbered P clause, or else the first other one, or None if it is legal."""
    player, tile, first, second = game.me, place.tile, place.first, place.second
    if tile not in player._hand:
        return Fault(f"p{game._seat} holds no {tile}; the hand is: {listed(player._hand)}", "P1")
    rule = game._rules.tiles[tile]
    if fault := ground_fault(player, rule, tile, first, second):
        return fault
    faults = [*_half_faults(game, rule.first, first, way), *_half_faults(game, rule.second, second, way)]
    faults += _anchor_faults(player, rule, place, way)
    return min(faults, key=_rank) if faults else veto(game, place)


def _rank(fault: Fault) -> int:
    letter, number = fault.clause[0], fault.clause[1:]
    return int(number) if letter == "P" and number.isdecimal() else 99


def ground_fault(player: Player, rule: TileRule, tile: Tile, first: Cell, second: Cell) -> Fault | None:
    """P1, or the clause of a half with its own terrain: whether these two cells could ever hold this tile."""
    for cell in first, second:
        if cell not in player._board.cells:
            return Fault(f"{cell} is off the board, which ends at {max(player._board.cells)}", "P1")
    if not around(first._bit) & second._bit:
        return Fault(f"{first} and {second} do not touch, so {tile} cannot cover both", "P1")
    for half, cell, ground in (
        (rule.first, first, rule.first_ground),
        (rule.second, second, rule.second_ground),
    ):
        terrain = player._board._squares[cell].terrain
        if terrain not in ground:
            clause = next((h.clause for h in (rule.first, rule.second) if _has_own_terrain(h)), "P1")
            return Fault(
                f"{cell} is {terrain}, and the {half.name} half of {tile} lies on {' or '.join(ground)}",
                clause,
            )
    return None


def _has_own_terrain(half: HalfRule) -> bool:
    return half.definition.lies_on != TILE_GROUND or half.definition.partner_lies_on != tuple(Terrain)


def _half_faults(game: Game, half: HalfRule, cell: Cell, way: str) -> Iterator[Fault]:
    player, name = game.me, half.name
    if not cell._bit & player._empty():
        yield Fault(f"{cell} already holds a {player.pieces.get(cell, 'tile')}", "P2")
    for ban in (*game._rules.tiles.bans, *half.bans):
        if cell in ban.forbids(game):
            yield Fault(ban.reason.replace("{half}", name).replace("{cell}", str(cell)), ban.clause)
    if dead := around(cell._bit) & player._dead:
        yield Fault(f"{name} on {cell} would touch the abandoned tile on {each_cell(dead)[0]}", "P4")
    token = token_on(player, cell)
    if token is not None and way != RESTART and half.claims and token not in half.matches:
        yield Fault(f"{name} on {cell} would not match the {token} token there", "P5")
    if not half.neutral and cell._bit & player._touched & ~player._fits[half.index]:
        for neighbour, other in player.living_around(cell).items():
            if other not in half.matches and not game._rules.tiles.halves[other].neutral:
                yield Fault(f"{name} on {cell} would touch {other} on {neighbour}", "P6")


def _anchor_faults(player: Player, rule: TileRule, place: Place, way: str) -> Iterator[Fault]:
    first, second = place.first, place.second
    if way == EXTEND:
        if not (first._bit & player._fits[rule.first.index] or second._bit & player._fits[rule.second.index]):
            yield Fault(
                f"{place.tile} on {first} and {second} would touch no living half that it matches", "P7"
            )
        return
    for half in rule.first, rule.second:
        if not half.definition.opens:
            yield Fault(f"{place.tile} cannot start a tribe", half.definition.opening_clause or half.clause)
    caves = player._board.caves._bits & (first._bit | second._bit)
    if way == OPEN and not caves & player._guarded:
        yield Fault(f"a tribe opens on a cave with a token, and neither {first} nor {second} is one", OPEN)
    elif not caves:
        yield Fault(f"a tribe restarts on a cave, and neither {first} nor {second} is one", RESTART)
