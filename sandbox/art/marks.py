"""Marks drawn over a picture: a pin, a trail, a caption, a challenge's chalk, a scan's outlines."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from sandbox.art.designs import draw_shapes, shapes_of
from sandbox.art.fonts import font, length_of, write
from sandbox.art.palette import CREAM, MINT, NIGHT, PANEL, RED, WHITE, Colour
from sandbox.art.view import View
from sandbox.model.challenge import Challenge, Objective
from sandbox.model.coin import Point
from sandbox.model.position import Position

_SUPERSAMPLE = 4
_PUSHPIN = "M0,-62 L27,-62 27,-48 17,-44 20,-8 Q38,0 38,20 L6,20 4,50 0,70"
_PIN_TILT = -38  # degrees
_MOST_DOTS = 2_000
_MOST_CAPTION = 300  # characters: more than any picture has room for

_WASH, _FAINT_WASH = 0.24, 0.1  # the opacity of an area to stop in, and of one to leave
_LINE = 3  # pixels

_OVERSAMPLE = 2  # Pillow's lines have hard edges


@lru_cache(maxsize=16)
def pin_image(pixels: int) -> Image.Image:
    """A round red badge with a pushpin, filling a square."""
    side = pixels * _SUPERSAMPLE
    badge = Image.new("RGBA", (side, side), (*NIGHT, 0))
    pen = ImageDraw.Draw(badge)
    for margin, colour in ((0, (*NIGHT, 150)), (0.035, CREAM), (0.1, RED)):
        near, far = margin * side, (1 - margin) * side - 1
        pen.ellipse((near, near, far, far), fill=colour)
    pin = Image.new("L", badge.size)
    pushpin = shapes_of([{"fill": _PUSHPIN, "mirror": True}])
    draw_shapes(pin, pushpin, complex(side, side) / 2, side / 215)
    badge.paste((*CREAM, 255), mask=pin.rotate(_PIN_TILT))
    return badge.reduce(_SUPERSAMPLE)


def draw_trail(image: Image.Image, points: Sequence[Point], dot: float) -> None:
    """Dots up to `dot` pixels wide, growing towards the end. A dark edge shows on a pale table."""
    if len(points) < 2:
        return
    x, y = np.array(points).T
    along = np.concatenate([[0], np.cumsum(np.hypot(np.diff(x), np.diff(y)))])
    for place in np.arange(0, along[-1], max(2.6 * dot, along[-1] / _MOST_DOTS)):
        centre = float(np.interp(place, along, x)), float(np.interp(place, along, y))
        radius = dot * (0.3 + 0.2 * place / along[-1])
        _draw_dot(image, centre, radius + max(1.0, 0.2 * dot), NIGHT)
        _draw_dot(image, centre, radius, CREAM)


def draw_caption(image: Image.Image, text: str, accent: Colour | None = None) -> None:
    """One line on a dark plate at the foot of the picture, after a dot of `accent` if given."""
    text = " ".join(text[:_MOST_CAPTION].split())
    if not text:
        return
    height = caption_height(image.height)
    indent = 0.45 * height if accent else 0
    text, em = _fitted(text, round(0.5 * height), image.width - 1.6 * height - indent)
    width = round(length_of(text, "text", em) + height + indent)
    left, top = (image.width - width) // 2, image.height - round(1.35 * height)
    plate = Image.new("L", (width * _SUPERSAMPLE, height * _SUPERSAMPLE))
    ImageDraw.Draw(plate).rounded_rectangle((0, 0, *plate.size), plate.height / 2, fill=240)
    image.paste(PANEL, (left, top), plate.reduce(_SUPERSAMPLE))
    middle = top + height / 2
    if accent:
        _draw_dot(image, (left + 0.55 * height, middle), 0.17 * height, accent)
    start = (left + height / 2 + indent, round(middle + 0.37 * em))
    write(image, start, text, "text", em, fill=CREAM)


def caption_height(picture_height: int) -> int:
    return max(24, picture_height // 18)


def _fitted(text: str, em: int, room: float) -> tuple[str, int]:
    """The text at a size that fits, cut short if it would have to shrink by more than a third."""
    least = max(10, round(em * 2 / 3))
    while em > least and length_of(text, "text", em) > room:
        em -= 1
    while len(text) > 1 and length_of(text, "text", em) > room:
        text = text[:-2] + "…"
    return text, em


def _draw_dot(image: Image.Image, centre: Point, radius: float, colour: Colour) -> None:
    left, top = int(centre[0] - radius) - 1, int(centre[1] - radius) - 1
    if not (-2 * radius < left < image.width and -2 * radius < top < image.height):
        return
    steps = np.arange(int(2 * radius) + 4) + 0.5
    distance = np.hypot(steps[None, :] + left - centre[0], steps[:, None] + top - centre[1])
    cover = np.clip(radius + 0.5 - distance, 0, 1) * 255
    image.paste(colour, (left, top), Image.fromarray(cover.astype(np.uint8)))


def zone_wash(challenge: Challenge) -> tuple[Colour, float]:
    """The colour and opacity of the area that the challenge marks."""
    return (WHITE, _FAINT_WASH) if challenge.goal is Objective.KNOCK_OUT else (MINT, _WASH)


def band_depth(challenge: Challenge, position: Position) -> float:
    """How far from the edge a coin's centre may stop, in mm."""
    table, coin = position.table, position.coin(challenge.target or challenge.coin)
    depth = challenge.within + (coin.radius if table.has_rim else 0)
    return min(depth, table.width / 2, table.height / 2)


