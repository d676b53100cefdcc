"""The figures that the lab reports, and how each is counted from a variant's games."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.lab import intervals
from sandbox.lab.intervals import Estimate, Sample
from sandbox.lab.rows import MISSING, Games

Counter = Callable[[Games, int], Sample]
"""From a variant's games and its number of seats."""


@dataclass(frozen=True, slots=True)
class Measure:
    """A `share` runs from 0 to 1. A `win_rate` is one that chance alone puts at 1 / seats."""

    key: str
    title: str
    count: Counter
    share: bool = False
    win_rate: bool = False
    compared: bool = False
    decimals: int = 1

    def estimate(self, sample: Sample) -> Estimate:
        return intervals.share(sample) if self.share else intervals.mean(sample)


def _sample(
    counts: NDArray[np.generic], measured: NDArray[np.bool_], out_of: NDArray[np.generic] | int = 1
) -> Sample:
    return Sample(np.where(measured, counts, 0.0), np.where(measured, out_of, 0.0))


def _per(column: str, out_of: str | None = None) -> Counter:
    """A column's sum over another's, or over the games in which it was measured."""

    def count(games: Games, seats: int) -> Sample:
        return _sample(games[column], games[column] != MISSING, games[out_of] if out_of else 1)

    return count


def _games_with(column: str) -> Counter:
    return lambda games, seats: _sample(games[column] > 0, games[column] != MISSING)


def seat_wins(games: Games, seats: int, seat: int = 0) -> Sample:
    """Seats are counted in the order of play, from whoever moved first."""
    won = (games["winner"] - games["first"]) % seats == seat
    return _sample(won, games["winner"] != MISSING)


def player_wins(games: Games, player: int) -> Sample:
    return _sample(games["winner"] == player, games["winner"] != MISSING)


def _winner_changed(games: Games, seats: int) -> Sample:
    plain, winner = games["proof_plain"], games["proof_winner"]
    return _sample(plain != winner, (plain != MISSING) & (winner != MISSING))


FIRST_WINS = Measure(
    "first_wins", "First player wins", seat_wins, share=True, win_rate=True, compared=True
)
SKILL = Measure(
    "skill", "Stronger bot wins", _per("skill_won"), share=True, win_rate=True, compared=True
)
LENGTH = Measure("length", "Moves in a game", _per("length"), compared=True)
CHOICES = Measure("choices", "Choices per turn", _per("choices", "length"), compared=True)
DECIDED = Measure(
    "decided", "Share played when decided", _per("decided", "length"), share=True, compared=True
)
LEAD_CHANGES = Measure(
    "lead_changes", "Lead changes", _per("lead_changes"), compared=True, decimals=2
)
FLIP_GAMES = Measure("flip_games", "Games with a flip", _games_with("flips"), share=True)
FLIPS = Measure("flips", "Flips in a game", _per("flips"), decimals=2)
FLIP_MOVE = Measure("flip_move", "Average move of a flip", _per("flip_moves", "flips"))
TURNED = Measure("turned", "Games turned by a flip", _per("turned_by_flip"), share=True)
RESCUE = Measure(
    "rescue",
    "Wins after flipping when lost",
    _per("turned_by_flip", "flipped_when_lost"),
    share=True,
)
WINNER_CHANGED = Measure("winner_changed", "Best play's winner changes", _winner_changed, True)
FOUL_RATE = Measure(
    "foul_rate", "Turns that are fouls", _per("fouls", "turns"), share=True, compared=True
)
FLICK_FOULS = Measure(
    "flick_foul_rate",
    "Flicks that are fouls",
    _per("flick_fouls", "flicks"),
    share=True,
    compared=True,
)
TURNS = Measure("turns", "Turns in a game, with fouls", _per("turns"), compared=True)

MEASURES = {
    measure.key: measure
    for measure in (
        FIRST_WINS,
        SKILL,
        LENGTH,
        CHOICES,
        DECIDED,
        LEAD_CHANGES,
        FLIP_GAMES,
        FLIPS,
        FLIP_MOVE,
        TURNED,
        RESCUE,
        WINNER_CHANGED,
        FOUL_RATE,
        FLICK_FOULS,
        TURNS,
    )
}
