"""Fitting the free slide of one stretch, or saying why it holds none."""

import math

import numpy as np

from sandbox.model import limits
from sandbox.model.tolerances import GRAVITY
from sandbox.model.trace import Floats
from sandbox.model.track import Estimate, FittedSlide, Rows, Track
from sandbox.physics.calibration import braking as fitting
from sandbox.physics.calibration.braking import Braking
from sandbox.physics.calibration.course import Course, course_of
from sandbox.physics.calibration.estimates import estimate_of
from sandbox.physics.calibration.refusal import NoSlideError
from sandbox.physics.calibration.rivals import better_story
from sandbox.physics.calibration.spin import braking_shares, unspun
from sandbox.physics.calibration.stretches import Stretch

LEAST_ROWS = 5  # in motion: three unknowns, and two to check them by
_LEAST_FRICTION = 0.01  # skates on ice; nothing dry is slicker
_LEAST_LOSS = 0.25  # of the speed: over less, air drag and a slope look like friction too
_MOST_VARIATION = 0.1  # of the deceleration, as a root mean square
_BY_CHANCE, _SUSPECT = 0.001, 0.01
_MOST_SCATTER = 0.03  # of the slide's length
_MOST_DOUBT = 0.3  # of the friction, to each side
_LEAST_ERROR = 0.001  # of the friction: no clock or scale is better
_LEAST_NOISE = 0.005  # mm
_TRACE_NOISE = 0.001  # mm: with no spin to allow for, a simulated trace is all but exact
_TRUE_REST = 20.0  # standard deviations that it would have come back by, had it only turned
_LEAST_REST_ROWS = 10
_MOST_ROWS = 2_000  # more add nothing but time
_CURVE_POINTS = 100


def fit_slide(track: Track, stretch: Stretch) -> FittedSlide:
    """Raise NoSlideError unless the stretch ends in a straight, steadily slowing slide."""
    motion = stretch.motion
    if len(motion.times) < LEAST_ROWS:
        raise _too_short()
    course = course_of(motion)
    shares = braking_shares(track, motion)
    times, distances = unspun(motion.times, shares), unspun(course.distances, shares)
    braking, rows, push = _free_slide(times, distances, course)
    sliding = rows[times[rows] < braking.stop]
    if len(sliding) < LEAST_ROWS:
        raise _too_short()
    if not track.simulated:
        _require_slowing(braking, times[sliding])
    if stretch.moves_on:
        _require_rest(braking, float(times[-1]), motion.noise)
    exact = track.simulated and bool((shares == 1).all())
    least_noise = _TRACE_NOISE if exact else _LEAST_NOISE
    estimate, scatter = _judged(braking, times[rows], distances[rows], least_noise)
    _require_no_rival(braking, times, distances, push, rows)
    first = int(sliding[0])
    speed = braking.speed(times[first])
    _require_plausible(estimate.friction, speed, track.simulated)

    fine = np.linspace(times[first], min(braking.stop, times[rows[-1]]), _CURVE_POINTS)
    curve_times = np.interp(fine, times, motion.times)
    curve = braking.distances(fine) + np.interp(fine, times, course.distances - distances)
    shown = np.arange(motion.rows[0], motion.rows[-1] + 1)
    return FittedSlide(
        track=track,
        estimate=estimate,
        start=float(curve_times[0]),
        end=float(curve_times[-1]),
        speed=speed,
        spin=0.0 if track.spin is None else float(track.spin[motion.rows[first]]),
        scatter=scatter,
        times=np.interp(shown, motion.rows, motion.times),
        distances=track.points[shown] @ course.direction - curve[0],
        used=np.isin(shown, motion.rows[sliding]),
        curve=np.column_stack([curve_times, curve - curve[0]]),
    )


def _free_slide(times: Floats, distances: Floats, course: Course) -> tuple[Braking, Rows, Rows]:
    """The fit, its rows (the slide, and enough of the rest to fix its end), and the push's rows."""
    latest = max(course.lead, min(course.latest, course.arrival + 1 - LEAST_ROWS))
    tail = slice(latest, max(course.arrival + 1, latest + 3))
    if len(times[tail]) < 3:
        raise _not_slowing()
    guess = fitting.parabola(times[tail], distances[tail])
    if guess is None:
        raise _not_slowing()
    stop_row = max(course.arrival, int(np.searchsorted(times, guess.stop)))
    end = min(len(times), stop_row + max(_LEAST_REST_ROWS, stop_row - latest))
    rows = np.arange(course.lead, end, math.ceil((end - course.lead) / _MOST_ROWS))
    # A position that a tracker repeats at rest is one measurement, not many.
    rows = rows[np.diff(distances[rows], prepend=np.inf) != 0]
    safe = rows[rows >= latest]
    if len(safe) < LEAST_ROWS:
        raise _too_short()
    guess = fitting.refined(guess, times[safe], distances[safe])
    release = fitting.release_row(
        guess, times[rows], distances[rows], len(rows) - len(safe), pushed=course.pushed
    )
    push, rows = rows[:release], rows[release:]
    braking, kept = fitting.without_outliers(guess, times[rows], distances[rows])
    return braking, rows[kept], push


