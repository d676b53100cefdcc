"""Small tools for pictures held as arrays of floats."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from sandbox.art.palette import Colour

Field = NDArray[np.floating[Any]]  # made as float32, for speed
Bytes = NDArray[np.uint8]

_FFT_MULTIPLE = 32  # sizes with large prime factors transform slowly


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
