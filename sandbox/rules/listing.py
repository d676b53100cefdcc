"""Gathering the generator's rows into `Move`s, one for each class.

Making the objects costs more than finding the moves, so a kernel does all else beforehand.
"""

import math
import struct
from typing import Any

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Struct, dtype_of
from sandbox.model.move import Arc, Move
from sandbox.model.position import Position
from sandbox.model.unchecked import draft_of
from sandbox.rules.board import FLIP, KINDS, Landing, PackedPosition
from sandbox.rules.geometry import distance_to, place_along, within


class _Entry(Struct):
    """A landing, with the `number` of its class. The first of a class says where it lands."""

    number: int
    ease: float  # of that place: the length of its arc, or less the further away its notch is
    at_x: float
    at_y: float
    landing: Landing


def _format_of(layout: np.dtype[Any], unread: set[str]) -> str:
    """For the `struct` module, which reads records twice as fast as `tolist`."""
    if layout.names is None:
        return layout.char
    return "".join(
        f"{layout[name].itemsize}x" if name in unread else _format_of(layout[name], unread)
        for name in layout.names
    )


_ENTRY = dtype_of(_Entry)
_unpack = struct.Struct(_format_of(_ENTRY, {"ease", "pattern", "gap"})).iter_unpack
_ARC_DRAFT, _MOVE_DRAFT = draft_of(Arc), draft_of(Move)


@kernel
def _first_of_class(rows: Array, index: int) -> int:
    """A class comes from one mover and one site, whose rows come together."""
    row, first = rows[index], index
    for earlier in range(index - 1, -1, -1):
        other = rows[earlier]
        if other.coin != row.coin or other.first != row.first or other.second != row.second:
            break
        if other.pattern == row.pattern:
            first = earlier
    return first


@kernel
def _enter_rows(position: PackedPosition, rows: Array, entries: Array) -> None:
    classes = 0
    for index in range(len(rows)):
        row, entry, first = rows[index], entries[index], _first_of_class(rows, index)
        head = entries[first]
        if first == index:
            head.number, head.ease = classes, -math.inf
            classes += 1
        entry.number, entry.landing = head.number, row
        ease = row.length if row.radius else -distance_to(position, row.coin, row.x, row.y)
        if ease > head.ease:
            head.ease = ease
            head.at_x, head.at_y = place_along(row, 0.5)


def moves_of_rows(position: Position, packed: PackedPosition, rows: Array) -> list[Move]:
    """Each lands in the middle of its longest arc, or in the nearer notch."""
    coins, entries = position.coins, np.empty(len(rows), _ENTRY)
    _enter_rows(packed, rows, entries)
    moves: list[Any] = []
    for entry in _unpack(entries.tobytes()):
        nth, at_x, at_y, coin, kind, flip, first, second, count, x, y, radius, start, turn = entry
        arc = _ARC_DRAFT()
        arc.centre = x, y
        arc.radius, arc.start, arc.length = radius, start, turn
        arc.__class__ = Arc
        if nth < len(moves):
            moves[nth].arcs += (arc,)
            continue
        moves.append(move := _MOVE_DRAFT())
        move.coin, move.kind, move.flip = coins[coin].id, KINDS[kind], flip
        move.at, move.arcs = (at_x, at_y), (arc,)
        if count == 1:
            move.touches = (coins[first].id,)
        elif count == 2:
            one, other = coins[first].id, coins[second].id
            move.touches = (one, other) if one < other else (other, one)
        elif kind == FLIP:
            move.touches, move.at, move.arcs = (), None, ()
        else:
            move.touches = within(position, coins[coin].moved_to(move.at))
    for move in moves:
        move.__class__ = Move
    return moves
