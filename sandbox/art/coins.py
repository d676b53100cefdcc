"""Coins as pictures.

A design is engraved as flat artwork, and then struck into the colour, slope and gloss of each
point. From those come the unlit maps for the window's shader, and the lit images for pictures.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sandbox.art.designs import Design, design_of, draw_shapes
from sandbox.art.fonts import length_of, write
from sandbox.art.light import TOWARDS_LIGHT, lit
from sandbox.art.pixels import (
    Bytes,
    Field,
    bell,
    blend,
    blurs,
    floats,
    planes,
    ramp,
    smooth,
    square_grid,
    to_bytes,
)
from sandbox.model.coin import Coin, Face
from sandbox.model.currency import label_parts

_SUPERSAMPLE = 3
_DIGIT_HEIGHT = 0.73  # of the font's em
_MEASURING_EM = 200
_UNIT_SIZE, _SIGN_SIZE = 0.86, 0.72  # of the signs before and after the digits
_EMBOLDENING = 0.016  # of the em: digits in relief look thinner than in print
# The font's 1 has a long flag and no foot, so on a tilted coin it reads as a 7. In ems, y up.
_ONE = (
    *((-0.25, 0.0), (0.25, 0.0), (0.25, 0.125), (0.085, 0.125), (0.085, 0.74), (-0.06, 0.74)),
    *((-0.21, 0.645), (-0.21, 0.53), (-0.085, 0.585), (-0.085, 0.125), (-0.25, 0.125)),
)
_PLAIN_FIELD = 86.0  # the radius that the drawings were made for

# Lengths are on a coin of radius 100.
_BEVELS = ((0.8, 0.7), (2.0, 1.1), (5.0, 2.2))  # (width, height): a crisp edge under a soft dome
_SHADE_WIDTH = 2.6
_COLLAR = 4.0
_BEADS = 72
_REEDS = 96
_RAYS = 48
_FINEST_DETAIL = 2.5  # pixels to a repeat, below which a pattern would shimmer
_LATHE_MARKS = floats(np.random.RandomState(5).uniform(-1, 1, 256))

_SHADOW_LENGTH = 0.05
SHADOW_OFFSET = (-_SHADOW_LENGTH * TOWARDS_LIGHT[0], -_SHADOW_LENGTH * TOWARDS_LIGHT[1])
"""From a coin's centre to its shadow's, in diameters, x right and y up."""
SHADOW_SPREAD = 1.4
"""The side of the shadow's image, in diameters."""

SHADOW_COLOUR = (14, 9, 6)
_LEAST_STRIKE = 128  # pixels: smaller coins are struck larger and then reduced
_MOST_OVERSAMPLED = 256  # pixels: a larger coin is sharp enough when turned at its own size


@dataclass(frozen=True, slots=True)
class _TextLine:
    """A line of (text, relative size) runs: the middle and height of its digits, and its room."""

    runs: tuple[tuple[str, float], ...]
    middle: float
    height: float
    room: float


def _field_radius(design: Design, face: Face) -> float:
    """Where the rim, or the outer metal, begins on a coin of radius 100."""
    if design.ring:
        return 81.0 if face is Face.HEADS else 76.0
    return max(_PLAIN_FIELD, 100 - 25 * (1 - design.hole))


def engraving(design: Design, currency: str, value: int, face: Face, pixels: int) -> Field:
    """A square of tones, from 0 (the bare field) to 1."""
    side = pixels * _SUPERSAMPLE
    plate = Image.new("L", (side, side))
    scale = side / 200 * min(1.0, _field_radius(design, face) / _PLAIN_FIELD)
    shapes = design.heads if face is Face.HEADS else design.tails
    draw_shapes(plate, shapes, complex(side, side) / 2, scale)
    if face is Face.HEADS or not shapes:
        for words in _layout(design, currency, value, face):
            _write(plate, words, scale)
    return floats(plate.reduce(_SUPERSAMPLE)) / 255


def _layout(design: Design, currency: str, value: int, face: Face) -> list[_TextLine]:
    before, number, after = label_parts(currency, value)
    runs = ((before, _UNIT_SIZE), (number, 1.0), (after, _SIGN_SIZE))
    if design.hole:
        return _round_the_hole(design, runs, face)
    if face is Face.HEADS:
        return [_TextLine(runs, 50, 42, 100)]
    if before:
        # A whole euro, dollar or pound also says its hundredths, to rank it against 50c.
        hundredths = f"{value}{label_parts(currency, 1)[2]}"
        return [_TextLine(runs, -17, 82, 124), _TextLine(((hundredths, 1.0),), 51, 24, 90)]
    if after:
        return [_TextLine(((number, 1.0), (after, 0.5)), -2, 90, 140)]
    sign = "円" if currency == "yen" else ""
    return [_TextLine(runs, -11, 78, 146), _TextLine(((sign, 1.0),), 56, 21, 60)]


