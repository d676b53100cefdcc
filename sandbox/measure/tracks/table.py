"""Finding the headings and the rows of numbers among titles, units and footers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from sandbox.measure.tracks.cells import (
    HUGE,
    TextRow,
    column,
    count_numbers,
    is_blank,
    numbers,
    unit_in_cell,
)
from sandbox.measure.tracks.columns import Heading, Role, heading_of, unit_of, units_in_remark
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.numbers import MILLIMETRES, PIXELS, SECONDS
from sandbox.model.trace import Floats

_HEAD_ROWS = 200  # in which the numbers must begin
_SAMPLE_ROWS = 50
_SERIES = 12  # rows at most, in a table that runs across the page
CLOCKS = (Role.TIME, Role.INTERVAL, Role.FRAME)
POSITIONS = (Role.X, Role.Y, Role.DISTANCE)


@dataclass(frozen=True, slots=True)
class TrackTable:
    """`rows` are all that follow the headings. `guess` says how unnamed columns were taken.

    `remarked` holds the units of length and of time that a comment states, or nothing.
    """

    headings: list[Heading]
    rows: list[TextRow]
    guess: str = ""
    remarked: tuple[str, str] = ("", "")

    def columns(self, *roles: Role) -> list[int]:
        return [index for index, heading in enumerate(self.headings) if heading.role in roles]


def table_of(rows: list[TextRow], *, counted_frames: bool) -> TrackTable:
    """With `counted_frames`, the rows are frames, so the table needs no column of time."""
    rows = _upright(rows)
    start = _first_numbers(rows)
    if start is None:
        raise InputError(
            "read 0 rows of numbers. A track is a table with a column of time and one or two "
            "of position, such as t, x and y"
        )
    head, body = rows[:start], rows[start:]
    if max(len(row.cells) for row in body) > limits.MAX_TRACK_COLUMNS:
        raise InputError(f"it has too many columns. The limit is {limits.MAX_TRACK_COLUMNS:,}")
    headings, named_at = _headings(head)
    if named_at is not None:
        # Numbers may begin above the first full row: an object can be missing at the start.
        body = [row for row in head[named_at + 1 :] if count_numbers(row.cells)] + body
        headings = _aligned(headings, body)
    headings = _with_lettered_objects(_with_cell_units(headings, body))
    remarks = [row for at, row in enumerate(head) if at != named_at] + body[-_SERIES:]
    table = _with_guesses(TrackTable(headings, body), counted_frames)
    return replace(table, remarked=_remarked_units(remarks))


def _remarked_units(rows: Sequence[TextRow]) -> tuple[str, str]:
    """The unit of length and that of time, each only if the comments name one and no other."""
    lines = (",".join(row.cells) for row in rows if not count_numbers(row.cells[:_SERIES]))
    units = {unit for line in lines for unit in units_in_remark(line)}
    length, time = (units & {*known} for known in ((*MILLIMETRES, PIXELS), SECONDS))
    return length.pop() if len(length) == 1 else "", time.pop() if len(time) == 1 else ""


def _with_lettered_objects(headings: list[Heading]) -> list[Heading]:
    """Whether "a x" is an acceleration or the position of "a": its unit or its neighbours tell."""
    labels = [each.label for each in headings if each.role in (Role.X, Role.Y)]
    lettered = any(len(label) == 1 and label.isalpha() for label in labels)

    def settled(heading: Heading) -> Heading:
        if heading.unit:
            placed = heading.unit in (*MILLIMETRES, PIXELS)
        else:
            placed = lettered or (heading.label[-1:].isupper() and "" not in labels)
        return replace(heading, role=heading.axis) if heading.axis and placed else heading

    return [settled(heading) for heading in headings]


def _is_numbers(row: TextRow, least: int) -> bool:
    return count_numbers(row.cells[: limits.MAX_TRACK_COLUMNS]) >= least


def _first_numbers(rows: Sequence[TextRow]) -> int | None:
    """Where rows of numbers begin in earnest. A title may hold a number or two as well."""
    head = rows[:_HEAD_ROWS]
    for least in (2, 1):
        numeric = [_is_numbers(row, least) for row in head]
        for run in (5, 1):
            for start in range(len(head) - run + 1):
                if all(numeric[start : start + run]):
                    return start
    return None


def _upright(rows: list[TextRow]) -> list[TextRow]:
    """A table typed with a row for time and a row for position, turned on its side."""
    if len(rows) > _SERIES:
        return rows
    series = [row for row in rows if _is_numbers(row, len(rows) + 2)]
    if not any(heading_of(row.cells[0]).role in CLOCKS for row in series):
        return rows
    turned = zip_longest(*(row.cells for row in series), fillvalue="")
    return [TextRow(series[0].line, list(cells)) for cells in turned]


def _headings(head: Sequence[TextRow]) -> tuple[list[Heading], int | None]:
    """The headings, and which of the rows above the numbers gave the names."""
    head = [TextRow(row.line, row.cells[: limits.MAX_TRACK_COLUMNS]) for row in head]
    scores = [0 if _is_units(row) else _known_names(row) for row in head]
    if not any(scores):
        units = next((row.cells for row in reversed(head) if _is_units(row)), [])
        return [heading_of("", unit) for unit in units], None
    named_at = scores.index(max(scores))
    names = _joined_to_units(head[named_at].cells)
    units = next((row.cells for row in head[named_at + 1 :] if _is_units(row)), [])
    owners = _owners(head[named_at - 1].cells, len(names)) if named_at else []
    columns = zip_longest(names, units[: len(names)], owners, fillvalue="")
    return [heading_of(*cells) for cells in columns], named_at


def _known_names(row: TextRow) -> int:
    """A title may mention time or position too, but it has few cells or many other words."""
    names = [cell for cell in _joined_to_units(row.cells) if not is_blank(cell)]
    if row.cells[0].startswith("#") and len(names) == 1 and len(names[0].split()) > 3:
        return 0
    roles = [(heading := heading_of(cell)).axis or heading.role for cell in names]
    known = sum(role is not Role.UNKNOWN for role in roles)
    timed = any(role in CLOCKS for role in roles) and any(role in POSITIONS for role in roles)
    return known + len(roles) * timed if timed or 2 * known >= len(roles) else 0


def _is_units(row: TextRow) -> bool:
    units = [unit_of(cell) for cell in row.cells if not is_blank(cell)]
    return 2 * sum(map(bool, units)) > len(units)


def _joined_to_units(cells: Sequence[str]) -> list[str]:
    """Where spaces part the columns, "t (s)" has been split in two."""
    names: list[str] = []
    for cell in cells:
        unclosed = bool(names) and names[-1].endswith(("(in", "[in", "(en", "[en"))
        opening = cell in ("(in", "[in", "(en", "[en") or (
            cell.startswith(("(", "[")) and unit_of(cell)
        )
        if names and (unclosed or opening):
            names[-1] += f" {cell}"
        elif names or cell.strip() != "#" or len(cells) == 1:
            names.append(cell)
        else:
            names.append("")
    return names


def _owners(cells: Sequence[str], count: int) -> list[str]:
    """Tracker writes each object's name once, above the first of its columns."""
    if sum(not is_blank(cell) for cell in cells) < 2:
        return []
    owners = [""]
    for cell in [*cells, *[""] * count][:count]:
        owners.append(cell.strip() or owners[-1])
    return owners[1:]


