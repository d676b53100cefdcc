"""Finding a hint or the reply that beats a try, putting it into words, and keeping it on show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from sandbox.bots.advice import (
    best_defence,
    centred,
    is_doomed,
    position_value,
    winning_move,
    with_centred_move,
)
from sandbox.bots.analysis import SETTLED, Analysis, Cancel
from sandbox.bots.search import analyse
from sandbox.files.language import LANGUAGES, Language
from sandbox.game.game import Game, trail_of
from sandbox.game.goals import LEARNER, moves_left, serves
from sandbox.game.planner import chance_of, comes_off, find_shots, rehearsal_of
from sandbox.game.tremor import USUAL_TREMOR
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import GAME_OVER, IllegalMoveError
from sandbox.model.gesture import Flick, HandBack
from sandbox.model.move import Decision, Kind, Move, played_move
from sandbox.model.position import Position
from sandbox.model.record import Record
from sandbox.model.scene import Goal
from sandbox.model.schema import Word
from sandbox.model.state import GameState
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.remarks import Remark, turn_remark
from sandbox.rules.outcome import outcome
from sandbox.rules.paths import find_path
from sandbox.rules.turns import after_legal_move

_LESSON_SHOTS = 6
_PACE = 150.0  # mm/s
_SHORTEST, _LONGEST = 0.5, 1.5  # s


def variation(
    record: Record, turns: int, line: Sequence[Decision], flick: Flick | None = None
) -> Game:
    """The game after its first `turns` turns, and then `line`. A tossed coin lands turned.

    No physics runs, so each move lands exactly where the solver put it. A line of one move may
    have the `flick` that shows it.
    """
    game = Game.from_record(record, turns)
    if turns < len(record.turns):
        for forfeit in (each for each in record.forfeits if each.after == turns):
            game.forfeit(forfeit.seat, forfeit.reason)
    for move in line:
        turn = game.fork().play_exactly(move)
        if isinstance(move, Move) and flick:
            trace = rehearsal_of(game.position, move, flick)
            gestures, trail = (*turn.gestures[:-1], flick), trail_of(trace)
            turn = replace(
                turn, gestures=gestures, settled=trace.settled, seconds=trace.seconds, trail=trail
            )
        elif isinstance(move, Move) and move.at:
            path = find_path(game.position, move)
            gone = [0.0, *accumulate(map(math.dist, path, path[1:]))]
            seconds = min(_LONGEST, max(_SHORTEST, gone[-1] / _PACE))
            times = (seconds * each / (gone[-1] or 1) for each in gone)
            trail = tuple((time, *place) for time, place in zip(times, path, strict=True))
            turn = replace(turn, seconds=seconds, trail=trail)
        game.adopt(turn)
    return game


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

    A hint in a lesson that is not about winning has no chance and no outlook. A move that is to
    be a `flick` has its `shot`, if one was found, which comes off with `shot_chance`.
    """

    move: Decision
    path: tuple[Point, ...]
    chance: float | None = None
    outlook: Outlook | None = None
    flick: bool = False
    shot: Flick | None = None
    shot_chance: float | None = None


def find_hint(game: Game, goal: Goal | None = None, cancel: Cancel | None = None) -> Hint:
    """The move that serves `goal`, or else the best move. It may take a few seconds."""
    state = game.state
    if not game.moves:
        raise IllegalMoveError(GAME_OVER)
    if goal and goal.kind != "win":
        return _lesson_hint(state, [m for m in game.moves if serves(goal, m)] or game.moves, goal)
    if goal and not state.rules.flicked:
        return _puzzle_hint(state, moves_left(goal, game), cancel)
    return hint_from(state, with_centred_move(state, analyse(state, cancel=cancel), cancel))


def hint_from(state: GameState, analysis: Analysis) -> Hint:
    """The best move of a position that has been analysed already."""
    if analysis.move is None:
        raise IllegalMoveError(GAME_OVER)
    move, chance = analysis.move, analysis.chances[state.to_move]
    outlook = _outlook(state, analysis)
    if isinstance(move, Move) and state.rules.needs_flick(move):
        shot = analysis.flick
        path = _flight(state, move, shot) if shot else ()
        return Hint(move, path, chance, outlook, True, shot, analysis.flick_chance)
    return Hint(move, _path(state, move), chance, outlook)


