"""A screen on which the finger moves coins: dragging, pushing, flicking and tuning."""

import math
import time
from abc import abstractmethod
from typing import TYPE_CHECKING

from sandbox.art.palette import AMBER
from sandbox.art.poses import Pose
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick
from sandbox.model.position import Position
from sandbox.model.table import Surface
from sandbox.physics.finger import shove_scale_for
from sandbox.ui.draw.rect import Stack
from sandbox.ui.screens.screen import CLICK_ROOM, Button, Screen
from sandbox.ui.screens.tuning import TuningPanel
from sandbox.ui.table.aim import Aim
from sandbox.ui.table.marks import Marker
from sandbox.ui.table.run import Run
from sandbox.ui.table.shot import Shot, draw_figures
from sandbox.ui.widgets.cards import pill
from sandbox.ui.widgets.form import Form

if TYPE_CHECKING:
    from sandbox.ui.app import App

_DOUBLE_CLICK_SECONDS = 0.4


class HandsOnScreen(Screen):
    """`shot` is the last flick, and `ghost` the same flick as it went the time before."""

    throws = False

    def __init__(self, app: "App") -> None:
        self.run: Run | None = None
        self.aim: Aim | None = None
        self.shot: Shot | None = None
        self.ghost: Shot | None = None
        self.flying: Flick | None = None
        self._click: tuple[Point, float] | None = None
        super().__init__(app)
        self.tuning = TuningPanel(app, self)

    @property
    @abstractmethod
    def may_touch(self) -> bool:
        """Whether a press on the table would start a slide now."""

    @abstractmethod
    def slide_ended(self, run: Run) -> None: ...

    @abstractmethod
    def flip(self, coin: Coin) -> None: ...

    @abstractmethod
    def set_surface(self, surface: Surface) -> None: ...

    @abstractmethod
    def shoot_again(self) -> None: ...

    @property
    @abstractmethod
    def may_flip(self) -> bool:
        """Whether a double click on a coin would try to turn it over now."""

    @property
    def pace(self) -> float:
        """Simulated seconds to a real one."""
        return 1.0

    @property
    def busy(self) -> bool:
        return super().busy or (self.run is not None and self.pace > 0)

    @property
    def holding(self) -> bool:
        return self.aim is not None or (self.run is not None and self.run.slide.touching)

    @property
    def pointed_at(self) -> Point | None:
        """The place on the table under the pointer, unless something else is in the way."""
        app = self.app
        if app.pointer is None or app.hovered or not app.table_area.holds(app.pointer):
            return None
        return None if app.sheet else self.camera.to_table(app.pointer)

    @property
    def shows_finger(self) -> bool:
        return self.pointed_at is not None and (self.holding or self.may_touch)

    @property
    def live_position(self) -> Position:
        return self.run.slide.position() if self.run else self.position

    def press(self, point: Point, button: Button) -> None:
        place = self.camera.to_table(point)
        self.pressed_at = point
        coin = self.live_position.coin_at(place)
        if button is Button.TOUCH and coin and self._double_clicked(point):
            self.drop_run()
            self.flip(coin)
        elif button is Button.PAN or (button is Button.FLICK and coin is None):
            super().press(point, button)
        elif self.may_touch:
            self.camera.hold()
            self.begin_touch(coin, place, button)

    def _double_clicked(self, point: Point) -> bool:
        last, self._click = self._click, (point, time.monotonic())
        if last is None or math.dist(last[0], point) > CLICK_ROOM or not self.may_flip:
            return False
        if self._click[1] - last[1] > _DOUBLE_CLICK_SECONDS:
            return False
        self._click = None
        return True

    def begin_touch(self, coin: Coin | None, place: Point, button: Button) -> None:
        self.ghost = self.flying = None
        if coin and button is Button.FLICK:
            self.aim = Aim(coin, place, place, self.camera.scale)
            return
        self.run = self.run or Run(self.position)
        self.run.slide.press(
            place,
            coin=coin.id if coin else None,
            throw=self.throws,
            shove_scale=shove_scale_for(self.camera.scale * min(1.0, self.app.scale)),
        )

    def drag(self, point: Point) -> None:
        super().drag(point)
        if self.pressed_at:
            return  # a click that wobbles must not move a coin, and so be a foul
        self._click = None
        if self.aim:
            self.aim.pulled = self.camera.to_table(point)
        elif self.run and self.run.slide.touching:
            self.run.slide.move(self.camera.to_table(point))

    def release(self, point: Point) -> None:
        super().release(point)
        aim, self.aim = self.aim, None
        if aim and (flick := aim.flick):
            self.shoot(self.live_position, flick)
        elif self.run and self.run.slide.touching:
            self.run.slide.release()

    def let_go(self) -> None:
        super().let_go()
        if self.run and self.run.slide.touching:
            self.drop_run()
        self.aim = None

    def shoot(self, position: Position, flick: Flick) -> None:
        if position.coin(flick.coin).on_table:
            self.run, self.flying = Run(position), flick
            self.run.slide.flick(flick)

    def drop_run(self) -> None:
        """End the slide in progress without its counting."""
        self.run = self.flying = None
        self.app.speaker.slide("", 0)

    def resurface(self, surface: Surface) -> None:
        if self.run:
            self.run.slide.set_surface(surface)
        self.set_surface(surface)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.advance_run(seconds * self.pace)

    def advance_run(self, seconds: float) -> None:
        run = self.run
        if run is None or not seconds:
            return
        try:
            run.advance(seconds, self.app.speaker)
        except UnsettledError:
            self.drop_run()
            raise
        if run.finished:
            if self.flying:
                self.shot = Shot(run.before, self.flying, run.slide.trace())
            self.run = self.flying = None
            self.app.speaker.slide("", 0)
            self.slide_ended(run)

    def poses(self) -> list[Pose]:
        return self.run.poses() if self.run else super().poses()

    def draw_table(self, marker: Marker, form: Form) -> None:
        if self.ghost:
            self.ghost.draw(marker, self.run.slide.steps if self.run else None)
        poses = self.poses()
        self.draw_under(marker)
        marker.coins(poses)
        self.draw_marks(marker, form, poses)
        if self.aim:
            self.aim.draw(marker)
        self._draw_finger(marker)
        if self.aim and (flick := self.aim.flick):
            x, y = marker.at(self.aim.coin.centre)
            y -= self.aim.coin.radius * marker.scale + 32
            speed = self.app.say("unit.speed", n=self.app.say.number(flick.speed))
            pill(form, (x, y), speed, AMBER)

    @abstractmethod
    def draw_under(self, marker: Marker) -> None:
        """Marks that lie on the table, under the coins."""

    @abstractmethod
    def draw_marks(self, marker: Marker, form: Form, poses: list[Pose]) -> None:
        """Marks over the coins."""

    def _draw_finger(self, marker: Marker) -> None:
        if self.motion and (played := self.motion.finger):
            marker.finger(played, True)
        elif self.run and self.run.slide.touching and (tip := self.run.slide.fingertip):
            marker.finger(tip, True)
        elif self.shows_finger and (place := self.pointed_at):
            marker.finger(place, self.aim is not None)

    def draw_shot(self, form: Form, rows: Stack) -> None:
        if self.shot:
            ghost = self.ghost if self.ghost is not self.shot else None
            draw_figures(form, rows.rest, self.app.say, self.shot, ghost)