def _width(rows: Sequence[TextRow]) -> int:
    """How many cells most rows have, up to the last that holds anything."""
    widths = Counter(
        max((index + 1 for index, cell in enumerate(row.cells) if cell.strip()), default=0)
        for row in rows[:_SAMPLE_ROWS]
    )
    return widths.most_common(1)[0][0]


def _aligned(headings: list[Heading], body: Sequence[TextRow]) -> list[Heading]:
    width = _width(body)
    if len(headings) == width + 1 and not headings[0].text and _is_numbers(body[0], width):
        return headings[1:]  # "# t x y"
    named = max(index + 1 for index, heading in enumerate(headings) if heading.text)
    extra = width - len(headings)
    if width <= named:
        return headings
    sample = body[:_SAMPLE_ROWS]
    if all(cell.strip().lstrip("-−").isdigit() or "e" in cell.lower()
           for row in sample for cell in row.cells if cell.strip()):  # fmt: skip
        raise InputError(
            f"read {len(body)} rows, but line {body[0].line} has {width} cells under "
            f"{named} headings. If commas mark both the decimals and the columns, save "
            "the file with semicolons or tabs between the columns"
        )
    if extra == 1 and _counts_up(sample, 0):
        return [Heading("", Role.OTHER), *headings]  # R names no column for its row numbers
    return headings


