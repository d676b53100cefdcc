"""Intervals, and one estimate from several."""

import math
from collections.abc import Sequence

import numpy as np

from sandbox.model.track import Estimate

_CONFIDENCE = 0.95
_AS_GOOD_AS_NORMAL = 10_000  # degrees of freedom


def student_t(freedom: float) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    freedom = min(max(freedom, 1.0), _AS_GOOD_AS_NORMAL)
    # With t = √ν tan θ, Student's density is cos^(ν−1) θ on a finite range.
    edges = np.linspace(0, min(math.pi / 2, 10 / math.sqrt(freedom)), 1001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(_CONFIDENCE * mass[-1], mass, edges[1:]))


def estimate_of(friction: float, error: float, freedom: float) -> Estimate:
    reach = student_t(freedom) * error
    return Estimate(friction, error, freedom, (friction - reach, friction + reach))


def pooled(estimates: Sequence[Estimate]) -> Estimate:
    """A weighted mean whose interval also covers real differences from slide to slide.

    This is DerSimonian and Laird's random-effects mean, with Satterthwaite's degrees of freedom.
    """
    if len(estimates) == 1:
        return estimates[0]
    frictions = np.array([each.friction for each in estimates])
    variances = np.array([each.error**2 for each in estimates])
    freedoms = np.array([each.freedom for each in estimates])
    between_freedom = len(estimates) - 1

    weights = 1 / variances
    spread = weights @ (frictions - np.average(frictions, weights=weights)) ** 2
    scale = weights.sum() - (weights**2).sum() / weights.sum()
    between = max(0.0, (spread - between_freedom) / scale)

    weights = 1 / (variances + between)
    shares = weights / weights.sum()
    within_shares = shares * variances * weights
    between_share = 1 - within_shares.sum()
    freedom = 1 / (between_share**2 / between_freedom + (within_shares**2 / freedoms).sum())
    friction, error = float(shares @ frictions), math.sqrt(1 / weights.sum())
    # As a ratio, so that even slides that disagree wildly give no negative friction.
    ratio = math.exp(student_t(freedom) * error / friction)
    return Estimate(friction, error, float(freedom), (friction / ratio, friction * ratio))
