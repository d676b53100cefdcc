"""Time each feature through the library, the commands, the window and the page.

Each row is timed at its usual size and at ten times that, beside its floor: the least that the job
needs, or the fastest peer. Rows are sorted by the worse of their two ratios. Times are CPU times of
every thread and child process, so a wait costs nothing. Every trial has an input of its own, drawn
from a fresh seed, and the trial with the median ratio is shown. The window needs Xvfb, and the
rows that name the browser need Chromium. No row has a target: the table says where to look.
"""

import argparse
import secrets
import sys
import traceback

from benchmarks.everything import commands, library, page, window
from benchmarks.everything.rig import Rig
from benchmarks.everything.rows import Row, Timing, profile, time_row

ROWS = [*library.ROWS, *commands.ROWS, *window.ROWS, *page.ROWS]
_HEADING = f"{'':38}{'usual size':>17}{'ms':>9}{'ratio':>8}{'ms at ×10':>11}{'ratio':>8}  floor"


def line(row: Row, timings: list[Timing]) -> str:
    cells = [f"{each.seconds * 1e3:9,.{_decimals(each)}f}{each.ratio:8,.1f}" for each in timings]
    size = f"{row.usual:,} {row.unit}"
    return f"{row.name:38}{size:>17}{'  '.join(cells):36}  {row.floor}"


def _decimals(timing: Timing) -> int:
    return 2 if timing.seconds < 0.01 else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the rows whose name holds one of these")
    parser.add_argument("--quick", action="store_true", help="one trial, at the usual size only")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(1_000_000))
    parser.add_argument("--profile", type=int, metavar="SIZE", help="profile each row at this size")
    options = parser.parse_args()
    rows = [row for row in ROWS if any(word in row.name for word in options.words or [""])]
    if not rows:
        parser.error(f"the rows are {', '.join(row.name for row in ROWS)}")
    print(f"--seed {options.seed}", flush=True)
    timed, failed = [], []
    with Rig() as rig:
        for row in rows:
            if options.profile:
                profile(row, rig, options.profile, options.seed)
                continue
            try:
                timed.append((row, time_row(row, rig, options.seed, quick=options.quick)))
            except Exception:  # one broken row should not cost the rest of a long run
                traceback.print_exc()
                failed.append(row.name)
            else:
                print(line(*timed[-1]), file=sys.stderr, flush=True)
    timed.sort(key=lambda each: -max(timing.ratio for timing in each[1]))
    if timed:
        print("", _HEADING, *(line(*each) for each in timed), sep="\n")
    for name in failed:
        print(f"{name} failed")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
