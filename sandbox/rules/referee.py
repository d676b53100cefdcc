"""The referee: names the first foul of a turn, or else the move that was made.

It accepts only what the generator lists, by settling the mover onto one of its landing places.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc, Foul, Kind, Move, Verdict
from sandbox.model.options import FlipRule, FlipStyle, Leave, Referee
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.tolerances import DOUBT, OVERLAP, TOUCH, TYPED
from sandbox.model.trace import Floats, Trace
from sandbox.rules.effect import position_after
from sandbox.rules.fences import Gap, tight_gaps
from sandbox.rules.geometry import SURELY_APART, SURELY_TOUCHING, discs_of, neighbours, within
from sandbox.rules.house import is_allowed
from sandbox.rules.moves import has_move, legal_moves, may_leave_for, slides_of
from sandbox.rules.turns import pattern_of

_NOISE = 1e-6  # mm: less than this is no movement, and no squeeze
_JITTER = 1.0  # mm: the most that a coin may shift under a finger that only touches it
_LEEWAY = 1.5  # on the way into a notch, which `furthest_shift` knows only for equal coins

_Call = tuple[Foul, tuple[str, ...]]  # a foul and the coins that it concerns


def judge(state: GameState, trace: Trace, *, flipped: str | None = None) -> Verdict:
    """Judge one slide. `flipped` is the coin turned over first; only the trace shows it turned."""
    if trace.mover is None:
        return Verdict(state.position)
    slide = _SlideFacts(state.position, trace, trace.mover, state.rules.referee)
    on_the_way = _foul_on_the_way(slide)
    if slide.is_let_go_in_place() and not (on_the_way and slide.travelled()):
        return Verdict(state.position, trace.mover)
    flip = flipped is not None
    ruling = on_the_way or _RestingPlace(state, slide, flipped).ruling()
    if isinstance(ruling, Move) and not is_allowed(state, ruling):
        ruling = Foul.HOUSE_RULE, ()
    if isinstance(ruling, Move) and state.rules.needs_flick(ruling) and not trace.flicked:
        ruling = Foul.DRAGGED, ()
    if isinstance(ruling, Move):
        position = _tidied(state, slide, ruling)
        return Verdict(position, trace.mover, ruling.kind, ruling.touches, flip=flip)
    foul, blamed = ruling
    return Verdict(state.position, trace.mover, None, slide.touches(), foul, blamed, flip)


def judge_flip(state: GameState, coin_id: str, *, lands_turned: bool) -> Verdict:
    """Judge turning a coin over. `lands_turned` is the ruling of a toss, where there is one.

    Under the `mover` style an allowed flip is not yet a move: it has neither kind nor foul. A toss
    that turns nothing over is the whole move, so it is allowed only if a slide could have followed.
    """
    before, rule = state.position, state.rules.flip
    coin = before.coin(coin_id)
    touched = neighbours(before)[coin_id]
    verdict = Verdict(before, coin_id, flip=True)
    if rule.style is FlipStyle.MOVER and len(touched) >= 2:
        return replace(verdict, foul=Foul.PINNED, blamed=touched)
    if not (coin.on_table and _may_flip(state)):
        return replace(verdict, foul=Foul.NO_FLIP)
    if rule.style is FlipStyle.MOVER:
        if rule.toss and not any(m.flip and m.coin == coin_id for m in legal_moves(state)):
            return replace(verdict, foul=Foul.NO_FLIP)
        return replace(verdict, kind=Kind.FLIP) if rule.toss and not lands_turned else verdict
    if {FlipStyle.FREE: touched, FlipStyle.PINNED: len(touched) < 2}.get(rule.style):
        return replace(verdict, foul=Foul.NO_FLIP, blamed=touched)
    flip = Move(coin_id, Kind.FLIP)
    if not rule.toss and _repeats(state, flip):
        return replace(verdict, foul=Foul.REPETITION)
    if not is_allowed(state, flip):
        return replace(verdict, foul=Foul.HOUSE_RULE)
    position = position_after(state, flip, lands_turned=lands_turned)
    return replace(verdict, position=position, kind=Kind.FLIP)


def _may_flip(state: GameState) -> bool:
    if state.tokens(state.to_move) == 0:
        return False
    without_flips = replace(state, rules=replace(state.rules, flip=FlipRule()))
    return not (state.rules.flip.stuck_only and has_move(without_flips))


def _repeats(state: GameState, move: Move) -> bool:
    return state.leave is Leave.CLUSTER and pattern_of(position_after(state, move)) in state.seen


def jitter_under(referee: Referee) -> float:
    """mm. A coin that ends no further than this from where it began has not been moved."""
    return min(max(TOUCH, referee.nudge), _JITTER)


class _SlideFacts:
    """The facts of one slide, read from its trace. A method that names coins gives sorted ids."""

    def __init__(self, before: Position, trace: Trace, mover: str, referee: Referee) -> None:
        self.before, self._settled, self._referee = before, trace.settled, referee
        self._mover = before.index(mover)
        self._began, self.stopped = before.coins[self._mover], trace.settled.coins[self._mover]
        self._path = np.vstack([self._began.centre, trace.path, self.stopped.centre])
        self._strays = {
            coin.id: max(float(stray), math.dist(coin.centre, after.centre))
            if after.on_table
            else math.inf
            for coin, after, stray in zip(
                before.coins, trace.settled.coins, trace.strays, strict=True
            )
            if coin.on_table and coin.id != mover
        }
        self._jitter = jitter_under(referee)
        self.held_by = within(before, self._began)
        self._gaps = tight_gaps(before, self._mover) if self._began.on_table else []
        self.narrows = [gap for gap in self._gaps if gap.slack < -_NOISE]
        self.furthest_nudge = max(self._strays.values(), default=0.0)

    def touches(self, gap: float = TOUCH) -> tuple[str, ...]:
        """The coins within `gap` of the mover, on the table as the physics left it."""
        return within(self._settled, self.stopped, gap)

    def alike(self, coin_ids: tuple[str, ...]) -> tuple[str, ...]:
        """Those of the coins that show the mover's face."""
        return tuple(c for c in coin_ids if self._settled.coin(c).face is self.stopped.face)

    def is_let_go_in_place(self) -> bool:
        """Whether the mover ended where it began, on no new coin, with nothing else disturbed."""
        return (
            math.dist(self._began.centre, self.stopped.centre) <= self._jitter
            and set(self.touches()) <= set(self.held_by)
            and not self.disturbed()
        )

    def travelled(self) -> bool:
        """Whether the mover was ever really away from where it began."""
        return bool(self._distances_from(self._began.centre).max() > self._jitter)

    def left_the_table(self) -> bool:
        table = self.before.table
        if table.has_rim:
            return not self.stopped.on_table
        overhang = (
            abs(self._path) - (table.width / 2, table.height / 2)
        ).max() + self._began.radius
        return bool(overhang > OVERLAP + _NOISE) or not self.stopped.on_table

    def disturbed(self) -> tuple[str, ...]:
        return self._strayed(self._referee.nudge)

    def nudged(self) -> tuple[str, ...]:
        return self._strayed(0.0)

    def squeezed_past(self) -> tuple[str, ...]:
        """The coins beside each gap narrower than the mover that its centre went through.

        A gap that the mover only pushed ahead of itself has not been gone through.
        """
        crossed = (gap for gap in self.narrows if gap.is_crossed_by(self._path))
        return self._beside([gap for gap in crossed if self._now(gap).is_crossed_by(self._path)])

    def scraped_past(self) -> tuple[str, ...]:
        """The coins beside each gap gone through that is too tight to count as a passage."""
        return self._beside([gap for gap in self._gaps if gap.is_crossed_by(self._path)])

    def kept_to(self, coin_id: str) -> bool:
        """Whether the mover stayed within `roll_gap` of a coin, where that began or ended."""
        began, ended = self.before.coin(coin_id), self._settled.coin(coin_id)
        apart = np.minimum(self._distances_from(began.centre), self._distances_from(ended.centre))
        widest = apart.max() - began.radius - self._began.radius
        return bool(widest <= max(self._referee.roll_gap, TOUCH) + TYPED)

    def _strayed(self, limit: float) -> tuple[str, ...]:
        return tuple(sorted(c for c, stray in self._strays.items() if stray > limit + _NOISE))

    def _distances_from(self, place: tuple[float, float]) -> Floats:
        distances: Floats = np.hypot(*(self._path - place).T)
        return distances

    def _now(self, gap: Gap) -> Gap:
        """The gap between its discs as they have settled."""
        first, *second = (discs_of(self._settled)[disc].centre for disc in gap.discs)
        return replace(gap, start=first, end=second[0] if second else gap.end)

    def _beside(self, gaps: list[Gap]) -> tuple[str, ...]:
        coins, discs = self.before.coins, {disc for gap in gaps for disc in gap.discs}
        return tuple(sorted(coins[disc].id for disc in discs if disc < len(coins)))


