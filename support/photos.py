"""Photos of coins with known places, by tracing a ray through each pixel.

It shares no code with the scanner. Coins are cylinders with a raised rim and a mottled design;
the picture has shadows, uneven light, a cast of colour, blur, noise and JPEG's losses.
"""

import io
import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from PIL import ExifTags, Image, ImageFilter

from sandbox.model.coin import Face
from sandbox.model.currency import load_currency

COPPER, GOLD, SILVER, WHITE = (176, 122, 88), (196, 165, 102), (176, 166, 150), (212, 211, 208)
# The ring's metal and the core's.
METALS = {
    "euro": {1: COPPER, 2: COPPER, 5: COPPER, 10: GOLD, 20: GOLD, 50: GOLD},
    "usd": {1: COPPER, 100: GOLD},
    "gbp": {1: COPPER, 2: COPPER},
    "yen": {1: WHITE, 5: GOLD, 10: COPPER, 500: (190, 168, 126)},
}
TWO_METALS = {
    ("euro", 100): (GOLD, SILVER),
    ("euro", 200): (SILVER, GOLD),
    ("gbp", 100): (GOLD, SILVER),
    ("gbp", 200): (GOLD, SILVER),
}
TABLES = {
    "paper": (232, 230, 224),
    "slate": (44, 48, 54),
    "baize": (44, 104, 70),
    "wood": (128, 88, 58),
}
LIGHTS = {
    "white": (1, 1, 1),
    "blue": (0.5, 0.78, 1.1),
    "warm": (1.1, 0.8, 0.42),
    "green": (0.6, 1.05, 0.6),
}
SKY = np.array([0.45, 0.72, 0.95])  # what a bright coin mirrors by a window
TARNISH = 0.6 * np.array(SILVER) / COPPER  # which turns copper a dark grey


@dataclass
class Shot:
    """`pixels` are where the centres of the coins' tops lie in the picture."""

    image: Image.Image
    coins: list
    pixels: np.ndarray
    lens: int

    def cropped(self, margin=110):
        """Cut to the coins and `margin` pixels round their centres. The lens's tag stays."""
        low = np.maximum(self.pixels.min(axis=0) - margin, 0).astype(int)
        high = np.minimum(self.pixels.max(axis=0) + margin, self.image.size).astype(int)
        box = (*low.tolist(), *high.tolist())
        return replace(self, image=self.image.crop(box), pixels=self.pixels - low)

    def jpeg(self, *, state_lens=True):
        tags = Image.Exif()
        if state_lens:
            tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = self.lens
        file = io.BytesIO()
        self.image.save(file, "JPEG", quality=88, exif=tags)
        return file.getvalue()


def game_position(seed, currency="euro", count=12, reach=(95, 65), joined=0.6):
    """Coins within `reach` of the middle, about the share `joined` against an opposite face."""
    rng = np.random.default_rng(seed)
    money = load_currency(currency)
    values = money.values[:4] if currency == "usd" else money.values
    coins = []
    while len(coins) < count:
        face = rng.choice(["heads", "tails"])
        coin = money.mint(str(len(coins)), int(rng.choice(values)), Face(face))
        centre, neighbour = rng.uniform(-1, 1, 2) * reach, None
        if coins and rng.random() < joined:
            neighbour, angle = coins[rng.integers(len(coins))], rng.uniform(0, math.tau)
            apart = coin.radius + neighbour.radius + 0.01
            centre = neighbour.centre + apart * np.array([math.cos(angle), math.sin(angle)])
            coin = coin.flipped() if coin.face is neighbour.face else coin
        coin = coin.moved_to(tuple(centre.tolist()))
        clear = all(other is neighbour or coin.gap(other) > 2.5 for other in coins)
        if clear and (abs(centre) <= reach).all():
            coins.append(coin)
    return coins


