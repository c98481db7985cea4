"""Running totals that merge exactly. They count each value that a measure takes, and so soon stop growing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from time import perf_counter

from attrs import Factory, frozen

from ._games import Failure, Job, Outcome, play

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
    outcomes: list[Outcome] = []
    for rules in job.rulesets:
        outcome = play(job, rules, number)
        if isinstance(outcome, Failure):
            return Totals(failed=1, failures=(outcome,))
        outcomes.append(outcome)
    sides = {side: outcome.measures for side, outcome in enumerate(outcomes)}
    if len(sides) == 2:
        sides[CHANGE] = {n: sides[1].get(n, _ZERO) - sides[0].get(n, _ZERO) for n in sides[0] | sides[1]}
    sums = {(side, n): Values([v]) for side, values in sides.items() for n, v in values.items() if v}
    return Totals(1, 0, sums, Counter(outcomes[0].scores))


def batch(job: Job, first: int, count: int) -> tuple[Totals, float]:
    """The totals of some games, and the seconds that each took."""
    totals, start = Totals(), perf_counter()
    for number in range(first, first + count):
        totals += one_game(job, number)
    return totals, (perf_counter() - start) / count
