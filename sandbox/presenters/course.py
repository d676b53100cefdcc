"""Practice: a lesson or a puzzle, whose goal the referee's verdicts meet or miss, and a retry."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from sandbox.art.palette import CORAL
from sandbox.bots.matches import course_match
from sandbox.files.courses import course, following, solved_mark
from sandbox.files.language import Language
from sandbox.files.saves import Autosave
from sandbox.game.goals import Progress, moves_left
from sandbox.model.record import Turn
from sandbox.model.scene import Scene
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.game_views import (
    CourseView,
    EndingView,
    GameView,
    PictureOf,
    current_remark,
    no_picture,
)
from sandbox.presenters.hints import Refutation, refutation_of, refutation_remark
from sandbox.presenters.jobs import GameQueues, Latest
from sandbox.presenters.marks import ContactMarks
from sandbox.presenters.remarks import Remark, turn_remark
from sandbox.presenters.seating import LOCAL
from sandbox.presenters.table import TableFrame, still_frame


class CoursePresenter(GamePresenter):
    """`name` is that of a shipped scene, as in "lessons/join", or is empty for a user's own.

    `hinted` says that the try before this one had a hint. `on_solved` is handed the mark to keep
    for a shipped scene, and whether a hint has helped.
    """

    def __init__(
        self,
        scene: Scene,
        name: str,
        queues: GameQueues,
        autosave: Autosave | None = None,
        *,
        hinted: bool = False,
        on_solved: Callable[[str, bool], object] = lambda *_: None,
        revision: int = 0,
        most_turns: int | None = None,
        picture_of: PictureOf = no_picture,
    ) -> None:
        assert scene.goal is not None
        super().__init__(
            course_match(scene, autosave),
            queues,
            goal=scene.goal,
            revision=revision,
            most_turns=most_turns,
            picture_of=picture_of,
        )
        self.scene, self.name, self._task, self._on_solved = scene, name, scene.goal, on_solved
        folder, _, self._topic = name.partition("/")
        self.course = folder or "puzzles"
        self.table.hints.given, self.table.on_turn = hinted, self._judge_try
        self._contacts = ContactMarks()
        self._refuting = Latest(queues.thinking)
        self._refutation: Refutation | None = None
        self._refuted: tuple[Turn, ...] = ()

    @property
    def following(self) -> str | None:
        """The name of the next one in its course."""
        return following(self.name)

    @property
    def hint_carries_over(self) -> bool:
        """Whether the next try begins as `hinted`."""
        return self._hinted and self.table.progress is not Progress.MET

    @property
    def _hinted(self) -> bool:
        """A lesson is there to be helped with, so only a puzzle takes note of hints."""
        return self.course != "lessons" and self.table.hints.given

    def close(self) -> None:
        self._refuting.cancel()
        super().close()

    def _judge_try(self) -> None:
        table = self.table
        if table.progress is Progress.MET and self.name:
            self._on_solved(solved_mark(self.name), self._hinted)
        elif table.progress is Progress.MISSED and self._task.kind == "win":
            self._refutation, self._refuted = None, table.game.turns
            work = partial(refutation_of, table.game.fork(), self._task)
            self._refuting.start_stoppable(work, partial(setattr, self, "_refutation"))

    @property
    def refutation(self) -> Refutation | None:
        """It shows while the try that it beats lies on the table."""
        table = self.table
        at_rest = table.ended and not table.moving
        return self._refutation if at_rest and table.game.turns == self._refuted else None

    def frame(self, *, landings: bool = True) -> TableFrame:
        """After a try that failed, it is the table after that move, with the reply to it."""
        if (refutation := self.refutation) and self.look_back.shown is None:
            game = refutation.game
            return still_frame(game, len(game.turns) - 1, self._contacts, CORAL)
        return super().frame(landings=landings)

    def view(self, say: Language, device: str = LOCAL) -> GameView:
        view = super().view(say, device)
        return replace(view, course=self._course_view(say), resign=None, resign_question="")

    def _course_view(self, say: Language) -> CourseView:
        goal, names = self._task, course(self.course)
        place = f"{names.index(self.name) + 1} / {len(names)}" if self.name else ""
        if self.course == "lessons":
            key = f"lesson.{self._topic}"
            return CourseView(True, say(f"{key}_title"), place, say(key), say(f"{key}_task"))
        title = say("puzzle.title", n=int(self._topic)) if self.name else self.scene.name
        left = max(0, moves_left(goal, self.table.game))
        task = say(f"puzzle.{goal.kind}", n=goal.moves, left=left)
        text = say("puzzle.about") if goal.kind == "win" else ""
        return CourseView(False, title, place, text, task)

    def _remark(self, say: Language, device: str, players: Sequence[str]) -> Remark | None:
        table, to_win = self.table, self._task.kind == "win"
        if refutation := self.refutation:
            return refutation_remark(say, refutation)
        tried = table.ended and table.game.turns
        fouled_out = tried and not to_win and table.game.turns[-1].verdict.foul
        if tried and table.progress is not Progress.MET and not fouled_out:
            return Remark(say("ending.missed"), say("puzzle.missed" if to_win else "lesson.missed"))
        return turn_remark(say, table.game) if tried and not to_win else current_remark(say, table)

    def _ending(self, say: Language) -> EndingView:
        if self.table.progress is not Progress.MET:
            return EndingView(say("ending.missed"), ("retry", "list"))
        title = say("puzzle.hinted" if self._hinted else "ending.met")
        return EndingView(title, ("next", "retry") if self.following else ("game", "list"))


class RetryPresenter(GamePresenter):
    """A game taken up again from its review, where it leads back to."""

    def _ending(self, say: Language) -> EndingView:
        return replace(super()._ending(say), choices=("retry", "review"))
