"""What a search has to say about a position."""

from dataclasses import dataclass

from sandbox.bots.solver import SETTLED
from sandbox.model.move import Decision


@dataclass(frozen=True, slots=True)
class Analysis:
    """`move` is the best that was found, or None once the game is over. After a foul it may be
    `HandBack()`. `chances` has each seat's chance of winning.

    If the position is `solved`, the search reached the end of the game, and the chances hold
    against every reply tried. They are then 0 or 1, unless a toss decides, or a player who cannot
    win picks between two who can. An arc has endless landing places and only some are tried, so a
    solved result is `proven` only where it holds for all of them. Other chances are estimates.

    `line` is best play from here, starting with `move`. In a solved position it runs to the end of
    the game if the budget allows, or to the first toss.
    """

    move: Decision | None
    chances: tuple[float, ...]
    solved: bool
    proven: bool = False
    line: tuple[Decision, ...] = ()


def is_won(analysis: Analysis | None, seat: int) -> bool:
    return analysis is not None and analysis.solved and analysis.chances[seat] > 1 - SETTLED
