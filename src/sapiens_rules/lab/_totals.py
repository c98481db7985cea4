"""Running totals that merge exactly, and whose size does not grow with the number of games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from time import perf_counter
from typing import NamedTuple

from attrs import Factory, frozen

from ._games import Failure, Job, Outcome, Stopped, play

MOST_FAILURES = 10
CHANGE = -1  # the second ruleset less the first
_ZERO = Fraction(0)


class Sums(NamedTuple):
    """Of one measure: its total, the total of its squares, and the number of games in which it was not 0."""

    total: Fraction = _ZERO
    squares: Fraction = _ZERO
    nonzero: int = 0


@frozen
class Totals:
    """`sums` is keyed by side and measure. A side is a ruleset's number, or `CHANGE`."""

    games: int = 0
    failed: int = 0
    sums: Mapping[tuple[int, str], Sums] = Factory(dict)
    scores: Counter[int] = Factory(Counter)
    failures: tuple[Failure, ...] = ()

    def __add__(self, other: Totals) -> Totals:
        sums = dict(self.sums)
        for key, more in other.sums.items():
            had = sums.get(key, Sums())
            sums[key] = Sums(had.total + more.total, had.squares + more.squares, had.nonzero + more.nonzero)
        failures = sorted(self.failures + other.failures, key=lambda failure: failure.game)[:MOST_FAILURES]
        return Totals(
            self.games + other.games,
            self.failed + other.failed,
            sums,
            self.scores + other.scores,
            tuple(failures),
        )


def one_game(job: Job, number: int, stopped: Callable[[], object] = bool) -> Totals:
    outcomes: list[Outcome] = []
    for rules in job.rulesets:
        outcome = play(job, rules, number, stopped)
        if isinstance(outcome, Failure):
            return Totals(failed=1, failures=(outcome,))
        outcomes.append(outcome)
    sides = {side: outcome.measures for side, outcome in enumerate(outcomes)}
    if len(sides) == 2:
        sides[CHANGE] = {n: sides[1].get(n, _ZERO) - sides[0].get(n, _ZERO) for n in sides[0] | sides[1]}
    sums = {(side, n): Sums(v, v * v, 1) for side, values in sides.items() for n, v in values.items() if v}
    return Totals(1, 0, sums, Counter(outcomes[0].scores))


def batch(job: Job, first: int, count: int, stopped: Callable[[], object] = bool) -> tuple[Totals, float]:
    """The totals of some games, and the seconds that each took."""
    totals, start = Totals(), perf_counter()
    with suppress(Stopped):
        for number in range(first, first + count):
            totals += one_game(job, number, stopped)
    return totals, (perf_counter() - start) / count
