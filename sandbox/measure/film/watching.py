"""Watching the table for a coin that comes to rest or goes, and following one that goes.

All places here are in reduced pixels of the frame that the film is aligned with.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import cv2
import numpy as np

from sandbox.measure.film.frames import AlignedFrames, StabilisedFrame
from sandbox.measure.film.tracking import Matcher, TrackPoint, roundness, sample_grid
from sandbox.measure.pixels import Pixels, inverse, lengths, mapped, rescaling
from sandbox.model.trace import Floats

_INTERVAL = 0.16  # s between looks
_STILL_SECONDS = 0.06  # s for which a coin must have lain still
_LOOK_BACK_SECONDS = (0.4, 0.4, 1.2, 0.4, 3.0)  # s, in turn: the longer ones are for slow motion
_LEAST_CHANGE = 11  # levels of 255
_LEAST_RADIUS = 4.5  # pixels of the reduced frame
_MOST_RADIUS = 0.12  # of the picture's long side
_MOST_PATCHES = 8
_MOST_MOTION = 0.3  # of the change that its arrival made
_MOST_SURROUND = 0.3  # of a ring about the patch that may have changed too

_RADIUS = 5  # pixels, of a coin in the pictures that are searched
_LEAST_RESPONSE = 0.18  # of the resting coin's: blur spreads a fast one thin
_MOST_SPOTS = 8
_MOST_MISSED = 2  # frames running
_REST_FRAMES = 8
_ENOUGH_FRAMES = 5  # to tell how it slows
_STILL_SHARE = 0.2  # of the change that its going makes
_LEAST_FRAMES, _LEAST_STAY = 3, 4  # of its stay, and for each frame that shows it going
_LOOK_BACK_FRAMES = 24  # frames
_BORDER = 1.1  # radii


@dataclass(frozen=True, slots=True, eq=False)
class RoundPatch:
    """A round patch in the latest reduced frame. If it has gone, `lay_in` still showed it."""

    centre: Floats
    radius: float
    lay_in: StabilisedFrame | None = None


class ArrivalDetector:
    """Compares the latest frame with earlier ones, and reports each round patch that differs."""

    def __init__(self) -> None:
        self.saw_motion = False
        self._looks, self._looked = 0, -math.inf
        self._known: list[tuple[StabilisedFrame, RoundPatch]] = []

    def remember(self, frame: StabilisedFrame, arrival: RoundPatch) -> None:
        """Do not report this one again while it lies there."""
        self._known.append((frame, arrival))

    def look(
        self, frames: Sequence[StabilisedFrame], *, last: bool = False
    ) -> Iterator[RoundPatch]:
        now = frames[-1]
        if len(frames) < 3 or not (last or now.time >= self._looked + _INTERVAL):
            return
        self._looks, self._looked = self._looks + 1, now.time
        picture = now.colours()
        self._known = [each for each in self._known if _still_there(*each, frames, picture)]
        recent = None
        backs = (
            sorted(set(_LOOK_BACK_SECONDS))
            if last
            else [_LOOK_BACK_SECONDS[self._looks % len(_LOOK_BACK_SECONDS)]]
        )
        for frame in dict.fromkeys(frame_before(frames, now.time - back) for back in backs):
            earlier = frame.seen_from(now, picture)
            change = _change(picture, earlier)
            for patch in self._round_patches(change):
                if self._is_known(now, patch):
                    continue
                if recent is None:
                    just_now = (
                        frames[-2] if last else frame_before(frames, now.time - _STILL_SECONDS)
                    )
                    recent = _change(picture, just_now.seen_from(now, picture))
                motion, came = (_within(each, patch, 0, 1.3).mean() for each in (recent, change))
                if motion < _MOST_MOTION * came:
                    yield (
                        patch if _arrived(patch, picture, earlier) else replace(patch, lay_in=frame)
                    )

    def _is_known(self, now: StabilisedFrame, patch: RoundPatch) -> bool:
        return any(
            math.dist(mapped(frame.to(now), known.centre), patch.centre) < known.radius
            for frame, known in self._known
        )

    def _round_patches(self, change: Pixels) -> list[RoundPatch]:
        least = max(_LEAST_CHANGE, 3.5 * float(np.median(change[::8, ::8])))
        changed = cv2.threshold(change, least, 1, cv2.THRESH_BINARY)[1]
        changed = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        found = []
        for contour in cv2.findContours(changed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(contour)
            if min(width, height) < 2 * _LEAST_RADIUS:
                continue
            self.saw_motion = True
            filled = np.zeros((height + 2, width + 2), np.uint8)
            cv2.drawContours(filled, [contour], -1, 1, cv2.FILLED, offset=(1 - left, 1 - top))
            depth = cv2.distanceTransform(filled, cv2.DIST_L2, 5)
            for _ in range(3):
                _, radius, _, (x, y) = cv2.minMaxLoc(depth)
                if radius < _LEAST_RADIUS:
                    break
                cv2.circle(depth, (x, y), round(1.4 * radius), 0, cv2.FILLED)
                patch = RoundPatch(np.array([left + x - 1.0, top + y - 1.0]), radius)
                alone = (
                    _within(np.asarray(changed, np.uint8), patch, 1.5, 1.9).mean() < _MOST_SURROUND
                )
                if alone and radius < _MOST_RADIUS * max(change.shape):
                    found.append(patch)
        return sorted(found, key=lambda patch: -patch.radius)[:_MOST_PATCHES]


def frame_before(frames: Sequence[StabilisedFrame], time: float) -> StabilisedFrame:
    """The last frame up to `time`, or the oldest that is kept."""
    return next((frame for frame in reversed(frames) if frame.time <= time), frames[0])


def _change(picture: Pixels, other: Pixels) -> Pixels:
    blue, green, red = cv2.split(cv2.absdiff(picture, other))
    return np.asarray(cv2.blur(cv2.max(cv2.max(blue, green), red), (3, 3)), np.uint8)


def _within(picture: Pixels, patch: RoundPatch, inner: float, outer: float) -> Floats:
    """The pixels of a ring about the patch, its bounds given in radii."""
    (x, y), reach = patch.centre, outer * patch.radius
    top, left = max(0, round(y - reach)), max(0, round(x - reach))
    part = picture[top : max(0, round(y + reach) + 1), left : max(0, round(x + reach) + 1)]
    rows, columns = np.ogrid[top : top + part.shape[0], left : left + part.shape[1]]
    distances = np.hypot(columns - x, rows - y)
    ring = part[(distances >= inner * patch.radius) & (distances <= reach)]
    return ring.astype(float) if len(ring) else np.zeros((1, *picture.shape[2:]))


def _arrived(patch: RoundPatch, picture: Pixels, earlier: Pixels) -> bool:
    """Whether the patch stands out from the table now, rather than before it changed."""
    table = np.median(_within(picture, patch, 1.4, 1.9), axis=0)
    now, before = (np.abs(_within(each, patch, 0, 1) - table).mean() for each in (picture, earlier))
    return bool(now > 0.8 * before)


def _still_there(
    frame: StabilisedFrame, arrival: RoundPatch, frames: Sequence[StabilisedFrame], picture: Pixels
) -> bool:
    """After a while nothing that is kept shows the place without it, so it can be forgotten."""
    now = frames[-1]
    if frame.time < frames[0].time:
        return False
    here = RoundPatch(mapped(frame.to(now), arrival.centre), arrival.radius)
    then = frame.colours()
    coin, table = (_within(then, arrival, *ring).mean(axis=0) for ring in ((0, 0.9), (1.4, 1.9)))
    colour = _within(picture, here, 0, 0.9).mean(axis=0)
    return math.dist(colour, coin) < math.dist(colour, table)


def resting_span(film: AlignedFrames, seen: TrackPoint, radius: float) -> tuple[int, int] | None:
    """The indices of a frame in which this coin lies still, and of the first with it half gone.

    None if it was only passing, or has not gone.
    """
    grid = seen.place + radius * sample_grid(0.8, 4)
    at = film.frames.index(seen.frame)
    first = max(at - _LOOK_BACK_FRAMES, 0)
    looks = np.array([film.sampled(frame, grid) for frame in film.frames[first:]])
    gone = lengths(looks - looks[at - first]).mean(axis=(1, 2))
    gone /= max(gone[at - first :].max(), 1)
    left = at - first + int(np.argmax(gone[at - first :] > 0.5))
    if not len(still := np.flatnonzero(gone[:left] < _STILL_SHARE)):
        return None
    last = int(still[-1])
    since = int(np.flatnonzero(gone[:last] > 1.5 * _STILL_SHARE).max(initial=-1)) + 1
    if last + 1 - since < max(_LEAST_FRAMES, _LEAST_STAY * (left - last - 1)):
        return None
    return first + (since + last) // 2, first + left


class Departure:
    """A coin that lay at `rest`, and is half gone in the frame whose index is `left`."""

    def __init__(self, film: AlignedFrames, rest: TrackPoint, radius: float, left: int) -> None:
        self.film, self.rest, self.radius, self.left = film, rest, radius, left
        height, width = film.picture.shape[:2]
        self._size = (round(width * _RADIUS / radius), round(height * _RADIUS / radius))
        self._shrink = rescaling((width, height), self._size)
        self.table = self._bare_table()
        self._small_table = self._small(self.table)
        self._spots: dict[StabilisedFrame, Floats] = {}
        change = self._change(rest.frame)
        x, y = np.clip(np.rint(mapped(self._shrink, rest.place)), 2, np.array(self._size) - 3)
        middle = np.s_[int(y) - 2 : int(y) + 3, int(x) - 2 : int(x) + 3]
        self._contrast = float(change[middle].mean())
        self._level = float(self._response(change)[middle].max())

    def _small(self, picture: Pixels) -> Pixels:
        return np.asarray(cv2.resize(picture, self._size, interpolation=cv2.INTER_AREA), np.uint8)

    def _bare_table(self) -> Pixels:
        """Each part comes from the frame in which it looks most like the table around it."""
        frames, last = self.film.frames, len(self.film.frames) - 1
        chosen = np.clip(self.left + np.array([-12, 0, 2, 8, last]), 0, last)
        pictures = [self.film.aligned(frames[index]) for index in np.unique(chosen)]
        small = np.array([self._small(picture) for picture in pictures])
        usual = cv2.medianBlur(np.sort(small, axis=0)[len(small) // 2], 8 * _RADIUS + 1)
        oddness = [cv2.blur(lengths(each - usual.astype(np.float32)), (7, 7)) for each in small]
        best = np.argmin(oddness, axis=0).astype(np.uint8)
        best = cv2.resize(best, pictures[0].shape[1::-1], interpolation=cv2.INTER_NEAREST)
        table = pictures[0].copy()
        for index, picture in enumerate(pictures[1:], 1):
            cv2.copyTo(picture, (best == index).astype(np.uint8), table)
        return table

    def _change(self, frame: StabilisedFrame) -> Floats:
        seen = self._small(self.film.aligned(frame))
        return lengths(cv2.absdiff(seen, self._small_table).astype(np.float32))

    def _response(self, change: Floats) -> Floats:
        # A hand may stand out far more than a coin does.
        return roundness(np.minimum(change, 1.3 * self._contrast), _RADIUS)

    def spots(self, frame: StabilisedFrame) -> Floats:
        """The middles of what may be coins, leaving out those that never move."""
        if frame not in self._spots:
            self._spots[frame] = self._find_spots(self._response(self._change(frame)))
        return self._spots[frame]

    def _find_spots(self, response: Floats) -> Floats:
        tops = response >= cv2.dilate(response, np.ones((_RADIUS, _RADIUS), np.uint8))
        peaks = np.argwhere(tops & (response > _LEAST_RESPONSE * max(self._level, 1)))
        found = []
        for row, column in sorted(peaks.tolist(), key=lambda at: -response[*at])[:_MOST_SPOTS]:
            above = response - 0.7 * response[row, column]
            labels = cv2.connectedComponents((above > 0).astype(np.uint8))[1]
            rows, columns = np.nonzero(labels == labels[row, column])
            if (weights := above[rows, columns]).max() <= above[row, column]:
                found.append(np.average([columns, rows], axis=1, weights=weights))
        return mapped(inverse(self._shrink), np.array(found).reshape(-1, 2))

    def in_view(self, point: TrackPoint, margin: float = 0.0) -> bool:
        """Whether the whole coin is in its frame's picture, by `margin` pixels."""
        place = mapped(self.film.frames[-1].to(point.frame), point.place)
        room = np.minimum(place, self.film.picture.shape[1::-1] - place)
        return bool(room.min() > _BORDER * self.radius + margin)

    def path(self, reach: float = math.inf) -> list[TrackPoint]:
        """Rough places along its straight way out, for about `reach` radii at most.

        A coin that struck it does not go as far, or as soon.
        """
        frames = self.film.frames[self.left :]
        paths: list[list[TrackPoint]] = []
        for early, late in pairwise(frames[:4]):
            for one, other in product(self.spots(early), self.spots(late)):
                pair = [TrackPoint(early, one), TrackPoint(late, other)]
                known = any((each.place == one).all() for path in paths for each in path)
                if not known and self._sets_off(*pair):
                    paths.append(self._followed(pair, reach))
        # Any two spots in line make a path, so a longer one is believed first.
        return max(paths, key=lambda path: (min(len(path), 4), self._lead(path, reach)), default=[])

    def _lead(self, path: list[TrackPoint], reach: float) -> tuple[float, float]:
        gone = math.dist(path[-1].place, self.rest.place)
        return min(gone, reach * self.radius), -path[-1].frame.time

    def exact_path(
        self, rough: list[TrackPoint], to_table: Floats, radius: float
    ) -> list[TrackPoint]:
        """Each place again, where the coin's look can be matched. `radius` is in mm."""
        places = mapped(to_table, np.array([each.place for each in rough]))
        way = places[-1] - mapped(to_table, self.rest.place)
        steps = lengths(np.gradient(places, axis=0))
        matcher = Matcher(
            self.film, self.table, self.rest, to_table, radius, way / math.hypot(*way), steps.max()
        )
        found = (matcher.exact(point, step) for point, step in zip(rough, steps, strict=True))
        return list(filter(None, found))

    def _sets_off(self, one: TrackPoint, other: TrackPoint) -> bool:
        """Whether these two places lead back to where and when the coin left."""
        near, far = (math.dist(each.place, self.rest.place) for each in (one, other))
        if not self.radius / 2 < near < far or not self._in_line(one.place, other.place):
            return False
        speed = (far - near) / (other.frame.time - one.frame.time)
        before, after = (each.time for each in self.film.frames[self.left - 1 : self.left + 1])
        slack = 0.75 * (after - before) + 2 * self.radius / speed
        return before - slack < one.frame.time - near / speed < after + (after - before) / 2

    def _in_line(self, near: Floats, far: Floats) -> bool:
        (x, y), (ahead_x, ahead_y) = near - self.rest.place, far - self.rest.place
        aside = abs(x * ahead_y - y * ahead_x) / max(math.hypot(ahead_x, ahead_y), 1e-9)
        return bool(x * ahead_x + y * ahead_y > 0 and aside < 0.3 * self.radius)

    def _followed(self, path: list[TrackPoint], reach: float) -> list[TrackPoint]:
        frames, missed = self.film.frames, 0
        gone = [math.dist(each.place, self.rest.place) for each in path]
        for frame in frames[frames.index(path[-1].frame) + 1 :]:
            times = np.array([each.frame.time for each in path[-6:]]) - frame.time
            ahead = max(np.polyfit(times, gone[-6:], 1 + (len(times) > 3))[-1], gone[-1])
            spots = [spot for spot in self.spots(frame) if self._in_line(path[-1].place, spot)]
            misses = [abs(math.dist(spot, self.rest.place) - ahead) for spot in spots]
            if not spots or min(misses) > 0.6 * self.radius + 0.2 * (ahead - gone[-1]):
                if (missed := missed + 1) > _MOST_MISSED:
                    break
                continue
            point, missed = TrackPoint(frame, spots[int(np.argmin(misses))]), 0
            if not self.in_view(point, (ahead - gone[-1]) / 2):
                break
            path.append(point)
            gone.append(math.dist(point.place, self.rest.place))
            rests = len(gone) > _REST_FRAMES and gone[-1] - gone[-_REST_FRAMES] < 0.1 * self.radius
            if rests or (len(gone) > _ENOUGH_FRAMES and gone[-1] > reach * self.radius):
                break
        return path
