"""The rooms that one person has alone: a lesson or a puzzle, a challenge, a review and a retry."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from sandbox.art.obstacles import in_drawing_order
from sandbox.bots.matches import resume_match
from sandbox.files.courses import LAST_ON_RULES
from sandbox.files.scenes import load_scene
from sandbox.files.scores import shipped_challenges
from sandbox.model.challenge import Score
from sandbox.model.position import Position
from sandbox.model.record import Record
from sandbox.presenters.challenge import FlickingChallenge
from sandbox.presenters.course import CoursePresenter, RetryPresenter
from sandbox.presenters.galleries import DeviceProgress
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.game_views import GameHistory
from sandbox.presenters.marks import ObstacleMark
from sandbox.presenters.review import GameReview, retry_after
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TableFrame
from sandbox.server import messages
from sandbox.server.limits import ServerLimits, ThreadPools
from sandbox.server.messages import Request, ServerMessage
from sandbox.server.play_room import PlayRoom, RoomJobs, picture_of
from sandbox.server.room import Connection, Room


def _obey(request: Request, commands: Mapping[str, Callable[[], object]]) -> None:
    if not (isinstance(request, messages.Command) and request.name in commands):
        raise RefusedError("not_here")
    commands[request.name]()


class _PracticeRoom(PlayRoom):
    """A game that is kept nowhere, and can be begun again."""

    @abstractmethod
    def _new_game(self, revision: int) -> GamePresenter: ...

    def _begin(self, revision: int = 1) -> None:
        self.game = self._new_game(revision)
        self.game.begin()

    def _restart(self) -> None:
        self.game.close()
        self._begin(self.game.revision + 1)
        self._send_all_again()

    def stop(self) -> None:
        self.post(self.game.close)
        super().stop()

    def _handle(self, connection: Connection, request: Request) -> None:
        self._require_current(request)
        if isinstance(request, messages.Command):
            _obey(request, {"undo": self.game.undo, "restart": self._restart})
        else:
            self._play(connection, request)


class CourseRoom(_PracticeRoom):
    """`name` is that of a shipped lesson or puzzle."""

    game: CoursePresenter

    def __init__(self, name: str, limits: ServerLimits, pools: ThreadPools) -> None:
        super().__init__(limits, pools)
        self._name, self._hinted, self._progress = name, False, DeviceProgress()
        self._scene = load_scene(name)
        self._begin()

    def _new_game(self, revision: int) -> CoursePresenter:
        return CoursePresenter(
            self._scene,
            self._name,
            self._queues,
            hinted=self._hinted,
            on_solved=self._keep_mark,
            revision=revision,
            most_turns=self.limits.turns,
            picture_of=picture_of,
        )

    def _keep_mark(self, mark: str, with_hint: bool) -> None:
        self._progress = replace(self._progress, **{"hinted" if with_hint else "solved": (mark,)})

    def _restart(self) -> None:
        self._hinted = self.game.hint_carries_over
        super()._restart()

    def _views(self, connection: Connection) -> list[ServerMessage]:
        order = messages.CourseOrder(self.game.following, self._name == LAST_ON_RULES)
        return [self._progress, order, *super()._views(connection)]


class RetryRoom(_PracticeRoom):
    """A finished game again, after its first `turns` turns, against Master."""

    def __init__(
        self, record: Record, turns: int, limits: ServerLimits, pools: ThreadPools
    ) -> None:
        super().__init__(limits, pools)
        self._start = retry_after(record, turns)
        self._begin()

    def _new_game(self, revision: int) -> GamePresenter:
        record, turns, seats = self._start
        return RetryPresenter(
            resume_match(record, turns, seats=seats),
            self._queues,
            revision=revision,
            most_turns=self.limits.turns,
            picture_of=picture_of,
        )


class ChallengeRoom(Room):
    """`name` is that of a shipped challenge, and `best` the device's best score in it."""

    def __init__(self, name: str, best: Score | None, limits: ServerLimits) -> None:
        super().__init__(limits)
        self._scores = {name: best} if best else {}
        self._table = FlickingChallenge(shipped_challenges()[name], self._scores, self._keep_score)

    @property
    def table(self) -> FlickingChallenge:
        return self._table

    def _keep_score(self, name: str, score: Score) -> None:
        self._scores[name] = min(score, self._scores.get(name, score))

    def _may_hover(self, connection: Connection) -> bool:
        return True

    def _handle(self, connection: Connection, request: Request) -> None:
        if isinstance(request, messages.PointerDown):
            self._press(connection, request)
        else:
            table = self.table
            _obey(request, {"restart": table.restart, "show_solution": table.show_solution})

    def _views(self, connection: Connection) -> list[ServerMessage]:
        scores = {name: (flicks, distance) for name, (flicks, distance) in self._scores.items()}
        return [DeviceProgress(scores=scores), self.table.view(connection.say)]

    def _frame(self) -> TableFrame:
        """The obstacles are part of the page's ground, so they are drawn again over the chalk."""
        frame, table = self.table.frame(), self.table.position.table
        standing = [
            ObstacleMark(each.kind, each.centre, each.diameter, 1.0)
            for each in in_drawing_order(table.obstacles)
        ]
        return replace(frame, under=[*self.table.chalk(), *standing, *frame.under])


class ReviewRoom(Room):
    """Its analysis waits while nobody is there, and never holds up a bot."""

    def __init__(self, record: Record, limits: ServerLimits, pools: ThreadPools) -> None:
        super().__init__(limits)
        self._results: list[Callable[[], object]] = []
        solver = RoomJobs(self._take_result, pools.reviews)
        self._table = GameReview(record, solver, picture_of)
        self._history: tuple[tuple[Position, ...], str, GameHistory] | None = None

    @property
    def table(self) -> GameReview:
        return self._table

    def _take_result(self, deliver: Callable[[], object]) -> None:
        (self.post if self.connections else self._results.append)(deliver)

    def join(self, connection: Connection) -> None:
        super().join(connection)
        while self._results:
            self.post(self._results.pop(0))

    def stop(self) -> None:
        self.post(self.table.close)
        super().stop()

    def _may_hover(self, connection: Connection) -> bool:
        return False

    def _handle(self, connection: Connection, request: Request) -> None:
        table = self.table
        if isinstance(request, messages.GoTo):
            table.go_to(request.played)
            return
        commands: dict[str, Callable[[], object]] = {
            "back": table.back,
            "forward": table.forward,
            "play_or_pause": table.play_or_pause,
            "hint": table.hint,
            "next_mistake": table.next_mistake,
            "show_better": table.show_better,
            "leave_line": table.leave_line,
            "retry": partial(self._retry, connection),
        }
        _obey(request, commands)

    def _retry(self, connection: Connection) -> None:
        self.reply(connection, messages.RetryAfter(self.table.retry().turns))

    def _views(self, connection: Connection) -> list[ServerMessage]:
        """The move list takes long to word, so it is kept until a line begins or ends."""
        table, say, kept = self.table, connection.say, self._history
        if kept is None or kept[0] is not table.positions or kept[1] != say.code:
            kept = self._history = table.positions, say.code, GameHistory(table.turns(say))
        return [kept[2], table.view(say)]
