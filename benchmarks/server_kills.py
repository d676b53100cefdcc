"""Killing the server during play: no turn that was announced may be lost.

Four tables play at once. Half the kills come at a random moment, and half the instant that a turn
is announced. After each, a new server takes the same port and folder, and each device must be
back in its seats with every turn that it was ever told of. To save time, the servers are forked
from a process that has loaded the compiled code; with --cold, each is `coin-clusters serve`.
"""

import contextlib
import multiprocessing
import random
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from websockets.exceptions import ConnectionClosed

from sandbox.presenters.warmup import warm_up
from sandbox.server.hosting import GameServer
from support.serving import PATIENCE, Guest, new_table, server_process

_TABLES = 4


@dataclass
class Watched:
    """A table, and every turn of it that was announced."""

    table: str
    token: str
    announced: list = field(default_factory=list)
    over: bool = False


def cold_server(folder, port):
    return server_process(folder, "--port", str(port))


def _serve(folder, port, pipe):
    server = GameServer(folder, port=port).start()
    pipe.send(server.url)
    server.wait()


@contextlib.contextmanager
def forked_server(folder, port):
    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe()
    process = forking.Process(target=_serve, args=(folder, port, theirs))
    process.start()
    try:
        assert ours.poll(PATIENCE), "the server did not start"
        yield process, ours.recv()
    finally:
        process.kill()
        process.join()


def _play(guest, watched, on_turn):
    """Until the game ends or the server is gone."""
    with guest, contextlib.suppress(ConnectionClosed):
        while guest.await_turn():
            guest.play()
            on_turn()
        on_turn()
    watched.announced, watched.over = guest.turns, guest.view.phase == "over"


def _return_to(url, watched):
    """The guest, and how many announced turns are missing or changed."""
    guest = Guest(url, watched.table, watched.token)
    assert all(seat.mine for seat in guest.view.seats), "a seat was lost"
    kept = sum(old == new for old, new in zip(watched.announced, guest.turns, strict=False))
    return guest, len(watched.announced) - kept


def kills(folder, count, start_server):
    """How many turns were announced, and how many of those were lost."""
    rng, everything, lost, port = random.Random("kills"), [], 0, 0
    for number in range(count + 1):
        with start_server(folder, port) as (process, url), ThreadPoolExecutor(_TABLES) as players:
            port, last = int(url.rstrip("/").rpartition(":")[2]), number == count
            playing = [each for each in everything if last or not each.over]
            while len(playing) < _TABLES:
                made = new_table(url, "here", "here")
                playing.append(Watched(made.table, made.token))
                everything.append(playing[-1])
            guests, missing = zip(*map(partial(_return_to, url), playing), strict=True)
            lost += sum(missing)
            if last:
                for guest in guests:
                    guest.close()
                break
            told = threading.Event()
            on_turn = process.kill if number % 2 else told.set
            games = [
                players.submit(_play, *each, on_turn) for each in zip(guests, playing, strict=True)
            ]
            if number % 2 == 0:
                told.wait(PATIENCE)
                time.sleep(rng.uniform(0, 1))
                process.kill()
            for game in games:
                game.result()
    return sum(len(each.announced) for each in everything), lost


def main():
    count = 10 if "--quick" in sys.argv else 100
    cold = "--cold" in sys.argv or sys.platform != "linux"
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        announced, lost = kills(Path(folder), count, cold_server if cold else forked_server)
    print(f"{count} kills: {announced} turns announced, {lost} lost (target 0)")
    return int(lost > 0)


if __name__ == "__main__":
    sys.exit(main())
