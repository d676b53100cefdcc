"""The workshop: a flip rule as a sentence over its example, and what can be done with it."""

import math
from functools import partial
from pathlib import Path

from sandbox.art.coins import look_of
from sandbox.art.palette import AMBER, CREAM, MUTED, PANEL_LINE
from sandbox.files.keeping import write_export
from sandbox.files.saves import new_export_path
from sandbox.model.options import Rules
from sandbox.model.record import HUMAN
from sandbox.model.single_rules import key_of
from sandbox.presenters.composer import printed_cards
from sandbox.presenters.remarks import Remark
from sandbox.presenters.rule_example import SIGHT
from sandbox.presenters.rule_sentence import rule_sentence
from sandbox.presenters.workshop import Workshop
from sandbox.window import widgets
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels import sentence
from sandbox.window.panels.verdict import draw_verdict
from sandbox.window.routes import Routes
from sandbox.window.rules_card import RulesCard
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services, open_outside
from sandbox.window.sheets.sheet import ConfirmSheet, Sheet
from sandbox.window.widgets import Control, Form, button

_WIDTH = 744  # of the cards over the table
_ABOVE = 62  # mm more in sight above the example than below it, for the sentence to lie over
_ROWS = 6


class WorkshopScreen(Screen):
    title = "workshop.title"
    suggested = "workshop.computer"

    def __init__(self, services: Services, go: Routes, workshop: Workshop) -> None:
        left, bottom, right, top = SIGHT
        box = left - 4, bottom - 22, right + 4, top + _ABOVE
        super().__init__(services, go, workshop.example, lambda camera: camera.show(box))
        self.workshop = workshop
        workshop.enter()

    @property
    def rules(self) -> Rules:  # type: ignore[override]
        return self.workshop.rules

    def _play(self, opponent: str) -> None:
        self.go.start(self.workshop.setup(self.services.settings.setup, (HUMAN, opponent)))

    def _print(self) -> None:
        say = self.services.say
        cards = printed_cards(say, self.workshop.rule, self.workshop.name(say))

        def write(_progress: object) -> Path:
            write_export(path := new_export_path(".pdf"), RulesCard(say, cards).pdf())
            open_outside(path)
            return path

        self.services.export(write)

    def draw_over(self, form: Form, area: Rect) -> None:
        workshop = self.workshop
        rows = Stack(Rect.around(area.centre, _WIDTH, area.height - 32))
        sentence.draw_composer(
            form,
            rows.top(sentence.HEIGHT),
            workshop.view(form.say),
            workshop.blank,
            partial(setattr, workshop, "blank"),
            workshop.choose,
        )
        if remark := workshop.example.remark(form.say):
            self._draw_caption(form, rows.bottom(76), remark)

    def _draw_caption(self, form: Form, rect: Rect, remark: Remark) -> None:
        example = self.workshop.example
        widgets.card(form, "example", rect)
        picture, rest = rect.inset(16, 8).split(44, 14)
        words, again = rest.split(-40, 10)
        if remark.coin:
            form.layer.coin(picture.centre, 44, look_of(remark.coin))
        lines = Stack(words)
        title, dots = lines.top(22, 0).split(-20 * example.count)
        form.text(title, remark.headline, 15, AMBER, style="bold")
        form.text(lines.rest, remark.text, 14, wrap=True)
        for number, dot in enumerate(dots.columns(example.count, 0) if example.count > 1 else ()):
            control = Control(dot, partial(example.begin, number), takes_keys=False)
            lit = form.add(f"example.{number}", control) or number == example.number
            form.layer.disc(dot.centre, 4.5, CREAM if lit else PANEL_LINE)
        place, tip = Rect.around(again.centre, 40, 40), form.say("workshop.again")
        button(form, "example.again", place, "", example.begin, icon="undo", tip=tip)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say = form.say
        for name, opponent in (("computer", self.services.settings.level), ("friend", HUMAN)):
            button(
                form,
                f"workshop.{name}",
                rows.top(40, 6),
                say(f"start.{name}"),
                partial(self._play, opponent),
                icon=name,
                tone="main" if name == "computer" else "plain",
            )
        rows.top(4, 0)
        self._draw_keeping(form, rows)
        draw_verdict(form, rows.rest, self.services, key_of(self.workshop.rule), self.go.verdict)

    def _draw_keeping(self, form: Form, rows: Stack) -> None:
        say, workshop = form.say, self.workshop
        keep = None if workshop.is_kept else partial(workshop.keep, say)
        form.heading(rows.top(18, 4), say("workshop.name"))
        place, rename = rows.top(38, 6), partial(setattr, workshop, "typed")
        typing = form.focused == "workshop.name"
        widgets.field(form, "workshop.name", place, workshop.typed * typing, rename, keep)
        if not typing:  # a long name may then take two lines
            colour = CREAM if workshop.typed else MUTED
            form.text(place.inset(12, 2), workshop.name(say), 14, colour, wrap=True, middle=True)
        first, second = rows.top(36, 6).columns(2, 6)
        label, icon = ("workshop.keep", "plus") if keep else ("workshop.kept", "check")
        button(form, "workshop.keep", first, say(label), keep, icon=icon)
        listing = (
            partial(self.go.open, KeptRulesSheet(workshop, self.go)) if workshop.kept else None
        )
        button(form, "workshop.mine", second, say("workshop.mine"), listing)
        printing = None if self.services.exporting else self._print
        button(form, "workshop.print", rows.top(36, 12), say("workshop.print"), printing)


class KeptRulesSheet(Sheet):
    title = "workshop.mine"
    size = (860, 620)

    def __init__(self, workshop: Workshop, go: Routes) -> None:
        self._workshop, self._go, self._page = workshop, go, 0

    def _open(self, name: str) -> None:
        self._workshop.open(name)
        self.close()

    def _ask_to_forget(self, name: str, question: str) -> None:
        forget = partial(self._workshop.forget, name)
        self._go.open(ConfirmSheet("workshop.forget", question, forget))

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, kept = form.say, list(self._workshop.kept.items())
        corner = rows.bottom(40, 12).split(-140)[1]
        shown = enumerate(kept[self._page * _ROWS :])
        for (number, (name, rule)), cell in zip(shown, rows.rest.grid(1, _ROWS), strict=False):
            entry, bin_ = cell.split(-44, 6)
            widgets.plate(form, f"sheet.rule.{number}", entry, partial(self._open, name))
            lines = Stack(entry.inset(16, 9))
            form.text(lines.top(26, 0), name, 16, AMBER, style="bold")
            form.text(lines.rest, rule_sentence(say, rule), 14)
            ask = partial(self._ask_to_forget, name, say("workshop.forget_question", name=name))
            tip = say("workshop.forget")
            button(
                form, f"sheet.forget.{number}", bin_, "", ask, icon="close", tone="quiet", tip=tip
            )
        pages = math.ceil(len(kept) / _ROWS)
        widgets.pager(form, corner, self._page, pages, partial(setattr, self, "_page"))
