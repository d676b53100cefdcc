"""The rows for `coin-clusters`. Each is a whole process, with a warm compile cache.

`benchmarks.first_minute` times a cold one, on the clock.
"""

import subprocess
import sys
import tempfile
from functools import partial

from benchmarks.everything import inputs
from benchmarks.everything.rows import Rows, Trial
from support.serving import http, server_process

ROWS = Rows("command")
row = partial(ROWS, floor="Python with numpy")


def python(rig, *arguments):
    with tempfile.TemporaryDirectory(dir=rig.folder) as folder:
        command = [sys.executable, *(str(each).replace("OUT", folder) for each in arguments)]
        done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr


def command(rig, *arguments):
    """OUT stands for an empty folder."""
    return Trial(
        partial(python, rig, "-m", "sandbox", *arguments),
        partial(python, rig, "-c", "import numpy"),
    )


def _scene(rig, coins, seed, **rules):
    return inputs.scene_file(rig.folder, inputs.scene(coins, seed, **rules))


@ROWS("--help", 1, "page", "Python with click", grows=False)
def _(rig, size, seed):
    return Trial(command(rig, "--help").work, partial(python, rig, "-c", "import click"))


@ROWS("serve, to its first answer", 1, "start", "Python with uvicorn", grows=False)
def _(rig, size, seed):
    def work():
        with server_process(rig.folder / "served") as (_, url):
            http.get(f"{url}api/catalogue").raise_for_status()

    return Trial(work, partial(python, rig, "-c", "import uvicorn, starlette.applications"))


@row("moves --json", 12, "coins")
def _(rig, coins, seed):
    return command(rig, "moves", _scene(rig, coins, seed), "--json")


@row("match", 12, "coins")
def _(rig, coins, seed):
    return command(rig, "match", _scene(rig, coins, seed), "--record", "OUT/game.json")


@row("match, of flicks", 12, "coins")
def _(rig, coins, seed):
    scene = _scene(rig, coins, seed, moves_by="flick")
    return command(rig, "match", scene, "--players", "easy,easy")


@row("simulate --trace --plot", 12, "coins")
def _(rig, coins, seed):
    scene = inputs.scene_file(rig.folder, inputs.melee(coins, seed))
    return command(rig, "simulate", scene, "--trace", "OUT/trace.csv", "--plot", "OUT/plot.png")


@row("simulate, on a slope", 4, "patches")
def _(rig, patches, seed):
    scene = inputs.melee(12, seed)
    scene = scene.showing(inputs.with_terrain(scene.position(), patches, seed))
    return command(rig, "simulate", inputs.scene_file(rig.folder, scene))


@row("render", 12, "coins")
def _(rig, coins, seed):
    return command(rig, "render", _scene(rig, coins, seed), "--out", "OUT/table.png")


@row("replay --text", 12, "coins")
def _(rig, coins, seed):
    return command(rig, "replay", inputs.record_file(rig.folder, coins, seed), "--text")


@row("calibrate --plot", 3, "slides")
def _(rig, slides, seed):
    track = inputs.track_file(rig.folder, slides, seed)
    return command(rig, "calibrate", track, "--plot", "OUT/fit.png")


@row("scan --picture", 2, "megapixels")
def _(rig, megapixels, seed):
    photo = inputs.photo_file(rig.folder, megapixels, seed)
    return command(rig, "scan", photo, "--picture", "OUT/found.png")


@row("lab, of random bots", 100, "games", least=4)
def _(rig, games, seed):
    path = rig.folder / "experiment.toml"
    path.write_text(
        "players = 'random'\nskill = false\nanalysis = 0\nsweep.table.width = [400, 300]"
    )
    options = "--games", games, "--seed", seed, "--workers", 1
    return command(rig, "lab", path, *options, "--out", "OUT/lab")
