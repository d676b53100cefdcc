"""A recorded game as an animated GIF, with no display.

It is written frame by frame, since Pillow's own writer would keep every frame in memory.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from PIL import GifImagePlugin, Image, ImageChops

from sandbox.art.coins import coin_image, look_of
from sandbox.art.finger import FINEST_FINGER, finger_image
from sandbox.art.level import paint_level
from sandbox.art.marks import caption_height, draw_caption
from sandbox.art.palette import CREAM, PANEL, PLAYERS, Colour, mix
from sandbox.art.picture import paint_coins
from sandbox.art.poses import Pose, finger_at, still_poses, turn_duration, turn_poses
from sandbox.art.tables import backdrop
from sandbox.art.view import Size, View
from sandbox.game.tracing import motion_of
from sandbox.model.coin import Face, Point
from sandbox.model.position import Position
from sandbox.model.record import Record
from sandbox.model.table import Table

_FRAME_MS, _PAUSE_MS, _OPENING_MS, _ENDING_MS = 40, 400, 900, 2500
_MOST_FRAMES = 900  # a longer game is shown faster
_LEAST_FRAMES = 20
_MOST_COINS_DRAWN = 60_000  # in all frames together, which bounds the time for a crowded table
_SAMPLE_PIXELS = 64  # of each picture that the palette is fitted to
_MOST_SAMPLED_COINS = 32
_LETTERING = [mix(PANEL, CREAM, step / 5) for step in range(6)]

Frame = tuple[Image.Image, int]  # an RGB picture and its milliseconds

_UNCHANGED = 255  # the transparent index: the pixel of the frame before shows through
_KEEP_FRAME = 1  # the disposal method that leaves a frame for the next to draw on
_TRAILER = b";"


@dataclass(frozen=True, slots=True)
class _Still:
    """What one frame shows."""

    table: Table
    poses: list[Pose]
    milliseconds: int
    finger: Point | None = None
    caption: str = ""
    accent: Colour | None = None


def gif_bytes(
    record: Record,
    size: Size = (640, 480),
    *,
    captions: Sequence[str] = (),
    on_progress: Callable[[float], object] = lambda _: None,
) -> bytes:
    """`captions` has a line for each turn; one more, if given, goes with the final table.

    `on_progress` is told the share of the frames that are done.
    """
    painter = _FramePainter(_view(record, size, captioned=any(captions)))
    total = 2 + sum(count for _, count in _frames_of_turns(record))

    def frames() -> Iterator[Frame]:
        for done, still in enumerate(_stills(record, captions), 1):
            yield painter.frame(still)
            on_progress(done / total)

    return encode_gif(frames(), _palette(record, painter))


def _view(record: Record, size: Size, captioned: bool) -> View:
    """One view for the whole game, which keeps the coins clear of the caption."""
    foot = min(caption_height(size[1]), size[1] // 4) if captioned else 0
    opening, *later = record.positions
    view = View.framing(opening, (size[0], size[1] - foot), *later, room=0.9, obstacles=True)
    return View(view.to_table((size[0] / 2, size[1] / 2)), view.scale, size)


def _stills(record: Record, captions: Sequence[str]) -> Iterator[_Still]:
    positions = record.positions
    lines = [*captions, *[""] * len(positions)]
    yield _still(record.opening, _OPENING_MS)
    for index, count in _frames_of_turns(record):
        before, turn = positions[index], record.turns[index]
        end = replace(
            _still(turn.verdict.position, _PAUSE_MS),
            caption=lines[index],
            accent=PLAYERS[turn.player],
        )
        motion = motion_of(before, turn) if count > 1 else None
        for frame in range(count - 1):
            seconds = turn_duration(turn) * frame / (count - 1)
            poses, finger = turn_poses(before, turn, seconds, motion), finger_at(turn, seconds)
            yield replace(end, poses=poses, finger=finger, milliseconds=_FRAME_MS)
        yield end
    winner = None if record.winner is None else PLAYERS[record.winner]
    yield replace(
        _still(positions[-1], _ENDING_MS), caption=lines[len(record.turns)], accent=winner
    )


def _still(position: Position, milliseconds: int) -> _Still:
    return _Still(position.table, still_poses(position), milliseconds)


def _frames_of_turns(record: Record) -> list[tuple[int, int]]:
    """Each turn to show, and its number of frames. Too many turns for a frame each are skipped."""
    affordable = _MOST_COINS_DRAWN // max(1, len(record.opening.coins))
    budget = min(_MOST_FRAMES, max(_LEAST_FRAMES, affordable))
    shown = range(0, len(record.turns), max(1, math.ceil(len(record.turns) / budget)))
    wanted = [turn_duration(record.turns[index]) * 1000 / _FRAME_MS for index in shown]
    share = min(1.0, (budget - len(shown)) / max(1.0, sum(wanted)))
    return [(index, 1 + int(frames * share)) for index, frames in zip(shown, wanted, strict=True)]


class _FramePainter:
    """Draws stills in one view, keeping each empty table."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.finger, self._hotspot = finger_image(min(view.scale, FINEST_FINGER), pressed=True)
        self._backdrops: dict[Table, Image.Image] = {}

    def empty(self, table: Table) -> Image.Image:
        if table not in self._backdrops:
            self._backdrops[table] = empty = backdrop(table, self._view)
            paint_level(empty, table)
        return self._backdrops[table].copy()

    def frame(self, still: _Still) -> Frame:
        image = self.empty(still.table)
        paint_coins(image, self._view, still.poses)
        if still.finger:
            x, y = self._view.to_pixels(still.finger)
            corner = round(x - self._hotspot[0]), round(y - self._hotspot[1])
            image.paste(self.finger, corner, self.finger)
        draw_caption(image, still.caption, still.accent)
        return image, still.milliseconds


