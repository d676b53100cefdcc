"""The report's plots, as SVG. They are narrow enough to read on a phone."""

import contextlib
import io
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from sandbox.lab import measures as m
from sandbox.lab.experiment import effort
from sandbox.lab.findings import Study
from sandbox.lab.intervals import Estimate
from sandbox.lab.measures import Measure
from sandbox.lab.summary import is_clear
from sandbox.lab.wording import figure, paragraph, with_interval

_INK, _GREY, _FAINT, _ACCENT = "#2b211a", "#6f7a74", "#e6dfd0", "#b8500f"
_SEATS = (
    ("#b8500f", "o"),
    ("#1d6fb0", "s"),
    ("#1f7a5f", "^"),
    ("#7a4fc0", "D"),
    (_INK, "v"),
    (_GREY, "P"),
)
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th")
# Inches.
_WIDTH, _NAMES, _FIGURES = 4.7, 1.6, 0.55
_ABOVE, _BELOW = 0.06, 0.3
_ROW, _SEAT_ROW, _LINE = 0.33, 0.11, 0.135
_APART = 0.19  # of a row, either way, between the two strengths of play
_HOLLOW = "Hollow dots are the weaker bots."
_NAME_LETTERS = 23  # on each of two lines
_STYLE = {
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica Neue", "Helvetica", "Arial", "DejaVu Sans"],
    "font.size": 9.5,
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "coin-clusters",
    "text.parse_math": False,  # a name with a dollar in it stays text
    "text.color": _INK,
    "axes.edgecolor": _FAINT,
    "axes.labelcolor": _GREY,
    "axes.axisbelow": True,
    "grid.color": _FAINT,
    "xtick.color": _GREY,
    "xtick.major.size": 0,
    "ytick.color": _INK,
    "ytick.major.size": 0,
    "legend.frameon": False,
    **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
}


@dataclass(frozen=True, slots=True)
class Plot:
    """`key` says what the marks mean, and `alt` gives the figures to a reader who cannot see."""

    title: str
    key: str
    alt: str
    svg: bytes


def measure_plot(study: Study, measure: Measure) -> Plot:
    """A dot and its interval for each variant."""
    estimates, weaker = study.estimates(measure), study.estimates(measure, weaker=True)
    # With several axes the comparisons are of groups, so no one dot is the baseline.
    compared = study.comparisons(measure) if len(study.experiment.axes) == 1 else []
    differs = {each.subject for each in compared if is_clear(each)}
    key = ""
    with _styled():
        axes = _rows(list(estimates), _ROW, measure)
        for row, (name, estimate) in enumerate(estimates.items()):
            colour = _GREY if compared and name not in differs else _ACCENT
            _mark(axes, row - _APART * (name in weaker), estimate, colour)
            if name in weaker:
                _mark(axes, row + _APART, weaker[name], colour, hollow=True)
            place = axes.get_yaxis_transform()
            axes.text(1.02, row, figure(measure, estimate.value), va="center", transform=place)
        if compared:
            axes.axvline(compared[0].baseline_value, color=_GREY, linewidth=0.8, linestyle="--")
            key = "The dashes mark the first row. "
            key += "Orange rows clearly differ from it." if differs else "No row clearly differs."
        elif measure.win_rate:
            _mark_even_shares(axes, study, list(estimates))
            key = "The upright line is what chance alone would give."
        key = paragraph(_HOLLOW if weaker else "", key)
        return Plot(measure.title, key, _alt(measure, estimates), _svg(axes))


def seats_plot(study: Study) -> Plot:
    rates = {variant.name: variant.seats for variant in study.summary.variants if variant.seats}
    key = "Seats are in the order of play. The upright line is an even share."
    return _series_plot(study, "Win rate of each seat", key, rates, _ORDINALS)


def ladder_plot(study: Study) -> Plot:
    rates = {
        variant.name: rungs
        for variant in study.summary.variants
        if (rungs := [variant.measures[r.key] for r in m.RUNGS if r.key in variant.measures])
    }
    ladder, *others = {variant.ladder for variant in study.experiment.variants if variant.ladder}
    labels = [f"{effort(high):,} v {effort(low):,}" for low, high in pairwise(ladder)]
    if others:
        labels = [f"rung {rung}" for rung, _ in enumerate(m.RUNGS, 1)]
    key = "The upright line is what chance alone would give."
    return _series_plot(study, "The larger budget wins", key, rates, labels)


def _series_plot(
    study: Study,
    title: str,
    key: str,
    rates: Mapping[str, Sequence[Estimate]],
    labels: Sequence[str],
) -> Plot:
    """Several win rates for each variant."""
    most = max(map(len, rates.values()))
    with _styled():
        height = max(_ROW, _SEAT_ROW * (most + 1))
        axes = _rows(list(rates), height, m.FIRST_WINS, above=0.32, right=0.15)
        for row, estimates in enumerate(rates.values()):
            for place, estimate in enumerate(estimates):
                offset = (place - (len(estimates) - 1) / 2) / (most + 1)
                _mark(axes, row + offset, estimate, *_SEATS[place], size=4.5)
        _mark_even_shares(axes, study, list(rates))
        marks = [
            Line2D([], [], color=c, marker=shape, markersize=4.5) for c, shape in _SEATS[:most]
        ]
        axes.figure.legend(
            marks, labels[:most], loc="upper right", ncols=most, columnspacing=1, handlelength=1.4
        )
        figures = (
            f"{name}: {', '.join(with_interval(m.FIRST_WINS, each) for each in estimates)}"
            for name, estimates in rates.items()
        )
        return Plot(title, key, f"{title}. {'; '.join(figures)}", _svg(axes))


