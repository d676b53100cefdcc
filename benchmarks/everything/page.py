"""The rows for the page: the server and a guest on loopback, and then the page in Chromium."""

import json
import math
import random
from dataclasses import replace
from functools import partial

import psutil
from websockets.sync.client import connect

import sandbox
from benchmarks.everything import floors, inputs
from benchmarks.everything.rig import forget_pictures
from benchmarks.everything.rows import Rows, Trial
from sandbox.server import messages
from sandbox.server.store import StoredTable, holder_of, new_id, new_token
from support import serving
from support.browser import Device, join_table
from support.serving import Guest, http

ROWS = row = Rows("page")
ECHO = "a bare echo"
WEBP = f"{ECHO} and Pillow's WebP"
_MAY_MOVE = "() => document.querySelector('table-view')?.mayMove"


class Visit:
    """Notes what passes to and from the server, so that `echo` can pass as much again."""

    def __init__(self, rig):
        self._url, self._echo = rig.server.url, rig.echo
        self._requests, self._pictures, self._rounds, self._line = [], [], [], None

    def ask(self, path, body=None):
        body = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        answer = http.request("POST" if body else "GET", self._url + path, content=body)
        self._requests.append((body, len(answer.raise_for_status().content)))
        return answer

    def paint(self, *urls):
        """As the first guest of a server does."""
        forget_pictures()
        self._pictures += [self.ask(url).content for url in dict.fromkeys(urls)]

    def join(self, table, token=None):
        self._rounds.append([])
        return _NotedGuest(self._rounds, self._url, table, token)

    def start_here(self):
        """Leave out all that has passed, with the opening of the line."""
        self._requests, self._rounds[:] = [], [[]]
        self._line = self._connect()

    def _connect(self):
        return connect(f"ws://{self._echo}/", proxy=None, max_size=None, max_queue=None)

    def echo(self):
        for body, size in self._requests:
            http.post(f"http://{self._echo}/{size}", content=body)
        for picture in self._pictures:
            floors.encode_again(picture)
        if self._rounds:
            with self._line or self._connect() as line:
                for sizes in filter(None, self._rounds):
                    line.send(json.dumps(sizes))
                    for _ in sizes:
                        line.recv()


class _NotedGuest(Guest):
    def __init__(self, rounds, *arguments):
        self._rounds = rounds
        super().__init__(*arguments, max_size=None)

    def send_raw(self, message):
        self._rounds.append([])
        super().send_raw(message)

    def read(self, timeout=serving.PATIENCE):
        text = self.socket.recv(timeout)
        self._rounds[-1].append(len(text))
        return self.take(text)


def _stored(rig, record):
    """A table on the server's disk, at which one token holds both seats."""
    table, token = new_id(), new_token()
    rig.server.lobby.store.save(table, StoredTable(record, (holder_of(token),) * 2))
    return table, token


def _between_people(rig, game):
    return _stored(rig, replace(game.record(), players=inputs.PLAYERS, bots=()))


def _unfinished(rig, coins, seed, turns):
    return _between_people(rig, sandbox.Game.from_record(inputs.record(coins, seed), turns))


@row("the catalogue", 1, "request", ECHO, grows=False)
def _(rig, size, seed):
    visit = Visit(rig)
    return Trial(lambda: visit.ask("api/catalogue"), visit.echo)


@row("coming back to a game", 12, "coins", ECHO)
def _(rig, coins, seed):
    visit, table = Visit(rig), _unfinished(rig, coins, seed, coins)
    return Trial(lambda: visit.join(*table).close(), visit.echo)


@row("a table's pictures", 12, "coins", WEBP)
def _(rig, coins, seed):
    visit = Visit(rig)
    with Guest(rig.server.url, *_unfinished(rig, coins, seed, 0)) as guest:
        faces = (url for coin in guest.stage.coins for url in (coin.heads, coin.tails, coin.shadow))
        return Trial(partial(visit.paint, guest.stage.ground, *faces), visit.echo)


def _circling(visit, guest, radius, **press):
    count, game = 10, guest.game()
    x, y = game.position.coin(game.moves[0].coin).centre
    guest.press((x, y), **press)
    guest.sync()
    visit.start_here()

    def work():
        with guest:
            for n in range(count):
                guest.frames.clear()
                guest.move((x + radius * math.cos(n), y + radius * math.sin(n)))
                guest.until(lambda: guest.frames)

    return Trial(work, visit.echo, count)


@row("a pointer to its frame", 12, "coins", ECHO)
def _(rig, coins, seed):
    visit = Visit(rig)
    return _circling(visit, visit.join(*_unfinished(rig, coins, seed, 0)), 2)


@row("aiming a flick", 12, "coins", ECHO)
def _(rig, coins, seed):
    visit, game = Visit(rig), sandbox.Game(inputs.set_out(coins, seed, moves_by="flick"))
    return _circling(visit, visit.join(*_between_people(rig, game)), 30, flick=True)


