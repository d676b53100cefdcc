"""A hint from `master`, and words that claim no more for it than the search has shown."""

from dataclasses import dataclass, replace

from sandbox.bots.analysis import Analysis
from sandbox.bots.judging import position_value
from sandbox.bots.master import analyse
from sandbox.bots.puzzles import winning_move
from sandbox.bots.room import centred, roomy
from sandbox.bots.solver import SETTLED, Cancel
from sandbox.commentary.remarks import Remark
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.game.goals import moves_left, serves
from sandbox.model.checks import Word
from sandbox.model.coin import Point
from sandbox.model.errors import GAME_OVER, IllegalMoveError
from sandbox.model.gesture import HandBack
from sandbox.model.move import Decision, Kind, Move
from sandbox.model.position import Position
from sandbox.model.scene import Goal
from sandbox.model.state import GameState
from sandbox.rules.outcome import outcome
from sandbox.rules.paths import find_path
from sandbox.rules.turns import after_legal_move


class Outlook(Word):
    """What is known of a move. Without `PROVEN`, a result holds against every reply tried."""

    LAST_MOVE = "last_move"
    PROVEN_WIN = "proven_win"
    WIN = "win"
    PROVEN_LOSS = "proven_loss"
    LOSS = "loss"
    ODDS = "odds"  # solved, but a toss or a third player decides
    ESTIMATE = "estimate"
    TOO_LATE = "too_late"  # no win was found within a puzzle's moves


@dataclass(frozen=True)
class Hint:
    """`path` is empty for a flip or a hand-back. `chance` is the mover's after `move`.

    A hint in a lesson that is not about winning has no chance and no outlook.
    """

    move: Decision
    path: tuple[Point, ...]
    chance: float | None = None
    outlook: Outlook | None = None
    flick: bool = False


def find_hint(game: Game, goal: Goal | None = None, cancel: Cancel | None = None) -> Hint:
    """The move that serves `goal`, or else the best move. It may take a few seconds."""
    state = game.state
    if not game.moves:
        raise IllegalMoveError(GAME_OVER)
    if goal and goal.kind != "win":
        move = next((each for each in game.moves if serves(goal, each)), game.moves[0])
        return Hint(move, _path(state, move), flick=goal.kind == "flick")
    if goal:
        return _puzzle_hint(state, moves_left(goal, game), cancel)
    return hint_from(state, roomy(state, analyse(state, cancel=cancel), cancel))


def hint_from(state: GameState, analysis: Analysis) -> Hint:
    """The best move of a position that has been analysed already."""
    if analysis.move is None:
        raise IllegalMoveError(GAME_OVER)
    move, chance = analysis.move, analysis.chances[state.to_move]
    return Hint(move, _path(state, move), chance, _outlook(state, analysis))


def hint_remark(say: Language, position: Position, hint: Hint) -> Remark:
    if isinstance(move := hint.move, HandBack):
        coin, text = None, say("hint.hand_back")
    else:
        coin = position.coin(move.coin)
        slide = "turn" if move.flip else "flick" if hint.flick else "slide"
        text = say(f"hint.{'flip' if move.kind is Kind.FLIP else slide}", coin=say.coin(coin))
    if hint.outlook:
        text = say("hint.both", move=text, outlook=outlook_words(say, hint))
    return Remark(say("play.hint"), text, coin)


def outlook_words(say: Language, hint: Hint) -> str:
    return say(f"outlook.{hint.outlook}", n=round(100 * (hint.chance or 0)))


def _puzzle_hint(state: GameState, moves: int, cancel: Cancel | None) -> Hint:
    for own in range(1, moves + 1):
        if move := winning_move(state, own, cancel=cancel):
            move = centred(state, move, 2 * own - 1, cancel)
            return Hint(
                move, _path(state, move), 1.0, Outlook.WIN if own > 1 else Outlook.LAST_MOVE
            )
    best = hint_from(state, analyse(state, cancel=cancel))
    settled = position_value(state, state.to_move, within=2 * moves - 1, cancel=cancel)
    return replace(best, chance=None, outlook=Outlook.TOO_LATE) if settled else best


def _path(state: GameState, move: Decision) -> tuple[Point, ...]:
    return find_path(state.position, move) if isinstance(move, Move) and move.at else ()


def _outlook(state: GameState, analysis: Analysis) -> Outlook:
    chance, move = analysis.chances[state.to_move], analysis.move
    if not analysis.solved:
        return Outlook.ESTIMATE
    if chance < SETTLED:
        return Outlook.PROVEN_LOSS if analysis.proven else Outlook.LOSS
    if chance < 1 - SETTLED:
        return Outlook.ODDS
    if (
        isinstance(move, Move)
        and not state.rules.tosses(move)
        and outcome(after_legal_move(state, move))
    ):
        return Outlook.LAST_MOVE
    return Outlook.PROVEN_WIN if analysis.proven else Outlook.WIN
