"""Plots, with no display: of simulated slides, and of the fit of a calibration."""

import math
import warnings
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Circle, Rectangle
from PIL import Image

from sandbox.measure.fitting.replay import simulated_slide
from sandbox.model.coin import Coin
from sandbox.model.currency import value_label
from sandbox.model.errors import UnsettledError
from sandbox.model.folders import ASSETS
from sandbox.model.position import Position
from sandbox.model.trace import Floats, Take
from sandbox.model.track import Calibration, FittedSlide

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

_MOST_SLIDES = 6
_FRAME_COLUMNS = 3
_TIME_MARGIN = 0.6  # of the slide's duration, shown before and after it
_LEAST_MISS = 0.05  # mm: exact data should look exact
_USED, _LEFT_OUT, _FIT, _SIMULATED = "#1b4f8a", "#9a9a9a", "#f0a030", "#111111"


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
    return _image_of(figure)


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
        x, y, *_ = takes[-1].film.states[-1, index] if takes else coin.centre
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


def fit_figure(calibration: Calibration, frames: Sequence[tuple[str, Image.Image]] = ()) -> Figure:
    """A row for each of the longest slides: distance, speed, and what the fit leaves over.

    Above them go `frames`, each a film's name and its picture of the path.
    """
    slides = [(file, slide) for file in calibration.tracks for slide in file.slides]
    shown = sorted(slides, key=lambda pair: -pair[1].length)[:_MOST_SLIDES]
    frames = frames[:_MOST_SLIDES]
    frame_rows = math.ceil(len(frames) / _FRAME_COLUMNS)
    heights = (frame_rows * (5.5 if len(frames) == 1 else 3.2), 3.1 * len(shown))
    figure = Figure(figsize=(12, 1 + sum(heights)), dpi=110, layout="constrained")
    low, high = calibration.interval
    title = f"Sliding friction {calibration.friction:.3f} (95% interval {low:.3f} to {high:.3f})"
    if len(shown) < len(slides):
        title += f"; the {len(shown)} longest of {len(slides)} slides"
    figure.suptitle(title, fontsize=14, fontweight="bold")
    if frames:
        above, below = figure.subfigures(2, 1, height_ratios=heights, squeeze=False)[:, 0]
        for place, (film, picture) in enumerate(frames, 1):
            panel = above.add_subplot(frame_rows, min(len(frames), _FRAME_COLUMNS), place)
            panel.imshow(picture)
            panel.set_title(PurePath(film).name[:40], fontsize=10, parse_math=False)
            panel.set_axis_off()
    rows = (below if frames else figure).subplots(len(shown), 3, squeeze=False)
    for axes, (file, slide) in zip(rows, shown, strict=True):
        _draw_slide(axes, slide, calibration.friction)
        several = len(file.slides) > 1
        name = PurePath(file.file).name[:40] + (f", {slide.track.name}" if several else "")
        label = f"{name}: {slide.estimate.friction:.3f}"
        axes[0].set_title(label, loc="left", fontsize=10, parse_math=False)
    figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def fit_picture(
    calibration: Calibration, frames: Sequence[tuple[str, Image.Image]] = ()
) -> Image.Image:
    return _image_of(fit_figure(calibration, frames))


def _draw_slide(axes: list[Axes], slide: FittedSlide, friction: float) -> None:
    distance, speed, residual = axes
    margin = _TIME_MARGIN * (slide.end - slide.start)
    near = (slide.times >= slide.start - margin) & (slide.times <= slide.end + margin)
    times, distances, used = slide.times[near], slide.distances[near], slide.used[near]
    size = 4 if len(times) < 150 else 2
    step_times, step_speeds = _speeds(np.column_stack([times, distances])).T
    step_used = used[:-1] & used[1:]
    for label, colour, rows, steps in (
        ("push, rest and strays", _LEFT_OUT, ~used, ~step_used),
        ("free slide", _USED, used, step_used),
    ):
        distance.plot(times[rows], distances[rows], "o", ms=size, color=colour, label=label)
        speed.plot(step_times[steps], step_speeds[steps], "o", ms=size, color=colour)

    distance.plot(*slide.curve.T, color=_FIT, lw=3, zorder=1, label="fit")
    speed.plot(*_speeds(slide.curve).T, color=_FIT, lw=3, zorder=1)
    try:
        played = simulated_slide(slide, friction)
    except UnsettledError:  # only on a table with next to no friction
        played = slide.curve[:0]
    played = played[played[:, 0] <= slide.end + margin]
    distance.plot(*played.T, "--", color=_SIMULATED, lw=1, label=f"simulated at {friction:.3f}")
    speed.plot(*_speeds(played).T, "--", color=_SIMULATED, lw=1)

    misses = distances[used] - np.interp(times[used], *slide.curve.T)
    residual.axhline(0, color=_FIT, lw=3, zorder=1)
    residual.plot(times[used], misses, "o", ms=size, color=_USED)
    reach = max(_LEAST_MISS, 1.2 * float(np.abs(misses).max()))
    residual.set_ylim(-reach, reach)
    labels = ("distance (mm)", "speed (mm/s)", "measured − fit (mm)")
    for each, label in zip(axes, labels, strict=True):
        each.set(xlabel="time (s)", ylabel=label)
        each.grid(alpha=0.25)
        each.spines[["top", "right"]].set_visible(False)


def _speeds(way: Floats) -> Floats:
    """Rows (time, speed) half way between rows (time, distance)."""
    steps = np.diff(way, axis=0)
    steps[:, 0] = np.maximum(steps[:, 0], 1e-12)
    return np.column_stack([way[:-1, 0] + steps[:, 0] / 2, steps[:, 1] / steps[:, 0]])


def _image_of(figure: Figure) -> Image.Image:
    canvas = FigureCanvasAgg(figure)
    with warnings.catch_warnings():
        # A coin's id or a file's name may be in any script.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        canvas.draw()  # type: ignore[no-untyped-call]
    pixels = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    return Image.fromarray(pixels).convert("RGB")
