"""The flat artwork of a coin's face: its picture and its value, laid out and drawn as tones."""

import math
from dataclasses import dataclass

from PIL import Image, ImageDraw

from sandbox.art.designs import Design
from sandbox.art.fonts import font
from sandbox.art.pixels import Field, floats
from sandbox.art.shapes import draw_shapes
from sandbox.model.coin import Face
from sandbox.model.label import label_parts

_SUPERSAMPLE = 3
_DIGIT_HEIGHT = 0.73  # of the font's em
_MEASURING_EM = 200
_UNIT_SIZE, _SIGN_SIZE = 0.86, 0.72  # of the signs before and after the digits
_EMBOLDENING = 0.016  # of the em: digits in relief look thinner than in print
_PLAIN_FIELD = 86.0  # the radius that the drawings were made for


@dataclass(frozen=True, slots=True)
class Words:
    """A line of (text, relative size) runs: the middle and height of its digits, and its room."""

    runs: tuple[tuple[str, float], ...]
    middle: float
    height: float
    room: float


def field_radius(design: Design, face: Face) -> float:
    """Where the rim, or the outer metal, begins on a coin of radius 100."""
    if design.ring:
        return 81.0 if face is Face.HEADS else 76.0
    return max(_PLAIN_FIELD, 100 - 25 * (1 - design.hole))


def engraving(design: Design, currency: str, value: int, face: Face, pixels: int) -> Field:
    """A square of tones, from 0 (the bare field) to 1."""
    side = pixels * _SUPERSAMPLE
    plate = Image.new("L", (side, side))
    scale = side / 200 * min(1.0, field_radius(design, face) / _PLAIN_FIELD)
    shapes = design.heads if face is Face.HEADS else design.tails
    draw_shapes(plate, shapes, complex(side, side) / 2, scale)
    if face is Face.HEADS or not shapes:
        for words in _layout(design, currency, value, face):
            _write(plate, words, scale)
    return floats(plate.reduce(_SUPERSAMPLE)) / 255


def _layout(design: Design, currency: str, value: int, face: Face) -> list[Words]:
    before, number, after = label_parts(currency, value)
    runs = ((before, _UNIT_SIZE), (number, 1.0), (after, _SIGN_SIZE))
    if design.hole:
        return _round_the_hole(design, runs, face)
    if face is Face.HEADS:
        return [Words(runs, 50, 42, 100)]
    if before:
        # A whole euro, dollar or pound also says its hundredths, to rank it against 50c.
        hundredths = f"{value}{label_parts(currency, 1)[2]}"
        return [Words(runs, -17, 82, 124), Words(((hundredths, 1.0),), 51, 24, 90)]
    if after:
        return [Words(((number, 1.0), (after, 0.5)), -2, 90, 140)]
    sign = "円" if currency == "yen" else ""
    return [Words(runs, -11, 78, 146), Words(((sign, 1.0),), 56, 21, 60)]


def _round_the_hole(design: Design, runs: tuple[tuple[str, float], ...], face: Face) -> list[Words]:
    inner, outer = 100 * design.hole, field_radius(design, face)
    middle, height = (inner + outer) / 2 - 1, min(46, 0.62 * (outer - inner))
    room = 2 * math.sqrt(outer**2 - (middle + height / 2) ** 2)
    return [Words(runs, middle if face is Face.HEADS else -middle, height, room)]


def _write(plate: Image.Image, words: Words, scale: float) -> None:
    """A line too wide for its room is first narrowed a little, as an engraver would."""
    measure = font("bold", _MEASURING_EM)
    ems = sum(measure.getlength(text) * size for text, size in words.runs) / _MEASURING_EM
    if not ems:
        return
    em = words.height / _DIGIT_HEIGHT
    narrowing = min(1.0, max(0.8, words.room / (ems * em)))
    em = min(em, words.room / (ems * narrowing)) * scale
    line = Image.new("L", (math.ceil(ems * em) + 2, math.ceil(1.4 * em) + 1))
    baseline, x = round(1.1 * em), 1.0
    for text, size in words.runs:
        face, stroke = font("bold", em * size), _EMBOLDENING * em * (size == 1)
        ImageDraw.Draw(line).text((x, baseline), text, 255, face, "ls", stroke_width=stroke)
        x += measure.getlength(text) * size * em / _MEASURING_EM
    line = line.resize((math.ceil(line.width * narrowing), line.height), Image.Resampling.BILINEAR)
    top = plate.height / 2 + words.middle * scale + em * _DIGIT_HEIGHT / 2 - baseline
    plate.paste(255, (round((plate.width - line.width) / 2), round(top)), line)
