"""A free table for one connection."""

from dataclasses import replace

from sandbox.files.scenes import load_scene
from sandbox.files.words import choose
from sandbox.model.currency import CURRENCIES
from sandbox.model.table import FIGURES, Patch, Surface, Table, preset_surfaces
from sandbox.presenters.bench.bench import BenchExperiment
from sandbox.presenters.free_table import FreeTable, Tab
from sandbox.presenters.game import new_seed
from sandbox.presenters.seating import RefusedError
from sandbox.presenters.surfaces import tuned
from sandbox.server import messages
from sandbox.server.limits import ServerLimits, ThreadPools
from sandbox.server.messages import FreeView, LayPatch, Request, SetField
from sandbox.server.play_room import RoomJobs
from sandbox.server.room import Connection, Room

# What a page may choose where the window offers more.
_OFFERED = {
    "tab": (Tab.PLAY, Tab.TABLE, Tab.BUILD),
    "tool": (),
    "experiment": (BenchExperiment.SHOTS, None),
}
_SHAPE = ("x", "y", "width", "height", "angle", "diameter", "inner_diameter")


class FreeRoom(Room):
    def __init__(self, limits: ServerLimits, pools: ThreadPools) -> None:
        super().__init__(limits)
        previews = RoomJobs(self.post, pools.hands)
        self._table = FreeTable(load_scene("sandbox"), thinker=previews, guest=True)

    @property
    def table(self) -> FreeTable:
        return self._table

    def _may_hover(self, connection: Connection) -> bool:
        return True

    def _handle(self, connection: Connection, request: Request) -> None:
        table, surface = self.table, self.table.position.table.surface
        match request:
            case messages.PointerDown():
                self._press(connection, request)
            case messages.FlipCoin(coin=str(coin)):
                table.flip(coin)
            case messages.SetSurface(name=name, friction=friction, restitution=restitution):
                presets = preset_surfaces()
                surface = presets[choose(name, presets)] if name else surface
                table.resurface(tuned(surface, friction=friction, restitution=restitution))
            case SetField(key=key, value=value) if value in _OFFERED.get(key, [value]):
                table.set_value(key, value)
            case messages.TypeFigure(key=key, text=text):
                table.type_figure(connection.say, key, text)
            case LayPatch():
                table.lay(_patch_of(request))
            case messages.FreeCommand(command=command):
                getattr(table, command)()
            case messages.ForgetShot(number=number):
                table.bench.forget(number)
            case messages.AskShotData() if csv := table.bench.csv():
                self.reply(connection, messages.ShotData(csv().decode()))
            case messages.ResetTable(currency=currency):
                table.scatter(currency and choose(currency, CURRENCIES), new_seed())
                self._send_all_again()
            case _:
                raise RefusedError("not_here")

    def _views(self, connection: Connection) -> list[messages.ServerMessage]:
        say = connection.say
        view = self.table.view(say)
        fields = list(view.fields.values())
        figures = {field.key: field.figure(say) for field in fields if field.slider}
        text, restore = self.table.summary(say), _restoring(self.table.position.table)
        return [FreeView(text, view.tab, fields, figures, view.can, view.bench, restore)]


def _patch_of(laid: LayPatch) -> Patch:
    named = Surface.named()
    surface = named[choose(laid.surface, named)]
    surface = replace(surface, friction=laid.friction, static_friction=laid.static_friction)
    return Patch(surface, **{key: getattr(laid, key) for key in _SHAPE})


def _restoring(table: Table) -> list[SetField | LayPatch]:
    """What a page sends to have this table again, after the server has forgotten it."""
    surface = table.surface
    values: list[tuple[str, str | float]] = [("tab", Tab.TABLE), ("surface", surface.name)]
    values += [(key, getattr(surface, key)) for key in FIGURES]
    if table.slope:
        values += [("tab", Tab.BUILD), ("slope", table.slope)]
        values += [("slope_direction", table.slope_direction)]
    laid = [
        LayPatch(
            0,
            each.surface.name,
            each.surface.friction,
            each.surface.static_friction,
            **{key: getattr(each, key) for key in _SHAPE},
        )
        for each in table.patches
    ]
    return [*laid, *(SetField(0, key, value) for key, value in values)]
