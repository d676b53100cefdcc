"""The running program behind the window: one screen, perhaps a sheet over it, and services."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sandbox.art.palette import CORAL, CREAM, NIGHT
from sandbox.art.view import Size
from sandbox.files.language import Language
from sandbox.files.settings import Settings, load_settings, save_settings, settings_path
from sandbox.model.coin import Point
from sandbox.model.errors import CoinClustersError
from sandbox.ui.draw.layer import Frame
from sandbox.ui.draw.rect import Rect
from sandbox.ui.jobs import Worker
from sandbox.ui.navigation import Navigator
from sandbox.ui.screens.screen import Screen
from sandbox.ui.sheets.sheet import Sheet
from sandbox.ui.speaker import Speaker, find_audio
from sandbox.ui.system_language import system_language
from sandbox.ui.warmup import warm_up
from sandbox.ui.widgets.cards import card, pill
from sandbox.ui.widgets.form import Control, Form

# The layout is made for this size and scales with the window, so it fits at any size or DPI.
LAYOUT_SIZE = (1080, 720)
PANEL_WIDTH = 300
_NOTICE_SECONDS, _TROUBLE_SECONDS = 5.0, 15.0


@dataclass(frozen=True)
class Notice:
    text: str
    trouble: bool
    until: float


class App:
    """`thinker` runs bots and physics, `painter` makes pictures, and `writer` saves games and
    settings. `exporter` has the slow work that none of those should wait behind."""

    def __init__(self, size: Size, language: str | None = None) -> None:
        self.size = size
        self._workers = Worker(), Worker(), Worker(), Worker()
        self.thinker, self.painter, self.writer, self.exporter = self._workers
        self.notice: Notice | None = None
        self.sheet: Sheet | None = None
        self.pointer: Point | None = None
        self.hovered: str | None = None
        self.focused: str | None = None
        self.ready = False
        self.closing = threading.Event()
        self.changed = True
        self._settings_path = None
        self.settings = Settings()
        with self.reporting():
            self.settings = load_settings(settings_path())
            self._settings_path = settings_path()
        self.say = Language(language or self._chosen_language())
        self.speaker = Speaker(self.settings.muted)
        self.go = Navigator(self)
        self.screen: Screen = self.go.start_screen()
        self._form: Form | None = None
        self.thinker.submit(partial(warm_up, "play", self.closing), self._become_ready)
        self.exporter.submit(find_audio, self.speaker.connect)

    def _become_ready(self, _: None) -> None:
        self.ready = True
        self.go.resume()

    def _chosen_language(self) -> str:
        chosen = self.settings.language
        return system_language() if chosen == "system" else chosen

    @property
    def scale(self) -> float:
        """Pixels to a layout unit."""
        return min(self.size[0] / LAYOUT_SIZE[0], self.size[1] / LAYOUT_SIZE[1])

    @property
    def area(self) -> Rect:
        return Rect(0, 0, self.size[0] / self.scale, self.size[1] / self.scale)

    @property
    def table_area(self) -> Rect:
        pixels = max(1, self.size[0] - round(PANEL_WIDTH * self.scale))
        return self.area._replace(width=pixels / self.scale)

    @property
    def panel_area(self) -> Rect:
        return self.area.split(self.table_area.width)[1]

    @property
    def working(self) -> bool:
        """Whether anything will change without input."""
        return self.screen.busy or any(worker.pending for worker in self._workers)

    @property
    def form(self) -> Form:
        """The controls as they stand now, even if no frame has shown them yet."""
        if self._form is None:
            self.frame()
        assert self._form is not None
        return self._form

    def touch(self) -> None:
        """Note that the next frame may differ from the last."""
        self.changed, self._form = True, None

    def show(self, screen: Screen) -> None:
        self.screen.close()
        self.speaker.slide("", 0)
        self.screen = screen
        self.open(None)

    def open(self, sheet: Sheet | None) -> None:
        self.screen.let_go()
        self.sheet, self.focused, self.hovered = sheet, sheet.first_focus if sheet else None, None

    def tell(self, text: str, *, trouble: bool = False) -> None:
        seconds = _TROUBLE_SECONDS if trouble else _NOTICE_SECONDS
        self.notice = Notice(text, trouble, time.monotonic() + seconds)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error that is meant for the user, and go on."""
        try:
            yield
        except CoinClustersError as error:
            if not self.notice or self.notice.text != str(error):
                logging.getLogger("sandbox").warning("%s", error)
            self.tell(str(error), trouble=True)

    def remember(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self.speaker.mute(self.settings.muted)
        if "language" in changes:
            self.say = Language(self._chosen_language())
        if self._settings_path:
            self.writer.submit(partial(save_settings, self.settings, self._settings_path))

    def toggle_mute(self) -> None:
        self.remember(muted=not self.settings.muted)

    def update(self, seconds: float) -> None:
        for worker in self._workers:
            for job in worker.finished():
                self.act(job.deliver)
        if self.notice and time.monotonic() >= self.notice.until:
            self.act(self._dismiss)
        if self.screen.busy:
            self.act(partial(self.screen.update, seconds))

    def act(self, action: Callable[[], object]) -> None:
        with self.reporting():
            action()
        self.touch()

    def close(self) -> None:
        """Finish writing, and drop all other work."""
        self.closing.set()
        self.screen.close()
        self.speaker.mute(True)
        for worker in (self.writer, self.exporter):
            worker.wait()
            for job in worker.finished():
                self.act(job.deliver)
        for worker in self._workers:
            worker.close()

    def frame(self) -> Frame:
        frame = Frame(self.scale)
        form = Form(frame.panel, self.hovered, self.focused)
        self.screen.draw(frame, form)
        form.layer = frame.over
        if self.sheet:
            form.controls.clear()
            form.add("outside", Control(self.area))
            form.layer.box(self.area, NIGHT, 0.72)
            self.sheet.draw(form)
        if self.notice:
            self._draw_notice(form, self.notice)
        self._draw_tip(form)
        self._form = form
        return frame

    def _dismiss(self) -> None:
        self.notice = None

    def _draw_notice(self, form: Form, notice: Notice) -> None:
        length = form.width_of(notice.text[:600])
        width = min(620, length + 40)
        height = 22 + 20 * min(6, math.ceil(1.1 * length / 580))
        rect = Rect.around((self.table_area.centre[0], 0), width, height)
        rect = rect._replace(y=self.area.bottom - 62 - height)
        card(form, "notice", rect)
        form.add("notice", Control(rect, self._dismiss, takes_keys=False))
        colour = CORAL if notice.trouble else CREAM
        form.text(rect.inset(18, 10), notice.text, 14, colour, wrap=True, middle=True)

    def _draw_tip(self, form: Form) -> None:
        control = form.controls.get(self.hovered or self.focused or "")
        if control and control.tip:
            half = form.width_of(control.tip, 12, "bold") / 2 + 15
            x = min(max(control.rect.centre[0], half), self.area.right - half)
            below = control.rect.y < 60
            y = control.rect.bottom + 18 if below else control.rect.y - 18
            pill(form, (x, y), control.tip, size=12)