def _tidied(state: GameState, slide: _SlideFacts, move: Move) -> Position:
    """Return the table after the move, with the mover at the angle where the slide left it."""
    position = position_after(state, move)
    return position.with_coins(replace(position.coin(move.coin), angle=slide.stopped.angle))


def _foul_on_the_way(slide: _SlideFacts) -> _Call | None:
    if len(slide.held_by) >= 2:
        return Foul.PINNED, slide.held_by
    if slide.left_the_table():
        return Foul.OFF_TABLE, ()
    if blamed := slide.disturbed() or slide.squeezed_past():
        return Foul.DISTURBED, blamed
    return None


class _RestingPlace:
    """What to make of the place where a cleanly slid coin has stopped."""

    def __init__(self, state: GameState, slide: _SlideFacts, flipped: str | None) -> None:
        self._state, self._slide, self._flipped = state, slide, flipped
        self._anchor = slide.held_by[0] if slide.held_by else None
        self._bad_flip = flipped is not None and not (
            flipped == slide.stopped.id
            and state.rules.flip.style is FlipStyle.MOVER
            and _may_flip(state)
        )
        self._moves = [] if self._bad_flip else self._open_moves()

    def ruling(self) -> Move | _Call:
        touches = self._slide.touches()
        ruling = self._foul(touches) or self._as_it_lies(touches)
        return ruling if isinstance(ruling, Move) else self._with_reach(touches) or ruling

    def _open_moves(self) -> list[Move]:
        """The mover's slides, repetitions included, less the rolls if it has broken contact."""
        moves = slides_of(
            replace(self._state, seen=frozenset()),
            self._slide.stopped.id,
            flipped=self._flipped is not None,
            thorough=True,
        )
        if self._anchor is None or self._slide.kept_to(self._anchor):
            return moves
        return [move for move in moves if move.kind is not Kind.ROLL]

    def _foul(self, touches: tuple[str, ...]) -> _Call | None:
        """The first foul in ending on these coins, short of repetition."""
        slide, anchor = self._slide, self._anchor
        if not touches:
            return Foul.NO_CONTACT, ()
        if alike := slide.alike(touches):
            return Foul.SAME_FACE, alike
        if anchor is not None:
            blamed = (anchor, *(coin for coin in touches if coin != anchor))
            if touches == (anchor,):
                return Foul.SAME_NEIGHBOUR, blamed
            if anchor in touches and not slide.kept_to(anchor):
                return Foul.BROKE_CONTACT, blamed
            if anchor not in touches and not may_leave_for(self._state, slide.stopped.id, touches):
                return Foul.LOW_VALUE, blamed
        if self._flipped is not None and (self._bad_flip or anchor in touches):
            return Foul.NO_FLIP, () if self._flipped == slide.stopped.id else (self._flipped,)
        return None

    def _as_it_lies(self, touches: tuple[str, ...]) -> Move | _Call:
        """The class that was played or, where tidying leaves that no place, the one next to it."""
        played = [move for move in self._moves if move.touches == touches]
        akin = (move for move in self._moves if not set(move.touches).isdisjoint(touches))
        settled = _settlings(self._slide, played) or _settlings(self._slide, akin)
        if not settled:
            return self._why_no_place(touches)
        if _repeats(self._state, settled[0]):
            return Foul.REPETITION, settled[0].touches
        return settled[0]

    def _why_no_place(self, touches: tuple[str, ...]) -> _Call:
        """The foul of an end that looks fair but that the coins as they lay did not offer."""
        slide = self._slide
        if blamed := slide.scraped_past() or slide.nudged():
            return Foul.DISTURBED, blamed
        doubtful = slide.alike(slide.touches(SURELY_APART))
        if call := self._foul(tuple(sorted({*slide.touches(SURELY_TOUCHING), *doubtful}))):
            return call
        if self._anchor is not None and self._anchor in touches:  # it went round something
            return Foul.BROKE_CONTACT, (self._anchor, *(c for c in touches if c != self._anchor))
        return Foul.DISTURBED, touches

    def _with_reach(self, touches: tuple[str, ...]) -> Move | None:
        """The nearest legal move that keeps these touches and closes a gap within reach."""
        within_reach = set(self._slide.touches(self._state.rules.referee.reach))
        closing = [move for move in self._moves if set(touches) < set(move.touches) <= within_reach]
        for move in _settlings(self._slide, closing):
            if not _repeats(self._state, move):
                return move
        return None


