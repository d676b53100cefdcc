"""Undoing the rounding of time stamps. At 1 m/s, a stamp 3 ms out is a position 3 mm out."""

import numpy as np

from sandbox.model.trace import Floats

_MOST_DIGITS = 9
_SLACK = 1e-6  # of the last digit, for binary fractions


def steady_times(stamps: Floats) -> Floats:
    """The times of a steady frame rate if the stamps are those times rounded, else the stamps."""
    if len(stamps) < 3 or stamps[-1] == stamps[0]:
        return stamps
    rounding = _last_digit(stamps)
    for frames in (np.arange(len(stamps), dtype=float), _frames_with_gaps(stamps)):
        period, first = np.polyfit(frames, stamps, 1)
        whole_rate = max(1, round(1 / period))
        offsets = stamps - frames / whole_rate
        half = rounding * (0.5 + _SLACK)
        earliest, latest = (offsets - half).max(), (offsets + half).min()
        if earliest <= latest:
            return np.asarray(frames / whole_rate + np.clip(offsets.mean(), earliest, latest))
        line: Floats = first + period * frames
        if (np.abs(stamps - line) <= 0.75 * rounding).all():
            return line
    return stamps


def _frames_with_gaps(stamps: Floats) -> Floats:
    steps = np.diff(stamps)
    usual = np.median(steps[steps > 0])
    period = steps[(steps > 0) & (steps < 1.6 * usual)].mean()
    return np.concatenate([[0.0], np.cumsum(np.round(steps / period))])


def _last_digit(stamps: Floats) -> Floats:
    """The worth of each stamp's last digit. Programs fix either the decimals or the figures."""
    leading = 10 ** np.floor(np.log10(np.maximum(np.abs(stamps), 10.0**-_MOST_DIGITS)))
    return np.maximum(_coarsest(stamps), leading * _coarsest(stamps / leading))


def _coarsest(numbers: Floats) -> float:
    """The largest power of ten, up to 1, of which all the numbers are multiples."""
    for digits in range(_MOST_DIGITS):
        scaled = numbers * 10**digits
        if (np.abs(scaled - np.round(scaled)) < _SLACK).all():
            return 10.0**-digits
    return 10.0**-_MOST_DIGITS
