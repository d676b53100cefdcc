"""What a test film shows: the camera, the table, the coins' true motion and the hand.

Nothing here or in `films.py` comes from the code under test. Lengths are in mm, z is up.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np

GRAVITY = 9806.65
# Diameter, thickness, hole, and the colours (BGR) of the ring and the middle.
SILVER, GOLD, COPPER = (200, 200, 198), (105, 185, 215), (70, 110, 180)
COINS = {
    "1 euro": (23.25, 2.33, 0, GOLD, SILVER),
    "2 euro": (25.75, 2.20, 0, SILVER, GOLD),
    "100 yen": (22.6, 1.7, 0, SILVER, SILVER),
    "50 yen": (21.0, 1.7, 4, SILVER, SILVER),
    "quarter": (24.26, 1.75, 0, SILVER, SILVER),
    "50p": (27.3, 1.78, 0, SILVER, SILVER),
    "10 yen": (23.5, 1.5, 0, COPPER, COPPER),
    "2p": (25.9, 2.03, 0, COPPER, COPPER),
}
PALE_COINS, COPPER_COINS = list(COINS)[:6], list(COINS)[6:]
HARD_KINDS = ("low contrast", "hard shadows", "rolling shutter", "steep")


@dataclass(frozen=True)
class Leg:
    """From `place` at `time`, a coin is pushed steadily for `push` mm, then slides `length`."""

    time: float
    place: np.ndarray
    way: np.ndarray
    length: float
    deceleration: float
    push: float = 0.0

    @property
    def speed(self):
        return math.sqrt(2 * self.deceleration * self.length)

    @property
    def release(self):
        return self.time + 2 * self.push / self.speed

    @property
    def stop(self):
        return self.release + self.speed / self.deceleration

    @property
    def end(self):
        return self.place + (self.push + self.length) * self.way

    def at(self, time):
        if time < self.release:
            gone = self.push * ((time - self.time) / (self.release - self.time)) ** 2
        else:
            gone = self.push + self.length - self.deceleration / 2 * max(self.stop - time, 0) ** 2
        return self.place + gone * self.way


@dataclass
class Piece:
    """A coin. Before `put_down`, a hand is carrying it in."""

    name: str
    place: np.ndarray
    legs: list[Leg] = field(default_factory=list)
    put_down: float = -math.inf

    def at(self, time):
        begun = [leg for leg in self.legs if leg.time < time]
        return begun[-1].at(time) if begun else self.place


@dataclass(frozen=True)
class Shoot:
    """The choices. `seed` decides the rest. Angles are in degrees, and times in seconds."""

    seed: int = 0
    friction: float = 0.25
    slope: float = 0.0  # downhill along the first slide. Paths stay straight
    restitution: float | None = None
    coin: str = "1 euro"
    striker: str | None = None  # if it is not the same coin
    cut: float | None = None  # between the striker's way and the line of centres
    run_up: float | None = None  # mm
    spinning: float = 1.0  # the share of the friction that slows the striker after the hit
    overshoot: float = 1.0  # times the target's slide: 2 takes it out of the picture
    table: str = "wood"
    size: tuple[int, int] = (1280, 720)
    coin_pixels: float = 62.0  # where it looks smallest
    tilt: float = 0.0
    heading: float = 10.0  # of the slide, from the picture's long side
    rate: float = 30.0
    exposure: float = 1 / 120
    readout: float = 0.0
    shake: float = 0.0  # pixels
    shadow: float = 0.6  # its reach in mm
    hard_shadow: bool = False
    card: bool = False
    others: int = 0
    flicks: int = 1
    put_down: bool = False
    variable_rate: bool = False
    slowed: int = 1
    tagged: bool = False
    tag: float | None = None  # the capture rate that Android states, if not the true one
    matrix: int | None = None  # the colour tag
    hevc: bool = False  # in 10 bits
    rotation: int = 0
    tail: float = 0.25


def ordinary(seed):
    rng = np.random.default_rng([1, seed])
    rate = rng.choice([30, 30, 60])
    slowed = 4 if rng.random() < 0.08 else 1
    return Shoot(
        seed=seed,
        friction=rng.uniform(0.15, 0.42),
        coin=str(rng.choice(PALE_COINS)),
        table=str(rng.choice(["wood", "wood", "stone", "cloth"])),
        size=(1920, 1080) if rng.random() < 0.12 else (1280, 720),
        coin_pixels=rng.uniform(60, 72),
        tilt=rng.uniform(0, 30),
        heading=rng.uniform(-20, 20) + rng.choice([0, 180]),
        rate=120 if slowed > 1 else rate,
        exposure=rng.uniform(0.1, 1) / (120 if slowed > 1 else rate),
        readout=rng.uniform(0, 0.8) / (120 if slowed > 1 else rate),
        shake=rng.choice([0, rng.uniform(1, 6)]),
        shadow=rng.uniform(0.3, 1.2),
        card=rng.random() < 0.2,
        others=rng.integers(0, 4),
        flicks=rng.choice([1, 1, 1, 1, 2, 3]) if slowed == 1 else 1,
        put_down=slowed == 1 and rng.random() < 0.25,
        variable_rate=slowed == 1 and rng.random() < 0.25,
        slowed=slowed,
        tagged=slowed > 1,
        hevc=rng.random() < 0.12,
        rotation=rng.choice([0, 0, 90, 180, 270]),
        tail=rng.uniform(0.12, 0.35),
    )


def plain(seed, **choices):
    """An ordinary film that is short and cheap to make."""
    short = {"flicks": 1, "put_down": False, "hevc": False, "size": (1280, 720), "card": False}
    shoot = ordinary(seed)
    if shoot.slowed > 1:
        shoot = replace(shoot, slowed=1, tagged=False, rate=30)
    return replace(shoot, **{**short, **choices})


def hard(seed, card=False):
    rng = np.random.default_rng([2, seed])
    choices = {
        "low contrast": {"coin": str(rng.choice(COPPER_COINS)), "table": "wood"},
        "hard shadows": {
            "table": "white",
            "hard_shadow": True,
            "shadow": rng.uniform(1.2, 3),
            "shake": 0,
        },
        "rolling shutter": {
            "rate": 30,
            "readout": rng.uniform(0.015, 0.03),
            "heading": rng.uniform(70, 110) + rng.choice([0, 180]),
        },
        "steep": {"tilt": 45, "coin_pixels": 45},
    }
    return plain(seed, card=card, **choices[HARD_KINDS[seed % len(HARD_KINDS)]])


def collision(seed):
    return plain(seed, restitution=np.random.default_rng([3, seed]).uniform(0.5, 0.92))


def unit(degrees):
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def _turn(axis, angle):
    """Rodrigues' formula."""
    x, y, z = axis
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


