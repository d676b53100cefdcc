"""The coins on a table, at rest or in an animation."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from sandbox.art.poses import Pose, still_poses
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.presenters.animation import Animation, advance
from sandbox.presenters.outputs import SoundOutput


class Tabletop(ABC):
    """It knows no rules. Each front end says where its pointer is."""

    def __init__(self, speaker: SoundOutput, position: Callable[[], Position]) -> None:
        self.speaker, self._position = speaker, position
        self.animation: Animation | None = None

    @property
    def position(self) -> Position:
        """The table as it lies when nothing moves."""
        return self._position()

    @property
    @abstractmethod
    def pointed_at(self) -> Point | None:
        """The place on the table under the pointer."""

    def came_to_rest(self, *, game_over: bool) -> None:  # noqa: B027 (only a camera cares)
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
