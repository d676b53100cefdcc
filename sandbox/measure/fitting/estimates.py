"""Figures with their errors: pooling them, and the one test of whether they are good enough."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sandbox.measure.track import UPPER_QUANTILE, Z_CRITICAL, FrictionEstimate, Restitution

MOST_MARGIN = 0.25  # of the friction: how far its 95% interval may reach
MOST_VARIATION = 0.15  # of the friction, as a root mean square: no real table is quite even
MOST_RESTITUTION_MARGIN = 0.1
NOTABLE_VARIATION = 0.03
KNOWN_ERROR = 1_000.0  # degrees of freedom, for an error that does not come from the scatter
USUAL_VARIATION = MOST_VARIATION / 2
_STRAY = 1 + 2 * MOST_VARIATION  # times the median


def good_enough(estimate: FrictionEstimate) -> bool:
    """Whether a friction may be called measured, be it from one slide or from many."""
    narrow = estimate.interval[1] <= estimate.friction * (1 + MOST_MARGIN)
    return narrow and estimate.spread <= MOST_VARIATION


def t_critical(freedom: float) -> float:
    """How many standard errors a 95% interval reaches to each side, by Student's t."""
    from scipy.special import stdtrit

    return float(stdtrit(max(freedom, 1), UPPER_QUANTILE))


def estimate_of(friction: float, error: float, freedom: float) -> FrictionEstimate:
    reach = t_critical(freedom) * error
    return FrictionEstimate(friction, error, freedom, (friction - reach, friction + reach))


def strays(estimates: Sequence[FrictionEstimate]) -> list[bool]:
    """Which of them lie far from a majority that agrees, as the slide of a spinning coin does."""
    middle = statistics.median(each.friction for each in estimates)
    far = [
        each.interval[0] > middle * _STRAY or each.interval[1] < middle / _STRAY
        for each in estimates
    ]
    return far if 3 * sum(far) <= len(far) else [False] * len(far)


def pooled(estimates: Sequence[FrictionEstimate]) -> FrictionEstimate:
    """A weighted mean whose interval also covers real differences from slide to slide.

    This is DerSimonian and Kacker's two-step mean, with Satterthwaite's degrees of freedom.
    """
    if len(estimates) == 1:
        return estimates[0]
    frictions = np.array([each.friction for each in estimates])
    variances = np.array([each.error**2 for each in estimates])
    freedoms = np.array([each.freedom for each in estimates])
    shared = np.array([each.shared for each in estimates])
    between_freedom = len(estimates) - 1

    between = 0.0
    for _ in range(2):  # the first step leans too far on the slides that were seen best
        shares = 1 / (variances + between) / (1 / (variances + between)).sum()
        scatter = shares @ (frictions - shares @ frictions) ** 2
        by_chance = shares @ (variances * (1 - shares))
        between = max(0.0, (scatter - by_chance) / (1 - shares @ shares))

    weights = 1 / (variances + between)
    shares = weights / weights.sum()
    friction = float(shares @ frictions)
    within_shares = shares * variances * weights
    between_share = 1 - within_shares.sum()
    within_doubt = (within_shares**2 / freedoms).sum()
    freedom = float(1 / (between_share**2 / between_freedom + within_doubt))
    # The weights take every error as independent, but shared errors add up in full.
    together = float(shares @ shared)
    error = math.sqrt(1 / weights.sum() + together**2 - float(shares**2 @ shared**2))
    found = FrictionEstimate(
        friction,
        error,
        freedom,
        _ratio_interval(friction, error, freedom),
        shared=together,
        variation=math.sqrt(shares @ [each.variation**2 for each in estimates]),
        spread=math.sqrt(between) / friction,
    )
    # Two slides say almost nothing of how slides differ, and Student's t then allows for more
    # than any table does. Allowing for a usual table is enough.
    known = replace(found, freedom=float(1 / within_doubt))
    usual = widened(known, USUAL_VARIATION / math.sqrt(len(estimates)), shared=False)
    return min(found, usual, key=lambda each: each.interval[1])


def pooled_restitution(hits: Sequence[Restitution]) -> Restitution | None:
    """Their weighted mean, or None if that is not good enough.

    Hits in one film share their camera's errors, so more of them do not narrow the interval.
    """
    if not hits:
        return None
    values, weights = np.array([(hit.value, hit.error**-2) for hit in hits]).T
    value = float(np.average(values, weights=weights))
    scatter = np.average((values - value) ** 2, weights=weights) / max(len(hits) - 1, 1)
    error = math.sqrt(1 / weights.max() + scatter)
    if Z_CRITICAL * error > MOST_RESTITUTION_MARGIN:
        return None
    return Restitution(value, error, len(hits))


def widened(estimate: FrictionEstimate, share: float, *, shared: bool) -> FrictionEstimate:
    """With a further standard error, given as a share of the friction."""
    more = share * estimate.friction
    error = math.hypot(estimate.error, more)
    freedom = min(estimate.freedom * (error / estimate.error) ** 4, KNOWN_ERROR)
    return replace(
        estimate,
        error=error,
        freedom=freedom,
        interval=_ratio_interval(estimate.friction, error, freedom),
        shared=math.hypot(estimate.shared, more) if shared else estimate.shared,
    )


def _ratio_interval(friction: float, error: float, freedom: float) -> tuple[float, float]:
    """So that even slides that disagree wildly give no negative friction."""
    ratio = math.exp(t_critical(freedom) * error / friction)
    return friction / ratio, friction * ratio
