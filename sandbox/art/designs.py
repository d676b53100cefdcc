"""What each coin is made of and what it shows. The shipped designs are in assets/art/.

A drawing is a list of strokes, each over those before it. x runs right and y down. A stroke has
one of `fill` (a path), `line` (a path, with `width`: a number, or several for a taper) and `ovals`
(each x, y, radius and, if need be, a second radius and a tilt in degrees). A path uses SVG's
absolute M, L, Q and C. A stroke may also have:

- `tone`: from 0 (cut away) to 1 (fully raised, the default);
- `edge`: the width of a groove that parts it from what is under it;
- `mirror`: true to add its reflection in x = 0;
- `repeat`: [count, degrees, x, y] for copies turned clockwise about that point.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sandbox.art.palette import Colour
from sandbox.model.folders import ASSETS, read_asset

Outline = NDArray[np.complex128]  # points as x + iy

_CURVE_STEPS = np.linspace(0, 1, 21)[1:]
_CIRCLE = np.exp(2j * np.pi * np.arange(64) / 64)
_LEAST_MITRE = 0.5  # keeps the corner of a sharply bent line from growing a spike
ENAMELS: dict[str, Colour] = {
    "ink": (26, 33, 42),
    "navy": (16, 32, 66),
    "pine": (12, 44, 36),
    "wine": (62, 18, 22),
    "plum": (44, 22, 52),
}

_HOLE_SLACK = 0.02  # how far a coin's hole may be from the one that a picture was drawn round


@dataclass(frozen=True, slots=True, eq=False)
class FilledShape:
    outlines: tuple[Outline, ...]
    tone: float = 1.0
    edge: float = 0.0


def shapes_of(strokes: Sequence[Mapping[str, Any]]) -> tuple[FilledShape, ...]:
    return tuple(shape for stroke in strokes for shape in _copies(stroke))


def draw_shapes(
    image: Image.Image, shapes: Sequence[FilledShape], origin: complex, scale: float
) -> None:
    """Draw on a grey image, with hard edges. `origin` and `scale` take the drawing to pixels."""
    pen = ImageDraw.Draw(image)
    for shape in shapes:
        polygons = [
            (outline * scale + origin).view(np.float64).tolist() for outline in shape.outlines
        ]
        if shape.edge:
            for polygon in polygons:
                pen.line(polygon + polygon[:2], fill=0, width=round(2 * shape.edge * scale))
        for polygon in polygons:
            pen.polygon(polygon, fill=round(255 * shape.tone))


def _copies(stroke: Mapping[str, Any]) -> Iterator[FilledShape]:
    outlines = list(_outlines(stroke))
    if stroke.get("mirror"):
        outlines += [-outline.conj() for outline in outlines]
    count, degrees, x, y = stroke.get("repeat", (1, 0, 0, 0))
    pivot = complex(x, y)
    for copy in range(count):
        turned = tuple((each - pivot) * _turn(copy * degrees) + pivot for each in outlines)
        yield FilledShape(turned, stroke.get("tone", 1.0), stroke.get("edge", 0.0))


def _outlines(stroke: Mapping[str, Any]) -> Iterator[Outline]:
    yield from _paths(stroke.get("fill", ""))
    for path in _paths(stroke.get("line", "")):
        yield from _thickened(path, np.atleast_1d(stroke["width"]).tolist())
    for oval in stroke.get("ovals", ()):
        yield _oval(*oval)


def _turn(degrees: float) -> complex:
    return complex(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))


def _oval(x: float, y: float, across: float, down: float = 0, tilt: float = 0) -> Outline:
    upright = _CIRCLE.real * across + 1j * _CIRCLE.imag * (down or across)
    return np.asarray(upright * _turn(tilt) + complex(x, y))


def _paths(text: str) -> Iterator[Outline]:
    for part in text.split("M")[1:]:
        points: list[complex] = []
        for command, figures in re.findall(r"([LQC])([^LQC]*)", "L" + part):
            numbers = [float(figure) for figure in figures.replace(",", " ").split()]
            given = [complex(*pair) for pair in zip(numbers[::2], numbers[1::2], strict=True)]
            points += given if command == "L" else _curve([points[-1], *given])
        yield np.array(points)


def _curve(controls: list[complex]) -> list[complex]:
    """A Bézier curve without its first point, by de Casteljau's method."""
    points: list[Any] = controls
    while len(points) > 1:
        points = [a + (b - a) * _CURVE_STEPS for a, b in pairwise(points)]
    return list(points[0].tolist())