def friction_plot(study: Study, measure: Measure) -> Plot:
    estimates, frictions = study.estimates(measure), study.frictions()
    names = sorted(estimates, key=frictions.__getitem__)
    places = [frictions[name] for name in names]
    with _styled():
        axes = Figure(figsize=(_WIDTH, 2.7)).add_axes((0.12, 0.17, 0.85, 0.8))
        axes.plot(places, [estimates[name].value for name in names], "o-", color=_ACCENT, lw=1)
        for name, friction in zip(names, places, strict=True):
            ends = [estimates[name].low, estimates[name].high]
            if None not in ends:
                axes.plot([friction] * 2, [end or 0.0 for end in ends], color=_ACCENT, lw=1.8)
        if weaker := study.estimates(measure, weaker=True):
            dots = [(frictions[name], weaker[name].value) for name in names if name in weaker]
            axes.plot(*zip(*dots, strict=True), "o:", color=_GREY, markerfacecolor="white", lw=1)
        axes.set(xlabel="Sliding friction", xlim=(0, 1.08 * places[-1]))
        axes.set_ylim(0, 1.15 * axes.get_ylim()[1])
        axes.grid(axis="y")
        if measure.share:
            axes.yaxis.set_major_formatter(_percent)
        key = paragraph(_HOLLOW if weaker else "", f"From left to right: {', '.join(names)}.")
        return Plot(f"{measure.title}, against friction", key, _alt(measure, estimates), _svg(axes))


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    """The user's own matplotlib settings neither reach these plots nor are changed by them."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def _rows(
    names: list[str], row: float, measure: Measure, above: float = _ABOVE, right: float = _FIGURES
) -> Axes:
    height = above + row * len(names) + _BELOW
    box = (
        _NAMES / _WIDTH,
        _BELOW / height,
        1 - (_NAMES + right) / _WIDTH,
        row * len(names) / height,
    )
    axes = Figure(figsize=(_WIDTH, height)).add_axes(box)
    axes.set_yticks([])
    for place, name in enumerate(names):
        _write_name(axes, place, name, _LINE / row)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if measure.share:
        axes.xaxis.set_major_formatter(_percent)
    axes.grid(axis="x")
    for stripe in range(0, len(names), 2):
        axes.axhspan(stripe - 0.5, stripe + 0.5, color=_FAINT, alpha=0.3, linewidth=0, zorder=0)
    return axes


def _write_name(axes: Axes, row: int, name: str, line_height: float) -> None:
    """Line by line, since only a single line stays flush right in whatever font the browser has."""
    lines = _lines(re.sub("[\ufffe\uffff]", "?", name))  # XML forbids those two
    for number, line in enumerate(lines):
        place = row + (number - (len(lines) - 1) / 2) * line_height
        axes.text(-0.02, place, line, ha="right", va="center", transform=axes.get_yaxis_transform())


def _lines(name: str) -> list[str]:
    start, comma, end = name.rpartition(", ")
    if comma and max(len(start), len(end)) <= _NAME_LETTERS < len(name):
        return [f"{start},", end]
    return textwrap.wrap(name, _NAME_LETTERS, max_lines=2, placeholder="…")


def _percent(share: float, _place: float) -> str:
    return f"{round(100 * share, 6):g}%"


def _mark(
    axes: Axes,
    row: float,
    estimate: Estimate,
    colour: str,
    shape: str = "o",
    size: float = 5.5,
    *,
    hollow: bool = False,
) -> None:
    if estimate.low is not None and estimate.high is not None:
        width = 0.8 if hollow else 1.6
        axes.plot([estimate.low, estimate.high], [row, row], color=colour, linewidth=width)
    fill = "white" if hollow else colour
    axes.plot(estimate.value, row, marker=shape, markersize=size, color=colour, mfc=fill)


def _mark_even_shares(axes: Axes, study: Study, names: list[str]) -> None:
    seats = {variant.name: variant.seats for variant in study.experiment.variants}
    for row, name in enumerate(names):
        axes.plot(
            [1 / seats[name]] * 2, [row - 0.5, row + 0.5], color=_INK, linewidth=0.7, zorder=1.9
        )


def _alt(measure: Measure, estimates: dict[str, Estimate]) -> str:
    figures = (f"{name}: {with_interval(measure, each)}" for name, each in estimates.items())
    return f"{measure.title}. {'; '.join(figures)}"


def _svg(axes: Axes) -> bytes:
    data = io.BytesIO()
    unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure = axes.get_figure(root=True)
    assert figure is not None
    figure.savefig(data, format="svg", transparent=True, metadata=unsigned)
    return data.getvalue()
