"""Track files that are no plain tables: workbooks (.xlsx, .ods), Tracker projects (.trk, .trz)
and Regressi files (.rw3)."""

import datetime
import math
import re
import zipfile
import zlib
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from sandbox.measure.tracks.cells import TextRow, number
from sandbox.measure.tracks.columns import Heading, Role, Units, unit_of
from sandbox.measure.tracks.table import TrackTable
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.numbers import PIXELS

_MAX_UNPACKED = 100_000_000  # bytes
_MAX_CELLS = 5_000_000  # from A1 to the last row and column, all of which the library holds
_CELL_NAME = re.compile(r"([A-Za-z]{1,3})(\d{1,9})")
_DAMAGED = "it is damaged or cut short. Save it again"
_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError, OSError)

_SECTION = re.compile(r"[^\d\s]{1,2}(\d{1,9}) (NOM|UNITE|VALEUR) VAR\s*")
_FRAME = re.compile(r"\[(\d{1,9})\]")
# A pixel is a unit until a scale is set: the origin, the angle in degrees, and pixels to the unit.
_NO_SCALE = {"xorigin": 0.0, "yorigin": 0.0, "angle": 0.0, "xscale": 1.0, "yscale": 1.0}
# In frames/s. A mean rate that is none of these comes from a film whose rate changes.
_CAMERA_RATES = (10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 90, 100, 120, 180, 200, 210, 240)
_HIGH_SPEED = 250  # frames/s, above which cameras have all sorts of rates
_RATE_SLACK = 0.015  # of the rate, and so 3% of the friction


def open_archive(path: str | Path) -> zipfile.ZipFile | None:
    """None for any other file, and for one that cannot be opened: the text reader says why."""
    start = b""
    with suppress(OSError, ValueError):
        if Path(path).is_file():  # a pipe can be read only once
            with Path(path).open("rb") as file:
                start = file.read(4)
    if start != b"PK\x03\x04":
        return None
    try:
        return zipfile.ZipFile(path)
    except (*_DAMAGE, ValueError):
        raise InputError(f"{path}: {_DAMAGED}") from None


def project_in(archive: zipfile.ZipFile) -> str:
    """The text of the Tracker project in the archive, or nothing."""
    projects = [each for each in archive.infolist() if each.filename.lower().endswith(".trk")]
    if not projects:
        return ""
    if len(projects) > 1:
        raise InputError("it holds several Tracker projects. Unzip it, and give each .trk file")
    _require_size(projects[0].file_size, limits.MAX_FILE_BYTES)
    with _unpacking():
        return archive.read(projects[0]).decode("utf-8-sig", errors="replace")


