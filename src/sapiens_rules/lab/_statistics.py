"""Means and differences with their confidence intervals."""

from __future__ import annotations

from fractions import Fraction
from math import hypot, inf, sqrt
from statistics import NormalDist
from typing import NamedTuple

from attrs import frozen

from ._games import Values
from ._measures import ARE_SHARES

RISK = 0.05


@frozen
class Estimate:
    """A measure under one ruleset."""

    group: str
    """The heading that a report puts it under."""
    mean: float
    """Its mean over the games."""
    deviation: float
    """Its standard deviation between games."""
    low: float
    """The lower end of a 95% confidence interval for the mean."""
    high: float
    """The upper end."""


@frozen
class Difference:
    """A measure under two rulesets.

    The intervals of one comparison hold jointly, with 95% confidence.
    """

    group: str
    """The heading that a report puts it under."""
    baseline: float
    """Its mean under the baseline."""
    variant: float
    """Its mean under the variant."""
    change: float
    """The variant's mean minus the baseline's."""
    low: float
    """The lower end of a confidence interval for the change."""
    high: float
    """The upper end."""

    @property
    def real(self) -> bool:
        """Whether the change is statistically significant."""
        return self.low > 0 or self.high < 0


class _Interval(NamedTuple):
    mean: float
    deviation: float
    low: float
    high: float


def _mean(values: Values, games: int) -> Fraction:
    return sum((value * count for value, count in values.items()), Fraction(0)) / games


def _interval(values: Values, games: int, risk: float, step: float) -> _Interval:
    """Student's interval, widened as far as the measure seldom leaves its commonest value.

    Student's alone is far too narrow for a rare event, and has no width for one that was never seen. So this
    adds what the score interval for a count does: room for z squared more departures, each as large as the
    largest that was seen, or as `step` if none was. The room fades as departures become common.
    """
    from scipy.special import stdtrit  # slow to import, and workers never need it

    mean, counts = _mean(values, games), Values({Fraction(0): games - values.total(), **values})
    if games < 2:
        return _Interval(float(mean), 0.0, -inf, inf)
    deviation = sqrt(sum(count * (value - mean) ** 2 for value, count in counts.items()) / (games - 1))
    student = float(stdtrit(games - 1, 1 - risk / 2)) * deviation / sqrt(games)
    commonest = max(sorted(counts), key=counts.__getitem__)
    size = max(float(abs(value - commonest)) for value in +counts) or step
    room = NormalDist().inv_cdf(1 - risk / 2) ** 2 * size / games * (counts[commonest] / games) ** 2
    near, far = hypot(student, room), room / 2 + hypot(student, room / 2)
    below, above = (near, far) if mean > commonest else (far, near)
    return _Interval(float(mean), deviation, float(mean) - below, float(mean) + above)


def _step(group: str, games: int, *sides: Values) -> float:
    """How far a measure might move in a game, where it was never seen to."""
    return 1.0 if group in ARE_SHARES else max(1.0, *(float(abs(_mean(values, games))) for values in sides))


def estimate(group: str, values: Values, games: int) -> Estimate:
    mean, deviation, low, high = _interval(values, games, RISK, _step(group, games, values))
    if group in ARE_SHARES and values.keys() <= {1}:  # a plain count of games, which Wilson's interval fits
        pull = NormalDist().inv_cdf(1 - RISK / 2) ** 2 / games
        centre = (mean + pull / 2) / (1 + pull)
        margin = sqrt(pull * (mean * (1 - mean) + pull / 4)) / (1 + pull)
        low, high = min(mean, centre - margin), max(mean, centre + margin)
    return Estimate(
        group, mean, deviation, *((max(0, low), min(1, high)) if group in ARE_SHARES else (low, high))
    )


def difference(
    group: str, baseline: Values, variant: Values, change: Values, games: int, among: int
) -> Difference:
    """A paired interval, with the risk shared among all the measures (Bonferroni)."""
    risk = RISK / among
    mean, _, low, high = _interval(change, games, risk, _step(group, games, baseline, variant))
    # k games that differ all lean one way by chance once in 2**(k - 1), however small their spread is.
    if (low > 0 or high < 0) and 0.5 ** (change.total() - 1) > risk:
        low, high = -inf, inf
    return Difference(group, float(_mean(baseline, games)), float(_mean(variant, games)), mean, low, high)