def _settlings(slide: _SlideFacts, moves: Iterable[Move]) -> list[Move]:
    """Those of `moves` that the stopped coin can settle into, each with its `at`, nearest first.

    It never settles through a gap narrower than itself.
    """
    stopped, coins = slide.stopped, {coin.id: coin for coin in slide.before.coins}
    found = []
    for move in moves:
        touched = [coins[coin_id] for coin_id in move.touches]
        limit = _shift_limit(stopped, touched, slide.furthest_nudge)
        for arc in sorted(move.arcs, key=lambda arc: _looseness(arc, stopped.centre)):
            at = arc.nearest(stopped.centre)
            line = stopped.centre, at
            if math.dist(*line) <= limit and not any(g.is_crossed_by(line) for g in slide.narrows):
                found.append((math.dist(*line), replace(move, at=at)))
                break
    return [move for _, move in sorted(found, key=lambda pair: pair[0])]


def _looseness(arc: Arc, place: Point) -> tuple[float, float]:
    """Snug arcs come before loose ones round the same coin, and near ones before far."""
    return arc.radius, math.dist(arc.nearest(place), place)


def _shift_limit(stopped: Coin, touched: Sequence[Coin], nudged: float) -> float:
    gap = max(nudged, *(abs(stopped.gap(coin)) for coin in touched))
    radius = stopped.radius + max(coin.radius for coin in touched)
    return float(furthest_shift(gap, radius, len(touched) > 1))


def furthest_shift(gap: Any, radius: Any, in_notch: Any) -> Any:
    """How far closing a gap can carry a coin: into a notch, much more than the gap.

    `radius` is the distance between the centres in contact. Each argument may be an array.
    """
    gap = np.maximum(gap, 2 * DOUBT)
    wedge = np.where(in_notch, gap, np.minimum(gap, TOUCH))
    return 2 * gap + _LEEWAY * np.sqrt(2 * radius * wedge)
