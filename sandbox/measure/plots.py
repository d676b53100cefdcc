"""The plot of a calibration: each slide's points, its fit, and the game's own physics beside it."""

import math
from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from sandbox.art.plots import image_of
from sandbox.measure.simulated import simulated_slide
from sandbox.measure.track import Calibration, FittedSlide
from sandbox.model.trace import Floats

_MOST_SLIDES = 6
_FRAME_COLUMNS = 3
_TIME_MARGIN = 0.6  # of the slide's duration, shown before and after it
_LEAST_MISS = 0.05  # mm: exact data should look exact
_USED, _LEFT_OUT, _FIT, _SIMULATED = "#1b4f8a", "#9a9a9a", "#f0a030", "#111111"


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
        _draw_slide(axes, slide, calibration)
        several = len(file.slides) > 1
        name = PurePath(file.file).name[:40] + (f", {slide.track.name}" if several else "")
        label = f"{name}: {slide.estimate.friction:.3f}"
        axes[0].set_title(label, loc="left", fontsize=10, parse_math=False)
    figure.legend(*rows[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def fit_picture(
    calibration: Calibration, frames: Sequence[tuple[str, Image.Image]] = ()
) -> Image.Image:
    return image_of(fit_figure(calibration, frames))


def _draw_slide(axes: list[Axes], slide: FittedSlide, fit: Calibration) -> None:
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
    played, friction = simulated_slide(slide, fit), fit.friction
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
