"""Looking at an earlier position of a game that goes on meanwhile."""

from sandbox.art.palette import AMBER
from sandbox.files.language import Language
from sandbox.presenters.game import TablePhase
from sandbox.presenters.marks import ContactMarks
from sandbox.presenters.remarks import Remark, move_numbers, moves_played, turn_remark
from sandbox.window.game.controller import GameController
from sandbox.window.layout import Rect
from sandbox.window.panels.move_list import MoveList
from sandbox.window.table.marks import Marker
from sandbox.window.table.playback import draw_still
from sandbox.window.widgets import Control, Form, button, card


class LookBack:
    """The game's move list, and the position that was chosen in it."""

    def __init__(self, play: GameController) -> None:
        self._play, self._game = play, play.game
        self._list = MoveList(play.game, self.go_to)
        self._contacts = ContactMarks()
        self._shown: int | None = None
        self._turns_then = 0  # the game's length when that was chosen

    @property
    def shown(self) -> int | None:
        """How many turns had been played in the position on show. None for the present.

        An undo, a hint or a repeated shot is about the present, and so returns to it.
        """
        if self._shown is not None:
            undone = len(self._game.turns) < self._turns_then
            hinting = self._play.hints.search.running or self._play.hints.shown
            if undone or hinting or self._play.phase is TablePhase.REHEARSING:
                self.close()
        return self._shown

    def go_to(self, played: int) -> None:
        states, view = self._game.states, self._play.view
        if played >= len(states) - 1:
            self.close()
            return
        self._play.hints.clear()
        self._shown, self._turns_then = max(0, played), len(states) - 1
        if view.camera.automatic:
            view.camera.frame(*(state.position for state in states))

    def close(self) -> None:
        if self._shown is not None and self._play.view.camera.automatic:
            self._play.view.frame()
        self._shown = None

    def key(self, key: str) -> bool:
        """Whether the key was used up. One that plays on returns to the present first."""
        shown, play = self.shown, self._play
        if key == "home" and not (play.finger.run or play.finger.aim):
            self.go_to(0)
        elif shown is None:
            return False
        elif key in ("left", "up", "right", "down"):
            self.go_to(shown + (-1 if key in ("left", "up") else 1))
        elif not play.view.key(key):
            self.close()
            return key in ("escape", "enter", "space", "end", "f")
        return True

    def remark(self, say: Language) -> Remark | None:
        if (shown := self.shown) is None:
            return None
        if not shown:
            return Remark(say("replay.opening"), say("past.opening"))
        return turn_remark(say, self._game, shown - 1)

    def draw_list(self, form: Form, rect: Rect) -> None:
        shown = self.shown
        self._list.draw(form, rect, len(self._game.turns) if shown is None else shown)

    def draw_table(self, marker: Marker, shown: int) -> None:
        draw_still(marker, self._game, shown, self._contacts)

    def draw_banner(self, form: Form, area: Rect, shown: int) -> None:
        """It covers the table, so that a click there returns to the game and moves no coin."""
        zoom = self._play.view.camera.zoom
        form.add("past", Control(area, self.close, scroll=zoom, takes_keys=False))
        form.layer.box(area, AMBER, stroke=4)
        rect = Rect.around((area.centre[0], area.y + 42), 600, 56)
        card(form, "banner", rect)
        words, back = rect.inset(10).split(-210, 8)
        form.text(words.inset(10, 0), self._title(form.say, shown), 17, AMBER, style="bold")
        button(form, "past.back", back, form.say("past.back"), self.close, tone="main")

    def _title(self, say: Language, shown: int) -> str:
        rules, turns = self._game.state.rules, self._game.turns
        if not shown:
            return say("past.start")
        number = move_numbers(rules, turns)[shown - 1]
        return say(
            "past.move" if number else "past.retried", n=number, total=moves_played(rules, turns)
        )
