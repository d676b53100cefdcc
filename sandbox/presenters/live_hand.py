"""A person's hand in a match: it turns what the pointer does into turns, or says why it cannot."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.game.match import Match, Phase
from sandbox.model.coin import Coin, Point
from sandbox.model.currency import value_label
from sandbox.model.gesture import Flip, Slide, Stroke
from sandbox.model.move import Foul, Kind, Move, Verdict
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.schema import Word
from sandbox.model.state import GameState
from sandbox.model.tolerances import FINGER_RADIUS
from sandbox.model.trace import Trace
from sandbox.physics.finger import SHOVE_DEPTH, SHOVE_STRETCH
from sandbox.presenters.landings import Landings, pad_towards
from sandbox.presenters.pointer import Handling, Pointer, Press, Run
from sandbox.presenters.remarks import verdict_remark
from sandbox.rules.geometry import within
from sandbox.rules.house import allowed_moves
from sandbox.rules.moves import may_leave_for, slides_of
from sandbox.rules.referee import judge_flip


class RefusalReason(Word):
    """Each has the phrases `refusal.REASON` and `refusal.REASON_title`."""

    # The coin has no slide at all. These also have the phrase `stuck.REASON`.
    PINNED = "pinned"
    NO_OPPOSITE = "no_opposite"
    TRAPPED = "trapped"
    NOTHING_HIGHER = "nothing_higher"
    BLOCKED = "blocked"
    REPETITION = "repetition"
    HOUSE_RULE = "house_rule"
    # It has a slide, but not this one.
    SAME_FACE = "same_face"
    SAME_NEIGHBOUR = "same_neighbour"
    LOW_VALUE = "low_value"
    NO_CONTACT = "no_contact"
    NO_WAY = "no_way"
    MUST_FLICK = "must_flick"
    TURNED_OVER = "turned_over"
    TOSSED = "tossed"
    # It may not be flipped.
    NO_FLIP = "no_flip"


@dataclass(frozen=True, slots=True)
class Refusal:
    """No turn was played, and no foul. `other` is the coin that `coin` was sent to, if any."""

    reason: RefusalReason
    coin: Coin
    other: Coin | None = None
    neighbour: Coin | None = None

    def words(self, say: Language) -> tuple[str, str]:
        """A headline and a sentence."""
        old = value_label(self.neighbour.currency, self.neighbour.value) if self.neighbour else ""
        face = say(f"coin.{self.coin.face.opposite}")
        key = f"refusal.{self.reason}"
        return say(f"{key}_title"), say(key, face=face, old=old)


@dataclass(frozen=True, slots=True)
class RefusedFlip(Refusal):
    """The rules forbid the flip, and the referee's `verdict` on it in `state` says why."""

    state: GameState = field(kw_only=True)
    verdict: Verdict = field(kw_only=True)

    def words(self, say: Language) -> tuple[str, str]:
        return say("refusal.no_flip_title"), verdict_remark(say, self.state, self.verdict).text


def why_no_flip(game: Game, coin_id: str) -> Refusal | None:
    """Why the coin may not be flipped, or turned back. None if it may."""
    state, turned = game.state, game.turned_over
    if turned and (game.tossed or coin_id != turned):
        return _must_slide(game, turned)
    if turned or not state.rules.refereed:
        return None
    verdict = judge_flip(state, coin_id, lands_turned=True)
    if verdict.legal or any(move.flip and move.coin == coin_id for move in game.moves):
        return None
    verdict = replace(verdict, foul=verdict.foul or Foul.NO_FLIP)
    coin = game.position.coin(coin_id)
    if not coin.on_table:
        return Refusal(RefusalReason.NO_FLIP, coin)
    return RefusedFlip(RefusalReason.NO_FLIP, coin, state=state, verdict=verdict)


def _must_slide(game: Game, turned: str) -> Refusal:
    reason = RefusalReason.TOSSED if game.tossed else RefusalReason.TURNED_OVER
    return Refusal(reason, game.position.coin(turned))


