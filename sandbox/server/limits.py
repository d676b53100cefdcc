"""What a server will take on. Past a limit comes a refusal, and the other tables go on."""

import time
from dataclasses import dataclass, field

from sandbox.game.clock import TimeSource

MB = 1_000_000
DAY = 24 * 3600


@dataclass(frozen=True)
class ServerLimits:
    tables: int = 1_000  # unfinished
    tables_a_minute: int = 30  # from one address
    turns: int = 1_000  # in one game, fouls included
    stored_bytes: int = 500 * MB
    finished_bytes: int = 100 * MB  # past this, the oldest finished tables are deleted
    kept_seconds: float = 30 * DAY  # since a table last changed
    linger_seconds: float = 60.0  # that a table stays in memory with nobody at it
    connections: int = 500  # past this, only those who hold a seat are let in
    all_connections: int = 900  # HTTP too. Many systems allow 1,024 open files
    watchers: int = 30  # at one table
    tabs: int = 4  # connections with one token; a further one replaces the oldest
    free_tables: int = 20
    message_bytes: int = 2_000
    messages_a_second: int = 200  # on one connection, with twice as many in a burst
    request_bytes: int = 10_000
    hello_seconds: float = 10.0
    send_seconds: float = 30.0  # that a reader may take over one message
    hold_seconds: float = 60.0  # that a finger may stay down
    thinkers: int = 2  # bots and hints at work at once
    thinkers_waiting: int = 20  # past this, hints and new tables with bots are refused
    photo_bytes: int = 40 * MB
    film_bytes: int = 300 * MB
    uploads: int = 3  # being sent, waiting or being read
    upload_seconds: float = 180.0  # to send a file, and again to read a film
    photos: int = 12  # kept for correcting; a further one replaces the oldest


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
