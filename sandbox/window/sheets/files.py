"""Choosing a file by browsing folders."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from sandbox.art.palette import AMBER, CREAM, MUTED
from sandbox.files.words import printable
from sandbox.window.layout import Stack
from sandbox.window.sheets.sheet import Sheet
from sandbox.window.widgets import Form, button, pager, plate

_FILE_COLUMNS, _FILE_ROWS = 2, 8
_LONGEST_NAME, _LONGEST_PATH = 34, 70  # characters


def _shortened(text: str, most: int) -> str:
    """Without its middle: phones' names differ at the end."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 3]}…{text[-2 * most // 3 + 1 :]}"


def _places() -> dict[str, Path]:
    places = {
        "home": Path.home(),
        "desktop": platformdirs.user_desktop_path(),
        "downloads": platformdirs.user_downloads_path(),
        "pictures": platformdirs.user_pictures_path(),
        "videos": platformdirs.user_videos_path(),
    }
    return {name: path for name, path in places.items() if path.is_dir()}


class FileSheet(Sheet):
    """It lists the `wanted` files, the newest first, and then the folders.

    `title` and `tip` are phrases' keys. With no `folder` it starts in the downloads.
    """

    size = (720, 620)

    def __init__(
        self,
        title: str,
        tip: str,
        wanted: Callable[[Path], bool],
        choose: Callable[[Path], object],
        folder: Path | None = None,
    ) -> None:
        self.title, self._tip, self._wanted, self._choose = title, tip, wanted, choose
        self._places = _places()
        self._enter(folder or self._places.get("downloads") or Path.cwd())

    def _enter(self, folder: Path) -> None:
        files: list[tuple[float, Path]] = []
        folders = []
        self._folder, self._page, self._readable = folder.absolute(), 0, False
        with suppress(OSError):
            for path in self._folder.iterdir():
                with suppress(OSError):  # a broken link, or a file that has just gone
                    if path.name.startswith("."):
                        continue
                    if path.is_dir():
                        folders.append(path)
                    elif path.is_file() and self._wanted(path):
                        files.append((-path.stat().st_mtime, path))
            self._readable = True
        self._entries = [(path, False) for _, path in sorted(files)]
        self._entries += [(path, True) for path in sorted(folders, key=lambda p: p.name.casefold())]

    def _pick(self, path: Path) -> None:
        self.close()
        self._choose(path)

    def draw_body(self, form: Form, rows: Stack) -> None:
        say, folder = form.say, self._folder
        for (name, path), cell in zip(self._places.items(), rows.top(34).columns(5), strict=False):
            enter, label = partial(self._enter, path), say(f"files.{name}")
            button(
                form,
                f"sheet.{name}",
                cell,
                label,
                enter,
                tone="chosen" if path == folder else "plain",
            )
        up, where = rows.top(34, 12).split(44, 12)
        climb = partial(self._enter, folder.parent) if folder.parent != folder else None
        button(form, "sheet.up", up, "", climb, icon="previous", tip=say("files.up"))
        form.text(where, _shortened(str(folder), _LONGEST_PATH), 13, MUTED)
        tip, corner = rows.bottom(40, 12).split(-140, 12)
        form.text(tip, say(self._tip), 13, MUTED, wrap=True, middle=True)
        if not self._entries:
            words = say("files.none" if self._readable else "files.unreadable")
            form.text(rows.rest, words, 15, MUTED, align="centre")
        cells = rows.rest.grid(_FILE_COLUMNS, _FILE_ROWS, 8)
        shown = self._entries[self._page * len(cells) :]
        for (path, is_folder), cell in zip(shown, cells, strict=False):
            action = partial(self._enter if is_folder else self._pick, path)
            plate(form, f"sheet.file.{path.name}", cell, action)
            named, mark = cell.inset(12, 0).split(-16)
            form.text(
                named, _shortened(path.name, _LONGEST_NAME), 14, AMBER if is_folder else CREAM
            )
            if is_folder:
                form.icon(mark.centre, "next", AMBER, 14)
        pages = math.ceil(len(self._entries) / len(cells))
        pager(form, corner, self._page, pages, partial(setattr, self, "_page"))
