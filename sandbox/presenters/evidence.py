"""What games between bots show of a rule: their tallies, and the intervals that follow."""

from collections import Counter
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, field

from sandbox.model.confidence import Interval, Tally, confidence_sequence, mean_of
from sandbox.model.limits import MAX_PLAYERS, MIN_PLAYERS

RISK = 0.05
"""The chance that any interval of one card is ever wrong."""

_MOST_MOVES_A_COIN = 6  # an interval needs a bound, so a longer game counts as this long
_OTHER_INTERVALS = 6  # beside those for fairness
_Tally = dict[int, Annotated[int, Meta(gt=0)]]


class Evidence(Struct, frozen=True, omit_defaults=True):
    """Tallies over a variant's first `openings`. An empty one was not measured.

    `first_wins` counts winners by their place in the order of play, and `seat_wins` by seat, where
    the rules treat seats unequally. A `_change` is the figure less that of the usual game from the
    same opening. `examples` has the numbers of some games whose winner the rule changed.
    """

    seats: Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
    coins: Annotated[int, Meta(gt=0)]
    openings: int = 0
    first_wins: _Tally = field(default_factory=dict)
    seat_wins: _Tally = field(default_factory=dict)
    skill: _Tally = field(default_factory=dict)
    skill_change: _Tally = field(default_factory=dict)
    length: _Tally = field(default_factory=dict)
    length_change: _Tally = field(default_factory=dict)
    rule_turns: _Tally = field(default_factory=dict)
    winner_changed: _Tally = field(default_factory=dict)
    examples: tuple[int, ...] = ()

    def __add__(self, other: "Evidence") -> "Evidence":
        """Pool other games of the same rule and bots. The examples stay those of the first."""
        tallies = {
            name: dict(Counter(tally) + Counter(getattr(other, name)))
            for name, tally in msgspec.structs.asdict(self).items()
            if isinstance(tally, dict)
        }
        return msgspec.structs.replace(self, openings=self.openings + other.openings, **tallies)


class Reading(Struct, frozen=True):
    """The intervals of one card, which all hold together. None was not measured.

    `times` is the turns on which the rule came up, in a game in which it did. `very_long` says
    that a game outlasted the bound on `length`, which is then only a lower limit.
    """

    seats: int
    openings: int
    first_wins: tuple[Interval, ...] = ()
    seat_wins: tuple[Interval, ...] = ()
    skill: Interval | None = None
    skill_change: Interval | None = None
    length: Interval | None = None
    length_change: Interval | None = None
    comes_up: Interval | None = None
    winner_changed: Interval | None = None
    usual_skill: float | None = None
    usual_length: float | None = None
    times: float | None = None
    very_long: bool = False


def reading_of(evidence: Evidence) -> Reading:
    seats, coins = evidence.seats, evidence.coins
    # Between two players, one's share is the other's over again.
    shares = (1 if seats == 2 else seats) * (2 if evidence.seat_wins else 1)
    risk, longest = RISK / (shares + _OTHER_INTERVALS), _MOST_MOVES_A_COIN * coins

    def interval(tally: Tally, least: int = 0, most: int = 1) -> Interval | None:
        return confidence_sequence(tally, least, most, risk) if tally else None

    def wins(winners: Tally) -> tuple[Interval, ...]:
        total = sum(winners.values())
        won = (winners.get(seat, 0) for seat in range(seats if winners else 0))
        return tuple(confidence_sequence({1: n, 0: total - n}, 0, 1, risk) for n in won)

    def usual(tally: Tally, change: Tally) -> float | None:
        return mean_of(tally) - mean_of(change) if change else None

    came_up = {turns: games for turns, games in evidence.rule_turns.items() if turns}
    return Reading(
        seats,
        evidence.openings,
        wins(evidence.first_wins),
        wins(evidence.seat_wins),
        interval(evidence.skill),
        interval(evidence.skill_change, -1),
        interval(evidence.length, 0, longest),
        interval(evidence.length_change, -coins, coins),
        interval(evidence.rule_turns),
        interval(evidence.winner_changed),
        usual(evidence.skill, evidence.skill_change),
        usual(evidence.length, evidence.length_change),
        mean_of(came_up) if came_up else None,
        max(evidence.length, default=0) > longest,
    )
