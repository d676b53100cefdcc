"""Laying coins and their shadows on a picture of the table."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PIL import Image

from sandbox.art.coins import SHADOW_SPREAD, CoinLook, coin_image, shadow_image
from sandbox.art.poses import Pose
from sandbox.art.view import View
from sandbox.model.coin import Point

_MOST_SPRITE = 1536  # pixels: a larger coin is drawn at this size and enlarged
_MOST_KEPT = 320  # pixels: larger sprites are few, and too big to keep
_MARGIN = 2  # clear pixels round a sprite, so that its edge is filtered like the rest


def paint_coins(image: Image.Image, view: View, poses: Sequence[Pose]) -> None:
    """Coins on the table shade only the table; a coin in the air shades the others too."""
    seen = [pose for pose in poses if _in_sight(pose, view)]
    for layer in ([p for p in seen if not p.lift], [p for p in seen if p.lift]):
        for pose in layer:
            _paint_shadow(image, view, pose)
        for pose in layer:
            _paint_coin(image, view, pose)


def _width(pose: Pose, view: View) -> float:
    return pose.coin.diameter * pose.scale * view.scale


def _in_sight(pose: Pose, view: View) -> bool:
    reach = SHADOW_SPREAD * _width(pose, view)
    x, y = view.to_pixels((pose.x, pose.y))
    return -reach < x < view.size[0] + reach and -reach < y < view.size[1] + reach


def _paint_shadow(image: Image.Image, view: View, pose: Pose) -> None:
    centre = view.to_pixels(pose.shadow_centre)
    width = SHADOW_SPREAD * _width(pose, view)
    sprite = _shadow_sprite(pose.look.hole, min(_MOST_KEPT, math.ceil(width)))
    _place(image, sprite, centre, (width * pose.squash, width), pose.shadow_opacity)


def _paint_coin(image: Image.Image, view: View, pose: Pose) -> None:
    width = _width(pose, view)
    pixels = min(_MOST_SPRITE, math.ceil(width))
    # Angles that move the rim by less than a pixel look the same, and share a sprite.
    steps = 4 * pixels
    angle = round(pose.angle / math.tau * steps) % steps * math.tau / steps
    sprite = (_kept_sprite if pixels <= _MOST_KEPT else _coin_sprite)(pose.look, pixels, angle)
    size = (width * pose.squash, width)
    _place(image, sprite, view.to_pixels((pose.x, pose.y)), size, pose.opacity)


def _coin_sprite(look: CoinLook, pixels: int, angle: float) -> Image.Image:
    return _with_margin(coin_image(look, pixels, angle))


_kept_sprite = lru_cache(maxsize=512)(_coin_sprite)


@lru_cache(maxsize=64)
def _shadow_sprite(hole: float, pixels: int) -> Image.Image:
    return _with_margin(shadow_image(hole, pixels))


def _with_margin(sprite: Image.Image) -> Image.Image:
    return sprite.crop((-_MARGIN, -_MARGIN, sprite.width + _MARGIN, sprite.height + _MARGIN))


def _place(
    image: Image.Image, sprite: Image.Image, centre: Point, size: Point, opacity: float
) -> None:
    """Paste between pixels, so that touching coins touch and slow ones do not jitter."""
    left, right = _stretch(centre[0], size[0], image.width)
    top, bottom = _stretch(centre[1], size[1], image.height)
    if left >= right or top >= bottom:
        return
    across, down = ((sprite.width - 2 * _MARGIN) / side for side in size)
    start_x = sprite.width / 2 + (left - centre[0]) * across
    start_y = sprite.height / 2 + (top - centre[1]) * down
    placed = sprite.transform(
        (right - left, bottom - top),
        Image.Transform.AFFINE,
        (across, 0, start_x, 0, down, start_y),
        Image.Resampling.BICUBIC,
    )
    cover = placed.getchannel("A")
    if opacity < 1:
        cover = cover.point(lambda level: round(level * opacity))
    image.paste(placed, (left, top), cover)


def _stretch(middle: float, length: float, limit: int) -> tuple[int, int]:
    reach = length / 2 + 1
    return max(0, math.floor(middle - reach)), min(limit, math.ceil(middle + reach))
