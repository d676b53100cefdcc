"""Making a track ready to fit: true times, no stray rows, and a stretch for each movement."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sandbox.measure.track import Mask, Rows, Track
from sandbox.model.trace import Floats

_LEAST_NOISE = 1e-4  # mm: exact data still has a last digit
_MEDIAN_OF_NORMAL = 0.6745  # the median size of a normal error, in standard deviations
_SPEED_TRAVEL = 30.0  # standard deviations of noise over which a speed is taken: 5% error
_OUTLIER = 6.0  # standard deviations
_GROSS_OUTLIER = 3.0  # steps
_CLEAR_STEP = 3.0  # times the smallest step
_LEAST_ROWS = 7  # for telling a stray row from the others

_MOST_DIGITS = 9
_SLOWEST_PADDING = 6  # frames from one copy to the next: 25 to 30, or 50 to 60
_SLACK = 1e-6  # of the last digit, for binary fractions

_REST_SECONDS = 0.1
_REST_ROWS = 4
_REST_TRAVEL = 100.0  # standard deviations that the top speed would cover during a rest
_REST_SPREAD = 0.02  # mm: a coin that keeps within this is at rest, however exact the data
_CLEAR_MOVE = 15.0  # standard deviations of the noise
_JUMP = 6.0  # standard deviations
_JUMP_WINDOW = 7  # rows: a change of velocity in under half as many is a jump
_NOISE_WINDOW = 15  # rows


@dataclass(frozen=True, slots=True, eq=False)
class CleanTrack:
    """The `rows` of a track that can be trusted. `noise` is one position's error, in mm."""

    rows: Rows
    times: Floats
    points: Floats
    noise: float

    def part(self, which: slice | Mask) -> "CleanTrack":
        return CleanTrack(self.rows[which], self.times[which], self.points[which], self.noise)

    @property
    def extent(self) -> float:
        return float(np.hypot(*np.ptp(self.points, axis=0)))


def cleaned(track: Track) -> CleanTrack:
    """With true times, and without repeated frames and stray clicks."""
    times = steady_times(track.times)
    clean = CleanTrack(np.arange(len(times)), times, track.points, _LEAST_NOISE)
    clean = clean.part(np.diff(times, prepend=-np.inf) > 0)
    clean = _without_repeated_frames(clean)
    clean = clean.part(~_gross_outliers(clean))
    return clean.part(~_local_outliers(clean))


def norms(vectors: Floats) -> Floats:
    return np.asarray(np.hypot(vectors[:, 0], vectors[:, 1]))


def smooth_speeds(clean: CleanTrack) -> tuple[Floats, int]:
    """The speed from each row to the one `lag` on, which is far enough to outrun the noise."""
    lag = 1
    while True:
        travel = norms(clean.points[lag:] - clean.points[:-lag])
        if travel.max() >= _SPEED_TRAVEL * clean.noise or 8 * lag > len(clean.times):
            return travel / (clean.times[lag:] - clean.times[:-lag]), lag
        lag *= 2


def _running_median(values: Floats, window: int) -> Floats:
    from scipy.ndimage import median_filter

    return np.asarray(median_filter(values, size=(window, 1), mode="mirror"))


def _third_differences(clean: CleanTrack) -> Floats:
    """For each four rows running, what no parabola explains, scaled to one position's error."""
    weights = _difference_weights(clean.times, 4)
    return _weighted(clean.points, weights / np.linalg.norm(weights, axis=1, keepdims=True))


def _noise_of(median_difference: Floats) -> Floats:
    return median_difference / _MEDIAN_OF_NORMAL


def _noise(clean: CleanTrack) -> float:
    if len(clean.times) < 4:
        return _LEAST_NOISE
    # Trackers repeat a resting position exactly, which says nothing of their error in motion.
    moved = sliding_window_view(norms(np.diff(clean.points, axis=0)) > 0, 3).all(axis=1)
    if not moved.any():
        return _LEAST_NOISE
    by_axis = _noise_of(np.median(np.abs(_third_differences(clean)[moved]), axis=0))
    return max(_LEAST_NOISE, float(by_axis.max()))


def _with_noise(clean: CleanTrack) -> CleanTrack:
    return replace(clean, noise=_noise(clean))


def _without_repeated_frames(clean: CleanTrack) -> CleanTrack:
    """Drop rows that copy the row before in mid-motion: the video showed one frame twice."""
    copies = np.zeros(len(clean.times), dtype=bool)
    steps = norms(np.diff(clean.points, axis=0))
    copies[2:-1] = (steps[1:-1] == 0) & (steps[:-2] > 0) & (steps[2:] > 0)
    kept = _with_noise(clean.part(~copies))
    at = np.flatnonzero(copies[:-2])
    if len(at):
        # A copy in place of a lost frame is followed by a double step; one put in between, by
        # a single step. Slow motion repeats positions too, and tells nothing.
        at = at[np.minimum(steps[at - 2], steps[at + 1]) > _CLEAR_STEP * steps[steps > 0].min()]
        if steps[at].sum() < 0.75 * (steps[at - 2] + steps[at + 1]).sum():
            times = _times_without_padding(clean.times, copies)
            padded = _with_noise(replace(kept, times=times[~copies]))
            if steps[at].max() > _CLEAR_STEP * _OUTLIER * padded.noise:
                return padded
    return kept


