"""Getting the compiled code ready, a part at a time, on every core and without stalling a frame.

Compiling holds the interpreter for long stretches, so it happens in other processes, which fill
the cache on disk. This process then only loads from that cache.

`python -m sandbox.presenters.warmup` compiles everything, as for a container's image or a test run.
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

from sandbox.bots.judging import position_value
from sandbox.bots.master import analyse
from sandbox.bots.tree_search import tree_search
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.jit.kernels import KERNELS, before_compiling
from sandbox.jit.workarounds import compare_flags_quickly
from sandbox.model.gesture import Drag, Flick, Push
from sandbox.model.move import Kind, Move
from sandbox.model.position import Position
from sandbox.physics.perform import perform
from sandbox.rules.fences import can_reach, linked, roll_turn, tight_gaps
from sandbox.rules.moves import may_leave_for
from sandbox.rules.paths import find_path
from sandbox.rules.turns import after_legal_move

_POLL_SECONDS = 0.1
_WORKER = "--worker"


def _two_coins() -> Position:
    return load_scene("lessons/join").position(0)


def _exercise_physics() -> None:
    position = _two_coins()
    coin = position.coins[0]
    push = Push(((coin.x - 20, coin.y), (coin.x - 5, coin.y)))
    for gesture in (Flick(coin.id, 300, 0, 0.5), push, Drag(coin.id, ((coin.x + 5, coin.y),))):
        perform(position, gesture)


def _exercise_paths() -> None:
    position = _two_coins()
    mover, other = position.coins
    behind = other.x + other.radius + mover.radius, other.y  # so that the path has to bend
    path = find_path(position, Move(mover.id, Kind.JOIN, (other.id,), behind))
    can_reach(*linked(position, 0), *behind)
    roll_turn(*linked(position, 0), *behind)
    tight_gaps(position, 0, passage=1000.0)[0].is_crossed_by(path)


def _exercise_rules() -> None:
    game = Game(load_scene("default"))
    move = game.moves[0]
    may_leave_for(game.state, move.coin, move.touches)
    after_legal_move(game.state, move)
    assert not game.over


def _exercise_search() -> None:
    tree_search(Game(load_scene("default")).state, 8)


def _exercise_solver() -> None:
    state = Game(load_scene("default")).state
    analyse(state, nodes=100)
    position_value(state, seat=0, nodes=1_000)


@dataclass(frozen=True)
class Part:
    """`exercise` calls every kernel of its `modules` that Python calls.

    Parts in one `lane` share most of their kernels, so one process takes them in turn.
    """

    name: str
    exercise: Callable[[], None]
    lane: int
    modules: tuple[str, ...]


PHYSICS = Part("physics", _exercise_physics, 0, ("sandbox.physics",))
PATHS = Part("paths", _exercise_paths, 1, ("sandbox.rules.tangents",))
RULES = Part("rules", _exercise_rules, 2, ("sandbox.rules",))
SEARCH = Part("search", _exercise_search, 2, ("sandbox.bots.mcts", "sandbox.rules.playouts"))
SOLVER = Part("solver", _exercise_solver, 2, ("sandbox.bots",))
PLAY = (PHYSICS, PATHS, RULES)  # all that a person's move needs
PARTS = (*PLAY, SEARCH, SOLVER)


def part_of(kernel: str) -> Part | None:
    """The part that names the kernel's module most exactly."""
    owners = {name: part for part in PARTS for name in part.modules if kernel.startswith(name)}
    return owners[max(owners, key=len)] if owners else None


class _NotCachedError(Exception):
    pass


def _refuse(_kernel: str) -> None:
    raise _NotCachedError


class Warmup:
    """The compiling processes of one window, server or command. Any thread may call it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._closed = False
        self._workers: list[subprocess.Popen[str]] = []
        self._ended: dict[Part, threading.Event] = {}
        self._begun: set[str] = set()  # kernels
        self._awaited: Sequence[Part] = ()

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
            for kernel, part in _OWNERS.items()
            if part in awaited
        ]
        return sum(done) / len(done)

    def has_tried(self, part: Part) -> bool:
        return part in self._ended

    def close(self) -> None:
        """Stop compiling. The kernels that are finished stay in the cache."""
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.kill()
            worker.wait()

    def _start(self, parts: Iterable[Part]) -> None:
        with self._lock:
            new = [part for part in PARTS if part in parts and part not in self._ended]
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
                [sys.executable, "-P", "-m", __spec__.name, _WORKER, *(part.name for part in lane)],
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


_OWNERS = {kernel: part for kernel in KERNELS if (part := part_of(kernel))}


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


def _work(names: Sequence[str]) -> None:
    gc.disable()  # the compiler makes millions of objects, and this process is short-lived
    compare_flags_quickly()
    with before_compiling(lambda kernel: print(kernel, flush=True)):
        for part in PARTS:
            if part.name in names:
                part.exercise()
                print(part.name, flush=True)
    os._exit(0)  # freeing those objects would take a core from what comes next


if __name__ == "__main__":
    if _WORKER in sys.argv:
        _work(sys.argv)
    Warmup().load(PARTS)
