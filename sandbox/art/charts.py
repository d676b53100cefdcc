"""A graph as plain data, which the window, the page and an exported picture each draw."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from sandbox.art.palette import Colour
from sandbox.files.language import Language
from sandbox.model.coin import Point

_ROUND_STEPS = (1, 2, 5, 10)
_MOST_STEPS = 6


class Axis(Struct, frozen=True):
    """`label` includes the unit. Each tick is a value and its figure."""

    label: str
    least: float
    most: float
    ticks: list[tuple[float, str]]

    def share(self, value: float) -> float:
        return (value - self.least) / (self.most - self.least)


class Curve(Struct, frozen=True):
    """`points` are in the units of the axes. With a `label`, it is listed in the key."""

    points: list[Point]
    colour: Colour
    style: Literal["line", "thin", "dots", "rings"] = "line"
    label: str = ""


class Chart(Struct, frozen=True):
    across: Axis
    up: Axis
    curves: list[Curve]


def chart_of(say: Language, across: str, up: str, curves: Sequence[Curve]) -> Chart:
    """The curves on axes with these labels, which include zero and end on round numbers."""
    points = [point for curve in curves for point in curve.points]
    return Chart(
        _axis(say, across, (x for x, _ in points)),
        _axis(say, up, (y for _, y in points)),
        list(curves),
    )


def _axis(say: Language, label: str, values: Iterable[float]) -> Axis:
    values = [0.0, *values]
    least, most = min(values), max(values)
    if most - least < 1e-6:  # rounding must not be blown up into a wave
        least, most = 0.0, 1.0
    rough = (most - least) / _MOST_STEPS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * each for each in _ROUND_STEPS if power * each >= rough * (1 - 1e-9))
    first, last = math.floor(least / step + 1e-6), math.ceil(most / step - 1e-6)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    ticks = [
        (n * step, say.number(n * step, decimals).replace("-", "−")) for n in range(first, last + 1)
    ]
    return Axis(label, first * step, last * step, ticks)
