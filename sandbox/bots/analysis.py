"""What every search is given and gives back: its budget, and its analysis.

No budget counts seconds, so a seed repeats.
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick
from sandbox.model.move import Decision
from sandbox.model.state import GameState

Cancel = Callable[[], bool]
SETTLED = 1e-6  # chances this close are one value
PLAYOUTS = {"easy": 8, "medium": 250, "strong": 25_000}
MASTER_NODES = 200_000
MOST_PLAYOUTS = 100_000_000
_USUAL_COINS = 12
_STEP_UP = 4  # strong always has at least so many times the playouts of any other level
_NODES_PER_PLAYOUT = 12  # in the same time


class SearchCancelledError(Exception):
    """The caller's `cancel` said to stop."""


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

    In the flick game nothing is solved while a move is left. `flick` is the shot for a join or a
    leave, if one was found, and `flick_chance` is how often an ordinary hand brings it off.
    """

    move: Decision | None
    chances: tuple[float, ...]
    solved: bool
    proven: bool = False
    line: tuple[Decision, ...] = ()
    flick: Flick | None = None
    flick_chance: float | None = None


def is_won(analysis: Analysis | None, seat: int) -> bool:
    return analysis is not None and analysis.solved and analysis.chances[seat] > 1 - SETTLED


@dataclass(frozen=True, slots=True)
class Budget:
    """The solver's `nodes`, and the `playouts` for where the tree search stands in.

    With no `nodes`, it always does.
    """

    nodes: int | None
    playouts: int

    @classmethod
    def of_nodes(cls, nodes: int) -> "Budget":
        """Return a budget on which either search takes about the same time."""
        return cls(nodes, 1 + nodes // _NODES_PER_PLAYOUT)


def scaled(playouts: int, coins: int) -> int:
    """Fewer playouts past twelve coins, since the cost of one grows about as their square."""
    return max(1, playouts * _USUAL_COINS**2 // max(coins, _USUAL_COINS) ** 2)


def budget_of(level: str, coins: int) -> int:
    """On a full table `strong` keeps to its usual time, and the other levels stay below it."""
    most = scaled(PLAYOUTS["strong"], coins)
    return most if level == "strong" else min(PLAYOUTS[level], most // _STEP_UP)


def nodes_for(state: GameState, nodes: int | None = None) -> int:
    """`nodes` if they are given, and else those of `master`, which keeps to its usual time."""
    if nodes is None:
        return scaled(MASTER_NODES, len(state.position.coins))
    require_budget(nodes, "nodes")
    return int(nodes)


def require_budget(count: int, unit: str = "playouts") -> None:
    if not isinstance(count, Integral):
        raise InputError(f"{unit} must be a whole number, not {count!r}")
    limits.require_within(unit, count, 1, MOST_PLAYOUTS)
