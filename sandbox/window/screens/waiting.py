"""The table, shown while the compiled code is made ready."""

from functools import partial

from sandbox.art.palette import MUTED
from sandbox.model.position import Position
from sandbox.presenters.table import TablePresenter
from sandbox.window.layout import Stack
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.help import HelpSheet
from sandbox.window.widgets import Form, button


class WaitingScreen(Screen):
    title = "start.title"

    def __init__(self, services: Services, go: Routes, position: Position) -> None:
        super().__init__(services, go, TablePresenter(lambda: position))

    def draw_panel(self, form: Form, rows: Stack) -> None:
        form.text(rows.top(34), form.say("waiting.title"), 17, style="bold")
        form.text(rows.top(100), form.say("waiting.text"), 14, MUTED, wrap=True)
        rules, show = form.say("waiting.rules"), partial(self.go.open, HelpSheet())
        button(form, "rules", rows.top(42), rules, show, icon="learn")
