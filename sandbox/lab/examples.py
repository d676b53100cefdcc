"""A game in which a rule changed the winner, played again as a record to watch."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import NamedTuple

from sandbox.lab.experiment import Experiment
from sandbox.lab.games import effect_in, opening_of, opening_seed, play_through
from sandbox.model.gesture import Drag
from sandbox.model.move import played_move
from sandbox.model.plugins import offering
from sandbox.model.position import Position
from sandbox.model.record import HUMAN, Record, Turn
from sandbox.rules.paths import find_path

_PACE = 150.0  # mm/s


class Example(NamedTuple):
    """From the position after so many `moves`, the usual rules would crown another player."""

    record: Record
    moves: int


def find_example(experiment: Experiment, place: int, games: Iterable[int]) -> Example | None:
    """Return the first of these games in which the rule still changes the winner.

    A plug-in's bot, or another release's, may not play a game the same way twice.
    """
    variant, usual = experiment.variants[place], experiment.usual_rules(place)
    if usual is None:
        return None
    for game in games:
        seed, first = opening_seed(experiment.seed, game), game % variant.seats
        with offering(variant.plugin_bots):
            played = play_through(variant, opening_of(variant, seed), variant.players, first, seed)
        if (moves := effect_in(played, usual, seed).get("changed_from")) is not None:
            record = replace(played.game.record(), players=(HUMAN,) * variant.seats)
            if played.turns is None:
                turns = map(_with_path, record.positions, record.turns)
                record = replace(record, turns=tuple(turns))
            return Example(record, moves)
    return None


def _with_path(before: Position, turn: Turn) -> Turn:
    """An exact move has only its landing place. Give it a way round the other coins."""
    move = played_move(turn.verdict)
    if move is None or move.at is None:
        return turn
    path = find_path(before, move)
    times = list(accumulate((math.dist(*leg) / _PACE for leg in pairwise(path)), initial=0.0))
    return replace(
        turn,
        gestures=(*turn.gestures[:-1], Drag(move.coin, path, _PACE)),
        seconds=times[-1],
        trail=tuple((time, x, y) for time, (x, y) in zip(times, path, strict=True)),
    )