def _with_cell_units(headings: list[Heading], body: Sequence[TextRow]) -> list[Heading]:
    """A heading for every column, with the unit that the cells carry if it has none itself."""
    blank = Heading("", Role.UNKNOWN)
    filled = []
    for index, heading in enumerate([*headings, *[blank] * (_width(body) - len(headings))]):
        units = {unit_in_cell(cell) for cell in column(body[:_SAMPLE_ROWS], index)} - {""}
        if len(units | {heading.unit} - {""}) > 1 and units:
            raise InputError(
                f"read {len(body)} rows, but column {index + 1} mixes units. Use one throughout"
            )
        filled.append(replace(heading, unit=units.pop()) if units else heading)
    return filled


def _counts_up(rows: Sequence[TextRow], index: int) -> bool:
    steps = _steps(rows, index)
    return len(steps) > 0 and bool((steps == np.round(steps)).all() and np.median(steps) == 1)


def _steps(rows: Sequence[TextRow], index: int) -> Floats:
    steps = np.diff(np.clip(numbers(rows, index), -HUGE, HUGE))
    return steps[~np.isnan(steps)]


def _ticks(rows: Sequence[TextRow], index: int) -> bool:
    """Whether the column rises as evenly as a clock."""
    steps = _steps(rows, index)
    return len(steps) > 0 and bool(steps.min() > 0 and steps.std() < 0.1 * steps.mean())


def _unnamed_clock(rows: Sequence[TextRow], spare: Sequence[int], *, needed: bool) -> int | None:
    """The first column if time is `needed` and it always rises, else any that ticks."""
    if needed and (_steps(rows, spare[0]) > 0).all():
        return spare[0]
    return next((index for index in spare if _ticks(rows, index)), spare[0] if needed else None)


def _with_guesses(table: TrackTable, counted_frames: bool) -> TrackTable:
    """Unnamed columns of numbers stand in the usual order: time, then x and y of each object."""
    sample = table.rows[:_SAMPLE_ROWS]
    headings = list(table.headings)
    spare = [index for index in table.columns(Role.UNKNOWN) if count_numbers(column(sample, index))]
    taken = []
    if not table.columns(Role.TIME) and spare:
        if len(spare) > 2 and _counts_up(sample, spare[0]) and _ticks(sample, spare[1]):
            spare.pop(0)
        untimed = counted_frames or table.columns(Role.FRAME, Role.INTERVAL)
        if (clock := _unnamed_clock(sample, spare, needed=not untimed)) is not None:
            taken.append((clock, Role.TIME))
            spare.remove(clock)
    if not table.columns(*POSITIONS, Role.SPEED, Role.ACCELERATION):
        paired = spare[: max(1, len(spare) // 2 * 2)]
        taken += [(index, (Role.X, Role.Y)[at % 2]) for at, index in enumerate(paired)]
    elif not any(heading.text for heading in headings):  # only a row of units
        lengths = table.columns(Role.DISTANCE)
        taken += [(index, (Role.X, Role.Y)[at % 2]) for at, index in enumerate(lengths)]
    for index, role in taken:
        headings[index] = replace(headings[index], role=role)
    guess = ", ".join(f"column {index + 1} as {role.name.lower()}" for index, role in taken[:5])
    return TrackTable(headings, table.rows, guess and f"with no name to go by, it took {guess}")
