"""Winning moves that leave a hand some room.

The solver is content with the very edge of the places that win, which no person could hit.
"""

import math
from dataclasses import replace

from sandbox.bots.analysis import Analysis, is_won
from sandbox.bots.budgets import nodes_for
from sandbox.bots.judging import move_value
from sandbox.bots.master import analyse
from sandbox.bots.solver import SETTLED, Cancel
from sandbox.model.move import Move
from sandbox.model.state import GameState
from sandbox.rules.outcome import outcome
from sandbox.rules.turns import after_legal_move

_STRIDE, _STRIDES = 3.0, 4  # mm along the arc, and how many are tried to each side
_ROOM_SHARE = 8  # each of those places gets one node in so many


def roomy(state: GameState, analysis: Analysis, cancel: Cancel | None = None) -> Analysis:
    """The analysis with its winning move `centred`, and the line and the proof from there."""
    move = analysis.move
    if (
        not isinstance(move, Move)
        or not is_won(analysis, state.to_move)
        or state.rules.tosses(move)
    ):
        return analysis
    if (shifted := centred(state, move, None, cancel)) == move:
        return analysis
    after = analyse(after_legal_move(state, shifted), cancel=cancel)
    if not is_won(after, state.to_move):
        return analysis
    return replace(after, move=shifted, line=(shifted, *after.line))


def centred(state: GameState, move: Move, within: int | None, cancel: Cancel | None) -> Move:
    """A winning move, shifted to the middle of the places nearby that win as well."""
    at = move.at
    if at is None or not move.arcs or len(state.still_in) > 2:
        return move
    arc = min(move.arcs, key=lambda each: math.dist(each.nearest(at), at))
    if not arc.length:
        return move
    start, stride = arc.nearest_share(at), _STRIDE / (arc.radius * arc.length)
    nodes = 1 + nodes_for(state) // _ROOM_SHARE
    if not state.rules.tosses(move) and outcome(after_legal_move(state, move)):
        within = 1

    def shifted(strides: int) -> Move:
        return replace(move, at=arc.point(start + strides * stride))

    def wins(strides: int) -> bool:
        on_arc = 0 < start + strides * stride < 1
        chance = on_arc and move_value(state, shifted(strides), nodes, within=within, cancel=cancel)
        return (chance or 0) > 1 - SETTLED

    def room(way: int) -> int:
        return next((taken for taken in range(_STRIDES) if not wins(way * (taken + 1))), _STRIDES)

    middle = int((room(1) - room(-1)) / 2)
    return shifted(middle) if middle else move
