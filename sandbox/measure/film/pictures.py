"""What was found in a film, drawn on its frames, so that a wrong track is obvious."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from sandbox.measure.film.analysing import FilmAnalyser, Movement
from sandbox.measure.film.frames import Footage
from sandbox.measure.pixels import Pixels, inverse, mapped, rescaling
from sandbox.measure.track import FittedSlide
from sandbox.model.trace import Floats

_LONG_SIDE = (800, 1280)  # pixels, at least and at most: the marks must not hide a small coin
# In OpenCV's order: blue, green, red.
_USED, _LEFT_OUT, _RIM, _CARD = (255, 190, 60), (190, 190, 190), (40, 220, 255), (120, 230, 90)
_SIMULATED = (88, 185, 247)
_EDGING = (20, 20, 20)
_FRACTION = 4  # bits of a pixel in OpenCV's drawing
_TURN = np.linspace(0, 2 * np.pi, 48)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])

_CLIP_SIDE = 800  # pixels
_CLIP_MARGIN = 0.3  # of the slide's duration, before and after it
_MOST_CLIP_FRAMES = 40


@dataclass(frozen=True, slots=True, eq=False)
class SlideClip:
    """The frames round one slide as JPEGs, at `times`, and how the table's mm map onto each."""

    times: Floats
    frames: tuple[bytes, ...]
    onto: tuple[Floats, ...]
    slide: FittedSlide
    radius: float
    turn: int

    def picture(self, index: int, simulated: float | None) -> Image.Image:
        """A frame with the tracked path, and a coin that has gone `simulated` mm along it."""
        picture = np.asarray(cv2.imdecode(np.frombuffer(self.frames[index], np.uint8), 1), np.uint8)
        slide, onto = self.slide, self.onto[index]
        free = (slide.track.times >= slide.start - 1e-9) & (slide.track.times <= slide.end)
        points = slide.track.points[free]
        _line(picture, mapped(onto, points), _USED)
        for place in mapped(onto, points[slide.track.times[free] <= self.times[index] + 1e-3]):
            _dot(picture, place, _USED, 2)
        if simulated is not None:
            way = (points[-1] - points[0]) / math.dist(points[-1], points[0])
            centre = points[0] + simulated * way
            _line(picture, mapped(onto, centre + self.radius * _CIRCLE), _SIMULATED)
        return Image.fromarray(picture[..., ::-1]).rotate(self.turn, expand=True)


def slide_clips(
    path: Path, read: Footage, analyser: FilmAnalyser, movements: Sequence[Movement]
) -> list[SlideClip]:
    """Read each slide's frames again. A film with no time stamps gives clips with no frames."""
    scale = min(1.0, _CLIP_SIDE / max(read.sharp_size))
    size = (round(read.sharp_size[0] * scale), round(read.sharp_size[1] * scale))
    reduce, clips = rescaling(read.sharp_size, size), []
    with Footage(path, read.slowed) as footage:
        for movement in movements:
            assert movement.slide and movement.view
            slide, from_table = movement.slide.fitted, inverse(movement.view.to_table)
            margin = _CLIP_MARGIN * (slide.end - slide.start)
            stamps = [
                stamp
                for stamp, moment in analyser.moments.items()
                if slide.start - margin <= moment.time <= slide.end + margin
            ]
            found = {
                stamp: cv2.imencode(".jpg", frame)[1].tobytes()
                for stamp, frame in footage.clip(
                    stamps[:: math.ceil(len(stamps) / _MOST_CLIP_FRAMES)], size
                )
            }
            moments = [analyser.moments[stamp] for stamp in found]
            onto = (reduce @ analyser.between(movement.frame, at) @ from_table for at in moments)
            times, radius = np.array([at.time for at in moments]), analyser.disc.diameter / 2
            clips.append(SlideClip(times, (*found.values(),), (*onto,), slide, radius, read.turn))
    return clips


def path_picture(analyser: FilmAnalyser, measured: Sequence[Movement], turn: int) -> Image.Image:
    """The longest slide's last frame with every slide's path, `turn` degrees anticlockwise."""
    assert analyser.shown
    shown, sharp = analyser.shown
    height, width = sharp.shape[:2]
    scale = np.clip(max(width, height), *_LONG_SIDE) / max(width, height)
    size = (round(width * scale), round(height * scale))
    picture = np.asarray(cv2.resize(sharp, size, interpolation=cv2.INTER_AREA), np.uint8)
    for movement in measured or [shown]:
        onto = rescaling((width, height), size) @ analyser.between(movement.frame, shown.frame)
        for outline in movement.rims:
            _line(picture, mapped(onto, outline.centre + _CIRCLE @ outline.axes.T), _RIM)
        if movement is shown and movement.card is not None:
            _line(picture, mapped(onto, movement.card[[0, 1, 2, 3, 0]]), _CARD)
        if slide := movement.slide:
            path, times = mapped(onto, slide.path), slide.fitted.track.times
            _line(picture, path, _USED)
            for place, time in zip(path, times, strict=True):
                used = slide.fitted.start <= time + 1e-9 and time <= slide.fitted.end
                _dot(picture, place, _USED if used else _LEFT_OUT)
    return Image.fromarray(picture[..., ::-1]).rotate(turn, expand=True)


def _fixed(points: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.int32]]:
    return np.asarray(np.rint(np.clip(points, -1e5, 1e5) * 2**_FRACTION), np.int32)


def _line(picture: Pixels, points: Floats, colour: tuple[int, int, int]) -> None:
    for shade, thickness in ((_EDGING, 4), (colour, 2)):
        cv2.polylines(picture, [_fixed(points)], False, shade, thickness, cv2.LINE_AA, _FRACTION)


def _dot(picture: Pixels, place: Floats, colour: tuple[int, int, int], size: int = 4) -> None:
    centre = _fixed(place).tolist()
    for shade, radius in ((_EDGING, size + 2), (colour, size)):
        cv2.circle(picture, centre, radius << _FRACTION, shade, cv2.FILLED, cv2.LINE_AA, _FRACTION)
