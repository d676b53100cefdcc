"""A game that the window hosts: the server that it starts, and its own seat at the table."""

import asyncio
import logging
import os
import queue
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, get_args

from msgspec.structs import replace

from sandbox.art.poses import still_poses
from sandbox.files.language import Language
from sandbox.files.saves import GameFile
from sandbox.game.game import Game
from sandbox.game.match import Match
from sandbox.model.coin import Point
from sandbox.model.errors import CoinClustersError, InputError
from sandbox.model.folders import user_folder
from sandbox.model.options import Rules
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.record import HUMAN, Record
from sandbox.presenters.game import GameSource
from sandbox.presenters.game_views import Command, GameHistory, GameView
from sandbox.presenters.look_back import LookBack
from sandbox.presenters.marks import Label
from sandbox.presenters.pointer import Touch
from sandbox.presenters.sounds import Sounds
from sandbox.presenters.table import TableFrame, TableSource
from sandbox.server import messages
from sandbox.server.addresses import EVERYWHERE, USUAL_PORT, PortError
from sandbox.server.frames import LiveFrame
from sandbox.server.game_room import GameRoom
from sandbox.server.hosting import GameServer
from sandbox.server.messages import Request
from sandbox.server.refusals import DeviceLanguage, refused
from sandbox.server.room import Connection, Outgoing
from sandbox.server.store import StoredTable, read_outline

_WINDOW = "window"  # a holder that no token can have: theirs are digests
_LISTEN = "COIN_CLUSTERS_LISTEN"
_PORTS = range(USUAL_PORT, USUAL_PORT + 10)
_RETRY_SECONDS = 1.0  # after the table has failed


def require_guest(players: Sequence[str]) -> None:
    if players.count(HUMAN) < 2:
        raise InputError(Phrase("invite.no_guest"))


def hosted_table(match: Match) -> StoredTable:
    """The window takes the first person's seat, and the other people are invited."""
    people = [number for number, seat in enumerate(match.seats) if not seat.is_bot]
    holders = tuple(_WINDOW if seat == people[0] else None for seat in range(len(match.seats)))
    return StoredTable(match.record(), holders)


@dataclass(frozen=True)
class UnfinishedGame:
    """One that the window has hosted. `changed` is in seconds since 1970."""

    path: Path
    players: tuple[str, ...]
    changed: float


def unfinished_hosted() -> list[UnfinishedGame]:
    """The latest first. One with no move is left out once another has followed it."""
    hosted = []
    with suppress(OSError):
        for path in _folder().glob("*.json"):
            if (table := read_outline(path)) and _WINDOW in table.holders and not table.latest:
                hosted.append((path.stat().st_mtime, path, table.record))
    return [
        UnfinishedGame(path, record.players, changed)
        for number, (changed, path, record) in enumerate(sorted(hosted, reverse=True))
        if not record.over and (record.turns or number == 0)
    ]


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
        self.links = server.address.links(self.table_id)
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


