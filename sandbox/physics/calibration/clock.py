"""The true times of a film's frames. At 1 m/s, a stamp 3 ms out is a position 3 mm out."""

import numpy as np

from sandbox.model.trace import Floats
from sandbox.model.track import Mask

_MOST_DIGITS = 9
_SLOWEST_PADDING = 6  # frames from one copy to the next: 25 to 30, or 50 to 60
_SLACK = 1e-6  # of the last digit, for binary fractions


def steady_times(stamps: Floats) -> Floats:
    """The times of a steady frame rate if the stamps are those times rounded, else the stamps."""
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


def times_without_padding(times: Floats, copies: Mask) -> Floats:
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
