"""Measuring a real table from a film: naming the coin, following the reading, and its result."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct
from PIL.Image import Image

from sandbox.art.charts import Chart, Curve, chart_of
from sandbox.art.materials import MATERIALS
from sandbox.art.palette import AMBER, CREAM, PLAYERS
from sandbox.art.tables import nearest_look
from sandbox.files.language import Language
from sandbox.measure.discs import FilmedDisc, disc_typed
from sandbox.measure.film.measuring import FilmCancelledError, measure_film
from sandbox.measure.media import FilmError, for_a_form, has_camera_extra
from sandbox.measure.surfaces import measured_surface
from sandbox.measure.track import FittedSlide, Slope
from sandbox.model.coin import Point
from sandbox.model.errors import CoinClustersError
from sandbox.model.table import Surface
from sandbox.model.trace import Floats
from sandbox.presenters.forms import FormField, FormOption, FormPresenter, worded_options
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.seating import RefusedError

if TYPE_CHECKING:
    from sandbox.measure.film.findings import FilmMeasurement
    from sandbox.measure.film.pictures import SlideClip

PLAYED_SLOWER = 5  # times: a slide is over in a third of a second
_AS_TAGGED = 0  # the film's own tag says how far it is slowed
_SLOWINGS = (1, 2, 4, 8)
_KEPT_DECIMALS = 3
_CURVE_POINTS = 40
_ARROWS = "→↗↑↖←↙↓↘"


class FilmFigure(Struct, frozen=True):
    label: str
    value: str
    interval: str


class FilmSlide(Struct, frozen=True):
    """`label` has its number, its direction and its own friction. `chart` is its fit.

    For a page, `clip` is the URL of its frames as an animation.
    """

    label: str
    counted: bool
    can_toggle: bool
    chart: Chart
    clip: str = ""


class FilmView(Struct, frozen=True):
    """What a film gave. `figures` has the numbers in words.

    With `urgent`, the first warning says why the friction is `suspect` or missing. `slope` is
    in degrees, with its way downhill, if it is clear. For a page, `picture` is a data: URL of a
    frame with the coin's path.
    """

    friction: float | None
    interval: tuple[float, float] | None
    restitution: float | None
    restitution_interval: tuple[float, float] | None
    figures: list[FilmFigure]
    warnings: list[str]
    suspect: bool
    urgent: bool
    slope: tuple[float, float] | None
    slides: list[FilmSlide]
    picture: str = ""


class FilmStatus(Struct, frozen=True):
    """At most one of `doing`, `refusal` and `result` is set. `share` is how much has been read.

    For a page, `film` is its id.
    """

    can_measure: bool
    doing: str
    share: float
    refusal: str
    result: FilmView | None
    film: str = ""


@dataclass(frozen=True, eq=False)
class FilmReading:
    """A measurement with each slide's frames, and its rows (time, distance) in the physics."""

    found: "FilmMeasurement"
    clips: "list[SlideClip]"
    simulated: list[Floats]

    @classmethod
    def of(cls, found: "FilmMeasurement", clips: "list[SlideClip]") -> "FilmReading":
        from sandbox.measure.simulated import simulated_slide

        fit, none = found.fit, np.zeros((0, 2))
        return cls(found, clips, [simulated_slide(s, fit) if fit else none for s in found.slides])

    def frame_count(self, slide: int) -> int:
        return len(self.clips[slide].times) if slide < len(self.clips) else 0

    def picture(self, slide: int, frame: int) -> Image:
        """A frame with the tracked path and the simulated coin, or else the film's one still."""
        if not self.frame_count(slide):
            return self.found.picture
        clip, way = self.clips[slide], self.simulated[slide]
        launched = len(way) and clip.times[frame] >= way[0, 0] - 1e-3
        return clip.picture(
            frame, float(np.interp(clip.times[frame], *way.T)) if launched else None
        )


def film_fields(say: Language, coin: str = "", slowed: float = _AS_TAGGED) -> list[FormField]:
    speeds = [FormOption(_AS_TAGGED, say("film_sheet.as_tagged"))]
    speeds += [FormOption(times, f"{times}×") for times in _SLOWINGS]
    return [
        FormField("coin", say("film_sheet.coin"), coin, note=say("film_sheet.examples")),
        FormField("slowed", say("film_sheet.slowed"), slowed, speeds),
    ]


