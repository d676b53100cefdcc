"""A measured slide as the game's own physics plays it, to lay beside the measurement."""

import math
from dataclasses import replace

import numpy as np

from sandbox.measure.track import Calibration, FittedSlide
from sandbox.model import limits
from sandbox.model.coin import Coin, Face
from sandbox.model.errors import UnsettledError
from sandbox.model.position import Position
from sandbox.model.table import Surface, Table
from sandbox.model.trace import Floats
from sandbox.physics.perform import settle

_DIAMETER, _MASS = 23.5, 4.5  # mm, g. Without spin, every coin slides alike.


def simulated_slide(slide: FittedSlide, fit: Calibration) -> Floats:
    """Rows (time, distance) of a coin launched as `slide` began, on the table that was fitted.

    There are none if that coin would never stop.
    """
    surface = Surface().with_friction(min(fit.friction, limits.MAX_FRICTION))
    surface = replace(surface, contact=slide.track.contact or surface.contact)
    side = limits.MAX_TABLE_SIDE
    table = Table(side, side, surface)
    if fit.slope and not fit.slope.may_be_level:
        downhill = (fit.slope.direction - slide.heading) % 360
        table = replace(table, slope=fit.slope.degrees, slope_direction=downhill)
    diameter = slide.track.diameter or _DIAMETER
    start = diameter - side / 2
    coin = Coin("coin", 1, Face.HEADS, start, 0.0, diameter, _MASS, slide.track.hole)
    coin = replace(
        coin,
        vx=min(slide.speed, limits.MAX_SPEED),
        spin=min(abs(slide.spin), limits.MAX_SPIN),
    )
    try:
        motion = settle(Position(table, (coin,)), motion=True).motion
    except UnsettledError:  # only on a table with next to no friction
        return slide.curve[:0]
    assert motion is not None
    ways = motion.states[:, 0, :2] - (start, 0)
    chord = ways[-1] / (math.hypot(*ways[-1]) or 1)
    return np.column_stack([slide.start + motion.times, ways @ chord])
