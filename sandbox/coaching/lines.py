"""Moves that were not played, as turns that can be shown and put into words."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from sandbox.game.game import Game
from sandbox.model.move import Decision, Move
from sandbox.model.record import Record
from sandbox.rules.paths import find_path

_PACE = 150.0  # mm/s
_SHORTEST, _LONGEST = 0.5, 1.5  # s


def variation(record: Record, turns: int, line: Sequence[Decision]) -> Game:
    """The game after its first `turns` turns, and then `line`. A tossed coin lands turned.

    No physics runs, so each move lands exactly where the solver put it.
    """
    game = Game.from_record(record, turns)
    if turns < len(record.turns):
        for forfeit in (each for each in record.forfeits if each.after == turns):
            game.forfeit(forfeit.seat, forfeit.reason)
    for move in line:
        turn = game.fork().play_exactly(move)
        if isinstance(move, Move) and move.at:
            path = find_path(game.position, move)
            gone = [0.0, *accumulate(map(math.dist, path, path[1:]))]
            seconds = min(_LONGEST, max(_SHORTEST, gone[-1] / _PACE))
            times = (seconds * each / (gone[-1] or 1) for each in gone)
            trail = tuple((time, *place) for time, place in zip(times, path, strict=True))
            turn = replace(turn, seconds=seconds, trail=trail)
        game.adopt(turn)
    return game
