"""Who wins under best play, with the flip rule and without, in a game small enough to solve."""

import math
import random
from dataclasses import replace
from functools import lru_cache
from itertools import chain, zip_longest

from sandbox.bots.analysis import Budget
from sandbox.bots.levels import RandomBot
from sandbox.bots.search import solve, without_flips
from sandbox.lab.experiment import Proof
from sandbox.model.coin import Face
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.rules.geometry import neighbours
from sandbox.rules.moves import has_move
from sandbox.rules.turns import apply_move

LEFT_TO_CHANCE = 2
"""In place of a winner, where best play ends in a toss."""

_LOOSE_COINS = 2  # a move joins at most two, so one is always left for a `free` flip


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
