"""Free play: the tools, and what each does to the table."""

import itertools
import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sandbox.art import sound
from sandbox.files.currencies import load_currency
from sandbox.model import limits
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick
from sandbox.model.position import Position, require_coin_count
from sandbox.model.scene import Scene
from sandbox.model.table import Surface
from sandbox.model.tolerances import HAIR, STEP
from sandbox.model.trace import Trace
from sandbox.physics.perform import perform
from sandbox.ui.jobs import Latest
from sandbox.ui.screens.hands_on import HandsOnScreen
from sandbox.ui.screens.screen import Button
from sandbox.ui.table.motion import easing
from sandbox.ui.table.run import Run

if TYPE_CHECKING:
    from sandbox.ui.app import App

TOOLS = ("finger", "place", "add", "remove", "flip", "ruler")
SLOW_PACE = 0.2
SINGLE_STEP = 8 * STEP  # one frame at 60 a second
_LEAST_THROW = 40.0  # mm/s: slower than this, letting go is not a shot
_UNDO_DEPTH = 100
_SHOVES = 8  # tries at finding room beside the coins in the way


def _preview(position: Position, flick: Flick) -> tuple[Flick, Trace | None]:
    try:
        return flick, perform(position, flick)
    except UnsettledError:
        return flick, None


def room_for(position: Position, coin: Coin) -> Coin | None:
    """The coin where it is or, if others are in the way, resting against them nearby."""
    reach = 3 * coin.diameter
    others = [c for c in position.coins if c.on_table and c.id != coin.id and c.gap(coin) < reach]
    for _ in range(_SHOVES):
        other = min(others, key=coin.gap, default=None)
        if other is None or coin.gap(other) >= 0:
            return coin if position.table.overhang(coin) < coin.radius else None
        angle = math.atan2(coin.y - other.y, coin.x - other.x)
        apart = coin.radius + other.radius + HAIR
        coin = coin.moved_to((other.x + apart * math.cos(angle), other.y + apart * math.sin(angle)))
    return None


