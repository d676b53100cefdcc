"""The hand that turns a move into gestures.

A steady hand slides the coin along the move's path. For a hand that flicks or trembles, the
figures below are assumptions. None was measured on a person.

- The player knows the table. A flick is aimed to stop on its landing place: to go a distance d
  it is meant to leave at v = √(2 µ g d).
- Its speed has a normal error of two independent parts: `tremor` × v, and `tremor` × 400 mm/s
  however soft the flick. With the first alone friction would not matter, since every stopping
  distance scales as 1/µ and the player allows for that. The second is why a slippery table,
  which needs soft flicks, is harder.
- Its direction has a normal error of `tremor` × 0.5 rad (1.4° at a tremor of 0.05). It strikes
  the coin's middle, so it gives no spin.
- Of the straight shots that make the chosen class of move, the player takes the one that
  forgives most. If other things block them all, a player who `improvises` takes the easiest shot
  with the same coin instead, or failing that with any coin, and spends no flip that was not meant.
- A player who `rehearses` first tries a shot in the mind, with no tremor, and takes it only if the
  referee would call it the move that was meant. A grazing shot can stop just short.
- A roll follows a curve, so it is slid with a fingertip. So is the chosen move when the player
  finds no shot to take.
- A slide ends wide of its place by a normal error of `tremor` × 10 mm on each axis.
"""

import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.gesture import Drag, Flick, Flip, Gesture
from sandbox.model.move import Arc, Kind, Move
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.table import Obstacle
from sandbox.model.tolerances import OVERLAP
from sandbox.physics.perform import perform
from sandbox.rules.moves import legal_moves
from sandbox.rules.paths import find_path
from sandbox.rules.referee import judge

# Standard deviations at a tremor of 1.
SOFT_FLICK_SCATTER = 400.0  # mm/s
AIM_SCATTER = 0.5  # rad
SLIDE_SCATTER = 10.0  # mm

_PACE = 150.0  # mm/s, for a slide of ordinary length
_LONGEST_SLIDE = 2.0  # s: on a longer way the hand moves faster
_TOP_PACE = 400.0  # mm/s
_AIM_STEP = 4.0  # mm between the places that are tried along an arc
_SLACK = 5.0  # mm: about how far short, long or wide of its place a good flick may stop
_REHEARSALS = 3  # shots tried in the mind before the player gives up


@dataclass(frozen=True, slots=True)
class Shot:
    """A flick that plays `move` if it goes `distance` mm at `angle` radians.

    `leeway` is the room for error, as a share of the distance: the more, the easier the shot.
    """

    move: Move
    distance: float
    angle: float
    leeway: float


@dataclass(frozen=True, slots=True)
class Hand:
    """`tremor` runs from 0 (steady) to 1; at 0.05 a hard flick's speed scatters by 5%."""

    tremor: float = 0.0
    flicks: bool = False
    improvises: bool = True
    rehearses: bool = False

    def __post_init__(self) -> None:
        limits.require_within("tremor", self.tremor, 0, 1)

    def gestures(self, state: GameState, move: Move, seed: int = 0) -> tuple[Gesture, ...]:
        """The gestures of one turn: a flip, a slide, or a flip and then a slide."""
        if move.kind is Kind.FLIP:
            return (Flip(move.coin),)
        rng = random.Random(f"hand {seed}")
        shot = self._shot_for(state, move) if self.flicks else None
        if shot is None:
            return *_flips(move), self._slide(state.position, move, rng)
        return *_flips(shot.move), self._flick(state.position, shot, rng)

    def _shot_for(self, state: GameState, move: Move) -> Shot | None:
        if move.kind is Kind.ROLL:
            return None
        if (shot := self._easiest(state, [move])) or not self.improvises:
            return shot
        others = [other for other in legal_moves(state) if move.flip or not other.flip]
        same_coin = [other for other in others if other.coin == move.coin]
        return self._easiest(state, same_coin) or self._easiest(state, others)

    def _easiest(self, state: GameState, moves: list[Move]) -> Shot | None:
        if not self.rehearses:
            return easiest_shot(state.position, moves)
        shots = (shot for move in moves for shot in _shots(state.position, move))
        easiest = sorted(shots, key=lambda shot: -shot.leeway)[:_REHEARSALS]
        return next((shot for shot in easiest if _comes_off(state, shot)), None)

    def _slide(self, position: Position, move: Move, rng: random.Random) -> Drag:
        path = find_path(position, move)
        if self.tremor:
            (x, y), scatter = path[-1], self.tremor * SLIDE_SCATTER
            path = *path[:-1], (rng.gauss(x, scatter), rng.gauss(y, scatter))
        length = sum(map(math.dist, path, path[1:]))
        return Drag(move.coin, path, min(max(_PACE, length / _LONGEST_SLIDE), _TOP_PACE))

    def _flick(self, position: Position, shot: Shot, rng: random.Random) -> Flick:
        meant = _speed_for(position, shot)
        speed = rng.gauss(meant, self.tremor * math.hypot(meant, SOFT_FLICK_SCATTER))
        angle = rng.gauss(shot.angle, self.tremor * AIM_SCATTER)
        return Flick(shot.move.coin, min(abs(speed), limits.MAX_SPEED), angle)


