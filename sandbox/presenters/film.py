"""Measuring a real table from a film: naming the coin, following the reading, and its result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from PIL.Image import Image

from sandbox.files.language import Language
from sandbox.measure.discs import FilmedDisc, disc_typed
from sandbox.measure.film.measuring import FilmCancelledError, measure_film
from sandbox.measure.media import for_a_form, has_camera_extra
from sandbox.measure.surfaces import measured_surface
from sandbox.model.errors import CoinClustersError
from sandbox.model.table import Surface
from sandbox.presenters.forms import FormField, FormOption, FormPresenter
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.seating import RefusedError

if TYPE_CHECKING:
    from sandbox.measure.film.findings import FilmMeasurement

_AS_TAGGED = 0  # the film's own tag says how far it is slowed
_SLOWINGS = (1, 2, 4, 8)
_KEPT_DECIMALS = 3


class FilmFigure(Struct, frozen=True):
    label: str
    value: str
    interval: str


class FilmView(Struct, frozen=True):
    """What a film gave. `figures` has the numbers in words.

    With `urgent`, the first warning says why the friction is `suspect` or missing. For a page,
    `picture` is a data: URL of a frame with the coin's path.
    """

    friction: float | None
    interval: tuple[float, float] | None
    restitution: float | None
    restitution_interval: tuple[float, float] | None
    figures: list[FilmFigure]
    warnings: list[str]
    suspect: bool
    urgent: bool
    picture: str = ""


class FilmStatus(Struct, frozen=True):
    """At most one of `doing`, `refusal` and `result` is set. `share` is how much has been read."""

    can_measure: bool
    doing: str
    share: float
    refusal: str
    result: FilmView | None


def film_fields(say: Language, coin: str = "", slowed: float = _AS_TAGGED) -> list[FormField]:
    speeds = [FormOption(_AS_TAGGED, say("film_sheet.as_tagged"))]
    speeds += [FormOption(times, f"{times}×") for times in _SLOWINGS]
    return [
        FormField("coin", say("film_sheet.coin"), coin, note=say("film_sheet.examples")),
        FormField("slowed", say("film_sheet.slowed"), slowed, speeds),
    ]


class FilmPresenter(FormPresenter):
    """The reading stops with no result as soon as `must_stop` says so."""

    def __init__(
        self,
        jobs: JobQueue,
        path: Path,
        must_stop: Callable[[], bool] = lambda: False,
        *,
        coin: str = "",
        slowed: float = _AS_TAGGED,
    ) -> None:
        self._reading, self._path, self._must_stop = Latest(jobs), path, must_stop
        self._coin, self._slowed = coin, slowed
        self._share, self._installing = 0.0, False
        self._outcome: FilmMeasurement | CoinClustersError | None = None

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
        self._reading.start_stoppable(work, partial(setattr, self, "_outcome"))

    def cancel(self) -> None:
        self._reading.cancel()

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
        return _film_view(say, self._outcome) if self._outcome else None

    def picture(self) -> Image:
        """Return a frame with the coin's path drawn on it."""
        return self._measurement().picture

    def surface(self, say: Language, base: Surface) -> Surface:
        """Return `base` with the film's figures. A suspect friction makes it only an estimate."""
        found = _film_view(say, self._measurement())
        return measured_surface(
            base,
            say("measure.name"),
            friction=found.friction,
            restitution=found.restitution,
            restitution_filmed=True,
            suspect=found.suspect,
        )

    def _measurement(self) -> "FilmMeasurement":
        if self._outcome is None or isinstance(self._outcome, CoinClustersError):
            raise RefusedError("not_allowed")
        return self._outcome

    def _fields(self, say: Language) -> list[FormField]:
        return film_fields(say, self._coin, self._slowed)

    def _set(self, key: str, value: Any) -> None:
        """A figure stands only beside the coin and the slowing that it was measured with."""
        if key == "coin":
            self.cancel()
            self._coin, self._outcome = value, None
        else:
            self._slowed = value
            if self._outcome or self._reading.running:
                self.measure()

    def _read(
        self, disc: FilmedDisc, slowed: float | None, cancelled: Callable[[], bool]
    ) -> "FilmMeasurement | CoinClustersError | None":
        try:
            return measure_film(
                self._path,
                disc,
                slowed=slowed,
                progress=partial(setattr, self, "_share"),
                cancelled=lambda: cancelled() or self._must_stop(),
            )
        except FilmCancelledError:
            return None
        except CoinClustersError as error:
            return error


def _film_view(say: Language, found: "FilmMeasurement") -> FilmView:
    fit, hit, figures = found.fit, found.restitution, []
    if fit:
        figures.append(_figure(say, "friction", fit.friction, fit.interval, 3))
    if hit:
        figures.append(_figure(say, "restitution", hit.value, hit.interval, 2))
    return FilmView(
        friction=_rounded(fit.friction) if fit else None,
        interval=_rounded_ends(fit.interval) if fit else None,
        restitution=_rounded(hit.value) if hit else None,
        restitution_interval=_rounded_ends(hit.interval) if hit else None,
        figures=figures,
        warnings=[say.message(for_a_form(each)) for each in found.warnings],
        suspect=found.suspect,
        urgent=found.suspect or not fit,
    )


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
