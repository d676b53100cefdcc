"""The choice after a foul: to move, or to hand the turn back.

Handing back leaves the fouler exactly where they were, so it is the choice unless moving is seen
to be better. A search that is too weak to tell then loses nothing by the foul.
"""

from collections.abc import Callable
from dataclasses import replace

from sandbox.bots.analysis import Analysis, is_won
from sandbox.bots.solver import SETTLED
from sandbox.model.gesture import HandBack
from sandbox.model.state import GameState
from sandbox.rules.turns import after_hand_back

_NOISE = 0.1  # of two estimates, one must be better by more than this


def with_hand_back(state: GameState, search: Callable[[GameState], Analysis]) -> Analysis:
    """The analysis of the better choice, where `search` knows only of moves."""
    seat, moving = state.to_move, search(state)
    if state.fouled_by is None or moving.move is None or is_won(moving, seat):
        return moving
    back = search(after_hand_back(state))
    solved = moving.solved and back.solved
    margin = SETTLED if moving.solved or back.solved else _NOISE
    if moving.chances[seat] > back.chances[seat] + margin:
        best = moving
    else:
        best = replace(back, move=HandBack(), line=(HandBack(), *back.line))
    if is_won(best, seat):
        return best
    return replace(best, solved=solved, proven=moving.proven and back.proven)
