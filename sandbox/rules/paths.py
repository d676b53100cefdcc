"""A way for the finger to play a move: straight along tangents, and round the coins' rims.

This decides how wide a berth each disc gets, and `tangents.py` finds the shortest way among them.
Points are complex numbers here.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from sandbox.model.coin import Point
from sandbox.model.errors import IllegalMoveError
from sandbox.model.move import Kind, Move
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.schema import checked
from sandbox.model.tolerances import OVERLAP, PASSAGE
from sandbox.model.trace import Floats
from sandbox.rules.fences import Gap, can_reach, crosses_any, ends_of, linked, roll_turn, tight_gaps
from sandbox.rules.geometry import FLUSH, discs_of, within
from sandbox.rules.tangents import Barriers, misses_discs, shortest_ways
from sandbox.rules.turns import place_on

_COMFORT = 3.0  # mm kept from other coins where there is room
_WIDE_PASSAGE = 2.0  # mm to spare: a tighter passage is taken only when there is no other way
_LEADS = (4.0, 2.0, 1.0, 0.5)  # mm of straight run out of the start and into the landing
_CLOSE = 1.0  # mm: nearer than this to a coin or the edge, a path needs such a run
_ROLL_GAP, _ROLL_SAG = 0.04, 0.02  # mm: the gap at a roll's corners, and its dip between them
_SHAVE = 1e-6  # mm, so that no point or disc lies exactly on another disc


@checked
def find_path(position: Position, move: Move) -> tuple[Point, ...]:
    """Points from the coin's centre to `move.at`, to be joined by straight lines."""
    if move.at is None:
        raise IllegalMoveError(Phrase("play_error.no_path", kind=move.kind, id=move.coin))
    if move.arcs and _is_stale(position, move, place_on(move, move.at)):
        raise IllegalMoveError(Phrase("play_error.other_position", kind=move.kind, id=move.coin))
    space = _FreeSpace(position, position.index(move.coin))
    goal = complex(*move.at)
    way = None
    if space.has_room_at(goal):
        way = space.roll(goal) if move.kind is Kind.ROLL else space.slides([goal]).get(goal)
    if way is None:
        raise IllegalMoveError(
            Phrase("play_error.unreachable", id=move.coin, x=goal.real, y=goal.imag)
        )
    return tuple((place.real, place.imag) for place in way)


def find_paths(position: Position, moves: Sequence[Move]) -> Iterator[tuple[Point, ...] | None]:
    """A path for each of the position's legal moves, or None for a flip that is a whole turn.

    Moves of one coin that are listed together share a search. So a path may keep less distance
    than that of `find_path` does, from a coin beside which another of them lands.
    """
    for coin, group in groupby(moves, key=lambda move: move.coin):
        own = list(group)
        goals = [complex(*m.at) for m in own if m.at is not None and m.kind is not Kind.ROLL]
        ways = _FreeSpace(position, position.index(coin)).slides(goals) if goals else {}
        for move in own:
            if move.at is None:
                yield None
            elif move.kind is not Kind.ROLL and (way := ways.get(complex(*move.at))):
                yield tuple((place.real, place.imag) for place in way)
            else:
                yield find_path(position, move)


def _is_stale(position: Position, move: Move, at: Point) -> bool:
    """Whether the coins belie the move. One to be flipped may be shown with either face."""
    coin = position.coin(move.coin)
    held_by, touches = within(position, coin), within(position, coin.moved_to(at))
    kind = Kind.JOIN if not held_by else Kind.ROLL if held_by[0] in touches else Kind.LEAVE
    if len(held_by) > 1 or touches == held_by or (kind, {*touches}) != (move.kind, {*move.touches}):
        return True
    return not move.flip and any(position.coin(other).face is coin.face for other in touches)


