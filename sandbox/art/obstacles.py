"""Cups, saucers and pegs as pictures. Each just fills its circle, which is what a coin meets.

A cup therefore has no handle. Lengths here are in radii, x right and y up.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

import numpy as np
from PIL import Image

from sandbox.art.coins import SHADOW_COLOUR
from sandbox.art.light import TOWARDS_LIGHT, lit
from sandbox.art.materials import Tile, from_multiple
from sandbox.art.pixels import (
    MOST_SPRITE,
    Field,
    bell,
    blend,
    floats,
    place,
    planes,
    smooth,
    square_grid,
    to_bytes,
    with_margin,
)
from sandbox.art.view import View
from sandbox.model.table import Obstacle, ObstacleKind

OBSTACLE_SHADOW_SPREAD = 2.4
"""The side of a shadow's image, in diameters. It is centred on the obstacle."""
OBSTACLE_SHADOW_PIXELS = 192

_CHINA = (244, 239, 227)
_COBALT = (38, 68, 132)
_GILT = (200, 156, 72)
_COFFEE = 0.78  # the radius of the coffee in a cup
_SHADOW_LENGTHS = {ObstacleKind.SAUCER: 0.1, ObstacleKind.CUP: 0.5, ObstacleKind.PEG: 0.8}


def in_drawing_order(obstacles: Iterable[Obstacle]) -> list[Obstacle]:
    """Saucers first, and the large before the small, so that a cup stands on its saucer."""
    return sorted(obstacles, key=lambda o: (o.kind is not ObstacleKind.SAUCER, -o.diameter))


def obstacle_image(kind: ObstacleKind, pixels: int) -> Image.Image:
    """The lit obstacle, as RGBA."""
    across, down = square_grid(pixels)
    tile = Tile(across[0].astype(float), -down[:, 0].astype(float), 2 / pixels)
    radius = floats(np.maximum(np.hypot(tile.x, tile.y), 1e-6))
    colour = to_bytes(_PAINTERS[kind](tile, radius))
    bands = [*colour, to_bytes(tile.inside(radius - 1))]
    return Image.merge("RGBA", [Image.fromarray(band) for band in bands])


def obstacle_shadow(kind: ObstacleKind, pixels: int = OBSTACLE_SHADOW_PIXELS) -> Image.Image:
    """Its shadow, which is longer and softer for a taller thing."""
    x, down = square_grid(pixels, OBSTACLE_SHADOW_SPREAD)
    length = _SHADOW_LENGTHS[kind]
    away = -x * TOWARDS_LIGHT[0] + down * TOWARDS_LIGHT[1]
    aside = x * TOWARDS_LIGHT[1] + down * TOWARDS_LIGHT[0]
    along = np.clip(away, 0, length)
    blur = 0.07 + 0.4 * along
    cast = smooth(floats((np.hypot(away - along, aside) - 1) / blur), 1, -1)
    near = smooth(floats(np.hypot(x, down)), 1.06 + 0.25 * length, 0.9)
    darkness = 1 - (1 - 0.52 * cast * (1 - 0.3 * along)) * (1 - 0.5 * near)
    image = Image.new("RGB", (pixels, pixels), SHADOW_COLOUR)
    image.putalpha(Image.fromarray(to_bytes(floats(darkness))))
    return image


def paint_obstacles(image: Image.Image, view: View, obstacles: Iterable[Obstacle]) -> None:
    for obstacle in in_drawing_order(obstacles):
        centre, width = view.to_pixels(obstacle.centre), obstacle.diameter * view.scale
        spread = OBSTACLE_SHADOW_SPREAD * width
        if all(-spread < at < side + spread for at, side in zip(centre, view.size, strict=True)):
            body, shadow = _sprites(obstacle.kind, min(MOST_SPRITE, max(4, round(width))))
            place(image, shadow, centre, (spread, spread), 1)
            place(image, body, centre, (width, width), 1)


@lru_cache(maxsize=6)
def _sprites(kind: ObstacleKind, pixels: int) -> tuple[Image.Image, Image.Image]:
    shadow = obstacle_shadow(kind, min(OBSTACLE_SHADOW_PIXELS, 2 * pixels))
    return with_margin(obstacle_image(kind, pixels)), with_margin(shadow)


def _facing(tile: Tile, radius: Field) -> Field:
    """1 on the side of the light, and -1 opposite."""
    return floats((tile.x * TOWARDS_LIGHT[0] + tile.y * TOWARDS_LIGHT[1]) / radius)


def _glazed(colour: Field, tilt: Field, facing: Field) -> Field:
    """China whose surface leans outwards by `tilt`, or inwards where that is negative."""
    towards = tilt * facing
    shade = 0.94 + 0.2 * towards - 0.2 * tilt**2
    window = bell(abs(tilt), 0.5, 0.13) * smooth(np.sign(tilt) * facing, 0.72, 0.97)
    return blend(colour * shade, 1.0, 0.7 * window)


