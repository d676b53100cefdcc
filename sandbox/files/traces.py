"""Every coin through time, as a CSV file for a spreadsheet or for `calibrate`."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from sandbox.files.atomic import write_text
from sandbox.files.words import spreadsheet_text
from sandbox.model.take import Take

HEADER = (
    "time (s)",
    "coin",
    "turn",
    "x (mm)",
    "y (mm)",
    "speed (mm/s)",
    "spin (rad/s)",
    "vx (mm/s)",
    "vy (mm/s)",
    "angle (deg)",
    "diameter (mm)",
    "hole (mm)",
    "contact",
    "free",
)


def save_trace(takes: Sequence[Take], path: str | Path) -> None:
    """A row for each coin in each frame, but only the first and last of a rest."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\r\n")
    writer.writerow(HEADER)
    for take in takes:
        writer.writerows(_rows(take))
    # Without the mark, Excel reads an id such as 表 in the local code page.
    mark = "" if text.getvalue().isascii() else "\ufeff"
    write_text(path, mark + text.getvalue())


def _rows(take: Take) -> Iterator[tuple[object, ...]]:
    coins, contact = take.before.coins, take.before.table.surface.contact
    names = [spreadsheet_text(coin.id) for coin in coins]
    times = take.times.tolist()
    for frame, index in np.argwhere(take.telling_frames()).tolist():
        x, y, angle, vx, vy, spin = take.film.states[frame, index].tolist()
        figures = (x, y, math.hypot(vx, vy), spin, vx, vy, math.degrees(angle))
        yield (
            f"{times[frame]:.6f}",
            names[index],
            take.turn,
            *(f"{figure:z.5f}" for figure in figures),
            f"{coins[index].diameter:g}",
            f"{coins[index].hole:g}",
            contact,
            int(take.free),
        )
