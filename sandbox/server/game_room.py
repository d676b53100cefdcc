"""A game at a shared table: it passes requests to the presenter, and saves each change first."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sandbox.bots.matches import resume_match
from sandbox.model.errors import CoinClustersError
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.seating import RefusedError
from sandbox.server import messages
from sandbox.server.limits import ServerLimits, ThreadPools
from sandbox.server.messages import Request, ServerMessage
from sandbox.server.play_room import PlayRoom, picture_of
from sandbox.server.refusals import refused
from sandbox.server.room import Connection
from sandbox.server.store import StoredTable, new_id

_STAND_IN = "medium"


class GameRoom(PlayRoom):
    """`stored` is the table as it is on disk. `save` puts a table there, and is called in a thread.

    A rematch goes on by the same link, and the finished game becomes a table of its own.
    `require_space` refuses a rematch that the disk has no room for.
    """

    def __init__(
        self,
        table_id: str,
        stored: StoredTable,
        save: Callable[[str, StoredTable], object],
        require_space: Callable[[], object],
        limits: ServerLimits,
        pools: ThreadPools,
    ) -> None:
        super().__init__(limits, pools)
        self._id, self.stored = table_id, stored
        self._save, self._require_space = save, require_space
        self.game = self._resume(stored.revision)
        self._saved_revision: int | None = stored.revision

    def _resume(self, revision: int) -> GamePresenter:
        record = self.stored.record
        game = GamePresenter(
            resume_match(record, stand_in=_STAND_IN),
            self._queues,
            self.stored.holders,
            revision=revision,
            superseded=self.stored.latest is not None,
            most_turns=self.limits.turns,
            picture_of=picture_of,
        )
        game.begin(toss=not (record.turns or record.over))
        return game

    def stop(self) -> None:
        self.post(self._close_game)
        super().stop()

    def _close_game(self) -> None:
        """The time that the player to move has used is kept."""
        self.game.close()
        if self.game.record().turn_times != self.stored.record.turn_times:
            self._saved_revision = None

    def _after_event(self) -> None:
        self._note_present()
        super()._after_event()
        for device, error in self.game.take_notices():
            for each in (each for each in self.connections if each.holder == device):
                self.reply(each, refused(each.say, error))

    def _note_present(self) -> None:
        present = frozenset(each.holder for each in self.connections)
        ready = frozenset(each.holder for each in self.connections if each.ready)
        self.game.set_present(present, ready)

    def _seconds_to_sleep(self) -> float | None:
        waits = self.game.time_left, super()._seconds_to_sleep()
        return min((wait for wait in waits if wait is not None), default=None)

    async def _store(self) -> None:
        game = self.game
        if game.revision == self._saved_revision:
            return
        table = replace(
            self.stored, record=game.record(), holders=game.holders, revision=game.revision
        )
        try:
            for record in game.take_replaced():
                finished = replace(table, record=record, latest=self._id)
                await self._pools.disk.run(partial(self._save, kept := new_id(), finished))
                table = replace(table, previous=kept)
            await self._pools.disk.run(partial(self._save, self._id, table))
            self.stored = table
        except CoinClustersError as error:
            logging.getLogger("sandbox").warning("%s", error)
            game.close()
            self.game = self._resume(game.revision)
            self._note_present()
            self._send_all_again()
            self._replies = [
                *(
                    (each, refused(each.say, RefusedError("not_saved")))
                    for each in self.connections
                ),
                *(reply for reply in self._replies if isinstance(reply[1], messages.Pong)),
            ]
        self._saved_revision = game.revision

    def _handle(self, connection: Connection, request: Request) -> None:
        device, game, table = connection.holder, self.game, self.table
        self._require_current(request)
        match request:
            case messages.Sit(seat=seat, name=name):
                game.sit(seat, name, device)
            case messages.AskSeat(seat=seat):
                game.ask_seat(seat, device)
            case messages.LeaveSeat():
                game.leave(device)
            case messages.Propose(question=question):
                if question == "rematch":
                    self._require_space()
                game.propose(question, device)
            case messages.Agree(question=question):
                game.agree(question, device)
            case messages.Decline():
                game.decline(device)
            case messages.SetReady(ready=ready):
                connection.ready = ready
            case _:
                self._play(connection, request)
        if self.table is not table:  # a page frames the coins afresh when it is sent the stage
            self._send_all_again()

    def _views(self, connection: Connection) -> list[ServerMessage]:
        self._note_present()
        series = messages.Series(self.stored.previous, self.stored.latest)
        return [series, *super()._views(connection)]
