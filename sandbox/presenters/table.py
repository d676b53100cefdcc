"""What every presenter with a table shares: the pointer's commands, time, frames and sounds."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from sandbox.art.palette import Colour
from sandbox.art.poses import Pose, still_poses
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.presenters import marks
from sandbox.presenters.animation import Tabletop
from sandbox.presenters.finger import LiveFinger
from sandbox.presenters.marks import ContactMarks, Label, Mark
from sandbox.presenters.misses import miss_in_game
from sandbox.presenters.pointer import Touch
from sandbox.presenters.sounds import SoundCues, Sounds


class TableFrame(Struct, frozen=True):
    """The table at one instant, in the order in which it is drawn: `under`, `poses`, `over`, and
    then the `finger`, which is `pressed` or hovers."""

    poses: list[Pose]
    under: list[Mark] = []
    over: list[Mark] = []
    finger: Point | None = None
    pressed: bool = False
    moving: bool = False


def still_frame(
    game: Game, played: int, contacts: ContactMarks, coming: Colour | None = None
) -> TableFrame:
    """The table after `played` turns. With a colour, it points out the `coming` turn in place of
    the last one."""
    position, turns = game.states[played].position, game.turns
    under: list[Mark] = []
    over = contacts.of(position)
    if coming and played < len(turns):
        turn = turns[played]
        if path := [(x, y) for _, x, y in turn.trail]:
            under.append(marks.route(path, coming, to_arrow=True))
        if turn.verdict.coin:
            mover = position.coin(turn.verdict.coin)
            over.append(marks.halo(mover.centre, mover.radius, coming))
            over += marks.destination(path, mover.radius, coming) if path else []
    elif played and (miss := miss_in_game(game.states[played - 1], turns[played - 1])):
        under = miss.marks()
    elif played:
        under = marks.turn_marks(turns[played - 1]) + marks.turned_marks(turns[played - 1])
    return TableFrame(still_poses(position), under, over)


class TableSource(Protocol):
    """All that a front end needs to show a table and to pass the pointer on. Places are in mm."""

    @property
    def position(self) -> Position:
        """The table as it lies when nothing moves."""

    @property
    def moving(self) -> bool:
        """Whether `update` has anything to do."""

    @property
    def follows_pointer(self) -> bool:
        """Whether the finger stands in for the pointer."""

    def update(self, seconds: float) -> None: ...
    def frame(self) -> TableFrame: ...
    def labels(self, say: Language) -> list[Label]: ...
    def take_sounds(self) -> Sounds: ...

    def hover(self, place: Point | None) -> None:
        """The pointer is here, whether up or down. None says that it is off the table."""

    def press(self, touch: Touch) -> bool:
        """False leaves the press to the front end, which may pan with it."""

    def move(self, place: Point, time: float | None = None) -> None:
        """`time` is the event's own, on the clock of `Touch.time`. It gives a swipe its speed."""

    def release(self, time: float | None = None) -> None:
        """With no `time`, the pointer had come to rest."""

    def cancel(self) -> None:
        """Drop whatever the pointer holds, with no effect on a game."""


class TablePresenter(TableSource):
    """A subclass gives its marks in `_marks`, and sets `finger` if the coins may be touched."""

    def __init__(self, position: Callable[[], Position]) -> None:
        self.sounds = SoundCues()
        self.tabletop = Tabletop(self.sounds, position)
        self.finger: LiveFinger | None = None

    @property
    def position(self) -> Position:
        return self.tabletop.position

    @property
    def moving(self) -> bool:
        finger = self.finger
        live = finger and (finger.pointer.waiting or (finger.run and not finger.paused))
        return bool(self.tabletop.animation or live)

    @property
    def follows_pointer(self) -> bool:
        finger = self.finger
        return bool(finger and (finger.holding or finger.pointer.owner.may_touch))

    @property
    def pressed(self) -> bool:
        """Whether the pointer is down on the table."""
        return bool(self.finger and self.finger.pointer.down)

    def update(self, seconds: float) -> None:
        self.tabletop.update(seconds)
        if self.finger:
            self.finger.update(seconds)

    def frame(self) -> TableFrame:
        finger, animation = self.finger, self.tabletop.animation
        poses = finger.poses() if finger else self.tabletop.poses()
        under, over = self._marks(poses)
        if finger is None:
            tip = animation.finger if animation else None
            return TableFrame(poses, under, over, tip, tip is not None, self.moving)
        tip, aim = finger.tip, finger.aim
        return TableFrame(
            poses,
            finger.ghost_marks() + under,
            over + finger.aim_marks(),
            finger=tip or (self.tabletop.cursor if self.follows_pointer else None),
            pressed=bool(tip or aim),
            moving=self.moving,
        )

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        """Those under the coins, and those over them."""
        return [], []

    def labels(self, say: Language) -> list[Label]:
        return self.finger.labels(say) if self.finger else []

    def take_sounds(self) -> Sounds:
        return self.sounds.take()

    def hover(self, place: Point | None) -> None:
        self.tabletop.cursor = place

    def press(self, touch: Touch) -> bool:
        self.tabletop.skip()
        finger = self.finger
        if finger is None:
            return False
        finger.pointer.press(touch)
        if finger.pointer.down:
            finger.ghost = None
        return True

    def move(self, place: Point, time: float | None = None) -> None:
        if self.finger:
            self.finger.pointer.move(place, time)

    def release(self, time: float | None = None) -> None:
        if self.finger:
            self.finger.lift(time)

    def cancel(self) -> None:
        if self.finger:
            self.finger.let_go()
