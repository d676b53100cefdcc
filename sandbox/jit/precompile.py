"""Getting the compiled code ready, a part at a time, on every core and without stalling a frame.

Compiling holds the interpreter for long stretches, so it happens in other processes, which fill
the cache on disk. This process then only loads from that cache.
"""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sandbox.jit.kernels import KERNELS, before_compiling
from sandbox.jit.workarounds import compare_flags_quickly

_POLL_SECONDS = 0.1
_WORKER = "--worker"


@dataclass(frozen=True)
class Part:
    """`exercise` calls every kernel of its `modules` that Python calls.

    Parts in one `lane` share most of their kernels, so one process takes them in turn.
    """

    name: str
    exercise: Callable[[], None]
    lane: int
    modules: tuple[str, ...]


class _NotCachedError(Exception):
    pass


def _refuse(_kernel: str) -> None:
    raise _NotCachedError


class Precompiler:
    """The compiling processes of one window, server or command. Any thread may call it.

    `module` names the module that lists the `parts`. Run as a program, it must call `main`.
    """

    def __init__(self, parts: Sequence[Part], module: str) -> None:
        self._parts, self._module = parts, module
        self._owners = {kernel: self.part_of(kernel) for kernel in KERNELS}
        self._lock = threading.Lock()
        self._closed = False
        self._workers: list[subprocess.Popen[str]] = []
        self._ended: dict[Part, threading.Event] = {}
        self._begun: set[str] = set()  # kernels
        self._awaited: Sequence[Part] = ()

    def part_of(self, kernel: str) -> Part | None:
        """Return the part that names the kernel's module most exactly."""
        owners = {m: part for part in self._parts for m in part.modules if kernel.startswith(m)}
        return owners[max(owners, key=len)] if owners else None

    def load(self, parts: Sequence[Part], then: Sequence[Part] = ()) -> None:
        """Return when the parts are ready to call, or after `close`.

        If they had to be compiled, those in `then` are compiled next, in the background.
        """
        if missing := [part for part in parts if not _load_from_cache(part)]:
            self.compile(missing)
            self._start(then)
            for part in missing:
                if not self._closed:
                    part.exercise()  # if its process failed, this compiles and meets the error

    def compile(self, parts: Sequence[Part], show: Callable[[float], object] | None = None) -> None:
        """Return when the parts are in the cache, or after `close`. `show` is told `share`."""
        self._start(parts)
        self._awaited = parts
        try:
            for part in parts:
                while not self._closed and not self._ended[part].wait(_POLL_SECONDS):
                    if show:
                        show(self.share or 0.0)
        finally:
            self._awaited = ()

    @property
    def share(self) -> float | None:
        """How much of what is being waited for is compiled. None while nothing is."""
        if not (awaited := self._awaited):
            return None
        done = [
            kernel in self._begun or self._ended[part].is_set()
            for kernel, part in self._owners.items()
            if part and part in awaited
        ]
        return sum(done) / len(done)

    def has_tried(self, part: Part) -> bool:
        return part in self._ended

    def main(self) -> None:
        """Be one of the compiling processes, or else compile every part."""
        if _WORKER in sys.argv:
            _work([part for part in self._parts if part.name in sys.argv])
        self.load(self._parts)

    def close(self) -> None:
        """Stop compiling. The kernels that are finished stay in the cache."""
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.kill()
            worker.wait()

    def _start(self, parts: Iterable[Part]) -> None:
        with self._lock:
            new = [part for part in self._parts if part in parts and part not in self._ended]
            self._ended |= {part: threading.Event() for part in new}
            for lane in [] if self._closed else _lanes(new):
                threading.Thread(
                    target=self._follow, args=(self._spawn(lane), lane), daemon=True
                ).start()

    def _spawn(self, lane: Sequence[Part]) -> "subprocess.Popen[str] | None":
        # -P keeps a folder called "sandbox" in the user's directory from standing in for ours.
        folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        with suppress(OSError):  # then this process will do the work
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", self._module, _WORKER, *(part.name for part in lane)],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                text=True,
                errors="replace",
            )
            self._workers.append(worker)
            return worker
        return None

    def _follow(self, worker: "subprocess.Popen[str] | None", lane: Sequence[Part]) -> None:
        """A worker prints each kernel's name as it begins it, and each part's as it ends it."""
        ends = {part.name: self._ended[part] for part in lane}
        if worker and worker.stdout:
            with worker:
                for name in map(str.strip, worker.stdout):
                    if name in ends:
                        ends[name].set()
                    self._begun.add(name)
        for end in ends.values():
            end.set()


def _load_from_cache(part: Part) -> bool:
    try:
        with before_compiling(_refuse):
            part.exercise()
    except _NotCachedError:
        return False
    return True


def _lanes(parts: Sequence[Part]) -> list[list[Part]]:
    shared = os.cpu_count() == 1  # then a second process would only cost its start
    lanes: dict[int, list[Part]] = {}
    for part in parts:
        lanes.setdefault(0 if shared else part.lane, []).append(part)
    return list(lanes.values())


def _work(parts: Sequence[Part]) -> None:
    gc.disable()  # the compiler makes millions of objects, and this process is short-lived
    compare_flags_quickly()
    with before_compiling(lambda kernel: print(kernel, flush=True)):
        for part in parts:
            part.exercise()
            print(part.name, flush=True)
    os._exit(0)  # freeing those objects would take a core from what comes next
