"""A still picture of a position: the table, the coins and their shadows. It needs no display."""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from io import BytesIO

from PIL import Image

from sandbox.art.coins import SHADOW_SPREAD, CoinLook, coin_image, shadow_image
from sandbox.art.level import paint_level
from sandbox.art.light import TOWARDS_LIGHT
from sandbox.art.marks import draw_caption, draw_trail, paint_chalk, pin_image
from sandbox.art.pixels import MOST_SPRITE, place, with_margin
from sandbox.art.poses import Pose, still_poses
from sandbox.art.tables import backdrop
from sandbox.art.view import Size, View
from sandbox.model import limits
from sandbox.model.challenge import Challenge
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import InputError
from sandbox.model.position import Position
from sandbox.model.schema import checked

_PIN_SHARE = 0.36  # of the coin's diameter
_PIN_PIXELS = (7, 256)
_DOT_MM = 1.5
_SCALES = (1e-5, 1e4)  # pixels to the mm: from a table within a pixel to far inside a coin

_MOST_KEPT = 320  # pixels: larger sprites are few, and too big to keep


@checked
def picture(
    position: Position,
    size: Size = (1280, 800),
    *,
    view: View | None = None,
    caption: str = "",
    pinned: str | Collection[str] = (),
    trail: Sequence[Sequence[float]] = (),
    challenge: Challenge | None = None,
) -> Image.Image:
    """Coins and obstacles, framed to fill `size` unless a `view`, with its own size, is given.

    `pinned` holds the ids of coins to mark. `trail` is (x, y) points, or a turn's trail. With a
    scene's `challenge`, the whole table is shown, and the goal is chalked on it.
    """
    for name, side in zip(("width", "height"), view.size if view else size, strict=True):
        limits.require_within(f"the picture's {name}", side, 1, limits.MAX_PICTURE_SIDE, "pixels")
    if challenge:
        challenge.check(position)
        view = view or View.whole(position.table, size)
    view = view or View.framing(position, size, obstacles=True)
    _require_view(view)
    ids = _pinned_ids(position, pinned)
    points = [view.to_pixels(point) for point in _trail_points(trail)]
    image = backdrop(position.table, view)
    if challenge:
        paint_chalk(image, view, challenge, position)
    draw_trail(image, points, min(12.0, max(3.0, _DOT_MM * view.scale)))
    paint_coins(image, view, still_poses(position))
    for coin in position.coins:
        if coin.on_table and coin.id in ids:
            _mark_pinned(image, view, coin)
    paint_level(image, position.table)
    draw_caption(image, caption)
    return image


def _require_view(view: View) -> None:
    limits.require_within("the view's scale", view.scale, *_SCALES, "pixels to the mm")
    _require_in_reach("the view's centre", view.centre)


def _pinned_ids(position: Position, pinned: str | Collection[str]) -> set[str]:
    ids = {pinned} if isinstance(pinned, str) else set(pinned)
    if unknown := ids - {coin.id for coin in position.coins}:
        raise InputError(f'pinned: there is no coin "{min(unknown)}"')
    return ids


def _trail_points(trail: Sequence[Sequence[float]]) -> Iterator[Point]:
    for point in trail:
        if len(point) not in (2, 3):
            raise InputError("each point of a trail must be (x, y) or (seconds, x, y)")
        _require_in_reach("a point of the trail", point[-2:])
        yield point[-2], point[-1]


def _require_in_reach(name: str, point: Sequence[float]) -> None:
    for coordinate in point:
        limits.require_within(name, coordinate, -limits.MAX_REACH, limits.MAX_REACH, "mm")


def png_bytes(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _mark_pinned(image: Image.Image, view: View, coin: Coin) -> None:
    least, most = _PIN_PIXELS
    badge = pin_image(min(most, max(least, round(_PIN_SHARE * coin.diameter * view.scale))))
    out = 0.95 * coin.radius
    x, y = view.to_pixels((coin.x + out * TOWARDS_LIGHT[0], coin.y + out * TOWARDS_LIGHT[1]))
    image.paste(badge, (round(x - badge.width / 2), round(y - badge.height / 2)), badge)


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
    place(image, sprite, centre, (width * pose.squash, width), pose.shadow_opacity)


def _paint_coin(image: Image.Image, view: View, pose: Pose) -> None:
    width = _width(pose, view)
    pixels = min(MOST_SPRITE, math.ceil(width))
    # Angles that move the rim by less than a pixel look the same, and share a sprite.
    steps = 4 * pixels
    angle = round(pose.angle / math.tau * steps) % steps * math.tau / steps
    sprite = (_kept_sprite if pixels <= _MOST_KEPT else _coin_sprite)(pose.look, pixels, angle)
    size = (width * pose.squash, width)
    place(image, sprite, view.to_pixels((pose.x, pose.y)), size, pose.opacity)


def _coin_sprite(look: CoinLook, pixels: int, angle: float) -> Image.Image:
    return with_margin(coin_image(look, pixels, angle))


_kept_sprite = lru_cache(maxsize=512)(_coin_sprite)


@lru_cache(maxsize=64)
def _shadow_sprite(hole: float, pixels: int) -> Image.Image:
    return with_margin(shadow_image(hole, pixels))
