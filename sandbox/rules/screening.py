"""Judging thousands of flicks at once, from nothing but where the coins stopped.

The referee also sees the way that the coins went, and so has the last word. This misses only what
leaves no sign at the end, such as a squeeze through a gap.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.model.move import Move
from sandbox.model.options import Referee
from sandbox.model.position import Position
from sandbox.model.tolerances import OVERLAP, TOUCH
from sandbox.model.trace import Floats
from sandbox.rules.referee import furthest_shift, jitter_under

MISS = -1
Places = NDArray[np.complex128]
"""Places on the table, as x + iy."""


@dataclass(frozen=True, slots=True, eq=False)
class Calls:
    """For each flick: the index of the move that it made, or MISS, and where the coin settles."""

    move: NDArray[np.intp]
    at: Places


class Screener:
    """`moves` are slides of one coin, which shows the same face in all of them."""

    def __init__(self, position: Position, moves: Sequence[Move], referee: Referee) -> None:
        coins = position.coins
        self._table, self._referee = position.table, referee
        self._mover = position.index(moves[0].coin)
        self._began = np.array([complex(*coin.centre) for coin in coins])
        radii = np.array([coin.radius for coin in coins])
        self._radius, self._contact = radii[self._mover], radii + radii[self._mover]
        self._others = np.array([coin.on_table for coin in coins])
        self._others[self._mover] = False
        arcs = [(number, arc) for number, move in enumerate(moves) for arc in move.arcs]
        self._moves = np.array([number for number, _ in arcs])
        self._touched = np.array([[c.id in moves[n].touches for c in coins] for n, _ in arcs])
        self._centres = np.array([complex(*arc.centre) for _, arc in arcs])
        self._radii, starts, lengths = np.array([(a.radius, a.start, a.length) for _, a in arcs]).T
        self._halves, self._middles = lengths / 2, np.exp(1j * (starts + lengths / 2))

    def calls(self, x: Floats, y: Floats, on_table: NDArray[np.bool_]) -> Calls:
        """Judge the arrays of `simulate_flicks`."""
        rests = x + 1j * y
        stops = rests[:, self._mover, None]
        strays = np.abs(rests - self._began)
        nudges = np.where(self._others, np.where(on_table, strays, math.inf), 0).max(axis=1)
        gaps = np.where(self._others, np.abs(rests - stops) - self._contact, math.inf)
        clean = self._stays_on(stops[:, 0]) & (nudges <= self._referee.nudge + OVERLAP / 10)
        clean &= (strays[:, self._mover] > jitter_under(self._referee)) | (nudges > 0)
        stray_touch = (gaps <= TOUCH) @ ~self._touched.T
        out_of_reach = (gaps > max(self._referee.reach, TOUCH)) @ self._touched.T
        bearings = np.angle((stops - self._centres) / self._middles)
        turns = np.exp(1j * np.clip(bearings, -self._halves, self._halves))
        landings = self._centres + self._radii * self._middles * turns
        shifts = np.abs(landings - stops)
        fair = (
            clean[:, None] & ~stray_touch & ~out_of_reach & (shifts <= self._limits(stops, nudges))
        )
        nearest, rows = np.where(fair, shifts, math.inf).argmin(axis=1), np.arange(len(rests))
        made = np.where(fair[rows, nearest], self._moves[nearest], MISS)
        return Calls(made, landings[rows, nearest])

    def _stays_on(self, stops: Places) -> NDArray[np.bool_]:
        table = self._table
        beyond = np.maximum(abs(stops.real) - table.width / 2, abs(stops.imag) - table.height / 2)
        stays: NDArray[np.bool_] = table.has_rim | (beyond + self._radius <= OVERLAP)
        return stays

    def _limits(self, stops: Places, nudges: Floats) -> Floats:
        """By flick and arc: how far the referee would carry the coin."""
        gaps = np.abs(np.abs(self._began - stops) - self._contact)
        widest = np.column_stack([gaps[:, touched].max(axis=1) for touched in self._touched])
        radii = (self._touched * self._contact).max(axis=1)
        in_notch = self._touched.sum(axis=1) > 1
        limits: Floats = furthest_shift(np.maximum(widest, nudges[:, None]), radii, in_notch)
        return limits