class _FreeSpace:
    """The table as the mover's centre sees it: the other discs grown by its radius."""

    def __init__(self, position: Position, mover: int) -> None:
        self._position, self._mover = position, mover
        coins, discs, table = position.coins, discs_of(position), position.table
        others = [i for i, coin in enumerate(coins) if coin.on_table and i != mover]
        others += range(len(coins), len(discs))
        self._slots = {index: slot for slot, index in enumerate(others)}
        radius = coins[mover].radius
        self._start = complex(*coins[mover].centre)
        self._centres = np.array([complex(*discs[i].centre) for i in others], np.complex128)
        self._radii = np.array([discs[i].radius + radius for i in others], np.float64)
        self._half_width, self._half_height = table.width / 2 - radius, table.height / 2 - radius

    def has_room_at(self, place: complex) -> bool:
        return bool(self._all_gaps(place).min() >= -OVERLAP)

    def roll(self, goal: complex) -> list[complex] | None:
        packed, graph, mover = linked(self._position, self._mover)
        if mover.anchor not in self._slots:
            return None
        slot = self._slots[mover.anchor]
        turn = roll_turn(packed, graph, mover, goal.real, goal.imag)
        if math.isinf(turn):
            return None
        centre, radius = complex(self._centres[slot]), float(self._radii[slot]) + _ROLL_GAP
        count = math.ceil(abs(turn) / (2 * math.acos(1 - _ROLL_SAG / radius)))
        begin = cmath.phase(self._start - centre)
        first = 0 if self._gaps(self._start)[slot] < 0 else 1  # out of an overlap before turning
        rim = (centre + cmath.rect(radius, begin + turn * k / count) for k in range(first, count))
        # Next to its ends the rim may run into what the mover starts or stops beside.
        return [self._start, *(place for place in rim if self._all_gaps(place).min() >= 0), goal]

    def slides(self, goals: Sequence[complex]) -> dict[complex, list[complex]]:
        """A way to each of the goals that can be reached."""
        start, links = self._start, ends_of(tight_gaps(self._position, self._mover))
        ways = {goal: [start, goal] for goal in goals if self._is_plain(start, goal, links)}
        leads = {goal: self._lead(goal, links) for goal in goals if goal not in ways}
        out = self._lead(start, links) if leads else start
        for passage in (_WIDE_PASSAGE, PASSAGE):
            if not (sought := [goal for goal in leads if goal not in ways]):
                break
            fences = linked(self._position, self._mover, passage)
            if sought := [goal for goal in sought if can_reach(*fences, goal.real, goal.imag)]:
                ends = [leads[goal] for goal in sought]
                routes = shortest_ways(out, ends, self._barriers([out, *ends], passage))
                for goal, into, route in zip(sought, ends, routes, strict=True):
                    if route is not None:
                        ways[goal] = [start] * (out != start) + route + [goal] * (into != goal)
        return ways

    def _gaps(self, place: complex) -> Floats:
        return abs(self._centres - place) - self._radii

    def _edge_gaps(self, place: complex) -> Floats:
        """To the sides of the table, anticlockwise from the right."""
        across, up = self._half_width, self._half_height
        return np.array(
            [across - place.real, up - place.imag, across + place.real, up + place.imag]
        )

    def _all_gaps(self, place: complex) -> Floats:
        return np.concatenate([self._gaps(place), self._edge_gaps(place)])

    def _is_plain(self, start: complex, end: complex, links: Floats, past_end: float = 0) -> bool:
        """Whether a straight line keeps its distance, or at least as much as its ends do.

        It must cross no link, though it went on for the share `past_end` of its length.
        """
        wanted = np.minimum(np.minimum(self._gaps(start), self._gaps(end)), _COMFORT)
        berths = self._radii + wanted
        if not misses_discs(start, end, self._centres, berths):
            return False
        end += (end - start) * past_end
        line = np.array([(start.real, start.imag), (end.real, end.imag)])
        return not crosses_any(line, links)

    def _lead(self, place: complex, links: Floats) -> complex:
        """A clearer place straight out from a tight one, or else that place itself."""
        gaps = self._all_gaps(place)
        away = np.concatenate([np.exp(1j * np.angle(place - self._centres)), [-1, -1j, 1, 1j]])
        nearest, next_nearest = np.argsort(gaps)[:2]
        if gaps[nearest] >= _CLOSE:
            return place
        directions = [complex(away[nearest])]
        between = complex(away[nearest] + away[next_nearest])
        if gaps[next_nearest] < _COMFORT and abs(between) > _SHAVE:
            directions.insert(0, between / abs(between))
        for lead in (place + length * towards for length in _LEADS for towards in directions):
            clearer = self._all_gaps(lead).min() > max(0.0, gaps[nearest])
            # A route that began or ended on a link could take either side of it.
            if clearer and self._is_plain(place, lead, links, past_end=_SHAVE):
                return lead
        return place

    def _barriers(self, ends: Sequence[complex], passage: float) -> Barriers:
        """Each disc with as wide a berth as shuts no passage and covers none of the ends.

        Then just the same places can be reached as the generator found.
        """
        links = tight_gaps(self._position, self._mover, passage)
        berths = np.min([self._gaps(end) for end in ends], axis=0).clip(max=_COMFORT)
        berths = np.minimum(berths, self._widest_berths(links)) - _SHAVE
        stops: list[list[float]] = [[] for _ in self._slots]
        walls = []
        for link in links:
            slots = [self._slots[disc] for disc in link.discs]
            wall = complex(*link.start), complex(*link.end)
            for slot, other_end in zip(slots, reversed(wall), strict=False):
                stops[slot].append(cmath.phase(other_end - self._centres[slot]))
            if link.slack >= sum(berths[slot] for slot in slots) - _SHAVE:
                walls.append(wall)
        overhang = max(FLUSH, -self._edge_gaps(self._start).min()) + _SHAVE
        box = self._half_width + overhang, self._half_height + overhang
        padded = np.full((len(stops), max(map(len, stops), default=0)), math.nan)
        for row, bearings in zip(padded, stops, strict=True):
            row[: len(bearings)] = bearings
        wall_ends = np.array(walls, np.complex128).reshape(-1, 2)
        return Barriers(self._centres, self._radii + berths, padded, wall_ends, *map(float, box))

    def _widest_berths(self, links: list[Gap]) -> Floats:
        """For each disc, half the least slack of any open way past it.

        Nor may a berth swallow another disc, such as a peg or an obstacle that overlaps.
        """
        centres, radii = self._centres, self._radii
        to_coins = abs(centres - centres[:, None]) - radii - radii[:, None]
        np.fill_diagonal(to_coins, math.inf)
        jutting = (to_coins + 2 * radii).min(axis=1, initial=math.inf)
        to_edges = np.array([self._edge_gaps(centre) for centre in centres]).reshape(-1, 4)
        to_edges -= radii[:, None]
        for link in links:
            first, *second = (self._slots[disc] for disc in link.discs)
            if second:
                to_coins[first, second[0]] = to_coins[second[0], first] = math.inf
            else:
                bearing = cmath.phase(complex(*link.end) - complex(*link.start))
                to_edges[first, round(bearing / (math.pi / 2))] = math.inf
        widest: Floats = np.minimum(np.hstack([to_coins, to_edges]).min(axis=1) / 2, jutting)
        return widest
