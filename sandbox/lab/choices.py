"""How many different moves a player has."""

from sandbox.model.state import GameState
from sandbox.rules.board import new_rows
from sandbox.rules.listing import list_moves
from sandbox.rules.loading import load_board, spare_board


def count_choices(state: GameState) -> int:
    """The legal move classes. A cluster's flip is one choice, whichever coin is turned for it."""
    board = load_board(state, spare_board())
    rows = new_rows(4 * len(state.position.coins) ** 2)
    while (count := list_moves(board, rows)) > len(rows):
        rows = new_rows(count)
    return len(set(rows[["coin", "pattern"]][:count].tolist()))