@row("a move, played and saved", 12, "coins", ECHO)
def _(rig, coins, seed):
    visit = Visit(rig)
    guest = visit.join(*_unfinished(rig, coins, seed, coins // 2))
    guest.await_turn()
    visit.start_here()
    return Trial(lambda: (guest.play(), guest.close()), visit.echo)


@row("Your games", 10, "games", ECHO)
def _(rig, games, seed):
    visit, record = Visit(rig), inputs.record(12, seed)
    known = [dict(zip(("table", "token"), _stored(rig, record), strict=True)) for _ in range(games)]
    batches = [{"tables": known[first : first + 50]} for first in range(0, games, 50)]
    return Trial(lambda: [visit.ask("api/games", batch) for batch in batches], visit.echo)


@row("the puzzles, with pictures", 1, "gallery", WEBP, grows=False)
def _(rig, size, seed):
    visit = Visit(rig)
    listed = partial(visit.ask, "api/galleries/puzzles", {"solved": []})
    return Trial(lambda: visit.paint(*listed().json()["pictures"]), visit.echo)


@row("a lesson, opened and played", 1, "table", ECHO, grows=False)
def _(rig, size, seed):
    visit, name = Visit(rig), inputs.lesson(seed)

    def work():
        with visit.join(name) as guest:
            guest.play()

    return Trial(work, visit.echo)


@row("opening a puzzle", 1, "table", ECHO, grows=False)
def _(rig, size, seed):
    visit = Visit(rig)
    return Trial(lambda: visit.join(f"puzzles/{1 + seed % 12:02}").close(), visit.echo)


@row("a shot on the free table", 300, "mm/s", ECHO)
def _(rig, speed, seed):
    visit = Visit(rig)
    guest = visit.join(None)
    for key, value in {"experiment": "shots", "speed": speed, "direction": seed % 180}.items():
        assert guest.ask(messages.SetField, key=key, value=value) is None
    visit.start_here()

    def work():
        with guest:
            assert guest.ask(messages.FreeCommand, command="shoot") is None
            guest.settle()

    return Trial(work, visit.echo)


@row("laying a patch", 2, "patches", WEBP)
def _(rig, patches, seed):
    """The last of that many, with the ground that then shows."""
    visit, rng = Visit(rig), random.Random(seed)
    guest = visit.join(None)

    def lay():
        place = {"x": rng.uniform(-150, 150), "y": rng.uniform(-100, 100), "diameter": 90}
        surface = {"surface": "beer-mat", "friction": 0.5, "static_friction": 0.6}
        assert guest.ask(messages.LayPatch, **place, **surface) is None
        return guest.stage.ground

    for _ in range(patches - 1):
        lay()
    visit.ask(guest.stage.ground)
    visit.start_here()
    return Trial(lambda: (visit.paint(lay()), guest.close()), visit.echo)


@row("the workshop, with an example", 1, "rule", ECHO, grows=False)
def _(rig, size, seed):
    visit, rule = Visit(rig), inputs.rule_key(seed)
    paths = f"api/workshop?rule={rule}", f"api/workshop/example?rule={rule}"
    return Trial(lambda: list(map(visit.ask, paths)), visit.echo)


@row("a photo", 2, "megapixels", f"{ECHO} and decoding it")
def _(rig, megapixels, seed):
    visit, path = Visit(rig), inputs.photo_file(rig.folder, megapixels, seed)
    return Trial(
        lambda: visit.ask(visit.ask("api/photos", path.read_bytes()).json()["picture"]),
        lambda: (visit.echo(), floors.decode_photo(path)),
    )


@row("a film, with its replay", 1, "slides", f"{ECHO} and decoding it")
def _(rig, slides, seed):
    visit, path = Visit(rig), inputs.film_file(rig.folder, slides)

    def work():
        film = visit.ask("api/films", path.read_bytes()).json()["film"]
        found = visit.ask(f"api/films/{film}", {"coin": inputs.COIN}).json()["result"]
        visit.ask(found["slides"][0]["clip"])

    return Trial(work, lambda: (visit.echo(), floors.decode_film(path)))


def _browser_seconds():
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))


@row("a first lesson in the browser", 1, "visit", "a page with a canvas", grows=False)
def _(rig, size, seed):
    """The browser's own time, with nothing in its cache, until a coin may be moved."""
    device, bare = (Device(rig.browser, device_scale_factor=2) for _ in range(2))

    def work():
        device.page.goto(f"{rig.server.url}#{inputs.lesson(seed).replace('/', '=')}")
        device.page.wait_for_function(_MAY_MOVE, polling=100)
        device.page.wait_for_load_state("networkidle")

    def floor():
        bare.page.goto("data:text/html,<canvas width=780 height=780></canvas>")
        bare.page.evaluate(
            "document.querySelector('canvas').getContext('2d').fillRect(0,0,1e4,1e4)"
        )
        bare.page.wait_for_load_state("networkidle")

    return Trial(work, floor, clock=_browser_seconds)


_ANIMATE = """async () => { const table = document.querySelector("table-view");
  const pen = table.canvas.getContext("2d");
  for (let n = 0; n < 60; n++) { %s; await new Promise(requestAnimationFrame); } }"""
_FILL = "pen.fillStyle = `rgb(${n} 0 0)`; pen.fillRect(0, 0, 1e4, 1e4)"


@row("a frame in the browser", 12, "coins", "filling the canvas")
def _(rig, coins, seed):
    device = Device(rig.browser, device_scale_factor=2)
    join_table(device, rig.server.url, *_unfinished(rig, coins, seed, 0))
    device.page.wait_for_load_state("networkidle")

    def floor():
        device.page.evaluate(_ANIMATE % _FILL)
        device.page.goto("about:blank")  # closing it would take its process off the clock

    return Trial(
        lambda: device.page.evaluate(_ANIMATE % "table.redraw()"), floor, 60, _browser_seconds
    )
