"""The true paths and impacts of a turn's coins. A record has only the mover's path."""

import math
from dataclasses import replace

from sandbox.model.errors import CoinClustersError
from sandbox.model.gesture import Slide
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.trace import Film, Trace
from sandbox.physics.perform import perform

_VISIBLE = 0.5  # mm: a smaller shift, or a smaller difference from the record, does not show
_MOST_WORK = 2_000  # coins times seconds: a longer slide would keep the window waiting


def film_of(before: Position, turn: Turn) -> Film | None:
    trace = trace_of(before, turn)
    return trace.film if trace else None


def trace_of(before: Position, turn: Turn) -> Trace | None:
    """The turn's slide, played and filmed again, if it may have struck anything.

    None, too, if the coins do not end where the record has them, as after a change in the physics.
    """
    gesture, ends = turn.gestures[-1] if turn.gestures else None, turn.settled.coins
    same_coins = [coin.id for coin in before.coins] == [coin.id for coin in ends]
    if not isinstance(gesture, Slide) or not same_coins:
        return None
    furnished = before.table.has_rim or before.table.obstacles
    if not (furnished or _apart(before, turn.settled) - {turn.verdict.coin}):
        return None
    if len(ends) * turn.seconds > _MOST_WORK:
        return None
    try:
        trace = perform(replace(before, table=turn.settled.table), gesture, film=True)
    except CoinClustersError:  # the record holds the result all the same
        return None
    return None if _apart(trace.settled, turn.settled) else trace


def _apart(one: Position, other: Position) -> set[str]:
    pairs = zip(one.coins, other.coins, strict=True)
    return {a.id for a, b in pairs if math.dist(a.centre, b.centre) > _VISIBLE}
