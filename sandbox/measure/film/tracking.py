"""Tracking a coin back in time from where it came to rest.

Its exact place in each frame is found by matching its look at rest, blurred by its motion.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sandbox.measure.film.frames import AlignedFrames, StabilisedFrame
from sandbox.measure.film.outlines import RimOutline
from sandbox.measure.pixels import Levels, Pixels, hue_first, inverse, lengths, mapped, sampled
from sandbox.measure.track import Mask
from sandbox.model.trace import Floats

_GRAIN = 4.0  # levels
_MOST_COMPANY = 0.07  # of the ring around a coin
_SAMPLES = 11  # to a radius, on the table
_MOST_MISFIT = 0.55  # of what the coin changes in the picture
_NEIGHBOUR = 1.3  # radii: another coin and its shadow

_CLEAR = 1.7  # radii: a coin and its shadow lie within this
_LEAST_RESPONSE = 0.22  # of the resting coin's
_CALM, _CALM_FRAMES = 0.3, 3  # the search for bare table ends this long after one so calm
_SIZES = (3.0, 4.0, 5.0, 6.3, 8.0)  # fifths of its radius at rest: perspective changes its size
_REST_FRAMES = 8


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
        if left.mean() > _MOST_MISFIT * shown + _GRAIN or np.abs(step[:2]).max() > 0.3:
            return None
        # A finger on the coin or behind it shows where the table should.
        beside = (face[near] < 0.02) & (left > max(0.8 * shown, 6 * np.median(left), 5 * _GRAIN))
        if beside.sum() > _MOST_COMPANY * (face[near] < 0.02).sum():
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


class CoinTracker:
    """`frames` end with the one in which the coin rests, at `outline`."""

    def __init__(self, frames: Sequence[StabilisedFrame], outline: RimOutline) -> None:
        self.film, self._outline = AlignedFrames(frames), outline
        self._frames, self._rest, self._picture = self.film.frames, frames[-1], self.film.picture
        self._table = self._bare_table()

    def _bare_table(self) -> Pixels | None:
        """The last frame, with the coin's place taken from the latest one in which it was bare."""
        outline = self._outline
        grid = outline.centre + sample_grid(_CLEAR, 8) @ outline.axes.T
        inside, around = (
            (lengths(sample_grid(_CLEAR, 8)) < 1),
            (lengths(sample_grid(_CLEAR, 8)) > 1.4),
        )
        resting = later = sampled(self._picture, grid)
        table = np.median(resting[around], axis=0)
        grain = lengths(resting[around] - table).mean()
        least = 0.5 * lengths(resting[inside] - table).mean()
        best, calmest, since = None, math.inf, 0
        for frame in self._frames[-2::-1]:
            seen = self.film.sampled(frame, grid)
            changes = lengths(seen - resting)
            gone = changes[inside].mean()
            # Nothing stirs, the table around is as at the end, and the place looks like it.
            unrest = lengths(seen - later).mean() + changes[around].mean()
            unrest += max(lengths(seen[inside] - table).mean() - 1.5 * grain, 0)
            later, since = seen, since + 1
            if gone > least and unrest / gone < 0.9 * calmest:
                best, calmest, since = frame, unrest / gone, 0
            if calmest < _CALM and since > _CALM_FRAMES:
                break
        if best is None:
            return None
        place = np.zeros(self._picture.shape[:2], np.uint8)
        reach = _CLEAR * np.linalg.norm(outline.axes, 2)
        cv2.circle(place, np.rint(outline.centre).astype(int).tolist(), round(reach), 1, cv2.FILLED)
        earlier = best.seen_from(self._rest, self._picture)
        return np.asarray(cv2.copyTo(earlier, place, self._picture.copy()), np.uint8)

    def _response(self, frame: StabilisedFrame, grid: Floats) -> Floats:
        """How much each point of a grid, five to a radius, looks like a coin's middle."""
        assert self._table is not None
        seen, table = self.film.sampled(frame, grid), sampled(self._table, grid)
        change = lengths(seen * np.median((table[::3, ::3] + 1) / (seen[::3, ::3] + 1)) - table)
        return roundness(change, 5)

    def rough_path(self) -> list[TrackPoint]:
        """From the rest backwards, for as long as it is seen to go ever faster one way."""
        radius, end = self._outline.radius, self._outline.centre
        path = [TrackPoint(self._rest, end)]
        if self._table is None:
            return path
        level = self._response(self._rest, end + sample_grid(2, 10) * radius).max()
        velocity, fastest, missed = np.zeros(2), 0.0, 0
        for frame in self._frames[-2::-1]:
            last = path[-1]
            elapsed = last.frame.time - frame.time
            step = velocity * elapsed
            # Friction of 1 on a small coin gains this many radii between frames.
            doubt = 0.6 + min(1200 * elapsed**2, 3) + 0.25 * math.hypot(*step) / radius
            count = math.ceil(5 * (doubt + 1.6))
            offsets = sample_grid(count / 5, count)
            grid = last.place + step + offsets * radius
            response = self._response(frame, grid) * (lengths(offsets) <= doubt)
            top = np.maximum(response - 0.7 * response.max(), 0)
            if not response.max() > _LEAST_RESPONSE * level:
                if (missed := missed + 1) > 1:
                    break
                continue
            place = np.tensordot(top, grid) / top.sum()
            move = place - last.place
            if math.dist(last.place, end) > radius:
                way = (last.place - end) / math.dist(last.place, end)
                aside = abs(move[0] * way[1] - move[1] * way[0])
                slower = move @ way < 0.7 * fastest * elapsed - 0.25 * radius
                if slower or aside > 0.25 * radius + 0.12 * move @ way:
                    if (missed := missed + 1) > 1 or (slower and move @ way > 0.1 * radius):
                        break
                    continue
            velocity, missed = move / elapsed, 0
            if len(path) > 1:
                span = path[-2].frame.time - frame.time
                fastest = max(fastest, math.dist(place, path[-2].place) / span)
            path.append(TrackPoint(frame, place))
        return path

    def held(self) -> bool:
        """Whether something came with the coin and is still beside it, as a hand would be."""
        if self._table is None:
            return False
        offsets = sample_grid(_CLEAR, 12)
        grid = self._outline.centre + offsets @ self._outline.axes.T
        now, before = sampled(self._picture, grid), sampled(self._table, grid)
        around = (lengths(offsets) > 1.4) & (lengths(offsets) < _CLEAR)
        change, table = lengths(now - before), np.median(now[around], axis=0)
        least = max(0.5 * change[lengths(offsets) < 1].mean(), 4 * np.median(change[around]))
        came = (change > least) & (lengths(now - table) > lengths(before - table))
        return bool(came[around].mean() > _MOST_COMPANY)

    def likely_places(
        self, frame: StabilisedFrame, start: Floats, end: Floats
    ) -> list[tuple[Floats, float]]:
        """Centres and radii of what may be the coin, near a line in `frame`, from its `start` on.

        No coin passes through another, so the first that is there is the one that slid.
        """
        outline = self._outline
        pitch = outline.radius / 5
        way = (end - start) / math.dist(start, end)
        along = np.arange(-10, math.dist(start, end) / pitch + 11)[:, None] * way
        across = np.arange(-16, 17)[:, None, None] * np.array([-way[1], way[0]])
        grid = start + (along + across) * pitch
        seen = self.film.sampled(frame, grid)
        coin = sampled(self._picture, outline.centre + sample_grid(0.65, 4) @ outline.axes.T)
        colour, table = coin.mean(axis=(0, 1)), np.median(seen, axis=(0, 1))
        # A hand stands out too, but has another hue. Glint changes only the coin's brightness.
        hue = colour / math.hypot(*colour + 1e-3)
        unlike = lengths(seen - (seen @ hue)[..., None] * hue)
        unlike = np.asarray(cv2.blur(unlike, (5, 5)), float) / (
            0.25 * math.dist(colour, table) + 12
        )
        metric = hue_first(table)
        contrast = float(lengths((coin - table) @ metric).mean())
        # The bare table has the same grain, but a hand may be in it.
        bare = table if self._table is None else sampled(self._table, grid)
        changes = [lengths((seen - each) @ metric) for each in (table, bare)]
        stands_out = np.minimum(np.minimum(changes[0], changes[1]), contrast)
        scores = np.array([roundness(stands_out, radius) for radius in _SIZES]) / (1 + unlike)
        scores[:, :10] = scores[:, -10:] = scores[..., :8] = scores[..., -8:] = 0
        places = []
        least = max(_LEAST_RESPONSE / 3 * contrast, 0.4 * scores.max())
        for _ in range(3):
            size, row, column = np.unravel_index(scores.argmax(), scores.shape)
            if scores.max() < least:
                break
            places.append((grid[row, column], _SIZES[size] * pitch))
            scores[:, :, max(column - 6, 0) : column + 7] = 0
        return sorted(places, key=lambda place: math.dist(place[0], start))

    def lay_still(self, frame: StabilisedFrame, outline: RimOutline) -> bool:
        """Whether what `frame` shows here was not moving, and has gone by the last frame."""
        ring = sample_grid(1.1, 6)
        grid = outline.centre + ring @ outline.axes.T
        seen = self.film.sampled(frame, grid)
        gone = lengths(seen - sampled(self._picture, grid)).mean()
        beside = min(self._frames, key=lambda other: abs(other.time - frame.time) or math.inf)
        earlier = self._frames[max(self._frames.index(frame) - 1, 0)]
        other = beside if earlier is frame else earlier
        return bool(
            np.median(lengths(seen - self.film.sampled(other, grid))) < 0.35 * gone and gone > 10
        )

    def exact_path(
        self, rough: Sequence[TrackPoint], end: Floats, to_table: Floats, radius: float
    ) -> list[TrackPoint]:
        """Each place again, by matching the resting coin's look, blurred by its motion.

        `to_table` takes out the perspective, and `radius` is in mm. Frames that do not show
        the coin plainly, as when a finger is on it, are left out.
        """
        assert self._table is not None
        places = mapped(to_table, np.array([end, *(each.place for each in rough[1:])]))
        way = (places[-1] - places[0]) / math.dist(places[-1], places[0])
        steps = lengths(np.gradient(places, axis=0))
        rest = TrackPoint(self._rest, end)
        matcher = Matcher(self.film, self._table, rest, to_table, radius, way, steps.max())
        # A few frames of the rest are enough.
        first = max(int(np.argmax(lengths(places - places[0]) > radius / 4)) - _REST_FRAMES, 0)
        points = list(zip([rest, *rough[1:]], steps, strict=True))[first:]
        return [found for point, step in points if (found := matcher.exact(point, step))]


def roundness(values: Floats, radius: float) -> Floats:
    """The mean over a disc about each point, less that over the ring around it."""
    reach = round(1.6 * radius)
    distances = lengths(sample_grid(reach, reach))
    disc, ring = distances <= radius, (distances > 1.15 * radius) & (distances <= reach)
    kernel = disc / disc.sum() - ring / ring.sum()
    return np.asarray(cv2.filter2D(values, -1, kernel, borderType=cv2.BORDER_REPLICATE))


def sample_grid(reach: float, count: int) -> Floats:
    """A grid of points (x, y) out to `reach` each way, `count` steps from the middle."""
    steps = np.linspace(-reach, reach, 2 * count + 1)
    return np.stack(np.meshgrid(steps, steps), axis=-1)
