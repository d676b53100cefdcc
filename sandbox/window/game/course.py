"""A lesson or a puzzle: a scene with a goal that the referee's verdicts meet or miss."""

from functools import partial

from sandbox.art.palette import CORAL, CREAM, MUTED
from sandbox.files.courses import course, following, solved_mark
from sandbox.files.language import Language
from sandbox.game.goals import Progress, moves_left
from sandbox.model.record import Turn
from sandbox.model.scene import Scene
from sandbox.presenters.card import remark
from sandbox.presenters.hints import Refutation, refutation_of, refutation_remark
from sandbox.presenters.jobs import Latest
from sandbox.presenters.marks import ContactMarks
from sandbox.presenters.remarks import Remark, turn_remark
from sandbox.window.game.controller import GameController
from sandbox.window.game.look_back import LookBack
from sandbox.window.game.panel import draw_tools
from sandbox.window.layout import Stack
from sandbox.window.panels.commentary import REMARK_HEIGHT, draw_remark
from sandbox.window.routes import Routes
from sandbox.window.services import Services
from sandbox.window.table.marks import Marker
from sandbox.window.table.playback import draw_still
from sandbox.window.widgets import Action, Form, button, task_box


class CoursePanel:
    tab = "game"

    def __init__(
        self, services: Services, go: Routes, play: GameController, scene: Scene, name: str
    ) -> None:
        assert scene.goal is not None
        self._services, self._go, self._play = services, go, play
        self._goal, self._start, self._name = scene.goal, scene, name
        self._course, _, self._topic = name.partition("/")
        self.title = "start.learn" if self._course == "lessons" else "start.puzzles"
        self._list: Action = partial(go.list_course, self._course or "puzzles")
        self.look_back = LookBack(play)
        self._contacts = ContactMarks()
        self._refuting = Latest(services.thinker)
        self._refutation: Refutation | None = None
        self._refuted: tuple[Turn, ...] = ()
        play.on_turn = self._judge_try

    def new_game(self) -> None:
        solved = self._play.progress is Progress.MET
        self._go.lesson_or_puzzle(self._name, self._start, hinted=self._hinted and not solved)

    def close(self) -> None:
        self._refuting.cancel()

    @property
    def _hinted(self) -> bool:
        """A lesson is there to be helped with, so only a puzzle takes note of hints."""
        return self._course != "lessons" and self._play.hints.given

    def _judge_try(self) -> None:
        play, services = self._play, self._services
        if play.progress is Progress.MET and self._name:
            marks = (solved_mark(self._name),)
            services.remember(**{"hinted" if self._hinted else "solved": marks})
        elif play.progress is Progress.MISSED and self._goal.kind == "win":
            services.need_solver()
            self._refutation, self._refuted = None, play.game.turns
            work = partial(refutation_of, play.game.fork(), self._goal)
            self._refuting.start_stoppable(work, partial(setattr, self, "_refutation"))

    @property
    def refutation(self) -> Refutation | None:
        """It shows while the try that it beats lies on the table."""
        play = self._play
        at_rest = play.ended and not play.view.animation
        return self._refutation if at_rest and play.game.turns == self._refuted else None

    def draw_table(self, marker: Marker) -> bool:
        """The table after the move that failed, with the reply to it."""
        if refutation := self.refutation:
            game = refutation.game
            draw_still(marker, game, len(game.turns) - 1, self._contacts, CORAL)
        return refutation is not None

    def ending(self, say: Language) -> tuple[str, dict[str, Action]]:
        go = self._go
        if self._play.progress is not Progress.MET:
            return say("ending.missed"), {"retry": self.new_game, "list": self._list}
        met = say("puzzle.hinted" if self._hinted else "ending.met")
        if after := following(self._name):
            return met, {"next": partial(go.lesson_or_puzzle, after), "retry": self.new_game}
        return met, {"game": go.face_the_computer, "list": self._list}

    def _remark(self, say: Language) -> Remark | None:
        play, game = self._play, self._play.game
        if self.refutation:
            return refutation_remark(say, self.refutation)
        if play.ended and game.turns and play.progress is not Progress.MET:
            missed = "puzzle.missed" if self._goal.kind == "win" else "lesson.missed"
            return Remark(say("ending.missed"), say(missed))
        if play.ended and game.turns and self._goal.kind != "win":
            return turn_remark(say, game)
        return remark(say, play)

    def draw(self, form: Form, rows: Stack) -> None:
        say, goal, lesson = form.say, self._goal, self._course == "lessons"
        if lesson:
            title, text = say(f"lesson.{self._topic}_title"), say(f"lesson.{self._topic}")
            task = say(f"lesson.{self._topic}_task")
        else:
            named = say("puzzle.title", n=int(self._topic)) if self._name else self._start.name
            title, text = named, say("puzzle.about") if goal.kind == "win" else ""
            left = max(0, moves_left(goal, self._play.game))
            task = say(f"puzzle.{goal.kind}", n=goal.moves, left=left)
        heading = rows.top(32, 4)
        form.text(heading.split(-50)[0], title, 21, CREAM, style="bold")
        if self._name:
            names = course(self._course)
            place = f"{names.index(self._name) + 1} / {len(names)}"
            form.text(heading, place, 12, MUTED, align="right")
        form.text(rows.top(146, 4), text, 15, CREAM if lesson else MUTED, wrap=True)
        task_box(form, rows.top(96, 10), task)
        if said := self.look_back.remark(say) or self._remark(say):
            draw_remark(form, rows.top(REMARK_HEIGHT, 10), said)
        retry, listed = rows.bottom(38).columns(2)
        button(form, "retry", retry, say("ending.retry"), self.new_game)
        button(form, "list", listed, say("ending.list"), self._list)
        draw_tools(form, rows, self._play, self._services)
        self.look_back.draw_list(form, rows.rest)
