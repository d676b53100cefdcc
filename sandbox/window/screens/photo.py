"""A photo of a real table: correcting its scan, and playing on from it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sandbox.art.palette import CORAL, CREAM, MUTED, NIGHT
from sandbox.measure.media import has_camera_extra, is_photo
from sandbox.model.coin import Face, Point
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.model.position import Position
from sandbox.model.record import HUMAN, LEVELS
from sandbox.model.scene import Scene
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.photo_edits import PhotoEdits
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.files import FileSheet
from sandbox.window.table.camera import TableCamera
from sandbox.window.table.marks import Marker
from sandbox.window.table.photo_marks import PHOTO_TABLE, PhotoMarker, box_round, in_photo
from sandbox.window.table.view import Button, TableView
from sandbox.window.widgets import Form, button, choice, pill, stepper, switch

if TYPE_CHECKING:
    from sandbox.measure.photo.scan import Scan

_LABEL = 84  # layout units


class PhotoScreen(Screen):
    """It handles the mouse itself: a drag pans, and a click chooses or adds a coin."""

    title = "photo.title"

    def __init__(self, services: Services, go: Routes) -> None:
        self.edits = PhotoEdits(services, self._show_new_photo)
        view = TableView(
            go.layout, services.speaker, lambda: Position(PHOTO_TABLE, ()), self._frame
        )
        super().__init__(services, go, view)
        self.mouse = self
        self._folder: Path | None = None
        self._first, self._opponent, self._guessing = 0, HUMAN, False
        self._may_click = False

    def read(self, path: Path) -> None:
        self._folder = path.parent
        self.edits.read(path)

    def choose_file(self) -> None:
        self.go.open(FileSheet("photo.choose", "photo.drop", is_photo, self.read, self._folder))

    def _show_new_photo(self) -> None:
        self._guessing = False
        self.view.frame()
        self.view.camera.arrive()

    def _frame(self, camera: TableCamera) -> None:
        if scan := self.edits.scan:
            camera.show(box_round(scan.photo, scan.coins))

    def press(self, point: Point, button: Button) -> None:
        self._may_click = button is Button.TOUCH
        self.view.press(point, button)

    def drag(self, point: Point) -> None:
        self.view.drag(point)

    def release(self, point: Point) -> None:
        if self._may_click and self.view.pressed_at and (scan := self.edits.scan):
            self.edits.click(in_photo(scan.photo, self.view.camera.to_table(point)))
        self.let_go()

    def let_go(self) -> None:
        self._may_click = False
        self.view.let_go()

    def key(self, key: str) -> bool:
        edits = self.edits
        if key == "ctrl+z" and edits.scan:
            edits.undo()
        elif key in ("delete", "backspace") and edits.chosen:
            edits.remove(edits.chosen)
        elif key == "escape" and edits.chosen:
            edits.chosen = None
        else:
            return super().key(key)
        return True

    def _scene(self, scan: "Scan") -> Scene:
        scene = scan.scene(
            self.services.say("photo.guessed" if scan.guessed_faces else "photo.title")
        )
        surface = self.services.settings.setup.scene().table.surface
        return scene.showing(scene.position().with_surface(surface))

    def _play(self, scan: "Scan", *, hint: bool) -> None:
        """The rules are those of the last new game. A hint needs a person in each seat."""
        players = (HUMAN, HUMAN if hint else self._opponent)
        changes: dict[str, Any] = {"players": players, "clock": 0, "hints": True}
        setup = replace(self.services.settings.setup, **changes)
        self.go.start(setup, self._scene(scan), self._first, hint=hint)

    def draw_table(self, marker: Marker, form: Form) -> None:
        area = self.go.layout.table
        form.layer.box(area.inset(-4), NIGHT)
        if scan := self.edits.scan:
            PhotoMarker(form, self.view.camera.view, area, scan, self.edits).draw(self.edits.chosen)

    def draw_over(self, form: Form, area: Rect) -> None:
        if self.edits.scan:
            self.view.draw_zoom(form)
        if self.edits.reading:
            words = form.say("photo.reading" if has_camera_extra() else "photo.installing")
            pill(form, area.centre, words, size=16)
        elif not self.edits.scan:
            place = Rect.around(area.centre, 480, 160)
            form.layer.box(place, MUTED, 0.6, radius=18, stroke=1.5)
            words = form.say("photo.drop")
            form.text(place.inset(30), words, 17, align="centre", wrap=True, middle=True)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say, scan = form.say, self.edits.scan
        if scan is None:
            form.text(rows.top(150), say("photo.advice"), 14, MUTED, wrap=True)
            button(form, "choose", rows.top(42), say("photo.choose"), self.choose_file, tone="main")
            return
        currencies = {code: say(f"currency.{code}") for code in CURRENCIES}
        choice(form, "currency", rows.top(32), currencies, scan.currency, self.edits.set_currency)
        self._draw_play(form, rows, scan)
        self._draw_status(form, rows, scan)
        if self.edits.chosen:
            self._draw_coin(form, rows, scan, self.edits.chosen)
        else:
            form.text(rows.rest, say("photo.how"), 13, MUTED, wrap=True)

    def _draw_status(self, form: Form, rows: Stack, scan: "Scan") -> None:
        say, doubtful = form.say, sum(each.doubtful for each in scan.coins)
        count, undo = rows.top(30, 0).split(-36)
        form.text(count, say("photo.count", n=len(scan.coins)), 16, style="bold")
        take_back = self.edits.undo if self.edits.can_undo else None
        button(form, "undo", undo, "", take_back, icon="undo", tone="quiet", tip=say("photo.undo"))
        if scan.heaped:
            values = say("photo.heaped")
        else:
            values = say("photo.doubtful", n=doubtful) if doubtful else say("photo.no_doubt")
        form.text(rows.top(22, 0), values, 13, CORAL if doubtful or scan.heaped else MUTED)
        unknown = len(scan.guessed_faces)
        faces = say("photo.faces_unknown", n=unknown) if unknown else say("photo.faces_known")
        form.text(rows.top(40, 8), faces, 13, CREAM if unknown else MUTED, wrap=True)

    def _draw_coin(self, form: Form, rows: Stack, scan: "Scan", coin_id: str) -> None:
        say, edits, coin = form.say, self.edits, scan.coin(coin_id)
        which, removal = rows.top(32, 6).split(-40, 6)
        names = {each.id: say("photo.coin", id=each.id) for each in scan.coins}
        stepper(form, "coin", which, names, coin_id, partial(setattr, edits, "chosen"))
        remove = partial(edits.remove, coin_id)
        button(form, "remove", removal, "", remove, icon="remove", tip=say("photo.remove"))
        values = load_currency(scan.currency).values
        for value, cell in zip(values, rows.top(70, 6).grid(len(values) // 2, 2, 6), strict=True):
            label = value_label(scan.currency, value)
            give = partial(edits.set_value, coin_id, value)
            shown = value == coin.coin.value
            button(form, f"set.{value}", cell, label, give, tone="chosen" if shown else "plain")
        faces = {face.value: say(f"face.{face}") for face in Face}
        face = "" if coin_id in scan.guessed_faces else coin.coin.face.value
        choice(form, "face", rows.top(32), faces, face, lambda f: edits.set_face(coin_id, Face(f)))

    def _draw_play(self, form: Form, rows: Stack, scan: "Scan") -> None:
        say = form.say
        ready = self._guessing or not scan.guessed_faces
        another, more = rows.bottom(32).columns(2)
        button(form, "choose", another, say("photo.another"), self.choose_file)
        offer = (lambda: self.go.offer_game(table=self._scene(scan))) if ready else None
        button(form, "more", more, say("photo.more"), offer)
        play, hint = (partial(self._play, scan, hint=h) if ready else None for h in (False, True))
        button(form, "play", rows.bottom(38), say("photo.play"), play, icon="play", tone="main")
        button(form, "hint", rows.bottom(38, 10), say("photo.hint"), hint, icon="hint")
        label, place = rows.bottom(32, 6).split(_LABEL, 6)
        form.text(label, say("photo.opponent"), 13.5)
        kinds = {each: say(f"level.{each}") for each in (HUMAN, *LEVELS)}
        stepper(form, "opponent", place, kinds, self._opponent, partial(setattr, self, "_opponent"))
        label, place = rows.bottom(32, 6).split(_LABEL, 6)
        form.text(label, say("photo.to_move"), 13.5)
        seats = {0: say("photo.you"), 1: say("photo.opponent")}
        choice(form, "first", place, seats, self._first, partial(setattr, self, "_first"))
        place, toggle = rows.bottom(30, 4), partial(setattr, self, "_guessing", not self._guessing)
        if scan.guessed_faces:
            switch(form, "guess", place, say("photo.guess"), self._guessing, toggle)
