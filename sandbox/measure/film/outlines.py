"""The rim of a resting coin, to a fraction of a pixel.

Rays go out from the middle. On each, edges are scored by their strength, less if there is more
coin beyond them or only shadow within, and the ellipse with the best score all round wins.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sandbox.measure.pixels import (
    Levels,
    Pixels,
    hue_first,
    lengths,
    mapped,
    peak_offset,
    rescaling,
    sampled,
)
from sandbox.measure.track import Mask
from sandbox.model.trace import Floats

_RAYS = 64
_ANGLES = np.linspace(0, 2 * np.pi, _RAYS, endpoint=False)
_WAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
# To first order, these are an ellipse's size, place and shape.
_HARMONICS = np.column_stack([np.ones(_RAYS), _WAYS, np.cos(2 * _ANGLES), np.sin(2 * _ANGLES)])
_TRIALS = 400
_RANDOM = np.random.default_rng(0)
_TRIAL_RAYS = (
    _RANDOM.integers(_RAYS, size=(_TRIALS, 1))
    + np.arange(5) * _RAYS // 5
    + _RANDOM.integers(8, size=(_TRIALS, 5))
) % _RAYS
_TRIAL_PEAKS = _RANDOM.choice(3, size=(_TRIALS, 5), p=(0.75, 0.2, 0.05))
_TRIAL_FITS = np.linalg.inv(_HARMONICS[_TRIAL_RAYS])

_STEP = 1 / 64  # of the radius, between samples
_REACH = np.arange(0.5, 1.75, _STEP)
_TOLERANCE = 0.035  # of the radius: a 50p strays almost this far from a circle
_LEAST_SHARE = 0.7  # of the rays; a fingertip is round for a little over half
_LEAST_SIZE = 0.76  # of the radius that was expected
_MIDDLE = 0.7  # the radius of a two-metal coin's middle, as a share of the coin's
_RING_SHARE = 0.85  # of the rays, which must show that coin's outer ring
_ROUGH_RADIUS = 12  # pixels
_LEAST_ASPECT = 0.42
_FAINTEST = 0.1  # of the usual edge on the rim
_LEAST_EDGE = 1.6  # times the table's own edges


@dataclass(frozen=True, slots=True, eq=False)
class RimOutline:
    """The ellipse is `centre + axes @ (cos, sin)`, and `points` are the edges found on it.

    `shaded` marks those that could be a shadow's edge. `share` of the rays found one. With
    `foot`, they run round the foot of the coin's wall, where that shows, and not round its top.
    """

    centre: Floats
    axes: Floats
    points: Floats
    shaded: Mask
    share: float
    foot: bool = False

    @property
    def radius(self) -> float:
        return math.sqrt(abs(np.linalg.det(self.axes)))

    def moved(self, homography: Floats) -> "RimOutline":
        centre = mapped(homography, self.centre)
        axes = (mapped(homography, self.centre + self.axes.T) - centre).T
        return replace(self, centre=centre, axes=axes, points=mapped(homography, self.points))


def find_outline(picture: Pixels, centre: Floats, radius: float) -> RimOutline | None:
    """The coin about here and about this large, if there is one."""
    outline = RimOutline(centre, radius * np.eye(2), np.zeros((0, 2)), np.zeros(0, bool), 0.0)
    for least, most in ((0.6, 1.55), (0.75, 1.3), (0.88, 1.12)):
        found = _refit(picture, outline, least, most, np.zeros(2))
        if found is None or found.share < _LEAST_SHARE - 0.2:
            return None
        settled = np.abs(found.axes - outline.axes).max() < _TOLERANCE * radius / 2
        outline = found
        if settled and most < 1.5:
            break
    if outline.share < _LEAST_SHARE:
        return None
    # What was found may be the middle of a coin of two metals.
    ring = _refit(picture, replace(outline, axes=outline.axes / _MIDDLE), 0.85, 1.2, np.zeros(2))
    if ring and ring.share > _LEAST_SHARE:
        ring = _refit(picture, ring, 0.9, 1.1, np.zeros(2))
    return ring if ring and ring.share > _RING_SHARE else outline


def find_rough_outline(picture: Pixels, centre: Floats, radius: float) -> RimOutline | None:
    """In a smaller copy of the picture, where even a rim that is out of focus is sharp."""
    height, width = picture.shape[:2]
    shrink = min(_ROUGH_RADIUS / radius, 1)
    size = round(width * shrink), round(height * shrink)
    small = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.uint8)
    found = find_outline(small, mapped(rescaling((width, height), size), centre), radius * shrink)
    return found.moved(rescaling(size, (width, height))) if found else None


def top_face(picture: Pixels, outline: RimOutline, wall: Floats) -> RimOutline:
    """Told how far, in pixels, the coin's foot shows from its top, keep to the top's edge."""
    found = _refit(picture, outline, 0.8, 1.15, wall)
    return found if found and found.share >= _LEAST_SHARE else outline


def _refit(
    picture: Pixels, guess: RimOutline, least: float, most: float, wall: Floats
) -> RimOutline | None:
    rays = _WAYS @ guess.axes.T
    colours = sampled(picture, guess.centre + _REACH[:, None] * rays[:, None], cv2.INTER_CUBIC)
    pixel = 1 / (guess.radius * _STEP)  # in samples
    colours = np.asarray(cv2.GaussianBlur(colours, (0, 1), max(0.45 * pixel, 0.8)), np.float32)
    walls = np.maximum(_WAYS @ np.linalg.solve(guess.axes, wall), 0) / _STEP
    edges, scores, shaded = _edges(colours, max(pixel, 1.2), walls)
    scores[:, (least > _REACH) | (most < _REACH)] = 0

    peaks = np.zeros_like(scores)
    rises = (scores[:, 1:-1] > scores[:, :-2]) & (scores[:, 1:-1] >= scores[:, 2:])
    peaks[:, 1:-1] = scores[:, 1:-1] * rises
    best = _REACH[np.argsort(-peaks, axis=1)[:, :3]]
    trials = np.einsum("tij,tj->ti", _TRIAL_FITS, best[_TRIAL_RAYS, _TRIAL_PEAKS])
    # The middle of a coin of two metals is a good ellipse too, at 0.7 of the size.
    trials = np.vstack([trials[trials[:, 0] > _LEAST_SIZE], [1, 0, 0, 0, 0]])
    terms = trials[_along(scores, (trials @ _HARMONICS.T - _REACH[0]) / _STEP).sum(axis=1).argmax()]

    floor = _LEAST_EDGE * float(np.median(edges[:, _REACH > 1.3]))
    tolerance = max(_TOLERANCE, 0.7 / guess.radius)
    for _ in range(3):
        index, radii, kept = _nearest_edges(edges, _HARMONICS @ terms, tolerance, floor)
        if kept.sum() < _RAYS / 3:
            return None
        terms = np.linalg.lstsq(_HARMONICS[kept], radii[kept])[0]
    if _goes_on(colours, kept):
        return None
    size, x, y, stretch, shear = terms
    axes = guess.axes @ np.array([[size + stretch, shear], [shear, size - stretch]])
    long, short = np.linalg.svd(axes, compute_uv=False)
    if short < _LEAST_ASPECT * long or short < 3:
        return None
    points = guess.centre + radii[:, None] * rays
    shaded_rays = shaded[np.arange(_RAYS), index] > 0.5
    centre = guess.centre + guess.axes @ (x, y)
    return RimOutline(centre, axes, points[kept], shaded_rays[kept], float(kept.mean()))


def _goes_on(colours: Levels, kept: Mask) -> bool:
    """Whether its own colour runs on outwards where no edge was found, as at a fingertip."""
    within = np.median(colours[:, _REACH < 0.8], axis=1)
    beyond = np.median(colours[:, _REACH > 1.3], axis=1)
    steps = lengths(beyond - within)
    return bool(((steps < 0.15 * np.median(steps)) & ~kept).mean() > 0.08)


def _along(values: Floats, columns: Floats) -> Floats:
    """Each ray's value at its own column, or columns."""
    index = np.clip(np.rint(columns).astype(int), 0, len(_REACH) - 1)
    return np.asarray(values[np.arange(_RAYS), index])


