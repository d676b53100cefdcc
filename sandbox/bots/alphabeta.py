"""Depth-first search to the end of the game: alpha-beta, with chance nodes for tosses.

**Values.** One seat is the `hero`, and all others play against it. A value is the chance that the
side to move wins, so without tosses it is 0 or 1. Every result is a pair of bounds on the value,
which lets a search that is cut short, by its budget or its depth, still say only what is true.

**The transposition table** is keyed by all that the rules keep, exact coordinates included.

**Move ordering.** Moves to one pattern of faces and touches usually fare alike, so each pattern
has a history: how often it won, where the mover then landed, and how many replies it leaves. The
next move tried is the one with the best chance for the least work. Patterns never decide a value.

The search keeps its own stack, so that it can stop after any node and go on later.
"""

import math
from typing import Annotated, Any

import numpy as np

from sandbox.bots.places import MOST_PLACES, Places, find_places
from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Records, Struct
from sandbox.model.limits import MAX_TOKENS
from sandbox.rules.board import EVERY_MOVE, MOST_SEEN, Board, Landing, Scratch, pair_key
from sandbox.rules.effect import is_toss, play, spends_token
from sandbox.rules.generator import list_moves
from sandbox.rules.loading import copy_board
from sandbox.rules.outcome import UNDECIDED, winner_on

MOST_DEPTH = 64
_MOST_ROWS = 1 << 16
_MOST_SHARES = 1 << 17
_CLOSE = 1e-9  # bounds this close have met: tosses that can go on for ever only converge
_KEY_STEPS = 1e6  # to a mm: coordinates that differ only by rounding get one key
_PRIOR_CHANCE = 0.3  # that a move to a new pattern wins
_MEMORY = 0.98  # what is left of a history's weight after each further try
_RETRY_WEIGHT = 0.7  # of an arc's priority, for each of its places that has failed
_TOKEN_WEIGHT = 0.5  # of the priority of a move that spends a token
_WINNING_EASE = 100.0  # puts a move that ends the game in its player's favour first
# A plain constant would have numba compile each kernel that is handed one a second time.
_ZERO: Any = np.int64(0)
_TURNS: Any = np.True_
_CHOOSING, _TURNED, _UNTURNED = range(3)  # or waiting for the outcome with that toss


class Bounds(Struct):
    lower: float
    upper: float
    moves: int  # how long the game lasts in the line that gave them


class Transposition(Struct):
    key: int
    bounds: Bounds


class History(Struct):
    key: int
    wins: Annotated[float, np.float32]
    tries: Annotated[float, np.float32]
    ease: Annotated[float, np.float32]  # falls with the number of replies
    angle: Annotated[float, np.float32]  # where the mover last won, or nan


class Branch(Struct):
    """What a frame knows of one of its rows."""

    key: int  # of its history
    priority: float  # negative once all of its places have been tried
    weight: float
    first_share: int
    place_count: int  # 0 until they are first needed
    place: int
    stride: int
    tried: int


class SearchFrame(Struct):
    key: int  # 0 for the first frame, which holds a single move and is not stored
    alpha: float
    beta: float
    known: Bounds  # from the table
    best: Bounds  # over the moves tried
    turned: Bounds  # the outcome of a toss that turned the coin
    phase: int
    first_row: int
    row_count: int
    shares_used: int
    row: int  # the move being tried
    share: float
    tried: int


class SearchStack(Struct):
    # The question. `salt` keeps the answers to different questions apart in one table.
    hero: int
    horizon: int  # the hero loses a game that lasts longer
    strict: bool  # the hero loses wherever another player has an arc, with its endless places
    places: Annotated[Array, np.int64, (2, 3)]  # the hero's, and the others'
    salt: int

    nodes: int  # calls of the move generator
    depth: int  # -1 once `result` is the answer
    result: Bounds
    frames: Annotated[Array, SearchFrame, MOST_DEPTH + 1]
    spare: Annotated[Array, np.float64, MOST_PLACES]
    shares: Annotated[Array, np.float64, _MOST_SHARES]
    branches: Annotated[Array, Branch, _MOST_ROWS]
    boards: Annotated[Array, Board, MOST_DEPTH + 1]
    rows: Annotated[Array, Landing, _MOST_ROWS]


