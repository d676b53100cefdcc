"""Drawing a presenter's form, and the sheets that are little else: new game and settings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sandbox.art.palette import MUTED
from sandbox.files.settings import Setup
from sandbox.files.surfaces import user_surfaces
from sandbox.model.folders import user_folder
from sandbox.model.scene import Scene
from sandbox.presenters.forms import FormField, SettingsForm
from sandbox.presenters.new_game import NewGameForm, NewGameView
from sandbox.window import widgets
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, Span, Tone

_LABEL, _TAB = 128, 150  # layout units
_ROW, _NOTE = 40, 42  # layout units, with the gap below
_MOST_SIDE_BY_SIDE = 4


class FieldDrawer:
    """Draws fields in one frame. Each control is named `prefix` and its field's key."""

    def __init__(
        self, form: Form, set_value: Callable[[str, Any], object], prefix: str = "sheet."
    ) -> None:
        self._form, self._set_value, self._prefix = form, set_value, prefix

    def control(self, rect: Rect, field: FormField, enter: Action | None = None) -> None:
        """Draw the usual control for the field. A switch and a slider show their own labels."""
        form, name = self._form, self._prefix + field.key
        change = partial(self._set_value, field.key)
        if field.options:
            (self.choice if len(field.options) <= _MOST_SIDE_BY_SIDE else self.stepper)(rect, field)
        elif field.slider:
            self.slider(rect, field)
        elif isinstance(field.value, str):
            widgets.field(form, name, rect, field.value, change, enter)
        else:
            toggle = partial(change, not field.value)
            widgets.switch(form, name, rect, field.label, field.value, toggle)

    def slider(self, rect: Rect, field: FormField, figure: str = "") -> None:
        """`figure` takes the place of the number and its unit."""
        form, slider = self._form, field.slider
        assert slider is not None
        span = Span(slider.least, slider.most, slider.step)
        name, caption = self._prefix + field.key, (field.label, figure or field.figure(form.say))
        change, commit = partial(self._set_value, field.key), partial(self._commit, field)
        widgets.slider(form, name, rect, caption, field.value, span, change, commit)

    def entries(self, rect: Rect, fields: Sequence[FormField], columns: int = 0) -> None:
        """Draw figures side by side, each under its label and with no slider."""
        form = self._form
        for field, cell in zip(fields, rect.columns(columns or len(fields), 6), strict=False):
            lines, commit = Stack(cell), partial(self._commit, field)
            form.text(lines.top(17, 1), field.label, 11.5, MUTED)
            name = f"{self._prefix}{field.key}.figure"
            widgets.entry(form, name, lines.rest, field.figure(form.say), commit)

    def _commit(self, field: FormField, text: str) -> None:
        self._set_value(field.key, field.read(text))

    def tile(self, cell: Rect, field: FormField, value: object, tone: Tone = "plain") -> None:
        """One option of a field, as a button for a picture to go on."""
        choose, name = (
            partial(self._set_value, field.key, value),
            f"{self._prefix}{field.key}.{value}",
        )
        widgets.plate(self._form, name, cell, choose, "chosen" if value == field.value else tone)

    def choice(self, rect: Rect, field: FormField) -> None:
        self._options(widgets.choice, rect, field)

    def stepper(self, rect: Rect, field: FormField) -> None:
        self._options(widgets.stepper, rect, field)

    def label(self, row: Rect, field: FormField, width: float = _LABEL) -> Rect:
        """Write the label at the left of the row, and return the place for its control."""
        label, place = row.split(width, 6)
        self._form.text(label, field.label, 13.5)
        return place

    def column(self, rows: Stack, fields: Sequence[FormField]) -> None:
        """Draw the fields one under another. Notes are left out if there is no room for all."""
        room = rows.rest.height
        with_notes = sum(_ROW + _NOTE * bool(field.note) for field in fields) <= room + _NOTE / 2
        shrink = min(1.0, room / (_ROW * max(1, len(fields))))
        for field in fields:
            if field.options:
                self.control(self.label(rows.top(34 * shrink, 6 * shrink), field), field)
            else:
                height, gap = (38, 2) if field.slider else (30, 4)
                self.control(rows.top(height * shrink, gap * shrink), field)
            if field.note and with_notes:
                place = rows.top(36, 6)
                place = place.split(_LABEL, 6)[1] if field.options else place
                self._form.text(place, field.note, 12, MUTED, wrap=True)

    def _options(self, widget: Callable[..., None], rect: Rect, field: FormField) -> None:
        labels = {option.value: option.label for option in field.options}
        change = partial(self._set_value, field.key)
        widget(self._form, self._prefix + field.key, rect, labels, field.value, change)


