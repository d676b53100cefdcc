"""A fitted slide played again by the game's own physics, to set beside the film."""

from dataclasses import replace

import numpy as np

from sandbox.model import limits
from sandbox.model.coin import Coin, Face
from sandbox.model.position import Position
from sandbox.model.table import Surface, Table
from sandbox.model.trace import Floats
from sandbox.model.track import FittedSlide
from sandbox.physics.perform import settle

_DIAMETER, _MASS = 23.5, 4.5  # mm, g. Without spin, every coin slides alike.


def simulated_slide(slide: FittedSlide, friction: float) -> Floats:
    """Rows (time, distance) of a coin launched as `slide` began, on a table of this friction."""
    surface = Surface().with_friction(min(friction, limits.MAX_FRICTION))
    surface = replace(surface, contact=slide.track.contact or surface.contact)
    side = limits.MAX_TABLE_SIDE
    diameter = slide.track.diameter or _DIAMETER
    start = diameter - side / 2
    coin = Coin("coin", 1, Face.HEADS, start, 0.0, diameter, _MASS, slide.track.hole)
    coin = replace(
        coin,
        vx=min(slide.speed, limits.MAX_SPEED),
        spin=min(abs(slide.spin), limits.MAX_SPIN),
    )
    film = settle(Position(Table(side, side, surface), (coin,)), film=True).film
    assert film is not None
    xs = film.states[:, 0, 0]
    return np.column_stack([slide.start + film.times, xs - start])