def _judged(
    braking: Braking, times: Floats, distances: Floats, least_noise: float
) -> tuple[Estimate, float]:
    """The friction and the scatter in mm, if the fit is good enough to give them."""
    variation, chance = fitting.unsteadiness(braking, times, distances)
    if variation > _MOST_VARIATION and chance < _BY_CHANCE:
        raise NoSlideError(
            "its deceleration is not constant, so friction is not all that slows it. It may "
            "roll, spin, meet drag or be held"
        )
    scatter, freedom = fitting.scatter(braking, times, distances)
    length = float(np.ptp(braking.distances(times)))
    if scatter > _MOST_SCATTER * length:
        raise NoSlideError(
            f"its deceleration is not constant, or the points are too rough to tell: they lie "
            f"{scatter:.3g} mm from the best steady slide, which is {length:.3g} mm long"
        )
    error = fitting.standard_error(braking, times, distances, max(scatter, least_noise))
    error = math.hypot(error, fitting.release_error(braking, times, distances))
    if chance < _SUSPECT:
        # Which part of an unsteady slide was filmed moves its mean by about this much.
        error = math.hypot(error, variation * braking.deceleration / 4)
    friction = braking.deceleration / GRAVITY
    estimate = estimate_of(friction, max(error / GRAVITY, _LEAST_ERROR * friction), freedom)
    if not estimate.interval[1] <= friction * (1 + _MOST_DOUBT):
        raise NoSlideError(
            f"it slows too briefly or too unevenly to fix a friction within {_MOST_DOUBT:.0%}. "
            "Film a longer slide, or at more frames a second"
        )
    return estimate, scatter


def _require_no_rival(
    braking: Braking, times: Floats, distances: Floats, push: Rows, rows: Rows
) -> None:
    if fitting.unsteadiness(braking, times[rows], distances[rows])[0] > _MOST_VARIATION:
        scatter = fitting.scatter(braking, times[rows], distances[rows])[0]
        both = np.concatenate([push, rows])
        if story := better_story(braking, times[both], distances[both], scatter, len(push)):
            raise NoSlideError(story)


def _require_slowing(braking: Braking, times: Floats) -> None:
    loss = 1 - braking.speed(times[-1]) / braking.speed(times[0])
    if loss < _LEAST_LOSS:
        raise NoSlideError(
            f"its speed is nearly constant, as on wheels or an air table: it loses {loss:.0%}, "
            f"and a slide must be seen to lose {_LEAST_LOSS:.0%}. Film it until it stops"
        )


def _require_rest(braking: Braking, last_time: float, noise: float) -> None:
    """At the top of a slope an object stands still for an instant too."""
    rested = max(0.0, last_time - braking.stop)
    if braking.deceleration / 2 * rested**2 < _TRUE_REST * noise:
        raise NoSlideError("it moves off again as soon as it has slowed, as on a slope or a swing")


def _require_plausible(friction: float, speed: float, simulated: bool) -> None:
    if simulated:
        return
    if friction < _LEAST_FRICTION:
        fault = "it slows less than anything that slides on a table"
    elif friction > limits.MAX_FRICTION:
        fault = "it slows harder than friction can make it"
    elif speed > limits.MAX_SPEED:
        fault = f"it moves at {speed / 1000:.3g} m/s, past the limit of {limits.MAX_SPEED / 1000:g}"
    else:
        return
    raise NoSlideError(f"{fault}. Check the units of length and time, and the frame rate")


def _too_short() -> NoSlideError:
    return NoSlideError(
        f"it is not seen to slow freely for {LEAST_ROWS} rows running, which a fit needs. "
        "Film a longer slide, or at more frames a second"
    )


def _not_slowing() -> NoSlideError:
    return NoSlideError("it does not slow down: its speed is constant or rises")
