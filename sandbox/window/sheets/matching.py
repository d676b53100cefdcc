"""The sheet that matches the surface to a real table, with a ruler, a protractor or a film."""

from collections.abc import Callable
from functools import partial

from sandbox.art.palette import AMBER, CORAL, MUTED
from sandbox.files.surfaces import user_surfaces
from sandbox.model.table import Surface
from sandbox.presenters.surfaces import HandTestView, MeasuringForm
from sandbox.window.layout import Stack
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, button, choice


class MatchSheet(Sheet):
    """It has a page for each test, and uses all that were filled in. `film` chooses a film."""

    title = "measure.title"
    size = (760, 480)
    first_focus = "sheet.on_known"

    def __init__(self, surface: Surface, use: Callable[[Surface], object], film: Action) -> None:
        self._surface, self._use, self._film = surface, use, film
        self._tests, self._page = MeasuringForm(user_surfaces()), "slide"

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, view = form.say, self._tests.view(form.say)

        def use() -> None:
            self._use(self._tests.surface(say, self._surface))
            self.close()

        apply, turn_to = use if view.can_use else None, partial(setattr, self, "_page")
        pages = {test.name: test.title for test in view.tests}
        choice(form, "sheet.page", rows.top(36, 16), pages, self._page, turn_to)
        (shown,) = (test for test in view.tests if test.name == self._page)
        self._draw_test(form, rows, shown, apply)
        found, place = rows.bottom(44, 16).split(-190, 16)
        if self._page == "slide":
            words, film = rows.bottom(40).split(-190, 16)
            form.text(words, say("measure.film"), 13.5, MUTED, wrap=True, middle=True)
            button(form, "sheet.film", film, say("film_sheet.choose"), self._film)
        if faults := [f"{t.title}: {t.fault}" for t in view.tests if t.fault and t is not shown]:
            form.text(found, faults[0], 12.5, CORAL, wrap=True, middle=True)
        else:
            results = (f"{test.figure} {test.result}" for test in view.tests if test.result)
            form.text(found, "  ·  ".join(results), 13.5, AMBER, wrap=True, middle=True)
        button(form, "sheet.apply", place, say("measure.apply"), apply, tone="main")

    def _draw_test(self, form: Form, rows: Stack, test: HandTestView, enter: Action | None) -> None:
        form.text(rows.top(80, 4), test.instructions, 13.5, MUTED, wrap=True)
        inputs, outcome = rows.top(64, 6).split(-164, 14)
        draw = FieldDrawer(form, self._tests.set_value)
        first, rest = inputs.split(200, 12)
        places = [first, *rest.columns(2, 12)] if test.fields[0].options else inputs.columns(2, 12)
        for field, place in zip(test.fields, places, strict=False):
            lines = Stack(place)
            form.text(lines.top(22, 2), field.label, 12.5)
            draw.control(lines.rest, field, enter)
        lines = Stack(outcome)
        form.text(lines.top(22, 2), test.figure, 12.5)
        form.text(lines.rest, test.result or "–", 22, AMBER if test.result else MUTED, style="bold")
        form.text(
            rows.top(18), test.fault or test.fields[0].note, 12, CORAL if test.fault else MUTED
        )
