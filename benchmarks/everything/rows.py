"""A row of the table, and how it is timed."""

import cProfile
import gc
import pstats
import resource
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple
from unittest.mock import patch

from numba.extending import is_jitted

KERNELS = "its kernels alone"
_MOST_TRIALS = 15
_TRIAL_SECONDS = 1.0  # after which no more trials of one size are begun


def cpu_seconds():
    """Those of this process, and of the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Trial(NamedTuple):
    """`floor` is run after `work`. With none, it is the time that `work` spends in kernels.

    `count` is how many times each does the job, where once is too quick to time.
    """

    work: Callable[[], object]
    floor: Callable[[], object] | None = None
    count: int = 1
    clock: Callable[[], float] = cpu_seconds


@dataclass(frozen=True)
class Row:
    """`prepare(rig, size, seed)` makes the input, which is not timed, and gives a `Trial`.

    `least` is the smallest size, at which the row is first run to load its code. A row that does
    not `grow` has one size.
    """

    name: str
    usual: int
    unit: str
    floor: str
    prepare: Callable[..., Trial]
    least: int
    grows: bool


class Rows(list):
    """The rows of one interface. Calling it gives a decorator that adds one."""

    def __init__(self, interface):
        self.interface = interface

    def __call__(self, name, usual, unit, floor, *, least=None, grows=True):
        def add(prepare):
            full, small = f"{self.interface}: {name}", least or max(1, usual // 3)
            self.append(Row(full, usual, unit, floor, prepare, small, grows))
            return prepare

        return add


class Timing(NamedTuple):
    seconds: float
    floor: float

    @property
    def ratio(self):
        return self.seconds / self.floor


def _seconds(work, clock):
    began = clock()
    work()
    return clock() - began


def _seconds_in_kernels(work):
    """It is run again, with a stopwatch round every call from Python to compiled code."""
    spent = []

    def watched(kernel):
        def call(*arguments):
            began = time.perf_counter(), time.thread_time()
            result = kernel(*arguments)
            # The CPU clock is slow to read, and the other runs on while the thread is kept waiting.
            spent.append(min(time.perf_counter() - began[0], time.thread_time() - began[1]))
            return result

        return call

    with ExitStack() as stack:
        for module in [each for name, each in sys.modules.items() if name.startswith("sandbox.")]:
            for name, value in list(vars(module).items()):
                if is_jitted(value):
                    stack.enter_context(patch.object(module, name, watched(value)))
        work()
    return sum(spent)


def time_trial(row, rig, size, seed):
    work, floor, count, clock = row.prepare(rig, size, seed)
    gc.collect(1)
    seconds = _seconds(work, clock)
    least = _seconds(floor, clock) if floor else _seconds_in_kernels(work)
    return Timing(seconds / count, least / count)


def _median_trial(row, rig, size, seed, most):
    timings, deadline = [], cpu_seconds() + _TRIAL_SECONDS
    while not timings or (len(timings) < most and cpu_seconds() < deadline):
        timings.append(time_trial(row, rig, size, seed + len(timings)))
    return sorted(timings, key=lambda timing: timing.ratio)[len(timings) // 2]


def _load(row, rig, seed):
    time_trial(row, rig, row.least, seed - 1)


def time_row(row, rig, seed, *, quick=False):
    _load(row, rig, seed)
    sizes = [row.usual, 10 * row.usual][: 1 if quick or not row.grows else 2]
    return [_median_trial(row, rig, size, seed, 1 if quick else _MOST_TRIALS) for size in sizes]


def profile(row, rig, size, seed):
    """Only what runs in this thread is seen."""
    _load(row, rig, seed)
    work = row.prepare(rig, size, seed).work
    with cProfile.Profile(time.thread_time) as profiler:
        work()
    print(row.name)
    pstats.Stats(profiler).strip_dirs().sort_stats("cumulative").print_stats(45)
