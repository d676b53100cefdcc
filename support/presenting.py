"""Drives a presenter with no display and no threads."""

import itertools
import math

from sandbox.files.language import Language
from sandbox.presenters.jobs import GameQueues, Job
from sandbox.presenters.pointer import FRAME, Touch

SAY = Language("en")
SCALE = 2.0  # pixels a mm
_clock = itertools.count()  # presses a second apart make no double click


class HeldJobs:
    """A `JobQueue` whose jobs wait for `run` or `settle`."""

    def __init__(self):
        self.waiting = []
        self.queues = GameQueues(self, self)

    def submit(self, work, done):
        self.waiting.append(job := Job(work, done))
        return job

    def run(self, count=math.inf):
        while self.waiting and count:
            job, count = self.waiting.pop(0), count - 1
            job.run()
            job.deliver()

    def settle(self, game):
        """Do the jobs and pass the time, until nothing more happens by itself."""
        for _ in range(2_000):
            self.run()
            game.table.update(0.05)
            game.tick()
            if not (self.waiting or game.table.moving):
                return
        raise AssertionError("the table never came to rest")


def settle(table):
    for _ in range(10_000):
        if not table.moving:
            return
        table.update(FRAME)
    raise AssertionError("the table never came to rest")


def drag(table, start, *places, flick=False, let_go=True):
    table.press(Touch(start, scale=SCALE, time=next(_clock), flick=flick))
    for place in places:
        table.move(place)
    if let_go:
        table.release()
        settle(table)


def pull(table, coin_id, pixels, *, let_go=True):
    """Flick a coin to the right."""
    x, y = table.position.coin(coin_id).centre
    drag(table, (x, y), (x - pixels / SCALE, y), flick=True, let_go=let_go)
