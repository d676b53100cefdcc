"""The sheet that measures a table from a film, and plays each slide beside its fit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL.Image import Image, Resampling

from sandbox.art.palette import AMBER, CORAL, CREAM, MUTED, NIGHT
from sandbox.art.tables import swatch
from sandbox.art.view import Size
from sandbox.model.table import Surface
from sandbox.presenters.film import PLAYED_SLOWER, FilmPresenter, FilmReading, FilmStatus, FilmView
from sandbox.presenters.forms import FormField
from sandbox.window.chart import draw_chart, draw_key
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, Span, button, plate, progress_bar, switch, track

_WARNING_HEIGHT = 54  # layout units
_SLIDE_COLUMNS = 5


class FilmSheet(Sheet):
    """`tilt` takes a slope and its direction, if the table in use may be given one."""

    title = "film_sheet.title"
    size = (1050, 700)
    first_focus = "sheet.coin"

    def __init__(
        self,
        services: Services,
        path: Path,
        surface: Surface,
        use: Callable[[Surface], object],
        tilt: Callable[[float, float], object] | None = None,
    ) -> None:
        self._services, self._name, self._surface = services, path.name, surface
        self._use, self._tilt, self._with_slope = use, tilt, True
        self._film = FilmPresenter(services.exporter, path, services.closing.is_set)
        self._shown = self._state()

    def _state(self) -> tuple[FilmStatus, int, bool]:
        return self._film.view(self._services.say), self._film.frame, self._film.playing

    @property
    def busy(self) -> bool:
        return self._film.playing

    def update(self, seconds: float) -> bool:
        self._film.update(seconds)
        before, self._shown = self._shown, self._state()
        return before != self._shown

    def leave(self) -> None:
        self._film.cancel()

    def _apply(self, result: FilmView) -> None:
        self._use(self._film.surface(self._services.say, self._surface))
        if self._tilt and self._with_slope and result.slope:
            self._tilt(*result.slope)
        self.close()

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, view = form.say, self._film.view(form.say)
        screen, panel = rows.rest.split(-320, 24)
        if view.result:
            self._draw_slides(form, Stack(screen), view.result)
        else:
            shown = Stack(screen)
            form.text(shown.bottom(20, 6), self._name, 12, MUTED, align="centre")
            form.layer.box(shown.rest, NIGHT, radius=8)
            _draw_status(form, shown.rest.inset(44, 24), view)

        rows, draw = Stack(panel), FieldDrawer(form, self._film.set_value)
        fields = self._film.fields(say)
        start = self._film.measure if view.can_measure else None
        form.text(rows.top(20, 2), fields["coin"].label, 12.5)
        draw.control(rows.top(38, 2), fields["coin"], start)
        if not view.result:
            form.text(rows.top(20, 2), fields["coin"].note, 12, MUTED)
        form.text(rows.top(26, 0), fields["slowed"].label, 12.5)
        draw.choice(rows.top(34, 12), fields["slowed"])
        place = rows.bottom(42, 10)
        if not (result := view.result):
            button(form, "sheet.start", place, say("film_sheet.start"), start, tone="main")
            return
        apply = partial(self._apply, result) if result.figures else None
        button(form, "sheet.apply", place, say("film_sheet.use"), apply, tone="main")
        if result.slope and self._tilt:
            toggle = partial(setattr, self, "_with_slope", not self._with_slope)
            label = say("film_sheet.use_slope")
            switch(form, "sheet.slope", rows.bottom(26, 6), label, self._with_slope, toggle)
        self._draw_looks(form, Stack(rows.bottom(58, 4)), fields["look"])
        _draw_result(form, rows, result)

    def _draw_looks(self, form: Form, rows: Stack, field: FormField) -> None:
        line = rows.top(20, 2)
        form.text(line, field.label, 12.5)
        for option, cell in zip(
            field.options, rows.rest.columns(len(field.options), 4), strict=True
        ):
            choose, chosen = (
                partial(self._film.set_value, "look", option.value),
                option.value == field.value,
            )
            plate(
                form,
                f"sheet.look.{option.value}",
                cell,
                choose,
                "chosen" if chosen else "plain",
                option.label,
            )
            inner = cell.inset(4)
            pixels = round(inner.width * form.layer.scale), round(inner.height * form.layer.scale)
            form.layer.crisp((inner.x, inner.y), pixels, Sprite(swatch, (option.value, pixels)))
            if chosen:
                form.text(line, option.label, 12.5, AMBER, style="bold", align="right")

    def _draw_slides(self, form: Form, rows: Stack, result: FilmView) -> None:
        film, say = self._film, form.say
        if len(result.slides) > 1:
            self._draw_choice_of_slides(form, Stack(rows.bottom(56, 4)), result)
        if result.slides:
            chart, (plot, key) = result.slides[film.shown].chart, rows.bottom(180, 4).split(-160, 8)
            draw_chart(form, plot, chart, film.seconds)
            draw_key(form, Stack(key.inset(0, 30)), chart)
        if count := film.reading.frame_count(film.shown):
            key, rest = rows.bottom(32, 6).split(40, 8)
            bar, words = rest.split(-260, 8)
            icon = "pause" if film.playing else "play"
            button(form, "sheet.play", key, "", film.toggle_playing, icon=icon)
            frames = Span(0, count - 1, 1)
            track(form, "sheet.frame", bar, film.frame, frames, lambda at: film.seek(round(at)))
            form.text(
                words, say("film_sheet.played", times=PLAYED_SLOWER), 12, MUTED, align="right"
            )
        form.layer.box(rows.rest, NIGHT, radius=8)
        room, still = rows.rest.inset(4), film.reading.found.picture
        fit = min(room.width / still.width, room.height / still.height)
        place = Rect.around(room.centre, fit * still.width, fit * still.height)
        pixels = round(place.width * form.layer.scale), round(place.height * form.layer.scale)
        sprite = Sprite(_frame_picture, (film.reading, film.shown, film.frame, pixels))
        form.layer.crisp((place.x, place.y), pixels, sprite)

    def _draw_choice_of_slides(self, form: Form, rows: Stack, result: FilmView) -> None:
        """A row of them, which turns like a page when there are more."""
        film, say = self._film, form.say
        form.text(rows.top(20, 2), say("film_sheet.slides"), 12, MUTED)
        row, first = rows.rest, film.shown - film.shown % _SLIDE_COLUMNS
        if len(result.slides) > _SLIDE_COLUMNS:
            row, more = row.split(-34, 6)
            onward = first + _SLIDE_COLUMNS if first + _SLIDE_COLUMNS < len(result.slides) else 0
            button(form, "sheet.more", more, "", partial(film.show_slide, onward), icon="next")
        cells = zip(result.slides[first:], row.columns(_SLIDE_COLUMNS, 6), strict=False)
        for at, (slide, cell) in enumerate(cells, first):
            show, tip = partial(film.show_slide, at), say("film_sheet.watch")
            plate(
                form,
                f"sheet.slide.{at}",
                cell,
                show,
                "chosen" if at == film.shown else "plain",
                tip,
            )
            box, words = cell.split(32)
            toggle = partial(film.toggle_slide, at) if slide.can_toggle else None
            plate(form, f"sheet.count.{at}", box, toggle, "quiet", say("film_sheet.count"))
            form.layer.box(Rect.around(box.centre, 18, 18), MUTED, radius=4, stroke=1.2)
            if slide.counted:
                form.icon(box.centre, "check", AMBER, 16)
            form.text(words, slide.label, 13, CREAM if slide.counted else MUTED)


def _frame_picture(reading: FilmReading, slide: int, frame: int, pixels: Size) -> Image:
    return reading.picture(slide, frame).resize(pixels, Resampling.BILINEAR)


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
        row = rows.top(28, 0)
        form.text(row, figure.label, 14, style="bold")
        form.text(row, figure.value, 22, AMBER, style="bold", align="right")
        form.text(rows.top(18, 4), figure.interval, 12.5, MUTED, align="right")
    for index, warning in enumerate(result.warnings):
        if rows.rest.height < _WARNING_HEIGHT:
            break
        # With no friction, the first warning holds the whole reason.
        long = not index and result.friction is None
        place = rows.top(_WARNING_HEIGHT * (2 if long else 1), 2)
        form.text(place, warning, 12.5, CORAL if result.urgent and not index else MUTED, wrap=True)
