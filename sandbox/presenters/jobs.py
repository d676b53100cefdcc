"""Slow work in a thread, with its result handed back between frames."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

Result = TypeVar("Result")


@dataclass
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    cancelled: bool = False
    result: Any = None
    error: Exception | None = None

    def cancel(self) -> None:
        """It will not start if it has not yet, and its result will be dropped."""
        self.cancelled = True

    def run(self) -> None:
        try:
            if not self.cancelled:
                self.result = self.work()
        except Exception as error:
            self.error = error

    def deliver(self) -> None:
        """Hand over the result, or raise what the work raised."""
        if self.cancelled:
            return
        self.cancelled = True
        if self.error:
            raise self.error
        self.done(self.result)


class JobQueue(Protocol):
    def submit(self, work: Callable[[], Result], done: Callable[[Result], object]) -> Job: ...


class ImmediateQueue:
    """Does each job at once, for a caller that is itself in a thread where it may wait."""

    def submit(self, work: Callable[[], Result], done: Callable[[Result], object]) -> Job:
        job = Job(work, done)
        job.run()
        job.deliver()
        return job


class Worker:
    """Does jobs in order, in a thread of its own."""

    def __init__(self) -> None:
        self._waiting: queue.Queue[Job | None] = queue.Queue()
        self._finished: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self.pending = 0
        self._closed = False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def submit(
        self, work: Callable[[], Result], done: Callable[[Result], object] = lambda _: None
    ) -> Job:
        job = Job(work, done)
        self.pending += 1
        self._waiting.put(job)
        return job

    def finished(self) -> list[Job]:
        jobs = [self._finished.get() for _ in range(self._finished.qsize())]
        self.pending -= len(jobs)
        return jobs

    def wait(self) -> None:
        self._waiting.join()

    def close(self) -> None:
        """Drop the jobs that have not begun, and wait for the one that has.

        A thread that is still in compiled code when the interpreter ends can abort the process.
        """
        self._closed = True
        self._waiting.put(None)
        self._thread.join()

    def _run(self) -> None:
        while job := self._waiting.get():
            if not self._closed:
                job.run()
            self._finished.put(job)
            self._waiting.task_done()
        self._waiting.task_done()


class Latest:
    """A slot for one job on a worker: a new job cancels the one before."""

    def __init__(self, worker: JobQueue) -> None:
        self._worker = worker
        self._job: Job | None = None
        self._stop = threading.Event()

    @property
    def running(self) -> bool:
        return self._job is not None and not self._job.cancelled

    def start(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self.cancel()
        self._job = self._worker.submit(work, done)

    def start_stoppable(
        self, work: Callable[[Callable[[], bool]], Result], done: Callable[[Result], object]
    ) -> None:
        """`work` is handed a function that says whether the job has been cancelled meanwhile."""
        self.cancel()
        stop = self._stop = threading.Event()
        self._job = self._worker.submit(lambda: work(stop.is_set), done)

    def cancel(self) -> None:
        self._stop.set()
        if self._job:
            self._job.cancel()


class GameQueues(NamedTuple):
    """Where a game's slow work goes: the way of a person's move never waits behind a search."""

    hands: JobQueue
    thinking: JobQueue
