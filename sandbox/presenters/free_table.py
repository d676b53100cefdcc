"""The free table: a table with no rules, which is also the editor of scenes and challenges."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, structs

from sandbox.art.palette import AMBER, CREAM
from sandbox.art.poses import Pose, still_poses
from sandbox.files.language import Language
from sandbox.files.saves import ChangedScene, LeftTable, new_scene_path
from sandbox.files.scenes import load_scene, save_scene
from sandbox.files.settings import Setup
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick
from sandbox.model.options import REFEREES
from sandbox.model.position import Position, require_coin_count
from sandbox.model.scene import Scene
from sandbox.model.schema import Word
from sandbox.model.table import Patch, Surface
from sandbox.model.trace import Trace
from sandbox.physics.perform import perform
from sandbox.presenters import marks
from sandbox.presenters.bench import arrows
from sandbox.presenters.bench.bench import Bench, BenchExperiment, BenchView
from sandbox.presenters.challenge import chalk_marks, part_marks
from sandbox.presenters.draft import Draft
from sandbox.presenters.edited_table import EditedTable
from sandbox.presenters.editor import BuildForm, PurseForm, Tool, Tools
from sandbox.presenters.finger import SEEN_TO_MOVE, LiveFinger
from sandbox.presenters.forms import FormField, FormPresenter, worded_options
from sandbox.presenters.jobs import ImmediateQueue, JobQueue, Latest
from sandbox.presenters.marks import Label, Mark
from sandbox.presenters.patches import PatchForm, SlopeForm
from sandbox.presenters.pointer import Touch
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.shot_map import ShotMap, as_flick_game
from sandbox.presenters.surfaces import TuningForm
from sandbox.presenters.table import TableFrame, TablePresenter

_RULER_LABEL = 24  # pixels from the ruler


class Tab(Word):
    """A page of the panel. `GOAL` has no tab of its own, and lies behind `BUILD`."""

    PLAY = "play"
    COINS = "coins"
    BUILD = "build"
    TABLE = "table"
    GOAL = "goal"


Command = Literal[
    "undo",
    "shoot",
    "shoot_again",
    "set_off",
    "play_again",
    "remove_selected",
    "try_challenge",
    "become_sandbox",
]


class FreeTableView(Struct, frozen=True):
    """`fields` holds those of the `tab` that shows, and `purse` the coins that they offer.

    `fallen` counts the coins that can be put back.
    """

    tab: Tab
    tabs: FormField
    tool: FormField
    switches: list[FormField]
    fields: dict[str, FormField]
    purse: list[Coin]
    challenge_label: str
    bench: BenchView
    slow: bool
    fallen: str
    can: list[Command]


class FreeTable(TablePresenter):
    """`tell` shows a phrase as a notice. With a `thinker`, a flick is previewed as it is aimed.

    The `writer` keeps the table in `file`: a `LeftTable` for the user's sandbox, or a
    `ChangedScene` for a scene that was opened. A `guest`, as at a page, builds with patches and
    the slope alone, and is not offered the user's own surfaces.
    """

    finger: LiveFinger

    def __init__(
        self,
        scene: Scene,
        seed: int = 0,
        *,
        tell: Callable[..., object] = lambda key, **values: None,
        thinker: JobQueue | None = None,
        writer: JobQueue | None = None,
        file: LeftTable | ChangedScene | None = None,
        guest: bool = False,
    ) -> None:
        super().__init__(lambda: self._table.position)
        self._opened, self._tell, self._writer, self._file = scene, tell, writer, file
        no_room = partial(tell, "build.no_room")
        self._table: EditedTable = EditedTable(self.tabletop, scene.position(seed), no_room)
        self.finger = self._table.finger
        self._tools = Tools(self._table, self.tabletop, scene.currency)
        self._draft = Draft(lambda: self.position, scene.challenge)
        self._purse = PurseForm(self._tools)
        self.bench = Bench(self._table, thinker or ImmediateQueue(), live=not guest)
        self._patches = PatchForm(
            self._table, self._tools.patches, lambda: self._tools.tool is Tool.ADD, own=not guest
        )
        building = [] if guest else [BuildForm(self._table, self._tools)]
        self._forms: dict[Tab, list[FormPresenter]] = {
            Tab.PLAY: [self.bench.launcher],
            Tab.COINS: [self._purse],
            Tab.BUILD: [*building, self._patches, SlopeForm(self._table)],
            Tab.TABLE: [TuningForm(lambda: self.position.table.surface, self.resurface)],
            Tab.GOAL: [self._draft],
        }
        self._dragging: Callable[[Point], object] | None = None
        self._previewing = Latest(thinker) if thinker else None
        self._preview: Trace | None = None
        self._map = ShotMap(thinker) if thinker else None
        self._shows = {"trails": True, "arrows": True, "forces": False, "overhangs": False}
        self._tab = Tab.PLAY
        self._restores_finger = False  # a tab chose another tool, which leaving it undoes
        if scene.challenge:
            self.show(Tab.GOAL)
        self._kept = self.scene()  # as it was last written to `file`
        self._saved: Scene | None = None  # as it was last saved under a name

    # The pointer.

    def press(self, touch: Touch) -> bool:
        """A flick is aimed whatever tool is in hand."""
        place, flick, self._preview = touch.place, touch.flick, None
        self._tools.patches.scale = touch.scale
        if self._leave_past(place):
            return True
        if not flick and self._tab is Tab.GOAL and self._draft.takes(place):
            self._dragging = self._draft.press(place)
        elif flick or self._tools.tool is Tool.FINGER:
            return super().press(touch)
        else:
            self.tabletop.animation = None
            self._dragging = self._tools.press(place)
            if self._tools.patches.selection and self._tab is not Tab.GOAL:
                self._tab = Tab.BUILD  # where its figures are
        return True

    def _leave_past(self, place: Point) -> bool:
        """Return whether that used the press up. A coin that is pressed at an earlier moment of
        the shot is taken where it shows."""
        past = self.bench.past
        if past and past.coin_at(place) and not self.bench.tilt:
            self._table.edit(Position(self.position.table, tuple(c.at_rest() for c in past.coins)))
            self.finger.paused = False
            return False
        return self.bench.return_to_present()

    def move(self, place: Point, time: float | None = None) -> None:
        super().move(place, time)
        if self._dragging:
            self._dragging(place)
        self._ask_preview()

    def release(self, time: float | None = None) -> None:
        self._dragging = None
        self._tools.patches.release()
        super().release(time)

    def update(self, seconds: float) -> None:
        waiting = self.finger.pointer.waiting
        super().update(seconds)
        self.bench.update(seconds)
        if waiting:  # a pull may have come to rest
            self._ask_preview()

    def cancel(self) -> None:
        self._dragging = None
        self._tools.patches.cancel()
        super().cancel()

    @property
    def pressed(self) -> bool:
        return super().pressed or self._dragging is not None

    @property
    def holding(self) -> bool:
        """Whether the finger is on a coin, a flick is being aimed, or a patch dragged."""
        return self.finger.holding or self._tools.patches.dragging

    def _ask_preview(self) -> None:
        aim, now, previewing = self.finger.aim, self._table.now, self._previewing
        if not (aim and (flick := aim.flick)):
            self._preview = None
        elif previewing and not previewing.running and now.coin(flick.coin).on_table:
            previewing.start(partial(_preview, now, flick), partial(self._show_preview, flick))

    def _show_preview(self, flick: Flick, trace: Trace | None) -> None:
        aim = self.finger.aim
        if aim and aim.flick and aim.coin.id == flick.coin:
            self._preview = trace
            if aim.flick != flick:
                self._ask_preview()

    # The panel.

    def show(self, tab: str) -> None:
        tools, tab = self._tools, Tab(tab)
        self._tab, self._draft.picking = tab, None
        if tab is Tab.COINS:
            tools.obstacle = tools.patches.stock = None
        elif tab is Tab.GOAL or (tab is Tab.BUILD and tools.tool is not Tool.ADD):
            self.choose_tool(Tool.PLACE)
        elif tab in (Tab.PLAY, Tab.TABLE) and self._restores_finger:
            self.choose_tool(Tool.FINGER)
        if tab is Tab.BUILD:
            self._patches.read_surfaces()
        else:
            tools.deselect()
        if tab is Tab.GOAL:
            self._draft.begun = True
        if tab is not Tab.COINS:
            self._restores_finger = tab in (Tab.BUILD, Tab.GOAL)

    def choose_tool(self, tool: str) -> None:
        self.cancel()
        self._tools.tool, self._draft.picking = Tool(tool), None
        if self._tools.tool is Tool.ADD and self._tab is not Tab.BUILD:
            self.show(Tab.COINS)

    def set_value(self, key: str, value: Any) -> None:
        """Set a field of the view. Raise RefusedError if it does not offer that value now."""
        if key == "tab" and value in list(Tab):
            self.show(value)
        elif key == "tool" and value in list(Tool):
            self.choose_tool(value)
        elif key in self._shows and isinstance(value, bool):
            self._shows[key] = value
        elif key == "experiment" and value in (*BenchExperiment, None):
            self.cancel()
            self.bench.open(value and BenchExperiment(value))
        else:
            forms, english = (*self._forms[self._tab], self.bench), Language("en")
            if (form := next((f for f in forms if key in f.fields(english)), None)) is None:
                raise RefusedError("not_allowed")
            form.set_value(key, value)
            if key == "patch":
                self._tools.obstacle = self._tools.selected = None
            if form is self._purse or key in ("obstacle", "patch"):
                self.choose_tool(Tool.ADD)

    def type_figure(self, say: Language, key: str, text: str) -> None:
        """Set a slider's field from text. Raise InputError, saying why, if that cannot be done."""
        field = self.view(say).fields.get(key)
        if field is None or field.slider is None:
            raise RefusedError("not_allowed")
        self.set_value(key, field.read(text))

    def lay(self, patch: Patch) -> None:
        self._tools.patches.add(patch)
        self._tools.deselect()

    def drop_challenge(self) -> None:
        self._draft.begun = False
        self.show(Tab.BUILD)

    # The table.

    @property
    def moving(self) -> bool:
        return super().moving or self.bench.moving

    def toggle_slow(self) -> None:
        self.finger.slow = not self.finger.slow

    def undo(self) -> None:
        self.cancel()
        self._tools.deselect()
        self._table.undo()

    def shoot_again(self) -> None:
        self.cancel()
        self.bench.shoot_again()

    def shoot(self) -> None:
        """Make the shot that is set by numbers."""
        self.cancel()
        self.bench.shoot()

    def play_again(self) -> None:
        """Set off again the coins that were moving when the scene was opened."""
        if self._table.opening:
            self.cancel()
            self._table.rewind()

    def repeat(self) -> None:
        """Repeat the last shot or, if there has been none, the scene's own motion."""
        (self.shoot_again if self.bench.log.last_launched else self.play_again)()

    def flip(self, coin_id: str) -> None:
        if self._table.may_flip:
            self._table.flip(self.position.coin(coin_id))

    def deselect(self) -> None:
        self.cancel()
        self._tools.deselect()

    def remove_selected(self) -> None:
        if self._has_selection:
            self.cancel()
            self._tools.remove_selected()

    @property
    def _has_selection(self) -> bool:
        return bool(self._tools.selection or self._tools.patches.selection)

    def clear(self) -> None:
        self._table.ease_to(Position(replace(self.position.table, obstacles=(), patches=()), ()))

    def put_back(self) -> None:
        self._table.put_back()

    def resurface(self, surface: Surface) -> None:
        self.bench.return_to_present()
        self._table.resurface(surface)

    def tilt(self, slope: float, direction: float) -> None:
        self.bench.return_to_present()
        self._table.rebuild(replace(self.position.table, slope=slope, slope_direction=direction))

    def scatter(self, currency: str | None, seed: int) -> None:
        """Lay a currency's purse or else the fresh sandbox, on the same table."""
        scene = Setup(currency=currency).scene() if currency else load_scene("sandbox")
        self.cancel()
        self._table.refit(scene.position(seed), self.position.table)
        self.bench.forget()

    # Taking the table elsewhere, and keeping it.

    def _bare_scene(self) -> Scene:
        coins = tuple(coin for coin in self._table.now.coins if coin.on_table)
        shown = self._opened.showing(Position(self.position.table, coins))
        return replace(shown, goal=None, challenge=None)

    def scene(self) -> Scene:
        """Return the table with its challenge. A solution is kept only if nothing has changed."""
        scene, opened = self._bare_scene(), self._opened
        if self._draft.begun:  # fitted to the coins at this instant, since one may be falling
            scene = replace(scene, challenge=self._draft.fitted_to(scene.position()))
        unsolved = opened.challenge and replace(opened.challenge, solution=())
        return opened if scene == replace(opened, challenge=unsolved) else scene

    def scene_for_trial(self) -> Scene:
        scene = self.scene()
        return _unrefereed(replace(scene, coins=tuple(c.at_rest() for c in scene.coins), name=""))

    def scene_for_game(self) -> Scene | None:
        """Return None, and point out the coins that hang over the edge, if there are any."""
        scene = self._bare_scene()
        require_coin_count(len(scene.coins), refereed=True)
        scene.table.require_rest()
        if self._table.overhanging():
            self._shows["overhangs"] = True
            self._tell("free.overhang")
            return None
        return scene

    def save_as(self, name: str) -> None:
        path, scene = new_scene_path(name), self.scene()
        save_scene(_unrefereed(replace(scene, name=name)), path)
        self._saved = scene
        self._tell("notice.saved", path=path)

    @property
    def is_sandbox(self) -> bool:
        return not isinstance(self._file, ChangedScene)

    def become_sandbox(self) -> None:
        """The table that was the sandbox is kept among the user's scenes."""
        if not self.is_sandbox:
            self._file = LeftTable(replacing=True)
            self._keep(self.scene())

    def close(self) -> None:
        """Keep the table if it has changed. It may be shown again afterwards."""
        self.tabletop.animation = None
        self.cancel()
        self.bench.close()
        if self._previewing:
            self._previewing.cancel()
        scene = self.scene()
        unsaved = (self._table.touched or self._draft.begun) and scene != self._saved
        if scene != self._kept and (self.is_sandbox or unsaved):
            self._keep(scene)

    def _keep(self, scene: Scene) -> None:
        if self._writer and self._file:
            self._kept = scene
            key = "notice.sandbox_kept" if self.is_sandbox else "notice.changes_kept"
            self._writer.submit(partial(self._file.save, scene), partial(self._tell_kept, key))

    def _tell_kept(self, key: str, path: Path | None) -> None:
        if path:  # it is logged too, since the window may be closing
            self._tell(key, name=path.stem, lasting=True)
            logging.getLogger("sandbox").warning("%s", Language("en")(key, name=path))

    # What is shown.

    def view(self, say: Language) -> FreeTableView:
        table, finger, tab, tool = self._table, self.finger, self._tab, self._tools.tool
        waiting = finger.paused and table.at_opening
        allowed: dict[Command, object] = {
            "undo": table.history,
            "shoot": self.bench.launcher.coin,
            "shoot_again": self.bench.log.last_launched,
            "remove_selected": self._has_selection,
            "set_off": waiting,
            "play_again": table.opening and not waiting,
            "try_challenge": tab is Tab.GOAL and self._draft.challenge,
            "become_sandbox": not self.is_sandbox,
        }
        tabs = worded_options(say, "tab", (each for each in Tab if each is not Tab.GOAL))
        tools = worded_options(say, "tool", Tool)
        on = {key: self._shows[key] for key in ("trails", "arrows", "forces")}
        fallen = sum(not coin.on_table for coin in self.position.coins)
        return FreeTableView(
            tab,
            FormField("tab", "", Tab.BUILD if tab is Tab.GOAL else tab, tabs),
            FormField("tool", "", tool, tools, note=say(f"tool.{tool}_tip")),
            [FormField(key, say(f"free.{key}"), value) for key, value in on.items()],
            {key: each for form in self._forms[tab] for key, each in form.fields(say).items()},
            self._purse.coins() if tab is Tab.COINS else [],
            say("draft.edit" if self._draft.begun else "draft.begin"),
            self.bench.view(say),
            finger.slow,
            say("build.fallen", n=fallen) if fallen else "",
            [command for command, may in allowed.items() if may],
        )

    def summary(self, say: Language) -> str:
        """For a small screen: how to flick, the speed being aimed, or the last shot."""
        aim, shot = self.finger.aim, self.bench.last_figures(say)
        if aim and aim.flick:
            return say("unit.speed", n=say.number(round(aim.flick.speed, -1)))
        if shot is None:
            return say("server.free")
        launched = shot.speed_label == say("shot.speed")
        speed = shot.speed if launched else f"{shot.speed_label} {shot.speed}"
        return f"{speed}  ·  {shot.distance}  ·  {shot.time}\n{shot.note}".strip()

    def chalk(self) -> list[Mark]:
        challenge = self._draft.challenge
        return chalk_marks(challenge, self.position) if challenge else []

    @property
    def follows_pointer(self) -> bool:
        return self._tools.tool is Tool.FINGER

    def frame(self) -> TableFrame:
        frame, past = super().frame(), self.bench.past
        return frame if past is None else structs.replace(frame, poses=still_poses(past))

    def _with_arrows(self) -> Position | None:
        """The coins that get arrows, as they show."""
        past, run = self.bench.past, self.finger.run
        if self.tabletop.animation or not (past or run or self.position.table.slope):
            return None
        return arrows.liveliest(past or self.position, None if past else run)

    @property
    def _shows_forces(self) -> bool:
        return self._shows["forces"] or self.bench.tilt is not None

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        run, table = self.finger.run, self._table
        bench = self.bench
        under = bench.marks()
        over: list[Mark] = []
        trail = bench.past_trail() if bench.past else run.trail if run else table.trail
        trails = self._shows["trails"] and bench.experiment is not BenchExperiment.SHOTS
        if trail and trails:
            under.append(marks.trail(trail))
        if self.finger.aim and self._preview:
            under += _preview_marks(self._preview)
        if not run and (challenge := self._draft.challenge):
            over += part_marks(challenge, self.position)
        if (self._shows["arrows"] or self._shows_forces) and (lively := self._with_arrows()):
            over += arrows.velocity_arrows(lively) if self._shows["arrows"] else []
            over += arrows.force_arrows(lively) if self._shows_forces else []
        if self._map:
            aim = self.finger.aim
            over += self._map.marks(as_flick_game(table.now) if aim else None, aim)
        if self._tab is Tab.PLAY and not run:
            over += bench.launcher.marks()
        if self._shows["overhangs"]:
            over += map(marks.blame, table.overhanging())
        return under, over + self._tools.marks(self.tabletop.cursor)

    def labels(self, say: Language) -> list[Label]:
        bench, ruler = self.bench, self._tools.ruler
        labels = bench.labels()
        if (self._shows["arrows"] or self._shows_forces) and (lively := self._with_arrows()):
            labels += arrows.spin_labels(say, lively) if self._shows["arrows"] else []
            labels += arrows.force_labels(say, lively, bench.coin_id) if self._shows_forces else []
        length = [_ruler_label(say, *ruler)] if ruler and math.dist(*ruler) else []
        return labels + length + super().labels(say)


def _unrefereed(scene: Scene) -> Scene:
    return replace(scene, rules=replace(scene.rules, referee=REFEREES["off"]))


def _preview(position: Position, flick: Flick) -> Trace | None:
    try:
        return perform(position, flick)
    except UnsettledError:
        return None


def _preview_marks(preview: Trace) -> list[Mark]:
    shown: list[Mark] = [marks.traced_route(preview.path, AMBER)]
    for coin, strayed in zip(preview.settled.coins, preview.strays, strict=True):
        if strayed > SEEN_TO_MOVE:
            shown.append(marks.ghost(Pose.of(coin), 0.35))
            shown.append(
                marks.outline(coin.centre, coin.radius, AMBER, 1 if coin.on_table else 0.4)
            )
    return shown


def _ruler_label(say: Language, start: Point, end: Point) -> Label:
    """Beside the middle of the ruler, on the side away from its ticks."""
    length, middle = math.dist(start, end), ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    across, up = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    words = say("unit.length", n=say.number(length, 1))
    return Label(middle, 0, words, CREAM, (_RULER_LABEL * up, _RULER_LABEL * across))
