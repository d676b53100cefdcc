"""Synthetic films of a coin that is pushed and slides to rest, with a known friction."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from sandbox.measure.calibration import measure_files
from sandbox.measure.fitting.calibrate import combined, fit_each
from sandbox.measure.track import Track, TrackFile
from sandbox.measure.tracks.reading import read_track_file
from sandbox.model.tolerances import GRAVITY

PUSHES = ("flick", "shove", "smooth", "carry")
NOISE = 0.5  # mm
USUAL, SHORT = (150.0, 400.0), (50.0, 150.0)  # mm


@dataclass(frozen=True)
class Shot:
    """A slide that is let go at time 0 from distance 0, after a push of `push_seconds`."""

    friction: float
    speed: float
    push: str = "shove"
    push_seconds: float = 0.12

    @property
    def seconds(self) -> float:
        return self.speed / (self.friction * GRAVITY)

    def distances(self, times: np.ndarray) -> np.ndarray:
        sliding = np.clip(times, 0, self.seconds)
        slid = self.speed * sliding - self.friction * GRAVITY * sliding**2 / 2
        if self.push == "flick":
            return slid
        # The share of the push that is still to come, and the way that it has still to go.
        left = np.clip(-times / self.push_seconds, 0, 1)
        ahead = {
            "shove": left - left**2 / 2,
            "smooth": (left + np.sin(np.pi * left) / np.pi) / 2,
            "carry": left - np.maximum(left - 0.5, 0) ** 2,
        }[self.push]
        return slid - self.speed * self.push_seconds * ahead


def random_shot(rng: np.random.Generator, lengths=USUAL, friction: float | None = None) -> Shot:
    friction = friction or rng.uniform(0.1, 0.5)
    speed = math.sqrt(2 * friction * GRAVITY * rng.uniform(*lengths))
    return Shot(friction, speed, str(rng.choice(PUSHES)), rng.uniform(0.05, 0.25))


def film(shot: Shot, fps: float, rng: np.random.Generator, noise=NOISE, span=None):
    """The track, and its times from the release. `span` is the time filmed, from the release."""
    first, last = span or (-shot.push_seconds - 0.3, shot.seconds + 0.4)
    times = np.arange(first + rng.uniform(0, 1 / fps), last, 1 / fps)
    angle = rng.uniform(0, math.tau)
    points = np.outer(shot.distances(times), [math.cos(angle), math.sin(angle)])
    points += rng.uniform(-200, 200, 2) + rng.normal(0, noise, points.shape)
    return Track(np.round(times - times[0], 3), points), times


def fit(*tracks: Track):
    return calibrate_tracks([TrackFile("film", len(track.times), (track,)) for track in tracks])


def calibrate_files(paths, **units):
    """The fit to these track files, as the command makes it."""
    return measure_files(paths, partial(read_track_file, **units)).fit


def calibrate_tracks(files, slowed=None):
    return combined(*fit_each(files, slowed))