def _gross_outliers(clean: CleanTrack) -> Mask:
    """Rows that leap away and back, or at either end leap, by many times the steps nearby."""
    if len(clean.times) < _LEAST_ROWS:
        return np.zeros(len(clean.times), dtype=bool)
    middles = _running_median(clean.points, 5)
    leaps = norms(clean.points - middles)
    steps = norms(np.diff(middles, axis=0))
    nearby = sliding_window_view(np.pad(steps, 2, mode="edge"), 4).max(axis=1)
    far = leaps > _GROSS_OUTLIER * nearby + 2 * _OUTLIER * clean.noise
    return np.asarray(far & _evenly_spaced(clean.times))


def _evenly_spaced(times: Floats) -> Mask:
    """Rows with no long gap in time beside them, over which anything may have happened."""
    steps = np.diff(times)
    short = np.pad(steps < 2.5 * np.median(steps), 1, constant_values=True)
    return np.asarray(short[:-1] & short[1:])


def _local_outliers(clean: CleanTrack) -> Mask:
    """Rows far from the curve through their neighbours, where that alone explains the kink."""
    outliers = np.zeros(len(clean.times), dtype=bool)
    if len(outliers) < _LEAST_ROWS:
        return outliers
    weights = _difference_weights(clean.times, 5)
    weights /= weights[:, 2:3]
    misses = _weighted(clean.points, weights)
    miss = norms(misses)
    suspect = miss > _OUTLIER * clean.noise * np.linalg.norm(weights, axis=1)
    count = len(miss)
    for shift in (-2, -1, 1, 2):
        here = np.arange(max(0, -shift), min(count, count - shift))
        beside = here + shift
        left_over = misses[beside] - weights[beside, 2 - shift, None] * misses[here]
        suspect[here] &= norms(left_over) < miss[here] / 3
    outliers[2:-2] = suspect
    return outliers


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


def steady_times(stamps: Floats) -> Floats:
    """The times of a steady frame rate if the stamps are those times rounded, else the stamps.

    At 1 m/s, a stamp 3 ms out is a position 3 mm out.
    """
    if len(stamps) < 3 or stamps[-1] == stamps[0]:
        return stamps
    rounding = _last_digit(stamps)
    for frames in (np.arange(len(stamps), dtype=float), _frames_with_gaps(stamps)):
        period, first = np.polyfit(frames, stamps, 1, w=1 / (rounding + np.median(rounding)))
        if period <= 0:
            break
        whole_rate = max(1, round(1 / period))
        offsets = stamps - frames / whole_rate
        half = rounding * (0.5 + _SLACK)
        earliest, latest = (offsets - half).max(), (offsets + half).min()
        if earliest <= latest:
            return np.asarray(frames / whole_rate + np.clip(offsets.mean(), earliest, latest))
        line: Floats = first + period * frames
        if (np.abs(stamps - line) <= rounding / 2 + np.median(rounding) / 4).all():
            return line
    return stamps


def _times_without_padding(times: Floats, copies: Mask) -> Floats:
    """The times of a film that was padded with `copies` of frames, as from 25 to 30 a second.

    If the copies come at a steady pace, the real frames share the time among them.
    """
    steps = np.where(copies[1:], 0, np.diff(times))
    gaps = np.diff(np.flatnonzero(copies))
    pace = int(np.bincount(gaps).argmax()) if len(gaps) else 0
    if 1 < pace <= _SLOWEST_PADDING and 2 * (gaps == pace).sum() >= len(gaps):
        steps *= pace / (pace - 1)
    return np.asarray(times[0] + np.concatenate([[0.0], np.cumsum(steps)]))


def _frames_with_gaps(stamps: Floats) -> Floats:
    steps = np.diff(stamps)
    usual = np.median(steps[steps > 0])
    period = steps[(steps > 0) & (steps < 1.6 * usual)].mean()
    return np.concatenate([[0.0], np.cumsum(np.round(steps / period))])


def _last_digit(stamps: Floats) -> Floats:
    """The worth of each stamp's last digit. Programs fix either the decimals or the figures."""
    leading = 10 ** np.floor(np.log10(np.maximum(np.abs(stamps), 10.0**-_MOST_DIGITS)))
    return np.asarray(np.maximum(_coarsest(stamps), leading * _coarsest(stamps / leading)))


