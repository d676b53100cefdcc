"""Settling a mover onto one of the generator's landing places, close to where it stopped."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc, Move
from sandbox.model.position import Position
from sandbox.model.tolerances import DOUBT, TOUCH
from sandbox.rules.links import Link, as_path

_LEEWAY = 1.5  # on the way into a notch, which the formula below knows only for equal coins


def settlings(
    before: Position, stopped: Coin, moves: Iterable[Move], nudged: float, shut: Sequence[Link]
) -> list[Move]:
    """Those of `moves` that the stopped coin can settle into, each with its `at`, nearest first.

    `nudged` is the furthest that another coin must ease back. The coin never settles through
    one of the `shut` gaps.
    """
    coins = {coin.id: coin for coin in before.coins}
    found = []
    for move in moves:
        touched = [coins[coin_id] for coin_id in move.touches]
        limit = _furthest_shift(stopped, touched, nudged)
        for arc in sorted(move.arcs, key=lambda arc: _looseness(arc, stopped.centre)):
            at = arc.nearest(stopped.centre)
            if math.dist(at, stopped.centre) <= limit:
                line = as_path([stopped.centre, at])
                if not any(link.is_crossed_by(line) for link in shut):
                    found.append((math.dist(at, stopped.centre), replace(move, at=at)))
                    break
    return [move for _, move in sorted(found, key=lambda pair: pair[0])]


def _looseness(arc: Arc, place: Point) -> tuple[float, float]:
    """Snug arcs come before loose ones round the same coin, and near ones before far."""
    return arc.radius, math.dist(arc.nearest(place), place)


def _furthest_shift(stopped: Coin, touched: Sequence[Coin], nudged: float) -> float:
    """How far closing the gaps can carry the coin: between two coins, much more than the gap."""
    gap = max(2 * DOUBT, nudged, *(abs(stopped.gap(coin)) for coin in touched))
    radius = stopped.radius + max(coin.radius for coin in touched)
    wedge = gap if len(touched) > 1 else min(gap, TOUCH)
    return 2 * gap + _LEEWAY * math.sqrt(2 * radius * wedge)


def tidied(before: Position, stopped: Coin, at: Point) -> Position:
    """All other coins back where they were, and the mover at `at`, turned as the slide left it."""
    return before.with_coins(replace(stopped.moved_to(at), vx=0.0, vy=0.0, spin=0.0))
