"""The table, shown while the compiled code is made ready."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sandbox.art.palette import MUTED
from sandbox.model.position import Position
from sandbox.ui.draw.rect import Stack
from sandbox.ui.screens.screen import Screen
from sandbox.ui.sheets.help import HelpSheet
from sandbox.ui.widgets.buttons import button
from sandbox.ui.widgets.form import Form

if TYPE_CHECKING:
    from sandbox.ui.app import App


class WaitingScreen(Screen):
    """`make` gives the screen that takes over."""

    def __init__(self, app: "App", position: Position, make: Callable[[], Screen]) -> None:
        self._position, self.make = position, make
        super().__init__(app)

    @property
    def position(self) -> Position:
        return self._position

    def draw_panel(self, form: Form, rows: Stack) -> None:
        app = self.app
        self.draw_header(form, rows, app.say("start.title"))
        form.text(rows.top(34), app.say("waiting.title"), 17, style="bold")
        form.text(rows.top(100), app.say("waiting.text"), 14, MUTED, wrap=True)
        rules = app.say("waiting.rules")
        button(form, "rules", rows.top(42), rules, lambda: app.open(HelpSheet(app)), icon="learn")
