"""What a node of a search costs under each flip rule, as a multiple of its cost under none.

Each rule is timed on tables of 12 yen coins that random play under that rule has reached, from
the opening to the ending. A solver's node is one call of the move generator, and a tree search's
work is the moves of its playouts. Times are CPU time, and the least of three rounds.
"""

import random
import sys
import time

from sandbox.bots.solver import COARSE, Choice, Question, Solver
from sandbox.model.options import AutoCoin, AutoFlip, FlipRule, Rules
from sandbox.model.single_rules import SINGLE_RULES, with_rule
from sandbox.model.state import GameState
from sandbox.rules.board import Board, Scratch, new_rng
from sandbox.rules.loading import copy_board, load_board
from sandbox.rules.moves import legal_moves
from sandbox.rules.playouts import playout
from sandbox.rules.turns import after_legal_move
from support.coins import scattered

MOST_RATIO = 2.0
_KEYS = ("join.roll.leave", "left.leave", "pinned.1", "any.1")
RULES = {
    "none": Rules(),
    **{key: with_rule(Rules(), r) for key, r in SINGLE_RULES.items() if key.endswith(_KEYS)},
    "all at once": Rules(flip=FlipRule("any", (1, 3)), auto_flip=tuple(map(AutoFlip, AutoCoin))),
}


def states_under(rules, games):
    """Every third state of random games in which no token is spent."""
    for seed in range(games):
        rng, state = random.Random(seed), GameState(scattered().position(seed), rules)
        for turn in range(100):
            if not (slides := [move for move in legal_moves(state) if not move.spends_token]):
                break
            if turn % 3 == 0:
                yield state
            state = after_legal_move(state, rng.choice(slides))


def solver_node(states, nodes=2000):
    """Seconds."""
    seconds = done = 0
    for state in states:
        solver = Solver(nodes).load(state)
        began = time.process_time()
        solver.examine(Choice(0, 0.5), Question(state.to_move, COARSE, COARSE), nodes)
        seconds, done = seconds + time.process_time() - began, done + nodes - solver.left
    return seconds / done


def playout_move(states, playouts=50):
    """Seconds."""
    start, board, scratch, rng = Board.new(), Board.new(), Scratch.new(), new_rng(0)
    seconds = moves = 0
    for state in states:
        load_board(state, start)
        began = time.process_time()
        for _ in range(playouts):
            copy_board(start, board)
            playout(board, scratch, rng)
            moves += int(board.turn.played)
        seconds += time.process_time() - began
    return seconds / moves


def costs(games, rounds=3):
    """By rule: the seconds of a solver's node and of a playout's move."""
    states = {name: list(states_under(rules, games)) for name, rules in RULES.items()}
    timed = [
        {name: (solver_node(each), playout_move(each)) for name, each in states.items()}
        for _ in range(rounds)
    ]
    return {name: tuple(map(min, zip(*(t[name] for t in timed), strict=True))) for name in RULES}


def main():
    found = costs(2 if "--quick" in sys.argv else 10)
    worst = 0.0
    print(f"{'':28}{'solver':>16}{'playout':>16}")
    for name, pair in found.items():
        ratios = [cost / usual for cost, usual in zip(pair, found["none"], strict=True)]
        cells = (
            f"{1e6 * cost:7.1f} µs {ratio:4.2f}×" for cost, ratio in zip(pair, ratios, strict=True)
        )
        print(f"{name:28}{''.join(cells)}")
        worst = max(worst, *ratios)
    print(f"at most {worst:.2f} times the cost (target {MOST_RATIO})")
    return int(worst > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
