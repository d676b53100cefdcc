"""The verdict card of a rule, with the buttons of its test."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sandbox.art.palette import AMBER, CORAL, CREAM, MINT, MUTED, PANEL_LINE, Colour
from sandbox.lab.tester import Command, RuleTestView
from sandbox.model.record import Record
from sandbox.model.single_rules import SingleRule, key_of
from sandbox.presenters.rule_sentence import rule_sentence
from sandbox.presenters.verdict_card import Answer, CoinRow, Mood
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services, open_outside
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Action, Form, Tone, button

if TYPE_CHECKING:
    from sandbox.lab.examples import Example

MOODS: dict[Mood, Colour] = {"good": MINT, "bad": CORAL, "plain": AMBER, "unknown": MUTED}


class VerdictSheet(Sheet):
    """Closing it leaves the test running. `show` is handed a game to watch, and
    the moves before the ending that the rule decided."""

    title = "verdict.title"
    size = (940, 688)

    def __init__(
        self, services: Services, rule: SingleRule, show: Callable[[Record, int], object]
    ) -> None:
        self._services, self._tester, self._show = services, services.tester, show
        self._rule, self._key = rule, key_of(rule)

    def leave(self) -> None:
        self._tester.stop_watching()

    def _watch(self, example: "Example | None") -> None:
        if example:
            self._show(*example)
        else:
            self._services.tell("rule_test.no_example")

    def _open_report(self, path: Path) -> None:
        self._services.tell("rule_test.report_at", path=path, lasting=True)
        open_outside(path)

    def draw_body(self, form: Form, rows: Stack) -> None:
        say = form.say
        view = self._tester.view(say, self._key)
        form.text(rows.top(24, 10), rule_sentence(say, self._rule), 16, AMBER)
        self._draw_buttons(form, rows.bottom(42, 8), view)
        small_print = say.sentences(filter(None, (view.card.basis, view.card.legend)))
        form.text(rows.bottom(54, 2), small_print, 12, MUTED, wrap=True, middle=True)
        for answer, cell in zip(view.card.answers, rows.rest.grid(1, 5, 0), strict=False):
            _draw_answer(form, cell, answer)

    def _draw_buttons(self, form: Form, rect: Rect, view: RuleTestView) -> None:
        say, tester, key = form.say, self._tester, self._key
        status, buttons = rect.split(-570, 12)
        form.text(status, view.status, 13.5, wrap=True, middle=True)
        actions: dict[Command, Action] = {
            "watch": partial(tester.watch, key, self._watch),
            "report": partial(tester.report, key, say.code, self._open_report),
        }
        actions |= {"stop": tester.stop} if view.working else {"start": partial(tester.start, key)}
        for (command, action), cell in zip(actions.items(), buttons.columns(3), strict=True):
            label = say(f"rule_test.{'go_on' if command == 'start' and view.begun else command}")
            name = "test" if command in ("start", "stop") else command  # so it keeps the focus
            allowed = action if command in view.can else None
            tone: Tone = "main" if command == "start" else "plain"
            button(form, f"sheet.{name}", cell, label, allowed, tone=tone)


def _draw_answer(form: Form, rect: Rect, answer: Answer) -> None:
    form.layer.box(rect._replace(height=1), PANEL_LINE)
    words, figure = rect.inset(0, 5).split(-440, 20)
    lines = Stack(Rect.around(words.centre, words.width, 54))
    form.text(lines.top(24, 0), answer.question, 15)
    form.text(lines.rest, answer.answer, 19, MOODS[answer.mood], style="bold")
    lines = Stack(figure)
    picture = lines.top(36, 3)
    if answer.picture:
        _draw_coins(form, picture, answer.picture, MOODS[answer.mood])
    form.text(lines.rest, answer.detail, 12.5, MUTED, wrap=True)


def _draw_coins(form: Form, rect: Rect, row: CoinRow, colour: Colour) -> None:
    label, line = Stack(rect).top(14), rect._replace(y=rect.bottom - 22, height=20)
    for fill, cell in zip(row.coins, line.columns(len(row.coins), 0), strict=True):
        if fill == "doubtful":
            form.layer.ring(cell.centre, 7.3, 1.4, colour)
        else:
            form.layer.disc(cell.centre, *((8, colour) if fill == "sure" else (2.2, PANEL_LINE)))
    if row.mark is not None:
        x = rect.x + row.mark * rect.width
        form.layer.line((x, label.bottom), (x, line.bottom), 1.6, CREAM)
        place = Rect.around((x, label.centre[1] - 1), 100, 16)
        form.text(place, row.mark_label, 11, align="centre")
