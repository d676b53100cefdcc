"""A table with its connections: the order of events, the passing of time and the one finger."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from sandbox.art.poses import Pose
from sandbox.model.errors import CoinClustersError
from sandbox.presenters import table
from sandbox.presenters.animation import Tabletop
from sandbox.presenters.finger import LiveFinger
from sandbox.presenters.marks import Mark, aim_marks
from sandbox.presenters.sounds import SoundCues
from sandbox.server import messages
from sandbox.server.connection import Connection
from sandbox.server.frames import frame_message, stage_of
from sandbox.server.limits import ServerLimits
from sandbox.server.messages import Request, ServerMessage, TableFrame
from sandbox.server.refusals import DeviceLanguage, RefusedError, refused

FRAME_SECONDS = 1 / 40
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

    After each batch of events it awaits `_store`, and only then tells anyone anything.
    """

    view: Tabletop
    finger: LiveFinger

    def __init__(self, limits: ServerLimits) -> None:
        self.limits, self.sounds = limits, SoundCues()
        self.connections: list[Connection] = []
        self._events: deque[tuple[Callable[[], object], Connection | None]] = deque()
        self._wake = asyncio.Event()
        self._replies: list[tuple[Connection, ServerMessage]] = []
        self._sent_keys: dict[Connection, dict[str, Hashable]] = {}
        self._last_press: _Press | None = None
        self._tap_clock = self._pointer_time = self._last_frame = 0.0
        self._last_step: float | None = None  # while anything moves
        self._frame_wanted = self._stopping = False

    def post(self, event: Callable[[], object]) -> None:
        self._events.append((event, None))
        self._wake.set()

    def join(self, connection: Connection) -> None:
        self.connections.append(connection)
        self._sent_keys[connection] = {}
        self.post(self._request_frame)

    def leave(self, connection: Connection) -> None:
        if self._sent_keys.pop(connection, None) is not None:
            self.connections.remove(connection)
            self.post(partial(self._let_go, connection))

    def receive(self, connection: Connection, request: Request) -> None:
        if request.seq > connection.seq:
            connection.seq = request.seq
            self._events.append((partial(self._answer, connection, request), connection))
            # While coins move, the next frame wakes the room, and a move can do nothing before it.
            if not (isinstance(request, messages.PointerMove) and self._moving):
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
                self._attempt(*self._events.popleft())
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

    @property
    def _moving(self) -> bool:
        return bool(self.view.animation or self.finger.run)

    def _request_frame(self) -> None:
        self._frame_wanted = True

    def _seconds_to_sleep(self) -> float | None:
        if self._moving or self._frame_wanted or self._events:
            return max(0.0, self._last_frame + FRAME_SECONDS - time.monotonic())
        return None

    def _pass_time(self, due: bool) -> None:
        now, press = time.monotonic(), self._last_press
        if press and self.finger.pointer.down and now - press.since > self.limits.hold_seconds:
            self._let_go(press.connection)
            self.reply(press.connection, refused(press.connection.say, RefusedError("held")))
        if not self._moving:
            self._last_step = None
        elif due or self._last_step is None:
            seconds = min(_LONGEST_FRAME, now - (self._last_step or now))
            self._last_step = now
            self._request_frame()
            self.view.update(seconds)
            self.finger.update(seconds)
        if due and self._frame_wanted:
            self._last_frame = now

    def _publish(self, due: bool) -> None:
        """A frame waits until it is `due`, unless it goes with other news."""
        if not (due or self._replies or self._has_changes()):
            return
        changed = [self._send_changes(connection) for connection in self.connections]
        if any(changed) or self._frame_wanted:
            self._frame_wanted, frame = False, self._frame()
            for connection in self.connections:
                connection.send(frame)
        replies, self._replies = self._replies, []
        for connection, message in replies:
            connection.send(message)

    def _has_changes(self) -> bool:
        topics = self._topics()
        return any(sent != topics for sent in self._sent_keys.values())

    def _send_changes(self, connection: Connection) -> bool:
        """Send whatever has changed since the last time, and say whether anything had."""
        topics, sent = self._topics(), self._sent_keys[connection]
        changed = [name for name, key in topics.items() if name not in sent or sent[name] != key]
        for topic in changed:
            if topic == "stage":
                connection.send(stage_of(connection.say, self.view.position))
            else:
                connection.send(self._message_on(topic, connection))
        self._sent_keys[connection] = topics
        return bool(changed)

    def _frame(self) -> TableFrame:
        poses = self.finger.poses()
        under, over = self._marks(poses)
        if aim := self.finger.aim:
            over += aim_marks(aim)
        tip = self.finger.tip
        place = tip or (self.view.cursor if aim or self.finger.pointer.owner.may_touch else None)
        frame = table.TableFrame(poses, under, over, place, bool(tip or aim), self._moving)
        return frame_message(frame, self.sounds.take(), self._pointer_time)

    def _answer(self, connection: Connection, request: Request) -> None:
        pointer = self.finger.pointer
        match request:
            case messages.PointerMove(x=x, y=y, time=moment):
                if self._is_pressing(connection) if pointer.down else self._may_hover(connection):
                    self.view.cursor, self._pointer_time = (x, y), moment
                    pointer.move((x, y))
                    self._request_frame()
            case messages.PointerUp():
                if self._is_pressing(connection):
                    self.view.cursor = None
                    self.finger.lift()
                    self._request_frame()
            case messages.PointerCancel():
                self._let_go(connection)
            case messages.Ping(seq):
                self.reply(connection, messages.Pong(seq))
            case messages.SetLanguage(language=language):
                connection.say = DeviceLanguage(language, touch=connection.say.touch)
                self._sent_keys.get(connection, {}).clear()
            case _:
                self._handle(connection, request)
                self._request_frame()

    def _press(self, connection: Connection, press: messages.PointerDown) -> None:
        """Each device has a clock of its own, and a double tap is made on one of them."""
        last = self._last_press
        same = last is not None and last.connection is connection and press.time >= last.time
        self._tap_clock += min(_TAP_GAP, press.time - last.time) if last and same else _TAP_GAP
        self._last_press = _Press(connection, press.time, time.monotonic())
        self.view.cursor, self._pointer_time = (press.x, press.y), press.time
        self.view.skip()
        self.finger.pointer.press(
            (press.x, press.y),
            scale=press.scale,
            time=self._tap_clock,
            flick=press.flick,
            room=press.room,
        )

    def _let_go(self, connection: Connection) -> None:
        """A slide that is cut off does not count. One that was let go runs on."""
        if self._is_pressing(connection):
            self.finger.let_go()
        elif self.finger.pointer.down or not self._may_hover(connection):
            return
        self.view.cursor = None
        self._request_frame()

    def _is_pressing(self, connection: Connection) -> bool:
        last = self._last_press
        return bool(self.finger.pointer.down and last and last.connection is connection)

    def _after_event(self) -> None:  # noqa: B027 (only a game keeps count)
        """Called after every event, whether or not it was refused."""

    async def _store(self) -> None:  # noqa: B027 (a free table is not kept)
        """Put on disk whatever must not be announced before it is there."""

    @abstractmethod
    def _may_hover(self, connection: Connection) -> bool: ...

    @abstractmethod
    def _handle(self, connection: Connection, request: Request) -> None: ...

    @abstractmethod
    def _topics(self) -> dict[str, Hashable]:
        """For "stage" and each other topic, a key that changes when its message does."""

    @abstractmethod
    def _message_on(self, topic: str, connection: Connection) -> ServerMessage: ...

    @abstractmethod
    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]: ...


async def run_room(room: Room) -> None:
    """A fault closes this table's connections alone. They return to the table as it is on disk."""
    try:
        await room.run()
    except Exception:
        logging.getLogger("sandbox").exception("a table failed, and will be opened again")
    finally:
        for connection in room.connections:
            connection.close()
