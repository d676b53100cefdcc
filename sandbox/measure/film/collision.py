"""The motion of two equal coins just before and after a hit, fitted to where they were seen.

Lengths are in mm on the table, from where the target lay. The coins must touch at one moment,
the target must leave along the line of centres, and momentum must be kept. Each of those is held
loosely, so that what the frames show can overrule it.
"""

import math
from dataclasses import astuple, dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sandbox.model.trace import Floats
from sandbox.model.track import Mask

# Standard deviations of what is held loosely.
_CONTACT = 0.04  # of the diameter
_MOMENTUM = (0.018, 0.04)  # along the line of centres and across: the table takes some
_THROW = 0.1  # radians by which friction between the rims turns the target aside
_UNEVEN = 0.15  # of the deceleration
_SPINNING = 0.3  # of it, for the striker afterwards
_LEAST_DECELERATION = 1.0  # mm/s²
_OUTLIER = 2.0  # standard deviations, past which a miss counts for less


@dataclass(frozen=True, slots=True, eq=False)
class Sightings:
    """Places of either coin, each with its standard error.

    `rows` is how far across the picture each lies from the target, as a share of its short side.
    """

    times: Floats
    places: Floats
    errors: Floats
    rows: Floats
    of_striker: Mask


@dataclass(frozen=True, slots=True)
class Collision:
    """At `time`, the striker is `apart` mm from the target, which lies at the `bearing` from it.

    The velocities, as complex numbers, are the striker's `before` and `after`, and the target's
    as it is `sent`. Each has its deceleration. A rolling shutter takes `readout` s for a frame.
    """

    time: float
    bearing: float
    apart: float
    before: complex
    after: complex
    sent: complex
    slowing_before: float
    slowing_after: float
    slowing_sent: float
    readout: float

    @property
    def normal(self) -> complex:
        return complex(math.cos(self.bearing), math.sin(self.bearing))

    @property
    def restitution(self) -> float:
        """The speed of parting over that of closing, along the line of centres."""
        closing = (self.before / self.normal).real
        return ((self.sent - self.after) / self.normal).real / max(closing, 1e-9)

    @property
    def momentum_lost(self) -> complex:
        """As a share of the striker's, along the line of centres and across it."""
        return (self.before - self.after - self.sent) / self.normal / abs(self.before)

    def target(self, times: Floats) -> Floats:
        return _points(_slid(self.sent, self.slowing_sent, times - self.time))

    def striker(self, times: Floats) -> Floats:
        early = np.minimum(times - self.time, 0)
        coming = self.before * early * (1 - self.slowing_before * early / 2 / abs(self.before))
        going = _slid(self.after, self.slowing_after, times - self.time)
        return _points(coming + going - self.apart * self.normal)

    def misses(self, seen: Sightings) -> Floats:
        """A row (x, y) for each sighting, in its standard errors."""
        times = seen.times + self.readout * seen.rows
        places = np.where(seen.of_striker[:, None], self.striker(times), self.target(times))
        return np.asarray((seen.places - places) / seen.errors[:, None])


def _slid(velocity: complex, slowing: float, times: Floats) -> NDArray[np.complex128]:
    speed, slowing = abs(velocity) + 1e-9, max(slowing, _LEAST_DECELERATION)
    times = np.clip(times, 0, speed / slowing)
    return np.asarray(velocity * times * (1 - slowing * times / 2 / speed))


def _points(places: NDArray[np.complex128]) -> Floats:
    return np.column_stack([places.real, places.imag])


def struck_by(launch: Collision, time: float, place: Floats) -> Collision:
    """The target's `launch`, with the one motion of the striker that passes this place then."""
    gone, elapsed = complex(*place) + launch.apart * launch.normal, time - launch.time
    way, slowing = gone / (abs(gone) + 1e-9), launch.slowing_sent
    if elapsed < 0:
        before = -way * (abs(gone) / -elapsed + slowing * elapsed / 2)
        return replace(launch, before=before, after=before - launch.sent)
    stopped = abs(gone) < slowing * elapsed**2 / 2
    speed = math.sqrt(2 * slowing * abs(gone))
    after = way * (speed if stopped else abs(gone) / elapsed + slowing * elapsed / 2)
    return replace(launch, before=after + launch.sent, after=after)


@dataclass(frozen=True, slots=True)
class Fit:
    """`error` is the restitution's standard error. `misfit`, about 1 if all is well, is the
    chi-squared `cost` for each degree of freedom.
    """

    hit: Collision
    error: float
    cost: float
    misfit: float


def fitted(guess: Collision, seen: Sightings, expected: Collision) -> Fit:
    """`expected` has the coins' diameter, the table's deceleration and the likely readout."""
    from scipy.optimize import approx_fprime, least_squares

    slowing = max(expected.slowing_sent, abs(expected.sent) ** 2 / (200 * expected.apart))

    def misses(terms: Floats) -> Floats:
        hit = _collision(terms)
        loose = (
            (hit.apart / expected.apart - 1) / _CONTACT,
            hit.momentum_lost.real / _MOMENTUM[0],
            hit.momentum_lost.imag / _MOMENTUM[1],
            np.angle(hit.sent / hit.normal) / _THROW,
            (hit.slowing_before - expected.slowing_sent) / (_UNEVEN * slowing),
            (hit.slowing_after - expected.slowing_sent) / (_SPINNING * slowing),
            (hit.slowing_sent - expected.slowing_sent) / (_UNEVEN * slowing),
            hit.readout / expected.readout - 1,
        )
        return np.concatenate([hit.misses(seen).ravel(), loose])

    best = least_squares(
        misses, _terms(guess), x_scale="jac", loss="soft_l1", f_scale=_OUTLIER, ftol=1e-4
    )
    hit = _collision(best.x)
    misfit = 2 * float(best.cost) / max(len(best.fun) - len(best.x), 1)
    slopes = approx_fprime(best.x, lambda terms: _collision(terms).restitution, 1e-6)
    error = float(np.linalg.norm(slopes @ np.linalg.pinv(best.jac)))
    return Fit(hit, error * math.sqrt(max(misfit, 1)), 2 * float(best.cost), misfit)


def _terms(hit: Collision) -> Floats:
    values = astuple(hit)
    return np.array([*values[:3], *np.array(values[3:6], complex).view(float), *values[6:]])


def _collision(terms: Floats) -> Collision:
    return Collision(*terms[:3].tolist(), *terms[3:9].view(complex).tolist(), *terms[9:].tolist())
