"""Drawing a graph with its axes."""

from sandbox.art.charts import Chart, Curve
from sandbox.art.palette import CREAM, MUTED, PANEL_LINE, PANEL_RAISED
from sandbox.model.coin import Point
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Form, curve, plot_point

_FIGURES = 46  # layout units, left of the upright axis


def draw_chart(form: Form, rect: Rect, chart: Chart, cursor: float | None = None) -> Rect:
    """`cursor` marks a value across. It returns the area within the axes."""
    rows, layer = Stack(rect), form.layer
    form.text(rows.top(18, 8), chart.up.label, 12, CREAM)
    name, figures = rows.bottom(17, 0), rows.bottom(17, 3)
    plot = rows.rest.split(_FIGURES, 6)[1].split(-14)[0]
    form.text(name._replace(x=plot.x, width=plot.width), chart.across.label, 12, align="centre")
    for value, figure in chart.across.ticks:
        x, _ = plot_point(plot, (chart.across.share(value), 0))
        layer.box(Rect(x - 0.5, plot.y, 1, plot.height), PANEL_RAISED if value else PANEL_LINE)
        form.text(figures._replace(x=x - 30, width=60), figure, 11, MUTED, align="centre")
    for value, figure in chart.up.ticks:
        _, y = plot_point(plot, (0, chart.up.share(value)))
        layer.box(Rect(plot.x, y - 0.5, plot.width, 1), PANEL_RAISED if value else PANEL_LINE)
        form.text(Rect(rect.x, y - 8, _FIGURES, 16), figure, 11, MUTED, align="right")
    if cursor is not None:
        x, _ = plot_point(plot, (min(1.0, chart.across.share(cursor)), 0))
        layer.line((x, plot.y), (x, plot.bottom), 1, CREAM, 0.7)
    for each in chart.curves:
        shares = [(chart.across.share(x), chart.up.share(y)) for x, y in each.points]
        _draw_curve(form, plot, each, shares)
    return plot


def _draw_curve(form: Form, plot: Rect, drawn: Curve, shares: list[Point]) -> None:
    if drawn.style in ("line", "thin"):
        curve(form, plot, shares, drawn.colour, 2.2 if drawn.style == "line" else 1)
        return
    for place in (plot_point(plot, each) for each in shares):
        if drawn.style == "dots":
            form.layer.disc(place, 3.5, drawn.colour)
        else:
            form.layer.ring(place, 7, 1.8, drawn.colour)


def draw_key(form: Form, rows: Stack, chart: Chart) -> None:
    for each in (each for each in chart.curves if each.label):
        sample, words = rows.top(20, 2).split(22, 8)
        _draw_curve(
            form, sample, each, [(0, 0.5), (1, 0.5)] if each.style == "line" else [(0.5, 0.5)]
        )
        form.text(words, each.label, 12.5)
