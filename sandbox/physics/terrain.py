"""The surfaces of a table as the kernels see them, and the friction on a coin across their edges.

Each ring of a coin's contact is cut exactly where it crosses an edge. Every bit of each arc then
drags against its own slip, with the friction of the surface that it lies on.
"""

import math
from typing import NamedTuple

import numpy as np

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.model.table import Contact, Patch, Surface, Table
from sandbox.model.trace import Floats
from sandbox.physics.layout import NONE, SIDES, Disc, TableLayer, TableState, length

_RINGS = 16  # in a `disc` contact
_LONGEST_ARC = math.pi / 4  # that one Gauss rule covers
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(3)
_CUTS_PER_LAYER = 2 * len(SIDES)
_NO_SHAPE = (0.0,) * 7 + (False,)


class TableDrag(NamedTuple):
    """The table's force on each gram of a coin, and its torque. The last two are means over the
    contact, of the `TableLayer` fields."""

    x: float
    y: float
    torque: float
    braking: float
    holding: float


def lay_surfaces(state: TableState, table: Table) -> None:
    """Write the table's slope, its own surface and its patches into `state`."""
    gravity = table.normal_gravity
    layers = [(*_NO_SHAPE, *_figures(table.surface, gravity))]
    for patch in table.patches:
        layers.append((*_shape(patch), *_figures(patch.surface_on(table.surface), gravity)))
    state.layer_count = len(layers)
    state.layers[: len(layers)] = layers
    state.pull_x, state.pull_y = pull = table.downhill_gravity
    state.pull, state.uneven = math.hypot(*pull), not table.is_plain


def _shape(patch: Patch) -> tuple[float, ...]:
    (width, height), angle = patch.size, math.radians(patch.angle)
    turn = math.cos(angle), math.sin(angle)
    return *patch.centre, *turn, width / 2, height / 2, patch.inner_diameter / 2, patch.is_round


def _figures(surface: Surface, gravity: float) -> tuple[float, ...]:
    braking, holding = surface.friction * gravity, surface.static_friction * gravity
    on_rim = surface.contact == Contact.RIM
    return braking, holding, surface.restitution, surface.coin_friction, on_rim


@kernel
def _distance_outside(layer: TableLayer, x: float, y: float) -> float:
    """To a patch's edge, negative inside it. Off a corner it is less than the true distance."""
    dx, dy = x - layer.x, y - layer.y
    if not layer.is_round:
        along, across = dx * layer.cos + dy * layer.sin, dy * layer.cos - dx * layer.sin
        return max(abs(along) - layer.half_width, abs(across) - layer.half_height)
    distance = length(dx, dy)
    in_hole = layer.inner_radius - distance if layer.inner_radius > 0 else -math.inf
    return max(distance - layer.half_width, in_hole)


@kernel
def layer_under(table: TableState, x: float, y: float, radius: float) -> int:
    """The layer that is on top all over a circle, or NONE if an edge may cross it."""
    for k in range(table.layer_count - 1, 0, -1):
        outside = _distance_outside(table.layers[k], x, y)
        if outside <= -radius:
            return k
        if outside < radius:
            return NONE
    return 0


@inline_kernel
def layer_at(table: TableState, x: float, y: float) -> TableLayer:
    layer: TableLayer = table.layers[layer_under(table, x, y, 0.0)]
    return layer


@kernel
def least_braking_near(table: TableState, x: float, y: float, radius: float) -> float:
    least = math.inf
    for k in range(table.layer_count - 1, 0, -1):
        outside = _distance_outside(table.layers[k], x, y)
        if outside < radius:
            least = min(least, table.layers[k].braking)
        if outside <= -radius:
            return least
    return float(min(least, table.layers[0].braking))


@kernel
def _add_cuts(cuts: Floats, count: int, bearing: float, cosine: float) -> int:
    """Insert in order the two angles, either side of `bearing`, at which an edge cuts a ring."""
    if not abs(cosine) < 1:
        return count
    for side in (-1.0, 1.0):
        cut, place = (bearing + side * math.acos(cosine)) % math.tau, count
        while place > 0 and cuts[place - 1] > cut:
            cuts[place] = cuts[place - 1]
            place -= 1
        cuts[place] = cut
        count += 1
    return count


@kernel
def _cut_ring(
    table: TableState, cuts: Floats, x: float, y: float, radius: float, start: float
) -> int:
    """List the angles past `start` that part a ring into arcs of one surface. Count them."""
    cuts[0], cuts[1], cuts[2], count = 0.0, math.pi, math.tau, 3
    for k in range(1, table.layer_count):
        layer = table.layers[k]
        if abs(_distance_outside(layer, x, y)) >= radius:
            continue
        dx, dy = layer.x - x, layer.y - y
        if layer.is_round:
            apart, bearing = length(dx, dy), math.atan2(dy, dx) - start
            for edge in (layer.half_width, layer.inner_radius):
                cosine = (radius * radius + apart * apart - edge * edge) / (2 * radius * apart)
                count = _add_cuts(cuts, count, bearing, cosine)
            continue
        for along, across in SIDES:
            nx, ny = along * layer.cos - across * layer.sin, along * layer.sin + across * layer.cos
            offset = (layer.half_width if along else layer.half_height) + dx * nx + dy * ny
            count = _add_cuts(cuts, count, math.atan2(ny, nx) - start, offset / radius)
    return count


@kernel
def drag_across(
    disc: Disc,
    table: TableState,
    place: tuple[float, float],
    motion: tuple[float, float, float],
    static: bool,
) -> TableDrag:
    """On a coin at `place` whose `motion` is (vx, vy, spin), by static or by sliding friction."""
    (x, y), (vx, vy, spin) = place, motion
    # The slip turns sharply where it is least, so an arc ends there.
    start = math.atan2(vx, -vy) if spin >= 0 else math.atan2(-vx, vy)
    cuts = np.empty(3 + _CUTS_PER_LAYER * table.layer_count)
    fx = fy = torque = braking = holding = total = 0.0
    on_rim = layer_at(table, x, y).on_rim
    for ring in range(1 if on_rim else _RINGS):
        share = 1.0 if on_rim else disc.hole + (1 - disc.hole) * (ring + 0.5) / _RINGS
        radius = disc.radius * share
        for k in range(_cut_ring(table, cuts, x, y, radius, start) - 1):
            first, arc = start + cuts[k], cuts[k + 1] - cuts[k]
            middle = first + arc / 2
            layer = layer_at(table, x + radius * math.cos(middle), y + radius * math.sin(middle))
            total += share * arc
            braking += share * arc * layer.braking
            holding += share * arc * layer.holding
            pieces = math.ceil(arc / _LONGEST_ARC)
            friction = layer.holding if static else layer.braking
            for piece in range(pieces):
                for node in range(len(_NODES)):
                    angle = first + arc * (piece + (1 + _NODES[node]) / 2) / pieces
                    arm_x, arm_y = radius * math.cos(angle), radius * math.sin(angle)
                    slip_x, slip_y = vx - spin * arm_y, vy + spin * arm_x
                    weight = share * arc / pieces * _WEIGHTS[node] / 2
                    part = friction * weight / max(length(slip_x, slip_y), 1e-100)
                    fx, fy = fx - part * slip_x, fy - part * slip_y
                    torque -= part * (arm_x * slip_y - arm_y * slip_x)
    return TableDrag(fx / total, fy / total, torque / total, braking / total, holding / total)
