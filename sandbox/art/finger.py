"""The fingertip that stands for the cursor. Lengths are in mm."""

import math

import numpy as np
from PIL import Image

from sandbox.art.light import TOWARDS_LIGHT
from sandbox.art.pixels import Field, bell, blend, floats, planes, ramp, smooth, to_bytes
from sandbox.model.coin import Point
from sandbox.model.tolerances import FINGER_RADIUS

_LEAN = math.radians(33)  # from straight down the screen, as a right hand lies
_LENGTH = 52.0
_BEFORE, _RIGHT, _BELOW = 9.0, 44.0, 54.0  # the image's reach from the middle of the pad
_CURVE = 0.0016
_SKIN, _SKIN_SHADE, _NAIL = (250, 212, 186), (206, 140, 116), (255, 226, 216)
_OUTLINE, _SHADOW = (255, 246, 234), (26, 14, 10)


def finger_image(pixels_per_mm: float, pressed: bool) -> tuple[Image.Image, Point]:
    """The finger, and the middle of its pad in pixels from the image's top left."""
    pixel = 1 / pixels_per_mm
    origin = math.ceil(_BEFORE * pixels_per_mm)
    x = floats(np.arange(-origin, math.ceil(_RIGHT / pixel)) + 0.5)[None, :] * pixel
    y = floats(np.arange(-origin, math.ceil(_BELOW / pixel)) + 0.5)[:, None] * pixel
    along, aside, outside = _shape(x, y)
    body = ramp(outside, pixel / 2, -pixel / 2)
    colour, nail = _skin(along, aside, outside, pixel)
    # The tip is the clearest part, so that the coin under it can still be read.
    density = blend(0.34, 0.74, smooth(along, 2, 17)) + 0.08 * nail + 0.2 * smooth(outside, -2, 0)
    outline = bell(outside, -0.1, max(0.2, 0.7 * pixel)) * 0.85
    layers = (
        (planes(_SHADOW), _shadow(x, y, pressed) * (1 - body)),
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


def _skin(along: Field, aside: Field, outside: Field, pixel: float) -> tuple[Field, Field]:
    """The finger's colour, and where its nail is."""
    shade = smooth(outside, -4.5, 0.5) * (0.55 + 0.06 * aside)
    for place, half_length in ((17.6, 2.6), (19.3, 3.8), (21.0, 2.9)):
        crease = bell(along + 0.045 * aside**2 * (19.3 - place) / -1.7, place, max(0.22, pixel))
        shade += 0.5 * crease * smooth(abs(aside), half_length + 1, half_length - 1.5)
    colour = blend(planes(_SKIN), planes(_SKIN_SHADE), shade)
    past_nail = ((abs(along - 1.6) / 6.0) ** 2.7 + (abs(aside) / 4.1) ** 2.7) ** (
        1 / 2.7
    ) * 4.5 - 4.5
    nail = ramp(past_nail, pixel / 2, -pixel / 2)
    shine = 0.8 * bell(aside, -1.6, 0.7) * bell(along, 1.5, 3.4)
    pale = np.maximum(smooth(np.hypot(along - 3, aside), 6.0, 6.4), shine)
    colour = blend(colour, blend(planes(_NAIL), 1.0, pale), nail)
    cuticle = bell(past_nail, 0.1, max(0.22, 0.7 * pixel))
    return blend(colour, planes(_SKIN_SHADE), 0.7 * cuticle), nail


def _shadow(x: Field, y: Field, pressed: bool) -> Field:
    """A pressed finger meets its shadow at the tip; a raised one floats above it."""
    along, _, _ = _shape(x, y)
    drop = (0.5 if pressed else 2.4) + 0.07 * np.maximum(along, 0)
    _, _, outside = _shape(x + drop * TOWARDS_LIGHT[0], y - drop * TOWARDS_LIGHT[1])
    softness = 1.2 + 0.5 * drop
    return smooth(floats(outside / softness), 1, -1) * (0.42 if pressed else 0.24)
