"""The solver's answers for hints, reviews and "win in N" puzzles: what a move is worth, which moves
keep a win, whether a win comes in time, and where to land so that a hand has a margin.

A value is for two players, and is None where the nodes run out or a house rule in Python applies.
`nodes`, `fineness` and `cancel` are those of `analyse`. A result holds against each reply tried.
"""

import math
from dataclasses import dataclass, replace

from sandbox.bots.analysis import SETTLED, Analysis, Cancel, is_won, nodes_for
from sandbox.bots.search import analyse, best_move
from sandbox.bots.solver import FINE, Choice, Root, Solver
from sandbox.model.errors import GAME_OVER, IllegalMoveError, InputError
from sandbox.model.move import Move
from sandbox.model.options import Win
from sandbox.model.phrase import Phrase
from sandbox.model.state import GameState
from sandbox.rules.outcome import outcome
from sandbox.rules.turns import after_legal_move, require_legal

_OUTRIGHT_SHARE = 10  # the defence looks for a win of its own with one node in so many
_STRIDE, _STRIDES = 3.0, 4  # mm along the arc, and how many are tried to each side
_STRIDE_SHARE = 8  # each of those places gets one node in so many


@dataclass(frozen=True, slots=True)
class Valued:
    """A move, or None once the game is over, and the chance that goes with it."""

    move: Move | None
    chance: float


def position_value(
    state: GameState,
    seat: int,
    nodes: int | None = None,
    *,
    within: int | None = None,
    fineness: int = 1,
    cancel: Cancel | None = None,
) -> Valued | None:
    """The chance that `seat` wins, and the best move of whoever is to move.

    With `within`, only a win after at most so many moves, those of both players, counts.
    """
    if state.rules.house:
        return None
    solver = _solver(state, nodes, cancel)
    if solver.over or within == 0:
        return Valued(None, float(solver.winner == seat))
    solution = Root(solver, seat, FINE.finer(fineness), within).solve()
    if not solution.solved:
        return None
    chance = round(solution.best.lower, 6)
    return Valued(solver.move(solution.best), chance if seat == state.to_move else 1 - chance)


def move_value(
    state: GameState,
    move: Move,
    nodes: int | None = None,
    *,
    within: int | None = None,
    fineness: int = 1,
    cancel: Cancel | None = None,
) -> float | None:
    """The mover's chance after `move`, landing exactly at its `at`. `within` counts this move."""
    move, chances = require_legal(state, move), []
    rest = None if within is None else within - 1
    for turned in (True, False) if state.rules.tosses(move) else (True,):
        after = after_legal_move(state, move, lands_turned=turned)
        valued = position_value(
            after, state.to_move, nodes, within=rest, fineness=fineness, cancel=cancel
        )
        if valued is None:
            return None
        chances.append(valued.chance)
    return sum(chances) / len(chances)


def class_values(
    state: GameState,
    nodes: int | None = None,
    *,
    within: int | None = None,
    fineness: int = 1,
    cancel: Cancel | None = None,
) -> list[Valued] | None:
    """Each move class at its best landing place, with the mover's chance after it."""
    if state.rules.house:
        return None
    solver = _solver(state, nodes, cancel)
    if solver.over:
        raise IllegalMoveError(GAME_OVER)
    places = FINE.finer(fineness)
    root = Root(solver, state.to_move, places, within)
    classes: dict[tuple[int, int], list[Choice]] = {}
    for choice in root.first_moves():
        row = solver.rows[choice.row]
        classes.setdefault((row.coin, row.pattern), []).append(choice)
    values = []
    for choices in classes.values():
        if (best := root.best_of(choices)) is None:
            return None
        values.append(Valued(solver.move(best), round(best.lower, 6)))
    return values


def _solver(state: GameState, nodes: int | None, cancel: Cancel | None) -> Solver:
    if len(state.still_in) > 2:
        raise InputError(f"only a game of 2 players has such a value, not {len(state.still_in)}")
    return Solver(nodes_for(state, nodes), cancel).load(state)


