"""95% intervals and tests.

Every figure of the lab is a ratio of two sums over games: wins over games, fouls over slides.
Games are independent and the turns within one are not, so the game is the unit of error.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import msgspec
import numpy as np

from sandbox.model.trace import Floats

RISK = 0.05
_QUANTILE = 1 - RISK / 2
_Z_CRITICAL = NormalDist().inv_cdf(_QUANTILE)
# Games that all came out alike show no spread, yet the next one might differ. This least sum of
# squares gives the exact bound for an event that was never seen: 3.7 in however many were tried.
_LEAST_SQUARES = 3.5
# Two made-up pairs, one won by each side, keep a difference honest when few real pairs differ.
_MADE_UP_PAIRS = 2.0


class Estimate(msgspec.Struct, frozen=True):
    """A figure and its 95% interval, from `games` games. One game gives a mean no interval."""

    value: float
    low: float | None
    high: float | None
    games: int


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    """A count and what it is counted out of, for each game in order."""

    counts: Floats
    out_of: Floats

    @property
    def games(self) -> int:
        return int(np.count_nonzero(self.out_of))

    @property
    def total(self) -> float:
        return float(self.out_of.sum())

    @property
    def ratio(self) -> float:
        return float(self.counts.sum()) / self.total

    def errors(self) -> Floats:
        """What each game adds to the ratio's error, to first order."""
        return (self.counts - self.ratio * self.out_of) / self.total

    def __add__(self, other: "Sample") -> "Sample":
        return Sample(self.counts + other.counts, self.out_of + other.out_of)


def share(sample: Sample) -> Estimate:
    """Wilson's interval. Where a game has many tries, it counts for as many as its spread shows."""
    rate, games = sample.ratio, sample.games
    tries, critical = float(games), _Z_CRITICAL
    if sample.total > games > 1 and (variance := _variance(sample.errors(), games)) > 0:
        tries = min(rate * (1 - rate) / variance, sample.total)
        critical = _t_critical(games - 1)
    pull = critical**2 / tries
    centre = (rate + pull / 2) / (1 + pull)
    margin = critical * math.sqrt((rate * (1 - rate) + pull / 4) / tries) / (1 + pull)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Estimate(rate, min(low, rate), max(high, rate), games)


def mean(sample: Sample) -> Estimate:
    """Student's interval for a ratio that cannot be negative."""
    value, games = sample.ratio, sample.games
    if games < 2:
        return Estimate(value, None, None, games)
    variance = max(_variance(sample.errors(), games), _LEAST_SQUARES / sample.total**2)
    margin = _t_critical(games - 1) * math.sqrt(variance)
    return Estimate(value, max(0.0, value - margin), value + margin, games)


def difference(sample: Sample, baseline: Sample) -> tuple[Estimate, float]:
    """`sample` less `baseline`, paired game by game, and its two-sided p-value."""
    from scipy.special import stdtr

    value, games = sample.ratio - baseline.ratio, min(sample.games, baseline.games)
    if games < 2:
        return Estimate(value, None, None, games), 1.0
    one_count = 1 / min(sample.total, baseline.total) ** 2
    variance = _variance(sample.errors() - baseline.errors(), games)
    error = math.sqrt(max(variance + _MADE_UP_PAIRS * one_count, _LEAST_SQUARES * one_count))
    margin = _t_critical(games - 1) * error
    p_value = 2 * float(stdtr(games - 1, -abs(value) / error))
    return Estimate(value, value - margin, value + margin, games), p_value


def _t_critical(freedom: int) -> float:
    """Return how many standard errors an interval reaches to each side."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, _QUANTILE))


def _variance(errors: Floats, games: int) -> float:
    return float(np.square(errors).sum()) * games / (games - 1)


def binomial_test(wins: int, games: int, chance: float) -> float:
    """The exact two-sided p-value of `wins`: twice the smaller tail."""
    from scipy.special import bdtr

    if wins >= games * chance:
        wins, chance = games - wins, 1 - chance
    return min(1.0, 2 * float(bdtr(wins, games, chance)))


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which results stand, with a risk of RISK that even one of them is a fluke."""
    stands = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] * (len(p_values) - rank) > RISK:
            break
        stands[index] = True
    return stands
