"""The edge of a coin's top, without the side and the shadow that make its rim look larger.

A shadow darkens the table and keeps its hue. So in the part of each colour that is no shade of
the table's, the coin stands out and its shadow does not show. Where the coin's side faces the
lens, that hue goes on to its foot, and the top ends where the light falls off instead.
"""

from collections.abc import Sequence

import numpy as np

from sandbox.measure.photo.perspective import THICKNESS, Discs, Perspective, discs_of
from sandbox.measure.photo.rims import HARMONICS, Rim, reshaped
from sandbox.measure.pixels import Pixels, sampled
from sandbox.model.trace import Floats

# Shares of the radius.
_COIN, _TABLE = np.linspace(0.77, 0.9, 5), np.linspace(1.15, 1.3, 5)
_OFFSETS = np.linspace(-0.12, 0.12, 41)
_HUE_WINDOW, _LIGHT_WINDOW = 0.035, 0.02  # cameras record hue more coarsely than light

_FAINTEST_HUE = 6.0  # levels
_STRAY_HUE = 0.35  # of the coin's: a ray with more than this on the table has met something else
_LEAST_SHARE = 0.6  # of the rays
_SEEN_SIDE = 3.0  # pixels: a narrower side blurs into the top's edge
_SIDE_SHARE = 0.5  # of such a side, by which it moves that edge out
_LEAST_SIZE, _MOST_SIZE = -0.04, 0.01  # the log of a top's diameter over its rim's
_FINE_SCATTER = 0.005  # of the diameters: tops that agree this well need not beat the rims
_ROUND_PASSES, _PASSES = 5, 10


def top_of(pixels: Pixels, rim: Rim, view: Perspective) -> Rim | None:
    """None if the coin's hue is too like the table's, or shows no likely top.

    A rough `view` will do.
    """
    hue = _hue_axis(pixels, rim)
    if hue is None:
        return None
    sides = _side_widths(rim, view)
    walled = sides * rim.radius > _SEEN_SIDE
    beyond = np.median(sampled(pixels, rim.points(_TABLE)) @ hue, axis=1)
    clear = walled | (np.abs(beyond) < _STRAY_HUE)
    if clear.mean() < _LEAST_SHARE:
        return None
    pixel, top = 1 / rim.radius, _rounded(rim, view)
    for done in range(_PASSES):
        colours = sampled(pixels, top.points(1 + _OFFSETS))
        by_hue = _falls(colours @ hue, max(_HUE_WINDOW, 1.5 * pixel), _SIDE_SHARE * sides)
        by_light = _falls(colours.sum(axis=2), max(_LIGHT_WINDOW, pixel), 0 * sides)
        offsets = np.where(walled, by_light, by_hue)
        # The arc without a side places a circle first, so that the foot is not taken for the top.
        used, terms = (clear & ~walled, 3) if done < _ROUND_PASSES else (clear, 5)
        weights = used / np.hypot(1, (offsets - np.median(offsets)) / _LIGHT_WINDOW)
        change = np.linalg.lstsq(HARMONICS[:, :terms] * weights[:, None], offsets * weights)[0]
        top = reshaped(top, np.eye(5)[0] + np.pad(change, (0, 5 - terms)))
    discs = discs_of([top, rim], view)
    least, most = discs.width[1] + _LEAST_SIZE, discs.size[1] + _MOST_SIZE
    return top if least < discs.size[0] < most else None


def tops_agree(tops: Discs, rims: Discs, diameters: Floats, found: Sequence[bool]) -> bool:
    """Whether the `found` tops keep the coins' proportions at least as well as the rims do.

    Where bright metal casts its own colour on the table, they do not.
    """
    if not any(found):
        return False
    errors = (np.array([tops.size, rims.width]) - np.log(diameters))[:, found]
    by_tops, by_rims = np.abs(errors - np.median(errors, axis=1, keepdims=True)).mean(axis=1)
    return bool(by_tops < max(by_rims, _FINE_SCATTER))


def _rounded(rim: Rim, view: Perspective) -> Rim:
    """The rim of the same area that is a circle on the table."""
    steps = view.on_table(rim.centre + np.eye(2)) - view.on_table(rim.centre)
    turn, lengths, _ = np.linalg.svd(steps)
    return Rim(rim.centre, turn * (rim.radius * np.sqrt(lengths.prod()) / lengths) @ turn.T)


def _falls(levels: Floats, window: float, expected: Floats) -> Floats:
    """On each ray, how far beyond its `expected` offset the level falls."""
    offsets = _OFFSETS - expected[:, None]
    near = np.minimum(np.gradient(levels, axis=1), 0) ** 2 * np.exp(-0.5 * (offsets / window) ** 2)
    drops = near.sum(axis=1)
    # A ray with hardly any fall says that the edge is where it was expected.
    return np.asarray((near * offsets).sum(axis=1) / np.maximum(drops, drops.mean() / 2 + 1e-9))


def _hue_axis(pixels: Pixels, rim: Rim) -> Floats | None:
    """The vector whose product with a colour is 1 on the coin, and 0 on the table, lit or not."""
    coin, table = (
        np.median(sampled(pixels, rim.points(at)), axis=(0, 1)) for at in (_COIN, _TABLE)
    )
    hue = coin - table * (coin @ table) / (table @ table + 1e-6)
    return np.asarray(hue / (hue @ hue)) if np.linalg.norm(hue) >= _FAINTEST_HUE else None


def _side_widths(rim: Rim, view: Perspective) -> Floats:
    """How much of a usual coin's side shows along each ray, as a share of the radius."""
    centre = view.on_table(rim.centre)
    outwards = view.on_table(rim.points([1])[:, 0]) - centre
    facing = -(outwards @ centre) / np.hypot(*outwards.T) / view.height
    return np.asarray(2 * THICKNESS * np.maximum(facing, 0))
