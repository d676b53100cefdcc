"""Where the camera stands, from the rims of a coin of known size and any bank card beside it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from sandbox.measure.discs import FilmedDisc
from sandbox.measure.film.outlines import RimOutline
from sandbox.measure.pixels import (
    Pixels,
    hue_first,
    inverse,
    lengths,
    mapped,
    peak_offset,
    rescaling,
    sampled,
)
from sandbox.model.trace import Floats

_CARD_SIDES = (85.60, 53.98)  # mm: ISO/IEC 7810 ID-1
_CARD_THICKNESS = 0.76  # mm
_CARD_ERROR = 0.4  # pixels, in a side's length

_FOCAL_LENGTH = 0.8  # of the picture's long side: a phone's main camera, about 29 mm
_RAY_ERROR = 0.7  # pixels: more than their scatter, since neighbouring rays err alike
# What is fitted, each with how far it is expected to stray from 0.
_PRIORS = np.array(
    [
        0.6,  # tilt about x, in radians
        0.6,  # tilt about y
        10.0,  # logarithm of the height, beside that of an untilted camera
        0.2,  # logarithm of the focal length, beside the usual one
        0.25,  # the share of the coin's wall that was taken for its top
        1.5,  # a shadow that was taken for the coin: its reach along x, in mm
        1.5,  # and along y
        0.25,  # how far outside the rim its edges were found, in pixels
    ]
)
_TOLERANCE, _MOST_STEPS = 1e-3, 30  # a step that gains a smaller share of chi-squared ends the fit
_CARD_EDGE_PRIOR = 2.0  # pixels: beside a card, the coin's size hardly counts
_TILTS = [
    (tilt * math.cos(turn), tilt * math.sin(turn))
    for tilt in (0.15, 0.55)
    for turn in np.radians(np.arange(10, 360, 60))
]
_GOOD_FIT, _FAIR_FIT = 8.0, 45.0  # of chi-squared, for each outline
_RIVAL = 6.0  # of chi-squared: another fit this near the best cannot be ruled out

_MOST_MISS = 0.3  # of each side, as the coin alone measures it
_MOST_CARDS = 3
_FINGER = 11.0  # mm: more than half its width
_EDGE_LEVELS = (90, 24)
_ALONG = np.linspace(0.12, 0.88, 40)  # clear of the round corners
_ROUGH, _ACROSS = np.arange(-14.0, 15), np.arange(-3, 3.01, 0.25)  # pixels
_STRAIGHT = 0.7  # pixels
_LEAST_STRAIGHT = 0.6  # of a side


@dataclass(frozen=True, slots=True, eq=False)
class Viewpoint:
    """`to_table` maps pixels to mm, level with the coin's top, from the point under the camera.

    `doubts` are other such maps, each one standard error away in an independent direction.
    `misfit` is the fit's chi-squared.
    """

    to_table: Floats
    height: float
    tilt: float
    doubts: tuple[Floats, ...]
    misfit: float
    terms: Floats

    def wall(self, outline: RimOutline, disc: FilmedDisc) -> Floats:
        """How far the coin's foot shows from its top, in pixels."""
        top = mapped(self.to_table, outline.centre)
        foot = top * self.height / (self.height + disc.thickness)
        return mapped(inverse(self.to_table), foot) - outline.centre


