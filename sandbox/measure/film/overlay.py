"""A frame of the film with what was found drawn on it, so that a wrong track is obvious."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from sandbox.measure.film.analysing import FilmAnalyser, Movement
from sandbox.measure.pixels import Pixels, mapped, rescaling
from sandbox.model.trace import Floats

_LONG_SIDE = (800, 1280)  # pixels, at least and at most: the marks must not hide a small coin
# In OpenCV's order: blue, green, red.
_USED, _LEFT_OUT, _RIM, _CARD = (255, 190, 60), (190, 190, 190), (40, 220, 255), (120, 230, 90)
_EDGING = (20, 20, 20)
_FRACTION = 4  # bits of a pixel in OpenCV's drawing
_TURN = np.linspace(0, 2 * np.pi, 48)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def overlaid(analyser: FilmAnalyser, measured: Sequence[Movement], turn: int) -> Image.Image:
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


def _dot(picture: Pixels, place: Floats, colour: tuple[int, int, int]) -> None:
    centre = _fixed(place).tolist()
    for shade, radius in ((_EDGING, 6), (colour, 4)):
        cv2.circle(picture, centre, radius << _FRACTION, shade, cv2.FILLED, cv2.LINE_AA, _FRACTION)
