"""Fitting the free slide of one stretch, with allowance for spin, or saying why it holds none."""

import math
from dataclasses import dataclass, replace

import numpy as np

from sandbox.measure.fitting import braking as fitting
from sandbox.measure.fitting.braking import Braking, Unsteadiness
from sandbox.measure.fitting.cleaning import CleanTrack, Stretch, norms, smooth_speeds
from sandbox.measure.fitting.estimates import (
    KNOWN_ERROR,
    MOST_MARGIN,
    MOST_VARIATION,
    USUAL_VARIATION,
    estimate_of,
    good_enough,
)
from sandbox.measure.track import Z_CRITICAL, Bend, FittedSlide, FrictionEstimate, Rows, Track
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.table import Contact
from sandbox.model.tolerances import GRAVITY
from sandbox.model.trace import Floats

_PUSH_SPEED = 0.5  # of the top speed: the part of the push that helps to find its end
_LATEST_RELEASE = 0.85  # of the top speed: a finger is off the coin by then
_STOPPED = 0.2  # of the top speed
_ARRIVED = 6.0  # standard deviations from the end of the way
_MOST_CURVE = 0.01  # of the length, as a root mean square: a turn of about 15 degrees in all
_STEEPEST = 0.45  # tan θ over the friction: across more, a slide is too bent to fit as a line
_BACKTRACK = 0.01  # of the length

LEAST_ROWS = 5  # in motion: three unknowns, and two to check them by
_LEAST_FRICTION = 0.01  # skates on ice; nothing dry is slicker
_LEAST_LOSS = 0.25  # of the speed: over less, air drag and a slope look like friction too
_DOUBTFUL_VARIATION = 0.1  # of the deceleration: past this, other kinds of motion are tried
_MOST_RISE = 2.5  # times, from rest to the top speed: with more, it is mostly drag
_RISE_ROWS = 15  # in motion, to tell a rise from other unsteadiness
_REFUSE_BELOW, _WIDEN_BELOW = 0.001, 0.01
_MOST_SCATTER = 0.03  # of the slide's length
_LEAST_ERROR = 0.001  # of the friction: no clock or scale is better
_LEAST_NOISE = 0.005  # mm
_TRACE_NOISE = 0.001  # mm: with no spin to allow for, a simulated trace is all but exact
_TRUE_REST = 20.0  # standard deviations that it would have come back by, had it only turned
_LEAST_REST_ROWS = 10
_MOST_ROWS = 2_000  # more add nothing but time
_CURVE_POINTS = 100
_CHECK_UNITS = "Check the units of length and time, and the frame rate"
_OTHER_ENDS = {
    "stopped": "it stops suddenly, as if it hit something or was held",
    "eased": "its deceleration is not constant: it eases to a stop, as if held or slowed by drag",
}

_LARGE_COIN = 30.0  # mm across, for judging a spin when the coin's size is not given
_NEGLIGIBLE_SHARE = 0.995  # a braking share that can be ignored
_LEAST_SHARE = 1e-3  # keeps time running for a coin that spins on the spot


class NoSlideError(InputError):
    """The motion is no free slide. The message says what it does instead, and `cause` in a word."""

    def __init__(self, message: str, cause: str = "unsteady") -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True, slots=True, eq=False)
class _SlideLine:
    """The line along which a stretch slows down, found from its speeds alone.

    `distances` are in mm along `direction`. `pushed` says that a push or a hit was seen.
    The end of the push shows from the row `lead`. The coin is let go by the row `latest`, and
    from the row `arrival` on it is within the noise of where it ends.
    """

    direction: Floats
    distances: Floats
    pushed: bool
    lead: int
    latest: int
    arrival: int


def _line_of(clean: CleanTrack) -> _SlideLine:
    speeds, lag = smooth_speeds(clean)
    top = int(speeds.argmax())
    slower = np.flatnonzero(speeds[top:] < _LATEST_RELEASE * speeds[top])
    # With no stop in sight, only a straight way in tells a slide from a throw or a swing.
    stops = speeds[-1] < _STOPPED * speeds[top]
    straight_from = top if stops else 0
    direction = _direction(clean.part(slice(straight_from, None)), top - straight_from, stops)
    distances = clean.points @ direction

    reach = distances[top:].max() - distances[top]
    if _backtrack(distances[straight_from:]) > _BACKTRACK * reach + 2 * _ARRIVED * clean.noise:
        raise NoSlideError("it turns back, as in a throw, a bounce or a swing", "curved")
    near_end = distances[top:] >= distances[top:].max() - _ARRIVED * clean.noise - reach / 200
    arrival = top + int(near_end.argmax())
    slow_before = np.flatnonzero(speeds[:top] < _PUSH_SPEED * speeds[top])
    lead = int(slow_before[-1]) + 1 if len(slow_before) else 0
    latest = top + int(slower[0]) + lag // 2 if len(slower) else lead
    pushed = top > lag or lead > 0 or clean.rows[0] > 0
    return _SlideLine(direction, distances, pushed, lead, latest, arrival)


