"""What a rule did in one game: the turns on which it came up, and whether it changed the winner.

Two games between bots part ways by chance, so their winners are never compared. Instead, the
ending of the game itself is solved under both sets of rules.
"""

from collections.abc import Sequence
from dataclasses import replace

from sandbox.bots.analysis import SETTLED, Budget
from sandbox.bots.search import solve
from sandbox.lab.rows import Counts
from sandbox.model.move import Move, same_class
from sandbox.model.options import Rules
from sandbox.model.state import GameState, Outcome
from sandbox.rules.moves import count_moves, legal_moves, slides_of
from sandbox.rules.outcome import outcome
from sandbox.rules.turns import after_legal_move

_ENDINGS = (4, 2, 0)  # moves from the end: the longest that can be solved is judged
_BUDGET = Budget.of_nodes(3_200)


def rule_effect(
    states: Sequence[GameState], moves: Sequence[Move], usual: Rules, seed: int
) -> Counts:
    """`states` has the state before each of the `moves`, and then the last one."""
    came_up = [_came_up(*turn, usual) for turn in zip(states, moves, strict=False)]
    winner = _winner(outcome(states[-1]))
    last = _under(usual, states[-1])
    came_up.append(_ends_otherwise(states[-1], last))
    counts: Counts = {"rule_turns": sum(came_up), "winner_changed": 0}
    # An ending starts before any token is spent, or a flip that only answers one would count.
    spent = next((number for number, move in enumerate(moves) if move.spends_token), len(moves))
    for start in dict.fromkeys(max(0, min(spent, len(moves) - back)) for back in _ENDINGS):
        if winner is None or not any(came_up[start:]):
            break
        changed = _changes_winner(states[start], usual, winner, seed)
        if changed is not None:
            return counts | {"winner_changed": 1, "changed_from": start} if changed else counts
    return counts


def _under(rules: Rules, state: GameState) -> GameState:
    return replace(state, rules=rules, flips=())


def _winner(ended: Outcome | None) -> int | None:
    return ended.winner if ended else None


def _ends_otherwise(state: GameState, usual: GameState) -> bool:
    ours, theirs = outcome(state), outcome(usual)
    return ours is not None and (theirs is None or ours.winner != theirs.winner)


def _came_up(state: GameState, move: Move, rules: Rules) -> bool:
    """Whether the usual rules would forbid this move, make more or less of it, or offer more."""
    usual = _under(rules, state)
    whole = move.spends_token or rules.house
    offered = legal_moves(usual) if whole else slides_of(usual, move.coin)
    if not any(same_class(move, each) for each in offered):
        return True
    if rules.tosses(move) != state.rules.tosses(move):
        return True
    ours, theirs = after_legal_move(state, move), after_legal_move(usual, move)
    if (ours.position, ours.to_move, ours.out) != (theirs.position, theirs.to_move, theirs.out):
        return True
    may_forbid = state.rules.house or state.rules.leave is not rules.leave or rules.allows_flips
    return bool(may_forbid) and count_moves(state) < count_moves(usual)


def _changes_winner(state: GameState, usual: Rules, winner: int, seed: int) -> bool | None:
    """Whether the winner would be lost here under the usual rules, and is not under the game's.

    None if that is not solved.
    """
    without = solve(_under(usual, state), _BUDGET, seed)
    if not without.solved:
        return None
    if without.chances[winner] > SETTLED:
        return False
    found = solve(state, _BUDGET, seed)
    return found.chances[winner] > SETTLED if found.solved else None
