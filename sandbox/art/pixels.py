"""Small tools for pictures: arithmetic on arrays of floats, and pasting a sprite between pixels."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from sandbox.art.palette import Colour
from sandbox.model.coin import Point

Field = NDArray[np.floating[Any]]  # made as float32, for speed
Bytes = NDArray[np.uint8]

_FFT_MULTIPLE = 32  # sizes with large prime factors transform slowly

MOST_SPRITE = 1536  # pixels: a larger thing is drawn at this size and enlarged
_MARGIN = 2  # clear pixels round a sprite, so that its edge is filtered like the rest


def floats(numbers: ArrayLike | Image.Image) -> Field:
    return np.asarray(numbers, dtype=np.float32)


def planes(colour: Colour) -> Field:
    """A colour shaped to broadcast over three planes of pixels."""
    return floats(colour)[:, None, None] / 255


def to_bytes(field: Field) -> Bytes:
    """0 to 1 as 0 to 255."""
    return np.asarray(np.clip(field * 255 + 0.5, 0, 255), dtype=np.uint8)


def square_grid(pixels: int, reach: float = 1.0) -> tuple[Field, Field]:
    """x (a row) and y (a column, running down) of the pixel centres, from -reach to reach."""
    steps = floats(((np.arange(pixels) + 0.5) / pixels * 2 - 1) * reach)
    return steps[None, :], steps[:, None]


def ramp(field: Field, start: float, end: float) -> Field:
    """0 at `start`, 1 at `end`, straight between them and level beyond."""
    return floats(np.clip((field - start) / (end - start), 0, 1))


def smooth(field: Field, start: float, end: float) -> Field:
    """As `ramp`, but easing in and out."""
    share = ramp(field, start, end)
    return floats(share * share * (3 - 2 * share))


def bell(field: Field, middle: float, width: float) -> Field:
    """1 at `middle`, falling to 1/e at `width` from it."""
    # The cap keeps far values from becoming subnormal floats, which are slow.
    return floats(np.exp(-np.minimum(np.square((field - middle) / width), 30)))


def blend(first: Field | float, second: Field | float, share: Field | float) -> Field:
    return floats(first + (second - first) * share)


def blurs(field: Field, sigmas: Sequence[float]) -> list[Field]:
    """A Gaussian blur for each sigma, in pixels. They wrap round, so leave the borders empty."""
    height, width = field.shape
    padded = [-(-side // _FFT_MULTIPLE) * _FFT_MULTIPLE for side in field.shape]
    spectrum = np.fft.rfft2(field, padded)
    down, across = floats(np.fft.fftfreq(padded[0])), floats(np.fft.rfftfreq(padded[1]))
    results = []
    for sigma in sigmas:
        cutoff = 1 / (2**0.5 * np.pi * sigma)
        kept = spectrum * bell(down, 0, cutoff)[:, None] * bell(across, 0, cutoff)
        results.append(floats(np.fft.irfft2(kept, padded)[:height, :width]))
    return results


def with_margin(sprite: Image.Image) -> Image.Image:
    return sprite.crop((-_MARGIN, -_MARGIN, sprite.width + _MARGIN, sprite.height + _MARGIN))


def place(
    image: Image.Image, sprite: Image.Image, centre: Point, size: Point, opacity: float
) -> None:
    """Paste between pixels, so that touching coins touch and slow ones do not jitter."""
    left, right = _pixel_range(centre[0], size[0], image.width)
    top, bottom = _pixel_range(centre[1], size[1], image.height)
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


def _pixel_range(middle: float, length: float, limit: int) -> tuple[int, int]:
    reach = length / 2 + 1
    return max(0, math.floor(middle - reach)), min(limit, math.ceil(middle + reach))
