"""What lies on part of a table: a napkin, a beer mat, a wet ring, sugar, or another table top.

Each is drawn to its true edge, since that is where its friction begins. Lengths are in mm.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sandbox.art.light import TOWARDS_LIGHT
from sandbox.art.materials import MATERIALS, Axis, Tile, from_multiple
from sandbox.art.pixels import Field, bell, blend, floats, planes, ramp, smooth
from sandbox.model.coin import Point
from sandbox.model.table import Patch

_SPILL = 10.0  # how far a shadow, a drop or a stray grain may lie outside its patch


@dataclass(frozen=True, slots=True, eq=False)
class _Area:
    """A tile as a patch sees it: from its middle, so that its grain moves with it.

    `along` and `aside` follow the patch's own sides. `inset` is the distance in from its edge.
    """

    tile: Tile
    along: Field
    aside: Field
    inset: Field
    size: float  # half of its shorter side

    def shadow(self, height: float) -> Field:
        """How much of the table's light a sheet of this thickness takes away."""
        return floats(smooth(self.inset - 0.8 * height * self.lit, -1.3 * height, 0.3 * height))

    @property
    def lit(self) -> Field:
        """How far the nearest edge faces the light, from -1 to 1."""
        down, across = np.gradient(self.inset, self.tile.pixel)
        return floats(down * TOWARDS_LIGHT[1] - across * TOWARDS_LIGHT[0])


def paint_patch(colour: Field, patch: Patch, tile: Tile) -> None:
    """Lay the patch on a tile's colours, working only on the pixels that it may change."""
    spill = _SPILL + 2 * tile.pixel  # slopes are taken between neighbours
    across, up = _reach(patch, spill)
    columns, rows = _within(tile.across, patch.x, across), _within(tile.up, patch.y, up)
    under = colour[:, rows, columns]
    if min(under.shape) < 2:  # at most the tile's border
        return
    area = _area_of(patch, Tile(tile.across[columns], tile.up[rows], tile.pixel))
    if area.inset.max() < -spill:
        return
    look = patch.surface.look
    if look in PATCH_MATERIALS:
        under[:] = PATCH_MATERIALS[look](under, area)
    else:
        under[:] = _laid(under, MATERIALS[look](area.tile, area.inset), area, 0.8)


def _reach(patch: Patch, margin: float) -> Point:
    """How far it goes from its middle, across and up, with a margin all round."""
    width, height = (side + 2 * margin for side in patch.size)
    angle = 0 if patch.is_round else math.radians(patch.angle)
    cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
    return (width * cos + height * sin) / 2, (width * sin + height * cos) / 2


def _within(axis: Axis, middle: float, reach: float) -> slice:
    near = np.flatnonzero(abs(axis - middle) <= reach)
    return slice(near[0], near[-1] + 1) if len(near) else slice(0)


def _area_of(patch: Patch, tile: Tile) -> _Area:
    own = replace(tile, across=tile.across - patch.x, up=tile.up - patch.y)
    cos, sin = math.cos(math.radians(patch.angle)), math.sin(math.radians(patch.angle))
    width, height = patch.size
    along, aside = floats(own.x * cos + own.y * sin), floats(own.y * cos - own.x * sin)
    if patch.is_round:
        out = np.sqrt(along**2 + aside**2)
        inset = width / 2 - out
        if patch.inner_diameter:
            inset = np.minimum(inset, out - patch.inner_diameter / 2)
    else:
        inset = np.minimum(width / 2 - abs(along), height / 2 - abs(aside))
    return _Area(own, along, aside, floats(inset), min(width, height) / 2)


def _laid(under: Field, top: Field, area: _Area, height: float) -> Field:
    edge = smooth(area.inset, 0.7 * height + area.tile.pixel, 0)
    top = top * (1 + edge * (0.2 * area.lit - 0.08))
    return blend(under * (1 - 0.5 * area.shadow(height)), top, area.tile.inside(-area.inset))


def _napkin(under: Field, area: _Area) -> Field:
    """Grey-blue tissue that was folded in four, with an embossed border and two printed lines."""
    tile, inset = area.tile, area.inset
    border = min(13.0, area.size / 3)
    crumple = tile.fbm(26, 21, 130, 2) + 0.35 * tile.noise(9, 12, 133, angular=True)
    down, across = np.gradient(crumple, tile.pixel)
    light = 1 + 0.5 * (across + down) + 0.05 * tile.fbm(2.4, 0.5, 134, 2, 0.9)
    for place in (area.along, area.aside):  # a fold catches the light on one side
        light += 0.055 * np.sign(place) * ramp(abs(place), 0.5 * area.size, 0) ** 2
        light -= 0.1 * tile.line(place, 0.5)
    rows = [from_multiple(area.along + side * area.aside, 3.2) for side in (1, -1)]
    dimples = tile.inside(np.sqrt(rows[0] ** 2 + rows[1] ** 2) / 2**0.5 - 0.55)
    light -= 0.16 * dimples * tile.visibility(1.6) * tile.inside(inset - border)
    colour = planes((158, 176, 190)) * light
    printed = tile.line(inset - border - 1.5, 1.1) + tile.line(inset - border - 3.4, 0.4)
    return _laid(under, blend(colour, planes((58, 84, 128)), 0.7 * printed), area, 1.3)


