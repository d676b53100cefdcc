"""What every screen has: a presenter's table, seen through a camera, and a panel beside it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial

from sandbox.art.palette import CORAL, MUTED, PANEL_LINE
from sandbox.art.poses import still_poses
from sandbox.model.coin import Point
from sandbox.model.errors import PluginError
from sandbox.model.options import Rules
from sandbox.model.table import Table
from sandbox.presenters.help import GameInPlay
from sandbox.presenters.table import TableSource
from sandbox.window.layer import Frame
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker, draw_labels, draw_level
from sandbox.window.routes import Routes
from sandbox.window.services import Services
from sandbox.window.sheets.help import HelpSheet
from sandbox.window.viewport import MouseHandler, TableCamera, TableMouse, Viewport
from sandbox.window.widgets import Action, Control, Form, button


class Screen(ABC):
    title = ""  # the key of the phrase that heads the panel
    suggested = ""  # the control that Enter goes to
    rules: Rules | None = None  # of the refereed game on the table
    real_hand = False

    def __init__(
        self,
        services: Services,
        go: Routes,
        source: TableSource,
        framing: Callable[[TableCamera], object] | None = None,
    ) -> None:
        """`framing` aims the camera, which otherwise frames the coins."""
        self.services, self.go, self.source = services, go, source
        self.view = Viewport(go.layout, lambda: source.position, framing)
        self.mouse: MouseHandler = TableMouse(self.view, source)

    @property
    def busy(self) -> bool:
        return self.source.moving or self.view.camera.moving

    @property
    def hides_mouse(self) -> bool:
        """Whether a finger is drawn in place of the mouse pointer."""
        return self.view.pointed_at is not None and self.source.follows_pointer

    def update(self, seconds: float) -> None:
        if self.view.camera.moving:
            self.view.camera.update(seconds)
        self.source.update(seconds)

    def point_at(self, point: Point | None) -> None:
        """None while a control or a sheet is in the way of the mouse."""
        self.view.pointer = point
        self.source.hover(self.view.pointed_at)

    def play_sounds(self) -> None:
        self.services.speaker.sound(self.source.take_sounds())

    def watch_clock(self, *, covered: bool) -> bool:
        """Called whenever the window is awake, busy or not. Whether there is more to draw."""
        return False

    @property
    def wakes_in(self) -> float | None:
        """The seconds until `watch_clock` is due, if it ever is."""
        return None

    def close(self) -> None:  # noqa: B027 (most have nothing to finish)
        """Another screen is about to show, or the window to close."""

    def resized(self) -> None:
        self.mouse.let_go()
        self.view.resized()

    def key(self, key: str) -> bool:
        """Whether the key meant something here."""
        if key == "escape":
            self.go.home()
        return key == "escape" or self.view.key(key)

    def draw(self, frame: Frame, form: Form) -> None:
        self.draw_panel(form, self._begin_panel(frame, form))
        self.draw_table(self._begin_table(frame, form), form)
        draw_level(form, self.view.layout.table, self.levelled_table)
        form.layer = frame.over
        self.draw_over(form, self.view.layout.table)

    @property
    def levelled_table(self) -> Table:
        """The one whose slope the spirit level shows."""
        return self.view.position.table

    def draw_halted(self, error: PluginError, frame: Frame, form: Form) -> None:
        """The error and the coins, with nothing that would ask the rules again."""
        rows = self._begin_panel(frame, form)
        form.text(rows.top(30, 4), form.say("halted.title"), 17, CORAL, style="bold")
        form.text(rows.top(90, 4), form.say("halted.advice"), 13, MUTED, wrap=True)
        button(form, "halted.home", rows.bottom(38), form.say("header.home"), self.go.home)
        form.text(rows.rest, form.say.error(error), 13, wrap=True)
        self._begin_table(frame, form).coins(still_poses(self.source.position))
        form.layer = frame.over

    def _begin_panel(self, frame: Frame, form: Form) -> Stack:
        panel = self.view.layout.panel
        form.add("panel", Control(panel))
        frame.panel.box(panel._replace(width=1), PANEL_LINE)
        rows = Stack(panel.inset(20, 16))
        if self.title:
            self._draw_header(form, rows)
        return rows

    def _begin_table(self, frame: Frame, form: Form) -> Marker:
        camera = self.view.camera
        frame.ground = camera.ground(self.view.position.table, self.view.layout.scale)
        form.layer = frame.table
        marker = Marker(frame.table, camera.view)
        self.draw_markings(marker)
        marker.obstacles(self.view.position.table.obstacles)
        return marker

    @abstractmethod
    def draw_panel(self, form: Form, rows: Stack) -> None: ...

    def draw_markings(self, marker: Marker) -> None:  # noqa: B027 (most tables have none)
        """What is drawn on the table's top, under all that stands on it."""

    def draw_table(self, marker: Marker, form: Form) -> None:
        marker.frame(self.source.frame())
        draw_labels(marker, form, self.source.labels(form.say))

    def draw_over(self, form: Form, area: Rect) -> None:
        self.view.draw_controls(form)

    def open_help(self, page: str = "rules") -> None:
        rules, table = self.rules, self.source.position.table
        self.go.open(HelpSheet(GameInPlay(rules, table, self.real_hand) if rules else None, page))

    def _draw_header(self, form: Form, rows: Stack) -> None:
        name, tools = rows.top(36, 12).split(-96)
        form.text(name, form.say(self.title), 23, style="title")
        sound = "muted" if self.services.settings.muted else "sound"
        actions: dict[str, Action] = {
            sound: partial(self.services.toggle, "muted"),
            "help": self.open_help,
            "home": self.go.home,
        }
        cells = tools.inset(0, 2).columns(3, 0)
        for (icon, action), cell in zip(actions.items(), cells, strict=True):
            control, tip = "sound" if icon == sound else icon, form.say(f"header.{icon}")
            button(form, control, cell, "", action, icon=icon, tone="quiet", tip=tip)
