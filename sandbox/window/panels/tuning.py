"""The panel that tunes the table's surface, in a game or in free play."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sandbox.art.palette import AMBER, CREAM, MUTED
from sandbox.art.tables import swatch
from sandbox.files.surfaces import save_surface, user_surfaces
from sandbox.measure.media import is_film
from sandbox.model.table import Surface, preset_surfaces
from sandbox.presenters.forms import MORE, FormField
from sandbox.presenters.surfaces import TuningForm
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.more import More
from sandbox.window.services import Services
from sandbox.window.sheets.film import FilmSheet
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.sheets.matching import MatchSheet
from sandbox.window.sheets.sheet import FileSheet, ListSheet, NameSheet, Sheet
from sandbox.window.viewport import Viewport
from sandbox.window.widgets import Action, Control, Form, Tone, button


@dataclass
class TuningPanel:
    services: Services
    open: Callable[[Sheet], object]
    view: Viewport
    resurface: Callable[[Surface], object]
    tilt: Callable[[float, float], object] | None = None

    def __post_init__(self) -> None:
        self._more = More()

    @property
    def _surface(self) -> Surface:
        return self.view.position.table.surface

    @property
    def _tuning(self) -> TuningForm:
        return TuningForm(lambda: self._surface, self.resurface)

    def draw(self, form: Form, rows: Stack, again: Action | None) -> None:
        """`again` repeats the last shot, if that can be done now."""
        say, draw = form.say, FieldDrawer(form, self._tuning.set_value, prefix="")
        presets, *fields = self._tuning.fields(say).values()
        if not self._more.draw_page(form, rows, draw, fields):
            self._draw_swatches(form, rows.top(124, 4), presets)
            form.text(rows.top(20, 8), presets.note, 12, MUTED)
            for field in fields:
                if field.page != MORE:
                    draw.control(rows.top(42, 4), field)
            self._more.draw_button(form, rows, fields)
        button(form, "again", rows.top(38), say("tuning.again"), again, icon="sandbox", tone="main")
        measure, save = rows.top(36, 12).split(152, 6)
        button(form, "measure", measure, say("tuning.measure"), self._measure)
        button(form, "save_surface", save, say("tuning.save"), self._ask_name)

    def _draw_swatches(self, form: Form, rect: Rect, field: FormField) -> None:
        say, presets = form.say, preset_surfaces()
        *cells, last = rect.grid(4, 2, 6)
        for (name, surface), cell in zip(presets.items(), cells, strict=False):
            chosen = name == field.value
            pick = partial(self.resurface, surface)
            hovered = form.add(f"surface.{name}", Control(cell, pick))
            tile, label = self._tile(cell)
            pixels = round(tile.width * form.layer.scale), round(tile.height * form.layer.scale)
            form.layer.crisp((tile.x, tile.y), pixels, Sprite(swatch, (surface.look, pixels)))
            if chosen or hovered:
                form.layer.box(tile.inset(-3), AMBER if chosen else MUTED, radius=5, stroke=1.6)
            colour = CREAM if chosen else MUTED
            form.text(label, say(f"surface.{name}"), 11.5, colour, align="centre")
        tile, label = self._tile(last)
        own: Tone = "plain" if self._surface.name in presets else "chosen"
        button(form, "surface.own", tile, "…", self._list_own, tone=own)
        form.text(label, say("tuning.own"), 11.5, MUTED, align="centre")

    @staticmethod
    def _tile(cell: Rect) -> tuple[Rect, Rect]:
        parts = Stack(cell)
        label = parts.bottom(18, 0)
        return parts.rest.inset(3), label

    def _measure(self) -> None:
        self.open(MatchSheet(self._surface, self.resurface, self._choose_film))

    def _choose_film(self) -> None:
        self.open(FileSheet("film_sheet.choose", "film_sheet.drop", is_film, self._measure_film))

    def _measure_film(self, path: Path) -> None:
        self.open(FilmSheet(self.services, path, self._surface, self.resurface, self.tilt))

    def _list_own(self) -> None:
        entries = [
            (name, self.services.say.number(surface.friction, 2), partial(self.resurface, surface))
            for name, surface in user_surfaces().items()
        ]
        self.open(ListSheet("tuning.own_title", entries, "tuning.none"))

    def _ask_name(self) -> None:
        self.open(NameSheet("tuning.name", self._save))

    def _save(self, name: str) -> None:
        surface = self._tuning.renamed(self.services.say, name, user_surfaces())
        kept: list[Path] = []
        path = save_surface(surface, on_kept=kept.append)
        self.resurface(surface)
        if kept:
            self.services.tell("notice.surface_kept", path=kept[0], lasting=True)
        else:
            self.services.tell("notice.saved", path=path)