class NewGameSheet(Sheet):
    """With a `table`, the game is played on its coins as they lie, and no purse is asked for."""

    title = "play.new"
    size = (940, 600)
    first_focus = "sheet.start"

    def __init__(
        self,
        services: Services,
        play: Callable[[Setup, Scene | None, int | None], object],
        players: tuple[str, ...] | None,
        table: Scene | None,
    ) -> None:
        self._services, self._play, self._table, self._page = services, play, table, "game"
        self._choices = NewGameForm(
            services.settings, user_surfaces(), players=players, has_table=table is not None
        )

    def choose(self, key: str, value: object) -> None:
        self._choices.set_value(key, value)

    def _start(self) -> None:
        self._services.remember(**self._choices.to_remember())
        self._play(self._choices.setup, self._table, self._choices.first)

    def draw_body(self, form: Form, rows: Stack) -> None:
        view, draw = self._choices.view(form.say), FieldDrawer(form, self._choices.set_value)
        tabs = rows.top(36, 18).split(_TAB * len(view.pages))[0]
        widgets.choice(form, "sheet.page", tabs, view.pages, self._page, self._turn_to)
        footer, start = rows.bottom(46, 8).split(-220, 20)
        columns = [Stack(each) for each in rows.rest.columns(2, 36)]
        if self._page == "game":
            self._draw_seats(form, draw, columns[0], view)
            if view.results:
                lines = Stack(footer)
                form.heading(lines.top(20, 2), form.say("new.results"))
                form.text(lines.rest, view.results, 13.5)
        shown = [field for field in view.fields if field.page == self._page]
        for number, column in enumerate(columns):
            draw.column(column, [field for field in shown if field.column == number])
        label = form.say("new.start")
        widgets.button(form, "sheet.start", start, label, self._start, icon="play", tone="main")

    def _turn_to(self, page: str) -> None:
        self._page = page

    def _draw_seats(self, form: Form, draw: FieldDrawer, rows: Stack, view: NewGameView) -> None:
        draw.choice(draw.label(rows.top(34, 6), view.players), view.players)
        for number, seat in enumerate(view.seats):
            badge, place = rows.top(34, 6).split(24, 6)
            widgets.draw_badge(form, badge.centre, number)
            place, named = place.split(226, 6)
            if name := seat.name:
                draw.control(named, name, self._start)
                if not name.value and form.focused != f"sheet.{name.key}":
                    form.text(named.inset(12, 0), name.label, 13, MUTED)
            draw.stepper(place, seat.player)
        rows.top(8, 0)
        draw.stepper(draw.label(rows.top(34, 6), view.first), view.first)


class SettingsSheet(Sheet):
    title = "start.settings"
    size = (540, 416)

    def __init__(self, services: Services) -> None:
        self._settings = SettingsForm(lambda: services.settings, services.remember)

    def draw_body(self, form: Form, rows: Stack) -> None:
        draw = FieldDrawer(form, self._settings.set_value)
        language, *switches = self._settings.fields(form.say).values()
        form.heading(rows.top(20, 4), language.label)
        draw.choice(rows.top(36, 4), language)
        form.text(rows.top(20, 14), language.note, 12, MUTED)
        for field in switches:
            draw.control(rows.top(32, 4), field)
        rows.top(10, 0)
        form.heading(rows.top(20, 4), form.say("settings.folder"))
        form.text(rows.rest, str(user_folder()), 13, MUTED, wrap=True)
