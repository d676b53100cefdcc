"""What a coin looks like apart from its size: its colours, its hole and its corners."""

from dataclasses import dataclass

import numpy as np

from sandbox.measure.photo.rims import ANGLES, Rim
from sandbox.measure.pixels import Pixels, sampled
from sandbox.model.trace import Floats

_DARK = 8.0  # added to each level, so that noise in the dark is no colour
_RING, _CORE = np.linspace(0.77, 0.92, 6), np.linspace(0.35, 0.64, 8)  # shares of the radius
_HOLE, _TABLE = np.linspace(0.02, 0.13, 4), np.linspace(1.15, 1.5, 4)
_COLDEST, _GREENEST, _PINKEST = -1.6, -1.5, 0.9
_LEAST_RELIEF = 0.012  # in log lightness: a third of that of the smoothest real coins
_ROUND_HOLE = np.linspace(0.3, 0.4, 3)


@dataclass(frozen=True, slots=True, eq=False)
class Appearance:
    """A colour is (log red/green, log green/blue), which shade leaves as it is.

    `lightness` is the log of its green, and `table` the colour of what lies round it.
    `colour` is the whole coin's, and `two_tone` is how much yellower the ring is than the core.
    `hole` runs from 0 to 1 as the centre looks more like the table than the coin.
    `corners` is how strongly the rim swells seven times round, as a share of the radius.
    A coin is not `measured` if it was placed by hand where no rim was found.
    """

    colour: Floats
    lightness: float
    table: Floats
    two_tone: float
    hole: float
    corners: float
    measured: bool


def appearance_of(pixels: Pixels, rim: Rim) -> Appearance:
    ring, core, centre, round_centre, table = (
        _colours(pixels, rim, shares) for shares in (_RING, _CORE, _HOLE, _ROUND_HOLE, _TABLE)
    )
    whole = (_median(ring) + _median(core)) / 2
    # Ray by ray, since a glint or a shadow falls on one side of the ring and the core alike.
    step = np.median(np.median(ring, axis=1) - np.median(core, axis=1), axis=0)
    weights = np.array([4, 4, 1])
    from_coin = np.linalg.norm((_median(centre) - _median(round_centre)) * weights)
    from_table = np.linalg.norm((_median(centre) - _median(table)) * weights)
    hole = from_coin / (from_coin + from_table + 0.1)
    corners = 0.0 if rim.ripple is None else 2 * abs(np.mean(rim.ripple * np.exp(7j * ANGLES)))
    return Appearance(
        whole[:2],
        float(whole[2]),
        _median(table)[:2],
        float(step[1]),
        float(hole),
        float(corners),
        rim.support > 0,
    )


def is_metallic(pixels: Pixels, rim: Rim) -> bool:
    """Whether some light could make a coin look like this.

    In white light none is green, blue or pink. In coloured light it may be, short of vivid, and
    then its relief tells it from a printed spot.
    """
    colours = _colours(pixels, rim, np.concatenate([_CORE, _RING])[::3])
    red, yellow, lightness = _median(colours).tolist()
    warmth, tint = red + yellow, red - yellow
    if min(red, yellow) > -0.35 and warmth > -0.5 and tint < 0.7:
        return True
    relief = np.median(np.abs(colours[..., 2] - lightness))
    return bool(relief > _LEAST_RELIEF and warmth > _COLDEST and _GREENEST < tint < _PINKEST)


def _colours(pixels: Pixels, rim: Rim, shares: Floats) -> Floats:
    red, green, blue = np.moveaxis(np.log(sampled(pixels, rim.points(shares)) + _DARK), 2, 0)
    return np.stack([red - green, green - blue, green], axis=2)


def _median(colours: Floats) -> Floats:
    return np.asarray(np.median(colours, axis=(0, 1)))
