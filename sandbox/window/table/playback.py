"""Stepping and playing through turns that are already known."""

from sandbox.art.palette import Colour
from sandbox.game.game import Game
from sandbox.model.position import Position
from sandbox.presenters.animation import Animation, easing, playback
from sandbox.presenters.marks import ContactMarks
from sandbox.presenters.table import still_frame
from sandbox.window.table.marks import Marker
from sandbox.window.table.view import TableView

_TURN_PAUSE = 0.5  # s between turns while playing through


class Playback:
    """`shown` counts the turns of `game` that have been played, from `first` to `last`."""

    def __init__(self, view: TableView, game: Game, first: int = 0) -> None:
        self._view, self.game = view, game
        self.first, self.last, self.shown = first, len(game.turns), first
        self.playing = False
        self._states = game.states

    @property
    def position(self) -> Position:
        return self._states[self.shown].position

    def go_to(self, number: float) -> None:
        view, number = self._view, max(self.first, min(self.last, round(number)))
        self.playing = False
        if number != self.shown or (view.animation and view.animation.turn):
            before, self.shown = self.position, number
            view.animation = easing(before, self.position)

    def back(self) -> None:
        self.go_to(self.shown - 1)

    def forward(self) -> None:
        """Show the next turn as it was played."""
        if self.shown < self.last:
            before, turn = self.position, self.game.turns[self.shown]
            self.shown += 1
            self._view.animation = playback(before, turn, turn.gestures, self._rest)
        else:
            self.playing = False

    def toggle(self) -> None:
        self.playing = not self.playing
        if self.playing:
            self.shown = self.first if self.shown == self.last else self.shown
            self.forward()

    def _rest(self) -> None:
        if self.playing:
            self._view.animation = Animation.pause(self.position, _TURN_PAUSE, self._play_on)

    def _play_on(self) -> None:
        if self.playing:
            self.forward()


def draw_still(
    marker: Marker, game: Game, shown: int, contacts: ContactMarks, coming: Colour | None = None
) -> None:
    marker.frame(still_frame(game, shown, contacts, coming))
