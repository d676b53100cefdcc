"""The legal moves of a game state, as plain data."""

import math
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from sandbox.jit.structs import Array
from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc, Kind, Move
from sandbox.model.options import FlipRule, FlipStyle
from sandbox.model.position import Position
from sandbox.model.schema import checked
from sandbox.model.state import GameState
from sandbox.model.tolerances import PASSAGE
from sandbox.rules.board import (
    EVERY_MOVE,
    FLIP,
    KINDS,
    NOBODY,
    Board,
    Query,
    new_rows,
)
from sandbox.rules.generator import any_move, is_worth_leaving_for, list_moves, survey
from sandbox.rules.geometry import cluster_of, clusters_of, mover_of, within
from sandbox.rules.house import allowed_moves, house_outcome
from sandbox.rules.loading import spare, spare_board

_MOVE_SETTERS = list(enumerate(getattr(Move, field.name).__set__ for field in fields(Move)))
_ROWS_PER_PAIR = 3  # of a mover and another coin: a first guess that is seldom too small


@checked
def legal_moves(state: GameState) -> tuple[Move, ...]:
    """One move for each class, with all of its landing places. A finished game has none.

    A cluster's flip is listed under each of its coins, since any of them may be turned to play it.
    """
    if len(state.still_in) == 1:
        return ()
    return tuple(_house_moves(state) if state.rules.house else _usual_moves(state))


def _house_moves(state: GameState) -> Iterator[Move]:
    """A player whose slides a house rule forbids is stuck, and so may flip."""
    if house_outcome(state):
        return
    rule, found = state.rules.flip, False
    # Kernels ignore house rules, so the state serves as it is, and stays on the spare board.
    any_time = state
    if rule.stuck_only:
        any_time = replace(state, rules=replace(state.rules, flip=replace(rule, stuck_only=False)))
    for move in allowed_moves(state, _usual_moves(any_time)):
        if not move.spends_token:
            found = True
        elif found and rule.stuck_only:
            return  # flips are listed last
        yield move


def _usual_moves(state: GameState) -> list[Move]:
    position = state.position
    moves = _classes(position, all_rows(spare_board(state)))
    if state.rules.flip.style is FlipStyle.CLUSTER:
        flips = [move.coin for move in moves if move.kind is Kind.FLIP]
        members = clusters_of(position, flips)
        moves = [move for move in moves if move.kind is not Kind.FLIP]
        moves += [Move(coin.id, Kind.FLIP) for coin in position.coins if coin.id in members]
    return moves


def has_move(state: GameState) -> bool:
    if state.rules.house:
        return any(_house_moves(state))
    return any_move(spare_board(state), spare.scratch)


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
    rows = all_rows(spare_board(state), Query(state.position.index(coin_id), thorough))
    return _classes(state.position, rows[(rows["flipped"] == flipped) & (rows["kind"] != FLIP)])


def move_of(state: GameState, row: Any, share: float = 0.5) -> Move:
    """The class of one of the generator's rows, landing `share` of the way along that row's arc."""
    rows = new_rows(1)
    rows[0] = row
    (part,) = _classes(state.position, rows)
    if part.kind is Kind.FLIP:
        return part
    slides = slides_of(state, part.coin, flipped=part.flip)
    whole = next(move for move in slides if move.touches == part.touches)
    return replace(whole, at=part.arcs[0].point(share))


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


def _classes(position: Position, rows: Array) -> list[Move]:
    coins = position.coins
    moves: dict[tuple[int, int], Move] = {}
    for index, kind, flip, first, second, touch_count, pattern, _, x, y, *curve in rows.tolist():
        coin = coins[index]
        if kind == FLIP:
            moves[index, pattern] = Move(coin.id, Kind.FLIP)
            continue
        arc = Arc((x, y), *curve)
        if (known := moves.get((index, pattern))) is not None:
            arcs, touches = (*known.arcs, arc), known.touches
            at = _easiest(coin, arcs)
        else:
            arcs, at = (arc,), arc.point()
            if touch_count == 1:
                touches = (coins[first].id,)
            elif touch_count == 2:
                touches = tuple(sorted((coins[first].id, coins[second].id)))
            else:
                touches = within(position, coin.moved_to(at))
        moves[index, pattern] = _unchecked_move(coin.id, KINDS[kind], touches, at, arcs, flip)
    return list(moves.values())


def _unchecked_move(*values: object) -> Move:
    """The generator's fields are right already, and checking them costs more than finding them."""
    move = object.__new__(Move)
    for index, setter in _MOVE_SETTERS:
        setter(move, values[index])
    return move


def _easiest(coin: Coin, arcs: tuple[Arc, ...]) -> Point:
    """The middle of the longest arc, or the nearer notch."""
    return min(arcs, key=lambda arc: (-arc.length, math.dist(arc.centre, coin.centre))).point()
