"""How often a drag over a slow line plays the move that was meant.

The drags are those of `mouse_docking`, sent at 60 Hz in real time through a proxy on loopback.
It adds 150 ms of round trip, up to 50 ms of jitter each way, and 250 ms more to one packet in 100.
The players are synthetic, and do not look at the screen.
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.mouse_docking import TARGET, dock, draw_pace, draw_try, notch, roll
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.scene import Scene
from sandbox.server import messages
from sandbox.server.store import new_token
from support import mouse
from support.serving import Guest, game_at, running_server, stored_table
from support.slow_line import slow_line

_WAYS = (dock, dock, dock, roll, notch)
_ZOOMS = (1.3, 2.3)  # pixels a mm: a phone upright, and a desktop
_AT_ONCE = 4


def _drawn(number):
    rng, way_of, zoom = random.Random(f"lag {number}"), _WAYS[number % 5], _ZOOMS[number % 2]
    return rng, way_of, zoom, *draw_try(way_of, rng), *draw_pace(rng)


def _is_meant_with_no_line(number):
    rng, _, zoom, position, attempt, speed, pause = _drawn(number)
    player = mouse.Player(position, scale=zoom)
    player.drag(attempt.way, speed, rng=rng, pause=pause)
    return attempt.outcome(player.verdict) == "meant"


def _drag(server, url, number):
    """The way's name, what came of it, and the round trip in seconds."""
    rng, way_of, zoom, position, attempt, speed, pause = _drawn(number)
    match, token = Match(Scene(position.coins), [Seat.person()] * 2, first=0), new_token()
    table = server.submit(server.lobby.add(stored_table(match, token))).result()
    with Guest(url, table, token) as guest:
        guest.press(attempt.way[0], scale=zoom)
        start = time.monotonic()
        for frame, place in enumerate(mouse.reports(attempt.way, speed, rng, pause, zoom), 1):
            time.sleep(max(0.0, start + frame * mouse.FRAME - time.monotonic()))
            guest.move(place)
        guest.send(messages.PointerUp)
        start = time.monotonic()
        guest.sync()
        round_trip = time.monotonic() - start
        guest.until(lambda: guest.turns or ("move" in guest.view.can and not guest.frame.moving))
        guest.sync()
    turns = game_at(server.url, table).turns
    return way_of.__name__, attempt.outcome(turns[0].verdict if turns else None), round_trip


def drags(folder, tries):
    with (
        running_server(folder, linger_seconds=0, tables=2 * tries) as server,
        slow_line(server.address.port) as url,
        ThreadPoolExecutor(_AT_ONCE) as players,
    ):
        return list(players.map(partial(_drag, server, url), range(tries)))


def main():
    with tempfile.TemporaryDirectory() as folder:
        results = drags(Path(folder), 30 if "--quick" in sys.argv else 500)
    for name in dict.fromkeys(way.__name__ for way in _WAYS):
        print(f"{name:6}", dict(Counter(outcome for way, outcome, _ in results if way == name)))
    share = sum(outcome == "meant" for _, outcome, _ in results) / len(results)
    round_trip = statistics.median(seconds for _, _, seconds in results)
    print(f"{len(results)} drags, {share:.1%} as meant (target {TARGET:.0%})")
    direct = statistics.mean(map(_is_meant_with_no_line, range(len(results))))
    print(f"the same drags with no server: {direct:.1%}")
    print(f"median round trip at the release: {1000 * round_trip:.0f} ms")
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
