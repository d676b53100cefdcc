"""A track without its repeated frames and stray clicks, and the size of its noise."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sandbox.model.trace import Floats
from sandbox.model.track import Mask, Rows, Track
from sandbox.physics.calibration.clock import steady_times, times_without_padding

_LEAST_NOISE = 1e-4  # mm: exact data still has a last digit
_MEDIAN_OF_NORMAL = 0.6745  # the median size of a normal error, in standard deviations
_SPEED_TRAVEL = 30.0  # standard deviations of noise over which a speed is taken: 5% error
_STRAY = 6.0  # standard deviations
_LEAP = 3.0  # steps
_CLEAR_STEP = 3.0  # times the smallest step
_LEAST_ROWS = 7  # for telling a stray row from the others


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
    motion = _without_copies(motion)
    motion = motion.part(~_wild(motion))
    return motion.part(~_strays(motion))


def sizes(vectors: Floats) -> Floats:
    return np.asarray(np.hypot(vectors[:, 0], vectors[:, 1]))


def smooth_speeds(motion: Motion) -> tuple[Floats, int]:
    """The speed from each row to the one `lag` on, which is far enough to outrun the noise."""
    lag = 1
    while True:
        travel = sizes(motion.points[lag:] - motion.points[:-lag])
        if travel.max() >= _SPEED_TRAVEL * motion.noise or 8 * lag > len(motion.times):
            return travel / (motion.times[lag:] - motion.times[:-lag]), lag
        lag *= 2


def running_median(values: Floats, window: int) -> Floats:
    padded = np.pad(values, ((window // 2, window // 2), (0, 0)), mode="reflect")
    return np.sort(sliding_window_view(padded, window, axis=0), axis=-1)[..., window // 2]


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


def _measured(motion: Motion) -> Motion:
    return replace(motion, noise=_noise(motion))


def _without_copies(motion: Motion) -> Motion:
    """Drop rows that copy the row before in mid-motion: the video showed one frame twice."""
    copies = np.zeros(len(motion.times), dtype=bool)
    steps = sizes(np.diff(motion.points, axis=0))
    copies[2:-1] = (steps[1:-1] == 0) & (steps[:-2] > 0) & (steps[2:] > 0)
    kept = _measured(motion.part(~copies))
    at = np.flatnonzero(copies[:-2])
    if len(at):
        # A copy in place of a lost frame is followed by a double step; one put in between, by
        # a single step. Slow motion repeats positions too, and tells nothing.
        at = at[np.minimum(steps[at - 2], steps[at + 1]) > _CLEAR_STEP * steps[steps > 0].min()]
        if steps[at].sum() < 0.75 * (steps[at - 2] + steps[at + 1]).sum():
            times = times_without_padding(motion.times, copies)
            padded = _measured(replace(kept, times=times[~copies]))
            if steps[at].max() > _CLEAR_STEP * _STRAY * padded.noise:
                return padded
    return kept


def _wild(motion: Motion) -> Mask:
    """Rows that leap away and back, or at either end leap, by many times the steps nearby."""
    if len(motion.times) < _LEAST_ROWS:
        return np.zeros(len(motion.times), dtype=bool)
    middles = running_median(motion.points, 5)
    leaps = sizes(motion.points - middles)
    steps = sizes(np.diff(middles, axis=0))
    nearby = sliding_window_view(np.pad(steps, 2, mode="edge"), 4).max(axis=1)
    far = leaps > _LEAP * nearby + 2 * _STRAY * motion.noise
    return np.asarray(far & _evenly(motion.times))


def _evenly(times: Floats) -> Mask:
    """Rows with no long gap in time beside them, over which anything may have happened."""
    steps = np.diff(times)
    short = np.pad(steps < 2.5 * np.median(steps), 1, constant_values=True)
    return np.asarray(short[:-1] & short[1:])


def _strays(motion: Motion) -> Mask:
    """Rows far from the curve through their neighbours, where that alone explains the kink."""
    strays = np.zeros(len(motion.times), dtype=bool)
    if len(strays) < _LEAST_ROWS:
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
