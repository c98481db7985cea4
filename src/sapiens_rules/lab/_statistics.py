"""Means and differences with their confidence intervals."""

from __future__ import annotations

from math import inf, sqrt
from statistics import NormalDist

from attrs import frozen

from ._measures import SHARES
from ._totals import Sums

RISK = 0.05


@frozen
class Estimate:
    """A measure's mean, its standard deviation between games, and a 95% confidence interval for the mean."""

    group: str
    mean: float
    deviation: float
    low: float
    high: float


@frozen
class Difference:
    """A measure's mean under two rulesets, and the change with its confidence interval.

    The intervals of one comparison are widened so that, 95 times in 100, all hold at once.
    """

    group: str
    baseline: float
    variant: float
    change: float
    low: float
    high: float

    @property
    def real(self) -> bool:
        """Whether chance is too poor an explanation for the change."""
        return self.low > 0 or self.high < 0


def _spread(sums: Sums, games: int, risk: float) -> tuple[float, float, float]:
    """The mean, the standard deviation, and half the width of Student's interval."""
    from scipy.special import stdtrit  # slow to import, and workers never need it

    mean = float(sums.total / games)
    if games < 2:
        return mean, 0.0, inf
    deviation = sqrt((sums.squares - sums.total**2 / games) / (games - 1))
    return mean, deviation, float(stdtrit(games - 1, 1 - risk / 2)) * deviation / sqrt(games)


def estimate(group: str, sums: Sums, games: int) -> Estimate:
    mean, deviation, margin = _spread(sums, games, RISK)
    if group == SHARES:  # Wilson's interval stays within 0 and 1, and has a width even if all games agree
        pull = NormalDist().inv_cdf(1 - RISK / 2) ** 2 / games
        centre = (mean + pull / 2) / (1 + pull)
        margin = sqrt(pull * (mean * (1 - mean) + pull / 4)) / (1 + pull)
        return Estimate(
            group, mean, deviation, max(0, min(mean, centre - margin)), min(1, max(mean, centre + margin))
        )
    return Estimate(group, mean, deviation, mean - margin, mean + margin)


def difference(group: str, baseline: Sums, variant: Sums, change: Sums, games: int, among: int) -> Difference:
    """A paired interval, with the risk shared among all the measures (Bonferroni)."""
    risk = RISK / among
    mean, _, margin = _spread(change, games, risk)
    # k games that differ all lean one way by chance once in 2**(k - 1), however small their spread is.
    if abs(mean) > margin and 0.5 ** (change.nonzero - 1) > risk:
        margin = inf
    means = float(baseline.total / games), float(variant.total / games)
    return Difference(group, *means, mean, mean - margin, mean + margin)
