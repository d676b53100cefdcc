"""The coins on a table, at rest or in an animation."""

from collections.abc import Callable

from sandbox.art.poses import Pose, still_poses
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.presenters.animation import Animation, advance
from sandbox.presenters.outputs import SoundOutput


class Tabletop:
    """It knows no rules. `cursor` is the place under a front end's pointer."""

    def __init__(self, speaker: SoundOutput, position: Callable[[], Position]) -> None:
        self.speaker, self._position = speaker, position
        self.animation: Animation | None = None
        self.cursor: Point | None = None

    @property
    def position(self) -> Position:
        """The table as it lies when nothing moves."""
        return self._position()

    @property
    def pointed_at(self) -> Point | None:
        """The place on the table under the pointer."""
        return self.cursor

    def came_to_rest(self, *, game_over: bool) -> None:
        """A turn has been shown."""

    def poses(self) -> list[Pose]:
        return self.animation.poses if self.animation else still_poses(self.position)

    def update(self, seconds: float) -> None:
        if self.animation:
            advance(self.animation, seconds, self.speaker)
            if self.animation.age >= self.animation.duration:
                self._finish(self.animation)

    def skip(self) -> None:
        if self.animation and self.animation.skippable:
            self._finish(self.animation)

    def _finish(self, animation: Animation) -> None:
        self.animation = None
        self.speaker.slide("", 0)
        animation.then()
