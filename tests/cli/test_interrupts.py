import signal
import time
import weakref

import pymunk
import pytest

from sandbox.cli.running import dependable_interrupts


@pytest.fixture(autouse=True)
def usual_handler():
    """A test run in the background starts with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def work_on():
    """Ends at the interrupt; the count only bounds a failure."""
    for _ in range(12_000):
        time.sleep(0.005)


def test_ctrl_c_in_a_finalizer_is_not_lost():
    with pytest.raises(KeyboardInterrupt), dependable_interrupts():
        weakref.finalize({"garbage"}, signal.raise_signal, signal.SIGINT)
        work_on()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_waits_for_pymunk_to_finish():
    space, body, finished = pymunk.Space(), pymunk.Body(1, 1), []
    space.add(body)

    def in_mid_step(*_arguments):
        signal.raise_signal(signal.SIGINT)
        finished.append(True)

    body.velocity_func = in_mid_step
    with pytest.raises(KeyboardInterrupt), dependable_interrupts():
        space.step(0.1)
        work_on()
    assert finished
