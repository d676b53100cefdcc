"""The start screen."""

from functools import partial

from sandbox.art.palette import AMBER, CREAM, INK, MUTED
from sandbox.files.courses import FLICK_GAME_LESSON
from sandbox.files.records import load_record
from sandbox.files.saves import saved_games
from sandbox.files.scenes import load_scene
from sandbox.model.options import MovesBy
from sandbox.presenters.table import TablePresenter
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.forms import SettingsSheet
from sandbox.window.sheets.galleries import GamesSheet
from sandbox.window.sheets.help import HelpSheet
from sandbox.window.widgets import DISABLED, Action, Form, button, plate

_SIGHT = (-78.0, -70.0, 72.0, 55.0)  # mm: the coins, with room above for the title
_DUSK = (22, 11, 5)
_GAP = 6


class StartScreen(Screen):
    def __init__(self, services: Services, go: Routes) -> None:
        position = load_scene("title").position()
        super().__init__(services, go, TablePresenter(lambda: position), lambda c: c.show(_SIGHT))
        self._games = saved_games()
        self._unfinished = False
        with services.reporting():
            self._unfinished = bool(self._games) and not load_record(self._games[0]).over
        begun = self._games or services.settings.solved
        self.suggested = "continue" if self._unfinished else "computer" if begun else "learn"

    def key(self, key: str) -> bool:
        return False

    def _learn(self) -> None:
        if self.services.settings.solved:
            self.go.list_course("lessons")
        else:
            self.go.lesson_or_puzzle("lessons/join")

    def _list_games(self) -> None:
        go, painter = self.go, self.services.painter
        go.open(GamesSheet(saved_games(), painter, go.layout.scale, go.open_file, go.resume))

    def draw_table(self, marker: Marker, form: Form) -> None:
        width = self.go.layout.table.width
        form.layer.box(Rect(-200, -200, width + 400, 360), _DUSK, 0.8, blur=150)
        super().draw_table(marker, form)

    def draw_over(self, form: Form, area: Rect) -> None:
        say = form.say
        rows = Stack(area.inset(48, 30))
        form.text(rows.top(80, 0), say("start.title"), 58, style="title")
        form.text(rows.top(28), say("start.motto"), 18, AMBER)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, go = form.say, self.go
        footer = rows.bottom(38).columns(2)
        (invite, photo), games = rows.bottom(38).columns(2), rows.bottom(38, 10)
        resume = partial(go.resume, self._games[0]) if self._unfinished else None
        entries: dict[str, tuple[str, Action | None]] = {
            "continue": ("play", resume),
            "learn": ("learn", self._learn),
            "computer": ("computer", go.face_the_computer),
            "friend": ("friend", go.face_a_friend),
            "flick_game": ("flick", partial(go.face_the_computer, MovesBy.FLICK)),
            "puzzles": ("puzzle", partial(go.list_course, "puzzles")),
            "challenges": ("aim", go.list_challenges),
            "sandbox": ("sandbox", go.free_play),
            "workshop": ("flip", go.workshop),
        }
        step = min(88, rows.rest.height / len(entries))
        menu = Stack(Rect.around(rows.rest.centre, rows.rest.width, step * len(entries)))
        for name, (icon, action) in entries.items():
            row = menu.top(step - _GAP, _GAP)
            if name == "flick_game":
                row, side = row.split(-52, _GAP)
                learn, tip = partial(go.lesson_or_puzzle, FLICK_GAME_LESSON), "start.flick_lesson"
                button(form, "flick_lesson", side, "", learn, icon="learn", tip=say(tip))
            self._draw_entry(form, row, name, icon, action)
        review = self._list_games if self._games else None
        button(form, "games", games, say("start.games"), review)
        button(form, "invite", invite, say("invite.title"), go.invite)
        button(form, "photo", photo, say("photo.title"), go.photo)
        help_label, settings = say("start.help"), say("start.settings")
        button(form, "help", footer[0], help_label, lambda: go.open(HelpSheet()))
        button(form, "settings", footer[1], settings, lambda: go.open(SettingsSheet(self.services)))

    def _draw_entry(
        self, form: Form, rect: Rect, name: str, icon: str, action: Action | None
    ) -> None:
        say, main = form.say, name == self.suggested
        alpha = 1.0 if action else DISABLED
        plate(form, name, rect, action, "main" if main else "plain")
        mark, words = rect.inset(12, 8).split(32, 10)
        form.icon(mark.centre, icon, INK if main else AMBER, 26, alpha)
        lines = Stack(words)
        title, note = say(f"start.{name}"), say(f"start.{name}_note")
        lines.top((words.height - 46) / 2, 0)
        form.text(lines.top(26, 0), title, 16, INK if main else CREAM, style="bold", alpha=alpha)
        form.text(lines.top(20), note, 12, INK if main else MUTED, alpha=alpha)
