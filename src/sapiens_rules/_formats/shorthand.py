"""The moves that a record in shorthand may leave out, and the lines that could then be read in two ways."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .._core.game import Game, kept_by, legal_actions
from .._core.turn import advance
from .._core.visibility import with_unknown
from .._loading.assembly import rules_of
from .._model.actions import Action, Skip, UseBonus, parts
from .._model.errors import IllegalActionError, NotationError
from .notation import parse_action, resolve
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


def fitting(game: Game, move: WrittenMove) -> Action | None:
    """The legal action that a written move names here, if any."""
    if move.seat not in (None, game.seat) or (move.skips_all and not game.waiting):
        return None
    try:
        return resolve(game, move.text)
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
    return move.seat in (None, game.seat) and not any(fitting(way.game, move) for way in _ahead(_Way(game)))


class _Way(NamedTuple):
    """Some moves, each after its seat, and the game that they lead to."""

    game: Game
    moves: tuple[str, ...] = ()

    def then(self, action: Action) -> _Way:
        after = advance(with_unknown(self.game, False), action)
        return _Way(after, (*self.moves, in_full(self.game, action)))


def in_full(game: Game, action: Action) -> str:
    return f"p{game.seat}: {action}{' all' if action == Skip() and game.waiting else ''}"


def two_readings(game: Game, moves: Sequence[WrittenMove]) -> tuple[str, str] | None:
    """Both in full, if the first move fits here and also after left-out ones, with another result."""
    with suppress(Exception):  # a plugin's error in moves that nobody played must not stop the record
        here = _Way(game)
        later = [
            way for way in islice(_ahead(here, with_routine=True), 1, None) if fitting(way.game, moves[0])
        ]
        if moves[0].skips_all or not later:
            return None
        count, own, result = _outcome(here, moves)
        for way in later:
            played, other, other_result = _outcome(way, moves[:count])
            if played == count and other_result != result:
                return "; ".join(own), "; ".join(other)
    return None


def _ahead(way: _Way, with_routine: bool = False) -> Iterator[_Way]:
    """A way, and each that goes on from it by moves that may be left out."""
    for _ in range(LOOK_AHEAD):
        yield way
        bonus = free_bonus(way.game) or (routine_bonus(way.game) if with_routine else None)
        if bonus is None and Skip() not in legal_actions(way.game):
            return
        way = way.then(bonus or Skip())


def _outcome(way: _Way, moves: Sequence[WrittenMove]) -> tuple[int, tuple[str, ...], object]:
    """How many of some moves can be played, all that is played before the second, and the table left."""
    before: list[tuple[str, ...]] = []  # what had been played before each
    for move in moves:
        if not (found := next(((w, action) for w in _ahead(way) if (action := fitting(w.game, move))), None)):
            break
        before.append(found[0].moves)
        way = found[0].then(found[1])
    *_, (last, played) = _ahead(way)
    kept = [kept_by(last, seat) for seat in (None, *range(len(last.players)))]
    table = last.players, last.pool, kept, last.round, last.upcoming, last.skips
    return len(before), [*before, played][1], table
