"""A running server, in the foreground for `serve` or in a thread beside the window."""

import asyncio
import contextvars
import logging
import signal
import socket
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import uvicorn

from sandbox.server.addresses import LOOPBACK, ServerAddress, listen
from sandbox.server.app import make_app
from sandbox.server.limits import ServerLimits
from sandbox.server.lobby import Lobby
from sandbox.server.store import TableStore

_SPARE_FILES = 124  # for tables, uploads and the libraries
_CLIENT_LEFT = (64, 1236, 10054)  # Windows: the name was deleted, aborted, reset


def new_event_loop(connections: int) -> asyncio.AbstractEventLoop:
    """Return an event loop that can hold so many connections on this system."""
    if sys.platform == "win32":

        class Proactor(asyncio.IocpProactor):
            def accept(self, listener: socket.socket) -> "asyncio.Future[Any]":
                return asyncio.ensure_future(accept_with_retry(super().accept, listener))

        loop = asyncio.ProactorEventLoop(Proactor())
        # It took the main thread's wake-up socket, and will not give it back from another thread.
        with suppress(ValueError):
            signal.set_wakeup_fd(-1)
        return loop
    else:  # noqa: RET505 (mypy checks each system's branch only in this form)
        import resource

        # A Mac starts programs with room for only 256 open files.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < (wanted := connections + _SPARE_FILES):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        return asyncio.new_event_loop()


async def accept_with_retry(
    accept: Callable[[socket.socket], Awaitable[Any]], listener: socket.socket
) -> Any:
    """On Windows, asyncio (3.11) stops listening for good if one client leaves while connecting."""
    while True:
        try:
            return await accept(listener)
        except OSError as error:
            if getattr(error, "winerror", None) not in _CLIENT_LEFT:
                raise


_Result = TypeVar("_Result")
_MOST_FRAME = 65_536  # bytes: far past the limit on messages, so that those get a worded refusal
_PING_SECONDS = 20.0
_GRACE_SECONDS = 2


class GameServer:
    """Making one claims the folder and the port, or says why it cannot. Port 0 is any free one."""

    def __init__(
        self,
        folder: Path,
        host: str = LOOPBACK,
        port: int = 0,
        public: str | None = None,
        limits: ServerLimits | None = None,
    ) -> None:
        limits = limits or ServerLimits()
        self._socket = listen(host, port)
        try:
            self.lobby = Lobby(TableStore(folder, limits), limits)
        except BaseException:
            self._socket.close()
            raise
        host, port, *_ = self._socket.getsockname()
        self.address = ServerAddress(host, port, public)
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                make_app(self.lobby, self.address),
                lifespan="off",
                ws="websockets-sansio",
                ws_max_size=_MOST_FRAME,
                ws_ping_interval=_PING_SECONDS,
                ws_ping_timeout=_PING_SECONDS,
                limit_concurrency=limits.all_connections,
                timeout_graceful_shutdown=_GRACE_SECONDS,
                log_config=None,
                log_level="error",
                access_log=False,
                server_header=False,
            )
        )
        self._loop = new_event_loop(limits.all_connections)
        self._ended = threading.Event()
        self._thread = threading.Thread(
            target=contextvars.copy_context().run, args=(self._run,), name="server", daemon=True
        )

    @property
    def url(self) -> str:
        return self.address.url

    def start(self) -> "GameServer":
        self._thread.start()
        return self

    def wait(self) -> None:
        """In short waits, since a long one cannot be interrupted on every system.

        It does not join the thread: after Ctrl-C in `join`, a running thread passes for ended.
        """
        while self._thread.ident and not self._ended.wait(0.5):
            pass

    def stop(self) -> None:
        """Return once every table is on disk, and the port and the folder are free."""
        self._uvicorn.should_exit = True
        self.wait()

    def call(self, action: Callable[[], object]) -> None:
        """From any thread: have the server's own do this."""
        self._loop.call_soon_threadsafe(action)

    def submit(self, work: Coroutine[Any, Any, _Result]) -> "Future[_Result]":
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def _run(self) -> None:
        log = logging.getLogger("uvicorn.error")
        log.addFilter(self._is_worth_logging)
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        finally:
            log.removeFilter(self._is_worth_logging)
            self._ended.set()

    def _is_worth_logging(self, record: logging.LogRecord) -> bool:
        """A request that stopping cuts off is no fault, but uvicorn reports it with a traceback."""
        error = record.exc_info[1] if record.exc_info else None
        cut_off = isinstance(error, asyncio.CancelledError) or "graceful shutdown" in str(
            record.msg
        )
        return not (cut_off and self._uvicorn.should_exit)

    async def _serve(self) -> None:
        warming = asyncio.create_task(self.lobby.ready())
        try:
            await self._uvicorn.serve([self._socket])
        finally:
            warming.cancel()
            await self.lobby.close()
            self.lobby.store.close()
            self._socket.close()
