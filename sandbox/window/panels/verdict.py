"""The verdict's short answers in the workshop's panel, with the way to the whole card."""

from sandbox.art.palette import MUTED, PANEL_LINE
from sandbox.window.layout import Rect, Stack
from sandbox.window.services import Services
from sandbox.window.sheets.verdict import MOODS
from sandbox.window.widgets import Action, Form, button, plate


def draw_verdict(form: Form, rect: Rect, services: Services, key: str, open_card: Action) -> None:
    say, tester = form.say, services.tester
    view, rows = tester.view(say, key), Stack(rect)
    form.layer.box(rows.top(1, 8), PANEL_LINE)

    def test() -> None:
        tester.start(key)
        open_card()

    if "start" in view.can:
        label = say("rule_test.go_on" if view.begun else "rule_test.start")
        button(form, "verdict.test", rows.top(38, 6), label, test, icon="play")
    else:
        stop = tester.stop if view.working else None
        button(form, "verdict.stop", rows.top(38, 6), say("rule_test.stop"), stop, icon="pause")
    form.text(rows.top(36, 2), view.status, 12, MUTED, wrap=True, middle=True)
    if not view.card.basis:
        return
    place = rows.top(min(rows.rest.height, 250))
    plate(form, "verdict.open", place, open_card, tip=say("rule_test.open"))
    cells = place.inset(12, 6).grid(1, len(view.card.answers), 0)
    for each, cell in zip(view.card.answers, cells, strict=True):
        question, answer = Rect.around(cell.centre, cell.width, 38).grid(1, 2, 0)
        form.text(question, each.question, 11.5, MUTED)
        form.text(answer, each.answer, 13, MOODS[each.mood], style="bold")
