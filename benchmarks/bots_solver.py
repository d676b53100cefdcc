"""Whether the solver's results stand with more landing places, and whether it spends tokens well.

Positions come from games of twelve yen coins between two solvers of 3,000 nodes. Each one that
10,000 nodes solve, and that takes at least three more moves to win, is solved again with four times
as many landing places and a hundred times the nodes. Deeper results cannot be checked at that cost.

Then, with each flip style and one token, the solver of 3,000 nodes plays a copy of itself that is
made to keep its token while more than six plain moves are on offer. Each opening is played twice.
"""

import argparse
import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

from benchmarks.bots_ladder import winners, yen_scene
from sandbox.bots.advice import position_value
from sandbox.bots.levels import SolverBot
from sandbox.bots.solver import Root, Solver
from sandbox.model.move import Kind, Move
from sandbox.model.options import FlipRule, FlipStyle, Rules
from sandbox.model.state import GameState
from sandbox.rules.moves import count_moves, has_move
from sandbox.rules.turns import apply_move

PLAYER = SolverBot(3_000)
NODES, FINER_NODES = 10_000, 1_000_000
MOST_CHANGED = 0.01
SAVER_WINS = 0.55


@dataclass(frozen=True)
class Saver:
    bot: SolverBot

    def choose(self, state: GameState, seed: int) -> Move:
        move = self.bot.choose(state, seed)
        plain = replace(state, rules=replace(state.rules, flip=FlipRule()))
        if (move.flip or move.kind is Kind.FLIP) and count_moves(plain) > 6:
            return self.bot.choose(plain, seed)
        return move


def solved_positions(nodes: int) -> Iterator[tuple[GameState, float]]:
    """With the mover's chance, from the end of each game backwards."""
    scene = yen_scene()
    for game in itertools.count():
        states = [GameState(scene.position(game), scene.rules)]
        while has_move(states[-1]):
            states.append(apply_move(states[-1], PLAYER.choose(states[-1], len(states))))
        for state in states[-2::-1]:
            solution = Root(Solver(nodes).load(state), state.to_move).solve()
            if not solution.solved:
                break
            if solution.best.moves >= 3:
                yield state, solution.best.lower


def changes(count: int, nodes: int = NODES) -> Iterator[bool | None]:
    """Whether each result changes, or None where the finer search does not finish."""
    for state, chance in itertools.islice(solved_positions(nodes), count):
        finer = position_value(state, state.to_move, FINER_NODES, fineness=4)
        yield finer and finer.chance != chance


def saver_wins(style: FlipStyle, games: int, bot: SolverBot = PLAYER) -> int:
    scene = replace(yen_scene(), rules=Rules(flip=FlipRule(style)))
    return list(winners(scene, [Saver(bot), bot], games)).count(0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="small samples, held to no target")
    parser.add_argument("--games", type=int, default=200, help="for each flip style")
    options = parser.parse_args()
    count, games = (30, 10) if options.quick else (500, options.games)
    results = list(changes(count))
    print(
        f"{results.count(True)} of {count} solved results change with four times the places "
        f"(target {MOST_CHANGED:.0%}); {results.count(None)} could not be solved again",
        flush=True,
    )
    met = results.count(True) <= MOST_CHANGED * count
    for style in (FlipStyle.MOVER, FlipStyle.FREE, FlipStyle.CLUSTER):
        wins = saver_wins(style, games)
        print(f"{style}: the saver wins {wins} of {games} (target {SAVER_WINS:.0%})", flush=True)
        met &= wins <= SAVER_WINS * games
    return int(not (options.quick or met))


if __name__ == "__main__":
    sys.exit(main())
