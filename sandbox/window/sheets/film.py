"""Measuring a real table from a film: name the coin, see the path and the figure, and use it."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from sandbox.art.palette import AMBER, CORAL, MUTED, NIGHT
from sandbox.measure.discs import FilmedDisc, disc_typed
from sandbox.measure.film.measuring import FilmCancelledError, measure_film
from sandbox.measure.media import for_a_form, has_camera_extra
from sandbox.measure.surfaces import measured_surface
from sandbox.model.errors import CoinClustersError
from sandbox.model.table import Surface
from sandbox.presenters.jobs import Latest
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, button, choice, field, progress_bar

if TYPE_CHECKING:
    from sandbox.measure.film.findings import FilmMeasurement

_SLOWINGS = (1, 2, 4, 8)
_AS_TAGGED = 0
_WARNING_HEIGHT = 70


def _shrunk(found: "FilmMeasurement", pixels: tuple[int, int]) -> Image.Image:
    return found.picture.resize(pixels, Image.Resampling.LANCZOS)


class FilmSheet(Sheet):
    title = "film_sheet.title"
    size = (960, 640)
    first_focus = "sheet.coin"

    def __init__(
        self, services: Services, path: Path, surface: Surface, use: Callable[[Surface], object]
    ) -> None:
        self._services, self._path, self._surface, self._use = services, path, surface, use
        self._coin, self._slowed = "", _AS_TAGGED
        self._reading, self._stop = Latest(services.exporter), threading.Event()
        self._share, self._shown_percent = 0.0, 0
        self._installing = False
        self._outcome: FilmMeasurement | CoinClustersError | None = None

    def has_changed(self) -> bool:
        before, self._shown_percent = self._shown_percent, round(100 * self._share)
        return before != self._shown_percent

    def leave(self) -> None:
        self._stop.set()
        self._reading.cancel()

    def _type(self, coin: str) -> None:
        """A figure stands only beside the coin that it was measured with."""
        self.leave()
        self._coin, self._outcome = coin, None

    def _choose_slowing(self, slowed: int) -> None:
        self._slowed = slowed
        if self._outcome or self._reading.running:
            self._start()

    def _start(self) -> None:
        self.leave()
        try:
            disc = disc_typed(self._coin)
        except CoinClustersError as error:
            self._outcome = error
            return
        self._stop, self._share, self._outcome = threading.Event(), 0.0, None
        self._installing = not has_camera_extra()
        work = partial(self._read, disc, self._slowed or None, self._stop)
        self._reading.start(work, partial(setattr, self, "_outcome"))

    def _read(
        self, disc: FilmedDisc, slowed: int | None, stop: threading.Event
    ) -> "FilmMeasurement | CoinClustersError | None":
        try:
            return measure_film(
                self._path,
                disc,
                slowed=slowed,
                progress=partial(setattr, self, "_share"),
                cancelled=lambda: stop.is_set() or self._services.closing.is_set(),
            )
        except FilmCancelledError:
            return None
        except CoinClustersError as error:
            return error

    def _apply(self, found: "FilmMeasurement", name: str) -> None:
        friction = found.friction and round(found.friction, 3)
        restitution = round(found.restitution.value, 3) if found.restitution else None
        surface = measured_surface(
            self._surface,
            name,
            friction=friction,
            restitution=restitution,
            restitution_filmed=True,
            suspect=found.suspect,
        )
        self._use(surface)
        self.close()

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, outcome = form.say, self._outcome
        found = None if isinstance(outcome, CoinClustersError) else outcome
        screen, panel = rows.rest.split(-330, 24)
        shown = Stack(screen)
        form.text(shown.bottom(20, 6), self._path.name, 12, MUTED, align="centre")
        form.layer.box(shown.rest, NIGHT, radius=8)
        if found:
            self._draw_frame(form, shown.rest.inset(6), found)
        else:
            self._draw_words(form, shown.rest.inset(44, 24))

        rows = Stack(panel)
        start = self._start if self._coin.strip() and not self._reading.running else None
        form.text(rows.top(22, 2), say("film_sheet.coin"), 12.5)
        field(form, "sheet.coin", rows.top(40, 2), self._coin, self._type, start)
        form.text(rows.top(20, 8), say("film_sheet.examples"), 12, MUTED)
        form.text(rows.top(22, 2), say("film_sheet.slowed"), 12.5)
        speeds = {_AS_TAGGED: say("film_sheet.as_tagged"), **{n: f"{n}×" for n in _SLOWINGS}}
        choice(form, "sheet.slowed", rows.top(34, 16), speeds, self._slowed, self._choose_slowing)
        place = rows.bottom(42, 8)
        if found:
            apply = partial(self._apply, found, say("measure.name"))
            button(form, "sheet.apply", place, say("film_sheet.use"), apply, tone="main")
            self._draw_figures(form, rows, found)
        else:
            button(form, "sheet.start", place, say("film_sheet.start"), start, tone="main")

    def _draw_words(self, form: Form, rect: Rect) -> None:
        say, outcome = form.say, self._outcome
        if isinstance(outcome, CoinClustersError):
            reason = say.error(outcome, place=False)
            form.text(rect, reason, 16, CORAL, wrap=True, middle=True)
        elif self._reading.running:
            rows = Stack(Rect.around(rect.centre, rect.width, 40))
            words, bar = rows.top(26, 4), rows.top(6)
            doing = "installing" if self._installing and not self._share else "reading"
            form.text(words, say(f"film_sheet.{doing}"), 14)
            percent = say("unit.percent", n=round(100 * self._share))
            form.text(words, percent, 14, AMBER, style="bold", align="right")
            progress_bar(form, bar, self._share)
        else:
            form.text(rect, say("film_sheet.advice"), 15, MUTED, wrap=True, middle=True)

    @staticmethod
    def _draw_frame(form: Form, rect: Rect, found: "FilmMeasurement") -> None:
        width, height = found.picture.size
        fit = min(rect.width / width, rect.height / height)
        place = Rect.around(rect.centre, fit * width, fit * height)
        pixels = round(place.width * form.layer.scale), round(place.height * form.layer.scale)
        form.layer.crisp((place.x, place.y), pixels, Sprite(_shrunk, (found, pixels)))

    @staticmethod
    def _draw_figures(form: Form, rows: Stack, found: "FilmMeasurement") -> None:
        say = form.say
        figures = []
        if found.fit:
            figures.append(("friction", found.fit.friction, found.fit.interval, 3))
        if hit := found.restitution:
            figures.append(("restitution", hit.value, hit.interval, 2))
        for name, figure, interval, decimals in figures:
            row = rows.top(32, 0)
            form.text(row, say(f"tuning.{name}"), 14, style="bold")
            form.text(row, say.number(figure, decimals), 24, AMBER, style="bold", align="right")
            low, high = (say.number(end, decimals) for end in interval)
            words = say("film_sheet.interval", low=low, high=high)
            form.text(rows.top(18, 4), words, 12.5, MUTED, align="right")
        for index, warning in enumerate(found.warnings):
            if rows.rest.height < _WARNING_HEIGHT:
                break
            urgent = not index and (found.suspect or not found.fit)
            words = say.message(for_a_form(warning))
            place = rows.top(_WARNING_HEIGHT * (1 if found.fit or index else 1.6), 2)
            form.text(place, words, 12.5, CORAL if urgent else MUTED, wrap=True)
