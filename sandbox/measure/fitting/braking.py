"""Least squares for a body that brakes steadily and then stays where it stopped."""

import math
from dataclasses import dataclass

import numpy as np

from sandbox.measure.fitting.estimates import t_critical
from sandbox.measure.track import Mask
from sandbox.model.trace import Floats

_UNKNOWNS = 3
_OUTLIER = 5.0  # standard deviations of the other rows
_SEEN_PUSH, _UNSEEN_PUSH = 2.0**2, 3.0**2  # variances that the end of a push must explain
_RELEASE_TOLERANCE = 2.0  # variances by which a later release may fit worse and still be chosen
_RELEASE_TRIES = 120
_STILL_BRAKING = (0.4, 2.0)  # times the deceleration: a coin that slows so is not being pushed
_BRAKING_ERROR = 0.12  # of the deceleration, as three rows must give it
_PARTS = 4  # of a slide, each with its own deceleration
_FOURTH_DIFFERENCE = 0.6745 * math.sqrt(70)  # its median size, for noise of size 1
_TINY = 1e-18  # mm², so that exact data divides by something

# Other ways of coming to rest, whose last moments can pass for a slide's. Each is a sum of these
# powers of the time still to go. A slide has the square alone.
_ALTERNATIVES = {
    "stopped": (1, 2),
    "eased": (3, 4, 5),  # a reaching hand follows a quintic: the path of least jerk
}
_SIGNIFICANCE = 1.7  # times the reach of a 95% interval: about one chance in a thousand
_LONG_PUSH = 5  # rows
_STOPS = 80
_RISES = np.linspace(0.05, 2.5, 50)  # logarithms of the ratio of first to last deceleration


@dataclass(frozen=True, slots=True)
class Braking:
    """Slowing at `deceleration` mm/s², it comes to rest at `place` at the time `stop`."""

    place: float
    deceleration: float
    stop: float

    def time_left(self, times: Floats) -> Floats:
        return np.maximum(self.stop - times, 0)

    def distances(self, times: Floats) -> Floats:
        return self.place - self.deceleration / 2 * self.time_left(times) ** 2

    def speed(self, time: float) -> float:
        return self.deceleration * max(self.stop - time, 0)

    def slopes(self, times: Floats) -> Floats:
        """How the distances change with each of the three unknowns, in their order."""
        left = self.time_left(times)
        return np.column_stack([np.ones_like(left), -(left**2) / 2, -self.deceleration * left])


@dataclass(frozen=True, slots=True)
class Unsteadiness:
    """How far the deceleration varies along the way, as a root mean square and a share of itself.

    `error` is the standard error of that, and `chance` the chance that noise alone did it.
    `unexplained` is the share of the steady fit's misfit that is left. `mean` is the mean
    deceleration along the way, in mm/s², which gives the slide its true length.
    """

    variation: float
    error: float
    chance: float
    unexplained: float
    mean: float


def parabola(times: Floats, distances: Floats) -> Braking | None:
    """A first guess from rows that are all in motion. None unless they go forward and slow."""
    bend, speed, start = map(float, np.polyfit(times - times[0], distances, 2))
    if bend >= 0 or speed <= 0:
        return None
    lasts = -speed / (2 * bend)
    return Braking(start + speed * lasts / 2, -2 * bend, float(times[0]) + lasts)


def refined(guess: Braking, times: Floats, distances: Floats) -> Braking:
    """The best fit near `guess`, or `guess` itself if that fit would speed up."""
    from scipy.optimize import leastsq

    # `least_squares` runs the same Levenberg-Marquardt, but takes twice as long.
    best, *_ = leastsq(
        lambda terms: Braking(*terms).distances(times) - distances,
        (guess.place, guess.deceleration, guess.stop),
        Dfun=lambda terms: Braking(*terms).slopes(times),
        full_output=True,  # or it warns when it stops short
        ftol=1e-8,
        gtol=1e-8,
        maxfev=100 * _UNKNOWNS,
        xtol=1e-12,  # the place and the time may both lie far from zero
    )
    braking = Braking(*best.tolist())
    return braking if braking.deceleration > 0 else guess


def release_row(
    braking: Braking, times: Floats, distances: Floats, latest: int, *, pushed: bool
) -> int:
    """The first row that is clear of the push, `latest` at most.

    A slicker patch of table looks like the end of a push, except that the coin still slows.
    """
    first = _push_rows(braking, times, distances, latest, pushed=pushed)
    if first < 2 or (times[first:] < braking.stop).sum() <= _UNKNOWNS:
        return first
    near = slice(0, first + int((times[first:] < braking.stop).sum()))
    noise = float(np.median(np.abs(np.diff(distances[near], 4)))) / _FOURTH_DIFFERENCE
    span = math.sqrt(math.sqrt(6) * noise / (_BRAKING_ERROR * braking.deceleration))
    lag = max(math.ceil(span / float(np.median(np.diff(times)))), 1)
    row = first
    while row and row + 2 * lag <= near.stop:
        three = slice(row - 1, row + 2 * lag, lag)
        slowing = -2 * np.polyfit(times[three] - times[row], distances[three], 2)[0]
        if not _STILL_BRAKING[0] < slowing / braking.deceleration < _STILL_BRAKING[1]:
            break
        row -= 1
    # The last three rows that passed may still begin in a gentle push.
    return min(first, row + 2 * lag - 1)