class _ViewpointFit:
    def __init__(
        self,
        size: tuple[int, int],
        disc: FilmedDisc,
        outlines: Sequence[RimOutline],
        card: Floats | None,
    ) -> None:
        self._middle, self._focal = (np.array(size) - 1) / 2, _FOCAL_LENGTH * max(size)
        self._disc, self._outlines, self._card = disc, outlines, card
        self._radius = float(np.mean([outline.radius for outline in outlines]))
        self._priors = _PRIORS if card is None else np.array([*_PRIORS[:-1], _CARD_EDGE_PRIOR])
        self._rims = [self._rim(outline) for outline in outlines]

    def _rim(self, outline: RimOutline) -> tuple[Floats, float, Floats]:
        """Its centre and points, pixels to a mm, and a matrix from misses to standard errors.

        The centre is free, so the matrix takes out whatever a shift would explain.
        """
        ways = np.linalg.solve(outline.axes, (outline.points - outline.centre).T).T
        doubt = 1 + 3 * (1 - outline.share + outline.shaded.mean()) + (self._card is not None)
        weigh = (np.eye(len(ways)) - ways @ np.linalg.pinv(ways)) / (_RAY_ERROR * doubt)
        per_mm = 2 * outline.radius / self._disc.diameter
        return np.vstack([outline.centre, outline.points]), per_mm, weigh

    def starts(self, near: Viewpoint | None) -> Iterator[Floats]:
        """Where to search from, the most promising first."""
        if near:
            yield near.terms
        yield from sorted(map(self._start_at, _TILTS), key=lambda at: _squares(self.misses(at)))

    def _start_at(self, tilt: tuple[float, float]) -> Floats:
        """With the height that gives the coin its true size."""
        terms = np.array([*tilt, 0, 0, 0, 0, 0, 0], float)
        radii = [outline.moved(self.to_table(terms)).radius for outline in self._outlines]
        terms[2] = math.log(self._disc.diameter / 2 / np.mean(radii))
        return terms

    def shadow_way(self, terms: Floats) -> Floats | None:
        """The unit vector towards the edges that may be a shadow's, if there are enough."""
        flat = [outline.moved(self.to_table(terms)) for outline in self._outlines]
        ways = np.vstack([each.points[each.shaded] - each.centre for each in flat])
        if len(ways) < 8:
            return None
        return np.asarray(ways.sum(axis=0) / (math.hypot(*ways.sum(axis=0)) + 1e-9))

    def height(self, terms: Floats) -> float:
        usual = self._focal * self._disc.diameter / 2 / self._radius
        return usual * math.exp(terms[2] + terms[3])

    def to_table(self, terms: Floats) -> Floats:
        focal, height = self._focal * math.exp(terms[3]), self.height(terms)
        rays = np.array([[1, 0, -self._middle[0]], [0, 1, -self._middle[1]], [0, 0, focal]])
        turn = cv2.Rodrigues(np.array([terms[0], terms[1], 0.0]))[0]
        return np.asarray(np.array([[height], [height], [1.0]]) * (turn @ rays))

    def solve(self, start: Floats) -> tuple[float, Floats, Floats]:
        """Return the chi-squared, the terms and the misses' slopes of the best fit near `start`."""
        from scipy.optimize import least_squares

        best = least_squares(self.misses, start, ftol=_TOLERANCE, max_nfev=_MOST_STEPS)
        return 2 * float(best.cost), best.x, best.jac

    def misses(self, terms: Floats) -> Floats:
        """In standard errors."""
        to_table, height, disc = self.to_table(terms), self.height(terms), self._disc
        parts = [terms / self._priors]
        for outline, (points, per_mm, weigh) in zip(self._outlines, self._rims, strict=True):
            flat = mapped(to_table, points)
            centre, rays = flat[0], flat[1:] - flat[0]
            radii = np.hypot(rays[:, 0], rays[:, 1])
            wall = np.maximum(rays @ -centre, 0) * (
                (terms[4] + outline.foot) * disc.thickness / height
            )
            shadow = np.maximum(rays @ terms[5:7], 0) * outline.shaded
            misses = radii - disc.diameter / 2 - (wall + shadow) / radii
            parts.append(weigh @ (misses * per_mm - terms[7]))
        if self._card is not None:
            lower = 1 + (disc.thickness - _CARD_THICKNESS) / height
            misses = _card_misses(mapped(to_table, self._card) * lower)
            parts.append(misses * 2 * self._radius / disc.diameter / _CARD_ERROR)
        return np.concatenate(parts)


def _card_misses(corners: Floats) -> Floats:
    """How far four sides and two diagonals are from a card's, in mm. A long side comes first."""
    spans = lengths(corners[[0, 1, 2, 3, 0, 1]] - corners[[1, 2, 3, 0, 2, 3]])
    diagonal = math.hypot(*_CARD_SIDES)
    return np.asarray(spans - [*_CARD_SIDES, *_CARD_SIDES, diagonal, diagonal])


