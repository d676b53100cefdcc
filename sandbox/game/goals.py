"""Whether the goal of a lesson or a puzzle has been met."""

from enum import Enum, auto

from sandbox.game.game import Game
from sandbox.model.gesture import Flick
from sandbox.model.move import Move
from sandbox.model.scene import Goal

LEARNER = 0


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
