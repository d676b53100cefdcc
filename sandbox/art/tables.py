"""The table on the café floor, as seen in a view."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from sandbox.art.light import TOWARDS_LIGHT
from sandbox.art.materials import MATERIALS, Tile, floor, wood
from sandbox.art.obstacles import paint_obstacles
from sandbox.art.palette import Colour
from sandbox.art.patches import PATCH_MATERIALS, paint_patch
from sandbox.art.pixels import Field, bell, blend, floats, planes, ramp, smooth, to_bytes
from sandbox.art.view import Size, View
from sandbox.model.coin import Point
from sandbox.model.table import COIN_FIGURES, Patch, Surface, Table

_TILE = 256  # pixels: memory stays small, and no step keeps other threads waiting
_CORNER = 1.2  # mm: tiny, since the table is a true rectangle to the physics
_BEVEL = 2.6  # mm
_SHADOW_SHARE = 0.035  # of the table's shorter side
_RIM_WIDTH, _RIM_SHARE = 11.0, 0.03  # mm, but no more than this share of the longer side
_SWATCH_MM = {"cloth": 22.0, "paper": 46.0, "glass": 150.0}  # the height that shows each best
_USUAL_SWATCH_MM = 70.0


def backdrop(table: Table, view: View) -> Image.Image:
    """The floor, the table and what stands on it. A look that is not known is drawn as wood."""
    width, height = view.size
    image = Image.new("RGB", view.size, None)  # left unfilled: filling 4K is one long step
    for top in range(0, height, _TILE):
        for left in range(0, width, _TILE):
            # Slopes are taken between neighbours, so each tile is drawn with a border to discard.
            columns = np.arange(left - 1, min(left + _TILE, width) + 1)
            rows = np.arange(top - 1, min(top + _TILE, height) + 1)
            colour = to_bytes(_scene(table, _tile(view, columns, rows))[:, 1:-1, 1:-1])
            image.paste(Image.merge("RGB", [Image.fromarray(band) for band in colour]), (left, top))
    paint_obstacles(image, view, table.obstacles)
    return image


def as_seen(table: Table) -> Table:
    """Only what `backdrop` shows, so that tuning a figure does not call for a new picture."""
    unset: dict[str, Any] = dict.fromkeys(COIN_FIGURES)
    patches = tuple(
        replace(each, surface=Surface(look=each.surface.look), **unset) for each in table.patches
    )
    surface = Surface(look=table.surface.look)
    return Table(
        table.width, table.height, surface, table.edge, obstacles=table.obstacles, patches=patches
    )


def swatch(look: str, size: Size) -> Image.Image:
    """A sample of a surface with no edge in sight, or the whole of a usual patch, for a button."""
    if look in PATCH_MATERIALS:
        patch = Patch.usual(Surface(look=look), 0, 0)
        whole = View((0, 0), min(size) / (1.1 * max(patch.size)), size)
        return backdrop(Table(4000, 4000, patches=(patch,)), whole)
    scale = size[1] / _SWATCH_MM.get(look, _USUAL_SWATCH_MM)
    return backdrop(Table(4000, 4000, Surface(look=look)), View((-40, 0), scale, size))


def nearest_look(colour: Colour) -> str:
    """The table top that is most like this colour, by hue more than by the light it was seen in."""
    return min(MATERIALS, key=lambda look: math.dist(_tone_of(look), _tone(colour)))


@cache
def _tone_of(look: str) -> tuple[float, ...]:
    return _tone(np.median(np.asarray(swatch(look, (48, 32))), axis=(0, 1)).tolist())


def _tone(colour: Sequence[float]) -> tuple[float, ...]:
    light = sum(colour) + 30  # the hue of near black says little
    return *(3 * (level + 10) / light for level in colour), 0.12 * math.log(light)


def _tile(view: View, columns: np.ndarray, rows: np.ndarray) -> Tile:
    left, top = view.to_table((0.5, 0.5))
    return Tile(left + columns / view.scale, top - rows / view.scale, 1 / view.scale)


def _scene(table: Table, tile: Tile) -> Field:
    if table.has_rim:
        return _rimmed(table, tile)
    shorter = min(table.width, table.height)
    past_side, past_end = _past_edges(table, tile, (0, 0))
    inset = -_distance_out(past_side, past_end, min(_CORNER, shorter / 50))
    if inset.max() < -tile.pixel:
        return _shaded_floor(table, tile, inset)
    top = _top(table, tile, inset)
    bevel = min(max(_BEVEL, 2 * tile.pixel), shorter / 24)
    if inset.min() > bevel + tile.pixel:
        return top
    on_side = smooth(past_side - past_end, -bevel / 3, bevel / 3)
    top = _bevelled(top, ramp(inset, bevel, 0), _facing(tile, on_side))
    return blend(_shaded_floor(table, tile, inset), top, tile.inside(-inset))


def _top(table: Table, tile: Tile, inset: Field) -> Field:
    """A table that is all napkin, say, is a wooden one with a napkin right across it."""
    look = table.surface.look
    colour = MATERIALS.get(look, wood)(tile, inset)
    cover = (
        [Patch(table.surface, 0, 0, table.width, table.height)] if look in PATCH_MATERIALS else []
    )
    for patch in (*cover, *table.patches):
        paint_patch(colour, patch, tile)
    return floats(colour * _lamplight(table, tile))


def _rimmed(table: Table, tile: Tile) -> Field:
    """A mitred walnut rail with a brass inlay stands round the top, and shades it."""
    width = min(_RIM_WIDTH, _RIM_SHARE * max(table.width, table.height))
    past_side, past_end = _past_edges(table, tile, (0, 0))
    out = floats(np.maximum(past_side, past_end))
    beyond = _distance_out(past_side - width, past_end - width, 0.6 * width)
    if beyond.min() > tile.pixel:
        return _shaded_floor(table, tile, -beyond, width)
    top = _top(table, tile, -out)
    shift = (-0.4 * width * TOWARDS_LIGHT[0], -0.4 * width * TOWARDS_LIGHT[1])
    shadow = smooth(floats(np.maximum(*_past_edges(table, tile, shift))), -0.3 * width, width / 4)
    top = floats(top * (1 - 0.45 * shadow) * (1 - 0.3 * smooth(out, -0.3 * width, 0)))
    if out.max() < -tile.pixel:
        return top
    on_side = tile.inside(past_end - past_side)
    grain = blend(tile.fbm(45, 1.1, 120, 3, 0.7), tile.fbm(1.1, 45, 124, 3, 0.7), on_side)
    rail = blend(planes((112, 62, 36)), planes((56, 28, 18)), 0.45 + 0.4 * grain)
    rail *= 1 - 0.5 * tile.line(past_side - past_end, 0.4)
    rail = blend(rail, planes((206, 166, 88)), tile.line(out - width / 2, 0.08 * width))
    facing = _facing(tile, on_side)
    rail = _bevelled(rail, ramp(out, 0.3 * width, 0), -facing)
    rail = _bevelled(rail, ramp(beyond, -0.3 * width, 0), facing)
    inner = blend(rail, top, tile.inside(out))
    return blend(_shaded_floor(table, tile, -beyond, width), inner, tile.inside(beyond))


def _facing(tile: Tile, on_side: Field) -> Field:
    """How far the nearest edge faces the light."""
    return blend(np.sign(tile.y) * TOWARDS_LIGHT[1], np.sign(tile.x) * TOWARDS_LIGHT[0], on_side)


def _past_edges(table: Table, tile: Tile, shift: Point) -> tuple[Field, Field]:
    return (
        floats(abs(tile.across - shift[0]) - table.width / 2)[None, :],
        floats(abs(tile.up - shift[1]) - table.height / 2)[:, None],
    )


def _distance_out(past_side: Field, past_end: Field, corner: float) -> Field:
    """The signed distance from a rectangle with rounded corners."""
    x, y = past_side + corner, past_end + corner
    outside = np.sqrt(np.maximum(x, 0) ** 2 + np.maximum(y, 0) ** 2)
    return floats(outside + np.minimum(np.maximum(x, y), 0) - corner)


def _lamplight(table: Table, tile: Tile) -> Field:
    """A pool of light, a little up and to the left of the table's middle."""
    across = bell(tile.x, 0.12 * table.width * TOWARDS_LIGHT[0], 0.62 * table.width)
    up = bell(tile.y, 0.12 * table.height * TOWARDS_LIGHT[1], 0.7 * table.height)
    return floats(0.72 + 0.34 * across * up)


def _bevelled(top: Field, slope: Field, facing: Field) -> Field:
    """`slope` runs from 0 on the flat to 1 at the edge; `facing` is positive towards the light."""
    glint = bell(slope, 0.45, 0.25) * smooth(slope, 0, 0.2) * (0.06 + 0.17 * np.maximum(facing, 0))
    return floats(top * (1 + 0.4 * facing * slope - 0.42 * slope**3) + glint * (0.5 + top))


def _shaded_floor(table: Table, tile: Tile, inset: Field, rim: float = 0.0) -> Field:
    reach = _SHADOW_SHARE * min(table.width, table.height)
    shift = (-reach * TOWARDS_LIGHT[0], -reach * TOWARDS_LIGHT[1])
    shadow = smooth(
        _distance_out(*_past_edges(table, tile, shift), reach) - rim, 1.6 * reach, -reach
    )
    near = smooth(inset, -0.7 * reach, 0)
    return floats(floor(tile) * ((1 - 0.66 * shadow) * (1 - 0.3 * near)))
