"""Patches and slopes against closed forms and an independent quadrature: the worst errors.

A percentage is of the way that the coin went, or of 4 mm where that is shorter (20 mm after an
impact). A turn is measured at the rim. `--quick` takes a few cases of each kind, and `--seed N`
draws others.
"""

import cmath
import math
import random
import sys
from dataclasses import replace

import numpy as np

from benchmarks.physics_accuracy import YEN, Figure, percent, report
from sandbox import Contact, Patch, Surface, Table, World
from sandbox.physics.perform import settle
from support import quadrature
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import melee, moving, row_of, wide_table

SEED = int(sys.argv[sys.argv.index("--seed") + 1]) if "--seed" in sys.argv else 0
AFTER_IMPACT = 0.1  # mm: the floor of `percent` that stands for 20 mm


def draws(name, count):
    return [random.Random(f"{name} {SEED} {number}") for number in range(count)]


def surface_of(friction):
    return Surface().with_friction(friction)


def any_table(rng, friction=None, **keys):
    table = wide_table(friction or rng.uniform(0.15, 0.5), contact=rng.choice(list(Contact)))
    return replace(table, **keys)


def tilted(table, rng, most=0.8):
    """With a slope on which a moving coin still stops."""
    slope = math.degrees(math.atan(rng.uniform(0.05, most) * table.surface.friction))
    return replace(table, slope=slope, slope_direction=rng.uniform(-180, 180))


def thrown(rng, velocity, spin=0.0):
    return moving(heads("a", rng.choice(YEN), 0, 0), velocity.real, velocity.imag, spin)


def stop_of(coin, table):
    return settle(position_of(coin, table=table)).settled.coins[0]


def straight_across_patches(quick):
    """A coin that clears a strip has lost what a point would: 2µg times the strip's width."""
    worst = 0.0
    for rng in draws("strips", 20 if quick else 400):
        table, heading, patches = any_table(rng), rng.uniform(-180, 180), []
        way, reached, lost = cmath.rect(1, math.radians(heading)), 14.0, 0.0
        for _ in range(rng.randint(1, 3)):
            width, friction = rng.choice((1, 5, rng.uniform(10, 100))), rng.uniform(0.02, 1)
            middle = way * (reached + width / 2)
            patches.append(
                Patch(surface_of(friction), middle.real, middle.imag, width, 90, heading)
            )
            reached += width + rng.choice((0, rng.uniform(0, 30)))
            lost += (friction - table.surface.friction) * width
        exact = reached + rng.choice((14, rng.uniform(14, 900)))
        speed = math.sqrt(2 * G * (table.surface.friction * exact + lost))
        stop = stop_of(thrown(rng, speed * way), replace(table, patches=patches))
        worst = max(worst, percent(complex(*stop.centre) - exact * way, exact))
    return [Figure("straight across patches: where it stops", worst, 0.5, "%")]


def up_and_down(quick):
    stops = runs = 0.0
    for rng in draws("up and down", 20 if quick else 400):
        table, speed = tilted(any_table(rng), rng, 0.95), rng.uniform(50, 800)
        pull, sign = quadrature.downhill(table), rng.choice((-1, 1))
        down, braking = (
            pull / abs(pull),
            table.surface.braking * math.cos(math.radians(table.slope)),
        )
        exact = sign * down * speed**2 / (2 * (braking - sign * abs(pull)))
        stop = stop_of(thrown(rng, sign * speed * down), table)
        stops = max(stops, percent(complex(*stop.centre) - exact, exact))
        # On a slope too steep to hold it, a coin goes up, turns and runs down.
        table, speed = replace(table, slope=rng.uniform(32, 70)), rng.choice((0, speed))
        pull = abs(quadrature.downhill(table))
        braking = table.surface.braking * math.cos(math.radians(table.slope))
        rising = speed / (pull + braking)
        up, back = speed * rising / 2, (pull - braking) * (0.5 - rising) ** 2 / 2
        world = World(position_of(thrown(rng, -speed * down), table=table))
        world.step(0.5)
        place = complex(*world.position.coins[0].centre)
        runs = max(runs, percent(place - (back - up) * down, up + back))
    return [
        Figure("up or down a slope: where it stops", stops, 0.5, "%"),
        Figure("up a steep slope and back, or down from rest: after 0.5 s", runs, 0.5, "%"),
    ]


