"""A simulated mouse: it reports 60 times a second, on whole pixels, and its hand trembles."""

import random

import numpy as np

from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.options import Conditions, Rules
from sandbox.model.scene import Scene
from sandbox.model.tolerances import STEP
from sandbox.physics.finger import shove_scale_for
from sandbox.physics.live import MAX_STEPS, LiveSlide
from sandbox.presenters.live_hand import LiveHand
from sandbox.presenters.pointer import CLICK_ROOM, Touch

PIXELS_PER_MM = 2.3
FRAME = 1 / 60
STEPS_PER_FRAME = round(FRAME / STEP)


def reports(way, speed, rng, pause=0.0, pixels_per_mm=PIXELS_PER_MM):
    """The place reported in each frame, along `way` at `speed` and for `pause` seconds more."""
    way = np.array(way, dtype=float)
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(way, axis=0), axis=1)))
    for mark in np.arange(1, (along[-1] / speed + pause) / FRAME + 1) * speed * FRAME:
        meant = (np.interp(mark, along, axis) for axis in way.T)
        pixels = (round(place * pixels_per_mm) + rng.randint(-1, 1) for place in meant)
        yield tuple(pixel / pixels_per_mm for pixel in pixels)


def play(position, coin, way, speed, rng, *, pause=0.0, pixels_per_mm=PIXELS_PER_MM):
    """Press at the first point of `way`, go along it at `speed`, wait `pause` seconds and let go.

    With a `coin` it drags, and with None it pushes. Returns the LiveSlide, settled.
    """
    live = LiveSlide(position)
    live.press(way[0], coin=coin, shove_scale=shove_scale_for(pixels_per_mm))
    for place in reports(way, speed, rng, pause, pixels_per_mm):
        live.step(STEPS_PER_FRAME)
        live.move(place)
    live.release()
    live.step(MAX_STEPS)
    assert live.settled
    return live


class Player:
    """The least front end of a `LiveHand`: two people at a table, and no display.

    `stirred` is the furthest that a slide has moved any coin but its own, turn or no turn, and
    `replays` counts the drags that the hand played again.
    """

    def __init__(
        self, position, rules=None, *, real_hand=False, scale=PIXELS_PER_MM, room=CLICK_ROOM
    ):
        scene = Scene(position.coins, table=position.table, rules=rules or Rules())
        conditions = Conditions(real_hand=real_hand)
        self.match = Match(scene, [Seat.person()] * 2, first=0, conditions=conditions)
        self.game, self.hand = self.match.game, LiveHand(self.match, self._take)
        self.pointer, self.scale, self.room = self.hand.pointer, scale, room
        self.time = self.stirred = 0.0
        self.replays = 0

    def _take(self, result):
        if result.action:
            self.replays += result.shown != self.game.position
            self.match.play(result.action)

    @property
    def verdict(self):
        return self.game.turns[-1].verdict if self.game.turns else None

    def press(self, place, *, after=1.0, flick=False):
        self.time += after
        self.pointer.press(
            Touch(place, scale=self.scale, time=self.time, flick=flick, room=self.room)
        )

    def click(self, place, *, after=1.0):
        self.press(place, after=after)
        self.pointer.advance(4 * FRAME)
        self.release()

    def follow(self, places, burst=1):
        """`burst` reports arrive together, as over a slow network."""
        for number, place in enumerate(places):
            if number % burst == 0:
                self._advance(burst * FRAME)
            self.time += FRAME
            self.pointer.move(place, self.time)

    def release(self):
        self.pointer.release(self.time)
        while self.pointer.run:
            self._advance(FRAME)

    def _advance(self, seconds):
        run = self.pointer.run
        self.pointer.advance(seconds)
        if run and run.mover:
            shifts = run.slide.states()[:, :2] - [coin.centre for coin in run.before.coins]
            strays = np.delete(np.hypot(*shifts.T), run.before.index(run.mover))
            self.stirred = max(self.stirred, float(strays.max()))

    def drag(self, way, speed=300, *, rng=None, pause=0.1, burst=1):
        self.press(way[0])
        self.follow(reports(way, speed, rng or random.Random(0), pause, self.scale), burst)
        self.release()
