"""Impacts at one instant, and with obstacles and the rim: the worst error of each kind.

The answers are closed forms, or come from the fine-stepped springs of support/elastic.py followed
by the slide of support/quadrature.py. A percentage is of the distance slid, or of 20 mm where that
is shorter, unless its line says otherwise. `--quick` takes a few of each kind of case.
"""

import cmath
import itertools
import math
import random
import sys
from dataclasses import replace

import numpy as np

from benchmarks.physics_accuracy import YEN, Figure, report, some
from sandbox.model import limits
from sandbox.model.gesture import Drag, Flick, Push
from sandbox.model.table import Obstacle, Table
from sandbox.physics.perform import perform, settle
from support import elastic, quadrature
from support.coins import heads, position_of, scattered
from support.quadrature import G
from support.slides import moving, wide_table


def row(values, gap=0.0, **sizes):
    coins = [replace(heads(str(i), value, 0, 0), **sizes) for i, value in enumerate(values)]
    for i in range(1, len(coins)):
        coins[i] = replace(coins[i], x=coins[i - 1].x + coins[i - 1].radius + coins[i].radius + gap)
    return coins


def triangle(rows, value=10):
    """Touching coins, with the apex at the origin and pointing along -x."""
    d = heads("", value, 0, 0).diameter
    places = [
        (i * d * math.sqrt(3) / 2, (j - i / 2) * d) for i in range(rows) for j in range(i + 1)
    ]
    return [heads(f"t{n}", value, *place) for n, place in enumerate(places)]


def turned(coin, angle):
    turn = cmath.rect(1, angle)
    place, velocity = complex(coin.x, coin.y) * turn, complex(coin.vx, coin.vy) * turn
    return replace(coin, x=place.real, y=place.imag, vx=velocity.real, vy=velocity.imag)


def at_the_notch(striker, targets, speed):
    """A striker that is just meeting two touching coins, dead centre."""
    r = heads("", targets, 0, 0).radius
    coin = heads("s", striker, 0, 0)
    coin = replace(coin, x=-math.sqrt((coin.radius + r) ** 2 - r * r), vx=speed)
    return [coin, heads("up", targets, 0, r), heads("down", targets, 0, -r)]


def error_after(coins, table, exact):
    """The worst percentage by which the coins stop away from where those of `exact` would."""
    got = settle(position_of(*coins, table=table)).settled.coins
    ends = [quadrature.slide(c, table.surface)[0] if c.moving else c for c in exact]
    return max(
        100 * math.dist(one.centre, end.centre) / max(20, math.dist(start.centre, end.centre))
        for start, one, end in zip(coins, got, ends, strict=True)
    )


def one_into_two(quick):
    closed = springs = 0.0
    cases = itertools.product(((10, 10), (1, 500), (500, 1), (5, 100)), (600, 1500), (0.5, 0.8, 1))
    for values, speed, e in some(cases, quick, 3):
        s, up, down = coins = at_the_notch(*values, speed)
        cos, sin = -s.x / (s.radius + up.radius), up.y / (s.radius + up.radius)
        impulse = (1 + e) * speed * cos / (1 / up.mass + 2 * cos**2 / s.mass)
        away = impulse / up.mass
        exact = [moving(s, speed - 2 * impulse * cos / s.mass)]
        exact += [moving(up, away * cos, away * sin), moving(down, away * cos, -away * sin)]
        closed = max(closed, error_after(coins, wide_table(restitution=e, coin_friction=0), exact))
        for rub in (0, 0.2):
            table = wide_table(restitution=e, coin_friction=rub)
            springs = max(springs, error_after(coins, table, elastic.impact(coins, table.surface)))
    return [
        Figure("one into two: against the closed form", closed, 2, "%"),
        Figure("one into two, with rim friction too: against springs", springs, 2, "%"),
    ]


