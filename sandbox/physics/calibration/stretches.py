"""Cutting a motion into stretches that each hold at most a push, a slide and a rest."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sandbox.model.trace import Floats
from sandbox.model.track import Mask
from sandbox.physics.calibration.cleaning import (
    Motion,
    jitter,
    noise_of,
    running_median,
    sizes,
    smooth_speeds,
)

_REST_SECONDS = 0.1
_REST_ROWS = 4
_REST_TRAVEL = 100.0  # standard deviations that the top speed would cover during a rest
_REST_WANDER = 0.02  # mm: a coin that keeps within this is at rest, however exact the data
_CLEAR_MOVE = 15.0  # standard deviations of the noise
_JOLT = 6.0  # standard deviations
_JOLT_WINDOW = 7  # rows: a change of velocity in under half as many is a jolt
_NOISE_WINDOW = 15  # rows


@dataclass(frozen=True, slots=True)
class Stretch:
    """`moves_on` says that the object moves off gradually after the stretch's last row."""

    motion: Motion
    moves_on: bool


def stretches(motion: Motion, free: Mask | None, most: int) -> list[Stretch]:
    """The `most` longest stretches. Impacts, a finger and the end of each rest divide them."""
    usable = np.ones(len(motion.times) - 1, dtype=bool)  # for each step from a row to the next
    if free is not None:
        usable &= free[motion.rows[:-1]] & free[motion.rows[1:]]
    for first, end in _runs(_jolts(motion)):
        # An impact between two rows shows in both. One that shows in a single row may lie on
        # either side of it.
        usable[slice(first - 1, end) if end - first == 1 else slice(first, end - 1)] = False
    pieces = [motion.part(slice(first, end + 1)) for first, end in _runs(usable)]
    pieces = sorted(filter(moves, pieces), key=lambda piece: -piece.extent)[:most]
    found = [stretch for piece in pieces for stretch in _between_rests(piece)]
    return sorted(found, key=lambda stretch: -stretch.motion.extent)[:most]


def moves(motion: Motion) -> bool:
    return motion.extent > _CLEAR_MOVE * max(motion.noise, _REST_WANDER)


def _runs(mask: Mask) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _jolts(motion: Motion) -> Mask:
    """Rows at which the velocity jumps and stays changed."""
    jolts = np.zeros(len(motion.times), dtype=bool)
    if len(jolts) < _JOLT_WINDOW:
        return jolts
    steps = np.diff(motion.times)
    changes = np.diff(np.diff(motion.points, axis=0) / steps[:, None], axis=0)
    spans = ((steps[:-1] + steps[1:]) / 2)[:, None]
    usual = running_median(changes / spans, _JOLT_WINDOW) * spans
    jumps = changes - usual
    lasting = sliding_window_view(np.pad(jumps, ((2, 2), (0, 0))), 5, axis=0).sum(axis=-1)

    # Rounding to a few figures, or blur, makes some parts of a track noisier than others.
    nearby = noise_of(running_median(np.abs(jitter(motion)), _NOISE_WINDOW)).max(axis=1)
    noise = np.maximum(motion.noise, np.append(nearby, nearby[-1]))
    before, after = 1 / steps[:-1], 1 / steps[1:]
    error = noise * np.sqrt(before**2 + (before + after) ** 2 + after**2)

    jump = sizes(jumps)
    jolts[1:-1] = (jump > _JOLT * error + sizes(usual) / 2) & (sizes(lasting) > jump / 2)
    return jolts


def _between_rests(motion: Motion) -> list[Stretch]:
    count = len(motion.times)
    # Where all motion is slow beside the noise, it takes longer to be sure of a rest.
    top_speed = max(float(smooth_speeds(motion)[0].max()), _REST_WANDER)
    seconds = max(_REST_SECONDS, _REST_TRAVEL * motion.noise / top_speed)
    window = max(_REST_ROWS, round(seconds / float(np.median(np.diff(motion.times)))))
    if count <= window:
        return [Stretch(motion, moves_on=False)]
    still = _wander(motion.points, window) < max(2 * motion.noise, _REST_WANDER)
    rests = [(first, end) for first, end in _runs(still) if end - first > window // 2 or not first]
    # A rest's last rows may already belong to a gentle push, so each cut comes before them.
    rest_ends = [end - 1 + window // 2 for _, end in rests]
    cuts = [0]
    for cut, following in pairwise([*rest_ends, count]):
        if moves(motion.part(slice(cut, following))):
            cuts.append(cut)
    parts = [(motion.part(slice(first, end)), end) for first, end in pairwise([*cuts, count])]
    return [Stretch(part, moves_on=end < count) for part, end in parts if moves(part)]


def _wander(points: Floats, window: int) -> Floats:
    """The root mean square distance from their middle of each `window` rows running."""

    def running_mean(values: Floats) -> Floats:
        sums = np.cumsum(np.pad(values, ((1, 0), (0, 0))), axis=0)
        return (sums[window:] - sums[:-window]) / window

    centred = points - points.mean(axis=0)
    variance = running_mean(centred**2) - running_mean(centred) ** 2
    return np.asarray(np.sqrt(np.maximum(variance.sum(axis=1), 0)))
