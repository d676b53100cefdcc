"""Finding the rims of coins in a picture.

Cheap detectors propose circles. Each is fitted to the edges round it as an ellipse, and kept if
an edge of the right direction runs along most of it.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from sandbox.measure.pixels import Levels, Pixels, sampled
from sandbox.model.coin import Point
from sandbox.model.trace import Floats

_RAYS = 90
ANGLES = np.linspace(0, math.tau, _RAYS, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
# Seen from near its centre, a near-circle's radius is a sum of these: size, shift and squash.
HARMONICS = np.column_stack([np.ones(_RAYS), _DIRECTIONS, np.cos(2 * ANGLES), np.sin(2 * ANGLES)])
_STEPS = 49  # samples along a ray
_TRIALS = 240

_CHROMA_WEIGHT = 2.5  # a shadow changes lightness alone, so colour is the better witness
_FAINTEST_EDGE = 1.6  # Lab levels a pixel
_ALIGNED = 0.9  # the share of an edge's energy that must lie across the rim
_MIN_SUPPORT = 0.62  # a pattern on a cloth seldom follows more of an ellipse than this
CLEAR_SUPPORT = 0.8
_MIN_RADIUS = 7.0  # pixels
_FLATTEST = 0.45  # the short axis over the long: 63° of tilt
_SIZE_RANGE = (0.56, 1.75)  # of the typical radius: no currency's coins differ by more
_CORE = 0.72  # the radius of a two-metal coin's core, as a share of the coin's
_ROUGH_RADIUS, _FINE_RADIUS = 30.0, 110.0  # pixels: the coin's size where its edges are read
_SOFT = 0.02  # of the radius: an edge wider than this is blurred
_SEARCH_SIDES = (800, 1600)  # pixels: the larger is for coins too small to see in the smaller
_MAX_SEEDS = 120  # from one detector, before the coins' size is known
_MAX_SIZED_SEEDS = 600


@dataclass(frozen=True, eq=False)
class Rim:
    """An ellipse in pixels: `axes` is the symmetric matrix that takes the unit circle to it.

    `support` is the share of it along which the picture has an edge. `ripple` is how far that
    edge lies outside it at each of `ANGLES`, as a share of the radius.
    """

    centre: Floats
    axes: Floats
    support: float = 0.0
    ripple: Floats | None = None

    @staticmethod
    def circle(x: float, y: float, radius: float) -> "Rim":
        return Rim(np.array([x, y], float), radius * np.eye(2))

    @cached_property
    def radius(self) -> float:
        """That of the circle with the same area."""
        (a, b), (c, d) = self.axes.tolist()
        return math.sqrt(abs(a * d - b * c))

    def points(self, shares: Sequence[float] | Floats) -> Floats:
        """Points at these shares of the radius along each ray, as [ray, share, x and y]."""
        spokes = _DIRECTIONS @ self.axes
        return np.asarray(self.centre + spokes[:, None] * np.asarray(shares)[:, None])

    def reach(self, point: Point | Floats) -> float:
        """How far out the point lies: 0 at the centre, and 1 on the rim."""
        (a, b), (c, d) = self.axes.tolist()
        x, y = point[0] - self.centre[0], point[1] - self.centre[1]
        return math.hypot(d * x - b * y, a * y - c * x) / self.radius**2


def find_rims(pixels: Pixels, plausible: Callable[[Rim], bool]) -> list[Rim]:
    """The coins in an RGB picture, in no order, from among the `plausible` rims."""
    edges = _Edges(pixels)
    fitted: list[Rim] = []
    for side in _SEARCH_SIDES:
        scale = min(1.0, side / max(pixels.shape))
        _fit_seeds(edges, _seeds(pixels, scale), plausible, fitted)
        rims = _choose(fitted)
        if scale == 1 or (rims and _typical_radius(rims) * scale > 2 * _MIN_RADIUS):
            break
    if not rims:
        return []
    _fit_seeds(edges, _sized_seeds(pixels, _typical_radius(rims)), plausible, fitted)
    cores = [replace(rim, axes=rim.axes / _CORE) for rim in _choose(fitted)]
    fitted += filter(plausible, filter(None, (_fit(edges, core, (0.12, 0.08)) for core in cores)))
    return [_polish(edges, rim) for rim in _choose(fitted)]


def rim_at(pixels: Pixels, point: Point, like: Rim) -> Rim:
    """The rim of a coin that someone has pointed at. With no edge there, one like `like`."""
    edges = _Edges(pixels)
    unseen = Rim(np.array(point, float), like.axes)
    seeds = [unseen, *(Rim(at, like.axes) for at in unseen.points([0.45])[::15, 0])]
    fits = filter(None, (_fit(edges, seed, (0.3, 0.12), _MIN_SUPPORT * 0.7) for seed in seeds))
    least, most = _SIZE_RANGE
    likely = [r for r in fits if r.reach(point) < 1 and least < r.radius / like.radius < most]
    best = max(likely, key=lambda rim: rim.support * rim.radius, default=None)
    return unseen if best is None else _polish(edges, best)


def _resized(pixels: Pixels, scale: float) -> Pixels:
    if scale >= 1 or min(pixels.shape[:2]) * scale < 1:
        return pixels
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8)


class _Edges:
    """The picture's colour gradients, at whichever scale suits a coin."""

    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self._tensors: dict[int, Levels] = {}

    def across(self, rim: Rim, shares: Floats, radius: float) -> tuple[Floats, Floats]:
        """The squared gradient across the rim and along it, where its radius is about `radius`."""
        level = max(0, round(math.log2(rim.radius / radius)))
        points = (rim.points(shares) + 0.5) / 2**level - 0.5
        xx, xy, yy = np.moveaxis(sampled(self._tensor(level), points), 2, 0)
        normals = _DIRECTIONS @ np.linalg.inv(rim.axes)
        x, y = (normals / np.hypot(*normals.T)[:, None]).T[..., None]
        across = xx * x * x + 2 * xy * x * y + yy * y * y
        return across, xx + yy - across

    def _tensor(self, level: int) -> Levels:
        if level not in self._tensors:
            lab = cv2.cvtColor(_resized(self._pixels, 0.5**level), cv2.COLOR_RGB2LAB)
            smooth = cv2.GaussianBlur(lab.astype(np.float32), (0, 0), 1.0)
            dx = cv2.Sobel(smooth, -1, 1, 0, scale=1 / 8)
            dy = cv2.Sobel(smooth, -1, 0, 1, scale=1 / 8)
            weights = np.array([[1, _CHROMA_WEIGHT**2, _CHROMA_WEIGHT**2]])
            parts = [cv2.transform(a * b, weights) for a, b in ((dx, dx), (dx, dy), (dy, dy))]
            self._tensors[level] = np.asarray(cv2.merge(parts), np.float32)
        return self._tensors[level]