def sheets_of(archive: zipfile.ZipFile) -> dict[str, list[TextRow]]:
    """The rows of each visible sheet that has any, by name. A formula gives its result."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    names = archive.namelist()
    if "xl/workbook.xml" not in names and "content.xml" not in names:
        raise InputError("this archive is no .xlsx or .ods workbook. Save the table as one, or CSV")
    parts = [each for each in archive.infolist() if each.filename.endswith(".xml")]
    _require_size(sum(each.file_size for each in parts), _MAX_UNPACKED)
    sheets = {}
    with _unpacking(CalamineError):
        for part in parts:
            _Extent().check(archive.read(part))
        with Path(str(archive.filename)).open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)  # by its content, whatever its name
        for sheet in book.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                values = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                rows = [TextRow(at, list(map(_text, row))) for at, row in enumerate(values, 1)]
                sheets[sheet.name] = [row for row in rows if any(row.cells)]
    if not any(sheets.values()):
        raise InputError("the workbook is empty")
    return {name: rows for name, rows in sheets.items() if rows}


@contextmanager
def _unpacking(*faults: type[Exception]) -> Iterator[None]:
    damage: tuple[type[Exception], ...] = (*_DAMAGE, ValueError, LookupError, *faults)
    try:
        yield
    except InputError:
        raise
    except damage:
        raise InputError(_DAMAGED) from None


def _require_size(unpacked: int, most: int) -> None:
    if unpacked > most:
        raise InputError(f"it is too large. The limit is {most // 1_000_000} MB once unpacked")


def _text(value: object) -> str:
    """A cell that is formatted as a time gives its seconds."""
    if isinstance(value, datetime.datetime):
        value = value.replace(tzinfo=None) - datetime.datetime(1970, 1, 1)
    elif isinstance(value, datetime.date):  # as a time stamp at midnight exactly is given
        value = value - datetime.date(1970, 1, 1)
    elif isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()} s"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


class _Extent:
    """Refuses a sheet with a value so far out that the library would run out of memory."""

    def __init__(self) -> None:
        self._row = self._column = self._widest = self._tallest = 0

    def check(self, part: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.Parse(part, True)

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "table":
            self._row = self._widest = self._tallest = 0
        elif name == "row":  # .xlsx
            self._row, self._column = int(attributes.get("r", self._row + 1)), 0
        elif name == "c":
            self._column += 1
            if cell := _CELL_NAME.fullmatch(attributes.get("r", "")):
                letters = enumerate(reversed(cell[1].upper()))
                self._column = sum((ord(letter) - 64) * 26**place for place, letter in letters)
                self._row = int(cell[2])
        elif name == "table-row":  # .ods
            self._row += int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif name in ("table-cell", "covered-table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
        if name in ("v", "is") or "office:value-type" in attributes:
            self._widest = max(self._widest, self._column)
            self._tallest = max(self._tallest, self._row)
            if self._tallest > limits.MAX_TRACK_ROWS or self._widest * self._tallest > _MAX_CELLS:
                raise InputError(
                    f"a sheet has a value in row {self._row:,}, column {self._column:,}. The "
                    f"limits are {limits.MAX_TRACK_ROWS:,} rows and {_MAX_CELLS:,} cells"
                )


def is_project(text: str) -> bool:
    return text.lstrip().startswith("<") and "tracker.TrackerPanel" in text[:1000]


def project_table(text: str, units: Units) -> TrackTable:
    """A Tracker project's point masses, as Tracker would export them: a row for each mark."""
    if "<!DOCTYPE" in text:  # Tracker writes none, and its entities could expand without end
        raise InputError("this Tracker project has been altered. Save it again from Tracker")
    try:
        panel = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        line = error.position[0]
        raise InputError(f"line {line}: this Tracker project is damaged or cut short") from None
    placings = {
        frame: _numbers(data, _NO_SCALE)
        for frame, data in _frames(panel.find("property[@name='coords']/object")).items()
    } or {0: _NO_SCALE}
    changes = sorted(placings)
    unscaled = all(each["xscale"] == each["yscale"] == 1 for each in placings.values())
    unit = PIXELS if unscaled else unit_of(panel.findtext("property[@name='length_unit']", ""))
    if unit == "m" and units.length:  # Tracker says metres until someone changes the label
        unit = units.length

    masses = [
        (each.findtext("property[@name='name']", ""), marks)
        for each in panel.iterfind("property[@name='tracks']/property/object")
        if each.get("class", "").endswith(".PointMass") and (marks := _frames(each))
    ]
    if not masses:
        raise InputError("this Tracker project has no marks. Mark the coin as a point mass")
    headings = [Heading("t", Role.TIME, "ms"), Heading("frame", Role.FRAME)]
    headings += [
        Heading(axis.name.lower(), axis, unit, name)
        for name, _ in masses
        for axis in (Role.X, Role.Y)
    ]
    if len(headings) > limits.MAX_TRACK_COLUMNS:
        raise InputError(
            f"it has too many objects. The limit is {limits.MAX_TRACK_COLUMNS // 2 - 1}"
        )
    rows = []
    frames = sorted({frame for _, marks in masses for frame in marks})
    for frame, time in zip(frames, _frame_times(panel, frames, units), strict=True):
        placing = placings[changes[max(0, bisect_right(changes, frame) - 1)]]
        cells = [repr(time), str(frame)]
        for _, marks in masses:
            cells += _in_world(marks[frame], placing) if frame in marks else ["", ""]
        rows.append(TextRow(frame, cells))
    return TrackTable(headings, rows)


