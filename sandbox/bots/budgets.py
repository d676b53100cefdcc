"""How many playouts each level may spend on a move. They never count seconds, so a seed repeats."""

from numbers import Integral

from sandbox.model import limits
from sandbox.model.errors import InputError

PLAYOUTS = {"easy": 8, "medium": 250, "strong": 25_000}
MOST_PLAYOUTS = 100_000_000
_USUAL_COINS = 12
_STEP_UP = 4  # strong always has at least so many times the playouts of any other level


def scaled(playouts: int, coins: int) -> int:
    """Fewer playouts past twelve coins, since the cost of one grows about as their square."""
    return max(1, playouts * _USUAL_COINS**2 // max(coins, _USUAL_COINS) ** 2)


def budget_of(level: str, coins: int) -> int:
    """On a full table `strong` keeps to its usual time, and the other levels stay below it."""
    most = scaled(PLAYOUTS["strong"], coins)
    return most if level == "strong" else min(PLAYOUTS[level], most // _STEP_UP)


def require_budget(playouts: int) -> None:
    if not isinstance(playouts, Integral):
        raise InputError(f"playouts must be a whole number, not {playouts!r}")
    limits.require_within("playouts", playouts, 1, MOST_PLAYOUTS)
