"""A plot of filmed slides: the coins' ways on the table, and their speed and spin in time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, Rectangle
from PIL import Image

from sandbox.art.plotting import image_of
from sandbox.folders import ASSETS
from sandbox.model.coin import Coin
from sandbox.model.label import value_label
from sandbox.model.position import Position
from sandbox.model.take import Take
from sandbox.model.trace import Floats

# Okabe and Ito's colours, which every kind of colour blindness keeps apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_GREY = "#9A9A9A"
_MOST_LINES = 100  # the coins that travel furthest; more would only make a smudge
_LONGEST_LABEL = 24  # characters


def trace_plot(start: Position, takes: Sequence[Take]) -> Image.Image:
    """`start` is the table before the first take."""
    figure = Figure(figsize=(12.8, 6.4), dpi=100, layout="constrained")
    panels = figure.subplot_mosaic([["table", "speed"], ["table", "spin"]])
    histories = _histories(start, takes)
    colours = dict(zip(histories, _COLOURS, strict=False))
    _draw_table(panels["table"], start, takes, colours)
    lines = []
    for index, history in histories.items():
        times, x, y, _, vx, vy, spin = history.T
        style = (colours[index], 1.6, 3) if index in colours else (_GREY, 0.6, 2)
        pen: dict[str, Any] = dict(zip(("color", "linewidth", "zorder"), style, strict=True))
        lines += panels["table"].plot(x, y, **pen)
        panels["speed"].plot(times, np.hypot(vx, vy), **pen)
        panels["spin"].plot(times, spin, **pen)
    _label_axes(panels["speed"], panels["spin"], moved=bool(histories))
    if colours:
        font = FontProperties(fname=ASSETS / "fonts" / "text.otf", size=10)
        labels = [_label(start.coins[index]) for index in colours]
        legend = panels["speed"].legend(lines[: len(labels)], labels, prop=font, loc="upper right")
        for text in legend.get_texts():
            text.set_parse_math(False)
    return image_of(figure)


def _histories(start: Position, takes: Sequence[Take]) -> dict[int, Floats]:
    """Rows of (time, *state) for the coins that moved, furthest first; NaN parts the takes."""
    travel = np.zeros(len(start.coins))
    for take in takes:
        travel += np.ptp(take.film.states, axis=0)[:, :3].sum(axis=1)
    movers = [index for index in np.argsort(-travel)[:_MOST_LINES].tolist() if travel[index]]
    parts: dict[int, list[Floats]] = {index: [] for index in movers}
    for take in takes:
        telling = take.telling_frames()
        for index in movers:
            rows = np.column_stack([take.times, take.film.states[:, index]])[telling[:, index]]
            parts[index] += [rows, np.full((1, rows.shape[1]), np.nan)]
    return {index: np.concatenate(rows) for index, rows in parts.items()}


def _draw_table(
    axes: Axes, start: Position, takes: Sequence[Take], colours: dict[int, str]
) -> None:
    table, surface = start.table, start.table.surface
    corner = (-table.width / 2, -table.height / 2)
    axes.add_patch(Rectangle(corner, table.width, table.height, fc="#F6F1E7", ec=_GREY))
    for index, coin in enumerate(start.coins):
        if not coin.on_table:
            continue
        colour = colours.get(index, _GREY)
        if index in colours:
            axes.add_artist(Circle(coin.centre, coin.radius, fill=False, ec=colour, ls=":"))
        x, y, *_ = takes[-1].film.states[-1, index] if takes else coin.centre
        if abs(x) <= table.width / 2 and abs(y) <= table.height / 2:
            axes.add_artist(Circle((x, y), coin.radius, fc=colour, ec="none", alpha=0.45))
    axes.set(aspect="equal", xlabel="x (mm)", ylabel="y (mm)")
    axes.set_title(f"Friction {surface.friction:g}, on the {surface.contact}", loc="left")
    axes.autoscale_view()
    axes.spines[:].set_visible(False)


def _label_axes(speed: Axes, spin: Axes, *, moved: bool) -> None:
    speed.sharex(spin)
    speed.set(ylabel="speed (mm/s)", ylim=(0, None))
    spin.set(xlabel="time (s)", ylabel="spin (rad/s)", xlim=(0, None))
    if max(map(abs, spin.get_ylim())) < 1:  # do not blow rounding up into a wave
        spin.set_ylim(-1, 1)
    for axes in (speed, spin):
        axes.grid(color="#E6E6E6")
        axes.spines[["top", "right"]].set_visible(False)
    if not moved:
        speed.text(0.5, 0.5, "Nothing moved", ha="center", transform=speed.transAxes)


def _label(coin: Coin) -> str:
    return f"coin {coin.id[:_LONGEST_LABEL]} ({value_label(coin.currency, coin.value)})"
