"""A round spirit level, which shows a table's slope: its bubble floats to the high side."""

import math
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from sandbox.art.fonts import font
from sandbox.art.light import TOWARDS_LIGHT
from sandbox.art.materials import Tile
from sandbox.art.palette import CREAM, NIGHT
from sandbox.art.pixels import bell, blend, planes, smooth, square_grid, to_bytes
from sandbox.files.language import Language
from sandbox.model.coin import Point
from sandbox.model.table import Table

_VIAL, _BUBBLE = 0.78, 0.21  # radii, as shares of the level's
_HALF_WAY = 2.0  # degrees: as on a real level, a slight slope shows well


def bubble_of(table: Table) -> Point:
    """Return its place, x right and y up, as shares of the level's radius.

    It is rounded, so that a table that is being tilted needs few pictures.
    """
    out = (_VIAL - _BUBBLE) * table.slope / (table.slope + _HALF_WAY)
    turn = math.radians(table.slope_direction)
    return round(-out * math.cos(turn), 2), round(-out * math.sin(turn), 2)


def slope_words(say: Language, table: Table) -> str:
    return f"{say.number(table.slope, 1)}°"


@lru_cache(maxsize=16)
def level_image(pixels: int, bubble: Point) -> Image.Image:
    """A brass case round a green vial, filling a square. An arrow on the glass points downhill."""
    across, down = square_grid(pixels)
    tile = Tile(across[0].astype(float), -down[:, 0].astype(float), 2 / pixels)
    out = np.maximum(np.hypot(tile.x, tile.y), 1e-6)
    facing = (tile.x * TOWARDS_LIGHT[0] + tile.y * TOWARDS_LIGHT[1]) / out
    roll = np.clip((out - (1 + _VIAL) / 2) / (1 - _VIAL) * 2, -1, 1)
    brass = planes((200, 160, 84)) * (1 + 0.4 * facing * roll - 0.45 * roll**4)

    vial = planes((172, 208, 70)) * (1 - 0.45 * smooth(out + 0.1 * facing * out, 0.4, 0.9))
    x, y = tile.x - bubble[0], tile.y - bubble[1]
    from_bubble = np.hypot(x, y)
    vial *= 1 - 0.5 * tile.line(from_bubble - _BUBBLE, 0.05)
    air = planes((240, 250, 208)) * (1 - 0.2 * smooth(from_bubble, 0.4 * _BUBBLE, _BUBBLE))
    vial = blend(vial, air, tile.inside(from_bubble - _BUBBLE + 0.02))
    etched = tile.line(out - 1.25 * _BUBBLE, 0.035)
    if reach := math.hypot(*bubble):
        ahead = -(tile.x * bubble[0] + tile.y * bubble[1]) / reach
        aside = abs(tile.x * bubble[1] - tile.y * bubble[0]) / reach
        head = np.maximum(0.48 - ahead, (2 * aside + ahead - 0.74) / 2.2)
        shaft = np.maximum(aside - 0.03, abs(ahead - 0.38) - 0.12)
        etched = np.maximum(etched, tile.inside(np.minimum(head, shaft)))
    vial = blend(vial, planes((28, 42, 20)), 0.85 * etched)
    vial += 0.25 * bell(out, 0.66, 0.05) * smooth(facing, 0.75, 1)

    colour = to_bytes(blend(brass, vial, tile.inside(out - _VIAL)))
    bands = [*colour, to_bytes(tile.inside(out - 1 + tile.pixel))]
    return Image.merge("RGBA", [Image.fromarray(band) for band in bands])


def paint_level(image: Image.Image, table: Table) -> None:
    """Put the level and the angle in the picture's corner, if the table slopes."""
    if not table.slope:
        return
    pixels = min(128, max(24, min(image.size) // 9))
    level, margin = level_image(pixels, bubble_of(table)), pixels // 5
    image.paste(level, (margin, margin), level)
    place, letters = (2 * margin + pixels, margin + pixels / 2), font("bold", pixels // 3)
    words, edge = slope_words(Language("en"), table), max(1, pixels // 24)
    pen = ImageDraw.Draw(image)
    pen.text(place, words, CREAM, letters, "lm", stroke_width=edge, stroke_fill=NIGHT)
