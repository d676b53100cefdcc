"""The free table: a table with no rules, which is also the editor of scenes and challenges."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from sandbox.art.palette import AMBER, CREAM, MINT
from sandbox.art.poses import Pose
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
from sandbox.model.table import Surface
from sandbox.model.trace import Trace
from sandbox.physics.perform import perform
from sandbox.presenters import marks
from sandbox.presenters.challenge import chalk_marks, part_marks
from sandbox.presenters.draft import Draft
from sandbox.presenters.editor import BuildForm, EditedTable, PurseForm, Tool, Tools
from sandbox.presenters.finger import SEEN_TO_MOVE, LiveFinger, ShotView, spin_words
from sandbox.presenters.forms import FormField, FormPresenter, worded_options
from sandbox.presenters.jobs import JobQueue, Latest
from sandbox.presenters.marks import Label, Mark
from sandbox.presenters.pointer import Run, Touch
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TablePresenter

_ARROW_SECONDS = 0.1  # an arrow reaches to where the coin would be this much later
_MOST_ARROWS, _LEAST_ARROW_SPEED = 100, 30.0  # mm/s
_MOST_SPINS, _LEAST_SPIN = 3, 5.0  # rad/s
_RULER_LABEL = 24  # pixels from the ruler


class Tab(Word):
    """A page of the panel. `GOAL` has no tab of its own, and lies behind `BUILD`."""

    PLAY = "play"
    COINS = "coins"
    BUILD = "build"
    TABLE = "table"
    GOAL = "goal"


Command = Literal["undo", "shoot_again", "set_off", "play_again", "try_challenge", "become_sandbox"]


class FreeTableView(Struct, frozen=True):
    """`fields` holds those of the `tab` that shows, and `purse` the coins that they offer.

    `pace` names a pause or slow motion, and `fallen` counts the coins that can be put back.
    """

    tab: Tab
    tabs: FormField
    tool: FormField
    switches: list[FormField]
    fields: dict[str, FormField]
    purse: list[Coin]
    challenge_label: str
    shot: ShotView | None
    paused: bool
    pace: str
    fallen: str
    can: list[Command]


class FreeTable(TablePresenter):
    """`tell` shows a phrase as a notice. With a `thinker`, a flick is previewed as it is aimed.

    The `writer` keeps the table in `file`: a `LeftTable` for the user's sandbox, or a
    `ChangedScene` for a scene that was opened. Without `marks_motion`, there are no velocity
    arrows, and trails show only once the coins have stopped.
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
        marks_motion: bool = True,
    ) -> None:
        super().__init__(lambda: self._table.position)
        self._opened, self._tell, self._writer, self._file = scene, tell, writer, file
        no_room = partial(tell, "build.no_room")
        self._table: EditedTable = EditedTable(self.tabletop, scene.position(seed), no_room)
        self.finger = self._table.finger
        self._tools = Tools(self._table, self.tabletop, scene.currency)
        self._draft = Draft(lambda: self.position, scene.challenge)
        self._purse = PurseForm(self._tools)
        self._forms: dict[Tab, FormPresenter] = {
            Tab.COINS: self._purse,
            Tab.BUILD: BuildForm(self._table, self._tools),
            Tab.GOAL: self._draft,
        }
        self._dragging: Callable[[Point], object] | None = None
        self._previewing = Latest(thinker) if thinker else None
        self._preview: Trace | None = None
        self._shows = {"trails": True, "arrows": marks_motion, "overhangs": False}
        self._marks_motion = marks_motion
        self._tab = Tab.PLAY
        self._restores_finger = False  # a tab chose another tool, so the play tab undoes that
        if scene.challenge:
            self.show(Tab.GOAL)
        self._kept = self.scene()  # as it was last written to `file`
        self._saved: Scene | None = None  # as it was last saved under a name

    # The pointer.

    def press(self, touch: Touch) -> bool:
        """A flick is aimed whatever tool is in hand."""
        place, flick, self._preview = touch.place, touch.flick, None
        if not flick and self._tab is Tab.GOAL and self._draft.takes(place):
            self._dragging = self._draft.press(place)
        elif flick or self._tools.tool is Tool.FINGER:
            return super().press(touch)
        else:
            self.tabletop.animation = None
            self._dragging = self._tools.press(place)
        return True

    def move(self, place: Point, time: float | None = None) -> None:
        super().move(place, time)
        if self._dragging:
            self._dragging(place)
        self._ask_preview()

    def release(self, time: float | None = None) -> None:
        self._dragging = None
        super().release(time)

    def update(self, seconds: float) -> None:
        waiting = self.finger.pointer.waiting
        super().update(seconds)
        if waiting:  # a pull may have come to rest
            self._ask_preview()

    def cancel(self) -> None:
        self._dragging = None
        super().cancel()

    @property
    def holding(self) -> bool:
        """Whether the finger is on a coin, or a flick is being aimed."""
        return self.finger.holding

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
            tools.obstacle = None
        elif tab is Tab.GOAL or (tab is Tab.BUILD and tools.tool is not Tool.ADD):
            self.choose_tool(Tool.PLACE)
        elif tab is Tab.PLAY and self._restores_finger:
            self.choose_tool(Tool.FINGER)
        if tab is not Tab.BUILD:
            tools.selected = None
        if tab is Tab.GOAL:
            self._draft.begun = True
        if tab in (Tab.PLAY, Tab.BUILD, Tab.GOAL):
            self._restores_finger = tab is not Tab.PLAY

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
        elif key == "slow":
            self.finger.slow = value
        elif key in self._shows:
            self._shows[key] = value
        elif form := self._forms.get(self._tab):
            form.set_value(key, value)
            if form is self._purse or key == "obstacle":
                self.choose_tool(Tool.ADD)
        else:
            raise RefusedError("not_allowed")

    def drop_challenge(self) -> None:
        self._draft.begun = False
        self.show(Tab.BUILD)

    # The table.

    def pause(self) -> None:
        """Pause, or go on."""
        self.finger.pause()

    def step(self) -> None:
        self.finger.step()

    def toggle_slow(self) -> None:
        self.finger.slow = not self.finger.slow

    def undo(self) -> None:
        self.cancel()
        self._tools.selected = None
        self._table.undo()

    def shoot_again(self) -> None:
        if self.finger.shot:
            self.cancel()
            self._table.shoot_again()

    def play_again(self) -> None:
        """Set off again the coins that were moving when the scene was opened."""
        if self._table.opening:
            self.cancel()
            self._table.rewind()

    def repeat(self) -> None:
        """Repeat the last flick or, if there has been none, the scene's own motion."""
        (self.shoot_again if self.finger.shot else self.play_again)()

    def flip(self, coin_id: str) -> None:
        if self._table.may_flip:
            self._table.flip(self.position.coin(coin_id))

    def remove_selected(self) -> None:
        if self._tools.selected is not None:
            self.cancel()
            self._tools.remove_selected()

    def clear(self) -> None:
        self._table.ease_to(Position(replace(self.position.table, obstacles=()), ()))

    def put_back(self) -> None:
        self._table.put_back()

    def resurface(self, surface: Surface) -> None:
        self._table.resurface(surface)

    def scatter(self, currency: str | None, seed: int) -> None:
        """Lay a currency's purse or else the fresh sandbox, on the same surface."""
        scene = Setup(currency=currency).scene() if currency else load_scene("sandbox")
        self.cancel()
        self._table.edit(scene.position(seed).with_surface(self.position.table.surface))
        self.finger.shot = self.finger.pushed_hit = None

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
            "shoot_again": finger.shot,
            "set_off": waiting,
            "play_again": table.opening and not waiting,
            "try_challenge": tab is Tab.GOAL and self._draft.challenge,
            "become_sandbox": not self.is_sandbox,
        }
        tabs = worded_options(say, "tab", (each for each in Tab if each is not Tab.GOAL))
        tools = worded_options(say, "tool", Tool)
        on = {"slow": finger.slow, "trails": self._shows["trails"], "arrows": self._shows["arrows"]}
        pace = "free.paused" if finger.paused else "free.slow" if finger.slow else ""
        fallen = sum(not coin.on_table for coin in self.position.coins)
        return FreeTableView(
            tab,
            FormField("tab", "", Tab.BUILD if tab is Tab.GOAL else tab, tabs),
            FormField("tool", "", tool, tools, note=say(f"tool.{tool}_tip")),
            [FormField(key, say(f"free.{key}"), value) for key, value in on.items()],
            self._forms[tab].fields(say) if tab in self._forms else {},
            self._purse.coins() if tab is Tab.COINS else [],
            say("draft.edit" if self._draft.begun else "draft.begin"),
            finger.shot_view(say),
            finger.paused,
            pace and say(pace),
            say("build.fallen", n=fallen) if fallen else "",
            [command for command, may in allowed.items() if may],
        )

    def summary(self, say: Language) -> str:
        """One line, for a small screen: how to flick, the speed being aimed, or the last shot."""
        aim, shot = self.finger.aim, self.finger.shot
        if aim and aim.flick:
            return say("unit.speed", n=say.number(round(aim.flick.speed, -1)))
        return "  ·  ".join(shot.figures(say)) if shot else say("server.free")

    def chalk(self) -> list[Mark]:
        challenge = self._draft.challenge
        return chalk_marks(challenge, self.position) if challenge else []

    @property
    def follows_pointer(self) -> bool:
        return self._tools.tool is Tool.FINGER

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        run, table = self.finger.run, self._table
        under: list[Mark] = []
        over: list[Mark] = []
        trail = run.trail if run else table.trail
        if trail and self._shows["trails"] and (self._marks_motion or not run):
            under.append(marks.trail(trail))
        if self.finger.aim and self._preview:
            under += _preview_marks(self._preview)
        if not run and (challenge := self._draft.challenge):
            over += part_marks(challenge, self.position)
        if run and self._shows["arrows"]:
            over += _velocity_arrows(run)
        if self._shows["overhangs"]:
            over += map(marks.blame, table.overhanging())
        return under, over + self._tools.marks(self.tabletop.cursor)

    def labels(self, say: Language) -> list[Label]:
        run, ruler = self.finger.run, self._tools.ruler
        spins = _spin_labels(say, run) if run and self._shows["arrows"] else []
        length = [_ruler_label(say, *ruler)] if ruler and math.dist(*ruler) else []
        return spins + length + super().labels(say)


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


