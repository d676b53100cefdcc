"""Printing for people and for scripts. No text here is ever read as markup."""

import errno
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from sandbox.files.words import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.text import Text

# Stand-ins for a console that has only ASCII or a Windows code page.
_PLAINER = {"×": "x", "−": "-", "±": "+/-", "·": "-", "’": "'", "“": '"', "”": '"', "…": "..."}
_PLAINER |= {"●": "#", "○": "o"}
_PIPE_WIDTH = 160  # columns: a file or a pipe has no edge to wrap at
_open_bars: list["Progress"] = []


def print_json(data: Any) -> None:
    """One line, in ASCII so that every console and script reads it alike."""
    print(json.dumps(data, allow_nan=False), flush=True)


def say(text: str = "", style: str = "") -> None:
    console = _console(stderr=False)
    console.print(_text(text, console, style), soft_wrap=True)


def say_in_styles(parts: Iterable[tuple[str, str]]) -> None:
    """One line, of texts that each have a style."""
    console = _console(stderr=False)
    console.print(*(_text(text, console, style) for text, style in parts), sep="", soft_wrap=True)


def warn(text: str, style: str = "yellow") -> None:
    """Say it on standard error, if anyone is there."""
    console = _console(stderr=True)
    with suppress(OSError):
        console.print(_text(text, console, style), soft_wrap=True)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Columns that hold only numbers are set to the right."""
    from rich import box
    from rich.table import Table

    console = _console(stderr=False)
    cells = [[str(cell) for cell in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        numbers = all(_is_number(row[index]) for row in cells)
        table.add_column(
            _text(header, console), justify="right" if numbers else "left", overflow="fold"
        )
    for row in cells:
        table.add_row(*(_text(cell, console) for cell in row))
    if title:
        say(title, "bold")
    console.print(table)


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[..., None]]:
    """A bar on standard error if that is a terminal. Yields `advance(steps=1)`.

    A bar that is opened within another is shown under it.
    """
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda steps=1: None
        return
    with nullcontext(_open_bars[0]) if _open_bars else _bars(timed=bool(total)) as bars:
        task = bars.add_task(printable(label), total=total)
        _open_bars.append(bars)
        try:
            yield partial(bars.advance, task)
        finally:
            _open_bars.pop()
            if _open_bars:
                bars.remove_task(task)


@contextmanager
def percent_progress(label: str) -> Iterator[Callable[[float], None]]:
    """The same bar, for work that reports the share done, from 0 to 1. Yields `show(share)`."""
    shown = 0

    def show(share: float) -> None:
        nonlocal shown
        advance(round(100 * share) - shown)
        shown = round(100 * share)

    with progress(label, 100) as advance:
        yield show


def _bars(*, timed: bool) -> "Progress":
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn() if timed else bars.TimeElapsedColumn(),
    )
    # On a shared terminal, what is printed meanwhile must go above the bar.
    shared = sys.stdout is not None and sys.stdout.isatty()
    console = _console(stderr=True)
    return bars.Progress(*columns, console=console, transient=True, redirect_stdout=shared)


def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    class PlainConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError(errno.EPIPE, "the reader has gone")

    console = PlainConsole(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    return console


def _text(text: str, console: "Console", style: str = "") -> "Text":
    from rich.text import Text

    text = "\n".join(printable(line) for line in text.split("\n"))
    if not console.encoding.startswith("utf"):
        text = text.translate(str.maketrans(_PLAINER))
        text = text.encode(console.encoding, "backslashreplace").decode(console.encoding)
    return Text(text, style)


def _is_number(cell: str) -> bool:
    return cell.lstrip("-+").rstrip("%").replace(",", "").replace(".", "", 1).isdecimal()
