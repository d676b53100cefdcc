"""The one light of the café, high up to the top left, and how metal takes it."""

from functools import cache

import numpy as np

from sandbox.art.pixels import Bytes, Field, bell, floats, smooth, square_grid, to_bytes

TOWARDS_LIGHT = (-0.6, 0.8)
"""The way to the light across the table, x right and y up."""

_MAP_PIXELS = 128


@cache
def light_map() -> Bytes:
    """A matcap: column 0.5 + 0.5 nx, row 0.5 − 0.5 ny. R is half the diffuse, G the specular."""
    x, down = square_grid(_MAP_PIXELS)
    facing = x * TOWARDS_LIGHT[0] - down * TOWARDS_LIGHT[1]
    aside = x * TOWARDS_LIGHT[1] + down * TOWARDS_LIGHT[0]
    tilt = floats(np.hypot(x, down))
    # Struck metal shines in two opposite spokes, the cartwheel of a new coin.
    spokes = (facing / tilt) ** 2
    lustre = smooth(tilt, 0.0, 0.14) * smooth(tilt, 0.55, 0.25)
    diffuse = 0.9 + 0.4 * facing - 0.3 * tilt**2 + 0.2 * (spokes - 0.6) * lustre
    diffuse -= 0.2 * bell(facing, -0.5, 0.22)
    window = bell(facing, 0.5, 0.24) * bell(aside, 0, 0.45)
    bounce = bell(facing, -0.8, 0.16) * bell(aside, 0.15, 0.45)
    specular = 0.05 + 0.62 * window + 0.3 * bounce + 0.24 * spokes**4 * lustre
    zero = np.zeros_like(tilt)
    return to_bytes(np.dstack([diffuse / 2, specular, zero, zero + 1]))


def lit(colour: Field, normal_x: Field, normal_y: Field, gloss: Field) -> Field:
    """The colour (rows, columns, 3) under the light, as the window's shader gives it."""
    light = _look_up(0.5 + 0.5 * normal_x, 0.5 - 0.5 * normal_y)
    diffuse, specular = 2 * light.real[..., None], (light.imag * gloss)[..., None]
    return floats(colour * diffuse + specular * (colour + 1) / 2)


@cache
def _light_table() -> np.ndarray:
    """R + iG, so that one look-up reads both."""
    levels = floats(light_map()) / 255
    return np.asarray(levels[..., 0] + 1j * levels[..., 1], np.complex64)


def _look_up(across: Field, down: Field) -> np.ndarray:
    """Read the map between its texels, as OpenGL's linear filter does."""
    x, y = (np.clip(share * _MAP_PIXELS - 0.5, 0, _MAP_PIXELS - 1.001) for share in (across, down))
    column, row = np.floor(x), np.floor(y)
    x, y = x - column, y - row
    table, index = _light_table().ravel(), (row * _MAP_PIXELS + column).astype(np.intp)
    upper = table[index] * (1 - x) + table[index + 1] * x
    lower = table[index + _MAP_PIXELS] * (1 - x) + table[index + _MAP_PIXELS + 1] * x
    return np.asarray(upper * (1 - y) + lower * y)
