"""The best move in a position, and each player's chance of winning."""

from dataclasses import dataclass

from sandbox.bots.budgets import budget_of, require_budget
from sandbox.bots.proofs import EQUAL
from sandbox.bots.search import Search
from sandbox.model.move import Move
from sandbox.model.state import GameState

_TRAP_SHARE = 8  # a lost position gets one more playout in so many, to find its hardest move


@dataclass(frozen=True, slots=True)
class Analysis:
    """`move` is None once the game is over. `chances` has each seat's chance of winning.

    With `proven` they are exact under best play over the places of `sandbox.bots.places`. They
    are then 0 or 1, unless a toss decides, or a player who cannot win picks between two who can.
    Otherwise they are estimates from playouts.
    """

    move: Move | None
    chances: tuple[float, ...]
    proven: bool


def analyse(
    state: GameState, playouts: int | None = None, seed: int = 0, *, may_flip: bool = True
) -> Analysis:
    """Search until the result is proven or `playouts` are spent (default: as many as `strong`).

    Without `may_flip`, the player to move does without a flip for this turn. The search runs
    without the GIL, and the same arguments give the same answer.
    """
    if playouts is None:
        playouts = budget_of("strong", len(state.position.coins))
    require_budget(playouts)
    search = Search(state, seed, may_flip=may_flip)
    if search.stuck or len(state.out) == state.rules.players - 1:
        winner = _winner(state)
        seats = range(state.rules.players)
        return Analysis(None, tuple(float(seat == winner) for seat in seats), proven=True)
    search.run(playouts)
    chances, proven = search.chances, search.proven
    if proven and chances[state.to_move] < EQUAL:
        # Best play wins whatever we do, so play the move after which slips are most likely.
        search.run(1 + playouts // _TRAP_SHARE, flat=True)
    return Analysis(search.move(), chances, proven)


def _winner(state: GameState) -> int | None:
    """The winner of a finished game, taking the player before the one to move to have moved last.

    Nobody has if there is neither a touch on the table nor a token spent.
    """
    still_in = [seat for seat in range(state.rules.players) if seat not in state.out]
    if len(still_in) > 1 and not any(state.flips) and not any(state.position.touches()):
        return None
    return max(still_in, key=lambda seat: (seat - state.to_move) % state.rules.players)
