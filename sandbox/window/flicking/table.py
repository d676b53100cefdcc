"""The table of a flicking challenge: it takes flicks of one coin, and has each one judged."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sandbox.art import sound
from sandbox.game.goals import Attempt
from sandbox.model.coin import Coin, Point
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.presenters.animation import Animation, easing
from sandbox.presenters.pointer import Aim, Pointer, Run
from sandbox.window.layout import Layout
from sandbox.window.speaker import Speaker
from sandbox.window.table.camera import TableCamera
from sandbox.window.table.finger import FingerController
from sandbox.window.table.view import Button, TableView

_SIGHT = 0.68  # of the table's sides, from its middle: the floor is room to pull back in
_RESULT_PAUSE = 0.7  # s to see a flick's result, before the table is laid again


class FlickingTable:
    """A `FingerOwner` and a `MouseHandler`. Either button flicks, since nothing may be dragged.

    `last_aim` is the pull of the last flick, and `strayed` says that a press missed the coin.
    While `showing`, the stored solution plays, and scores nothing.
    """

    may_flip = False

    def __init__(
        self, speaker: Speaker, layout: Layout, scene: Scene, on_done: Callable[[], object]
    ) -> None:
        self._first = self.attempt = Attempt.of(scene)
        self._lying, self._on_done = self.attempt.position, on_done
        self.view = TableView(layout, speaker, lambda: self._lying, self._frame)
        self.finger = FingerController(self.view, Pointer(self, lambda: self._lying))
        self.last_aim: Aim | None = None
        self.showing = self.strayed = False

    def _frame(self, camera: TableCamera) -> None:
        across, up = _SIGHT * self._lying.table.width, _SIGHT * self._lying.table.height
        camera.show((-across, -up, across, up))

    @property
    def may_touch(self) -> bool:
        return not (self.finger.run or self.view.animation or self.showing or self.attempt.score)

    def restart(self) -> None:
        shown = self.finger.position
        self.let_go()
        self.finger.drop()
        self.attempt, self.showing = self._first, False
        self._lay(shown)

    def show_solution(self) -> None:
        self.restart()
        self.showing, self.finger.shot, self.last_aim = True, None, None

    def _lay(self, shown: Position) -> None:
        self._lying = self.attempt.position
        self.view.animation = replace(easing(shown, self._lying, self._go_on), skippable=True)

    def _go_on(self) -> None:
        solution, played = self.attempt.challenge.solution, self.attempt.flicks
        if self.showing and played < len(solution) and not self.attempt.score:
            shoot = partial(self.finger.pointer.shoot, self._lying, solution[played])
            self.view.animation = Animation.pause(self._lying, _RESULT_PAUSE, shoot)

    def slide_ended(self, run: Run) -> None:
        assert run.flick is not None
        trace, rounds = run.slide.trace(), len(self.attempt.distances)
        self.attempt, self._lying = self.attempt.after(run.flick, trace), trace.settled
        if self.attempt.score:
            self.view.speaker.play(sound.chime, "win")
            if not self.showing:
                self._on_done()
        elif self.attempt.fault or len(self.attempt.distances) > rounds:
            self.view.speaker.play(sound.chime, "foul" if self.attempt.fault else "legal")
            lay = partial(self._lay, self._lying)
            self.view.animation = Animation.pause(self._lying, _RESULT_PAUSE, lay)
        else:
            self._go_on()

    def accept_touch(self, coin: Coin | None) -> bool:
        return True

    def flip(self, coin: Coin) -> None:
        """No coin is flipped here."""

    def slide_dropped(self, shown: Position) -> None:
        """The coins go back to where they lay."""

    def press(self, point: Point, button: Button) -> None:
        if not self.showing:
            self.view.skip()
        coin = self._lying.coin_at(self.view.camera.to_table(point))
        if button is Button.PAN:
            self.view.press(point, button)
        elif self.may_touch:
            self.strayed = coin is None or coin.id != self.attempt.challenge.coin
            if not self.strayed:
                self.finger.press(point, Button.FLICK)

    def drag(self, point: Point) -> None:
        self.finger.drag(point)

    def release(self, point: Point) -> None:
        if (aim := self.finger.aim) and aim.flick:
            self.last_aim = aim
        self.finger.release(point)

    def let_go(self) -> None:
        self.finger.let_go()
