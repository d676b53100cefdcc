"""A rolling shutter reads a picture row by row, so a coin that crosses the rows is mistimed.

No file says how long the reading takes. A wrong guess bends the slide's parabola a little, so
the slide itself weighs each guess, and what doubt is left goes into the interval.
"""

import math
from collections.abc import Sequence

import numpy as np

from sandbox.measure.film.matching import TrackPoint
from sandbox.measure.film.stabilising import StabilisedFrame
from sandbox.measure.fitting.braking import parabola, refined
from sandbox.measure.pixels import mapped
from sandbox.model.trace import Floats

LONGEST_READOUT = 1 / 30  # s, to read one frame
_GUESSES = np.linspace(-1, 1, 17)  # of the longest, from the last row first to the first row first
_BACKWARDS = 0.1  # the odds that a wide film was turned over before it was saved
_LEAST_NOISE = 0.1  # mm: no real slide is a better parabola than this


def is_wide(frame: StabilisedFrame) -> bool:
    return bool(frame.planes.shape[1] >= len(frame.planes) * 2 // 3)


def rows_of(points: Sequence[TrackPoint], aligned_with: StabilisedFrame) -> Floats:
    """Each place across the short side of its own frame, from 0 to 1."""
    own = np.array([mapped(aligned_with.to(each.frame), each.place) for each in points])
    height, width = len(aligned_with.planes) * 2 // 3, aligned_with.planes.shape[1]
    return np.asarray(own[:, 1] / height if is_wide(aligned_with) else own[:, 0] / width)


def readout(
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
