"""Matching the surface to a real table, with a protractor and a ruler, or from a film."""

import math
from collections.abc import Callable
from functools import partial

from sandbox.art.palette import AMBER, CORAL, MUTED
from sandbox.measure.surfaces import (
    measured_surface,
    restitution_from_ruler,
    static_friction_from_tilt,
)
from sandbox.model.errors import InputError, MisfitError
from sandbox.model.numbers import read_number
from sandbox.model.phrase import Phrase
from sandbox.model.table import Surface
from sandbox.window.layout import Stack
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, button, field

# For each test: the figure that it gives, the law, and what must be typed in.
_TESTS: dict[str, tuple[str, Callable[..., float], tuple[str, ...]]] = {
    "tilt": ("static_friction", static_friction_from_tilt, ("degrees",)),
    "ruler": ("restitution", restitution_from_ruler, ("striker", "target")),
}
# For each field: the unit of a bare number, and the most that it could mean.
_UNITS = {"degrees": ("deg", 90.0), "striker": ("mm", math.inf), "target": ("mm", math.inf)}


class MeasureSheet(Sheet):
    title = "measure.title"
    size = (640, 610)
    first_focus = "sheet.degrees"

    def __init__(self, surface: Surface, use: Callable[[Surface], object], film: Action) -> None:
        """`film` lets the user choose a film instead."""
        self._surface, self._use, self._film = surface, use, film
        self._typed = {name: "" for _, _, names in _TESTS.values() for name in names}

    def _number(self, name: str) -> float:
        unit, most = _UNITS[name]
        return read_number(self._typed[name], unit, most=most)

    def _result(self, test: str) -> float | None:
        _, law, names = _TESTS[test]
        try:
            return law(*map(self._number, names))
        except (InputError, MisfitError):
            return None

    def _fault(self, test: str) -> Phrase | None:
        """Why what was typed for this test gives no figure. None while a field is still empty."""
        _, _, names = _TESTS[test]
        filled = [name for name in names if self._typed[name].strip()]
        for name in filled:
            try:
                self._number(name)
            except MisfitError as error:
                return Phrase("error.misfit", place=Phrase(f"measure.{name}"), fault=error.message)
        wrong = len(filled) == len(names) and self._result(test) is None
        return Phrase(f"measure.{test}_wrong") if wrong else None

    def _apply(self, name: str) -> None:
        tilt, ruler = self._result("tilt"), self._result("ruler")
        self._use(measured_surface(self._surface, name, static_friction=tilt, restitution=ruler))
        self.close()

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        measured = any(self._result(test) is not None for test in _TESTS)
        ready = measured and not any(map(self._fault, _TESTS))
        apply = partial(self._apply, say("measure.name")) if ready else None
        words, place = rows.top(52, 18).split(-190, 16)
        lines = Stack(words)
        form.text(lines.top(24, 2), say("film_sheet.title"), 16, style="bold")
        form.text(lines.rest, say("measure.film"), 13.5, MUTED)
        button(form, "sheet.film", place.inset(0, 5), say("film_sheet.choose"), self._film)
        for test, (figure, _, names) in _TESTS.items():
            form.text(rows.top(24, 2), say(f"measure.{test}_title"), 16, style="bold")
            form.text(rows.top(60, 2), say(f"measure.{test}"), 13.5, MUTED, wrap=True)
            *places, outcome = rows.top(64, 2).columns(3, 12)
            remark = rows.top(18, 12)
            for name, place in zip(names, places, strict=False):
                lines = Stack(place)
                form.text(lines.top(22, 2), say(f"measure.{name}"), 12.5)
                change = partial(self._typed.__setitem__, name)
                field(form, f"sheet.{name}", lines.rest, self._typed[name], change, apply)
            lines = Stack(outcome)
            form.text(lines.top(22, 2), say(f"tuning.{figure}"), 12.5)
            if (result := self._result(test)) is not None:
                form.text(lines.rest, say.number(result, 2), 22, AMBER, style="bold")
            else:
                form.text(lines.rest, "–", 22, MUTED)
            if fault := self._fault(test):
                form.text(remark, say.message(fault), 12, CORAL)
        _, place = rows.bottom(56).split(-190, 16)
        button(form, "sheet.apply", place.inset(0, 7), say("measure.apply"), apply, tone="main")
