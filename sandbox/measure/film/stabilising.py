"""Taking out the camera's shake and its changes of exposure, by the table's own pattern."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sandbox.measure.film.decoding import DecodedFrame
from sandbox.measure.pixels import Levels, Pixels, inverse, lengths, mapped, sampled
from sandbox.model.trace import Floats
from sandbox.model.track import Mask

_KEPT_FRAMES = 128  # the memory of a film: 4 s at 30 frames/s, and a slide lasts under 2 s
_COLUMNS = 10  # of the grid that spreads the features over the picture
_WINDOW = 15  # pixels
_LEAST_CORNER = 1e-5  # as cv2.cornerMinEigenVal gives it; less is noise on a blank table
_AGREEMENT = 0.6  # pixels
_LEAST_FEATURES, _MANY_FEATURES = 5, 20  # for a shift and a turn, and for a change of perspective
_LEAST_SPREAD, _WIDE_SPREAD = 0.12, 0.35  # of the picture, likewise. A hand alone covers less
_FRESH_KEY = 0.6  # of the features, under which new ones are chosen
_TREMOR = 0.08  # pixels: a propped phone seems to move this much


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    """A frame's time, and the homography from its reduced pixels to the first frame's."""

    time: float
    to_first: Floats

    def to(self, other: "Moment") -> Floats:
        return np.asarray(np.linalg.solve(other.to_first, self.to_first))


@dataclass(frozen=True, slots=True, eq=False)
class StabilisedFrame(Moment):
    """`locked` is false if the camera's motion could not be seen, and was taken to be none."""

    stamp: int
    planes: Pixels
    locked: bool

    def colours(self) -> Pixels:
        return np.asarray(cv2.cvtColor(self.planes, cv2.COLOR_YUV2BGR_I420), np.uint8)

    def seen_from(self, other: "StabilisedFrame", onto: Pixels) -> Pixels:
        """Aligned with `other` and exposed as `onto`, its picture, which also fills the margins."""
        colours, shift = self.colours(), self.to(other)
        height, width = onto.shape[:2]
        if not np.allclose(shift, np.eye(3), atol=1e-9):
            aligned = onto.copy()
            cv2.warpPerspective(
                colours, shift, (width, height), aligned, borderMode=cv2.BORDER_TRANSPARENT
            )
            colours = aligned
        ratios = (onto[8::16, 8::16] + 1.0) / (colours[8::16, 8::16] + 1.0)
        gains = np.median(ratios.reshape(-1, 3), axis=0)
        if np.abs(gains - 1).max() < 0.01:
            return colours
        return np.asarray(cv2.transform(colours, np.diag(gains)), np.uint8)


class AlignedFrames:
    """Frames as the camera would have seen them from where it was for the last, its `picture`."""

    def __init__(self, frames: Sequence[StabilisedFrame]) -> None:
        self.frames = list(frames)
        self.picture = self.frames[-1].colours()
        self._colours = self.frames[-1], self.picture

    def sampled(self, frame: StabilisedFrame, points: Floats) -> Levels:
        if frame is not self._colours[0]:
            self._colours = frame, frame.colours()
        return sampled(self._colours[1], mapped(self.frames[-1].to(frame), points))

    def aligned(self, frame: StabilisedFrame) -> Pixels:
        return frame.seen_from(self.frames[-1], self.picture)


class Stabiliser:
    """Holds the latest `frames`, each matched to a key frame so that errors do not add up."""

    def __init__(self) -> None:
        self.frames: deque[StabilisedFrame] = deque(maxlen=_KEPT_FRAMES)
        self._key: StabilisedFrame | None = None
        self._features: Levels = np.zeros((0, 2), np.float32)
        self._from_key = np.eye(3)

    def add(self, decoded: DecodedFrame) -> StabilisedFrame:
        grey = _grey(decoded.planes)
        share = self._match(grey)
        key = self._key
        to_first = key.to_first @ inverse(self._from_key) if key else np.eye(3)
        frame = StabilisedFrame(decoded.time, to_first, decoded.stamp, decoded.planes, share > 0)
        self.frames.append(frame)
        if key is None or (share < _FRESH_KEY and (share > 0 or frame.time > key.time + 0.25)):
            self._key, self._features, self._from_key = frame, _features(grey), np.eye(3)
        return frame

    def _match(self, grey: Pixels) -> float:
        """Update the motion since the key frame. Return the share of features that agree."""
        if self._key is None or len(self._features) < _LEAST_FEATURES:
            return 0.0
        features = self._features
        guess = mapped(self._from_key, features.astype(float)).astype(np.float32)
        found, seen, _ = cv2.calcOpticalFlowPyrLK(
            _grey(self._key.planes),
            grey,
            features,
            guess,
            winSize=(_WINDOW, _WINDOW),
            maxLevel=2,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
            minEigThreshold=1e-5,
        )
        before, after = features[seen.ravel() > 0], found[seen.ravel() > 0]
        fit = _camera_motion(before, np.asarray(after, np.float32), grey.size)
        if fit is None or fit[1] < len(features) / 4:
            return 0.0
        self._from_key = fit[0]
        return fit[1] / len(features)


def _camera_motion(before: Levels, after: Levels, area: int) -> tuple[Floats, int] | None:
    """The simplest motion that well-spread features agree on, and how many do."""

    def spread(agreed: Mask) -> float:
        enough = agreed.sum() >= _LEAST_FEATURES
        return cv2.contourArea(cv2.convexHull(before[agreed])) / area if enough else 0.0

    moves = lengths(after - before)
    if spread(moves < _TREMOR) > _LEAST_SPREAD and np.median(moves) < _TREMOR:
        return np.eye(3), int((moves < _AGREEMENT).sum())
    if len(before) >= _MANY_FEATURES:
        motion, agreed = cv2.findHomography(before, after, cv2.RANSAC, _AGREEMENT, maxIters=200)
        if (
            motion is not None
            and agreed.sum() >= _MANY_FEATURES
            and spread(agreed.ravel() > 0) > _WIDE_SPREAD
        ):
            return np.asarray(motion, float), int(agreed.sum())
    if spread(moves < _AGREEMENT / 2) > _LEAST_SPREAD:
        return np.eye(3), int((moves < _AGREEMENT).sum())
    if len(before) >= _LEAST_FEATURES:
        motion, agreed = cv2.estimateAffinePartial2D(before, after, None, cv2.RANSAC, _AGREEMENT)
        if motion is not None and spread(agreed.ravel() > 0) > _LEAST_SPREAD:
            return np.vstack([motion, [0, 0, 1]]).astype(float), int(agreed.sum())
    return None


def _grey(planes: Pixels) -> Pixels:
    return planes[: len(planes) * 2 // 3]


def _features(grey: Pixels) -> Levels:
    """The best corner in each cell of a grid."""
    corners = cv2.cornerMinEigenVal(cv2.blur(grey, (3, 3)), 9)
    height, width = grey.shape
    cell = (max(width, height) - 2 * _WINDOW) // _COLUMNS
    found = []
    for top in range(_WINDOW, height - _WINDOW - cell // 2, cell):
        for left in range(_WINDOW, width - _WINDOW - cell // 2, cell):
            part = corners[
                top : min(top + cell, height - _WINDOW), left : min(left + cell, width - _WINDOW)
            ]
            _, strength, _, (x, y) = cv2.minMaxLoc(part)
            if strength > _LEAST_CORNER:
                found.append((left + x, top + y))
    return np.array(found, np.float32).reshape(-1, 2)
