"""Finding the coin that set another off, and the restitution of their hit.

The motion of the two equal coins just before and after it is fitted to where they were seen.
Lengths are in mm on the table, from where the target lay. The coins must touch at one moment,
the target must leave along the line of centres, and momentum must be kept. Each of those is held
loosely, so that what the frames show can overrule it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np
from numpy.typing import NDArray

from sandbox.measure.film.outlines import find_rough_outline
from sandbox.measure.film.slides import LONGEST_READOUT, rows_of
from sandbox.measure.film.tracking import Matcher, TrackPoint
from sandbox.measure.film.watching import Departure
from sandbox.measure.pixels import lengths, mapped
from sandbox.measure.track import Mask, Restitution
from sandbox.model.trace import Floats

# Standard deviations of what is held loosely.
_CONTACT = 0.04  # of the diameter
_MOMENTUM = (0.018, 0.04)  # along the line of centres and across: the table takes some
_THROW = 0.1  # radians by which friction between the rims turns the target aside
_UNEVEN = 0.15  # of the deceleration
_SPINNING = 0.3  # of it, for the striker afterwards
_LEAST_DECELERATION = 1.0  # mm/s²
_OUTLIER = 2.0  # standard deviations, past which a miss counts for less

_LEAST_FRAMES = 3  # of the target, and of the striker
_SIDE_FRAMES, _SIDE_DIAMETERS = 5, 4.0  # each side is followed for this long, and this far
_GUESSED = (0.1, 1.3)  # restitutions that are worth trying
_MOST_RESTITUTION = 1.04  # as measured
_LEAST_SQUARENESS = 0.3  # the cosine of the angle of impact: a graze tells nothing
_MOST_GAIN = 0.15  # of the speed
_MOST_MISFIT = 4.0
_MOST_PUSH_FRAMES = 4
_SIGHTING_WORTH = 4.0  # of chi-squared, which leaving one out must save
_EQUAL_SIZE = 0.07
_MOST_GAP = 0.1  # diameters between the rims at the hit, or of overlap
_MOST_MOMENTUM_LOST = 0.1
_EXACT_ERROR, _ROUGH_ERROR = 0.015, 0.12  # radii
_MODEL_ERROR = 0.005  # of the distance from the hit: no slide is a better parabola


@dataclass(frozen=True, slots=True, eq=False)
class _Sightings:
    """Places of either coin, each with its standard error.

    `rows` is how far across the picture each lies from the target, as a share of its short side.
    """

    times: Floats
    places: Floats
    errors: Floats
    rows: Floats
    of_striker: Mask


@dataclass(frozen=True, slots=True)
class _Collision:
    """At `time`, the striker is `apart` mm from the target, which lies at the `bearing` from it.

    The velocities, as complex numbers, are the striker's `before` and `after`, and the target's
    as it is `sent`. Each has its deceleration. A rolling shutter takes `readout` s for a frame.
    """

    time: float
    bearing: float
    apart: float
    before: complex
    after: complex
    sent: complex
    slowing_before: float
    slowing_after: float
    slowing_sent: float
    readout: float

    @property
    def normal(self) -> complex:
        return complex(math.cos(self.bearing), math.sin(self.bearing))

    @property
    def restitution(self) -> float:
        """The speed of parting over that of closing, along the line of centres."""
        closing = (self.before / self.normal).real
        return ((self.sent - self.after) / self.normal).real / max(closing, 1e-9)

    @property
    def momentum_lost(self) -> complex:
        """As a share of the striker's, along the line of centres and across it."""
        return (self.before - self.after - self.sent) / self.normal / abs(self.before)

    def target(self, times: Floats) -> Floats:
        return _points(_slid(self.sent, self.slowing_sent, times - self.time))

    def striker(self, times: Floats) -> Floats:
        early = np.minimum(times - self.time, 0)
        coming = self.before * early * (1 - self.slowing_before * early / 2 / abs(self.before))
        going = _slid(self.after, self.slowing_after, times - self.time)
        return _points(coming + going - self.apart * self.normal)

    def misses(self, seen: _Sightings) -> Floats:
        """A row (x, y) for each sighting, in its standard errors."""
        times = seen.times + self.readout * seen.rows
        places = np.where(seen.of_striker[:, None], self.striker(times), self.target(times))
        return np.asarray((seen.places - places) / seen.errors[:, None])