def _thickened(path: Outline, widths: list[float]) -> Iterator[Outline]:
    """The strip along a path, and its two round ends."""
    steps = np.diff(path)
    along = np.concatenate([[0], np.cumsum(abs(steps))])
    radii = np.interp(along, np.linspace(0, along[-1], len(widths)), widths) / 2
    headings = steps / abs(steps)
    mean = (np.append(headings[0], headings) + np.append(headings, headings[-1])) / 2
    sideways = 1j * mean / np.maximum(abs(mean), _LEAST_MITRE) ** 2 * radii
    yield np.concatenate([path + sideways, (path - sideways)[::-1]])
    for end in (0, -1):
        yield path[end] + _CIRCLE[::4] * radii[end]


@dataclass(frozen=True, slots=True)
class Metal:
    """Round figures for the alloy: `density` in g/mm³, and `sound_speed`, √(E/ρ), in mm/s."""

    colour: Colour
    density: float
    sound_speed: float


METALS = {
    "aluminium": Metal((212, 219, 228), 2.7e-3, 5.05e6),
    "cupronickel": Metal((200, 202, 202), 8.9e-3, 4.1e6),
    "brass": Metal((226, 184, 80), 8.5e-3, 3.5e6),
    "nickel-brass": Metal((228, 194, 118), 8.6e-3, 3.7e6),
    "bronze": Metal((238, 166, 120), 8.8e-3, 3.6e6),
}


@dataclass(frozen=True, slots=True)
class Design:
    """Drawings are on a coin of radius 100. `hole` is a share of the diameter.

    `heads` stands on a field of `enamel`. `tails`, if any, replaces the plain number. `ring` is
    the outer metal of a bimetal coin, and `sides` gives the inside of the rim that many flats.
    """

    metal: Metal
    enamel: Colour
    heads: tuple[FilledShape, ...]
    tails: tuple[FilledShape, ...] = ()
    ring: Metal | None = None
    sides: int = 0
    hole: float = 0.0


@lru_cache(maxsize=256)
def design_of(currency: str, value: int, hole: float) -> Design:
    """The shipped design, or a rosette for a value or a hole of the user's own."""
    entry = _catalogue().get((currency, value))
    if entry is None or abs(entry.get("hole", 0.0) - hole) > _HOLE_SLACK:
        return _own_design(value, hole)
    return Design(
        METALS[entry["metal"]],
        ENAMELS[entry["enamel"]],
        shapes_of(entry["heads"]),
        shapes_of(entry.get("tails", ())),
        METALS[entry["ring"]] if "ring" in entry else None,
        entry.get("sides", 0),
        hole,
    )


@cache
def _catalogue() -> dict[tuple[str, int], dict[str, Any]]:
    return {
        (path.stem, entry["value"]): entry
        for path in (ASSETS / "art").glob("*.toml")
        for entry in read_asset(path)["coins"]
    }


def _own_design(value: int, hole: float) -> Design:
    """Metal, enamel and the number of rays follow the value, so that near values differ."""
    metals, enamels = list(METALS.values()), list(ENAMELS.values())
    plain = Design(metals[value % len(metals)], enamels[value // 2 % len(enamels)], (), hole=hole)
    rays = 5 + value % 4
    return replace(plain, heads=_sunrise(rays + 2, 100 * hole) if hole else _rosette(rays))


def _rosette(rays: int) -> tuple[FilledShape, ...]:
    y = -28
    turn = [rays, 360 / rays, 0, y]
    return shapes_of(
        [
            {"ovals": [[0, y, 37]], "tone": 0.6},
            {"ovals": [[0, y, 31]], "tone": 0},
            {"fill": f"M0,{y} L0,{y - 50} 11,{y - 15}", "repeat": turn, "edge": 2, "tone": 0.7},
            {"fill": f"M0,{y} L0,{y - 50} -11,{y - 15}", "repeat": turn},
            {"ovals": [[0, y, 7]], "edge": 2},
        ]
    )


def _sunrise(rays: int, hole_radius: float) -> tuple[FilledShape, ...]:
    """Rays round the top of the hole, which leave room for the value below it."""
    band = 100 - hole_radius
    root, tip = hole_radius + 0.14 * band, hole_radius + 0.72 * band
    ray = f"M{-0.1 * band},{-root} L0,{-tip} {0.1 * band},{-root}"
    half = (rays + 1) // 2
    step = 100 / (half - 1)
    return shapes_of([{"fill": ray, "repeat": [half, way * step, 0, 0]} for way in (-1, 1)])
