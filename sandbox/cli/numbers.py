"""The types of options that take numbers, which are read as everywhere else."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from sandbox.model.errors import InputError, MisfitError
from sandbox.model.numbers import plain_signs, read_number, read_whole, split_unit


class Number(click.ParamType):  # type: ignore[type-arg]
    """`unit` and `most` are those of `read_number`."""

    name = "number"

    def __init__(self, unit: str = "", most: float = math.inf) -> None:
        self._unit, self._most = unit, most

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return read_number(str(value), self._unit, most=self._most)
        except MisfitError as error:
            self.fail(f"it {error}", param, ctx)


class Whole(click.ParamType):  # type: ignore[type-arg]
    name = "integer"

    def __init__(self, least: int | None = None, most: int | None = None) -> None:
        self._range = click.IntRange(least, most)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._range.convert(read_whole(str(value)), param, ctx)
        except MisfitError as error:
            self.fail(f"it {error}", param, ctx)


def read_ruler(striker: str, target: str) -> tuple[float, float]:
    """The lengths of `--ruler 5cm 0.3m`. Bare numbers may be in any one unit."""
    with _reading("--ruler"):
        lengths = read_number(striker, "mm"), read_number(target, "mm")
    if bool(split_unit(striker)[1]) != bool(split_unit(target)[1]):
        raise InputError("--ruler: only one length has a unit. Give a unit to both, or to neither")
    return lengths


def read_clock(text: str) -> tuple[int, int]:
    """The seconds and the increment of `--clock 3+2`, or of `--clock 90s+2s`."""
    advice = "--clock: give minutes, then any seconds added for each move, as in 3+2"
    start, plus, added = plain_signs(text).partition("+")
    with _reading(f"{advice}. Each"):
        minutes, increment = read_number(start, "min"), read_whole(added, "s") if plus else 0
    if not 1 <= 60 * minutes < math.inf or increment < 0:
        raise InputError(advice)
    return round(60 * minutes), increment


def read_size(text: str) -> tuple[int, int]:
    """The pixels of `--size 1280x800`."""
    advice = "--size: give the width and the height in pixels, as in 1280x800"
    sides = re.split(r"(?<![pP])[xX×,]", plain_signs(text))
    if len(sides) != 2:
        raise InputError(advice)
    with _reading(f"{advice}. Each"):
        return read_whole(sides[0], "px"), read_whole(sides[1], "px")


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except MisfitError as error:
        raise InputError(f"{place} {error}") from None
