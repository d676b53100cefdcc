"""How a coin moves within one step under the table's friction and slope alone.

On a plain, level table it keeps its direction, so only two speeds change. Elsewhere its path may
curve, and its whole motion is integrated.
"""

import math

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.model.tolerances import STEP
from sandbox.physics.friction import drag
from sandbox.physics.layout import NONE, Disc, TableState, length, place_at
from sandbox.physics.terrain import TableDrag, drag_across, layer_at, layer_under

_MOST_LOST = 0.3  # the share of its motion that a coin may lose in one sub-step
_STOP_THRESHOLD = 0.01  # steps: a coin that would stop sooner than this has stopped
_EDGE_STRIDE = 1 / 16  # radii: the longest sub-step across an edge
_STEERED_STEPS = 4  # a jointed coin that would stop sooner than this is not turned by an edge

Motion = tuple[float, float, float]
"""(vx, vy, spin), or how far those have carried a coin."""


@inline_kernel
def is_moving(disc: Disc) -> bool:
    return disc.vx != 0 or disc.vy != 0 or disc.spin != 0


@inline_kernel
def _inertia_ratio(disc: Disc) -> float:
    """How much more a force at the rim slows the rim than it slows the centre."""
    return disc.mass * disc.radius * disc.radius / disc.moment


@kernel
def _coast(
    disc: Disc, speed: float, rim: float, seconds: float
) -> tuple[float, float, float, float]:
    """Speed and rim speed after `seconds` on one level surface, then the distance of each."""
    braking = disc.braking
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
        force, torque = drag(disc.on_rim, disc.hole, speed, rim)
        midway = max(0.0, speed - braking * force * span / 2)
        rim_midway = max(0.0, rim - rim_braking * torque * span / 2)
        force, torque = drag(disc.on_rim, disc.hole, midway, rim_midway)
        slid += midway * span
        turned += rim_midway * span
        speed = max(0.0, speed - braking * force * span)
        rim = max(0.0, rim - rim_braking * torque * span)
        seconds -= span
    return speed, rim, slid, turned


@kernel
def _even_drag(disc: Disc, on_rim: bool, friction: float, motion: Motion) -> Motion:
    """The force on each gram, and the torque, of a surface that is the same all under a coin."""
    vx, vy, spin = motion
    speed, rim = length(vx, vy), abs(spin) * disc.radius
    if speed + rim == 0:
        return 0.0, 0.0, 0.0
    force, torque = drag(on_rim, disc.hole, speed, rim)
    slowing = friction * force / speed if speed > 0 else 0.0
    return -slowing * vx, -slowing * vy, -math.copysign(friction * torque * disc.radius, spin)


@kernel
def drag_on(disc: Disc, table: TableState, x: float, y: float, motion: Motion) -> TableDrag:
    """The table's friction on a coin that has this place and motion."""
    # On a slope, what a solve leaves over must not start a slide that sliding friction cannot stop.
    static = disc.stuck and not disc.slips and table.pull > 0
    index = layer_under(table, x, y, disc.radius)
    if index == NONE:
        return drag_across(disc, table, (x, y), motion, static)
    layer = table.layers[index]
    friction = layer.holding if static else layer.braking
    fx, fy, torque = _even_drag(disc, layer.on_rim, friction, motion)
    return TableDrag(fx, fy, torque, layer.braking, layer.holding)


@kernel
def feel_surface(disc: Disc, table: TableState) -> None:
    """Note what a coin lies on, and whether that could hold it at rest."""
    under = drag_on(disc, table, disc.x, disc.y, (0.0, 0.0, 0.0))
    disc.braking, disc.slips = under.braking, table.pull > under.holding
    disc.holding, disc.on_rim = under.holding, layer_at(table, disc.x, disc.y).on_rim


@inline_kernel
def _sped_up(
    disc: Disc, table: TableState, motion: Motion, under: TableDrag, seconds: float
) -> Motion:
    return (
        motion[0] + (under.x + table.pull_x) * seconds,
        motion[1] + (under.y + table.pull_y) * seconds,
        motion[2] + under.torque * disc.mass / disc.moment * seconds,
    )


