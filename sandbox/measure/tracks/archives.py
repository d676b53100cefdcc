"""Track files that are zip archives: workbooks (.xlsx, .ods) and zipped Tracker projects (.trz)."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.parsers import expat

from sandbox.measure.tracks.cells import TextRow
from sandbox.model import limits
from sandbox.model.errors import InputError

_MAX_UNPACKED = 100_000_000  # bytes
_MAX_CELLS = 5_000_000  # from A1 to the last row and column, all of which the library holds
_CELL_NAME = re.compile(r"([A-Za-z]{1,3})(\d{1,9})")
_DAMAGED = "it is damaged or cut short. Save it again"
_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError, OSError)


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
