"""Which flicks bring a coin to a given place, if no other coin is in the way.

A fan of flicks is played through the physics, and their rest places are joined into a mesh. Each
triangle that covers a place gives one way of getting there: straight, off the rim or an obstacle,
across a patch or round a slope. So nothing here knows how coins slide or bounce.

A *launch* is a flick as a complex number: its direction, times the square of its speed. On a plain
table the way that a coin goes is in proportion to that, so a few triangles are exact.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sandbox.model import limits
from sandbox.model.coin import Coin, Face
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.model.trace import Floats
from sandbox.physics.shots import simulate_flicks
from sandbox.rules.screening import Places

_LONGEST = 1500.0  # mm: no hand stops a coin within the allowances from further away
_SHORTEST = 12.0  # mm: the innermost ring
_RANGE = 1.1  # of the table's diagonal
_BANK_RANGE = 1.6  # the same, where a bounce takes some of the speed
_PLAIN_MESH, _FINE_MESH = (8, 1), (48, 11)  # directions and rings
_CORRECTIONS = 2
_EDGE = 1e-9  # a place on the side of a triangle is inside it


@dataclass(frozen=True, slots=True, eq=False)
class Ways:
    """Each way ends at the place numbered `place`. Where it ends moves by `by_speed` for 1 mm/s
    more, which is also the direction in which it arrives, and by `by_angle` for a radian."""

    place: NDArray[np.intp]
    triangle: NDArray[np.intp]
    launch: Places
    by_speed: Places
    by_angle: Places


def has_banks(table: Table) -> bool:
    return table.has_rim or bool(table.obstacles)


def top_speed(table: Table) -> float:
    """mm/s. No harder flick is worth a try on this table."""
    return min(math.sqrt(_squared_speeds(table, _longest(table), 1)[0]), limits.MAX_SPEED)


def fan_of(table: Table, coin: Coin, offset: float = 0.0) -> "Fan":
    """Most coins lie still for most of a game, so fans are kept."""
    return _kept_fan(table, replace(coin, face=Face.HEADS), offset)


class Fan:
    """The flicks of one coin, all struck at the same `offset`."""

    def __init__(self, table: Table, coin: Coin, offset: float) -> None:
        self.offset, self._coin = offset, coin
        self._exact = table.is_plain and not has_banks(table)
        longest = _longest(table)
        self._alone = Position(table if table.has_rim else _widened(table, longest), (coin,))
        directions, rings = _PLAIN_MESH if self._exact else _FINE_MESH
        turns = np.exp(1j * np.linspace(0, math.tau, directions, endpoint=False))
        launches = np.outer([0, *_squared_speeds(table, longest, rings)], turns).ravel()
        corners = _triangles(directions, rings)
        launches, rests = launches[corners], self._rests(launches)[corners]
        areas = _cross(rests[1] - rests[0], rests[2] - rests[0])
        real = abs(areas) > _EDGE
        self._launch, self._launch_sides = launches[0, real], (launches[1:] - launches[0])[:, real]
        self._rest, self._rest_sides = rests[0, real], (rests[1:] - rests[0])[:, real]

    def ways_to(self, places: Places) -> Ways:
        first, second = _shares(places[:, None] - self._rest, self._rest_sides)
        inside = (first >= -_EDGE) & (second >= -_EDGE) & (first + second <= 1 + _EDGE)
        place, triangle = np.nonzero(inside)
        rest_sides, launch_sides = self._rest_sides[:, triangle], self._launch_sides[:, triangle]
        launch = self._launch[triangle] + first[inside] * launch_sides[0]
        launch += second[inside] * launch_sides[1]
        faster = 2 * np.sqrt(abs(launch)) * np.exp(1j * np.angle(launch))
        by_speed = _mapped(faster, launch_sides, rest_sides)
        by_angle = _mapped(1j * launch, launch_sides, rest_sides)
        return Ways(place, triangle, launch, by_speed, by_angle)

    def flicks_for(self, ways: Ways, chosen: NDArray[np.intp], places: Places) -> Floats:
        """Rows (speed, angle, offset) for some of the ways, corrected by Newton's method."""
        launch, triangle = ways.launch[chosen], ways.triangle[chosen]
        sides = self._rest_sides[:, triangle], self._launch_sides[:, triangle]
        for _ in range(0 if self._exact or not len(chosen) else _CORRECTIONS):
            launch = launch + _mapped(places[ways.place[chosen]] - self._rests(launch), *sides)
        return self._flicks(launch)

    def _flicks(self, launches: Places) -> Floats:
        speeds = np.minimum(np.sqrt(abs(launches)), limits.MAX_SPEED)
        return np.column_stack([speeds, np.angle(launches), np.full(len(speeds), self.offset)])

    def _rests(self, launches: Places) -> Places:
        rests = simulate_flicks(self._alone, self._coin.id, *self._flicks(launches).T)
        return np.asarray(rests.x[:, 0] + 1j * rests.y[:, 0], np.complex128)


_kept_fan = lru_cache(maxsize=256)(Fan)


def _longest(table: Table) -> float:
    reach = _BANK_RANGE if has_banks(table) else _RANGE
    return min(_LONGEST, reach * math.hypot(table.width, table.height))


def _widened(table: Table, by: float) -> Table:
    """A coin that falls has no rest place, which would tear the mesh near an open edge."""
    width, height = (min(limits.MAX_TABLE_SIDE, s + 2.5 * by) for s in (table.width, table.height))
    return replace(table, width=width, height=height)


def _squared_speeds(table: Table, longest: float, rings: int) -> Floats:
    """They only have to span the table, from its roughest part to its smoothest."""
    brakings = [table.surface.braking, *(patch.surface.braking for patch in table.patches)]
    most = 2 * longest * (max(brakings) + math.hypot(*table.downhill_gravity))
    least = max(2 * _SHORTEST * min(brakings), most / 1000)
    return np.geomspace(most, least, rings)[::-1] if most else np.zeros(rings)


def _triangles(directions: int, rings: int) -> NDArray[np.intp]:
    """The three corners of each, among the points of a ring of no size and `rings` more."""
    ring, direction = np.divmod(np.arange(rings * directions), directions)
    inner, beside = ring * directions + direction, ring * directions + (direction + 1) % directions
    outer, diagonal = inner + directions, beside + directions
    return np.hstack([[inner, outer, diagonal], [inner, diagonal, beside]])


def _cross(one: Places, other: Places) -> Floats:
    return one.real * other.imag - one.imag * other.real


def _shares(way: Places, sides: Places) -> tuple[Floats, Floats]:
    """How much of each of a triangle's two sides makes up `way`."""
    area = _cross(sides[0], sides[1])
    return _cross(way, sides[1]) / area, _cross(sides[0], way) / area


def _mapped(way: Places, sides: Places, other_sides: Places) -> Places:
    """The same way, in the matching triangle of the other mesh."""
    first, second = _shares(way, sides)
    return np.asarray(first * other_sides[0] + second * other_sides[1], np.complex128)
