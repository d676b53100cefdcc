"""A free table for one connection."""

from sandbox.files.scenes import load_scene
from sandbox.files.words import choose
from sandbox.model.currency import CURRENCIES
from sandbox.model.table import preset_surfaces
from sandbox.presenters.free_table import FreeTable
from sandbox.presenters.game import new_seed
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.surfaces import tuned
from sandbox.server import messages
from sandbox.server.limits import ServerLimits
from sandbox.server.messages import FreeView, Request
from sandbox.server.room import Connection, Room


class FreeRoom(Room):
    """It has no previews and no marks in motion, which would take time from the server's games."""

    def __init__(self, limits: ServerLimits) -> None:
        super().__init__(limits)
        self._table = FreeTable(load_scene("sandbox"), marks_motion=False)

    @property
    def table(self) -> FreeTable:
        return self._table

    def _may_hover(self, connection: Connection) -> bool:
        return True

    def _handle(self, connection: Connection, request: Request) -> None:
        surface = self.table.position.table.surface
        match request:
            case messages.PointerDown():
                self._press(connection, request)
            case messages.FlipCoin(coin=coin):
                self.table.flip(coin)
            case messages.SetSurface(name=name, friction=friction, restitution=restitution):
                presets = preset_surfaces()
                surface = presets[choose(name, presets)] if name else surface
                self.table.resurface(tuned(surface, friction=friction, restitution=restitution))
            case messages.ResetTable(currency=currency):
                self.table.scatter(currency and choose(currency, CURRENCIES), new_seed())
                self._send_all_again()
            case _:
                raise RefusedError("not_here")

    def _views(self, connection: Connection) -> list[messages.ServerMessage]:
        return [FreeView(self.table.summary(connection.say))]
