"""The plot of simulated slides, with no display."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, Rectangle
from PIL import Image

from sandbox.model.coin import Coin
from sandbox.model.currency import value_label
from sandbox.model.folders import ASSETS
from sandbox.model.position import Position
from sandbox.model.trace import Floats, Take

# Okabe and Ito's colours, which every kind of colour blindness keeps apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_GREY, _TOTAL, _FIXED = "#9A9A9A", "#333333", "#6B5B45"
_AXIS_LABELS = {
    "vx": "velocity x (mm/s)",
    "vy": "velocity y (mm/s)",
    "speed": "speed (mm/s)",
    "momentum": "total momentum (g m/s)",
    "energy": "total kinetic energy (mJ)",
    "spin": "spin (rad/s)",
}
_MOST_LINES = 100  # the coins that travel furthest; more would only make a smudge
_LONGEST_LABEL = 24  # characters


def trace_plot(start: Position, takes: Sequence[Take]) -> Image.Image:
    """The coins' paths, velocities and spins, and their total momentum and energy.

    `start` is the table before the first take.
    """
    figure = Figure(figsize=(16, 8), dpi=100, layout="constrained")
    panels = figure.subplot_mosaic(
        [["table", "vx", "momentum"], ["table", "vy", "energy"], ["table", "speed", "spin"]],
        width_ratios=(1.2, 1, 1),
    )
    histories = _histories(start, takes)
    colours = dict(zip(histories, _COLOURS, strict=False))
    _draw_table(panels["table"], start, takes, colours)
    lines = []
    for index, history in histories.items():
        times, x, y, _, vx, vy, spin = history.T
        style = (colours[index], 1.6, 3) if index in colours else (_GREY, 0.6, 2)
        pen: dict[str, Any] = dict(zip(("color", "linewidth", "zorder"), style, strict=True))
        lines += panels["table"].plot(x, y, **pen)
        for name, values in {"vx": vx, "vy": vy, "speed": np.hypot(vx, vy), "spin": spin}.items():
            panels[name].plot(times, values, **pen)
    _draw_totals(panels["momentum"], panels["energy"], takes)
    _label_axes(panels, moved=bool(histories))
    if colours:
        font = FontProperties(fname=ASSETS / "fonts" / "text.otf", size=10)
        labels = [_label(start.coins[index]) for index in colours]
        legend = figure.legend(
            lines[: len(labels)],
            labels,
            prop=font,
            loc="outside upper center",
            ncols=len(labels),
            frameon=False,
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
    return image_of(figure)


def _histories(start: Position, takes: Sequence[Take]) -> dict[int, Floats]:
    """Rows of (time, *state) for the coins that moved, furthest first; NaN parts the takes."""
    travel = np.zeros(len(start.coins))
    for take in takes:
        travel += np.ptp(take.motion.states, axis=0)[:, :3].sum(axis=1)
    movers = [index for index in np.argsort(-travel)[:_MOST_LINES].tolist() if travel[index]]
    parts: dict[int, list[Floats]] = {index: [] for index in movers}
    for take in takes:
        telling = take.telling_frames()
        for index in movers:
            rows = np.column_stack([take.times, take.motion.states[:, index]])[telling[:, index]]
            parts[index] += [rows, np.full((1, rows.shape[1]), np.nan)]
    return {index: np.concatenate(rows) for index, rows in parts.items()}


def _draw_table(
    axes: Axes, start: Position, takes: Sequence[Take], colours: dict[int, str]
) -> None:
    table, surface = start.table, start.table.surface
    corner = (-table.width / 2, -table.height / 2)
    edge, width = (_FIXED, 3.0) if table.has_rim else (_GREY, 1.0)
    axes.add_patch(Rectangle(corner, table.width, table.height, fc="#F6F1E7", ec=edge, lw=width))
    for obstacle in table.obstacles:
        axes.add_patch(Circle(obstacle.centre, obstacle.radius, fc="#DDD5C6", ec=_FIXED))
    for index, coin in enumerate(start.coins):
        if not coin.on_table:
            continue
        colour = colours.get(index, _GREY)
        if index in colours:
            axes.add_artist(Circle(coin.centre, coin.radius, fill=False, ec=colour, ls=":"))
        x, y, *_ = takes[-1].motion.states[-1, index] if takes else coin.centre
        if abs(x) <= table.width / 2 and abs(y) <= table.height / 2:
            axes.add_artist(Circle((x, y), coin.radius, fc=colour, ec="none", alpha=0.45))
    axes.set(aspect="equal", xlabel="x (mm)", ylabel="y (mm)")
    axes.set_title(f"Friction {surface.friction:.3g}, {surface.contact} contact", loc="left")
    axes.autoscale_view()
    axes.spines[:].set_visible(False)


def _draw_totals(momentum: Axes, energy: Axes, takes: Sequence[Take]) -> None:
    parts = []
    for take in takes:
        totals = take.momenta_and_energies().sum(axis=1)
        parts += [np.column_stack([take.times, totals]), np.full((1, 4), np.nan)]
    times, px, py, nanojoules = np.concatenate(parts).T
    momentum.plot(times, px / 1e3, color=_TOTAL, lw=1.6, label="x")
    momentum.plot(times, py / 1e3, color=_TOTAL, lw=1.2, ls="--", label="y")
    momentum.legend(loc="upper right", ncols=2)
    energy.plot(times, nanojoules / 1e6, color=_TOTAL, lw=1.6)
    hits = [take.start + impact.time for take in takes for impact in take.impacts]
    if 0 < len(hits) <= _MOST_LINES:
        for axes in (momentum, energy):
            across = axes.get_xaxis_transform()
            marks = axes.vlines(hits, 0, 1, transform=across, color=_GREY, lw=0.8, ls=":")
        energy.legend([marks], ["impact"], loc="upper right")


def _label_axes(panels: dict[str, Axes], *, moved: bool) -> None:
    for name, label in _AXIS_LABELS.items():
        axes = panels[name]
        if name != "spin":
            axes.sharex(panels["spin"])
        # Do not blow rounding up into a wave.
        least = 1e-3 if name in ("momentum", "energy") else 1
        if np.abs(np.nan_to_num(axes.dataLim.intervaly, posinf=0, neginf=0)).max() < least:
            axes.set_ylim(-1, 1)
        axes.set(ylabel=label, ylim=(0 if name in ("speed", "energy") else None, None))
        axes.grid(color="#E6E6E6")
        axes.spines[["top", "right"]].set_visible(False)
    for name in ("speed", "spin"):
        panels[name].set(xlabel="time (s)", xlim=(0, None))
    if not moved:
        panels["vx"].text(0.5, 0.5, "Nothing moved", ha="center", transform=panels["vx"].transAxes)


def _label(coin: Coin) -> str:
    return f"coin {coin.id[:_LONGEST_LABEL]} ({value_label(coin.currency, coin.value)})"


def image_of(figure: Figure) -> Image.Image:
    canvas = FigureCanvasAgg(figure)
    with warnings.catch_warnings():
        # A coin's id or a file's name may be in any script.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels).convert("RGB")