@kernel
def _hashed(key: int, number: int) -> int:
    return pair_key(key + number, key + number)


@kernel
def _key_of(stack: SearchStack, board: Board) -> int:
    position, turn = board.position, board.turn
    key = _hashed(stack.salt ^ position.pattern, 8 * turn.to_move + turn.last_mover)
    key = _hashed(key, turn.idle)
    if stack.horizon < MOST_DEPTH:
        key = _hashed(key, stack.horizon - turn.played)
    for seat in range(board.rules.players):
        key = _hashed(key, min(turn.tokens[seat], MAX_TOKENS + 1))
    for coin in range(position.count):
        x, y = np.rint(position.x[coin] * _KEY_STEPS), np.rint(position.y[coin] * _KEY_STEPS)
        key = _hashed(key, (int(x) << 32) + int(y))
    for slot in range(min(turn.seen_count, MOST_SEEN)):
        key ^= _hashed(board.seen[slot], stack.salt)
    return key


@kernel
def _set(bounds: Bounds, lower: float, upper: float, moves: int) -> None:
    bounds.lower, bounds.upper, bounds.moves = lower, upper, moves


@kernel
def _is_hero(stack: SearchStack, board: Board) -> bool:
    return board.turn.to_move == stack.hero


@kernel
def _history_key(board: Board, landing: Landing) -> int:
    key, players = landing.pattern, board.rules.players
    for ahead in range(players):
        tokens = board.turn.tokens[(board.turn.to_move + ahead) % players]
        key = _hashed(key, min(tokens - (ahead == 0 and spends_token(landing)), MAX_TOKENS + 1))
    return key


@kernel
def _play_below(
    stack: SearchStack, scratch: Scratch, row: int, share: float, turned: bool
) -> Board:
    board: Board = stack.boards[stack.depth + 1]
    copy_board(stack.boards[stack.depth], board)
    play(board, scratch, stack.rows[row], share, turned)
    return board


@kernel
def _history_of(
    stack: SearchStack, scratch: Scratch, histories: Records[History], row: int
) -> History:
    """A pattern that is new gets its replies counted."""
    key = stack.branches[row].key
    history = histories[key & (len(histories) - 1)]
    if history.key != key:
        after = _play_below(stack, scratch, row, 0.5, _TURNS)
        replies = list_moves(after, scratch, EVERY_MOVE, stack.rows[:0])
        stack.nodes += 1
        history.key, history.wins, history.tries, history.angle = key, 0.0, 0.0, math.nan
        history.ease = 1 / (1 + replies) ** 2
        if winner_on(after, replies > 0) == after.turn.last_mover:
            history.ease = _WINNING_EASE
    return history


@kernel
def _prioritise(branch: Branch, history: History) -> None:
    chance = (history.wins + _PRIOR_CHANCE) / (history.tries + 1)
    branch.priority = branch.weight * chance * history.ease


@kernel
def _open_frame(
    stack: SearchStack,
    scratch: Scratch,
    histories: Records[History],
    frame: SearchFrame,
    row_count: int,
) -> None:
    board = stack.boards[stack.depth]
    frame.row_count, frame.phase, frame.tried = row_count, _CHOOSING, 0
    _set(frame.best, 0.0, 0.0, _ZERO)
    for row in range(frame.first_row, frame.first_row + row_count):
        branch, landing = stack.branches[row], stack.rows[row]
        branch.key, branch.place_count, branch.tried = _history_key(board, landing), 0, 0
        branch.weight = _TOKEN_WEIGHT if spends_token(landing) else 1.0
        _prioritise(branch, _history_of(stack, scratch, histories, row))


@kernel
def _is_settled(bounds: Bounds, alpha: float, beta: float) -> bool:
    lower, upper = max(bounds.lower, alpha), min(bounds.upper, beta)
    return lower >= upper - _CLOSE