def _backtrack(distances: Floats) -> float:
    """The furthest that it falls back. Two rows must agree, since one may be a stray click."""
    sooner, later = distances[:-1], distances[1:]
    reached = np.maximum.accumulate(np.minimum(sooner, later))
    return float((reached - np.maximum(sooner, later)).max())


def _direction(clean: CleanTrack, top: int, stops: bool) -> Floats:
    """The unit vector of a path that is straight but for a slope, from the row `top` on."""
    centred = clean.points - clean.points.mean(axis=0)
    across, along = np.linalg.eigh(centred.T @ centred)[1].T
    ahead = (centred[top:] - centred[top]) @ along
    # The first clear move decides, since a throw may end further back than it began.
    clear = ahead[np.abs(ahead) >= np.abs(ahead).max() / 10][0]
    along = along if clear >= 0 else -along
    bends = bool(np.std(centred @ across) > max(_MOST_CURVE * clean.extent, 3 * clean.noise))
    if bends and not (stops and _bend(centred, along, clean.noise)[1]):
        raise NoSlideError(
            "its path curves, as in a throw, a circle, a collision or across a steep slope",
            "curved",
        )
    return np.asarray(along)


def _bend(points: Floats, along: Floats, noise: float) -> tuple[Bend, bool]:
    """The hook in a slide to rest, and whether that is all of the path's curve.

    With the share s of its way left, it lies (k / 2) s ln s of its length to the left.
    """
    ahead, aside = points @ along, points @ (-along[1], along[0])
    length = float(np.ptp(ahead))
    left = np.maximum((ahead.max() - ahead) / length, 1e-9)
    shapes = np.column_stack([np.ones_like(left), left, left * np.log(left) * length / 2])
    weights = np.linalg.pinv(shapes)
    scatter = float(np.std(aside - shapes @ weights @ aside))
    bend = Bend(float(weights[2] @ aside), max(scatter, noise) * math.hypot(*weights[2]))
    fits = scatter < max(_MOST_CURVE * length / 6, 2 * noise)
    return bend, fits and abs(bend.share) <= _STEEPEST


def fit_slide(track: Track, stretch: Stretch) -> FittedSlide:
    """Raise NoSlideError unless the stretch ends in a straight, steadily slowing slide."""
    clean = stretch.clean
    if len(clean.times) < LEAST_ROWS:
        raise _too_short()
    line = _line_of(clean)
    shares = _braking_shares(track, clean)
    times, distances = _without_spin(clean.times, shares), _without_spin(line.distances, shares)
    braking, rows, push = _free_slide(times, distances, line)
    sliding = rows[times[rows] < braking.stop]
    if len(sliding) < LEAST_ROWS:
        raise _too_short()
    first = int(sliding[0])
    speed = braking.speed(times[first])
    if not track.simulated:
        _require_slowing(braking, times[sliding])
        _require_plausible(braking.deceleration / GRAVITY, speed)
    if stretch.moves_on:
        _require_rest(braking, float(times[-1]), clean.noise)
    exact = track.simulated and bool((shares == 1).all())
    least_noise = _TRACE_NOISE if exact else _LEAST_NOISE
    rise = _rise(braking, times[rows], distances[rows], clean.noise)
    if rise:
        estimate = _spanning(braking.deceleration / GRAVITY, rise)
        scatter = fitting.scatter(braking, times[rows], distances[rows])[0]
    else:
        estimate, scatter = _estimate(braking, times[rows], distances[rows], least_noise)
        _require_best_model(braking, times, distances, push, rows)

    fine = np.linspace(times[first], min(braking.stop, times[rows[-1]]), _CURVE_POINTS)
    curve_times = np.interp(fine, times, clean.times)
    curve = braking.distances(fine) + np.interp(fine, times, line.distances - distances)
    # A track of one axis shows no bend, and a spin keeps a coin from following the slope's hook.
    seen = braking.stop <= times[-1] and (track.simulated or np.ptp(clean.points, axis=0).all())
    bend = None
    if seen and (shares == 1).all():
        bend = _bend(clean.points[rows], line.direction, clean.noise)[0]
    shown = np.arange(clean.rows[0], clean.rows[-1] + 1)
    return FittedSlide(
        track=track,
        estimate=estimate,
        start=float(curve_times[0]),
        end=float(curve_times[-1]),
        speed=speed,
        spin=0.0 if track.spin is None else float(track.spin[clean.rows[first]]),
        scatter=scatter,
        times=np.interp(shown, clean.rows, clean.times),
        distances=track.points[shown] @ line.direction - curve[0],
        used=np.isin(shown, clean.rows[sliding]),
        curve=np.column_stack([curve_times, curve - curve[0]]),
        heading=math.degrees(math.atan2(line.direction[1], line.direction[0])),
        bend=bend,
        rise=rise,
    )


