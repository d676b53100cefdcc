"""A room is a table with the devices that are connected to it.

It orders their events, passes the time, gives them the one finger, and sends what has changed.
"""

import asyncio
import logging
import math
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count

from sandbox.model.errors import CoinClustersError
from sandbox.model.position import Position
from sandbox.presenters.challenge import ChallengeView
from sandbox.presenters.game_views import GameHistory, GameView, without_running_clock
from sandbox.presenters.pointer import Touch
from sandbox.presenters.review import ReviewView
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TableFrame, TablePresenter
from sandbox.server import messages
from sandbox.server.frames import LiveFrame, stage_of
from sandbox.server.limits import ServerLimits
from sandbox.server.messages import FreeView, Request, ServerMessage, Stage
from sandbox.server.refusals import DeviceLanguage, refused

Outgoing = ServerMessage | LiveFrame

_REPLACED = (Stage, GameHistory, GameView, FreeView, ChallengeView, ReviewView, LiveFrame)
_MOST_WAITING = 1_000  # above any burst that the rate limit lets in


class Connection:
    """Sending never waits, so a slow reader holds nobody up: it only misses frames.

    `holder` says which seats are its own, and `seq` is that of its last request. It is `ready`
    while its player has the table in view.
    """

    def __init__(self, holder: str, say: DeviceLanguage) -> None:
        self.holder, self.say = holder, say
        self.seq = 0
        self.ready = True
        self.closed = False
        self._waiting: dict[type | int, Outgoing] = {}
        self._numbers = count()
        self._ready = asyncio.Event()

    def send(self, message: Outgoing) -> None:
        if self.closed:
            return
        if isinstance(message, Stage):
            self._waiting.pop(LiveFrame, None)  # the next one must follow the stage that it needs
        key = type(message) if isinstance(message, _REPLACED) else next(self._numbers)
        self._waiting[key] = message
        self.closed = len(self._waiting) > _MOST_WAITING
        self._ready.set()

    def close(self) -> None:
        """What waits is still delivered."""
        self.closed = True
        self._ready.set()

    async def next_message(self) -> Outgoing | None:
        """None once it is closed and empty."""
        while not (self._waiting or self.closed):
            self._ready.clear()
            await self._ready.wait()
        return self._waiting.pop(next(iter(self._waiting))) if self._waiting else None


FRAME_SECONDS = 1 / 40
_VIEW_SECONDS = 0.1  # between comparisons of the views, while only the finger or the coins move
_LONGEST_FRAME = 0.1  # s: a server that falls behind slows the coins, and does not fall further
_TAP_GAP = 10.0  # s put between presses that must not make a double tap


@dataclass(frozen=True)
class _Press:
    """Who pressed last: at `time` on their own clock, and at `since` on the server's."""

    connection: Connection
    time: float
    since: float


