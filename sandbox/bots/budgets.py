"""How many playouts each level may spend on a move. They never count seconds, so a seed repeats."""

from sandbox.model import limits
from sandbox.model.errors import InputError

PLAYOUTS = {"easy": 12, "medium": 400, "strong": 20_000}
MOST_PLAYOUTS = 100_000_000
_USUAL_COINS = 12


def budget_of(level: str, coins: int) -> int:
    """A playout's cost grows about as the square of the coins, so past twelve of them the strong
    level's budget shrinks to match. No other level gets more than that."""
    most = PLAYOUTS["strong"] * _USUAL_COINS**2 // max(coins, _USUAL_COINS) ** 2
    return min(PLAYOUTS[level], most)


def require_budget(playouts: int) -> None:
    if not isinstance(playouts, int):
        raise InputError(f"playouts must be a whole number, not {playouts!r}")
    limits.require_within("playouts", playouts, 1, MOST_PLAYOUTS)