def _slid(velocity: complex, slowing: float, times: Floats) -> NDArray[np.complex128]:
    speed, slowing = abs(velocity) + 1e-9, max(slowing, _LEAST_DECELERATION)
    times = np.clip(times, 0, speed / slowing)
    return np.asarray(velocity * times * (1 - slowing * times / 2 / speed))


def _points(places: NDArray[np.complex128]) -> Floats:
    return np.column_stack([places.real, places.imag])


def _with_striker_at(launch: _Collision, time: float, place: Floats) -> _Collision:
    """The target's `launch`, with the one motion of the striker that passes this place then."""
    gone, elapsed = complex(*place) + launch.apart * launch.normal, time - launch.time
    way, slowing = gone / (abs(gone) + 1e-9), launch.slowing_sent
    if elapsed < 0:
        before = -way * (abs(gone) / -elapsed + slowing * elapsed / 2)
        return replace(launch, before=before, after=before - launch.sent)
    stopped = abs(gone) < slowing * elapsed**2 / 2
    speed = math.sqrt(2 * slowing * abs(gone))
    after = way * (speed if stopped else abs(gone) / elapsed + slowing * elapsed / 2)
    return replace(launch, before=after + launch.sent, after=after)


@dataclass(frozen=True, slots=True)
class _CollisionFit:
    """`error` is the restitution's standard error. `misfit`, about 1 if all is well, is the
    chi-squared `cost` for each degree of freedom.
    """

    hit: _Collision
    error: float
    cost: float
    misfit: float


def _fit_collision(guess: _Collision, seen: _Sightings, expected: _Collision) -> _CollisionFit:
    """`expected` has the coins' diameter, the table's deceleration and the likely readout."""
    from scipy.optimize import approx_fprime, least_squares

    slowing = max(expected.slowing_sent, abs(expected.sent) ** 2 / (200 * expected.apart))

    def misses(terms: Floats) -> Floats:
        hit = _collision(terms)
        loose = (
            (hit.apart / expected.apart - 1) / _CONTACT,
            hit.momentum_lost.real / _MOMENTUM[0],
            hit.momentum_lost.imag / _MOMENTUM[1],
            np.angle(hit.sent / hit.normal) / _THROW,
            (hit.slowing_before - expected.slowing_sent) / (_UNEVEN * slowing),
            (hit.slowing_after - expected.slowing_sent) / (_SPINNING * slowing),
            (hit.slowing_sent - expected.slowing_sent) / (_UNEVEN * slowing),
            hit.readout / expected.readout - 1,
        )
        return np.concatenate([hit.misses(seen).ravel(), loose])

    best = least_squares(
        misses, _terms(guess), x_scale="jac", loss="soft_l1", f_scale=_OUTLIER, ftol=1e-4
    )
    hit = _collision(best.x)
    misfit = 2 * float(best.cost) / max(len(best.fun) - len(best.x), 1)
    slopes = approx_fprime(best.x, lambda terms: _collision(terms).restitution, 1e-6)
    error = float(np.linalg.norm(slopes @ np.linalg.pinv(best.jac)))
    return _CollisionFit(hit, error * math.sqrt(max(misfit, 1)), 2 * float(best.cost), misfit)


def _terms(hit: _Collision) -> Floats:
    values = astuple(hit)
    return np.array([*values[:3], *np.array(values[3:6], complex).view(float), *values[6:]])


def _collision(terms: Floats) -> _Collision:
    return _Collision(*terms[:3].tolist(), *terms[3:9].view(complex).tolist(), *terms[9:].tolist())


