"""The screen of the free table, which is also the editor."""

from collections.abc import Mapping
from functools import partial

from sandbox.art.coins import look_of
from sandbox.art.obstacles import obstacle_image
from sandbox.art.palette import AMBER, CREAM, MUTED
from sandbox.files.saves import ChangedScene, LeftTable, saved_scenes
from sandbox.files.scenes import find_scene, shipped_scenes
from sandbox.model.scene import Scene
from sandbox.model.table import ObstacleKind
from sandbox.presenters.editor import Tool
from sandbox.presenters.forms import FormField
from sandbox.presenters.free_table import Command, FreeTable, FreeTableView, Tab
from sandbox.window.layer import Frame, Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.marker import Marker
from sandbox.window.panels.shot import draw_shot
from sandbox.window.panels.tuning import TuningPanel
from sandbox.window.routes import Routes
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Services
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.sheets.sheet import ListSheet, NameSheet
from sandbox.window.viewport import TableCamera
from sandbox.window.widgets import Action, Form, Tone, button, card, pill, plate

_COIN_SCALE = 1.55  # layout units a mm
_OBSTACLE_SIZES = {ObstacleKind.CUP: 34, ObstacleKind.SAUCER: 38, ObstacleKind.PEG: 20}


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
        super().__init__(services, go, table, TableCamera.show_table)
        self._tuning = TuningPanel(services, go.open, self.view, table.resurface)

    def close(self) -> None:
        self.source.close()

    def key(self, key: str) -> bool:
        table = self.source
        actions: dict[str, Action] = {
            "space": table.pause,
            ".": table.step,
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
        if key not in actions:
            return super().key(key)
        actions[key]()
        return True

    def _ask_name(self) -> None:
        self.go.open(NameSheet("free.name", self.source.save_as))

    def _list_scenes(self) -> None:
        say = self.services.say
        files = [(path.stem, say("free.yours"), path) for path in saved_scenes()]
        files += [(say.scene_title(name), "", find_scene(name)) for name in shipped_scenes()]
        entries = [(title, note, partial(self.go.open_file, path)) for title, note, path in files]
        self.go.open(ListSheet("free.open_title", entries, "free.drop"))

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
        if (table.width, table.height) != (camera.table.width, camera.table.height):
            camera.table = table
            self.view.frame()
        super().draw(frame, form)

    def draw_markings(self, marker: Marker) -> None:
        marker.draw(self.source.chalk())

    def draw_panel(self, form: Form, rows: Stack) -> None:
        shown, draw = self._shown, FieldDrawer(form, self.source.set_value, prefix="")
        draw.choice(rows.top(32, 12), shown.tabs)
        if shown.tab is Tab.TABLE:
            self._tuning.draw(form, rows, self._if_allowed("shoot_again", self.source.shoot_again))
            draw_shot(form, rows.rest, shown.shot)
        elif shown.tab is Tab.GOAL:
            self._draw_goal(form, draw, rows, shown.fields)
        else:
            self._draw_tools(form, rows, shown.tool)
            if shown.tab is Tab.COINS:
                self._draw_purse(form, draw, rows, shown.fields)
            elif shown.tab is Tab.BUILD:
                self._draw_build(form, draw, rows, shown.fields)
            else:
                self._draw_play(form, draw, rows)

    def _tile(self, form: Form, cell: Rect, field: FormField, value: object, tone: Tone) -> None:
        """One option of a field, as a button for a picture to go on."""
        choose = partial(self.source.set_value, field.key, value)
        plate(
            form, f"{field.key}.{value}", cell, choose, "chosen" if value == field.value else tone
        )

    def _draw_tools(self, form: Form, rows: Stack, tool: FormField) -> None:
        for option, cell in zip(tool.options, rows.top(98, 6).grid(3, 2, 6), strict=True):
            self._tile(form, cell, tool, option.value, "plain")
            colour = AMBER if option.value == tool.value else CREAM
            form.icon((cell.centre[0], cell.y + 15), option.value, colour)
            label = Rect(cell.x + 3, cell.bottom - 20, cell.width - 6, 18)
            form.text(label, option.label, 11.5, align="centre")
        form.text(rows.top(52, 6), tool.note, 12, MUTED, wrap=True)

    def _draw_play(self, form: Form, draw: FieldDrawer, rows: Stack) -> None:
        say, table, shown = form.say, self.source, self._shown
        pause, step, undo, again = rows.top(36, 6).columns(4, 6)
        icon = "play" if shown.paused else "pause"
        button(form, "pause", pause, "", table.pause, icon=icon, tip=say(f"free.{icon}"))
        button(form, "step", step, "", table.step, icon="last", tip=say("free.step"))
        back = self._if_allowed("undo", table.undo)
        button(form, "undo", undo, "", back, icon="undo", tip=say("play.undo"))
        repeat = self._if_allowed("shoot_again", table.shoot_again)
        button(form, "again", again, "", repeat, icon="sandbox", tip=say("tuning.again"))
        for switch in shown.switches:
            draw.control(rows.top(27, 0), switch)
        button(form, "start", rows.bottom(38), say("free.start"), self._start_game, tone="main")
        save, load = rows.bottom(36, 10).columns(2)
        button(form, "save", save, say("free.save"), self._ask_name)
        button(form, "open", load, say("free.open"), self._list_scenes)
        rows.top(8, 0)
        if shown.shot:
            draw_shot(form, rows.top(min(240, rows.rest.height)), shown.shot)
        else:
            form.text(rows.top(70), say("free.no_shot"), 12, MUTED, wrap=True)

    def _draw_purse(
        self, form: Form, draw: FieldDrawer, rows: Stack, fields: Mapping[str, FormField]
    ) -> None:
        button(form, "clear", rows.bottom(38), form.say("free.clear"), self.source.clear)
        draw.choice(rows.top(30), fields["currency"])
        for coin, cell in zip(self._shown.purse, rows.top(116).grid(4, 2, 6), strict=False):
            self._tile(form, cell, fields["coin"], coin.value, "quiet")
            form.layer.coin(cell.centre, coin.diameter * _COIN_SCALE, look_of(coin))
        draw.choice(rows.top(30), fields["face"])
        form.heading(rows.top(20, 0), form.say("free.own_coin"))
        draw.slider(rows.top(40, 2), fields["value"], fields["value"].note)
        for key in ("diameter", "mass"):
            draw.control(rows.top(40, 2), fields[key])

    def _draw_build(
        self, form: Form, draw: FieldDrawer, rows: Stack, fields: Mapping[str, FormField]
    ) -> None:
        edit, kinds = partial(self.source.show, Tab.GOAL), fields["obstacle"]
        button(form, "challenge", rows.bottom(38), self._shown.challenge_label, edit, tone="main")
        for option, cell in zip(kinds.options, rows.top(66, 6).columns(3, 6), strict=True):
            self._tile(form, cell, kinds, option.value, "plain")
            size = _OBSTACLE_SIZES[option.value]
            pixels = round(size * form.layer.scale)
            corner = cell.centre[0] - size / 2, cell.y + 25 - size / 2
            picture = Sprite(obstacle_image, (option.value, pixels))
            form.layer.crisp(corner, (pixels, pixels), picture)
            label = Rect(cell.x + 3, cell.bottom - 21, cell.width - 6, 18)
            form.text(label, option.label, 11.5, align="centre")
        size_row, bounce_row = rows.top(40, 2), rows.top(40, 4)
        if "size" in fields:
            draw.control(size_row, fields["size"])
            draw.control(bounce_row, fields["bounce"])
        else:
            note = size_row._replace(height=2 * size_row.height)
            form.text(note, form.say("build.none"), 12, MUTED, wrap=True, middle=True)
        for side in ("width", "height"):
            draw.control(rows.top(40, 2), fields[side])
        draw.choice(rows.top(32, 4), fields["edge"])
        if "rim_bounce" in fields:
            draw.control(rows.top(40), fields["rim_bounce"])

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
        super().draw_over(form, area)
        say, table, shown, middle = form.say, self.source, self._shown, area.centre[0]
        if "become_sandbox" in shown.can:
            rect = Rect.around((area.right - 117, area.y + 34), 210, 34)
            button(form, "adopt", rect, say("free.adopt"), self.go.adopt_as_sandbox)
        rect, pace_height = Rect.around((middle, area.bottom - 34), 220, 38), 72
        if "set_off" in shown.can:
            button(form, "set_off", rect, say("free.set_off"), table.pause, tone="main")
        elif "play_again" in shown.can:
            button(form, "play_again", rect, say("free.play_again"), table.play_again)
        else:
            pace_height = 30
        if shown.pace:
            pill(form, (middle, area.bottom - pace_height), shown.pace, AMBER)
        if shown.fallen:
            rect = Rect.around((middle, area.y + 34), 320, 46)
            card(form, "fallen", rect)
            count, back = rect.inset(6).split(-130)
            form.text(count.inset(10, 0), shown.fallen, 14)
            button(form, "put_back", back, say("build.put_back"), table.put_back)
