"""What every sheet has, and those that ask for one thing: an entry, a yes, a name or a file."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial

from sandbox.art.palette import MUTED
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

    def has_changed(self) -> bool:
        """Whether work in a thread has changed what it shows, since it was last asked."""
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


_COLUMNS, _ROWS = 2, 9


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
        cells = rows.rest.grid(_COLUMNS, _ROWS, 8)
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