def _seeds(pixels: Pixels, scale: float) -> list[Rim]:
    """Round edges in lightness and in yellowness, and round patches unlike the table."""
    lab = cv2.cvtColor(_resized(pixels, scale), cv2.COLOR_RGB2LAB)
    yellow = lab[..., 2].astype(np.float32)
    contrasted = np.clip(128 + 4 * (yellow - np.median(yellow)), 0, 255).astype(np.uint8)
    found = []
    for channel, roundness in ((lab[..., 0], 0.4), (contrasted, 0.5)):
        circles = cv2.HoughCircles(
            cv2.GaussianBlur(channel, (0, 0), 1.3),
            cv2.HOUGH_GRADIENT_ALT,
            dp=1.5,
            minDist=10,
            param1=120,
            param2=roundness,
            minRadius=round(_MIN_RADIUS),
            maxRadius=max(round(_MIN_RADIUS) + 1, min(lab.shape[:2]) // 3),
        )
        found += _circles(circles, scale)[:_MAX_SEEDS]
    return found + _circles(_patches(np.asarray(lab, np.uint8)), scale)[: _MAX_SEEDS // 2]


def _patches(lab: Pixels) -> Floats:
    """The largest circles that fit in what differs from the table's colour."""
    smooth = cv2.GaussianBlur(lab, (0, 0), 1.5).astype(np.float32)
    table = np.median(smooth[::4, ::4], axis=(0, 1))
    unlike = np.sqrt(cv2.transform((smooth - table) ** 2, np.array([[0.25, 2.25, 2.25]])))
    _, mask = cv2.threshold(unlike.clip(0, 255).astype(np.uint8), 0, 1, cv2.THRESH_OTSU)
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(mask, outlines, -1, (1,), cv2.FILLED)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 5)
    peaks = (depth == cv2.dilate(depth, np.ones((15, 15), np.uint8))) & (depth > _MIN_RADIUS)
    # A flat ridge is one peak.
    *_, centres = cv2.connectedComponentsWithStats(peaks.astype(np.uint8))
    x, y = np.round(centres[1:]).astype(int).T
    circles = np.column_stack([x, y, depth[y, x]])
    circles = circles[(circles[:, 2] > _MIN_RADIUS) & (circles[:, 2] < min(mask.shape) / 2)]
    return np.asarray(circles[np.argsort(-circles[:, 2])], float)


def _sized_seeds(pixels: Pixels, radius: float) -> list[Rim]:
    """Once the coins' size is known, a far less choosy search is cheap."""
    scale = min(1.0, 20 / radius)
    grey = cv2.cvtColor(_resized(pixels, scale), cv2.COLOR_RGB2GRAY)
    circles = cv2.HoughCircles(
        cv2.GaussianBlur(grey, (0, 0), 1.0),
        cv2.HOUGH_GRADIENT,
        dp=1,
        minDist=0.7 * radius * scale,
        param1=40,
        param2=11,
        minRadius=int(0.65 * radius * scale),
        maxRadius=int(1.45 * radius * scale),
    )
    return _circles(circles, scale)[:_MAX_SIZED_SEEDS]


def _circles(found: NDArray[np.generic] | None, scale: float) -> list[Rim]:
    rows = [] if found is None else found.reshape(-1, 3).tolist()
    return [
        Rim.circle((x + 0.5) / scale - 0.5, (y + 0.5) / scale - 0.5, r / scale) for x, y, r in rows
    ]


def _fit_seeds(
    edges: _Edges, seeds: Iterable[Rim], plausible: Callable[[Rim], bool], fitted: list[Rim]
) -> None:
    """Add to `fitted`, passing over each seed that lies on a coin already clearly seen."""
    for seed in seeds:
        radius = seed.radius
        clear = (rim for rim in fitted if rim.support > CLEAR_SUPPORT)
        if not any(
            0.4 < radius / rim.radius < 1.08 and rim.reach(seed.centre) < 0.8 for rim in clear
        ):
            fitted += filter(plausible, filter(None, [_fit(edges, seed, (0.36, 0.14))]))


def _fit(
    edges: _Edges, rim: Rim, spans: Sequence[float], least: float = _MIN_SUPPORT
) -> Rim | None:
    """The ellipse near `rim`, sought within each of `spans` in turn, if it could be a coin."""
    for done, span in enumerate(spans, 1):
        rim = _snap(edges, rim, span, _ROUGH_RADIUS)
        short, long = np.linalg.eigvalsh(rim.axes)
        if short < _FLATTEST * long or rim.radius < _MIN_RADIUS:
            return None
        rim = replace(rim, support=_support(edges, rim))
        if rim.support < (least if done == len(spans) else least / 2):
            return None
    return rim


def _polish(edges: _Edges, rim: Rim) -> Rim:
    """The same rim from a sharper picture, where a coin's edge stands out from its shadow's."""
    fine = _snap(edges, _snap(edges, rim, 0.17, _FINE_RADIUS, crisp=True), 0.03, _FINE_RADIUS)
    return replace(fine, support=rim.support)


def _support(edges: _Edges, rim: Rim) -> float:
    across, along = edges.across(rim, np.array([0.98, 1, 1.02]), _ROUGH_RADIUS)
    return float(np.mean((across > _ALIGNED * (across + along)) & (across > _FAINTEST_EDGE**2)))


def _trials() -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
    """For RANSAC: five rays spread round the rim, which edge to take on each, and the solver."""
    rng = np.random.default_rng(0)
    fifth = _RAYS // 5
    rays = np.arange(5) * fifth + rng.integers(0, fifth * 2 // 3, (_TRIALS, 5))
    rays = (rays + rng.integers(0, _RAYS, (_TRIALS, 1))) % _RAYS
    outermost = rng.random((_TRIALS, 5)) < rng.choice([0, 0.5, 1], (_TRIALS, 1))
    return rays, outermost.astype(np.intp), np.linalg.inv(HARMONICS[rays]).astype(float)


_TRIAL_RAYS, _TRIAL_EDGES, _TRIAL_SOLVERS = _trials()


def _snap(edges: _Edges, rim: Rim, span: float, radius: float, *, crisp: bool = False) -> Rim:
    """The ellipse within `span` of the rim's radius that runs along the most edge.

    With `crisp`, how sharp an edge is counts for more than how strong: a shadow's is soft.
    """
    shares = np.linspace(1 - span, 1 + span, _STEPS)
    across, along = edges.across(rim, shares, radius)
    strength = np.sqrt(np.maximum(across - 2 * along, 0))
    step = shares[1] - shares[0]
    if crisp:
        soft = cv2.GaussianBlur(strength, (0, 1), _SOFT / step, borderType=cv2.BORDER_REPLICATE)
        strength = np.maximum(strength - 0.8 * soft, 0)
    peaks = np.zeros(strength.shape, bool)
    peaks[:, 1:-1] = (strength[:, 1:-1] > strength[:, :-2]) & (strength[:, 1:-1] >= strength[:, 2:])
    tallest = strength.max(axis=1, keepdims=True)
    outermost = _STEPS - 1 - (peaks & (strength > 0.35 * tallest))[:, ::-1].argmax(axis=1)
    candidates = np.column_stack([strength.argmax(axis=1), outermost])

    # Saturated, so that a faint edge all round beats a glint on one side.
    merit = strength / (strength + (0.05 if crisp else 0.4) * tallest.mean() + 1e-6)
    picked = candidates[_TRIAL_RAYS, _TRIAL_EDGES]
    curves = (_TRIAL_SOLVERS @ picked[..., None])[..., 0] @ HARMONICS.T
    steps = np.clip(np.rint(curves).astype(int), 0, _STEPS - 1)
    along_curves = np.where(np.abs(curves - steps) < 1, merit[np.arange(_RAYS), steps], 0)
    # The larger is favoured, since a coin's design has rings inside its rim.
    scores = along_curves.mean(axis=1) * shares[steps].mean(axis=1)
    curve = curves[scores.argmax()]

    width = max(1.2 / min(radius, rim.radius) / step, 1.0)  # about a pixel, in steps
    for _ in range(3):
        near = strength**2 * np.exp(-0.5 * ((np.arange(_STEPS) - curve[:, None]) / width) ** 2)
        mass = near.sum(axis=1) + 1e-9
        found = near @ np.arange(_STEPS) / mass
        weights = mass / (mass + 0.15 * mass.mean()) / (1 + (2 * (found - curve) / width) ** 2)
        weighted = HARMONICS.T * (weights + 1e-6)
        terms = np.linalg.solve(weighted @ HARMONICS, weighted @ found)
        curve = HARMONICS @ terms
    change = np.clip(terms * step, -2 * span, 2 * span)
    change[0] += shares[0]
    return replace(reshaped(rim, change), ripple=(found - curve) * step * (mass > 1e-6))


def reshaped(rim: Rim, terms: Floats) -> Rim:
    """The ellipse that lies `HARMONICS @ terms` of the way out to this one, along each ray."""
    size, x, y, plus, cross = terms
    stretched = rim.axes @ np.array([[size + plus, cross], [cross, size - plus]])
    turn, lengths, _ = np.linalg.svd(stretched)
    return Rim(rim.centre + rim.axes @ [x, y], turn * lengths @ turn.T)


def _choose(fitted: Sequence[Rim]) -> list[Rim]:
    """The rims that are coins: not part of one, not overlapping a better, and alike in size."""
    coins = [rim for rim in fitted if not _is_plate(rim, fitted)]
    kept: list[Rim] = []
    for rim in sorted(coins, key=lambda rim: -rim.support):
        # A core, a hole or a ring of the design may well be sharper than the coin's own edge.
        part = any(other.support > rim.support - 0.25 and _holds(other, rim) for other in coins)
        if not part and not any(_overlap(rim, other) for other in kept):
            kept.append(rim)
    if not kept:
        return []
    typical = _typical_radius(kept)
    return [rim for rim in kept if _SIZE_RANGE[0] < rim.radius / typical < _SIZE_RANGE[1]]


def _is_plate(rim: Rim, fitted: Sequence[Rim]) -> bool:
    """Whether three or more clear rims lie side by side within this one."""
    inside: list[Rim] = []
    for each in fitted:
        if each.support > CLEAR_SUPPORT and _holds(rim, each):
            inside += [] if any(_overlap(each, other) for other in inside) else [each]
    return len(inside) >= 3


def _holds(outer: Rim, inner: Rim) -> bool:
    ratio = inner.radius / outer.radius
    return ratio < 0.88 and outer.reach(inner.centre) < 1 - 0.8 * ratio


def _overlap(first: Rim, second: Rim) -> bool:
    a, b = first.reach(second.centre), second.reach(first.centre)
    return a * b <= 0.72 * (a + b)


def _typical_radius(rims: Sequence[Rim]) -> float:
    best = max(rim.support for rim in rims)
    return float(np.median([rim.radius for rim in rims if rim.support > best - 0.15]))