def _cup(tile: Tile, radius: Field) -> Field:
    """A bowl of café crème with a heart poured in it."""
    facing = _facing(tile, radius)
    tilt = floats(np.interp(radius, (0.78, 0.87, 0.9, 0.95, 1), (-0.85, -0.75, -0.5, 0, 0.95)))
    china = blend(planes(_CHINA), planes(_COBALT), tile.inside(0.952 - radius))
    china = blend(china, planes(_GILT), tile.line(radius - 0.945, 0.016))
    china = blend(china, planes((196, 150, 98)), 0.5 * smooth(radius, _COFFEE + 0.035, _COFFEE))
    coffee = _coffee(tile, radius)
    from_light = np.hypot(tile.x + 0.15 * TOWARDS_LIGHT[0], tile.y + 0.15 * TOWARDS_LIGHT[1])
    coffee *= 1 - 0.36 * smooth(floats(from_light), _COFFEE - 0.08, _COFFEE + 0.1)
    coffee += 0.4 * tile.line(radius - _COFFEE + 0.025, 0.014) * smooth(facing, -0.75, -1)
    return blend(_glazed(china, tilt, facing), coffee, tile.inside(radius - _COFFEE))


def _coffee(tile: Tile, radius: Field) -> Field:
    cloud = tile.fbm(0.3, 0.3, 3, 4, 0.6)
    edge = smooth(radius + 0.07 * cloud, 0.4, 0.84)
    crema = blend(planes((196, 132, 66)), planes((104, 54, 24)), 0.9 * edge + 0.12 * cloud)
    x, y = 0.96 * tile.x + 0.28 * tile.y, 0.96 * tile.y - 0.28 * tile.x
    outline = np.hypot(x, 1.12 * (y + 0.11 - 0.42 * np.sqrt(abs(x) + 0.002))) / 0.47
    heart = floats(outline + 0.025 * cloud)
    soft = 0.02 + 2 * tile.pixel
    crema = blend(crema, planes((122, 64, 26)), 0.6 * bell(heart, 1.04, 0.1))
    rings = bell(from_multiple(heart + 0.04, 0.21), 0, 0.035) * smooth(heart, 0.25, 0.6)
    milk = blend(
        planes((250, 241, 222)), planes((204, 148, 88)), 0.7 * rings * tile.visibility(0.04)
    )
    froth = 1 + 0.045 * tile.fbm(0.02, 0.02, 9, 2, 0.8)
    return floats(blend(crema, milk, smooth(heart, 1 + soft, 1 - soft)) * froth)


def _saucer(tile: Tile, radius: Field) -> Field:
    """White china with a cobalt border, a wreath of leaves and a well for the cup."""
    facing, angle = _facing(tile, radius), floats(np.arctan2(tile.y, tile.x))
    profile = {0: 0, 0.4: 0, 0.435: -0.7, 0.47: 0.25, 0.52: -0.08, 0.9: -0.5, 0.95: -0.2, 1: 0.9}
    tilt = floats(np.interp(radius, list(profile), list(profile.values())))
    blue: Field = tile.line(radius - 0.925, 0.075) + tile.line(radius - 0.745, 0.008)
    along, out = from_multiple(angle, np.pi / 14) * radius, abs(radius - 0.745) - 0.04
    leaf = np.hypot((0.8 * along + 0.6 * out) / 0.056, (0.8 * out - 0.6 * along) / 0.019)
    blue = np.maximum(blue, tile.inside(floats(leaf - 1) * 0.025))
    petals = radius - 0.06 - 0.11 * abs(np.cos(4 * angle)) ** 0.7
    blue = np.maximum(blue, tile.inside(floats(np.maximum(0.6 * petals, 0.055 - radius))))
    china = blend(planes(_CHINA), planes(_COBALT), blue * (0.9 + 0.12 * tile.noise(0.05, 0.05, 5)))
    gilt = tile.line(radius - 0.872, 0.01) + tile.line(radius - 0.985, 0.03)
    gilt += tile.line(radius - 0.6, 0.007) + tile.inside(radius - 0.035)
    return _glazed(blend(china, planes(_GILT), gilt), tilt, facing)


def _peg(tile: Tile, radius: Field) -> Field:
    """A domed brass post in a ring of red rubber."""
    brass = tile.inside(radius - 0.64)
    tilt = floats(np.interp(radius, (0, 0.62, 0.66, 0.8, 1), (0, 0.85, -0.6, 0, 0.9)))
    turned = 1 + 0.04 * np.cos(70 * radius) * tile.visibility(0.05)
    colour = blend(planes((176, 40, 34)), planes((222, 176, 84)) * turned, brass)
    colour *= 1 - 0.6 * bell(radius, 0.65, 0.035)
    normal_x, normal_y = (floats(tilt * each / radius) for each in (tile.x, tile.y))
    shaded = lit(np.moveaxis(colour, 0, -1), normal_x, normal_y, 0.35 + 0.65 * brass)
    return np.moveaxis(shaded, -1, 0)


_PAINTERS: dict[ObstacleKind, Callable[[Tile, Field], Field]] = {
    ObstacleKind.CUP: _cup,
    ObstacleKind.SAUCER: _saucer,
    ObstacleKind.PEG: _peg,
}
