"""Drags that end on a green mark. They are aimed by what the window draws, not by the hit test."""

import cmath
import math
from dataclasses import dataclass
from functools import cache

from sandbox.art.palette import MINT
from sandbox.art.view import View
from sandbox.model.coin import Point
from sandbox.model.move import Arc, Move
from sandbox.model.position import Position
from sandbox.presenters.marks import landing
from sandbox.window.layer import Layer
from sandbox.window.marker import Marker

_WIDEST_GRIP = 0.8  # of the coin's radius
_NEAR = 3.0  # mm by which a coin may miss the place that it was dropped at


@dataclass(frozen=True)
class Drop:
    """A straight drag from `start` to `end`, which is meant to play `move`."""

    position: Position
    move: Move
    start: Point
    end: Point
    landing: Point

    def outcome(self, verdict):
        if verdict is None or verdict.foul:
            return "foul" if verdict else "no turn"
        if (verdict.coin, verdict.touches) != (self.move.coin, self.move.touches):
            return "another move"
        coin = verdict.position.coin(verdict.coin)
        reach = max(coin.radius, math.dist(self.landing, self.end)) + _NEAR
        return "meant" if math.dist(coin.centre, self.end) <= reach else "another place"


class _GreenLines(Layer):
    def __init__(self):
        super().__init__(1)
        self.lines = []

    def ring(self, centre, radius, width, colour, alpha=1.0, *, start, length, **_):
        if colour == MINT:
            self.lines.append((centre, radius, width, start, length))


@cache
def _drawn(mover, arc, scale):
    """The middle of the green line that the window draws for `arc`, and its width, in mm."""
    layer, view = _GreenLines(), View((0, 0), scale, (1000, 1000))
    Marker(layer, view).draw([landing(mover, arc)])
    ((centre, radius, width, start, length),) = layer.lines
    return Arc(view.to_table(centre), radius / scale, start, length), width / scale


def _pick(position, moves, rng):
    """One of the marks of one of the coins, and a place to take hold of that coin."""
    mover = position.coin(rng.choice(sorted({move.coin for move in moves})))
    marks = [(move, arc) for move in moves if move.coin == mover.id for arc in move.arcs]
    grip = cmath.rect(mover.radius * rng.uniform(0, _WIDEST_GRIP), rng.uniform(0, math.tau))
    return mover, *rng.choice(marks), grip


def _point(place):
    return place.real, place.imag


def on_a_mark(position, moves, scale, rng):
    """The pointer ends anywhere on a green line, or inside a ring."""
    mover, move, arc, grip = _pick(position, moves, rng)
    line, width = _drawn(mover, arc, scale)
    inner = line.radius - width / 2 if arc.radius else 0
    radius = rng.uniform(inner, line.radius + width / 2)
    end = Arc(line.centre, radius, line.start, line.length).point(rng.random())
    return Drop(position, move, _point(complex(*mover.centre) + grip), end, arc.nearest(end))


def between_mark_and_coin(position, moves, scale, rng):
    """The pointer ends on the bare table between a mark and its coin, and nearest to that mark."""
    while True:
        mover, move, arc, grip = _pick(position, moves, rng)
        line, _ = _drawn(mover, arc, scale)
        outer = complex(*(line.point(rng.random()) if arc.radius else line.centre))
        coin = position.coin(rng.choice(move.touches))
        outwards = outer - complex(*coin.centre)
        end = _point(outer - rng.random() * outwards * (1 - coin.radius / abs(outwards)))
        lines = [
            _drawn(mover, a, scale)[0] for each in moves if each.coin == mover.id for a in each.arcs
        ]
        if min(lines, key=lambda each: math.dist(each.nearest(end), end)) == line:
            start = _point(complex(*mover.centre) + grip)
            return Drop(position, move, start, end, arc.nearest(end))


def coin_on_its_place(position, moves, scale, rng):
    """The coin is taken to where it would lie, wherever that leaves the pointer."""
    mover, move, arc, grip = _pick(position, moves, rng)
    landing = arc.point()
    start, end = (_point(complex(*place) + grip) for place in (mover.centre, landing))
    return Drop(position, move, start, end, landing)


def draw_drop(aim, position, moves, scale, room, rng):
    """One of `aim`'s drops: if the table has any, one longer than the `room` pixels of a click."""
    for _ in range(100):
        drop = aim(position, moves, scale, rng)
        if math.dist(drop.start, drop.end) * scale > room:
            break
    return drop
