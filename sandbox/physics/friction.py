"""Coulomb friction under a coin that slides and spins at once.

Each bit of the contact patch drags against its own slip, so the force and the torque depend
only on the ratio of the coin's speed to its rim's. Both are tabulated over that ratio.
"""

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.model.table import Contact
from sandbox.model.trace import Floats

_KNOTS = 512
_POINTS_ON_RING = 512
_RINGS_IN_DISC = 128
_FORCE, _TORQUE = 0, 1

# speed / (speed + rim speed) at each knot
_SHARES = np.linspace(0.0, 1.0, _KNOTS + 1)


def _ring_law() -> Floats:
    """Force / µmg and torque / µmgR on a thin ring, at each knot."""
    sines = np.cos((np.arange(_POINTS_ON_RING) + 0.5) * np.pi / _POINTS_ON_RING)
    speed, rim = _SHARES[:, None], 1 - _SHARES[:, None]
    slip = np.sqrt(speed**2 + rim**2 - 2 * speed * rim * sines)
    force, torque = (speed - rim * sines) / slip, (rim - speed * sines) / slip
    return _rounded(np.column_stack([force.mean(axis=1), torque.mean(axis=1)]))


def _disc_law(ring: Floats) -> Floats:
    """The same for a full disc, as a sum of rings weighted by their area."""
    radii = (np.arange(_RINGS_IN_DISC) + 0.5) / _RINGS_IN_DISC
    areas = 2 * radii / _RINGS_IN_DISC
    shares = _SHARES[:, None] / (_SHARES[:, None] + (1 - _SHARES[:, None]) * radii)
    force = np.interp(shares, _SHARES, ring[:, _FORCE]) * areas
    torque = np.interp(shares, _SHARES, ring[:, _TORQUE]) * areas * radii
    return _rounded(np.column_stack([force.sum(axis=1), torque.sum(axis=1)]))


def _rounded(law: Floats) -> Floats:
    """Without rounding noise: it differs between machines, and a negative limit aborts pymunk."""
    return np.abs(law.round(9))


_RING = _ring_law()
_LAWS = np.stack([_disc_law(_RING), _RING])  # indexed by whether the coin rests on its rim


@kernel
def _look_up(on_rim: bool, speed: float, rim: float) -> tuple[float, float]:
    place = speed / (speed + rim) * _KNOTS
    knot = min(int(place), _KNOTS - 1)
    part, law = place - knot, 1 if on_rim else 0
    return (
        _LAWS[law, knot, _FORCE] * (1 - part) + _LAWS[law, knot + 1, _FORCE] * part,
        _LAWS[law, knot, _TORQUE] * (1 - part) + _LAWS[law, knot + 1, _TORQUE] * part,
    )


@kernel
def drag(on_rim: bool, hole: float, speed: float, rim: float) -> tuple[float, float]:
    """Force / µmg and torque / µmgR, for a speed and a rim speed that are not both zero."""
    force, torque = _look_up(on_rim, speed, rim)
    if on_rim or hole < 1e-6:
        return force, torque
    # A pierced disc is a whole one less the disc that would fill its hole.
    lost_force, lost_torque = _look_up(on_rim, speed, rim * hole)
    lost = hole * hole
    return (
        max(0.0, force - lost * lost_force) / (1 - lost),
        max(0.0, torque - lost * hole * lost_torque) / (1 - lost),
    )


def force_share(contact: Contact, speeds: Floats, rim_speeds: Floats, hole: float = 0.0) -> Floats:
    """The share of µmg that brakes a coin's slide: 1 with no spin, and less with it.

    `hole` is a share of the diameter.
    """
    on_rim = contact == Contact.RIM
    pairs = zip(np.abs(speeds).tolist(), np.abs(rim_speeds).tolist(), strict=True)
    return np.array(
        [drag(on_rim, hole, speed, rim)[_FORCE] if rim else 1.0 for speed, rim in pairs]
    )
