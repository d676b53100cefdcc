"""How well equal swipes agree: at any frame rate, on a busy machine, and over a slow line.

Each row gives the launch speeds of swipes that a synthetic hand made at one speed. The first rows
feed the presenters on a simulated clock, with stalls. The others run in real time beside a busy
process for each core: through a proxy with 150 ms of round trip and 50 ms of jitter each way, in
the real window with xdotool, and by touch in Chromium through that proxy.

`python -m benchmarks.swipes window page` runs only those parts.
"""

import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path

from sandbox.files.records import load_record
from sandbox.files.scenes import save_scene
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.challenge import Challenge, Objective, Zone
from sandbox.model.gesture import Flick
from sandbox.model.options import REFEREES, Conditions, Rules
from sandbox.model.scene import Scene
from sandbox.presenters.challenge import FlickingChallenge
from sandbox.presenters.free_table import FreeTable
from sandbox.presenters.game_table import GameTable
from sandbox.server import messages
from sandbox.server.store import new_token
from support import swiping
from support.browser import Device, chromium, join_table
from support.coins import heads, tails
from support.desktop import Desktop, camera_on, wait_until, xdotool
from support.display import virtual_display
from support.presenting import HeldJobs
from support.serving import Guest, game_at, running_server, stored_table
from support.slow_line import slow_line

TARGET = 0.10  # of the fastest over the slowest
SPEED = 500.0  # mm/s
_COINS = (heads("a", 100, -30, -40), tails("b", 500, 30, 60))
_FLICK_GAME = Scene(_COINS, rules=Rules(moves_by="flick"))
_NO_RULES = Scene(_COINS, rules=Rules(referee=REFEREES["off"]))
_STARTS = {"swipe": (-30.0, -40.0), "strike": (-75.0, -40.0)}
_FRAME_RATES, _MOUSE_RATES = (20, 30, 60, 120), (60, 125, 1000)
_BELOW_THE_MOUSE = 15  # niceness: a real mouse is timed by the system, and xdotool by itself


def _match(scene, **conditions):
    return Match(scene, [Seat.person()] * 2, first=0, conditions=Conditions(**conditions))


_CHALLENGE = replace(_NO_RULES, challenge=Challenge(Objective.ZONE, "a", zone=Zone(150, 0, 40)))
TABLES = {
    "free table": lambda: FreeTable(_NO_RULES),
    "challenge": lambda: FlickingChallenge(_CHALLENGE, {}, lambda *_: None),
    "flick game": lambda: GameTable(_match(_FLICK_GAME), HeldJobs().queues),
    "real hand": lambda: GameTable(_match(Scene(_COINS), real_hand=True), HeldJobs().queues),
}


def speed_of(gesture):
    """0 for a swipe that gave nothing, and below 0 for one that went backwards."""
    launch = gesture.velocity if isinstance(gesture, Flick) else getattr(gesture, "launch", None)
    return math.copysign(math.hypot(*launch), launch[0]) if launch else 0.0


def spread(speeds):
    return max(speeds) / min(speeds) - 1 if min(speeds) > 0 else math.inf


def simulated(tries):
    rows, rng = defaultdict(list), random.Random("swipes")
    cases = product(TABLES, _STARTS, _FRAME_RATES, (0.0, 0.075), range(tries))
    for name, way, fps, delay, _ in cases:
        made = swiping.swipe(_STARTS[way], 0, SPEED, rate=rng.choice(_MOUSE_RATES), rng=rng)
        late = {"delay": delay, "jitter": delay * 2 / 3, "stalls": 0.05}
        gesture = swiping.deliver(TABLES[name](), made, fps=fps, rng=rng, **late)
        rows[f"{name}, {way}"].append(speed_of(gesture))
    return rows


def _new_table(server):
    token = new_token()
    return server.submit(server.lobby.add(stored_table(_match(_FLICK_GAME), token))).result(), token


def _played(server, table):
    turns = game_at(server.url, table).turns
    return speed_of(turns[0].gestures[-1]) if turns else 0.0


def over_the_line(folder, tries):
    rows, rng = defaultdict(list), random.Random("line")
    with running_server(folder) as server, slow_line(server.address.port) as url:
        for way, _ in product(_STARTS, range(tries)):
            made, (table, token) = (
                swiping.swipe(_STARTS[way], 0, SPEED, rng=rng),
                _new_table(server),
            )
            (began, start), *moves = made.samples
            with Guest(url, table, token) as guest:
                guest.press(start, time=began, scale=made.scale)
                behind = time.monotonic() - began
                for moment, (x, y) in moves:
                    time.sleep(max(0.0, moment + behind - time.monotonic()))
                    guest.send(messages.PointerMove, x=x, y=y, time=moment)
                guest.send(messages.PointerUp, time=made.lifted)
                guest.settle()
            rows[f"slow line, {way}"].append(_played(server, table))
    return rows


def in_the_window(folder, tries):
    rows, record, view = defaultdict(list), folder / "game.json", camera_on(_FLICK_GAME.position())
    save_scene(_FLICK_GAME, folder / "scene.toml")

    def turns():
        return load_record(record).turns if record.exists() else ()

    with virtual_display(), Desktop("play", folder / "scene.toml", "--record", record) as desktop:
        desktop.wait_for_turn()
        _yield_to_the_mouse(desktop.process.pid)
        for way, _ in product(_STARTS, range(tries)):
            desktop.wait_for_turn()
            xdotool("key", "0", "sleep", 1.0)
            desktop.swipe(view, _STARTS[way], (SPEED, 0), 0.14)
            wait_until(turns, 30)
            rows[f"window, {way}"].append(speed_of(turns()[0].gestures[-1]))
            xdotool("key", "u")
            wait_until(lambda: not turns())
    return rows


def on_the_page(folder, tries):
    rows, rng = defaultdict(list), random.Random("page")
    with (
        running_server(folder) as server,
        slow_line(server.address.port) as url,
        chromium() as browser,
    ):
        phone = Device(browser)
        for way, _ in product(_STARTS, range(tries)):
            table, token = _new_table(server)
            join_table(phone, url, table, token)
            phone.swipe(swiping.swipe(_STARTS[way], 0, SPEED, rate=120, rng=rng))
            phone.until(lambda: phone.turns_listed)
            rows[f"touch, {way}"].append(_played(server, table))
    return rows


def _yield_to_the_mouse(pid):
    os.setpriority(os.PRIO_PROCESS, pid, os.nice(0) + _BELOW_THE_MOUSE)


@contextmanager
def _busy_cores():
    with ExitStack() as stack:
        for _ in range(os.cpu_count()):
            burner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(burner.kill)
            _yield_to_the_mouse(burner.pid)
        yield


def main():
    tries = 3 if "--quick" in sys.argv else 10
    real = {"line": over_the_line, "window": in_the_window, "page": on_the_page}
    chosen = [name for name in ("frames", *real) if name in sys.argv] or ["frames", *real]
    rows = simulated(tries) if "frames" in chosen else {}
    for name in (name for name in chosen if name in real):
        with tempfile.TemporaryDirectory() as folder, _busy_cores():
            os.environ["COIN_CLUSTERS_HOME"] = folder
            rows |= real[name](Path(folder), tries)
    for name, speeds in rows.items():
        figures = f"{min(speeds):.0f} to {max(speeds):.0f} mm/s, {spread(speeds):.1%} apart"
        print(f"{name:20} {len(speeds):3} swipes: {figures} (target {TARGET:.0%})")
    return int(max(map(spread, rows.values())) > TARGET)


if __name__ == "__main__":
    sys.exit(main())
