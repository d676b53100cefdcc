"""Whether a game is over and who has won. Nothing else decides that."""

from sandbox.jit.kernels import kernel
from sandbox.model.options import Win
from sandbox.model.state import GameState, Outcome, Reason
from sandbox.rules.board import MISERE, NOBODY, Board
from sandbox.rules.effect import next_player
from sandbox.rules.house import house_outcome
from sandbox.rules.moves import has_move

UNDECIDED = -2


def outcome(state: GameState) -> Outcome | None:
    """None while the game goes on. Of the players still in, the last to move legally wins.

    In misère play the one who is stuck wins instead, unless all the others have passed since that
    player moved: whoever made the last move never wins.
    """
    if not state.rules.refereed:
        return None
    still_in = state.still_in
    if len(still_in) == 1:
        return Outcome(still_in[0], state.out_by)
    if declared := house_outcome(state):
        return declared
    if has_move(state):
        return None
    winner = next((seat for seat in state.last_movers if seat in still_in), None)
    if state.rules.win is Win.MISERE and winner is not None:
        winner = state.next_player() if winner == state.to_move else state.to_move
    return Outcome(winner, Reason.NO_MOVE)


@kernel
def winner_on(board: Board, can_move: bool) -> int:
    """`outcome` for kernels: a seat, NOBODY, or UNDECIDED while the game goes on.

    A search has just looked for moves, so it says whether the player to move has one. Like every
    kernel, this knows nothing of house rules in Python.
    """
    turn = board.turn
    if turn.players_in == 1:
        for seat in range(board.rules.players):
            if not turn.out[seat]:
                return seat
    if can_move:
        return UNDECIDED
    if board.rules.win != MISERE or turn.last_mover == NOBODY:
        return turn.last_mover
    return next_player(board) if turn.last_mover == turn.to_move else turn.to_move
