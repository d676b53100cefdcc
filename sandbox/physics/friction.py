"""Coulomb friction under a coin that slides and spins at once.

Each bit of the contact patch drags against its own slip, so the force and the torque depend
only on the ratio of the coin's speed to its rim's. Both are tabulated over that ratio.
"""

import numpy as np

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.model.table import Contact
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats
from sandbox.physics.layout import Disc, TableState, length

_KNOTS = 512
_POINTS_ON_RING = 512
_RINGS_IN_DISC = 128
_FORCE, _TORQUE = 0, 1
_MOST_LOST = 0.3  # the share of its motion that a coin may lose in one sub-step
_STOP_THRESHOLD = 0.01  # steps: a coin that would stop sooner than this has stopped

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


@inline_kernel
def braking_under(disc: Disc, table: TableState) -> float:
    """`Surface.braking` where a disc lies. No table brakes the pad of the finger."""
    return 0.0 if disc.is_pad else table.braking


@inline_kernel
def holding_under(disc: Disc, table: TableState) -> float:
    """`Surface.holding` where a disc lies."""
    return 0.0 if disc.is_pad else table.holding


@inline_kernel
def _inertia_ratio(disc: Disc) -> float:
    """How much more a force at the rim slows the rim than it slows the centre."""
    return disc.mass * disc.radius * disc.radius / disc.moment


@kernel
def coast(
    disc: Disc, table: TableState, speed: float, rim: float, seconds: float
) -> tuple[float, float, float, float]:
    """Speed and rim speed after coasting for `seconds`, then the distance that each covered."""
    braking = braking_under(disc, table)
    if braking == 0:
        return speed, rim, speed * seconds, rim * seconds
    if rim == 0:
        sliding = min(seconds, speed / braking)
        after = speed - braking * seconds if sliding == seconds else 0.0
        return max(0.0, after), 0.0, (speed + after) / 2 * sliding, 0.0
    rim_braking = braking * _inertia_ratio(disc)
    slid = turned = 0.0
    while seconds > 0:
        if speed + rim <= _STOP_THRESHOLD * STEP * braking:
            return 0.0, 0.0, slid, turned
        span = min(seconds, _MOST_LOST * (speed + rim) / (braking + rim_braking))
        force, torque = drag(table.on_rim, disc.hole, speed, rim)
        midway = max(0.0, speed - braking * force * span / 2)
        rim_midway = max(0.0, rim - rim_braking * torque * span / 2)
        force, torque = drag(table.on_rim, disc.hole, midway, rim_midway)
        slid += midway * span
        turned += rim_midway * span
        speed = max(0.0, speed - braking * force * span)
        rim = max(0.0, rim - rim_braking * torque * span)
        seconds -= span
    return speed, rim, slid, turned


@kernel
def plan_coasting(disc: Disc, table: TableState) -> None:
    """Work out how a disc moves through the rest of the step if nothing touches it."""
    speed, rim = length(disc.vx, disc.vy), abs(disc.spin) * disc.radius
    # pymunk moves first and brakes second: a velocity of its own is already the step's mean.
    seconds = STEP / 2 if disc.staggered else STEP - disc.clock
    speed_after, rim_after, slid, turned = coast(disc, table, speed, rim, seconds)
    kept = speed_after / speed if speed > 0 else 0.0
    disc.end_vx, disc.end_vy = disc.vx * kept, disc.vy * kept
    disc.end_spin = disc.spin * rim_after / rim if rim > 0 else 0.0
    mean = mean_spin = 1.0
    if not disc.staggered:
        mean = slid / seconds / speed if speed > 0 else 0.0
        mean_spin = turned / seconds / rim if rim > 0 else 0.0
    disc.mean_vx, disc.mean_vy = disc.vx * mean, disc.vy * mean
    disc.mean_spin = disc.spin * mean_spin


@kernel
def coast_to(disc: Disc, table: TableState, time: float) -> None:
    """Move a disc on to `time` within the step, as if nothing touched it."""
    since, speed, rim = time - disc.clock, length(disc.vx, disc.vy), abs(disc.spin) * disc.radius
    if disc.staggered:
        after, rim_after, slid, turned = speed, rim, speed * since, rim * since
    else:
        after, rim_after, slid, turned = coast(disc, table, speed, rim, since)
    if speed > 0:
        disc.x, disc.y = disc.x + disc.vx * slid / speed, disc.y + disc.vy * slid / speed
        disc.vx, disc.vy = disc.vx * after / speed, disc.vy * after / speed
    if rim > 0:
        disc.angle, disc.spin = disc.angle + disc.spin * turned / rim, disc.spin * rim_after / rim
    disc.clock = time


@kernel
def joint_limits(disc: Disc, table: TableState) -> tuple[float, float]:
    """The most force and torque that the table can put on a coin during the next step."""
    speed, rim = length(disc.mean_vx, disc.mean_vy), abs(disc.mean_spin) * disc.radius
    speed, rim, _, _ = coast(disc, table, speed, rim, STEP / 2)
    if disc.stuck or speed + rim == 0:
        force, torque = 1.0, drag(table.on_rim, disc.hole, 0.0, 1.0)[_TORQUE]
    else:
        force, torque = drag(table.on_rim, disc.hole, speed, rim)
    most = disc.mass * (holding_under(disc, table) if disc.stuck else braking_under(disc, table))
    # After an impact, the mean velocity is of a later moment and has less braking still to come.
    most *= 1 - disc.clock / (2 * STEP)
    return most * force, most * torque * disc.radius
