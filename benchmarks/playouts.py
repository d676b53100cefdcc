"""Random playouts on one core: their speed, and the game that they play.

Each game scatters 12 yen coins of random values, with no flips. Every turn takes a uniformly
random class, and a uniformly random place in it. A playout draws that move without listing the
rest; the baseline lists every move each turn with the same generator and draws among the classes.
The two must play the same game: their lengths and first players' wins may differ by at most four
standard errors. Times are CPU times, with the call from Python counted on both sides.
"""

import math
import random
import statistics
import sys
import time

import numba

from sandbox.model.currency import load_currency
from sandbox.model.options import Rules
from sandbox.model.position import Position
from sandbox.model.scene import scatter
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.rules.board import EVERY_MOVE, Board, Scratch, new_rng, new_rows, random_share
from sandbox.rules.effect import play
from sandbox.rules.generator import list_moves
from sandbox.rules.loading import load_board
from sandbox.rules.playouts import playout
from support.coins import heads

SPEED_TARGET = 3
MOST_ERRORS = 4


@numba.njit
def listing_playout(board, scratch, rng, rows):
    while True:
        count = list_moves(board, scratch, EVERY_MOVE, rows)
        if count == 0:
            return board.turn.last_mover
        classes, chosen, arcs = 0, 0, 0.0
        for index in range(count):
            row, before = rows[index], rows[index - 1]
            if index == 0 or row.coin != before.coin or row.pattern != before.pattern:
                classes += 1
                if random_share(rng) * classes < 1:
                    chosen, arcs = index, row.length or 1.0
            elif row.coin == rows[chosen].coin and row.pattern == rows[chosen].pattern:
                arcs += row.length or 1.0
                if random_share(rng) * arcs < (row.length or 1.0):
                    chosen = index
        play(board, scratch, rows[chosen], random_share(rng), random_share(rng) < 0.5)


def opening(seed):
    values = random.Random(seed).choices(load_currency("yen").values, k=12)
    purse = [heads(str(index), value, 0, 0) for index, value in enumerate(values)]
    return GameState(Position(Table(), scatter(purse, Table(), seed)), Rules())


def run(player, openings, first_seed):
    """Playouts a second, each game's length, and whether the first player won it."""
    board, scratch, seconds, lengths, wins = Board.new(), Scratch.new(), 0.0, [], []
    player(load_board(openings[0], board), scratch, new_rng(0))
    for seed, state in enumerate(openings, first_seed):
        load_board(state, board)
        rng = new_rng(seed)
        began = time.process_time()
        winner = player(board, scratch, rng)
        seconds += time.process_time() - began
        lengths.append(int(board.turn.played))
        wins.append(100 * (winner == 0))
    return len(openings) / seconds, lengths, wins


def estimate(values):
    return statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))


def main():
    openings = [opening(seed) for seed in range(2_000 if "--quick" in sys.argv else 20_000)]
    rows = new_rows(2000)
    fast = run(playout, openings, 0)
    slow = run(lambda *records: listing_playout(*records, rows), openings, len(openings))
    for name, (rate, lengths, wins) in (("one move a turn", fast), ("listing every move", slow)):
        (length, length_error), (won, won_error) = estimate(lengths), estimate(wins)
        print(
            f"{name:18} {rate:7,.0f} playouts a second, {length:.2f} ± {1.96 * length_error:.2f} "
            f"moves, first player wins {won:.1f} ± {1.96 * won_error:.1f}% (95% intervals)"
        )
    pairs = [(estimate(a), estimate(b)) for a, b in zip(fast[1:], slow[1:], strict=True)]
    errors = max(abs(a[0] - b[0]) / math.hypot(a[1], b[1]) for a, b in pairs)
    ratio = fast[0] / slow[0]
    print(f"speed: {ratio:.1f} × listing (target {SPEED_TARGET})")
    print(f"largest difference: {errors:.1f} standard errors (target at most {MOST_ERRORS})")
    return 0 if ratio >= SPEED_TARGET and errors <= MOST_ERRORS else 1


if __name__ == "__main__":
    sys.exit(main())
