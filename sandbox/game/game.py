"""A game in progress."""

import copy
import random
from collections.abc import Sequence
from dataclasses import replace

from sandbox.game.trail import trail_of
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.gesture import Flip, Gesture, Slide
from sandbox.model.move import Move
from sandbox.model.options import FlipStyle, OnFoul
from sandbox.model.position import Position
from sandbox.model.record import HUMAN, Record, Turn
from sandbox.model.scene import Scene
from sandbox.model.state import GameState
from sandbox.model.table import Surface
from sandbox.model.trace import Trace
from sandbox.model.verdict import Verdict
from sandbox.physics.perform import perform, settle
from sandbox.rules.moves import has_move, legal_moves
from sandbox.rules.referee import judge, judge_flip
from sandbox.rules.turns import after_move


def toss_for_first(scene: Scene, seed: int) -> int:
    """Who starts: a toss for a scattered purse, player 0 where the scene sets out its coins."""
    if not scene.scattered:
        return 0
    return random.Random(f"first {seed}").randrange(scene.rules.players)


class Game:
    """Plays gestures through the physics and the referee, and keeps the history.

    `seed` scatters the purse and decides every toss. `players` names the seats for the record.
    """

    def __init__(
        self,
        scene: Scene,
        seed: int = 0,
        *,
        first: int | None = None,
        players: Sequence[str] | None = None,
    ) -> None:
        seats = scene.rules.players
        names = (HUMAN,) * seats if players is None else tuple(players)
        if len(names) != seats:
            raise InputError(f"the scene is for {seats} players, but {len(names)} are named")
        first = toss_for_first(scene, seed) if first is None else first
        if not 0 <= first < seats:
            raise InputError(f"the first player must be from 0 to {seats - 1}, not {first}")
        dealt = scene.position(seed)
        dealt.check(refereed=scene.rules.refereed)
        start = Record(scene.showing(dealt), dealt, names, seed, first)
        if dealt.moving:
            trace = settle(dealt)
            start = replace(start, opening=trace.settled, opening_seconds=trace.seconds)
        self._begin(start)

    def _begin(self, start: Record) -> None:
        self._start = start
        self._states = [GameState(start.opening, start.scene.rules, start.first)]
        self._turns: list[Turn] = []
        self._undone: list[Turn] = []
        self._turned_over: str | None = None
        self._moves: tuple[Move, ...] | None = None
        self._stuck: bool | None = None

    @classmethod
    def from_record(cls, record: Record, turns: int | None = None) -> "Game":
        """The game after the record's first `turns` turns (default: all), with no physics run."""
        game = cls.__new__(cls)
        game._begin(replace(record, turns=()))
        for turn in record.turns[:turns]:
            game._push(turn)
        return game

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
    def players(self) -> tuple[str, ...]:
        return self._start.players

    @property
    def state(self) -> GameState:
        return self._states[-1]

    @property
    def states(self) -> tuple[GameState, ...]:
        """The opening, then the state after each turn."""
        return tuple(self._states)

    @property
    def turns(self) -> tuple[Turn, ...]:
        return tuple(self._turns)

    @property
    def to_move(self) -> int:
        return self.state.to_move

    @property
    def turned_over(self) -> str | None:
        """The coin that was flipped under the `mover` style and has yet to slide."""
        return self._turned_over

    @property
    def position(self) -> Position:
        """The table as it lies, with a coin that waits to slide already turned over."""
        position = self.state.position
        if self._turned_over is None:
            return position
        return position.with_coins(position.coin(self._turned_over).flipped())

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every legal move class of the player to move."""
        if self._moves is None:
            playing = self.state.rules.refereed and not self.over
            self._moves = legal_moves(self.state) if playing else ()
        return self._moves

    @property
    def over(self) -> bool:
        if not self.state.rules.refereed:
            return False
        if self._stuck is None:
            self._stuck = len(self._still_in()) == 1 or not has_move(self.state)
        return self._stuck

    @property
    def winner(self) -> int | None:
        """Who made the last legal move of those still in, or the last one in. Else None."""
        if not self.over:
            return None
        still_in = self._still_in()
        if len(still_in) == 1:
            return still_in[0]
        movers = (turn.player for turn in reversed(self._turns) if turn.verdict.legal)
        return next((player for player in movers if player in still_in), None)

    def record(self) -> Record:
        """The game so far. Its last position has the surface as it is now."""
        start, turns, now = self._start, self.turns, self.state.position
        if turns:
            turns = (
                *turns[:-1],
                replace(turns[-1], verdict=replace(turns[-1].verdict, position=now)),
            )
        else:
            start = replace(start, opening=now)
        return replace(start, turns=turns, to_move=self.to_move, over=self.over, winner=self.winner)

    def play(self, gesture: Gesture) -> Turn | None:
        """Play one gesture. None means that the turn goes on: a `mover` flip awaits its slide."""
        self._require_play()
        if isinstance(gesture, Flip):
            return self._flip(gesture)
        return self.conclude(gesture, perform(self.position, gesture))

    def verdict_on(self, trace: Trace) -> Verdict:
        """What the referee would say of a slide from `position`. The game does not change."""
        if not self.state.rules.refereed:
            return Verdict(trace.settled, trace.mover)
        return judge(self.state, trace, flipped=self._turned_over)

    def conclude(self, gesture: Slide, trace: Trace) -> Turn:
        """Judge a slide that the physics has already played from `position`."""
        self._require_play()
        verdict = self.verdict_on(trace)
        flips = () if self._turned_over is None else (Flip(self._turned_over),)
        gestures: tuple[Gesture, ...] = (*flips, gesture)
        return self._advance(
            Turn(self.to_move, gestures, verdict, trace.settled, trace.seconds, trail_of(trace))
        )

    def adopt(self, turn: Turn) -> None:
        """Take on a turn that a fork played from this state. The present surface stays."""
        self._undone.clear()
        self._push_on_this_surface(turn)

    def undo(self) -> Turn | None:
        """Take back the last turn and return it, if there is one."""
        self._forget()
        if not self._turns:
            return None
        surface = self._states.pop().position.table.surface
        self._undone.append(self._turns.pop())
        self.resurface(surface)
        return self._undone[-1]

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def redo(self) -> Turn | None:
        """Play the last undone turn again, as it went, if there is one."""
        if not self._undone:
            return None
        self._push_on_this_surface(self._undone.pop())
        return self._turns[-1]

    def resurface(self, surface: Surface) -> None:
        """Play on from here on another surface. Undo and redo keep it."""
        self._states[-1] = replace(self.state, position=self.state.position.with_surface(surface))

    def _flip(self, gesture: Flip) -> Turn | None:
        position, rules = self.state.position, self.state.rules
        coin = position.coin(gesture.coin)
        if not coin.on_table:
            raise IllegalMoveError(f'coin "{coin.id}" has fallen off the table')
        if not rules.refereed:
            verdict = Verdict(position.with_coins(coin.flipped()), coin.id, flip=True)
        elif coin.id == self._turned_over:
            self._turned_over = None
            return None
        else:
            toss = random.Random(f"toss {self.seed} {len(self._turns)}")
            verdict = judge_flip(self.state, coin.id, lands_turned=toss.random() < 0.5)
            if rules.flip.style is FlipStyle.MOVER and verdict.foul is None:
                self._turned_over = coin.id
                return None
        return self._advance(Turn(self.to_move, (gesture,), verdict, verdict.position))

    def _advance(self, turn: Turn) -> Turn:
        self._undone.clear()
        self._push(turn)
        return turn

    def _push(self, turn: Turn) -> None:
        self._states.append(_state_after(self.state, turn.verdict))
        self._turns.append(turn)
        self._forget()

    def _push_on_this_surface(self, turn: Turn) -> None:
        surface = self.state.position.table.surface
        self._push(turn)
        self.resurface(surface)

    def _forget(self) -> None:
        self._turned_over = self._moves = self._stuck = None

    def _still_in(self) -> list[int]:
        return [seat for seat in range(self.state.rules.players) if seat not in self.state.out]

    def _require_play(self) -> None:
        if self.over:
            raise IllegalMoveError("the game is over: no move is left")


def _state_after(state: GameState, verdict: Verdict) -> GameState:
    if verdict.legal:
        return after_move(state, verdict.position, flip=verdict.flip)
    state = replace(state, position=verdict.position)
    if verdict.foul is None or state.rules.on_foul is OnFoul.RETRY:
        return state
    if state.rules.on_foul is OnFoul.LOSE:
        state = replace(state, out=state.out | {state.to_move})
    return replace(state, to_move=state.next_player())
