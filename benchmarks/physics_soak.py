"""Random presses, shoves, flicks and surfaces, on coins of every allowed size and mass.

Each round sets out a crowded table, with or without a rim, obstacles, patches and a slope.
It plays a few rough gestures through LiveSlide, at random frame rates and often before the coins
have stopped. It then checks that every number is finite, that all comes to rest, that the
table is a valid scene again, and that the last gesture plays again to the very same trace.
It prints the seed of each round that fails.
"""

import math
import random
import sys
from dataclasses import replace

import numpy as np

from sandbox.model import limits
from sandbox.model.gesture import Flick
from sandbox.model.scene import scatter
from sandbox.model.table import COIN_FIGURES, Contact, Edge, Obstacle, Patch, Surface, Table
from sandbox.physics.live import MAX_STEPS, LiveSlide
from sandbox.physics.perform import perform
from support.coins import heads, position_of


def between(rng, least, most):
    return math.exp(rng.uniform(math.log(least), math.log(most)))


def any_surface(rng):
    friction = between(rng, 0.05, limits.MAX_FRICTION)
    return Surface(
        friction=friction,
        static_friction=min(limits.MAX_FRICTION, friction * rng.uniform(1, 2)),
        contact=rng.choice(list(Contact)),
        restitution=rng.choice((0, 1, rng.random())),
        coin_friction=rng.choice((0, 0.2, limits.MAX_FRICTION)),
    )


def any_position(rng, uneven=False):
    coins = [heads(str(i), rng.choice((1, 5, 50, 500)), 0, 0) for i in range(rng.randint(1, 16))]
    if rng.random() < 0.5:
        sizes = [between(rng, limits.MIN_DIAMETER, 80) for _ in coins]
        masses = [between(rng, limits.MIN_MASS, limits.MAX_MASS) for _ in coins]
        coins = [
            replace(coin, diameter=size, mass=mass, hole=rng.choice((0, 0.8 * size)))
            for coin, size, mass in zip(coins, sizes, masses, strict=True)
        ]
    side = 3 * math.sqrt(sum(coin.diameter**2 for coin in coins))
    obstacles = [
        Obstacle("peg", *(rng.uniform(-side, side) / 2 for _ in "xy"), size, rng.random())
        for size in (between(rng, 2, side / 4) for _ in range(rng.choice((0, 0, 1, 4))))
    ]
    table = Table(side, side, any_surface(rng), rng.choice(list(Edge)), rng.random(), obstacles)
    coins = scatter(coins, table, rng.randrange(10**6))
    return position_of(*coins, table=made_uneven(table, rng) if uneven else table)


def made_uneven(table, rng):
    side, patches = table.width, []
    for _ in range(rng.randint(0, 4)):
        place, size = [rng.uniform(-side, side) / 2 for _ in "xy"], between(rng, 2, side + 2)
        shape = rng.choice(
            [
                {"width": size, "height": between(rng, 1, side), "angle": rng.uniform(0, 180)},
                {"diameter": size, "inner_diameter": rng.choice((0, 0.7 * size))},
            ]
        )
        own = any_surface(rng)
        figures = {name: getattr(own, name) for name in COIN_FIGURES if rng.random() < 0.2}
        patches.append(Patch(own, *place, **shape, **figures))
    slope = rng.choice((0, between(rng, 0.5, limits.MAX_SLOPE), rng.uniform(0, 45)))
    return replace(table, patches=patches, slope=slope, slope_direction=rng.randrange(24) * 15)


def play_roughly(live, rng):
    position = live.position()
    left = [coin for coin in position.coins if coin.on_table]
    if not left:
        return
    coin, reach = rng.choice(left), position.table.width / 3
    if rng.random() < 0.25:
        live.flick(Flick(coin.id, between(rng, 1, 10_000), rng.uniform(0, 7), rng.uniform(-1, 1)))
        return
    x, y = (place + rng.uniform(-1, 1) * coin.diameter for place in coin.centre)
    dragged = rng.choice((coin.id, None))
    live.press((x, y), coin=dragged, careful=rng.random() < 0.7, throw=rng.random() < 0.5)
    for _ in range(rng.randint(0, 8)):
        far = reach * rng.choice((1, 1, 1, 1, 1, 1000))
        to_x, to_y, frames = rng.uniform(-far, far), rng.uniform(-far, far), rng.randint(1, 20)
        for frame in range(1, frames + 1):
            live.move((x + (to_x - x) * frame / frames, y + (to_y - y) * frame / frames))
            live.step(rng.randint(0, 12))
        x, y = to_x, to_y
    live.release()


def check_round(seed, uneven=False):
    rng = random.Random(seed)
    live = LiveSlide(any_position(rng, uneven))
    for _ in range(rng.randint(1, 4)):
        live.step(rng.choice((0, 5, 500)))
        live.set_surface(any_surface(rng))
        play_roughly(live, rng)
    live.step(MAX_STEPS)
    assert live.settled, "it never came to rest"
    trace = live.trace()
    assert np.isfinite(live.states()).all(), "a number is not finite"
    trace.settled.check(refereed=False)
    if live.gesture() is not None and live.start.table == trace.settled.table:
        again = perform(live.start, live.gesture())
        assert again.settled == trace.settled, "it ended otherwise when played again"
        assert np.array_equal(again.path, trace.path), "it went another way when played again"


def main():
    rounds, failed = 200 if "--quick" in sys.argv else 2000, 0
    for seed in range(rounds):
        try:
            check_round(seed // 2, uneven=seed % 2)
        except Exception as error:
            failed += 1
            print(f"seed {seed}: {error!r}", flush=True)
    print(f"{failed} of {rounds:,} rounds failed (target 0)")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
