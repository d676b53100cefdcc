"""Single hits whose outcome is known with no engine, many of them aimed at the ends of steps."""

import cmath
import math
from dataclasses import dataclass, replace

from sandbox.model.table import Edge, Obstacle
from sandbox.model.tolerances import STEP
from support import quadrature
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import moving, wide_table

YEN = (1, 5, 10, 50, 100, 500)
TARGETS = ("coin", "coin", "cup", "rim")
_IMMOVABLE = 1e15  # g
_FURTHEST = 4000.0  # mm
# mm short of the end of a step: on it, and round the gaps at which the engine changes its ways
_SHORT_BY = (0.0, 1e-12, 1e-9, 1e-6, 0.0005, 0.001, 0.0019, 0.002, 0.0021, 0.05)


@dataclass(frozen=True)
class Hit:
    """A coin slides `run` mm along +x from `speed`, and meets its target at `slant` (a sine)."""

    target: str
    speed: float
    run: float
    slant: float = 0.0
    values: tuple[int, int] = (10, 10)
    friction: float = 0.25
    restitution: float = 0.8
    coin_friction: float = 0.0

    @property
    def _normal(self):
        return complex(math.sqrt(1 - self.slant**2), self.slant)

    @property
    def arrival(self):
        return math.sqrt(max(0.0, self.speed**2 - 2 * self.friction * G * self.run))

    def position(self):
        table = wide_table(
            self.friction, restitution=self.restitution, coin_friction=self.coin_friction
        )
        striker = moving(heads("a", self.values[0], -self.run, 0), self.speed)
        if self.target == "rim":
            table = replace(table, edge=Edge.RIM, edge_restitution=self.restitution)
            heading = self._normal.conjugate()
            start = table.width / 2 - striker.radius - self.run * heading
            velocity = self.speed * heading
            striker = moving(striker.moved_to((start.real, start.imag)), *_pair(velocity))
            return position_of(striker, table=table)
        if self.target == "cup":
            cup = replace(Obstacle.usual("cup", 0, 0), restitution=self.restitution)
            x, y = _pair((striker.radius + cup.radius) * self._normal)
            return position_of(striker, table=replace(table, obstacles=(replace(cup, x=x, y=y),)))
        other = heads("b", self.values[1], 0, 0)
        place = _pair((striker.radius + other.radius) * self._normal)
        return position_of(striker, other.moved_to(place), table=table)

    def just_after(self):
        """The coins as they leave the hit, by the closed form."""
        start = self.position()
        striker, surface = start.coins[0], start.table.surface
        heading = complex(striker.vx, striker.vy) / self.speed
        place = complex(*striker.centre) + self.run * heading
        arriving = moving(striker.moved_to(_pair(place)), *_pair(self.arrival * heading))
        if self.target == "coin":
            return quadrature.collide(arriving, start.coins[1], surface)
        x, y = _pair(place + 2 * striker.radius * self._normal * heading)
        wall = _Wall(x, y, striker.radius)
        return quadrature.collide(arriving, wall, surface)[:1]

    def may_fall(self):
        """Whether a coin would slide most of the way to the table's edge."""
        fastest = max(coin.speed for coin in self.just_after())
        return 0 < 2 * self.friction * G * _FURTHEST < fastest**2

    def meets_again(self):
        """Whether the striker, with no spin, comes near the coin that it struck a second time."""
        coins, braking = self.just_after(), self.friction * G
        if len(coins) == 1 or not braking or not self.slant:
            return False
        longest = max(coin.speed for coin in coins) / braking
        for time in (longest * k / 200 for k in range(1, 201)):
            one, other = (_slid(coin, braking, time) for coin in coins)
            if abs(one - other) < coins[0].radius + coins[1].radius:
                return True
        return False


@dataclass(frozen=True)
class _Wall:
    x: float
    y: float
    radius: float
    mass: float = _IMMOVABLE
    hole: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    spin: float = 0.0


def _pair(number):
    return number.real, number.imag


def _slid(coin, braking, time):
    time = min(time, coin.speed / braking)
    way = coin.speed * time - braking * time**2 / 2
    return complex(*coin.centre) + cmath.rect(way, math.atan2(coin.vy, coin.vx))


def run_in(steps, speed, friction):
    """How far a coin slides in so many steps."""
    return speed * steps * STEP - friction * G * (steps * STEP) ** 2 / 2


def random_hit(rng):
    """A third are typed as a teacher would, a third end a step at contact, and the rest are any."""
    while True:
        kind, friction = rng.randrange(3), rng.choice((0, 0, 0.1, 0.2, 0.25, 0.25, 0.5, 1.0))
        speed, slant = math.exp(rng.uniform(math.log(5), math.log(3000))), 0.0
        if kind == 0:
            speed, run = (
                50.0 * rng.randint(1, 40),
                rng.choice((0.25, 0.5, 1, 5)) * rng.randint(0, 20),
            )
            slant = rng.choice((0, 0, 0.5, 0.6, 0.8))
        elif kind == 1:
            steps = rng.randint(1, 30)
            if friction * G * steps * STEP > speed:
                continue
            run = run_in(steps, speed, friction) + rng.choice((1, 1, -1)) * rng.choice(_SHORT_BY)
        else:
            run = rng.uniform(0, min(100, speed / 10))
        if kind:
            slant = rng.choice((0, rng.uniform(-1, 1), 1 - 10 ** rng.uniform(-6, -2)))
        target, values = rng.choice(TARGETS), (rng.choice(YEN), rng.choice(YEN))
        restitution = rng.choice((0.3, 0.5, 0.8, 0.8, 1.0))
        rough = 0.2 if not slant or not friction or rng.random() < 0.05 else 0.0
        hit = Hit(target, speed, run, slant, values, friction, restitution, rough)
        if run >= 0 and hit.arrival > 1 and not (hit.meets_again() or hit.may_fall()):
            return hit
