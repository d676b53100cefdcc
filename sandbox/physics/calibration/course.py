"""The line along which a stretch slows down, found from its speeds alone."""

from dataclasses import dataclass

import numpy as np

from sandbox.model.trace import Floats
from sandbox.physics.calibration.cleaning import Motion, smooth_speeds
from sandbox.physics.calibration.refusal import NoSlideError

_PUSH_SPEED = 0.5  # of the top speed: the part of the push that helps to find its end
_LATEST_RELEASE = 0.85  # of the top speed: a finger is off the coin by then
_STOPPED = 0.2  # of the top speed
_ARRIVED = 6.0  # standard deviations from the end of the way
_CROOKED = 0.01  # of the length, as a root mean square: a turn of about 15 degrees in all
_BACKTRACK = 0.01  # of the length


@dataclass(frozen=True, slots=True, eq=False)
class Course:
    """`distances` are in mm along `direction`. `pushed` says that a push or a hit was seen.

    The end of the push shows from the row `lead`. The coin is let go by the row `latest`, and
    from the row `arrival` on it is within the noise of where it ends.
    """

    direction: Floats
    distances: Floats
    pushed: bool
    lead: int
    latest: int
    arrival: int


def course_of(motion: Motion) -> Course:
    speeds, lag = smooth_speeds(motion)
    top = int(speeds.argmax())
    slower = np.flatnonzero(speeds[top:] < _LATEST_RELEASE * speeds[top])
    # With no stop in sight, only a straight way in tells a slide from a throw or a swing.
    stops = speeds[-1] < _STOPPED * speeds[top]
    straight_from = top if stops else 0
    direction = _direction(motion.part(slice(straight_from, None)), top - straight_from)
    distances = motion.points @ direction

    reach = distances[top:].max() - distances[top]
    if _backtrack(distances[straight_from:]) > _BACKTRACK * reach + 2 * _ARRIVED * motion.noise:
        raise NoSlideError("it turns back, as in a throw, a bounce or a swing")
    near_end = distances[top:] >= distances[top:].max() - _ARRIVED * motion.noise - reach / 200
    arrival = top + int(near_end.argmax())
    slow_before = np.flatnonzero(speeds[:top] < _PUSH_SPEED * speeds[top])
    lead = int(slow_before[-1]) + 1 if len(slow_before) else 0
    latest = top + int(slower[0]) + lag // 2 if len(slower) else lead
    pushed = top > lag or lead > 0 or motion.rows[0] > 0
    return Course(direction, distances, pushed, lead, latest, arrival)


def _backtrack(distances: Floats) -> float:
    """The furthest that it falls back. Two rows must agree, since one may be a stray click."""
    sooner, later = distances[:-1], distances[1:]
    reached = np.maximum.accumulate(np.minimum(sooner, later))
    return float((reached - np.maximum(sooner, later)).max())


def _direction(motion: Motion, top: int) -> Floats:
    """The unit vector of a straight path, the way that it runs from the row `top`."""
    centred = motion.points - motion.points.mean(axis=0)
    across, along = np.linalg.eigh(centred.T @ centred)[1].T
    aside = float(np.std(centred @ across))
    if aside > max(_CROOKED * motion.extent, 3 * motion.noise):
        raise NoSlideError(
            "its path curves, as in a throw, a circle or a collision, and a slide is straight"
        )
    ahead = (centred[top:] - centred[top]) @ along
    # The first clear move decides, since a throw may end further back than it began.
    clear = ahead[np.abs(ahead) >= np.abs(ahead).max() / 10][0]
    return np.asarray(along if clear >= 0 else -along)
