"""Drawing the tilt test from the side."""

import cmath
import math

from sandbox.art.palette import AMBER, CREAM, MUTED, PANEL_LINE
from sandbox.model.coin import Point
from sandbox.presenters.bench.arrows import DOWNHILL, FRICTION
from sandbox.presenters.bench.tilt import TiltView
from sandbox.window.layout import Rect
from sandbox.window.widgets import Form

_WOOD = (176, 124, 76)
_BOARD = 200.0  # mm that the board stands for
_COIN_AT = 0.62  # of the way up the board
_WEIGHT = 0.62  # of the board's length: the arrow for the coin's whole weight


def draw_tilt(form: Form, rect: Rect, tilt: TiltView) -> None:
    """A board that is hinged at its right end, with the coin and the two forces along it."""
    layer, slope = form.layer, math.radians(tilt.slope)
    hinge = complex(rect.right - 40, rect.bottom - 14)
    length = min(rect.width - 80, (rect.height - 44) / max(0.01, math.sin(slope)))
    uphill = cmath.rect(1, math.pi + slope)

    def at(along: float, above: float = 0.0) -> Point:
        place = hinge + uphill * complex(along * length, above)
        return place.real, place.imag

    layer.line((rect.x + 20, hinge.imag + 5), (rect.right - 10, hinge.imag + 5), 2, PANEL_LINE)
    layer.ring(at(0), 0.3 * length, 1.5, MUTED, start=math.pi - slope, length=slope)
    layer.line(at(0), at(1), 8, _WOOD)
    place, half = max(0.05, _COIN_AT - tilt.slid / _BOARD), 18 / length
    layer.line(at(place - half, 8), at(place + half, 8), 7, CREAM)
    for share, colour in ((tilt.friction, FRICTION), (-tilt.downhill, DOWNHILL)):
        if abs(share) > 0.005:
            layer.arrow(at(place, 22), at(place + share * _WEIGHT, 22), 2.6, colour)
    form.text(
        Rect(rect.right - 130, rect.y, 120, 40), tilt.angle, 30, AMBER, style="bold", align="right"
    )
    for row, (force, colour) in enumerate((("friction", FRICTION), ("downhill", DOWNHILL))):
        line = Rect(rect.right - 210, rect.y + 42 + 18 * row, 200, 18)
        form.text(line, form.say(f"tilt.{force}"), 12, colour, align="right")
