"""A game in progress."""

import copy
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

import numpy as np

from sandbox.files.surfaces import load_surface
from sandbox.game.hand import STEADY, Hand
from sandbox.game.planner import Shot
from sandbox.model.errors import GAME_OVER, IllegalMoveError, InputError
from sandbox.model.gesture import Drag, Flip, Gesture, HandBack, Slide
from sandbox.model.move import Decision, Kind, Move, Verdict, played_move
from sandbox.model.options import FlipStyle
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.record import HUMAN, Forfeit, Record, Turn
from sandbox.model.scene import Scene
from sandbox.model.schema import checked
from sandbox.model.state import GameState, Outcome, Reason
from sandbox.model.table import Surface
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Trace
from sandbox.physics.forces import would_slip
from sandbox.physics.perform import perform, settle
from sandbox.rules.effect import position_after
from sandbox.rules.moves import legal_moves
from sandbox.rules.outcome import outcome
from sandbox.rules.referee import judge, judge_flip
from sandbox.rules.turns import (
    after_foul,
    after_going_out,
    after_hand_back,
    after_house_rules,
    after_legal_move,
    after_move,
    penalty_for,
    require_legal,
)

_TRAIL_STRIDE = 16  # steps between a trail's points: 30 a second
_MOST_TRAIL_CORNERS = 4
_MOST_TRAIL_POINTS = 120  # keeps a long, hesitant drag from swelling the record


def toss_for_first(scene: Scene, seed: int) -> int:
    """Who starts: a toss for a scattered purse, player 0 where the scene sets out its coins."""
    return toss(scene.rules.players, seed) if scene.scattered else 0


def toss(players: int, seed: int) -> int:
    return random.Random(f"first {seed}").randrange(players)


