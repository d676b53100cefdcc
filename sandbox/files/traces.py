"""Every coin through time, and every impact, as CSV files for a spreadsheet or for `calibrate`."""

import csv
import io
import logging
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sandbox.files.atomic import unwritable
from sandbox.files.keeping import write_export
from sandbox.files.words import spreadsheet_text
from sandbox.model import limits
from sandbox.model.trace import MOST_IMPACTS, Impact, Take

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
_TOTALS = ("momentum x{} (g mm/s)", "momentum y{} (g mm/s)", "energy{} (nJ)")
_MECHANICS = ("mass (g)", *(name.format("") for name in _TOTALS))
_IMPACT_HEADER = (
    *("time (s)", "turn", "coin", "hit", "other"),
    *("closing speed (mm/s)", "impulse (g mm/s)", "x (mm)", "y (mm)"),
    *(name.format(when) for when in (" before", " after") for name in _TOTALS),
)
_SHORTEST_ROW = 80  # bytes


def save_trace(takes: Sequence[Take], path: str | Path) -> None:
    """A row for each coin in each frame, but only the first and last of a rest.

    Where that would be too large for `calibrate` to read, only every few frames are kept.
    """
    most_rows = limits.MAX_FILE_BYTES // _SHORTEST_ROW
    stride, fewest = 1, sum(int(_kept_frames(take, sys.maxsize).sum()) for take in takes)
    while True:
        rows = sum(int(_kept_frames(take, stride).sum()) for take in takes)
        if rows <= max(most_rows, fewest):
            data = csv_bytes(
                HEADER, (row for take in takes for row in _rows(take, _kept_frames(take, stride)))
            )
            if len(data) <= limits.MAX_FILE_BYTES or rows == fewest:
                break
            most_rows = rows * limits.MAX_FILE_BYTES // len(data)
        stride *= 2
    write_export(path, data)
    if stride > 1:
        logging.getLogger("sandbox").warning(
            "%s keeps one frame in %d of a moving coin, for the limit on a file's size.",
            path,
            stride,
        )


def save_regular_trace(takes: Sequence[Take], path: str | Path) -> None:
    """A row for every coin on the table in every frame, with its momentum and energy."""
    count = sum(int(take.on_table().sum()) for take in takes)
    too_large = unwritable(
        path, f"it would pass the limit of {limits.MAX_FILE_BYTES // 1_000_000} MB. Lower --rate"
    )
    if count * _SHORTEST_ROW > limits.MAX_FILE_BYTES:
        raise too_large
    data = csv_bytes((*HEADER, *_MECHANICS), (row for take in takes for row in _regular_rows(take)))
    if len(data) > limits.MAX_FILE_BYTES:
        raise too_large
    write_export(path, data)


def save_impacts(takes: Sequence[Take], path: str | Path) -> None:
    """A row for each impact, on the clock of the trace."""
    rows = (_impact_row(take, impact) for take in takes for impact in take.impacts)
    write_export(path, csv_bytes(_IMPACT_HEADER, rows))
    if any(len(take.impacts) == MOST_IMPACTS for take in takes):
        logging.getLogger("sandbox").warning(
            "%s lists only the first %s impacts of a turn.", path, f"{MOST_IMPACTS:,}"
        )


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\r\n")
    writer.writerow(header)
    writer.writerows(rows)
    # Without the mark, Excel reads an id such as 表 in the local code page.
    encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"
    return text.getvalue().encode(encoding, errors="replace")


def _kept_frames(take: Take, stride: int) -> NDArray[np.bool_]:
    """By frame and coin: every `stride`th of the telling frames, and the ends of each run."""
    kept = take.telling_frames()
    skipped = np.arange(1, len(kept) - 1) % stride != 0
    kept[1:-1] &= ~(kept[:-2] & kept[2:] & skipped[:, None])
    return kept


def _rows(take: Take, kept: NDArray[np.bool_]) -> Iterator[tuple[object, ...]]:
    coins, contact = take.before.coins, take.before.table.surface.contact
    names = [spreadsheet_text(coin.id) for coin in coins]
    times = take.times.tolist()
    for frame, index in np.argwhere(kept).tolist():
        x, y, angle, vx, vy, spin = take.motion.states[frame, index].tolist()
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


def _regular_rows(take: Take) -> Iterator[tuple[object, ...]]:
    kept, coins = take.on_table(), take.before.coins
    more = zip(np.nonzero(kept)[1], take.momenta_and_energies()[kept].tolist(), strict=True)
    for row, (index, figures) in zip(_rows(take, kept), more, strict=True):
        yield *row, f"{coins[index].mass:g}", *(f"{figure:z.3f}" for figure in figures)


def _impact_row(take: Take, impact: Impact) -> tuple[object, ...]:
    other = "" if impact.obstacle is None else str(impact.obstacle + 1)
    figures = (
        *(impact.speed, impact.impulse, impact.x, impact.y),
        *(impact.px_before, impact.py_before, impact.energy_before),
        *(impact.px_after, impact.py_after, impact.energy_after),
    )
    return (
        f"{take.start + impact.time:.6f}",
        take.turn,
        spreadsheet_text(impact.coin),
        impact.hit,
        spreadsheet_text(impact.other or other),
        *(f"{figure:z.3f}" for figure in figures),
    )
