"""Who has won a game that is over, and in which place each seat ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from attrs import evolve

if TYPE_CHECKING:
    from .definitions import TieBreak
    from .game import Game

FORFEITED = "over:forfeit"  # the step of a game that has ended because a seat left


class Result(NamedTuple):
    """A game holds one only if it cannot work it out: after an upgrade, or in a view that lacks secrets."""

    scores: tuple[int, ...]
    winners: tuple[int, ...]
    places: tuple[int, ...]


def result_of(game: Game) -> Result:
    return Result(game.scores, game.winners, game.places)


def sides(game: Game) -> list[tuple[int, ...]]:
    """The teams that are still in the game, each without its seats that have left."""
    active = game.active
    teams = [tuple(seat for seat in team if seat in active) for team in game.teams]
    return [team for team in teams if team]


def is_decided(game: Game) -> bool:
    """Whether so many have left that only one seat, or one of several teams, is still in."""
    return len(game.active) <= 1 or len(sides(game)) == 1 < len(game.teams)


def winners_of(game: Game) -> tuple[int, ...]:
    if game.step == FORFEITED and is_decided(game):
        return game.active if len(game.teams) > 1 else ()
    named = game._rules.winners(game)
    stayed = tuple(seat for seat in game.active if seat in named)
    return _best_of(game, game.active, game.scores) if named and not stayed else stayed


def places_of(game: Game, winners: tuple[int, ...], scores: tuple[int, ...]) -> tuple[int, ...]:
    """The winners, then those who would have won without them, and so on, and then those who left."""
    places = dict.fromkeys(winners, 1)
    while rest := [seat for seat in game.active if seat not in places]:
        places |= dict.fromkeys(_best_of(game, rest, scores), len(places) + 1)
    for seat, _ in reversed(game.forfeits):
        places[seat] = len(places) + 1
    return tuple(places[seat] for seat in sorted(places))


def _best_of(game: Game, seats: Sequence[int], scores: tuple[int, ...]) -> tuple[int, ...]:
    """Which of some seats would win if the others were out of the running.

    Only the `Winners` rule knows what is best, which may be the lowest score, and it looks at every seat.
    So it is asked with a copy of one of these seats in each other's place. A copy changes no order.
    """
    for model in seats:
        source = [seat if seat in seats else model for seat in range(len(game.players))]
        players = tuple(game.players[seat] for seat in source)
        result = Result(tuple(scores[seat] for seat in source), (), ())
        named = game._rules.winners(evolve(game, players=players, result=result))
        if best := tuple(seat for seat in seats if seat in named):
            return best
    return best_standing(evolve(game, result=Result(scores, (), ())), seats)


def best_standing(game: Game, seats: Sequence[int]) -> tuple[int, ...]:
    """Of some seats, those with the best standing, each with its partners."""
    standings = game.standings
    top = [seat for seat in seats if standings[seat] == max(standings[other] for other in seats)]
    partners = {seat for team in game.teams if {*team} & {*top} for seat in team}
    return tuple(seat for seat in seats if seat in partners)


def deciding_tie_breaks(game: Game) -> Iterator[tuple[TieBreak, tuple[int, ...]]]:
    """Each that has changed the places, with the seats that it has told apart.

    A `Winners` rule is free to ignore them, so the places are worked out again with only the first few.
    """
    if game._result or not game._rules.tie_breaks:
        return
    places = []
    for count in range(len(game._rules.tie_breaks) + 1):
        rules = copy(game._rules)
        rules.tie_breaks = rules.tie_breaks[:count]
        places.append(evolve(game, rules=rules).places)
    for tie_break, before, after in zip(game._rules.tie_breaks, places, places[1:], strict=False):
        split = {was for was, now in zip(before, after, strict=True) if was != now}
        if seats := tuple(seat for seat in game.active if before[seat] in split):
            yield tie_break, seats