def winning_move(
    state: GameState,
    moves: int,
    nodes: int | None = None,
    *,
    fineness: int = 1,
    cancel: Cancel | None = None,
) -> Move | None:
    """The first move of the quickest forced win within `moves` moves of one's own.

    None if there is no such win, or if `nodes` are too few to find it.
    """
    _require_puzzle(state)
    for own in range(1, moves + 1):
        best = position_value(
            state, state.to_move, nodes, within=2 * own - 1, fineness=fineness, cancel=cancel
        )
        if best is None or best.move is None:
            break
        if best.chance > 1 - SETTLED:
            return best.move
    return None


def is_doomed(
    state: GameState,
    moves: int,
    nodes: int | None = None,
    *,
    fineness: int = 1,
    cancel: Cancel | None = None,
) -> bool | None:
    """Whether the player who is not to move wins by force within `moves` more moves of their own.

    None if `nodes` are too few to tell.
    """
    _require_puzzle(state)
    best = position_value(
        state, state.next_player(), nodes, within=2 * moves, fineness=fineness, cancel=cancel
    )
    return None if best is None else best.chance > 1 - SETTLED


def best_defence(state: GameState, moves: int) -> Move:
    """The reply to a player who has `moves` moves left to win in.

    It wins if it sees how. Else it outlasts those moves, or as many of them as can be.
    """
    _require_puzzle(state)
    usual = best_move(state, 1 + nodes_for(state) // _OUTRIGHT_SHARE, 0)
    if not isinstance(usual.move, Move):
        raise IllegalMoveError(GAME_OVER)
    if usual.solved and usual.chances[state.to_move] > 1 - SETTLED:
        return usual.move
    for outlasted in range(moves, 0, -1):
        best = position_value(state, state.next_player(), within=2 * outlasted)
        if best and best.move and best.chance < 1 - SETTLED:
            return best.move
    return usual.move


def _require_puzzle(state: GameState) -> None:
    if state.rules.players != 2:
        raise InputError(Phrase("play_error.puzzle_players", players=state.rules.players))
    if state.rules.win is not Win.LAST:
        raise InputError(Phrase("play_error.puzzle_win"))


def with_centred_move(
    state: GameState, analysis: Analysis, cancel: Cancel | None = None
) -> Analysis:
    """Return the analysis with its winning move `centred`, and the line and proof from there."""
    move = analysis.move
    if (
        not isinstance(move, Move)
        or not is_won(analysis, state.to_move)
        or state.rules.tosses(move)
    ):
        return analysis
    if (shifted := centred(state, move, None, cancel)) == move:
        return analysis
    after = analyse(after_legal_move(state, shifted), cancel=cancel)
    if not is_won(after, state.to_move):
        return analysis
    return replace(after, move=shifted, line=(shifted, *after.line))


def centred(state: GameState, move: Move, within: int | None, cancel: Cancel | None) -> Move:
    """Return a winning move, shifted to the middle of the places nearby that win as well.

    The solver is content with the very edge of the places that win, which no person could hit.
    """
    at = move.at
    if at is None or not move.arcs or len(state.still_in) > 2:
        return move
    arc = min(move.arcs, key=lambda each: math.dist(each.nearest(at), at))
    if not arc.length:
        return move
    start, stride = arc.nearest_share(at), _STRIDE / (arc.radius * arc.length)
    nodes = 1 + nodes_for(state) // _STRIDE_SHARE
    if not state.rules.tosses(move) and outcome(after_legal_move(state, move)):
        within = 1

    def shifted(strides: int) -> Move:
        return replace(move, at=arc.point(start + strides * stride))

    def wins(strides: int) -> bool:
        on_arc = 0 < start + strides * stride < 1
        chance = on_arc and move_value(state, shifted(strides), nodes, within=within, cancel=cancel)
        return (chance or 0) > 1 - SETTLED

    def margin(way: int) -> int:
        return next((taken for taken in range(_STRIDES) if not wins(way * (taken + 1))), _STRIDES)

    middle = int((margin(1) - margin(-1)) / 2)
    return shifted(middle) if middle else move