STEADY = Hand()


def _flips(move: Move) -> tuple[Flip, ...]:
    return (Flip(move.coin),) if move.flip else ()


def _speed_for(position: Position, shot: Shot) -> float:
    surface = position.table.surface_at(position.coin(shot.move.coin).centre)
    return math.sqrt(2 * surface.braking * shot.distance)


def _comes_off(state: GameState, shot: Shot) -> bool:
    move, position = shot.move, state.position
    if move.flip:
        position = position.with_coins(position.coin(move.coin).flipped())
    flick = Flick(move.coin, min(_speed_for(position, shot), limits.MAX_SPEED), shot.angle)
    verdict = judge(state, perform(position, flick), flipped=move.coin if move.flip else None)
    return (verdict.kind, verdict.touches) == (move.kind, move.touches)


def easiest_shot(position: Position, moves: Iterable[Move]) -> Shot | None:
    """The most forgiving straight shot that plays any of `moves`, if there is one."""
    shots = (shot for move in moves for shot in _shots(position, move))
    return max(shots, key=lambda shot: shot.leeway, default=None)


def _shots(position: Position, move: Move) -> Iterator[Shot]:
    if move.kind not in (Kind.JOIN, Kind.LEAVE):
        return
    mover = position.coin(move.coin)
    others = [coin for coin in position.coins if coin.on_table and coin is not mover]
    in_the_way: list[Coin | Obstacle] = [*others, *position.table.obstacles]
    targets = [position.coin(coin_id) for coin_id in move.touches]
    for arc in move.arcs:
        for x, y in _aims(arc, mover):
            distance = math.hypot(x - mover.x, y - mover.y)
            angle = math.atan2(y - mover.y, x - mover.x)
            clearance = _clearance(mover, in_the_way, targets, distance, angle)
            if clearance is not None:
                yield Shot(move, distance, angle, min(clearance, _SLACK / distance))


def _aims(arc: Arc, mover: Coin) -> list[Point]:
    """Places spread along the arc, and the one straight ahead of the mover if it is on it."""
    count = max(1, math.ceil(arc.radius * arc.length / _AIM_STEP))
    shares = [(step + 0.5) / count for step in range(count)]
    ahead = (math.atan2(mover.y - arc.centre[1], mover.x - arc.centre[0]) - arc.start) % math.tau
    if ahead < arc.length:
        shares.append(ahead / arc.length)
    return [arc.point(share) for share in shares]


def _clearance(
    mover: Coin, others: list[Coin | Obstacle], targets: list[Coin], distance: float, angle: float
) -> float | None:
    """How many radians the shot may stray before it meets a bystander. None if it is blocked."""
    clearance = math.inf
    for coin in others:
        ahead = (coin.x - mover.x) * math.cos(angle) + (coin.y - mover.y) * math.sin(angle)
        if ahead <= 0:
            continue
        along = min(ahead, distance)
        nearest = mover.x + along * math.cos(angle), mover.y + along * math.sin(angle)
        gap = math.dist(nearest, coin.centre) - coin.radius - mover.radius
        if gap < -OVERLAP:
            return None
        if not any(coin is target for target in targets):
            clearance = min(clearance, max(gap, 0.0) / along)
    return clearance
