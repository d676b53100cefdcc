"""A room with a game in it, shared or not: the requests that play it, and its slow work."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sandbox.model.coin import Coin
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.help import GameInPlay
from sandbox.presenters.jobs import GameQueues, Job
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TableFrame, TablePresenter
from sandbox.server import messages
from sandbox.server.frames import frame_message
from sandbox.server.help import help_view
from sandbox.server.limits import ServerLimits, ThreadPool, ThreadPools
from sandbox.server.media import coin_url
from sandbox.server.messages import HelpView, Request, ServerMessage
from sandbox.server.room import Connection, Room


@dataclass(frozen=True)
class RoomJobs:
    """A `JobQueue` whose results come back as events, which it hands to a room's `post`."""

    post: Callable[[Callable[[], object]], object]
    pool: ThreadPool

    def submit(self, work: Callable[[], Any], done: Callable[[Any], object]) -> Job:
        job = Job(work, done)

        def finished(future: "asyncio.Future[None]") -> None:
            if not future.cancelled():
                self.post(job.deliver)

        self.pool.run(job.run).add_done_callback(finished)
        return job


def picture_of(coin: Coin) -> str:
    return coin_url(coin, coin.face)


class PlayRoom(Room):
    """A subclass sets `game`, and answers the other requests before it passes one on."""

    game: GamePresenter

    def __init__(self, limits: ServerLimits, pools: ThreadPools) -> None:
        super().__init__(limits)
        self._pools, thinking = pools, RoomJobs(self.post, pools.thinking)
        self._queues = GameQueues(RoomJobs(self.post, pools.hands), thinking)
        self._helps: dict[str, HelpView] = {}  # by language

    @property
    def table(self) -> TablePresenter:
        return self.game.table

    def _after_event(self) -> None:
        if self.game.tick():
            self._compare_views()

    def _may_hover(self, connection: Connection) -> bool:
        return self.game.has_turn(connection.holder)

    def _require_current(self, request: Request) -> None:
        if isinstance(request, messages.Act) and request.revision != self.game.revision:
            raise RefusedError("stale")

    def _play(self, connection: Connection, request: Request) -> None:
        device, game = connection.holder, self.game
        match request:
            case messages.PointerDown():
                game.require_turn(device)
                self._press(connection, request)
            case messages.PressKey(key=key):
                game.press_key(key, device)
            case messages.FlipCoin(coin=coin):
                game.flip(coin, device)
            case messages.PlayMove(index=index):
                game.play_move(index, device)
            case messages.HandTurnBack():
                game.hand_back(device)
            case messages.AskHint():
                game.require_turn(device)
                if self._pools.thinking_is_full:
                    raise RefusedError("busy")
                game.hint(device)
            case messages.Resign(seat=seat):
                game.resign(seat, device)
            case messages.AskMoves():
                self.reply(connection, game.legal_moves(connection.say))
            case messages.AskPast(turn=turn):
                self.reply(connection, messages.Past(turn, frame_message(game.past(turn))))
            case _:
                raise RefusedError("not_here")

    def _views(self, connection: Connection) -> list[ServerMessage]:
        game, say, device = self.game, connection.say, connection.holder
        if say.code not in self._helps:
            in_play = GameInPlay(game.rules, game.table.position.table, game.real_hand)
            self._helps[say.code] = help_view(say, in_play)
        return [self._helps[say.code], game.history(say, device), game.view(say, device)]

    def _frame(self) -> TableFrame:
        return self.game.frame()