def _beer_mat(under: Field, area: _Area) -> Field:
    """Pulpboard, printed with a band, a ring of dots and a hop flower, and stained by a glass."""
    tile, inset, size = area.tile, area.inset, area.size
    pulp = tile.fbm(1.4, 1.2, 140, 3, 0.9)
    colour = planes((196, 176, 136)) * (1 + 0.05 * pulp + 0.04 * tile.fbm(22, 22, 143, 2))
    out, turn = np.sqrt(area.along**2 + area.aside**2), np.arctan2(area.aside, area.along)
    band = tile.line(inset - 0.15 * size, 0.17 * size)
    beads = from_multiple(turn, math.tau / 36) * out
    band *= tile.inside(0.028 * size - np.sqrt(beads**2 + (inset - 0.15 * size) ** 2))
    band += tile.line(inset - 0.28 * size, 0.016 * size)
    wear = 0.82 + 0.16 * pulp
    colour = blend(colour, planes((34, 78, 70)), band * wear)
    for reach, phase, ink in ((0.5, 0.0, (168, 118, 52)), (0.33, 0.5, (140, 62, 42))):
        between = abs(from_multiple(turn + phase * math.tau / 8, math.tau / 8)) * out
        width = 0.26 * reach * size * np.sin(np.pi * ramp(out, 0.06 * size, reach * size))
        petal = tile.inside(between - width) * tile.inside(out - reach * size)
        colour = blend(colour, planes(ink), 0.8 * wear * petal * ramp(width, 0, tile.pixel))
    from_glass = np.sqrt((area.along - 0.12 * size) ** 2 + (area.aside + 0.08 * size) ** 2)
    stain = bell(from_glass, 0.6 * size, 0.9) * smooth(tile.noise(24, 24, 146), -0.3, 0.4)
    return _laid(under, blend(colour, planes((118, 84, 40)), 0.4 * stain), area, 1.8)


def _wet_ring(under: Field, area: _Area) -> Field:
    """Water deepens the colour of what it lies on. Its meniscus shines towards the light."""
    tile = area.tile
    x, y, variate = tile.scatter(7.0, 2.0, 150)
    drop = 1.3 * ramp(variate, 0.45, 1) * smooth(area.inset, -_SPILL, -4) - np.sqrt(x * x + y * y)
    drop = np.where((area.inset > -_SPILL) & (area.inset < -2.5) & (variate > 0.6), drop, -9)
    inset = floats(np.maximum(area.inset + 0.9 * tile.fbm(8, 8, 153, 2), drop))
    lit, meniscus = np.clip(replace(area, inset=inset).lit, -1, 1), smooth(inset, 1.6, 0)
    sky = 0.1 + 0.14 * smooth(tile.noise(19, 15, 156), -0.2, 0.5)
    wet = blend(0.62 * np.maximum(under, 0) ** 1.15, planes((176, 206, 228)), sky)
    wet *= 1 - 0.5 * meniscus * np.maximum(-lit, 0.25)
    glint = tile.line(inset - 0.6, 0.8) * (smooth(lit, 0.2, 0.9) + 0.3 * smooth(lit, -0.5, -1))
    return blend(under, blend(wet, planes((250, 252, 255)), 0.85 * glint), tile.inside(-inset))


def _sugar(under: Field, area: _Area) -> Field:
    """Small cubes in drifts, with the table showing between them."""
    tile = area.tile
    drifts = 0.7 + 0.35 * tile.fbm(13, 13, 160, 2) + 0.2 * smooth(area.inset, 0, area.size)
    thick = drifts * smooth(area.inset, -1.5, 1.5) + 0.05 * smooth(area.inset, -_SPILL, 0)
    white = planes((246, 244, 238))
    powder = thick**2 * (1 + 0.8 * tile.noise(0.6, 0.6, 162))
    colour = blend(under, white, np.minimum(1, powder * (0.8 - 0.25 * tile.visibility(1.0))))
    # Several coarse lattices, since one fine one would show as a weave.
    for seed, spacing in zip(range(163, 191, 4), (2.3, 2.6, 2.9, 3.1, 3.4, 3.7, 4.1), strict=True):
        x, y, variate = tile.scatter(spacing, spacing / 2 - 0.6, seed)
        there = (abs(variate) < thick) * tile.visibility(1.0)
        cos, sin = np.cos(variate * 50), np.sin(variate * 50)
        cube = np.maximum(abs(x * cos + y * sin), abs(y * cos - x * sin)) - 0.33
        beside = np.sqrt((x + 0.25 * TOWARDS_LIGHT[0]) ** 2 + (y + 0.25 * TOWARDS_LIGHT[1]) ** 2)
        colour = colour * (1 - 0.3 * there * tile.inside(beside - 0.4))
        colour = blend(colour, white * (0.92 + 0.08 * cos), 0.9 * there * tile.inside(cube))
    return colour


PATCH_MATERIALS: dict[str, Callable[[Field, _Area], Field]] = {
    "napkin": _napkin,
    "beer-mat": _beer_mat,
    "wet-ring": _wet_ring,
    "sugar": _sugar,
}
