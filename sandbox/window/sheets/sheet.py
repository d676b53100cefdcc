"""What every sheet has: a card in the middle of the window, a title and a way out."""

from abc import ABC, abstractmethod

from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Action, Form, button, card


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
