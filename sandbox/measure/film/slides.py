"""From the path of one filmed coin to the friction of its slide."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sandbox.measure.film import shutter
from sandbox.measure.film.matching import TrackPoint
from sandbox.measure.film.stabilising import StabilisedFrame
from sandbox.measure.film.viewpoint import Viewpoint
from sandbox.measure.fitting.braking import Braking, refined
from sandbox.measure.fitting.cleaning import Stretch, cleaned
from sandbox.measure.fitting.estimates import widened
from sandbox.measure.fitting.slide import LEAST_ROWS, NoSlideError, fit_slide
from sandbox.measure.pixels import lengths, mapped
from sandbox.model.tolerances import GRAVITY
from sandbox.model.trace import Floats
from sandbox.model.track import FittedSlide, Track

_LEAST_NOISE, _MOST_NOISE = 0.1, 0.4  # mm
_MOVING = 0.5  # mm from the rest
_BREAK = 0.8  # mm, with a share of the step: a row this far from the slide belongs to the push
_REST_ROWS = 4
_LEAST_FREE = 0.15  # of the way that it was seen to go


@dataclass(frozen=True, slots=True, eq=False)
class FilmedSlide:
    """`path` is in pixels, in order of time. The doubts are standard errors, as shares."""

    fitted: FittedSlide
    path: Floats
    view_doubt: float
    shutter_doubt: float


def filmed_slide(
    tracked: Sequence[TrackPoint],
    latest: StabilisedFrame,
    enlarge: Floats,
    view: Viewpoint,
    interval: float,
) -> FilmedSlide:
    """`tracked` run backwards in time, in the pixels of the `latest` frame.

    `enlarge` takes them to the view's pixels.
    """
    path = mapped(enlarge, np.array([each.place for each in tracked]).reshape(-1, 2))
    times = np.array([each.frame.time for each in tracked])
    if len(path) < LEAST_ROWS:
        raise NoSlideError("too few frames show it", "short")
    whole = mapped(view.to_table, path)
    kept = _free_rows(times, whole)[::-1]
    if math.dist(*whole[[kept[0], kept[-1]]]) < _LEAST_FREE * math.dist(*whole[[0, -1]]):
        raise NoSlideError("it runs into something", "stopped")
    times, path = times[kept], path[kept]
    points = mapped(view.to_table, path)

    rows = shutter.rows_of([tracked[row] for row in kept], latest)
    lag, shutter_doubt = shutter.readout(
        times, _along(points), rows, interval, wide=shutter.is_wide(latest)
    )
    times = times + lag * (rows - rows[-1])

    track = Track(times, points, "coin")
    clean = cleaned(track)
    clean = replace(clean, noise=max(clean.noise, _LEAST_NOISE))
    fitted = fit_slide(track, Stretch(clean, moves_on=False))
    view_doubt = _view_doubt(fitted, times, path, view)
    estimate = widened(fitted.estimate, math.hypot(view_doubt, shutter_doubt), shared=False)
    return FilmedSlide(replace(fitted, estimate=estimate), path, view_doubt, shutter_doubt)


def _along(points: Floats) -> Floats:
    way = points[-1] - points[0]
    return np.asarray((points - points[0]) @ way / (math.hypot(*way) + 1e-9))


def _free_rows(times: Floats, points: Floats) -> list[int]:
    """Going backwards, the rows up to the first that leaves the slide: a push, or a hit."""
    to_go = lengths(points - points[0])
    moving = np.flatnonzero(to_go > _MOVING).tolist()
    if len(moving) < 3:
        raise NoSlideError("too few frames show it", "short")
    noise = min(cleaned(Track(times[moving[::-1]], points[moving[::-1]])).noise, _MOST_NOISE)
    kept = moving[:4]
    for row in moving[4:]:
        recent = kept[-max(5, len(kept) // 2) :]
        weights = np.linalg.pinv(np.vander(times[recent] - times[row], 3))[-1]
        step = math.dist(points[row], points[kept[-1]])
        by_chance = 3 * noise * math.hypot(1, *weights)
        if math.dist(weights @ points[recent], points[row]) > _BREAK + 0.03 * step + by_chance:
            break
        kept.append(row)
    return [*range(max(0, moving[0] - max(_REST_ROWS, len(kept) // 2)), moving[0]), *kept]


def _view_doubt(fitted: FittedSlide, times: Floats, path: Floats, view: Viewpoint) -> float:
    """How far the friction moves with each doubt about where the camera stands."""
    rows = times >= fitted.start
    slowing = fitted.estimate.friction * GRAVITY
    lasts = fitted.speed / slowing

    def deceleration(to_table: Floats) -> float:
        distances = _along(mapped(to_table, path[rows]))
        guess = Braking(fitted.speed * lasts / 2, slowing, fitted.start + lasts)
        return refined(guess, times[rows], distances).deceleration

    best = deceleration(view.to_table)
    return math.hypot(*(math.log(deceleration(other) / best) for other in view.doubts))
