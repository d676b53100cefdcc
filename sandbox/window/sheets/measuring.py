"""The sheets that match the surface to a real table: by a protractor and a ruler, or by a film."""

from collections.abc import Callable
from pathlib import Path

from PIL.Image import Resampling

from sandbox.art.palette import AMBER, CORAL, MUTED, NIGHT
from sandbox.model.table import Surface
from sandbox.presenters.film import FilmPresenter, FilmStatus, FilmView
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, button, progress_bar

_WARNING_HEIGHT = 70  # layout units


class FilmSheet(Sheet):
    title = "film_sheet.title"
    size = (960, 640)
    first_focus = "sheet.coin"

    def __init__(
        self, services: Services, path: Path, surface: Surface, use: Callable[[Surface], object]
    ) -> None:
        self._services, self._name, self._surface, self._use = services, path.name, surface, use
        self._film = FilmPresenter(services.exporter, path, services.closing.is_set)
        self._shown = self._film.view(services.say)

    def has_changed(self) -> bool:
        before, self._shown = self._shown, self._film.view(self._services.say)
        return before != self._shown

    def leave(self) -> None:
        self._film.cancel()

    def _apply(self) -> None:
        self._use(self._film.surface(self._services.say, self._surface))
        self.close()

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, view = form.say, self._film.view(form.say)
        screen, panel = rows.rest.split(-330, 24)
        shown = Stack(screen)
        form.text(shown.bottom(20, 6), self._name, 12, MUTED, align="centre")
        form.layer.box(shown.rest, NIGHT, radius=8)
        if view.result:
            self._draw_frame(form, shown.rest.inset(6))
        else:
            _draw_status(form, shown.rest.inset(44, 24), view)

        rows, draw = Stack(panel), FieldDrawer(form, self._film.set_value)
        coin, slowed = self._film.fields(say).values()
        start = self._film.measure if view.can_measure else None
        form.text(rows.top(22, 2), coin.label, 12.5)
        draw.control(rows.top(40, 2), coin, start)
        form.text(rows.top(20, 8), coin.note, 12, MUTED)
        form.text(rows.top(22, 2), slowed.label, 12.5)
        draw.choice(rows.top(34, 16), slowed)
        place = rows.bottom(42, 8)
        if view.result:
            button(form, "sheet.apply", place, say("film_sheet.use"), self._apply, tone="main")
            _draw_result(form, rows, view.result)
        else:
            button(form, "sheet.start", place, say("film_sheet.start"), start, tone="main")

    def _draw_frame(self, form: Form, rect: Rect) -> None:
        picture = self._film.picture()
        fit = min(rect.width / picture.width, rect.height / picture.height)
        place = Rect.around(rect.centre, fit * picture.width, fit * picture.height)
        pixels = round(place.width * form.layer.scale), round(place.height * form.layer.scale)
        sprite = Sprite(picture.resize, (pixels, Resampling.LANCZOS))
        form.layer.crisp((place.x, place.y), pixels, sprite)


def _draw_status(form: Form, rect: Rect, view: FilmStatus) -> None:
    if view.refusal:
        form.text(rect, view.refusal, 16, CORAL, wrap=True, middle=True)
    elif view.doing:
        rows = Stack(Rect.around(rect.centre, rect.width, 40))
        words, bar = rows.top(26, 4), rows.top(6)
        form.text(words, view.doing, 14)
        percent = form.say("unit.percent", n=round(100 * view.share))
        form.text(words, percent, 14, AMBER, style="bold", align="right")
        progress_bar(form, bar, view.share)
    else:
        form.text(rect, form.say("film_sheet.advice"), 15, MUTED, wrap=True, middle=True)


def _draw_result(form: Form, rows: Stack, result: FilmView) -> None:
    for figure in result.figures:
        row = rows.top(32, 0)
        form.text(row, figure.label, 14, style="bold")
        form.text(row, figure.value, 24, AMBER, style="bold", align="right")
        form.text(rows.top(18, 4), figure.interval, 12.5, MUTED, align="right")
    for index, warning in enumerate(result.warnings):
        if rows.rest.height < _WARNING_HEIGHT:
            break
        # With no friction, the first warning holds the whole reason.
        long = not index and result.friction is None
        place = rows.top(_WARNING_HEIGHT * (1.6 if long else 1), 2)
        form.text(place, warning, 12.5, CORAL if result.urgent and not index else MUTED, wrap=True)
