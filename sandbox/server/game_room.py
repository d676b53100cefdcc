"""A game at a shared table: it passes requests to the presenter, and saves each change first."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from sandbox.bots.matches import resume_match
from sandbox.model.errors import CoinClustersError
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.jobs import GameQueues, Job
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TableFrame, TablePresenter
from sandbox.server import messages
from sandbox.server.frames import frame_message
from sandbox.server.limits import ServerLimits, ThreadPool, ThreadPools
from sandbox.server.media import coin_url
from sandbox.server.messages import Request, ServerMessage
from sandbox.server.refusals import refused
from sandbox.server.room import Connection, Room
from sandbox.server.store import StoredTable

_STAND_IN = "medium"


@dataclass(frozen=True)
class _RoomJobs:
    """A `JobQueue` whose results come back as events of the room."""

    room: Room
    pool: ThreadPool

    def submit(self, work: Callable[[], Any], done: Callable[[Any], object]) -> Job:
        job = Job(work, done)

        def finished(future: "asyncio.Future[None]") -> None:
            if not future.cancelled():
                self.room.post(job.deliver)

        self.pool.run(job.run).add_done_callback(finished)
        return job


class GameRoom(Room):
    """`stored` is the table as it is on disk. `save` puts it there, and is called in a thread."""

    def __init__(
        self,
        stored: StoredTable,
        save: Callable[[StoredTable], object],
        limits: ServerLimits,
        pools: ThreadPools,
    ) -> None:
        super().__init__(limits)
        self.stored, self._save, self._pools = stored, save, pools
        self.game = self._resume(stored.revision)
        self._saved_revision: int | None = stored.revision

    def _resume(self, revision: int) -> GamePresenter:
        hands, thinking = _RoomJobs(self, self._pools.hands), _RoomJobs(self, self._pools.thinking)
        record = self.stored.record
        game = GamePresenter(
            resume_match(record, stand_in=_STAND_IN),
            GameQueues(hands, thinking, thinking),
            self.stored.holders,
            revision=revision,
            most_turns=self.limits.turns,
            picture_of=lambda coin: coin_url(coin, coin.face),
        )
        game.begin(toss=not (record.turns or record.over))
        return game

    @property
    def table(self) -> TablePresenter:
        return self.game.table

    def stop(self) -> None:
        self.post(self._close_game)
        super().stop()

    def _close_game(self) -> None:
        """The time that the player to move has used is kept."""
        self.game.close()
        if self.stored.record.conditions.clock and not self.stored.record.over:
            self._saved_revision = None

    def _after_event(self) -> None:
        if self.game.tick():
            self._compare_views()

    def _seconds_to_sleep(self) -> float | None:
        waits = self.game.time_left, super()._seconds_to_sleep()
        return min((wait for wait in waits if wait is not None), default=None)

    async def _store(self) -> None:
        game = self.game
        if game.revision == self._saved_revision:
            return
        table = StoredTable(game.record(), game.holders, game.revision)
        try:
            await self._pools.disk.run(partial(self._save, table))
            self.stored = table
        except CoinClustersError as error:
            logging.getLogger("sandbox").warning("%s", error)
            game.close()
            self.game = self._resume(game.revision)
            self._send_all_again()
            self._replies = [
                *(
                    (each, refused(each.say, RefusedError("not_saved")))
                    for each in self.connections
                ),
                *(reply for reply in self._replies if isinstance(reply[1], messages.Pong)),
            ]
        self._saved_revision = game.revision

    def _may_hover(self, connection: Connection) -> bool:
        return self.game.has_turn(connection.holder)

    def _handle(self, connection: Connection, request: Request) -> None:
        device, game, table = connection.holder, self.game, self.table
        if isinstance(request, messages.Act) and request.revision != game.revision:
            raise RefusedError("stale")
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
            case messages.Sit(seat=seat, name=name):
                game.sit(seat, name, device)
            case messages.Resign(seat=seat):
                game.resign(seat, device)
            case messages.Propose(question=question):
                game.propose(question, device)
            case messages.Decline():
                let_down = game.decline(device)
                for other in (each for each in self.connections if each.holder in let_down):
                    self.reply(other, refused(other.say, RefusedError("declined")))
            case messages.AskMoves():
                self.reply(connection, game.legal_moves(connection.say))
            case messages.AskPast(turn=turn):
                self.reply(connection, messages.Past(turn, frame_message(game.past(turn))))
            case _:
                raise RefusedError("not_here")
        if self.table is not table:  # a page frames the coins afresh when it is sent the stage
            self._send_all_again()

    def _views(self, connection: Connection) -> list[ServerMessage]:
        game, say, device = self.game, connection.say, connection.holder
        game.set_present(frozenset(each.holder for each in self.connections))
        return [game.history(say, device), game.view(say, device)]

    def _frame(self) -> TableFrame:
        return self.game.frame()
