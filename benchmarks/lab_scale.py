"""The lab's time and memory at 10,000 games and at 100,000.

The games are cheap ones, four coins moved at random, so that what is measured is the lab's own
cost: handing out games, storing them, the statistics and the report. Each size runs in a fresh
process with two workers. Time is the CPU time of the run and its workers. Memory is the peak
resident size of the run, and of its largest worker. The folder is then opened again with no
game left to play, which times reading it back and writing the results. Not for Windows.

Ten times the games may take twelve times as long. Memory may grow by a row's worth for each game
(its figures and its line of games.csv, within 300 bytes), and a worker's not at all (within 5%).
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from sandbox.lab.run import run_experiment

MOST_TIME_RATIO = 1.2  # for each game
MOST_BYTES_A_GAME = 300
MOST_WORKER_GROWTH = 1.05
CHEAP = """
players = "random"
analysis = 0
skill = false
scatter.count = 4

[sweep]
rules.players = [2, 3]
"""


def measure_here(games: int) -> dict[str, float]:
    worker_peak = 0

    def watch(finished: int, total: int) -> None:
        nonlocal worker_peak
        if finished % max(1, total // 20) == 0:
            sizes = (child.memory_info().rss for child in psutil.Process().children())
            worker_peak = max([worker_peak, *sizes])

    with tempfile.TemporaryDirectory() as folder:
        experiment, out = Path(folder) / "cheap.toml", Path(folder) / "out"
        experiment.write_text(CHEAP)
        run_experiment(experiment, out, games=games // 2, workers=2, on_progress=watch)
        own, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        began = time.process_time()
        run_experiment(experiment, out, games=games // 2)
        return {
            "seconds": own.ru_utime + own.ru_stime + workers.ru_utime + workers.ru_stime,
            "reopening": time.process_time() - began,
            "peak": own.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
            "worker_peak": worker_peak,
            "disk": sum(path.stat().st_size for path in out.iterdir()),
            "rows": len((out / "games.csv").read_bytes().splitlines()) - 1,
        }


def measure(games: int) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.lab_scale", "--only", str(games)]
    root = Path(__file__).resolve().parents[1]
    return json.loads(subprocess.run(command, cwd=root, stdout=subprocess.PIPE, check=True).stdout)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--only", type=int, metavar="GAMES", help="print one size's figures")
    options = parser.parse_args()
    if options.only:
        print(json.dumps(measure_here(options.only)))
        return 0
    sizes = (2_000, 20_000) if options.quick else (10_000, 100_000)
    measure(4)  # fills the compile cache
    small, large = map(measure, sizes)
    for each in (small, large):
        print(
            f"{each['rows']:>7,} games: {each['seconds']:.1f} s of CPU, {each['reopening']:.1f} s "
            f"to open again; peak {each['peak'] / 1e6:.0f} MB, a worker "
            f"{each['worker_peak'] / 1e6:.0f} MB; {each['disk'] / 1e6:.1f} MB on disk"
        )
    checks = {
        "Time for each game, large over small": (
            large["seconds"] / sizes[1] / (small["seconds"] / sizes[0]),
            MOST_TIME_RATIO,
        ),
        "Bytes of memory for each further game": (
            (large["peak"] - small["peak"]) / (sizes[1] - sizes[0]),
            MOST_BYTES_A_GAME,
        ),
        "A worker's memory, large over small": (
            large["worker_peak"] / small["worker_peak"],
            MOST_WORKER_GROWTH,
        ),
    }
    for name, (figure, most) in checks.items():
        print(f"{name}: {figure:.2f} (target: at most {most})")
    whole = (small["rows"], large["rows"]) == sizes
    return 0 if whole and all(figure <= most for figure, most in checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