def _coarsest(numbers: Floats) -> float:
    """The largest power of ten, up to 1, of which all the numbers are multiples."""
    for digits in range(_MOST_DIGITS):
        scaled = numbers * 10**digits
        if (np.abs(scaled - np.round(scaled)) < _SLACK).all():
            return 10.0**-digits
    return 10.0**-_MOST_DIGITS


@dataclass(frozen=True, slots=True)
class Stretch:
    """`moves_on` says that the object moves off gradually after the stretch's last row."""

    clean: CleanTrack
    moves_on: bool


def stretches(clean: CleanTrack, free: Mask | None, most: int) -> list[Stretch]:
    """The `most` longest stretches. Impacts, a finger and the end of each rest divide them."""
    usable = np.ones(len(clean.times) - 1, dtype=bool)  # for each step from a row to the next
    if free is not None:
        usable &= free[clean.rows[:-1]] & free[clean.rows[1:]]
    for first, end in _runs(_velocity_jumps(clean)):
        # An impact between two rows shows in both. One that shows in a single row may lie on
        # either side of it.
        usable[slice(first - 1, end) if end - first == 1 else slice(first, end - 1)] = False
    pieces = [clean.part(slice(first, end + 1)) for first, end in _runs(usable)]
    pieces = sorted(filter(_moves, pieces), key=lambda piece: -piece.extent)[:most]
    found = [stretch for piece in pieces for stretch in _between_rests(piece)]
    return sorted(found, key=lambda stretch: -stretch.clean.extent)[:most]


def _moves(clean: CleanTrack) -> bool:
    return clean.extent > _CLEAR_MOVE * max(clean.noise, _REST_SPREAD)


def _runs(mask: Mask) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _velocity_jumps(clean: CleanTrack) -> Mask:
    """Rows at which the velocity jumps and stays changed."""
    sudden = np.zeros(len(clean.times), dtype=bool)
    if len(sudden) < _JUMP_WINDOW:
        return sudden
    steps = np.diff(clean.times)
    changes = np.diff(np.diff(clean.points, axis=0) / steps[:, None], axis=0)
    spans = ((steps[:-1] + steps[1:]) / 2)[:, None]
    usual = _running_median(changes / spans, _JUMP_WINDOW) * spans
    jumps = changes - usual
    lasting = sliding_window_view(np.pad(jumps, ((2, 2), (0, 0))), 5, axis=0).sum(axis=-1)

    # Rounding to a few figures, or blur, makes some parts of a track noisier than others.
    nearby = _noise_of(_running_median(np.abs(_third_differences(clean)), _NOISE_WINDOW)).max(
        axis=1
    )
    noise = np.maximum(clean.noise, np.append(nearby, nearby[-1]))
    before, after = 1 / steps[:-1], 1 / steps[1:]
    error = noise * np.sqrt(before**2 + (before + after) ** 2 + after**2)

    jump = norms(jumps)
    sudden[1:-1] = (jump > _JUMP * error + norms(usual) / 2) & (norms(lasting) > jump / 2)
    return sudden


def _between_rests(clean: CleanTrack) -> list[Stretch]:
    count = len(clean.times)
    # Where all motion is slow beside the noise, it takes longer to be sure of a rest.
    top_speed = max(float(smooth_speeds(clean)[0].max()), _REST_SPREAD)
    seconds = max(_REST_SECONDS, _REST_TRAVEL * clean.noise / top_speed)
    window = max(_REST_ROWS, round(seconds / float(np.median(np.diff(clean.times)))))
    if count <= window:
        return [Stretch(clean, moves_on=False)]
    still = _spread(clean.points, window) < max(2 * clean.noise, _REST_SPREAD)
    rests = [(first, end) for first, end in _runs(still) if end - first > window // 2 or not first]
    # A rest's last rows may already belong to a gentle push, so each cut comes before them.
    rest_ends = [end - 1 + window // 2 for _, end in rests]
    cuts = [0]
    for cut, following in pairwise([*rest_ends, count]):
        if _moves(clean.part(slice(cut, following))):
            cuts.append(cut)
    parts = [(clean.part(slice(first, end)), end) for first, end in pairwise([*cuts, count])]
    return [Stretch(part, moves_on=end < count) for part, end in parts if _moves(part)]


def _spread(points: Floats, window: int) -> Floats:
    """The root mean square distance from their middle of each `window` rows running."""

    def running_mean(values: Floats) -> Floats:
        sums = np.cumsum(np.pad(values, ((1, 0), (0, 0))), axis=0)
        return (sums[window:] - sums[:-window]) / window

    centred = points - points.mean(axis=0)
    variance = running_mean(centred**2) - running_mean(centred) ** 2
    return np.asarray(np.sqrt(np.maximum(variance.sum(axis=1), 0)))
