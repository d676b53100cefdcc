"""The physics where the engine changes its ways: at the ends of steps, and at each threshold.

A hit's error is where each coin stops, as a share of the way that it should slide after the hit
(or of 0.1 mm, if that is less). With no friction it is each coin's velocity, as a share of its own.
`--quick` takes a few of each kind of case.
"""

import itertools
import math
import random
import sys
from dataclasses import replace

import numpy as np

from benchmarks.physics_accuracy import Figure, report, some
from sandbox import World
from sandbox.model.table import Edge, Table
from sandbox.model.tolerances import STEP
from sandbox.physics.perform import settle
from support import quadrature
from support.coins import heads, position_of
from support.hits import TARGETS, YEN, Hit, random_hit, run_in
from support.quadrature import G
from support.slides import moving, row_of, wide_table

LEAST_WAY = 0.1  # mm
LEAST_SPEED = 0.1  # mm/s
# mm short of the end of a step, closely spaced across the gap within which pymunk sees a contact
PHASES = (-0.01, -0.001, -1e-9, 0.0, 1e-9, 0.0005, 0.0015, 0.0025, 0.01)


def error_of(hit):
    """In percent, for the worse coin. It is 100 unless the hit is listed once, or is too faint."""
    start, exact, errors = hit.position(), hit.just_after(), []
    world = World(start)
    if hit.friction:
        while not world.settled:
            world.step(1)
    else:
        world.step(hit.run / hit.speed + 3 * STEP)
    for coin, after in zip(world.position.coins, exact, strict=True):
        if hit.friction:
            rest, _ = quadrature.slide(after, start.table.surface)
            way = max(LEAST_WAY, math.dist(after.centre, rest.centre))
            errors.append(math.dist(coin.centre, rest.centre) / way)
        else:
            miss = math.hypot(coin.vx - after.vx, coin.vy - after.vy)
            errors.append(miss / max(LEAST_SPEED, after.speed))
    faint = hit.arrival * math.sqrt(1 - hit.slant**2) < LEAST_SPEED
    return 100 * max(errors) if len(world.impacts) == 1 or faint else 100.0


def single_hits(quick):
    rng, count = random.Random(0), 400 if quick else 100_000
    worst = max(error_of(random_hit(rng)) for _ in range(count))
    return [Figure(f"{count:,} hits on a coin, a cup or the rim: worst error", worst, 0.2, "%")]


def largest_jump(outcomes):
    """In mm: the most by which one of evenly spaced outcomes is off the line of its neighbours."""
    return float(np.abs(np.diff(outcomes, 2, axis=0)).max())


def rest_places(position):
    return [coin.centre for coin in settle(position).settled.coins]


def smooth_hits(quick):
    """Each sweep carries the hit across the end of a step, or the coin's stop across the hit."""
    worst = 0.0
    cases = itertools.product(sorted(set(TARGETS)), (0.0, 0.6), (1, 4, 9), (120, 850))
    for target, slant, steps, speed in some(cases, quick, 4):
        hit = Hit(target, speed, run_in(steps, speed, 0.25), slant, coin_friction=0.2)
        halting = math.sqrt(2 * 0.25 * G * hit.run)
        for sweep in (
            [replace(hit, run=hit.run + more) for more in np.linspace(-0.004, 0.004, 17)],
            [replace(hit, speed=speed + more) for more in np.linspace(-1, 1, 17)],
            [replace(hit, speed=halting + more) for more in np.linspace(-0.5, 4, 46)],
        ):
            worst = max(worst, largest_jump([rest_places(each.position()) for each in sweep]))
    return [Figure("speed and gap swept across a threshold: largest jump", worst, 0.02, "mm")]


def near_misses(quick):
    """Passing a hair clear, at any point of a step, moves neither coin from its way."""
    moved = 0.0
    for clear, ahead in some(
        itertools.product((1e-6, 0.0005, 0.0015), np.linspace(-0.3, 0.3, 13)), quick, 12
    ):
        striker = moving(heads("a", 10, 0, 0), 850)
        other = heads("b", 10, run_in(20, 850, 0.25) + ahead, striker.diameter + clear)
        trace = settle(position_of(striker, other, table=wide_table()))
        moved = max(moved, abs(trace.settled.coins[0].y), trace.strays[1])
    return [Figure("passing 0.000001 to 0.0015 mm clear: either coin moves by", moved, 0, "mm")]