def rows(quick):
    closed = springs = 0.0
    for count, speed in some(itertools.product((3, 5, 12, 30), (600, 1500, 4000)), quick, 4):
        first, *others, last = row([10] * count)
        coins, exact = [moving(first, speed), *others, last], [first, *others, moving(last, speed)]
        closed = max(closed, error_after(coins, wide_table(restitution=1), exact))
    for count, e in [(4, 0.8)] if quick else itertools.product((3, 5, 12, 30), (0.5, 0.8, 0.95)):
        table = wide_table(restitution=e)
        spaced, touching = (
            [moving(c[0], 1500), *c[1:]] for c in (row([10] * count, gap) for gap in (0.02, 0))
        )
        after = zip(touching, elastic.impact(spaced, table.surface), strict=True)
        springs = max(springs, error_after(touching, table, [moving(c, a.vx) for c, a in after]))
    return [
        Figure("a row of 3 to 30, elastic: against Newton's cradle", closed, 2, "%"),
        Figure("a row of 3 to 30: against springs with hairline gaps", springs, 2, "%"),
    ]


def dead_rows(quick):
    rng, worst = random.Random(2), 0.0
    for _ in range(10 if quick else 200):
        first, *others = row(rng.choices(YEN, k=rng.randint(3, 30)))
        speed, mass = rng.uniform(2000, 4000), first.mass + sum(coin.mass for coin in others)
        start = position_of(moving(first, speed), *others, table=wide_table(restitution=0))
        exact = (first.mass * speed / mass) ** 2 / (2 * 0.25 * G)
        worst = max(worst, 100 * np.abs(settle(start).strays / exact - 1).max())
    return [Figure("a mixed row of 3 to 30, no restitution: of the slide itself", worst, 2, "%")]


def triangles(quick):
    rng, worst = random.Random(3), 0.0
    cases = itertools.product((1, 10, 500), (500, 1500, 4000), (0, 0.5, 0.8, 1), (0, 0.2), (0, 0.7))
    for value, speed, e, rub, angle in some(cases, quick, 10):
        coins = [turned(c, angle) for c in (heads("s", value, -40, 0), *triangle(4))]
        rng.shuffle(coins)
        start = position_of(*coins, table=wide_table(restitution=e, coin_friction=rub))
        ends = [turned(c, -angle) for c in perform(start, Flick("s", speed, angle)).settled.coins]
        for end in ends:
            worst = max(worst, min(math.dist((end.x, -end.y), other.centre) for other in ends))
    return [Figure("a triangle of ten, struck dead centre: off symmetry by", worst, 0.5, "mm")]


def clustered(rng):
    """Twelve yen, most of them laid against one or two others as a game leaves them."""
    coins, gap = [], rng.choice((0, 0.01))
    for number, value in enumerate(YEN * 2):
        coin = heads(str(number), value, 0, 0)
        while any(coin.gap(other) < gap - 1e-9 for other in coins):
            one, other = rng.choice(coins), rng.choice(coins)
            near, far = (c.radius + coin.radius + gap for c in (one, other))
            apart = complex(other.x - one.x, other.y - one.y)
            offset = cmath.rect(near + rng.choice((0, 0, 15)), rng.uniform(0, math.tau))
            if 0 < abs(apart) < near + far:
                turn = math.acos((near**2 + abs(apart) ** 2 - far**2) / (2 * near * abs(apart)))
                offset = cmath.rect(near, cmath.phase(apart) + turn)
            coin = coin.moved_to((one.x + offset.real, one.y + offset.imag))
        coins.append(coin)
    return coins


