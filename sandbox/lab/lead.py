"""Who led a game when, from each player's chances before every move."""

from collections.abc import Sequence
from dataclasses import dataclass

CLEAR_LEAD = 0.4
"""How far from an even chance towards a sure win a player must be to lead: 70% of two players'.

Chances are estimates, and a lower bar would count their noise as changes of lead.
"""


@dataclass(frozen=True, slots=True)
class Lead:
    """`decided` is the moves played when the winner took the lead for the last time."""

    decided: int
    changes: int


def leading_chance(seats: int) -> float:
    return 1 / seats + CLEAR_LEAD * (1 - 1 / seats)


def follow_lead(chances: Sequence[Sequence[float]], winner: int) -> Lead:
    """A player keeps the lead until another takes it. The winner has it at the end."""
    leader: int | None = None
    decided = changes = 0
    leaders = [_leader(each) for each in chances] + [winner]
    for played, player in enumerate(leaders):
        if player is not None and player != leader:
            changes += leader is not None
            leader, decided = player, played
    return Lead(decided, changes)


def _leader(chances: Sequence[float]) -> int | None:
    best = max(range(len(chances)), key=chances.__getitem__)
    return best if chances[best] >= leading_chance(len(chances)) else None
