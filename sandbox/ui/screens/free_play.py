"""Free play, as the window shows it."""

import math
from dataclasses import replace
from functools import partial

from sandbox.art.palette import AMBER, CREAM, MINT, MUTED, NIGHT
from sandbox.art.poses import Pose
from sandbox.files.saves import new_scene_path, saved_scenes
from sandbox.files.scenes import find_scene, save_scene, shipped_scenes
from sandbox.model.coin import Coin
from sandbox.model.options import REFEREES
from sandbox.model.position import Position, require_coin_count
from sandbox.model.scene import Scene
from sandbox.model.tolerances import OVERLAP
from sandbox.ui.draw.rect import Rect, Stack
from sandbox.ui.screens.free_table import TOOLS, FreeTableScreen
from sandbox.ui.screens.purse import draw_purse
from sandbox.ui.sheets.lists import ListSheet, NameSheet
from sandbox.ui.sheets.new_game import NewGameSheet
from sandbox.ui.table.marks import Marker
from sandbox.ui.widgets.buttons import button, choice, plate, switch
from sandbox.ui.widgets.cards import pill
from sandbox.ui.widgets.form import Action, Form

_ARROW_SECONDS = 0.1  # an arrow reaches to where the coin would be this much later
_MOST_ARROWS = 100
_SEEN_TO_MOVE = 0.5  # mm
_TICK_STEPS = (1, 10, 100, 1000)  # mm


