"""Starting a module as a process, with a pipe each way: a compiler, or a worker of the lab."""

import os
import subprocess
import sys
from pathlib import Path
from typing import IO, BinaryIO

from sandbox.model.errors import WorkerError
from sandbox.model.phrase import Phrase

COMPILE = "COIN_CLUSTERS_COMPILE"  # "first": a missing kernel is compiled here, before it runs
_THREAD_POOLS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spare_cores() -> int:
    """For work in the background: all but the one that follows a player's finger."""
    return max(1, available_cores() - 1)


def spawn(
    module: str, *arguments: str, errors: IO[bytes] | int | None = None
) -> "subprocess.Popen[bytes]":
    environment = dict.fromkeys(_THREAD_POOLS, "1") | dict(os.environ)
    environment[COMPILE] = "first"  # plain Python on every core would only hold up the compiler
    # A worker finds modules where this process does, whatever a notebook has added to the path.
    folders = [*(Path(each).absolute() for each in sys.path), Path(__file__).resolve().parents[2]]
    environment["PYTHONPATH"] = os.pathsep.join(map(str, folders))
    try:
        # In a process group of its own, a worker is not sent the terminal's Ctrl-C.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=environment,
            process_group=None if sys.platform == "win32" else 0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except OSError as error:
        raise WorkerError(Phrase("worker_error.not_started", cause=str(error))) from None


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes off the standard streams, where a library's stray print would garble them.

    On Windows, loading numpy also hangs while a thread reads standard input (numpy issue 24290).
    """
    stdin, stdout = sys.stdin.fileno(), sys.stdout.fileno()
    pipes = os.fdopen(os.dup(stdin), "rb"), os.fdopen(os.dup(stdout), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, stdin)
    os.dup2(nowhere, stdout)
    return pipes
