"""Finding shots and their chances, for the bots, the hand, hints and the review.

1. Each coin's fan gives the ways to places along the moves' arcs.
2. The likeliest of those are played among the other coins, and the ones that fail are dropped.
3. Each that is left is played with a spread of the hand's errors, and the aim moves towards the
   middle of the tries that came off.

The best of many such counts flatters, so `chance_of` counts afresh for a chance that is shown.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.game.fan import fan_of, has_banks
from sandbox.game.tremor import even_errors, figures_of, scatter_of, with_errors
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick
from sandbox.model.move import Kind, Move, Verdict
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.trace import Floats, Trace
from sandbox.physics.perform import perform
from sandbox.physics.shots import simulate_flicks
from sandbox.rules.moves import legal_moves
from sandbox.rules.referee import judge
from sandbox.rules.screening import MISS, Calls, Places, Screener

_LEAST_TREMOR = 0.02  # even a steady hand prefers a shot that forgives
_AIM_STEP = 4.0  # mm between the places that are tried along an arc
_WAYS_PER_MOVE = 16  # that are played among the other coins
_APART = 12.0  # mm: two shots at one move are both rated if they land this far apart
_SPINS = (-0.7, 0.7)  # offsets, tried for a move that has no shot without spin
_SLACK_ALONG, _SLACK_ACROSS = 6.0, 15.0  # mm: about how far off a good flick may stop
_GRAZE = 0.2  # cosine: a way that seems to come from a little behind a coin is still tried
_AIMING_TRIES, _RATING_TRIES, _STATING_TRIES = 13, 34, 610
_STRIDE = 1.5  # times the way to the middle of the tries that came off
_SURE = 0.97  # about the least chance of a shot that never missed in its first tries
_LANDINGS = 3


@dataclass(frozen=True, slots=True)
class Shot:
    """With no error, `flick` plays `move`. With the hand's errors, `chance` is about how often it
    makes any legal move, and `landings` is a sample of those moves."""

    move: Move
    flick: Flick
    chance: float
    landings: tuple[Move, ...]


class _Aim(NamedTuple):
    """`ease` is a rough guess at the chance, made with no other coin in mind."""

    ease: float
    move: int
    flick: Floats
    at: complex


class Shooter:
    """Plays and judges the flicks of one coin. `moves` are those of its moves that count."""

    def __init__(self, state: GameState, moves: Sequence[Move]) -> None:
        self.moves, self.coin = moves, state.position.coin(moves[0].coin)
        self._position = state.position
        self._screener = Screener(state.position, moves, state.rules.referee)

    def calls(self, flicks: Floats) -> Calls:
        """Judge flicks whose last axis is (speed, angle, offset). The other axes are kept."""
        rests = simulate_flicks(self._position, self.coin.id, *flicks.reshape(-1, 3).T)
        calls, shape = self._screener.calls(rests.x, rests.y, rests.on_table), flicks.shape[:-1]
        return Calls(calls.move.reshape(shape), calls.at.reshape(shape))

    def aims(self, wanted: Sequence[int], tremor: float, offset: float) -> list[_Aim]:
        """The flicks that play one of the `wanted` moves when nothing goes wrong."""
        numbers, places, centres = map(np.array, zip(*self._places(wanted), strict=True))
        fan = fan_of(self._position.table, self.coin, offset)
        ways = fan.ways_to(places)
        rough = np.outer(np.sqrt(abs(ways.launch)), [1, 0, 0])
        speed_error, angle_error, _ = scatter_of(rough, tremor).T
        eases = 1 / np.hypot(1, abs(ways.by_speed) * speed_error / _SLACK_ALONG)
        eases /= np.hypot(1, abs(ways.by_angle) * angle_error / _SLACK_ACROSS)
        outward = (places - centres)[ways.place]
        from_outside = (ways.by_speed * outward.conj()).real <= _GRAZE * abs(
            ways.by_speed * outward
        )
        order = np.argsort(-eases, kind="stable")
        order = order[from_outside[order]]
        meant = numbers[ways.place]
        chosen = np.concatenate([order[meant[order] == n][:_WAYS_PER_MOVE] for n in wanted])
        if not len(chosen):
            return []
        flicks = fan.flicks_for(ways, chosen, places)
        calls = self.calls(flicks)
        aims = map(_Aim, eases[chosen].tolist(), calls.move.tolist(), flicks, calls.at.tolist())
        return [aim for aim in aims if aim.move in wanted]

    def _places(self, wanted: Sequence[int]) -> Iterator[tuple[int, complex, complex]]:
        """Along each arc, and straight ahead of the coin: the move, the place and the centre."""
        for number in wanted:
            for arc in self.moves[number].arcs:
                count = math.ceil(arc.radius * arc.length / _AIM_STEP)
                shares = [(step + 0.5) / count for step in range(count)]
                for share in (arc.nearest_share(self.coin.centre), *shares):
                    yield number, complex(*arc.point(share)), complex(*arc.centre)

    def rated(self, aims: Sequence[_Aim], tremor: float) -> Iterator[Shot]:
        """An aim that never misses in its first tries is spared the rest."""
        flicks, errors = np.array([aim.flick for aim in aims]), even_errors(_AIMING_TRIES)
        tries = self.calls(with_errors(flicks[:, None], errors, tremor))
        sure = (tries.move != MISS).all(axis=1)
        for row in np.flatnonzero(sure).tolist():
            chance = _SURE + (1 - _SURE) * aims[row].ease  # which breaks ties
            yield self._shot(aims[row], chance, tries.move[row], tries.at[row])
        if not sure.all():
            doubtful = [aims[row] for row in np.flatnonzero(~sure).tolist()]
            yield from self._rated_again(self._centred(doubtful, tries.move[~sure], tremor), tremor)

    def _centred(self, aims: list[_Aim], made: NDArray[np.intp], tremor: float) -> list[_Aim]:
        """Each aim moved towards those of its tries that `made` its move, if it still plays it."""
        hits, errors = made == [[aim.move] for aim in aims], even_errors(_AIMING_TRIES)
        middles = hits @ (errors - errors.mean(axis=0)) / (1 + hits.sum(axis=1, keepdims=True))
        flicks = np.array([aim.flick for aim in aims])
        moved = with_errors(flicks, _STRIDE * middles * [1, 1, 0], tremor)
        calls = self.calls(moved)
        return [
            aim._replace(flick=flick, at=at) if move == aim.move else aim
            for aim, flick, move, at in zip(aims, moved, calls.move, calls.at, strict=True)
        ]

    def _rated_again(self, aims: list[_Aim], tremor: float) -> Iterator[Shot]:
        flicks = np.array([aim.flick for aim in aims])
        tries = self.calls(with_errors(flicks[:, None], even_errors(_RATING_TRIES), tremor))
        for aim, made, places in zip(aims, tries.move, tries.at, strict=True):
            chance = (np.count_nonzero(made != MISS) + aim.ease) / (_RATING_TRIES + 1)
            yield self._shot(aim, min(float(chance), _SURE), made, places)

    def _shot(self, aim: _Aim, chance: float, made: NDArray[np.intp], places: Places) -> Shot:
        move, legal = self._move(aim.move, aim.at), np.flatnonzero(made != MISS)
        sample = legal[:: 1 + len(legal) // _LANDINGS]
        landings = tuple(self._move(made[n], places[n]) for n in sample)
        return Shot(move, Flick(self.coin.id, *aim.flick.tolist()), chance, landings or (move,))

    def _move(self, number: int, at: complex) -> Move:
        return replace(self.moves[number], at=(float(at.real), float(at.imag)))


def shooter_of(state: GameState, coin: str, *, flipped: bool = False) -> Shooter | None:
    """None if the coin has no join and no leave."""
    moves = _by_coin(legal_moves(state)).get((coin, flipped))
    return Shooter(state, moves) if moves else None


def _by_coin(moves: Iterable[Move]) -> dict[tuple[str, bool], list[Move]]:
    groups = defaultdict(list)
    for move in moves:
        if move.kind in (Kind.JOIN, Kind.LEAVE):
            groups[move.coin, move.flip].append(move)
    return groups


def find_shots(
    state: GameState, moves: Iterable[Move], tremor: float, most: int, legal: Sequence[Move] = ()
) -> list[Shot]:
    """Up to `most` shots at the joins and leaves among `moves`, the likeliest first.

    Every move gets a shot before any gets a second. On a table where coins never stop, there are
    none. A caller that has listed the `legal` moves gives them, which spares a large table's time.
    """
    with suppress(UnsettledError):
        return _find_shots(
            state, moves, max(tremor, _LEAST_TREMOR), most, legal or legal_moves(state)
        )
    return []


def _find_shots(
    state: GameState, moves: Iterable[Move], tremor: float, most: int, legal: Sequence[Move]
) -> list[Shot]:
    by_coin, waiting = _by_coin(legal), nearest_first(state.position, moves)
    shooters: dict[tuple[str, bool], Shooter] = {}
    found: list[tuple[Shooter, _Aim]] = []
    for batch in range(0, len(waiting), most):
        for key, some in _by_coin(waiting[batch : batch + most]).items():
            shooter = shooters[key] = shooters.get(key) or Shooter(state, by_coin[key])
            touches = {move.touches for move in some}
            wanted = [n for n, move in enumerate(shooter.moves) if move.touches in touches]
            aims = shooter.aims(wanted, tremor, 0.0)
            hidden = sorted(set(wanted) - {aim.move for aim in aims})
            if hidden and has_banks(state.position.table) and len(waiting) <= 2 * most:
                aims += [aim for spin in _SPINS for aim in shooter.aims(hidden, tremor, spin)]
            found += [(shooter, aim) for aim in aims]
        if len({(shooter, aim.move) for shooter, aim in found}) >= most / 2:
            break
    chosen = defaultdict(list)
    for shooter, aim in _varied(found)[:most]:
        chosen[shooter].append(aim)
    shots = (shot for shooter, aims in chosen.items() for shot in shooter.rated(aims, tremor))
    return sorted(shots, key=lambda shot: -shot.chance)


def nearest_first(position: Position, moves: Iterable[Move]) -> list[Move]:
    """The joins and leaves among `moves`, by how far the coin has to go."""
    centres = {coin.id: coin.centre for coin in position.coins}

    def distance(move: Move) -> float:
        centre = centres[move.coin]
        return min(math.dist(centre, arc.nearest(centre)) for arc in move.arcs)

    return sorted((move for some in _by_coin(moves).values() for move in some), key=distance)


def _varied(found: list[tuple[Shooter, _Aim]]) -> list[tuple[Shooter, _Aim]]:
    """Each move's easiest aim, then each move's easiest that lands elsewhere, and so on."""
    taken: dict[tuple[Shooter, int], list[complex]] = defaultdict(list)
    kept = []
    for shooter, aim in sorted(found, key=lambda each: -each[1].ease):
        places = taken[shooter, aim.move]
        if all(abs(aim.at - place) > _APART for place in places):
            kept.append((len(places), shooter, aim))
            places.append(aim.at)
    return [(shooter, aim) for _, shooter, aim in sorted(kept, key=lambda each: each[0])]


def chance_of(state: GameState, flick: Flick, tremor: float, *, flipped: bool = False) -> float:
    """How often that flick, with the errors of that hand, is a legal move."""
    if (shooter := shooter_of(state, flick.coin, flipped=flipped)) is None:
        return 0.0
    tries = with_errors(figures_of(flick), even_errors(_STATING_TRIES), tremor)
    with suppress(UnsettledError):
        missed = tries[shooter.calls(tries).move == MISS]
        return 1 - (len(missed) - _rolls_among(state, flick.coin, missed, flipped)) / len(tries)
    return 0.0


def _rolls_among(state: GameState, coin: str, flicks: Floats, flipped: bool) -> int:
    """How many of the flicks are rolls. That depends on the way, so the referee must see them."""
    rolls = [
        m for m in legal_moves(state) if (m.coin, m.kind, m.flip) == (coin, Kind.ROLL, flipped)
    ]
    if not rolls or not len(flicks):
        return 0
    in_notch = flicks[Shooter(state, rolls).calls(flicks).move != MISS].tolist()
    return sum(_verdict_on(state, rolls[0], Flick(coin, *each)).legal for each in in_notch)


def rehearsal_of(position: Position, move: Move, flick: Flick) -> Trace:
    """The flick for that move, as it goes with no error."""
    if move.flip:
        position = position.with_coins(position.coin(move.coin).flipped())
    return perform(position, flick)


def comes_off(state: GameState, shot: Shot) -> bool:
    """Whether the referee, who also sees the way there, would call it the move that is meant."""
    verdict = _verdict_on(state, shot.move, shot.flick)
    return (verdict.kind, verdict.touches) == (shot.move.kind, shot.move.touches)


def _verdict_on(state: GameState, move: Move, flick: Flick) -> Verdict:
    trace = rehearsal_of(state.position, move, flick)
    return judge(state, trace, flipped=move.coin if move.flip else None)
