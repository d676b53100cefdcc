"""What each table top, and the floor under it, looks like. Lengths are in mm.

A material takes a tile and each pixel's distance in from the table's edge, and gives three
planes of colour. All are middle tones, so that dark heads, light tails and the marks stand out.

Everything is a function of table millimetres, so any zoom or pan shows the same grain. Detail
too fine for the pixels fades to its mean rather than shimmering.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sandbox.art.pixels import Field, bell, blend, floats, planes, ramp, smooth

Axis = NDArray[np.float64]
Cells = NDArray[np.int64]
_Taps = tuple[Cells, Field]  # indexes and weights, each as [tap, place]

_LATTICE = 509  # a prime, so that octaves never repeat in step
_OCTAVE_RATIO = 2.13
_FADES_BELOW, _GONE_BELOW = 1.8, 0.6  # pixels to a cell of noise
# B-splines: a row for each tap, with its weight's coefficients of 1, t, t² and t³.
_LINEAR = floats([[1, -1], [0, 1]])
_CUBIC = floats([[1, -3, 3, -1], [4, 0, -6, 3], [1, 3, 3, -3], [0, 0, 0, 1]]) / 6

_PLANK = 104.0
_RING = 1.5
_FLOOR_TILE = 64.0
_THREAD = 0.9


@cache
def _lattice() -> Field:
    # RandomState, unlike Generator, promises the same numbers in every numpy release.
    return floats(np.random.RandomState(1949).uniform(-1, 1, (_LATTICE, _LATTICE)))


def _cell_noise(columns: Cells | int, rows: Cells, seed: int) -> Field:
    """A fixed number from -1 to 1 for each cell."""
    return floats(_lattice()[(rows + 101 * seed) % _LATTICE, (columns + 37 * seed) % _LATTICE])


@dataclass(frozen=True, slots=True, eq=False)
class Tile:
    """`across` and `up` are the mm of each column and row; `pixel` is the mm between them."""

    across: Axis
    up: Axis
    pixel: float

    @property
    def x(self) -> Field:
        return floats(self.across)[None, :]

    @property
    def y(self) -> Field:
        return floats(self.up)[:, None]

    def zeros(self) -> Field:
        return np.zeros((len(self.up), len(self.across)), np.float32)

    def visibility(self, size: float) -> float:
        """1 for a feature of `size` mm that the pixels can show, falling to 0 for a finer one."""
        return min(1.0, max(0.0, (size / self.pixel - _GONE_BELOW) / (_FADES_BELOW - _GONE_BELOW)))

    def noise(self, wide: float, tall: float, seed: int, *, angular: bool = False) -> Field:
        """Smooth noise within ±1, in cells of `wide` by `tall` mm; or with creases, if angular."""
        strength = self.visibility(min(wide, tall))
        if not strength:
            return self.zeros()
        spline = _LINEAR if angular else _CUBIC
        columns, across = _taps(self.across / wide + 0.37 * seed, spline)
        rows, up = _taps(self.up / tall + 0.61 * seed, spline)
        cells = _cell_noise(columns[:, None], rows[None, :], seed) * strength
        return _between_rows(np.ascontiguousarray(_between_rows(cells, across).T), up)

    def fbm(self, wide: float, tall: float, seed: int, octaves: int, keep: float = 0.5) -> Field:
        """Fractal noise: each octave is about twice as fine as the last, and `keep` as strong."""
        total = self.zeros()
        for octave in range(octaves):
            finer = _OCTAVE_RATIO**octave
            if self.visibility(min(wide, tall) / finer):
                total += self.noise(wide / finer, tall / finer, seed + octave) * keep**octave
        return total

    def slope(self, field: Field) -> Field:
        """How much the field changes in a millimetre."""
        down, across = np.gradient(field, self.pixel)
        return floats(np.sqrt(down * down + across * across + 1e-12))

    def contours(self, field: Field) -> Field:
        """The distance in mm to the nearest place where the field is a whole number."""
        return floats(abs(field - np.rint(field)) / self.slope(field))

    def line(self, distance: Field, width: float | Field) -> Field:
        """How much of each pixel is covered by a line of `width` mm, `distance` mm away."""
        covered = (width / 2 - abs(distance)) / self.pixel + 0.5
        return floats(np.maximum(np.minimum(covered, np.minimum(width / self.pixel, 1)), 0))

    def inside(self, distance: Field) -> Field:
        """How much of each pixel is where a signed distance in mm is negative."""
        return ramp(distance, self.pixel / 2, -self.pixel / 2)

    def scatter(self, spacing: float, stray: float, seed: int) -> tuple[Field, Field, Field]:
        """One point to a cell, up to `stray` mm off centre: x and y from it, and its own noise."""
        across, up = self.across / spacing + 0.37 * seed, self.up / spacing + 0.61 * seed
        columns, column_of = np.unique(np.floor(across).astype(np.int64), return_inverse=True)
        rows, row_of = np.unique(np.floor(up).astype(np.int64), return_inverse=True)
        off_x, off_y, variate = (
            _cell_noise(columns[None, :], rows[:, None], seed + draw)
            .take(column_of, 1)
            .take(row_of, 0)
            for draw in range(3)
        )
        x = floats((across % 1 - 0.5) * spacing)[None, :] - off_x * stray
        y = floats((up % 1 - 0.5) * spacing)[:, None] - off_y * stray
        return x, y, variate


def from_multiple(place: Field, spacing: float) -> Field:
    """The signed distance to the nearest multiple of `spacing`."""
    return floats(place - np.rint(place / spacing) * spacing)


def _taps(places: Axis, spline: Field) -> tuple[Cells, _Taps]:
    """The lattice lines that `places` need, and each tap's index among them and its weight."""
    first, taps = np.floor(places), np.arange(len(spline))[:, None]
    lines, index = np.unique(first.astype(np.int64) + taps, return_inverse=True)
    weights = spline @ np.vander(places - first, len(spline), increasing=True).T
    return lines, (index.reshape(weights.shape), floats(weights))


