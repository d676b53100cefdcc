"""Free play: a table with no rules, its tools and its panel."""

import logging
import math
from functools import partial
from pathlib import Path

from sandbox.art.palette import AMBER, CREAM, MINT, NIGHT
from sandbox.art.poses import Pose
from sandbox.files.saves import ChangedScene, LeftTable
from sandbox.model.coin import Point
from sandbox.model.scene import Scene
from sandbox.model.table import Obstacle
from sandbox.presenters.challenge import chalk_marks, part_marks
from sandbox.presenters.finger import spin_words
from sandbox.presenters.marks import ObstacleMark
from sandbox.presenters.placing import obstacle_at
from sandbox.presenters.pointer import Run
from sandbox.window.free.draft import Draft
from sandbox.window.free.panel import FreePlayPanel
from sandbox.window.free.table import FreeTable
from sandbox.window.free.tools import TOOLS, Tools
from sandbox.window.layout import Rect, Stack
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.table.marks import Marker
from sandbox.window.widgets import Action, Form, button, card, pill

_ARROW_SECONDS = 0.1  # an arrow reaches to where the coin would be this much later
_MOST_ARROWS = 100
_MOST_SPINS, _LEAST_SPIN = 3, 5.0  # rad/s
_FAINT = 0.55
_SEEN_TO_MOVE = 0.5  # mm
_TICK_STEPS = (1, 10, 100, 1000)  # mm


class FreePlayScreen(Screen):
    """The user's sandbox if its `file` is a `LeftTable`, and else a scene that was opened."""

    def __init__(
        self,
        services: Services,
        go: Routes,
        scene: Scene,
        seed: int,
        file: LeftTable | ChangedScene,
    ) -> None:
        self._file = file
        self.title = "start.sandbox" if self.is_sandbox else "free.scene"
        self.table = FreeTable(services, go.layout, scene, seed)
        super().__init__(services, go, self.table.view, self.table.finger)
        self.draft = Draft(self.table)
        self.mouse = self.tools = Tools(self.table, self.draft)
        self._panel = FreePlayPanel(services, go, self.table, self.tools, self.draft)
        if scene.challenge:
            self.edit_challenge()
        self._kept = self.draft.as_scene()

    @property
    def is_sandbox(self) -> bool:
        return isinstance(self._file, LeftTable)

    def become_sandbox(self) -> None:
        """The table that was the sandbox is kept among the user's scenes."""
        self._file, self.title = LeftTable(replacing=True), "start.sandbox"
        self._save(self.draft.as_scene())

    def edit_challenge(self) -> None:
        self._panel.show("goal")

    def close(self) -> None:
        self.view.animation = None
        self.tools.let_go()
        self.table.previewing.cancel()
        scene = self.draft.as_scene()
        unsaved = (self.table.touched or self.draft.begun) and scene != self._panel.saved
        if scene != self._kept and (self.is_sandbox or unsaved):
            self._save(scene)

    def _save(self, scene: Scene) -> None:
        self._kept = scene
        key = "notice.sandbox_kept" if self.is_sandbox else "notice.changes_kept"
        self.services.writer.submit(partial(self._file.save, scene), partial(self._tell_kept, key))

    def _tell_kept(self, key: str, path: Path | None) -> None:
        if path:
            self.services.tell(key, name=path.stem, lasting=True)
            logging.getLogger("sandbox").warning("%s", self.services.say(key, name=path))

    def _play_again(self) -> None:
        self.tools.let_go()
        self.table.rewind()

    def key(self, key: str) -> bool:
        tools, finger, panel = self.tools, self.table.finger, self._panel
        actions: dict[str, Action] = {
            "space": finger.pause,
            ".": finger.step,
            "s": partial(setattr, finger, "slow", not finger.slow),
            "r": self._play_again if self.table.opening and not finger.shot else tools.shoot_again,
            "u": tools.undo,
            "ctrl+z": tools.undo,
            "backspace": tools.remove_selected,
            "delete": tools.remove_selected,
            "ctrl+s": panel.ask_name,
            "ctrl+o": panel.list_scenes,
            **{str(n): partial(panel.choose_tool, tool) for n, tool in enumerate(TOOLS, 1)},
        }
        if finger.holding:
            actions["escape"] = tools.let_go
        if key not in actions:
            return super().key(key)
        actions[key]()
        return True

    def draw_panel(self, form: Form, rows: Stack) -> None:
        self._panel.draw(form, rows)

    def draw_markings(self, marker: Marker) -> None:
        if challenge := self.draft.challenge:
            marker.draw(chalk_marks(challenge, self.table.position))

    def draw_table(self, marker: Marker, form: Form) -> None:
        table, finger = self.table, self.table.finger
        finger.draw_ghost(marker)
        if self._panel.trails:
            marker.dots(finger.run.trail if finger.run else table.trail, CREAM, 0.7)
        if finger.aim and (preview := table.preview):
            marker.traced_route(preview.path, AMBER)
            for coin, strayed in zip(preview.settled.coins, preview.strays, strict=True):
                if strayed > _SEEN_TO_MOVE:
                    marker.coins([Pose.of(coin)], 0.35)
                    marker.outline(coin.centre, coin.radius, AMBER, 1 if coin.on_table else 0.4)
        marker.coins(finger.poses())
        if (challenge := self.draft.challenge) and not finger.run:
            marker.draw(part_marks(challenge, table.position))
        self._draw_marks(marker, form)
        finger.draw(marker, form)

    def _draw_marks(self, marker: Marker, form: Form) -> None:
        tools, finger = self.tools, self.table.finger
        if self._panel.arrows and (run := finger.run):
            moving = run.slide.states()[run.speeds() * marker.scale > 60]
            for x, y, _, vx, vy, _ in moving[:_MOST_ARROWS].tolist():
                marker.arrow((x, y), (x + vx * _ARROW_SECONDS, y + vy * _ARROW_SECONDS), MINT)
            _draw_spins(marker, form, run)
        for overhanging in self.table.overhanging() if self._panel.overhangs else ():
            marker.blame(overhanging.centre, overhanging.radius)
        if tools.ruler:
            _draw_ruler(marker, form, tools.ruler)
        if selected := tools.in_hand:
            marker.halo(selected.centre, selected.radius, AMBER)
        if (place := self.view.pointed_at) and tools.tool != "finger":
            self._draw_pointed_at(marker, place)

    def _draw_pointed_at(self, marker: Marker, place: Point) -> None:
        """What the tool would add, or else what it would work on."""
        tools, position = self.tools, self.table.finger.position
        stock = tools.stock_at(place) if tools.tool == "add" else None
        index = None if tools.tool in ("flip", "ruler") else obstacle_at(position.table, place)
        under = position.coin_at(place) if index is None else position.table.obstacles[index]
        if isinstance(stock, Obstacle):
            marker.draw([ObstacleMark(stock.kind, stock.centre, stock.diameter)])
        elif stock:
            marker.coins([Pose.of(stock)], _FAINT)
        elif under:
            marker.halo(under.centre, under.radius, AMBER)

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        finger, middle = self.table.finger, area.centre[0]
        if not self.is_sandbox:
            rect = Rect.around((area.right - 117, area.y + 34), 210, 34)
            button(form, "adopt", rect, form.say("free.adopt"), self.go.adopt_as_sandbox)
        if self.table.opening:
            self._draw_playback(form, Rect.around((middle, area.bottom - 34), 220, 38))
        if finger.paused or finger.slow:
            words = form.say("free.paused" if finger.paused else "free.slow")
            pill(form, (middle, area.bottom - (72 if self.table.opening else 30)), words, AMBER)
        if fallen := len(self.table.fallen):
            rect = Rect.around((area.centre[0], area.y + 34), 320, 46)
            card(form, "fallen", rect)
            count, back = rect.inset(6).split(-130)
            form.text(count.inset(10, 0), form.say("build.fallen", n=fallen), 14)
            button(form, "put_back", back, form.say("build.put_back"), self.table.put_back)

    def _draw_playback(self, form: Form, rect: Rect) -> None:
        if (finger := self.table.finger).paused and self.table.at_opening:
            button(form, "set_off", rect, form.say("free.set_off"), finger.pause, tone="main")
        else:
            button(form, "play_again", rect, form.say("free.play_again"), self._play_again)


