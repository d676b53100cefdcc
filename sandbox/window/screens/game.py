"""A refereed game, lesson or puzzle: a controller with its match, view and finger, and a panel."""

from sandbox.art.palette import AMBER, PLAYERS
from sandbox.presenters.card import doing
from sandbox.presenters.game import TablePhase
from sandbox.presenters.game_marks import GameMarks
from sandbox.presenters.keyboard import take_key
from sandbox.presenters.remarks import seat_name
from sandbox.window.game.controller import GameController
from sandbox.window.game.course import CoursePanel
from sandbox.window.game.panel import MatchPanel
from sandbox.window.game.toss import draw_toss
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.seats import clock_face, until_clock_changes
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.table.marks import Marker
from sandbox.window.widgets import Form, button_row, ending_banner, pill


class GameScreen(Screen):
    """A panel's `ending` is the result in words, and what may come next. Enter takes the first."""

    def __init__(
        self,
        services: Services,
        go: Routes,
        play: GameController,
        panel: MatchPanel | CoursePanel,
    ) -> None:
        super().__init__(services, go, play.view, play.finger)
        self.play, self.title, self._panel, self._marks = play, panel.title, panel, GameMarks(play)
        self.rules, self.look_back = play.game.state.rules, panel.look_back
        self.tunable = isinstance(panel, MatchPanel)  # a lesson or a puzzle keeps its surface
        self._clock_face = ""

    def watch_clock(self, *, covered: bool) -> bool:
        """A person's time runs only while they can see the table and use it."""
        play, clock = self.play, self.play.match.clock
        theirs = play.phase in (TablePhase.AT_REST, TablePhase.SLIDING, TablePhase.REHEARSING)
        (clock.start if theirs and not covered else clock.pause)()
        if not play.ended and clock.left(play.game.to_move) == 0:
            play.forfeit(play.match.check_clock)
            return True
        shown, self._clock_face = self._clock_face, self._face()
        return shown != self._clock_face

    def _face(self) -> str:
        left = self.play.match.clock.left(self.play.game.to_move)
        return "" if left is None else clock_face(self.services.say, left)

    @property
    def wakes_in(self) -> float | None:
        clock = self.play.match.clock
        left = None if clock.running is None else clock.left(clock.running)
        return None if left is None else until_clock_changes(left)

    def close(self) -> None:
        self._panel.close()
        self.play.close()

    def key(self, key: str) -> bool:
        if self.look_back.key(key):
            pass
        elif key == "a":
            self.services.toggle("show_landings")
        elif key == "h" and not self.play.match.conditions.hints:
            self.services.tell("play.no_hints")
        elif key == "n":
            self._panel.new_game()
        elif key == "enter" and self.play.ended and not self.view.animation:
            next(iter(self._panel.ending(self.services.say)[1].values()))()
        else:
            return take_key(self.play, key) or super().key(key)
        return True

    def draw_panel(self, form: Form, rows: Stack) -> None:
        self._panel.draw(form, rows)

    def draw_table(self, marker: Marker, form: Form) -> None:
        if (shown := self.look_back.shown) is not None:
            self.look_back.draw_table(marker, shown)
            return
        if self._panel.draw_table(marker):
            return
        finger = self.play.finger
        if self.play.phase is TablePhase.TOSSING:  # the marks would tell how the coin will fall
            marker.coins(finger.poses())
            return
        finger.draw_ghost(marker)
        marker.draw(self._marks.under())
        marker.coins(poses := finger.poses())
        marker.draw(self._marks.over(poses, landings=self.services.settings.show_landings))
        finger.draw(marker, form)

    def draw_over(self, form: Form, area: Rect) -> None:
        if (shown := self.look_back.shown) is not None:
            self.look_back.draw_banner(form, area, shown)
        super().draw_over(form, area)
        if shown is not None:
            return
        play, game, animation = self.play, self.play.game, self.view.animation
        if animation and play.phase is TablePhase.TOSS:
            coin = max(game.position.coins, key=lambda coin: coin.value)
            draw_toss(form, area, game.players, game.to_move, coin, animation.age)
        elif play.ended and not animation:
            self._draw_ending(form, area)
        elif play.hand.about_to_shove:
            pill(form, (area.centre[0], area.y + 30), form.say("hand.shove"), AMBER, 16)
        elif self._panel.tab == "table":
            whose = f"{seat_name(form.say, game.players, game.to_move)}  ·  {doing(form.say, play)}"
            whose += self._clock_face and f"  ·  {self._clock_face}"
            pill(form, (area.centre[0], area.bottom - 30), whose, PLAYERS[game.to_move])

    def _draw_ending(self, form: Form, area: Rect) -> None:
        title, actions = self._panel.ending(form.say)
        room, buttons = ending_banner(form, area)
        size = min(26, 26 * room.width / form.width_of(title, 26, "title"))
        form.text(room, title, max(15, size), AMBER, style="title")
        button_row(form, buttons, actions, "ending.")