class Game:
    """Plays gestures through the physics and the referee, and keeps the history.

    `seed` scatters the purse and decides every toss. `players` names the seats for the record.
    `losers` are the seats that lost the game before, and so get the rules' `loser_tokens`.
    """

    @checked
    def __init__(
        self,
        scene: Scene,
        seed: int = 0,
        *,
        first: int | None = None,
        players: Sequence[str] | str | None = None,
        losers: Sequence[int] = (),
    ) -> None:
        seats = scene.rules.players
        names = (HUMAN,) * seats if players is None else tuple(players)
        if len(names) != seats:
            raise InputError(Phrase("play_error.other_players", seats=seats, named=len(names)))
        first = toss_for_first(scene, seed) if first is None else first
        if not 0 <= first < seats:
            raise InputError(Phrase("play_error.first_player", last=seats - 1, first=first))
        scene.rules.require_house_rules()
        dealt = scene.position(seed)
        dealt.check(refereed=scene.rules.refereed)
        start = Record(scene.showing(dealt), dealt, names, seed, first, losers=tuple(losers))
        if dealt.moving or would_slip(dealt):
            trace = settle(dealt)
            start = replace(start, opening=trace.settled, opening_seconds=trace.seconds)
        self._begin(start)

    def _begin(self, start: Record) -> None:
        self._start = start
        self._surface = start.opening.table.surface
        losers = frozenset(start.losers)
        self._states = [GameState(start.opening, start.scene.rules, start.first, losers=losers)]
        self._turns: list[Turn] = []
        self._undone: list[Turn] = []
        self._forfeits: tuple[Forfeit, ...] = ()
        self._turned_over: str | None = None
        self._ended_record: Record | None = None

    @classmethod
    @checked
    def from_record(cls, record: Record, turns: int | None = None) -> "Game":
        """The game after the record's first `turns` turns (default: all), with no physics run.

        With `turns`, a resignation or a loss on time that came just after them has not happened.
        """
        game = cls.__new__(cls)
        game._begin(replace(record, turns=(), turn_times=(), next_surface=None))
        for turn in record.turns[:turns]:
            game._repeat_forfeits(record)
            game._push(turn)
        if turns is None:
            game._repeat_forfeits(record)
        if record.over:
            game._ended_record = record
        later = record.turns[len(game._turns) :]
        last = record.next_surface or record.positions[-1].table.surface
        game.resurface(later[0].surface if later else last)
        if turns is None:
            game._resume_toss(record.tossed)
        return game

    def _repeat_forfeits(self, record: Record) -> None:
        for forfeit in record.forfeits:
            if forfeit.after == len(self._turns):
                self._put_out(forfeit)

    def fork(self) -> "Game":
        """A copy to try things on, or to play in another thread."""
        twin = copy.copy(self)
        twin._states, twin._turns, twin._undone = list(self._states), list(self._turns), []
        return twin

    @property
    def scene(self) -> Scene:
        return self._start.scene

    @property
    def seed(self) -> int:
        return self._start.seed

    @property
    def first(self) -> int:
        return self._start.first

    @property
    def players(self) -> tuple[str, ...]:
        return self._start.players

    @cached_property
    def state(self) -> GameState:
        """The state now, on the surface as it is now."""
        state = self._states[-1]
        if state.position.table.surface == self._surface:
            return state
        return replace(state, position=state.position.with_surface(self._surface))

    @property
    def states(self) -> tuple[GameState, ...]:
        """The opening, then the state after each turn, as they were."""
        return tuple(self._states)

    @property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(self._turns)

    @property
    def forfeits(self) -> tuple[Forfeit, ...]:
        return self._forfeits

    @property
    def to_move(self) -> int:
        return self.state.to_move

    @property
    def turned_over(self) -> str | None:
        """The coin that was flipped under the `mover` style and has yet to slide."""
        return self._turned_over

    @property
    def tossed(self) -> str | None:
        """`turned_over`, if a toss turned it."""
        return self._turned_over if self.state.rules.flip.toss else None

    def uphold_toss(self) -> None:
        """If the player to move tossed a coin and then fouled, turn that coin over again."""
        since_legal = takewhile(lambda turn: not turn.verdict.legal, reversed(self._turns))
        for turn in since_legal:
            if turn.player == self.to_move and turn.tossed and isinstance(turn.gestures[0], Flip):
                self._resume_toss(turn.gestures[0].coin)

    def _resume_toss(self, coin_id: str | None) -> None:
        if coin_id and any(move.flip and move.coin == coin_id for move in self.moves):
            self._turned_over = coin_id

    @property
    def position(self) -> Position:
        """The table as it lies, with a coin that waits to slide already turned over."""
        position = self.state.position
        if self._turned_over is None:
            return position
        return position.with_coins(position.coin(self._turned_over).flipped())

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Every legal move class of the player to move."""
        rules = self.state.rules
        return legal_moves(self.state) if rules.refereed and not (self.over or rules.absent) else ()

    @cached_property
    def outcome(self) -> Outcome | None:
        """Where a house rule is not loaded, only the record can say, unless one player is left."""
        if not self.state.rules.absent or len(self.state.still_in) == 1:
            return outcome(self.state)
        ended = self._ended_record
        if ended and (len(ended.turns), ended.forfeits) == (len(self._turns), self._forfeits):
            return Outcome(ended.winner)
        return None

    @property
    def over(self) -> bool:
        return self.outcome is not None

    @property
    def winner(self) -> int | None:
        return self.outcome.winner if self.outcome else None

    def record(self) -> Record:
        return replace(self.unjudged_record(), over=self.over, winner=self.winner)

    def unjudged_record(self) -> Record:
        """With no result, so that it asks nothing of a house rule that has failed."""
        tuned = self.state is not self._states[-1]
        return replace(
            self._start,
            turns=self.turns,
            forfeits=self._forfeits,
            to_move=self.to_move,
            over=False,
            winner=None,
            next_surface=self._surface if tuned else None,
            tossed=self.tossed,
        )

    @checked
    def play(self, gesture: Gesture | Move) -> Turn | None:
        """Play a gesture, or have a steady hand play one of the legal moves.

        None means that the turn goes on: a `mover` flip awaits its slide.
        """
        self._require_play()
        if isinstance(gesture, Move):
            return self.play_by_hand(require_legal(self.state, gesture))
        if isinstance(gesture, Flip):
            return self._flip(gesture)
        if isinstance(gesture, HandBack):
            return self._hand_back()
        return self.conclude(gesture, perform(self.position, gesture))

    def play_by_hand(self, move: Decision | Shot, hand: Hand = STEADY, seed: int = 0) -> Turn:
        """Play a move that is known to be legal through the physics. The hand may still foul."""
        if isinstance(move, HandBack):
            return self._hand_back()
        self._turned_over = None
        for gesture in hand.gestures(self.state, move, seed):
            if self.play(gesture):  # a toss may end the turn before its slide
                break
        return self._turns[-1]

    def play_exactly(self, move: Decision, *, lands_turned: bool = True) -> Turn:
        """Play a move that is known to be legal with no physics. Its drag has only the landing."""
        if isinstance(move, HandBack):
            return self._hand_back()
        state = after_legal_move(self.state, move, lands_turned=lands_turned)
        if self.state.rules.tosses(move) and not lands_turned:
            move = Move(move.coin, Kind.FLIP)
        flip = move.spends_token
        gestures: tuple[Gesture, ...] = (Flip(move.coin),) if flip else ()
        if move.at:
            gestures += (Drag(move.coin, (move.at,)),)
        verdict = Verdict(state.position, move.coin, move.kind, move.touches, flip=flip)
        standing = state.turn_state if state.rules.house else None
        settled = state.position
        if state.rules.house or state.rules.auto_flip:
            settled = _as_made(self.state, move, lands_turned)
        turn = Turn(self.to_move, gestures, verdict, settled, standing=standing)
        return self.adopt(turn.under(state.rules), state)

    def verdict_on(self, trace: Trace) -> Verdict:
        """What the referee would say of a slide from `position`. The game does not change."""
        if not self.state.rules.refereed:
            return Verdict(trace.settled, trace.mover)
        return judge(self.state, trace, flipped=self._turned_over)

    def conclude(self, gesture: Slide, trace: Trace, verdict: Verdict | None = None) -> Turn:
        """Take on a slide that the physics has played from `position`, judged already or not."""
        self._require_play()
        verdict = verdict or self.verdict_on(trace)
        flips = () if self._turned_over is None else (Flip(self._turned_over),)
        gestures: tuple[Gesture, ...] = (*flips, gesture)
        return self._play(
            Turn(self.to_move, gestures, verdict, trace.settled, trace.seconds, trail_of(trace))
        )

    def adopt(self, turn: Turn, reached: GameState | None = None) -> Turn:
        """Take on a turn that was played from this state, perhaps by a fork."""
        self._undone.clear()
        self._push(turn, reached)
        return turn

    @checked
    def forfeit(
        self,
        seat: int,
        reason: Reason = Reason.RESIGNATION,
        *,
        cut_short: tuple[int, float] | None = None,
    ) -> None:
        """Put a player out, whoever is to move. That is final: undo does not go back past it."""
        self._require_play()
        if not self.state.rules.refereed or seat not in self.state.still_in:
            raise IllegalMoveError(Phrase("play_error.cannot_lose", seat=seat))
        self._put_out(Forfeit(seat, reason, len(self._turns), cut_short))

    def _put_out(self, forfeit: Forfeit) -> None:
        if forfeit.seat == self.to_move or len(self.state.still_in) == 2:
            self._turned_over = None
        self._states[-1] = after_going_out(self._states[-1], forfeit.seat, forfeit.reason)
        self._forfeits += (forfeit,)
        self._undone.clear()
        self._clear_caches()

    @property
    def undoable(self) -> tuple[Turn, ...]:
        """The turns that can be taken back."""
        return tuple(self._turns[self._forfeits[-1].after if self._forfeits else 0 :])

    def undo(self) -> Turn | None:
        """Take back the last turn and return it, if there is one."""
        self._turned_over = None
        if not self.undoable:
            return None
        self._states.pop()
        self._undone.append(self._turns.pop())
        self._clear_caches()
        return self._undone[-1]

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def redo(self) -> Turn | None:
        """Play the last undone turn again, as it went, if there is one."""
        if not self._undone:
            return None
        self._push(self._undone.pop())
        return self._turns[-1]

    @checked
    def resurface(self, surface: Surface | str | Path) -> None:
        """Play on from here on another surface, or one by its name. Undo and redo keep it."""
        chosen = surface if isinstance(surface, Surface) else load_surface(surface)
        if self.scene.rules.refereed:
            replace(self.position.table, surface=chosen).require_rest()
        self._surface = chosen
        vars(self).pop("state", None)

    def _flip(self, gesture: Flip) -> Turn | None:
        position, rules = self.state.position, self.state.rules
        coin = position.coin(gesture.coin)
        if not coin.on_table:
            raise IllegalMoveError(Phrase("play_error.fallen", id=coin.id))
        if not rules.refereed:
            verdict = Verdict(position.with_coins(coin.flipped()), coin.id, flip=True)
        elif coin.id == self._turned_over:
            self._turned_over = None
            return None
        else:
            verdict = judge_flip(self.state, coin.id, lands_turned=self._toss())
            if verdict.foul is None and not verdict.legal:
                self._turned_over = coin.id
                return None
        return self._play(Turn(self.to_move, (gesture,), verdict, verdict.position))

    def _hand_back(self) -> Turn:
        position = self.state.position
        turn = Turn(self.to_move, (HandBack(),), Verdict(position), position)
        return self.adopt(turn, after_hand_back(self.state))

    def _play(self, turn: Turn) -> Turn:
        """Take on a new turn. It keeps its penalty, or what house rules make of it, so that it
        replays the same under any release, and without those rules."""
        turn, verdict = turn.under(self.state.rules), turn.verdict
        if verdict.foul:
            return self.adopt(replace(turn, penalty=penalty_for(self.state)))
        if not (self.state.rules.house and (move := played_move(verdict))):
            return self.adopt(turn)
        state = after_house_rules(self.state, verdict.position, move)
        verdict = replace(verdict, position=state.position)
        return self.adopt(replace(turn, verdict=verdict, standing=state.turn_state), state)

    def _toss(self) -> bool:
        """Whether a coin tossed now lands turned. A foul in the slide after it buys no new toss."""
        number = len(self._turns)
        if self.state.rules.flip.style is FlipStyle.MOVER:
            for earlier in reversed(range(number)):
                if self._turns[earlier].verdict.legal:
                    break
                if self._turns[earlier].player == self.to_move:
                    number = earlier
        return random.Random(f"toss {self.seed} {number}").random() < 0.5

    def _push(self, turn: Turn, reached: GameState | None = None) -> None:
        state = reached or _state_after(self._states[-1], turn)
        self._states.append(state.with_turn_state(turn.standing) if turn.standing else state)
        self._turns.append(turn)
        self._turned_over = None
        self._clear_caches()

    def _clear_caches(self) -> None:
        for name in ("state", "moves", "outcome"):
            vars(self).pop(name, None)

    def _require_play(self) -> None:
        if self.over:
            raise IllegalMoveError(GAME_OVER)
        self.state.rules.require_house_rules()


def _as_made(state: GameState, move: Move, lands_turned: bool) -> Position:
    """The table as the player leaves it, before any rule turns a coin over."""
    if move.at is None:
        return position_after(state, move, lands_turned=lands_turned)
    coin = state.position.coin(move.coin).moved_to(move.at)
    return state.position.with_coins(coin.flipped() if move.flip else coin)


def trail_of(trace: Trace) -> tuple[tuple[float, float, float], ...]:
    """The mover's path thinned for a replay: (seconds, x, y) at even times, and where it first
    hit something, since a bounce would otherwise be cut short of what it hit."""
    steps = len(trace.path)
    hits = (hit for hit in trace.impacts if trace.mover in (hit.coin, hit.other))
    corners = [min(steps - 1, round(hit.time / STEP)) for hit in islice(hits, _MOST_TRAIL_CORNERS)]
    count = min(steps, _MOST_TRAIL_POINTS - len(corners), 2 + steps // _TRAIL_STRIDE)
    even = np.linspace(0, steps - 1, count).round().astype(int).tolist()
    rows = np.array(sorted({*even, *corners}), dtype=int)
    points = np.column_stack([rows * STEP, trace.path[rows]]).round(3)
    return tuple((seconds, x, y) for seconds, x, y in points.tolist())


def _state_after(state: GameState, turn: Turn) -> GameState:
    verdict = turn.verdict
    if verdict.legal:
        return after_move(state, verdict.position, flip=verdict.flip)
    state = replace(state, position=verdict.position)
    if verdict.foul:
        return after_foul(state, turn.penalty or state.rules.on_foul)
    return after_hand_back(state) if turn.handed_back else state
