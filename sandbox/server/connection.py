"""One device at a table, and the messages that wait for it."""

import asyncio
from itertools import count

from sandbox.presenters.game_views import GameHistory, GameView
from sandbox.server.frames import LiveFrame
from sandbox.server.messages import FreeView, ServerMessage, Stage
from sandbox.server.refusals import DeviceLanguage

Outgoing = ServerMessage | LiveFrame

_REPLACED = (Stage, GameHistory, GameView, FreeView, LiveFrame)
_MOST_WAITING = 1_000  # above any burst that the rate limit lets in


class Connection:
    """Sending never waits, so a slow reader holds nobody up: it only misses frames.

    `holder` says which seats are its own, and `seq` is that of its last request.
    """

    def __init__(self, holder: str, say: DeviceLanguage) -> None:
        self.holder, self.say = holder, say
        self.seq = 0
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
