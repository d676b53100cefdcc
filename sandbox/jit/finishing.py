"""The end of a command. Its compiler ends with it, so short commands alone would stay cold."""

import logging
import time
from contextlib import suppress
from pathlib import Path

from sandbox.jit.kernels import KERNELS

_POLL_SECONDS = 0.1


def finish_compiling_the_second_time() -> None:
    """The first command to end before its compiler leaves a mark, and the next one waits."""
    if not KERNELS:
        return
    from sandbox.jit.background import is_compiling

    marks = {Path(each.stats.cache_path, "unfinished") for each in KERNELS if is_compiling(each)}
    with suppress(OSError):  # where nothing can be kept, there is nothing to wait for
        waits = any(mark.exists() for mark in marks)
        for mark in marks:
            mark.touch()
        if waits:
            logging.getLogger(__name__).info("Compiling, so that the next run is quick…")
            while is_compiling():
                time.sleep(_POLL_SECONDS)
            for mark in marks:
                mark.unlink()