class Staging:
    """A shoot laid out: where the camera and everything stands, and when each thing moves."""

    def __init__(self, shoot):
        self.shoot, self.rng = shoot, np.random.default_rng([0, shoot.seed])
        rng, (width, height) = self.rng, shoot.size
        self.diameter = COINS[shoot.coin][0]
        focal = rng.uniform(0.68, 0.98) * width  # a 24 to 35 mm lens
        self._lens = np.array(
            [[focal, 0, width / 2 - 0.5], [0, focal, height / 2 - 0.5], [0, 0, 1]]
        )
        lean = _turn([*unit(rng.uniform(0, 360)), 0], math.radians(shoot.tilt))
        self._turn = lean @ np.diag([1, -1, -1])
        self.distance = focal * self.diameter / shoot.coin_pixels

        way = unit(shoot.heading)
        room = min(0.36 * width / max(abs(way[0]), 1e-9), 0.39 * height / max(abs(way[1]), 1e-9))
        reach = min(room, rng.uniform(75, 150) * shoot.coin_pixels / self.diameter)
        middle = np.array([width, height]) / 2
        aside = rng.uniform(-0.12, 0.12) * height * np.array([-way[1], way[0]])
        ends = [middle + aside - reach * way, middle + aside + reach * way]
        for _ in range(3):
            smallest = min(self.scale(self.on_table(end)) for end in ends)
            self.distance *= smallest * self.diameter / shoot.coin_pixels
        start, end = (self.on_table(each) for each in ends)

        self.touches = rng.random() < 0.5  # whether the finger waits against the coin
        first = rng.uniform(0.12, 0.25) + 0.75 * shoot.put_down
        if shoot.restitution is None:
            self.pieces = [self._flicked(start, end, first)]
        else:
            self.pieces = self._colliding(start, end, first)
        if shoot.put_down:
            self.pieces[0].put_down = 0.35
        legs = [leg for piece in self.pieces for leg in piece.legs]
        self.flicks = [leg for leg in legs if leg.push]
        if shoot.restitution is not None:  # the hit cuts the flick short
            legs[0] = replace(legs[0], length=math.dist(start, legs[1].place))
        self.seconds = max(leg.stop for leg in legs) + shoot.tail
        self._taken = [
            (leg.place + share * (leg.end - leg.place), 14)
            for leg in legs
            for share in np.linspace(0, 1, 25)
        ]
        self.card = (self._free_place(54), rng.uniform(0, 180)) if shoot.card else None
        for _ in range(shoot.others):
            self.pieces.append(Piece(str(rng.choice(list(COINS))), self._free_place(22)))

    def homography(self, z):
        """From (x, y) at the height z to pixels."""
        offset = self._turn[:, 2] * z + (0, 0, self.distance)
        return self._lens @ np.column_stack([self._turn[:, :2], offset])

    def pixels(self, points, z=0.0):
        lifted = np.asarray(points) @ self.homography(z)[:, :2].T + self.homography(z)[:, 2]
        return lifted[..., :2] / lifted[..., 2:]

    def depths(self, points, z):
        return np.asarray(points) @ self.homography(z)[2, :2] + self.homography(z)[2, 2]

    def on_table(self, pixel):
        x, y, w = np.linalg.solve(self.homography(0), [*pixel, 1])
        return np.array([x / w, y / w])

    def scale(self, place):
        """Pixels to a millimetre."""
        return math.sqrt(abs(np.linalg.det(self.pixels(place + np.eye(2)) - self.pixels(place))))

    def _flick(self, time, start, way, distance):
        push = self.rng.uniform(3, 15)
        shoot, slope = self.shoot, math.radians(self.shoot.slope)
        downhill = self.on_table(np.array(shoot.size) / 2 + 100 * unit(shoot.heading))
        fall = math.sin(slope) * (way @ downhill) / math.hypot(*downhill)
        slowing = (shoot.friction * math.cos(slope) - fall) * GRAVITY
        return Leg(time, start, way, distance - push, slowing, push)

    def _flicked(self, start, end, time):
        piece = Piece(self.shoot.coin, start)
        for _ in range(self.shoot.flicks):
            distance = math.dist(start, end)
            leg = self._flick(time, start, (end - start) / distance, distance)
            piece.legs.append(leg)
            time = leg.stop + self.rng.uniform(0.5, 0.7)
            start, end = (
                end,
                start + 0.15 * self.rng.random() * (end - start) + self.rng.normal(0, 8, 2),
            )
        return piece

    def _colliding(self, start, end, time):
        """Equal masses, with Coulomb friction between the rims."""
        rng, shoot, slowing = self.rng, self.shoot, self.shoot.friction * GRAVITY
        bearing = math.degrees(math.atan2(*(end - start)[::-1]))
        angle, run_up = rng.uniform(-32, 32), rng.uniform(40, 70)
        angle = angle if shoot.cut is None else shoot.cut
        run_up = shoot.run_up or run_up
        way, normal = unit(bearing - 0.6 * angle), unit(bearing + 0.4 * angle)
        striker = shoot.striker or shoot.coin
        hit = start + run_up * way
        target = hit + (self.diameter + COINS[striker][0]) / 2 * normal
        length = max(math.dist(start, end) - run_up - self.diameter, 90) * shoot.overshoot
        sent = math.sqrt(2 * slowing * length)
        speed = 2 * sent / (1 + shoot.restitution) / (way @ normal)
        slip = speed * (way - (way @ normal) * normal)
        grip = min(1 / 6, rng.uniform(0, 0.2) * sent / (math.hypot(*slip) + 1e-9))
        impulse = sent * normal + grip * slip
        first = self._flick(time, start, way, run_up + speed**2 / (2 * slowing))
        moment = first.stop - speed / slowing

        def away(place, velocity, slowing):
            size = math.hypot(*velocity)
            return Leg(moment, place, velocity / size, size**2 / (2 * slowing), slowing)

        return [
            Piece(
                striker, start, [first, away(hit, speed * way - impulse, shoot.spinning * slowing)]
            ),
            Piece(shoot.coin, target, [away(target, impulse, slowing)]),
        ]

    def _free_place(self, radius):
        """In view, and as clear of the slides and of other things as can be found."""
        best, most = None, -math.inf
        for _ in range(300):
            place = self.on_table(self.rng.uniform(0.05, 0.95, 2) * self.shoot.size)
            ring = self.pixels(place + radius * np.array([unit(45 * k) for k in range(8)]))
            outside = max(-ring.min(), (ring - self.shoot.size).max()) / self.scale(place)
            room = min(
                -outside, *(math.dist(place, at) - size - radius for at, size in self._taken)
            )
            if room > most:
                best, most = place, room
            if most > 0:
                break
        self._taken.append((best, radius))
        return best

    def finger(self, time):
        """Its tip, the way that it points and its height."""
        piece, radius = self.pieces[0], self.diameter / 2
        leg = min(self.flicks, key=lambda leg: abs(time - leg.time - 0.1))
        gap = 0.0 if self.touches else 6.0
        if leg is self.flicks[0] and time < piece.put_down + 0.25:
            # It comes in over the coin, lets go, and draws back to flick.
            back = np.clip((time - piece.put_down) / 0.25, 0, 1)
            return (
                self.carried(piece, time) + (3 - back * (3 + radius + gap)) * leg.way,
                leg.way,
                12 - 6 * back,
            )
        if time < leg.time:
            early = leg.time - time
            coming = 0 if leg is self.flicks[0] else 2500 * max(early - 0.12, 0) ** 2
            gone = -gap * min(early / 0.02, 1) - coming
        elif time < leg.release:
            gone = (leg.at(time) - leg.place) @ leg.way
        else:
            late = time - leg.release
            gone = (
                leg.push
                + 12 * (1 - math.exp(-late * leg.speed / 14))
                - 700 * max(late - 0.12, 0) ** 2
            )
        return leg.place + (gone - radius) * leg.way, leg.way, 6.0

    def carried(self, piece, time):
        early = max(piece.put_down - time, 0)
        return piece.at(time) - 1800 * early**2 * self.flicks[0].way
