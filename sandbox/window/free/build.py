"""The page of free play that builds the table: its obstacles, its size and its edge."""

from dataclasses import replace
from functools import partial

from sandbox.art.obstacles import obstacle_image
from sandbox.art.palette import MUTED
from sandbox.model.table import Edge, Obstacle, ObstacleKind
from sandbox.presenters.placing import kept_on
from sandbox.window.free.table import FreeTable
from sandbox.window.free.tools import Tools
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.widgets import Form, Span, choice, plate, slider

_DIAMETERS = {
    ObstacleKind.CUP: Span(40, 140, 1),
    ObstacleKind.SAUCER: Span(60, 260, 2),
    ObstacleKind.PEG: Span(3, 50, 1),
}
_SIDE, _BOUNCE = Span(100, 1200, 10), Span(0, 1, 0.01)
_SHOWN = {ObstacleKind.CUP: 34, ObstacleKind.SAUCER: 38, ObstacleKind.PEG: 20}  # layout units


def draw_obstacle_picker(form: Form, rows: Stack, tools: Tools) -> None:
    def pick(kind: ObstacleKind) -> None:
        tools.obstacle, tools.selected = Obstacle.usual(kind, 0, 0), None
        tools.choose("add")

    say, stock = form.say, tools.obstacle if tools.tool == "add" else None
    for kind, cell in zip(ObstacleKind, rows.top(66, 6).columns(3, 6), strict=True):
        chosen = stock is not None and stock.kind is kind
        plate(form, f"obstacle.{kind}", cell, partial(pick, kind), "chosen" if chosen else "plain")
        size, (x, _) = _SHOWN[kind], cell.centre
        pixels = round(size * form.layer.scale)
        corner = x - size / 2, cell.y + 25 - size / 2
        form.layer.crisp(corner, (pixels, pixels), Sprite(obstacle_image, (kind, pixels)))
        label = Rect(cell.x + 3, cell.bottom - 21, cell.width - 6, 18)
        form.text(label, say(f"obstacle.{kind}"), 11.5, align="centre")
    size_row, bounce_row = rows.top(40, 2), rows.top(40, 4)
    if not (shown := tools.in_hand or stock):
        note = size_row._replace(height=2 * size_row.height)
        form.text(note, say("build.none"), 12, MUTED, wrap=True, middle=True)
        return
    caption = say(f"obstacle.{shown.kind}_size"), say("unit.length", n=say.number(shown.diameter))
    resize = partial(tools.change_obstacle, "diameter")
    slider(form, "size", size_row, caption, shown.diameter, _DIAMETERS[shown.kind], resize)
    caption = say("tuning.restitution"), say.number(shown.restitution, 2)
    rebound = partial(tools.change_obstacle, "restitution")
    slider(form, "bounce", bounce_row, caption, shown.restitution, _BOUNCE, rebound)


def draw_table_shape(form: Form, rows: Stack, free: FreeTable) -> None:
    def change(key: str, value: object) -> None:
        changed = replace(free.position.table, obstacles=(), **{key: value})  # type: ignore[arg-type]
        obstacles = tuple(kept_on(changed, each) for each in free.position.table.obstacles)
        free.rebuild(replace(changed, obstacles=obstacles), key)

    say, table = form.say, free.position.table
    for side in ("width", "height"):
        length = getattr(table, side)
        caption = say(f"build.{side}"), say("unit.length", n=say.number(length))
        slider(form, side, rows.top(40, 2), caption, length, _SIDE, partial(change, side))
    edges = {edge: say(f"build.{edge}") for edge in Edge}
    choice(form, "edge", rows.top(32, 4), edges, table.edge, partial(change, "edge"))
    if table.has_rim:
        caption = say("build.rim_bounce"), say.number(table.edge_restitution, 2)
        rebound = partial(change, "edge_restitution")
        slider(form, "rim_bounce", rows.top(40), caption, table.edge_restitution, _BOUNCE, rebound)
