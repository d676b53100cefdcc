"""The screen of the free table, which is also the editor."""

from collections.abc import Mapping
from functools import partial

from sandbox.art.coins import look_of
from sandbox.art.palette import AMBER, CREAM, MUTED, NIGHT
from sandbox.files.saves import ChangedScene, LeftTable
from sandbox.model.scene import Scene
from sandbox.model.table import Table
from sandbox.presenters.bench.bench import BenchExperiment
from sandbox.presenters.editor import Tool
from sandbox.presenters.forms import FormField
from sandbox.presenters.free_table import Command, FreeTable, FreeTableView, Tab
from sandbox.presenters.scene_list import scene_entries
from sandbox.window.layer import Frame
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.panels.building import draw_build
from sandbox.window.panels.dock import Dock
from sandbox.window.panels.more import More
from sandbox.window.panels.shot import draw_figures
from sandbox.window.panels.tuning import TuningPanel
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.sheets.scenes import ScenesSheet
from sandbox.window.sheets.sheet import NameSheet
from sandbox.window.widgets import Action, Form, Tone, button, card, pill, plate

_COIN_SCALE = 1.55  # layout units a mm


class FreeTableScreen(Screen):
    """The user's sandbox if its `file` is a `LeftTable`, and else a scene that was opened."""

    source: FreeTable
    _shown: FreeTableView

    def __init__(
        self,
        services: Services,
        go: Routes,
        scene: Scene,
        seed: int,
        file: LeftTable | ChangedScene,
    ) -> None:
        table = FreeTable(
            scene,
            seed,
            tell=services.tell,
            thinker=services.thinker,
            writer=services.writer,
            file=file,
        )
        self._dock, self._more = Dock(services, table), More()
        super().__init__(services, go, table, lambda camera: camera.show_table(self._dock.height))
        self._tuning = TuningPanel(services, go.open, self.view, table.resurface, table.tilt)

    def close(self) -> None:
        self.source.close()

    def key(self, key: str) -> bool:
        table = self.source
        actions: dict[str, Action] = {
            "space": table.bench.pause,
            ".": partial(table.bench.step, 1),
            ",": partial(table.bench.step, -1),
            "g": partial(self._dock.toggle, BenchExperiment.SHOTS),
            "s": table.toggle_slow,
            "r": table.repeat,
            "u": table.undo,
            "ctrl+z": table.undo,
            "backspace": table.remove_selected,
            "delete": table.remove_selected,
            "ctrl+s": self._ask_name,
            "ctrl+o": self._list_scenes,
            **{str(n): partial(table.choose_tool, tool) for n, tool in enumerate(Tool, 1)},
        }
        if table.holding:
            actions["escape"] = table.cancel
        elif table.bench.past:
            actions["escape"] = table.bench.return_to_present
        elif experiment := table.bench.experiment:
            actions["escape"] = partial(self._dock.toggle, experiment)
        if key not in actions:
            return super().key(key)
        actions[key]()
        return True

    def _ask_name(self) -> None:
        self.go.open(NameSheet("free.name", self.source.save_as))

    def _list_scenes(self) -> None:
        services, scale = self.services, self.view.layout.scale
        entries = scene_entries(services.say)
        self.go.open(ScenesSheet(entries, services.painter, scale, self.go.open_file))

    def _start_game(self) -> None:
        if scene := self.source.scene_for_game():
            self.go.offer_game(table=scene)

    def _try_challenge(self) -> None:
        self.go.flicking(self.source.scene_for_trial(), trial=True)

    def _if_allowed(self, command: Command, action: Action) -> Action | None:
        return action if command in self._shown.can else None

    def draw(self, frame: Frame, form: Form) -> None:
        self._shown = self.source.view(form.say)
        self.title = "start.sandbox" if self.source.is_sandbox else "free.scene"
        camera, table = self.view.camera, self.source.position.table
        framed = camera.table.width, camera.table.height, self.view.covered
        if (table.width, table.height, self._dock.height) != framed:
            camera.table, self.view.covered = table, self._dock.height
            self.view.frame()
        super().draw(frame, form)

    @property
    def levelled_table(self) -> Table:
        tilt = self.source.bench.tilt
        return tilt.position.table if tilt else super().levelled_table

    def draw_markings(self, marker: Marker) -> None:
        marker.draw(self.source.chalk())

    def draw_panel(self, form: Form, rows: Stack) -> None:
        shown, draw = self._shown, FieldDrawer(form, self.source.set_value, prefix="")
        draw.choice(rows.top(32, 12), shown.tabs)
        if shown.tab is Tab.TABLE:
            self._tuning.draw(form, rows, self._if_allowed("shoot_again", self.source.shoot_again))
            self._draw_last_shot(form, rows.rest)
        elif shown.tab is Tab.GOAL:
            self._draw_goal(form, draw, rows, shown.fields)
        else:
            self._draw_tools(form, draw, rows, shown.tool)
            if shown.tab is Tab.COINS:
                self._draw_purse(form, draw, rows, shown.fields)
            elif shown.tab is Tab.BUILD:
                edit, label = partial(self.source.show, Tab.GOAL), shown.challenge_label
                if "remove_selected" not in shown.can:
                    button(form, "challenge", rows.bottom(36, 6), label, edit, tone="main")
                draw_build(form, rows, self.source, shown, self._more)
            else:
                self._draw_play(form, draw, rows)

    def _draw_tools(self, form: Form, draw: FieldDrawer, rows: Stack, tool: FormField) -> None:
        for option, cell in zip(tool.options, rows.top(86, 5).grid(3, 2, 5), strict=True):
            draw.tile(cell, tool, option.value)
            colour = AMBER if option.value == tool.value else CREAM
            form.icon((cell.centre[0], cell.y + 13), option.value, colour, 17)
            label = Rect(cell.x + 3, cell.bottom - 18, cell.width - 6, 17)
            form.text(label, option.label, 11.5, align="centre")
        form.text(rows.top(52, 6), tool.note, 12, MUTED, wrap=True)

    def _draw_play(self, form: Form, draw: FieldDrawer, rows: Stack) -> None:
        say, table, shown = form.say, self.source, self._shown
        for switch, cell in zip(shown.switches, rows.top(28, 12).columns(3, 5), strict=True):
            toggle = partial(table.set_value, switch.key, not switch.value)
            plate(form, switch.key, cell, toggle, "chosen" if switch.value else "plain")
            colour = AMBER if switch.value else MUTED
            form.text(cell.inset(4, 0), switch.label, 12.5, colour, style="bold", align="centre")
        if shown.fields:
            coin, *numbers = shown.fields.values()
            heading, chooser = rows.top(28, 3).split(86, 2)
            form.heading(heading, say("bench.numbers"))
            draw.stepper(chooser, coin)
            draw.entries(rows.top(44, 7), numbers)
        shoot, again = rows.top(34, 10).columns(2, 6)
        button(form, "shoot", shoot, say("bench.shoot"), self._if_allowed("shoot", table.shoot))
        repeat = self._if_allowed("shoot_again", table.shoot_again)
        button(form, "again", again, say("bench.again"), repeat, tip=say("tuning.again"))
        button(form, "start", rows.bottom(36, 6), say("free.start"), self._start_game, tone="main")
        save, load = rows.bottom(32, 4).columns(2, 6)
        button(form, "save", save, say("free.save"), self._ask_name)
        button(form, "open", load, say("free.open"), self._list_scenes)
        self._draw_last_shot(form, rows.rest)

    def _draw_last_shot(self, form: Form, rect: Rect) -> None:
        if shot := self._shown.bench.last:
            draw_figures(form, rect, shot)
        else:
            form.text(rect, form.say("free.no_shot"), 12, MUTED, wrap=True)

    def _draw_purse(
        self, form: Form, draw: FieldDrawer, rows: Stack, fields: Mapping[str, FormField]
    ) -> None:
        button(form, "clear", rows.bottom(38), form.say("free.clear"), self.source.clear)
        draw.choice(rows.top(30), fields["currency"])
        for coin, cell in zip(self._shown.purse, rows.top(116).grid(4, 2, 6), strict=False):
            draw.tile(cell, fields["coin"], coin.value, "quiet")
            form.layer.coin(cell.centre, coin.diameter * _COIN_SCALE, look_of(coin))
        draw.choice(rows.top(30), fields["face"])
        form.heading(rows.top(20, 2), form.say("free.own_coin"))
        draw.slider(rows.top(42, 2), fields["value"], fields["value"].note)
        for key in ("diameter", "mass"):
            draw.control(rows.top(42, 2), fields[key])

    def _draw_goal(
        self, form: Form, draw: FieldDrawer, rows: Stack, fields: Mapping[str, FormField]
    ) -> None:
        say, trial = form.say, self._if_allowed("try_challenge", self._try_challenge)
        button(form, "try", rows.bottom(38), say("draft.try"), trial, tone="main")
        back, drop = rows.bottom(36).columns(2)
        button(form, "back", back, say("draft.back"), partial(self.source.show, Tab.BUILD))
        button(form, "drop", drop, say("draft.drop"), self.source.drop_challenge)
        goal, *others = fields.values()
        draw.stepper(rows.top(36), goal)
        if not others:
            form.text(rows.top(80), goal.note, 13, AMBER, wrap=True)
            return
        pick, *conditions = others
        for option, cell in zip(pick.options, rows.top(36, 6).columns(2, 6), strict=True):
            tone: Tone = "chosen" if option.value == pick.value else "plain"
            choose = partial(self.source.set_value, pick.key, option.value)
            button(form, f"pick.{option.value}", cell, option.label, choose, tone=tone)
        form.text(rows.top(68, 4), pick.note, 12, AMBER if pick.value else MUTED, wrap=True)
        for field in conditions:
            draw.control(rows.top(40, 2) if field.slider else rows.top(29, 0), field)

    def draw_over(self, form: Form, area: Rect) -> None:
        if not self._dock.enlarged:
            self._draw_on_table(form, area._replace(height=area.height - self._dock.height))
        self._dock.draw(form, area, self._shown)

    def _draw_on_table(self, form: Form, area: Rect) -> None:
        self.view.draw_controls(form)
        say, table, shown, middle = form.say, self.source, self._shown, area.centre[0]
        undo, back = (
            Rect(area.right - 166, area.bottom - 46, 36, 32),
            self._if_allowed("undo", table.undo),
        )
        form.layer.box(undo, NIGHT, 0.8, radius=10)
        button(form, "undo", undo, "", back, icon="undo", tone="quiet", tip=say("play.undo"))
        if "become_sandbox" in shown.can:
            rect = Rect.around((area.right - 117, area.y + 34), 210, 34)
            button(form, "adopt", rect, say("free.adopt"), self.go.adopt_as_sandbox)
        rect = Rect.around((middle, area.bottom - 30), 200, 36)
        if "set_off" in shown.can:
            button(form, "set_off", rect, say("free.set_off"), table.bench.pause, tone="main")
        elif "play_again" in shown.can:
            button(form, "play_again", rect, say("free.play_again"), table.play_again)
        elif shown.bench.timeline.paused:
            pill(form, rect.centre, say("free.paused"), AMBER)
        if shown.fallen:
            rect = Rect.around((middle, area.y + 34), 320, 46)
            card(form, "fallen", rect)
            count, place = rect.inset(6).split(-130)
            form.text(count.inset(10, 0), shown.fallen, 14)
            button(form, "put_back", place, say("build.put_back"), table.put_back)
