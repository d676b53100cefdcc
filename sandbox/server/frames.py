"""A table as a page is sent it: the stage that names its pictures, and each frame, made small."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from msgspec.structs import replace

from sandbox.art import sound
from sandbox.art.level import slope_words
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.model.coin import Face, Point
from sandbox.model.position import Position
from sandbox.presenters.marks import Label, Mark, PathMark
from sandbox.presenters.sounds import Sounds
from sandbox.presenters.table import TableFrame
from sandbox.server import messages
from sandbox.server.media import coin_url, ground_box, ground_url, level_url, shadow_url, sound_url
from sandbox.server.messages import CoinArt, CoinPose, Stage

_SILENCE = Sounds()


def rounded(point: Sequence[float]) -> Point:
    """To a hundredth of a mm, which no screen shows."""
    return round(float(point[0]), 2), round(float(point[1]), 2)


def frame_message(
    frame: TableFrame, sounds: Sounds = _SILENCE, time: float = 0.0, labels: tuple[Label, ...] = ()
) -> messages.FrameMessage:
    """Coins go by their ids and sounds by their URLs, and figures are rounded."""
    gain, pitch = sound.slide_gain(sounds.speed), sound.slide_pitch(sounds.speed)
    return messages.FrameMessage(
        [*map(_coin_pose, frame.poses)],
        [*map(_rounded_mark, frame.under)],
        [*map(_rounded_mark, frame.over)],
        finger=frame.finger and rounded(frame.finger),
        pressed=frame.pressed,
        moving=frame.moving,
        sounds=tuple(
            (sound_url(cue.make, *cue.arguments), round(cue.gain, 3)) for cue in sounds.cues
        ),
        hiss=(round(gain, 3), round(pitch, 3)) if gain else None,
        hiss_sound=sound_url(sound.slide_loop, sounds.look) if gain else "",
        speed=round(sounds.speed, 1),
        time=time,
        labels=labels,
    )


@dataclass(frozen=True)
class LiveFrame:
    """A frame with its sounds. `time` is that of the last pointer message that it shows.

    The window takes it as it is, and all the pages at a table share one `message`.
    """

    frame: TableFrame
    sounds: Sounds
    time: float
    labels: tuple[Label, ...] = ()

    @cached_property
    def message(self) -> messages.FrameMessage:
        return frame_message(self.frame, self.sounds, self.time, self.labels)


def _rounded_mark(mark: Mark) -> Mark:
    if isinstance(mark, PathMark):
        return replace(mark, path=[*map(rounded, mark.path)])
    return replace(mark, at=rounded(mark.at))


@lru_cache(maxsize=4096)  # most coins lie still from one frame to the next
def _coin_pose(pose: Pose) -> CoinPose:
    return CoinPose(
        pose.coin.id,
        *rounded((pose.x, pose.y)),
        round(math.remainder(pose.angle, math.tau), 3),
        pose.face,
        round(pose.squash, 3),
        round(pose.lift, 3),
        round(pose.scale, 3),
        round(pose.opacity, 3),
        (*rounded(pose.shadow_centre), round(pose.shadow_opacity, 3)),
    )


def stage_of(say: Language, position: Position) -> Stage:
    table, surface = position.table, position.table.surface
    coins = [
        CoinArt(
            coin.id,
            say.coin(coin),
            coin.diameter,
            coin_url(coin, Face.HEADS),
            coin_url(coin, Face.TAILS),
            shadow_url(coin),
        )
        for coin in position.coins
    ]
    return Stage(
        table.width,
        table.height,
        ground_url(table),
        ground_box(table),
        coins,
        sound_url(sound.slide_loop, surface.look),
        surface.name,
        surface.friction,
        surface.restitution,
        level_url(table),
        slope_words(say, table) if table.slope else "",
    )
