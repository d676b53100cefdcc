"""Splitting a table's text into cells, and reading numbers as any country writes them."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.numbers import (
    LONGEST_NUMBER,
    digits_value,
    plain_signs,
    split_unit,
    thousands_mark,
)
from sandbox.model.phrase import counted
from sandbox.model.trace import Floats

_DELIMITERS = ("\t", ";", "|", ",", " ")
_SAMPLE_LINES = 150  # from each end of the file
_SAMPLE_WIDTH = 2_000  # characters
HUGE = 1e100  # sums of such numbers still do not overflow
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)", re.ASCII)
_ACCOUNTING = re.compile(r"\(([\d.,]+)\)|([\d.,]+)-")  # negatives, as (1.5) or 1.5-
_CELL_UNITS = ("mm", "cm", "m", "ms", "s")
# Tracker writes 1,25E0 even between commas, and the exponent shows where each number ends.
_COMMA_EXPONENT = re.compile(r"(?<![^,])([-−]?\d),(\d\d+E[-−+]?\d+)(?![^,])")
_BLANKS = frozenset(["", "-", "--", "?", "nan", "na", "n/a", "#n/a", "null", "none", "\\n"])


@dataclass(frozen=True, slots=True)
class TextRow:
    line: int
    cells: list[str]


def split_rows(text: str, notes: list[str]) -> list[TextRow]:
    """The rows that hold anything, split at the delimiter that yields the most numbers."""
    lines = text.split("\n")
    filled = [line for line in lines if line.strip()]
    if len(filled) > limits.MAX_TRACK_ROWS:
        raise InputError(
            f"it has too many rows. The limit is {limits.MAX_TRACK_ROWS:,}: keep only the slides"
        )
    sample = [line[:_SAMPLE_WIDTH] for line in filled[:_SAMPLE_LINES] + filled[-_SAMPLE_LINES:]]
    delimiter = _best_delimiter(sample)
    exact = delimiter == " " and _has_single_spaces(sample)
    rows = []
    for count, line in enumerate(lines, 1):
        if line.strip(delimiter + ' "'):
            if len(line) > limits.MAX_TRACK_LINE:
                raise InputError(
                    f"line {count} is too long. The limit is {limits.MAX_TRACK_LINE:,} characters"
                )
            rows.append(TextRow(count, _between_spaces(line) if exact else _cells(line, delimiter)))
    return _without_short_rows(rows, notes) if delimiter == " " and not exact else rows


def _has_single_spaces(sample: Sequence[str]) -> bool:
    """Whether one space parts the cells, so that two in a row stand round an empty one."""
    tallies = [(count_numbers(line.split()), line) for line in sample]
    most = max(count for count, _ in tallies)
    if any(line.rstrip() != " ".join(line.split()) for count, line in tallies if count == most):
        return False
    short = [line for count, line in tallies if 1 < count == len(line.split()) < most]
    return any("  " in line for line in short)


def _between_spaces(line: str) -> list[str]:
    cells = line.split(" ")
    if count_numbers(cells) > 1 or not line.startswith(" "):
        return cells if count_numbers(cells) else _cells(line, " ")
    # A row of objects' names, which may have spaces of their own.
    runs = ((filled, list(run)) for filled, run in groupby(cells, key=bool))
    return [cell for filled, run in runs for cell in ([" ".join(run)] if filled else run)]


def _without_short_rows(rows: list[TextRow], notes: list[str]) -> list[TextRow]:
    """Runs of spaces hide which cells are empty, so a short row keeps only its first number."""
    widths = [len(row.cells) if row.cells[0][-1:].isdigit() else 0 for row in rows]
    width = max((each for each, count in Counter(widths).items() if count > 2), default=0)
    short = {
        row.line
        for row, each in zip(rows, widths, strict=True)
        if 1 < each < width and count_numbers(row.cells) == each
    }
    if short:
        notes.append(
            f"it skipped {counted(len(short), 'row')} with too few numbers, the first on line "
            f"{min(short)}: spaces do not show which cells are empty. Tabs or commas would"
        )
    blanks = [""] * (width - 1)
    return [TextRow(r.line, r.cells[:1] + blanks) if r.line in short else r for r in rows]


def number(cell: str) -> float:
    """The cell's number, or NaN. A lone comma or point is the decimal mark."""
    if len(cell) > LONGEST_NUMBER:
        return math.nan
    if not math.isnan(plain := digits_value(cell)):  # most cells need no tidying
        return plain
    text = _tidy(cell)
    if unit_in_cell(text):
        text = split_unit(text)[0]
    if negative := _ACCOUNTING.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    if clock := _CLOCK.fullmatch(text):
        hours, minutes, seconds = map(digits_value, clock.groups("0"))
        return 3600 * hours + 60 * minutes + seconds
    return digits_value(text)


