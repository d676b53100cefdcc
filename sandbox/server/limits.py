"""How much a server takes on: its limits, rates, and the threads that do its slow work.

Past a limit comes a refusal, and the other tables go on.
"""

import asyncio
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field
from typing import TypeVar

from sandbox.game.clock import TimeSource
from sandbox.jit.processes import spare_cores

MB = 1_000_000
DAY = 24 * 3600


@dataclass(frozen=True)
class ServerLimits:
    tables: int = 1_000  # unfinished, and not idle
    tables_a_minute: int = 30  # from one address
    turns: int = 1_000  # in one game, fouls included
    stored_bytes: int = 500 * MB
    finished_seconds: float = 7 * DAY  # that a finished game is kept, however full the store is
    idle_seconds: float = 30 * DAY  # with no change. Then a table with no move is deleted
    linger_seconds: float = 60.0  # that a table stays in memory with nobody at it
    connections: int = 500  # past this, only those who hold a seat are let in
    all_connections: int = 900  # HTTP too. Many systems allow 1,024 open files
    watchers: int = 30  # at one table
    tabs: int = 4  # connections with one token; a further one replaces the oldest
    free_tables: int = 20
    solo_tables: int = 100  # lessons, puzzles, challenges and reviews, with or without their player
    message_bytes: int = 2_000
    messages_a_second: int = 200  # on one connection, with twice as many in a burst
    request_bytes: int = 10_000
    hello_seconds: float = 10.0
    send_seconds: float = 30.0  # that a reader may take over one message
    hold_seconds: float = 60.0  # that a finger may stay down
    thinkers: int = min(2, spare_cores())  # bots and hints at work at once
    thinkers_waiting: int = 20  # past this, hints and new tables with bots are refused
    photo_bytes: int = 40 * MB
    film_bytes: int = 300 * MB
    uploads: int = 3  # being sent, waiting or being read
    upload_seconds: float = 180.0  # to send a file, and again to read a film
    photos: int = 12  # kept for correcting; a further one replaces the oldest
    films: int = 3  # kept for measuring again, likewise
    upload_kept_seconds: float = 1800.0  # since it was last used


@dataclass
class TokenBucket:
    """Allows `rate` a second, and `burst` at once."""

    rate: float
    burst: float
    now: TimeSource = time.monotonic
    _spent: float = field(default=0.0, init=False)
    _since: float = field(default=0.0, init=False)

    def take(self, cost: float = 1.0) -> bool:
        now = self.now()
        self._spent, self._since = max(0.0, self._spent - (now - self._since) * self.rate), now
        if self._spent + cost > self.burst:
            return False
        self._spent += cost
        return True


_Result = TypeVar("_Result")
_NICENESS = 10


def _lower_priority() -> None:
    """Only Linux gives each thread a priority of its own."""
    if sys.platform == "linux":
        with suppress(OSError):
            own = os.getpriority(os.PRIO_PROCESS, thread := threading.get_native_id())
            os.setpriority(os.PRIO_PROCESS, thread, own + _NICENESS)


class ThreadPool:
    """`pending` counts the work that runs or waits."""

    def __init__(
        self, name: str, threads: int, prepare: Callable[[], object] | None = None
    ) -> None:
        self._threads = ThreadPoolExecutor(threads, name, prepare)
        self.pending = 0

    def run(self, work: Callable[[], _Result]) -> "asyncio.Future[_Result]":
        future = asyncio.get_running_loop().run_in_executor(self._threads, copy_context().run, work)
        self.pending += 1
        future.add_done_callback(self._on_done)
        return future

    def _on_done(self, _future: object) -> None:
        self.pending -= 1

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)


class ThreadPools:
    """Each kind of work has its own, so that a person's move never waits behind a bot's."""

    def __init__(self, limits: ServerLimits) -> None:
        self._most_thinking = limits.thinkers + limits.thinkers_waiting
        self.thinking = ThreadPool("thinking", limits.thinkers, _lower_priority)
        self.reviews = ThreadPool("reviews", 1, _lower_priority)
        self.hands = ThreadPool("hands", 1)
        self.disk = ThreadPool("disk", 2)
        self.painting = ThreadPool("painting", 1, _lower_priority)
        self.photos = ThreadPool("photos", 1, _lower_priority)
        self.films = ThreadPool("films", 1, _lower_priority)

    @property
    def thinking_is_full(self) -> bool:
        return self.thinking.pending >= self._most_thinking

    def close(self) -> None:
        searching = self.thinking, self.reviews
        for pool in (*searching, self.hands, self.disk, self.painting, self.photos, self.films):
            pool.close()
