"""Allowing for spin, which takes its share of the friction and lets a coin slide further."""

import numpy as np

from sandbox.model.table import Contact
from sandbox.model.trace import Floats
from sandbox.model.track import Track
from sandbox.physics.calibration.cleaning import Motion, sizes
from sandbox.physics.calibration.refusal import NoSlideError

_LARGE_COIN = 30.0  # mm across, for judging a spin when the coin's size is not given
_HARMLESS = 0.995  # a braking share that can be ignored
_LEAST_SHARE = 1e-3  # keeps time running for a coin that spins on the spot


def braking_shares(track: Track, motion: Motion) -> Floats:
    """For each step between rows, the deceleration as a share of that of a coin with no spin."""
    steps = np.diff(motion.times)
    if track.spin is None or not track.spin[motion.rows].any():
        return np.ones_like(steps)
    from sandbox.physics.friction import force_share  # it brings numba, which most fits do without

    travel = sizes(np.diff(motion.points, axis=0))
    spin = np.abs(track.spin[motion.rows])
    rim_speeds = (spin[:-1] + spin[1:]) / 2 * (track.diameter or _LARGE_COIN) / 2
    hole = track.hole / track.diameter if track.diameter else 0.0
    shares = force_share(track.contact or Contact.RIM, travel / steps, rim_speeds, hole)
    shares = np.maximum(shares, _LEAST_SHARE)
    if track.diameter and track.contact:
        return shares
    if np.average(shares, weights=travel) < _HARMLESS:
        raise NoSlideError(
            "the coin spins, which makes it slide further. Allowing for that needs the columns "
            '"diameter" and "contact". Or use a slide with no spin'
        )
    return np.ones_like(steps)


def unspun(values: Floats, shares: Floats) -> Floats:
    """Times or distances as they would be with no spin.

    Shrinking each step of time and of distance by its braking share keeps every speed as it
    is, and makes the deceleration steady.
    """
    return np.asarray(values[0] + np.concatenate([[0.0], np.cumsum(np.diff(values) * shares)]))
