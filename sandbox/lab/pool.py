"""Playing games in worker processes on this machine.

The workers are fresh interpreters that run worker.py. Unlike multiprocessing's, they never
import the caller's main script, so a notebook or a script with no `__main__` guard is safe. A
worker ends the moment that its pipe closes, so none outlives a run that was killed.

loky 3.7 needs no guard either, but its workers outlive a parent that is killed, and one dead
worker fails every game in flight without saying which game it was playing.
"""

import contextlib
import pickle
import threading
from collections.abc import Callable, Iterator

import cloudpickle

from sandbox.jit.processes import spawn
from sandbox.lab.experiment import Experiment
from sandbox.lab.rows import Row, Task
from sandbox.model.errors import WorkerError

MAX_WORKERS = 256
_TRIES = 5  # workers that may die on one game before the game itself is blamed
_WAKE_SECONDS = 0.2  # Windows delivers Ctrl-C only between waits


def play_in_pool(
    experiment: Experiment, tasks: Iterator[Task], keep: Callable[[Row], None], workers: int
) -> None:
    """Play every task and hand each row to `keep` at once, one call at a time."""
    _Pool(experiment, tasks, keep).run(min(workers, MAX_WORKERS))


def _pickled(experiment: Experiment) -> bytes:
    """With the code of any plug-in that a worker could not import, such as a notebook's."""
    try:
        return bytes(cloudpickle.dumps(experiment))
    except Exception as error:  # a user's object may fail in any way
        raise WorkerError(f"a plug-in cannot be sent to the workers: {error}") from None


class _WorkerProcess:
    def __init__(self, experiment: Experiment) -> None:
        self._unsent = _pickled(experiment)
        self._process = spawn("sandbox.lab.worker")

    def play(self, task: Task) -> Row | None:
        """The game's row, or None if the worker died."""
        assert self._process.stdin is not None and self._process.stdout is not None
        try:
            self._process.stdin.write(self._unsent + pickle.dumps(task))
            self._process.stdin.flush()
            self._unsent = b""
            answer: Row | Exception = pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> int:
        """End the worker and give its exit status."""
        with contextlib.suppress(OSError), self._process:
            self.kill()
        return self._process.wait()


class _Pool:
    """A thread feeds each worker, so that Ctrl-C in the main one never drops a row in hand."""

    def __init__(
        self, experiment: Experiment, tasks: Iterator[Task], keep: Callable[[Row], None]
    ) -> None:
        self._experiment = experiment
        self._tasks = tasks
        self._keep = keep
        self._lock = threading.RLock()
        self._workers: list[_WorkerProcess] = []
        self._stopped = False
        self._error: BaseException | None = None

    def run(self, workers: int) -> None:
        ended: list[threading.Event] = []
        try:
            for _ in range(workers):
                event = threading.Event()
                threading.Thread(target=self._feed_worker, args=(event,), daemon=True).start()
                ended.append(event)
            _wait_for(ended)
        finally:
            self._stop()
            _wait_for(ended)
        if self._error is not None:
            raise self._error

    def _stop(self, error: BaseException | None = None) -> None:
        with self._lock:
            self._stopped = True
            self._error = self._error or error
            for worker in self._workers:
                worker.kill()

    def _feed_worker(self, ended: threading.Event) -> None:
        try:
            task, deaths = self._next_task(), 0
            while task is not None and (worker := self._start_worker()) is not None:
                try:
                    while task is not None and (row := worker.play(task)) is not None:
                        with self._lock:
                            self._keep(row)
                        task, deaths = self._next_task(), 0
                finally:
                    status = self._end_worker(worker)
                deaths += 1
                if task is not None and deaths == _TRIES:
                    raise self._gave_up(task, status)
        except BaseException as error:
            self._stop(error)
        finally:
            ended.set()

    def _next_task(self) -> Task | None:
        with self._lock:
            return None if self._stopped else next(self._tasks, None)

    def _start_worker(self) -> _WorkerProcess | None:
        with self._lock:
            if self._stopped:
                return None
            self._workers.append(_WorkerProcess(self._experiment))
            return self._workers[-1]

    def _end_worker(self, worker: _WorkerProcess) -> int:
        with self._lock:
            self._workers.remove(worker)
        return worker.close()

    def _gave_up(self, task: Task, status: int) -> WorkerError:
        variant, game = task
        return WorkerError(
            f"{_TRIES} workers in a row died on game {game} of variant "
            f'"{self._experiment.variants[variant].name}", the last with status {status}. If '
            "memory ran out, try fewer workers. The finished games are kept"
        )


def _wait_for(events: list[threading.Event]) -> None:
    for event in events:
        while not event.wait(_WAKE_SECONDS):
            pass
