"""Sliders and text fields."""

from collections.abc import Callable
from typing import NamedTuple

from sandbox.art.palette import AMBER, CREAM, NIGHT, PANEL_LINE, WHITE
from sandbox.model.coin import Point
from sandbox.window.draw.rect import Rect, Stack
from sandbox.window.widgets.buttons import CORNER
from sandbox.window.widgets.form import Action, Control, Form

BACKSPACE = "\b"
_LONGEST_ENTRY = 40
_KNOB = 8


class Span(NamedTuple):
    least: float
    most: float
    step: float

    def nearest(self, value: float) -> float:
        return round(min(self.most, max(self.least, round(value / self.step) * self.step)), 9)


def track(
    form: Form, name: str, rect: Rect, value: float, span: Span, change: Callable[[float], object]
) -> None:
    """A bare slider. A value outside the span shows at its end and stays as it is."""
    rail = Rect.around(rect.centre, rect.width - 2 * _KNOB, 4)
    length = span.most - span.least

    def slide(point: Point) -> None:
        change(span.nearest(span.least + length * (point[0] - rail.x) / rail.width))

    def nudge(by: int) -> None:
        change(span.nearest(value + by * span.step))

    hovered = form.add(name, Control(rect, slide=slide, nudge=nudge))
    share = min(1.0, max(0.0, (value - span.least) / length)) if length else 0.0
    form.layer.box(rail, PANEL_LINE, radius=2)
    form.layer.box(rail._replace(width=rail.width * share), AMBER, radius=2)
    knob = rail.x + rail.width * share, rail.centre[1]
    form.layer.disc(knob, _KNOB - 1 + hovered, WHITE if hovered else CREAM)


def slider(
    form: Form,
    name: str,
    rect: Rect,
    caption: tuple[str, str],
    value: float,
    span: Span,
    change: Callable[[float], object],
) -> None:
    """A slider under its caption: the name on the left and the value in words on the right."""
    rows = Stack(rect)
    label, figure = rows.top(20, 0).split(-70)
    form.text(label, caption[0], 13)
    form.text(figure, caption[1], 13, AMBER, style="bold", align="right")
    track(form, name, rows.rest, value, span, change)


def field(
    form: Form,
    name: str,
    rect: Rect,
    text: str,
    change: Callable[[str], object],
    enter: Action | None = None,
) -> None:
    def edit(typed: str) -> None:
        change(text[:-1] if typed == BACKSPACE else (text + typed)[:_LONGEST_ENTRY])

    form.add(name, Control(rect, edit=edit, enter=enter))
    form.layer.box(rect, NIGHT, radius=CORNER)
    form.layer.box(rect, PANEL_LINE, radius=CORNER, stroke=1)
    room = rect.inset(12, 0)
    form.text(room, text, 15)
    if form.focused == name:
        caret = room.x + min(room.width, form.width_of(text, 15)) + 1
        form.layer.line((caret, rect.y + 10), (caret, rect.bottom - 10), 1.5, AMBER)
