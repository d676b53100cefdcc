"""The shortest way for a point among discs: straight along tangents and round their rims.

A shortest way bends only round discs, so searching the tangents finds one whenever one exists.
Points are complex numbers here. Going round a disc anticlockwise and going round it clockwise are
two *lanes*, told apart by the sign of their radius.
"""

import cmath
import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.compiled import kernel
from sandbox.model.trace import Floats
from sandbox.rules.geometry import ROUNDING

Places = NDArray[np.complex128]

_BULGE = 0.02  # mm: how far the corners of a bend stand out from its disc
_START, _GOAL = 0, 1  # lanes of no radius


@dataclass(frozen=True, slots=True)
class Obstacles:
    """Discs in a box round the origin, and walls that shut gaps between them.

    `stops` holds for each disc the bearings at which its rim cannot be followed further.
    """

    centres: Places
    radii: Floats
    stops: Sequence[Sequence[float]]
    walls: Sequence[tuple[complex, complex]]
    half_width: float
    half_height: float

    def allow(self, starts: Places, ends: Places) -> NDArray[np.bool_]:
        """Which of these straight lines are free."""
        free = self._hold(starts) & self._hold(ends)
        free &= miss_discs(starts, ends, self.centres, self.radii)
        for first, second in self.walls:
            free &= ~(_part(starts, ends, first, second) & _part(first, second, starts, ends))
        return free

    def _hold(self, places: Places) -> NDArray[np.bool_]:
        return (abs(places.real) <= self.half_width) & (abs(places.imag) <= self.half_height)


@kernel
def miss_discs(starts: Places, ends: Places, centres: Places, radii: Floats) -> NDArray[np.bool_]:
    """Which of the straight lines cut into none of the discs."""
    misses = np.empty(len(starts), np.bool_)
    for index in range(len(starts)):
        line = ends[index] - starts[index]
        squared = max(line.real**2 + line.imag**2, ROUNDING**2)
        misses[index] = True
        for disc in range(len(centres)):
            offset = centres[disc] - starts[index]
            share = (offset.real * line.real + offset.imag * line.imag) / squared
            offset -= min(1.0, max(0.0, share)) * line
            if offset.real**2 + offset.imag**2 < (radii[disc] - ROUNDING) ** 2:
                misses[index] = False
                break
    return misses


def _part(
    start: Places | complex, end: Places | complex, one: Places | complex, other: Places | complex
) -> NDArray[np.bool_]:
    """Whether `one` and `other` lie on opposite sides of the line through `start` and `end`."""
    back = np.conj(end - start)
    parted: NDArray[np.bool_] = np.imag((one - start) * back) * np.imag((other - start) * back) < 0
    return parted


@dataclass(frozen=True, slots=True)
class _Exits:
    """The free tangents from one lane: where to, in which direction, and how long."""

    lanes: NDArray[np.intp]
    headings: Floats
    lengths: Floats
    still_to_go: Floats
    best: Floats  # the shortest way found so far to the far end of each


@dataclass(frozen=True, slots=True)
class _Leg:
    """A way that has just joined `lane` along a tangent with this `heading`."""

    lane: int
    heading: float
    length: float
    before: "_Leg | None"


class _Search:
    def __init__(self, start: complex, goal: complex, obstacles: Obstacles) -> None:
        self._obstacles = obstacles
        self._centres = np.concatenate([[start, goal], obstacles.centres.repeat(2)])
        self._radii = np.concatenate([[0, 0], np.outer(obstacles.radii, [1, -1]).ravel()])
        self._exits: dict[int, _Exits] = {}

    def run(self) -> list[complex] | None:
        waiting: list[tuple[float, int, _Exits | None, int, _Leg]] = []
        waiting.append((0.0, 0, None, 0, _Leg(_START, 0.0, 0.0, None)))
        pushed = 0
        while waiting:
            _, _, came_by, slot, leg = heapq.heappop(waiting)
            if leg.lane == _GOAL:
                return self._corners(leg)
            if came_by is not None and came_by.best[slot] < leg.length:
                continue
            exits = self._exits_from(leg.lane)
            lengths = leg.length + self._ways_round(leg, exits.headings) + exits.lengths
            for slot in np.flatnonzero(lengths < exits.best - ROUNDING).tolist():
                exits.best[slot] = length = lengths[slot]
                onward = _Leg(int(exits.lanes[slot]), exits.headings[slot], length, leg)
                pushed += 1
                heapq.heappush(
                    waiting, (length + exits.still_to_go[slot], pushed, exits, slot, onward)
                )
        return None

    def _exits_from(self, lane: int) -> _Exits:
        if lane not in self._exits:
            centre, radius = self._centres[lane], self._radii[lane]
            apart = abs(self._centres - centre)
            lanes = np.flatnonzero(apart > abs(self._radii - radius))
            lanes = lanes[lanes != _START]
            centres, radii = self._centres[lanes], self._radii[lanes]
            headings = np.angle(centres - centre) - np.arcsin((radii - radius) / apart[lanes])
            right = -1j * np.exp(1j * headings)
            starts, ends = centre + radius * right, centres + radii * right
            free = self._obstacles.allow(starts, ends)
            self._exits[lane] = _Exits(
                lanes[free],
                headings[free],
                abs(ends - starts)[free],
                abs(self._centres[_GOAL] - ends[free]),
                np.full(free.sum(), math.inf),
            )
        return self._exits[lane]

    def _ways_round(self, leg: _Leg, headings: Floats) -> Floats:
        """The length of rim to follow until the way has each heading; inf past a stop."""
        if leg.lane == _START:
            return np.zeros(len(headings))
        radius = self._radii[leg.lane]
        sense = math.copysign(1, radius)
        bearing = leg.heading - sense * math.pi / 2
        stops = self._obstacles.stops[leg.lane // 2 - 1]
        limit = min((sense * (stop - bearing) % math.tau for stop in stops), default=math.inf)
        turns = sense * (headings - leg.heading) % math.tau
        return np.where(turns < limit, turns * abs(radius), math.inf)

    def _corners(self, last: _Leg) -> list[complex]:
        """The way as straight lines, which pass outside each bend and never cut it."""
        corners = [complex(self._centres[_GOAL])]
        while (leg := last.before) is not None and leg.lane != _START:
            centre, radius = complex(self._centres[leg.lane]), float(self._radii[leg.lane])
            sense = math.copysign(1, radius)
            turn = sense * (last.heading - leg.heading) % math.tau
            count = max(1, math.ceil(turn / (2 * math.acos(1 / (1 + _BULGE / abs(radius))))))
            step = sense * turn / count
            corners += [
                centre
                - 1j * cmath.rect(radius / math.cos(step / 2), leg.heading + step * (k + 0.5))
                for k in reversed(range(count))
            ]
            last = leg
        return [complex(self._centres[_START]), *reversed(corners)]


def shortest_route(start: complex, goal: complex, obstacles: Obstacles) -> list[complex] | None:
    """The corners of the shortest way, both ends included, or None if there is no way."""
    return [start, goal] if start == goal else _Search(start, goal, obstacles).run()