def _push_rows(
    braking: Braking, times: Floats, distances: Floats, latest: int, *, pushed: bool
) -> int:
    """How many of the first rows depart from the slide, as a push does.

    A finger can only add speed, so rows from before the release lie ahead of the slide's
    parabola by about the square of the time still to go. That term is tried for every release
    time, and the latest that fits about as well as the best is taken. Real pushes are not
    steady, so the search repeats on what is left. Unless the coin was seen to be `pushed`, a
    push needs stronger evidence.
    """
    first = 0
    while first < latest:
        kept = times[first:]
        basis = np.linalg.qr(braking.slopes(kept))[0]
        residuals = _unexplained(basis, distances[first:] - braking.distances(kept))
        releases = np.linspace(times[first], times[latest], _RELEASE_TRIES + 1)[1:]
        pushes = _unexplained(basis, np.maximum(releases - kept[:, None], 0) ** 2)
        gains = np.maximum(residuals @ pushes, 0) ** 2 / ((pushes**2).sum(axis=0) + _TINY**2)
        variance = (_squares(residuals) - gains.max()) / max(1, len(kept) - _UNKNOWNS - 1)
        variance = max(variance, _TINY)
        if gains.max() < (_SEEN_PUSH if pushed else _UNSEEN_PUSH) * variance:
            break
        release = releases[gains >= gains.max() - _RELEASE_TOLERANCE * variance][-1]
        first = max(first + 1, int(np.searchsorted(times, release)))
    return first


