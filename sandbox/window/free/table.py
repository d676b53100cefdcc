"""The table of free play: its coins, its history, and the preview of a flick."""

from dataclasses import replace
from functools import partial

from sandbox.art import sound
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.table import Surface, Table
from sandbox.model.tolerances import OVERLAP
from sandbox.model.trace import Trace
from sandbox.physics.perform import perform
from sandbox.presenters.animation import easing
from sandbox.presenters.jobs import Latest
from sandbox.presenters.placing import refitted, with_coins_placed
from sandbox.presenters.pointer import Pointer, Run
from sandbox.window.layout import Layout
from sandbox.window.services import Services
from sandbox.window.table.camera import TableCamera
from sandbox.window.table.finger import FingerController
from sandbox.window.table.view import TableView

_UNDO_DEPTH = 100


def _preview(position: Position, flick: Flick) -> tuple[Flick, Trace | None]:
    try:
        return flick, perform(position, flick)
    except UnsettledError:
        return flick, None


class FreeTable:
    """A `FingerOwner` with no rules.

    A scene whose coins are moving starts paused, and `opening` keeps them, to be played again.
    `touched` says that the user has done more to the table than to watch it.
    """

    may_touch = True

    def __init__(self, services: Services, layout: Layout, scene: Scene, seed: int) -> None:
        self._tell, self._changing = services.tell, ""
        self.scene, self.position = scene, scene.position(seed)
        self.view = TableView(
            layout, services.speaker, lambda: self.position, TableCamera.show_table
        )
        self.finger = FingerController(self.view, Pointer(self, lambda: self.position, throws=True))
        self.trail: list[Point] = []
        self.preview: Trace | None = None
        self.history: list[Position] = []
        self.previewing = Latest(services.thinker)
        self.touched = False
        self.opening = self.position if self.position.moving else None
        self.set(self.position)
        self.finger.paused = self.position.moving

    @property
    def at_opening(self) -> bool:
        """Whether the scene's moving coins are still to be set off."""
        run = self.finger.run
        return run is not None and run.slide.steps == 0 and self.position is self.opening

    def rewind(self) -> None:
        """Set the scene's moving coins off again, on the table as it is now."""
        if not (self.opening and (fitted := refitted(self.opening, self.position.table))):
            self._tell("build.no_room")
            return
        if self.touched:
            self.remember()
        self.set(fitted)
        self.opening = fitted

    @property
    def may_flip(self) -> bool:
        return not self.finger.position.moving

    def as_scene(self) -> Scene:
        coins = tuple(coin for coin in self.finger.position.coins if coin.on_table)
        return replace(
            self.scene.showing(Position(self.position.table, coins)), goal=None, challenge=None
        )

    @property
    def fallen(self) -> list[Coin]:
        return [coin for coin in self.position.coins if not coin.on_table]

    def put_back(self) -> None:
        """Each fallen coin goes to where it last lay, or as near as there is room."""
        lay = {c.id: c for each in self.history for c in each.coins if c.on_table}
        now = self.finger.position
        fallen = [c.moved_to(lay.get(c.id, c).centre) for c in now.coins if not c.on_table]
        if position := with_coins_placed(now, fallen):
            self.ease_to(position)
        else:
            self._tell("build.no_room")

    def rebuild(self, table: Table, changing: str) -> None:
        """Change the table under the coins. A run of changes to one figure is undone as one."""
        old, history, again = self.position.table, self.history, changing == self._changing
        if table != old and self.refit(self.finger.position, table):
            self.history, self._changing = history if again else self.history, changing
            self._reframe(old)

    def refit(self, position: Position, table: Table) -> bool:
        """Lay these coins on that table, if there is room for them."""
        if fitted := refitted(position, table):
            self.edit(fitted)
        else:
            self._tell("build.no_room")
        return fitted is not None

    def _reframe(self, old: Table) -> None:
        table = self.position.table
        if (table.width, table.height) != (old.width, old.height):
            self.view.camera.table = table
            self.view.frame()

    def overhanging(self) -> list[Coin]:
        table, coins = self.position.table, self.finger.position.coins
        return [coin for coin in coins if coin.on_table and table.overhang(coin) > OVERLAP]

    def set(self, position: Position) -> None:
        """Coins that are moving go on moving."""
        if self.at_opening and position.moving:  # it is being set up differently
            self.opening = position
        self.finger.drop()
        self.view.animation = self.finger.pointer.aim = self.finger.ghost = None
        self.position, self.trail = position, []
        if position.moving:
            self.finger.pointer.run = Run(position)

    def edit(self, position: Position) -> None:
        self.remember()
        self.set(position)

    def remember(self) -> None:
        self._changing, self.touched = "", True
        still = (coin.at_rest() for coin in self.finger.position.coins)
        kept = Position(self.position.table, tuple(still))
        if kept not in self.history[-1:]:
            self.history = [*self.history[-_UNDO_DEPTH:], kept]

    def ease_to(self, position: Position) -> None:
        shown = self.finger.position
        self.edit(position)
        if not position.moving:
            self.view.animation = easing(shown, position)

    def undo(self) -> None:
        now = self.finger.position
        while self.history and self.history[-1].with_surface(now.table.surface) == now:
            self.history.pop()
        if self.history:
            *earlier, last = self.history
            self.ease_to(last.with_surface(self.position.table.surface))
            self.history = earlier
            self._reframe(now.table)

    def clear(self) -> None:
        self.ease_to(Position(replace(self.position.table, obstacles=()), ()))

    def flip(self, coin: Coin) -> None:
        position = self.finger.position
        self.ease_to(position.with_coins(position.coin(coin.id).flipped()))
        self.view.speaker.play(sound.flip)

    def resurface(self, surface: Surface) -> None:
        self.finger.resurface(surface)
        waiting, self.touched = self.at_opening, True
        self.position = self.position.with_surface(surface)
        self.opening = self.position if waiting else self.opening

    def accept_touch(self, coin: Coin | None) -> bool:
        self.view.animation = self.preview = None
        if self.at_opening:
            self.finger.paused = False  # or the finger would seem to do nothing
        self.remember()
        return True

    def slide_ended(self, run: Run) -> None:
        self.position = run.slide.position().with_surface(self.position.table.surface)
        self.trail = list(run.trail)

    def slide_dropped(self, shown: Position) -> None:
        """The coins go back to `position` at once."""

    def ask_preview(self) -> None:
        flick = self.finger.aim.flick if self.finger.aim else None
        if flick is None:
            self.preview = None
        elif not self.previewing.running and self.finger.position.coin(flick.coin).on_table:
            self.previewing.start(
                partial(_preview, self.finger.position, flick), self._show_preview
            )

    def _show_preview(self, found: tuple[Flick, Trace | None]) -> None:
        (flick, trace), aim = found, self.finger.aim
        if aim and aim.flick and aim.coin.id == flick.coin:
            self.preview = trace
            if aim.flick != flick:
                self.ask_preview()