def _between_rows(field: Field, taps: _Taps) -> Field:
    index, weights = taps
    return floats(np.einsum("trc,tr->rc", field.take(index, 0), weights))


Material = Callable[[Tile, Field], Field]


def floor(tile: Tile, blur: float = 0.0) -> Field:
    """Dark octagonal tiles, with a small square at each corner. `blur` is in mm."""
    soft = replace(tile, pixel=max(tile.pixel, blur))
    across, up = (abs(from_multiple(place, _FLOOR_TILE)) for place in (tile.x, tile.y))
    corner = (across + up - 0.2 * _FLOOR_TILE) * 0.5**0.5
    joint = np.minimum(abs(corner), np.maximum(np.minimum(across, up), -corner))
    _, _, tone = tile.scatter(_FLOOR_TILE, 0, 0)
    in_corner = soft.inside(corner)
    glaze = blend(1 + 0.07 * tone, 0.72, in_corner) + 0.1 * soft.fbm(14, 14, 3, 2)
    return floats(planes((31, 47, 43)) * (glaze * (1 - 0.42 * soft.line(joint, 1.2))))


def wood(tile: Tile, inset: Field) -> Field:
    """Waxed oak planks, each a slice through the growth rings of its own log."""
    plank = np.rint(tile.up / _PLANK).astype(np.int64)
    board = replace(tile, up=tile.up + plank * 977.0)
    from_middle = from_multiple(tile.y, _PLANK)
    from_heart = (
        from_middle + 24 * _cell_noise(0, plank, 4)[:, None] + 16 * board.noise(170, 300, 5)
    )
    swing = np.sin(tile.x / 210 + 3 * _cell_noise(1, plank, 4)[:, None])
    depth = 44 + 17 * swing + 3.5 * board.noise(80, 30, 6)
    years = (np.sqrt(from_heart**2 + depth**2) + 0.55 * board.fbm(30, 3.2, 7, 3)) / _RING
    years += 0.5 * np.sin(years * 0.83) + 0.5 * np.sin(years * 0.31)
    season = years - np.floor(years)
    # Wood darkens slowly through a year and starts pale again in spring.
    latewood = season**2 * smooth(season, 1.0, 0.86) - 0.27
    latewood *= smooth(tile.slope(years) * tile.pixel, 0.45, 0.12)
    pores = smooth(0.7 * board.noise(3.2, 0.26, 11) + board.noise(1.5, 0.08, 10), 0.1, 0.6)
    pores *= 0.7 + latewood
    fibres = board.fbm(70, 1.7, 12, 4, 0.75)
    dark = 0.42 + 0.4 * latewood + 0.17 * fibres + 0.24 * pores + 0.3 * board.noise(260, 22, 17)
    dark += 0.07 * _cell_noise(2, plank, 4)[:, None]
    seam = tile.line(abs(from_middle) - _PLANK / 2, 0.45)
    return blend(planes((164, 113, 68)), planes((88, 51, 29)), dark + 0.75 * seam)


