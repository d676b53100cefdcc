"""How much faster two workers are than one, and how long the default lab takes on two cores.

The bundled `flip` experiment is run with two workers and then with one, on the same games, after
a short run that fills the compile cache. The rate is taken from the first finished game to the
last. Starting the workers and writing the report cost the same however long the run, so they
are timed apart, and added back for the whole-run ratio and for the default run's estimate.

The games are a shortened run's. Its first openings are also solved, which a full run does for only
some, so the solving is timed on its own and scaled. `--full` times the default run itself instead
of estimating it. The machine needs two idle cores.
"""

import argparse
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from sandbox.files.documents import read_document, write_document
from sandbox.lab.reading import load_experiment
from sandbox.lab.run import run_experiment
from sandbox.model.folders import SCENES

LEAST_SPEED_UP = 1.8
MOST_MINUTES = 10.0


@dataclass(frozen=True)
class Timing:
    """Seconds of wall time."""

    whole: float
    playing: float
    csv: bytes


def timed(experiment: str | Path, games: int, workers: int) -> Timing:
    moments: list[float] = []
    with tempfile.TemporaryDirectory() as out:
        began = time.perf_counter()
        run_experiment(
            experiment,
            out,
            games=games,
            workers=workers,
            on_progress=lambda finished, total: moments.append(time.perf_counter()),
        )
        whole = time.perf_counter() - began
        # The first moment is before any game, so the games between the others are one short.
        playing = (moments[-1] - moments[1]) * (len(moments) - 1) / (len(moments) - 2)
        return Timing(whole, playing, (Path(out) / "games.csv").read_bytes())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--full", action="store_true")
    options = parser.parse_args()
    games, solved = (4, 2) if options.quick else (20, 6)
    flip = load_experiment("flip")
    with tempfile.TemporaryDirectory() as folder:
        unsolved = Path(folder) / "flip.toml"
        data = read_document(SCENES / "experiments" / "flip.toml")
        write_document(unsolved, data | {"proof": False, "solve": False})
        timed("flip", 1, workers=1)
        two, one = timed(unsolved, games, workers=2), timed(unsolved, games, workers=1)
    speed_up = one.playing / two.playing
    count = games * len(flip.variants)
    print(f"{count} games: {one.playing:.1f} s with one worker, {two.playing:.1f} s with two")
    print(f"Speed-up: {speed_up:.2f} (target: at least {LEAST_SPEED_UP})")
    print(f"With the start and the report, {two.whole - two.playing:.1f} s more: ", end="")
    print(f"{one.whole / two.whole:.2f}")
    print(f"games.csv is the same: {one.csv == two.csv}")
    if options.full:
        seconds = timed("flip", flip.games, workers=2).whole
    else:
        solving = timed("flip", solved, workers=2).playing / solved - two.playing / games
        seconds = two.whole + two.playing * (flip.games / games - 1)
        seconds += max(0.0, solving) * data["solve"]["games"]
    print(
        f"The default run, {'measured' if options.full else 'estimated'}: {seconds / 60:.1f} "
        f"minutes (target: at most {MOST_MINUTES:g})"
    )
    met = speed_up >= LEAST_SPEED_UP and seconds <= 60 * MOST_MINUTES and one.csv == two.csv
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