def photograph(
    coins,
    seed=0,
    tilt=0.0,
    table="paper",
    size=(1600, 1200),
    field=320,
    shadow=0.4,
    *,
    light="white",
    tints=None,
):
    """`field` is the mm across the picture's middle, and `shadow` the most that one is long for
    each mm of a coin's thickness. The camera leans by `tilt` degrees in a random direction.

    `tints` multiplies the colours of the coins with these ids, as tarnish or a mirrored sky does.
    """
    rng = np.random.default_rng(seed)
    lens = int(rng.integers(24, 34))
    focal = lens * math.hypot(*size) / math.hypot(36, 24)
    lean, bearing, roll = math.radians(tilt), rng.uniform(0, math.tau), rng.uniform(-0.1, 0.1)
    back = np.array([math.cos(bearing), math.sin(bearing), 0]) * math.sin(lean)
    back[2] = math.cos(lean)
    right = np.cross([math.sin(roll), math.cos(roll), 0], back)
    right /= np.linalg.norm(right)
    down = np.cross(right, back)
    eye = back * focal * field / size[0]

    def project(points):
        rays = np.asarray(points) - eye
        flat = np.stack([rays @ right, rays @ down], axis=-1)
        return focal * flat / (rays @ -back)[..., None] + np.array(size) / 2

    u = (np.arange(size[0], dtype="f4") + 0.5 - size[0] / 2)[None, :]
    v = (np.arange(size[1], dtype="f4") + 0.5 - size[1] / 2)[:, None]
    rx, ry, rz = (
        u * float(right[i]) + v * float(down[i]) - float(focal * back[i]) for i in range(3)
    )
    slope_x, slope_y = rx / -rz, ry / -rz

    def hit(height, window=np.s_[:, :]):
        drop = float(eye[2] - height)
        return float(eye[0]) + drop * slope_x[window], float(eye[1]) + drop * slope_y[window]

    def window_of(coin):
        x, y = project([coin.x, coin.y, 0])
        half = 1.7 * coin.radius * focal / np.linalg.norm(eye - (coin.x, coin.y, 0)) + 4
        return np.s_[
            max(0, int(y - half)) : max(0, int(y + half)),
            max(0, int(x - half)) : max(0, int(x + half)),
        ]

    x, y = hit(0)
    grain = 0.09 if table == "wood" else 0.01
    shade = 1 + grain * np.sin(y * 1.1 + 2 * np.sin(x / 37) + 3 * np.sin(y / 5.3))
    angle = rng.uniform(0, math.tau)
    fall = shadow * rng.uniform(0.5, 1) * np.array([math.cos(angle), math.sin(angle)])
    for coin in coins:
        window, (dx, dy) = window_of(coin), fall * _thickness(coin)
        out = np.hypot(x[window] - coin.x - dx, y[window] - coin.y - dy) - coin.radius
        shade[window] *= 1 - 0.45 * np.clip(0.5 - out / 0.9, 0, 1)
    picture = shade[..., None] * np.array(TABLES[table], "f4")

    for coin in sorted(coins, key=lambda coin: -math.dist(coin.centre, eye[:2])):
        window = window_of(coin)
        pixel = np.linalg.norm(eye - (coin.x, coin.y, 0)) / focal  # mm
        layers = [hit(height, window) for height in np.linspace(0, _thickness(coin), 6)]
        offsets = [(x - coin.x) + 1j * (y - coin.y) for x, y in layers]
        _paint(picture[window], coin, offsets, pixel, rng, (tints or {}).get(coin.id, 1))

    uneven = 1 + rng.uniform(-0.15, 0.15) * u / size[0] + rng.uniform(-0.15, 0.15) * v / size[1]
    picture *= uneven[..., None] * (rng.uniform(0.95, 1.04, 3) * LIGHTS[light]).astype("f4")
    picture += 3 * rng.standard_normal(picture.shape[:2], "f4")[..., None]
    image = Image.fromarray(picture.clip(0, 255).astype("u1"))
    image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.0)))
    tops = np.array([(coin.x, coin.y, _thickness(coin)) for coin in coins]).reshape(-1, 3)
    return Shot(image, list(coins), project(tops), lens)


@cache
def row_of_three():
    """A small photo: €1, 20c and 5c touch from left to right, with €2 above and 2c below."""
    places = {100: (-22.76, 0), 20: (0, 0), 5: (21.76, 0), 200: (-5, 36), 2: (10, -36)}
    mint = load_currency("euro").mint
    coins = [mint(str(value), value, Face.HEADS, place) for value, place in places.items()]
    return photograph(coins, 0, 10, "slate", (800, 600), 160)


def _thickness(coin):
    density = 2.7e-3 if (coin.currency, coin.value) == ("yen", 1) else 8.5e-3
    return 1.15 * coin.mass / density / (math.pi * coin.radius**2)


def _paint(patch, coin, offsets, pixel, rng, tint):
    """`offsets` say where each pixel's ray passes the coin's axis, from its bottom to its top."""
    metal = METALS[coin.currency].get(coin.value, SILVER)
    ring, core = np.array(TWO_METALS.get((coin.currency, coin.value), (metal, metal)), float)
    turn = np.exp(1j * rng.uniform(0, math.tau))
    corners = 0.012 if coin.currency == "gbp" and coin.value in (20, 50) else 0

    def cover(offset):
        rim = coin.radius * (1 + corners * np.cos(7 * np.angle(offset * turn)))
        inside = np.minimum(rim - abs(offset), abs(offset) - coin.hole / 2 if coin.hole else 1)
        return np.clip(0.5 + inside / pixel, 0, 1)[..., None]

    wear = rng.uniform(0.75, 1.1) * (ring / ring[1]) ** rng.uniform(-0.15, 0.15) * tint
    side = np.max([cover(offset) for offset in offsets], axis=0)
    patch += side * (ring * wear * rng.uniform(0.45, 0.75) - patch)
    top = offsets[-1] * turn / coin.radius
    waves = rng.normal(0, 9, (7, 2))
    design = np.tanh(2 * sum(np.sin(a * top.real + b * top.imag + a * b) for a, b in waves))
    relief = np.where(abs(top) < 0.82, 0.1 * design, 0) + 0.1 * np.cos(2 * np.angle(top))
    relief += np.where(abs(top) > 0.93, 0.08, 0) - 0.3 * np.exp(-(((abs(top) - 0.915) / 0.02) ** 2))
    colour = np.where(abs(top)[..., None] < 0.71, core, ring) * wear * (1 + relief[..., None])
    patch += cover(offsets[-1]) * (colour - patch)


def paired(shot, scan):
    """Each of the shot's coins with the scanned one that lies on it, or with None."""
    ids = [scan.id_at(tuple(pixel)) for pixel in shot.pixels]
    return [(coin, found and scan.coin(found)) for coin, found in zip(shot.coins, ids, strict=True)]


def position_errors(pairs):
    """In mm, once the scan is turned and shifted onto the truth. It is not scaled or mirrored."""
    true, found = np.array(
        [(complex(*coin.centre), complex(*seen.coin.centre)) for coin, seen in pairs if seen]
    ).T
    true, found = true - true.mean(), found - found.mean()
    turn = np.vdot(found, true)
    return abs(found * turn / abs(turn) - true)
