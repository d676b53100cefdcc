"""The legal moves of a game state, as plain data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sandbox.jit.structs import Array
from sandbox.model.move import Arc, Kind, Move
from sandbox.model.options import FlipRule, FlipStyle
from sandbox.model.schema import checked
from sandbox.model.state import GameState
from sandbox.model.tolerances import PASSAGE
from sandbox.model.unchecked import unchecked_replace
from sandbox.rules.board import (
    EVERY_MOVE,
    FLIP,
    NOBODY,
    Board,
    Query,
    new_rows,
)
from sandbox.rules.generator import any_move, is_worth_leaving_for, list_moves, survey
from sandbox.rules.geometry import cluster_of, clusters_of, mover_of
from sandbox.rules.house import allowed_moves, house_outcome
from sandbox.rules.listing import moves_of_rows
from sandbox.rules.loading import spare, spare_board

_ROWS_PER_PAIR = 3  # of a mover and another coin: a first guess that is seldom too small


@checked
def legal_moves(state: GameState) -> tuple[Move, ...]:
    """One move for each class, with all of its landing places. A finished game has none.

    A cluster's flip is listed under each of its coins, since any of them may be turned to play it.
    """
    if state.rules.players - len(state.out) == 1:
        return ()
    return tuple(_house_moves(state) if state.rules.house else _usual_moves(state))


def _house_moves(state: GameState) -> Iterable[Move]:
    if house_outcome(state):
        return ()
    if state.rules.flip.stuck_only:
        return _house_moves_or_flips(state)
    # Kernels ignore house rules, so the state serves as it is, and stays on the spare board.
    return allowed_moves(state, _usual_moves(state))


def _house_moves_or_flips(state: GameState) -> Iterator[Move]:
    """A player whose slides a house rule forbids is stuck, and so may flip."""
    flip, found = unchecked_replace(state.rules.flip, stuck_only=False), False
    any_time = unchecked_replace(state, rules=unchecked_replace(state.rules, flip=flip))
    for move in allowed_moves(state, _usual_moves(any_time)):
        if not move.spends_token:
            found = True
        elif found:
            return  # flips are listed last
        yield move


def _usual_moves(state: GameState) -> list[Move]:
    position, board = state.position, spare_board(state)
    moves = moves_of_rows(position, board.position, all_rows(board))
    if state.rules.flip.style is FlipStyle.CLUSTER:
        flips = [move.coin for move in moves if move.kind is Kind.FLIP]
        members = clusters_of(position, flips)
        moves = [move for move in moves if move.kind is not Kind.FLIP]
        moves += [Move(coin.id, Kind.FLIP) for coin in position.coins if coin.id in members]
    return moves


def has_move(state: GameState) -> bool:
    if house_outcome(state):
        return False
    board, scratch = spare_board(state), spare.scratch
    found = any_move(board, scratch)
    if not (found and state.rules.house):
        return found
    first = moves_of_rows(state.position, board.position, scratch.found[: scratch.found_count])
    return any(allowed_moves(state, first)) or any(_house_moves(state))


def count_moves(state: GameState) -> int:
    """How many classes there are to choose from. A cluster's flip counts once."""
    if state.rules.house:
        moves = legal_moves(state)
        flips = {cluster_of(state.position, m.coin) for m in moves if m.kind is Kind.FLIP}
        return len(flips) + sum(move.kind is not Kind.FLIP for move in moves)
    rows = all_rows(spare_board(state))
    return len(set(zip(rows["coin"].tolist(), rows["pattern"].tolist(), strict=True)))


def slides_of(
    state: GameState, coin_id: str, *, flipped: bool = False, thorough: bool = False
) -> list[Move]:
    """The slides of one coin, turned over first if `flipped`, whether or not a flip is allowed.

    House rules in Python are not asked.
    `thorough` adds the arcs at the widest sure touch to classes that also have snug ones.
    """
    if flipped:
        flips = FlipRule(FlipStyle.MOVER, tokens=None)
        state = replace(state, rules=replace(state.rules, flip=flips))
    board = spare_board(state)
    rows = all_rows(board, Query(state.position.index(coin_id), thorough))
    slides = rows[(rows["flipped"] == flipped) & (rows["kind"] != FLIP)]
    return moves_of_rows(state.position, board.position, slides)


def move_of(state: GameState, row: Any, share: float = 0.5) -> Move:
    """The class of one of the generator's rows, landing `share` of the way along that row's arc."""
    values = row if isinstance(row, tuple) else row.item()
    index, kind, _, _, _, _, pattern, _, x, y, radius, start, length = values
    if kind == FLIP:
        return Move(state.position.coins[index].id, Kind.FLIP)
    rows = all_rows(board := spare_board(state), Query(index))
    alike = rows.compress(rows["pattern"] == pattern)
    (whole,) = moves_of_rows(state.position, board.position, alike)
    return unchecked_replace(whole, at=Arc((x, y), radius, start, length).point(share))


def may_leave_for(state: GameState, coin_id: str, touches: tuple[str, ...]) -> bool:
    """Whether ending on these coins is worth enough for a coin to leave the one that it touches."""
    board, index = spare_board(state), state.position.index
    survey(board, spare.scratch, EVERY_MOVE)
    mover = mover_of(board.position, index(coin_id), False, PASSAGE)
    return any(is_worth_leaving_for(board, spare.scratch, mover, index(c)) for c in touches)


def all_rows(board: Board, query: Query = EVERY_MOVE) -> Array:
    """The generator's row for each landing."""
    coins = board.position.count
    rows = new_rows(_ROWS_PER_PAIR * coins * (coins if query.only_mover == NOBODY else 2))
    count = list_moves(board, spare.scratch, query, rows)
    if count > len(rows):
        rows = new_rows(count)
        list_moves(board, spare.scratch, query, rows)
    return rows[:count]