@kernel
def _enter(
    stack: SearchStack, scratch: Scratch, table: Records[Transposition], histories: Records[History]
) -> bool:
    """Open the frame at `stack.depth`, or say that there is no need and leave its `result`."""
    frame, board, result = stack.frames[stack.depth], stack.boards[stack.depth], stack.result
    frame.key, frame.tried = _key_of(stack, board), 0
    entry = table[frame.key & (len(table) - 1)]
    _set(result, 0.0, 1.0, _ZERO)
    if entry.key == frame.key:
        _set(result, entry.bounds.lower, entry.bounds.upper, entry.bounds.moves)
        if _is_settled(result, frame.alpha, frame.beta):
            return False
    rows = stack.rows[frame.first_row :]
    count = list_moves(board, scratch, EVERY_MOVE, rows)
    stack.nodes += 1
    winner = winner_on(board, count > 0)
    given_up = winner == UNDECIDED and board.turn.played >= stack.horizon
    if stack.strict and winner == UNDECIDED and not _is_hero(stack, board):
        for row in range(min(count, len(rows))):
            given_up |= rows[row].length > 0
    if winner != UNDECIDED or given_up:
        value = 1.0 if (winner == stack.hero) == _is_hero(stack, board) else 0.0
        _set(result, value, value, _ZERO)
        return False
    if stack.depth == MOST_DEPTH or count > len(rows):
        return False
    _set(frame.known, result.lower, result.upper, result.moves)
    _open_frame(stack, scratch, histories, frame, count)
    return True


@kernel
def _list_places(
    stack: SearchStack, scratch: Scratch, frame: SearchFrame, history: History
) -> None:
    """The first to be tried is the nearest to where this pattern last won."""
    branch, landing = stack.branches[frame.row], stack.rows[frame.row]
    shares = stack.shares[frame.shares_used :]
    grid, critical, split = stack.places[0 if _is_hero(stack, stack.boards[stack.depth]) else 1]
    after = stack.boards[stack.depth + 1]
    if critical and landing.length:
        _play_below(stack, scratch, frame.row, 0.5, _TURNS)
    count = find_places(after, landing, Places(grid, critical, split), stack.spare, shares)
    branch.first_share, branch.place_count, branch.place = frame.shares_used, count, count // 2
    frame.shares_used += count
    nearest = math.inf
    for place in range(count):
        turn = (landing.start + shares[place] * landing.length - history.angle) / math.tau
        if abs(turn - np.rint(turn)) < nearest:
            branch.place, nearest = place, abs(turn - np.rint(turn))
    # Neighbouring places fare alike, so each step goes far round the arc.
    branch.stride = max(1, int(0.4 * count))
    while math.gcd(branch.stride, count) > 1:
        branch.stride += 1


@kernel
def _choose(
    stack: SearchStack, scratch: Scratch, histories: Records[History], frame: SearchFrame
) -> bool:
    """Set the frame's next row and share, or say that none is left."""
    top = -1.0
    for row in range(frame.first_row, frame.first_row + frame.row_count):
        if stack.branches[row].priority > top:
            frame.row, top = row, stack.branches[row].priority
    if top < 0:
        return False
    branch = stack.branches[frame.row]
    if branch.place_count == 0:
        if frame.shares_used + MOST_PLACES > _MOST_SHARES:
            frame.best.upper = 1.0
            return False
        _list_places(stack, scratch, frame, _history_of(stack, scratch, histories, frame.row))
    frame.share = stack.shares[branch.first_share + branch.place]
    branch.place = (branch.place + branch.stride) % branch.place_count
    return True


@kernel
def _descend(stack: SearchStack, scratch: Scratch, frame: SearchFrame) -> None:
    """Play the frame's move, and give the frame below the range of values that would matter."""
    board = stack.boards[stack.depth]
    alpha, beta = max(frame.alpha, frame.best.lower), frame.beta
    if frame.phase == _UNTURNED:
        alpha, beta = 2 * alpha - frame.turned.upper, 2 * beta - frame.turned.lower
    elif is_toss(board, stack.rows[frame.row]):
        alpha, beta = 2 * alpha - 1, 2 * beta
    after = _play_below(stack, scratch, frame.row, frame.share, frame.phase == _TURNED)
    if _is_hero(stack, after) != _is_hero(stack, board):
        alpha, beta = 1 - beta, 1 - alpha
    stack.depth += 1
    below = stack.frames[stack.depth]
    below.alpha, below.beta = max(alpha, 0.0), min(beta, 1.0)
    below.first_row, below.shares_used = frame.first_row + frame.row_count, frame.shares_used


