"""Kill a lab run 100 times at random moments, and see that nothing is lost.

One results folder is carried through every kill. Each run is a process that prints its count of
finished games as it goes. It is killed outright, or sent Ctrl-C, or loses a worker and is killed
once it has played on. The moment falls at random while it starts, while it plays, or while it
writes the results; each run asks for more games, so that every phase comes round again.

After each kill, no worker may be left, every stored file must open, and the folder must hold
each game that it held before and as many as the run had reported. At the end the run is let
finish, and its three result files must equal those of one unbroken run. Not for Windows.
"""

import argparse
import csv
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from sandbox.lab.folder import GAMES_CSV, JOURNAL, MANIFEST, REPORT, SUMMARY
from sandbox.lab.journal import read_journal
from sandbox.lab.rows import Row, Task
from sandbox.lab.run import run_experiment

EXPERIMENT = """
players = 5
solve = false
scatter.count = 8

[sweep]
rules.flip = ["never", "mover"]
"""
VARIANTS = 2
RUN = """
import sys
from sandbox.lab.run import run_experiment
experiment, out, games, workers = sys.argv[1:]
tell = lambda finished, total: print(finished, flush=True)
run_experiment(experiment, out, games=int(games), workers=int(workers), on_progress=tell)
"""
BLOWS = ("kill", "ctrl-c", "worker")
GAMES_AHEAD = 30  # of each variant, for every run to play
GRACE = 20.0  # s for a process to be gone


def alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def survivors(processes: list[psutil.Process]) -> list[psutil.Process]:
    """Those that are still there after the grace. They are then ended."""
    deadline = time.monotonic() + GRACE
    while (left := list(filter(alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.02)
    for process in left:
        process.kill()
    return left


class Run:
    def __init__(self, experiment: Path, out: Path, games: int, workers: int) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", RUN, *map(str, (experiment, out, games, workers))],
            cwd=Path(__file__).resolve().parents[1],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A job that a shell put in the background would pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )
        self.reported = 0

    def play_to(self, count: float) -> None:
        assert self.process.stdout is not None
        while self.reported < count and (line := self.process.stdout.readline()):
            self.reported = int(line)

    def workers(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children()

    def end(self, blow: signal.Signals) -> int:
        """The number of its processes that would not go."""
        processes = [psutil.Process(self.process.pid), *self.workers()]
        processes[0].send_signal(blow)
        left = survivors(processes)
        with self.process:
            self.play_to(float("inf"))
        return len(left)


def stored_rows(out: Path, stops: set[int]) -> dict[Task, Row]:
    """Raises if any stored file is not whole.

    A table has as many games of each variant, or else all the games that were stored at one of
    the `stops`, since Ctrl-C writes one too.
    """
    stored = {(row.variant, row.game): row for row in read_journal(out / JOURNAL)}
    stops.add(len(stored))
    for name in (MANIFEST, SUMMARY):
        if (out / name).exists() and "format" not in json.loads((out / name).read_bytes()):
            raise ValueError(f"{name} has no format")
    if (out / REPORT).exists() and not (out / REPORT).read_bytes().rstrip().endswith(b"</html>"):
        raise ValueError(f"{REPORT} stops short")
    if (out / GAMES_CSV).exists():
        header, *rows = csv.reader((out / GAMES_CSV).read_text("utf-8").splitlines())
        uneven = len(rows) % VARIANTS and len(rows) not in stops
        if not rows or uneven or any(len(row) != len(header) for row in rows):
            raise ValueError(f"{GAMES_CSV} stops short")
    return stored


def kill_often(folder: Path, kills: int, seed: int = 0) -> tuple[list[str], Counter[str]]:
    """The faults that were found, and how many kills of each sort there were."""
    rng = random.Random(seed)
    experiment, out = folder / "experiment.toml", folder / "killed"
    experiment.write_text(EXPERIMENT)
    faults: list[str] = []
    tally: Counter[str] = Counter()
    rows: dict[Task, Row] = {}
    stops: set[int] = set()
    games, writing = GAMES_AHEAD, 2.0  # s: a guess at the writing, cut down whenever it is missed
    while (done := tally.total()) < kills:
        games = max(games, len(rows) // VARIANTS + GAMES_AHEAD)
        blow = BLOWS[done % len(BLOWS)]
        phase = "playing" if blow == "worker" else rng.choice(("starting", "playing", "writing"))
        run = Run(experiment, out, games, workers=rng.choice((1, 2)))
        if phase == "starting":
            time.sleep(rng.uniform(0.05, 1.5))
        elif phase == "playing":
            run.play_to(len(rows) + rng.randint(1, GAMES_AHEAD // 2))
            time.sleep(rng.uniform(0, 0.01))
        else:
            run.play_to(games * VARIANTS)
            time.sleep(pause := rng.uniform(0, writing))
        if blow == "worker" and (workers := run.workers()):
            with suppress(psutil.NoSuchProcess):
                rng.choice(workers).kill()
            run.play_to(min(run.reported + GAMES_AHEAD // 2, games * VARIANTS))
        if orphans := run.end(signal.SIGINT if blow == "ctrl-c" else signal.SIGKILL):
            faults.append(f"kill {done}: {orphans} processes were left")
        if run.process.returncode != 0:
            tally[f"{blow} while {phase}"] += 1
        elif phase == "writing":
            writing = max(pause, 0.5)
        if run.process.returncode > 0 and blow != "ctrl-c":
            faults.append(f"kill {done}: the run failed by itself")
        before, rows = rows, stored_rows(out, stops)
        if len(rows) < run.reported or any(rows.get(task) != row for task, row in before.items()):
            faults.append(f"kill {done}: a finished game was lost")
    for each in (out, folder / "unbroken"):
        run_experiment(experiment, each, games=games, workers=2 if each is out else 1)
    for name in (GAMES_CSV, SUMMARY, REPORT):
        if (out / name).read_bytes() != (folder / "unbroken" / name).read_bytes():
            faults.append(f"{name} differs from that of an unbroken run")
    if (lines := len((out / JOURNAL).read_bytes().splitlines())) != games * VARIANTS:
        faults.append(f"{lines} games were stored for {games * VARIANTS} wanted")
    return faults, tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        faults, tally = kill_often(Path(folder), 9 if options.quick else 100, options.seed)
    for sort, count in sorted(tally.items()):
        print(f"{count:>4} {sort}")
    print(*faults, f"{tally.total()} kills, {len(faults)} faults (target: 0)", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
