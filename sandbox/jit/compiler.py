"""A process of `background.py`. It answers each request with the files that it could not write."""

import gc
import os
import pickle
import queue
import threading
from contextlib import suppress
from typing import BinaryIO

from sandbox.jit.background import UNSAVED
from sandbox.jit.processes import take_pipes

_NICENESS = 5  # play comes first, but a busy machine must not starve the compiler


def serve() -> None:
    requests, answers = take_pipes()
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    gc.disable()  # the compiler makes millions of objects, and this process is short-lived
    from sandbox.jit.workarounds import compare_flags_quickly  # slow, so it follows the listener

    compare_flags_quickly()
    sent: set[str] = set()
    while True:
        with suppress(Exception):  # the caller will then compile it, and meet the error
            kernel, signature = pickle.loads(inbox.get())
            kernel.compile_here(signature)
        pickle.dump({name: UNSAVED[name] for name in UNSAVED.keys() - sent}, answers)
        answers.flush()
        sent.update(UNSAVED)


def _listen(requests: BinaryIO, inbox: "queue.SimpleQueue[bytes]") -> None:
    """The pipe is kept empty, so that asking never holds up play."""
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(requests))
    os._exit(0)  # the program has gone


if __name__ == "__main__":
    serve()
