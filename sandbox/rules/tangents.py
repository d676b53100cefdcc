"""The shortest ways among discs, from one start to any number of goals.

A shortest way runs straight along tangents and bends only round discs, so searching the tangents
finds one whenever one exists. Points are complex numbers here. Going round a disc anticlockwise and
going round it clockwise are two *lanes*, told apart by the sign of their radius. The start and the
goals are lanes of no radius.
"""

import cmath
import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Records, Struct, dtype_of
from sandbox.model.trace import Floats
from sandbox.rules.geometry import ROUNDING

Places = NDArray[np.complex128]

_BULGE = 0.02  # mm: how far the corners of a bend stand out from its disc
_LEGS_PER_LANE = 16  # for each goal: a first guess at the room that a search needs
_START = 0
_NO_LEG = -1


class Barriers(NamedTuple):
    """Discs in a box round the origin, and walls that shut gaps between them.

    `stops` has a row for each disc: the bearings at which its rim cannot be followed further, and
    then nan. `walls` has a row of two ends for each.
    """

    centres: Places
    radii: Floats
    stops: Floats
    walls: Places
    half_width: float
    half_height: float


class _Leg(Struct):
    """A free tangent, which joins `lane` with this `heading`."""

    lane: int
    heading: float
    length: float
    still_to_go: float
    best: float  # the shortest way found so far to its far end
    before: int  # the leg before it on that way


def shortest_ways(
    start: complex, goals: Sequence[complex], barriers: Barriers
) -> list[list[complex] | None]:
    """For each goal the corners of the shortest way, both ends included, or None for no way."""
    centres = np.concatenate([[start], goals, barriers.centres.repeat(2)])
    radii = np.concatenate([np.zeros(1 + len(goals)), np.outer(barriers.radii, [1, -1]).ravel()])
    legs = np.empty(min(_LEGS_PER_LANE * len(goals), len(centres)) * len(centres), dtype_of(_Leg))
    while not len(arrivals := _search(centres, radii, len(goals), barriers, legs)):
        legs = np.empty(2 * len(legs), dtype_of(_Leg))
    lane_of, before = legs["lane"], legs["before"]
    ways: list[list[complex] | None] = []
    for goal, leg in zip(goals, arrivals.tolist(), strict=True):
        lanes = []
        while leg != _NO_LEG:
            lanes.append(lane_of[leg])
            leg = before[leg]
        way = [_START, *reversed(lanes)]
        found = _corners(centres[way], radii[way]) if lanes else None
        ways.append([start, goal] if goal == start else found)
    return ways


def _corners(centres: Places, radii: Floats) -> list[complex]:
    """A way along these lanes as straight lines, which pass outside each bend and never cut it."""
    steps = centres[1:] - centres[:-1]
    headings = (np.angle(steps) - np.arcsin((radii[1:] - radii[:-1]) / abs(steps))).tolist()
    start, *bends, goal = centres.tolist()
    corners = [start]
    for centre, radius, into, out in zip(
        bends, radii[1:].tolist(), headings, headings[1:], strict=False
    ):
        sense = math.copysign(1, radius)
        turn = sense * (out - into) % math.tau
        turn = 0.0 if turn > math.tau - ROUNDING else turn  # along a row of equal discs
        count = max(1, math.ceil(turn / (2 * math.acos(1 / (1 + _BULGE / abs(radius))))))
        step = sense * turn / count
        corners += [
            centre - 1j * cmath.rect(radius / math.cos(step / 2), into + step * (k + 0.5))
            for k in range(count)
        ]
    return [*corners, goal]


@kernel
def misses_discs(start: complex, end: complex, centres: Places, radii: Floats) -> bool:
    """Whether the straight line cuts into none of the discs."""
    line = end - start
    squared = max(line.real**2 + line.imag**2, ROUNDING**2)
    for disc in range(len(centres)):
        offset = centres[disc] - start
        share = (offset.real * line.real + offset.imag * line.imag) / squared
        offset -= min(1.0, max(0.0, share)) * line
        if offset.real**2 + offset.imag**2 < (radii[disc] - ROUNDING) ** 2:
            return False
    return True