def without_outliers(braking: Braking, times: Floats, distances: Floats) -> tuple[Braking, Mask]:
    """The fit and its rows, less those (a tenth at most) that the others plainly contradict."""
    kept = np.ones(len(times), dtype=bool)
    braking = refined(braking, times, distances)
    for _ in range(min(10, (len(times) + 2) // 10)):
        residuals = (distances - braking.distances(times))[kept]
        leverage = (np.linalg.qr(braking.slopes(times[kept]))[0] ** 2).sum(axis=1)
        savings = residuals**2 / np.maximum(1 - leverage, 1e-6)
        worst = int(savings.argmax())
        variance = (_squares(residuals) - savings[worst]) / (len(residuals) - _UNKNOWNS - 1)
        if savings[worst] < _OUTLIER**2 * max(variance, _TINY):
            break
        kept[np.flatnonzero(kept)[worst]] = False
        braking = refined(braking, times[kept], distances[kept])
    return braking, kept


def scatter(braking: Braking, times: Floats, distances: Floats) -> tuple[float, int]:
    """One row's standard deviation about the fit, in mm, and its degrees of freedom.

    A coin at rest is often found more exactly than one in motion. Then it is not counted.
    """
    residuals = distances - braking.distances(times)
    moving = times < braking.stop
    if (~moving).sum() > 1 and moving.sum() > _UNKNOWNS:
        freedom = int(moving.sum()) - _UNKNOWNS + 1
        in_motion = _squares(residuals[moving]) / freedom
        if residuals[~moving].var(ddof=1) < in_motion / 4:
            return math.sqrt(in_motion), freedom
    freedom = len(times) - _UNKNOWNS
    return math.sqrt(_squares(residuals) / freedom), freedom


def standard_error(braking: Braking, times: Floats, distances: Floats, noise: float) -> float:
    """Of the deceleration, given each row's `noise`. Errors that run in streaks count for more."""
    error = noise * float(np.linalg.norm(np.linalg.pinv(braking.slopes(times))[1]))
    residuals = distances - braking.distances(times)
    autocorrelation = float(residuals[1:] @ residuals[:-1]) / (_squares(residuals) + _TINY)
    if autocorrelation > 1 / math.sqrt(len(times)):
        autocorrelation = min(autocorrelation, 1 - 2 / len(times))
        error *= math.sqrt((1 + autocorrelation) / (1 - autocorrelation))
    return error


def release_error(braking: Braking, times: Floats, distances: Floats) -> float:
    """The error in the deceleration from not knowing if the first row is still in the push.

    It is taken as an even chance of the change that leaving that row out would make.
    """
    slopes = braking.slopes(times)
    influence = np.linalg.pinv(slopes)[:, 0]
    miss = (distances - braking.distances(times))[0] / max(1 - slopes[0] @ influence, 1e-6)
    return float(abs(influence[1] * miss)) / math.sqrt(2)


def unsteadiness(braking: Braking, times: Floats, distances: Floats) -> Unsteadiness:
    """Each quarter of the way gets its own deceleration, and an F test judges the gain."""
    from scipy.special import betainc

    left = braking.time_left(times)
    bounds = _part_bounds(left)
    earlier = -(np.maximum(left[:, None] - bounds, 0) ** 2) / 2
    terms = np.column_stack([braking.slopes(times), earlier])
    residuals = distances - braking.distances(times)
    found = np.linalg.lstsq(terms, residuals)[0]
    freedom = scatter(braking, times, distances)[1] - len(bounds)
    unexplained = (_squares(residuals - terms @ found) + _TINY) / (_squares(residuals) + _TINY)
    unexplained = min(unexplained, 1.0)
    tested = freedom > 0 and len(bounds) > 0
    chance = float(betainc(freedom / 2, len(bounds) / 2, unexplained)) if tested else 1.0
    parts = braking.deceleration + np.cumsum([found[1], *found[_UNKNOWNS:]])
    lengths = np.diff(np.array([left[-1], *bounds, left[0]]) ** 2)
    deceleration = max(float(np.average(parts, weights=lengths)), _TINY)
    variation = math.sqrt(np.average((parts / deceleration - 1) ** 2, weights=lengths))
    error = variation * math.sqrt(unexplained / max((1 - unexplained) * freedom, _TINY))
    return Unsteadiness(variation, error, chance, unexplained, deceleration)


def _part_bounds(left: Floats) -> Floats:
    """The times left between parts of equal length, rising. A part is never just a row or two."""
    equal = np.sqrt(np.linspace(left[0] ** 2, left[-1] ** 2, _PARTS + 1)[1:-1])
    rows = np.minimum(1 + 2 * np.arange(1, _PARTS), len(left) - 1)
    bounds = np.minimum(equal, left[rows])
    return np.asarray(bounds[bounds > left[-1]][::-1])


def rise_with_speed(
    braking: Braking, times: Floats, distances: Floats
) -> tuple[float, float, float]:
    """The best slide whose deceleration is a constant plus a share of its speed.

    Return the deceleration at rest and at the first row, and the scatter about that slide.
    """
    lasts = braking.stop - times[0]
    stops = braking.stop + lasts * np.linspace(-0.05, 0.4, _STOPS)
    rates = _RISES[:, None, None] / lasts
    folds = rates * np.maximum(stops[:, None] - times, 0)
    to_go = (np.expm1(folds) - folds) / rates**2
    to_go -= to_go.mean(axis=-1, keepdims=True)
    centred = distances - distances.mean()
    at_rest = -(to_go @ centred) / (to_go**2).sum(axis=-1)
    misfits = ((centred + at_rest[..., None] * to_go) ** 2).sum(axis=-1)
    best = np.unravel_index(misfits.argmin(), misfits.shape)
    scatter = math.sqrt(misfits[best] / max(len(times) - _UNKNOWNS - 1, 1))
    return float(at_rest[best]), float(at_rest[best] * np.exp(folds[best][0])), scatter


def _squares(residuals: Floats) -> float:
    return float(residuals @ residuals)


def _unexplained(basis: Floats, values: Floats) -> Floats:
    """The part of `values` that the orthonormal columns of `basis` cannot explain."""
    return values - basis @ (basis.T @ values)


def better_model(
    braking: Braking,
    times: Floats,
    distances: Floats,
    scatter: float,
    uneven_scatter: float,
    push_rows: int,
) -> str | None:
    """The name of another model, if that fits push and slide together better.

    The first `push_rows` rows are those that the slide's fit, with its `scatter`, left out. A
    model that explains a long push too has nothing more to prove. Any other must also beat a
    slide on an uneven table, which leaves `uneven_scatter`.
    """
    if times[-1] <= braking.stop:
        return None
    lasts = braking.stop - times[0]
    stops = braking.stop + lasts * np.linspace(-0.3, 0.5, _STOPS)
    left = np.maximum(stops[:, None] - times, 0) / lasts
    long_push = push_rows >= _LONG_PUSH and not parabola(times[:push_rows], distances[:push_rows])
    for name, powers in _ALTERNATIVES.items():
        freedom = len(times) - len(powers) - 2
        if freedom < 1:
            continue
        basis = np.linalg.qr(left[:, :, None] ** np.array([0, *powers]))[0]
        fitted = np.einsum("snk,sk->sn", basis, np.einsum("snk,n->sk", basis, distances))
        misfit = float(((distances - fitted) ** 2).sum(axis=1).min())
        explains_push = long_push and 2 not in powers
        slide_misfit = (scatter if explains_push else uneven_scatter) ** 2 * (len(times) - 3)
        threshold = 0.0 if explains_push else (_SIGNIFICANCE * t_critical(freedom)) ** 2
        if slide_misfit - misfit > (threshold + len(powers) - 1) * misfit / freedom:
            return name
    return None
