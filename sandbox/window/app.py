"""The program behind the window: it passes the time, lays out each frame and routes each event."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sandbox.art.palette import AMBER, CORAL, CREAM, NIGHT
from sandbox.art.view import Size
from sandbox.jit import background
from sandbox.model.coin import Point
from sandbox.model.errors import PluginError
from sandbox.presenters.pointer import CLICK_ROOM, DOUBLE_CLICK_SECONDS
from sandbox.window.layer import Frame
from sandbox.window.layout import Layout, Rect, Stack
from sandbox.window.navigation import Navigator
from sandbox.window.services import Notice, Services
from sandbox.window.viewport import Button
from sandbox.window.widgets import (
    ARROWS,
    BACKSPACE,
    Control,
    Form,
    card,
    edited,
    focus_towards,
    next_focus,
    pill,
    progress_bar,
)


class App:
    def __init__(self, size: Size, language: str | None = None) -> None:
        self.layout, self.services = Layout(size), Services(language)
        self.go = Navigator(self.services, self.layout, self._refocus)
        self.pointer: Point | None = None
        self.pointer_time = 0.0  # s: when the system felt the last mouse event
        self.hovered: str | None = None
        self.focused: str | None = None
        self.typed: str | None = None  # into the entry that has the focus, and not yet committed
        self.changed = True
        self.halted = False  # a plug-in's error has taken the place of the screen's panel
        self._shown_progress: tuple[str, int | None] | None = None
        self._form: Form | None = None

    def _refocus(self, control: str | None) -> None:
        self.focused, self.hovered, self.typed = control, None, None
        self.invalidate()

    @property
    def working(self) -> bool:
        """Whether anything will change without input."""
        busy = self.go.screen.busy or bool(self.go.sheet and self.go.sheet.busy)
        return busy or any(worker.pending for worker in self.services.workers)

    @property
    def form(self) -> Form:
        """The controls as they stand now, even if no frame has shown them yet."""
        if self._form is None:
            self.frame()
        assert self._form is not None
        return self._form

    def invalidate(self) -> None:
        """Note that the next frame may differ from the last."""
        self.changed, self._form = True, None

    def update(self, seconds: float) -> None:
        services = self.services
        for worker in services.workers:
            for job in worker.finished():
                self.act(job.deliver)
        if services.notice and time.monotonic() >= services.notice.until:
            self.act(services.dismiss)
        if (progress := self._progress()) != self._shown_progress:
            self._shown_progress = progress
            self.invalidate()
        if services.tester.wakes_in == 0:
            self.act(services.tester.update)
        if self.go.sheet and self.go.sheet.update(seconds):
            self.invalidate()
        if self.go.screen.busy:
            self.act(partial(self.go.screen.update, seconds))
        self._watch_clock()

    def _progress(self) -> tuple[str, int | None] | None:
        """The phrase for the long work that someone is waiting for, and any percentage."""
        if self.services.exporting:
            return "replay.exporting", math.floor(100 * self.services.export_share)
        return ("compiling.label", None) if background.is_awaited() else None

    def _watch_clock(self) -> None:
        with suppress(PluginError):  # the frame shows it
            if self.go.screen.watch_clock(covered=self.go.sheet is not None):
                self.invalidate()

    def act(self, action: Callable[[], object]) -> None:
        self._watch_clock()  # first, so that a move that comes too late is not begun
        self._share_pointer()
        with self.services.reporting():
            action()
        self.go.screen.play_sounds()
        self.invalidate()

    def _share_pointer(self) -> None:
        self.go.screen.view.pointer_time = self.pointer_time
        self.go.screen.point_at(None if self.hovered or self.go.sheet else self.pointer)

    def close(self) -> None:
        """Finish writing, and drop all other work."""
        services = self.services
        services.closing.set()
        services.tester.stop()
        with services.reporting():
            self.go.screen.close()
        services.speaker.mute(True)
        for worker in (services.writer, services.exporter):
            worker.wait()
            for job in worker.finished():
                self.act(job.deliver)
        with background.stopped():
            for worker in services.workers:
                worker.close()

    def frame(self) -> Frame:
        self._share_pointer()
        screen, area, self.halted = self.go.screen, self.layout.area, False
        try:
            frame, form = self._draw_afresh(screen.draw)
        except PluginError as error:
            self.halted = True
            frame, form = self._draw_afresh(partial(screen.draw_halted, error))
        if self.go.sheet:
            form.controls.clear()
            form.add("outside", Control(area))
            form.layer.box(area, NIGHT, 0.72)
            self.go.sheet.draw(form, area)
        if self.services.notice:
            self._draw_notice(form, self.services.notice)
        if progress := self._progress():
            self._draw_progress(form, *progress)
        self._draw_tip(form)
        self._form = form
        return frame

    def _draw_afresh(self, draw: Callable[[Frame, Form], None]) -> tuple[Frame, Form]:
        frame = Frame(self.layout.scale)
        form = Form(frame.panel, self.services.say, self.hovered, self.focused, self.typed)
        draw(frame, form)
        return frame, form

    @property
    def _floor(self) -> float:
        """Notices stay above the controls that a screen has along the bottom."""
        return self.layout.area.bottom - (0 if self.go.sheet else self.go.screen.view.covered)

    def _draw_notice(self, form: Form, notice: Notice) -> None:
        length = form.width_of(notice.text[:600])
        width = min(620, length + 40)
        height = 22 + 20 * min(6, math.ceil(1.1 * length / 580))
        rect = Rect.around((self.layout.table.centre[0], 0), width, height)
        rect = rect._replace(y=self._floor - 62 - height)
        card(form, "notice", rect)
        form.add("notice", Control(rect, self.services.dismiss, takes_keys=False))
        colour = CORAL if notice.trouble else CREAM
        form.text(rect.inset(18, 10), notice.text, 14, colour, wrap=True, middle=True)

    def _draw_progress(self, form: Form, phrase: str, percent: int | None) -> None:
        rect = Rect.around((self.layout.table.centre[0], self._floor - 32), 300, 48)
        card(form, "progress", rect)
        if percent is None:
            form.text(rect.inset(16, 6), form.say(phrase), 14, align="centre")
            return
        rows = Stack(rect.inset(16, 6))
        words, bar = rows.top(24, 2), rows.top(5)
        form.text(words, form.say(phrase), 14)
        figure = form.say("unit.percent", n=percent)
        form.text(words, figure, 14, AMBER, style="bold", align="right")
        progress_bar(form, bar, percent / 100)

    def _draw_tip(self, form: Form) -> None:
        control = form.controls.get(self.hovered or self.focused or "")
        if control and control.tip:
            half = form.width_of(control.tip, 12, "bold") / 2 + 15
            x = min(max(control.rect.centre[0], half), self.layout.area.right - half)
            below = control.rect.y < 60
            y = control.rect.bottom + 18 if below else control.rect.y - 18
            pill(form, (x, y), control.tip, size=12)


_TEXT_KEYS = "+-=0?.,123456"  # these depend on the keyboard's layout, so they come as text
_BEGINS_FIGURE = ".,。"  # as well as a digit


class _Click(NamedTuple):
    control: str | None
    screen: object
    point: Point
    time: float


class Events:
    """Points are in layout units. Keys are named: "a", "enter", "shift+tab", "ctrl+z"."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._button: Button | None = None
        self._held: str | None = None  # the control that was pressed; None for the table
        self._screen = app.go.screen
        self._clicked: _Click | None = None
        self._slid: str | None = None  # the slider that was just used, until another key or press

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
        if self._is_slip(point):
            return
        if app.hovered != app.focused:
            self._leave_entry()
        self._slid = app.hovered
        self._button, self._held, self._screen = button, app.hovered, app.go.screen
        control = self._control(self._held)
        if control is None:
            app.focused = None
            flicks = shift and button is Button.TOUCH
            app.go.screen.mouse.press(point, Button.FLICK if flicks else button)
        elif control.edit or control.takes_focus:
            app.focused = self._held if control.edit or control.commit else None
            self.point(point)

    def _is_slip(self, point: Point) -> bool:
        """Whether this is a double click's second press, on something that the first brought up."""
        app, last = self._app, self._clicked
        if last is None or app.services.now() - last.time > DOUBLE_CLICK_SECONDS:
            return False
        same = last.control == app.hovered and last.screen is app.go.screen
        return not same and math.dist(point, last.point) <= CLICK_ROOM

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
            self._clicked = _Click(held, app.go.screen, point, app.services.now())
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
        app = self._app
        control = self._control(app.focused)
        if control and control.edit:
            if typed.isprintable():
                control.edit(typed)
        elif control and control.commit:
            if typed.isprintable():
                app.typed = edited(app.typed or "", typed)
        elif entry := self._entry_begun_by(typed):
            app.focused, app.typed = entry, typed
        elif len(typed) == 1 and typed in _TEXT_KEYS:
            self.key(typed)

    def _entry_begun_by(self, typed: str) -> str | None:
        """A figure typed at a slider is meant for it, if it is focused, just used or pointed at."""
        if not (typed[:1].isdecimal() or (typed and typed in _BEGINS_FIGURE)):
            return None
        app = self._app
        # A lone point also steps the table, which is wanted right after a slider has been moved.
        names = (app.focused, self._slid if typed[0].isdecimal() else None, app.hovered)
        return next((c.entry for name in names if (c := self._control(name)) and c.entry), None)

    def _commit(self) -> None:
        """A figure that is refused raises, and is dropped. The entry keeps the focus."""
        app, control = self._app, self._control(self._app.focused)
        typed, app.typed = app.typed, None
        app.invalidate()
        if control and control.commit and typed and typed.strip():
            control.commit(typed)

    def _leave_entry(self) -> None:
        """A click elsewhere commits the figure. If that is refused, the click does nothing."""
        if (control := self._control(self._app.focused)) and control.commit:
            self._commit()
            self._app.focused = None

    def key(self, key: str) -> None:
        app = self._app
        control, self._slid = self._control(app.focused), None
        if control and control.commit and self._key_on_entry(key):
            return
        if key in ("tab", "shift+tab"):
            app.focused = next_focus(app.form, app.focused, 1 if key == "tab" else -1)
        elif control and self._key_on(control, key):
            pass
        elif key == "m":
            app.services.toggle("muted")
        elif key == "escape" and app.go.sheet:
            app.go.open(None)
        elif key == "escape" and control:
            app.focused = None
        elif key in ("f1", "?") and not app.go.sheet:
            app.go.screen.open_help()
        elif key == "enter" and not app.go.sheet and app.go.screen.suggested:
            app.focused = app.go.screen.suggested
        elif (app.go.sheet or not app.go.screen.key(key)) and key in ARROWS:
            app.focused = focus_towards(app.form, app.focused, key)

    def _key_on_entry(self, key: str) -> bool:
        """Whether it was used up. No key is a shortcut while a figure is being typed."""
        app = self._app
        if key in ("tab", "shift+tab", "up", "down") or (key in ARROWS and app.typed is None):
            self._commit()
            return False
        if key == "enter":
            self._leave_entry()
        elif key == "escape":
            app.focused = app.typed = None
        elif key in ("backspace", "delete"):
            app.typed = edited(app.typed or "", BACKSPACE)
        return True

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
        elif key in ARROWS:
            app.focused = focus_towards(app.form, app.focused, key)
        else:
            return False
        return True
