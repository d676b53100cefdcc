"""What searches say of a lab's games: who led when, how each ending is solved, and who wins a small
game under best play, with the flip rule and without.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, takewhile, zip_longest

from sandbox.bots.advice import class_values
from sandbox.bots.analysis import SETTLED, Budget
from sandbox.bots.levels import RandomBot
from sandbox.bots.search import solve, without_flips
from sandbox.lab.experiment import Proof
from sandbox.lab.rows import LAST_MOVES, Counts
from sandbox.model.coin import Face
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.rules.geometry import neighbours
from sandbox.rules.moves import has_move, legal_moves
from sandbox.rules.turns import after_legal_move, apply_move

_CLEAR_LEAD = 0.3  # of the way from an even chance to a sure win: 65% between two
_STANDARD_ERRORS = 3.0  # nearer to even than this, a chance from playouts may be only noise
_MOST_NEEDED = 0.99  # for the lead, so that a solved win always has it

Chances = tuple[float, ...]

_SURE = 1 - SETTLED

LEFT_TO_CHANCE = 2
"""In place of a winner, where best play ends in a toss."""

_LOOSE_COINS = 2  # a move joins at most two, so one is always left for a `free` flip


@dataclass(frozen=True, slots=True)
class Lead:
    """`decided` is the moves played when the winner took the lead for the last time."""

    decided: int
    changes: int


def leading_chance(seats: int, playouts: int) -> float:
    """The chance of winning at which a player takes the lead."""
    even = 1 / seats
    noise = _STANDARD_ERRORS * math.sqrt(even * (1 - even) / playouts)
    return min(even + max(_CLEAR_LEAD * (1 - even), noise), _MOST_NEEDED)


def follow_lead(chances: Sequence[Sequence[float]], winner: int, leading: float) -> Lead:
    """A player keeps the lead until another takes it. The winner has it at the end."""
    leader: int | None = None
    decided = changes = 0
    leaders = [each.index(max(each)) if max(each) >= leading else None for each in chances]
    for played, player in enumerate([*leaders, winner]):
        if player is not None and player != leader:
            changes += leader is not None
            leader, decided = player, played
    return Lead(decided, changes)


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


def best_play_winners(opening: GameState, proof: Proof, seed: int) -> tuple[int | None, int | None]:
    """The winner without flips and with them. None where the budget did not prove one."""
    small = small_game(without_flips(opening), proof.coins, seed)
    plain = _proven_winner(small, proof, seed)
    if plain is None:
        return None, None
    return plain, _proven_winner(replace(small, rules=opening.rules), proof, seed)


def small_game(opening: GameState, coins: int, seed: int) -> GameState:
    """A few of the coins, played on at random until most of them touch.

    From a bare opening of so few coins, the same seat would nearly always win.
    """
    rng = random.Random(f"lab proof {seed}")
    state = replace(opening, position=_few_coins(opening.position, coins, rng))
    while _loose(state.position) > _LOOSE_COINS and has_move(state):
        state = apply_move(state, RandomBot().choose(state, rng.getrandbits(32)))
    return state


def _loose(position: Position) -> int:
    return sum(not touched for touched in neighbours(position).values())


def _few_coins(position: Position, count: int, rng: random.Random) -> Position:
    """As nearly half heads and half tails as can be."""
    coins = rng.sample(position.coins, len(position.coins))
    piles = [[coin for coin in coins if coin.face is face] for face in rng.sample(list(Face), 2)]
    in_turn = [coin for coin in chain.from_iterable(zip_longest(*piles)) if coin is not None]
    return Position(position.table, tuple(in_turn[:count]))


@lru_cache(maxsize=8)  # every variant asks for the same plain game, one after another
def _proven_winner(state: GameState, proof: Proof, seed: int) -> int | None:
    found = solve(state, Budget(proof.nodes, proof.playouts), seed, hero=0)
    chances = found.chances
    if not (found.solved and any(chances)):
        return None
    return chances.index(max(chances)) if math.isclose(max(chances), 1) else LEFT_TO_CHANCE
