"""The scale of a track's columns: from the file where it says, else from the user."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.files.tracks.headings import MILLIMETRES, SECONDS, Heading, Role
from sandbox.files.words import quoted
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.trace import Floats

_SPINS = {"": 1.0, "rad/s": 1.0, "deg/s": math.pi / 180, "rev/s": math.tau, "rpm": math.tau / 60}


@dataclass(frozen=True, slots=True)
class Units:
    """What the user says of a file. Where it goes unused, a line is added to `notes`."""

    length: str | None = None
    time: str | None = None
    fps: float | None = None

    def __post_init__(self) -> None:
        for given, known in ((self.length, MILLIMETRES), (self.time, SECONDS)):
            if given is not None and given not in known:
                raise InputError(f"there is no unit {quoted(given)}. Use one of {', '.join(known)}")
        if self.fps is not None:
            limits.require_within("the frame rate", self.fps, 1, limits.MAX_FRAME_RATE, "frames/s")

    def millimetres(self, heading: Heading, axes: Sequence[Heading], notes: list[str]) -> float:
        """The millimetres in one unit of a column. `axes` are all the object's columns."""
        if heading.in_pixels:
            raise InputError(
                "the positions are in pixels, whose size is unknown. Set the scale in the "
                "tracking program from a ruler in the picture, and export again"
            )
        stated = heading.unit or next((axis.unit for axis in axes if axis.unit), "")
        if stated in MILLIMETRES:
            if self.length not in (None, stated):
                notes.append(f"the file gives lengths in {stated}, so --unit was not used")
            return MILLIMETRES[stated]
        if self.length is None:
            unknown = f"{quoted(stated)} is unknown" if stated else "is unknown"
            raise InputError(f"the unit of length {unknown}. Give it with --unit m, cm or mm")
        return MILLIMETRES[self.length]

    def seconds(self, heading: Heading, stamps: Floats, notes: list[str]) -> float:
        """The seconds in one unit of a column of times or frame numbers."""
        if heading.role is Role.FRAME:
            return self.frame_seconds()
        unit = heading.unit if heading.unit in SECONDS else self.time
        known = stamps[~np.isnan(stamps)]
        if unit is None and len(known) > 2 and (known == np.round(known)).all():
            # Nobody films a slide at one frame a second.
            if self.fps is None:
                raise InputError(
                    "the times are whole numbers with no unit. Give --time-unit ms if they are "
                    "milliseconds, or the frame rate with --fps if they count frames"
                )
            return self.frame_seconds()
        if self.fps is not None:
            notes.append("the file gives times and no frame numbers, so --fps was not used")
        if self.time not in (None, unit):
            notes.append(f"the file gives times in {unit}, so --time-unit was not used")
        return SECONDS[unit or "s"]

    def frame_seconds(self) -> float:
        if self.fps is None:
            raise InputError(
                'no column holds times. Name one "t", or give the frame rate with --fps'
            )
        return 1 / self.fps

    def radians_a_second(self, heading: Heading) -> float:
        if heading.unit not in _SPINS:
            raise InputError(f"the unit of spin {quoted(heading.unit)} is unknown. Use rad/s")
        return _SPINS[heading.unit]