def _free_slide(times: Floats, distances: Floats, line: _SlideLine) -> tuple[Braking, Rows, Rows]:
    """The fit, its rows (the slide, and enough of the rest to fix its end), and the push's rows."""
    latest = max(line.lead, min(line.latest, line.arrival + 1 - LEAST_ROWS))
    tail = slice(latest, max(line.arrival + 1, latest + 3))
    if len(times[tail]) < 3:
        raise _not_slowing()
    guess = fitting.parabola(times[tail], distances[tail])
    if guess is None:
        raise _not_slowing()
    stop_row = max(line.arrival, int(np.searchsorted(times, guess.stop)))
    end = min(len(times), stop_row + max(_LEAST_REST_ROWS, stop_row - latest))
    rows = np.arange(line.lead, end, math.ceil((end - line.lead) / _MOST_ROWS))
    # A position that a tracker repeats at rest is one measurement, not many.
    rows = rows[np.diff(distances[rows], prepend=np.inf) != 0]
    safe = rows[rows >= latest]
    if len(safe) < LEAST_ROWS:
        raise _too_short()
    guess = fitting.refined(guess, times[safe], distances[safe])
    release = fitting.release_row(
        guess, times[rows], distances[rows], len(rows) - len(safe), pushed=line.pushed
    )
    push, rows = rows[:release], rows[release:]
    braking, kept = fitting.without_outliers(guess, times[rows], distances[rows])
    return braking, rows[kept], push


def _too_uneven(unsteady: Unsteadiness) -> bool:
    return unsteady.variation - unsteady.error > MOST_VARIATION and unsteady.chance < _REFUSE_BELOW


def _rise(
    braking: Braking, times: Floats, distances: Floats, noise: float
) -> tuple[float, float] | None:
    """The friction at rest and at the top speed, if a rise with speed is why it is unsteady."""
    if not _too_uneven(fitting.unsteadiness(braking, times, distances)):
        return None
    if times[-1] <= braking.stop or (times < braking.stop).sum() < _RISE_ROWS:
        return None
    slow, fast, scatter = fitting.rise_with_speed(braking, times, distances)
    steady_scatter = fitting.scatter(braking, times, distances)[0]
    explained = scatter < min(steady_scatter / 2, 2 * noise + _LEAST_ERROR * np.ptp(distances) / 4)
    return (slow / GRAVITY, fast / GRAVITY) if explained and fast < _MOST_RISE * slow else None


def _spanning(friction: float, rise: tuple[float, float]) -> FrictionEstimate:
    """Gentler or harder flicks would give other means, so the interval holds the whole rise."""
    low, high = min(rise[0], friction), max(rise[1], friction)
    error = (high - low) / 2 / Z_CRITICAL
    return FrictionEstimate(friction, error, KNOWN_ERROR, (low, high), shared=error)


