"""A cold start, with an empty compile cache, beside a warm one. Keep the machine quiet.

    python -m benchmarks.first_minute [--quick]

Each job is a whole process, with Python's bytecode ready, as pip leaves it. `match` is a game
between two `easy` bots, and must print the same cold and warm. `lesson` opens the real window under
Xvfb, plays lesson 1's move with the keys, and ends when the lesson is marked as solved. Cold and
warm runs take turns, and each figure is the median of five. The targets are for the time on the
clock, and the CPU time includes the compiling processes. --quick runs `match` once each way.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from statistics import median
from typing import NamedTuple

from sandbox.jit.processes import COMPILE
from support.display import virtual_display
from support.release import CHECKOUT

LESSON = """
import pyglet
from sandbox.files.scenes import load_scene
from sandbox.files.settings import settings_path
from sandbox.window.launch import run

def begin(go):
    def play(_):
        (window,), key = pyglet.app.windows, pyglet.window.key
        window.dispatch_event("on_text_motion", key.MOTION_RIGHT)
        for _ in range(2):
            window.dispatch_event("on_key_press", key.ENTER, 0)

    def end(_):
        if settings_path().exists():
            pyglet.app.exit()

    go.play(load_scene("lessons/join"))
    pyglet.clock.schedule_once(play, 0.02)
    pyglet.clock.schedule_interval(end, 0.02)

run(begin, "en")
"""
JOBS = {
    "match": ("-m", "sandbox", "match", "--players", "easy,easy", "--seed", "1"),
    "lesson": ("-c", LESSON),
}
TARGETS = {"match": 8.0, "lesson": 2.0}


class Run(NamedTuple):
    clock: float
    cpu: float
    printed: bytes


def run(arguments: tuple[str, ...], cache: str | None = None) -> Run:
    """With no `cache`, it has an empty one."""
    with tempfile.TemporaryDirectory() as home:
        env = {k: v for k, v in os.environ.items() if not k.startswith(("NUMBA", COMPILE))}
        env |= {
            "PYTHONPATH": str(CHECKOUT),
            "NUMBA_CACHE_DIR": cache or f"{home}/cache",
            "COIN_CLUSTERS_HOME": home,
        }
        began, cpu_before = time.perf_counter(), sum(os.times()[2:4])
        printed = subprocess.check_output(
            [sys.executable, *arguments], cwd=home, env=env, timeout=600
        )
        return Run(time.perf_counter() - began, sum(os.times()[2:4]) - cpu_before, printed)


def compare(job: str, full_cache: str, rounds: int) -> bool:
    pairs = [(run(JOBS[job]), run(JOBS[job], full_cache)) for _ in range(rounds)]
    cold, warm = (median(each.clock for each in runs) for runs in zip(*pairs, strict=True))
    cold_cpu, warm_cpu = (median(each.cpu for each in runs) for runs in zip(*pairs, strict=True))
    same = len({each.printed for pair in pairs for each in pair}) == 1
    print(
        f"{job}: cold {cold:.2f} s, warm {warm:.2f} s: {cold / warm:.2f} times "
        f"(target {TARGETS[job]:g} at most). CPU time: {cold_cpu:.2f} s and {warm_cpu:.2f} s. "
        f"The output {'is the same' if same else 'DIFFERS'}.",
        flush=True,
    )
    return same and cold / warm <= TARGETS[job]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    subprocess.run([sys.executable, "-m", "compileall", "-q", CHECKOUT / "sandbox"], check=True)
    with tempfile.TemporaryDirectory() as cache, nullcontext() if quick else virtual_display():
        everything = run(("-m", "sandbox.presenters.warmup"), cache)
        print(f"compiling everything: {everything.clock:.1f} s", flush=True)
        met = [compare("match", cache, 1)] if quick else [compare(job, cache, 5) for job in JOBS]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
