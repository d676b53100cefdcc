"""Telling a bad choice from a bad shot, in a turn of the flick game.

Nobody says what they were aiming at, so a flick is taken for a try at the planner's nearest shot
with that coin. The turn is a bad choice if even that shot, with its risk, was much worse than the
best on offer. It is a bad shot if the choice was sound, and the flick missed or landed badly.
"""

import math
from dataclasses import dataclass

import numpy as np

from sandbox.bots.marksman import Marksman, Plan
from sandbox.game.planner import Shot, chance_of, find_shots
from sandbox.game.tremor import figures_of, scatter_of
from sandbox.model.gesture import Flick
from sandbox.model.move import played_move
from sandbox.model.record import Turn
from sandbox.model.schema import Word
from sandbox.model.state import GameState
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_hand_back

_COSTLY = 0.2  # of the chance of winning: a smaller loss is within the estimates' own error
_SHOTS = 12  # among which the one that was meant is sought
_WIDEST = math.radians(25)  # a flick further than this from every shot was aimed at none
_SLIP = 3.0  # standard deviations: a legal flick further than this from a shot was not a try at it


class Blame(Word):
    """What went wrong. Each has the phrase `blame.WORD`."""

    POSITION = "position"  # the move leaves the other side too much
    RISK = "risk"  # the move was good, and its shot too unlikely
    NO_SHOT = "no_shot"  # nothing could have come off that way
    MISS = "miss"
    LANDING = "landing"  # the shot came off, in a place that spoilt it

    @property
    def is_choice(self) -> bool:
        return self not in (Blame.MISS, Blame.LANDING)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """`chance` is that of the shot that was tried, if one was."""

    blame: Blame
    chance: float = 0.0


def find_fault(adviser: Marksman, state: GameState, plan: Plan, turn: Turn) -> Diagnosis | None:
    """`plan` is the adviser's for `state`. Where it has no option, nothing was to be done."""
    if not (plan.options or plan.hands_back):
        return None
    enough = plan.chances[state.to_move] - _COSTLY
    if turn.handed_back:
        back = adviser.plan(after_hand_back(state), 0).chances[state.to_move]
        return Diagnosis(Blame.POSITION) if back < enough else None
    flick, made = turn.gestures[-1], played_move(turn.verdict)
    if made and state.rules.tosses(made) and not isinstance(flick, Flick):
        return None  # chance had the last word
    if made and adviser.weigh(state, plan, made).worth[0] >= enough:
        return None
    if not (isinstance(flick, Flick) and (made or turn.verdict.foul)):
        return Diagnosis(Blame.POSITION) if made else None
    shot = _shot_meant(state, turn, flick, adviser.tremor)
    if shot is None:
        return Diagnosis(Blame.POSITION if made else Blame.NO_SHOT)
    option = adviser.weigh(state, plan, shot)
    chance = chance_of(state, shot.flick, adviser.tremor, flipped=shot.move.flip)
    if option.shares[0] >= enough:
        return Diagnosis(Blame.LANDING if made else Blame.MISS, chance)
    return Diagnosis(Blame.RISK if option.worth[0] >= enough else Blame.POSITION, chance)


def _shot_meant(state: GameState, turn: Turn, flick: Flick, tremor: float) -> Shot | None:
    def turned(shot: Shot) -> float:
        return abs(math.remainder(flick.angle - shot.flick.angle, math.tau))

    def error(shot: Shot) -> float:
        errors = flick.speed - shot.flick.speed, turned(shot)
        return float(np.hypot(*(errors / scatter_of(figures_of(shot.flick), tremor)[:2])))

    verdict = turn.verdict
    moves = (m for m in legal_moves(state) if (m.coin, m.flip) == (flick.coin, verdict.flip))
    shots = [shot for shot in find_shots(state, moves, tremor, _SHOTS) if turned(shot) <= _WIDEST]
    nearest = min(shots, key=error, default=None)
    return None if nearest and verdict.legal and error(nearest) > _SLIP else nearest
