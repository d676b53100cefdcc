"""The panel that tunes the table's surface, in a game or in free play."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count
from pathlib import Path

from sandbox.art.palette import AMBER, CREAM, MUTED
from sandbox.art.tables import swatch
from sandbox.files.language import Language
from sandbox.files.surfaces import save_surface, user_surfaces
from sandbox.measure.media import is_film
from sandbox.measure.surfaces import set_by_hand, with_earlier_measurements
from sandbox.model.table import Contact, Surface, preset_surfaces
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.files import FileSheet
from sandbox.window.sheets.film import FilmSheet
from sandbox.window.sheets.lists import ListSheet, NameSheet
from sandbox.window.sheets.measure import MeasureSheet
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.table.view import TableView
from sandbox.window.widgets import Action, Control, Form, Span, Tone, button, choice, slider

_SPANS = {
    "friction": Span(0.01, 1.0, 0.01),
    "static_friction": Span(0.01, 1.2, 0.01),
    "restitution": Span(0.0, 1.0, 0.01),
    "coin_friction": Span(0.0, 1.0, 0.01),
}


def surface_name(say: Language, name: str) -> str:
    return say(f"surface.{name}") if name in preset_surfaces() else name


def _tuned(surface: Surface, figure: str, value: float) -> Surface:
    """Static friction follows sliding friction, and can never be the smaller."""
    if figure == "friction":
        return surface.with_friction(value)
    if figure == "static_friction":
        return replace(surface, static_friction=value, friction=min(value, surface.friction))
    if figure == "restitution":
        return replace(surface, restitution=value)
    return replace(surface, coin_friction=value)


@dataclass
class TuningPanel:
    services: Services
    open: Callable[[Sheet], object]
    view: TableView
    resurface: Callable[[Surface], object]

    @property
    def _surface(self) -> Surface:
        return self.view.position.table.surface

    def _change(self, surface: Surface) -> None:
        if surface != self._surface:
            self.resurface(set_by_hand(self._surface, surface))

    def draw(self, form: Form, rows: Stack, again: Action | None) -> None:
        """`again` repeats the last shot, if that can be done now."""
        say, surface = form.say, self._surface
        self._draw_swatches(form, rows.top(124, 4))
        preset = preset_surfaces().get(surface.name)
        standing = "tuned" if preset not in (None, surface) else surface.standing
        named = say(f"standing.{standing}", name=surface_name(say, surface.name))
        form.text(rows.top(20, 8), named, 12, MUTED)
        for figure, span in _SPANS.items():
            value = getattr(surface, figure)
            caption = say(f"tuning.{figure}"), say.number(value, 2)
            slider(form, figure, rows.top(42, 4), caption, value, span, partial(self._set, figure))
        label, options = rows.top(32, 12).split(-140)
        form.text(label, say("tuning.contact"), 13)
        contacts = {contact: say(f"tuning.{contact}") for contact in Contact}
        choice(form, "contact", options, contacts, surface.contact, self._set_contact)
        button(form, "again", rows.top(38), say("tuning.again"), again, icon="sandbox", tone="main")
        measure, save = rows.top(38).columns(2)
        button(form, "measure", measure, say("tuning.measure"), self._measure)
        button(form, "save_surface", save, say("tuning.save"), self._ask_name)

    def _draw_swatches(self, form: Form, rect: Rect) -> None:
        say, presets = form.say, preset_surfaces()
        *cells, last = rect.grid(4, 2, 6)
        for (name, surface), cell in zip(presets.items(), cells, strict=False):
            chosen = name == self._surface.name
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

    def _set(self, figure: str, value: float) -> None:
        self._change(_tuned(self._surface, figure, value))

    def _set_contact(self, contact: Contact) -> None:
        self._change(replace(self._surface, contact=contact))

    def _measure(self) -> None:
        self.open(MeasureSheet(self._surface, self.resurface, self._choose_film))

    def _choose_film(self) -> None:
        self.open(FileSheet("film_sheet.choose", "film_sheet.drop", is_film, self._measure_film))

    def _measure_film(self, path: Path) -> None:
        self.open(FilmSheet(self.services, path, self._surface, self.resurface))

    def _list_own(self) -> None:
        entries = [
            (name, self.services.say.number(surface.friction, 2), partial(self.resurface, surface))
            for name, surface in user_surfaces().items()
        ]
        self.open(ListSheet("tuning.own_title", entries, "tuning.none"))

    def _ask_name(self) -> None:
        self.open(NameSheet("tuning.name", self._save))

    def _save(self, name: str) -> None:
        if name.casefold() in preset_surfaces():
            name = self.services.say("tuning.my", name=name)
        taken = user_surfaces()
        if name != self._surface.name:  # saving a surface again under its own name updates it
            wanted = name
            spares = (f"{wanted} {number}" for number in count(2))
            name = next(each for each in chain([wanted], spares) if each not in taken)
        surface = replace(self._surface, name=name)
        if name in taken:
            surface = with_earlier_measurements(surface, taken[name], newer=True)
        kept: list[Path] = []
        path = save_surface(surface, on_kept=kept.append)
        self.resurface(surface)
        if kept:
            self.services.tell("notice.surface_kept", path=kept[0], lasting=True)
        else:
            self.services.tell("notice.saved", path=path)
