"""Which pixels can differ between two drawings of a layer, so that only those are drawn again."""

import numpy as np
from numpy.typing import NDArray

Quads = NDArray[np.float32]
"""A row for each: the attributes of the vertex shader, in order."""

Bounds = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

_MARGIN = 2.0  # pixels: the one that the shader adds for a soft edge, and one for rounding


def _corners(quads: Quads) -> tuple[Quads, Quads]:
    """The top left and the bottom right of the upright box round each quad."""
    centre, half = quads[:, :2], np.abs(quads[:, 2:4]) + quads[:, 8:9] + _MARGIN
    angle = quads[:, 5:6]
    reach = np.abs(np.cos(angle)) * half + np.abs(np.sin(angle)) * half[:, ::-1]
    return centre - reach, centre + reach  # a squash only makes it narrower


def _changed(old: Quads, new: Quads) -> Quads:
    """The quads of both, less some that they have in common and in the same order."""
    if len(old) == len(new):
        differs = (old != new).any(axis=1)
        return np.concatenate((old[differs], new[differs]))
    head = _alike(old, new)
    tail = _alike(old[head:][::-1], new[head:][::-1])
    return np.concatenate((old[head : len(old) - tail], new[head : len(new) - tail]))


def _alike(old: Quads, new: Quads) -> int:
    """How many quads both begin with."""
    count = min(len(old), len(new))
    return int(np.append((old[:count] != new[:count]).any(axis=1), True).argmax())


def damage(old: Quads, new: Quads, area: Bounds) -> Bounds | None:
    """The part of `area` outside which both give the same picture, or None if they do all over."""
    if not len(changed := _changed(old, new)):
        return None
    low, high = _corners(changed)
    left, top = np.fmax(np.floor(low.min(axis=0)), area[:2]).tolist()
    right, bottom = np.fmin(np.ceil(high.max(axis=0)), area[2:]).tolist()
    return (int(left), int(top), int(right), int(bottom)) if left < right and top < bottom else None


def reaching(quads: Quads, bounds: Bounds) -> Quads:
    """Those of the quads that may cover a pixel within the bounds."""
    low, high = _corners(quads)
    near: Quads = quads[((low < bounds[2:]) & (high > bounds[:2])).all(axis=1)]
    return near
