"""Compiling in other processes, since it holds the interpreter for long stretches.

A process starts when a kernel is asked for, and ends when it has compiled all that it was asked
for, or when the program ends. Each kernel is cached as it is finished, so the next start goes on.
"""

import atexit
import logging
import os
import pickle
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sandbox.jit.processes import spawn
from sandbox.model.errors import WorkerError
from sandbox.model.phrase import Phrase

_POLL_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait


@dataclass
class _State:
    changed: threading.Condition = field(default_factory=threading.Condition)
    lanes: "dict[str, _Lane]" = field(default_factory=dict)
    answered: set[tuple[Any, Any]] = field(default_factory=set)  # kernels and their signatures
    waiting: int = 0
    stopping: int = 0


_state = _State()
UNSAVED: dict[str, bytes] = {}  # by name, the cache's files that could not be written


def lane_of(kernel: Any) -> str:
    """Kernels in one lane share most of what they call, so one process takes them in turn."""
    return "physics" if kernel.__module__.startswith("sandbox.physics") else "rules"


def ask(kernel: Any, signature: Any) -> bool:
    """Have it compiled. False if that has been tried, or if no process can be started."""
    with _state.changed:
        if _state.stopping or is_compiling(kernel):
            return True
        if (kernel, signature) in _state.answered:
            return False
        name = lane_of(kernel)
        try:
            lane = _state.lanes[name] = _state.lanes.get(name) or _Lane(name)
        except WorkerError:
            return False
        lane.asked[kernel] = signature
        lane.send(pickle.dumps((kernel, signature)))
        return True


def is_compiling(kernel: Any = None) -> bool:
    """Whether this kernel is on its way, or by default whether any is."""
    return any(kernel is None or kernel in lane.asked for lane in list(_state.lanes.values()))


def is_awaited() -> bool:
    return _state.waiting > 0


def wait_for(kernel: Any) -> None:
    _tell_waiting()
    with _state.changed:
        lane = _state.lanes.get(lane_of(kernel))
        _state.waiting += 1
        try:
            while lane and kernel in lane.asked and not lane.killed:
                _state.changed.wait(_POLL_SECONDS)
        finally:
            _state.waiting -= 1
        if _state.stopping or (lane and lane.killed):
            raise WorkerError(Phrase("worker_error.stopped"))


@cache
def _tell_waiting() -> None:
    logging.getLogger(__name__).info("Compiling, on the first run only…")


@contextmanager
def stopped() -> Iterator[None]:
    """For closing down: end the processes, and start none. Whoever waits gets a WorkerError."""
    with _state.changed:
        _state.stopping += 1
        _kill_all()
    try:
        yield
    finally:
        with _state.changed:
            _state.stopping -= 1


@atexit.register
def _kill_all() -> None:
    with _state.changed:
        while _state.lanes:
            _state.lanes.popitem()[1].kill()


class _Lane:
    """One process, and the signature of each kernel that it has yet to answer for, in order."""

    def __init__(self, name: str) -> None:
        self._name, self._process = name, spawn("sandbox.jit.compiler", errors=subprocess.DEVNULL)
        self.asked: dict[Any, Any] = {}
        self.killed = False
        threading.Thread(target=self._follow, daemon=True).start()

    def send(self, request: bytes) -> None:
        assert self._process.stdin
        with suppress(OSError):  # it has died, as `_follow` will find
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()

    def kill(self) -> None:
        self.killed = True
        self._process.kill()
        self._process.wait()  # so that it is gone before the program is

    def _follow(self) -> None:
        assert self._process.stdout
        with suppress(OSError), self._process:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                while self._take_answers(1, pickle.load(self._process.stdout)):
                    pass
                return
            self._take_answers(None, {})  # it has died, so its kernels are left to their callers

    def _take_answers(self, count: int | None, unsaved: dict[str, bytes]) -> bool:
        """Returns whether more are to come."""
        with _state.changed:
            if self.killed:
                return False
            UNSAVED.update(unsaved)
            for kernel in list(self.asked)[:count]:
                _state.answered.add((kernel, self.asked.pop(kernel)))
            _state.changed.notify_all()
            if not self.asked:
                del _state.lanes[self._name]
                self._process.kill()  # closing the pipe would not do, if a forked child has it too
            return bool(self.asked)


if hasattr(os, "register_at_fork"):  # a child has none of the threads that follow the processes
    os.register_at_fork(after_in_child=lambda: vars(_state).update(vars(_State())))