class HostedGame(GameSource, TableSource):
    """The presenter runs in the server's thread. `game` is a copy of what that has saved.

    `on_refused` is handed the words of each refusal.
    """

    def __init__(
        self, invitation: Invitation, record: Record, on_refused: Callable[[str], object]
    ) -> None:
        self.invitation, self._on_refused = invitation, on_refused
        self.game, self._real_hand = Game.from_record(record), record.conditions.real_hand
        self.look_back = LookBack(lambda: self.game, lambda: None)
        self._view: GameView | None = None
        self._told_at = 0.0  # when `_view` came
        self._frame, self._sounds = TableFrame(still_poses(self.position)), Sounds()
        self._labels: tuple[Label, ...] = ()
        self._holding = False
        self._pointed: Point | None = None

    def close(self) -> None:
        self.invitation.close()

    # What the server says.

    def tick(self, *, paused: bool = False) -> bool:
        """The others play on, so a shared game is never paused."""
        received = self.invitation.received()
        for message, record in received:
            self._take(message, record)
        return bool(received)

    def _take(self, message: Outgoing, record: Record) -> None:
        match message:
            case GameHistory(turns):
                shown = None if len(turns) == len(record.turns) else len(turns)
                self.game = Game.from_record(record, shown)
            case GameView():
                self._view, self._told_at = message, time.monotonic()
            case LiveFrame(frame, sounds, labels=labels):
                self._frame, self._labels = frame, labels
                self._sounds = replace(sounds, cues=self._sounds.cues + sounds.cues)
            case messages.Refused(text=text):
                self._on_refused(text)

    def view(self, say: Language) -> GameView | None:
        """None until the server has answered."""
        if (view := self._view) is None:
            return None
        seats = [replace(s, clock=self.time_left) if s.ticking else s for s in view.seats]
        return replace(view, seats=seats)

    @property
    def time_left(self) -> float | None:
        seats = self._view.seats if self._view else []
        left = next((seat.clock for seat in seats if seat.ticking), None)
        return None if left is None else max(0.0, left - (time.monotonic() - self._told_at))

    @property
    def table(self) -> TableSource:
        return self

    @property
    def real_hand(self) -> bool:
        return self._real_hand

    @property
    def rules(self) -> Rules:
        return self.game.state.rules

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def moving(self) -> bool:
        """Never, since the server passes the time. See `expects_frames`."""
        return False

    @property
    def expects_frames(self) -> bool:
        return self._frame.moving or self._holding

    @property
    def follows_pointer(self) -> bool:
        """Never: the finger comes a frame late, so the mouse pointer stays in sight."""
        return False

    def update(self, seconds: float) -> None:
        """The server passes the time."""

    def frame(self, *, landings: bool = True) -> TableFrame:
        return self.look_back.frame() or self._frame

    def labels(self, say: Language) -> list[Label]:
        return list(self._labels)

    def take_sounds(self) -> Sounds:
        sounds, self._sounds = self._sounds, replace(self._sounds, cues=())
        return sounds

    # What the host does.

    @property
    def _may_move(self) -> bool:
        return self._view is not None and "move" in self._view.can

    def _send(self, kind: type[messages.Request], **fields: Any) -> None:
        if issubclass(kind, messages.Act):
            fields["revision"] = self._view.revision if self._view else 0
        self.look_back.close()
        self.invitation.send(kind, **fields)

    def hover(self, place: Point | None) -> None:
        idle = self._may_move and not self._holding and self.look_back.shown is None
        if place and place != self._pointed and idle:
            self._point(place)

    def _point(self, place: Point, moment: float | None = None) -> None:
        self._pointed = place
        self._send(messages.PointerMove, x=place[0], y=place[1], time=moment or time.monotonic())

    def press(self, touch: Touch) -> bool:
        (x, y), flick = touch.place, touch.flick
        self._holding = self._may_move
        if self._holding:
            fields = {"time": touch.time, "scale": touch.scale, "flick": flick, "room": touch.room}
            self._send(messages.PointerDown, x=x, y=y, **fields)
        return self._holding

    def move(self, place: Point, time: float | None = None) -> None:
        if self._holding:
            self._point(place, time)

    def release(self, time: float | None = None) -> None:
        self._lift(messages.PointerUp, time=time)

    def cancel(self) -> None:
        self._lift(messages.PointerCancel)

    def _lift(self, kind: type[messages.Request], **fields: Any) -> None:
        if self._holding:
            self._holding = False
            self._send(kind, **fields)

    def press_key(self, key: str) -> bool:
        key = "enter" if key == "space" else key
        if sent := self._may_move and key in get_args(messages.Key):
            self._send(messages.PressKey, key=key)
        return sent

    def resign(self, seat: int) -> None:
        self._send(messages.Resign, seat=seat)

    @property
    def commands(self) -> Mapping[Command, Callable[[], object]]:
        return {
            "hint": partial(self._send, messages.AskHint),
            "flip": partial(self._send, messages.FlipCoin, coin=None),
            "hand_back": partial(self._send, messages.HandTurnBack),
            "take_back": partial(self._send, messages.Propose, question="take_back"),
            "rematch": partial(self._send, messages.Propose, question="rematch"),
            "agree": self._agree,
            "decline": partial(self._send, messages.Decline),
        }

    def _agree(self) -> None:
        if self._view and self._view.offer:
            self._send(messages.Agree, question=self._view.offer.question)
