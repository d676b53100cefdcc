"""The physics against closed forms and an independent quadrature: the worst error of each kind.

The answers come from support/quadrature.py, which sums Coulomb friction over points under
the coin and integrates with scipy. Percentages are of the distance slid, or of 4 mm (with spin) or
20 mm (after an impact) where it is shorter than that. `--quick` takes a few of each kind of case.
"""

import itertools
import math
import random
import sys
from dataclasses import dataclass, replace

import numpy as np

from sandbox.model.gesture import Drag, Flick
from sandbox.model.table import Contact, Table
from sandbox.model.tolerances import STEP
from sandbox.physics.engine import Engine
from sandbox.physics.perform import perform, settle
from support import quadrature
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import melee, moving, row_of, wide_table

FLOOR = 0.02  # mm
YEN = (1, 5, 10, 50, 100, 500)


@dataclass(frozen=True)
class Figure:
    name: str
    worst: float
    target: float
    unit: str

    @property
    def met(self):
        return self.worst <= self.target


def percent(error, size, floor=FLOOR):
    """The error as a share of `size`, or of the size at which the floor is 0.5%, if larger."""
    return 100 * abs(error) / max(abs(size), floor / 0.005)


def some(cases, quick, count):
    cases = list(cases)
    return random.Random(0).sample(cases, count) if quick else cases


def straight_slides(quick):
    worst = 0.0
    cases = itertools.product(YEN, (100, 333, 1000, 3000), (0.05, 0.25, 0.6, 1.0), Contact)
    for value, speed, friction, contact in some(cases, quick, 40):
        start = position_of(
            heads("a", value, -4900, 0), table=wide_table(friction, contact=contact)
        )
        slid = perform(start, Flick("a", speed, 0.0)).settled.coins[0].x + 4900
        exact = speed**2 / (2 * friction * G)
        worst = max(worst, 100 * abs(slid - exact) / exact)
    return [Figure("slide: distance against v²/2µg", worst, 0.5, "%")]


def spinning_slides(quick):
    distance = angle = 0.0
    motions = ((0, 80), (50, -150), (100, 10), (400, 35), (600, -8), (1500, 400), (3000, -200))
    cases = itertools.product((1, 5, 500), motions, (0.1, 0.3, 1.0), Contact)
    for value, (speed, spin), friction, contact in some(cases, quick, 16):
        coin = moving(heads("a", value, -4000, 0), speed, 0, spin)
        table = wide_table(friction, contact=contact)
        got = settle(position_of(coin, table=table)).settled.coins[0]
        exact, _ = quadrature.slide(coin, table.surface)
        distance = max(distance, percent(math.dist(got.centre, exact.centre), exact.x - coin.x))
        rim_error = (got.angle - exact.angle) * coin.radius
        angle = max(angle, percent(rim_error, exact.angle * coin.radius))
    return [
        Figure("slide with spin: distance", distance, 0.5, "%"),
        Figure("slide with spin: angle", angle, 0.5, "%"),
    ]


def disc_stops(quick):
    apart = drift = 0.0
    table = wide_table(contact=Contact.DISC)
    for value, speed, ratio in itertools.product((1, 500), (200, 1000), (0.1, 0.653, 4)):
        coin = heads("a", value, 0, 0)
        start = position_of(moving(coin, speed, 0, speed / ratio / coin.radius), table=table)
        *_, vx, _, spin = settle(start, motion=True).motion.states[:, 0].T
        apart = max(apart, abs(np.count_nonzero(vx) - np.count_nonzero(spin)))
        if ratio == 0.653:
            ratios = vx[spin != 0] / (spin[spin != 0] * coin.radius)
            drift = max(drift, 100 * np.abs(ratios / ratio - 1).max())
    return [
        Figure("disc: slide and spin stop apart by", apart, 2, "steps"),
        Figure("disc: v/Rω drifts from 0.653 by", drift, 1, "%"),
    ]


def resting(quick):
    """The engine itself is stepped, with its coins awake: a slide would see no need to."""
    moved = 0.0
    for gap in (0.0, -0.05, 0.01):
        engine = Engine(position_of(*row_of(4, gap=gap), heads("alone", 1, 0, 80)))
        engine.hold(0, 0.0, 0.0)
        for _ in range(round((2 if quick else 60) / STEP)):
            engine.step()
        moved = max(moved, engine.strays().max())
    return [Figure("at rest, alone or touching: moves", moved, 0, "mm")]


def pressed(coins, share, friction=0.25, seconds=2.0):
    """How far the first of a row moves under `share` of the force that would start them all."""
    table = wide_table(friction)
    engine = Engine(position_of(*coins, table=table))
    engine.hold(0, share * table.surface.static_friction * G * sum(c.mass for c in coins), 0.0)
    for _ in range(round(seconds / STEP)):
        engine.plan_step()
        engine.space.drive(100.0, 0.0)
        engine.finish_step()
    return engine.strays()[0]


def static_friction(quick):
    cases = [([heads("a", v, 0, 0)], mu) for v in (1, 500) for mu in (0.05, 0.25, 1.0)]
    cases.append((row_of(3), 0.25))
    creep = max(pressed(coins, 0.99, friction) for coins, friction in cases)
    held = sum(pressed(coins, 1.02, friction) < 10 for coins, friction in cases)
    return [
        Figure("pressed at 99% of the static limit: moves", creep, FLOOR, "mm"),
        Figure("pressed at 102%: stays put in", held, 0, "cases"),
    ]