class FreePlayScreen(FreeTableScreen):
    _tab = "play"
    _trails = _arrows = True
    _warned = False

    def key(self, key: str) -> bool:
        actions: dict[str, Action] = {
            "space": self._pause,
            ".": self.step,
            "s": partial(setattr, self, "slow", not self.slow),
            "r": self.shoot_again,
            "u": self.undo,
            "ctrl+z": self.undo,
            "ctrl+s": self._ask_name,
            "ctrl+o": self._list_scenes,
            **{str(n): partial(self.choose_tool, tool) for n, tool in enumerate(TOOLS, 1)},
        }
        if self.holding:
            actions["escape"] = self.let_go
        if key not in actions:
            return super().key(key)
        actions[key]()
        return True

    def _pause(self) -> None:
        self.paused = not self.paused

    def choose_tool(self, tool: str) -> None:
        self.let_go()
        self.tool = tool
        if tool == "add":
            self._tab = "coins"

    def _as_scene(self) -> Scene:
        now = self.live_position
        coins = tuple(coin for coin in now.coins if coin.on_table)
        return replace(self.scene.showing(Position(self.position.table, coins)), goal=None)

    def _ask_name(self) -> None:
        self.app.open(NameSheet(self.app, self.app.say("free.name"), self._save))

    def _save(self, name: str) -> None:
        scene, path = self._as_scene(), new_scene_path(name)
        rules = replace(scene.rules, referee=REFEREES["off"])
        save_scene(replace(scene, name=name, rules=rules), path)
        self.app.tell(self.app.say("notice.saved", path=path))

    def _list_scenes(self) -> None:
        app = self.app
        own = [(path, app.say("free.yours")) for path in saved_scenes()]
        files = own + [(find_scene(name), "") for name in shipped_scenes()]
        entries = [(path.stem, note, partial(app.go.open_file, path)) for path, note in files]
        app.open(ListSheet(app, app.say("free.open_title"), entries, app.say("free.drop")))

    def _start_game(self) -> None:
        scene = self._as_scene()
        require_coin_count(len(scene.coins), refereed=True)
        if self._overhanging():
            self._warned = True
            self.app.tell(self.app.say("free.overhang"))
        else:
            self.app.open(NewGameSheet(self.app, table=scene))

    def _overhanging(self) -> list[Coin]:
        table, coins = self.position.table, self.live_position.coins
        return [coin for coin in coins if coin.on_table and table.overhang(coin) > OVERLAP]

    def draw_under(self, marker: Marker) -> None:
        if self._trails:
            marker.dots(self.run.trail if self.run else self.trail, CREAM, 0.7)
        if self.aim and self.preview:
            marker.traced_route(self.preview.path, AMBER)
            for coin, strayed in zip(self.preview.settled.coins, self.preview.strays, strict=True):
                if strayed > _SEEN_TO_MOVE:
                    marker.coins([Pose.of(coin)], 0.35)
                    marker.outline(coin.centre, coin.radius, AMBER, 1 if coin.on_table else 0.4)

    def draw_marks(self, marker: Marker, form: Form, poses: list[Pose]) -> None:
        if self._arrows and self.run:
            moving = self.run.slide.states()[self.run.speeds() * marker.scale > 60]
            for x, y, _, vx, vy, _ in moving[:_MOST_ARROWS].tolist():
                marker.arrow((x, y), (x + vx * _ARROW_SECONDS, y + vy * _ARROW_SECONDS), MINT)
        for overhanging in self._overhanging() if self._warned else ():
            marker.blame(overhanging.centre, overhanging.radius)
        if self.ruler:
            self._draw_ruler(marker, form)
        place = self.pointed_at
        if place and self.tool == "add" and (coin := self.stock_at(place)):
            marker.coins([Pose.of(coin)], 0.55)
        elif place and self.tool != "finger" and (coin := self.live_position.coin_at(place)):
            marker.halo(coin.centre, coin.radius, AMBER)

    def _draw_ruler(self, marker: Marker, form: Form) -> None:
        assert self.ruler is not None
        length = math.dist(*self.ruler)
        if not length:
            return
        start, end = (complex(*marker.at(point)) for point in self.ruler)
        along = (end - start) / abs(end - start)
        step = next((mm for mm in _TICK_STEPS if mm * marker.scale > 6), _TICK_STEPS[-1])
        ticks = [
            (n * step, 9 if n % 5 == 0 else 5) for n in range(min(500, int(length / step) + 1))
        ]
        strokes = [(start, end)]
        for distance, height in (*ticks, (length, 9)):
            foot = start + along * distance * marker.scale
            strokes.append((foot, foot - 1j * along * height))
        for width, colour in ((3.6, NIGHT), (1.6, CREAM)):
            for a, b in strokes:
                marker.layer.line((a.real, a.imag), (b.real, b.imag), width, colour)
        middle, say = (start + end) / 2 + 24j * along, self.app.say
        pill(form, (middle.real, middle.imag), say("unit.length", n=say.number(length, 1)))

    def draw_over(self, form: Form, area: Rect) -> None:
        super().draw_over(form, area)
        if self.paused or self.slow:
            words = self.app.say("free.paused" if self.paused else "free.slow")
            pill(form, (area.centre[0], area.bottom - 30), words, AMBER)

    def draw_panel(self, form: Form, rows: Stack) -> None:
        say = self.app.say
        self.draw_header(form, rows, say("start.sandbox"))
        tabs = {name: say(f"tab.{name}") for name in ("play", "coins", "table")}
        choice(form, "tab", rows.top(32, 12), tabs, self._tab, partial(setattr, self, "_tab"))
        if self._tab == "table":
            self.tuning.draw(form, rows)
            self.draw_shot(form, rows)
            return
        self._draw_tools(form, rows)
        if self._tab == "coins":
            button(form, "clear", rows.bottom(38), say("free.clear"), self.clear)
            draw_purse(form, rows, say, self.stock, self._restock)
        else:
            self._draw_play(form, rows)

    def _restock(self, coin: Coin) -> None:
        self.stock = coin
        self.choose_tool("add")

    def _draw_tools(self, form: Form, rows: Stack) -> None:
        say = self.app.say
        for tool, cell in zip(TOOLS, rows.top(98, 6).grid(3, 2, 6), strict=True):
            chosen = tool == self.tool
            pick = partial(self.choose_tool, tool)
            plate(form, f"tool.{tool}", cell, pick, "chosen" if chosen else "plain")
            form.icon((cell.centre[0], cell.y + 15), tool, AMBER if chosen else CREAM)
            label = Rect(cell.x + 3, cell.bottom - 20, cell.width - 6, 18)
            form.text(label, say(f"tool.{tool}"), 11.5, align="centre")
        form.text(rows.top(52, 6), say(f"tool.{self.tool}_tip"), 12, MUTED, wrap=True)

    def _draw_play(self, form: Form, rows: Stack) -> None:
        say = self.app.say
        pause, step, undo, again = rows.top(36, 6).columns(4, 6)
        icon = "play" if self.paused else "pause"
        button(form, "pause", pause, "", self._pause, icon=icon, tip=say(f"free.{icon}"))
        button(form, "step", step, "", self.step, icon="last", tip=say("free.step"))
        back = self.undo if self.history else None
        button(form, "undo", undo, "", back, icon="undo", tip=say("play.undo"))
        repeat = self.shoot_again if self.shot else None
        button(form, "again", again, "", repeat, icon="sandbox", tip=say("tuning.again"))
        for name in ("slow", "_trails", "_arrows"):
            key, turn = name.lstrip("_"), partial(setattr, self, name)
            switch(form, key, rows.top(27, 0), say(f"free.{key}"), getattr(self, name), turn)
        button(form, "start", rows.bottom(38), say("free.start"), self._start_game, tone="main")
        save, load = rows.bottom(36, 10).columns(2)
        button(form, "save", save, say("free.save"), self._ask_name)
        button(form, "open", load, say("free.open"), self._list_scenes)
        rows.top(8, 0)
        if self.shot:
            self.draw_shot(form, Stack(rows.top(min(200, rows.rest.height))))
        else:
            form.text(rows.top(70), say("free.no_shot"), 12, MUTED, wrap=True)
