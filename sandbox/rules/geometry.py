"""Distances on a board, with the mover shrunk to a point and the other coins grown to match."""

import math

from sandbox.compiled import kernel
from sandbox.model.tolerances import DOUBT, TOUCH, TYPED
from sandbox.rules.board import Board

ROUNDING = 1e-7  # mm: a place computed to lie on a limit is within it
TOUCHING = TOUCH + TYPED
SURELY_TOUCHING = TOUCH - DOUBT
SURELY_APART = TOUCH + DOUBT
FLUSH = 1e-4  # mm of overhang forgiven, so that a coin fits a table of exactly its own width
ASIDE = 0.05  # mm: how far a landing keeps from the middle of a gap that the mover cannot pass


@kernel
def distance_to(board: Board, coin: int, x: float, y: float) -> float:
    return math.sqrt((board.x[coin] - x) ** 2 + (board.y[coin] - y) ** 2)


@kernel
def gap_between(board: Board, first: int, second: int) -> float:
    apart = distance_to(board, first, board.x[second], board.y[second])
    return float(apart - (board.radius[first] + board.radius[second]))


@kernel
def grown(board: Board, coin: int) -> float:
    """How far the mover's centre is from the coin's when they are in exact contact."""
    return float(board.radius[coin] + board.radius[board.mover])


@kernel
def outward(side: int) -> tuple[float, float]:
    """The unit vector towards one side of the table."""
    sign = 1.0 if side < 2 else -1.0
    return (sign, 0.0) if side % 2 == 0 else (0.0, sign)


@kernel
def room_to(board: Board, side: int, x: float, y: float) -> float:
    """How far the mover's centre can go from (x, y) towards one side of the table."""
    out_x, out_y = outward(side)
    half = board.half_width if side % 2 == 0 else board.half_height
    return float(half - board.radius[board.mover] - out_x * x - out_y * y)


@kernel
def room_at(board: Board, coin: int, x: float, y: float) -> float:
    """The gap to the nearest edge of a coin put at (x, y); negative where it overhangs."""
    return float(min(board.half_width - abs(x), board.half_height - abs(y)) - board.radius[coin])


@kernel
def crossing(apart: float, first_radius: float, second_radius: float) -> tuple[float, float]:
    """Where two circles cross: along the line of centres from the first, and aside from it.

    Circles that do not meet give 0 aside.
    """
    along = (apart**2 + first_radius**2 - second_radius**2) / (2 * apart)
    return along, math.sqrt(max(0.0, first_radius**2 - along**2))
