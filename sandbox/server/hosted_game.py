"""The window's side of a game that it hosts: commands become requests, and messages views."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, get_args

from msgspec.structs import replace

from sandbox.art.poses import still_poses
from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.coin import Point
from sandbox.model.options import Rules
from sandbox.model.position import Position
from sandbox.model.record import Record
from sandbox.presenters.game import GameSource
from sandbox.presenters.game_views import Command, GameHistory, GameView
from sandbox.presenters.look_back import LookBack
from sandbox.presenters.marks import Label
from sandbox.presenters.pointer import CLICK_ROOM
from sandbox.presenters.sounds import Sounds
from sandbox.presenters.table import TableFrame, TableSource
from sandbox.server import messages
from sandbox.server.connection import Outgoing
from sandbox.server.frames import LiveFrame
from sandbox.server.invitation import Invitation


class HostedGame(GameSource, TableSource):
    """The presenter runs in the server's thread. `game` is a copy of what that has saved.

    `on_refused` is handed the words of each refusal.
    """

    def __init__(
        self, invitation: Invitation, record: Record, on_refused: Callable[[str], object]
    ) -> None:
        self.invitation, self._on_refused = invitation, on_refused
        self.game = Game.from_record(record)
        self.look_back = LookBack(lambda: self.game, lambda: None)
        self._view: GameView | None = None
        self._told_at = 0.0  # when `_view` came
        self._frame, self._sounds = TableFrame(still_poses(self.position)), Sounds()
        self._holding = False
        self._pointed: Point | None = None

    def close(self) -> None:
        self.invitation.close()

    # What the server says.

    def tick(self, *, paused: bool = False) -> bool:
        """The others play on, so a shared game is never paused."""
        received = self.invitation.received()
        for message, record in received:
            self._take(message, record)
        return bool(received)

    def _take(self, message: Outgoing, record: Record) -> None:
        match message:
            case GameHistory(turns):
                shown = None if len(turns) == len(record.turns) else len(turns)
                self.game = Game.from_record(record, shown)
            case GameView():
                self._view, self._told_at = message, time.monotonic()
            case LiveFrame(frame, sounds):
                self._frame = frame
                self._sounds = replace(sounds, cues=self._sounds.cues + sounds.cues)
            case messages.Refused(text=text):
                self._on_refused(text)

    def view(self, say: Language) -> GameView | None:
        """None until the server has answered."""
        if (view := self._view) is None:
            return None
        seats = [replace(s, clock=self.time_left) if s.ticking else s for s in view.seats]
        return replace(view, seats=seats)

    @property
    def time_left(self) -> float | None:
        seats = self._view.seats if self._view else []
        left = next((seat.clock for seat in seats if seat.ticking), None)
        return None if left is None else max(0.0, left - (time.monotonic() - self._told_at))

    @property
    def table(self) -> TableSource:
        return self

    @property
    def rules(self) -> Rules:
        return self.game.state.rules

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def moving(self) -> bool:
        """Never, since the server passes the time. See `expects_frames`."""
        return False

    @property
    def expects_frames(self) -> bool:
        return self._frame.moving or self._holding

    @property
    def follows_pointer(self) -> bool:
        """Never: the finger comes a frame late, so the mouse pointer stays in sight."""
        return False

    def update(self, seconds: float) -> None:
        """The server passes the time."""

    def frame(self, *, landings: bool = True) -> TableFrame:
        return self.look_back.frame() or self._frame

    def labels(self, say: Language) -> list[Label]:
        return []

    def take_sounds(self) -> Sounds:
        sounds, self._sounds = self._sounds, replace(self._sounds, cues=())
        return sounds

    # What the host does.

    @property
    def _may_move(self) -> bool:
        return self._view is not None and "move" in self._view.can

    def _send(self, kind: type[messages.Request], **fields: Any) -> None:
        if issubclass(kind, messages.Act):
            fields["revision"] = self._view.revision if self._view else 0
        self.look_back.close()
        self.invitation.send(kind, **fields)

    def hover(self, place: Point | None) -> None:
        idle = self._may_move and not self._holding and self.look_back.shown is None
        if place and place != self._pointed and idle:
            self._point(place)

    def _point(self, place: Point) -> None:
        self._pointed = place
        self._send(messages.PointerMove, x=place[0], y=place[1], time=time.monotonic())

    def press(
        self,
        place: Point,
        *,
        scale: float,
        time: float,
        flick: bool = False,
        room: float = CLICK_ROOM,
        shrink: float = 1.0,
    ) -> bool:
        self._holding = self._may_move and not (flick and self.position.coin_at(place) is None)
        if self._holding:
            x, y = place
            fields = {"time": time, "scale": scale, "flick": flick, "room": room}
            self._send(messages.PointerDown, x=x, y=y, **fields)
        return self._holding

    def move(self, place: Point) -> None:
        if self._holding:
            self._point(place)

    def release(self) -> None:
        self._lift(messages.PointerUp)

    def cancel(self) -> None:
        self._lift(messages.PointerCancel)

    def _lift(self, kind: type[messages.Request]) -> None:
        if self._holding:
            self._holding = False
            self._send(kind)

    def press_key(self, key: str) -> bool:
        key = "enter" if key == "space" else key
        if sent := self._may_move and key in get_args(messages.Key):
            self._send(messages.PressKey, key=key)
        return sent

    def resign(self, seat: int) -> None:
        self._send(messages.Resign, seat=seat)

    @property
    def commands(self) -> Mapping[Command, Callable[[], object]]:
        return {
            "hint": partial(self._send, messages.AskHint),
            "hand_back": partial(self._send, messages.HandTurnBack),
            "take_back": partial(self._send, messages.Propose, question="take_back"),
            "rematch": partial(self._send, messages.Propose, question="rematch"),
            "decline": partial(self._send, messages.Decline),
        }
