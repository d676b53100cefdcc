"""The tests, on the oldest release of each library that `pyproject.toml` allows.

    python -m benchmarks.lowest_versions [--quick] [--keep FOLDER] [PYTEST_ARGUMENTS]

uv installs them, extras included, in an environment of their own, which needs the network. The
tools that only the tests use are the newest that fit. Run it with the oldest supported Python.
--quick runs a few tests for each library, and --keep leaves the environment for another run.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
TOOLS = ("test", "dev")
QUICK = (
    "tests/test_compiled.py",  # numba, platformdirs
    "tests/physics/test_world.py",  # pymunk, numpy
    "tests/files/test_text.py",  # chardet
    "tests/files/test_documents.py",  # pydantic-core
    "tests/files/test_two_windows.py",  # filelock
    "tests/formats",  # msgspec, tomli, tomli-w, matplotlib, jinja2
    "tests/measure/tracks/test_archives_and_projects.py",  # python-calamine
    "tests/cli/test_match_and_replay.py",  # click, rich, pillow
    "tests/window/test_pyglet_workarounds.py",  # pyglet
    "tests/server/test_playing.py::test_tap_and_tap",  # starlette, uvicorn, websockets
    "tests/measure/photo/test_reading.py",  # pillow-heif
    "tests/measure/photo/test_scan.py::test_the_table_is_not_mirrored_or_turned",  # opencv
    "tests/measure/film/test_measuring.py::test_the_command_pools_a_film_with_a_track",  # av
    "tests/bots/test_environment.py::test_pettingzoos_own_tests_pass",  # pettingzoo, gymnasium
    "tests/lab/test_cluster.py::test_a_cluster_through_its_misfortunes",  # dask, cloudpickle
)


def uv(*arguments: object, given: str | None = None) -> str:
    command = [sys.executable, "-m", "uv", "--quiet", *map(str, arguments)]
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def install(folder: Path) -> Path:
    """The Python of an environment in `folder`."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    own = [
        *project["dependencies"],
        *(r for name in extras if name not in TOOLS for r in extras[name]),
    ]
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    uv("venv", "--allow-existing", "--python", sys.executable, folder)
    wheels = ("--python", python, "--only-binary=:all:")
    lowest = ("--resolution=lowest-direct", "--no-header", "--annotation-style=line")
    chosen = uv("pip", "compile", "-", *wheels, *lowest, given="\n".join(own)).splitlines()
    # Only what the project names is held: what those libraries need may suit the tests' tools.
    pins = [pin for pin, *_ in map(str.split, chosen) if _is_named(pin, own)]
    print(", ".join(pins), flush=True)
    uv("pip", "install", *wheels, *pins, "--editable", f"{CHECKOUT}[test]")
    return python


def _is_named(pin: str, requirements: list[str]) -> bool:
    names = {re.split(r"[^\w.-]", requirement)[0].lower() for requirement in requirements}
    return pin.partition("==")[0] in names


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--keep", type=Path)
    options, for_pytest = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        python = install(folder)
        env = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
        env["NUMBA_CACHE_DIR"] = str(folder / "compiled")
        subprocess.run(
            [python, "-m", "sandbox.presenters.warmup"], cwd=CHECKOUT, env=env, check=True
        )
        tests = QUICK if options.quick else ()
        command = [python, "-m", "pytest", "--quiet", *tests, *for_pytest]
        return subprocess.call(command, cwd=CHECKOUT, env=env)


if __name__ == "__main__":
    sys.exit(main())
