"""Who led a game when, from each player's chances before every move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_CLEAR_LEAD = 0.3  # of the way from an even chance to a sure win: 65% between two
_STANDARD_ERRORS = 3.0  # nearer to even than this, a chance from playouts may be only noise
_SURE = 0.99  # a proven win always leads


@dataclass(frozen=True, slots=True)
class Lead:
    """`decided` is the moves played when the winner took the lead for the last time."""

    decided: int
    changes: int


def leading_chance(seats: int, playouts: int) -> float:
    """The chance of winning at which a player takes the lead."""
    even = 1 / seats
    noise = _STANDARD_ERRORS * math.sqrt(even * (1 - even) / playouts)
    return min(even + max(_CLEAR_LEAD * (1 - even), noise), _SURE)


def follow_lead(chances: Sequence[Sequence[float]], winner: int, leading: float) -> Lead:
    """A player keeps the lead until another takes it. The winner has it at the end."""
    leader: int | None = None
    decided = changes = 0
    leaders = [each.index(max(each)) if max(each) >= leading else None for each in chances]
    for played, player in enumerate([*leaders, winner]):
        if player is not None and player != leader:
            changes += leader is not None
            leader, decided = player, played
    return Lead(decided, changes)
