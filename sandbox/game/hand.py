"""The hand that turns a move into gestures.

It slides the coin along the move's path, or else flicks it with the likeliest shot that the planner
finds for that class of move. A roll follows a curve, so it is always slid. `tremor.py` says how far
the hand errs.
"""

import math
import random
from contextlib import suppress
from dataclasses import dataclass

from sandbox.game.planner import Shot, comes_off, find_shots
from sandbox.game.tremor import SLIDE_SCATTER, trembled
from sandbox.model import limits
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Drag, Flick, Flip, Gesture
from sandbox.model.move import Kind, Move
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.physics.perform import perform
from sandbox.rules.moves import legal_moves
from sandbox.rules.paths import find_path

_PACE = 150.0  # mm/s, for a slide of ordinary length
_LONGEST_SLIDE = 2.0  # s: on a longer way the hand moves faster
_TOP_PACE = 400.0  # mm/s
_SHOTS = 4  # that are rated


@dataclass(frozen=True, slots=True)
class Hand:
    """`tremor` runs from 0 (steady) to 1; at 0.05 a hard flick's speed scatters by 5%.

    Every hand flicks in the flick game, and one that `flicks` does so in the sliding game too. If
    the chosen move has no shot, one that `improvises` takes the likeliest shot with the same coin,
    or failing that with any coin, and spends no flip that was not meant. With no shot at all, it
    slides the move or, in the flick game, flicks straight at it and hopes.
    """

    tremor: float = 0.0
    flicks: bool = False
    improvises: bool = True

    def __post_init__(self) -> None:
        limits.require_within("tremor", self.tremor, 0, 1)

    def gestures(self, state: GameState, move: Move | Shot, seed: int = 0) -> tuple[Gesture, ...]:
        """The gestures of one turn: a flip, a slide, or a flip and then a slide."""
        rng = random.Random(f"hand {seed}")
        if isinstance(move, Shot):
            return *_flips(move.move), trembled(move.flick, self.tremor, rng)
        if move.kind is Kind.FLIP:
            return (Flip(move.coin),)
        flicks = (self.flicks or state.rules.flicked) and move.kind is not Kind.ROLL
        if flicks and (shot := self._shot_for(state, move)):
            return self.gestures(state, shot, seed)
        if state.rules.needs_flick(move) and (hope := _straight_at(state.position, move)):
            return *_flips(move), trembled(hope, self.tremor, rng)
        tremor = 0.0 if state.rules.flicked else self.tremor  # there a person's roll is assisted
        return *_flips(move), _slide(state.position, move, tremor, rng)

    def _shot_for(self, state: GameState, move: Move) -> Shot | None:
        if (shot := self._likeliest(state, [move])) or not self.improvises:
            return shot
        others = [other for other in legal_moves(state) if move.flip or not other.flip]
        same_coin = [other for other in others if other.coin == move.coin]
        return self._likeliest(state, same_coin) or self._likeliest(state, others)

    def _likeliest(self, state: GameState, moves: list[Move]) -> Shot | None:
        shots = find_shots(state, moves, self.tremor, _SHOTS)
        return next((shot for shot in shots if comes_off(state, shot)), None)


STEADY = Hand(improvises=False)


def _flips(move: Move) -> tuple[Flip, ...]:
    return (Flip(move.coin),) if move.flip else ()


def _slide(position: Position, move: Move, tremor: float, rng: random.Random) -> Drag:
    path = find_path(position, move)
    if tremor:
        (x, y), scatter = path[-1], tremor * SLIDE_SCATTER
        path = *path[:-1], (rng.gauss(x, scatter), rng.gauss(y, scatter))
    length = sum(map(math.dist, path, path[1:]))
    return Drag(move.coin, path, min(max(_PACE, length / _LONGEST_SLIDE), _TOP_PACE))


def _straight_at(position: Position, move: Move) -> Flick | None:
    """None where there is too little friction to stop a coin."""
    assert move.at is not None, "a join or a leave has a landing place"
    coin = position.coin(move.coin)
    dx, dy = move.at[0] - coin.x, move.at[1] - coin.y
    speed = math.sqrt(2 * position.table.surface_at(coin.centre).braking * math.hypot(dx, dy))
    flick = Flick(coin.id, min(speed, limits.MAX_SPEED), math.atan2(dy, dx))
    with suppress(UnsettledError):
        perform(position, flick)
        return flick if speed else None
    return None
