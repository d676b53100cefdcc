"""The scale of a track's columns: from the file where it says, else from the user."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sandbox.files.words import quoted
from sandbox.measure.tracks.headings import Heading, Role
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.numbers import MILLIMETRES, PIXELS, RADIANS_A_SECOND, SECONDS
from sandbox.model.trace import Floats

_PIXEL_SIZES = (0.001, 100.0)  # mm


@dataclass(frozen=True, slots=True)
class Units:
    """What the user says of a file. Where it goes unused, a line is added to `notes`."""

    length: str | None = None
    time: str | None = None
    fps: float | None = None
    pixel: float | None = None  # mm

    def __post_init__(self) -> None:
        for given, known in ((self.length, MILLIMETRES), (self.time, SECONDS)):
            if given is not None and given not in known:
                raise InputError(f"there is no unit {quoted(given)}. Use one of {', '.join(known)}")
        if self.fps is not None:
            limits.require_within("the frame rate", self.fps, 1, limits.MAX_FRAME_RATE, "frames/s")
        if self.pixel is not None:
            limits.require_within("the size of a pixel", self.pixel, *_PIXEL_SIZES, "mm")

    def millimetres(
        self, heading: Heading, axes: Sequence[Heading], remarked: str, notes: list[str]
    ) -> float:
        """The millimetres in one unit of a column. `axes` are all the object's columns, and
        `remarked` is the unit that a comment gives."""
        stated = heading.unit or next((axis.unit for axis in axes if axis.unit), "")
        if stated in MILLIMETRES:
            if self.length not in (None, stated):
                notes.append(f"the file gives lengths in {stated}, so --unit was not used")
            if self.pixel is not None:
                notes.append(f"the file gives lengths in {stated}, so --pixel was not used")
            return MILLIMETRES[stated]
        if stated == PIXELS or (remarked == PIXELS and not stated):
            if self.pixel is None:
                raise InputError(
                    "the positions are in pixels, whose size is unknown. Give it with --pixel MM: "
                    "a length in the picture in mm, divided by the same length in pixels"
                )
            return self.pixel
        if self.pixel is not None and self.length is not None:
            raise InputError("--unit and --pixel both give the scale of its positions. Keep one")
        if given := self.pixel or MILLIMETRES.get(self.length or ""):
            if remarked not in ("", self.length):
                notes.append(f"a comment gives lengths in {remarked}, but the option was followed")
            return given
        if remarked and not stated:
            notes.append(f"lengths were read in {remarked}, as a comment says")
            return MILLIMETRES[remarked]
        unknown = f"{quoted(stated)} is unknown" if stated else "is unknown"
        raise InputError(
            f"the unit of length {unknown}. Give it with --unit m, cm or mm, or with --pixel MM"
        )

    def seconds(self, heading: Heading, stamps: Floats, remarked: str, notes: list[str]) -> float:
        """The seconds in one unit of a column of times or frame numbers."""
        if heading.role is Role.FRAME:
            return self.frame_seconds()
        unit = heading.unit if heading.unit in SECONDS else self.time or remarked or None
        known = stamps[~np.isnan(stamps)]
        if unit is None and len(known) > 2 and (known == np.round(known)).all():
            # Nobody films a slide at one frame a second.
            if self.fps is None:
                raise InputError(
                    "the times are whole numbers with no unit. Give --time-unit ms if they are "
                    "milliseconds, or the frame rate with --fps if they count frames"
                )
            return self.frame_seconds()
        if unit is None and heading.unit:
            notes.append(f"{quoted(heading.unit)} is no known unit of time, so seconds were taken")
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
        if heading.unit and heading.unit not in RADIANS_A_SECOND:
            raise InputError(f"the unit of spin {quoted(heading.unit)} is unknown. Use rad/s")
        return RADIANS_A_SECOND[heading.unit or "rad/s"]
