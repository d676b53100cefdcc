"""A track without its repeated frames and stray clicks, and the size of its noise."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sandbox.model.trace import Floats
from sandbox.model.track import Mask, Rows, Track
from sandbox.physics.calibration.clock import steady_times

_LEAST_NOISE = 1e-4  # mm: exact data still has a last digit
_MEDIAN_OF_NORMAL = 0.6745  # the median size of a normal error, in standard deviations
_STRAY = 6.0  # standard deviations


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    """The `rows` of a track that can be trusted. `noise` is one position's error, in mm."""

    rows: Rows
    times: Floats
    points: Floats
    noise: float

    def part(self, which: slice | Mask) -> "Motion":
        return Motion(self.rows[which], self.times[which], self.points[which], self.noise)

    @property
    def extent(self) -> float:
        return float(np.hypot(*np.ptp(self.points, axis=0)))


def cleaned(track: Track) -> Motion:
    times = steady_times(track.times)
    motion = Motion(np.arange(len(times)), times, track.points, _LEAST_NOISE)
    motion = motion.part(np.diff(times, prepend=-np.inf) > 0)
    motion = motion.part(~_repeated(motion.points))
    motion = Motion(motion.rows, motion.times, motion.points, _noise(motion))
    return motion.part(~_strays(motion))


def sizes(vectors: Floats) -> Floats:
    return np.asarray(np.hypot(vectors[:, 0], vectors[:, 1]))


def jitter(motion: Motion) -> Floats:
    """For each four rows running, what no parabola explains, scaled to one position's error."""
    weights = _difference_weights(motion.times, 4)
    return _weighted(motion.points, weights / np.linalg.norm(weights, axis=1, keepdims=True))


def noise_of(median_jitter: Floats) -> Floats:
    return median_jitter / _MEDIAN_OF_NORMAL


def _noise(motion: Motion) -> float:
    if len(motion.times) < 4:
        return _LEAST_NOISE
    # Trackers repeat a resting position exactly, which says nothing of their error in motion.
    moved = sliding_window_view(sizes(np.diff(motion.points, axis=0)) > 0, 3).all(axis=1)
    if not moved.any():
        return _LEAST_NOISE
    by_axis = noise_of(np.median(np.abs(jitter(motion)[moved]), axis=0))
    return max(_LEAST_NOISE, float(by_axis.max()))


def _repeated(points: Floats) -> Mask:
    """Rows that copy the row before in mid-motion: the video showed one frame twice."""
    repeated = np.zeros(len(points), dtype=bool)
    steps = sizes(np.diff(points, axis=0))
    repeated[2:-1] = (steps[1:-1] == 0) & (steps[:-2] > 0) & (steps[2:] > 0)
    return repeated


def _strays(motion: Motion) -> Mask:
    """Rows far from the curve through their neighbours, where that alone explains the kink."""
    strays = np.zeros(len(motion.times), dtype=bool)
    if len(strays) < 7:
        return strays
    weights = _difference_weights(motion.times, 5)
    weights /= weights[:, 2:3]
    misses = _weighted(motion.points, weights)
    miss = sizes(misses)
    suspect = miss > _STRAY * motion.noise * np.linalg.norm(weights, axis=1)
    count = len(miss)
    for shift in (-2, -1, 1, 2):
        here = np.arange(max(0, -shift), min(count, count - shift))
        beside = here + shift
        left_over = misses[beside] - weights[beside, 2 - shift, None] * misses[here]
        suspect[here] &= sizes(left_over) < miss[here] / 3
    strays[2:-2] = suspect
    return strays


def _difference_weights(times: Floats, count: int) -> Floats:
    """Divided differences: weights on `count` rows running that cancel any lower polynomial."""
    windows = sliding_window_view(times, count)
    windows = (windows - windows[:, :1]) / (windows[:, -1:] - windows[:, :1])
    weights = np.ones(windows.shape)
    for row in range(count):
        for other in range(count):
            if other != row:
                weights[:, row] /= windows[:, row] - windows[:, other]
    return weights


def _weighted(points: Floats, weights: Floats) -> Floats:
    windows = sliding_window_view(points, weights.shape[1], axis=0)
    return np.asarray(np.einsum("iak,ik->ia", windows, weights))