def marble(tile: Tile, inset: Field) -> Field:
    """Polished grey marble: folded beds, veined along them in white and across them in gold."""
    fold = tile.fbm(110, 110, 20, 7, 0.47)
    cloud = tile.fbm(24, 24, 30, 6, 0.72)
    bed = (0.5 * tile.x + 0.87 * tile.y) / 100 + 0.62 * fold
    streaks = _beds(tile, bed + 0.03 * cloud)
    colour = blend(planes((74, 82, 94)), planes((156, 157, 158)), 0.5 + 0.17 * cloud + streaks)
    white = tile.zeros()
    for seed, count, parting, width in ((38, 1.3, 0.02, 2.0), (39, 3.1, -0.1, 0.6)):
        strength = smooth(tile.noise(70, 50, seed) + 0.3 * cloud, -0.5, 0.6)
        distance = tile.contours(bed * count + parting * cloud + 0.3)
        core = 0.2 + width * strength**2
        white += strength * (0.26 * tile.line(distance, core) + 0.12 * bell(distance / core, 0, 2))
    fault = (0.93 * tile.x + 0.1 * tile.y) / 64 - 0.7 * fold + 0.05 * cloud
    gold = tile.line(tile.contours(fault), 0.5 + 0.5 * cloud) * smooth(streaks, 0.2, -0.3)
    colour = blend(colour, planes((204, 180, 138)), 0.5 * gold)
    return blend(colour, planes((236, 234, 228)), white * tile.visibility(12))


def _beds(tile: Tile, depth: Field) -> Field:
    """Layers of many thicknesses. `depth` goes up by 1 in about 100 mm."""
    layers = tile.zeros()
    for rate, strength in ((7.3, 0.1), (17.9, 0.08), (41.0, 0.06), (97.0, 0.045), (211.0, 0.03)):
        layers += np.sin(depth * rate + 9 * layers) * (strength * tile.visibility(150 / rate))
    return layers


def ice(tile: Tile, inset: Field) -> Field:
    """Deep lake ice: cracks that go down into it, trapped bubbles, and frost at the edge."""
    cloud = tile.fbm(70, 55, 40, 4, 0.55)
    rime = tile.fbm(2.2, 2.2, 46, 3, 0.8)
    white = smooth(inset + 14 * cloud + 5 * rime, 17, -5) * 0.6 + 0.035 * rime
    white += _cracks(tile, rime) + _bubbles(tile, cloud)
    colour = blend(planes((52, 100, 136)), planes((112, 162, 190)), 0.45 + 0.45 * cloud)
    return blend(colour, planes((226, 243, 250)), white)


def _cracks(tile: Tile, rime: Field) -> Field:
    """Each is a bright line at the surface, beside the pale wall of its depth."""
    kinks = tile.noise(37, 31, 50, angular=True) * 7 + tile.noise(6, 5, 51, angular=True) * 0.6
    white = tile.zeros()
    sets = ((0.5, 0.86, 97), (-0.8, 0.6, 113), (0.97, -0.25, 131), (-0.2, 0.98, 71))
    for seed, (across, up, spacing) in enumerate(sets, 52):
        beside = from_multiple(across * tile.x + up * tile.y + kinks + 31 * seed, spacing)
        strength = smooth(tile.noise(70, 70, seed), -0.3, 0.3) * tile.visibility(12)
        wall = tile.inside(-beside) * ramp(beside + 2.5 * rime - 0.5 * kinks, 7, -5)
        white += strength * (0.34 * tile.line(beside, 0.3) + 0.3 * wall)
    return white


def _bubbles(tile: Tile, cloud: Field) -> Field:
    spacing = 8.0
    x, y, variate = tile.scatter(spacing, 0.36 * spacing, 60)
    size = ramp(variate + cloud, 0.3, 1.5) * 0.12 * spacing
    from_skin = np.sqrt(x * x + y * y) - size
    bubble = 0.14 * tile.inside(from_skin) + 0.3 * tile.line(from_skin, 0.2)
    return floats(bubble * ramp(size, 0, tile.pixel))


