"""A worker of the pool. It reads an experiment and then tasks, and answers each with a row."""

import os
import pickle
import queue
import threading
import traceback
from typing import Any, BinaryIO

from sandbox.jit.processes import take_pipes
from sandbox.model.errors import CoinClustersError


def main() -> None:
    requests, answers = take_pipes()
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    experiment = _receive(requests)
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    from sandbox.lab.games import play_task  # slow, so only once the pipe is watched

    while True:
        answer: object
        try:
            answer = play_task(experiment, inbox.get())
        except CoinClustersError as error:
            answer = error
        except Exception:
            answer = RuntimeError(f"a worker failed:\n{traceback.format_exc()}")
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except OSError:
            os._exit(0)


def _receive(requests: BinaryIO) -> Any:
    """The next request. When the run has gone, this process ends, even in mid-game."""
    try:
        return pickle.load(requests)
    except (OSError, EOFError, pickle.UnpicklingError):
        os._exit(0)


def _listen(requests: BinaryIO, inbox: "queue.SimpleQueue[Any]") -> None:
    while True:
        inbox.put(_receive(requests))


if __name__ == "__main__":
    main()