def why_stuck(game: Game, coin_id: str) -> Refusal | None:
    """Why the coin cannot slide with the face that it shows. None if it can."""
    position = game.position
    coin = position.coin(coin_id)
    held_by = within(position, coin)
    if len(held_by) > 1:
        return Refusal(RefusalReason.PINNED, coin)
    if slides := _slides(game, coin_id, repeating=False):
        return None if _allowed(game, slides) else Refusal(RefusalReason.HOUSE_RULE, coin)
    targets = [
        other.id
        for other in position.coins
        if other.on_table and other.face is not coin.face and other.id not in held_by
    ]
    if _slides(game, coin_id, repeating=True):
        reason = RefusalReason.REPETITION
    elif not targets:
        reason = RefusalReason.NO_OPPOSITE
    elif not held_by:
        reason = RefusalReason.TRAPPED
    elif may_leave_for(game.state, coin_id, tuple(targets)):
        reason = RefusalReason.BLOCKED
    else:
        reason = RefusalReason.NOTHING_HIGHER
    return Refusal(reason, coin, None, position.coin(held_by[0]) if held_by else None)


def why_not(game: Game, coin_id: str, place: Point) -> Refusal:
    """Why none of the coin's slides ends at `place`, or on the coin that lies there."""
    if stuck := why_stuck(game, coin_id):
        return stuck
    position = game.position
    coin, other = position.coin(coin_id), position.coin_at(place)
    held_by = within(position, coin)
    if other is None and (met := within(position, coin.moved_to(place))):
        other = min(map(position.coin, met), key=coin.moved_to(place).gap)
    if other is None:
        reason = RefusalReason.NO_CONTACT
    elif other.id in held_by:
        reason = RefusalReason.SAME_NEIGHBOUR
    elif other.face is coin.face:
        reason = RefusalReason.SAME_FACE
    elif _meets(game, coin_id, other, repeating=False):
        usual = [
            move for move in _slides(game, coin_id, repeating=False) if other.id in move.touches
        ]
        untouched = _allowed(game, usual) == usual
        reason = RefusalReason.NO_WAY if untouched else RefusalReason.HOUSE_RULE  # to that side
    elif _meets(game, coin_id, other, repeating=True):
        reason = RefusalReason.REPETITION
    elif held_by and not may_leave_for(game.state, coin_id, (other.id,)):
        reason = RefusalReason.LOW_VALUE
    else:
        reason = RefusalReason.NO_WAY
    return Refusal(reason, coin, other, position.coin(held_by[0]) if held_by else None)


def why_none_moves(game: Game, say: Language) -> str:
    """How many coins are stuck for each reason. It is empty if some coin can slide."""
    refusals = [why_stuck(game, coin.id) for coin in game.position.coins if coin.on_table]
    if not all(refusals):
        return ""
    counts = Counter(refusal.reason for refusal in refusals if refusal)
    return " ".join(say(f"stuck.{reason}", n=count) for reason, count in counts.most_common())


def _slides(game: Game, coin_id: str, *, repeating: bool) -> list[Move]:
    state = replace(game.state, seen=frozenset()) if repeating else game.state
    return slides_of(state, coin_id, flipped=coin_id == game.turned_over)


def _allowed(game: Game, slides: list[Move]) -> list[Move]:
    return list(allowed_moves(game.state, slides))


def _meets(game: Game, coin_id: str, other: Coin, *, repeating: bool) -> bool:
    return any(other.id in move.touches for move in _slides(game, coin_id, repeating=repeating))


_NEAR_ENOUGH = 3.0  # mm from the landing place that was meant, in the same class of move
_HALT = 0.4  # s at rest, after which a finger is no longer rolling a coin
_WARN_AT = 0.5  # of the depth, or of the stretch, at which a shove begins
_WARN_AHEAD = 0.1  # s for which the cursor is expected to keep its pace
_HANDS_FOULS = (Foul.DISTURBED, Foul.OFF_TABLE, Foul.BROKE_CONTACT)  # of the way, not the choice


