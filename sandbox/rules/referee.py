"""The referee: names the first foul of a turn, or else the move that was made.

It accepts only what the generator lists, by settling the mover onto one of its landing places.
"""

from dataclasses import replace

from sandbox.model.move import Kind, Move
from sandbox.model.options import FlipRule, FlipStyle, Leave
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.trace import Trace
from sandbox.model.verdict import Foul, Verdict
from sandbox.rules.contacts import neighbours
from sandbox.rules.evidence import Evidence
from sandbox.rules.geometry import SURELY_APART, SURELY_TOUCHING
from sandbox.rules.loading import load_board, spare_board
from sandbox.rules.moves import has_move, slides_of
from sandbox.rules.survey import is_worthwhile, survey, take_up
from sandbox.rules.tidying import settlings, tidied
from sandbox.rules.turns import after_flip, pattern_of

_Call = tuple[Foul, tuple[str, ...]]  # a foul and the coins that it concerns


def judge(state: GameState, trace: Trace, *, flipped: str | None = None) -> Verdict:
    """Judge one slide. `flipped` is the coin turned over first; only the trace shows it turned."""
    if trace.mover is None:
        return Verdict(state.position)
    slide = Evidence(state.position, trace, trace.mover, state.rules.referee)
    on_the_way = _foul_on_the_way(slide)
    if slide.is_let_go_in_place() and not (on_the_way and slide.travelled()):
        return Verdict(state.position, trace.mover)
    flip = flipped is not None
    outcome = on_the_way or _Ending(state, slide, flipped).outcome()
    if isinstance(outcome, Move):
        position = _played(slide, outcome)
        return Verdict(position, trace.mover, outcome.kind, outcome.touches, flip=flip)
    foul, blamed = outcome
    return Verdict(state.position, trace.mover, None, slide.touches(), foul, blamed, flip)


def judge_flip(state: GameState, coin_id: str, *, lands_turned: bool) -> Verdict:
    """Judge turning a coin over. `lands_turned` is the outcome of a toss, where there is one.

    Under the `mover` style an allowed flip is not yet a move: it has neither kind nor foul.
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
        return verdict
    if rule.style is FlipStyle.FREE and touched:
        return replace(verdict, foul=Foul.NO_FLIP, blamed=touched)
    position = after_flip(state, coin_id, lands_turned=lands_turned)
    if not rule.toss and _repeats(state, position):
        return replace(verdict, foul=Foul.REPETITION)
    return replace(verdict, position=position, kind=Kind.FLIP)


def _may_flip(state: GameState) -> bool:
    if state.tokens(state.to_move) == 0:
        return False
    without_flips = replace(state, rules=replace(state.rules, flip=FlipRule()))
    return not (state.rules.flip.stuck_only and has_move(without_flips))


def _repeats(state: GameState, position: Position) -> bool:
    return state.rules.leave is Leave.CLUSTER and pattern_of(position) in state.seen


def _played(slide: Evidence, move: Move) -> Position:
    assert move.at is not None
    return tidied(slide.before, slide.stopped, move.at)


def _foul_on_the_way(slide: Evidence) -> _Call | None:
    if len(slide.held_by) >= 2:
        return Foul.PINNED, slide.held_by
    if slide.left_the_table():
        return Foul.OFF_TABLE, ()
    if blamed := slide.disturbed() or slide.squeezed_past():
        return Foul.DISTURBED, blamed
    return None


class _Ending:
    """What to make of the place where a cleanly slid coin has stopped."""

    def __init__(self, state: GameState, slide: Evidence, flipped: str | None) -> None:
        self._state, self._slide, self._flipped = state, slide, flipped
        self._anchor = slide.held_by[0] if slide.held_by else None
        self._bad_flip = flipped is not None and not (
            flipped == slide.stopped.id
            and state.rules.flip.style is FlipStyle.MOVER
            and _may_flip(state)
        )
        self._moves = [] if self._bad_flip else self._open_moves()

    def outcome(self) -> Move | _Call:
        touches = self._slide.touches()
        outcome = self._foul(touches) or self._as_it_lies(touches)
        return outcome if isinstance(outcome, Move) else self._with_reach(touches) or outcome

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
            if anchor not in touches and not self._is_worth_leaving_for(touches):
                return Foul.LOW_VALUE, blamed
        if self._flipped is not None and (self._bad_flip or anchor in touches):
            return Foul.NO_FLIP, () if self._flipped == slide.stopped.id else (self._flipped,)
        return None

    def _is_worth_leaving_for(self, touches: tuple[str, ...]) -> bool:
        before = self._state.position
        board = load_board(self._state, spare_board())
        survey(board)
        take_up(board, before.index(self._slide.stopped.id), False)
        return any(is_worthwhile(board, before.index(coin_id)) for coin_id in touches)

    def _as_it_lies(self, touches: tuple[str, ...]) -> Move | _Call:
        """The class that was played or, where tidying leaves that no place, the one next to it."""
        played = [move for move in self._moves if move.touches == touches]
        akin = (move for move in self._moves if not set(move.touches).isdisjoint(touches))
        settled = self._settlings(played) or self._settlings(list(akin))
        if not settled:
            return self._why_no_place(touches)
        if _repeats(self._state, _played(self._slide, settled[0])):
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
        if self._anchor is not None and self._anchor in touches:  # it went round an obstacle
            return Foul.BROKE_CONTACT, (self._anchor, *(c for c in touches if c != self._anchor))
        return Foul.DISTURBED, touches

    def _with_reach(self, touches: tuple[str, ...]) -> Move | None:
        """The nearest legal move that keeps these touches and closes a gap within reach."""
        within_reach = set(self._slide.touches(self._state.rules.referee.reach))
        closing = [move for move in self._moves if set(touches) < set(move.touches) <= within_reach]
        for move in self._settlings(closing):
            if not _repeats(self._state, _played(self._slide, move)):
                return move
        return None

    def _settlings(self, moves: list[Move]) -> list[Move]:
        slide = self._slide
        return settlings(slide.before, slide.stopped, moves, slide.furthest_nudge, slide.narrows)
