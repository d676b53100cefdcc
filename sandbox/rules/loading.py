"""From a game state to a board."""

import threading

from sandbox.model.coin import Face
from sandbox.model.errors import InputError
from sandbox.model.limits import MAX_REFEREED_COINS
from sandbox.model.options import FlipStyle, Leave
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.tolerances import PASSAGE, TOUCH
from sandbox.rules.board import (
    CLUSTER_FLIPS,
    FREE_FLIPS,
    MOST_SEEN,
    MOVER_FLIPS,
    NO_FLIPS,
    NOBODY,
    Board,
    new_board,
)
from sandbox.rules.playing import set_up

_STYLES = {
    FlipStyle.NEVER: NO_FLIPS,
    FlipStyle.FREE: FREE_FLIPS,
    FlipStyle.CLUSTER: CLUSTER_FLIPS,
    FlipStyle.MOVER: MOVER_FLIPS,
}
_UNLIMITED = 1 << 62
_spare = threading.local()


def spare_board() -> Board:
    """This thread's board for work that is over before anything else can ask for it."""
    if not hasattr(_spare, "board"):
        _spare.board = new_board()
    board: Board = _spare.board
    return board


def load_position(position: Position, board: Board, passage: float = PASSAGE) -> Board:
    """Set out the coins alone. The mover needs `passage` mm to spare to get through a gap."""
    coins = position.coins
    count = len(coins)
    if count > MAX_REFEREED_COINS:
        raise InputError(
            f"{count:,} coins are too many to find moves for. The limit is {MAX_REFEREED_COINS}"
        )
    board.count = count
    board.half_width, board.half_height = position.table.width / 2, position.table.height / 2
    board.x[:count] = [coin.x for coin in coins]
    board.y[:count] = [coin.y for coin in coins]
    board.radius[:count] = [coin.diameter / 2 for coin in coins]
    board.value[:count] = [coin.value for coin in coins]
    board.face[:count] = [coin.face is Face.TAILS for coin in coins]
    board.on_table[:count] = [coin.on_table for coin in coins]
    widest = max([coin.diameter for coin in coins if coin.on_table], default=0.0)
    board.near_gap = widest + max(2 * TOUCH, passage)
    board.passage, board.thorough = passage, False
    board.only_mover = board.linked_for = NOBODY
    set_up(board)
    return board


def load_board(state: GameState, board: Board | None = None) -> Board:
    """The state on `board`, or on a new one. Seed it before any random play."""
    board = load_position(state.position, new_board() if board is None else board)
    rules = state.rules
    board.by_cluster = by_cluster = rules.leave is Leave.CLUSTER
    board.flip_style = _STYLES[rules.flip.style]
    board.stuck_only, board.toss = rules.flip.stuck_only, rules.flip.toss
    board.players, board.to_move, board.last, board.played = rules.players, state.to_move, NOBODY, 0
    seats = range(rules.players)
    board.out[: rules.players] = [seat in state.out for seat in seats]
    tokens = (state.tokens(seat) for seat in seats)
    board.tokens[: rules.players] = [_UNLIMITED if left is None else left for left in tokens]
    seen = sorted(state.seen) if by_cluster else []
    if len(seen) > MOST_SEEN:
        raise InputError(f"the game has gone round for over {MOST_SEEN:,} moves with no new touch")
    board.seen_count = len(seen)
    board.seen[: len(seen)] = seen
    return board