def _frame_times(panel: Element, frames: Sequence[int], units: Units) -> list[float]:
    """In ms: the film's own times, stretched to the clip's mean frame time as Tracker does."""
    control = panel.find("property[@name='clipcontrol']/object")
    mean = _numbers(control, {"delta_t": math.nan})["delta_t"]
    clip = panel.find("property[@name='videoclip']/object")
    listed = panel.find(".//property[@name='start_times']")
    if listed is None or units.fps is not None:
        if units.fps is None and mean > 0:
            _require_camera_rate(1000 / mean)
        return [frame * mean for frame in frames]
    starts = [number(each) for each in "".join(listed.itertext()).strip().strip("{}").split(",")]
    if len(starts) <= max(frames[-1], 1) or not all(a < b for a, b in pairwise(starts)):
        raise InputError(
            "the frame times in this Tracker project do not fit its marks. Save it again from "
            "Tracker, or give the frame rate with --fps"
        )
    steps = _numbers(clip, {"startframe": 0, "stepsize": 1, "stepcount": len(starts)})
    end = steps["startframe"] + steps["stepsize"] * (steps["stepcount"] - 1)
    first, last = int(max(0, steps["startframe"])), int(max(0, min(end, len(starts) - 1)))
    known = first < last and mean > 0
    stretch = mean * (last - first) / (starts[last] - starts[first]) if known else 1.0
    return [starts[frame] * stretch for frame in frames]


def _require_camera_rate(rate: float) -> None:
    if rate < _HIGH_SPEED and all(abs(rate / each - 1) > _RATE_SLACK for each in _CAMERA_RATES):
        raise InputError(
            f"this Tracker project holds only its film's mean rate, {rate:.4g} frames/s. No usual "
            "camera has that rate, so the frames are probably uneven. Save the project again "
            "with a current Tracker, export t, x and y from it, or give the rate during the "
            "slide with --fps N"
        )


def _frames(holder: Element | None) -> dict[int, Element]:
    slots = [] if holder is None else holder.findall("property[@name='framedata']/property")
    return {
        int(found[1]): data
        for slot in slots
        if (found := _FRAME.fullmatch(slot.get("name", "")))
        and (data := slot.find("object")) is not None
    }


def _numbers(holder: Element | None, defaults: dict[str, float]) -> dict[str, float]:
    given = {
        each.get("name"): number(each.text or "") for each in ([] if holder is None else holder)
    }
    return {
        name: given[name] if math.isfinite(given.get(name, math.nan)) else default
        for name, default in defaults.items()
    }


def _in_world(mark: Element, placing: dict[str, float]) -> list[str]:
    """Marks are kept in the picture's pixels, with y down."""
    if not placing["xscale"] or not placing["yscale"]:
        raise InputError("this Tracker project's scale is zero. Set it with a calibration stick")
    pixel = _numbers(mark, {"x": math.nan, "y": math.nan})
    right = (pixel["x"] - placing["xorigin"]) / placing["xscale"]
    up = (placing["yorigin"] - pixel["y"]) / placing["yscale"]
    cos, sin = math.cos(math.radians(placing["angle"])), math.sin(math.radians(placing["angle"]))
    return [repr(right * cos + up * sin), repr(up * cos - right * sin)]


def regressi_rows(text: str) -> list[TextRow]:
    """The names, the units and each page's values in a Regressi file; nothing in any other."""
    if not text.lstrip().startswith("EVARISTE REGRESSI"):
        return []
    lines = text.split("\n")
    rows = []
    read_to = 0
    for at, line in enumerate(lines, 1):
        if at > read_to and (section := _SECTION.fullmatch(line)):
            read_to = at + int(section[1])
            body = lines[at:read_to]
            if section[2] == "VALEUR":
                rows += [
                    TextRow(count, each.split("\t") if "\t" in each else each.split() or [""])
                    for count, each in enumerate(body, at + 1)
                ]
            elif body:
                rows.append(TextRow(at, body))
    if len(rows) > limits.MAX_TRACK_ROWS:
        raise InputError(f"it has too many rows. The limit is {limits.MAX_TRACK_ROWS:,}")
    return rows
