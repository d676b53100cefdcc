"""Who wins under best play, with the flip rule and without, in a game small enough to solve."""

import random
from dataclasses import replace
from itertools import chain, zip_longest

from sandbox.bots.analysis import analyse
from sandbox.lab.experiment import Proof
from sandbox.model.coin import Face
from sandbox.model.options import FlipRule
from sandbox.model.position import Position
from sandbox.model.state import GameState


def without_flips(state: GameState) -> GameState:
    return replace(state, rules=replace(state.rules, flip=FlipRule()))


def best_play_winners(opening: GameState, proof: Proof, seed: int) -> tuple[int | None, int | None]:
    """The winner without flips and with them. None where the playouts did not prove one."""
    small = replace(opening, position=few_coins(opening.position, proof.coins, seed))
    plain = _proven_winner(without_flips(small), proof.playouts, seed)
    return plain, None if plain is None else _proven_winner(small, proof.playouts, seed)


def few_coins(position: Position, count: int, seed: int) -> Position:
    """Some of the coins, picked at random but as nearly half heads and half tails as can be."""
    rng = random.Random(f"lab proof {seed}")
    coins = rng.sample(position.coins, len(position.coins))
    piles = [[coin for coin in coins if coin.face is face] for face in rng.sample(list(Face), 2)]
    in_turn = [coin for coin in chain.from_iterable(zip_longest(*piles)) if coin is not None]
    return Position(position.table, tuple(in_turn[:count]))


def _proven_winner(state: GameState, playouts: int, seed: int) -> int | None:
    analysis = analyse(state, playouts, seed)
    if analysis.proven and 1.0 in analysis.chances:
        return analysis.chances.index(1.0)
    return None
