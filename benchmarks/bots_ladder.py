"""How the bot levels fare against each other, and how long `strong` thinks.

Each pairing plays 200 two-player games with the default purse of twelve yen coins. Every opening
is played twice, once with each bot first. Moves are applied without the physics, which changes no
result of a steady hand. Times are the CPU seconds of one core, over the moves of `strong` made
while the game was not yet proven; once it is, a move takes less. `--quick` plays 10 games a
pairing, too few to hold against the targets for winning, so it only prints those.
"""

import argparse
import random
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sandbox.bots.analysis import PLAYOUTS
from sandbox.bots.levels import bot_named
from sandbox.bots.tree_search import tree_search
from sandbox.game.seat import Bot
from sandbox.model.coin import Face
from sandbox.model.currency import load_currency
from sandbox.model.move import Move
from sandbox.model.scene import Scene
from sandbox.model.state import GameState
from sandbox.rules.moves import has_move
from sandbox.rules.turns import apply_move

PAIRINGS = (
    ("easy", "random", 0.60),
    ("medium", "easy", 0.60),
    ("strong", "medium", 0.60),
    ("strong", "random", 0.98),
)
SECONDS_A_MOVE = 0.5, 2.0  # "about a second"


@dataclass
class TimedStrong:
    """The strong level, noting the time of each search that ends without a proof."""

    seconds: list[float]

    def choose(self, state: GameState, seed: int) -> Move:
        began = time.process_time()
        analysis = tree_search(state, seed=seed)
        if not analysis.solved:
            self.seconds.append(time.process_time() - began)
        assert analysis.move is not None
        return analysis.move


def yen_scene(count: int = 12) -> Scene:
    yen = load_currency("yen")
    purse = enumerate(yen.purse(count), 1)
    return Scene(tuple(yen.mint(str(i), value, Face.HEADS) for i, value in purse), scattered=True)


def winners(scene: Scene, bots: Sequence[Bot], games: int) -> Iterator[int]:
    """Which of two bots wins each game."""
    for game in range(games):
        state = GameState(scene.position(game // 2), scene.rules, to_move=game % 2)
        seeds = random.Random(game)
        while has_move(state):
            state = apply_move(state, bots[state.to_move].choose(state, seeds.getrandbits(32)))
        yield 1 - state.to_move


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    games = 10 if quick else 200
    scene, strong = yen_scene(), TimedStrong([])
    tree_search(GameState(scene.position(), scene.rules), 1)  # compile before any timing
    print(f"playouts a move: {PLAYOUTS}")
    missed = False
    for better, worse, target in PAIRINGS:
        bots = strong if better == "strong" else bot_named(better), bot_named(worse)
        wins = 0
        for played, winner in enumerate(winners(scene, bots, games), 1):
            wins += winner == 0
            if better == "strong" and played % 20 == 0:
                print(f"  {wins} of {played} so far", file=sys.stderr, flush=True)
        print(
            f"{better} beats {worse}: {wins} of {games}, {wins / games:.1%} (target {target:.0%})",
            flush=True,
        )
        missed |= not quick and wins / games < target
    mean, (least, most) = statistics.mean(strong.seconds), SECONDS_A_MOVE
    print(
        f"strong: {mean:.2f} s a move, at most {max(strong.seconds):.2f} s, over "
        f"{len(strong.seconds):,} moves (target {least} to {most} s)"
    )
    return int(missed or not least <= mean <= most)


if __name__ == "__main__":
    sys.exit(main())
