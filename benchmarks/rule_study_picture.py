"""The manual's picture of every rule in the shipped study, from the figures of its cards."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from sandbox.art.plots import image_of
from sandbox.model.options import SLIDE_KINDS, AutoFlip
from sandbox.model.single_rules import COMPOSED_RULES
from sandbox.presenters.evidence import reading_of
from sandbox.presenters.known_rules import known_rules

PICTURE = Path(__file__).parents[1] / "docs" / "flip-rules.png"
_FINALIST, _KEPT, _DROPPED = "#b8500f", "#1d6fb0", "#9aa39e"
_COINS = {
    "moved": "the moved coin turns",
    "landed-on": "the coin landed on turns",
    "left": "the coin left behind turns",
    "cluster": "the cluster turns",
}
_STYLES = {
    "free": "flip a free coin",
    "pinned": "flip a pinned coin",
    "any": "flip any coin",
    "cluster": "flip a cluster",
    "mover": "flip, then slide",
}
# Each panel's title, its interval in a reading, its scale, and the usual game's figure.
_PANELS = (
    ("The winner changes, %", lambda r: r.winner_changed, 100, None),
    ("The better player wins, %", lambda r: r.skill, 100, lambda r: r.usual_skill),
    ("The first player wins, %", lambda r: r.first_wins[0], 100, lambda r: 0.5),
    ("Moves in a game", lambda r: r.length, 1, lambda r: r.usual_length),
)


def label_of(key):
    rule = COMPOSED_RULES[key]
    if isinstance(rule, AutoFlip):
        after = "any move" if rule.after == SLIDE_KINDS else " or ".join(rule.after)
        return f"after {after}, {_COINS[rule.coin]}"
    options = ["if stuck"] * rule.stuck_only + ["by toss"] * rule.toss
    return ", ".join(
        [_STYLES[rule.style], *options, "once" if rule.tokens else "any number of times"]
    )


def draw(finalists, dropped):
    readings = {key: reading_of(known.evidence) for key, known in known_rules().items()}
    keys = sorted(readings, key=lambda key: (key in finalists, readings[key].winner_changed.value))
    colours = [_FINALIST if k in finalists else _DROPPED if k in dropped else _KEPT for k in keys]
    longest = max(readings.values(), key=lambda reading: reading.openings)
    figure = Figure(figsize=(12, 9.6), dpi=100, layout="constrained")
    panels, rows = figure.subplots(1, len(_PANELS), sharey=True), np.arange(len(keys))
    for axes, (title, interval_of, scale, usual_of) in zip(panels, _PANELS, strict=True):
        intervals = [interval_of(readings[key]) for key in keys]
        value, low, high = scale * np.array([(i.value, i.low, i.high) for i in intervals]).T
        axes.hlines(rows, low, high, colors=colours, linewidth=1.4)
        axes.scatter(value, rows, c=colours, s=22, zorder=3)
        if usual_of:
            axes.axvline(scale * usual_of(longest), color="#2b211a", linewidth=0.9, linestyle="--")
        axes.set_title(title, fontsize=11)
        axes.grid(color="#eeeae0")
        axes.set_axisbelow(True)
        axes.tick_params(length=0, labelsize=9.5)
        axes.spines[:].set_visible(False)
    panels[0].set_yticks(rows, map(label_of, keys))
    panels[0].set_ylim(-0.7, len(keys) - 0.3)
    for label, colour in zip(panels[0].get_yticklabels(), colours, strict=True):
        label.set_color(_FINALIST if colour == _FINALIST else "#2b211a")
    image_of(figure).quantize(64).save(PICTURE, optimize=True)
