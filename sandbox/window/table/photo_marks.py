"""A photo in the table's place, with the coins of its scan marked on it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol

from PIL.Image import Image

from sandbox.art.palette import AMBER, CORAL, CREAM, INK, MINT, MUTED, NIGHT, WHITE, Colour, mix
from sandbox.art.view import Box, View
from sandbox.model.coin import Face, Point
from sandbox.model.currency import value_label
from sandbox.model.table import Table
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect
from sandbox.window.widgets import Action, Control, Form

if TYPE_CHECKING:
    from sandbox.measure.photo.reading import Photo
    from sandbox.measure.photo.scan import NearPair, Scan, ScannedCoin

# The camera pans and zooms over a table, so the photo is laid on one, whatever its true scale.
PHOTO_TABLE = Table(400, 400)
_CHIP = (17.0, 24.0)  # layout units: the least and the most height


class Corrections(Protocol):
    """What a click on a mark asks for."""

    def next_value(self, coin_id: str) -> None: ...
    def set_face(self, coin_id: str, face: Face) -> None: ...
    def remove(self, coin_id: str) -> None: ...
    def toggle_touch(self, pair: "NearPair") -> None: ...


def on_table(photo: "Photo", pixel: Point) -> Point:
    (width, height), scale = photo.size, PHOTO_TABLE.width / max(photo.size)
    return (pixel[0] - width / 2) * scale, (height / 2 - pixel[1]) * scale


def in_photo(photo: "Photo", place: Point) -> Point:
    (width, height), scale = photo.size, PHOTO_TABLE.width / max(photo.size)
    return width / 2 + place[0] / scale, height / 2 - place[1] / scale


def box_round(photo: "Photo", coins: Sequence["ScannedCoin"]) -> Box:
    """The coins with room to see one that was missed beside them."""
    room = 2.4 * max(each.pixel_radius for each in coins)
    xs, ys = zip(*(each.pixel for each in coins), strict=True)
    return (
        *on_table(photo, (min(xs) - room, max(ys) + room)),
        *on_table(photo, (max(xs) + room, min(ys) - room)),
    )


def _reduced(photo: "Photo", factor: int) -> Image:
    return photo.image().reduce(factor)


class PhotoMarker:
    """Draws one frame. Its marks are controls named "value.3", "heads.3", "touch.3.4" and so on."""

    def __init__(self, form: Form, view: View, area: Rect, scan: "Scan", do: Corrections) -> None:
        self._form, self._area, self._scan, self._do = form, area, scan, do
        self._place: Callable[[Point], Point] = lambda at: view.to_pixels(on_table(scan.photo, at))
        self._zoom = view.scale * PHOTO_TABLE.width / max(scan.photo.size)

    def draw(self, chosen: str | None) -> None:
        photo, layer = self._scan.photo, self._form.layer
        width, height = (side * self._zoom for side in photo.size)
        # Drawn from a copy near its size on the screen, since the atlas has no smaller ones.
        factor = int(min(4, max(1, photo.copy_size[0] / (width * layer.scale))))
        layer.picture(Rect(*self._place((0, 0)), width, height), Sprite(_reduced, (photo, factor)))
        for coin in self._scan.coins:
            self._outline(coin, chosen=coin.id == chosen)
        for coin in sorted(self._scan.coins, key=lambda each: each.id == chosen):
            self._chips(coin, chosen=coin.id == chosen)
        for pair in self._scan.near_pairs:
            self._touch(pair)

    def _outline(self, coin: "ScannedCoin", *, chosen: bool) -> None:
        points = [self._place(each) for each in (*coin.outline, coin.outline[0])]
        colour = CORAL if coin.doubtful else MINT
        strokes = [(NIGHT, 6.5), (AMBER, 4.0)] if chosen else [(NIGHT, 3.5), (colour, 2.0)]
        for ink, width in strokes:
            for start, end in pairwise(points):
                self._form.layer.line(start, end, width, ink)

    def _touch(self, pair: "NearPair") -> None:
        form, centre = self._form, self._place(pair.pixel)
        tip = form.say("photo.touching" if pair.touching else "photo.apart")
        name, toggle = "touch.{}.{}".format(*pair.ids), partial(self._do.toggle_touch, pair)
        radius = 7 if self._add(name, Rect.around(centre, 16, 16), toggle, tip) else 5.5
        form.layer.disc(centre, radius + 1.5, NIGHT)
        if pair.touching:
            form.layer.disc(centre, radius, MINT)
        else:
            form.layer.ring(centre, radius - 1, 1.5, CREAM)

    def _chips(self, coin: "ScannedCoin", *, chosen: bool) -> None:
        """At the top and the bottom, so that the coin's own face shows between them."""
        form, say, (x, y) = self._form, self._form.say, self._place(coin.pixel)
        radius = coin.pixel_radius * self._zoom
        size = min(max(0.45 * radius, _CHIP[0]), _CHIP[1])
        reach = max(0.8 * radius - size / 2, size / 2 + 1)
        label = value_label(self._scan.currency, coin.coin.value) + "?" * coin.doubtful
        place = Rect.around((x, y - reach), form.width_of(label, 0.66 * size, "bold") + 12, size)
        fill = CORAL if coin.doubtful else CREAM if coin.value_given else NIGHT
        step = partial(self._do.next_value, coin.id)
        self._chip(f"value.{coin.id}", place, label, fill, step, say("photo.next_value"))

        known = coin.id not in self._scan.guessed_faces
        cells = Rect.around((x, y + reach), 2.3 * size, size).columns(2, 1)
        for face, cell in zip(Face, cells, strict=True):
            shown = known and coin.coin.face is face
            fill = NIGHT if not shown else CREAM if coin.face_source == "given" else MUTED
            choose = partial(self._do.set_face, coin.id, face)
            name, letter = f"{face}.{coin.id}", say(f"photo.{face}")
            self._chip(
                name, cell, letter, fill, choose, say(f"face.{face}"), faint=known and not shown
            )
        if chosen:
            corner = Rect.around((x + 0.8 * radius + 4, y - 0.8 * radius - 4), size, size)
            remove = partial(self._do.remove, coin.id)
            self._chip(f"remove.{coin.id}", corner, "", NIGHT, remove, say("photo.remove"))
            form.icon(corner.centre, "close", CORAL, 0.7 * size)

    def _chip(
        self,
        name: str,
        rect: Rect,
        text: str,
        fill: Colour,
        act: Action,
        tip: str,
        *,
        faint: bool = False,
    ) -> None:
        hovered = self._add(name, rect, act, tip)
        alpha = 0.3 if faint and not hovered else 0.92
        self._form.layer.box(rect, mix(fill, WHITE, 0.2 * hovered), alpha, radius=6)
        ink = CREAM if fill == NIGHT else INK
        self._form.text(
            rect, text, round(0.66 * rect.height), ink, style="bold", align="centre", alpha=alpha
        )

    def _add(self, name: str, rect: Rect, act: Action, tip: str) -> bool:
        """A mark that has been panned under the panel must not take its clicks."""
        control = Control(rect, act, tip=tip, takes_keys=False)
        return rect.right <= self._area.right and self._form.add(name, control)
