"""Loading a game state onto a board, copying a board, and keeping its neighbours and clusters."""

import threading
from functools import lru_cache
from typing import Any

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import dtype_of
from sandbox.model.coin import Face
from sandbox.model.errors import InputError
from sandbox.model.limits import MAX_PLAYERS, MAX_REFEREED_COINS
from sandbox.model.options import Leave
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.tolerances import PASSAGE, TOUCH
from sandbox.rules.board import (
    BY_CLUSTER,
    MOST_SEEN,
    NO_FACE,
    NOBODY,
    Board,
    Effect,
    PackedPosition,
    PackedRules,
    Scratch,
    packed,
    pair_key,
)
from sandbox.rules.geometry import TOUCHING, gap_between, outermost


class _Spare(threading.local):
    """Each thread's records for work that is over before anything else can ask for them."""

    def __init__(self) -> None:
        self.board, self.scratch = Board.new(), Scratch.new()
        self.state: GameState | None = None  # the one on that board
        self.search_board, self.effect = Board.new(), Effect.new()


spare = _Spare()


def spare_board(state: GameState) -> Board:
    """The state on this thread's spare board, which is for queries and never for play."""
    if spare.state is not state:
        spare.state = None
        load_board(state, spare.board)
        spare.state = state
    return spare.board


def spare_position(position: Position, passage: float = PASSAGE) -> PackedPosition:
    """The same for coins alone, and a mover that needs up to `passage` mm to spare in a gap."""
    spare.state = None
    return _load_position(position, spare.board.position, passage)


def _load_position(position: Position, target: PackedPosition, passage: float) -> PackedPosition:
    coins, count = position.coins, len(position.coins)
    if count > MAX_REFEREED_COINS:
        raise InputError(Phrase("play_error.too_many_coins", count=count, limit=MAX_REFEREED_COINS))
    obstacles = outermost(position.table.obstacles)
    target.count, target.discs = count, count + len(obstacles)
    for disc, obstacle in enumerate(obstacles, count):
        target.x[disc], target.y[disc], target.radius[disc] = *obstacle.centre, obstacle.radius
        target.value[disc], target.face[disc], target.on_table[disc] = 0, NO_FACE, True
    target.half_width, target.half_height = position.table.width / 2, position.table.height / 2
    target.x[:count] = [coin.x for coin in coins]
    target.y[:count] = [coin.y for coin in coins]
    target.radius[:count] = [coin.diameter / 2 for coin in coins]
    target.value[:count] = [coin.value for coin in coins]
    target.face[:count] = [coin.face is Face.TAILS for coin in coins]
    target.on_table[:count] = [coin.on_table for coin in coins]
    widest = max([coin.diameter for coin in coins if coin.on_table], default=0.0)
    target.near_gap = widest + max(2 * TOUCH, passage)
    _find_neighbours(target)
    return target


def load_board(state: GameState, board: Board) -> Board:
    _load_position(state.position, board.position, PASSAGE)
    board.rules = _packed_options(state.rules, dtype_of(PackedRules))
    seen = sorted(state.seen) if state.leave is Leave.CLUSTER else []
    if len(seen) > MOST_SEEN:
        raise InputError(Phrase("play_error.circling", moves=MOST_SEEN))
    board.seen[: len(seen)] = seen
    turn, seats = board.turn, range(state.rules.players)
    turn.to_move, turn.played, turn.seen_count = state.to_move, 0, len(seen)
    turn.last_mover = next((seat for seat in state.last_movers if seat not in state.out), NOBODY)
    turn.players_in, turn.idle = len(state.still_in), state.idle
    turn.out[:] = [seat in state.out for seat in range(MAX_PLAYERS)]
    turn.tokens[: len(seats)] = [packed(state.tokens(seat)) for seat in seats]
    return board


@lru_cache(maxsize=64)
def _packed_options(options: Any, layout: np.dtype[Any]) -> Any:
    """The value for a record, each of whose fields is taken from the option of the same name."""
    if layout.names is None:
        return packed(options)
    return tuple(_packed_options(getattr(options, name), layout[name]) for name in layout.names)


