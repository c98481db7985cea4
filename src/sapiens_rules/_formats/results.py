"""How a game ended, as files give it."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from .._core.game import Game, evolve
from .._core.results import FORFEITED, Result, places_of, result_of
from .._core.turn import listed_as
from .._model.actions import Forfeit, Reason
from .._model.codec import within
from .._model.errors import FormatError, at, each


def ending_forfeit(game: Game) -> Forfeit | None:
    """The one that has ended the game, if any."""
    return game.forfeits[-1] if game.step == FORFEITED and game.forfeits else None


def result_table(game: Game) -> dict[str, Any] | None:
    if not game.is_over:
        return None
    forfeit = ending_forfeit(game)
    return {
        "scores": list(game.scores),
        "winners": list(game.winners),
        "forfeit": forfeit and forfeit._asdict(),
    }


@frozen(eq=False, repr=False, slots=False)
class ForfeitTable:
    seat: int
    reason: Reason = "resignation"

    def read(self, seats: int) -> Forfeit:
        return Forfeit(within(self.seat, 0, seats - 1), self.reason)


@frozen(eq=False, repr=False, slots=False)
class ResultTable:
    scores: tuple[int, ...]
    winners: tuple[int, ...]
    places: tuple[int, ...] = ()
    forfeit: ForfeitTable | None = None

    def read(self, game: Game) -> Result:
        seats = len(game.players)
        with at("result"):
            if not game.is_over and (self.winners or self.places):
                raise FormatError("the game is not over")
            for name, values in ("score", self.scores), ("place", self.places):
                if len(values) != seats and (name == "score" or values):
                    raise FormatError(f"expected a {name} for each of {seats} players, not {len(values)}")
            winners = tuple(sorted({*each("winners", self.winners, lambda seat: within(seat, 0, seats - 1))}))
            if self.places or not game.is_over:
                return Result(
                    self.scores, winners, each("places", self.places, lambda n: within(n, 1, seats))
                )
        return Result(self.scores, winners, places_of(game, winners, self.scores))


def with_result(game: Game, result: Result) -> Game:
    """A game with the result that it was played to, whatever its rules say now."""
    return game if result == result_of(game) else listed_as(evolve(game, result=result), game)
