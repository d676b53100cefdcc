"""Drawing the figures of the last shot."""

from sandbox.art.palette import AMBER, CORAL, MUTED, PANEL_LINE
from sandbox.presenters.bench.comparison import ShotFigures
from sandbox.presenters.finger import HitView, ShotView
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Form, curve

_LEAST_PLOT = 44  # layout units, with its axis
_SPIN_ROW, _HIT_ROWS = 19, 57


def draw_shot(form: Form, rect: Rect, shot: ShotView | None) -> None:
    """Launch speed, distance and time over a plot of speed against time.

    The spin and the hit come between them, where there is room.
    """
    if shot is None:
        return
    rows, say = Stack(rect), form.say
    if shot.hit and not shot.curves:
        _draw_hit(form, rows.top(_HIT_ROWS), shot.hit)
        return
    for name, cell in zip(("speed", "distance", "time"), rows.top(16, 0).columns(3), strict=True):
        form.text(cell, say(f"shot.{name}"), 11.5, MUTED)
    for each in shot.curves:
        for figure, cell in zip(each.figures, rows.top(20, 0).columns(3), strict=True):
            form.text(cell, figure, 13.5, each.colour, style="bold")
    if rows.rest.height >= _SPIN_ROW + _LEAST_PLOT:
        _draw_spin(form, rows.top(_SPIN_ROW, 0), shot.spin)
    if shot.hit and rows.rest.height >= _HIT_ROWS + _LEAST_PLOT:
        _draw_hit(form, rows.top(_HIT_ROWS, 0), shot.hit)
    rows.top(4, 0)
    axis = rows.bottom(16, 2)
    form.text(axis, say("shot.plot"), 11, MUTED)
    form.text(axis, shot.duration, 11, MUTED, align="right")
    plot = rows.rest
    for end in ((plot.x, plot.y), (plot.right, plot.bottom)):
        form.layer.line((plot.x, plot.bottom), end, 1, PANEL_LINE)
    for each in reversed(shot.curves):
        curve(form, plot, each.points, each.colour)


def draw_figures(form: Form, rect: Rect, shot: ShotFigures) -> None:
    """The free table's last shot. The spin and the hit follow where there is room."""
    rows, say = Stack(rect), form.say
    names = shot.speed_label, say("shot.distance"), say("shot.time")
    for name, cell in zip(names, rows.top(16, 0).columns(3), strict=True):
        form.text(cell, name, 11.5, MUTED)
    figures = shot.speed, shot.distance, shot.time
    for figure, cell in zip(figures, rows.top(22, 2).columns(3), strict=True):
        form.text(cell, figure, 14, AMBER, style="bold")
    if shot.note:
        form.text(rows.top(_SPIN_ROW, 0), shot.note, 12, CORAL if shot.fell else MUTED)
    if rows.rest.height >= _SPIN_ROW:
        _draw_spin(form, rows.top(_SPIN_ROW, 2), shot.spin)
    if shot.hit and rows.rest.height >= _HIT_ROWS:
        _draw_hit(form, rows.top(_HIT_ROWS), shot.hit)


def _draw_spin(form: Form, row: Rect, spin: str) -> None:
    form.text(row, form.say("shot.spin"), 11.5, MUTED)
    form.text(row, spin, 13, AMBER, style="bold", align="right")


def _draw_hit(form: Form, rect: Rect, hit: HitView) -> None:
    say = form.say
    lines = (
        (hit.title, (say("hit.before"), say("hit.after"))),
        (say("hit.momentum"), hit.momentum),
        (say("hit.energy"), hit.energy),
    )
    for number, ((name, texts), row) in enumerate(zip(lines, rect.grid(1, 3, 0), strict=True)):
        label, rest = row.split(-104)
        form.text(label, name, 11.5, MUTED)
        for text, cell in zip(texts, rest.columns(2, 0), strict=True):
            if number:
                form.text(cell, text, 13, AMBER, style="bold", align="right")
            else:
                form.text(cell, text, 11.5, MUTED, align="right")