def _shifted(values: Floats, by: Floats | float) -> Floats:
    """What lies `by` samples further out on each ray."""
    return _along(values, np.arange(len(_REACH))[:, None] + by + np.zeros(_RAYS)).T


def _edges(colours: Levels, pixel: float, walls: Floats) -> tuple[Floats, Floats, Floats]:
    """Each sample's strength of edge, and its likeness to the top's edge and to a shadow's."""
    around, within = _REACH > 1.35, (_REACH > 0.72) & (_REACH < 0.86)
    table = np.median(colours[::2, around].reshape(-1, 3), axis=0) + 1
    # A shadow keeps the table's hue and is darker. Anything else is coin.
    light = colours @ table / (table @ table)
    hue = lengths(colours - light[..., None] * table)
    usual_hue = np.percentile(hue[::2, around], 70)
    dim, bright = np.percentile(light[::2, around], (25, 80))
    tinted = np.clip((hue - 1.5 * usual_hue - 3) / (usual_hue + 4), 0, 1)
    metal = np.maximum(tinted, np.clip((light - bright - 0.08) / 0.1, 0, 1))

    slopes = np.gradient(colours, axis=1)
    if np.median(tinted[:, within]) > 0.5 and np.median(light[:, within]) < 1.15:
        # Only its hue tells this coin from the table. Its relief and shadow would mislead.
        slopes = slopes @ hue_first(table, 0.2)
    edges = lengths(slopes)
    darker = _shifted(light, -1.5 * pixel) < np.minimum(_shifted(light, 1.5 * pixel), dim)
    shaded = (1 - _shifted(metal, -1.5 * pixel)) * darker
    strength = np.sqrt(edges)
    scores = strength * (1 - 0.45 * shaded)
    if np.median(metal[:, within]) < 0.5:
        # It looks like a shadow itself, so take both, and let the viewpoint's fit part them.
        metal, scores = np.maximum(metal, np.clip((dim - light - 0.05) / 0.1, 0, 1)), strength
    beyond = (_shifted(metal, walls + 1.7 * pixel) + _shifted(metal, walls + 3 * pixel)) / 2
    foot = 0.6 * _shifted(strength, walls) * np.clip(walls / pixel - 1, 0, 1)[:, None]
    return edges, (scores + foot) * (1 - 0.75 * beyond), shaded


def _nearest_edges(
    edges: Floats, expected: Floats, tolerance: float, floor: float
) -> tuple[np.ndarray[tuple[int], np.dtype[np.intp]], Floats, Mask]:
    """On each ray, the strongest edge near the radius `expected`, and whether it is one."""
    near = np.abs(_REACH - expected[:, None]) <= tolerance + _STEP / 2
    index = np.clip((edges * near).argmax(axis=1), 1, len(_REACH) - 2)
    before, at, after = (edges[np.arange(_RAYS), index + shift] for shift in (-1, 0, 1))
    radii = _REACH[index] + _STEP * peak_offset(before, at, after)
    floor = max(floor, _FAINTEST * float(np.median(at)))
    kept = (at >= before) & (at >= after) & (at > floor) & (np.abs(radii - expected) <= tolerance)
    return index, radii, kept