def _round_the_hole(
    design: Design, runs: tuple[tuple[str, float], ...], face: Face
) -> list[_TextLine]:
    inner, outer = 100 * design.hole, _field_radius(design, face)
    middle, height = (inner + outer) / 2 - 1, min(46, 0.62 * (outer - inner))
    room = 2 * math.sqrt(outer**2 - (middle + height / 2) ** 2)
    return [_TextLine(runs, middle if face is Face.HEADS else -middle, height, room)]


def _ems_of(text: str) -> float:
    return length_of(text, "bold", _MEASURING_EM) / _MEASURING_EM


def _write(plate: Image.Image, words: _TextLine, scale: float) -> None:
    """A line too wide for its room is first narrowed a little, as an engraver would."""
    ems = sum(_ems_of(text) * size for text, size in words.runs)
    if not ems:
        return
    em = words.height / _DIGIT_HEIGHT
    narrowing = min(1.0, max(0.8, words.room / (ems * em)))
    em = min(em, words.room / (ems * narrowing)) * scale
    line = Image.new("L", (math.ceil(ems * em) + 2, math.ceil(1.4 * em) + 1))
    pen, baseline, x = ImageDraw.Draw(line), round(1.1 * em), 1.0
    for text, size in words.runs:
        stroke = _EMBOLDENING * em * (size == 1)
        for character in text:
            advance = _ems_of(character) * size * em
            if character == "1":
                _draw_one(pen, x + advance / 2, baseline + stroke, em * size + 2 * stroke)
            else:
                write(
                    line, (x, baseline), character, "bold", em * size, fill=255, stroke_width=stroke
                )
            x += advance
    line = line.resize((math.ceil(line.width * narrowing), line.height), Image.Resampling.BILINEAR)
    top = plate.height / 2 + words.middle * scale + em * _DIGIT_HEIGHT / 2 - baseline
    plate.paste(255, (round((plate.width - line.width) / 2), round(top)), line)


def _draw_one(pen: ImageDraw.ImageDraw, middle: float, baseline: float, em: float) -> None:
    pen.polygon([(middle + x * em, baseline - y * em) for x, y in _ONE], fill=255)


@dataclass(frozen=True, slots=True, eq=False)
class _StruckFace:
    """`colour` is three planes. The normal's parts run right and up."""

    colour: Field
    normal_x: Field
    normal_y: Field
    gloss: Field


class _Blank:
    """The disc before it is struck: where its field, rim and hole are."""

    def __init__(self, design: Design, face: Face, pixels: int) -> None:
        self.x, self.y = square_grid(pixels, 100)
        self.pixel = 200 / pixels
        self.radius = floats(np.maximum(np.sqrt(self.x**2 + self.y**2), 0.01))
        self.angle = floats(np.arctan2(self.x, -self.y))
        self.hole = 100 * design.hole
        self.collar = min(_COLLAR, (100 - self.hole) / 12)
        self.field_radius = _field_radius(design, face)
        self.past_field = self.radius - self.field_radius
        if design.sides:
            self.past_field = self.past_field - self._flats(design.sides)
        self.outer = self.step(self.past_field)
        self.raised = self.outer
        if self.hole:
            self.raised = self.outer + self.step(self.hole + self.collar - self.radius)

    def _flats(self, sides: int) -> Field:
        from_flat = abs(self.angle * (sides / (2 * np.pi)) % 1 - 0.5) * 2
        return floats((from_flat**2 - 0.3) * 44 / sides)

    def step(self, distance: Field) -> Field:
        return ramp(distance, -self.pixel / 2, self.pixel / 2)

    def around(self, count: int, radius: float) -> Field:
        """A wave that repeats round the coin, faded out where it is too fine to draw."""
        repeat = 2 * np.pi * radius / count / self.pixel
        return floats(np.cos(self.angle * count) * min(1.0, max(0.0, repeat / _FINEST_DETAIL - 1)))