class FilmPresenter(FormPresenter):
    """The reading stops with no result as soon as `must_stop` says so.

    Once the film is read, the `frame` of the `shown` slide advances while it is `playing`.
    """

    def __init__(
        self, jobs: JobQueue, path: Path, must_stop: Callable[[], bool] = lambda: False
    ) -> None:
        self._reading, self._recounting = Latest(jobs), Latest(jobs)
        self._path, self._must_stop = path, must_stop
        self._coin, self._look = "", ""
        self._slowed: float = _AS_TAGGED
        self._share, self._installing = 0.0, False
        self._outcome: FilmReading | CoinClustersError | None = None
        self._left_out: frozenset[int] = frozenset()
        self._views: dict[str, FilmView] = {}
        self.shown = self.frame = 0
        self._clock: float | None = None

    def measure(self) -> None:
        """Start reading the film, in place of any reading that is under way."""
        self.cancel()
        try:
            disc = disc_typed(self._coin)
        except CoinClustersError as error:
            self._outcome = error
            return
        self._share, self._outcome, self._installing = 0.0, None, not has_camera_extra()
        work = partial(self._read, disc, self._slowed or None)
        self._reading.start_stoppable(work, self._on_read)

    def measure_as(self, coin: str, slowed: float) -> None:
        """Read the film with these, unless it has been already."""
        if (coin, slowed) != (self._coin, self._slowed) or self._outcome is None:
            self._coin, self._slowed = coin, slowed
            self.measure()

    def cancel(self) -> None:
        self._reading.cancel()
        self._recounting.cancel()
        self._clock = None

    def leave_out(self, slides: Collection[int]) -> None:
        """Count all the slides but these, which are numbered from 0. One must stay."""
        reading, left_out = self.reading, frozenset(slides)
        if not left_out < set(range(len(reading.found.slides))):
            raise RefusedError("not_allowed")
        self._left_out = left_out
        self._recounting.start(
            lambda: FilmReading.of(reading.found.without(left_out), reading.clips), self._take
        )

    def toggle_slide(self, slide: int) -> None:
        self.leave_out(self._left_out ^ {slide})

    def show_slide(self, slide: int) -> None:
        """Play this slide from its start."""
        self.shown, self.frame = slide, 0
        self._clock = (
            self.reading.clips[slide].times[0] if self.reading.frame_count(slide) else None
        )

    def seek(self, frame: int) -> None:
        self.frame, self._clock = frame, None

    def toggle_playing(self) -> None:
        if self.playing:
            self._clock = None
        elif self.frame + 1 < self.reading.frame_count(self.shown):
            self._clock = self.reading.clips[self.shown].times[self.frame]
        else:
            self.show_slide(self.shown)

    @property
    def playing(self) -> bool:
        return self._clock is not None

    @property
    def seconds(self) -> float | None:
        """The time of the frame that shows, as the slide's chart counts it."""
        if not self.reading.frame_count(self.shown):
            return None
        clip = self.reading.clips[self.shown]
        return float(clip.times[self.frame] - clip.slide.start)

    def update(self, seconds: float) -> None:
        if self._clock is not None:
            times = self.reading.clips[self.shown].times
            self._clock += seconds / PLAYED_SLOWER
            self.frame = int(np.searchsorted(times, self._clock, "right")) - 1
            if self.frame == len(times) - 1:
                self._clock = None

    def view(self, say: Language) -> FilmStatus:
        outcome, reading = self._outcome, self._reading.running
        doing = "installing" if self._installing and not self._share else "reading"
        error = outcome if isinstance(outcome, CoinClustersError) else None
        return FilmStatus(
            can_measure=bool(self._coin.strip()) and not reading,
            doing=say(f"film_sheet.{doing}") if reading else "",
            share=round(self._share, 2),
            refusal=say.error(error, place=False) if error else "",
            result=None if error else self.result(say),
        )

    def result(self, say: Language) -> FilmView | None:
        """Return what the film gave, or None if it has not been read. Raise its refusal."""
        if isinstance(self._outcome, CoinClustersError):
            raise self._outcome
        if self._outcome and say.code not in self._views:
            self._views[say.code] = _film_view(say, self._outcome)
        return self._views[say.code] if self._outcome else None

    @property
    def reading(self) -> FilmReading:
        if not isinstance(self._outcome, FilmReading):
            raise RefusedError("not_allowed")
        return self._outcome

    def surface(self, say: Language, base: Surface) -> Surface:
        """Return `base` with the film's figures. A suspect friction makes it only an estimate."""
        found = _film_view(say, self.reading)
        return measured_surface(
            replace(base, look=self._look),
            say("measure.name"),
            friction=found.friction,
            restitution=found.restitution,
            restitution_filmed=True,
            suspect=found.suspect,
        )

    def _fields(self, say: Language) -> list[FormField]:
        fields = film_fields(say, self._coin, self._slowed)
        if isinstance(self._outcome, FilmReading):
            looks = worded_options(say, "surface", MATERIALS)
            fields.append(FormField("look", say("film_sheet.look"), self._look, looks))
        return fields

    def _set(self, key: str, value: Any) -> None:
        """A figure stands only beside the coin and the slowing that it was measured with."""
        if key == "look":
            self._look = value
        elif key == "coin":
            self.cancel()
            self._coin, self._outcome = value, None
        else:
            self._slowed = value
            if self._outcome or self._reading.running:
                self.measure()

    def _read(
        self, disc: FilmedDisc, slowed: float | None, cancelled: Callable[[], bool]
    ) -> FilmReading | CoinClustersError | None:
        try:
            found = measure_film(
                self._path,
                disc,
                slowed=slowed,
                progress=partial(setattr, self, "_share"),
                cancelled=lambda: cancelled() or self._must_stop(),
                keep_slides=True,
            )
            return FilmReading.of(found, found.clips())
        except FilmCancelledError:
            return None
        except FilmError as error:
            return FilmError(for_a_form(error.phrase)) if error.phrase else error
        except CoinClustersError as error:
            return error

    def _on_read(self, outcome: FilmReading | CoinClustersError | None) -> None:
        self._take(outcome)
        if isinstance(outcome, FilmReading):
            self._look = self._look or nearest_look(outcome.found.colour)
            self._left_out = outcome.found.left_out
            self.show_slide(0)

    def _take(self, outcome: FilmReading | CoinClustersError | None) -> None:
        self._outcome, self._views = outcome, {}


