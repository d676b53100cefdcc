"""A busy server: the delay from a pointer to the frame that shows it, and the cost of idle tables.

`coin-clusters serve` runs in a process of its own, with two devices at each of 100 tables of 12
coins. At 10 tables a player drags at 60 Hz, lets go, takes the move back and drags again. At 3,
`master` is given a hard position again as soon as it has moved. Showing the moves takes some of
their time, so two or three are thinking or waiting to. A pointer message's delay runs from its
sending until the other device has a frame that shows it. Keep the machine otherwise quiet.
"""

import asyncio
import itertools
import os
import random
import sys
import tempfile
import time
from collections import deque
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np
import psutil
from websockets.asyncio.client import connect

from sandbox import bot
from sandbox.bots.matches import bot_seat, resume_match
from sandbox.files.language import Language
from sandbox.files.scenes import load_scene
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.rules.paths import find_path
from sandbox.server import messages
from sandbox.server.limits import ServerLimits
from sandbox.server.store import TableStore, new_id, new_token
from support import mouse
from support.serving import PATIENCE, decode, server_process, socket_url, stored_table

TARGET = 0.040  # s, at the 95th percentile
_IDLE_TARGET = 0.005  # of a core, for all the tables: this much is lost in the measurement
_THINKING = Language("en")("seat.thinking")
_MIDGAME = 10  # moves
_HARD = 0.6  # s of thinking
_LEAST_THINKING, _LEAST_DRAGGING = 1.8, 8.5  # on average: below these, the load was not made
_DRAG_SPEED = 60.0  # mm/s


@dataclass
class Figures:
    delays: list = field(default_factory=list)
    turns: int = 0
    replies: int = 0  # of the bots
    thinking: float = 0.0  # s, summed over the bots
    empty: float = 0.0  # the server's share of a core: with no table, with idle ones, and busy
    idle: float = 0.0
    busy: float = 0.0


class _Device:
    """`sent` holds the times of the other device's pointer messages that it has yet to see."""

    def __init__(self, socket, delays):
        self._socket, self._delays, self._seq = socket, delays, itertools.count(1)
        self.latest, self.sent, self._news = {}, deque(), asyncio.Event()

    view = property(lambda self: self.latest[messages.GameView])
    turns = property(lambda self: len(self.latest[messages.GameHistory].turns))

    async def listen(self):
        async for text in self._socket:
            now, message = time.monotonic(), decode(text)
            self.latest[type(message)] = message
            while self.sent and getattr(message, "time", 0) >= self.sent[0]:
                self._delays.append(now - self.sent.popleft())
            self._news.set()

    async def until(self, done):
        async with asyncio.timeout(PATIENCE):
            while not done():
                self._news.clear()
                await self._news.wait()

    async def send(self, kind, **fields):
        if issubclass(kind, messages.Act):
            fields["revision"] = self.view.revision
        await self._socket.send(msgspec.json.encode(kind(seq=next(self._seq), **fields)), text=True)

    async def take_back(self, turns):
        """It asks again whenever the table changes first, which makes the request stale."""
        while self.turns > turns:
            await self.until(lambda: "take_back" in self.view.can)
            asked = self.view.revision
            await self.send(messages.Propose, question="take_back")
            await self.until(lambda asked=asked: self.view.revision != asked)
        await self.until(lambda: "move" in self.view.can)


async def _drag_on(player, other, game, figures):
    rng, turns = random.Random(game.seed), len(game.turns)
    ways = [find_path(game.position, move) for move in game.moves[:6]]
    await asyncio.sleep(rng.random())
    while True:
        way, start = rng.choice(ways), time.monotonic()
        await player.send(messages.PointerDown, x=way[0][0], y=way[0][1], time=start, scale=2.3)
        for frame, (x, y) in enumerate(mouse.reports(way, _DRAG_SPEED, rng, pause=1.0), 1):
            await asyncio.sleep(start + frame * mouse.FRAME - time.monotonic())
            other.sent.append(now := time.monotonic())
            await player.send(messages.PointerMove, x=x, y=y, time=now)
        shown = player.latest[messages.FrameMessage]
        await player.send(messages.PointerUp)
        await player.until(lambda shown=shown: player.turns > turns or _came_to_rest(player, shown))
        if player.turns > turns:
            figures.turns += 1
            await player.take_back(turns)


def _came_to_rest(player, earlier):
    frame = player.latest[messages.FrameMessage]
    return frame is not earlier and not frame.moving and "move" in player.view.can


