"""A table's slope, from slides in different directions.

On a slope θ, a slide along the unit vector u slows as if its friction were
μ cos θ − sin θ (u · d), where d points downhill, and sin θ (n · d) pulls it along its left
normal n. Both are linear in sin θ d, so the bends check what the frictions suggest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sandbox.measure.fitting.estimates import (
    USUAL_VARIATION,
    good_enough,
    pooled,
    strays,
    widened,
)
from sandbox.measure.track import UPPER_QUANTILE, FittedSlide, FrictionEstimate, Slope
from sandbox.model.trace import Floats

_LEAST_SPREAD = 0.35  # of the unit vectors along an axis, for the slope along it to be fitted
# Of tan θ over the friction. Past the first, other causes are likelier unless the fit is checked.
_MOST_UNCHECKED, _MOST_CHECKED = 0.4, 0.9
_USUAL_BEND = 0.04  # what a lens or an uneven table gives to a slide on the level
_BEND_ERROR = 0.15  # of a bend, whose formula holds for slight slopes
_LINE_ERROR = 0.01  # of a friction, from fitting a bent slide as a straight one
_MOST_LEVERAGE = 0.85  # a slide with more is fitted whatever it says
_REFUSE_BELOW = 0.01  # the chance of so poor a fit


@dataclass(frozen=True, slots=True, eq=False)
class SlopeFit:
    """`fall` is sin θ d, in the slides' axes, with its `covariance`."""

    slope: Slope
    fall: Floats
    covariance: Floats


def _headings(slides: Sequence[FittedSlide]) -> Floats:
    turns = np.radians([slide.heading for slide in slides])
    return np.column_stack([np.cos(turns), np.sin(turns)])


def fit_slope(slides: Sequence[FittedSlide], errors: Sequence[float] = ()) -> SlopeFit | None:
    """Return None if the slides all run one way, or differ by more than a slope explains.

    `errors` are further standard errors, one for each slide, such as that of its own film's scale.
    """
    headings, count = _headings(slides), len(slides)
    spread = np.cov(headings.T, bias=True)
    if np.linalg.eigvalsh(spread).max() < _LEAST_SPREAD**2:
        return None
    from scipy.special import chdtrc, chdtri

    pulls, values, variances = _equations(slides, errors)
    spreads, axes = np.linalg.eigh(spread + pulls[count:].T @ pulls[count:] / count)
    axes = axes[:, spreads >= _LEAST_SPREAD**2]
    design = np.column_stack([np.arange(len(values)) < count, pulls @ axes])
    weighted = design / variances[:, None]
    covariance = np.linalg.inv(design.T @ weighted)
    terms = covariance @ weighted.T @ values
    misfit, spare = ((values - design @ terms) ** 2 / variances).sum(), len(values) - len(terms)
    leverages = (design @ covariance * weighted).sum(axis=1)
    checked = count > 2 and bool(leverages[:count].max() < _MOST_LEVERAGE)
    fall, doubt = axes @ terms[1:], axes @ covariance[1:, 1:] @ axes.T
    sine = math.hypot(*fall)
    too_steep = sine >= min(1.0, terms[0] * (_MOST_CHECKED if checked else _MOST_UNCHECKED))
    if too_steep or (spare and chdtrc(spare, misfit) < _REFUSE_BELOW):
        return None
    widest = float(np.linalg.eigvalsh(doubt).max())
    reach = math.sqrt(chdtri(axes.shape[1], 2 * (1 - UPPER_QUANTILE)) * widest)
    low, degrees, high = np.degrees(np.arcsin(np.clip([sine - reach, sine, sine + reach], 0, 1)))
    slope = Slope(
        float(degrees),
        math.degrees(math.atan2(fall[1], fall[0])) % 360,
        (float(low), float(high)),
        whole=axes.shape[1] == 2,
        checked=checked,
    )
    return SlopeFit(slope, fall, doubt)


def _equations(
    slides: Sequence[FittedSlide], errors: Sequence[float]
) -> tuple[Floats, Floats, Floats]:
    """For each friction and then each bend: what sin θ d adds to it, its value and its variance."""
    headings, frictions = _headings(slides), [slide.estimate.friction for slide in slides]
    uneven = np.mean(frictions) * (_LINE_ERROR if slides[0].track.simulated else USUAL_VARIATION)
    rows = [
        (-x, -y, slide.estimate.friction, math.hypot(slide.estimate.error, uneven, more))
        for slide, (x, y), more in zip(slides, headings, errors or [0] * len(slides), strict=True)
    ]
    for slide, (x, y), friction in zip(slides, headings, frictions, strict=True):
        if bend := slide.bend:
            error = math.hypot(bend.error, _BEND_ERROR * bend.share, _USUAL_BEND)
            rows.append((-y, x, friction * bend.share, friction * error))
    table = np.array(rows)
    return table[:, :2], table[:, 2], table[:, 3] ** 2


def levelled(slide: FittedSlide, fit: SlopeFit | None) -> FrictionEstimate:
    """The slide's friction, without what a clear slope added to it."""
    if fit is None or fit.slope.may_be_level:
        return slide.estimate
    friction = slide.estimate.friction + float(fit.fall @ _headings([slide])[0])
    return moved_to(slide.estimate, friction / math.cos(math.radians(fit.slope.degrees)))


def moved_to(estimate: FrictionEstimate, friction: float) -> FrictionEstimate:
    low, high = (end + friction - estimate.friction for end in estimate.interval)
    return replace(estimate, friction=friction, interval=(low, high))


def with_slope_doubt(
    estimate: FrictionEstimate, slides: Sequence[FittedSlide], fit: SlopeFit | None
) -> FrictionEstimate:
    """Unless the slides' directions cancel out, the doubt about the slope is the friction's too."""
    if fit is None or fit.slope.may_be_level:
        return estimate
    mean = _headings(slides).mean(axis=0)
    error = math.sqrt(max(0.0, mean @ fit.covariance @ mean))
    return widened(estimate, error / estimate.friction, shared=False)


def stray_slides(slides: Sequence[FittedSlide]) -> list[bool]:
    """Which lie far from the others, and not because they ran uphill or downhill."""
    fit = fit_slope(slides)
    return strays([levelled(slide, fit) for slide in slides])


def hangs_on_one_slide(slope: Slope | None, slides: Sequence[FittedSlide]) -> bool:
    """Whether an unchecked slope is all that makes the slides agree, as one that spun would."""
    if slope is None or slope.may_be_level or slope.checked:
        return False
    return not good_enough(pooled([slide.estimate for slide in slides]))


def pooled_slides(slides: Sequence[FittedSlide]) -> tuple[FrictionEstimate, Slope | None]:
    """The friction and the slope of slides that share their axes and their scale."""
    fit = fit_slope(slides)
    estimate = pooled([levelled(slide, fit) for slide in slides])
    return with_slope_doubt(estimate, slides, fit), fit.slope if fit else None
