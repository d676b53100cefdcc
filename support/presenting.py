"""Drives a game's presenter with no display and no threads."""

from sandbox.files.language import Language
from sandbox.presenters.jobs import GameQueues, Job

SAY = Language("en")


class HeldJobs:
    """A `JobQueue` whose jobs wait for `settle`."""

    def __init__(self):
        self.waiting = []
        self.queues = GameQueues(self, self, self)

    def submit(self, work, done):
        self.waiting.append(job := Job(work, done))
        return job

    def settle(self, game):
        """Do the jobs and pass the time, until nothing more happens by itself."""
        for _ in range(2_000):
            while self.waiting:
                job = self.waiting.pop(0)
                job.run()
                job.deliver()
            game.table.update(0.05)
            game.tick()
            if not (self.waiting or game.table.moving):
                return
        raise AssertionError("the table never came to rest")
