"""Confidence sequences: intervals for a mean that hold however often they are looked at.

To test a mean m of values between 0 and 1, a gambler stakes a fixed share of their wealth on each
value being above m, at odds that are fair if m is right. Wealth won at fair odds ever reaches
1 / risk times its start with a chance of at most `risk` (Ville's inequality). So m is ruled out
once the average wealth of gamblers with several stakes is that high. Only the count of each value
matters, and not their order.
"""

import math
from collections.abc import Mapping

import msgspec
import numpy as np
from numpy.typing import NDArray

Tally = Mapping[int, int]
"""How many times each value was seen."""

# Bold stakes rule out a far mean soon, and timid ones a near mean in a long run.
_STAKES = 0.95 * 0.6 ** np.arange(12)
_GRID = 64  # means tried in each of two passes


class Interval(msgspec.Struct, frozen=True):
    """The mean so far, and the range that holds the true one."""

    value: float
    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


def mean_of(tally: Tally) -> float:
    return sum(value * count for value, count in tally.items()) / sum(tally.values())


def confidence_sequence(tally: Tally, least: float, most: float, risk: float) -> Interval:
    """Return an interval for the mean of values clipped to the range from `least` to `most`.

    The chance that it ever misses, as the tally grows, is at most `risk`.
    """
    span, counts = most - least, np.array(list(tally.values()), float)
    values = (np.clip(list(tally), least, most) - least) / span
    low, high = (_lower_bound(each, counts, risk / 2) for each in (values, 1 - values))
    mean = float(values @ counts / counts.sum())
    return Interval(least + span * mean, least + span * low, most - span * high)


def _lower_bound(values: NDArray[np.float64], counts: NDArray[np.float64], risk: float) -> float:
    """Return the greatest mean that is ruled out. The wealth falls as the mean rises."""
    bound, enough = 0.0, math.log(len(_STAKES) / risk)
    for step in (1 / _GRID, 1 / _GRID**2):
        means = bound + step * np.arange(1, _GRID)
        gains = _STAKES[:, None, None] * (values / means[:, None] - 1)
        wealth = np.logaddexp.reduce(np.log1p(gains) @ counts, axis=0)
        bound += step * int(np.count_nonzero(wealth >= enough))
    return bound
