"""The review of a game whose winner a rule changed, begun at the ending that shows it."""

from sandbox.art.palette import AMBER
from sandbox.model.record import Record
from sandbox.window.layout import Rect
from sandbox.window.routes import Routes
from sandbox.window.screens.review import ReviewScreen
from sandbox.window.services import Services
from sandbox.window.widgets import Action, Form, button, ending_banner


class ExampleScreen(ReviewScreen):
    """The ending starts after so many `moves`. `back` returns to the verdict."""

    def __init__(
        self, services: Services, go: Routes, record: Record, moves: int, back: Action
    ) -> None:
        super().__init__(services, go, record)
        self._ending, self._back = moves, back
        self._play_ending()

    def _play_ending(self) -> None:
        self.source.go_to(self._ending)
        self.source.play_or_pause()

    def key(self, key: str) -> bool:
        if key == "escape" and "leave_line" not in self.source.allowed:
            self._back()
            return True
        return super().key(key)

    def draw_over(self, form: Form, area: Rect) -> None:
        if self._shown.on_line:
            super().draw_over(form, area)
            return
        self.view.draw_controls(form)
        say, (words, buttons) = form.say, ending_banner(form, area)
        note = say("verdict.example", n=self._ending + 1)
        form.text(words, note, 13, AMBER, wrap=True, middle=True)
        again, back = buttons.columns(2)
        button(form, "example.again", again, say("rule_test.again"), self._play_ending)
        button(form, "example.back", back, say("verdict.title"), self._back, tone="main")