def strike(design: Design, face: Face, artwork: Field) -> _StruckFace:
    blank = _Blank(design, face, len(artwork))
    heads = face is Face.HEADS
    inked = ramp(artwork, 0, 0.5)
    relief, nearby = _emboss(artwork, inked, blank.pixel)
    ornament = _ornament(blank, design, heads)
    height = _rim_height(blank, design) + ornament * 0.9 + relief * (1.0 if heads else -0.8)
    turning = _LATHE_MARKS[(blank.radius / max(0.7, blank.pixel)).astype(np.intp)]
    metal = blend(
        planes(design.metal.colour), planes((design.ring or design.metal).colour), blank.outer
    )
    metal *= (1 + 0.016 * turning) * _grooves(blank, design)
    if heads:
        bare = np.maximum(inked, blank.raised)
        enamel = planes(design.enamel) * _enamel_light(blank, nearby)
        tones = blend(blend(0.25, 1.06, np.maximum(artwork, 0.5)), 1.0, blank.raised)
        frosted = blend(metal * tones, 1.0, 0.2 * artwork**4 * (1 - blank.raised))
        colour, gloss = blend(enamel, frosted, bare), blend(0.13, 0.85, bare)
    else:
        ink = planes(design.enamel) * 0.8
        colour = blend(metal * (1 - 0.14 * nearby), ink, inked)
        gloss = blend(0.9, 0.14, inked)
    colour *= 1 + 0.3 * np.minimum(ornament, 0)
    return _StruckFace(colour, *_normals(blank, height, turning), gloss)


def _emboss(artwork: Field, inked: Field, pixel: float) -> tuple[Field, Field]:
    """The artwork's height, and how much of it is near each point."""
    *softened, nearby = blurs(
        artwork, [width / pixel for width, _ in _BEVELS] + [_SHADE_WIDTH / pixel]
    )
    height = softened[0] * _BEVELS[0][1]
    for blurred, (_, rise) in zip(softened[1:], _BEVELS[1:], strict=True):
        height += (blurred - 0.35) * inked * rise
    return height, nearby


def _rim_height(blank: _Blank, design: Design) -> Field:
    width = 100 - blank.field_radius
    if design.ring:
        height = smooth(blank.radius, 90, 94) * 2.0 + smooth(blank.past_field, -1, 2.5) * 0.8
    else:
        height = smooth(blank.past_field, -1.5, 0.4 * width) * 3.0
    height -= ramp(blank.radius, 100 - min(7, width / 2), 102) ** 2.5 * 7
    if blank.hole:
        height += bell(blank.radius, blank.hole + 0.6 * blank.collar, 0.7 * blank.collar)
    return height


