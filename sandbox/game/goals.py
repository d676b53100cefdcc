"""Judging a set task: the goal of a lesson or a puzzle, and an attempt at a flicking challenge."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from sandbox.game.game import Game
from sandbox.model.challenge import Challenge, Objective, Score, distance_to_edge
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick
from sandbox.model.move import Move
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.scene import Goal, Scene
from sandbox.model.schema import Word
from sandbox.model.table import preset_surfaces
from sandbox.model.trace import Trace
from sandbox.physics.perform import perform

LEARNER = 0
LEAST_SPIN = 0.1
"""The least offset that counts as spin."""


class Progress(Enum):
    OPEN = auto()
    MET = auto()
    MISSED = auto()


def moves_left(goal: Goal, game: Game) -> int:
    return goal.moves - sum(turn.verdict.legal for turn in game.turns if turn.player == LEARNER)


def serves(goal: Goal, move: Move) -> bool:
    """Whether this one move could meet a goal that is not about winning."""
    return goal.coin in (None, move.coin) and goal.kind in ("flick", move.kind)


def progress(goal: Goal, game: Game) -> Progress:
    """A foul leaves the goal open. A legal move that does not serve it misses it."""
    legal = [turn for turn in game.turns if turn.verdict.legal]
    if not legal:
        return Progress.OPEN
    if goal.coin not in (None, legal[0].verdict.coin):
        return Progress.MISSED
    if goal.kind == "win":
        if not game.over and moves_left(goal, game) > 0:
            return Progress.OPEN
        met = game.winner == LEARNER
    elif goal.kind == "flick":
        met = isinstance(legal[0].gestures[-1], Flick)
    else:
        met = legal[0].verdict.kind == goal.kind
    return Progress.MET if met else Progress.MISSED


class Fault(Word):
    """Why a flick was taken back. It still counts."""

    FELL = "fell"
    TOUCHED = "touched"
    NO_BANK = "no_bank"
    NO_SPIN = "no_spin"
    OTHER_OUT = "other_out"


@dataclass(frozen=True, slots=True)
class Attempt:
    """`position` is where the next flick is played from, and `fault` is that of the last one.

    `played` leaves out the faults, so it is a solution once the goal is met. `distances` has an
    entry for each round that is done.
    """

    challenge: Challenge
    start: Position
    position: Position
    flicks: int = 0
    played: tuple[Flick, ...] = ()
    distances: tuple[float, ...] = ()
    fault: Fault | None = None

    @classmethod
    def of(cls, scene: Scene) -> "Attempt":
        challenge, start = scene.challenge, scene.position()
        if challenge is None:
            raise InputError(Phrase("challenge_error.none"))
        challenge.check(start)
        if start.moving or not all(start.coin(each).on_table for each in challenge.coin_ids):
            raise InputError(Phrase("challenge_error.not_at_rest"))
        return cls(challenge, start, _laid_out(challenge, start, 0))

    @property
    def rounds(self) -> int:
        return max(1, len(self.challenge.surfaces))

    @property
    def score(self) -> Score | None:
        """None until the goal is met in every round. The distance is the mean of the rounds."""
        done = len(self.distances) == self.rounds
        return Score(self.flicks, round(sum(self.distances) / self.rounds, 1)) if done else None

    def play(self, flick: Flick) -> "Attempt":
        if self.score:
            raise InputError(Phrase("challenge_error.done"))
        if flick.coin != self.challenge.coin:
            raise InputError(Phrase("challenge_error.other_coin", id=self.challenge.coin))
        return self.after(flick, perform(self.position, flick))

    def after(self, flick: Flick, trace: Trace) -> "Attempt":
        """Judge a flick that the physics has played from `position`."""
        counted = replace(self, flicks=self.flicks + 1, fault=self._fault(flick, trace))
        if counted.fault:
            return counted
        taken = replace(counted, position=trace.settled, played=(*self.played, flick))
        if (distance := self._distance(trace)) is None:
            return taken
        taken = replace(taken, distances=(*self.distances, distance))
        if taken.score:
            return taken
        return replace(taken, position=_laid_out(self.challenge, self.start, len(taken.distances)))

    def _fault(self, flick: Flick, trace: Trace) -> Fault | None:
        challenge, settled, zone = self.challenge, trace.settled, self.challenge.zone
        knocking = challenge.goal is Objective.KNOCK_OUT
        needed = (challenge.coin,) if knocking else challenge.coin_ids
        if not all(settled.coin(each).on_table for each in needed):
            return Fault.FELL
        met = {each for hit in trace.impacts if hit.other for each in (hit.coin, hit.other)}
        met -= {challenge.coin, challenge.target}
        if met & set(challenge.between) or (challenge.clean and met):
            return Fault.TOUCHED
        if challenge.spin and abs(flick.offset) < LEAST_SPIN:
            return Fault.NO_SPIN
        banks = sum(hit.hit == "rim" and hit.coin == challenge.coin for hit in trace.impacts)
        if banks < challenge.banks:
            return Fault.NO_BANK
        if knocking and zone:
            others = (coin for coin in self.start.coins if coin.id not in challenge.coin_ids)
            if any(zone.holds(coin) and not zone.holds(settled.coin(coin.id)) for coin in others):
                return Fault.OTHER_OUT
        return None

    def _distance(self, trace: Trace) -> float | None:
        """How far from perfect the flick was, if it met the goal."""
        challenge, zone = self.challenge, self.challenge.zone
        coin = trace.settled.coin(challenge.target or challenge.coin)
        if challenge.goal is Objective.GATE:
            return self._through_gate(trace)
        if zone is None:
            short = distance_to_edge(trace.settled.table, coin)
            return short if short <= challenge.within else None
        if challenge.goal is Objective.KNOCK_OUT:
            return None if zone.holds(coin) else 0.0
        return math.dist(zone.centre, coin.centre) if zone.holds(coin) else None

    def _through_gate(self, trace: Trace) -> float | None:
        """How far from the middle of the gap the coin's centre crossed it."""
        first, second = (self.position.coin(each) for each in self.challenge.between)
        start, span = complex(*first.centre), complex(*second.centre) - complex(*first.centre)
        # Along the gate from its first coin, and across it.
        path = (trace.path[:, 0] + 1j * trace.path[:, 1] - start) * abs(span) / span
        middle = (first.radius + abs(span) - second.radius) / 2
        for step in np.flatnonzero(np.diff(path.imag > 0)).tolist():
            before, after = path[step], path[step + 1]
            along = (before + (after - before) * before.imag / (before.imag - after.imag)).real
            if 0 < along < abs(span):
                return float(abs(along - middle))
        return None


def _laid_out(challenge: Challenge, start: Position, done: int) -> Position:
    surfaces = challenge.surfaces
    return start.with_surface(preset_surfaces()[surfaces[done]]) if surfaces else start
