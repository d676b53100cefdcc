"""Noticing that something round has come to rest where there was only table, or has gone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sandbox.measure.film.stabilising import StabilisedFrame
from sandbox.measure.pixels import Pixels, mapped
from sandbox.model.trace import Floats

_INTERVAL = 0.16  # s between looks
_STILL = 0.06  # s for which a coin must have lain still
_LOOK_BACK = (0.4, 0.4, 1.2, 0.4, 3.0)  # s, in turn: the longer ones are for slow motion
_LEAST_CHANGE = 11  # levels of 255
_LEAST_RADIUS = 4.5  # pixels of the reduced frame
_MOST_RADIUS = 0.12  # of the picture's long side
_MOST_PATCHES = 8
_MOST_MOTION = 0.3  # of the change that its arrival made
_MOST_SURROUND = 0.3  # of a ring about the patch that may have changed too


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
        backs = sorted(set(_LOOK_BACK)) if last else [_LOOK_BACK[self._looks % len(_LOOK_BACK)]]
        for frame in dict.fromkeys(frame_before(frames, now.time - back) for back in backs):
            earlier = frame.seen_from(now, picture)
            change = _change(picture, earlier)
            for patch in self._round_patches(change):
                if self._is_known(now, patch):
                    continue
                if recent is None:
                    just_now = frames[-2] if last else frame_before(frames, now.time - _STILL)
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