def count_numbers(cells: Iterable[str]) -> int:
    return sum(not math.isnan(number(cell)) for cell in cells)


def is_blank(cell: str) -> bool:
    return _tidy(cell).lower() in _BLANKS


def unit_in_cell(cell: str) -> str:
    """The unit of a cell like "12.5 cm", else nothing."""
    if not cell.rstrip("\"' ")[-1:].isdigit():
        _, unit = split_unit(_tidy(cell[:LONGEST_NUMBER]))
        if unit in _CELL_UNITS:
            return unit
    return ""


def column(rows: Sequence[TextRow], index: int) -> list[str]:
    return [row.cells[index] if index < len(row.cells) else "" for row in rows]


def numbers(rows: Sequence[TextRow], index: int) -> Floats:
    """A column's numbers, with NaN for each cell that holds none."""
    cells = column(rows, index)
    joined = "\n".join(cells)
    if "," in joined and "." in joined:
        cells = _without_thousands(cells, rows)
    try:
        found = np.array([float(cell.replace(",", ".") or "nan") for cell in cells])
    except ValueError:
        known = {cell: number(cell) for cell in set(cells)}
        found = np.array([known[cell] for cell in cells])
    return np.where(np.isfinite(found), found, np.nan)


def _without_thousands(cells: list[str], rows: Sequence[TextRow]) -> list[str]:
    """In a column with both marks, 1,234 is a thousand if another cell shows the comma so used."""
    for cell in cells:
        if "," in cell and "." in cell and not math.isnan(number(cell)):
            mark = min(",.", key=cell.index)
            return [each.replace(mark, "") if _is_grouped(each, mark) else each for each in cells]
    rare = min(",.", key=lambda mark: sum(mark in cell for cell in cells))
    marked = [(cell, row) for cell, row in zip(cells, rows, strict=True) if rare in cell]
    if all(_is_grouped(cell, rare) for cell, _ in marked):
        cell, row = marked[0]
        raise InputError(
            f'line {row.line}: the "{rare}" in {cell.strip()} may mark thousands or decimals, '
            "since its column has both marks. Save the file with no thousands separators"
        )
    return cells


def _is_grouped(cell: str, mark: str) -> bool:
    return thousands_mark(_tidy(cell[:LONGEST_NUMBER])) == mark


def _tidy(cell: str) -> str:
    # Spreadsheets keep a number as text with '1.5 or ="1.5".
    return plain_signs(cell).lstrip("'=").strip("\"'").strip()


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = " ".join(line.split())
    if delimiter == "," and "E" in line and "." not in line:
        line = _COMMA_EXPONENT.sub(r"\1.\2", line)
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return line.split(delimiter)


def _best_delimiter(sample: Sequence[str]) -> str:
    """A comma also splits decimal commas into numbers, but leaves scraps that are none."""
    rows, shares = {}, {}
    for delimiter in _DELIMITERS:
        split = [_cells(line, delimiter) for line in sample]
        tallies = [(count_numbers(cells), cells) for cells in split if len(cells) > 1]
        tallies = [(count, cells) for count, cells in tallies if count > 1]
        rows[delimiter] = len(tallies)
        filled = sum(not is_blank(cell) for _, cells in tallies for cell in cells)
        shares[delimiter] = sum(count for count, _ in tallies) / max(1, filled)
    likely = [each for each in _DELIMITERS if 2 * rows[each] >= max(rows.values()) > 0]
    # Tabs, semicolons and bars never stand inside a number, so they need no such proof.
    for delimiter in likely:
        if delimiter not in ", ":
            return delimiter
    if likely:
        return max(likely, key=shares.__getitem__)
    return max(_DELIMITERS[:-1], key=lambda each: sum(each in line for line in sample))
