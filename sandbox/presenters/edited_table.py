"""The coins and the table of free play, with the history of every change to them."""

from collections.abc import Callable

from sandbox.art import sound
from sandbox.model.coin import Coin, Point
from sandbox.model.position import Position
from sandbox.model.table import Surface, Table
from sandbox.model.tolerances import OVERLAP
from sandbox.physics.forces import would_slip
from sandbox.presenters.animation import Tabletop, easing
from sandbox.presenters.finger import LiveFinger
from sandbox.presenters.placing import refitted, with_coins_placed
from sandbox.presenters.pointer import Pointer, Run

_UNDO_DEPTH = 100


class EditedTable:
    """A `FingerOwner` with no rules, whose every change can be undone.

    A scene whose coins are moving starts paused, and `opening` keeps them, to be played again.
    `touched` says that the user has done more to the table than to watch it. `on_no_room` is
    called in place of a change that would leave a coin no place to lie.

    `on_slide` is handed each slide as it ends or is cut short, and `on_change` is called whenever
    the coins are laid afresh or touched.
    """

    may_touch = True

    def __init__(
        self, tabletop: Tabletop, position: Position, on_no_room: Callable[[], object]
    ) -> None:
        self._tabletop, self.position, self._on_no_room = tabletop, position, on_no_room
        pointer = Pointer(self, lambda: self.position, throws=True, motion=True)
        self.finger = LiveFinger(tabletop, pointer)
        self.on_slide: Callable[[Run], object] = lambda run: None
        self.on_change: Callable[[], object] = lambda: None
        self.trail: list[Point] = []
        self.history: list[Position] = []
        self.touched = False
        self.opening: Position | None = None
        self._changing = ""  # the figure that the last change was to
        self.set(position)
        if self.finger.run:
            self.opening, self.finger.paused = position, True

    @property
    def now(self) -> Position:
        """The table at this instant of a slide. `position` is as it lay before that."""
        return self.finger.position

    @property
    def at_opening(self) -> bool:
        """Whether the scene's moving coins are still to be set off."""
        run = self.finger.run
        return run is not None and run.slide.steps == 0 and self.position is self.opening

    def overhanging(self) -> list[Coin]:
        table = self.position.table
        return [coin for coin in self.now.coins if coin.on_table and table.overhang(coin) > OVERLAP]

    def set(self, position: Position) -> None:
        """Lay the table, with no step in the history. Coins that move or slip go on."""
        run = Run(position, motion=True) if position.moving or would_slip(position) else None
        if self.at_opening and run:  # it is being set up differently
            self.opening = position
        self.finger.drop()
        self._tabletop.animation = self.finger.pointer.aim = None
        self.position, self.trail, self.finger.pointer.run = position, [], run
        self.on_change()

    def remember(self) -> None:
        """Make the table, as it is now, the one that an undo returns to."""
        self._changing, self.touched = "", True
        kept = Position(self.position.table, tuple(coin.at_rest() for coin in self.now.coins))
        if kept not in self.history[-1:]:
            self.history = [*self.history[-_UNDO_DEPTH:], kept]

    def edit(self, position: Position) -> None:
        self.remember()
        self.set(position)

    def ease_to(self, position: Position) -> None:
        shown = self.now
        self.edit(position)
        if not self.finger.run:
            self._tabletop.animation = easing(shown, position)

    def undo(self) -> None:
        """The surface stays as it is."""
        now = self.now
        while self.history and self.history[-1].with_surface(now.table.surface) == now:
            self.history.pop()
        if self.history:
            *earlier, last = self.history
            self.ease_to(last.with_surface(self.position.table.surface))
            self.history = earlier

    def refit(self, position: Position, table: Table) -> bool:
        """Lay these coins on that table, and return whether there was room for them."""
        if fitted := refitted(position, table):
            self.edit(fitted)
        else:
            self._on_no_room()
        return fitted is not None

    def rebuild(self, table: Table, changing: str = "") -> None:
        """Change the table under the coins. A run of changes to one figure is undone as one."""
        history, again = self.history, bool(changing) and changing == self._changing
        if table != self.position.table and self.refit(self.now, table):
            self.history, self._changing = history if again else self.history, changing

    def resurface(self, surface: Surface) -> None:
        self.finger.resurface(surface)
        waiting, self.touched = self.at_opening, True
        self.position = self.position.with_surface(surface)
        self.opening = self.position if waiting else self.opening
        if not self.finger.run and would_slip(self.position):
            self.edit(self.position)

    def rewind(self) -> None:
        """Set the scene's moving coins off again, on the table as it is now."""
        if not (self.opening and (fitted := refitted(self.opening, self.position.table))):
            self._on_no_room()
            return
        if self.touched:
            self.remember()
        self.set(fitted)
        self.opening = fitted

    def launch(self, position: Position) -> None:
        """Set these coins off with their own velocities, on the table as it is now."""
        if (fitted := refitted(position, self.position.table)) is None:
            self._on_no_room()
            return
        pairs = zip(position.coins, fitted.coins, strict=True)
        coins = tuple(coin.moved_to(placed.centre) for coin, placed in pairs)
        self.finger.paused = self.finger.paused and not self.at_opening
        self._cut_short()
        self.remember()
        self.finger.drop()
        self.set(Position(fitted.table, coins))

    def _cut_short(self) -> None:
        if self.finger.run:
            self.on_slide(self.finger.run)

    def put_back(self) -> None:
        """Return each fallen coin to where it last lay, or as near as there is room."""
        lay = {c.id: c for each in self.history for c in each.coins if c.on_table}
        now = self.now
        fallen = [c.moved_to(lay.get(c.id, c).centre) for c in now.coins if not c.on_table]
        if position := with_coins_placed(now, fallen):
            self.ease_to(position)
        else:
            self._on_no_room()

    @property
    def may_flip(self) -> bool:
        return not self.now.moving

    def flip(self, coin: Coin) -> None:
        now = self.now
        self.ease_to(now.with_coins(now.coin(coin.id).flipped()))
        self._tabletop.sounds.play(sound.flip)

    def accept_touch(self, coin: Coin | None) -> bool:
        self._tabletop.animation = None
        if self.at_opening:
            self.finger.paused = False  # or the finger would seem to do nothing
        self._cut_short()
        self.remember()
        self.on_change()
        return True

    def slide_ended(self, run: Run) -> None:
        self.position = run.slide.position().with_surface(self.position.table.surface)
        self.trail = list(run.trail)
        self.on_slide(run)

    def slide_dropped(self, shown: Position) -> None:
        """The coins go back to `position` at once."""
