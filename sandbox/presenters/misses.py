"""What a flick that missed has to teach: where the coin went, and by how much it was off."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from sandbox.art.palette import CORAL
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.game.goals import Attempt, Fault
from sandbox.model.challenge import Objective
from sandbox.model.coin import Coin, Point
from sandbox.model.gesture import Flick, Stroke
from sandbox.model.move import Foul, Kind
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.model.trace import Trace
from sandbox.presenters import marks
from sandbox.presenters.aiming import Aim
from sandbox.presenters.marks import Label, Mark
from sandbox.rules.geometry import within
from sandbox.rules.moves import slides_of

_ABOVE = (0, -22)  # pixels from the coins that a label is about
_AIM_ROOM = 230  # pixels round a coin that is being aimed
_LAST_STRETCH = 2.0  # mm of the way, which say where the coin was heading
_GRAZE = 0.5  # mm: a coin that came this near has touched
_MOST_POINTS = 200  # of a trail


@dataclass(frozen=True, slots=True)
class Shortfall:
    """`kind` has the phrase `miss.KIND`, which may name `mm` and the `other` coin."""

    kind: str
    mm: float = 0.0
    other: Coin | None = None

    def words(self, say: Language) -> str:
        other = say.coin(self.other) if self.other else ""
        return say(f"miss.{self.kind}", n=say.number(max(1, round(self.mm))), coin=other)


@dataclass(frozen=True, slots=True)
class Miss:
    """The coin went along `path`, and is `stopped` as it came to rest. It has `knocked` others.

    `shortfall` is None where the verdict says all that there is to say.
    """

    path: Sequence[Point]
    stopped: Coin
    shortfall: Shortfall | None
    knocked: Sequence[Coin] = ()

    def marks(self) -> list[Mark]:
        """These go under the coins."""
        shown: list[Mark] = [marks.route(self.path, CORAL)]
        for coin in (self.stopped, *self.knocked):
            if coin.on_table:
                shown.append(marks.ghost(Pose.of(coin)))
                shown.append(marks.outline(coin.centre, coin.radius, CORAL))
        return shown

    def labels(self, say: Language, aim: Aim | None = None) -> list[Label]:
        """The words stay during the next `aim`, unless they could cover its arrow or its speed."""
        if self.shortfall is None:
            return []
        top = max(filter(None, (self.stopped, self.shortfall.other)), key=lambda coin: coin.y)
        if aim and math.dist(top.centre, aim.coin.centre) * aim.scale < _AIM_ROOM:
            return []
        return [Label(top.centre, top.radius, self.shortfall.words(say), CORAL, _ABOVE)]


def miss_in_game(before: GameState, turn: Turn) -> Miss | None:
    """None unless the turn was a foul by a coin that was flicked or thrown."""
    verdict = turn.verdict
    if not (verdict.foul and verdict.coin and turn.trail):
        return None
    gesture = turn.gestures[-1]
    if not (isinstance(gesture, Flick) or (isinstance(gesture, Stroke) and gesture.launch)):
        return None
    path, stopped = [(x, y) for _, x, y in turn.trail], turn.settled.coin(verdict.coin)
    position, blamed = before.position, [before.position.coin(each) for each in verdict.blamed]
    old = within(position, position.coin(stopped.id))
    slides = slides_of(before, stopped.id, flipped=verdict.flip)
    wanted = {each for move in slides if move.kind is not Kind.ROLL for each in move.touches}
    targets = [position.coin(each) for each in sorted(wanted.difference(old))]
    if verdict.foul is Foul.DISTURBED and blamed:
        hit = min(blamed, key=lambda coin: _gap_along(path, coin.centre) - coin.radius)
        moved = Shortfall("too_hard" if hit in targets else "off_line", other=hit)
        return Miss(path, stopped, moved, [turn.settled.coin(each.id) for each in blamed])
    shortfall = None
    if verdict.foul is Foul.OFF_TABLE:
        shortfall = Shortfall("over_edge" if stopped.on_table else "fell")
    elif verdict.foul in (Foul.NO_CONTACT, Foul.SAME_NEIGHBOUR) and targets:
        others = [c for c in position.coins if c.on_table and c.id != stopped.id]
        met = next((coin for coin in others if _ran_into(coin, stopped, gesture, path)), None)
        if met and met not in targets:
            shortfall = Shortfall("off_line", other=met)
        else:
            shortfall = _short_of_coins(path, stopped, targets, turn.settled)
    return Miss(path, stopped, shortfall)


def _ran_into(coin: Coin, mover: Coin, gesture: Flick | Stroke, path: Sequence[Point]) -> bool:
    """A neighbour touches from the start, so only a flick towards it has run into it."""
    reach = coin.radius + mover.radius + _GRAZE
    way = complex(*coin.centre) - complex(*path[0])
    if abs(way) > reach:
        return _gap_along(path, coin.centre) <= reach
    return isinstance(gesture, Flick) and math.cos(cmath.phase(way) - gesture.angle) > 0


def miss_in_challenge(before: Attempt, after: Attempt, trace: Trace) -> Miss | None:
    """None if the flick that led from one attempt to the other met the goal."""
    if len(after.distances) > len(before.distances):
        return None
    every = 1 + len(trace.path) // _MOST_POINTS
    path = [(x, y) for x, y in (*trace.path[::every].tolist(), trace.path[-1].tolist())]
    stopped = trace.settled.coin(before.challenge.coin)
    return Miss(path, stopped, _short_of_goal(before, after.fault, trace, path))


def _short_of_goal(
    before: Attempt, fault: Fault | None, trace: Trace, path: Sequence[Point]
) -> Shortfall | None:
    challenge, zone, settled = before.challenge, before.challenge.zone, trace.settled
    coin = settled.coin(challenge.coin)
    if fault is Fault.FELL:
        return Shortfall("fell")
    if fault is Fault.TOUCHED:
        met = (each for hit in trace.impacts if hit.other for each in (hit.coin, hit.other))
        first = next(each for each in met if each not in (challenge.coin, challenge.target))
        return Shortfall("off_line", other=settled.coin(first))
    if fault:
        return None
    if challenge.goal is Objective.GATE:
        one, other = map(before.position.coin, challenge.between)
        middle = (one.x + other.x) / 2, (one.y + other.y) / 2
        return _short_of(path, middle, max(0.0, one.gap(other) / 2 - coin.radius), through=True)
    if challenge.target is not None:
        was, coin = before.position.coin(challenge.target), settled.coin(challenge.target)
        if math.dist(was.centre, coin.centre) < _GRAZE:
            return _short_of_coins(path, settled.coin(challenge.coin), [was], settled)
        path = [was.centre, coin.centre]
    if zone is None:
        return Shortfall(
            "short", _way_to_edge(settled.table, coin, _heading(path), challenge.within)
        )
    if challenge.goal is Objective.KNOCK_OUT:
        return Shortfall("short", zone.radius - math.dist(zone.centre, coin.centre))
    return _short_of(path, zone.centre, zone.radius)


def _short_of_coins(
    path: Sequence[Point], mover: Coin, targets: Sequence[Coin], settled: Position
) -> Shortfall:
    """Against the target that the shot was most likely for. The `targets` are as they lay."""

    def judged(target: Coin) -> tuple[int, Shortfall]:
        reach = target.radius + mover.radius
        nudged = settled.coin(target.id)
        near = _gap_along(path, target.centre) <= reach + 2 * _GRAZE
        if near and nudged.centre != target.centre and (gap := mover.gap(nudged)) > _GRAZE:
            return 0, Shortfall("bounced", gap, target)
        found = _short_of(path, target.centre, reach)
        return 1 if found.kind == "short" else 2, found

    return min(map(judged, targets), key=lambda each: (each[0], each[1].mm))[1]


def _short_of(
    path: Sequence[Point], centre: Point, reach: float, *, through: bool = False
) -> Shortfall:
    """For a coin that was to stop within `reach` of `centre`, or else to go `through` there."""
    ahead = (complex(*centre) - complex(*path[-1])) / _heading(
        path
    )  # along its way, and to its left
    if ahead.real > 0 and abs(ahead.imag) <= reach:
        inside = 0.0 if through else math.sqrt(reach**2 - ahead.imag**2)
        return Shortfall("short", ahead.real - inside)
    if (nearest := _gap_along(path, centre)) <= reach and not through:
        return Shortfall("long", abs(ahead) - reach)
    if ahead.real > 0 and abs(ahead) <= nearest + _GRAZE:  # it was still closing in
        return Shortfall("short_wide", abs(ahead) - reach)
    return Shortfall("wide", nearest - reach)


def _heading(path: Sequence[Point]) -> complex:
    end = path[-1]
    behind = next((p for p in reversed(path) if math.dist(p, end) > _LAST_STRETCH), path[0])
    return cmath.rect(1, cmath.phase(complex(*end) - complex(*behind)))


def _way_to_edge(table: Table, coin: Coin, heading: complex, within: float) -> float:
    """How much further along `heading` the coin had to go, to be that near the end of the table."""
    margin = within + (coin.radius if table.has_rim else 0.0)
    axes = (table.width, coin.x, heading.real), (table.height, coin.y, heading.imag)
    return min((math.copysign(side / 2 - margin, way) - at) / way for side, at, way in axes if way)


def _gap_along(path: Sequence[Point], centre: Point) -> float:
    """How near `centre` the path comes."""
    places = [complex(*place) - complex(*centre) for place in path]
    nearest = abs(places[0])
    for start, end in pairwise(places):
        if start != end:
            share = min(1.0, max(0.0, (start / (start - end)).real))
            nearest = min(nearest, abs(start + share * (end - start)))
    return nearest