class Room(ABC):
    """One task handles all that happens at a table, in order, and sleeps when nothing does.

    After each batch of events it awaits `_store`, and only then tells anyone anything. Each
    connection is sent those of its `_views` that differ from the last that it had.
    """

    def __init__(self, limits: ServerLimits) -> None:
        self.limits = limits
        self.connections: list[Connection] = []
        self._events: deque[tuple[Callable[[], object], Connection | None]] = deque()
        self._wake = asyncio.Event()
        self._replies: list[tuple[Connection, ServerMessage]] = []
        self._sent: dict[Connection, dict[type, ServerMessage]] = {}
        self._compare_at = math.inf  # when the views are next due to be compared
        self._stages: dict[str, messages.Stage] = {}  # by language
        self._staged: Position | None = None
        self._last_press: _Press | None = None
        self._tap_clock = self._pointer_time = self._last_frame = 0.0
        self._last_step: float | None = None  # while anything moves
        self._frame_wanted = self._stopping = False

    def post(self, event: Callable[[], object]) -> None:
        self._events.append((event, None))
        self._wake.set()

    def join(self, connection: Connection) -> None:
        self.connections.append(connection)
        self._sent[connection] = {}
        self.post(self._request_frame)

    def leave(self, connection: Connection) -> None:
        if self._sent.pop(connection, None) is not None:
            self.connections.remove(connection)
            self.post(partial(self._let_go, connection))

    def receive(self, connection: Connection, request: Request) -> None:
        if request.seq > connection.seq:
            connection.seq = request.seq
            self._events.append((partial(self._answer, connection, request), connection))
            # While coins move, the next frame wakes the room, and a move can do nothing before it.
            if not (isinstance(request, messages.PointerMove) and self.table.moving):
                self._wake.set()

    def reply(self, connection: Connection, message: ServerMessage) -> None:
        self._replies.append((connection, message))

    def stop(self) -> None:
        self.post(partial(setattr, self, "_stopping", True))

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while not self._stopping:
            wait = self._seconds_to_sleep()
            timer = None if wait is None else loop.call_later(wait, self._wake.set)
            await self._wake.wait()
            self._wake.clear()
            if timer:
                timer.cancel()
            while self._events:
                event, sender = self._events.popleft()
                self._attempt(event, sender)
                if sender is None:  # a job's result may change only the marks
                    self._compare_views()
                    self._request_frame()
            due = time.monotonic() - self._last_frame >= FRAME_SECONDS * 0.95
            self._attempt(partial(self._pass_time, due), None)
            await self._store()
            self._publish(due)

    def _attempt(self, event: Callable[[], object], sender: Connection | None) -> None:
        try:
            event()
        except CoinClustersError as error:
            for connection in [sender] if sender else self.connections:
                self.reply(connection, refused(connection.say, error))
        self._after_event()

    def _request_frame(self) -> None:
        self._frame_wanted = True

    def _compare_views(self, within: float = 0.0) -> None:
        self._compare_at = min(self._compare_at, time.monotonic() + within)

    def _send_all_again(self) -> None:
        for sent in self._sent.values():
            sent.clear()
        self._compare_views()

    def _seconds_to_sleep(self) -> float | None:
        busy = self.table.moving or self._frame_wanted or self._events
        wake_at = self._last_frame + FRAME_SECONDS if busy else self._compare_at
        return None if wake_at == math.inf else max(0.0, wake_at - time.monotonic())

    def _pass_time(self, due: bool) -> None:
        now, press, table = time.monotonic(), self._last_press, self.table
        if press and table.pressed and now - press.since > self.limits.hold_seconds:
            self._let_go(press.connection)
            self.reply(press.connection, refused(press.connection.say, RefusedError("held")))
        if not table.moving:
            self._last_step = None
        elif due or self._last_step is None:
            seconds = min(_LONGEST_FRAME, now - (self._last_step or now))
            self._last_step = now
            self._request_frame()
            table.update(seconds)
            self._compare_views(_VIEW_SECONDS if table.moving else 0.0)
        if due and self._frame_wanted:
            self._last_frame = now

    def _publish(self, due: bool) -> None:
        """A frame waits until it is `due`, unless it goes with other news."""
        changed = []
        if self._replies or self._compare_at <= time.monotonic():
            self._compare_at = math.inf
            changed = [self._send_changes(connection) for connection in self.connections]
        if any(changed) or (self._frame_wanted and (due or self._replies)):
            self._frame_wanted = False
            self._send_frame()
        replies, self._replies = self._replies, []
        for connection, message in replies:
            connection.send(message)

    def _send_frame(self) -> None:
        """All who are to read the same labels share one message."""
        frame = cache(
            partial(LiveFrame, self._frame(), self.table.take_sounds(), self._pointer_time)
        )
        for connection in self.connections:
            connection.send(frame(tuple(self.table.labels(connection.say))))

    def _send_changes(self, connection: Connection) -> bool:
        """Send whatever has changed since the last time, and say whether anything had."""
        sent, changed = self._sent[connection], False
        for view in (self._stage(connection), *self._views(connection)):
            steady = without_running_clock(view) if isinstance(view, GameView) else view
            if sent.get(type(view)) != steady:
                sent[type(view)], changed = steady, True
                connection.send(view)
        return changed

    def _stage(self, connection: Connection) -> messages.Stage:
        """Naming its pictures takes a while, so it is kept while the coins lie as they do."""
        position, say = self.table.position, connection.say
        if position != self._staged:
            self._staged, self._stages = position, {}
        if say.code not in self._stages:
            self._stages[say.code] = stage_of(say, position)
        return self._stages[say.code]

    def _answer(self, connection: Connection, request: Request) -> None:
        table = self.table
        self._compare_views(_VIEW_SECONDS if isinstance(request, messages.PointerMove) else 0.0)
        match request:
            case messages.PointerMove(x=x, y=y, time=moment, earlier=earlier):
                if self._is_pressing(connection) if table.pressed else self._may_hover(connection):
                    self._pointer_time = moment
                    table.hover((x, y))
                    for across, up, when in (*earlier, (x, y, moment)):
                        table.move((across, up), self._on_tap_clock(when))
                    self._request_frame()
            case messages.PointerUp(time=lifted):
                if self._is_pressing(connection):
                    table.hover(None)
                    table.release(None if lifted is None else self._on_tap_clock(lifted))
                    self._request_frame()
            case messages.PointerCancel():
                self._let_go(connection)
            case messages.Ping(seq):
                self.reply(connection, messages.Pong(seq))
            case messages.SetLanguage(language=language):
                connection.say = DeviceLanguage(language, touch=connection.say.touch)
                self._sent.get(connection, {}).clear()
            case _:
                self._handle(connection, request)
                self._request_frame()

    def _press(self, connection: Connection, press: messages.PointerDown) -> None:
        """Each device has a clock of its own, and a double tap is made on one of them."""
        last, place = self._last_press, (press.x, press.y)
        same = last is not None and last.connection is connection and press.time >= last.time
        self._tap_clock += min(_TAP_GAP, press.time - last.time) if last and same else _TAP_GAP
        self._last_press = _Press(connection, press.time, time.monotonic())
        self._pointer_time = press.time
        self.table.hover(place)
        touch = Touch(place, press.scale, self._tap_clock, press.flick, press.room)
        self.table.press(replace(touch, fingertip=press.fingertip, reach=press.reach))

    def _on_tap_clock(self, moment: float) -> float:
        """A time of the device that pressed last."""
        return self._tap_clock + moment - (self._last_press.time if self._last_press else moment)

    def _let_go(self, connection: Connection) -> None:
        """A slide that is cut off does not count. One that was let go runs on."""
        if self._is_pressing(connection):
            self.table.cancel()
        elif self.table.pressed or not self._may_hover(connection):
            return
        self.table.hover(None)
        self._request_frame()

    def _is_pressing(self, connection: Connection) -> bool:
        last = self._last_press
        return bool(self.table.pressed and last and last.connection is connection)

    def _frame(self) -> TableFrame:
        return self.table.frame()

    def _after_event(self) -> None:  # noqa: B027 (only a game keeps count)
        """Called after every event, whether or not it was refused."""

    async def _store(self) -> None:  # noqa: B027 (a free table is not kept)
        """Put on disk whatever must not be announced before it is there."""

    @property
    @abstractmethod
    def table(self) -> TablePresenter: ...

    @abstractmethod
    def _may_hover(self, connection: Connection) -> bool: ...

    @abstractmethod
    def _handle(self, connection: Connection, request: Request) -> None: ...

    @abstractmethod
    def _views(self, connection: Connection) -> list[ServerMessage]:
        """All that the connection is to see now, besides the stage and the frame."""


async def run_room(room: Room) -> None:
    """A fault closes this table's connections alone. They return to the table as it is on disk."""
    try:
        await room.run()
    except Exception:
        logging.getLogger("sandbox").exception("a table failed, and will be opened again")
    finally:
        for connection in room.connections:
            connection.close()