async def _think_on(player, game, figures):
    while True:
        await player.send(messages.PlayMove, index=0)
        await player.until(lambda: player.view.seats[1].note == _THINKING)
        start = time.monotonic()
        try:
            await player.until(lambda: player.view.seats[1].note != _THINKING)
        finally:
            figures.thinking += time.monotonic() - start
        figures.replies += 1
        await player.take_back(len(game.turns))


def _opened(seed, moves):
    game = Match(load_scene("default"), [Seat.person()] * 2, seed, first=0).game
    while len(game.turns) < moves and not game.over:
        game.play_exactly(game.moves[0])
    return game


def _hard_games():
    """Games in which `master` takes long over its reply to the first move on the list."""
    for seed in range(1000):
        if not (ahead := _opened(seed, _MIDGAME + 1)).over:
            began = time.process_time()
            bot("master").choose(ahead.state, seed)
            if time.process_time() - began > _HARD:
                yield _opened(seed, _MIDGAME)


def _lay_tables(folder, token, tables, thinking):
    store, games, hard = TableStore(folder, ServerLimits()), {}, _hard_games()
    for seed in range(tables):
        game = next(hard) if seed < thinking else _opened(seed, 2)
        seats = [Seat.person(), bot_seat("master") if seed < thinking else Seat.person()]
        match = resume_match(game.record(), seats=seats)
        store.save(table := new_id(), stored_table(match, token))
        games[table] = match.game
    store.close()
    return games


async def _share_of_a_core(process, seconds):
    def used():
        return sum(process.cpu_times()[:2])

    before, start = used(), time.monotonic()
    await asyncio.sleep(seconds)
    return (used() - before) / (time.monotonic() - start)


async def _measure(process, url, token, games, dragging, thinking, seconds):
    figures, tasks = Figures(), []
    async with AsyncExitStack() as sockets:

        async def join(table, token):
            opening = connect(
                socket_url(url, table), proxy=None, ping_interval=None, close_timeout=0
            )
            socket = await sockets.enter_async_context(opening)
            await socket.send(msgspec.json.encode(messages.Hello(messages.PROTOCOL, token=token)))
            device = _Device(socket, figures.delays)
            tasks.append(asyncio.create_task(device.listen()))
            await device.until(lambda: messages.FrameMessage in device.latest)
            return device

        await join(None, None)  # it is answered once the compiled code is loaded
        figures.empty = await _share_of_a_core(process, seconds / 3)
        tables = [(await join(t, token), await join(t, None), game) for t, game in games.items()]
        figures.idle = await _share_of_a_core(process, seconds / 3)
        busy = [_think_on(player, game, figures) for player, _, game in tables[:thinking]]
        busy += [_drag_on(*table, figures) for table in tables[thinking : thinking + dragging]]
        tasks += map(asyncio.create_task, busy)
        figures.busy = await _share_of_a_core(process, seconds)
        for task in tasks:
            if task.done():
                task.result()
            task.cancel()
        await asyncio.wait(tasks)
    return figures


def under_load(folder, tables, dragging, thinking, seconds):
    games = _lay_tables(folder, token := new_token(), tables, thinking)
    with server_process(folder) as (server, url):
        process = psutil.Process(server.pid)
        return asyncio.run(_measure(process, url, token, games, dragging, thinking, seconds))


def main():
    seconds = 15 if "--quick" in sys.argv else 60
    with tempfile.TemporaryDirectory() as folder:
        figures = under_load(Path(folder), 100, 10, 3, seconds)
    median, late, worst = np.percentile(figures.delays, (50, 95, 100))
    print(f"{os.cpu_count()} cores, load average {psutil.getloadavg()[0]:.1f}")
    dragging, thinking = len(figures.delays) * mouse.FRAME / seconds, figures.thinking / seconds
    print(
        f"{len(figures.delays):,} pointer messages and {figures.turns} turns in {seconds} s, "
        f"with {dragging:.1f} fingers dragging and {thinking:.1f} bots thinking on average"
    )
    print(f"the bots moved {figures.replies} times")
    print(
        f"pointer to frame: median {1000 * median:.0f} ms, 95th percentile {1000 * late:.0f} ms "
        f"(target {1000 * TARGET:.0f}), worst {1000 * worst:.0f} ms"
    )
    print(
        f"share of a core: {figures.empty:.1%} with no game, {figures.idle:.1%} with 100 idle "
        f"tables, {figures.busy:.0%} when busy"
    )
    loaded = dragging >= _LEAST_DRAGGING and thinking >= _LEAST_THINKING
    return int(not loaded or late > TARGET or figures.idle - figures.empty > _IDLE_TARGET)


if __name__ == "__main__":
    sys.exit(main())
