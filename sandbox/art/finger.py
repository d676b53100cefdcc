"""The fingertip that stands for the cursor. Lengths are in mm."""

import math

import numpy as np
from PIL import Image

from sandbox.art.light import TOWARDS_LIGHT
from sandbox.art.pixels import Field, bell, blend, floats, planes, ramp, smooth, to_bytes
from sandbox.model.coin import Point
from sandbox.model.tolerances import FINGER_RADIUS

FINEST_FINGER = 16.0
"""Pixels per mm. The finger has no finer detail, so a larger one is only enlarged."""

_LEAN = math.radians(33)  # from straight down the screen, as a right hand lies
_LENGTH = 52.0
_BEFORE, _RIGHT, _BELOW = 9.0, 44.0, 54.0  # the image's reach from the middle of the pad
_CURVE = 0.0016
_SKIN, _SKIN_SHADE, _NAIL = (250, 212, 186), (206, 140, 116), (255, 208, 200)
_OUTLINE, _EDGE, _SHADOW = (255, 246, 234), (92, 46, 34), (26, 14, 10)


def finger_image(pixels_per_mm: float, pressed: bool) -> tuple[Image.Image, Point]:
    """The finger, and the middle of its pad in pixels from the image's top left."""
    if pixels_per_mm <= FINEST_FINGER:
        return _drawn(pixels_per_mm, pressed)
    image, (x, y) = _drawn(FINEST_FINGER, pressed)
    zoom = pixels_per_mm / FINEST_FINGER
    size = round(image.width * zoom), round(image.height * zoom)
    return image.resize(size, Image.Resampling.BILINEAR), (x * zoom, y * zoom)


def _drawn(pixels_per_mm: float, pressed: bool) -> tuple[Image.Image, Point]:
    pixel = 1 / pixels_per_mm
    origin = math.ceil(_BEFORE * pixels_per_mm)
    x = floats(np.arange(-origin, math.ceil(_RIGHT / pixel)) + 0.5)[None, :] * pixel
    y = floats(np.arange(-origin, math.ceil(_BELOW / pixel)) + 0.5)[:, None] * pixel
    along, aside, outside = _shape(x, y)
    body = ramp(outside, pixel / 2, -pixel / 2)
    colour = _skin(along, aside, outside, pixel)
    # The tip is the clearest part, so that the coin under it can still be read.
    density = blend(0.36, 0.76, smooth(along, 3, 15)) + 0.24 * smooth(outside, -2.2, -0.4)
    outline = bell(outside, -0.1, max(0.2, 0.7 * pixel)) * 0.85
    layers = (
        (planes(_SHADOW), _shadow(x, y, pressed) * (1 - body)),
        (planes(_EDGE), bell(outside, 0.3, max(0.25, 0.8 * pixel)) * 0.5),
        (colour, body * density * (1.0 if pressed else 0.66)),
        (planes(_OUTLINE), outline),
    )
    premultiplied, alpha = floats(0), floats(0)
    for paint, cover in layers:
        premultiplied, alpha = blend(premultiplied, paint, cover), blend(alpha, 1.0, cover)
    straight = (premultiplied + 1e-4 * planes(_SHADOW)) / (alpha + 1e-4)
    faded = alpha * smooth(along, _LENGTH, 0.38 * _LENGTH)
    return Image.fromarray(to_bytes(np.dstack([*straight, faded]))), (origin, origin)


def _shape(x: Field, y: Field) -> tuple[Field, Field, Field]:
    """The distance along the finger, to the right of its middle line, and out from its skin."""
    along = x * math.sin(_LEAN) + y * math.cos(_LEAN)
    behind = np.maximum(along, 0)
    aside = x * math.cos(_LEAN) - y * math.sin(_LEAN) - _CURVE * behind**2
    radius = FINGER_RADIUS + 0.85 * smooth(along, 0, 11) + 0.022 * behind
    radius += 0.3 * bell(along, 19, 4.5)
    return along, floats(aside), floats(np.hypot(np.minimum(along, 0), aside) - radius)


def _skin(along: Field, aside: Field, outside: Field, pixel: float) -> Field:
    """Rounded shading, the creases of the last joint, and the nail."""
    shade = smooth(outside, -4.5, 0.5) * (0.55 + 0.06 * aside)
    for place, half_length in ((17.6, 2.6), (19.3, 3.8), (21.0, 2.9)):
        crease = bell(along + 0.026 * aside**2 * (place - 19.3), place, max(0.22, pixel))
        shade += 0.5 * crease * smooth(abs(aside), half_length + 1, half_length - 1.5)
    colour = blend(planes(_SKIN), planes(_SKIN_SHADE), shade)
    past_nail = 4.5 * (np.cbrt(abs((along - 1.6) / 6.0) ** 3 + abs(aside / 4.0) ** 3) - 1)
    nail = ramp(past_nail, pixel / 2, -pixel / 2)
    shine = 0.8 * bell(aside, -1.6, 0.7) * bell(along, 1.5, 3.4)
    pale = np.maximum(smooth(np.hypot(along - 3, aside), 6.0, 6.4), shine)
    colour = blend(colour, blend(planes(_NAIL), 1.0, pale), nail)
    cuticle = bell(past_nail, 0.1, max(0.22, 0.7 * pixel))
    return blend(colour, planes(_SKIN_SHADE), cuticle)


def _shadow(x: Field, y: Field, pressed: bool) -> Field:
    """A pressed finger meets its shadow at the tip; a raised one floats above it."""
    along, _, _ = _shape(x, y)
    drop = (0.5 if pressed else 2.4) + 0.07 * np.maximum(along, 0)
    _, _, outside = _shape(x + drop * TOWARDS_LIGHT[0], y - drop * TOWARDS_LIGHT[1])
    softness = 1.2 + 0.5 * drop
    return smooth(floats(outside / softness), 1, -1) * (0.42 if pressed else 0.24)
