"""A moving coin's exact place, by matching its look at rest, blurred by its motion."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sandbox.measure.film.stabilising import AlignedFrames, StabilisedFrame
from sandbox.measure.pixels import Levels, Pixels, inverse, lengths, mapped, sampled
from sandbox.model.trace import Floats
from sandbox.model.track import Mask

GRAIN = 4.0  # levels
MOST_COMPANY = 0.07  # of the ring around a coin
_SAMPLES = 11  # to a radius, on the table
_MOST_MISFIT = 0.55  # of what the coin changes in the picture
_NEIGHBOUR = 1.3  # radii: another coin and its shadow


@dataclass(frozen=True, slots=True, eq=False)
class TrackPoint:
    frame: StabilisedFrame
    place: Floats


class Matcher:
    """For a coin that lies at `rest` in one frame, and moves along the unit vector `way`.

    `table` is the picture without the coin. `to_table` takes out the perspective, and `radius`
    and the `longest` step between frames are in mm. Places are in the aligned frames' pixels.
    """

    def __init__(
        self,
        film: AlignedFrames,
        table: Pixels,
        rest: TrackPoint,
        to_table: Floats,
        radius: float,
        way: Floats,
        longest: float,
    ) -> None:
        self._film, self._table, self._radius = film, table, radius
        self._to_table, self._to_pixels = to_table, inverse(to_table)
        self._axes = np.array([way, [-way[1], way[0]]]) * radius / _SAMPLES
        wide = round(1.5 * _SAMPLES)
        long = wide + min(math.ceil(0.6 * longest * _SAMPLES / radius), 4 * _SAMPLES) + 3
        offsets = np.stack(
            np.meshgrid(np.arange(-long, long + 1.0), np.arange(-wide, wide + 1.0)), -1
        )
        self._around = offsets @ self._axes
        grid = mapped(self._to_pixels, mapped(to_table, rest.place) + self._around)
        self._template = _Template(film.sampled(rest.frame, grid), sampled(table, grid), offsets)
        self._exposure = 0.5

    def exact(
        self, rough: TrackPoint, step: float, neighbour: Sequence[Floats] = ()
    ) -> TrackPoint | None:
        """None if the frame does not show the coin plainly, as when a finger is on it.

        It moves `step` mm in a frame. Another coin covers the places `neighbour`, in mm.
        """
        place, step = mapped(self._to_table, rough.place), step * _SAMPLES / self._radius
        grid = mapped(self._to_pixels, place + self._around)
        clear = np.ones(grid.shape[:2], bool)
        for other in neighbour:
            clear &= lengths(place + self._around - other) > _NEIGHBOUR * self._radius
        seen, table = self._film.sampled(rough.frame, grid), sampled(self._table, grid)
        if not (match := self._template.match(seen, table, self._exposure * step, clear)):
            return None
        shift, blur = match
        if step > _SAMPLES / 2:
            self._exposure = min(blur / step, 1)
        return TrackPoint(rough.frame, mapped(self._to_pixels, place + shift @ self._axes))


class _Template:
    """A coin as two layers: its own colours, and the share of the table's light that it lets by."""

    def __init__(self, resting: Levels, table: Levels, offsets: Floats) -> None:
        distances = lengths(offsets)
        cover = np.clip(_SAMPLES + 1.2 - distances, 0, 1)
        shade = np.clip((resting.sum(axis=2) + 3) / (table.sum(axis=2) + 3), 0, 1.05)
        shade = 1 + (shade - 1) * np.clip((1.5 * _SAMPLES - distances) / 2, 0, 1)
        # The rim's own pixels are part table, so the face that glints is kept apart from them.
        face = np.clip(_SAMPLES + 0.5 - distances, 0, 1)
        clear = (1 - face) * np.where(cover > 0, np.minimum(shade, 1), shade)
        own = (resting - clear[..., None] * table) * cover[..., None]
        self._layers = np.dstack([own, 1 - clear]).astype(np.float32)
        self._face = face.astype(np.float32)

    def match(
        self, seen: Levels, table: Levels, blur: float, clear: Mask
    ) -> tuple[Floats, float] | None:
        """The coin's shift from the middle of `seen` and the length of its blur, in samples.

        Only the `clear` samples count.
        """
        shift, weights = np.zeros(2), np.ones(seen.shape[:2], np.float32)
        for _ in range(5):
            along, across = _box(shift[0], blur), _box(shift[1], 0)
            moved = self._moved(self._layers, along, across)
            face = self._moved(self._face, along, across)
            model = _over(moved, table)
            wider = _over(self._moved(self._layers, _box(shift[0], blur + 1), across), table)
            slopes = [-_over(np.gradient(moved, axis=axis), table) for axis in (1, 0)]
            tints = [face[..., None] * channel for channel in np.eye(3, dtype=np.float32)]
            near = (cv2.dilate(face, np.ones((7, 7), np.uint8)) > 0.02) & clear
            if near.sum() < 2 * _SAMPLES**2:
                return None
            terms = np.stack(
                [each[near].ravel() for each in (*slopes, wider - model, table, *tints)], 1
            )
            misses = (seen - table - model)[near].ravel()
            weighted = terms * np.repeat(weights[near], 3)[:, None]
            step = np.linalg.solve(weighted.T @ terms + np.eye(7), weighted.T @ misses)
            left = lengths((misses - terms @ step).reshape(-1, 3))
            weights[near] = 1 / (1 + (left / (3 * np.median(left) + 2)) ** 2)
            shift += np.clip(step[:2], -3, 3)
            blur = float(np.clip(blur + np.clip(step[2], -6, 6), 0, 8 * _SAMPLES))
            if np.abs(step[:2]).max() < 0.12 and abs(step[2]) < 2:
                break
        shown = lengths((seen - table)[near]).mean()
        if left.mean() > _MOST_MISFIT * shown + GRAIN or np.abs(step[:2]).max() > 0.3:
            return None
        # A finger on the coin or behind it shows where the table should.
        beside = (face[near] < 0.02) & (left > max(0.8 * shown, 6 * np.median(left), 5 * GRAIN))
        if beside.sum() > MOST_COMPANY * (face[near] < 0.02).sum():
            return None
        return shift, blur

    @staticmethod
    def _moved(layers: Levels, along: Floats, across: Floats) -> Levels:
        return np.asarray(
            cv2.sepFilter2D(layers, -1, along, across, borderType=cv2.BORDER_CONSTANT), np.float32
        )


def _over(layers: Levels, table: Levels) -> Levels:
    """What the layers add to the table."""
    return layers[..., :3] - layers[..., 3:] * table


def _box(shift: float, blur: float) -> Floats:
    """A filter that moves a picture by `shift` and smears it over `blur` samples."""
    half = (blur + 1) / 2
    reach = math.ceil(abs(shift) + half)
    weights = np.clip(half + 0.5 - np.abs(np.arange(-reach, reach + 1) + shift), 0, 1)
    return np.asarray(weights / weights.sum())
