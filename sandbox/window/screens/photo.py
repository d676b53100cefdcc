"""A photo in the table's place, with its coins marked on it, and the panel that corrects them."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PIL.Image import Image

from sandbox.art.palette import AMBER, CORAL, CREAM, INK, MINT, MUTED, NIGHT, WHITE, Colour, mix
from sandbox.art.view import View
from sandbox.measure.media import is_photo
from sandbox.model.coin import Face, Point
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.presenters.photo import PhotoCoin, PhotoPair, PhotoPresenter, PhotoView
from sandbox.presenters.table import TablePresenter
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.sheets.sheet import FileSheet
from sandbox.window.viewport import Button, TableCamera
from sandbox.window.widgets import Action, Control, Form, button, choice, pill, stepper

if TYPE_CHECKING:
    from sandbox.measure.photo.reading import Photo

# The camera pans and zooms over a table, so the photo is laid on one, whatever its true scale.
_TABLE = Table(400, 400)
_LABEL = 84  # layout units
_CHIP = (17.0, 24.0)  # layout units: the least and the most height


def on_table(size: tuple[int, int], pixel: Point) -> Point:
    """Return the place on the table of a pixel in a photo of this size."""
    scale = _TABLE.width / max(size)
    return (pixel[0] - size[0] / 2) * scale, (size[1] / 2 - pixel[1]) * scale


def _in_photo(size: tuple[int, int], place: Point) -> Point:
    scale = _TABLE.width / max(size)
    return size[0] / 2 + place[0] / scale, size[1] / 2 - place[1] / scale


class PhotoScreen(Screen):
    """It handles the mouse itself: a drag pans, and a click chooses or adds a coin."""

    title = "photo.title"

    def __init__(self, services: Services, go: Routes) -> None:
        self.photo = PhotoPresenter(services.exporter, services.painter, self._show_new_photo)
        super().__init__(services, go, TablePresenter(lambda: Position(_TABLE, ())), self._frame)
        self.mouse = self
        self._folder: Path | None = None
        self._may_click = False

    @property
    def shown(self) -> PhotoView | None:
        return self.photo.view(self.services.say)

    def read(self, path: Path) -> None:
        self._folder = path.parent
        self.photo.read(path)

    def choose_file(self) -> None:
        self.go.open(FileSheet("photo.choose", "photo.drop", is_photo, self.read, self._folder))

    def _show_new_photo(self) -> None:
        self.view.frame()
        self.view.camera.arrive()

    def _frame(self, camera: TableCamera) -> None:
        """Show the coins, with room to see one that was missed beside them."""
        if shown := self.shown:
            room = 2.4 * max(coin.radius for coin in shown.coins)
            xs, ys = zip(*(coin.pixel for coin in shown.coins), strict=True)
            low = on_table(shown.size, (min(xs) - room, max(ys) + room))
            high = on_table(shown.size, (max(xs) + room, min(ys) - room))
            camera.show((*low, *high))

    def press(self, point: Point, button: Button) -> None:
        self._may_click = button is Button.TOUCH
        self.view.press(point, button)

    def drag(self, point: Point) -> None:
        self.view.drag(point)

    def release(self, point: Point) -> None:
        if self._may_click and self.view.pressed_at and (shown := self.shown):
            self.photo.click(_in_photo(shown.size, self.view.camera.to_table(point)))
        self.let_go()

    def let_go(self) -> None:
        self._may_click = False
        self.view.let_go()

    def key(self, key: str) -> bool:
        shown = self.shown
        chosen = shown.chosen if shown else None
        if key == "ctrl+z" and shown:
            self.photo.undo()
        elif key in ("delete", "backspace") and chosen:
            self.photo.remove_coin(chosen)
        elif key == "escape" and chosen:
            self.photo.choose(None)
        else:
            return super().key(key)
        return True

    def _play(self, *, hint: bool) -> None:
        services = self.services
        self.go.start(*self.photo.game(services.say, services.settings.setup, hint=hint), hint=hint)

    def _offer_other_rules(self) -> None:
        _, table, _ = self.photo.game(self.services.say, self.services.settings.setup)
        self.go.offer_game(table=table)

    def draw_table(self, marker: Marker, form: Form) -> None:
        area = self.go.layout.table
        form.layer.box(area.inset(-4), NIGHT)
        if shown := self.shown:
            _PhotoMarker(form, self.view.camera.view, area, shown, self.photo).draw()

    def draw_over(self, form: Form, area: Rect) -> None:
        if shown := self.shown:
            self.view.draw_zoom(form)
        if doing := self.photo.progress(form.say):
            pill(form, area.centre, doing, size=16)
        elif not shown:
            place = Rect.around(area.centre, 480, 160)
            form.layer.box(place, MUTED, 0.6, radius=18, stroke=1.5)
            words = form.say("photo.drop")
            form.text(place.inset(30), words, 17, align="centre", wrap=True, middle=True)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, shown = form.say, self.shown
        if shown is None:
            form.text(rows.top(150), say("photo.advice"), 14, MUTED, wrap=True)
            button(form, "choose", rows.top(42), say("photo.choose"), self.choose_file, tone="main")
            return
        fields, draw = self.photo.fields(say), FieldDrawer(form, self.photo.set_value, prefix="")
        draw.control(rows.top(32), fields["currency"])
        self._draw_buttons(form, rows, shown)
        for field in (fields["opponent"], fields["first"]):
            draw.control(draw.label(rows.bottom(32, 6), field, _LABEL), field)
        place = rows.bottom(30, 4)
        if shown.guess:
            draw.control(place, shown.guess)
        self._draw_status(form, rows, shown)
        if coin := next((each for each in shown.coins if each.id == shown.chosen), None):
            self._draw_coin(form, rows, shown, coin)
        else:
            form.text(rows.rest, say("photo.how"), 13, MUTED, wrap=True)

    def _draw_buttons(self, form: Form, rows: Stack, shown: PhotoView) -> None:
        say, ready = form.say, shown.can_play
        another, more = rows.bottom(32).columns(2)
        button(form, "choose", another, say("photo.another"), self.choose_file)
        button(form, "more", more, say("photo.more"), self._offer_other_rules if ready else None)
        play, hint = (partial(self._play, hint=each) if ready else None for each in (False, True))
        button(form, "play", rows.bottom(38), say("photo.play"), play, icon="play", tone="main")
        button(form, "hint", rows.bottom(38, 10), say("photo.hint"), hint, icon="hint")

    def _draw_status(self, form: Form, rows: Stack, shown: PhotoView) -> None:
        count, place = rows.top(30, 0).split(-36)
        form.text(count, shown.count, 16, style="bold")
        undo, tip = self.photo.undo if shown.can_undo else None, form.say("photo.undo")
        button(form, "undo", place, "", undo, icon="undo", tone="quiet", tip=tip)
        form.text(rows.top(22, 0), shown.values_note, 13, CORAL if shown.values_doubtful else MUTED)
        form.text(rows.top(40, 8), shown.faces_note, 13, CREAM if shown.guess else MUTED, wrap=True)

    def _draw_coin(self, form: Form, rows: Stack, shown: PhotoView, coin: PhotoCoin) -> None:
        say, photo = form.say, self.photo
        which, removal = rows.top(32, 6).split(-40, 6)
        names = {each.id: say("photo.coin", id=each.id) for each in shown.coins}
        stepper(form, "coin", which, names, coin.id, photo.choose)
        remove = partial(photo.remove_coin, coin.id)
        button(form, "remove", removal, "", remove, icon="remove", tip=say("photo.remove"))
        cells = rows.top(70, 6).grid(len(shown.values) // 2, 2, 6)
        for option, cell in zip(shown.values, cells, strict=True):
            name, give = f"set.{option.value}", partial(photo.set_coin_value, coin.id, option.value)
            chosen = option.value == coin.value
            button(form, name, cell, option.label, give, tone="chosen" if chosen else "plain")
        faces: dict[Face | None, str] = {face: say(f"face.{face}") for face in Face}
        choice(form, "face", rows.top(32), faces, coin.face, partial(photo.toggle_face, coin.id))


def _reduced(picture: "Photo", factor: int) -> Image:
    return picture.image().reduce(factor)


class _PhotoMarker:
    """Draws one frame. Its marks are controls named "value.3", "heads.3", "touch.3.4" and so on."""

    def __init__(
        self, form: Form, view: View, area: Rect, shown: PhotoView, photo: PhotoPresenter
    ) -> None:
        self._form, self._view, self._area = form, view, area
        self._shown, self._photo = shown, photo
        self._zoom = view.scale * _TABLE.width / max(shown.size)

    def draw(self) -> None:
        shown, picture, layer = self._shown, self._photo.picture(), self._form.layer
        width, height = (side * self._zoom for side in shown.size)
        # Drawn from a copy near its size on the screen, since the atlas has no smaller ones.
        factor = int(min(4, max(1, picture.copy_size[0] / (width * layer.scale))))
        layer.picture(
            Rect(*self._place((0, 0)), width, height), Sprite(_reduced, (picture, factor))
        )
        for coin in shown.coins:
            self._outline(coin, chosen=coin.id == shown.chosen)
        for coin in sorted(shown.coins, key=lambda each: each.id == shown.chosen):
            self._chips(coin, chosen=coin.id == shown.chosen)
        for pair in shown.pairs:
            self._touch(pair)

    def _place(self, pixel: Point) -> Point:
        return self._view.to_pixels(on_table(self._shown.size, pixel))

    def _outline(self, coin: PhotoCoin, *, chosen: bool) -> None:
        points = [self._place(each) for each in (*coin.outline, coin.outline[0])]
        colour = CORAL if coin.doubtful else MINT
        strokes = [(NIGHT, 6.5), (AMBER, 4.0)] if chosen else [(NIGHT, 3.5), (colour, 2.0)]
        for ink, width in strokes:
            for start, end in pairwise(points):
                self._form.layer.line(start, end, width, ink)

    def _touch(self, pair: PhotoPair) -> None:
        form, centre = self._form, self._place(pair.pixel)
        tip = form.say("photo.touching" if pair.touching else "photo.apart")
        name = "touch.{}.{}".format(*pair.coins)
        toggle = partial(self._photo.set_touch, pair.coins, touching=not pair.touching)
        radius = 7 if self._add(name, Rect.around(centre, 16, 16), toggle, tip) else 5.5
        form.layer.disc(centre, radius + 1.5, NIGHT)
        if pair.touching:
            form.layer.disc(centre, radius, MINT)
        else:
            form.layer.ring(centre, radius - 1, 1.5, CREAM)

    def _chips(self, coin: PhotoCoin, *, chosen: bool) -> None:
        """At the top and the bottom, so that the coin's own face shows between them."""
        form, say, (x, y) = self._form, self._form.say, self._place(coin.pixel)
        radius = coin.radius * self._zoom
        size = min(max(0.45 * radius, _CHIP[0]), _CHIP[1])
        reach = max(0.8 * radius - size / 2, size / 2 + 1)
        label = coin.label + "?" * coin.doubtful
        place = Rect.around((x, y - reach), form.width_of(label, 0.66 * size, "bold") + 12, size)
        fill = CORAL if coin.doubtful else CREAM if coin.value_given else NIGHT
        step = partial(self._photo.next_coin_value, coin.id)
        self._chip(f"value.{coin.id}", place, label, fill, step, say("photo.next_value"))

        cells = Rect.around((x, y + reach), 2.3 * size, size).columns(2, 1)
        for face, cell in zip(Face, cells, strict=True):
            shown = coin.face is face
            fill = NIGHT if not shown else CREAM if coin.face_given else MUTED
            choose = partial(self._photo.toggle_face, coin.id, face)
            name, letter = f"{face}.{coin.id}", say(f"photo.{face}")
            faint = coin.face is not None and not shown
            self._chip(name, cell, letter, fill, choose, say(f"face.{face}"), faint=faint)
        if chosen:
            corner = Rect.around((x + 0.8 * radius + 4, y - 0.8 * radius - 4), size, size)
            remove = partial(self._photo.remove_coin, coin.id)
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