@kernel
def _ascend(stack: SearchStack, scratch: Scratch, histories: Records[History]) -> None:
    """Hand `result` to the frame above."""
    stack.depth -= 1
    if stack.depth < 0:
        return
    frame, board, result = stack.frames[stack.depth], stack.boards[stack.depth], stack.result
    lower, upper, moves = result.lower, result.upper, result.moves + 1
    if _is_hero(stack, stack.boards[stack.depth + 1]) != _is_hero(stack, board):
        lower, upper = 1 - upper, 1 - lower
    branch, landing, best = stack.branches[frame.row], stack.rows[frame.row], frame.best
    if frame.phase == _UNTURNED:
        lower, upper = (lower + frame.turned.lower) / 2, (upper + frame.turned.upper) / 2
        moves = max(moves, frame.turned.moves)
    elif is_toss(board, landing):
        _set(frame.turned, lower, upper, moves)
        lower, upper = lower / 2, (upper + 1) / 2
        if upper > max(frame.alpha, best.lower) and lower < frame.beta:
            frame.phase = _UNTURNED
            return
    won = lower > max(frame.alpha, best.lower)
    best.moves = moves if won else best.moves if best.lower > 0 else max(best.moves, moves)
    best.lower, best.upper = max(best.lower, lower), max(best.upper, upper)
    frame.phase = _CHOOSING
    frame.tried += 1
    branch.tried += 1
    history = _history_of(stack, scratch, histories, frame.row)
    history.wins = _MEMORY * history.wins + won
    history.tries = _MEMORY * history.tries + 1
    if won:
        history.angle = landing.start + frame.share * landing.length
    branch.weight *= _RETRY_WEIGHT
    _prioritise(branch, history)
    if branch.tried == branch.place_count:
        branch.priority = -1.0


@kernel
def _close_frame(
    stack: SearchStack, table: Records[Transposition], frame: SearchFrame, cut: bool
) -> None:
    """A frame that is `cut` off has moves left untried, which may be better."""
    lower = max(frame.best.lower, frame.known.lower)
    upper = min(1.0 if cut else frame.best.upper, frame.known.upper)
    _set(stack.result, lower, upper, frame.best.moves)
    if frame.key:
        entry = table[frame.key & (len(table) - 1)]
        entry.key = frame.key
        _set(entry.bounds, lower, upper, frame.best.moves)


@kernel
def begin(
    stack: SearchStack, scratch: Scratch, histories: Records[History], share: float, alpha: float
) -> None:
    """Ask for the value of the first row at `share`, on the first board, if it is over `alpha`."""
    frame, branch = stack.frames[0], stack.branches[0]
    stack.depth = frame.key = frame.first_row = stack.frames[1].tried = 0
    frame.alpha, frame.beta, frame.shares_used, stack.shares[0] = alpha, 1.0, 1, share
    _set(frame.known, 0.0, 1.0, _ZERO)
    _open_frame(stack, scratch, histories, frame, _ZERO + 1)
    branch.first_share, branch.place_count, branch.place, branch.stride = 0, 1, 0, 1


@kernel
def search(
    stack: SearchStack,
    scratch: Scratch,
    table: Records[Transposition],
    histories: Records[History],
    most_nodes: int,
) -> None:
    """Go on until the answer is in `stack.result`, or `stack.nodes` has reached `most_nodes`."""
    while stack.depth >= 0:
        frame = stack.frames[stack.depth]
        if frame.phase == _CHOOSING:
            cut = frame.best.lower >= min(frame.beta, frame.known.upper) - _CLOSE
            if cut or not _choose(stack, scratch, histories, frame):
                _close_frame(stack, table, frame, cut and stack.depth > 0)
                _ascend(stack, scratch, histories)
                continue
            frame.phase = _TURNED
        if stack.nodes >= most_nodes:
            return
        _descend(stack, scratch, frame)
        if not _enter(stack, scratch, table, histories):
            _ascend(stack, scratch, histories)
