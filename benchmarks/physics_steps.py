"""The time of a physics step, beside the last release in the same run.

    python -m benchmarks.physics_steps [OTHER_CHECKOUT] [--quick]

With no checkout, that release is taken from git. The grids are those of `physics_speed`. In a pack,
a 500 yen coin hits a block of touching 10 yen coins at 2 m/s, so that many impacts fall together.
Each release steps each scene for the same span, in a process of its own, and the releases take
turns. A figure is the least CPU time of several runs, without building the world or its first step.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

from sandbox.model.tolerances import STEP
from sandbox.physics.perform import settle
from support.coins import heads, position_of
from support.release import CHECKOUT, release_from_git
from support.slides import block_of, grid_of, moving, wide_table

TARGET = 1.3
MOST_STEPS = 240
TIMER = """
import gc, json, sys, time
from sandbox.model.coin import Coin, Face
from sandbox.model.position import Position
from sandbox.model.table import Surface, Table
from sandbox.physics.live import LiveSlide

def seconds(position, steps):
    slide = LiveSlide(position)
    slide.step(1)
    gc.collect()
    began = time.process_time()
    slide.step(steps - 1)
    return (time.process_time() - began) / (steps - 1)

for coins, size, friction, steps in json.load(sys.stdin):
    coins = tuple(Coin(**coin | {"face": Face(coin["face"])}) for coin in coins)
    position = Position(Table(*size, Surface().with_friction(friction)), coins)
    print(min(seconds(position, steps) for _ in range(7)))
"""


def pack(side):
    block = block_of(side)
    striker = moving(heads("striker", 500, -40, block[-1].y / 2), vx=2000.0)
    return position_of(striker, *block, table=wide_table())


def scenes():
    for count in (12, 200, 1000):
        yield f"{count:,} coins, all moving", grid_of(count, True)
        yield f"{count:,} coins, one launched", grid_of(count, False)
    for side in (4, 10):
        yield f"a hit into a pack of {side * side}", pack(side)


def described(position):
    table, steps = position.table, min(MOST_STEPS, round(settle(position).seconds / STEP))
    coins = [asdict(coin) | {"face": coin.face.value} for coin in position.coins]
    return coins, (table.width, table.height), table.surface.friction, steps


def step_seconds(checkout, job, folder):
    done = subprocess.run(
        [sys.executable, "-c", TIMER],
        input=job,
        stdout=subprocess.PIPE,
        text=True,
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(checkout)},
        check=True,
    )
    return [float(line) for line in done.stdout.split()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    positions = dict(scenes())
    job = json.dumps([described(position) for position in positions.values()])
    with tempfile.TemporaryDirectory() as folder:
        release = (options.release or release_from_git(Path(folder, "release"))).resolve()
        rounds = [
            [step_seconds(checkout, job, folder) for checkout in (release, CHECKOUT)]
            for _ in range(1 if options.quick else 5)
        ]
    olds, news = np.min(rounds, 0)
    for name, old, new in zip(positions, olds, news, strict=True):
        print(
            f"{name:26} {new * 1e6:7.1f} µs a step, against {old * 1e6:7.1f}: "
            f"{new / old:.2f} times (target {TARGET}){'' if new / old <= TARGET else '  MISSED'}"
        )
    return int(any(news / olds > TARGET))


if __name__ == "__main__":
    sys.exit(main())