def find_viewpoint(
    size: tuple[int, int],
    disc: FilmedDisc,
    outlines: Sequence[RimOutline],
    card: Floats | None = None,
    near: Viewpoint | None = None,
) -> Viewpoint:
    """The best fit. A fit that is known to be `near` it spares most of the search."""
    fit = _ViewpointFit(size, disc, outlines, card)
    # One ellipse alone fits two opposite tilts, so a good fit does not end the search.
    ambiguous = len(outlines) == 1 and card is None
    results = []
    for start in islice(fit.starts(near), 4):
        results.append(fit.solve(start))
        if (
            results[-1][0]
            < (_GOOD_FIT if len(results) == 1 and not near else _FAIR_FIT) * len(outlines)
            and not ambiguous
        ):
            break
    cost, terms, slopes = min(results, key=lambda result: result[0])
    if (way := fit.shadow_way(terms)) is not None:
        # A shadow of no length has no direction, so the search cannot find one from there.
        results.append(fit.solve(np.array([*terms[:5], *way, terms[7]])))
        cost, terms, slopes = min(results, key=lambda result: result[0])

    strain = max(1, cost / (_GOOD_FIT * len(outlines)))
    variances, ways = np.linalg.eigh(strain * np.linalg.inv(slopes.T @ slopes))
    others = list(terms + np.sqrt(np.maximum(variances, 0))[:, None] * ways.T)
    rivals = [each for rival, each, _ in results if rival < cost + _RIVAL]
    others.append((terms + max(rivals, key=lambda each: math.dist(each[:2], terms[:2]))) / 2)
    return Viewpoint(
        to_table=fit.to_table(terms),
        height=fit.height(terms),
        tilt=math.degrees(math.hypot(*terms[:2])),
        doubts=tuple(map(fit.to_table, others)),
        misfit=cost,
        terms=terms,
    )


def with_walls_judged(
    size: tuple[int, int], disc: FilmedDisc, outlines: list[RimOutline], near: Viewpoint
) -> tuple[Viewpoint, list[RimOutline]]:
    """A wall as bright as the top leaves no edge between them. The other outline betrays it."""
    best = find_viewpoint(size, disc, outlines, near=near), outlines
    if len(outlines) > 1 and best[0].misfit > _GOOD_FIT * len(outlines):
        least = best[0].misfit - _RIVAL
        for outline in outlines:
            tried = [replace(each, foot=True) if each is outline else each for each in outlines]
            view = find_viewpoint(size, disc, tried, near=best[0])
            if view.misfit < least:
                best, least = (view, tried), view.misfit
    return best


def _squares(misses: Floats) -> float:
    return float(misses @ misses)


def possible_cards(picture: Pixels, to_table: Floats) -> list[Floats]:
    """The corners of each, in pixels, a long side first. `to_table` need only be roughly right.

    The largest comes first, since a printed border is a smaller rectangle inside the true one.
    """
    cards: list[Floats] = []
    tried: list[Floats] = []
    for rough in _quadrilaterals(picture, to_table):
        if any(lengths(rough[:, None] - other).min(axis=1).max() < 2 for other in tried):
            continue
        tried.append(rough)
        corners = _sharpened(picture, rough)
        if corners is not None and _is_card_sized(mapped(to_table, corners)):
            tried.append(corners)
            cards.append(corners)
    return sorted(cards, key=lambda card: -cv2.contourArea(card.astype(np.float32)))[:_MOST_CARDS]


def _is_card_sized(corners: Floats) -> bool:
    return bool(np.abs(_card_misses(corners)[:4] / np.tile(_CARD_SIDES, 2)).max() < _MOST_MISS)


def _quadrilaterals(picture: Pixels, to_table: Floats) -> Iterator[Floats]:
    height, width = picture.shape[:2]
    size = (width // 2, height // 2)
    small = cv2.GaussianBlur(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), (3, 3), 0)
    enlarge = rescaling(size, (width, height))
    across, down = cv2.Sobel(small, cv2.CV_16S, 1, 0), cv2.Sobel(small, cv2.CV_16S, 0, 1)
    outlines = [cv2.Canny(across, down, level / 2, level) for level in _EDGE_LEVELS]
    outlines = [cv2.morphologyEx(each, cv2.MORPH_CLOSE, np.ones((3, 3))) for each in outlines]
    step = mapped(to_table @ enlarge, np.array([size, size]) / 2 + np.eye(2))
    finger = _FINGER * math.sqrt(2) / math.dist(*step)
    patches = _off_colour(np.asarray(small, np.uint8))
    for mask in (*outlines, patches, _opened(patches, finger)):
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            if len(contour) < 4 or min(cv2.boundingRect(contour)[2:]) < 20:
                continue
            hull = cv2.convexHull(contour)
            flat = cv2.perspectiveTransform(hull.astype(np.float32), to_table @ enlarge)
            if len(hull) < 4 or not 0.55 < cv2.contourArea(flat) / math.prod(_CARD_SIDES) < 1.6:
                continue
            # The least quadrilateral about the hull restores the corners that are rounded off.
            corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
            if len(corners) != 4 or cv2.contourArea(hull) < 0.9 * cv2.contourArea(corners):
                continue
            points = mapped(enlarge, corners.astype(float))
            sides = lengths(np.diff(mapped(to_table, points[:3]), axis=0))
            points = points if sides[0] > sides[1] else np.roll(points, 1, axis=0)
            if _is_card_sized(mapped(to_table, points)):
                yield points