def rows_at_step_ends(quick):
    """A blow must run down a row in the same way, wherever in a step it falls.

    The figure is a share of the far coin's slide.
    """
    worst = 0.0
    for count, gap, restitution in some(
        itertools.product((2, 3, 6), (-0.02, 0.0, 0.001, 0.02), (0.0, 0.5, 0.8, 1.0)), quick, 5
    ):
        row, table = row_of(count, gap=gap), wide_table(restitution=restitution)
        ends = []
        for short in PHASES:
            x = -row[0].diameter - run_in(4, 850, 0.25) - short
            ends.append(
                rest_places(position_of(moving(heads("a", 10, x, 0), 850), *row, table=table))
            )
        worst = max(worst, 100 * np.ptp(ends, axis=0).max() / (ends[0][-1][0] - row[-1].x))
    return [Figure("a row struck round the end of a step: outcomes differ by", worst, 2, "%")]


def held_coins(quick):
    """pymunk solves a coin under the finger, yet what strikes it must still bounce."""
    speeds = []
    for short in PHASES:
        held = heads("held", 500, 0, 0)
        striker = heads("a", 1, 0, 0)
        x = -held.radius - striker.radius - run_in(4, 850, 0.25) - short
        world = World(position_of(moving(striker.moved_to((x, 0)), 850), held))
        world.press("held")
        world.step(8 * STEP)
        speeds.append(world.position.coin("a").vx)
    spread = 100 * (max(speeds) - min(speeds)) / 850
    return [Figure("a held coin struck round the end of a step: speeds differ by", spread, 1, "%")]


def over_the_edge(quick):
    """A coin that has fallen strikes nothing, however early in the step it fell."""
    wrong, table = 0, Table(400, 300)
    for beyond, start in itertools.product((-0.5, 0.5), np.linspace(150, 156, 4 if quick else 40)):
        striker = moving(heads("a", 10, start, 0), 3000)
        # It passes the other coin's centre line obliquely, and touches it `beyond` the edge.
        heading = complex(1, 3) / abs(complex(1, 3))
        contact = complex(200 + beyond, 0)
        begins = contact - (200 - start) * heading
        place = contact + striker.diameter * complex(-0.2, 1) / abs(complex(-0.2, 1))
        striker = moving(
            striker.moved_to((begins.real, begins.imag)), 3000 * heading.real, 3000 * heading.imag
        )
        trace = settle(position_of(striker, heads("b", 10, place.real, place.imag), table=table))
        wrong += bool(trace.impacts) != (beyond < 0)
    return [Figure("hits 0.5 mm either side of the open edge: wrong in", wrong, 0, "cases")]


def gas(seed, side, speed, pitch):
    rng = random.Random(seed)
    surface = wide_table(0, restitution=1, coin_friction=0).surface
    table = Table(side * pitch, side * pitch, surface, edge=Edge.RIM, edge_restitution=1)
    coins = [
        moving(
            heads(f"{i} {j}", rng.choice(YEN), *((k + 0.5 - side / 2) * pitch for k in (i, j))),
            *(speed * rng.choice((-1, 0, 1)) if seed % 2 else rng.gauss(0, speed) for _ in "xy"),
        )
        for i, j in itertools.product(range(side), repeat=2)
    ]
    return position_of(*coins, table=table)


def elastic_gas(quick):
    """With odd seeds, the coins set off along the grid at round speeds."""
    worst = 0.0
    gases = itertools.product((0, 1), (3, 6), (30, 600, 1920), (28, 45))
    for seed, side, speed, pitch in [(0, 3, 600, 45), (1, 3, 480, 28)] if quick else gases:
        start = gas(seed, side, speed, pitch)
        world = World(start)
        world.step(60)
        before, after = (
            quadrature.energy(start.coins, np.array([(c.vx, c.vy, c.spin) for c in coins]))
            for coins in (start.coins, world.position.coins)
        )
        worst = max(worst, 100 * abs(after / before - 1))
    return [Figure("an elastic gas, after a minute: its energy is off by", worst, 0.1, "%")]


CHECKS = (
    *(smooth_hits, near_misses, rows_at_step_ends, held_coins, over_the_edge),
    *(elastic_gas, single_hits),
)

if __name__ == "__main__":
    sys.exit(report(CHECKS))