def _lesson_hint(state: GameState, moves: Sequence[Move], goal: Goal) -> Hint:
    flick = goal.kind == "flick" or state.rules.needs_flick(moves[0])
    shots = find_shots(state, moves, USUAL_TREMOR, _LESSON_SHOTS) if flick else []
    if (shot := next((each for each in shots if comes_off(state, each)), None)) is None:
        return Hint(moves[0], _path(state, moves[0]), flick=flick)
    chance = chance_of(state, shot.flick, USUAL_TREMOR, flipped=shot.move.flip)
    path = _flight(state, shot.move, shot.flick)
    return Hint(shot.move, path, flick=True, shot=shot.flick, shot_chance=chance)


def _flight(state: GameState, move: Move, flick: Flick) -> tuple[Point, ...]:
    return tuple((x, y) for _, x, y in trail_of(rehearsal_of(state.position, move, flick)))


def hint_remark(say: Language, position: Position, hint: Hint) -> Remark:
    if isinstance(move := hint.move, HandBack):
        coin, text = None, say("hint.hand_back")
    elif hint.flick and (hint.shot or not hint.path):
        coin = position.coin(move.coin)
        text = _shot_words(say, hint, coin, flipped=move.flip)
    else:
        coin = position.coin(move.coin)
        slide = "turn" if move.flip else "flick" if hint.flick else "slide"
        text = say(f"hint.{'flip' if move.kind is Kind.FLIP else slide}", coin=say.coin(coin))
    if hint.outlook:
        text = say("hint.both", move=text, outlook=outlook_words(say, hint))
    return Remark(say("play.hint"), text, coin)


def _shot_words(say: Language, hint: Hint, coin: Coin, *, flipped: bool) -> str:
    if hint.shot is None:
        return say("hint.no_shot")
    shot = say(
        f"hint.{'spin_' if hint.shot.offset else ''}shot",
        coin=say.coin(coin),
        speed=say("unit.speed", n=say.number(round(hint.shot.speed, -1))),
        n=percent(hint.shot_chance or 0),
    )
    return say("hint.flip_first", shot=shot) if flipped else shot


def percent(chance: float) -> int:
    """A chance as it is told in a figure, which is never that of a certainty."""
    return min(99, max(1, round(100 * chance)))


def outlook_words(say: Language, hint: Hint) -> str:
    return say(f"outlook.{hint.outlook}", n=percent(hint.chance or 0))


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


@dataclass(frozen=True)
class Refutation:
    """`game` ends with the learner's move `number`, from 1, and the reply that beats it."""

    number: int
    game: Game


def refutation_of(game: Game, goal: Goal, cancel: Cancel | None = None) -> Refutation | None:
    """None if no reply is to blame, as when the wrong coin was moved or a foul lost the game."""
    if goal.kind != "win" or game.state.rules.players != 2:
        return None
    record, turns = game.record(), game.turns
    own = [at for at, turn in enumerate(turns) if turn.player == LEARNER and turn.verdict.legal]
    if own and goal.coin not in (None, turns[own[0]].verdict.coin):
        return None
    for number, index in enumerate(own, 1):
        after, left = game.states[index + 1], goal.moves - number
        if is_doomed(after, left, cancel=cancel) is False:
            replies = (played_move(each.verdict) for each in turns[index + 1 :])
            played = next(filter(None, replies), None)
            reply = played or best_defence(after, left)
            return Refutation(number, variation(record, index + 1, [reply]))
    return None


def refutation_remark(say: Language, refutation: Refutation) -> Remark:
    reply = turn_remark(say, refutation.game)
    text = say("puzzle.beaten", n=refutation.number, reply=reply.text)
    return Remark(say("puzzle.beaten_title"), text, reply.coin)


class Hints:
    """With a `goal`, a hint serves that. `given` says whether any has been shown."""

    def __init__(self, solver: JobQueue, goal: Goal | None) -> None:
        self._goal = goal
        self.search = Latest(solver)
        self.shown: Hint | None = None
        self.given = False

    @property
    def move(self) -> Move | None:
        """The move that the hint on show points out, if it points one out."""
        return self.shown.move if self.shown and isinstance(self.shown.move, Move) else None

    def ask(self, game: Game) -> None:
        if not self.search.running:
            self.search.start_stoppable(partial(find_hint, game.fork(), self._goal), self._show)

    def _show(self, hint: Hint) -> None:
        self.shown, self.given = hint, True

    def clear(self) -> None:
        self.shown = None
        self.search.cancel()

    def remark(self, say: Language, game: Game) -> Remark | None:
        if self.shown is None:
            return Remark(say("play.hint"), say("play.hinting")) if self.search.running else None
        said = hint_remark(say, game.position, self.shown)
        # A photo's scene says so in its name, which is in the language of whoever took it.
        if any(game.scene.name == Language(code)("photo.guessed") for code in LANGUAGES):
            return replace(said, headline=say("uploads.hint_guessed"))
        return said
