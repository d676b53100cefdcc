"""Sending each mouse and keyboard event to a control, the sheet or the screen."""

from functools import partial

from sandbox.model.coin import Point
from sandbox.window.app import App
from sandbox.window.sheets.help import HelpSheet
from sandbox.window.table.view import Button
from sandbox.window.widgets import focus
from sandbox.window.widgets.form import Control
from sandbox.window.widgets.inputs import BACKSPACE

_TEXT_KEYS = "+-=0?.123456"  # these depend on the keyboard's layout, so they come as text


class Events:
    """Points are in layout units. Keys are named: "a", "enter", "shift+tab", "ctrl+z"."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._button: Button | None = None
        self._held: str | None = None  # the control that was pressed; None for the table
        self._screen = app.go.screen

    def _control(self, name: str | None) -> Control | None:
        return self._app.form.controls.get(name) if name else None

    def point(self, point: Point | None) -> None:
        app = self._app
        app.pointer = point
        if self._button is None:
            app.hovered = app.form.control_at(point) if point else None
        elif point and (control := self._control(self._held)) and control.slide:
            control.slide(point)
        elif point and self._held is None and self._screen is app.go.screen:
            app.go.screen.mouse.drag(point)

    def press(self, point: Point, button: Button, *, shift: bool) -> None:
        if self._button is not None:
            return  # one button at a time
        app = self._app
        self.point(point)
        self._button, self._held, self._screen = button, app.hovered, app.go.screen
        control = self._control(self._held)
        if control is None:
            app.focused = None
            flicks = shift and button is Button.TOUCH
            app.go.screen.mouse.press(point, Button.FLICK if flicks else button)
        elif control.edit or control.takes_focus:
            app.focused = self._held if control.edit else None
            self.point(point)

    def release(self, point: Point, button: Button) -> None:
        if button is not self._button:
            return
        app, held = self._app, self._held
        try:
            self.point(point)
        finally:
            self._button = self._held = None
        if held is None and self._screen is app.go.screen:
            app.go.screen.mouse.release(point)
        elif (control := self._control(held)) and control.click and control.rect.holds(point):
            control.click()
        app.invalidate()
        self.point(point)

    def scroll(self, point: Point, notches: float) -> None:
        if self._button is not None:
            return
        under = [each for each in self._app.form.controls.values() if each.rect.holds(point)]
        if not under:
            self._app.go.screen.view.camera.zoom(notches, point)
        elif scroll := next((each.scroll for each in reversed(under) if each.scroll), None):
            scroll(notches)
            self._app.invalidate()
            self.point(point)

    def blur(self) -> None:
        """The window lost the focus, so the release of a held button may never come."""
        self._button = self._held = None
        self._app.go.screen.mouse.let_go()

    def text(self, typed: str) -> None:
        control = self._control(self._app.focused)
        if control and control.edit:
            if typed.isprintable():
                control.edit(typed)
        elif len(typed) == 1 and typed in _TEXT_KEYS:
            self.key(typed)

    def key(self, key: str) -> None:
        app = self._app
        control = self._control(app.focused)
        if key in ("tab", "shift+tab"):
            app.focused = focus.following(app.form, app.focused, 1 if key == "tab" else -1)
        elif control and self._key_on(control, key):
            pass
        elif key == "m":
            app.services.toggle("muted")
        elif key == "escape" and app.go.sheet:
            app.go.open(None)
        elif key == "escape" and control:
            app.focused = None
        elif key in ("f1", "?") and not app.go.sheet:
            app.go.open(HelpSheet(app.go.screen.rules))
        elif key == "enter" and not app.go.sheet and app.go.screen.suggested:
            app.focused = app.go.screen.suggested
        elif (app.go.sheet or not app.go.screen.key(key)) and key in focus.ARROWS:
            app.focused = focus.towards(app.form, app.focused, key)

    def _key_on(self, control: Control, key: str) -> bool:
        app = self._app
        if control.edit and key not in ("escape", "up", "down"):
            edits = {"backspace": partial(control.edit, BACKSPACE), "enter": control.enter}
            if action := edits.get(key):
                action()
        elif key in ("enter", "space"):
            if control.click:
                control.click()
        elif key in ("left", "right") and control.nudge:
            control.nudge(1 if key == "right" else -1)
        elif key in focus.ARROWS:
            app.focused = focus.towards(app.form, app.focused, key)
        else:
            return False
        return True
