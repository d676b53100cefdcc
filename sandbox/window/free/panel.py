"""The panel of free play."""

from dataclasses import replace
from functools import partial

from sandbox.art.palette import AMBER, CREAM, MUTED
from sandbox.files.saves import new_scene_path, saved_scenes
from sandbox.files.scenes import find_scene, save_scene, shipped_scenes
from sandbox.model.coin import Coin
from sandbox.model.options import REFEREES
from sandbox.model.position import require_coin_count
from sandbox.model.scene import Scene
from sandbox.window.free.build import draw_obstacle_picker, draw_table_shape
from sandbox.window.free.draft import Draft
from sandbox.window.free.goal import draw_goal
from sandbox.window.free.purse import draw_purse
from sandbox.window.free.table import FreeTable
from sandbox.window.free.tools import TOOLS, Tools
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.tuning import TuningPanel
from sandbox.window.routes import Routes
from sandbox.window.services import Services
from sandbox.window.sheets.lists import ListSheet, NameSheet
from sandbox.window.widgets import Form, button, choice, plate, switch


def _unrefereed(scene: Scene) -> Scene:
    return replace(scene, rules=replace(scene.rules, referee=REFEREES["off"]))


class FreePlayPanel:
    """`trails`, `arrows` and `overhangs` say which marks the table shows."""

    def __init__(
        self, services: Services, go: Routes, table: FreeTable, tools: Tools, draft: Draft
    ) -> None:
        self._draft = draft
        self._services, self._go, self._table, self._tools = services, go, table, tools
        self._tuning = TuningPanel(services, go.open, table.view, table.resurface)
        self._tab = "play"
        self.saved: Scene | None = None  # the table as it was last saved under a name
        self._restore_finger = False  # a tab chose another tool, so the "play" tab undoes that
        self.trails, self.arrows, self.overhangs = True, True, False

    def choose_tool(self, tool: str) -> None:
        self._tools.choose(tool)
        if tool == "add" and self._tab != "build":
            self.show("coins")

    def show(self, tab: str) -> None:
        """The page "goal" lies behind the tab "build"."""
        self._tab, self._draft.shown, self._draft.picking = tab, tab == "goal", None
        if tab == "coins":
            self._tools.obstacle = None
        elif tab == "build" and self._tools.tool != "add":
            self._tools.choose("place")
        elif tab == "goal":
            self._draft.begun = True
            self._tools.choose("place")
        elif tab == "play" and self._restore_finger:
            self._tools.choose("finger")
        if tab != "build":
            self._tools.selected = None
        self._restore_finger = tab in ("build", "goal") or (self._restore_finger and tab != "play")

    def _drop_challenge(self) -> None:
        self._draft.begun = False
        self.show("build")

    def _try_challenge(self) -> None:
        scene = self._draft.as_scene()
        coins = tuple(coin.at_rest() for coin in scene.coins)
        self._go.flicking(_unrefereed(replace(scene, coins=coins, name="")), trial=True)

    def _restock(self, coin: Coin) -> None:
        self._tools.stock = coin
        self.choose_tool("add")

    def ask_name(self) -> None:
        self._go.open(NameSheet("free.name", self._save))

    def _save(self, name: str) -> None:
        path = new_scene_path(name)
        scene = self._draft.as_scene()
        save_scene(_unrefereed(replace(scene, name=name)), path)
        self.saved = scene
        self._services.tell("notice.saved", path=path)

    def list_scenes(self) -> None:
        say = self._services.say
        files = [(path.stem, say("free.yours"), path) for path in saved_scenes()]
        files += [(say.scene_title(name), "", find_scene(name)) for name in shipped_scenes()]
        entries = [(title, note, partial(self._go.open_file, path)) for title, note, path in files]
        self._go.open(ListSheet("free.open_title", entries, "free.drop"))

    def _start_game(self) -> None:
        scene = self._table.as_scene()
        require_coin_count(len(scene.coins), refereed=True)
        if self._table.overhanging():
            self.overhangs = True
            self._services.tell("free.overhang")
        else:
            self._go.offer_game(table=scene)

    def draw(self, form: Form, rows: Stack) -> None:
        say, table = form.say, self._table
        tabs = {name: say(f"tab.{name}") for name in ("play", "coins", "build", "table")}
        chosen = "build" if self._tab == "goal" else self._tab
        choice(form, "tab", rows.top(32, 12), tabs, chosen, self.show)
        if self._tab == "goal":
            self._draw_goal(form, rows)
            return
        if self._tab == "table":
            self._tuning.draw(form, rows, self._tools.shoot_again if table.finger.shot else None)
            table.finger.draw_figures(form, rows.rest)
            return
        self._draw_tools(form, rows)
        if self._tab == "coins":
            button(form, "clear", rows.bottom(38), say("free.clear"), table.clear)
            draw_purse(form, rows, self._tools.stock, self._restock)
        elif self._tab == "build":
            label = say("draft.edit" if self._draft.begun else "draft.begin")
            button(
                form, "challenge", rows.bottom(38), label, partial(self.show, "goal"), tone="main"
            )
            draw_obstacle_picker(form, rows, self._tools)
            draw_table_shape(form, rows, table)
        else:
            self._draw_play(form, rows)

    def _draw_goal(self, form: Form, rows: Stack) -> None:
        say, trial = form.say, self._try_challenge if self._draft.challenge else None
        button(form, "try", rows.bottom(38), say("draft.try"), trial, tone="main")
        back, drop = rows.bottom(36).columns(2)
        button(form, "back", back, say("draft.back"), partial(self.show, "build"))
        button(form, "drop", drop, say("draft.drop"), self._drop_challenge)
        draw_goal(form, rows, self._draft, has_rim=self._table.position.table.has_rim)

    def _draw_tools(self, form: Form, rows: Stack) -> None:
        say = form.say
        for tool, cell in zip(TOOLS, rows.top(98, 6).grid(3, 2, 6), strict=True):
            chosen = tool == self._tools.tool
            pick = partial(self.choose_tool, tool)
            plate(form, f"tool.{tool}", cell, pick, "chosen" if chosen else "plain")
            form.icon((cell.centre[0], cell.y + 15), tool, AMBER if chosen else CREAM)
            label = Rect(cell.x + 3, cell.bottom - 20, cell.width - 6, 18)
            form.text(label, say(f"tool.{tool}"), 11.5, align="centre")
        form.text(rows.top(52, 6), say(f"tool.{self._tools.tool}_tip"), 12, MUTED, wrap=True)

    def _draw_play(self, form: Form, rows: Stack) -> None:
        say, table, finger = form.say, self._table, self._table.finger
        pause, step, undo, again = rows.top(36, 6).columns(4, 6)
        icon = "play" if finger.paused else "pause"
        button(form, "pause", pause, "", finger.pause, icon=icon, tip=say(f"free.{icon}"))
        button(form, "step", step, "", finger.step, icon="last", tip=say("free.step"))
        back = self._tools.undo if table.history else None
        button(form, "undo", undo, "", back, icon="undo", tip=say("play.undo"))
        repeat = self._tools.shoot_again if finger.shot else None
        button(form, "again", again, "", repeat, icon="sandbox", tip=say("tuning.again"))
        for holder, name in ((finger, "slow"), (self, "trails"), (self, "arrows")):
            on = getattr(holder, name)
            toggle = partial(setattr, holder, name, not on)
            switch(form, name, rows.top(27, 0), say(f"free.{name}"), on, toggle)
        button(form, "start", rows.bottom(38), say("free.start"), self._start_game, tone="main")
        save, load = rows.bottom(36, 10).columns(2)
        button(form, "save", save, say("free.save"), self.ask_name)
        button(form, "open", load, say("free.open"), self.list_scenes)
        rows.top(8, 0)
        if finger.shot or finger.pushed_hit:
            finger.draw_figures(form, rows.top(min(240, rows.rest.height)))
        else:
            form.text(rows.top(70), say("free.no_shot"), 12, MUTED, wrap=True)
