"""Playing the numbered games of a study, and adding up what they give."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from random import Random
from traceback import walk_tb
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from .._api.common import game_of
from .._api.state import Ruleset, State
from .._core.turn import MOST_DECISIONS, advance
from .._formats import replays
from .._formats.replays import Played
from .._formats.text_records import Margins, write_record
from .._model.actions import Action
from .._model.errors import PluginError, SetupError, describe
from ..bots import Bot
from ._measures import Tally, wins_of


@frozen
class Failure:
    """A game that raised."""

    game: int
    """Its number in the study."""
    seed: int
    """The seed of its deal."""
    error: str
    """What it raised."""
    record: str
    """The text of a record that leads to the error, or empty if that came in setup."""


class Measured(NamedTuple):
    measures: dict[str, Fraction]
    scores: tuple[int, ...]
    winners: tuple[int, ...]


@frozen
class Job:
    """All that a game depends on, but for its number. Each game is played under each of the rulesets."""

    rulesets: tuple[Ruleset, ...]
    bots: tuple[Bot, ...]
    seed: int
    rotated: tuple[
        str, ...
    ] = ()  # each seat's bot by name, if each game is also played with the seats rotated


def play(job: Job, rules: Ruleset, number: int) -> Measured | Failure:
    seed = job.seed * 2**32 + number
    try:
        state = rules.new_game(len(job.bots), seed)
    except SetupError:
        raise
    except Exception as error:
        return Failure(number, seed, describe(error), "")
    # Each seat has its own source, so that under two rulesets the games stay alike for as long as they can.
    sources = [Random(f"{seed} {seat}") for seat in range(len(job.bots))]
    tally, moves = Tally(rules), list[Played]()
    try:
        while (seat := state.current_player) is not None:
            if len(moves) == MOST_DECISIONS:
                raise PluginError(f"the game has not ended after {MOST_DECISIONS} decisions")
            state.legal_actions()  # once, for the view to share
            action = state.resolve(job.bots[seat](state.view(seat), sources[seat]))
            moves.append(move := replays.play(game_of(state), action))
            state = State(move.after)
            tally.add(move.events)
        return Measured(tally.measures(state), state.scores, state.winners)
    except Exception as error:
        return Failure(number, seed, describe(error), _record(moves, state, error))


def _record(moves: list[Played], last: State, error: Exception) -> str:
    """The game so far, and the action that raised. A bot may have met that one while it looked ahead."""
    for frame, _ in walk_tb(error.__traceback__):
        if frame.f_code is advance.__code__:
            game, action = frame.f_locals["game"], frame.f_locals["action"]
            if _raises(last, action):
                game = game_of(last)
            else:
                moves = []
            moves = [*moves, Played(game, action, game, ())]
            break
    return write_record(moves[0].before if moves else game_of(last), moves, Margins())


def _raises(state: State, action: Action) -> bool:
    try:
        if action in state.legal_actions():
            state.apply(action)
    except Exception:
        return True
    return False


# Running totals that merge exactly. They count each value that a measure takes, and so soon stop growing.


MOST_FAILURES = 10
CHANGE = -1  # the second ruleset less the first
_ZERO = Fraction(0)


Values = Counter[Fraction]
"""Of one measure, the number of games in which it had each value other than 0."""


@frozen
class Totals:
    """`sums` is keyed by side and measure. A side is a ruleset's number, or `CHANGE`."""

    games: int = 0
    failed: int = 0
    sums: Mapping[tuple[int, str], Values] = Factory(dict)
    scores: Counter[int] = Factory(Counter)
    failures: tuple[Failure, ...] = ()

    def __add__(self, other: Totals) -> Totals:
        sums = dict(self.sums)
        for key, more in other.sums.items():
            sums[key] = sums[key].copy() if key in sums else Values()
            sums[key].update(more)
        failures = sorted(self.failures + other.failures, key=lambda failure: failure.game)[:MOST_FAILURES]
        return Totals(
            self.games + other.games,
            self.failed + other.failed,
            sums,
            self.scores + other.scores,
            tuple(failures),
        )


def one_game(job: Job, number: int) -> Totals:
    outcomes: list[Measured] = []
    for rules in job.rulesets:
        outcome = play(job, rules, number)
        if isinstance(outcome, Failure):
            return Totals(failed=1, failures=(outcome,))
        outcomes.append(outcome)
    sides = {side: outcome.measures for side, outcome in enumerate(outcomes)}
    if job.rotated:
        wins = _wins_by_bot(job, number, outcomes[0])
        if isinstance(wins, Failure):
            return Totals(failed=1, failures=(wins,))
        sides[0] |= wins
    if len(sides) == 2:
        sides[CHANGE] = {n: sides[1].get(n, _ZERO) - sides[0].get(n, _ZERO) for n in sides[0] | sides[1]}
    sums = {(side, n): Values([v]) for side, values in sides.items() for n, v in values.items() if v}
    return Totals(1, 0, sums, Counter(outcomes[0].scores))


def _wins_by_bot(job: Job, number: int, unrotated: Measured) -> dict[str, Fraction] | Failure:
    """Each bot's share of the wins on one deal, which is played with each bot in each seat."""
    seats, wins = len(job.bots), defaultdict[str, Fraction](Fraction)
    for shift in range(seats):
        rotated = evolve(job, bots=job.bots[shift:] + job.bots[:shift])
        outcome = play(rotated, job.rulesets[0], number) if shift else unrotated
        if isinstance(outcome, Failure):
            return outcome
        for seat in outcome.winners:
            wins[wins_of(job.rotated[(seat + shift) % seats])] += Fraction(1, len(outcome.winners) * seats)
    return wins


def batch(job: Job, games: range, size: int, first: int) -> Totals:
    return sum((one_game(job, number) for number in games[first : first + size]), Totals())
