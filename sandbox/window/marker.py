"""Drawing coins on the table, and the marks that go with them."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from PIL.Image import Image

from sandbox.art.coins import SHADOW_SPREAD, shadow_image
from sandbox.art.finger import finger_image
from sandbox.art.level import bubble_of, level_image, slope_words
from sandbox.art.marks import pin_image
from sandbox.art.obstacles import (
    OBSTACLE_SHADOW_SPREAD,
    in_drawing_order,
    obstacle_image,
    obstacle_shadow,
)
from sandbox.art.palette import AMBER, CREAM, MINT, NIGHT, RED, WHITE, Colour
from sandbox.art.poses import Pose
from sandbox.art.view import View
from sandbox.model.coin import Point
from sandbox.model.table import Obstacle, ObstacleKind, Table
from sandbox.presenters.landings import mark_line
from sandbox.presenters.marks import (
    BandMark,
    GhostMark,
    Label,
    LandingMark,
    Mark,
    ObstacleMark,
    PathMark,
    RingMark,
    ShotMapMark,
    SpinMark,
    TouchMark,
    ZoneMark,
)
from sandbox.presenters.table import TableFrame
from sandbox.window.layer import Layer, Sprite, picture_size
from sandbox.window.layout import Rect
from sandbox.window.widgets import Form, draw_character_disc, pill

_SHADOW_PIXELS = 128
_SMALLEST_SHADOWED = 14  # layout units
_DOT_SPACING = 15  # layout units
_DOT, _DOT_EDGE = 2.9, 4.6  # layout units: the radius of a route's dot, and of its dark edge
_MOST_DOTS = 400
_TICK_STEPS, _MOST_TICKS = (1, 10, 100, 1000), 500  # mm
_LEVEL = 60  # layout units
_FINGER_STEP = 1.4  # the finger is drawn anew each time the zoom passes this factor
_SHARPEST_FINGER = 10.0  # pixels a mm


_finger_and_hotspot = lru_cache(maxsize=8)(finger_image)


def _finger(pixels_per_mm: float, pressed: bool) -> Image:
    return _finger_and_hotspot(pixels_per_mm, pressed)[0]


class Marker:
    """Draws into `layer` with points in table millimetres."""

    def __init__(self, layer: Layer, view: View, corner: Point = (0, 0)) -> None:
        self.layer, self._view, self._corner = layer, view, corner
        self.scale = view.scale

    @property
    def sight(self) -> Rect:
        return Rect(*self._corner, *self._view.size)

    def at(self, point: Point) -> Point:
        x, y = self._view.to_pixels(point)
        return x + self._corner[0], y + self._corner[1]

    def frame(self, frame: TableFrame) -> None:
        self.draw(frame.under)
        self.coins(frame.poses)
        self.draw(frame.over)
        if frame.finger:
            self._finger(frame.finger, frame.pressed)

    def draw(self, marks: Iterable[Mark]) -> None:
        for mark in marks:
            match mark:
                case TouchMark(at):
                    self._touch(at)
                case RingMark("halo", at, radius, colour, alpha):
                    self._halo(at, radius, colour, alpha)
                case RingMark("outline", at, radius, colour, alpha):
                    self._outline(at, radius, colour, alpha)
                case RingMark("blame", at, radius):
                    self._blame(at, radius)
                case RingMark("movable", at, radius):
                    self._movable(at, radius)
                case RingMark("pin", at, radius):
                    self._pin(at, radius)
                case LandingMark():
                    self._landing(mark)
                case SpinMark(at, radius, start, length):
                    size = radius * self.scale + 12
                    self.layer.ring(self.at(at), size, 2.6, CREAM, start=start, length=length)
                case ShotMapMark():
                    self._shot_map(mark)
                case PathMark("route", path, colour, tip):
                    self._route(path, colour, tip)
                case PathMark("arrow", path, colour, tip):
                    self._arrow(path[0], path[-1], colour, tip)
                case PathMark("line", path, colour):
                    self.layer.line(self.at(path[0]), self.at(path[-1]), 1.5, colour, 0.7)
                case PathMark("edge", [start, end], colour):
                    self.layer.line(self.at(start), self.at(end), 4.4, NIGHT, 0.7)
                    self.layer.line(self.at(start), self.at(end), 2, colour)
                case PathMark("trail", path, colour):
                    self._dots(path, colour, 0.7)
                case PathMark("ruler", [start, end], colour):
                    self._ruler(start, end, colour)
                case ObstacleMark(kind, at, diameter, alpha):
                    self._obstacle(kind, at, diameter, alpha)
                case ZoneMark():
                    self._zone(mark)
                case BandMark():
                    self._band(mark)
                case GhostMark(_, _, at, look, diameter, angle, alpha):
                    self.layer.coin(self.at(at), diameter * self.scale, look, angle, 1.0, alpha)

    def _shot_map(self, mark: ShotMapMark) -> None:
        centre = self.at(mark.at)
        for colour, edge in ((NIGHT, 3.0), (MINT, 0.6)):
            for inner, outer, start, length in mark.arcs:
                radius, width = (inner + outer) / 2 * self.scale, (outer - inner) * self.scale
                self.layer.ring(centre, radius, width + edge, colour, start=start, length=length)

    def coins(self, poses: Sequence[Pose]) -> None:
        sight = self.sight
        placed = [
            (pose, pose.look, centre, size)
            for pose in poses
            if sight.inset(-(size := pose.coin.diameter * pose.scale * self.scale)).holds(
                centre := self.at((pose.x, pose.y))
            )
        ]
        for pose, look, _, size in placed:
            if size > _SMALLEST_SHADOWED:
                self._shadow(pose, look.hole, size)
        for pose, look, centre, size in placed:
            self.layer.coin(centre, size, look, pose.angle, pose.squash, pose.opacity)

    def _shadow(self, pose: Pose, hole: float, size: float) -> None:
        middle = self.at(pose.shadow_centre)
        rect = Rect.around(middle, size * SHADOW_SPREAD * pose.squash, size * SHADOW_SPREAD)
        picture = Sprite(shadow_image, (round(hole, 2), _SHADOW_PIXELS))
        self.layer.picture(rect, picture, alpha=pose.shadow_opacity)

    def _halo(self, centre: Point, radius: float, colour: Colour, alpha: float = 1.0) -> None:
        """A line round a coin, with a dark edge so that it shows on a pale surface too."""
        self._line_round(centre, radius * self.scale + 3.5, colour, alpha)

    def _movable(self, centre: Point, radius: float) -> None:
        """A dot well within the coin: a mark round it would hide the gap to a neighbour."""
        at = self.at((centre[0], centre[1] + 0.72 * radius))  # above the figures of its value
        self.layer.disc(at, 0.23 * radius * self.scale, NIGHT)
        self.layer.disc(at, 0.15 * radius * self.scale, MINT)

    def _blame(self, centre: Point, radius: float) -> None:
        """Red alone is lost on wood, so it lies on white."""
        at, size = self.at(centre), radius * self.scale + 4.5
        self.layer.ring(at, size, 7.5, WHITE)
        self.layer.ring(at, size, 4.5, RED)

    def _line_round(
        self,
        centre: Point,
        radius: float,
        colour: Colour,
        alpha: float,
        start: float = 0.0,
        length: float = math.tau,
    ) -> None:
        at = self.at(centre)
        self.layer.ring(at, radius, 5.5, NIGHT, 0.45 * alpha, start=start, length=length, blur=1.5)
        self.layer.ring(at, radius, 3, colour, alpha, start=start, length=length)

    def _outline(self, centre: Point, radius: float, colour: Colour, alpha: float = 1.0) -> None:
        """Where a coin was, or would be."""
        at, size = self.at(centre), radius * self.scale
        self.layer.ring(at, size, 5.4, NIGHT, alpha**2, dashes=20)
        self.layer.ring(at, size, 2.4, colour, alpha, dashes=20)

    def _landing(self, mark: LandingMark) -> None:
        line = mark_line(mark, self.scale)
        self._line_round(line.centre, line.radius * self.scale, MINT, 1, line.start, line.length)

    def _pin(self, centre: Point, radius: float) -> None:
        size = max(11.0, min(22.0, 0.6 * radius * self.scale))
        at = self.at((centre[0] - 0.68 * radius, centre[1] + 0.68 * radius))
        pixels = 4 * round(size * self.layer.scale / 4)
        self.layer.picture(Rect.around(at, size, size), Sprite(pin_image, (pixels,)))

    def _dots(self, points: Iterable[Point], colour: Colour, alpha: float = 1.0) -> None:
        for point in points:
            centre = self.at(point)
            self.layer.disc(centre, 3.1, NIGHT, 0.3 * alpha)
            self.layer.disc(centre, 2.1, colour, alpha)

    def _route(self, path: Sequence[Point], colour: Colour, tip: float = 0.0) -> None:
        """Evenly spaced dots along a path. Each is pale within and dark without, for any table."""
        lengths = [math.dist(start, end) for start, end in pairwise(path)]
        spacing = max(_DOT_SPACING / self.scale, sum(lengths) / _MOST_DOTS)
        ahead, points = spacing, []
        for ((x, y), (to_x, to_y)), length in zip(pairwise(path), lengths, strict=True):
            while ahead < length:
                points.append((x + (to_x - x) * ahead / length, y + (to_y - y) * ahead / length))
                ahead += spacing
            ahead -= length
        room = (tip + _DOT_EDGE) / self.scale if tip else 0
        for point in (each for each in points if math.dist(each, path[-1]) >= room):
            self.layer.disc(self.at(point), _DOT_EDGE, NIGHT)
            self.layer.disc(self.at(point), _DOT, colour)

    def _touch(self, place: Point) -> None:
        size = min(3.0, 0.7 * self.scale)
        self.layer.disc(self.at(place), 1.8 * size, AMBER, 0.85, blur=1.6 * size)
        self.layer.disc(self.at(place), 0.75 * size, WHITE)

    def _arrow(self, start: Point, end: Point, colour: Colour, tip: float = 0.0) -> None:
        if tip:
            share = tip / self.scale / math.dist(start, end)
            start = end[0] + (start[0] - end[0]) * share, end[1] + (start[1] - end[1]) * share
        self.layer.arrow(self.at(start), self.at(end), 5.6, NIGHT)
        self.layer.arrow(self.at(start), self.at(end), 2.6, colour)

    def obstacles(self, obstacles: Iterable[Obstacle]) -> None:
        """They are no part of the ground, so that they can be dragged."""
        for obstacle in in_drawing_order(obstacles):
            spread = OBSTACLE_SHADOW_SPREAD * obstacle.diameter * self.scale
            shadow = Sprite(obstacle_shadow, (obstacle.kind,))
            self.layer.picture(Rect.around(self.at(obstacle.centre), spread, spread), shadow)
            self._obstacle(obstacle.kind, obstacle.centre, obstacle.diameter, 1.0)

    def _obstacle(self, kind: ObstacleKind, centre: Point, diameter: float, alpha: float) -> None:
        size = diameter * self.scale
        body = Sprite(obstacle_image, (kind, picture_size(size * self.layer.scale)))
        self.layer.picture(Rect.around(self.at(centre), size, size), body, alpha=alpha)

    def _zone(self, zone: ZoneMark) -> None:
        layer, centre, radius = self.layer, self.at(zone.at), zone.radius * self.scale
        layer.disc(centre, radius, zone.colour, zone.alpha)
        layer.ring(centre, radius, 5, NIGHT, 0.4)
        layer.ring(centre, radius, 2.4, zone.colour)
        if zone.bullseye:
            layer.ring(centre, radius / 2, 1.2, zone.colour, 0.7)
            layer.disc(centre, 2.5, zone.colour)

    def _band(self, band: BandMark) -> None:
        depth = band.depth * self.scale
        outer = Rect.around(self.at(band.at), band.size[0] * self.scale, band.size[1] * self.scale)
        inner = outer.inset(depth)
        for strip in (
            outer._replace(height=depth),
            outer._replace(y=inner.bottom, height=depth),
            inner._replace(x=outer.x, width=depth),
            inner._replace(x=inner.right, width=depth),
        ):
            self.layer.box(strip, band.colour, band.alpha)
        self.layer.box(inner, band.colour, stroke=2)

    def _ruler(self, first: Point, last: Point, colour: Colour) -> None:
        if not (length := math.dist(first, last)):
            return
        start, end = complex(*self.at(first)), complex(*self.at(last))
        along = (end - start) / abs(end - start)
        step = next((mm for mm in _TICK_STEPS if mm * self.scale > 6), _TICK_STEPS[-1])
        count = min(_MOST_TICKS, int(length / step) + 1)
        ticks = [(n * step, 9 if n % 5 == 0 else 5) for n in range(count)]
        strokes = [(start, end)]
        for distance, height in (*ticks, (length, 9)):
            foot = start + along * distance * self.scale
            strokes.append((foot, foot - 1j * along * height))
        for width, ink in ((3.6, NIGHT), (1.6, colour)):
            for a, b in strokes:
                self.layer.line((a.real, a.imag), (b.real, b.imag), width, ink)

    def _finger(self, point: Point, pressed: bool) -> None:
        wanted = min(_SHARPEST_FINGER, max(1.0, self.scale * self.layer.scale))
        sharpness = _FINGER_STEP ** math.ceil(math.log(wanted, _FINGER_STEP))
        image, hotspot = _finger_and_hotspot(sharpness, pressed)
        unit = max(self.scale, 1.2) / sharpness  # far out, a true-size finger would be lost
        x, y = self.at(point)
        corner = x - hotspot[0] * unit, y - hotspot[1] * unit
        rect = Rect(*corner, image.width * unit, image.height * unit)
        self.layer.picture(rect, Sprite(_finger, (sharpness, pressed)))


def draw_level(form: Form, area: Rect, table: Table) -> None:
    """A spirit level and the angle in the corner of `area`, if the table slopes."""
    if not table.slope:
        return
    pixels = round(_LEVEL * form.layer.scale)
    x, y = area.x + 14, area.y + 14
    form.layer.crisp((x, y), (pixels, pixels), Sprite(level_image, (pixels, bubble_of(table))))
    pill(form, (x + _LEVEL / 2, y + _LEVEL + 16), slope_words(form.say, table), size=12)


def draw_labels(marker: Marker, form: Form, labels: Iterable[Label]) -> None:
    for label in labels:
        x, y = marker.at(label.at)
        centre = x + label.shift[0], y + label.shift[1] - label.radius * marker.scale
        if label.badge:
            draw_character_disc(form, centre, label.text, label.colour)
        else:
            pill(form, centre, label.text, label.colour, label.size, within=marker.sight)
