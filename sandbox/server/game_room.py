"""A game at a shared table: it passes requests to the presenter, and saves each change first."""

import logging
from collections.abc import Callable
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
from sandbox.server.store import StoredTable

_STAND_IN = "medium"


class GameRoom(PlayRoom):
    """`stored` is the table as it is on disk. `save` puts it there, and is called in a thread."""

    def __init__(
        self,
        stored: StoredTable,
        save: Callable[[StoredTable], object],
        limits: ServerLimits,
        pools: ThreadPools,
    ) -> None:
        super().__init__(limits, pools)
        self.stored, self._save = stored, save
        self.game = self._resume(stored.revision)
        self._saved_revision: int | None = stored.revision

    def _resume(self, revision: int) -> GamePresenter:
        record = self.stored.record
        game = GamePresenter(
            resume_match(record, stand_in=_STAND_IN),
            self._queues,
            self.stored.holders,
            revision=revision,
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
        if self.stored.record.conditions.clock and not self.stored.record.over:
            self._saved_revision = None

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

    def _handle(self, connection: Connection, request: Request) -> None:
        device, game, table = connection.holder, self.game, self.table
        self._require_current(request)
        match request:
            case messages.Sit(seat=seat, name=name):
                game.sit(seat, name, device)
            case messages.Propose(question=question):
                game.propose(question, device)
            case messages.Decline():
                let_down = game.decline(device)
                for other in (each for each in self.connections if each.holder in let_down):
                    self.reply(other, refused(other.say, RefusedError("declined")))
            case _:
                self._play(connection, request)
        if self.table is not table:  # a page frames the coins afresh when it is sent the stage
            self._send_all_again()

    def _views(self, connection: Connection) -> list[ServerMessage]:
        game, say, device = self.game, connection.say, connection.holder
        game.set_present(frozenset(each.holder for each in self.connections))
        return [game.history(say, device), game.view(say, device)]