def _shot(values, speed, aim, friction, restitution):
    """Each coin's error and the way it should slide, when the first is flicked at the second."""
    table = wide_table(friction, restitution=restitution)
    striker, target = heads("a", values[0], -3500, 0), heads("b", values[1], 0, 0)
    touch = striker.radius + target.radius
    run = min(37.0, speed**2 / (8 * friction * G))
    target = target.moved_to((striker.x + run + touch * math.sqrt(1 - aim**2), touch * aim))
    trace = perform(position_of(striker, target, table=table), Flick("a", speed, 0.0))
    if len(trace.impacts) > 1:  # a heavy striker caught up again, which the closed form leaves out
        return
    got = trace.settled.coins
    arriving = moving(
        striker.moved_to((striker.x + run, 0)), math.sqrt(speed**2 - 2 * friction * G * run)
    )
    for coin, after in zip(got, quadrature.collide(arriving, target, table.surface), strict=True):
        exact, _ = quadrature.slide(after, table.surface)
        yield math.dist(coin.centre, exact.centre), math.dist(after.centre, exact.centre)


def two_coin_impacts(quick):
    worst = 0.0
    speeds = ((100, 0.25), (400, 0.05), (400, 1.0), (1500, 0.25), (5000, 1.0), (10_000, 2.0))
    pairs = ((10, 10), (1, 500), (500, 1), (5, 50))
    cases = itertools.product(pairs, speeds, (0.0, 0.3, -0.7, 0.95), (0.5, 0.8))
    for values, (speed, friction), aim, restitution in some(cases, quick, 24):
        for error, slid in _shot(values, speed, aim, friction, restitution):
            worst = max(worst, 100 * error / max(slid, 20))
    return [Figure("two-coin impacts: where they stop", worst, 0.2, "%")]


def grazes(quick):
    rng, missed = random.Random(1), 0
    for _ in range(60 if quick else 2000):
        aside = (10 + 13.25) - rng.uniform(0.005, 1.0)
        start = position_of(heads("a", 1, -150, 0), heads("b", 500, rng.uniform(-100, 100), aside))
        missed += perform(start, Flick("a", rng.uniform(2000, 10_000), 0.0)).strays[1] == 0
    return [Figure("grazes of 0.005 to 1 mm, at 2 to 10 m/s: missed", missed, 0, "hits")]


def cradle(quick):
    worst = 0.0
    for speed, gap in itertools.product((600, 1000, 3000), (0.0, 0.01, -0.04)):
        coins = (heads("a", 10, -50, 0), *row_of(4, gap=gap))
        trace = perform(
            position_of(*coins, table=wide_table(restitution=0.9)), Flick("a", speed, 0)
        )
        worst = max(worst, 100 * trace.strays[1:4].max() / trace.strays[4])
    return [Figure("row of four: the others move, as a share of the far one", worst, 2, "%")]


def energy(quick):
    worst = 0.0
    surfaces = itertools.product((0.03, 0.25, 1.0), (0.0, 0.8, 1.0), (0.0, 0.2, 1.0), Contact)
    for seed, (friction, bounce, rub, contact) in enumerate(some(surfaces, quick, 12)):
        table = wide_table(friction, restitution=bounce, coin_friction=rub, contact=contact)
        pack = [
            heads(f"{i},{j}", 10, 23.5 * (i + j / 2), 20.352 * j)
            for i in range(4)
            for j in range(4)
        ]
        for start in (
            melee(seed, table),
            position_of(moving(heads("a", 500, -40, 9), 900), *pack, table=table),
        ):
            energies = quadrature.energy(start.coins, settle(start, motion=True).motion.states)
            worst = max(worst, np.diff(energies).max() / energies[0])
    return [Figure("energy: largest rise in a step, as a share of the start", worst, 1e-12, "")]


def mirrored(coin):
    return replace(coin, y=-coin.y, vy=-coin.vy, spin=-coin.spin, angle=-coin.angle)


def mirror(quick):
    worst = 0.0
    for seed in range(5 if quick else 100):
        start = melee(seed, Table(), 12)
        twin = position_of(*map(mirrored, start.coins))
        shove = Drag("1", ((0.0, 10.0), (60.0, -40.0)), 400, careful=bool(seed % 2))
        twin_shove = replace(shove, path=tuple((x, -y) for x, y in shove.path))
        for one, other in (
            (settle(start), settle(twin)),
            (perform(start, shove), perform(twin, twin_shove)),
        ):
            pairs = zip(one.settled.coins, other.settled.coins, strict=True)
            worst = max(worst, *(math.dist(a.centre, mirrored(b).centre) for a, b in pairs))
    return [Figure("a mirrored scene: off the mirrored result by", worst, FLOOR, "mm")]


CHECKS = (
    *(straight_slides, spinning_slides, disc_stops, resting, static_friction),
    *(two_coin_impacts, grazes, cradle, energy, mirror),
)


def report(checks):
    met = True
    for check in checks:
        for figure in check("--quick" in sys.argv):
            met &= figure.met
            print(
                f"{figure.name:68} {figure.worst:9.2g} {figure.unit:5} "
                f"target {figure.target:g}{'' if figure.met else '  MISSED'}"
            )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(report(CHECKS))