def _estimate(
    braking: Braking, times: Floats, distances: Floats, least_noise: float
) -> tuple[FrictionEstimate, float]:
    """The friction and the scatter in mm, if the fit is good enough to give them."""
    unsteady = fitting.unsteadiness(braking, times, distances)
    variation = unsteady.variation if unsteady.chance < _WIDEN_BELOW else 0.0
    if _too_uneven(unsteady):
        raise NoSlideError(
            f"its deceleration is not constant: it varies by {variation:.0%}, and a table's "
            f"friction may vary by {MOST_VARIATION:.0%}. It may roll, spin, meet drag or be held"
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
    # Unevenness counts as far as the points fix it. The steady fit leans towards the slow end of
    # a slide, and the more so the more of that end is seen.
    trust = 1 / (1 + 2 * (unsteady.error / USUAL_VARIATION) ** 2) if variation else 0.0
    shift = trust * _speed_lost(braking, times) * (unsteady.mean - braking.deceleration)
    friction = (braking.deceleration + shift) / GRAVITY
    # Which part of an uneven table was crossed moves the mean by about this much.
    error = math.hypot(error, trust * variation * braking.deceleration / 2)
    estimate = estimate_of(friction, max(error / GRAVITY, _LEAST_ERROR * friction), freedom)
    if not good_enough(estimate):
        raise NoSlideError(
            f"it slows too briefly or too unevenly to fix a friction within {MOST_MARGIN:.0%}. "
            "Film a longer slide, or at more frames a second",
            "short",
        )
    return replace(estimate, variation=trust * variation), scatter


def _require_best_model(
    braking: Braking, times: Floats, distances: Floats, push: Rows, rows: Rows
) -> None:
    unsteady = fitting.unsteadiness(braking, times[rows], distances[rows])
    if unsteady.variation > _DOUBTFUL_VARIATION:
        scatter = fitting.scatter(braking, times[rows], distances[rows])[0]
        tolerable = unsteady.variation - unsteady.error <= MOST_VARIATION
        uneven_scatter = scatter * math.sqrt(unsteady.unexplained if tolerable else 1)
        both = np.concatenate([push, rows])
        if cause := fitting.better_model(
            braking, times[both], distances[both], scatter, uneven_scatter, len(push)
        ):
            raise NoSlideError(_OTHER_ENDS[cause], cause)


def _speed_lost(braking: Braking, times: Floats) -> float:
    return float(1 - braking.speed(times[-1]) / braking.speed(times[0]))


def _require_slowing(braking: Braking, times: Floats) -> None:
    loss = _speed_lost(braking, times)
    if loss < _LEAST_LOSS:
        raise NoSlideError(
            f"its speed is nearly constant, as on wheels or an air table: it loses {loss:.0%}, "
            f"and a slide must be seen to lose {_LEAST_LOSS:.0%}. Film it until it stops",
            "constant",
        )


def _require_rest(braking: Braking, last_time: float, noise: float) -> None:
    """At the top of a slope an object stands still for an instant too."""
    rested = max(0.0, last_time - braking.stop)
    if braking.deceleration / 2 * rested**2 < _TRUE_REST * noise:
        raise NoSlideError("it moves off again as soon as it has slowed, as on a slope or a swing")


def _require_plausible(friction: float, speed: float) -> None:
    if friction < _LEAST_FRICTION:
        raise NoSlideError(
            "it slows less than anything that slides on a table. If it is slow motion, give "
            f"--slowed N. {_CHECK_UNITS}",
            "slow",
        )
    if friction > limits.MAX_FRICTION:
        fault = "it slows harder than friction can make it"
    elif speed > limits.MAX_SPEED:
        fault = f"it moves at {speed / 1000:.3g} m/s, past the limit of {limits.MAX_SPEED / 1000:g}"
    else:
        return
    raise NoSlideError(f"{fault}. {_CHECK_UNITS}", "fast")


def _too_short() -> NoSlideError:
    return NoSlideError(
        f"it is not seen to slow freely for {LEAST_ROWS} rows running, which a fit needs. "
        "Film a longer slide, or at more frames a second",
        "short",
    )


def _not_slowing() -> NoSlideError:
    return NoSlideError("it does not slow down: its speed is constant or rises", "constant")


def _braking_shares(track: Track, clean: CleanTrack) -> Floats:
    """For each step between rows, the deceleration as a share of that of a coin with no spin."""
    steps = np.diff(clean.times)
    if track.spin is None or not track.spin[clean.rows].any():
        return np.ones_like(steps)
    from sandbox.physics.friction import force_share  # it brings numba, which most fits do without

    travel = norms(np.diff(clean.points, axis=0))
    spin = np.abs(track.spin[clean.rows])
    rim_speeds = (spin[:-1] + spin[1:]) / 2 * (track.diameter or _LARGE_COIN) / 2
    hole = track.hole / track.diameter if track.diameter else 0.0
    shares = force_share(track.contact or Contact.RIM, travel / steps, rim_speeds, hole)
    shares = np.maximum(shares, _LEAST_SHARE)
    if track.diameter and track.contact:
        return shares
    if np.average(shares, weights=travel) < _NEGLIGIBLE_SHARE:
        raise NoSlideError(
            "the coin spins, which makes it slide further. Allowing for that needs the columns "
            '"diameter" and "contact". Or use a slide with no spin'
        )
    return np.ones_like(steps)


def _without_spin(values: Floats, shares: Floats) -> Floats:
    """Times or distances as they would be with no spin.

    Shrinking each step of time and of distance by its braking share keeps every speed as it
    is, and makes the deceleration steady.
    """
    return np.asarray(values[0] + np.concatenate([[0.0], np.cumsum(np.diff(values) * shares)]))
