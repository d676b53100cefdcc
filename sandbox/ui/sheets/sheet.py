"""What every sheet has: a card in the middle of the window, a title and a way out."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from sandbox.ui.draw.rect import Rect, Stack
from sandbox.ui.widgets.buttons import button
from sandbox.ui.widgets.cards import card
from sandbox.ui.widgets.form import Form

if TYPE_CHECKING:
    from sandbox.ui.app import App


class Sheet(ABC):
    """Controls are named "sheet.…", so that they never share a name with the screen's."""

    size: tuple[float, float]
    first_focus: str | None = None

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def draw_body(self, form: Form, rows: Stack) -> None: ...

    def close(self) -> None:
        self.app.open(None)

    def draw(self, form: Form) -> None:
        rect = Rect.around(self.app.area.centre, *self.size)
        card(form, "sheet", rect)
        rows = Stack(rect.inset(28, 22))
        title, corner = rows.top(38, 14).split(-38)
        form.text(title, self.title, 26, style="title")
        self.draw_body(form, rows)
        button(form, "sheet.close", corner, "", self.close, icon="close", tone="quiet")