def errors_beside_quadrature(coin, table):
    """In the place where it stops, and in the angle that it has turned."""
    stop, (exact, way) = stop_of(coin, table), quadrature.glide(coin, table)
    turn = percent((stop.angle - exact.angle) * coin.radius, exact.angle * coin.radius)
    return percent(math.dist(stop.centre, exact.centre), way), turn


def across_a_slope(quick):
    plain, errors = 0.0, []
    for rng in draws("across", 20 if quick else 400):
        # With k the friction over the pull, v + v∥ and v - v∥ each fall by a known power.
        table, velocity = (
            tilted(any_table(rng), rng),
            cmath.rect(rng.uniform(100, 1200), rng.uniform(0, 7)),
        )
        pull = quadrature.downhill(table)
        k = table.surface.friction / math.tan(math.radians(table.slope))
        speed, local = abs(velocity), velocity * abs(pull) / pull
        more, less = (speed + local.real) ** 2, (speed - local.real) ** 2
        along = (more / (k - 1) - less / (k + 1)) / 8
        aside = local.imag * (2 * k * speed + local.real) / (4 * k * k - 1)
        exact = complex(along, aside) * pull / abs(pull) ** 2
        stop = stop_of(thrown(rng, velocity), table)
        plain = max(plain, percent(complex(*stop.centre) - exact, exact))
    for rng in draws("across with spin", 3 if quick else 60):
        velocity = cmath.rect(rng.choice((0, 1, 1, 1)) * rng.uniform(100, 1000), rng.uniform(0, 7))
        coin = thrown(rng, velocity, rng.choice((-1, 1)) * rng.uniform(10, 120))
        errors.append(errors_beside_quadrature(coin, tilted(any_table(rng), rng)))
    place, turn = np.max(errors, axis=0)
    return [
        Figure("across a slope, with no spin: where it stops", plain, 1, "%"),
        Figure("across a slope, with spin: where it stops", place, 1, "%"),
        Figure("the same: angle turned", turn, 1, "%"),
    ]


def any_patch(rng, x, y):
    """Its edge passes through (x, y), aslant to the x axis."""
    surface, size = surface_of(rng.choice((0.05, 0.12, 0.55, 0.9))), rng.uniform(60, 200)
    angle = rng.choice((-1, 1)) * rng.uniform(15, 70)
    centre = complex(x, y) + cmath.rect(size / 2, math.radians(angle))
    shape = rng.choice(
        [
            {"width": size, "height": 2 * size, "angle": angle},
            {"diameter": size},
            {"diameter": size, "inner_diameter": size - 24},
        ]
    )
    return Patch(surface, centre.real, centre.imag, **shape)


def aslant_over_an_edge(quick):
    errors = []
    for rng in draws("aslant", 3 if quick else 90):
        table = any_table(rng, 0.25, patches=[any_patch(rng, rng.uniform(15, 40), 0)])
        coin = thrown(rng, rng.uniform(450, 1000), rng.choice((0, 0, rng.uniform(-60, 60))))
        table = tilted(table, rng, 0.15) if rng.random() < 0.3 else table
        errors.append(errors_beside_quadrature(coin, table))
    place, turn = np.max(errors, axis=0)
    return [
        Figure("aslant over an edge: where it stops", place, 1, "%"),
        Figure("the same: angle turned", turn, 1, "%"),
    ]


def slip_angle(position, near):
    """Raise a live table until some coin has moved, from a degree below `near`."""
    world = World(position)
    for slope in np.arange(near - 1.003, near + 1, 0.01).tolist():
        world.tilt(slope)
        world.step(0.05)
        pairs = zip(position.coins, world.position.coins, strict=True)
        if any(math.dist(was.centre, now.centre) > 0.01 for was, now in pairs):
            return slope
    return math.inf


