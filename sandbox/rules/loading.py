"""Loading a game state onto a board, copying a board, and keeping its neighbours and clusters."""

import struct
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, dtype_of
from sandbox.model.coin import Face
from sandbox.model.errors import InputError
from sandbox.model.limits import MAX_PLAYERS, MAX_REFEREED_COINS
from sandbox.model.options import Leave, Rules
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

_DISC_NUMBERS = 6  # x, y, diameter, value, face, and whether it is on the table
_RULES_LAYOUT = dtype_of(PackedRules)


class _Spare(threading.local):
    """Each thread's records for work that is over before anything else can ask for them."""

    def __init__(self) -> None:
        self.board, self.scratch = Board.new(), Scratch.new()
        self.state: GameState | None = None  # the one on that board
        self.rules: Rules | None = None  # likewise, and they outlast many states
        self.search_board, self.effect = Board.new(), Effect.new()


spare = _Spare()


def spare_board(state: GameState) -> Board:
    """The state on this thread's spare board, which is for queries and never for play."""
    if spare.state is not state:
        spare.state = None
        if spare.rules is not state.rules:
            spare.board.rules = _packed_options(state.rules, _RULES_LAYOUT)
            spare.rules = state.rules
        _load_play(state, spare.board)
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
    table, tails = position.table, Face.TAILS
    numbers: list[float] = []
    for coin in coins:
        numbers += coin.x, coin.y, coin.diameter, coin.value, coin.face is tails, coin.on_table
    for obstacle in outermost(table.obstacles) if table.obstacles else ():
        numbers += *obstacle.centre, obstacle.diameter, 0, NO_FACE, True
    discs = np.frombuffer(struct.pack(f"{len(numbers)}d", *numbers))
    _place_discs(target, discs, count, float(table.width), float(table.height), float(passage))
    return target


@kernel
def _place_discs(
    position: PackedPosition, discs: Array, count: int, width: float, height: float, passage: float
) -> None:
    """Write in a table and its discs, of which the first `count` are coins."""
    position.count, position.discs = count, len(discs) // _DISC_NUMBERS
    position.half_width, position.half_height = width / 2, height / 2
    widest = 0.0
    for disc in range(position.discs):
        at = disc * _DISC_NUMBERS
        position.x[disc], position.y[disc] = discs[at], discs[at + 1]
        position.radius[disc], position.value[disc] = discs[at + 2] / 2, discs[at + 3]
        position.face[disc], position.on_table[disc] = discs[at + 4], discs[at + 5]
        if disc < count and position.on_table[disc]:
            widest = max(widest, discs[at + 2])
    position.near_gap = widest + max(2 * TOUCH, passage)
    find_neighbours(position)


def load_board(state: GameState, board: Board) -> Board:
    board.rules = _packed_options(state.rules, _RULES_LAYOUT)
    _load_play(state, board)
    return board


def _load_play(state: GameState, board: Board) -> None:
    """Load all but the rules."""
    _load_position(state.position, board.position, PASSAGE)
    rules, out = state.rules, state.out
    seen = sorted(state.seen) if state.seen and state.leave is Leave.CLUSTER else ()
    if len(seen) > MOST_SEEN:
        raise InputError(Phrase("play_error.circling", moves=MOST_SEEN))
    if seen:
        board.seen[: len(seen)] = seen
    movers = [seat for seat in state.last_movers if seat not in out] if out else state.last_movers
    turn: Any = (  # the fields of PackedTurn. One number fills an array
        state.to_move,
        movers[0] if movers else NOBODY,
        rules.players - len(out),
        0,
        state.idle,
        len(seen),
        [seat in out for seat in range(MAX_PLAYERS)] if out else 0,
        _packed_tokens(state) if rules.allows_flips else 0,
    )
    board.turn = turn


def _packed_tokens(state: GameState) -> list[int]:
    players = state.rules.players
    return [packed(state.tokens(seat)) for seat in range(players)] + [0] * (MAX_PLAYERS - players)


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
def find_neighbours(position: PackedPosition) -> None:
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
