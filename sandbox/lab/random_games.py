"""A game between random bots, played on a `Board` with no plain data between the moves.

It is move for move the game that a `Match` of `RandomBot`s plays, so it makes the same draws.
"""

import random
from dataclasses import replace
from typing import NamedTuple

from sandbox.model.coin import Face
from sandbox.model.options import Leave, Rules
from sandbox.model.position import Position
from sandbox.model.state import GameState
from sandbox.rules.board import NOBODY
from sandbox.rules.effect import play
from sandbox.rules.loading import find_neighbours, load_board, spare
from sandbox.rules.moves import all_rows
from sandbox.rules.outcome import winner_on


class RandomGame(NamedTuple):
    """`choices` sums the move classes on offer. `ending` is None unless it was asked for."""

    winner: int | None
    length: int
    choices: int
    ending: Position | None


def suits(rules: Rules) -> bool:
    """Whether every move is a slide that the kernels know, in a game that is sure to end."""
    endless = rules.leave is Leave.CLUSTER and rules.idle_limit is None
    return not (rules.house or rules.allows_flips or rules.flicked or endless)


def play_at_random(state: GameState, seed: int, *, ending: bool) -> RandomGame:
    board, scratch = load_board(state, spare.search_board), spare.scratch
    seeds, length, choices = random.Random(f"lab moves {seed}"), 0, 0
    while len(rows := all_rows(board)):
        keys = list(zip(rows["coin"].tolist(), rows["pattern"].tolist(), strict=True))
        classes = list(dict.fromkeys(keys))
        rng = random.Random(f"random bot {seeds.getrandbits(32)}")
        seeds.random()  # a match draws each turn's toss
        chosen = rng.choice(classes)
        arcs = [rows[row] for row, key in enumerate(keys) if key == chosen]
        lengths = [arc["radius"] * arc["length"] for arc in arcs]
        (arc,) = rng.choices(arcs, lengths if any(lengths) else None)
        play(board, scratch, arc, rng.random(), True)
        find_neighbours(board.position)  # in the order of a fresh load, which orders the rows
        length, choices = length + 1, choices + len(classes)
    winner, last = winner_on(board, False), None
    if ending:
        packed = board.position
        places = zip(state.position.coins, packed.x, packed.y, packed.face, strict=False)
        coins = (
            replace(coin, x=float(x), y=float(y), face=Face.TAILS if tails else Face.HEADS)
            for coin, x, y, tails in places
        )
        last = replace(state.position, coins=tuple(coins))
    return RandomGame(None if winner == NOBODY else winner, length, choices, last)