def paint_chalk(image: Image.Image, view: View, challenge: Challenge, position: Position) -> None:
    colour, opacity = zone_wash(challenge)
    if challenge.goal is Objective.GATE:
        posts = [view.to_pixels(position.coin(each).centre) for each in challenge.between]
        draw_trail(image, posts, 2 * _LINE)
        return
    # Drawn at twice the size, since Pillow does not smooth a shape's edge.
    fine = View(view.centre, 2 * view.scale, (2 * view.size[0], 2 * view.size[1]))
    shade, chalk = Image.new("L", fine.size), Image.new("L", fine.size)
    pen, wash = ImageDraw.Draw(chalk), round(255 * opacity)

    def box(x: float, y: float, across: float, up: float) -> tuple[float, ...]:
        return *fine.to_pixels((x - across, y + up)), *fine.to_pixels((x + across, y - up))

    if zone := challenge.zone:
        outer = zone.radius + 2 / fine.scale
        around = box(*zone.centre, outer, outer)
        ImageDraw.Draw(shade).ellipse(around, outline=100, width=2 * _LINE + 4)
        pen.ellipse(box(*zone.centre, zone.radius, zone.radius), wash, 255, 2 * _LINE)
    else:
        across, up = position.table.width / 2, position.table.height / 2
        depth = band_depth(challenge, position)
        pen.rectangle(box(0, 0, across, up), wash)
        pen.rectangle(box(0, 0, across - depth, up - depth), 0, 255, 2 * _LINE)
    image.paste(NIGHT, mask=shade.reduce(2))
    image.paste(colour, mask=chalk.reduce(2))


@dataclass(frozen=True, slots=True)
class LabelledOutline:
    """`title` stands in the middle of the closed curve `points`, with `note` below it."""

    points: Sequence[Point]
    colour: Colour
    title: str
    note: str


def outlined(
    photo: Image.Image, outlines: Sequence[LabelledOutline], dots: Sequence[Point], caption: str
) -> Image.Image:
    """The photo with the outlines and dots on it, and the caption in a strip below."""
    ink = Image.new("RGBA", (photo.width * _OVERSAMPLE, photo.height * _OVERSAMPLE))
    draw = ImageDraw.Draw(ink)
    curves = [np.array(each.points) * _OVERSAMPLE for each in outlines]
    radius = float(np.median([np.ptp(curve, axis=0).mean() / 2 for curve in curves]))
    line = max(2, round(radius / 26))
    for outline, curve in zip(outlines, curves, strict=True):
        closed = np.vstack([curve, curve[:2]]).ravel().tolist()
        draw.line(closed, NIGHT, 2 * line, joint="curve")
        draw.line(closed, outline.colour, line, joint="curve")
    for outline, curve in zip(outlines, curves, strict=True):
        x, y = curve.mean(axis=0).tolist()
        for text, size, anchor in ((outline.title, 0.45, "ms"), (outline.note, 0.22, "ma")):
            letters = font("bold", round(max(size * radius, 18)))
            draw.text(
                (x, y), text, outline.colour, letters, anchor, stroke_width=line, stroke_fill=NIGHT
            )
    for x, y in dots:
        draw.circle((x * _OVERSAMPLE, y * _OVERSAMPLE), 3 * line, MINT, NIGHT, line // 2)

    letters = font(
        "text", min(28, int(100 * 0.96 * photo.width / font("text", 100).getlength(caption)))
    )
    strip = round(2 * letters.size)
    picture = Image.new("RGB", (photo.width, photo.height + strip), NIGHT)
    picture.paste(Image.alpha_composite(photo.convert("RGBA"), ink.reduce(_OVERSAMPLE)))
    middle = photo.width / 2, photo.height + strip / 2
    ImageDraw.Draw(picture).text(middle, caption, CREAM, letters, "mm")
    return picture
