"""Many flicks: `simulate_flicks` and `World`, beside bare pymunk.

Each table is a game of 12 coins after up to 11 random moves. A shot is 400 to 1,200 mm/s at
another coin, give or take 0.3 rad, and half the shots have spin. The baseline is that of
`physics_speed` with sleeping. It builds its space for each shot, and is told how many steps the
shot takes, so it never looks at its coins. Times are CPU times, with the freeing of each
space. `--seed N` draws other shots.

Last, `World.add` is timed for 200 coins and for 2,000, with the first step after them.
"""

import argparse
import math
import random
import sys
import time
from dataclasses import replace

import numpy as np

from benchmarks.physics_speed import SleepingBaseline
from sandbox import Flick, World, simulate_flicks
from sandbox.model.options import Rules
from sandbox.model.state import GameState
from sandbox.model.tolerances import STEP
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_legal_move
from support.coins import scattered
from support.games import anywhere_in
from support.slides import grid_of

SPEED_TARGET, WORLD_TARGET, AGREEING_TARGET = 8, 1.5, 0.999
ADDING_TARGET = 12  # for ten times the coins
SAME_PLACE = 0.01  # mm


def table_and_shots(seed, count):
    """A position, the id of a coin, and rows of speeds, angles and offsets."""
    rng, state = random.Random(seed), GameState(scattered().position(seed), Rules())
    for _ in range(seed % 12):
        if moves := legal_moves(state):
            state = after_legal_move(state, anywhere_in(rng, rng.choice(moves)))
    coin, *others = rng.sample(state.position.coins, 12)
    shots = [
        (
            rng.uniform(400, 1200),
            math.atan2(other.y - coin.y, other.x - coin.x) + rng.uniform(-0.3, 0.3),
            rng.choice((0, rng.uniform(-1, 1))),
        )
        for other in rng.choices(others, k=count)
    ]
    return state.position, coin.id, np.transpose(shots)


def through_world(position, coin, speed, angle, offset):
    world = World(position)
    world.flick(coin, speed, angle, offset)
    world.run()
    return world


def launched(position, flick):
    coin = position.coin(flick.coin)
    vx, vy = flick.velocity
    return position.with_coins(replace(coin, vx=vx, vy=vy, spin=flick.spin_of(coin)))


def through_baseline(position, seconds):
    SleepingBaseline(position).step(round(seconds / STEP))


def timed(work, *arguments):
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def add_one_by_one(position):
    world = World(replace(position, coins=()))
    for coin in position.coins:
        world.add(coin)
    world.step()


def adding_growth():
    few, many = grid_of(200, False), grid_of(2000, False)
    times = [[timed(add_one_by_one, each)[1] for each in (few, many)] for _ in range(5)]
    return np.divide(*np.min(times, axis=0)[::-1])


def compare(seed, count):
    """Seconds for all the shots in each of the three ways, and how far apart each shot ended."""
    position, coin, shots = table_and_shots(seed, count)
    rest, at_once = timed(simulate_flicks, position, coin, *shots)
    shots = shots.T.tolist()
    spans, in_world = timed(lambda: [through_world(position, coin, *shot).time for shot in shots])
    starts = [launched(position, Flick(coin, *shot)) for shot in shots]
    bare = timed(lambda: list(map(through_baseline, starts, spans)))[1]
    ends = [through_world(position, coin, *shot).position for shot in shots]
    places = np.array([[each.centre for each in end.coins] for end in ends])
    apart = np.hypot(places[..., 0] - rest.x, places[..., 1] - rest.y).max(axis=1)
    return (at_once, in_world, bare), apart


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    tables, count = (4, 100) if options.quick else (24, 250)
    compare(options.seed, 2)  # loads the compiled code
    times, apart = zip(*(compare(options.seed + n, count) for n in range(tables)), strict=True)
    at_once, in_world, bare = np.sum(times, 0) / (tables * count)
    agreeing = np.mean(np.less_equal(apart, SAME_PLACE))
    print(f"{tables * count:,} shots. Bare pymunk takes {bare * 1e3:.2f} ms for each")
    print(f"simulate_flicks: {bare / at_once:.1f} times as fast (target {SPEED_TARGET})")
    print(f"World: {in_world / bare:.2f} times as long (target {WORLD_TARGET})")
    print(
        f"the two end within {SAME_PLACE} mm in {agreeing:.2%} (target {AGREEING_TARGET:.1%}), "
        f"and at most {np.max(apart):.2g} mm apart"
    )
    growth = adding_growth()
    print(f"World.add: {growth:.1f} times as long for ten times the coins (target {ADDING_TARGET})")
    fast = bare / at_once >= SPEED_TARGET and in_world / bare <= WORLD_TARGET
    return int(not fast or growth > ADDING_TARGET or agreeing < AGREEING_TARGET)


if __name__ == "__main__":
    sys.exit(main())
