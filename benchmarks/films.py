"""How near `calibrate` comes to the friction and restitution of rendered films, and how fast.

`support/shoots.py` draws each film's coin, table, lens, tilt, shake, blur, rolling shutter, frame
rate, codec, hand and other coins at random, and `support/films.py` renders it. The hard films
take low contrast, hard shadows, a slide across the shutter and 45° of tilt in turn.

Time is CPU time on one thread, beside PyAV decoding the same films and doing nothing else.
Memory is the peak of a new process on one film repeated to two lengths.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import av
import cv2

from sandbox.measure.discs import disc_named
from sandbox.measure.film.measuring import measure_film
from sandbox.measure.media import FilmError
from support import shoots
from support.films import render, repeat

PEAK = """
import resource, sys
from sandbox.measure.discs import disc_named
from sandbox.measure.film.measuring import measure_film
measure_film(sys.argv[1], disc_named("1 euro"))
try:  # on Linux, ru_maxrss starts from the parent's
    print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
except OSError:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


@dataclass
class Trial:
    """`error` is a share of the friction, and `bounce` the error in restitution."""

    error: float | None = None
    held: bool = False
    bounce: float | None = None
    bounce_held: bool = False
    seconds: float = 0.0
    decoding: float = 0.0

    def within(self, share):
        return self.error is not None and abs(self.error) <= share


def trial(shoot, path, verbose):
    if not path.exists():
        render(shoot, path)
    result, started = Trial(), time.process_time()
    with av.open(str(path)) as container:
        container.streams.video[0].cctx.thread_count = 1
        for _ in container.decode(video=0):
            pass
    result.decoding, started = time.process_time() - started, time.process_time()
    try:
        found = measure_film(path, disc_named(shoot.coin))
    except FilmError as error:
        outcome = error.phrase.cause.name
    else:
        outcome = f"{found.friction} {found.interval} {found.restitution} by the {found.scale}"
        if found.friction:
            result.error = found.friction / shoot.friction - 1
            result.held = found.interval[0] <= shoot.friction <= found.interval[1]
        if found.restitution is not None:
            result.bounce = abs(found.restitution.value - (shoot.restitution or 0))
            low, high = found.restitution.interval
            result.bounce_held = low <= (shoot.restitution or 0) <= high
    result.seconds = time.process_time() - started
    if verbose:
        print(f"  {path.stem}: {shoot.friction:.4f} {shoot.restitution}: {outcome}", flush=True)
    return result


def check(label, hits, target=None):
    share = statistics.mean(hits) if hits else 0
    wanted = f" (target {target:.0%})" if target else ""
    print(f"  {label}: {sum(hits)} of {len(hits)}, {share:.1%}{wanted}", flush=True)
    return share >= (target or 0)


def spread(label, errors, style):
    if errors:
        print(f"  {label}: median {statistics.median(errors):{style}}, worst {max(errors):{style}}")


def peak_megabytes(path):
    done = subprocess.run([sys.executable, "-c", PEAK, path], capture_output=True, check=True)
    return int(done.stdout) / 1024


def run(folder, first, count, verbose, lengths):
    def trials(name, make, number):
        print(name, flush=True)
        seeds = range(first, first + number)
        stem = name.replace(" ", "-").replace(",", "")
        found = [trial(make(seed), folder / f"{stem}-{seed}.mp4", verbose) for seed in seeds]
        answered = [each for each in found if each.error is not None]
        spread("error in friction", [abs(each.error) for each in answered], ".1%")
        check("the interval holds the truth", [each.held for each in answered])
        return found, answered

    ordinary, answered = trials("ordinary", shoots.ordinary, count)
    met = [
        check("answered", [each.error is not None for each in ordinary], 0.95),
        check("of those, within 3%", [each.within(0.03) for each in answered], 0.95),
        check("no restitution is claimed", [each.bounce is None for each in ordinary], 1),
    ]
    hard, _ = trials("hard", shoots.hard, count * 3 // 5)
    check("answered", [each.error is not None for each in hard])
    fair = [each.within(0.05) or each.error is None or each.held for each in hard]
    met.append(check("within 5%, refused, or held by the interval", fair, 0.95))
    carded, _ = trials("hard, with a card", lambda seed: shoots.hard(seed, True), count * 3 // 5)
    met.append(check("within 3%", [each.within(0.03) for each in carded], 0.95))
    hits, _ = trials("collisions", shoots.collision, count * 2 // 5)
    spread("error in restitution", [each.bounce for each in hits if each.bounce is not None], ".3f")
    bounces = [each for each in hits if each.bounce is not None]
    check("the interval holds the restitution", [each.bounce_held for each in bounces])
    near = [each.bounce is not None and each.bounce <= 0.04 for each in hits]
    met.append(check("restitution within 0.04", near, 0.9))

    ratio = sum(each.seconds for each in ordinary) / sum(each.decoding for each in ordinary)
    print(f"time of the ordinary films: {ratio:.1f} times that of decoding (target 5)")
    clip = render(shoots.Shoot(shake=3, tail=1.4), folder / "clip.mp4")
    short, long = (peak_megabytes(repeat(clip, folder / "long.mp4", times)) for times in lengths)
    print(
        f"memory: {short:.0f} MB for {lengths[0]} slides, {long:.0f} MB for {lengths[1]}, "
        "at about 2 s a slide (target: within 10%)"
    )
    return all(met) and ratio <= 5 and long <= 1.1 * short


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=5000, help="of the first film")
    parser.add_argument("--count", type=int, default=100, help="of ordinary films")
    parser.add_argument("--keep", type=Path, help="a folder to keep the films in, and reuse them")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    count, lengths = (10, (6, 12)) if options.quick else (options.count, (6, 30))
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        return int(not run(folder, options.seed, count, options.verbose, lengths))


if __name__ == "__main__":
    sys.exit(main())
