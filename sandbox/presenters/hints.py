"""The hint on the table, and the search for one in a thread."""

from collections.abc import Callable
from functools import partial

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.move import Move
from sandbox.model.scene import Goal
from sandbox.presenters.coaching import Hint, find_hint, hint_remark
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.remarks import Remark


class Hints:
    """With a `goal`, a hint serves that. `given` says whether any has been shown."""

    def __init__(
        self, thinker: JobQueue, need_bots: Callable[[], object], goal: Goal | None
    ) -> None:
        self._need_bots, self._goal = need_bots, goal
        self.search = Latest(thinker)
        self.shown: Hint | None = None
        self.given = False

    @property
    def move(self) -> Move | None:
        """The move that the hint on show points out, if it points one out."""
        return self.shown.move if self.shown and isinstance(self.shown.move, Move) else None

    def ask(self, game: Game) -> None:
        if not self.search.running:
            self._need_bots()
            self.search.start_stoppable(partial(find_hint, game.fork(), self._goal), self._show)

    def _show(self, hint: Hint) -> None:
        self.shown, self.given = hint, True

    def clear(self) -> None:
        self.shown = None
        self.search.cancel()

    def remark(self, say: Language, game: Game) -> Remark | None:
        if self.shown is None:
            return Remark(say("play.hint"), say("play.hinting")) if self.search.running else None
        return hint_remark(say, game.position, self.shown)