@kernel
def _glide(disc: Disc, table: TableState, motion: Motion, seconds: float) -> tuple[Motion, Motion]:
    """A coin's motion after `seconds` among patches or on a slope, and how far it has come."""
    dx = dy = turned = 0.0
    while seconds > 0:
        (vx, vy, spin), x, y = motion, disc.x + dx, disc.y + dy
        speed, rim = length(vx, vy), abs(spin) * disc.radius
        under = drag_on(disc, table, x, y, motion)
        friction = max(under.braking, length(under.x, under.y))
        if speed + rim <= _STOP_THRESHOLD * STEP * (friction + table.pull):
            if table.pull <= under.holding:
                return (0.0, 0.0, 0.0), (dx, dy, turned)
            # It cannot rest here, so it sets off straight downhill.
            down_x, down_y = table.pull_x / table.pull, table.pull_y / table.pull
            before = max(0.0, vx * down_x + vy * down_y)
            after = before + (table.pull - under.braking) * seconds
            slid = (before + after) / 2 * seconds
            way = dx + slid * down_x, dy + slid * down_y, turned
            return (after * down_x, after * down_y, 0.0), way
        quickest = friction * (1 + _inertia_ratio(disc)) + table.pull
        span = min(seconds, _MOST_LOST * (speed + rim) / quickest)
        if layer_under(table, x, y, disc.radius + speed * span) == NONE:
            span = min(span, _EDGE_STRIDE * disc.radius / speed)
        midway = _sped_up(disc, table, motion, under, span / 2)
        under = drag_on(disc, table, x + vx * span / 2, y + vy * span / 2, midway)
        motion = _sped_up(disc, table, motion, under, span)
        dx, dy = dx + (vx + motion[0]) / 2 * span, dy + (vy + motion[1]) / 2 * span
        turned += (spin + motion[2]) / 2 * span
        seconds -= span
    return motion, (dx, dy, turned)


@kernel
def _plan_gliding(disc: Disc, table: TableState) -> None:
    feel_surface(disc, table)
    if disc.staggered:
        mean = end = disc.solved_vx, disc.solved_vy, disc.solved_spin
        if is_moving(disc):
            end = _glide(disc, table, mean, STEP / 2)[0]
    else:
        seconds = STEP - disc.clock
        end, way = _glide(disc, table, (disc.vx, disc.vy, disc.spin), seconds)
        mean = way[0] / seconds, way[1] / seconds, way[2] / seconds
    disc.mean_vx, disc.mean_vy, disc.mean_spin = mean
    disc.end_vx, disc.end_vy, disc.end_spin = end
    table.top_speed = max(table.top_speed, length(mean[0], mean[1]))


@kernel
def plan_coasting(disc: Disc, table: TableState) -> None:
    """Work out how a disc moves through the rest of the step if nothing touches it."""
    speed, rim = length(disc.vx, disc.vy), abs(disc.spin) * disc.radius
    table.top_speed = max(table.top_speed, speed)
    if table.uneven and not disc.is_pad:
        _plan_gliding(disc, table)
        return
    # pymunk moves first and brakes second: a velocity of its own is already the step's mean.
    seconds = STEP / 2 if disc.staggered else STEP - disc.clock
    speed_after, rim_after, slid, turned = _coast(disc, speed, rim, seconds)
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
    disc.clock = time
    if disc.staggered:
        way = disc.mean_vx * since, disc.mean_vy * since, disc.mean_spin * since
    elif table.uneven and not disc.is_pad:
        motion, way = _glide(disc, table, (disc.vx, disc.vy, disc.spin), since)
        disc.vx, disc.vy, disc.spin = motion
    else:
        after, rim_after, slid, turned = _coast(disc, speed, rim, since)
        speed, rim = speed or 1.0, rim or 1.0
        way = disc.vx * slid / speed, disc.vy * slid / speed, disc.spin * turned / rim
        disc.vx, disc.vy = disc.vx * after / speed, disc.vy * after / speed
        disc.spin = disc.spin * rim_after / rim
    disc.x, disc.y, disc.angle = disc.x + way[0], disc.y + way[1], disc.angle + way[2]


