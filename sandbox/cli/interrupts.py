"""Making Ctrl-C always stop a command, and never in the middle of pymunk."""

import _thread
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_RETRY_AFTER = 0.005  # s


@contextmanager
def dependable_interrupts() -> Iterator[None]:
    """Put off an interrupt that comes at a bad moment, and try it again shortly.

    Python drops an exception that is raised in a finalizer or in a callback from C, and one
    raised inside pymunk can leave a space half freed.
    """
    ours_to_handle = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ours_to_handle or threading.current_thread() is not threading.main_thread():
        yield
        return
    report_dropped = sys.unraisablehook

    def on_dropped(dropped: Any) -> None:
        if dropped.exc_type is KeyboardInterrupt:
            _thread.start_new_thread(_try_again, ())
        else:
            report_dropped(dropped)

    sys.unraisablehook = on_dropped
    signal.signal(signal.SIGINT, _on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = report_dropped


def _on_interrupt(_number: int, frame: FrameType | None) -> None:
    modules = (each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame))
    if not any(module.startswith("pymunk") for module in modules):
        raise KeyboardInterrupt
    _thread.start_new_thread(_try_again, ())  # `threading` takes locks that may be held just now


def _try_again() -> None:
    time.sleep(_RETRY_AFTER)
    if signal.getsignal(signal.SIGINT) is _on_interrupt:
        _thread.interrupt_main()
