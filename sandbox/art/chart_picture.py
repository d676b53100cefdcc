"""A graph as a picture on white, to print or to put on a slide."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from PIL import Image

from sandbox.art.charts import Chart
from sandbox.art.palette import INK, Colour, mix
from sandbox.art.plots import image_of
from sandbox.model.folders import ASSETS

_PENS: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 2.2},
    "thin": {"linewidth": 1.0},
    "dots": {"linestyle": "none", "marker": "o", "markersize": 6},
    "rings": {"linestyle": "none", "marker": "o", "markersize": 13, "fillstyle": "none"},
}
_TOO_PALE = 200  # in every channel: it would be lost on white


def chart_picture(chart: Chart) -> Image.Image:
    figure = Figure(figsize=(10, 6.25), dpi=160, layout="constrained")
    axes, font = figure.subplots(), FontProperties(fname=ASSETS / "fonts" / "text.otf", size=12)
    keyed = {}
    for curve in (each for each in chart.curves if each.points):
        (line,) = axes.plot(*zip(*curve.points, strict=True), color=_ink(curve.colour))
        line.set(clip_on=False, **_PENS[curve.style])
        if curve.label:
            keyed[line] = curve.label
    for drawn, axis in ((axes.xaxis, chart.across), (axes.yaxis, chart.up)):
        values, figures = zip(*axis.ticks, strict=True)
        drawn.set_ticks(values, figures, fontproperties=font)
        drawn.set_label_text(axis.label, fontproperties=font)
    axes.set(xlim=(chart.across.least, chart.across.most), ylim=(chart.up.least, chart.up.most))
    axes.grid(color="#E6E6E6")
    axes.spines[["top", "right"]].set_visible(False)
    key = figure.legend(
        keyed, keyed.values(), prop=font, loc="outside upper center", ncols=2, frameon=False
    )
    for text in key.get_texts():
        text.set_parse_math(False)
    return image_of(figure)


def _ink(colour: Colour) -> str:
    """The panel's colours are made for a dark ground."""
    return "#{:02x}{:02x}{:02x}".format(*mix(colour, INK, 0.9 if min(colour) > _TOO_PALE else 0.18))