@kernel
def advance(disc: Disc, table: TableState, time: float) -> None:
    """Move a disc on to `time` along its planned way, with the speed that it has by then.

    Friction and the slope each change its energy in proportion to the distance.
    """
    since = time - disc.clock
    share = since / (STEP - disc.clock)
    disc.x, disc.y = place_at(disc, time)
    disc.angle += disc.mean_spin * since
    disc.clock = time
    if table.uneven and not (disc.staggered and disc.held):
        disc.vx, disc.vy = _part_way(disc.vx, disc.vy, disc.end_vx, disc.end_vy, share)
        disc.spin = _part_way(disc.spin, 0.0, disc.end_spin, 0.0, share)[0]
    elif not disc.staggered:
        kept = _speed_kept(length(disc.vx, disc.vy), length(disc.end_vx, disc.end_vy), share)
        disc.vx, disc.vy = disc.vx * kept, disc.vy * kept
        disc.spin *= _speed_kept(abs(disc.spin), abs(disc.end_spin), share)


@kernel
def _speed_kept(speed: float, end_speed: float, share: float) -> float:
    return math.sqrt(1 - share * (1 - (end_speed / speed) ** 2)) if speed > 0 else 1.0


@kernel
def _part_way(
    vx: float, vy: float, end_vx: float, end_vy: float, share: float
) -> tuple[float, float]:
    """A velocity that has turned by `share` of the way, and changed its square by as much."""
    square = (1 - share) * (vx * vx + vy * vy) + share * (end_vx * end_vx + end_vy * end_vy)
    vx, vy = vx + share * (end_vx - vx), vy + share * (end_vy - vy)
    scale = math.sqrt(square) / length(vx, vy) if vx != 0 or vy != 0 else 0.0
    return vx * scale, vy * scale


@kernel
def joint_limits(disc: Disc, table: TableState) -> tuple[float, float]:
    """The most force and torque that the table can put on a coin during the next step."""
    speed, rim = length(disc.mean_vx, disc.mean_vy), abs(disc.mean_spin) * disc.radius
    speed, rim, _, _ = _coast(disc, speed, rim, STEP / 2)
    if disc.stuck or speed + rim == 0:
        force, torque = 1.0, drag(disc.on_rim, disc.hole, 0.0, 1.0)[1]
    else:
        force, torque = drag(disc.on_rim, disc.hole, speed, rim)
    most = disc.mass * (disc.holding if disc.stuck else disc.braking)
    # After an impact, the mean velocity is of a later moment and has less braking still to come.
    # But pymunk gives the pull of a slope for a whole step, and the two must be weighed alike.
    if table.pull == 0:
        most *= 1 - disc.clock / (2 * STEP)
    return most * force, most * torque * disc.radius


@kernel
def edge_steering(disc: Disc, table: TableState) -> Motion:
    """The force (x, y) and torque that turn a coin across an edge. Joints can only brake it."""
    motion = disc.mean_vx, disc.mean_vy, disc.mean_spin
    x, y = place_at(disc, STEP)
    going = length(disc.mean_vx, disc.mean_vy) + abs(disc.mean_spin) * disc.radius
    slow = disc.stuck or going <= _STEERED_STEPS * STEP * disc.braking
    if slow or layer_under(table, x, y, disc.radius) != NONE:
        return 0.0, 0.0, 0.0
    under = drag_on(disc, table, x, y, motion)
    fx, fy, torque = _even_drag(disc, disc.on_rim, disc.braking, motion)
    return (
        disc.mass * (under.x - fx),
        disc.mass * (under.y - fy),
        disc.mass * (under.torque - torque),
    )


@kernel
def report_solved(disc: Disc, table: TableState) -> None:
    """Set a jointed coin's velocity back from pymunk's, by the half step that it is ahead.

    Else a coin that speeds up downhill would show energy that it has yet to gain. A change that is
    more than the table could make came from a contact, and is over already.
    """
    most = (table.pull + disc.braking) * STEP
    dx, dy, turn = disc.vx - disc.mean_vx, disc.vy - disc.mean_vy, disc.spin - disc.mean_spin
    half = 0.5 * min(1.0, most / max(length(dx, dy), 1e-100))
    disc.vx, disc.vy, disc.spin = disc.vx - half * dx, disc.vy - half * dy, disc.spin - half * turn
