"""A still picture of a position. It needs no display."""

from collections.abc import Collection, Sequence
from io import BytesIO

from PIL import Image

from sandbox.art.light import TOWARDS_LIGHT
from sandbox.art.marks import draw_caption, draw_trail, pin_image
from sandbox.art.painter import paint_coins
from sandbox.art.poses import still_poses
from sandbox.art.tables import backdrop
from sandbox.art.view import Size, View
from sandbox.model.coin import Coin
from sandbox.model.position import Position

_PIN_SHARE = 0.36  # of the coin's diameter
_PIN_PIXELS = (7, 256)
_DOT_MM = 1.5


def picture(
    position: Position,
    size: Size = (1280, 800),
    *,
    view: View | None = None,
    caption: str = "",
    pinned: Collection[str] = (),
    trail: Sequence[Sequence[float]] = (),
) -> Image.Image:
    """The coins, framed to fill `size` unless a `view`, which has its own size, is given.

    `pinned` holds the ids of coins to mark. `trail` is (x, y) points, or a turn's trail.
    """
    view = view or View.framing(position, size)
    image = backdrop(position.table, view)
    points = [view.to_pixels((point[-2], point[-1])) for point in trail]
    draw_trail(image, points, min(12.0, max(3.0, _DOT_MM * view.scale)))
    paint_coins(image, view, still_poses(position))
    for coin in position.coins:
        if coin.on_table and coin.id in pinned:
            _mark_pinned(image, view, coin)
    draw_caption(image, caption)
    return image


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
