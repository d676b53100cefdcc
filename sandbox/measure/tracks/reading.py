"""From a track file to its objects' tracks, in seconds and millimetres."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from sandbox.files.text import read_text
from sandbox.files.words import printable, quoted
from sandbox.measure.fitting.calibrate import rows_read
from sandbox.measure.track import Mask, Rows, Track, TrackFile
from sandbox.measure.tracks import cells
from sandbox.measure.tracks.columns import Heading, Role, Units, clocks_for, names_of, paired_axes
from sandbox.measure.tracks.formats import (
    is_project,
    open_archive,
    project_in,
    project_table,
    regressi_rows,
    sheets_of,
)
from sandbox.measure.tracks.table import POSITIONS, TrackTable, table_of
from sandbox.model import limits
from sandbox.model.currency import CURRENCIES, load_currency
from sandbox.model.errors import InputError, naming
from sandbox.model.numbers import MILLIMETRES
from sandbox.model.table import Contact
from sandbox.model.trace import Floats

_FARTHEST = 1e9  # mm: past any table, and far from overflow
_LATEST = 1e11  # s: leaves room for seconds since 1970
_ROUND_TIME = 1e4  # s
_LONGEST_INTERVAL = 0.5  # s between frames
_COPY = 0.02  # of a column's spread: what rounding to whole pixels may leave
_FEWEST_TO_COMPARE = 6  # rows


def read_track_file(
    path: str | Path,
    *,
    unit: str | None = None,
    time_unit: str | None = None,
    fps: float | None = None,
    pixel: float | None = None,
) -> TrackFile:
    """`unit` ("m", "cm", "mm"), `time_unit` ("s", "ms"), `fps` and `pixel`, the size of one in
    mm, say what the file does not."""
    units = Units(unit, time_unit, fps, pixel)
    archive = open_archive(path)
    text = read_text(path) if archive is None else ""
    with naming(path):
        if archive is not None:
            with archive:
                text = project_in(archive)
                if not text:
                    return _read_sheets(str(path), sheets_of(archive), units)
        if is_project(text):
            return _read_table(str(path), project_table(text, units), units)
        notes: list[str] = []
        rows = regressi_rows(text) or cells.split_rows(text, notes)
        file = _read_table(str(path), table_of(rows, counted_frames=fps is not None), units)
        return replace(file, notes=(*notes, *file.notes))


def _read_table(name: str, table: TrackTable, units: Units) -> TrackFile:
    reader = _Reader(table, units)
    rows = reader.count_rows()
    try:
        tracks = tuple(reader.tracks())
    except InputError as error:
        raise InputError(f"{rows_read(rows)}, but {error}") from None
    notes = dict.fromkeys(note for note in (table.guess, *reader.notes) if note)
    return TrackFile(name, rows, tracks, tuple(notes))


def _read_sheets(name: str, sheets: dict[str, list[cells.TextRow]], units: Units) -> TrackFile:
    """The tracks of every sheet that holds any. A sheet that copies another counts once."""
    read: dict[str, TrackFile] = {}
    faults: dict[str, str] = {}
    seen = set()
    for title, rows in sheets.items():
        try:
            sheet = _read_table(name, table_of(rows, counted_frames=units.fps is not None), units)
        except InputError as error:
            faults[title] = str(error)
            continue
        content = tuple((each.times.tobytes(), each.points.tobytes()) for each in sheet.tracks)
        if content not in seen:
            seen.add(content)
            read[title] = sheet
    if not read:
        title = max(faults, key=lambda each: len(sheets[each]))
        raise InputError(f"sheet {quoted(title)}: {faults[title]}")
    tracks = tuple(
        replace(track, name=printable(f"{title}, {track.name}")) if len(read) > 1 else track
        for title, sheet in read.items()
        for track in sheet.tracks
    )
    if len(tracks) > limits.MAX_TRACKS:
        raise _too_many_tracks()
    notes = [note for sheet in read.values() for note in sheet.notes]
    notes += [f"sheet {quoted(title)} was left out: {fault}" for title, fault in faults.items()]
    count = sum(sheet.rows for sheet in read.values())
    return TrackFile(name, count, tracks, tuple(dict.fromkeys(notes)))


@dataclass
class _Reader:
    table: TrackTable
    units: Units
    notes: list[str] = field(default_factory=list)
    _numbers: dict[int, Floats] = field(default_factory=dict)

    def count_rows(self) -> int:
        """The rows that have a time, or any number if there is no time."""
        measured = self.table.columns(Role.TIME, Role.FRAME) or range(len(self.table.headings))
        return int(np.any([~np.isnan(self._column(index)) for index in measured], axis=0).sum())

    def tracks(self) -> Iterator[Track]:
        objects, groups = self._objects(), self._groups()
        if len(objects) * len(groups) > limits.MAX_TRACKS:
            raise _too_many_tracks()
        spin = self._optional(Role.SPIN)
        free = self._optional(Role.FREE)
        count = 0
        headings = self.table.headings
        timed = self._clocks()
        clocks = clocks_for(objects, timed, headings) if timed else [None] * len(objects)
        for axes, clock, owner in zip(objects, clocks, names_of(objects, headings), strict=True):
            times, points = self._times(clock, groups.values()), self._points(axes)
            known = ~np.isnan(times) & ~np.isnan(points).any(axis=1)
            for label, group in groups.items():
                name = printable(f"{owner} {label}".strip())
                for rows in _runs_in_order(times, group[known[group]]):
                    if (count := count + 1) > limits.MAX_TRACKS:
                        raise _too_many_tracks()
                    yield Track(
                        times[rows],
                        self._on_table(points[rows]),
                        name[:60] or f"run {count}",
                        spin=None if spin is None else spin[rows],
                        diameter=self._diameter(int(rows[0])),
                        hole=self._hole(int(rows[0])),
                        contact=self._contact(int(rows[0])),
                        free=None if free is None else free[rows] != 0,
                    )

    def _column(self, index: int) -> Floats:
        if index not in self._numbers:
            self._numbers[index] = cells.numbers(self.table.rows, index)
        return self._numbers[index]

    def _objects(self) -> list[tuple[int, ...]]:
        """The columns of each object: its x and y and perhaps z, or one distance."""
        headings = self.table.headings
        xs, ys, distances = (self._filled(role) for role in POSITIONS)
        # Pixels count only if there is nothing else, or if their size is all that is known.
        pixels = {index for index in (*xs, *ys, *distances) if headings[index].in_pixels}
        others = {*xs, *ys, *distances} - pixels
        scaled = any(headings[index].unit in MILLIMETRES for index in others)
        wanted = pixels if pixels and (not others or (self.units.pixel and not scaled)) else others
        xs, ys, distances = ([i for i in found if i in wanted] for found in (xs, ys, distances))
        zs = [
            i for i in self._filled(Role.Z) if _is_like(headings[i], [headings[j] for j in wanted])
        ]
        if not (xs and ys) and zs:  # where y is up, the table's axes are x and z
            xs, ys, zs = xs or ys, zs, []
        if xs and ys:
            third = {x: z for x, *z in paired_axes(xs, zs, headings)}
            pairs = paired_axes(xs, ys, headings)
            return self._without_copies([(*axes, *third[axes[0]]) for axes in pairs])
        if lone := xs or ys or distances:
            if xs or ys:
                self.notes.append("it has only one of x and y, so the slide must run along that")
            return self._without_copies([(index,) for index in lone])
        for role, what in ((Role.ACCELERATION, "accelerations"), (Role.SPEED, "speeds")):
            if self.table.columns(role):
                raise InputError(
                    f"they hold {what}, not positions. Track the coin in a video, and export "
                    "its t, x and y"
                )
        raise InputError('no column holds positions. Name them "x" and "y"')

    def _without_copies(self, objects: list[tuple[int, ...]]) -> list[tuple[int, ...]]:
        """Columns with no unit that repeat those with one, at another scale, are raw pixels."""
        headings = self.table.headings
        stated = [axes for axes in objects if any(headings[i].unit in MILLIMETRES for i in axes)]
        return [
            axes
            for axes in objects
            if axes in stated or not any(self._repeats(axes, other) for other in stated[:10])
        ]

    def _repeats(self, axes: Sequence[int], other: Sequence[int]) -> bool:
        both = np.column_stack([self._column(index) for index in (*axes, *other)])
        both = both[(np.abs(both) < _FARTHEST).all(axis=1)]
        if len(both) < _FEWEST_TO_COMPARE:
            return False
        own, others = np.hsplit(both - both.mean(axis=0), [len(axes)])
        left = own - others @ np.linalg.lstsq(others, own)[0]
        return bool(np.sum(left**2) < _COPY**2 * np.sum(own**2))

    def _filled(self, role: Role) -> list[int]:
        """The columns of this role that hold numbers."""
        return [i for i in self.table.columns(role) if not np.isnan(self._column(i)).all()]

    def _groups(self) -> dict[str, Rows]:
        """The rows of each object, where a column says which object a row belongs to."""
        rows = self.table.rows
        labels = []
        for index in self.table.columns(Role.OBJECT)[:3]:
            texts = [text.strip() for text in cells.column(rows, index)]
            if 2 * len(set(texts)) <= len(texts):  # else it only numbers the rows
                labels.append([f"{self.table.headings[index].text} {text}" for text in texts])
        if not labels:
            return {"": np.arange(len(rows))}
        groups = defaultdict(list)
        for row, label in enumerate(zip(*labels, strict=True)):
            groups[label].append(row)
        return {", ".join(label): np.array(group) for label, group in groups.items()}

    def _clocks(self) -> list[int]:
        timed = self._filled(Role.TIME) or self._filled(Role.INTERVAL)
        counted = self._filled(Role.FRAME)
        return (counted or timed) if self.units.fps else (timed or counted)

    def _times(self, index: int | None, groups: Iterable[Rows]) -> Floats:
        """In seconds, from this column, or with none by counting the rows as frames."""
        if index is None:
            return np.asarray(np.arange(len(self.table.rows)) * self.units.frame_seconds())
        heading = self.table.headings[index]
        stamps = self._checked(index, _LATEST * 1e9)
        seconds = stamps * self.units.seconds(heading, stamps, self.table.remarked[1], self.notes)
        if _are_intervals(seconds, named=heading.role is Role.INTERVAL):
            self.notes.append(f"column {index + 1} was read as the time from one row to the next")
            for rows in groups:
                seconds[rows] = _added_up(seconds[rows])
        self._require_within(index, np.abs(seconds) > _LATEST)
        # A clock that counts from long ago is set back by a round figure, to keep its precision.
        origin = np.floor(np.nanmin(seconds) / _ROUND_TIME + 0.5) * _ROUND_TIME
        return np.asarray(np.round(seconds - origin, 9))

    def _points(self, axes: Sequence[int]) -> Floats:
        headings = [self.table.headings[index] for index in axes]
        points = np.zeros((len(self.table.rows), max(2, len(axes))))
        for axis, index in enumerate(axes):
            scale = self.units.millimetres(
                headings[axis], headings, self.table.remarked[0], self.notes
            )
            points[:, axis] = self._checked(index, _FARTHEST / scale) * scale
        return points

    def _on_table(self, points: Floats) -> Floats:
        """Points in space, laid in the plane along which they move. Any axis may be the upright."""
        if points.shape[1] == 2:
            return points
        spread = points - points.mean(axis=0)
        # Noise changes as much from row to row as it does in all, and a movement far less.
        moves = np.sum(np.diff(points, axis=0) ** 2, axis=0) < np.sum(spread**2, axis=0)
        if not moves[2]:
            return points[:, :2]
        self.notes.append("x, y and z were read as places on a level table")
        if not moves.all():
            return np.delete(points, moves.argmin(), axis=1)
        return np.asarray(spread @ np.linalg.svd(spread, full_matrices=False)[2][:2].T)

    def _checked(self, index: int, most: float) -> Floats:
        """A column that the fit depends on. A cell of text among its numbers gets a note."""
        values = self._column(index)
        self._require_within(index, np.abs(values) > most)
        present = np.flatnonzero(~np.isnan(values))
        for at in np.flatnonzero(np.isnan(values[: present[-1]]))[:1000]:
            row = self.table.rows[at]
            (cell,) = cells.column([row], index)
            if not cells.is_blank(cell) and cells.count_numbers(row.cells):
                self.notes.append(f"line {row.line} was skipped: {quoted(cell)} is no number")
                break
        return values

    def _require_within(self, index: int, beyond: Mask) -> None:
        if beyond.any():
            row = self.table.rows[int(beyond.argmax())]
            raise InputError(f"on line {row.line}, {quoted(row.cells[index])} is far too large")

    def _optional(self, role: Role) -> Floats | None:
        found = self._filled(role)
        if not found:
            return None
        self._require_within(found[0], np.abs(self._column(found[0])) > _FARTHEST)
        values = np.nan_to_num(self._column(found[0]))
        if role is Role.SPIN:
            values = values * self.units.radians_a_second(self.table.headings[found[0]])
        return values

    def _diameter(self, row: int) -> float | None:
        for index in self.table.columns(Role.DIAMETER)[:1]:
            heading = self.table.headings[index]
            if heading.unit == "mm":
                diameter = float(self._column(index)[row])
                if limits.MIN_DIAMETER <= diameter <= limits.MAX_DIAMETER:
                    return diameter
        return None

    def _hole(self, row: int) -> float:
        """From its column, or else that of the shipped coin of this diameter."""
        diameter = self._diameter(row)
        if diameter is None:
            return 0.0
        for index in self.table.columns(Role.HOLE)[:1]:
            hole = float(self._column(index)[row])
            return hole if 0 < hole < diameter else 0.0
        shipped = (coin for code in CURRENCIES for coin in load_currency(code).denominations)
        return next((coin.hole for coin in shipped if coin.diameter == diameter), 0.0)

    def _contact(self, row: int) -> Contact | None:
        for index in self.table.columns(Role.CONTACT)[:1]:
            (cell,) = cells.column([self.table.rows[row]], index)
            return next((each for each in Contact if each == cell.strip().lower()), None)
        return None


def _is_like(z: Heading, others: Sequence[Heading]) -> bool:
    """Whether a column named z is a place, at the scale of the other axes."""
    return any(
        z.unit in ("", each.unit) or {z.unit, each.unit} <= MILLIMETRES.keys() for each in others
    )


def _are_intervals(seconds: Floats, *, named: bool) -> bool:
    """Whether a column holds the time between rows: a clock rises, and this stays level."""
    known = seconds[seconds > 0]
    if len(known) < _FEWEST_TO_COMPARE or np.mean(np.diff(known) > 0) > 0.75:
        return False
    low, middle, high = np.quantile(known, [0.1, 0.5, 0.9])
    return bool(high - low < middle if named else high - low < middle / 4 < _LONGEST_INTERVAL / 4)


def _added_up(intervals: Floats) -> Floats:
    """Each is the time since the row before, unless only the last row has none."""
    known = np.flatnonzero(~np.isnan(intervals))
    if not len(known):
        return intervals
    filled = np.where(np.isnan(intervals), np.median(intervals[known]), intervals)
    ahead = intervals[0] > 0 and not intervals[-1] > 0
    return np.concatenate([[0.0], np.cumsum(filled[:-1] if ahead else filled[1:])])


def _runs_in_order(times: Floats, rows: Rows) -> list[Rows]:
    """The rows by time. Where the clock starts again, another run begins."""
    if not len(rows):
        return []
    stamps = times[rows]
    restarts = np.flatnonzero(np.diff(stamps) < 0) + 1
    distinct = len(np.unique(stamps))
    if 4 * distinct > 3 * len(rows) and not _start_alike(stamps, restarts):
        return [rows[np.argsort(stamps, kind="stable")]]
    if len(restarts) > limits.MAX_TRACKS:
        raise _too_many_tracks()
    return [rows[first:end] for first, end in pairwise([0, *restarts, len(rows)])]


def _start_alike(stamps: Floats, restarts: Rows) -> bool:
    return len(restarts) > 0 and bool((stamps[restarts] == stamps[0]).all())


def _too_many_tracks() -> InputError:
    return InputError(f"they hold too many objects or runs. The limit is {limits.MAX_TRACKS:,}")
