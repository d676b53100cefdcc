"""What every sheet has, and those that ask for one thing: an entry, a yes, a name or a file."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs

from sandbox.art.palette import AMBER, CREAM, MUTED
from sandbox.files.words import printable
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Action, Form, button, card, field, pager, plate


class Sheet(ABC):
    """Controls are named "sheet.…", so that they never share a name with the screen's.

    `title` is a phrase's key. Whoever opens the sheet gives it `close`.
    """

    title: str
    close: Action
    size: tuple[float, float]
    first_focus: str | None = None

    @abstractmethod
    def draw_body(self, form: Form, rows: Stack) -> None: ...

    @property
    def busy(self) -> bool:
        """Whether it will change with no input and no work in a thread."""
        return False

    def update(self, seconds: float) -> bool:
        """Let time pass, and return whether what it shows has changed since the last call."""
        return False

    def leave(self) -> None:  # noqa: B027 (most sheets have no work to stop)
        """It is no longer shown."""

    def draw(self, form: Form, area: Rect) -> None:
        rect = Rect.around(area.centre, *self.size)
        card(form, "sheet", rect)
        rows = Stack(rect.inset(28, 22))
        title, corner = rows.top(38, 14).split(-38)
        form.text(title, form.say(self.title), 26, style="title")
        self.draw_body(form, rows)
        button(form, "sheet.close", corner, "", self.close, icon="close", tone="quiet")


_LIST_COLUMNS, _LIST_ROWS = 2, 9


class ListSheet(Sheet):
    """Each entry is (name, note, action). `tip` is a phrase's key."""

    size = (680, 590)

    def __init__(self, title: str, entries: Sequence[tuple[str, str, Action]], tip: str) -> None:
        self.title, self._entries, self._tip = title, entries, tip
        self._page = 0

    def _choose(self, action: Action) -> None:
        self.close()
        action()

    def draw_body(self, form: Form, rows: Stack) -> None:
        tip, corner = rows.bottom(40, 12).split(-140, 12)
        form.text(tip, form.say(self._tip), 13, MUTED, wrap=True, middle=True)
        cells = rows.rest.grid(_LIST_COLUMNS, _LIST_ROWS, 8)
        first = self._page * len(cells)
        for number, cell in enumerate(cells[: len(self._entries) - first], first):
            name, note, action = self._entries[number]
            plate(form, f"sheet.entry.{number}", cell, partial(self._choose, action))
            named, noted = cell.inset(14, 0).split(-60)
            form.text(named, name, 14)
            form.text(noted, note, 12, MUTED, align="right")
        pages = math.ceil(len(self._entries) / len(cells))
        pager(form, corner, self._page, pages, partial(setattr, self, "_page"))


class ConfirmSheet(Sheet):
    """The button that says yes bears the title. Enter alone is a no."""

    size = (520, 216)
    first_focus = "sheet.cancel"

    def __init__(self, title: str, question: str, action: Action) -> None:
        self.title, self._question, self._action = title, question, action

    def _confirm(self) -> None:
        self.close()
        self._action()

    def draw_body(self, form: Form, rows: Stack) -> None:
        cancel, confirm = rows.bottom(42).columns(2, 12)
        form.text(rows.rest, self._question, 15, wrap=True)
        button(form, "sheet.cancel", cancel, form.say("sheet.cancel"), self.close)
        button(form, "sheet.confirm", confirm, form.say(self.title), self._confirm, tone="main")


class NameSheet(Sheet):
    size = (480, 208)
    first_focus = "sheet.name"

    def __init__(self, title: str, save: Callable[[str], object]) -> None:
        self.title, self._save = title, save
        self._name = ""

    def _finish(self) -> None:
        self._save(self._name.strip())
        self.close()

    def draw_body(self, form: Form, rows: Stack) -> None:
        finish = self._finish if self._name.strip() else None
        rename = partial(setattr, self, "_name")
        field(form, "sheet.name", rows.top(44, 22), self._name, rename, finish)
        save = rows.top(42).split(-160)[1]
        button(form, "sheet.save", save, form.say("sheet.save"), finish, tone="main")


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