def _palette(record: Record, painter: _FramePainter) -> Image.Image:
    """Fitted to each table, the finger over it, and both faces of the coins."""
    tile = (_SAMPLE_PIXELS, _SAMPLE_PIXELS)
    tiles = []
    for position in {each.table.surface.look: each for each in record.positions}.values():
        table, _ = painter.frame(_still(position, 0))
        under_finger = painter.empty(position.table).resize(tile, Image.Resampling.NEAREST)
        finger = painter.finger.resize(tile)
        under_finger.paste(finger, mask=finger)
        tiles += [table.resize(tile, Image.Resampling.NEAREST)] * 6 + [under_finger] * 4
    looks = list(dict.fromkeys(map(look_of, record.opening.coins)))[:_MOST_SAMPLED_COINS]
    for look in dict.fromkeys(replace(look, face=face) for look in looks for face in Face):
        tiles.append(coin_image(look, _SAMPLE_PIXELS))
    sample = Image.new("RGB", (_SAMPLE_PIXELS * len(tiles), _SAMPLE_PIXELS))
    for place, each in enumerate(tiles):
        sample.paste(each, (place * _SAMPLE_PIXELS, 0))
    return palette_for(sample, [*_LETTERING, *PLAYERS[: record.scene.rules.players]])


def palette_for(sample: Image.Image, exact: Sequence[Colour]) -> Image.Image:
    """A palette that holds the `exact` colours, and the best others for the sample."""
    fitted = sample.quantize(_UNCHANGED - len(exact), Image.Quantize.MEDIANCUT, kmeans=2)
    palette = Image.new("P", (1, 1))
    palette.putpalette([*chain(*exact), *(fitted.getpalette() or ())][: 3 * _UNCHANGED])
    return palette


def encode_gif(frames: Iterable[Frame], palette: Image.Image) -> bytes:
    """A looping GIF with one palette, in which each frame holds only the pixels that changed."""
    return b"".join(_blocks(frames, palette))


def _blocks(frames: Iterable[Frame], palette: Image.Image) -> Iterator[bytes]:
    shown = None
    for image, milliseconds in frames:
        if shown is None:
            yield from _header(image.size, palette)
            corner, change = (0, 0), _indexed(image, palette)
        else:
            box = ImageChops.difference(image, shown).getbbox() or (0, 0, 1, 1)
            old, new = (np.asarray(_indexed(each.crop(box), palette)) for each in (shown, image))
            corner, change = box[:2], Image.fromarray(np.where(new == old, _UNCHANGED, new))
        blocks = GifImagePlugin.getdata(
            change, corner, duration=milliseconds, disposal=_KEEP_FRAME, transparency=_UNCHANGED
        )
        yield from blocks
        shown = image
    yield _TRAILER


def _header(size: tuple[int, int], palette: Image.Image) -> list[bytes]:
    screen = Image.new("P", size)
    screen.putpalette(bytes(palette.getpalette() or ()).ljust(3 * 256, b"\0"))
    return GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0]


def _indexed(image: Image.Image, palette: Image.Image) -> Image.Image:
    # Dithering would make still pixels flicker, and the file several times larger.
    return image.quantize(palette=palette, dither=Image.Dither.NONE)
