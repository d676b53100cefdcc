"""The analysis of a game in the thinker's thread, and its part of the replay's panel."""

from collections.abc import Callable
from functools import partial

from sandbox.art.palette import CORAL, MUTED
from sandbox.bots.review import Mistake, Review
from sandbox.model.record import Record
from sandbox.presenters.hints import review_summary
from sandbox.presenters.jobs import Latest
from sandbox.window.layout import Rect
from sandbox.window.panels.chances import ChancesGraph
from sandbox.window.services import Services
from sandbox.window.widgets import Form, plate, progress_bar


class Reviewer:
    """`review` fills in from the game's end. Each position is a job, so a hint can get between."""

    def __init__(self, services: Services, record: Record) -> None:
        self._working = Latest(services.thinker)
        review = Review.begin(record)
        services.need_solver()
        self._take(review)

    def _take(self, review: Review) -> None:
        self.review, self.graph = review, ChancesGraph(review)
        self.mistakes = {each.index: each for each in review.mistakes}
        if review.left:
            self._working.start_stoppable(review.step, self._take)

    def close(self) -> None:
        self._working.cancel()

    def mistake_after(self, shown: int) -> Mistake | None:
        """The next one that is played after `shown` turns, or else the game's first."""
        later = (each for index, each in self.mistakes.items() if index >= shown)
        return next(later, next(iter(self.mistakes.values()), None))

    def draw_summary(
        self, form: Form, rect: Rect, shown: int, show: Callable[[Mistake], object]
    ) -> None:
        """The progress, and then what was found. A click leads to the next mistake."""
        words, mistake = review_summary(form.say, self.review), self.mistake_after(shown)
        if mistake:
            plate(form, "mistake", rect, partial(show, mistake), tip=form.say("review.next"))
            form.icon((rect.right - 13, rect.centre[1]), "next", CORAL, 14)
        room = rect.inset(8, 0).split(-12)[0] if mistake else rect
        form.text(room, words, 12, CORAL if mistake and not self.review.left else MUTED)
        if self.review.left:
            bar = Rect(rect.x, rect.bottom - 2, rect.width, 3)
            done = 1 - self.review.left / len(self.review.states)
            progress_bar(form, bar, done)
