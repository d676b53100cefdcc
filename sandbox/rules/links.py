"""The generator's links as plain data, for the referee and for paths."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.compiled import kernel
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.tolerances import PASSAGE
from sandbox.model.trace import Floats
from sandbox.rules.board import EDGE, Board
from sandbox.rules.fences import can_reach, crosses, find_links
from sandbox.rules.loading import load_position, spare_board
from sandbox.rules.survey import take_up


@dataclass(frozen=True, slots=True)
class Link:
    """A gap too tight for the mover, from a coin's centre to another's or out over the edge.

    `coins` holds the one or two coins by index, and `slack` is its width less the mover's.
    """

    coins: tuple[int, ...]
    start: Point
    end: Point
    slack: float

    def is_crossed_by(self, path: Floats) -> bool:
        """`path` comes from `as_path`."""
        return _path_crosses(path, *map(float, (*self.start, *self.end)))


def as_path(points: Sequence[Point] | Floats) -> Floats:
    """Points in the one form of array that the kernel is compiled for."""
    return np.array(points, np.float64, order="C").reshape(-1, 2)


@kernel
def _path_crosses(path: Floats, from_x: float, from_y: float, to_x: float, to_y: float) -> bool:
    for index in range(len(path) - 1):
        x, y = path[index, 0], path[index, 1]
        step_x, step_y = path[index + 1, 0] - x, path[index + 1, 1] - y
        if crosses(step_x, step_y, from_x - x, from_y - y, to_x - x, to_y - y):
            return True
    return False


def in_hand(position: Position, mover: int, passage: float = PASSAGE) -> Board:
    """This thread's spare board, with the position set out and `mover` taken up."""
    board = load_position(position, spare_board(), passage)
    take_up(board, mover, False)
    return board


def links_of(position: Position, mover: int, passage: float = PASSAGE) -> list[Link]:
    """Every gap that is less than `passage` mm wider than the mover."""
    board = in_hand(position, mover, passage)
    find_links(board)
    rows = board.links[: board.link_count].tolist()
    return [
        Link(
            (to,) if origin == EDGE else (to, origin),
            position.coins[to].centre,
            (origin_x, origin_y),
            slack,
        )
        for origin, to, slack, origin_x, origin_y in rows
    ]


def is_within_reach(position: Position, mover: int, place: Point, passage: float = PASSAGE) -> bool:
    return can_reach(in_hand(position, mover, passage), float(place[0]), float(place[1]))
