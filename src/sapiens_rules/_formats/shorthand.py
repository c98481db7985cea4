"""The moves that a record in shorthand may leave out, and the lines that could then be read in two ways."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from .._core.game import Game, kept_by, legal_actions
from .._core.turn import advance
from .._loading.assembly import rules_of
from .._model.actions import Action, Skip, UseBonus, parts
from .._model.errors import IllegalActionError, NotationError
from .moves import WrittenMove
from .notation import parse_action, resolve

LOOK_AHEAD = 6  # how many moves, written or left out, are tried in looking for another reading


def free_bonus(game: Game) -> Action | None:
    """A waiting bonus with no choice, which is taken if it is left out."""
    return next((a for a in legal_actions(game) if isinstance(a, UseBonus) and not a.choice), None)


def routine_bonus(game: Game) -> Action | None:
    """One that a writer may think has no choice, since it has only one, or offers 0. It is not taken."""
    for scene in dict.fromkeys(game.waiting):
        own = [a for a in legal_actions(game) if isinstance(a, UseBonus) and a.scene == scene]
        for action in own:
            if len(own) == 1 or str(action) == f"bonus {scene} 0":
                return action
    return None


def fitting(game: Game, move: WrittenMove) -> Action | None:
    """The legal action that a written move names here, if any."""
    try:
        return resolve(game, move.text) if not move.seats or game.seat in move.seats else None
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
    return game.seat in (move.seats or [game.seat]) and not any(fitting(g, move) for g in _ahead(game))


def has_another_reading(game: Game, moves: Sequence[WrittenMove]) -> bool:
    """Whether the first move, which fits here, could also follow some left-out ones, to another result."""
    with suppress(Exception):  # a plugin's error in moves that nobody played must not stop the record
        later = [g for g in islice(_ahead(game, with_routine=True), 1, None) if fitting(g, moves[0])]
        if later:
            count, result = _outcome(game, moves)
            others = (_outcome(other, moves[:count]) for other in later)
            return any(played == count and other != result for played, other in others)
    return False


def _ahead(game: Game, with_routine: bool = False) -> Iterator[Game]:
    """The game, and each that follows from it by moves that may be left out."""
    for _ in range(LOOK_AHEAD):
        yield game
        bonus = free_bonus(game) or (routine_bonus(game) if with_routine else None)
        if bonus is None and Skip() not in legal_actions(game):
            return
        game = advance(game, bonus or Skip())


def _outcome(game: Game, moves: Sequence[WrittenMove]) -> tuple[int, object]:
    """How many of some moves can be played in turn, and the table that they leave."""
    count = 0
    for move in moves:
        if not (found := next(((g, action) for g in _ahead(game) if (action := fitting(g, move))), None)):
            break
        game, count = advance(*found), count + 1
    *_, last = _ahead(game)
    kept = [kept_by(last, seat) for seat in (None, *range(len(last.players)))]
    return count, (last.players, last.pool, kept, last.round, last.upcoming, last.skips)