def _off_colour(picture: Pixels) -> Pixels:
    """What is not the table's colour. Unlike edges, this does not run into the table's grain."""
    table = np.median(picture[::8, ::8], axis=(0, 1))
    off = hue_first(table)
    parts = cv2.convertScaleAbs(cv2.transform(picture.astype(np.float32), np.c_[off, -off @ table]))
    distance = cv2.transform(parts, np.ones((1, 3)))
    mask = cv2.threshold(distance, 8 + 3 * float(np.median(distance[::8, ::8])), 1, 0)[1]
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((5, 5)))
    filled = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    cv2.drawContours(mask, filled, -1, 1, cv2.FILLED)
    return np.asarray(mask, np.uint8)


def _opened(mask: Pixels, finger: float) -> Pixels:
    """Less what a disc of radius `finger` cannot reach, such as a finger that touches a card."""
    thin = (cv2.distanceTransform(mask, cv2.DIST_L2, 5) < finger).astype(np.uint8)
    return np.asarray(cv2.distanceTransform(thin, cv2.DIST_L2, 5) < finger, np.uint8)


def _sharpened(picture: Pixels, corners: Floats) -> Floats | None:
    """Where the four straight edges near these corners meet."""
    lines = []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        line = _straight_edge(picture, *_strongest_line(picture, start, end))
        if line is None:
            return None
        lines.append(line)
    meets = np.cross(np.roll(lines, 1, axis=0), lines)
    return np.asarray(meets[:, :2] / meets[:, 2:])


def _points_along(start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """Points along a side, and one step across it: a pixel, or more beside a long side."""
    span = end - start
    normal = np.array([-span[1], span[0]]) / math.hypot(*span) * max(1, math.hypot(*span) / 200)
    return start + _ALONG[:, None] * span, normal


def _strongest_line(picture: Pixels, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """The ends of a rough side, each moved sideways so that it runs along the most edge."""
    bases, normal = _points_along(start, end)
    colours = sampled(picture, bases[:, None] + _ROUGH[:, None] * normal)
    edges = np.sqrt(lengths(np.gradient(colours, axis=1)))
    first, last = np.mgrid[: len(_ROUGH), : len(_ROUGH)].reshape(2, -1, 1)
    columns = np.rint(first + (last - first) * _ALONG).astype(int)
    best = edges[np.arange(len(_ALONG)), columns].sum(axis=1).argmax()
    return start + _ROUGH[first[best, 0]] * normal, end + _ROUGH[last[best, 0]] * normal


def _straight_edge(picture: Pixels, start: Floats, end: Floats) -> Floats | None:
    """As a line in homogeneous coordinates."""
    bases, normal = _points_along(start, end)
    colours = sampled(picture, bases[:, None] + _ACROSS[:, None] * normal, cv2.INTER_CUBIC)
    edges = lengths(np.gradient(cv2.GaussianBlur(colours, (0, 3), 2.5), axis=1))
    index = np.clip(edges.argmax(axis=1), 1, len(_ACROSS) - 2)
    offset = peak_offset(*(edges[np.arange(len(index)), index + shift] for shift in (-1, 0, 1)))
    points = bases + (_ACROSS[index] + offset * (_ACROSS[1] - _ACROSS[0]))[:, None] * normal
    x, y, x0, y0 = cv2.fitLine(points.astype(np.float32), cv2.DIST_WELSCH, 0.6, 0.01, 0.001).ravel()
    line = np.array([-y, x, y * x0 - x * y0], float)
    straight = np.abs(points @ line[:2] + line[2]) < _STRAIGHT * math.hypot(*normal)
    return line if straight.mean() >= _LEAST_STRAIGHT else None