def order(quick):
    rng, count, apart = random.Random(4), 40 if quick else 1000, 0
    for number in range(count):
        coins = clustered(rng)
        angle = rng.uniform(0, math.tau)
        ends = [cmath.rect(110, angle), cmath.rect(rng.uniform(0, 40), rng.uniform(0, math.tau))]
        gesture = Push([(end.real, end.imag) for end in ends], 200, careful=number % 4 == 1)
        if number % 2 == 0:
            gesture = Flick(rng.choice(coins).id, rng.uniform(200, 2000), angle, rng.uniform(-1, 1))
        table = Table(3000, 3000)
        one = perform(position_of(*coins, table=table), gesture).settled
        other = perform(position_of(*rng.sample(coins, 12), table=table), gesture).settled
        apart += max(math.dist(c.centre, other.coin(c.id).centre) for c in one.coins) > 0.5
    name = f"{count:,} flicks and pushes, coins in another order: over 0.5 mm apart"
    return [Figure(name, 100 * apart / count, 1, "%")]


def deepest_overlap(position, states):
    """Between two coins, or a coin and an obstacle or the rim, in any frame."""
    table, radii = position.table, np.array([coin.radius for coin in position.coins])
    places = states[..., 0] + 1j * states[..., 1]
    a, b = np.triu_indices(len(radii), 1)
    depths = [radii[a] + radii[b] - abs(places[:, a] - places[:, b])]
    depths += [o.radius + radii - abs(places - complex(*o.centre)) for o in table.obstacles]
    if table.has_rim:
        depths += [abs(states[..., :2]) + radii[:, None] - (table.width / 2, table.height / 2)]
    return max(depth.max(initial=0) for depth in depths)


def crowds(quick):
    """Rows, triangles and clusters struck inside a rim, among obstacles."""
    rng, rise, overlap = random.Random(5), 0.0, 0.0
    for number in range(24 if quick else 600):
        crowd = (row(rng.choices(YEN, k=20)), triangle(4), clustered(rng))[number % 3]
        things = [Obstacle("cup", 60, 220, 70, rng.random()), Obstacle("peg", -150, -90, 4, 1)]
        e, rub = rng.choice((0, 0.1, 0.5, 0.8, 1, rng.random())), rng.choice((0, 0.2, 1))
        surface = wide_table(rng.choice((0.25, 1)), restitution=e, coin_friction=rub).surface
        table = Table(1100, 600, surface, "rim", rng.choice((0, 0.5, 0.9)), things)
        striker = heads("s", rng.choice(YEN), -160, rng.choice((0, rng.uniform(-15, 15))))
        start = position_of(moving(striker, rng.uniform(1000, 10_000)), *crowd, table=table)
        states = settle(start, motion=True).motion.states
        energies = quadrature.energy(start.coins, states)
        rise = max(rise, np.diff(energies).max() / energies[0])
        overlap = max(overlap, deepest_overlap(start, states))
    return [
        Figure("crowds: largest rise of energy in a step, as a share", rise, 1e-12, ""),
        Figure("crowds: deepest overlap, at up to 10 m/s", overlap, 0.3, "mm"),
    ]


def unequal_masses(quick):
    """A table that did not settle would raise an error."""
    rng, swapped = random.Random(6), 0
    for number in range(8 if quick else 200):
        masses = [limits.MAX_MASS, *rng.choices((limits.MIN_MASS, limits.MAX_MASS), k=12)]
        coins = [replace(c, mass=m) for c, m in zip(row([10] * 13), masses, strict=True)]
        coins[0] = replace(coins[0], x=-30)
        start = position_of(*coins, table=wide_table(restitution=rng.choice((0, 0.5, 0.8, 1))))
        shove = Drag("0", ((20, 0),), rng.uniform(100, 1000), careful=False)
        trace = perform(start, shove if number % 2 else Flick("0", 1000, 0), motion=True)
        trace.settled.check(refereed=False)
        swapped += bool((np.diff(trace.motion.states[..., 0]) <= 0).any())
    return [
        Figure("rows of 0.1 g and 1 kg, flicked and shoved: lose their order", swapped, 0, "rows")
    ]


