"""The short form of `benchmarks.everything`. It asks that each row runs, and not how fast."""

import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.everything import library
from benchmarks.everything.__main__ import ROWS
from benchmarks.everything.rig import Rig
from benchmarks.everything.rows import Row, Trial, time_row, time_trial

SEED = 25
_SLOW = ("a film", "a photo", "a GIF", "a move of strong")  # their inputs or work take seconds


@pytest.mark.parametrize(
    "row", [row for row in library.ROWS if not row.name.endswith(_SLOW)], ids=lambda row: row.name
)
def test_a_row_of_the_library_does_its_work_and_its_floor(row):
    with Rig() as rig:
        timing = time_trial(row, rig, row.least, SEED)
    assert 0 < timing.ratio < math.inf


def test_each_size_shows_its_median_ratio_on_inputs_of_their_own():
    now, asked = [0.0], []

    def spend(seconds):
        return lambda: now.append(now[-1] + seconds)

    def prepare(rig, size, seed):
        asked.append((size, seed))
        return Trial(spend(size * (seed - 99) ** 2), spend(4), 2, lambda: now[-1])

    usual, large = time_row(Row("made up", 3, "coins", "", prepare, 1, True), None, 100)
    # The fifteen trials of a size take that size times 1, 4, 9 and so on. The eighth is 64.
    assert (usual, large) == ((3 * 64 / 2, 2), (30 * 64 / 2, 2))
    assert len(set(asked)) == len(asked) == 1 + 2 * 15


def test_the_command_runs_a_part_and_sorts_it_by_ratio(display):
    names = ["command: --help", "window: opening a lesson", "page: a lesson, opened and played"]
    assert set(names) <= {row.name for row in ROWS}
    command = [sys.executable, "-m", "benchmarks.everything", *names, "--quick", f"--seed={SEED}"]
    done = subprocess.run(
        command,
        cwd=Path(__file__).parents[1],
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()[-len(names) :]
    assert {line[:38].strip() for line in lines} == set(names)
    ratios = [float(line[64:72].replace(",", "")) for line in lines]
    assert ratios == sorted(ratios, reverse=True)
