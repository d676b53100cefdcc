"""Run Coin Clusters from a checkout, with nothing installed but Python 3.11 or later.

    python run.py              open the game
    python run.py ARGUMENTS    run `coin-clusters ARGUMENTS`
    python run.py test         run the tests; further arguments go to pytest

The first use makes a private environment in `.venv`. The libraries that read films and photos are
added to it when they are first needed, by `python run.py install-camera`.
"""

import hashlib
import os
import platform
import signal
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent
ENVIRONMENT = CHECKOUT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PICTURE = "coin-clusters-game.png"
OLDEST_PYTHON = (3, 11)
# The newest for which `benchmarks/wheels.py` finds every library ready built.
NEWEST_PYTHON, NEWEST_PYTHON_ON_INTEL_MAC = (3, 14), (3, 13)


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def must(command: "list[str]", advice: str) -> None:
    """Run a step of the set-up. Its chatter stays off standard output, which may be JSON."""
    if subprocess.call(command, stdout=sys.stderr, cwd=CHECKOUT):
        tell(advice)
        sys.exit(2)


def pip_install(extra: str) -> None:
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    # An older release that is ready built beats a newer one that would need a C compiler.
    must([*pip, "--prefer-binary", "--editable", f".{extra}"], why_installing_failed())


def why_installing_failed() -> str:
    on_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64")
    newest = NEWEST_PYTHON_ON_INTEL_MAC if on_intel_mac else NEWEST_PYTHON
    if sysconfig.get_platform() == "win-arm64":
        cause = "On Windows on ARM, install the x64 build of Python, which the physics needs."
    elif sys.version_info[:2] > newest:
        cause = f"On this computer, use Python 3.{OLDEST_PYTHON[1]} to 3.{newest[1]}."
    else:
        cause = "Check the network."
    return f"The installation failed. {cause} Then delete .venv, and run this again."


def make_environment() -> None:
    if Path(sys.prefix).resolve() == ENVIRONMENT.resolve():
        return  # this is its Python, which Windows would not let `venv` replace
    # After an upgrade these lead to a Python that has gone, and `venv` would trip over them.
    for link in PYTHON.parent.glob("python*"):
        if link.is_symlink() and not link.exists():
            with suppress(OSError):
                link.unlink()
    # Never with --clear: the environment may be one that the user made.
    must(
        [sys.executable, "-m", "venv", str(ENVIRONMENT)],
        "The environment could not be made. Check that you may write to this folder; "
        "on Debian or Ubuntu, install python3-venv.",
    )


def prepare(extra: str) -> None:
    """Install the project, unless it is there already for this folder and these dependencies."""
    identity = f"{CHECKOUT} {sysconfig.get_platform()} {sys.version_info[:2]}".encode()
    stamp = hashlib.sha256(identity + (CHECKOUT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    done = ENVIRONMENT / f"installed-{stamp}{extra}"
    if done.exists() and PYTHON.exists():
        return
    tell(f"Installing Coin Clusters in {ENVIRONMENT}. This happens once, and takes a few minutes.")
    make_environment()
    pip_install(extra)
    done.touch()
    (ENVIRONMENT / f"installed-{stamp}").touch()


def python(*arguments: str, folder: "Path | None" = None) -> int:
    # Ctrl-C reaches the child too, and it decides how to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    # The program asks this script for the camera extra when it meets its first film or photo.
    variables = {**os.environ, "COIN_CLUSTERS_LAUNCHER": str(CHECKOUT / "run.py")}
    return subprocess.call([str(PYTHON), "-P", *arguments], cwd=folder, env=variables)


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return bool(os.environ.get("DISPLAY"))


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        tell(f"Coin Clusters needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
        return 2
    if arguments[:1] == ["test"]:
        prepare("[test]")
        python("-m", "sandbox.presenters.warmup")  # once, and not in every process of the tests
        in_parallel = "--numprocesses=auto", "--dist=worksteal"
        return python("-m", "pytest", *in_parallel, *arguments[1:], folder=CHECKOUT)
    prepare("")
    if arguments == ["install-camera"]:
        tell("Installing the libraries that read films and photos. This happens once.")
        pip_install("[camera]")
        return 0
    if arguments or has_display():
        return python("-m", "sandbox", *arguments)
    tell("There is no display, so two bots will play a game through the physics instead.")
    status = python("-m", "sandbox", "match", "--players", "easy,easy", "--picture", PICTURE)
    if status == 0:
        tell(f"The final table is in {Path(PICTURE).resolve()}")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
