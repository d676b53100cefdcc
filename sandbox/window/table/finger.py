"""The window's side of a `Pointer`: the mouse in millimetres, and the drawing."""

import time

from sandbox.model.coin import Point
from sandbox.presenters.finger import LiveFinger
from sandbox.presenters.marks import aim_marks
from sandbox.presenters.pointer import Pointer
from sandbox.window.layout import Rect
from sandbox.window.table.marks import Marker, draw_labels
from sandbox.window.table.shot import draw_shot
from sandbox.window.table.view import Button, TableView
from sandbox.window.widgets import Form


class FingerController(LiveFinger):
    """A `MouseHandler` that knows no rules."""

    _view: TableView

    def __init__(self, view: TableView, pointer: Pointer) -> None:
        super().__init__(view, pointer)
        self.chosen = True  # False while another tool has the pointer

    @property
    def shown(self) -> bool:
        """Whether a finger is drawn in place of the mouse pointer."""
        on_table = self.chosen and self._view.pointed_at is not None
        return on_table and (self.holding or self.pointer.owner.may_touch)

    def press(self, point: Point, button: Button) -> None:
        view, flick = self._view, button is Button.FLICK
        view.skip()
        place, view.pressed_at = view.camera.to_table(point), point
        if button is Button.PAN or (flick and self.position.coin_at(place) is None):
            view.press(point, button)
            return
        scale, shrink = view.camera.scale, min(1.0, view.layout.scale)
        self.pointer.press(place, scale=scale, time=time.monotonic(), flick=flick, shrink=shrink)
        if self.pointer.down:
            view.camera.hold()
            self.ghost = None

    def drag(self, point: Point) -> None:
        self._view.drag(point)
        self.pointer.move(self._view.camera.to_table(point))

    def release(self, point: Point) -> None:
        self._view.let_go()
        self.lift()

    def let_go(self) -> None:
        self._view.let_go()
        super().let_go()

    def draw_ghost(self, marker: Marker) -> None:
        marker.draw(self.ghost_marks())

    def draw(self, marker: Marker, form: Form) -> None:
        """The aim and the finger, which go over everything else on the table."""
        if self.aim:
            marker.draw(aim_marks(self.aim))
        if tip := self.tip:
            marker.finger(tip, True)
        elif self.shown and (place := self._view.pointed_at):
            marker.finger(place, self.aim is not None)
        draw_labels(marker, form, self.labels(form.say))

    def draw_figures(self, form: Form, rect: Rect) -> None:
        draw_shot(form, rect, self.shot_view(form.say))