@dataclass(frozen=True, slots=True)
class HandResult:
    """How a press ended. `shown` is the table as the person last saw it.

    `turn` is one that the match has taken on. `action` is for the front end to play with
    `Match.play`, and to show. With neither, the coins only go back to where they were.
    """

    shown: Position
    turn: Turn | None = None
    action: Move | Flip | None = None
    rehearsed: bool = False


class LiveHand:
    """A front end feeds `pointer`, draws the attributes, and is told each result.

    Unless the match's conditions ask for a real hand, it is `assisted`: it never shoves, and plays
    the move that was meant. `ready` says whether the front end has shown the last turn.

    Where `flicking`, as in the flick game, the finger slides only rolls, and the rest is flicked.
    """

    may_flip = False  # a second click puts a coin down, and must not cost a token

    def __init__(
        self,
        match: Match,
        on_result: Callable[[HandResult], object],
        *,
        ready: Callable[[], bool] = lambda: True,
        flicking: bool = False,
    ) -> None:
        self._match, self._game, self._on_result = match, match.game, on_result
        self.assisted, self._ready = not match.conditions.real_hand, ready
        guide = self._lead if self.assisted else None
        self.flicking = flicking or match.game.state.rules.flicked
        self.pointer = Pointer(
            self,
            lambda: match.game.position,
            guide=guide,
            on_click=self._click,
            handling=self._handling,
            may_strike=self._may_flick,
        )
        self.on_touch: Callable[[], object] = lambda: None
        self.meant: Move | None = None
        """The move that letting go of the dragged coin would play."""
        self._selected: str | None = None
        self._flipping = self._repeated = False
        self._refusal: Refusal | None = None
        self._refused: Coin | None = None  # the coin that the last click asked for in vain
        self._dragging: Landings | None = None
        self._wanted: Point = (0.0, 0.0)  # where the dragged coin is to go
        self._drag: Press | None = None  # the last press, if it took hold of a coin
        self._left_the_roll = False  # and so the press aims
        self._scale = 1.0  # pixels a mm, at the last press
        self._table = self._game.position.coins

    @property
    def may_touch(self) -> bool:
        return self._persons_turn and self.pointer.run is None

    @property
    def can_flip(self) -> bool:
        """Whether some coin may be flipped, or turned back."""
        game = self._game
        if not game.state.rules.refereed:
            return game.state.rules.allows_flips
        return not game.tossed and any(move.spends_token for move in game.moves)

    @property
    def flipping(self) -> bool:
        """Whether the next click on a coin flips it."""
        return self._flipping and self._is_current

    def await_flip(self) -> None:
        """Have the next click flip a coin. Asking again calls that off."""
        flipping = self.flipping
        self.clear()
        self._flipping = not flipping

    @property
    def flippable(self) -> list[str]:
        coins = (coin.id for coin in self._game.position.coins if coin.on_table)
        return [coin_id for coin_id in coins if not why_no_flip(self._game, coin_id)]

    @property
    def _persons_turn(self) -> bool:
        return self._ready() and self._match.phase is Phase.PERSON

    @property
    def movable(self) -> frozenset[str]:
        """The coins that can slide with the face that they show."""
        return frozenset(move.coin for move in self._slides(self._game.moves))

    @property
    def selected(self) -> str | None:
        """The coin that a click has picked, or that was turned over and has yet to slide."""
        return self._game.turned_over or (self._selected if self._is_current else None)

    @property
    def refusal(self) -> Refusal | None:
        """Why the last press came to nothing."""
        return self._refusal if self._is_current and not self._may_be_a_click else None

    @property
    def _may_be_a_click(self) -> bool:
        down = self.pointer.down
        return down is not None and not down.moved and self.selected is not None

    @property
    def _is_current(self) -> bool:
        return self._table == self._game.position.coins

    @property
    def in_hand(self) -> Coin | None:
        """The coin being moved, aimed or selected, where it lay before."""
        run, aim = self.pointer.run, self.pointer.aim
        held = run.mover if run and not (run.rehearsal or self._may_be_a_click) else None
        coin_id = aim.coin.id if aim else held or self.selected
        return self._game.position.coin(coin_id) if coin_id else None

    def slides_of(self, coin_id: str) -> list[Move]:
        """The coin's legal slides with the face that it shows now."""
        return self._slides(move for move in self._game.moves if move.coin == coin_id)

    def _slides(self, moves: Iterable[Move]) -> list[Move]:
        turned = self._game.turned_over
        slides = (move for move in moves if move.kind is not Kind.FLIP)
        return [move for move in slides if move.flip == (move.coin == turned)]

    def move_at(self, place: Point) -> Move | None:
        """The move that a click at `place` would play with the selected coin."""
        return self._landings(self.selected).clicked(place) if self.selected else None

    def _landings(self, coin_id: str) -> Landings:
        """Those that the finger may slide the coin to."""
        slides = [move for move in self.slides_of(coin_id) if not self.must_flick(move)]
        return Landings(self._game.position, coin_id, slides, self._scale)

    def must_flick(self, move: Move) -> bool:
        return self.flicking and move.kind in (Kind.JOIN, Kind.LEAVE)

    def may_roll(self, coin_id: str) -> bool:
        return any(move.kind is Kind.ROLL for move in self.slides_of(coin_id))

    def clear(self) -> None:
        """Forget the selection and the refusal."""
        self._selected = self._refusal = self._refused = None
        self._flipping = False
        self._table = self._game.position.coins

    @property
    def about_to_shove(self) -> tuple[str, ...]:
        """The coins that a real hand will shove if the cursor goes on as it does."""
        run, down = self.pointer.run, self.pointer.down
        tip = run.slide.fingertip if run else None
        if self.assisted or run is None or tip is None or down is None or not down.moved:
            return ()
        position, scale = run.slide.position(), _WARN_AT * self.pointer.shove_scale
        if run.slide.mover is None:
            return ()
        mover = position.coin(run.slide.mover)
        if down.coin is None and math.dist(tip, mover.centre) > mover.radius + 2 * FINGER_RADIUS:
            return ()  # the pad has left the coin that it pushed
        lead = complex(*down.cursor) - complex(*tip)
        leads = lead, lead + down.pace * _WARN_AHEAD
        return tuple(
            coin.id
            for coin in position.coins
            if coin.on_table and coin is not mover
            if any(_presses(mover, coin, each, scale) for each in leads)
        )

    def accept_touch(self, coin: Coin | None) -> bool:
        down, turned = self.pointer.down, self._game.turned_over
        assert down is not None
        if not self._is_current:
            self.clear()
        self._scale, self._refusal, self._dragging, self.meant = down.scale, None, None, None
        self._drag = down if coin and not down.flicks else None
        self._repeated = down.repeated
        self._left_the_roll = False
        self.on_touch()
        if coin and (down.flicks or self.flicking) and not self._may_flick(coin):
            return False
        if coin and turned and coin.id != turned:
            self._refusal = _must_slide(self._game, turned)
        elif coin and self.assisted and not down.flicks:
            stuck = why_stuck(self._game, coin.id)
            self._refusal = stuck if stuck and stuck.reason is RefusalReason.PINNED else None
            self._dragging = self._landings(coin.id)
        return self._refusal is None

    def _may_flick(self, coin: Coin) -> bool:
        """The assisted hand saves a foul with a coin that has nowhere to go."""
        turned = self._game.turned_over
        if turned and coin.id != turned:
            self._refusal = _must_slide(self._game, turned)
        elif self.assisted:
            self._refusal = why_stuck(self._game, coin.id)
        return self._refusal is None

    def _handling(self, down: Press) -> Handling:
        if self.flicking:
            return self._roll_or_aim(down)
        if not self.assisted:
            return Handling.DRAG
        run, landings = self.pointer.run, self._dragging
        if not (down.coin and run and landings and self.slides_of(down.coin.id)) or self.meant:
            return Handling.DOCK
        # With nothing to dock at and a clear way, a swipe flies on.
        x, y = run.slide.states()[run.before.index(down.coin.id), :2].tolist()
        free = landings.is_clear((x, y), down.goal) and not landings.is_put_back(down.goal)
        return Handling.DRAG if free else Handling.DOCK

    def _roll_or_aim(self, down: Press) -> Handling:
        """A coin that can roll follows the finger round its neighbour.

        Any other way aims, and so does a halt short of the ring, since a pull may go that way too.
        """
        if down.coin is None or not self.may_roll(down.coin.id):
            return Handling.AIM
        landings = self._landings(down.coin.id)
        if landings.is_on_ring(down.cursor, down.goal):
            return Handling.DOCK
        only_rolls = not any(map(self.must_flick, self.slides_of(down.coin.id)))
        halted = down.moved and down.still >= _HALT and not self.meant
        if not only_rolls and (halted or not landings.is_on_a_roll(down.goal)):
            self._left_the_roll = True
        if self._left_the_roll:
            self.meant = None
            return Handling.AIM
        return Handling.DOCK if only_rolls or self.meant else Handling.ROLL

    def _lead(self, down: Press) -> Point:
        run = self.pointer.run
        assert run is not None
        if down.coin is None or self._dragging is None:
            tip = run.slide.fingertip or down.cursor
            return pad_towards(run.slide.position(), tip, down.cursor)
        x, y = run.slide.states()[run.before.index(down.coin.id), :2].tolist()
        if not down.lifting:
            guidance = self._dragging.dragged((x, y), down.cursor, down.grip)
            self.meant, self._wanted = guidance.move, guidance.centre
        elif self.meant and self.meant.at:
            self._wanted = self.meant.at
        x, y = self._dragging.towards((x, y), self._wanted)
        return x + down.grip[0], y + down.grip[1]

    def _click(self, place: Point) -> None:
        position, selected, refused = self._game.position, self.selected, self._refused
        coin, flipping, turned = position.coin_at(place), self.flipping, self._game.turned_over
        move = None if self._repeated else self.move_at(place)  # a short move's mark lies so near
        self.clear()
        if flipping and coin:
            self.flip(coin)
        elif move:
            self._on_result(HandResult(position, action=move))
        elif (coin.id == selected) if coin else self._repeated:
            return
        elif turned and coin and coin == refused:
            self._refusal = _must_slide(self._game, turned)
        elif selected and self._is_for_a_flick(selected, place):
            self._refusal = Refusal(RefusalReason.MUST_FLICK, position.coin(selected))
        elif selected and (coin is None or coin != refused):
            self._refusal, self._refused = why_not(self._game, selected, place), coin
            self._selected = selected if self._refusal.other else None
        elif coin:
            self._refusal = why_stuck(self._game, coin.id)
            self._selected = None if self._refusal else coin.id

    def _is_for_a_flick(self, coin_id: str, place: Point) -> bool:
        flicks = [move for move in self.slides_of(coin_id) if self.must_flick(move)]
        return bool(Landings(self._game.position, coin_id, flicks, self._scale).clicked(place))

    def flip(self, coin: Coin) -> None:
        """A flip that the rules forbid is refused, with no foul."""
        self.clear()
        self._refusal = why_no_flip(self._game, coin.id)
        if self._refusal is None:
            self._on_result(HandResult(self._game.position, action=Flip(coin.id)))

    def slide_ended(self, run: Run) -> None:
        trace, gesture, meant = run.slide.trace(), run.slide.gesture(), self.meant
        self.meant = None
        self.clear()
        if run.caught:  # its stroke began again on the way, so it cannot stand as the turn
            put_right = self._put_right(trace.settled, run.caught, None)
            result = put_right or self._no_way(trace.settled, run.caught)
        elif run.rehearsal or gesture is None:
            result = HandResult(trace.settled, rehearsed=run.rehearsal)
        elif self.assisted and isinstance(gesture, Stroke) and trace.mover and not gesture.launch:
            result = self._assist(gesture, trace, trace.mover, meant)
        else:
            result = self._as_played(gesture, trace)
        self._on_result(result)

    def _as_played(self, gesture: Slide, trace: Trace) -> HandResult:
        return HandResult(trace.settled, self._match.finish_slide(gesture, trace))

    def _assist(self, stroke: Stroke, trace: Trace, mover: str, meant: Move | None) -> HandResult:
        """The person answers for the choice of move, and the hand for the way there."""
        verdict, stopped = self._game.verdict_on(trace), trace.settled.coin(mover).centre
        if self.flicking and not (meant or verdict.kind is Kind.ROLL):
            return self._put_right(trace.settled, mover, None) or self._unrolled(trace, mover)
        drag = self._drag if meant is None else None
        if drag and self._landings(mover).is_stuck(stopped, drag.cursor, drag.grip):
            return self._left_behind(trace.settled, mover, drag.cursor)
        if verdict.legal and (meant is None or _is_played(meant, verdict.touches, stopped)):
            return self._as_played(stroke, trace)
        if result := self._put_right(trace.settled, mover, meant):
            return result
        if verdict.foul in _HANDS_FOULS:
            return self._no_way(trace.settled, mover)
        return self._as_played(stroke, trace)

    def _put_right(self, settled: Position, mover: str, meant: Move | None) -> HandResult | None:
        """Play the move that was meant, or put back a coin that was meant to go nowhere."""
        landings, stopped = self._landings(mover), settled.coin(mover).centre
        if move := meant or landings.resting(stopped):
            return HandResult(settled, action=move)
        self._refusal = why_stuck(self._game, mover)
        return HandResult(settled) if self._refusal or landings.is_put_back(stopped) else None

    def _left_behind(self, settled: Position, mover: str, cursor: Point) -> HandResult:
        """A coin that stuck on its way to no landing place goes back, with no foul."""
        if self._game.position.coin_at(cursor) != self._game.position.coin(mover):
            self._refusal = why_not(self._game, mover, cursor)
        return HandResult(settled)

    def _unrolled(self, trace: Trace, mover: str) -> HandResult:
        """It may have been meant as a pull, so it costs no foul."""
        self._refusal = Refusal(RefusalReason.MUST_FLICK, self._game.position.coin(mover))
        return HandResult(trace.settled)

    def _no_way(self, settled: Position, mover: str) -> HandResult:
        self._refusal = Refusal(RefusalReason.NO_WAY, self._game.position.coin(mover))
        return HandResult(settled)

    def slide_dropped(self, shown: Position) -> None:
        self.meant = None
        self._on_result(HandResult(shown))


def _is_played(meant: Move, touches: tuple[str, ...], stopped: Point) -> bool:
    return meant.touches == touches and math.dist(meant.at or stopped, stopped) <= _NEAR_ENOUGH


def _presses(mover: Coin, other: Coin, lead: complex, scale: float) -> bool:
    """Whether a cursor that wants the mover moved by `lead` presses hard on the other coin."""
    apart = complex(*other.centre) - complex(*mover.centre)
    along = min(1.0, max(0.0, (apart / lead).real)) if lead else 0.0
    depth = mover.radius + other.radius - abs(apart - along * lead)
    held_back = depth > 0 and mover.gap(other) < 1 and abs(lead) > SHOVE_STRETCH * scale
    return depth > SHOVE_DEPTH * scale or held_back