def _draw_spins(marker: Marker, form: Form, run: Run) -> None:
    """A figure under each of the coins that spin fastest."""
    states = run.slide.states()
    spins = abs(states[:, -1]) * run.slide.on_table()
    for index in spins.argsort()[-_MOST_SPINS:].tolist():
        if spins[index] >= _LEAST_SPIN:
            x, y, *_, spin = states[index].tolist()
            x, y = marker.at((x, y - run.before.coins[index].radius))
            pill(form, (x, y + 16), spin_words(form.say, spin), MINT, 11)


def _draw_ruler(marker: Marker, form: Form, ruler: tuple[Point, Point]) -> None:
    length = math.dist(*ruler)
    if not length:
        return
    start, end = (complex(*marker.at(point)) for point in ruler)
    along = (end - start) / abs(end - start)
    step = next((mm for mm in _TICK_STEPS if mm * marker.scale > 6), _TICK_STEPS[-1])
    ticks = [(n * step, 9 if n % 5 == 0 else 5) for n in range(min(500, int(length / step) + 1))]
    strokes = [(start, end)]
    for distance, height in (*ticks, (length, 9)):
        foot = start + along * distance * marker.scale
        strokes.append((foot, foot - 1j * along * height))
    for width, colour in ((3.6, NIGHT), (1.6, CREAM)):
        for a, b in strokes:
            marker.layer.line((a.real, a.imag), (b.real, b.imag), width, colour)
    middle, say = (start + end) / 2 + 24j * along, form.say
    pill(form, (middle.real, middle.imag), say("unit.length", n=say.number(length, 1)))