def _velocity_arrows(run: Run) -> list[Mark]:
    moving = run.slide.states()[run.speeds() > _LEAST_ARROW_SPEED]
    return [
        marks.arrow((x, y), (x + vx * _ARROW_SECONDS, y + vy * _ARROW_SECONDS), MINT)
        for x, y, _, vx, vy, _ in moving[:_MOST_ARROWS].tolist()
    ]


def _spin_labels(say: Language, run: Run) -> list[Label]:
    """A figure under each of the coins that spin fastest."""
    states, labels = run.slide.states(), []
    spins = abs(states[:, -1]) * run.slide.on_table()
    for index in spins.argsort()[-_MOST_SPINS:].tolist():
        if spins[index] >= _LEAST_SPIN:
            x, y, *_, spin = states[index].tolist()
            below = x, y - run.before.coins[index].radius
            labels.append(Label(below, 0, spin_words(say, spin), MINT, (0, 16), 11))
    return labels


def _ruler_label(say: Language, start: Point, end: Point) -> Label:
    """Beside the middle of the ruler, on the side away from its ticks."""
    length, middle = math.dist(start, end), ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    across, up = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    words = say("unit.length", n=say.number(length, 1))
    return Label(middle, 0, words, CREAM, (_RULER_LABEL * up, _RULER_LABEL * across))
