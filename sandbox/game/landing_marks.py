"""The green marks of a coin's landing places: where each is drawn, and which one is pointed at.

An arc is drawn along the rim of the coin to touch, so it lies well short of the places that it
stands for. A notch is a ring round its place.
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc, Move
from sandbox.model.position import Position

_ARC_OFFSET = 6  # pixels from a coin's rim to the arc along it
_RING_RADIUS = 5  # pixels
_REACH = 7  # pixels from an arc, or from a ring's centre, within which the pointer is on it
_SIDE = 2  # pixels to each side of the way from a ring to its coin
_APRON = 5.5  # mm from a ring's centre towards its coins that count as the ring itself
_END_ROOM = 1.0  # mm kept from an arc's ends, where the coin would seem to touch a second one


def mark_line(arc: Arc, mover: Coin, scale: float) -> Arc:
    """The line that is drawn for these landing places, at a zoom of `scale` pixels a mm."""
    if arc.radius:
        return replace(arc, radius=arc.radius - mover.radius + _ARC_OFFSET / scale)
    return Arc(arc.centre, _RING_RADIUS / scale, 0, math.tau)


def landing_near(arc: Arc, place: Point) -> Point:
    """The landing place on `arc` that is nearest to `place`, and clear of the arc's ends."""
    if not arc.length or math.isclose(arc.length, math.tau):
        return arc.nearest(place)
    room = min(0.5, _END_ROOM / (arc.radius * arc.length))
    return arc.point(min(1 - room, max(room, arc.nearest_share(place))))


class LandingMarks:
    """The marks of the legal `slides` of `mover`, at a zoom of `scale` pixels a mm."""

    def __init__(
        self, position: Position, mover: Coin, slides: Sequence[Move], scale: float
    ) -> None:
        self._position, self._scale = position, scale
        self._marks = [
            (move, arc, mark_line(arc, mover, scale)) for move in slides for arc in move.arcs
        ]

    def at(self, place: Point, reach: float = 0.0) -> tuple[Move, float] | None:
        """The move whose mark is at `place`, and the mm from there to the middle of that mark.

        An arc takes in the strip between it and its coin, and any mark all within `reach` mm.
        """
        found, reach = [], max(reach, _REACH / self._scale)
        for move, arc, line in self._marks:
            miss = math.dist((line if arc.radius else arc).nearest(place), place)
            from_paint = miss if arc.radius else max(0.0, miss - line.radius)
            if miss <= reach or (
                not arc.radius and miss <= _APRON and self._is_between(place, move, arc)
            ):
                found.append((from_paint, miss, move, arc))
        if not found:
            return None
        _, miss, move, arc = min(found, key=lambda each: each[:2])
        return replace(move, at=landing_near(arc, place)), miss

    def in_notch(self, place: Point) -> Move | None:
        """The move whose ring has `place` between it and its coins."""
        rings = [
            replace(move, at=arc.centre)
            for move, arc, _ in self._marks
            if not arc.radius and self._is_between(place, move, arc)
        ]
        return min(rings, key=lambda move: math.dist(move.at or place, place), default=None)

    def _is_between(self, place: Point, move: Move, ring: Arc) -> bool:
        """Whether it is on the way from the ring to one of the coins, or among them all."""
        centres = ring.centre, *(self._position.coin(each).centre for each in move.touches)
        here, *coins = (complex(*centre) - complex(*place) for centre in centres)
        for coin in coins:
            along = -here / (coin - here)
            if 0 <= along.real <= 1 and abs(along.imag * (coin - here)) <= _SIDE / self._scale:
                return True
        bearings = sorted(map(cmath.phase, (here, *coins)))
        return all(b - a <= math.pi for a, b in pairwise([*bearings, bearings[0] + math.tau]))
