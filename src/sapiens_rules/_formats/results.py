"""How a game ended, which a record and a view keep apart from its position."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from attrs import frozen

from .._core.game import Game
from .._loading.assembly import rules_of
from .._model.codec import Folded, within
from .._model.errors import FormatError, at, each, one_of

FORFEITS = {"resignation": "resigns", "time-out": "times out"}


class Forfeit(NamedTuple):
    """A seat that left the game before its end."""

    seat: int
    """The seat."""
    reason: Literal["resignation", "time-out"]
    """Why."""


class Result(NamedTuple):
    """A position cannot give this after a forfeit, or after an upgrade that scores it differently."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]
    forfeit: Forfeit | None


def result_of(game: Game, forfeit: Forfeit | None) -> Result | None:
    """None while the game goes on."""
    return Result(game.scores, winners_of(game, forfeit), forfeit) if game.is_over or forfeit else None


def winners_of(game: Game, forfeit: Forfeit | None) -> tuple[int, ...]:
    """After a forfeit, those who would win as things stand, but for the team that leaves."""
    if forfeit is None:
        return game.winners
    gone = next(team for team in game.teams if forfeit.seat in team)
    return tuple(sorted({*rules_of(game).winners(game)} - {*gone})) or best_placed(game, forfeit)


def best_placed(game: Game, forfeit: Forfeit) -> tuple[int, ...]:
    """Of the other seats, those with the best standing, each with its team."""
    standings = game.standings
    teams = {team: max(standings[seat] for seat in team) for team in game.teams if forfeit.seat not in team}
    return tuple(sorted(seat for team, best in teams.items() if best == max(teams.values()) for seat in team))


def result_table(result: Result | None) -> dict[str, Any] | None:
    if result is None:
        return None
    forfeit = result.forfeit._asdict() if result.forfeit else None
    return {"scores": list(result.scores), "winners": list(result.winners), "forfeit": forfeit}


@frozen(eq=False, repr=False, slots=False)
class _ForfeitTable:
    seat: int
    reason: Folded


@frozen(eq=False, repr=False, slots=False)
class ResultTable:
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    forfeit: _ForfeitTable | None


def read_result(table: ResultTable | None, game: Game) -> Result | None:
    if table is None:
        return None
    seats, left = len(game.players), table.forfeit
    with at("result"):
        if len(table.scores) != seats:
            raise FormatError(f"expected a score for each of {seats} players, not {len(table.scores)}")
        if not (left or game.is_over):
            raise FormatError("the game is not over, and nobody has left it")
        winners = each("winners", table.winners, lambda seat: within(seat, 0, seats - 1))
        with at("forfeit"):
            reason: Any = left and one_of("reason", left.reason, FORFEITS)
            forfeit = Forfeit(within(left.seat, 0, seats - 1), reason) if left else None
    return Result(table.scores, tuple(sorted({*winners})), forfeit)
