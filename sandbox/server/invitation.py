"""A server that the window starts for one table, and the window's own seat at it."""

import asyncio
import logging
import os
import queue
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from sandbox.files.language import Language
from sandbox.files.saves import GameFile
from sandbox.game.match import Match
from sandbox.model.errors import CoinClustersError, InputError
from sandbox.model.folders import user_folder
from sandbox.model.phrase import Phrase
from sandbox.model.record import HUMAN, Record
from sandbox.server.addresses import EVERYWHERE, USUAL_PORT, PortError
from sandbox.server.connection import Connection, Outgoing
from sandbox.server.game_room import GameRoom
from sandbox.server.hosting import GameServer
from sandbox.server.messages import Request
from sandbox.server.refusals import DeviceLanguage, refused
from sandbox.server.store import StoredTable, read_table

_WINDOW = "window"  # a holder that no token can have: theirs are digests
_LISTEN = "COIN_CLUSTERS_LISTEN"
_PORTS = range(USUAL_PORT, USUAL_PORT + 10)
_RETRY_SECONDS = 1.0  # after the table has failed
_MOST_SEARCHED = 20  # files, for the last game that the window hosted


def require_guest(players: Sequence[str]) -> None:
    if players.count(HUMAN) < 2:
        raise InputError(Phrase("invite.no_guest"))


def hosted_table(match: Match) -> StoredTable:
    """The window takes the first person's seat, and the other people are invited."""
    people = [number for number, seat in enumerate(match.seats) if not seat.is_bot]
    holders = tuple(_WINDOW if seat == people[0] else None for seat in range(len(match.seats)))
    return StoredTable(match.record(), holders)


def last_hosted() -> tuple[str, StoredTable] | None:
    """The id and the table of the window's last shared game, if that is unfinished."""
    with suppress(OSError):
        paths = sorted(_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime)
        for path in paths[:_MOST_SEARCHED]:
            with suppress(InputError):
                if _WINDOW in (table := read_table(path)).holders:
                    return None if table.record.over else (path.stem, table)
    return None


def _folder() -> Path:
    return user_folder() / "invitations"


def start_server() -> GameServer:
    """The first free port of a few, so that a link usually outlasts a restart."""
    host, _, port = (os.environ.get(_LISTEN) or EVERYWHERE).partition(":")
    if port and not (port.isdecimal() and int(port) < 2**16):
        raise InputError(Phrase("server_error.bad_listen", name=_LISTEN))
    for each in () if port else _PORTS:
        with suppress(PortError):
            return GameServer(_folder(), host, each).start()
    return GameServer(_folder(), host, int(port or 0)).start()


class Invitation:
    """The window speaks the page's protocol, with no socket. With no `table_id`, the table is new.

    A game that ends is also put among the saved games.
    """

    def __init__(self, say: Language, table: StoredTable, table_id: str | None = None) -> None:
        self._say, self._numbers = DeviceLanguage(say.code), count(1)
        self._received: queue.SimpleQueue[tuple[Outgoing, Record]] = queue.SimpleQueue()
        self._seat: tuple[GameRoom, Connection] | None = None
        self._files: dict[int, GameFile] = {}
        self.server = server = start_server()
        try:
            self.table_id = table_id or server.submit(server.lobby.add(table)).result()
        except CoinClustersError:
            server.stop()
            raise
        self.link = server.address.link(self.table_id)
        server.lobby.on_saved = self._save_if_over
        self._listening = server.submit(self._listen_at_table(table.record))

    def send(self, kind: type[Request], **fields: Any) -> None:
        if not self._listening.done():
            self.server.call(partial(self._forward, kind(seq=next(self._numbers), **fields)))

    def received(self) -> list[tuple[Outgoing, Record]]:
        """Each new message, with the game as it was then on disk."""
        return [self._received.get() for _ in range(self._received.qsize())]

    def close(self) -> None:
        if not self._listening.done():
            self._listening.cancel()
        self.server.stop()

    def _forward(self, request: Request) -> None:
        if self._seat:
            room, connection = self._seat
            room.receive(connection, request)

    async def _listen_at_table(self, record: Record) -> None:
        while True:
            connection = Connection(_WINDOW, self._say)
            try:
                room = await self.server.lobby.enter(self.table_id, connection)
            except CoinClustersError as error:
                self._received.put((refused(self._say, error, final=True), record))
                return
            self._seat = room, connection
            while message := await connection.next_message():
                self._received.put((message, room.stored.record))
            await asyncio.sleep(_RETRY_SECONDS)

    def _save_if_over(self, table_id: str, table: StoredTable) -> None:
        record = table.record
        if table_id == self.table_id and record.over and record.turns:
            try:
                self._files.setdefault(record.seed, GameFile()).write(record)
            except CoinClustersError as error:  # the table itself is saved
                logging.getLogger("sandbox").warning("%s", error)
