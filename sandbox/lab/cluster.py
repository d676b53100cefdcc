"""Playing games on a Dask cluster."""

import contextlib
import itertools
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from sandbox.lab.experiment import Experiment, Variant
from sandbox.lab.games import play_game
from sandbox.lab.release import release
from sandbox.lab.rows import Row, Task
from sandbox.model.errors import CoinClustersError, InputError, WorkerError
from sandbox.model.options import Rules

CONNECT_SECONDS = 10.0
IDLE_SECONDS = 120.0  # how long a cluster may have no worker: some start theirs only on demand
_LOOK_SECONDS = 1.0
_GAMES_AHEAD = 4  # queued for each thread: enough to keep it busy, and no more, so memory is flat


def play_on_cluster(
    experiment: Experiment, tasks: Iterator[Task], keep: Callable[[Row], None], address: str
) -> None:
    """Play every task, and hand each row to `keep` as it comes in."""
    with contextlib.closing(_connect(address)) as client, client.as_current():
        run = _ClusterRun(client, address, keep)
        try:
            run.play(experiment, tasks)
        except KeyboardInterrupt:
            with contextlib.suppress(CoinClustersError):
                run.collect()
            raise


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask, which is not installed. Install it with "
            'pip install "dask[distributed]", or leave --scheduler out to play on this machine'
        ) from None
    example = "Give the address that `dask scheduler` prints, such as tcp://HOST:8786"
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError(f"the scheduler's address is empty. {example}")
    try:
        return distributed.Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError:
        raise WorkerError(
            f"no Dask scheduler answered at {address} within {CONNECT_SECONDS:g} s. {example}"
        ) from None
    except (ValueError, TypeError, RuntimeError, ImportError) as error:
        raise InputError(f'cannot use the scheduler "{address}": {error}. {example}') from None


def _play(wanted: str, variant: Variant, seed: int, task: Task, usual: Rules | None) -> Row:
    if release() != wanted:
        raise WorkerError(
            f"a Dask worker has coin-clusters {release()} and this machine has {wanted}. "
            "Install the same release everywhere, so that a game is the same wherever it is played"
        )
    return play_game(variant, seed, task, usual)


class _ClusterRun:
    def __init__(self, client: Any, address: str, keep: Callable[[Row], None]) -> None:
        self._client = client
        self._address = address
        self._keep = keep
        self._pending: set[Any] = set()
        self._threads = 0
        self._next_look = 0.0
        self._last_had_workers = time.monotonic()
        self._warned = False

    def play(self, experiment: Experiment, tasks: Iterator[Task]) -> None:
        from distributed import wait

        while True:
            with self._explained():
                self._count_threads()
                room = _GAMES_AHEAD * max(1, self._threads) - len(self._pending)
                for task in itertools.islice(tasks, max(0, room)):
                    variant, usual = experiment.variants[task[0]], experiment.usual_rules(task[0])
                    game = partial(_play, release(), variant, experiment.seed, task, usual)
                    self._pending.add(self._client.submit(game, pure=False))
                if not self._pending:
                    return
                with contextlib.suppress(TimeoutError):
                    wait(self._pending, _LOOK_SECONDS, return_when="FIRST_COMPLETED")
            self.collect()

    def collect(self) -> None:
        """Keep every row that is ready, and only then raise the error of a game that failed."""
        done = [future for future in self._pending if future.done()]
        finished = [future for future in done if future.status == "finished"]
        for future, row in zip(finished, self._gather(finished), strict=False):
            self._keep(row)
            self._pending.remove(future)
        # A result that was lost with its worker is neither: Dask plays that game again.
        self._gather([future for future in done if future.status in ("error", "cancelled")])

    def _gather(self, futures: list[Any]) -> list[Row]:
        """Their rows, or none for now: if a worker dies meanwhile, Dask would wait for ever."""
        if futures:
            gather = partial(self._client.gather, futures, asynchronous=True)
            with self._explained(), contextlib.suppress(TimeoutError):
                return list(self._client.sync(gather, callback_timeout=CONNECT_SECONDS))
        return []

    def _count_threads(self) -> None:
        now = time.monotonic()
        if now < self._next_look:
            return
        self._next_look = now + _LOOK_SECONDS
        self._threads = sum(self._client.nthreads().values())
        if self._threads:
            self._last_had_workers, self._warned = now, False
        elif now - self._last_had_workers > IDLE_SECONDS:
            raise WorkerError(
                f"the Dask scheduler at {self._address} had no workers for {IDLE_SECONDS:g} s. "
                f"Start some with `dask worker {self._address}`. The finished games are kept"
            )
        elif not self._warned:
            logging.getLogger("sandbox").warning("Waiting for a Dask worker to join.")
            self._warned = True

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except CoinClustersError:
            raise
        except (Exception, CancelledError) as error:
            if self._client.status != "running" or isinstance(error, OSError | CancelledError):
                cause = "the connection to it was lost"
            else:
                cause = (
                    f"{type(error).__name__}: {' '.join(str(error).split())[:300]}. The "
                    "scheduler and every worker need this release of coin-clusters installed"
                )
            raise WorkerError(
                f"the Dask cluster at {self._address} stopped playing: {cause}. "
                "The finished games are kept, and the same command goes on"
            ) from error
