"""Shots side by side: their figures, their graph, their marks on the table and their data."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from sandbox.art.charts import Chart, Curve, chart_of
from sandbox.art.palette import Colour
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.files.traces import csv_bytes
from sandbox.files.words import spreadsheet_text
from sandbox.model.coin import Coin, Point
from sandbox.model.trace import Floats, Impact
from sandbox.presenters import marks
from sandbox.presenters.bench.shots import MOST_SHOTS, Quantity, RecordedShot
from sandbox.presenters.finger import HitView, hit_view, spin_words
from sandbox.presenters.marks import Label, Mark
from sandbox.presenters.surfaces import surface_name

_CURVE_POINTS, _CURVE_CORNERS = 60, 16
_MOST_OTHERS = 6  # coins that get a thin curve or a ghost, besides the one that a shot follows
_ROUTE_POINTS = 60
_GHOST_ALPHA = 0.42
_MOST_ROWS = 15_000  # of a CSV file, for each shot
_TOTALS = (Quantity.ENERGY, Quantity.MOMENTUM)
_HEADER = (
    *("shot", "surface", "friction", "slope (deg)", "coin", "mass (g)", "time (s)"),
    *("x (mm)", "y (mm)", "vx (mm/s)", "vy (mm/s)", "distance (mm)", "speed (mm/s)"),
    *("spin (rad/s)", "total kinetic energy (mJ)", "total momentum (g m/s)"),
)


class ShotFigures(Struct, frozen=True):
    """`table` says what it was shot on. `speed` is the launch speed, or a finger's top speed.

    `note` says if a coin fell off, or if the shot is not over.
    """

    number: int
    colour: Colour
    table: str
    speed_label: str
    speed: str
    spin: str
    distance: str
    time: str
    note: str
    fell: bool
    hit: HitView | None


def figures_of(say: Language, shot: RecordedShot, other_hit: Impact | None = None) -> ShotFigures:
    """`other_hit` stands in if nothing was hit in the shot itself."""
    speeds, hit = shot.values(Quantity.SPEED, shot.index), shot.hit or other_hit
    fell = not shot.end.coins[shot.index].on_table
    if fell:
        note = say("bench.fell", speed=_speed(say, speeds[shot.frames_of(shot.index) - 2]))
    elif shot.fallen:
        note = say("bench.others_fell", n=len(shot.fallen))
    else:
        note = "" if shot.finished else say("bench.unfinished")
    return ShotFigures(
        shot.number,
        shot.colour,
        _table_words(say, shot),
        say("bench.top_speed" if shot.by_finger else "shot.speed"),
        _speed(say, speeds.max() if shot.by_finger else speeds[0]),
        spin_words(say, shot.coin.spin),
        say("unit.length", n=say.number(shot.distance, 1)),
        say("unit.time", n=say.number(shot.seconds, 2)),
        note,
        fell,
        hit_view(say, hit) if hit else None,
    )


def _speed(say: Language, speed: float) -> str:
    return say("unit.speed", n=say.number(speed))


def _table_words(say: Language, shot: RecordedShot) -> str:
    """Such as "Wood, µ 0.25, 5°". A friction that was changed on the way is given twice."""
    table = shot.start.table
    frictions = dict.fromkeys(each.table.surface.friction for each in (shot.start, shot.end))
    friction = " → ".join(say.figure(round(each, 3)) for each in frictions)
    name = surface_name(say, table.surface) + (f" +{len(table.patches)}" if table.patches else "")
    slope = f" · {say.figure(round(table.slope, 1))}°" if table.slope else ""
    return f"{name} · µ {friction}{slope}"


def chart(say: Language, shots: Sequence[RecordedShot], quantity: Quantity) -> Chart:
    """One line for each shot, and thin ones for the other coins that moved in the latest."""
    curves = []
    for shot in shots:
        figures = figures_of(say, shot)
        label = f"{shot.number}: {figures.table} · {figures.speed}"
        curves.append(Curve(_points(shot, quantity, shot.index), shot.colour, "line", label))
    if shots and quantity not in _TOTALS:
        last = shots[-1]
        others = last.movers[1 : 1 + _MOST_OTHERS]
        curves[:0] = [Curve(_points(last, quantity, n), last.colour, "thin") for n in others]
    return chart_of(say, say("bench.time_axis"), say(f"bench.{quantity}_axis"), curves)


@lru_cache(maxsize=2 * (MOST_SHOTS + _MOST_OTHERS))
def _points(shot: RecordedShot, quantity: Quantity, index: int) -> list[Point]:
    """A curve ends where its coin stops or falls. It keeps its corners, as at an impact."""
    if quantity in _TOTALS:  # up to the last frame in which a coin that moved is on the table
        count = int(shot.on_table[:, shot.movers].any(axis=1).sum())
    else:
        count = min(int(shot.on_table[:, index].sum()), shot.frames_of(index))
    times, values = shot.motion.times[:count], shot.values(quantity, index)[:count]
    frames = _telling_frames(values, _CURVE_POINTS)
    return [(round(float(times[n]), 5), float(f"{values[n]:.6g}")) for n in frames]


def _telling_frames(values: Floats, count: int) -> list[int]:
    """So many evenly spaced frames, and those at which the values bend most."""
    bends = np.abs(np.diff(values, 2, axis=0))
    corners = 1 + np.argsort(-(bends.sum(axis=1) if bends.ndim > 1 else bends))[:_CURVE_CORNERS]
    even = np.linspace(0, len(values) - 1, min(len(values), count)).round().astype(int)
    return sorted({*even.tolist(), *corners.tolist()})


@lru_cache(maxsize=2 * MOST_SHOTS)
def _route(shot: RecordedShot) -> list[tuple[int, Point]]:
    path = shot.motion.states[: shot.frames_of(shot.index), shot.index, :2]
    return [
        (n, (float(path[n, 0]), float(path[n, 1]))) for n in _telling_frames(path, _ROUTE_POINTS)
    ]


def _coin_at(shot: RecordedShot, index: int, frame: int) -> Coin:
    x, y = shot.motion.states[frame, index, :2].tolist()
    return shot.start.coins[index].moved_to((x, y))


def shot_marks(shot: RecordedShot, seconds: float | None, *, ghosts: bool) -> list[Mark]:
    """Its way up to that time, or all of it, and with `ghosts` its coins as they lay then."""
    frame = shot.frame_at(shot.length if seconds is None else seconds)
    way = [place for n, place in _route(shot) if n < frame]
    shown: list[Mark] = [marks.route([*way, _coin_at(shot, shot.index, frame).centre], shot.colour)]
    for index in shot.movers[: 1 + _MOST_OTHERS] if ghosts else ():
        if shot.on_table[frame, index]:
            coin, own = _coin_at(shot, index, frame), index == shot.index
            shown.append(marks.ghost(Pose.of(coin), _GHOST_ALPHA if own else _GHOST_ALPHA / 2))
            shown += [marks.outline(coin.centre, coin.radius, shot.colour)] if own else []
    return shown


def shot_badge(shot: RecordedShot, seconds: float | None) -> Label:
    coin = _coin_at(shot, shot.index, shot.frame_at(shot.length if seconds is None else seconds))
    return Label(coin.centre, coin.radius, str(shot.number), shot.colour, (0, -11), badge=True)


def shots_csv(shots: Sequence[RecordedShot]) -> bytes:
    """A row for each step of each coin that moved, or for every few steps of a long shot."""
    return csv_bytes(_HEADER, (row for shot in shots for row in _rows(shot)))


def _rows(shot: RecordedShot) -> Iterator[tuple[object, ...]]:
    table, times = shot.start.table, shot.motion.times
    shared = shot.number, spreadsheet_text(table.surface.name), table.surface.friction, table.slope
    stride = 1 + len(times) * len(shot.movers) // _MOST_ROWS
    frames = np.union1d(np.arange(0, len(times), stride), [len(times) - 1])
    for index in shot.movers:
        coin, states = shot.start.coins[index], shot.motion.states[:, index]
        columns = [times, *states.T[[0, 1, 3, 4]], *(shot.values(q, index) for q in Quantity)]
        for row in np.column_stack(columns)[frames[shot.on_table[frames, index]]].tolist():
            figures = (f"{each + 0.0:.6f}" for each in row)
            yield *shared, spreadsheet_text(coin.id), coin.mass, *figures
