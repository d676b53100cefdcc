"""Drawing a flick that was played: its figures, and those of its ghost."""

from sandbox.art.palette import AMBER, MUTED, PANEL_LINE
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Impact
from sandbox.presenters.finger import GHOST, MeasuredShot, spin_words
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Form, curve

_PER_G_M_S, _PER_MJ = 1e3, 1e6  # the physics counts in g mm/s and in nJ
_LEAST_PLOT = 44  # layout units, with its axis
_SPIN_ROW, HIT_ROWS = 19, 57


def draw_hit(form: Form, rect: Rect, hit: Impact) -> None:
    """The momentum and kinetic energy of the coins in it, just before and just after."""
    say = form.say

    def figures(unit: float, *numbers: float) -> list[str]:
        return [say.number(each / unit, 2 if each < 100 * unit else 0) for each in numbers]

    lines = {
        hit.hit: [say("hit.before"), say("hit.after")],
        "momentum": figures(_PER_G_M_S, hit.momentum_before, hit.momentum_after),
        "energy": figures(_PER_MJ, hit.energy_before, hit.energy_after),
    }
    for (key, texts), row in zip(lines.items(), rect.grid(1, len(lines), 0), strict=True):
        name, rest = row.split(-104)
        form.text(name, say(f"hit.{key}"), 11.5, MUTED)
        for text, cell in zip(texts, rest.columns(2, 0), strict=True):
            if key == hit.hit:
                form.text(cell, text, 11.5, MUTED, align="right")
            else:
                form.text(cell, text, 13, AMBER, style="bold", align="right")


def draw_figures(
    form: Form, rect: Rect, shot: MeasuredShot, ghost: MeasuredShot | None, hit: Impact | None
) -> None:
    """Launch speed, distance and time over a plot of speed against time.

    The spin and the `hit` come between them, where there is room.
    """
    rows, say = Stack(rect), form.say
    shots = [(shot, AMBER)] + ([(ghost, GHOST)] if ghost else [])
    for name, cell in zip(("speed", "distance", "time"), rows.top(16, 0).columns(3), strict=True):
        form.text(cell, say(f"shot.{name}"), 11.5, MUTED)
    for each, colour in shots:
        figures = (
            say("unit.speed", n=say.number(each.flick.speed)),
            say("unit.length", n=say.number(each.distance, 1)),
            say("unit.time", n=say.number(each.seconds, 2)),
        )
        for figure, cell in zip(figures, rows.top(20, 0).columns(3), strict=True):
            form.text(cell, figure, 13.5, colour, style="bold")
    if rows.rest.height >= _SPIN_ROW + _LEAST_PLOT:
        row, spin = rows.top(_SPIN_ROW, 0), shot.flick.spin_of(shot.before.coin(shot.flick.coin))
        form.text(row, say("shot.spin"), 11.5, MUTED)
        form.text(row, spin_words(say, spin), 13, AMBER, style="bold", align="right")
    if hit and rows.rest.height >= HIT_ROWS + _LEAST_PLOT:
        draw_hit(form, rows.top(HIT_ROWS, 0), hit)
    rows.top(4, 0)
    longest = max(STEP, *(each.seconds for each, _ in shots))
    fastest = max(1.0, *(speed for each, _ in shots for _, speed in each.speeds))
    axis = rows.bottom(16, 2)
    form.text(axis, say("shot.plot"), 11, MUTED)
    form.text(axis, say("unit.time", n=say.number(longest, 2)), 11, MUTED, align="right")
    plot = rows.rest
    for end in ((plot.x, plot.y), (plot.right, plot.bottom)):
        form.layer.line((plot.x, plot.bottom), end, 1, PANEL_LINE)
    for each, colour in reversed(shots):
        curve(form, plot, [(t / longest, speed / fastest) for t, speed in each.speeds], colour)