class FreeTableScreen(HandsOnScreen):
    """`stock` is the coin that the add tool puts down."""

    throws = True

    def __init__(self, app: "App", scene: Scene, seed: int) -> None:
        self.scene, self._position = scene, scene.position(seed)
        currency = load_currency(scene.currency)
        self.stock = currency.mint("", currency.values[-1], Face.HEADS)
        self.tool = TOOLS[0]
        self.paused = self.slow = False
        self.trail: list[Point] = []
        self.ruler: tuple[Point, Point] | None = None
        self.preview: Trace | None = None
        self.history: list[Position] = []
        self._previewing = Latest(app.thinker)
        self._carried: tuple[str, Point] | None = None
        self._measuring = False
        super().__init__(app)
        self.frame_view()
        self.camera.arrive()
        self._set_table(self._position)

    @property
    def position(self) -> Position:
        return self._position

    @property
    def may_touch(self) -> bool:
        return True

    @property
    def shows_finger(self) -> bool:
        return self.tool == "finger" and super().shows_finger

    @property
    def may_flip(self) -> bool:
        return self.tool == "finger" and not self.live_position.moving

    @property
    def pace(self) -> float:
        return 0.0 if self.paused else SLOW_PACE if self.slow else 1.0

    def frame_view(self) -> None:
        self.camera.show_table()

    def close(self) -> None:
        super().close()
        self.let_go()
        self._previewing.cancel()

    def _set_table(self, position: Position) -> None:
        """Coins that are moving go on moving."""
        self.drop_run()
        self.motion = self.aim = self.ghost = None
        self._position = position
        if position.moving:
            self.run = Run(position)

    def _edit(self, position: Position) -> None:
        self._remember()
        self.trail = []
        self._set_table(position)

    def _remember(self) -> None:
        still = (replace(coin, vx=0, vy=0, spin=0) for coin in self.live_position.coins)
        kept = Position(self._position.table, tuple(still))
        if kept not in self.history[-1:]:
            self.history = [*self.history[-_UNDO_DEPTH:], kept]

    def _edit_eased(self, position: Position) -> None:
        shown = self.live_position
        self._edit(position)
        if not position.moving:
            self.motion = easing(shown, position)

    def undo(self) -> None:
        self.let_go()
        while self.history and self.history[-1].coins == self.live_position.coins:
            self.history.pop()
        if self.history:
            *earlier, last = self.history
            self._edit_eased(last.with_surface(self._position.table.surface))
            self.history = earlier

    def clear(self) -> None:
        self._edit_eased(Position(self._position.table, ()))

    def flip(self, coin: Coin) -> None:
        position = self.live_position
        self._edit_eased(position.with_coins(position.coin(coin.id).flipped()))
        self.app.speaker.play(sound.flip)

    def set_surface(self, surface: Surface) -> None:
        self._position = self._position.with_surface(surface)

    def stock_at(self, place: Point) -> Coin | None:
        return room_for(self.live_position, self.stock.moved_to(place))

    def begin_touch(self, coin: Coin | None, place: Point, button: Button) -> None:
        self.motion, position = None, self.live_position
        if self.tool == "finger" or button is Button.FLICK:
            self._remember()
            self.preview = None
            super().begin_touch(coin, place, button)
        elif self.tool == "ruler":
            self.ruler, self._measuring = (coin.centre if coin else place,) * 2, True
        elif self.tool == "add":
            self._add(position, place)
        elif coin and self.tool == "place":
            self._remember()
            self._carried = coin.id, (coin.x - place[0], coin.y - place[1])
        elif coin and self.tool == "flip":
            self.flip(coin)
        elif coin:
            kept = tuple(each for each in position.coins if each.id != coin.id)
            self._edit_eased(Position(position.table, kept))

    def _add(self, position: Position, place: Point) -> None:
        coins = tuple(coin for coin in position.coins if coin.on_table)
        require_coin_count(len(coins) + 1, refereed=False)
        if coin := self.stock_at(place):
            taken = {each.id for each in position.coins}
            coin_id = next(str(n) for n in itertools.count(1) if str(n) not in taken)
            self._edit(Position(position.table, (*coins, replace(coin, id=coin_id))))
            self.app.speaker.clink(coin, coin, 60)

    def drag(self, point: Point) -> None:
        super().drag(point)
        place = self.camera.to_table(point)
        if self._measuring and self.ruler:
            coin = self.live_position.coin_at(place)
            self.ruler = self.ruler[0], coin.centre if coin else place
        elif self._carried:
            self._carry(place, *self._carried)
        self._ask_preview()

    def _carry(self, place: Point, coin_id: str, grip: Point) -> None:
        position = self.live_position
        coin = replace(position.coin(coin_id), vx=0, vy=0, spin=0)
        if placed := room_for(position, coin.moved_to((place[0] + grip[0], place[1] + grip[1]))):
            self.trail = []
            self._set_table(position.with_coins(placed))

    def _ask_preview(self) -> None:
        flick = self.aim.flick if self.aim else None
        if flick is None:
            self.preview = None
        elif not self._previewing.running and self.live_position.coin(flick.coin).on_table:
            self._previewing.start(partial(_preview, self.live_position, flick), self._show_preview)

    def _show_preview(self, found: tuple[Flick, Trace | None]) -> None:
        flick, trace = found
        if self.aim and self.aim.flick and self.aim.coin.id == flick.coin:
            self.preview = trace
            if self.aim.flick != flick:
                self._ask_preview()

    def release(self, point: Point) -> None:
        dragging = self.run is not None and self.run.slide.touching
        self._carried, self._measuring = None, False
        super().release(point)
        if dragging:
            self.advance_run(SINGLE_STEP)  # the finger's follow-through
        if dragging and self.run and (mover := self.run.slide.mover):
            # A throw is measured, and can be repeated, as the flick that it amounts to.
            coin = self.live_position.coin(mover)
            if coin.speed > _LEAST_THROW and self.run.slide.fingertip is None:
                position = self.live_position.with_coins(replace(coin, vx=0, vy=0, spin=0))
                speed = min(coin.speed, limits.MAX_SPEED)
                self.shoot(position, Flick(mover, speed, math.atan2(coin.vy, coin.vx)))

    def let_go(self) -> None:
        self._carried, self._measuring = None, False
        if self.run and self.run.slide.touching:
            self.run.slide.release()
        super().let_go()

    def shoot_again(self) -> None:
        if shot := self.shot:
            self.let_go()
            self._edit(shot.before.with_surface(self._position.table.surface))
            self.shoot(self._position, shot.flick)
            self.ghost = shot

    def step(self) -> None:
        self.paused = True
        self.advance_run(SINGLE_STEP)

    def slide_ended(self, run: Run) -> None:
        self._position = run.slide.position().with_surface(self._position.table.surface)
        self.trail = list(run.trail)
