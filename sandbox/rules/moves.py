"""The legal moves of a game state, as plain data."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc, Kind, Move
from sandbox.model.options import FlipStyle
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.model.tolerances import TOUCH
from sandbox.rules.board import FLIP, JOIN, LEAVE, ROLL, Rows, new_rows
from sandbox.rules.contacts import cluster_of
from sandbox.rules.listing import any_move, list_moves, list_slides
from sandbox.rules.loading import load_board, spare_board

_KINDS = {JOIN: Kind.JOIN, ROLL: Kind.ROLL, LEAVE: Kind.LEAVE, FLIP: Kind.FLIP}


def legal_moves(state: GameState) -> tuple[Move, ...]:
    """One move for each class, with all of its landing places.

    A cluster's flip is listed under each of its coins, since any of them may be turned to play it.
    """
    board = load_board(state, spare_board())
    position = state.position
    rows = _all_rows(lambda rows: list_moves(board, rows), 2 * len(position.coins) ** 2)
    moves = _classes(position, rows)
    if state.rules.flip.style is FlipStyle.CLUSTER:
        flips = [move.coin for move in moves if move.kind is Kind.FLIP]
        members = {member for coin_id in flips for member in cluster_of(position, coin_id)}
        moves = [move for move in moves if move.kind is not Kind.FLIP]
        moves += [Move(coin.id, Kind.FLIP) for coin in position.coins if coin.id in members]
    return tuple(moves)


def has_move(state: GameState) -> bool:
    return any_move(load_board(state, spare_board()))


def slides_of(
    state: GameState, coin_id: str, *, flipped: bool = False, thorough: bool = False
) -> list[Move]:
    """The slides of one coin, turned over first if `flipped`, whatever the player's tokens.

    `thorough` adds the arcs at the widest sure touch to classes that also have snug ones.
    """
    board = load_board(state, spare_board())
    board.thorough = thorough
    position = state.position
    coin = position.index(coin_id)
    guess = 8 * len(position.coins)
    return _classes(
        position, _all_rows(lambda rows: list_slides(board, coin, flipped, rows), guess)
    )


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


def _all_rows(lister: Callable[[Rows], int], guess: int) -> Rows:
    rows = new_rows(guess)
    count = lister(rows)
    if count > guess:
        rows = new_rows(count)
        lister(rows)
    return rows[:count]


def _classes(position: Position, rows: Rows) -> list[Move]:
    coins = position.coins
    moves: dict[tuple[int, int], Move] = {}
    for row in rows.tolist():
        (
            index,
            kind,
            flipped,
            first,
            second,
            touch_count,
            pattern,
            _,
            x,
            y,
            radius,
            start,
            length,
        ) = row
        coin = coins[index]
        if kind == FLIP:
            moves[index, pattern] = Move(coin.id, Kind.FLIP)
            continue
        arc = Arc((x, y), radius, start, length)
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
                touches = _touched(position, coin.moved_to(at))
        moves[index, pattern] = Move(coin.id, _KINDS[kind], touches, at, arcs, flipped)
    return list(moves.values())


def _easiest(coin: Coin, arcs: tuple[Arc, ...]) -> Point:
    """The middle of the longest arc, or the nearer notch."""
    return min(arcs, key=lambda arc: (-arc.length, math.dist(arc.centre, coin.centre))).point()


def _touched(position: Position, mover: Coin) -> tuple[str, ...]:
    others = (coin for coin in position.coins if coin.on_table and coin.id != mover.id)
    return tuple(sorted(coin.id for coin in others if coin.gap(mover) <= TOUCH))