def _ornament(blank: _Blank, design: Design, heads: bool) -> Field:
    """Reeding on the edge, and beads on a bimetal ring or inside the rim of tails. From -1 to 1."""
    pattern = blank.around(_REEDS, 97) * smooth(blank.radius, 95, 98) * 0.3
    if design.ring:
        middle = (blank.field_radius + 91.5) / 2
        pattern += _beads(blank, middle, _BEADS // 2, 2.4 if heads else 3.0)
    elif not (heads or design.sides or design.hole):
        pattern += _beads(blank, blank.field_radius - 5, _BEADS, 1.6) * 0.8
    return floats(pattern)


def _beads(blank: _Blank, radius: float, count: int, size: float) -> Field:
    along = (blank.angle * (count / (2 * np.pi)) % 1 - 0.5) * (2 * np.pi * radius / count)
    distance = np.sqrt(along**2 + (blank.radius - radius) ** 2)
    return floats(bell(distance, 0, size) * 2.0 - bell(distance, 0, 1.5 * size) * 0.9)


def _grooves(blank: _Blank, design: Design) -> Field:
    """Tarnish in the hollows, and a dark edge that parts a coin from a pale table."""
    light = 1 - 0.42 * bell(blank.past_field, -0.3, max(1.2, blank.pixel))
    light *= 1 - 0.16 * smooth(blank.past_field, -12, 0) * (1 - blank.outer)
    light *= 1 - 0.5 * smooth(blank.radius, 96, 100.5)
    if design.ring:
        light *= 1 - 0.16 * bell(blank.radius, 90.5, 1.3)
    if blank.hole:
        light *= 1 - 0.25 * smooth(blank.radius, blank.hole + 2, blank.hole - 0.5)
    return floats(light)


def _enamel_light(blank: _Blank, nearby: Field) -> Field:
    """Enamel over engine-turned rays: brightest in the open, dark against the relief."""
    rays = blank.around(_RAYS, 40) * smooth(blank.radius, 15, 60)
    open_field = (1 - 0.75 * nearby) * (1 - 0.55 * smooth(blank.past_field, -16, 0))
    return floats((1.3 + 0.13 * rays) * open_field)


def _normals(blank: _Blank, height: Field, turning: Field) -> tuple[Field, Field]:
    down, across = np.gradient(height, blank.pixel)
    # A slight dish makes the light sweep across what would otherwise be an even grey.
    dish = 0.0022 * blank.radius + 0.05 * smooth(blank.radius, 0, 25) + 0.006 * turning
    dish = dish * (1 - 1.7 * blank.outer) / blank.radius
    across, down = across + dish * blank.x, down + dish * blank.y
    length = np.sqrt(across**2 + down**2 + 1)
    return floats(-across / length), floats(down / length)


@dataclass(frozen=True, slots=True)
class CoinLook:
    """All that decides a coin's picture. `hole` is a share of the diameter."""

    currency: str
    value: int
    face: Face
    hole: float = 0.0


class CoinMaps(NamedTuple):
    """Square RGBA arrays that the coin just fills, row 0 at the top.

    `colour` is unlit, with straight alpha. `relief` is the normal's x (right) and y (up) as
    0.5 + 0.5 n, then gloss, then 255.
    """

    colour: Bytes
    relief: Bytes


def look_of(coin: Coin) -> CoinLook:
    return CoinLook(coin.currency, coin.value, coin.face, round(coin.hole / coin.diameter, 3))


def coin_maps(look: CoinLook, pixels: int) -> CoinMaps:
    factor = math.ceil(_LEAST_STRIKE / pixels)
    design = design_of(look.currency, look.value, look.hole)
    artwork = engraving(design, look.currency, look.value, look.face, pixels * factor)
    struck = strike(design, look.face, artwork)
    colour = _packed(list(struck.colour), factor)
    colour[..., 3] = to_bytes(_coverage(look.hole, pixels))
    slopes = [0.5 + 0.5 * struck.normal_x, 0.5 + 0.5 * struck.normal_y]
    return CoinMaps(colour, _packed([*slopes, struck.gloss], factor))


def coin_image(look: CoinLook, pixels: int, angle: float = 0.0) -> Image.Image:
    """The lit coin, turned anticlockwise by `angle` radians under a light that stays put."""
    factor = 2 if pixels <= _MOST_OVERSAMPLED else 1
    maps = (_kept_maps if factor > 1 else coin_maps)(look, pixels * factor)
    colour, relief = (_turned(each, angle) for each in maps)
    x, y, gloss = relief[..., 0] * 2 - 1, relief[..., 1] * 2 - 1, relief[..., 2]
    cos, sin = math.cos(angle), math.sin(angle)
    shaded = lit(colour, x * cos - y * sin, x * sin + y * cos, gloss)
    image = Image.fromarray(to_bytes(shaded)).reduce(factor)
    image.putalpha(Image.fromarray(to_bytes(_coverage(look.hole, pixels))))
    return image


def shadow_image(hole_share: float, pixels: int) -> Image.Image:
    """A coin's shadow, `pixels` on a side. Lay it by SHADOW_SPREAD and SHADOW_OFFSET."""
    x, y = square_grid(pixels, SHADOW_SPREAD)
    radius = floats(np.hypot(x, y))
    darkness = 0.44 * smooth(radius, 1.08, 0.92) + 0.44 * smooth(radius, 1.38, 0.7) ** 1.5
    if hole_share:
        darkness *= 0.15 + 0.85 * smooth(radius, hole_share - 0.1, hole_share + 0.08)
    image = Image.new("RGB", (pixels, pixels), SHADOW_COLOUR)
    image.putalpha(Image.fromarray(to_bytes(darkness)))
    return image


_kept_maps = lru_cache(maxsize=64)(coin_maps)


def _coverage(hole: float, pixels: int) -> Field:
    radius = floats(np.hypot(*square_grid(pixels)))
    inside = np.minimum(1 - radius, radius - hole) if hole else 1 - radius
    return ramp(inside, -1 / pixels, 1 / pixels)


def _packed(planes: list[Field], factor: int) -> Bytes:
    bands = [Image.fromarray(to_bytes(plane)).reduce(factor) for plane in planes]
    return np.array(Image.merge("RGB", bands).convert("RGBA"))


def _turned(rgba: Bytes, angle: float) -> Field:
    image = Image.fromarray(rgba[..., :3])
    beyond_rim = tuple(rgba[0, 0, :3].tolist())
    turned = image.rotate(math.degrees(angle), Image.Resampling.BILINEAR, fillcolor=beyond_rim)
    return floats(turned) / 255
