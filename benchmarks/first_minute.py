"""The wait after installing, beside the last release in the same run. Keep the machine quiet.

    python -m benchmarks.first_minute [OTHER_CHECKOUT] [--quick]

With no checkout, that one is taken from git. Each job is a whole process, with Python's bytecode
ready, as pip leaves it. `match` is a game between two `easy` bots. `lesson` opens the real window
under Xvfb, plays lesson 1's move with the keys as soon as the table takes them, and ends when the
lesson is marked as solved. Each runs once from an empty compile cache. The warm figure is the best
of several more runs, with the releases taking turns. The targets are for the time on the clock, and
the CPU time includes every process that a job starts. --quick leaves out the lesson.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from support.display import virtual_display
from support.release import CHECKOUT, release_from_git

TARGET = 1.1  # no slower, within the noise of a whole process
LESSON = """
import importlib
import pathlib
import pyglet
import sandbox
from sandbox.files.scenes import load_scene
from sandbox.files.settings import settings_path

package = "ui" if pathlib.Path(sandbox.__path__[0], "ui").exists() else "window"  # ui until 1.1
run = importlib.import_module(f"sandbox.{package}.launch").run

def begin(go):
    def play(_):
        screen = go.screen
        if type(screen).__name__ != "WaitingScreen":
            pyglet.clock.unschedule(play)
            (window,), key = pyglet.app.windows, pyglet.window.key
            window.dispatch_event("on_text_motion", key.MOTION_RIGHT)
            for _ in range(2):
                window.dispatch_event("on_key_press", key.ENTER, 0)

    def end(_):
        if settings_path().exists():
            pyglet.app.exit()

    go.play(load_scene("lessons/join"))
    pyglet.clock.schedule_interval(play, 0.02)
    pyglet.clock.schedule_interval(end, 0.02)

run(begin, "en")
"""
JOBS = {
    "match": ("-m", "sandbox", "match", "--players", "easy,easy", "--seed", "1"),
    "lesson": ("-c", LESSON),
}
WARM_RUNS = {"match": 5, "lesson": 3}


class Cost(NamedTuple):
    clock: float
    cpu: float


def cost_of(job: str, checkout: Path, cache: Path) -> Cost:
    with tempfile.TemporaryDirectory() as home:
        plain = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
        own = {
            "PYTHONPATH": str(checkout),
            "NUMBA_CACHE_DIR": str(cache),
            "COIN_CLUSTERS_HOME": home,
        }
        began, cpu_before = time.perf_counter(), sum(os.times()[2:4])
        command = [sys.executable, *JOBS[job]]
        subprocess.run(
            command, cwd=home, env=plain | own, stdout=subprocess.DEVNULL, check=True, timeout=600
        )
        return Cost(time.perf_counter() - began, sum(os.times()[2:4]) - cpu_before)


def report(label: str, old: Cost, new: Cost, target: float) -> bool:
    ratio = new.clock / old.clock
    print(
        f"{label}: {new.clock:.2f} s, against {old.clock:.2f} s before: {ratio:.2f} times "
        f"(target {target:.2f} at most). CPU time: {new.cpu:.2f} s against {old.cpu:.2f} s",
        flush=True,
    )
    return ratio <= target


def compare(job: str, checkouts: tuple[Path, Path], scratch: Path) -> bool:
    def one_run_of_each() -> list[Cost]:
        return [cost_of(job, each, scratch / f"{job}-{n}") for n, each in enumerate(checkouts)]

    cold = report(f"{job}, cold", *one_run_of_each(), TARGET)
    old, new = map(min, zip(*(one_run_of_each() for _ in range(WARM_RUNS[job])), strict=True))
    return report(f"{job}, warm", old, new, TARGET) and cold


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", nargs="?", type=Path)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        checkouts = (options.release or release_from_git(scratch / "release")).resolve(), CHECKOUT
        packages = [checkout / "sandbox" for checkout in checkouts]
        subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)
        with nullcontext() if options.quick else virtual_display():
            met = [
                compare(job, checkouts, scratch) for job in (["match"] if options.quick else JOBS)
            ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
