"""A coin's landing places: where their green marks lie, and which one a click or a drag means.

An arc is drawn along the rim of the coin to touch, so it lies well short of the places that it
stands for. A notch is a ring round its place. The distances below were chosen against a simulated
mouse (`benchmarks/mouse_docking.py` and `drops.py`), and were not measured on people.

`Picker` chooses a coin and a landing place with the arrow keys instead.
"""

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc, Kind, Move
from sandbox.model.position import Position
from sandbox.model.tolerances import FINGER_RADIUS, TOUCH
from sandbox.model.unchecked import unchecked_replace
from sandbox.presenters.marks import LandingMark, landing
from sandbox.rules.geometry import ROUNDING, within

_ARC_OFFSET = 6  # pixels from a coin's rim to the arc along it
_RING_RADIUS = 5  # pixels
_REACH = 7  # pixels from an arc, or from a ring's centre, within which the pointer is on it
_SIDE = 2  # pixels to each side of the way from a ring to its coin
_APRON = 5.5  # mm from a ring's centre towards its coins that count as the ring itself
_END_ROOM = 1.0  # mm kept from an arc's ends, where the coin would seem to touch a second one


def mark_line(mark: LandingMark, scale: float) -> Arc:
    """The line that is drawn for these landing places, at a zoom of `scale` pixels a mm."""
    if mark.radius:
        return Arc(mark.at, mark.radius + _ARC_OFFSET / scale, mark.start, mark.length)
    return Arc(mark.at, _RING_RADIUS / scale, 0, math.tau)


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
            (move, arc, mark_line(landing(mover, arc), scale))
            for move in slides
            for arc in move.arcs
        ]
        widest = max(coin.radius for coin in position.coins)
        self._notch_reach = mover.radius + widest + TOUCH + _SIDE / scale  # takes in its coins

    def at(self, place: Point, reach: float = 0.0) -> tuple[Move, float] | None:
        """The move whose mark is at `place`, and the mm from there to the middle of that mark.

        An arc takes in the strip between it and its coin, and any mark all within `reach` mm.
        """
        found, reach = [], max(reach, _REACH / self._scale)
        for move, arc, line in self._marks:
            painted = line if arc.radius else arc
            if not _may_be_within(painted, place, max(reach, _APRON)):
                continue
            miss = math.dist(painted.nearest(place), place)
            from_paint = miss if arc.radius else max(0.0, miss - line.radius)
            if miss <= reach or (
                not arc.radius and miss <= _APRON and self._is_between(place, move, arc)
            ):
                found.append((from_paint, miss, move, arc))
        if not found:
            return None
        _, miss, move, arc = min(found, key=lambda each: each[:2])
        return unchecked_replace(move, at=landing_near(arc, place)), miss

    def in_notch(self, place: Point) -> Move | None:
        """The move whose ring has `place` between it and its coins."""
        rings = [
            unchecked_replace(move, at=arc.centre)
            for move, arc, _ in self._marks
            if not arc.radius
            and _may_be_within(arc, place, self._notch_reach)
            and self._is_between(place, move, arc)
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


# How far ahead of itself the finger aims, in mm. Each mm gives it a speed of 40 mm/s.
_FREE_LEAD, _GLIDING_LEAD, _WEDGING_LEAD = 60.0, 20.0, 4.0

_SNAP, _SNAP_PIXELS, _WIDEST_SNAP = 6.0, 14, 12.0  # mm by which a drop may miss a landing place
_NOTCH_PULL = 0.5  # of the snap: a notch this near wins over the arcs that run into it
_BULLSEYE = 1.5  # mm: a coin put this near a landing place means it, even behind another
_PIXEL_SLACK = 1  # a pointer comes in whole pixels
_OVERSHOOT = 32.0  # mm past a coin's centre within which the cursor still means that coin
_DOCK_SLACK = 1.0  # mm between the place where a coin would stop and the landing place
_AIM = 0.4  # of a coin's radius: a drag that passes this near its centre was aimed at it
_ROLL_ROOM = 0.7  # of a coin's radius: a finger may stray so far from the way of a roll
_MIDDLE = 0.6  # of a coin's radius: pointing here means the coin, and not one side of it


@dataclass(frozen=True, slots=True)
class Guidance:
    """Where a dragged coin is wanted now, and the move that letting go would play."""

    centre: Point
    move: Move | None


@dataclass(frozen=True, slots=True)
class _Meeting:
    """The mover, with its centre at `place`, meets the round thing at `centre`."""

    place: complex
    centre: complex
    radius: float

    def aside(self, heading: complex, *places: complex) -> float:
        """How near `centre` a line through one of `places` passes, along the unit `heading`."""
        return min(abs(((place - self.centre) / heading).imag) for place in places)


class Landings:
    """The legal `slides` of one coin, seen at a zoom of `scale` pixels a mm."""

    def __init__(
        self, position: Position, coin_id: str, slides: Sequence[Move], scale: float
    ) -> None:
        self._position, self._mover, self._slides = position, position.coin(coin_id), slides
        self._held_by, self._scale = within(position, self._mover), scale
        self._snap = min(max(_SNAP, _SNAP_PIXELS / scale), _WIDEST_SNAP)
        self._marks = LandingMarks(position, self._mover, slides, scale)
        self._notches = [
            replace(move, at=arc.centre) for move in slides for arc in move.arcs if not arc.radius
        ]
        others = [coin for coin in position.coins if coin.on_table and coin.id != coin_id]
        self._discs = [(complex(*coin.centre), coin.radius) for coin in others]
        self._discs += [(complex(*each.centre), each.radius) for each in position.table.obstacles]

    def clicked(self, place: Point) -> Move | None:
        """The move for a click on a landing place, or on the coin to touch."""
        coin = self._position.coin_at(place)
        if coin is None:
            if marked := self._marks.at(place):
                return marked[0]
            if ring := self._marks.in_notch(place):
                return ring
            reach = self._mover.radius + self._snap / 2
            return self._notch_near(place, self._snap) or _nearest(self._slides, place, reach)
        if coin.id == self._mover.id:  # the ring of a short roll lies on the coin itself
            return self._notch_near(place, min(self._snap / 2, math.dist(place, coin.centre)))
        moves = self._touching(coin)
        if math.dist(place, coin.centre) > _MIDDLE * coin.radius:
            outwards = _unit(complex(*place) - complex(*coin.centre))
            side = complex(*coin.centre) + outwards * (coin.radius + self._mover.radius)
            return _nearest(moves, _point(side))
        fewest = min((len(move.touches) for move in moves), default=0)
        return _nearest((m for m in moves if len(m.touches) == fewest), self._mover.centre)

    def dragged(self, centre: Point, cursor: Point, grip: Point) -> Guidance:
        """Lead a coin that is now at `centre`, and is held at `grip` from its centre.

        A mark under the cursor decides the move, whatever lies between it and the coin.
        """
        here, offset = complex(*centre), complex(*grip)
        wanted = self._on_table(complex(*cursor) - offset)
        goal, contact = _point(wanted), self._first_contact(here, wanted)
        if marked := self._marked(centre, cursor, goal):
            return Guidance(goal, marked)
        docked = self._docked(contact, wanted, offset) if contact else None
        if contact and docked and self._aims_at(contact, wanted, offset):
            move = self._bullseye(goal, docked) or self._behind(docked, cursor, centre)
        else:
            move = self._near_miss(centre, cursor, goal)
        if docked and (move is None or self._is_on(cursor, docked)):
            return Guidance(docked.at or goal, docked)
        if move is None and contact and not self.is_stuck(centre, cursor, grip):
            move = self.resting(centre)
        return Guidance(goal, move)

    def is_stuck(self, centre: Point, cursor: Point, grip: Point) -> bool:
        """Whether a coin at `centre` has been left behind, short of what the cursor is on."""
        goal = _point(self._on_table(complex(*cursor) - complex(*grip)))
        if math.dist(centre, goal) <= max(self._snap, self._mover.radius):
            return False
        under = filter(None, map(self._position.coin_at, (cursor, goal)))
        mover = self._mover.moved_to(centre)
        return not any(coin.id != mover.id and mover.gap(coin) < _DOCK_SLACK for coin in under)

    def is_clear(self, centre: Point, goal: Point) -> bool:
        """Whether nothing lies on the straight way."""
        return self._first_contact(complex(*centre), complex(*goal)) is None

    def is_on_ring(self, cursor: Point, goal: Point) -> bool:
        """Whether the cursor is on a notch's ring, or has brought the coin to one."""
        reach = min(_NOTCH_PULL * self._snap, math.dist(goal, self._mover.centre))
        marked = self._marks.at(cursor)
        on_mark = marked is not None and marked[1] < math.dist(goal, self._mover.centre)
        return on_mark or self._notch_near(goal, reach) is not None

    def is_on_a_roll(self, goal: Point) -> bool:
        """Whether a coin wanted at `goal` is on its way round its neighbour, or cuts the corner."""
        pivot, start = (
            complex(*coin.centre) for coin in (self._position.coin(self._held_by[0]), self._mover)
        )
        place, room = complex(*goal), max(self._snap, _ROLL_ROOM * self._mover.radius)
        if abs(abs(place - pivot) - abs(start - pivot)) <= room:
            return True
        ways = (complex(*move.at) - start for move in self._slides if move.at)
        seen = (((place - start) / _unit(way), abs(way)) for way in ways)
        return any(0 <= at.real <= length + room and abs(at.imag) <= room for at, length in seen)

    def _marked(self, centre: Point, cursor: Point, goal: Point) -> Move | None:
        """The move whose mark is under the cursor, unless the coin itself is put more exactly."""
        if (found := self._marks.at(cursor)) is None:
            return None
        move, miss = found
        if miss >= math.dist(goal, self._mover.centre):
            return None  # it is nearer to where it began
        if ring := self._notch_near(goal, min(miss + _PIXEL_SLACK / self._scale, _BULLSEYE)):
            return ring
        placed = math.dist(centre, goal) <= _DOCK_SLACK and _nearest([move], centre, _DOCK_SLACK)
        return placed or move

    def _near_miss(self, centre: Point, cursor: Point, goal: Point) -> Move | None:
        """The move for a cursor that is on no mark, but by one or on a coin to touch."""
        coin = self._position.coin_at(cursor)
        on_table = (coin is None or coin.id == self._mover.id) and not self.is_put_back(goal)
        if on_table and (ring := self._marks.in_notch(cursor)):
            return self._notch_near(goal, _BULLSEYE) or ring
        if move := self._dropped(goal, self._snap) or self._pointed_at(cursor, centre):
            return move
        beside = self._marks.at(cursor, self._snap) if on_table else None
        return beside[0] if beside else None

    def _behind(self, docked: Move, cursor: Point, centre: Point) -> Move | None:
        """The move for a cursor on a second coin, behind the one that the drag went through.

        If that move would touch both, the cursor has only overshot, unless it is in the middle.
        """
        coin, move = self._position.coin_at(cursor), self._pointed_at(cursor, centre)
        if coin and move and set(docked.touches) <= set(move.touches):
            return move if math.dist(cursor, coin.centre) <= _MIDDLE * coin.radius else None
        return move

    def _is_on(self, cursor: Point, move: Move) -> bool:
        coin = self._position.coin_at(cursor)
        return coin is not None and coin.id in move.touches

    def towards(self, centre: Point, goal: Point) -> Point:
        """The next place for the finger on the way to `goal`.

        The finger's speed grows with the distance. This keeps it slow enough to turn round a coin.
        """
        here, wanted = complex(*centre), complex(*goal)
        contact, reach = self._first_contact(here, wanted), _FREE_LEAD
        if contact:
            glide = 0 if self._rounds_the_edge(contact, wanted) else self._glide(contact)
            reach = min(reach, abs(contact.place - here) + glide)
        return _short_of(centre, goal, reach)

    def _glide(self, contact: _Meeting) -> float:
        """A narrowing gap needs harder braking than the finger has, so it is entered slowly."""
        others = (disc for disc in self._discs if disc[0] != contact.centre)
        rims = (abs(centre - contact.place) - radius for centre, radius in others)
        gap = min(rims, default=math.inf) - self._mover.radius
        return min(_GLIDING_LEAD, _WEDGING_LEAD + gap)

    def resting(self, centre: Point) -> Move | None:
        """The move whose landing place a coin at `centre` is on, or very nearly."""
        return self._dropped(centre, self._snap / 2)

    def is_put_back(self, centre: Point) -> bool:
        return math.dist(centre, self._mover.centre) <= self._snap

    def _dropped(self, centre: Point, reach: float) -> Move | None:
        """A coin that is still nearer to where it began has not been dropped on anything."""
        reach = min(reach, math.dist(centre, self._mover.centre))
        notch = self._notch_near(centre, _NOTCH_PULL * reach)
        return notch or _nearest(self._slides, centre, reach)

    def _pointed_at(self, cursor: Point, centre: Point) -> Move | None:
        coin = self._position.coin_at(cursor)
        return _nearest(self._touching(coin), centre) if coin else None

    def _touching(self, coin: Coin) -> list[Move]:
        """Pointing at the old neighbour is no choice: every roll touches it."""
        new = coin.id not in self._held_by
        return [move for move in self._slides if new and coin.id in move.touches]

    def _aims_at(self, contact: _Meeting, wanted: complex, offset: complex) -> bool:
        """Whether the drag, taken as straight, has the coin or the cursor pass through a middle."""
        start = complex(*self._mover.centre)
        return contact.aside(_unit(wanted - start), start, start + offset) < _AIM * contact.radius

    def _bullseye(self, centre: Point, docked: Move) -> Move | None:
        """The landing place that a coin is put on, behind where it would have `docked`.

        A roll's ring is wider: a coin has two at most, so an overshoot seldom hits one.
        """
        move = self._notch_near(centre, _NOTCH_PULL * _SNAP)
        if move and move.kind is Kind.ROLL:
            return move
        others = (each for each in self._slides if each.touches != docked.touches)
        other = self._notch_near(centre, _BULLSEYE) or _nearest(others, centre, _BULLSEYE)
        return other or _nearest([docked], centre, _DOCK_SLACK)

    def _notch_near(self, place: Point, reach: float) -> Move | None:
        found = [(math.dist(move.at, place), move) for move in self._notches if move.at]
        distance, move = min(found, key=lambda pair: pair[0], default=(math.inf, None))
        return move if distance <= reach else None

    def _docked(self, contact: _Meeting, wanted: complex, offset: complex) -> Move | None:
        """The landing where the coin meets another, if the cursor has only overshot that one."""
        if abs(wanted - contact.place) <= self._snap:
            return None
        heading, cursor = _unit(wanted - contact.place), wanted + offset
        aside = contact.aside(heading, wanted, cursor)
        beyond = min(abs(end - contact.centre) for end in (wanted, cursor))
        if aside > contact.radius or beyond > _OVERSHOOT:
            return None
        place = _point(contact.place)
        pull = _DOCK_SLACK if aside < _MIDDLE * contact.radius else self._snap
        return self._notch_near(place, pull) or _nearest(self._slides, place, _DOCK_SLACK)

    def _first_contact(self, start: complex, end: complex) -> _Meeting | None:
        """What the mover meets first on the straight way."""
        heading, first, found = _unit(end - start), abs(end - start), None
        for centre, radius in self._discs:
            seen, apart = (centre - start) / heading, radius + self._mover.radius
            if seen.real > 0 and abs(seen.imag) < apart:
                way = max(0.0, seen.real - math.sqrt(apart**2 - seen.imag**2))
                if way < first:
                    first, found = way, _Meeting(start + way * heading, centre, radius)
        return found

    def _rounds_the_edge(self, contact: _Meeting, wanted: complex) -> bool:
        """Whether gliding on round this contact would take the mover over the table's edge."""
        begin, end = contact.place - contact.centre, wanted - contact.centre
        sense = (end * begin.conjugate()).imag
        for outwards in (1, 1j, -1, -1j):
            widest = contact.centre + outwards * abs(begin)
            turns = (outwards * begin.conjugate()).imag, (end * outwards.conjugate()).imag
            if all(turn * sense > 0 for turn in turns) and self._on_table(widest) != widest:
                return True
        return False

    def _on_table(self, place: complex) -> complex:
        table, radius = self._position.table, self._mover.radius
        across, up = table.width / 2 - radius, table.height / 2 - radius
        return complex(min(across, max(-across, place.real)), min(up, max(-up, place.imag)))


def pad_towards(position: Position, tip: Point, cursor: Point) -> Point:
    """The next place for a pushing finger, which slows down near coins."""
    rims = (math.dist(tip, coin.centre) - coin.radius for coin in position.coins if coin.on_table)
    return _short_of(tip, cursor, max(FINGER_RADIUS, min(rims, default=math.inf)))


def _short_of(start: Point, goal: Point, reach: float) -> Point:
    """The goal, or the place `reach` mm towards it if it is further."""
    way = complex(*goal) - complex(*start)
    return goal if abs(way) <= reach else _point(complex(*start) + reach * _unit(way))


def _nearest(moves: Iterable[Move], place: Point, reach: float = math.inf) -> Move | None:
    """The move with the landing place nearest to `place`, if that is within `reach`."""
    found = [
        (math.dist(arc.nearest(place), place), move, arc)
        for move in moves
        for arc in move.arcs
        if _may_be_within(arc, place, reach)
    ]
    if not found:
        return None
    distance, move, arc = min(found, key=lambda each: each[0])
    return unchecked_replace(move, at=landing_near(arc, place)) if distance <= reach else None


def _may_be_within(arc: Arc, place: Point, reach: float) -> bool:
    """Whether its whole circle comes so near. This rules out most arcs at little cost."""
    return abs(math.dist(arc.centre, place) - arc.radius) <= reach + ROUNDING


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def _point(place: complex) -> Point:
    return place.real, place.imag


_STRIDE = math.radians(15)
_END_SHARE = 0.04  # of an arc: the very ends are a hair from a foul


class Picker:
    """First the arrows go through the coins. Once one is `lifted`, they go through its places."""

    def __init__(self, position: Position, moves: Sequence[Move], first: str | None) -> None:
        movable = {move.coin for move in moves}
        ordered = sorted(position.coins, key=lambda coin: coin.centre)
        self._coins = [coin.id for coin in ordered if coin.id in movable]
        self.coin = first if first in self._coins else self._coins[0]
        self._places: list[tuple[Move, Arc]] = []
        self._place = 0
        self._share = 0.5

    @property
    def lifted(self) -> bool:
        return bool(self._places)

    @property
    def move(self) -> Move:
        move, arc = self._places[self._place]
        return replace(move, at=arc.point(self._share))

    def lift(self, slides: Sequence[Move], hinted: Move | None) -> None:
        """Start at the hinted place, if that is one of this coin's."""
        places = [(move, arc) for move in slides for arc in move.arcs]
        self._places = sorted(places, key=lambda place: place[1].centre)
        self._place, self._share = 0, 0.5
        for number, (move, arc) in enumerate(self._places):
            if hinted and hinted.at and (move.coin, move.touches) == (hinted.coin, hinted.touches):
                share = arc.nearest_share(hinted.at)
                if math.dist(arc.point(share), hinted.at) < TOUCH:
                    self._place, self._share = number, share

    def put_down(self) -> None:
        self._places = []

    def arrow(self, key: str) -> None:
        step = 1 if key in ("right", "down") else -1
        if not self.lifted:
            self.coin = self._coins[(self._coins.index(self.coin) + step) % len(self._coins)]
        elif key in ("left", "right"):
            self._place, self._share = (self._place + step) % len(self._places), 0.5
        elif length := self._places[self._place][1].length:
            share = self._share - step * _STRIDE / length
            whole = math.isclose(length, math.tau)
            self._share = share % 1 if whole else min(1 - _END_SHARE, max(_END_SHARE, share))
