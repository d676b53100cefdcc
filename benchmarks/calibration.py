"""How near `calibrate` comes to a known friction, and how often its interval holds it.

Each synthetic film shows a coin at rest, a push, the free slide and the rest after it, in a random
direction and at a random phase of the frames. The push is a flick, a steady shove, a smooth one
or a carry at constant speed. Friction is uniform from 0.1 to 0.5, and the speed is such that the
slide's length is uniform over the stated range. Both axes get 0.5 mm of normal noise, and times
are rounded to 1 ms. A refused film counts as a miss.

"Best" is the share within 3% that least squares reaches on the same films when it is
told the moment of release, so what it misses is lost to the noise.

Then flicks from `simulate --trace` are fitted, and a file at the size limit is timed.
"""

import argparse
import io
import json
import math
import sys
import tempfile
import time
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sandbox.cli import main as coin_clusters
from sandbox.measure.fitting.braking import Braking, refined
from sandbox.measure.track import Track
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.tolerances import GRAVITY
from support.tracks import NOISE, SHORT, USUAL, Shot, calibrate_files, film, fit, random_shot

WITHIN = 0.03


def best_possible(shot: Shot, track: Track, times: np.ndarray) -> float:
    way = track.points[-1] - track.points[0]
    distances = (track.points[times >= 0] - track.points[-1]) @ way / np.linalg.norm(way)
    truth = Braking(0.0, shot.friction * GRAVITY, shot.seconds)
    return refined(truth, times[times >= 0], distances).deceleration / GRAVITY


@dataclass(frozen=True)
class Accuracy:
    errors: np.ndarray  # as shares of the friction, for the fits that were not refused
    refused: float
    within: float
    best_within: float
    covered: float


def accuracy(trials: int, fps: float, lengths=USUAL, slides: int = 1, seed: int = 0) -> Accuracy:
    rng = np.random.default_rng([seed, int(fps), slides, int(lengths[0])])
    errors, covered, best = [], [], []
    for _ in range(trials):
        friction = rng.uniform(0.1, 0.5)
        shots = [random_shot(rng, lengths, friction) for _ in range(slides)]
        films = [film(shot, fps, rng) for shot in shots]
        ideal = np.mean([best_possible(s, *f) for s, f in zip(shots, films, strict=True)])
        best.append(abs(ideal / friction - 1) <= WITHIN)
        try:
            found = fit(*(track for track, _ in films))
        except InputError:
            continue
        errors.append(found.friction / friction - 1)
        covered.append(found.interval[0] <= friction <= found.interval[1])
    within = sum(abs(error) <= WITHIN for error in errors) / trials
    refused = 1 - len(errors) / trials
    return Accuracy(np.array(errors), refused, within, np.mean(best), np.mean(covered))


def trace_error(seed: int) -> float:
    """The error on `simulate --trace` of a flick, with any spin, that may hit another coin."""
    rng = np.random.default_rng(seed)
    friction, contact = rng.uniform(0.05, 1), str(rng.choice(["rim", "disc"]))
    speed = math.sqrt(2 * friction * GRAVITY * rng.uniform(30, 400))
    places = {"a": (-150, 0), "b": (-100, rng.uniform(-40, 40))}
    coins = [
        {"id": name, "value": int(rng.choice([1, 5, 10, 500])), "face": "heads", "x": x, "y": y}
        for name, (x, y) in places.items()
    ]
    table = {"friction": friction, "contact": contact}
    flick = {"type": "flick", "coin": "a", "speed": speed, "angle": 0, "offset": rng.uniform(-1, 1)}
    with tempfile.TemporaryDirectory() as folder:
        scene, gestures, trace = (Path(folder) / name for name in ("s.json", "g.json", "t.csv"))
        scene.write_text(json.dumps({"table": table, "rules": {"referee": "off"}, "coins": coins}))
        gestures.write_text(json.dumps({"gestures": [flick]}))
        run("simulate", scene, "--gestures", gestures, "--trace", trace)
        return abs(calibrate_files([trace]).friction / friction - 1)


def run(*arguments: object) -> None:
    with redirect_stdout(io.StringIO()), suppress(SystemExit):
        coin_clusters([str(each) for each in arguments])


def largest_file_seconds() -> float:
    """The processor time for a file at the size limit: slide after slide at 240 frames/s."""
    rng = np.random.default_rng(0)
    shot = Shot(0.25, 1000.0)
    times = np.arange(limits.MAX_TRACK_ROWS - 1) / 240
    turns, phase = np.divmod(times, 2.0)
    gone = shot.distances(phase - 0.5) - shot.distances(np.array(-1.0))
    xs = np.where(turns % 2, gone.max() - gone, gone) + rng.normal(0, NOISE, len(times))
    rows = np.column_stack([times, xs, rng.normal(0, NOISE, len(times))])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.csv"
        np.savetxt(path, rows, "%.6e", ",", header="t (s),x (mm),y (mm)", comments="")
        started = time.process_time()
        found = calibrate_files([path])
        seconds = time.process_time() - started
        print(f"{path.stat().st_size / 1e6:.1f} MB file: {found.friction:.4f} for 0.25, ", end="")
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="200 films a line, not 2,000")
    trials = 200 if parser.parse_args().quick else 2000
    # Three standard errors of a share of 95% in this many trials.
    slack = 3 * math.sqrt(0.95 * 0.05 / trials)
    print(f"Targets: 95% of usual slides within 3%; intervals that hold in {0.95 - slack:.1%}+")
    print("frames/s  length (mm) slides refused    bias  median    95th  within 3%    best    held")
    met = True
    for lengths, slides in ((USUAL, 1), (SHORT, 1), (USUAL, 3)):
        for fps in (30, 60, 240) if slides == 1 else (30,):
            found = accuracy(trials, fps, lengths, slides)
            median, high = np.percentile(np.abs(found.errors), [50, 95])
            good = found.covered >= 0.95 - slack and (lengths is SHORT or found.within >= 0.95)
            met &= bool(good)
            print(
                f"{fps:8}  {lengths[0]:4.0f} to {lengths[1]:.0f} {slides:6} {found.refused:7.1%} "
                f"{found.errors.mean():+7.2%} {median:7.2%} {high:7.2%} {found.within:10.1%} "
                f"{found.best_within:7.1%} {found.covered:7.1%}{'' if good else '  MISSED'}"
            )
    worst = max(trace_error(seed) for seed in range(trials // 10))
    print(f"Simulated traces: worst error {worst:.2%} in {trials // 10} (target 1%)")
    met &= worst <= 0.01
    seconds = largest_file_seconds()
    print(f"in {seconds:.1f} s of processor time (target 5 s)")
    return 0 if met and seconds <= 5 else 1


if __name__ == "__main__":
    sys.exit(main())
