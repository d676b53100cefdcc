"""From the path of one filmed coin to the friction of its slide.

A rolling shutter reads a picture row by row, so a coin that crosses the rows is mistimed.
No file says how long the reading takes. A wrong guess bends the slide's parabola a little, so
the slide itself weighs each guess, and what doubt is left goes into the interval.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sandbox.measure.film.frames import StabilisedFrame
from sandbox.measure.film.tracking import TrackPoint
from sandbox.measure.film.viewpoint import Viewpoint
from sandbox.measure.fitting.braking import Braking, parabola, refined
from sandbox.measure.fitting.cleaning import Stretch, cleaned
from sandbox.measure.fitting.estimates import widened
from sandbox.measure.fitting.slide import LEAST_ROWS, NoSlideError, fit_slide
from sandbox.measure.pixels import lengths, mapped
from sandbox.measure.track import FittedSlide, Track
from sandbox.model.tolerances import GRAVITY
from sandbox.model.trace import Floats

_LEAST_NOISE, _MOST_NOISE = 0.1, 0.4  # mm: no real slide is a better parabola than the first
_MOVING = 0.5  # mm from the rest
_BREAK = 0.8  # mm, with a share of the step: a row this far from the slide belongs to the push
_REST_ROWS = 4
_LEAST_FREE = 0.15  # of the way that it was seen to go

LONGEST_READOUT = 1 / 30  # s, to read one frame
_GUESSES = np.linspace(-1, 1, 17)  # of the longest, from the last row first to the first row first
_BACKWARDS = 0.1  # the odds that a wide film was turned over before it was saved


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

    rows = rows_of([tracked[row] for row in kept], latest)
    lag, shutter_doubt = _readout_time(times, _along(points), rows, interval, wide=_is_wide(latest))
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


def _is_wide(frame: StabilisedFrame) -> bool:
    return bool(frame.planes.shape[1] >= len(frame.planes) * 2 // 3)


def rows_of(points: Sequence[TrackPoint], aligned_with: StabilisedFrame) -> Floats:
    """Each place across the short side of its own frame, from 0 to 1."""
    own = np.array([mapped(aligned_with.to(each.frame), each.place) for each in points])
    height, width = len(aligned_with.planes) * 2 // 3, aligned_with.planes.shape[1]
    return np.asarray(own[:, 1] / height if _is_wide(aligned_with) else own[:, 0] / width)


def _readout_time(
    times: Floats, distances: Floats, rows: Floats, interval: float, *, wide: bool
) -> tuple[float, float]:
    """The likely time to read a frame, and the standard error left, as a share of the friction.

    `rows` are the coin's places across the picture's short side, from 0 to 1, and `interval`
    is the time between frames. Only a `wide` film shows which side was read first.
    """
    moving = distances < distances[-1] - np.ptp(distances) / 100
    start = parabola(times[moving], distances[moving]) if moving.sum() >= 4 else None
    if start is None:
        return 0.0, 0.0
    guesses = _GUESSES * min(interval, LONGEST_READOUT)
    misfits, logs = [], []
    for guess in guesses:
        shifted = times + guess * (rows - rows[-1])
        braking = refined(start, shifted, distances)
        misfits.append(float(((distances - braking.distances(shifted)) ** 2).sum()))
        logs.append(math.log(braking.deceleration))
    variance = max(min(misfits) / max(int(moving.sum()) - 3, 1), _LEAST_NOISE**2)
    weights = np.exp((min(misfits) - np.array(misfits)) / (2 * variance))
    if wide:
        weights[guesses < 0] *= _BACKWARDS
    mean = np.average(logs, weights=weights)
    doubt = math.sqrt(np.average((np.array(logs) - mean) ** 2, weights=weights))
    return float(np.average(guesses, weights=weights)), doubt
