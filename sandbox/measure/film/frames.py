"""A film's frames: decoded with their true times, and then held steady.

The camera's shake and its changes of exposure are taken out by the table's own pattern. This is
the only module that uses PyAV.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from sandbox.measure.media import refusal
from sandbox.measure.pixels import Levels, Pixels, inverse, lengths, mapped, sampled
from sandbox.measure.track import Mask
from sandbox.model import limits
from sandbox.model.trace import Floats

# Containers that hold their own frames. Playlists, which name other files or hosts, are not here.
_CONTAINERS = "mov,avi,matroska,mpegts,mpeg,asf,ogg"
_LEAST_SIDE = 120  # pixels
_SMALL_SIDE, _SHARP_SIDE = 960, 2560  # pixels, at most: for following a coin, and for its rim
_LEAST_INTERVAL = 1 / 75  # s: frames closer than this add time and no accuracy
_COPY = 14  # levels by which compression may part two copies of a frame
# Android stretches a film's times only if it was shot at over twice the rate at which it plays.
# Ordinary films carry the tag too, with 30 or 60, whatever rate the light allowed.
_LEAST_SLOW_MOTION, _LEAST_SLOWING = 100.0, 2.0  # frames a second, and times
_RATE_FRAMES = 120
# The colour matrices that FFmpeg converts from. It names more, such as YCgCo and ICtCp.
_CONVERTIBLE = {0, 1, 2, 4, 5, 6, 7, 9}
_BT709 = 1
_ALL_BUT_WHOLE = 0.9  # of the stated frames or length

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
class DecodedFrame:
    """A reduced frame in planar YUV 4:2:0, `time` real seconds into the film."""

    time: float
    stamp: int
    planes: Pixels


class Footage:
    """An open film. `slowed` is how many times slower than life it plays, if the user knows.

    Frames stay as the sensor stored them, unrotated, so that rows are those of its shutter.
    """

    def __init__(self, path: Path, slowed: float | None) -> None:
        self._path = path
        self._container = _opened(path)
        try:
            self._read_header(slowed)
        except BaseException:
            self._container.close()
            raise
        self.turn = 0  # degrees anticlockwise that stand the picture upright
        self.cut_short = False
        self._again: InputContainer | None = None
        self._latest: tuple[int, av.VideoFrame] | None = None
        self._shrink, self._sharpen, self._colour = (VideoReformatter() for _ in range(3))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()
        if self._again:
            self._again.close()

    def _read_header(self, slowed: float | None) -> None:
        stream = self._stream = _video_of(self._container)
        stream.cctx.thread_type = "SLICE"
        width, height = stream.cctx.width, stream.cctx.height
        if not width or not height:
            raise refusal("damaged")
        if width * height > limits.MAX_FILM_PIXELS:
            most = limits.MAX_FILM_PIXELS // 1_000_000
            raise refusal("too_large", width=width, height=height, most=most)
        if min(width, height) < _LEAST_SIDE:
            raise refusal("too_small", width=width, height=height)
        if stream.duration and stream.time_base:
            self.seconds = float(stream.duration * stream.time_base)
        else:
            self.seconds = (self._container.duration or 0) / av.time_base
        _require_short(self.seconds, stream.frames)
        self._rate = float(stream.average_rate or stream.guessed_rate or 30)
        self.tagged = self._tagged_slowing() if slowed is None else None
        self.slowed = slowed or self.tagged or 1.0
        self.interval = 1 / (self._rate * self.slowed)

        shape = float(stream.sample_aspect_ratio or 1)
        width = round(width * shape) if 0.5 <= shape <= 2 else width
        longest = max(width, height)
        sharp = -(-longest // _SHARP_SIDE)
        small = max(-(-longest // _SMALL_SIDE), 2 if longest > _SMALL_SIDE else 1)
        self.sharp_size = (width // sharp, height // sharp)
        self.small_size = (width // small // 4 * 4, height // small // 4 * 4)

    def _tagged_slowing(self) -> float | None:
        """Android stores slow motion already slowed, with the rate at which it was filmed."""
        tags = {**self._stream.metadata, **self._container.metadata}
        try:
            captured = float(tags.get("com.android.capture.fps", ""))
        except ValueError:
            return None
        # Dropped frames lower the average rate, and leave the nominal one as it was.
        ratio = captured / self._nominal_rate()
        if captured < _LEAST_SLOW_MOTION or not 1.05 * _LEAST_SLOWING < ratio <= limits.MAX_SLOWED:
            return None
        return float(round(ratio)) if abs(ratio / round(ratio) - 1) < 0.02 else round(ratio, 2)

    def _nominal_rate(self) -> float:
        """From the usual gap between the first frames, since a header may state any rate."""
        with _opened(self._path) as container, suppress(av.FFmpegError):
            packets = islice(container.demux(_video_of(container)), _RATE_FRAMES)
            times = [float(each.pts * each.time_base) for each in packets if each.pts is not None]
            if len(gaps := np.diff(np.unique(times))):
                return 1 / float(np.median(gaps))
        return self._rate

    def frames(self) -> Iterator[DecodedFrame]:
        """Each frame in turn, thinned if they are very close. Damage ends the film early."""
        first, last, count, played = None, -np.inf, 0, 0.0
        planes: Pixels | None = None
        moving = False
        try:
            for count, frame in enumerate(self._container.decode(self._stream), 1):
                shown = (count - 1) / self._rate if frame.time is None else frame.time
                first = shown if first is None else first
                played = shown - first
                _require_short(played, count)
                time = played / self.slowed
                if time - last < _LEAST_INTERVAL or frame.is_corrupt:
                    continue
                small = self._shrink.reformat(
                    _convertible(frame), *self.small_size, "yuv420p", interpolation="AREA"
                )
                earlier, planes = planes, np.asarray(small.to_ndarray(), np.uint8)
                was_moving = moving
                moving = earlier is None or cv2.norm(planes, earlier, cv2.NORM_INF) > _COPY
                # An editor that raises the frame rate shows a frame twice, and the copy is late.
                if moving or not was_moving:
                    last, self.turn = time, frame.rotation
                    stamp = -count if frame.pts is None else frame.pts
                    self._latest = stamp, frame
                    yield DecodedFrame(time, stamp, planes)
        except av.FFmpegError:
            self.cut_short = True
        if count < _ALL_BUT_WHOLE * self._stream.frames:
            self.cut_short |= played + 1 / self._rate < _ALL_BUT_WHOLE * self.seconds
        if count < 2:
            raise refusal("damaged" if self.cut_short or not count else "picture")

    def sharp(self, stamp: int) -> Pixels | None:
        """One frame in full, in BGR. An earlier one is decoded again, so that none is kept."""
        if self._latest and self._latest[0] == stamp:
            return self._in_full(self._latest[1])
        return next((self._in_full(frame) for frame in self._again_from(stamp)), None)

    def clip(self, stamps: Sequence[int], size: tuple[int, int]) -> Iterator[tuple[int, Pixels]]:
        """These frames in BGR, each with its stamp, as far as they can be found again."""
        wanted, last = set(stamps), max(stamps)
        for frame in self._again_from(min(stamps)):
            if frame.pts in wanted:
                small = self._colour.reformat(
                    _convertible(frame), *size, "bgr24", None, None, "AREA"
                )
                yield frame.pts, np.asarray(small.to_ndarray(), np.uint8)
            if frame.pts is None or frame.pts >= last:
                return

    def _again_from(self, stamp: int) -> Iterator[av.VideoFrame]:
        """The frame with this stamp and those after it, or none if it cannot be found."""
        self._again = self._again or _opened(self._path)
        stream = _video_of(self._again)
        # An index of key frames may be out by a few frames, or missing.
        for start in (stamp, 0):
            found = False
            with suppress(av.FFmpegError):
                self._again.seek(max(start, 0), stream=stream)
                for frame in self._again.decode(stream):
                    if found := found or frame.pts == stamp:
                        yield frame
                    elif frame.pts is None or frame.pts > stamp:
                        break
            if found:
                return

    def _in_full(self, frame: av.VideoFrame) -> Pixels:
        # Going straight to BGR would repeat each sample of colour, and leave steps on edges.
        full = self._sharpen.reformat(
            _convertible(frame), *self.sharp_size, "yuv444p", interpolation="BILINEAR"
        )
        return np.asarray(self._colour.reformat(full, format="bgr24").to_ndarray(), np.uint8)


def _convertible(frame: av.VideoFrame) -> av.VideoFrame:
    """A coin is found by its contrast, so colours that are a little off do no harm."""
    if frame.colorspace not in _CONVERTIBLE:
        frame.colorspace = _BT709
    return frame


def _opened(path: Path) -> InputContainer:
    options = {"format_whitelist": _CONTAINERS, "protocol_whitelist": "file"}
    try:
        # In full, so that a name with a colon is never taken for an address.
        return av.open(str(path.absolute()), options=options)
    except (FileNotFoundError, IsADirectoryError):
        raise refusal("missing") from None
    except PermissionError:
        raise refusal("forbidden") from None
    except (av.FFmpegError, ValueError):
        raise refusal("damaged") from None


def _video_of(container: InputContainer) -> av.VideoStream:
    if not container.streams.video:
        raise refusal("no_video" if container.streams.audio else "damaged")
    stream = container.streams.video[0]
    if stream.cctx is None:
        raise refusal("damaged")
    return stream


def _require_short(seconds: float, frames: int) -> None:
    if seconds > limits.MAX_FILM_SECONDS or frames > limits.MAX_FILM_FRAMES:
        minutes = limits.MAX_FILM_SECONDS / 60
        raise refusal("too_long", minutes=minutes, frames=limits.MAX_FILM_FRAMES)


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
