"""How long the bots think on a full table and in the puzzles, and the memory that they need.

Times are the CPU seconds of one core. `strong` is timed at five even stages of one random game,
with 12, 40 and 120 coins, on a table that grows with them. Memory is the most that Python and numpy
had set aside during a move, touched or not. In each puzzle the hint is timed, and the defence to
every class of first move. `--quick` times two stages and every fifth puzzle.
"""

import argparse
import math
import sys
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from benchmarks.bots_ladder import yen_scene
from sandbox.bots.advice import best_defence
from sandbox.bots.levels import RandomBot
from sandbox.bots.tree_search import tree_search
from sandbox.files.scenes import load_scene, shipped_scenes
from sandbox.game.game import Game
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.presenters.hints import find_hint
from sandbox.rules.moves import has_move, legal_moves
from sandbox.rules.turns import apply_move

MOVE_SECONDS = 2.0
MOVE_MEGABYTES = 200
PUZZLE_SECONDS = 0.5


def seconds_of(call: Callable[..., object], *arguments: Any) -> float:
    began = time.process_time()
    call(*arguments)
    return time.process_time() - began


def stages(coins: int, count: int) -> list[GameState]:
    scale = math.sqrt(coins / 12)
    scene = replace(yen_scene(coins), table=Table(400 * scale, 300 * scale))
    states = [GameState(scene.position(), scene.rules)]
    while has_move(states[-1]):
        states.append(apply_move(states[-1], RandomBot().choose(states[-1], len(states))))
    return [states[stage * len(states) // count] for stage in range(count)]


def strong_is_usable(coins: int, count: int) -> bool:
    states = stages(coins, count)
    tree_search(states[0], 1)  # compile before any timing
    tracemalloc.start()
    seconds = max(seconds_of(tree_search, state) for state in states)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"strong, {coins} coins: at most {seconds:.2f} s a move (target {MOVE_SECONDS} s) "
        f"and {megabytes:.0f} MB (target {MOVE_MEGABYTES} MB)"
    )
    return seconds <= MOVE_SECONDS and megabytes <= MOVE_MEGABYTES


def puzzles_are_quick(names: list[str]) -> bool:
    hints, defences = [], []
    for name in names:
        scene = load_scene(name)
        assert scene.goal is not None
        state = GameState(scene.position(), scene.rules)
        hints.append(seconds_of(find_hint, Game(scene), scene.goal))
        for move in legal_moves(state):
            if has_move(after := apply_move(state, move)):
                defences.append(seconds_of(best_defence, after, scene.goal.moves - 1))
    print(
        f"{len(names)} puzzles: a hint takes at most {max(hints):.2f} s, and a defence "
        f"{max(defences):.2f} s (target {PUZZLE_SECONDS} s)"
    )
    return max(*hints, *defences) <= PUZZLE_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    met = [strong_is_usable(coins, 2 if quick else 5) for coins in (12, 40, 120)]
    met.append(puzzles_are_quick(shipped_scenes("puzzles")[:: 5 if quick else 1]))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
