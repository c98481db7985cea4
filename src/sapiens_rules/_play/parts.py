"""A game from its parts, and readers for the parts that plugins do not see.

Formats, bots and tools use these and the public readers, and never a game's fields.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from .._model.board import Board
from .._model.cells import Cell
from .._model.plain import Plain
from .._model.tiles import Placement, Tile
from .game import Game
from .player import Player
from .reading import Question, nested
from .rules import Rules

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


def make_player(
    rules: Rules,
    board: Board,
    *,
    hand: Iterable[Tile] = (),
    food: int = 0,
    shelter: int = 0,
    tiles: Iterable[Placement] = (),
    abandoned: Iterable[Placement] = (),
    unclaimed: Mapping[Cell, str] = _NOTHING,
    held: Iterable[str] = (),
    used: Iterable[str] = (),
    counters: Mapping[str, int] = _NOTHING,
    pieces: Mapping[Cell, str] = _NOTHING,
) -> Player:
    bits: dict[str, int] = {}
    for cell, piece in pieces.items():
        bits[piece] = bits.get(piece, 0) | cell._bit
    tokens = rules.in_scene_order(tuple(held)), rules.in_scene_order(tuple(used))
    counted = {name: amount for name, amount in counters.items() if amount}
    player = Player(board, tuple(hand), food, shelter, (), (), {}, *tokens, counted, bits)
    player._set_board(rules.tiles, board)
    player._set_unclaimed({scene: cell for cell, scene in unclaimed.items()})
    player._set_tiles(tiles, tuple(abandoned))
    return player


def make_game(
    rules: Rules,
    players: Iterable[Player],
    *,
    pool: Iterable[Tile],
    stack: Iterable[Tile],
    removed: Iterable[Tile],
    die: tuple[int, int],
    discarded: Iterable[Tile] = (),
    kept: Mapping[tuple[str, int | None], Plain] = _NOTHING,
    round: int = 1,
    turn: int = 0,
    upcoming: Iterable[int] | None = (),
    skips: Iterable[int] = (),
    step: str | None = None,
    token_used: bool = False,
    passed: bool = False,
    waiting: Iterable[str] = (),
    questions: Iterable[Question] = (),
) -> Game:
    """A game that is not yet settled. With None for `upcoming`, the turn order gives those seats."""
    game = Game(
        rules=rules,
        players=tuple(players),
        pool=tuple(pool),
        deck=tuple(stack),
        dealt=0,
        removed=tuple(removed),
        discards=nested(tuple(discarded)),
        die=die,
        kept=dict(kept),
        round=round,
        turn=turn,
        upcoming=tuple(upcoming or ()),
        skips=tuple(sorted(skips)),
        step=rules.first_step if step is None else rules.steps[step],
        token_used=token_used,
        passed=passed,
        waiting=tuple(waiting),
        questions=tuple(questions),
        seat=turn,
    )
    if upcoming is None:
        game._upcoming = usual_upcoming(game)
    return game


def usual_upcoming(game: Game) -> tuple[int, ...]:
    """The seats that the turn order, asked now, puts after the one whose turn it is."""
    order: tuple[int, ...] = game._rules.turn_order(game)
    return order[order.index(game._turn) + 1 :] if game._turn in order else ()


def acting_as(game: Game, seat: int) -> Game:
    """The same game for reading from another seat."""
    other = game._copy()
    other._seat = seat
    return other


def rules_of(game: Game) -> Rules:
    return game._rules


def die_of(game: Game) -> tuple[int, int]:
    """The seed, and the number of rolls so far."""
    return game._die


def under(rules: Rules, game: Game) -> Game:
    """The same moment under other rules, which must have the same halves. It is not yet settled."""
    other = game._copy()
    other._rules, other._step, other._seat = rules, rules.steps[game._step.name], game._turn
    return other


def kept_by(game: Game, seat: int | None) -> dict[str, Plain]:
    """The memories of a seat, or of the table, that are not at their defaults."""
    return {name: game._kept[name, seat] for name in game._rules.memories if (name, seat) in game._kept}


def without_hand_order(game: Game) -> Game:
    other = game._copy()
    for seat, player in enumerate(game._players):
        other._edit(seat)._hand = tuple(sorted(player._hand, key=str))
    return other


def value_of(game: Game) -> tuple[Any, ...]:
    """What makes two games equal."""
    return game._key()


def has_same_board(one: Player, other: Player) -> bool:
    """Whether two players have the same board, with the same things on it."""
    mine, theirs = ((p._board, p._tiles, p._abandoned, p._unclaimed, p._pieces) for p in (one, other))
    return mine == theirs
