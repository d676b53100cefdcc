"""The rules in pictures, for the window's help and the card that a page prints."""

import cmath
import math

from PIL import Image, ImageDraw

from sandbox.art.marks import pin_image
from sandbox.art.palette import RED, WHITE
from sandbox.art.picture import paint_coins
from sandbox.art.poses import Pose
from sandbox.art.view import View
from sandbox.files.language import Language
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.currency import load_currency
from sandbox.model.options import Rules

_H, _T = Face.HEADS, Face.TAILS
# For each rule: its coins as (value, face, x, y), the mover first, and the mover's way.
_LAYOUTS: dict[str, tuple[list[tuple[int, Face, float, float]], list[Point]]] = {
    "join": ([(10, _H, -46, 0), (100, _T, 44, 0)], [(-31, 0), (6, 0), (20.9, 0)]),
    "roll": (
        [(1, _H, -33, -8), (500, _T, -9.8, -8), (10, _T, 26, -8)],
        [(-29, 5), (-24, 10.5), (-17, 14), (-7, 15), (6.9, 8.2)],
    ),
    "leave": (
        [(1, _H, -30.2, 0), (10, _T, -52, 0), (500, _T, 50, 0)],
        [(-17, 0), (13, 0), (26.8, 0)],
    ),
    "pinned": ([(500, _H, 0, 4), (10, _T, -24, -3), (100, _T, 23.5, -3)], []),
    "trapped": (
        [(1, _H, 0, 0), (50, _H, -21, 14), (1, _H, 21, 14), (1, _H, -21, -14), (50, _H, 21, -14)],
        [],
    ),
    "end": ([(500, _H, -12, 0), (10, _T, -37, 0), (10, _T, 13, 0), (1, _H, 34.75, 0)], []),
}
ILLUSTRATED = tuple(_LAYOUTS)

_SIGHT = View((0, 0), 10.0, (1360, 720))  # halved at the end, to smooth the lines
_GREEN = (18, 122, 92)  # the window's mint would be lost on paper
_LINE, _DASHES, _BARB, _PIN = 10, 20, 42, 84  # pixels, but for the count of dashes


def illustration(rule: str) -> tuple[list[Coin], list[Point]]:
    """The coins, with the mover first, and the mover's way, which ends where it lands."""
    placed, way = _LAYOUTS[rule]
    yen = load_currency("yen")
    return [yen.mint("", value, face, (x, y)) for value, face, x, y in placed], way


def illustration_words(say: Language, rule: str, rules: Rules) -> tuple[str, str]:
    """The title, and the sentences under it."""
    key = {"leave": f"leave_{rules.leave}", "end": f"end_{rules.win}"}.get(rule, rule)
    return say(f"lesson.{rule}_title"), say(f"help.{key}")


def illustration_image(rule: str) -> Image.Image:
    """On white, so that it prints."""
    coins, way = illustration(rule)
    image, mover = Image.new("RGB", _SIGHT.size, WHITE), coins[0]
    paint_coins(image, _SIGHT, [Pose.of(coin) for coin in coins])
    pen = ImageDraw.Draw(image)
    if way:
        _draw_arrow(pen, [_SIGHT.to_pixels(point) for point in way[:-1]])
        for dash in range(_DASHES):
            start = 360 * dash / _DASHES
            pen.arc(_round(way[-1], mover.radius), start, start + 200 / _DASHES, _GREEN, _LINE)
    elif rule == "pinned":
        x, y = _SIGHT.to_pixels((mover.x - 0.68 * mover.radius, mover.y + 0.68 * mover.radius))
        image.paste(pin := pin_image(_PIN), (round(x - _PIN / 2), round(y - _PIN / 2)), pin)
    elif rule == "trapped":
        pen.ellipse(_round(mover.centre, mover.radius + 2), outline=RED, width=_LINE)
    return image.reduce(2)


def _round(centre: Point, radius: float) -> list[Point]:
    x, y = centre
    return [_SIGHT.to_pixels((x - radius, y + radius)), _SIGHT.to_pixels((x + radius, y - radius))]


def _draw_arrow(pen: ImageDraw.ImageDraw, line: list[Point]) -> None:
    tip = complex(*line[-1])
    back = cmath.phase(complex(*line[-2]) - tip)
    barbs = [tip + cmath.rect(_BARB, back + turn) for turn in (-math.pi / 6, math.pi / 6)]
    pen.line(line, _GREEN, _LINE, "curve")
    head = [(each.real, each.imag) for each in (barbs[0], tip, barbs[1])]
    pen.line(head, _GREEN, _LINE, "curve")
