"""The window's frame time, its stalls while a bot thinks, and its CPU use when idle.

A frame is timed from the start of its work to glFinish after the buffers are swapped, with no
wait for the screen. The baseline is an empty pyglet window of the same size that clears itself
and draws one full-screen sprite. Ours has 12 coins, one of them in hand and moving, with its
physics steps, landing arcs and finger. The two take turns in blocks, and medians are compared.
The stall is the longest frame of a game between two strong bots, in pyglet's own event loop.
Idle CPU is that of the whole process over ten seconds in that loop. It needs Xvfb.
"""

import argparse
import itertools
import math
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable

import pyglet

from sandbox.files.scenes import load_scene
from sandbox.model.options import REFEREES
from sandbox.model.table import Table
from sandbox.presenters.game_table import TablePhase
from sandbox.window.pyglet_workarounds import run_loop
from support.coins import scattered
from support.display import virtual_display
from support.driver import FRAME, Driver

_BLOCKS, _FRAMES = 5, 60
_MOST_RATIO, _MOST_STALL, _MOST_IDLE = 1.4, 0.050, 0.01


def _timed(window: "pyglet.window.BaseWindow", draw: Callable[[], object]) -> list[float]:
    times = []
    window.switch_to()
    for _ in range(_FRAMES):
        start = time.perf_counter()
        draw()
        window.flip()
        pyglet.gl.glFinish()
        times.append(time.perf_counter() - start)
    return times


def frame_times(size: tuple[int, int]) -> tuple[float, float]:
    """The median seconds of the baseline's frames and of ours."""
    with Driver(size) as driver:
        driver.app.go.play(load_scene(), seed=3)
        driver.settle()
        x, y = driver.screen.view.position.coins[0].centre
        driver.drag_on_table([(x, y), (x + 1, y)], let_go=False)
        picture = driver.screenshot()
        driver.window.set_vsync(False)
        frames = itertools.count()

        def ours() -> None:
            angle = 6 * FRAME * next(frames)  # not by the clock, or quick frames would show no move
            driver.move(driver.on_table((x + 2 * math.cos(angle), y + 2 * math.sin(angle))))
            driver.app.update(FRAME)
            driver.draw()

        bare = pyglet.window.Window(*size, vsync=False)
        pixels = pyglet.image.ImageData(*size, "RGBA", picture.convert("RGBA").tobytes())
        sprite = pyglet.sprite.Sprite(pixels)
        base, own = [], []
        for _ in range(_BLOCKS):
            bare.set_visible(True)
            base += _timed(bare, lambda: (bare.clear(), sprite.draw()))
            bare.set_visible(False)
            own += _timed(driver.window, ours)
        bare.close()
    return statistics.median(base), statistics.median(own)


def crowd_time(coins: int) -> float:
    """The median seconds of a frame of free play with so many coins, one of them held."""
    side = 60 * math.sqrt(coins)
    scene = scattered(coins, table=Table(side, 0.75 * side), referee=REFEREES["off"])
    with Driver((1280, 800)) as driver:
        driver.app.go.play(scene, seed=1)
        driver.screenshot()
        driver.drag_on_table([driver.screen.view.position.coins[0].centre], let_go=False)
        times = _timed(driver.window, lambda: (driver.frames(), driver.draw()))
    return statistics.median(times)


def _run_loop(until: Callable[[], bool], every: float) -> None:
    def check(_: float) -> None:
        if until():
            pyglet.app.exit()

    pyglet.clock.schedule_interval(check, every)
    run_loop()
    pyglet.clock.unschedule(check)


def stall_and_idle(turns: int, idle_seconds: float) -> tuple[float, float]:
    """The longest frame while bots play, and the share of a core used afterwards."""
    with Driver((1280, 800)) as driver:
        app, window = driver.app, driver.game_window
        app.go.play(load_scene(), ("strong", "strong"), seed=3)
        driver.screenshot()
        game, times, tick = driver.screen.source.game, [], window.tick

        def timed_tick(seconds: float) -> None:
            start, thinking = time.perf_counter(), driver.screen.source.phase is TablePhase.PLANNING
            app.invalidate()  # as if the pointer kept moving: every tick draws
            tick(seconds)
            if thinking:
                times.append(time.perf_counter() - start)

        pyglet.clock.unschedule(window.tick)
        pyglet.clock.schedule_interval(timed_tick, FRAME)
        _run_loop(lambda: game.over or len(game.turns) >= turns, 0.2)
        pyglet.clock.unschedule(timed_tick)
        app.go.play(load_scene(), seed=3)
        driver.settle()
        driver.screenshot()
        window.tick()
        window.on_expose()
        start = time.process_time()
        _run_loop(lambda: True, idle_seconds)
        return max(times), (time.process_time() - start) / idle_seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick, missed = parser.parse_args().quick, False
    with tempfile.TemporaryDirectory() as home, virtual_display():
        os.environ["COIN_CLUSTERS_HOME"] = home
        for size in [(1280, 800)] if quick else [(900, 600), (1280, 800), (1920, 1080)]:
            base, own = frame_times(size)
            missed |= own / base > _MOST_RATIO
            print(
                f"{size[0]} × {size[1]}: {own * 1e3:.1f} ms a frame beside {base * 1e3:.1f} ms, "
                f"{own / base:.2f} times (target {_MOST_RATIO:g})"
            )
        few, many = crowd_time(200), crowd_time(2_000)
        missed |= many / few > 10
        print(
            f"Free play: {few * 1e3:.1f} ms a frame with 200 coins and {many * 1e3:.1f} ms with "
            f"2,000, {many / few:.1f} times (target 10)"
        )
        stall, idle = stall_and_idle(3 if quick else 99, 5 if quick else 10)
    print(f"Longest frame while a bot thinks: {stall * 1e3:.0f} ms (target {_MOST_STALL * 1e3:g})")
    print(f"Idle: {idle:.2%} of a core (target {_MOST_IDLE:.0%})")
    return int(missed or stall > _MOST_STALL or idle > _MOST_IDLE)


if __name__ == "__main__":
    sys.exit(main())
