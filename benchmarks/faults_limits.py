"""Input past each stated limit must be refused quickly, under a cap on memory and time.

Each case runs the real command in a process of its own, with its data capped at 1 GB and its CPU
time at 30 s. It must exit with status 2, name the limit and print no traceback. The figures are
that process's CPU time and peak memory, start-up included, with a warm compile cache.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MEMORY_CAP = 1 << 30  # bytes
CPU_CAP = 30  # s
CPU_TARGET = 10.0  # s
FREE = {"referee": "off"}
COIN = {"id": "a", "value": 10, "x": 0, "y": 0}
SPINNING = {**COIN, "spin": 5}
TOML_COIN = "[[coins]]\nvalue = 1\nx = 0\ny = 0\n"
LARGE_SCENE = 'table = {width = 900, height = 900}\nrules.referee = "off"\nscatter.count = 201'
AS_SCENE = ("simulate", "{}")
AS_GESTURES = ("simulate", "sandbox", "--gestures", "{}")


@dataclass(frozen=True)
class Case:
    """`text` makes the file that stands for {} in `arguments`. A `slow` case is no quick form."""

    name: str
    says: str
    text: Callable[[], str]
    arguments: tuple[str, ...] = AS_SCENE
    slow: bool = False


@dataclass(frozen=True)
class Outcome:
    failure: str | None
    seconds: float
    megabytes: float


def data(**keys: object) -> Callable[[], str]:
    return lambda: json.dumps(keys, separators=(",", ":"))


def crowd(count: int, **table: float) -> Callable[[], str]:
    """Coins in rows on a table with no friction, each spinning for ever."""
    coins = [
        {**SPINNING, "id": n, "x": n % 70 * 40 - 1400, "y": n // 70 * 40 - 1400}
        for n in range(count)
    ]
    return data(coins=coins, rules=FREE, table={"width": 4000, "height": 4000, **table})


CASES = (
    Case("file size", "limit is 10 MB", lambda: "#" * 10_000_001),
    Case("coins with a referee", "limit is 200", data(scatter={"count": 201})),
    Case("coins in free play", "5,000", data(scatter={"count": 10**12}, rules=FREE)),
    Case("coins, 10 MB of TOML", "too many", lambda: TOML_COIN * 300_000, slow=True),
    Case("values, 10 MB of JSON", "too many", lambda: data(scatter={"values": [1] * 4_900_000})()),
    Case("purse too large", "does not fit", data(scatter={"count": 200})),
    Case("purse a little too large", "does not fit", data(scatter={"count": 180}), slow=True),
    Case(
        "purse of 5,000 a little too large",
        "does not fit",
        data(scatter={"count": 5000}, rules=FREE, table={"width": 1850, "height": 1850}),
        slow=True,
    ),
    Case("table", "10,000 mm", data(coins=[COIN], table={"width": 1e9})),
    Case("speed", "10,000 mm/s", data(coins=[{**COIN, "vx": 10_001}])),
    Case("nesting, JSON", "32 levels", lambda: '{"a":' * 1_000_000),
    Case("nesting, TOML arrays", "32 levels", lambda: "a = " + "[" * 1_000_000),
    Case("nesting, TOML keys", "32 levels", lambda: "a." * 1_000_000 + "a = 1"),
    Case(
        "path points",
        "limit is 10,000",
        lambda: data(gestures=[{"type": "push", "path": [[0, 0]] * 500_000}])(),
        AS_GESTURES,
    ),
    Case(
        "gestures",
        "limit is 10,000",
        data(gestures=[{"type": "flip", "coin": "a"}] * 10_001),
        AS_GESTURES,
    ),
    Case(
        "gestures times coins",
        "2,000,000",
        data(gestures=[{"type": "flip", "coin": "1"}] * 10_000),
        ("simulate", "{}.toml", "--gestures", "{}"),
    ),
    Case("games", "1,000,000", data(coins=[COIN]), ("match", "{}", "--games", "1000001")),
    Case(
        "simulated time, a slow finger",
        "120",
        data(gestures=[{"type": "push", "path": [[-9000, 140], [9000, 140]], "speed": 1}]),
        AS_GESTURES,
        slow=True,
    ),
    Case("no friction, one coin", "friction", crowd(1, friction=0), slow=True),
    Case("no friction, 5,000 coins", "friction", crowd(5000, friction=0), slow=True),
    Case("next to no friction, 5,000 coins", "friction", crowd(5000, friction=1e-6), slow=True),
    Case(
        "no friction, 5,000 coins, filmed",
        "friction",
        crowd(5000, friction=0),
        (*AS_SCENE, "--trace", "{}.csv"),
        slow=True,
    ),
)


def refuse(case: Case, folder: Path) -> Outcome:
    path = folder / "input"
    path.write_text(case.text())
    path.with_suffix(".toml").write_text(LARGE_SCENE)
    arguments = [each.format(path) for each in case.arguments]
    with subprocess.Popen(
        [sys.executable, "-m", "sandbox", *arguments],
        cwd=ROOT,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=_cap,
    ) as child:
        assert child.stderr is not None
        said = child.stderr.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    clear = child.returncode == 2 and case.says in said and "Traceback" not in said
    failure = None if clear else f"status {child.returncode}: {said[-300:]}"
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Outcome(failure, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit)


def _cap() -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_CAP, CPU_CAP))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the slow cases")
    quick = parser.parse_args().quick
    if not quick:  # the slow cases reach the physics, which must be compiled by then
        warm = [sys.executable, "-m", "sandbox", "simulate", "row"]
        subprocess.run(warm, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for case in (case for case in CASES if not (quick and case.slow)):
            outcome = refuse(case, Path(folder))
            missed |= outcome.failure is not None or outcome.seconds > CPU_TARGET
            print(
                f"{case.name:36}{outcome.seconds:6.2f} s (target: {CPU_TARGET:g})"
                f"{outcome.megabytes:6.0f} MB  {outcome.failure or 'refused'}",
                flush=True,
            )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
