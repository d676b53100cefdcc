"""A picture of a calibration: each slide's points, its fit and the same slide simulated."""

from pathlib import PurePath

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from sandbox.art.plotting import image_of
from sandbox.model.errors import UnsettledError
from sandbox.model.trace import Floats
from sandbox.model.track import Calibration, FittedSlide
from sandbox.physics.calibration.replay import simulated_slide

_MOST_SLIDES = 6
_MARGIN = 0.6  # of the slide's duration, shown before and after it
_LEAST_MISS = 0.05  # mm: exact data should look exact
_USED, _LEFT_OUT, _FIT, _SIMULATED = "#1b4f8a", "#9a9a9a", "#f0a030", "#111111"


def fit_figure(calibration: Calibration) -> Figure:
    """A row for each of the longest slides: distance, speed, and what the fit leaves over."""
    slides = [(file, slide) for file in calibration.tracks for slide in file.slides]
    shown = sorted(slides, key=lambda pair: -pair[1].length)[:_MOST_SLIDES]
    figure = Figure(figsize=(12, 1 + 3.1 * len(shown)), dpi=110, layout="constrained")
    low, high = calibration.interval
    title = f"Sliding friction {calibration.friction:.3f} (95% interval {low:.3f} to {high:.3f})"
    if len(shown) < len(slides):
        title += f"; the {len(shown)} longest of {len(slides)} slides"
    figure.suptitle(title, fontsize=14, fontweight="bold")
    rows = figure.subplots(len(shown), 3, squeeze=False)
    for axes, (file, slide) in zip(rows, shown, strict=True):
        _draw_slide(axes, slide, calibration.friction)
        several = len(file.slides) > 1
        name = PurePath(file.file).name[:40] + (f", {slide.track.name}" if several else "")
        label = f"{name}: {slide.estimate.friction:.3f}"
        axes[0].set_title(label, loc="left", fontsize=10, parse_math=False)
    figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def fit_picture(calibration: Calibration) -> Image.Image:
    return image_of(fit_figure(calibration))


def _draw_slide(axes: list[Axes], slide: FittedSlide, friction: float) -> None:
    distance, speed, residual = axes
    margin = _MARGIN * (slide.end - slide.start)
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
