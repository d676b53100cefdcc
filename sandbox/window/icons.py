"""Line icons, drawn on a grid of 24 by 24."""

import math

from PIL import Image, ImageDraw

from sandbox.model.coin import Point

_GRID = 24
_STROKE = 1.9
_OVERSAMPLE = 4


def _arc(x: float, y: float, radius: float, start: float, end: float) -> list[Point]:
    angles = (math.radians(start + (end - start) * i / 24) for i in range(25))
    return [(x + radius * math.cos(a), y - radius * math.sin(a)) for a in angles]


def _mirrored(strokes: list[list[Point]]) -> list[list[Point]]:
    return [[(_GRID - x, y) for x, y in stroke] for stroke in strokes]


_UNDO: list[list[Point]] = [
    [(4, 9), *_arc(14.5, 14, 5, 90, -90), (9, 19)],
    [(8, 5), (4, 9), (8, 13)],
]
_NEXT: list[list[Point]] = [[(9, 5), (16, 12), (9, 19)]]
_LAST: list[list[Point]] = [[(6, 6), (13, 12), (6, 18)], [(18, 6), (18, 18)]]
_SPEAKER: list[Point] = [(3, 9), (7, 9), (12, 5), (12, 19), (7, 15), (3, 15), (3, 9)]
_CORNERS: list[list[Point]] = [[(4, 9), (4, 4), (9, 4)], [(4, 15), (4, 20), (9, 20)]]

_ICONS: dict[str, list[list[Point]]] = {
    "undo": _UNDO,
    "redo": _mirrored(_UNDO),
    "hand_back": [[(4, 5), (4, 19)], [(21, 12), (8, 12)], [(13, 7), (8, 12), (13, 17)]],
    "next": _NEXT,
    "previous": _mirrored(_NEXT),
    "down": [[(5, 9), (12, 16), (19, 9)]],
    "last": _LAST,
    "first": _mirrored(_LAST),
    "home": [[(3, 12), (12, 4), (21, 12)], [(6, 10), (6, 20), (18, 20), (18, 10)]],
    "help": [[*_arc(12, 8.5, 4.3, 170, -55), (12, 13.6), (12, 15)], [(12, 19.4), (12, 19.6)]],
    "sound": [_SPEAKER, _arc(12, 12, 4.5, 40, -40), _arc(12, 12, 8.5, 45, -45)],
    "muted": [_SPEAKER, [(16, 9), (22, 15)], [(22, 9), (16, 15)]],
    "hint": [[(9, 17), *_arc(12, 9, 6, 235, -55), (15, 17), (9, 17)], [(10, 21), (14, 21)]],
    "play": [[(7, 4.5), (19, 12), (7, 19.5), (7, 4.5)]],
    "pause": [[(8, 5), (8, 19)], [(16, 5), (16, 19)]],
    "flip": [_arc(12, 12, 7.5, 340, 35), [(19, 3), (18.6, 8), (13.6, 7.6)]],
    "endless": [_arc(6.5, 12, 4.2, 40, 320) + _arc(17.5, 12, 4.2, 140, -140) + [(9.7, 9.3)]],
    "close": [[(6, 6), (18, 18)], [(18, 6), (6, 18)]],
    "check": [[(5, 13), (10, 18), (19, 7)]],
    "plus": [[(12, 5), (12, 19)], [(5, 12), (19, 12)]],
    "minus": [[(5, 12), (19, 12)]],
    "frame": _CORNERS + _mirrored(_CORNERS),
    "add": [_arc(12, 12, 9, 0, 360), [(12, 8), (12, 16)], [(8, 12), (16, 12)]],
    "remove": [_arc(12, 12, 9, 0, 360), [(8, 12), (16, 12)]],
    "finger": [
        [(7, 21), *_arc(12, 8, 5, 180, 0), (17, 21)],
        [(10, 12), *_arc(12, 8.5, 2, 180, 0), (14, 12), (10, 12)],
    ],
    "place": [
        [(12, 3), (12, 21)],
        [(3, 12), (21, 12)],
        [(9, 6), (12, 3), (15, 6)],
        [(9, 18), (12, 21), (15, 18)],
        [(6, 9), (3, 12), (6, 15)],
        [(18, 9), (21, 12), (18, 15)],
    ],
    "ruler": [
        [(2, 8), (22, 8), (22, 16), (2, 16), (2, 8)],
        [(7, 8), (7, 11.5)],
        [(12, 8), (12, 11.5)],
        [(17, 8), (17, 11.5)],
    ],
    "friend": [
        _arc(8, 8, 3, 0, 360),
        _arc(8, 20, 6, 0, 180),
        _arc(17, 9, 2.4, 0, 360),
        _arc(17, 20, 5, 0, 100),
    ],
    "computer": [[(3, 5), (21, 5), (21, 16), (3, 16), (3, 5)], [(8, 20), (16, 20)]],
    "learn": [
        [(12, 7), (8, 5), (3, 5), (3, 18), (8, 18), (12, 20), (12, 7)],
        [(12, 7), (16, 5), (21, 5), (21, 18), (16, 18), (12, 20)],
    ],
    "puzzle": [_arc(12, 12, 9, 0, 360), _arc(12, 12, 4.6, 0, 360), [(12, 11.9), (12, 12.1)]],
    "aim": [[(7, 21), (7, 3), (19, 7.5), (7, 12)], [(3, 21), (13, 21)]],
    "flick": [_arc(6, 17, 3.5, 0, 360), _arc(18.5, 6, 3.5, 0, 360), [(10.5, 13), (13.5, 10.3)]],
    "sandbox": [
        _arc(16, 12, 5.5, 0, 360),
        [(2, 12), (7, 12)],
        [(4, 8), (7, 8)],
        [(4, 16), (7, 16)],
    ],
}


def paint_icon(name: str, pixels: int) -> Image.Image:
    """A white icon on nothing, to be tinted."""
    side = pixels * _OVERSAMPLE
    unit = side / _GRID
    mask = Image.new("L", (side, side))
    pen = ImageDraw.Draw(mask)
    for stroke in _ICONS[name]:
        points = [(x * unit, y * unit) for x, y in stroke]
        pen.line(points, 255, round(_STROKE * unit))
        for point in points:
            pen.circle(point, _STROKE * unit / 2 - 0.5, 255)
    image = Image.new("RGBA", (pixels, pixels), "white")
    image.putalpha(mask.reduce(_OVERSAMPLE))
    return image
