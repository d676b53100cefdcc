"""How far a hand errs. The figures are assumptions: none was measured on a person.

- A flick's speed v has a normal error of two independent parts: `tremor` × v, and `tremor` × 400
  mm/s however soft the flick. With the first alone friction would not matter, since every stopping
  distance scales as 1/µ and the player allows for that. The second is why a slippery table, which
  needs soft flicks, is harder.
- Its direction has a normal error of `tremor` × 0.5 rad (1.4° at a tremor of 0.05).
- Its offset has one of `tremor` × 2 × the offset, so a flick at the middle gives no spin.
- A slide ends wide of its place by a normal error of `tremor` × 10 mm on each axis.
"""

import math
import random
from functools import cache
from statistics import NormalDist

import numpy as np

from sandbox.model import limits
from sandbox.model.gesture import Flick
from sandbox.model.trace import Floats

USUAL_TREMOR = 0.05
"""That of the lab's hand, of a plug-in's bot, and of the person whom a hint or a review is for."""

# Standard deviations at a tremor of 1.
SOFT_FLICK_SCATTER = 400.0  # mm/s
AIM_SCATTER = 0.5  # rad
OFFSET_SCATTER = 2.0  # of the offset
SLIDE_SCATTER = 10.0  # mm

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def scatter_of(flicks: Floats, tremor: float) -> Floats:
    """The standard deviations of flicks. In both, the last axis is (speed, angle, offset)."""
    scatter = np.full(flicks.shape, AIM_SCATTER)
    scatter[..., 0] = np.hypot(flicks[..., 0], SOFT_FLICK_SCATTER)
    scatter[..., 2] = OFFSET_SCATTER * abs(flicks[..., 2])
    scatter *= tremor
    return scatter


def with_errors(flicks: Floats, errors: Floats, tremor: float) -> Floats:
    """The flicks as they come out, with `errors` in standard deviations."""
    made = flicks + errors * scatter_of(flicks, tremor)
    made[..., 0] = np.minimum(abs(made[..., 0]), limits.MAX_SPEED)
    made[..., 2] = np.clip(made[..., 2], -1, 1)
    return made


def figures_of(flick: Flick) -> Floats:
    return np.array([flick.speed, flick.angle, flick.offset])


def trembled(flick: Flick, tremor: float, rng: random.Random) -> Flick:
    errors = np.array([rng.gauss(0, 1) for _ in range(3)])
    return Flick(flick.coin, *with_errors(figures_of(flick), errors, tremor).tolist())


@cache
def even_errors(count: int) -> Floats:
    """Rows of three standard normal errors, on a spiral that covers them more evenly than random
    ones would. Two counts have no row in common."""
    steps = np.arange(count)
    radii, turns = np.sqrt(-2 * np.log1p(-(steps + 0.5) / count)), steps * _GOLDEN_ANGLE
    third = [NormalDist().inv_cdf((step * math.sqrt(2) + 0.5) % 1) for step in range(count)]
    return np.column_stack([radii * np.cos(turns), radii * np.sin(turns), third])
