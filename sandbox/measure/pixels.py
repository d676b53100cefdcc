"""Sampling pictures, and moving points between them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from sandbox.model.trace import Floats

Pixels = NDArray[np.uint8]
Levels = NDArray[np.float32]


def mapped(homography: Floats, points: Floats) -> Floats:
    """Points (x, y), in an array of any shape, through a 3 × 3 homography."""
    lifted = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:])


def inverse(homography: Floats) -> Floats:
    return np.asarray(np.linalg.inv(homography), float)


def sampled(
    picture: Pixels | Levels, points: Floats, interpolation: int = cv2.INTER_LINEAR
) -> Levels:
    """The colours at a grid of points (x, y), between pixels too."""
    grid = points.astype(np.float32)
    found = cv2.remap(picture, grid, None, interpolation, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(found, np.float32)


def rescaling(size: tuple[int, int], to: tuple[int, int]) -> Floats:
    """The homography between two sizes of one picture. A pixel's place is that of its middle."""
    across, down = to[0] / size[0], to[1] / size[1]
    return np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])


def lengths(vectors: Floats | Levels) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def hue_first(table: Floats | Levels, light: float = 0.3) -> Floats:
    """A matrix for differences of colour that plays down the table's own light and shade."""
    hue = (table + 1) / np.linalg.norm(table + 1)
    return np.asarray(np.eye(3) - (1 - light) * np.outer(hue, hue))


def peak_offset(before: Floats, at: Floats, after: Floats) -> Floats:
    """How far the top of a parabola through three samples lies from the middle one."""
    return np.asarray(
        np.clip((before - after) / np.minimum(2 * (before - 2 * at + after), -1e-9), -1, 1)
    )
