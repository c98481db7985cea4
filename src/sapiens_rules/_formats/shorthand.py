"""The moves that a record in shorthand may leave out, and the lines that could then be read in two ways."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .._core.game import Game, kept_by, legal_actions
from .._core.stand_ins import with_unknown
from .._core.turn import advance
from .._loading.assembly import rules_of
from .._model.actions import Action, Skip, UseBonus, parts
from .._model.errors import IllegalActionError, NotationError
from .notation import parse_action, resolve_for
from .record_lines import WrittenMove

LOOK_AHEAD = 6  # how many moves, written or left out, are tried in looking for another reading


def free_bonus(game: Game) -> Action | None:
    """A waiting bonus with no choice, which is taken if it is left out."""
    return next((a for a in legal_actions(game) if isinstance(a, UseBonus) and not a.choice), None)


def routine_bonus(game: Game) -> Action | None:
    """One that a writer may think has no choice, since it has only one, or offers 0."""
    for scene in dict.fromkeys(game.waiting):
        own = [a for a in legal_actions(game) if isinstance(a, UseBonus) and a.scene == scene]
        for action in own:
            if len(own) == 1 or str(action) == f"bonus {scene} 0":
                return action
    return None


def fitting(game: Game, move: WrittenMove) -> tuple[Game, Action] | None:
    """The legal action that a written move names here, if any, after the game as its seat plays it."""
    if move.skips_all and not game.waiting:
        return None
    try:
        return resolve_for(game, move.text, game.seat if move.seat is None else move.seat)
    except (IllegalActionError, NotationError):
        return None


def is_due(game: Game, move: WrittenMove) -> bool:
    """Whether an illegal move is to be judged here: its kind is offered now, and it fits nowhere later."""
    try:
        action = parse_action(rules_of(game), move.text)
    except NotationError:
        return True
    if isinstance(action, UseBonus) and action.scene in game.waiting:
        return True
    if parts(action)[0] not in {parts(legal)[0] for legal in legal_actions(game)}:
        return False
    is_own_move = move.seat in (None, game.seat)
    return is_own_move and _first_fit(_Reading(game), move) is None


class _Reading(NamedTuple):
    """Some moves, each written in full, and the game that they lead to."""

    game: Game
    moves: tuple[str, ...] = ()

    def then(self, action: Action) -> _Reading:
        after = advance(with_unknown(self.game, False), action)  # looking ahead may draw a stand-in
        return _Reading(after, (*self.moves, in_full(self.game, action)))


class _Outcome(NamedTuple):
    """What comes of playing some written moves, each where it first fits."""

    played: int  # how many of them could be
    opening: tuple[str, ...]  # all that was played before the second of them
    table: object


def in_full(game: Game, action: Action) -> str:
    """A move with its seat, written so that nothing can have been left out before it."""
    declines_bonuses = action == Skip() and game.waiting
    return f"p{game.seat}: {'skip all' if declines_bonuses else action}"


def two_readings(game: Game, moves: Sequence[WrittenMove]) -> tuple[str, str] | None:
    """Both in full, if the first move fits here and also after left-out ones, with another result."""
    if moves[0].skips_all:
        return None
    with suppress(Exception):  # a plugin's error in moves that nobody played must not stop the record
        further = islice(_ahead(_Reading(game), with_routine=True), 1, None)
        later = [reading for reading in further if fitting(reading.game, moves[0])]
        if later:
            own = _outcome(_Reading(game), moves)
            for reading in later:
                other = _outcome(reading, moves[: own.played])
                if other.played == own.played and other.table != own.table:
                    return "; ".join(own.opening), "; ".join(other.opening)
    return None


def _ahead(reading: _Reading, with_routine: bool = False) -> Iterator[_Reading]:
    """A reading, and each that goes on from it by moves that may be left out."""
    for _ in range(LOOK_AHEAD):
        yield reading
        game = reading.game
        bonus = free_bonus(game) or (routine_bonus(game) if with_routine else None)
        if bonus is None and Skip() not in legal_actions(game):
            return
        reading = reading.then(bonus or Skip())


def _first_fit(start: _Reading, move: WrittenMove) -> tuple[_Reading, Action] | None:
    """Where a written move is first legal, from a start or after left-out moves, and what it means there."""
    for reading in _ahead(start):
        if found := fitting(reading.game, move):
            return reading._replace(game=found[0]), found[1]
    return None


def _outcome(reading: _Reading, moves: Sequence[WrittenMove]) -> _Outcome:
    before_each: list[tuple[str, ...]] = []
    for move in moves:
        if (found := _first_fit(reading, move)) is None:
            break
        before, action = found
        before_each.append(before.moves)
        reading = before.then(action)
    *_, end = _ahead(reading)  # two readings can be compared only once each has nothing left out
    last = end.game
    kept = [kept_by(last, seat) for seat in (None, *range(len(last.players)))]
    table = last.players, last.pool, kept, last.round, last.upcoming, last.skips
    return _Outcome(len(before_each), before_each[1] if len(before_each) > 1 else end.moves, table)
