"""The move generator beside the polygon oracle, and the rules at ten times the usual size.

Speed: every position of seeded random games of the default scene, in CPU time. "Compiled" is one
call from Python that lists every arc and notch of a loaded board, which is what a search uses.
`legal_moves` also loads the board and builds a Move for each class.

Growth: openings and mid-games of 12 and of 120 coins, on tables of the same crowding. Every coin
may move to every other, so ten times the coins give about a hundred times the landings: listing
is measured for each landing. A path or a verdict has ten times the coins to mind, over a way about
three times as long. Memory is the peak that one call allocates, beside the fixed board.
"""

import gc
import random
import sys
import time
import tracemalloc

from sandbox.model.gesture import Drag
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.physics.perform import perform
from sandbox.rules.board import EVERY_MOVE, Board, Scratch, new_rows
from sandbox.rules.generator import list_moves
from sandbox.rules.loading import load_board, spare
from sandbox.rules.moves import legal_moves
from sandbox.rules.paths import find_path
from sandbox.rules.referee import judge
from sandbox.rules.turns import apply_move
from support.coins import scattered
from support.oracle import oracle_moves

QUERY = Scratch.new(), EVERY_MOVE
FIXED_MB = (Board.new().nbytes + Scratch.new().nbytes) / 1e6
SPEED_TARGET = 1000
PLAIN_TARGET = 4  # times the compiled listing
LANDING_TARGET = 3  # times the cost of a landing, for ten times the coins
SLIDE_TARGET = 32  # ten times the coins, by √10 times the way


def game(count, seed):
    """The states of a random game that still have a move."""
    scale = (count / 12) ** 0.5
    scene, rng = scattered(count, table=Table(400 * scale, 300 * scale)), random.Random(seed)
    state = GameState(scene.position(seed), scene.rules)
    while moves := legal_moves(state):
        yield state
        state = apply_move(state, rng.choice(moves))


def moves_afresh(state):
    """The spare board keeps the last state, and loading it is part of the cost."""
    spare.state = None
    return legal_moves(state)


def seconds(function, *arguments, calls=1):
    """The least CPU time of one call, over three runs."""
    runs = []
    for _ in range(3):
        began = time.process_time()
        for _ in range(calls):
            function(*arguments)
        runs.append((time.process_time() - began) / calls)
    return min(runs)


def peak_bytes(function, *arguments):
    gc.collect()
    tracemalloc.start()
    function(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def against_the_oracle(games):
    states = [state for seed in range(7000, 7000 + games) for state in game(12, seed)]
    rows, board = new_rows(2000), Board.new()
    oracle = compiled = plain = 0.0
    for state in states:
        oracle += seconds(oracle_moves, state)
        compiled += seconds(list_moves, load_board(state, board), *QUERY, rows, calls=50)
        plain += seconds(moves_afresh, state, calls=10)
    print(
        f"{len(states)} positions of 12 coins; the oracle takes {oracle / len(states) * 1e3:.0f} ms"
    )
    for name, taken, target in (("compiled", compiled, SPEED_TARGET), ("legal_moves", plain, None)):
        goal = f" (target {target:,})" if target else ""
        each = taken / len(states) * 1e6
        print(f"  {name:12} {each:5.0f} µs, {oracle / taken:6,.0f} × as fast{goal}")
    print(f"  legal_moves takes {plain / compiled:.1f} × its kernel's time (target {PLAIN_TARGET})")
    return oracle / compiled >= SPEED_TARGET and plain / compiled <= PLAIN_TARGET


def costs(count, games, slides):
    """For each job, the mean (seconds, bytes, units of work) of one call."""
    jobs = {"compiled listing": [], "legal_moves": [], "find_path": [], "judge": []}
    rows, board, rng = new_rows(4 * count**2), Board.new(), random.Random(count)

    def measure(job, units, function, *arguments):
        taken = seconds(function, *arguments, calls=max(1, 120 // count))
        jobs[job].append((taken, peak_bytes(function, *arguments), units))

    for seed in range(games):
        states = list(game(count, seed))
        for state in (states[0], states[len(states) // 3]):
            landings = list_moves(load_board(state, board), *QUERY, rows)
            measure("compiled listing", landings, list_moves, board, *QUERY, rows)
            measure("legal_moves", landings, moves_afresh, state)
            for move in rng.choices(legal_moves(state), k=slides):
                measure("find_path", 1, find_path, state.position, move)
                trace = perform(state.position, Drag(move.coin, find_path(state.position, move)))
                measure("judge", 1, judge, state, trace)
    return {job: [sum(c) / len(c) for c in zip(*calls, strict=True)] for job, calls in jobs.items()}


def growth(games, slides):
    small, large = costs(12, 3 * games, slides), costs(120, games, slides)
    print(f"12 and 120 coins; a board is {FIXED_MB:.1f} MB with its scratch")
    met = True
    for job, (time_12, bytes_12, units_12) in small.items():
        time_120, bytes_120, units_120 = large[job]
        work = units_120 / units_12
        target, each = (SLIDE_TARGET, "") if work == 1 else (LANDING_TARGET, " for each landing")
        ratios = time_120 / time_12 / work, bytes_120 / max(bytes_12, 1) / work
        met &= max(ratios) <= target
        print(
            f"  {job:16} {time_12 * 1e3:5.2f} and {time_120 * 1e3:6.2f} ms, {bytes_12 / 1e3:4.0f} "
            f"and {bytes_120 / 1e3:6,.0f} kB: {ratios[0]:.1f} × the time and {ratios[1]:.1f} × the "
            f"memory{each} (target {target}){'' if max(ratios) <= target else '  MISSED'}"
        )
    return met


def main():
    quick = "--quick" in sys.argv
    results = against_the_oracle(1 if quick else 5), growth(1 if quick else 2, 4 if quick else 12)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
