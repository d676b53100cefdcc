"""Finding a bank card on the table, whatever is printed on it."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from sandbox.measure.film.viewpoint import CARD_SIDES, card_misses
from sandbox.measure.pixels import (
    Pixels,
    hue_first,
    lengths,
    mapped,
    peak_offset,
    rescaling,
    sampled,
)
from sandbox.model.trace import Floats

_MOST_MISS = 0.3  # of each side, as the coin alone measures it
_MOST_CARDS = 3
_FINGER = 11.0  # mm: more than half its width
_EDGE_LEVELS = (90, 24)
_ALONG = np.linspace(0.12, 0.88, 40)  # clear of the round corners
_ROUGH, _ACROSS = np.arange(-14.0, 15), np.arange(-3, 3.01, 0.25)  # pixels
_STRAIGHT = 0.7  # pixels
_LEAST_STRAIGHT = 0.6  # of a side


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
    return bool(np.abs(card_misses(corners)[:4] / np.tile(CARD_SIDES, 2)).max() < _MOST_MISS)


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
            if len(hull) < 4 or not 0.55 < cv2.contourArea(flat) / math.prod(CARD_SIDES) < 1.6:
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
