"""How a game ended, which a record and a view keep apart from its position."""

from __future__ import annotations

from typing import Any, NamedTuple

from .._core.game import Game
from .._loading.assembly import rules_of
from .._model.nodes import Node
from .._model.plain import HUGE
from .moves import FORFEITS, Forfeit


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


def read_result(node: Node, game: Game) -> Result | None:
    if node.value is None:
        return None
    table, last_seat = node.table(["scores", "winners", "forfeit"]), len(game.players) - 1
    scores = tuple(item.integer(-HUGE, HUGE) for item in table["scores"].items())
    if len(scores) != len(game.players):
        table["scores"].fail(f"expected a score for each of {len(game.players)} players, not {len(scores)}")
    winners = tuple(sorted({item.integer(0, last_seat) for item in table["winners"].items()}))
    if table["forfeit"].value is None:
        if not game.is_over:
            node.fail("the game is not over, and nobody has left it")
        return Result(scores, winners, None)
    forfeit = table["forfeit"].table(["seat", "reason"])
    reason: Any = forfeit["reason"].one_of("reason", FORFEITS)
    return Result(scores, winners, Forfeit(forfeit["seat"].integer(0, last_seat), reason))
