"""Both sides of a "win in N" puzzle for two players.

A win holds against every reply that the solver tries, and the defence chooses among those.
"""

from sandbox.bots.budgets import nodes_for
from sandbox.bots.judging import position_value
from sandbox.bots.master import best_move
from sandbox.bots.solver import SETTLED, Cancel
from sandbox.model.errors import GAME_OVER, IllegalMoveError, InputError
from sandbox.model.move import Move
from sandbox.model.options import Win
from sandbox.model.phrase import Phrase
from sandbox.model.state import GameState

_OUTRIGHT_SHARE = 10  # the defence looks for a win of its own with one node in so many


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