@dataclass(frozen=True, slots=True, eq=False)
class Hit:
    """The striker was seen at these `times` and `places`. `doubt` says why it gives no figure."""

    times: Floats
    places: Floats
    restitution: Restitution | None = None
    doubt: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class _Sighting:
    point: TrackPoint
    of_striker: bool
    step: float  # mm in a frame
    exact: bool = False

    @property
    def time(self) -> float:
        return self.point.frame.time


class HitFinder:
    """`path` is the departing coin's. `to_table` gives mm, in which its `diameter` is.

    `rim_size` gives the diameter of a rim at a point, if there is one.
    """

    def __init__(
        self,
        departure: Departure,
        path: Sequence[TrackPoint],
        to_table: Floats,
        diameter: float,
        interval: float,
        rim_size: Callable[[TrackPoint], float | None],
    ) -> None:
        self._rim_size = rim_size
        self._departure, self._path, self._to_table = departure, path, to_table
        self._diameter, self._interval = diameter, interval
        self._origin = mapped(to_table, departure.rest.place)

    def find(self, doubts: Sequence[Floats]) -> Hit | None:
        """None if no coin is seen to touch it. `doubts` are the other maps to the table."""
        if len(self._path) < _LEAST_FRAMES or not (launch := self._launch()):
            return None
        guesses = [(self._near(guess, launch), guess) for guess in self._guesses(launch)]
        guesses.sort(key=lambda each: -_support(*each))
        hits = (self._tried(launch, guess, seen, doubts) for seen, guess in guesses[:2])
        return next(filter(None, hits), None)

    def _mm(self, places: Floats) -> Floats:
        return np.asarray(mapped(self._to_table, places) - self._origin)

    def _launch(self) -> _Collision | None:
        """What the target's path alone says, as if the striker had stopped dead."""
        times = np.array([each.frame.time for each in self._path])
        places = self._mm(np.array([each.place for each in self._path]))
        gone = lengths(places)
        moving = max(int(np.searchsorted(gone, 0.9 * gone[-1])), _LEAST_FRAMES)
        bend, speed, start = np.polyfit(times[:moving] - times[0], gone[:moving], 2)
        slowing = max(-2 * bend, 0)
        # A coin that gains speed is being pushed, or is falling.
        if speed <= 0 or 2 * bend * (times[moving - 1] - times[0]) > _MOST_GAIN * speed:
            return None
        launched = math.sqrt(speed**2 + 2 * slowing * max(start, 0))
        way = complex(*places[moving - 1]) / gone[moving - 1]
        return _Collision(
            time=times[0] - 2 * start / (speed + launched),
            bearing=float(np.angle(way)),
            apart=self._diameter,
            before=launched * way,
            after=0j,
            sent=launched * way,
            slowing_before=slowing,
            slowing_after=slowing,
            slowing_sent=slowing,
            readout=0.4 * min(self._interval, LONGEST_READOUT),
        )

    def _frames(self, launch: _Collision) -> list[int]:
        """The indices of the frames around the hit."""
        times = np.array([frame.time for frame in self._departure.film.frames])
        span = _SIDE_DIAMETERS * self._diameter / abs(launch.sent)
        near = np.abs(times - launch.time) < span
        at = int(np.searchsorted(times, launch.time))
        near[max(at - _SIDE_FRAMES, 0) : at + _SIDE_FRAMES] = True
        return np.flatnonzero(near).tolist()

    def _guesses(self, launch: _Collision) -> Iterator[_Collision]:
        """Any one sighting of the striker fixes its whole path, since momentum is kept."""
        frames = [self._departure.film.frames[index] for index in self._frames(launch)]
        for frame in frames[:: 1 + len(frames) // 16]:
            if abs(frame.time - launch.time) < self._interval / 4:
                continue
            for place in self._mm(self._departure.spots(frame)):
                guess = _with_striker_at(launch, frame.time, place)
                square = (guess.before / guess.normal).real > _LEAST_SQUARENESS * abs(guess.before)
                if square and _GUESSED[0] < guess.restitution < _GUESSED[1]:
                    yield guess

    def _near(self, hit: _Collision, launch: _Collision, slack: float = 1.0) -> list[_Sighting]:
        """In each frame, the spot that lies where `hit` has the striker."""
        departure, found = self._departure, []
        frames = [departure.film.frames[index] for index in self._frames(launch)]
        times = np.array([frame.time for frame in frames])
        places, targets = hit.striker(times), hit.target(times)
        steps = lengths(
            hit.striker(times + self._interval / 2) - hit.striker(times - self._interval / 2)
        )
        reaches = (
            self._diameter / 5 + slack * lengths(places - hit.striker(np.array([hit.time]))) / 6
        )
        for frame, place, target, step, reach in zip(
            frames, places, targets, steps, reaches, strict=True
        ):
            spots = departure.spots(frame)
            misses = lengths(self._mm(spots) - place)
            misses[lengths(self._mm(spots) - target) < self._diameter / 2] = np.inf
            if len(spots) and misses.min() < reach:
                point = TrackPoint(frame, spots[misses.argmin()])
                if departure.in_view(point):
                    found.append(_Sighting(point, True, float(step)))
        return found

    def _tried(
        self,
        launch: _Collision,
        hit: _Collision,
        striker: list[_Sighting],
        doubts: Sequence[Floats],
    ) -> Hit | None:
        """The hit that this guess leads to, if two coins are seen to make it."""
        if len(striker) < _LEAST_FRAMES:
            return None
        # A fingertip is round too, and stops behind the coin that it flicks. But it has no rim,
        # and does not look like a coin when it is seen coming.
        coming = sum(each.time < hit.time for each in striker)
        if coming < _LEAST_FRAMES and not any(map(self._shows_rim, self._slowest(hit, striker))):
            return None
        target = self._target(launch)
        hit = _fit_collision(hit, self._sightings([*target, *striker], self._to_table), launch).hit
        striker = self._near(hit, launch, 0.3)
        # A frame that was open at the hit shows no single place.
        early, late = hit.time - self._interval / 4, hit.time + self._interval / 4
        before = self._exact([each for each in striker if each.time < early], hit, hit.before)
        after = self._exact([each for each in striker if each.time > late], hit, hit.after)
        if _exact_count(after) < 2:
            return None
        size = next(filter(None, map(self._rim_size, self._slowest(hit, after))), None)
        if size is None and min(_exact_count(before), _exact_count(after)) < _LEAST_FRAMES:
            return None
        target = self._exact([each for each in target if each.time > late], hit, hit.sent)
        if _exact_count(target) < 2:
            return None
        seen, fit = self._without_push(before, [*after, *target], hit, launch)
        hit, gap = fit.hit, fit.hit.apart / self._diameter - 1
        if fit.misfit > _MOST_MISFIT or abs(gap) > 2 * _MOST_GAP:
            return None

        times = np.array([each.time for each in striker])
        found = Hit(times, np.array([each.point.place for each in striker]))
        larger = size / self._diameter - 1 if size else 0.0
        # A blurred rim may mislead, but a larger coin also touches from further off.
        if abs(larger) > _EQUAL_SIZE and gap / larger > 1 / 4:
            return replace(found, doubt="unequal")
        if not before:
            return replace(found, doubt="approach_unseen")
        sound = abs(gap) < _MOST_GAP and abs(hit.momentum_lost) < _MOST_MOMENTUM_LOST
        if not (sound and 0 < hit.restitution < _MOST_RESTITUTION):
            return replace(found, doubt="hit_vague")
        others = [_fit_collision(hit, self._sightings(seen, each), launch).hit for each in doubts]
        error = math.hypot(fit.error, *(each.restitution - hit.restitution for each in others))
        return replace(found, restitution=Restitution(min(hit.restitution, 1.0), error))

    def _target(self, launch: _Collision) -> list[_Sighting]:
        last = self._departure.film.frames[self._frames(launch)[-1]].time
        path = [each for each in self._path if each.frame.time <= last]
        speeds = (
            abs(launch.sent) - launch.slowing_sent * (each.frame.time - launch.time)
            for each in path
        )
        return [
            _Sighting(point, False, max(speed, 0) * self._interval)
            for point, speed in zip(path, speeds, strict=True)
        ]

    def _without_push(
        self, before: list[_Sighting], later: list[_Sighting], guess: _Collision, launch: _Collision
    ) -> tuple[list[_Sighting], _CollisionFit]:
        """The sightings and their fit. The first few may show the striker still being flicked."""
        tries = []
        for first in range(max(min(len(before), _MOST_PUSH_FRAMES), 1)):
            doubted = [replace(each, exact=False) for each in before[first : first + 1]]
            seen = [*doubted, *before[first + 1 :], *later]
            fit = _fit_collision(guess, self._sightings(seen, self._to_table), launch)
            tries.append((fit.cost + _SIGHTING_WORTH * first, first, seen, fit))
        return min(tries)[2:]

    def _shows_rim(self, point: TrackPoint) -> bool:
        """A quick look, in the reduced frame."""
        place = mapped(self._departure.film.frames[-1].to(point.frame), point.place)
        return bool(find_rough_outline(point.frame.colours(), place, self._departure.radius))

    def _slowest(self, hit: _Collision, seen: Sequence[_Sighting]) -> list[TrackPoint]:
        """Where the striker is least blurred: in the latest frame, and the last near the hit."""
        now = self._departure.film.frames[-1]
        spots = self._departure.spots(now)
        misses = lengths(self._mm(spots) - hit.striker(np.array([now.time])))
        points = [TrackPoint(now, spot) for spot in spots[misses < self._diameter][:1]]
        return points + [each.point for each in seen[-1:]]

    def _exact(self, rough: list[_Sighting], hit: _Collision, velocity: complex) -> list[_Sighting]:
        """Each one again by the coin's look, where that can be matched."""
        if not rough:
            return []
        departure, way = self._departure, np.angle(velocity)
        matcher = Matcher(
            departure.film,
            departure.table,
            departure.rest,
            self._to_table,
            self._diameter / 2,
            np.array([math.cos(way), math.sin(way)]),
            max(each.step for each in rough),
        )
        found = []
        for each in rough:
            open_for = each.time + self._interval * np.array([-0.4, 0, 0.4])
            other = hit.target(open_for) if each.of_striker else hit.striker(open_for)
            point = matcher.exact(each.point, each.step, list(other + self._origin))
            found.append(replace(each, point=point, exact=True) if point else each)
        return found

    def _sightings(self, seen: Sequence[_Sighting], to_table: Floats) -> _Sightings:
        rest, last = self._departure.rest, self._departure.film.frames[-1]
        points = [each.point for each in seen]
        places = mapped(to_table, np.array([each.place for each in points]))
        places -= mapped(to_table, rest.place)
        radius = self._diameter / 2
        errors = [
            _EXACT_ERROR * radius + each.step / 100
            if each.exact
            else _ROUGH_ERROR * radius + each.step / 10
            for each in seen
        ]
        return _Sightings(
            times=np.array([each.frame.time for each in points]),
            places=places,
            errors=np.hypot(errors, _MODEL_ERROR * lengths(places)),
            rows=rows_of(points, last) - rows_of([rest], last),
            of_striker=np.array([each.of_striker for each in seen]),
        )


def _exact_count(seen: Sequence[_Sighting]) -> int:
    return sum(each.exact for each in seen)


def _support(seen: Sequence[_Sighting], hit: _Collision) -> float:
    """Sightings on both sides of the hit count for more than many on one side."""
    before = sum(each.time < hit.time for each in seen)
    return math.sqrt(before) + math.sqrt(len(seen) - before)