@kernel
def add_neighbours(position: PackedPosition, coin: int, others: int) -> None:
    """Note which of the first `others` discs lie near the disc `coin`, and which touch it."""
    for other in range(others):
        span = position.radius[coin] + position.radius[other] + position.near_gap
        x, y = position.x[coin] - position.x[other], position.y[coin] - position.y[other]
        if x**2 + y**2 > span**2 or other == coin or not position.on_table[other]:
            continue
        coins = max(coin, other) < position.count
        touching = coins and gap_between(position, coin, other) <= TOUCHING
        for this, that in ((coin, other), (other, coin)):
            position.near[this, position.near_count[this]] = that
            position.near_count[this] += 1
            if touching:
                position.touch_count[this] += 1
                position.neighbour[this] ^= that
        if touching:
            position.pattern ^= pair_key(coin, other)


@kernel
def remove_neighbours(position: PackedPosition, coin: int) -> None:
    """Take a coin that is not pinned out of the lists of the coins near it."""
    for slot in range(position.near_count[coin]):
        other = position.near[coin, slot]
        place = 0
        while position.near[other, place] != coin:
            place += 1
        position.near_count[other] -= 1
        position.near[other, place] = position.near[other, position.near_count[other]]
    if position.touch_count[coin]:
        anchor = position.neighbour[coin]
        position.touch_count[anchor] -= 1
        position.neighbour[anchor] ^= coin
        position.pattern ^= pair_key(coin, anchor)
    position.near_count[coin] = position.touch_count[coin] = position.neighbour[coin] = 0


@kernel
def _find_neighbours(position: PackedPosition) -> None:
    """Work out the touches and the pattern of coins that have just been written in."""
    position.pattern = 0
    for coin in range(position.discs):
        position.near_count[coin] = position.touch_count[coin] = position.neighbour[coin] = 0
        if position.on_table[coin]:
            add_neighbours(position, coin, coin)
            if position.face[coin] == 1:
                position.pattern ^= pair_key(coin, coin)


@kernel
def find_clusters(position: PackedPosition, scratch: Scratch) -> None:
    for disc in range(position.discs):
        scratch.cluster[disc] = NOBODY if disc < position.count else disc
    for root in range(position.count):
        if scratch.cluster[root] != NOBODY:
            continue
        scratch.cluster[root] = scratch.best_coin[root] = scratch.stack[0] = root
        scratch.second_value[root] = 0
        waiting = 1
        while waiting:
            waiting -= 1
            coin = scratch.stack[waiting]
            for slot in range(position.near_count[coin]):
                other = position.near[coin, slot]
                if (
                    scratch.cluster[other] != NOBODY
                    or gap_between(position, coin, other) > TOUCHING
                ):
                    continue
                scratch.cluster[other] = root
                scratch.stack[waiting] = other
                waiting += 1
                value, best = position.value[other], position.value[scratch.best_coin[root]]
                scratch.second_value[root] = max(scratch.second_value[root], min(best, value))
                if value > best:
                    scratch.best_coin[root] = other


@kernel
def reads_clusters(board: Board) -> bool:
    """Whether the cluster reading of `leave` applies to this turn."""
    return board.rules.leave == BY_CLUSTER and board.turn.idle < board.rules.idle_limit


@kernel
def copy_board(source: Board, target: Board) -> None:
    """Copy only what is in use, so that the time follows the number of coins."""
    target.rules, target.turn = source.rules, source.turn
    for slot in range(min(source.turn.seen_count, MOST_SEEN)):
        target.seen[slot] = source.seen[slot]
    old, new = source.position, target.position
    new.count, new.discs = old.count, old.discs
    new.near_gap, new.pattern = old.near_gap, old.pattern
    new.half_width, new.half_height = old.half_width, old.half_height
    for coin in range(old.discs):
        new.x[coin], new.y[coin], new.radius[coin] = old.x[coin], old.y[coin], old.radius[coin]
        new.value[coin], new.face[coin] = old.value[coin], old.face[coin]
        new.on_table[coin], new.near_count[coin] = old.on_table[coin], old.near_count[coin]
        new.touch_count[coin], new.neighbour[coin] = old.touch_count[coin], old.neighbour[coin]
        for slot in range(old.near_count[coin]):
            new.near[coin, slot] = old.near[coin, slot]