def banks(quick):
    worst = 0.0
    cases = itertools.product(
        (1, 5, 500), (500, 1500, 4000), (0, 0.4, -0.9), (0, 0.5, 1), (2, 120, None)
    )
    for value, speed, aim, e, diameter in some(cases, quick, 12):
        normal, run = cmath.rect(1, math.asin(aim)), 37.0
        coin = heads("a", value, 0, 0)
        there = complex(5000 - coin.radius if diameter is None else 0, 0)
        place = there - run * normal
        table = replace(wide_table(1.0 if speed > 2000 else 0.25), edge="rim", edge_restitution=e)
        if diameter is not None:
            peg = Obstacle("peg", coin.radius + diameter / 2, 0, diameter, e)
            table = replace(table, edge_restitution=0.1, obstacles=[peg])
        start = position_of(coin.moved_to((place.real, place.imag)), table=table)
        got = perform(start, Flick("a", speed, math.asin(aim))).settled.coins[0]
        v = normal * math.sqrt(speed**2 - 2 * table.surface.friction * G * run)
        sticking = abs(v.imag) / (1 + coin.mass * coin.radius**2 / coin.moment)
        rub = math.copysign(min(sticking, table.surface.coin_friction * (1 + e) * v.real), v.imag)
        spin = -rub * coin.mass * coin.radius / coin.moment
        after = moving(coin.moved_to((there.real, 0)), -e * v.real, v.imag - rub, spin)
        exact = quadrature.slide(after, table.surface)[0] if after.moving else after
        slid = math.dist(after.centre, exact.centre)
        worst = max(worst, 100 * math.dist(got.centre, exact.centre) / max(20, slid))
    rng, missed = random.Random(7), 0
    for _ in range(30 if quick else 1000):
        peg = Obstacle("peg", rng.uniform(-100, 100), 11 - rng.uniform(0.005, 1), 2, 0.8)
        start = position_of(heads("a", 1, -150, 0), table=Table(obstacles=[peg]))
        missed += not perform(start, Flick("a", rng.uniform(2000, 10_000), 0)).impacts
    return [
        Figure("off an obstacle or the rim: against the closed form", worst, 2, "%"),
        Figure("grazes of a 2 mm peg, at 2 to 10 m/s: missed", missed, 0, "hits"),
    ]


def forcing(quick):
    """A rough finger drives a coin at a gate that is too narrow, and a crowd into the rim."""
    rng, through, overlap = random.Random(8), 0, 0.0
    for number in range(12 if quick else 300):
        coin, size = heads("a", rng.choice(YEN), -60, 0), rng.choice((2, 10, 70))
        y = coin.radius + size / 2 - rng.choice((0.1, 0.3, 2))
        gate = [Obstacle("peg", 0, side * y, size, rng.random()) for side in (-1, 1)]
        speed, end = rng.choice((100, 1000, 10_000)), (40, rng.choice((0, rng.uniform(-1, 1))))
        drag, push = Drag("a", [end], speed, False), Push([(-90, 0), end], speed, False)
        trace = perform(position_of(coin, table=Table(obstacles=gate)), (drag, push)[number % 2])
        through += bool(((trace.path[:, 0] > 0) & (abs(trace.path[:, 1]) < y)).any())
        start = scattered(8, table=Table(110, 90, edge="rim")).position(number)
        far = cmath.rect(90, rng.uniform(0, math.tau))
        trace = perform(
            start, Drag("1", [(far.real, far.imag)], max(speed, 400), False), motion=True
        )
        trace.settled.check(refereed=False)
        overlap = max(overlap, deepest_overlap(start, trace.motion.states))
    return [
        Figure("forced at a gate 0.2 to 4 mm too narrow: gets through", through, 0, "times"),
        Figure("a crowd forced into the rim: deepest overlap", overlap, 0.3, "mm"),
    ]


CHECKS = (one_into_two, rows, dead_rows, triangles, order, crowds, unequal_masses, banks, forcing)

if __name__ == "__main__":
    sys.exit(report(CHECKS))
