"""Kill a process at random moments of its saves: the last good files must always open.

A child saves a record, a scene and a surface over and over, and reports each round that
it has finished. It is killed outright at a random moment. Each file must then open whole, as the
last round reported or the one after it. `--plain` makes the child write in place instead, to
show that the check can fail.
"""

import argparse
import logging
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from sandbox.files import keeping
from sandbox.files.records import load_record, save_record
from sandbox.files.scenes import load_scene, save_scene
from sandbox.files.surfaces import load_surface, save_surface
from sandbox.model.errors import InputError
from sandbox.model.gesture import Stroke
from sandbox.model.move import Verdict
from sandbox.model.record import Record, Turn
from sandbox.model.table import Surface

ROOT = Path(__file__).resolve().parents[1]
LONGEST_WAIT = 0.03  # s: several rounds of saves


@dataclass
class Outcome:
    mid_write: int = 0
    failures: list[str] = field(default_factory=list)


def sample_record() -> Record:
    scene = load_scene()
    position = scene.position()
    stroke = Stroke("1", tuple((8 * n, n / 7, n / 9) for n in range(100)), lift=800)
    turns = tuple(Turn(0, (stroke,), Verdict(position, "1"), position) for _ in range(20))
    return Record(scene.showing(position), position, ("human", "human"), turns=turns)


def save_for_ever(folder: Path, start: int) -> None:
    record = sample_record()
    for number in count(start):
        save_record(replace(record, seed=number), folder / "record.json")
        save_scene(replace(record.scene, name=str(number)), folder / "scene.toml")
        save_surface(Surface(name=str(number)), folder / "surface.toml")
        for kept in folder.glob("[!.]*-*"):  # of the round before
            kept.unlink()
        print(number, flush=True)


def check_saves(folder: Path, last: int) -> str | None:
    """What is wrong with the files, if anything, after round `last` was reported."""
    try:
        record = load_record(folder / "record.json")
        scene, surface = load_scene(folder / "scene.toml"), load_surface(folder / "surface.toml")
    except InputError as error:
        return str(error)
    whole = sample_record()
    if (
        record != replace(whole, seed=record.seed)
        or scene != replace(whole.scene, name=scene.name)
        or surface != Surface(name=surface.name)
    ):
        return "a file opened with other contents"
    rounds = {str(record.seed), scene.name, surface.name}
    return None if rounds <= {str(last), str(last + 1)} else f"rounds {rounds} after round {last}"


def kill_while_saving(folder: Path, kills: int, seed: int, *, plain: bool = False) -> Outcome:
    rng, outcome, last = random.Random(seed), Outcome(), 0
    for _ in range(kills):
        command = [sys.executable, "-m", __spec__.name, "--child", str(folder), str(last + 2)]
        with subprocess.Popen(
            command + ["--plain"] * plain, cwd=ROOT, stdout=subprocess.PIPE, text=True
        ) as child:
            assert child.stdout is not None
            reported = child.stdout.readline()
            time.sleep(rng.uniform(0, LONGEST_WAIT))
            child.kill()
            last = int((reported + child.stdout.read()).split()[-1])
        if failure := check_saves(folder, last):
            outcome.failures.append(failure)
    outcome.mid_write = sum(path.name.startswith(".") for path in folder.iterdir())
    return outcome


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="10 kills in place of 100")
    parser.add_argument("--plain", action="store_true", help="write in place, which must fail")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        logging.disable(logging.WARNING)  # each save tells of a copy
        if options.plain:
            keeping.write_bytes = lambda path, data: Path(path).write_bytes(data)
        save_for_ever(Path(options.child[0]), int(options.child[1]))
    kills = 10 if options.quick else 100
    with tempfile.TemporaryDirectory() as folder:
        outcome = kill_while_saving(Path(folder), kills, seed=0, plain=options.plain)
    for failure in outcome.failures:
        print(failure)
    print(f"kills: {kills}, of which {outcome.mid_write} left a draft that was being written")
    print(f"kills after which a save was lost or damaged: {len(outcome.failures)} (target: 0)")
    return 1 if outcome.failures else 0


if __name__ == "__main__":
    sys.exit(main())
