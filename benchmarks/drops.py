"""How often a drag that is let go on a green mark plays that mark's move.

The tables are games of 12 or 24 coins, after 2 to 11 random moves. The pointer takes a coin up to
0.8 radii off centre, and goes straight through whatever is in the way, at 100 to 3,000 mm/s. Half
the time it lets go the moment that it arrives. It aims by what the window draws. Each try goes
through `LiveHand`, the physics and the cafe referee. The players are synthetic.

With --page, touches make the tries in Chromium at a phone's size, in whole games.
With --window, xdotool plays whole games by such drops in the real window.
"""

import os
import random
import sys
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

from sandbox.art.palette import MINT
from sandbox.files.scenes import load_scene
from sandbox.files.settings import Setup
from sandbox.game.game import Game
from sandbox.presenters.pointer import CLICK_ROOM
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import after_legal_move
from support import mouse
from support.desktop import camera_on
from support.drops import between_mark_and_coin, coin_on_its_place, draw_drop, on_a_mark
from support.games import anywhere_in

TARGET = 0.99
_TABLES = 100
_LONGEST_TURN = 60  # s
_PHONE_WIDTH, _PHONE_ROOM = 390, 32  # pixels; and mm from the outermost centres to the edges
_TAP_ROOM = 10  # pixels that a touch may wander, as on the page


@cache
def mid_game(seed):
    """A table and its legal moves."""
    rng = random.Random(seed)
    state = Game(Setup(coins=24 if seed % 3 == 0 else 12).scene(), seed).state
    for _ in range(2 + seed % 10):
        after = after_legal_move(state, anywhere_in(rng, rng.choice(legal_moves(state))))
        state = after if legal_moves(after) else state
    return state.position, legal_moves(state)


def window(position):
    """The zoom in pixels a mm, and how many pixels a click may wander."""
    return camera_on(position).scale, CLICK_ROOM


def phone(position):
    across = [coin.x for coin in position.coins]
    return _PHONE_WIDTH / (max(across) - min(across) + 2 * _PHONE_ROOM), _TAP_ROOM


def outcomes(aim, screen, tries):
    rng, counts = random.Random(f"{aim.__name__} {screen.__name__}"), Counter()
    while counts.total() < tries:
        position, moves = mid_game(rng.randrange(_TABLES))
        scale, room = screen(position)
        drop = draw_drop(aim, position, moves, scale, room, rng)
        player = mouse.Player(position, scale=scale, room=room)
        player.press(drop.start)
        way = [*mouse.reports([drop.start, drop.end], rng.uniform(100, 3000), rng, 0, scale)]
        player.follow([*way[:-1], *[drop.end] * rng.choice((1, 12))])
        player.release()
        counts[drop.outcome(player.verdict)] += 1
    return counts


def page_outcomes(device, url, tries):
    """The same on the page. It also checks that the page has drawn green where the touch ends."""
    from support.browser import open_table

    rng, counts, game = random.Random("page"), Counter(), None
    while counts.total() < tries:
        if game is None or game.over:
            open_table(device, url, "here", "here")
        device.await_turn()
        game, scale = device.game, device.table("table.camera.view.scale")
        drop = draw_drop(on_a_mark, game.position, game.moves, scale, _TAP_ROOM, rng)
        device.touches("Start", *device.pixels([drop.start]))
        device.until(lambda: device.table("table.showsLandings"))
        device.until(lambda end=drop.end: MINT in device.colours_round(end, 5))
        first, last = (complex(*pixel) for pixel in device.pixels([drop.start, drop.end]))
        for step in range(1, (steps := rng.choice((1, 3, 10))) + 1):
            pixel = first + (last - first) * step / steps
            device.touches("Move", (pixel.real, pixel.imag))
        device.let_go()
        played, deadline = len(game.turns), time.monotonic() + _LONGEST_TURN
        device.until(
            lambda n=played, end=deadline: device.turns_listed > n or time.monotonic() > end
        )
        game = device.game
        counts[drop.outcome(game.turns[played].verdict if game.turns[played:] else None)] += 1
    return counts


def _on_the_page(tries, folder):
    from support.browser import Device, chromium
    from support.serving import running_server

    with running_server(folder) as server, chromium() as browser:
        return page_outcomes(Device(browser), server.url, tries)


def _in_the_window(games, folder):
    from support.desktop import Desktop
    from support.display import virtual_display

    seen = []
    for seed in range(games):
        record = folder / f"game-{seed}.json"
        with virtual_display(), Desktop("play", "--seed", seed, "--record", record) as desktop:
            desktop.play_out(Game(load_scene(), seed), record, seen.append)
    return Counter(seen)


def _report(name, counts):
    """Print a line, and say whether it meets the target."""
    share = counts["meant"] / counts.total()
    others = "".join(f", {n} {what}" for what, n in counts.most_common() if what != "meant")
    print(f"{name}: {counts.total()} tries, {share:.1%} as meant{others}", flush=True)
    return share >= TARGET and not counts["foul"]


def main():
    share = 10 if "--quick" in sys.argv else 1
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COIN_CLUSTERS_HOME"] = folder
        if "--page" in sys.argv:
            return 0 if _report("page", _on_the_page(160 // share, Path(folder))) else 1
        if "--window" in sys.argv:
            return 0 if _report("window", _in_the_window(max(1, 3 // share), Path(folder))) else 1
    met = True
    for screen in (phone, window):
        for aim in (on_a_mark, between_mark_and_coin):
            name = f"{screen.__name__}, {aim.__name__}"
            met &= _report(name, outcomes(aim, screen, 1000 // share))
        counts = outcomes(coin_on_its_place, screen, 1000 // share)
        _report(f"{screen.__name__}, coin_on_its_place", counts)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
