"""Tracks of an object through time, and the figures that were fitted to them."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from sandbox.model.phrase import Phrase
from sandbox.model.table import Contact
from sandbox.model.trace import Floats

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]

UPPER_QUANTILE = 0.975  # of a 95% interval
Z_CRITICAL = NormalDist().inv_cdf(UPPER_QUANTILE)
_PLAIN_BEND = 0.12  # a slope of 1.7° across wood


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """One object through time: `times` in s, never falling, and a row (x, y) in mm for each.

    A simulated trace knows more: the `spin` in rad/s, the coin's `diameter` and `hole` in mm,
    what it rests on, and at which times it is `free` of the finger.
    """

    times: Floats
    points: Floats
    name: str = ""
    spin: Floats | None = None
    diameter: float | None = None
    hole: float = 0.0
    contact: Contact | None = None
    free: Mask | None = None

    @property
    def simulated(self) -> bool:
        """Then nothing but the table's friction slows the coin, and that needs no proof."""
        return self.contact is not None


@dataclass(frozen=True, slots=True)
class TrackFile:
    """`rows` counts the rows of numbers. `notes` says what the reader assumed or skipped."""

    name: str
    rows: int
    tracks: tuple[Track, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class FrictionEstimate:
    """A sliding friction with its standard error, degrees of freedom and 95% interval.

    `shared` is the part of the error that more slides would not shrink, such as that of a scale.
    The friction changes by `variation` along a slide, and by `spread` from slide to slide. Each
    is a root mean square, as a share of the friction, and is 0 if noise would explain it.
    """

    friction: float
    error: float
    freedom: float
    interval: tuple[float, float]
    shared: float = 0.0
    variation: float = 0.0
    spread: float = 0.0

    @property
    def unevenness(self) -> float:
        """How much the friction varies in all."""
        return math.hypot(self.variation, self.spread)


@dataclass(frozen=True, slots=True)
class Restitution:
    """From a number of filmed `hits`, with its standard error."""

    value: float
    error: float
    hits: int = 1

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval."""
        reach = Z_CRITICAL * self.error
        return max(self.value - reach, 0.0), min(self.value + reach, 1.0)


@dataclass(frozen=True, slots=True)
class Bend:
    """The pull to a slide's left, as a `share` of what slows it, with its standard error."""

    share: float
    error: float

    @property
    def plain(self) -> bool:
        return abs(self.share) > _PLAIN_BEND + 3 * self.error


@dataclass(frozen=True, slots=True)
class Slope:
    """In degrees, with a 95% interval. `direction` is downhill, anticlockwise from +x.

    Unless it is `whole`, the slides ran along one line, and the slope across that is unknown.
    It is `checked` if it does not hang on any one slide.
    """

    degrees: float
    direction: float
    interval: tuple[float, float]
    whole: bool
    checked: bool

    @property
    def may_be_level(self) -> bool:
        return self.interval[0] == 0


@dataclass(frozen=True, slots=True, eq=False)
class FittedSlide:
    """One free slide of a track, from `start` to `end` (s), and the rows around it.

    `distances` are in mm along the slide from where the fit starts, at `times`; `used` marks
    the rows of the slide itself. `curve` is the fit, as rows (time, distance). `speed` (mm/s)
    and `spin` (rad/s) are those at `start`, and `scatter` is the fit's residual in mm. Where the
    friction plainly rises with speed, `rise` holds its values at rest and at `speed`.
    `heading` is in degrees anticlockwise from +x, which in a film is the upright picture's right.
    `bend` is None where the track cannot show it.
    """

    track: Track
    estimate: FrictionEstimate
    start: float
    end: float
    speed: float
    spin: float
    scatter: float
    times: Floats
    distances: Floats
    used: Mask
    curve: Floats
    heading: float
    bend: Bend | None
    rise: tuple[float, float] | None = None

    @property
    def length(self) -> float:
        return float(self.curve[-1, 1])


@dataclass(frozen=True, slots=True)
class FittedFile:
    file: str
    rows: int
    estimate: FrictionEstimate
    slides: tuple[FittedSlide, ...]

    @property
    def used(self) -> int:
        """The rows that show a slide. Objects side by side share their rows."""
        return min(self.rows, sum(int(slide.used.sum()) for slide in self.slides))


@dataclass(frozen=True, slots=True)
class Calibration:
    """The friction of all slides together, with its 95% interval.

    `suspect` says that it is not to be saved as measured: a file reads so low or so high that its
    speed may be wrong, the friction rises too far with speed, or it hangs on an unchecked slope.
    `unevenness` is how much the friction varies, as a share of itself. `refused` holds a file's
    name and the message for each file that was left out. There is a `slope` if the slides
    ran in different directions.
    """

    friction: float
    interval: tuple[float, float]
    tracks: tuple[FittedFile, ...]
    notes: tuple[str, ...] = ()
    suspect: bool = False
    unevenness: float = 0.0
    refused: tuple[tuple[str, str], ...] = ()
    slope: Slope | None = None

    @property
    def slope_doubt(self) -> Phrase | None:
        """What more slides would settle about the slope, and so about the friction."""
        if self.slope and not self.slope.may_be_level:
            return None if self.slope.checked else Phrase("film.slope_unchecked")
        bends = any(
            slide.bend and slide.bend.plain for file in self.tracks for slide in file.slides
        )
        return Phrase("film.slope_unmeasured") if bends else None
