"""Solving a game that has been played, from its last move back until the budget is too small."""

from collections.abc import Sequence
from itertools import takewhile

from sandbox.bots.advice import class_values
from sandbox.bots.analysis import SETTLED, Budget
from sandbox.bots.search import solve
from sandbox.lab.playing.lead import follow_lead
from sandbox.lab.rows import LAST_MOVES, Counts
from sandbox.model.state import GameState
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_legal_move

Chances = tuple[float, ...]

_SURE = 1 - SETTLED


def solve_ending(states: Sequence[GameState], winner: int, nodes: int, seed: int) -> Counts:
    """Solve a played game from its last move back, until the budget is too small.

    `states` has the position before each move. With three or more players it looks for kingmakers.
    A game of two under a rule in Python is not solved.
    """
    rules = states[0].rules if states else None
    if rules is None or (rules.house and rules.players == 2):
        return {}
    budget = Budget.of_nodes(nodes)
    if rules.players > 2:  # one search for the whole game, even once only two players are left
        budget = Budget(None, budget.playouts)
    answers = (solve(state, budget, seed, hero=0) for state in reversed(states))
    solved = [each.chances for each in takewhile(lambda each: each.solved, answers)][::-1]
    ending = list(zip(states[len(states) - len(solved) :], solved, strict=True))
    lead = follow_lead(solved, winner, _SURE)
    counts: Counts = {
        "decided": len(states) - len(solved) + lead.decided,
        "lead_changes": lead.changes,
    }
    if rules.players > 2:
        made = any(_is_kingmaker(state, chances, budget, seed) for state, chances in ending)
        return counts | {"kingmade": int(made)}
    last = ending[-LAST_MOVES:]
    won = [state for state, chances in last if chances[state.to_move] > _SURE]
    classes = [each for state in won for each in class_values(state, nodes) or ()]
    return counts | {
        "solved_moves": len(solved),
        "reversals": follow_lead(solved[-LAST_MOVES:], winner, _SURE).changes,
        "won_choices": len(classes),
        "winning_choices": sum(each.chance > _SURE for each in classes),
    }


def _is_kingmaker(state: GameState, chances: Chances, budget: Budget, seed: int) -> bool:
    """Whether the player to move cannot win, and has two moves that crown different players."""
    if chances[state.to_move] > SETTLED or max(chances) > _SURE:
        return False
    crowned = set()
    for move in legal_moves(state):
        after = solve(after_legal_move(state, move), budget, seed)
        if after.solved and max(after.chances) > _SURE:
            crowned.add(after.chances.index(max(after.chances)))
        if len(crowned - {state.to_move}) > 1:
            return True
    return False