def glass(tile: Tile, inset: Field) -> Field:
    """Sea-green plate glass: the floor shows through, and a window is mirrored in it."""
    colour = floor(tile, blur=2.2) * 1.25 + planes((24, 44, 50))
    slant = from_multiple(0.8 * tile.x - 0.6 * tile.y + 60, 330)
    panes = smooth(abs(slant + 22), 36, 33) * (0.11 + slant / 1100)
    panes += 0.075 * smooth(abs(slant - 29), 7, 5) + 0.05 * smooth(abs(slant - 150), 14, 10)
    etched = 0.22 * tile.line(inset - 9, 0.9) + 0.14 * tile.line(inset - 11.2, 0.35)
    colour = blend(colour, planes((214, 238, 240)), panes + 0.08 * bell(slant, 0, 90) + etched)
    return blend(
        colour, planes((96, 190, 166)), 0.5 * tile.inside(inset - 4) + 0.2 * bell(inset, 0, 9)
    )


def laminate(tile: Tile, inset: Field) -> Field:
    """A 1950s laminate, printed with boomerangs and edged with aluminium."""
    colour = planes((92, 106, 134)) * (1 + 0.045 * tile.fbm(0.8, 0.8, 70, 2, 0.9))
    inks = ((72, 31.0, (190, 200, 214)), (76, 37.0, (44, 52, 82)), (80, 43.0, (214, 176, 160)))
    for seed, spacing, ink in inks:
        x, y, variate = tile.scatter(spacing, spacing / 2 - 12.5, seed)
        cos, sin = np.cos(variate * 9), np.sin(variate * 9)
        along, aside = x * cos + y * sin, y * cos - x * sin
        bend = np.sqrt(along**2 + 9) * 0.72 - 5
        outline = np.sqrt((along / 10.5) ** 2 + ((aside + bend) / 2.7) ** 2) - 1
        printed = tile.line(outline / np.minimum(tile.slope(outline), 0.5), 0.45)
        colour = blend(colour, planes(ink), 0.36 * printed * tile.visibility(3))
    ribs = 0.92 + 0.1 * np.cos(inset * 5) * tile.visibility(0.6)
    colour *= 1 - 0.4 * tile.line(inset - 3.6, 0.7)
    return blend(colour, planes((186, 192, 198)) * ribs, tile.inside(inset - 3.4))


def paper(tile: Tile, inset: Field) -> Field:
    """Brown drawing paper, ruled in centimetre squares."""
    tooth = tile.fbm(1.3, 1.1, 84, 4, 0.9)
    colour = planes((162, 143, 115)) * (1 + 0.045 * tooth + 0.035 * tile.fbm(40, 40, 90, 4, 0.7))
    for seed, spacing, shade in ((94, 7.0, -0.16), (98, 5.0, 0.14)):
        x, y, variate = tile.scatter(spacing, spacing / 2 - 1.7, seed)
        cos, sin = np.cos(variate * 40), np.sin(variate * 40)
        along = x * cos + y * sin
        fibre = tile.line(y * cos - x * sin + 0.3 * variate * along**2, 0.12)
        colour *= 1 + shade * fibre * ramp(abs(along), 1.5, 0.6)
    ruled = tile.zeros()
    for spacing, width, strength in ((10, 0.22, 0.3), (50, 0.4, 0.42)):
        across, up = (tile.line(from_multiple(p, spacing), width) for p in (tile.x, tile.y))
        ruled = np.maximum(
            ruled, np.maximum(across, up) * (strength * tile.visibility(spacing / 4))
        )
    return blend(colour, planes((70, 78, 92)), ruled * (1 + 0.5 * tooth) * tile.inside(9.7 - inset))


def cloth(tile: Tile, inset: Field) -> Field:
    """Green linen in a plain weave, with a stitched hem."""
    warp, weft = (np.cos(place * (np.pi / _THREAD)) for place in (tile.x, tile.y))
    weave = 0.1 * warp * weft + 0.17 * (np.maximum(abs(warp), abs(weft)) - 0.82)
    slubs = tile.fbm(11, _THREAD, 102, 2, 0.6) + tile.fbm(_THREAD, 11, 105, 2, 0.6)
    light = 1 + weave * tile.visibility(0.7 * _THREAD) + 0.1 * slubs
    light += 0.07 * tile.noise(0.25, 0.25, 108) + 0.08 * tile.fbm(60, 60, 109, 3)
    light *= 1 - 0.22 * bell(inset, 8, 1.2)
    dashes = tile.line(from_multiple(tile.x + tile.y, 4.5), 3)
    stitches = 0.6 * tile.line(inset - 8, 0.6) * dashes * tile.visibility(2)
    return blend(planes((50, 108, 82)) * light, planes((214, 200, 156)), stitches)


MATERIALS: dict[str, Material] = {
    material.__name__: material for material in (ice, glass, marble, laminate, wood, paper, cloth)
}
