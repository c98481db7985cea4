"""Changing a board: placing a tile with what it earns (V2 to V5), abandoning, and moving tokens."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._model import events
from .._model.cells import Cell
from .._model.tiles import Placement, Tile, without
from .placements import RESTART, spread
from .player import Player
from .tile_rules import HalfRule, TileRule

if TYPE_CHECKING:
    from .game import Game

_new = tuple.__new__  # a named tuple's own __new__ is written in Python


def lay(player: Player, rule: TileRule, placed: Placement) -> None:
    """Put a living tile on the board of a player that is the caller's own copy."""
    first, second = placed.first._bit, placed.second._bit
    player._tiles += (placed,)
    player._living |= first | second
    player._free ^= player._free & player._living
    spread(player, rule, first, second)


def token_on(player: Player, cell: Cell) -> str | None:
    if cell._bit & player._guarded:
        for scene, place in player._unclaimed.items():
            if place is cell:
                return scene
    return None


def lift_token(player: Player, scene: str) -> None:
    player._unclaimed = unclaimed = player._unclaimed.copy()
    player._guarded ^= unclaimed.pop(scene)._bit


def spend_token(game: Game, seat: int, scene: str) -> None:
    player = game._edit(seat)
    player._held = without(player._held, scene)
    player._used = game._rules.in_scene_order((*player._used, scene))


def abandon(game: Game, seat: int, cause: str) -> Game:
    """A2."""
    player = game._edit(seat)
    player._abandoned += player._tiles
    player._dead |= player._living
    player._tiles, player._living, player._touched, player._fits = (), 0, 0, game._rules.no_fits
    player._refresh()
    return game._tell(events.Abandoned, seat, cause)


def place(game: Game, tile: Tile, first: Cell, second: Cell, cause: str, food: bool, bonuses: bool) -> Game:
    """Place a tile from the acting seat's hand. The game must be the caller's own copy."""
    seat, rules = game._seat, game._rules
    rule = rules.tiles[tile]
    before = game._players[seat]
    board, halves = before._board, ((rule.first, first), (rule.second, second))
    connected: tuple[Cell, ...] = ()
    earned, earned_by = 0, "V2"
    for half, cell in halves:
        if before._fits[half.index] & cell._bit:
            connected += (cell,)
            amount = board._squares[cell].food
            if rules.earnings:
                amount, earned_by = _amended(game, "food", half, cell, amount, earned_by)
            earned += amount

    player = game._edit(seat)
    player._hand = without(player._hand, tile)
    lay(player, rule, _new(Placement, (tile.unmarked, first, second)))
    # V5: the placement is told first, but reactions to it (B9) come after the food and the cave.
    placed = game._note(events.Placed(seat, tile, first, second, connected, cause))

    if food and earned:  # V2
        player._food += earned
        game = game._tell(events.Gained, seat, earned, 0, earned_by)
    for half, cell in halves:
        if cell._bit & board.caves._bits:
            game = _enter_cave(game, half, cell, cause == RESTART)
    game = game._react(placed)
    for half, cell in halves:
        if bonuses and cell in connected:  # V4
            if half.bonuses is not None:
                touched = tuple(name for name in before.living_around(cell).values() if name in half.matches)
                for scene in half.bonuses(game, touched):
                    game._known("Scene", scene, rules.tiles.halves)
                    if scene in rules.bonuses:
                        game = game._earn(scene, half.clause)
            elif half.name in rules.bonuses:
                game = game._earn(half.name, "V4")
    return game


def _amended(game: Game, points: str, half: HalfRule, cell: Cell, amount: int, cause: str) -> tuple[int, str]:
    """An amount after each plugin's `Earning`, and the clause of the last one that changed it."""
    for kind, amend, clause in game._rules.earnings:
        if kind == points and (changed := max(0, amend(game, half.name, cell, amount))) != amount:
            amount, cause = changed, clause
    return amount, cause


def _enter_cave(game: Game, half: HalfRule, cell: Cell, restarting: bool) -> Game:
    """V3, A3, and whatever the half's own rule says."""
    seat, rules = game._seat, game._rules
    player = game._edit(seat)
    token, cave = token_on(player, cell), player._board._squares[cell]
    wins = token is not None and half.claims and not restarting
    shelter = cave.upper if wins else 0 if half.definition.at_cave == "nothing" else cave.lower
    cause = RESTART if restarting else "V3" if half.claims else half.definition.cave_clause or half.clause
    shelter, earned_by = _amended(game, "shelter", half, cell, shelter, cause)
    player._shelter += shelter
    if token is not None:
        lift_token(player, token)
        if wins:
            player._held = rules.in_scene_order((*player._held, token))
        else:
            player._used = rules.in_scene_order((*player._used, token))
    if shelter:
        game = game._tell(events.Gained, seat, 0, shelter, earned_by)
    if token is not None:
        game = game._tell(events.TokenWon if wins else events.TokenLost, seat, token, cause)
    return game