def starting_to_slip(quick):
    alone = row = propped = 0.0
    for rng in draws("slip", 2 if quick else 40):
        table = any_table(rng, rng.uniform(0.05, 1), slope_direction=rng.uniform(0, 360))
        static, coins = table.surface.static_friction, row_of(rng.randint(2, 6), rng.choice(YEN))
        exact = math.degrees(math.atan(static))
        alone = max(alone, abs(slip_angle(position_of(coins[0], table=table), exact) - exact))
        table = replace(table, slope_direction=rng.choice((0, 180, rng.uniform(0, 360))))
        row = max(row, abs(slip_angle(position_of(*coins, table=table), exact) - exact))
        # The lowest coin lies on a rough patch, and the others lean on it.
        rough = surface_of(table.surface.friction * rng.uniform(1.5, 3))
        patch = Patch(rough, 0, 0, coins[0].diameter, 50)
        table = replace(table, slope_direction=180, patches=[patch])
        exact = math.degrees(math.atan(static + (rough.static_friction - static) / len(coins)))
        propped = max(propped, abs(slip_angle(position_of(*coins, table=table), exact) - exact))
    return [
        Figure("the angle at which a coin slips", alone, 0.1, "°"),
        Figure("the same for a touching row", row, 0.1, "°"),
        Figure("the same for a row that leans on a coin on a rough patch", propped, 0.1, "°"),
    ]


def impact_error(rng, table):
    """A coin at (60, 0) is struck. None if the two might meet again, as the reference cannot."""
    target = heads("b", rng.choice(YEN), 60, 0)
    coin = thrown(
        rng, cmath.rect(rng.uniform(850, 1200), rng.uniform(-0.25, 0.25)), rng.uniform(-30, 30)
    )

    def depth(place):
        return coin.radius + target.radius - abs(place - 60)

    arrived = quadrature.glide(coin, table, depth)[0]
    trace = settle(position_of(coin, target, table=table))
    if abs(arrived.gap(target)) > 1e-3 or len(trace.impacts) > 1:
        return None
    errors = []
    for stop, struck in zip(
        trace.settled.coins, quadrature.collide(arrived, target, table.surface), strict=True
    ):
        exact, way = quadrature.glide(struck, table)
        errors.append(percent(math.dist(stop.centre, exact.centre), way, AFTER_IMPACT))
    return max(errors)


def impacts(quick):
    sloped, edged = [], []
    for rng in draws("impacts", 2 if quick else 50):
        sloped.append(impact_error(rng, tilted(any_table(rng, 0.25), rng, 0.6)))
        patch = any_patch(rng, rng.uniform(40, 65), 0)
        edged.append(impact_error(rng, any_table(rng, 0.25, patches=[patch])))
    return [
        Figure(name, max(each for each in errors if each is not None), 2, "%")
        for name, errors in (
            ("an impact on a slope: where both coins stop", sloped),
            ("an impact on a patch's edge: where both coins stop", edged),
        )
    ]


def energy(quick):
    """Crowds on any slope, which often end in a heap against the rim."""
    worst = 0.0
    for rng in draws("energy", 6 if quick else 300):
        surface = replace(surface_of(rng.uniform(0.05, 0.5)), restitution=rng.choice((0, 0.8, 1)))
        patches = [any_patch(rng, rng.uniform(-40, 0), 0) for _ in range(rng.randint(0, 3))]
        slope = rng.choice((0, rng.uniform(0, 10), rng.uniform(0, 50)))
        table = Table(300, 240, surface, "rim", 0.7, (), patches, slope, rng.uniform(0, 360))
        position = melee(rng.randrange(10**6), table, rng.randint(1, 14))
        states = settle(position, motion=True).motion.states
        total = quadrature.total_energy(position, states)
        worst = max(worst, np.diff(total).max() / (total[0] - total[-1]))
    return [Figure("total energy: its greatest rise, as a share of all lost", worst, 1e-9, "")]


CHECKS = (
    *(straight_across_patches, up_and_down, across_a_slope, aslant_over_an_edge),
    *(starting_to_slip, impacts, energy),
)

if __name__ == "__main__":
    sys.exit(report(CHECKS))
