"""The window as one device at a shared table: it draws what it is sent, and reports the mouse."""

import time
from typing import Any

from sandbox.art.poses import Pose
from sandbox.game.game import Game
from sandbox.model.coin import Point
from sandbox.model.record import Record
from sandbox.presenters.pointer import CLICK_ROOM
from sandbox.server import messages
from sandbox.server.invitation import Invitation
from sandbox.server.media import recipe_at
from sandbox.server.messages import GameView, TableFrame
from sandbox.window.layout import Layout
from sandbox.window.services import Services
from sandbox.window.table.marks import Marker
from sandbox.window.table.view import Button, TableView


class SharedTable:
    """A `MouseHandler`. `game` is a copy to read, and `past` an earlier turn that is on show."""

    def __init__(
        self, services: Services, layout: Layout, invitation: Invitation, record: Record
    ) -> None:
        self._services, self.invitation = services, invitation
        self.game = Game.from_record(record)
        self.view = TableView(layout, services.speaker, lambda: self.game.position)
        self.state: GameView | None = None
        self.told_at = 0.0  # when `state` came
        self.past: messages.Past | None = None
        self.frame = TableFrame([], [], [])
        self.holding = False
        self._pointed: Point | None = None

    def can(self, action: str) -> bool:
        return self.state is not None and action in self.state.can

    def send(self, kind: type[messages.Request], **fields: Any) -> None:
        if issubclass(kind, messages.Act):
            fields["revision"] = self.state.revision if self.state else 0
        self.past = None
        self.invitation.send(kind, **fields)

    def catch_up(self) -> bool:
        """Take in the server's messages, and say whether there were any."""
        received = self.invitation.received()
        for message, record in received:
            self._take(message, record)
        place = self.view.pointed_at
        if (
            place
            and place != self._pointed
            and self.can("move")
            and not (self.past or self.holding)
        ):
            self._point(place)
        return bool(received)

    def _take(self, message: messages.ServerMessage, record: Record) -> None:
        match message:
            case messages.Stage():
                self.game = Game.from_record(record)
                self.view.frame()
            case messages.GameHistory(turns):
                shown = None if len(turns) == len(record.turns) else len(turns)
                self.game, self.past = Game.from_record(record, shown), None
                self.view.came_to_rest(game_over=self.game.over)
            case GameView():
                self.state, self.told_at = message, time.monotonic()
            case TableFrame():
                self.frame = message
                self._sound(message)
            case messages.Past():
                self.past = message
            case messages.Refused(text=text):
                self._services.tell("invite.refused", text=text)

    def _sound(self, frame: TableFrame) -> None:
        speaker = self._services.speaker
        for url, gain in frame.sounds:
            if recipe := recipe_at(url):
                speaker.play(recipe.make, *recipe.arguments, gain=gain)
        speaker.slide(self.game.position.table.surface.look, frame.speed)

    def press(self, point: Point, button: Button) -> None:
        camera, looking_back, self.past = self.view.camera, self.past, None
        if button is Button.PAN or looking_back or not self.can("move"):
            self.view.press(point, button)
            return
        (x, y), self.holding = camera.to_table(point), True
        camera.hold()
        self.send(
            messages.PointerDown,
            x=x,
            y=y,
            time=time.monotonic(),
            scale=camera.scale,
            flick=button is Button.FLICK,
            room=CLICK_ROOM,
        )

    def drag(self, point: Point) -> None:
        if self.holding:
            self._point(self.view.camera.to_table(point))
        else:
            self.view.drag(point)

    def _point(self, place: Point) -> None:
        self._pointed = place
        self.send(messages.PointerMove, x=place[0], y=place[1], time=time.monotonic())

    def release(self, point: Point) -> None:
        self._lift(messages.PointerUp)

    def let_go(self) -> None:
        self._lift(messages.PointerCancel)

    def _lift(self, kind: type[messages.Request]) -> None:
        self.view.let_go()
        if self.holding:
            self.holding = False
            self.send(kind)

    def draw(self, marker: Marker) -> None:
        frame = self.past.frame if self.past else self.frame
        coins = {coin.id: coin for coin in self.game.position.coins}
        poses = [
            Pose(coins[p.coin], p.x, p.y, p.angle, p.face, p.squash, p.lift, p.scale, p.opacity)
            for p in frame.poses
            if p.coin in coins
        ]
        marker.draw(frame.under)
        marker.coins(poses if self.state else self.view.poses())
        marker.draw(frame.over)
        if frame.finger:
            marker.finger(frame.finger, frame.pressed)