@kernel
def _parts(start: complex, end: complex, one: complex, other: complex) -> bool:
    """Whether `one` and `other` lie on opposite sides of the line through `start` and `end`."""
    back = (end - start).conjugate()
    return ((one - start) * back).imag * ((other - start) * back).imag < 0


@kernel
def _add_legs(
    centres: Places,
    radii: Floats,
    goals: int,
    barriers: Barriers,
    lane: int,
    legs: Records[_Leg],
    count: int,
) -> int:
    """Add to `count` legs the free tangents that leave a lane."""
    centre, radius = centres[lane], radii[lane]
    nearest = np.argsort(np.abs(barriers.centres - centre))  # which block most lines
    disc_centres, disc_radii = barriers.centres[nearest], barriers.radii[nearest]
    for other in range(1, len(centres)):
        apart = abs(centres[other] - centre)
        if apart <= abs(radii[other] - radius):
            continue
        sine = (radii[other] - radius) / apart
        ahead = (centres[other] - centre) / apart * complex(math.sqrt(1 - sine**2), -sine)
        start, end = centre - 1j * radius * ahead, centres[other] - 1j * radii[other] * ahead
        free = max(abs(start.real), abs(end.real)) <= barriers.half_width
        free &= max(abs(start.imag), abs(end.imag)) <= barriers.half_height
        if not (free and misses_discs(start, end, disc_centres, disc_radii)):
            continue
        for wall in range(len(barriers.walls)):
            first, second = barriers.walls[wall, 0], barriers.walls[wall, 1]
            free &= not (_parts(start, end, first, second) and _parts(first, second, start, end))
        if free:
            leg = legs[count]
            leg.lane, leg.heading, leg.length = other, cmath.phase(ahead), abs(end - start)
            leg.still_to_go = abs(centres[1] - end) if goals == 1 else 0.0
            leg.best, leg.before = math.inf, _NO_LEG
            count += 1
    return count


@kernel
def _widest_turn(stops: Floats, heading: float, sense: float) -> float:
    """A way may neither join nor leave the rim at a stop, or rounding would let it slip by."""
    bearing, widest = heading - sense * math.pi / 2, math.inf
    for stop in stops:
        if not math.isnan(stop):
            widest = min(widest, (sense * (stop - bearing) + ROUNDING) % math.tau)
    return widest - 2 * ROUNDING


@kernel
def _search(
    centres: Places, radii: Floats, goals: int, barriers: Barriers, legs: Records[_Leg]
) -> Array:
    """Dijkstra's search over the legs, or A* for one goal. Gives the last leg to each goal.

    It gives none at all if `legs` has too little room.
    """
    arrivals, unreached = np.full(goals, _NO_LEG), goals
    first_leg, last_leg = np.full(len(centres), _NO_LEG), np.full(len(centres), _NO_LEG)
    waiting, pushed, count = [(0.0, 0, _NO_LEG, 0.0)], 0, 0
    while waiting and unreached:
        _, _, came_by, so_far = heapq.heappop(waiting)
        lane, heading, widest = _START, 0.0, math.inf
        if came_by != _NO_LEG:
            lane, heading = legs[came_by].lane, legs[came_by].heading
            if legs[came_by].best < so_far:
                continue
        if 1 <= lane <= goals:
            if arrivals[lane - 1] == _NO_LEG:
                arrivals[lane - 1], unreached = came_by, unreached - 1
            continue
        if first_leg[lane] == _NO_LEG:
            if count + len(centres) > len(legs):
                return arrivals[:0]
            first_leg[lane] = count
            last_leg[lane] = count = _add_legs(centres, radii, goals, barriers, lane, legs, count)
        sense = math.copysign(1.0, radii[lane])
        if lane != _START:
            widest = _widest_turn(barriers.stops[(lane - goals - 1) // 2], heading, sense)
        for index in range(first_leg[lane], last_leg[lane]):
            leg = legs[index]
            turn = sense * (leg.heading - heading)
            turn += math.tau if turn < 0 else 0.0
            length = so_far + turn * abs(radii[lane]) + leg.length
            if turn < widest and length < leg.best - ROUNDING:
                leg.best, leg.before = length, came_by
                pushed += 1
                heapq.heappush(waiting, (length + leg.still_to_go, pushed, index, length))
    return arrivals
