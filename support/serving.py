"""A server on loopback, and a guest who speaks its protocol as a page does."""

import contextlib
import itertools
import math
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import httpx
import msgspec
from websockets.sync.client import connect

from sandbox.files.records import record_from_data
from sandbox.game.game import Game
from sandbox.game.match import Match
from sandbox.model.coin import Point
from sandbox.model.move import Move
from sandbox.rules.paths import find_path
from sandbox.server import messages
from sandbox.server.hosting import GameServer
from sandbox.server.limits import ServerLimits
from sandbox.server.store import StoredTable, holder_of

PATIENCE = 180  # s: a cold cache is compiled first
decode = msgspec.json.Decoder(messages.ServerMessage).decode
http = httpx.Client(trust_env=False, timeout=PATIENCE, headers={"connection": "close"})


@contextlib.contextmanager
def running_server(folder: Path, public: str | None = None, **limits: Any) -> Iterator[GameServer]:
    """In a thread of this process. `limits` are fields of `ServerLimits`."""
    server = GameServer(folder, public=public, limits=ServerLimits(**limits)).start()
    try:
        yield server
    finally:
        server.stop()


@contextlib.contextmanager
def server_process(folder: Path, *options: str) -> Iterator[tuple[subprocess.Popen, str]]:
    """`coin-clusters serve` itself, and the address that it printed."""
    command = [
        sys.executable,
        "-m",
        "sandbox",
        "serve",
        "--port",
        "0",
        "--folder",
        folder,
        *options,
    ]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=environment
    ) as process:
        try:
            yield process, re.search(r"http\S+", process.stdout.readline())[0]
        finally:
            process.kill()


def new_table(
    url: str, *players: str, first: int | None = 0, **setup: Any
) -> messages.TableCreated:
    """Each of `players` is "here", "invited" or a level."""
    seats = [{"player": player} for player in players]
    answer = http.post(f"{url}api/tables", json={"seats": seats, "setup": setup, "first": first})
    assert answer.status_code == 201, answer.text
    return msgspec.json.decode(answer.content, type=messages.TableCreated)


def game_at(url: str, table: str) -> Game:
    """The game as the server has it on disk."""
    record = http.get(f"{url}api/tables/{table}/record.json").json()
    return Game.from_record(record_from_data(record))


def short_move(game: Game) -> tuple[Move, Sequence[Point]]:
    """The shortest legal move that is clearly no tap, and its way."""
    ways = [(find_path(game.position, move), move) for move in game.moves if move.at]
    ways = [(path, move) for path, move in ways if math.dist(path[0], path[-1]) > 15]
    path, move = min(ways, key=lambda way: (len(way[0]), math.dist(way[0][0], way[0][-1])))
    return move, path


def stored_table(match: Match, token: str) -> StoredTable:
    """One token holds every person's seat."""
    holders = tuple(None if seat.is_bot else holder_of(token) for seat in match.seats)
    return StoredTable(match.record(), holders)


def socket_url(url: str, table: str | None) -> str:
    """`table` is a game's id, or a solo table as in "lessons/join", which may end in a query."""
    name, mark, query = (table or "").partition("?")
    route = f"solo/{name}" if "/" in name else f"tables/{name}" if name else "free"
    return f"ws{url.removeprefix('http')}api/{route}/socket{mark}{query}"


class Guest:
    """With no `table`, it is at a free table. It keeps the newest message of each type."""

    def __init__(
        self,
        url: str,
        table: str | None,
        token: str | None = None,
        language: str = "en",
        max_queue: int | None = None,
        touch: bool = False,
        **options: Any,
    ) -> None:
        self.url, self.table = url, table
        self.socket = connect(
            socket_url(url, table),
            proxy=None,
            open_timeout=PATIENCE,
            ping_interval=None,
            max_queue=max_queue,
            **options,
        ).__enter__()
        self.latest: dict[type, Any] = {}
        self.refusals: list[messages.Refused] = []
        self.frames: list[messages.FrameMessage] = []
        self.next_seq = itertools.count(1).__next__
        self.send_raw(messages.Hello(messages.PROTOCOL, language, token, touch))
        self.until(lambda: self.frames or self.refusals)

    def __enter__(self) -> "Guest":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.socket.close_timeout = 0.05
        self.socket.close()

    token = property(lambda self: self.latest[messages.Welcome].token)
    view = property(lambda self: self.latest[messages.GameView])
    stage = property(lambda self: self.latest[messages.Stage])
    frame = property(lambda self: self.latest[messages.FrameMessage])
    turns = property(lambda self: self.latest[messages.GameHistory].turns)

    def game(self) -> Game:
        return game_at(self.url, self.table)

    def send_raw(self, message: Any) -> None:
        self.socket.send(msgspec.json.encode(message).decode())

    def send(self, kind: type, **fields: Any) -> Any:
        """`seq`, and the `revision` that was last seen, are filled in."""
        if issubclass(kind, messages.Act):
            fields.setdefault("revision", self.view.revision if self.table else 0)
        self.send_raw(message := kind(seq=self.next_seq(), **fields))
        return message

    def read(self, timeout: float = PATIENCE) -> Any:
        return self.take(self.socket.recv(timeout))

    def take(self, text: str) -> Any:
        message = decode(text)
        self.latest[type(message)] = message
        if isinstance(message, messages.Refused | messages.FrameMessage):
            (self.frames if isinstance(message, messages.FrameMessage) else self.refusals).append(
                message
            )
        return message

    def until(self, done: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not done():
            self.read(deadline - time.monotonic())

    def sync(self) -> None:
        """Return once all that was sent has been handled, and its news has come."""
        pong = messages.Pong(self.send(messages.Ping).seq)
        self.until(lambda: self.latest.get(messages.Pong) == pong)

    def ask(self, kind: type, **fields: Any) -> str | None:
        """Send it, and give the reason if it is refused."""
        self.sync()
        before = len(self.refusals)
        self.send(kind, **fields)
        self.sync()
        return self.refusals[before].reason if self.refusals[before:] else None

    def settle(self) -> None:
        self.sync()
        self.until(lambda: not self.frame.moving)

    def await_turn(self) -> bool:
        """False if the game ends first."""
        self.sync()
        self.until(lambda: "move" in self.view.can or self.view.phase == "over")
        return self.view.phase != "over"

    def play(self, index: int = 0) -> None:
        """Have the hand play one of the legal moves, and wait until it is announced."""
        self.await_turn()
        before = len(self.turns)
        assert self.ask(messages.PlayMove, index=index) is None
        self.until(lambda: len(self.turns) > before)

    def press(self, place: Point, **fields: Any) -> None:
        fields = {"time": time.monotonic(), "scale": 2.0} | fields
        self.send(messages.PointerDown, x=place[0], y=place[1], **fields)

    def move(self, place: Point) -> None:
        self.send(messages.PointerMove, x=place[0], y=place[1], time=time.monotonic())

    def tap(self, place: Point, **fields: Any) -> None:
        self.press(place, **fields)
        self.send(messages.PointerUp)

    def drag(self, path: Sequence[Point], *, let_go: bool = True, **fields: Any) -> None:
        """All at once, as over a line that has stalled."""
        self.press(path[0], **fields)
        for place in path[1:]:
            self.move(place)
        if let_go:
            self.send(messages.PointerUp)