def _film_view(say: Language, reading: FilmReading) -> FilmView:
    found = reading.found
    fit, hit, figures = found.fit, found.restitution, []
    warnings, slope = [say.message(for_a_form(each)) for each in found.warnings], fit and fit.slope
    if fit:
        figures.append(_figure(say, "friction", fit.friction, fit.interval, 3))
    if slope:
        figures.append(_slope_figure(say, slope))
    sloping = slope if slope and not slope.may_be_level else None
    if hit:
        figures.append(_figure(say, "restitution", hit.value, hit.interval, 2))
    counted = len(found.slides) - len(found.left_out)
    slides = [
        FilmSlide(
            f"{at + 1} {_arrow(slide.heading)} {say.number(slide.estimate.friction, 3)}",
            counted=at not in found.left_out,
            can_toggle=at in found.left_out or counted > 1,
            chart=_chart(say, slide, way),
        )
        for at, (slide, way) in enumerate(zip(found.slides, reading.simulated, strict=True))
    ]
    return FilmView(
        friction=_rounded(fit.friction) if fit else None,
        interval=_rounded_ends(fit.interval) if fit else None,
        restitution=_rounded(hit.value) if hit else None,
        restitution_interval=_rounded_ends(hit.interval) if hit else None,
        figures=figures,
        warnings=warnings,
        suspect=found.suspect,
        urgent=found.suspect or not fit,
        slope=(round(sloping.degrees, 1), round(sloping.direction) % 360) if sloping else None,
        slides=slides,
    )


def _arrow(degrees: float) -> str:
    return _ARROWS[round(degrees / 45) % len(_ARROWS)]


def _chart(say: Language, slide: FittedSlide, simulated: Floats) -> Chart:
    def points(rows: Floats, every: int = 1) -> list[Point]:
        kept = [*rows[:-1:every].tolist(), *rows[-1:].tolist()]
        # A hair below zero would cost the chart a whole step of its axis.
        return [(round(max(t - slide.start, 0), 4), round(max(gone, 0), 2)) for t, gone in kept]

    seen = np.column_stack([slide.times, slide.distances])[slide.used]
    curves = [
        Curve(points(slide.curve, 3), CREAM, "line", say("film_sheet.fit")),
        Curve(points(seen), PLAYERS[1], "dots", say("film_sheet.tracked")),
    ]
    if len(simulated):
        way = points(simulated, 1 + len(simulated) // _CURVE_POINTS)
        curves.insert(1, Curve(way, AMBER, "line", say("film_sheet.simulated")))
    return chart_of(say, say("film_sheet.time"), say("film_sheet.distance"), curves)


def _slope_figure(say: Language, slope: Slope) -> FilmFigure:
    low, high = (say.number(end, 1) for end in slope.interval)
    label = say("film_sheet.slope" if slope.whole else "film_sheet.slope_along")
    if slope.may_be_level:
        return FilmFigure(label, say("film_sheet.level"), say("film_sheet.at_most", high=high))
    value = f"{say.number(slope.degrees, 1)}° {_arrow(slope.direction)}"
    return FilmFigure(label, value, say("film_sheet.interval", low=low, high=high))


def _figure(
    say: Language, name: str, value: float, interval: tuple[float, float], decimals: int
) -> FilmFigure:
    low, high = (say.number(end, decimals) for end in interval)
    words = say("film_sheet.interval", low=low, high=high)
    return FilmFigure(say(f"tuning.{name}"), say.number(value, decimals), words)


def _rounded(figure: float) -> float:
    return round(float(figure), _KEPT_DECIMALS)


def _rounded_ends(interval: tuple[float, float]) -> tuple[float, float]:
    return _rounded(interval[0]), _rounded(interval[1])
