"""The bots that can be asked for by name, and what a bot of one's own must do."""

import random
from dataclasses import dataclass, replace
from typing import Protocol

from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.move import Move
from sandbox.model.record import LEVELS
from sandbox.model.state import GameState
from sandbox.rules.moves import legal_moves

_GAME_OVER = "the game is over: no move is left"


class Bot(Protocol):
    """A player. If it has a `name`, records use that in place of its class's name."""

    def choose(self, state: GameState, seed: int) -> Move:
        """One of `legal_moves(state)`, with `at` left alone or moved to any place on its arcs."""


@dataclass(frozen=True, slots=True)
class RandomBot:
    """Every move class is as likely as any other, and so is every place on its arcs."""

    name: str = "random"

    def choose(self, state: GameState, seed: int) -> Move:
        moves = legal_moves(state)
        if not moves:
            raise IllegalMoveError(_GAME_OVER)
        rng = random.Random(f"random bot {seed}")
        move = rng.choice(moves)
        if not move.arcs:
            return move
        lengths = [arc.radius * arc.length for arc in move.arcs]
        (arc,) = rng.choices(move.arcs, lengths if any(lengths) else None)
        return replace(move, at=arc.point(rng.random()))


def bot_named(level: str) -> Bot:
    if level not in LEVELS:
        raise InputError(f'there is no bot "{level}". Use one of {", ".join(LEVELS)}')
    return RandomBot(level)
