"""The free table: no turns and no rules, and a surface to tune."""

from dataclasses import replace

from sandbox.art import sound
from sandbox.art.palette import CREAM
from sandbox.art.poses import Pose
from sandbox.files.scenes import load_scene
from sandbox.files.settings import Setup
from sandbox.files.words import choose
from sandbox.model.coin import Coin
from sandbox.model.currency import CURRENCIES
from sandbox.model.position import Position
from sandbox.model.table import Surface, preset_surfaces
from sandbox.presenters.animation import easing
from sandbox.presenters.finger import LiveFinger
from sandbox.presenters.game import new_seed
from sandbox.presenters.marks import Mark, traced_route
from sandbox.presenters.pointer import Pointer, Run
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.table import TablePresenter
from sandbox.server import messages
from sandbox.server.connection import Connection
from sandbox.server.limits import ServerLimits
from sandbox.server.messages import FreeView, Request
from sandbox.server.room import Room


def tuned(surface: Surface, friction: float | None, restitution: float | None) -> Surface:
    """Figures that are set by hand no longer have the standing of the surface they came from."""
    changed = surface if friction is None else surface.with_friction(friction)
    changed = changed if restitution is None else replace(changed, restitution=restitution)
    return surface if changed == surface else replace(changed, standing="estimate", source="")


class _FreeTable(TablePresenter):
    """It is its own `FingerOwner`."""

    may_touch = True

    finger: LiveFinger

    def __init__(self) -> None:
        super().__init__(lambda: self._position)
        self._position = load_scene("sandbox").position()
        self.finger = LiveFinger(self.tabletop, Pointer(self, lambda: self._position, throws=True))
        self._shows_shot = False

    @property
    def may_flip(self) -> bool:
        return not self.finger.position.moving

    def accept_touch(self, coin: Coin | None) -> bool:
        self.tabletop.animation, self._shows_shot = None, False
        return True

    def flip(self, coin: Coin) -> None:
        shown = self.finger.position
        self._set(shown.with_coins(shown.coin(coin.id).flipped()))
        self.tabletop.animation = easing(shown, self._position)
        self.sounds.play(sound.flip)

    def slide_ended(self, run: Run) -> None:
        self._position = run.slide.position().with_surface(self._position.table.surface)
        self._shows_shot = run.flick is not None

    def slide_dropped(self, shown: Position) -> None:
        """The coins go back at once."""

    def _set(self, position: Position) -> None:
        self.finger.let_go()
        self.finger.drop()
        self._position, self._shows_shot, self.tabletop.animation = position, False, None

    def _marks(self, poses: list[Pose]) -> tuple[list[Mark], list[Mark]]:
        shot = self.finger.shot if self._shows_shot else None
        return [traced_route(shot.trace.path, CREAM)] if shot else [], []

    def resurface(self, surface: Surface) -> None:
        self.finger.resurface(surface)
        self._position = self._position.with_surface(surface)

    def reset(self, position: Position) -> None:
        self._set(position)
        self.finger.shot = None


class FreeRoom(Room):
    def __init__(self, limits: ServerLimits) -> None:
        super().__init__(limits)
        self._table = _FreeTable()

    @property
    def table(self) -> _FreeTable:
        return self._table

    def _may_hover(self, connection: Connection) -> bool:
        return True

    def _handle(self, connection: Connection, request: Request) -> None:
        surface = self.table.position.table.surface
        match request:
            case messages.PointerDown():
                self._press(connection, request)
            case messages.FlipCoin(coin=coin):
                if self.table.may_flip:
                    self.table.flip(self.table.position.coin(coin))
            case messages.SetSurface(name=name, friction=friction, restitution=restitution):
                presets = preset_surfaces()
                surface = presets[choose(name, presets)] if name else surface
                surface = tuned(surface, friction, restitution)
                self.table.resurface(surface)
            case messages.ResetTable(currency=currency):
                purse = currency and Setup(currency=choose(currency, CURRENCIES)).scene()
                self.table.reset(
                    (purse or load_scene("sandbox")).position(new_seed()).with_surface(surface)
                )
                self._send_all_again()
            case _:
                raise RefusedError("not_here")

    def _views(self, connection: Connection) -> list[messages.ServerMessage]:
        return [self._figures(connection)]

    def _figures(self, connection: Connection) -> FreeView:
        say, aim, shot = connection.say, self.table.finger.aim, self.table.finger.shot
        if aim and aim.flick:
            return FreeView(say("unit.speed", n=say.number(round(aim.flick.speed, -1))))
        if shot is None:
            return FreeView(say("server.free"))
        return FreeView(
            say(
                "server.shot",
                speed=say.number(shot.flick.speed),
                distance=say.number(shot.distance, 1),
                seconds=say.number(shot.seconds, 2),
            )
        )
