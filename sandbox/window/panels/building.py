"""The free table's Build tab: what can be put on the table, and the figures of what is chosen."""

from collections.abc import Mapping

from sandbox.art.obstacles import obstacle_image
from sandbox.art.palette import MUTED
from sandbox.art.tables import swatch
from sandbox.model.table import ObstacleKind
from sandbox.presenters.forms import FormField
from sandbox.presenters.free_table import FreeTable, FreeTableView
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.more import More
from sandbox.window.sheets.forms import FieldDrawer
from sandbox.window.widgets import Form, button

_OBSTACLE_SIZES = {ObstacleKind.CUP: 28, ObstacleKind.SAUCER: 31, ObstacleKind.PEG: 17}
_SWATCH = (40, 26)  # layout units


def draw_build(form: Form, rows: Stack, table: FreeTable, view: FreeTableView, more: More) -> None:
    draw, fields = FieldDrawer(form, table.set_value, prefix=""), view.fields
    if more.draw_page(form, rows, draw, fields.values()):
        return
    _draw_stock(form, draw, rows, fields)
    if "remove_selected" in view.can:
        remove, done = rows.bottom(32, 6).columns(2, 6)
        button(form, "remove_selected", remove, form.say("tool.remove"), table.remove_selected)
        button(form, "deselect", done, form.say("build.done"), table.deselect)
    if "patch_surface" in fields:
        _draw_patch(draw, rows, fields)
    elif "size" in fields and ("remove_selected" in view.can or not fields["patch"].value):
        draw.control(rows.top(42, 4), fields["size"])
        if "remove_selected" not in view.can:
            _draw_table(form, draw, rows, fields)
    else:
        _draw_table(form, draw, rows, fields)
    more.draw_button(form, rows, fields.values())


def _draw_stock(
    form: Form, draw: FieldDrawer, rows: Stack, fields: Mapping[str, FormField]
) -> None:
    scale, kinds, patches = form.layer.scale, fields["obstacle"], fields["patch"]
    for field, row in ((kinds, rows.top(52, 5)), (patches, rows.top(52, 10))):
        for option, cell in zip(field.options, row.columns(len(field.options), 5), strict=True):
            draw.tile(cell, field, option.value)
            size = (_OBSTACLE_SIZES[option.value],) * 2 if field is kinds else _SWATCH
            pixels = round(size[0] * scale), round(size[1] * scale)
            if field is kinds:
                picture = Sprite(obstacle_image, (option.value, pixels[0]))
            else:
                picture = Sprite(swatch, (option.value, pixels))
            corner = cell.centre[0] - size[0] / 2, cell.y + 19 - size[1] / 2
            form.layer.crisp(corner, pixels, picture)
            label = Rect(cell.x + 1, cell.bottom - 18, cell.width - 2, 16)
            form.text(label, option.label, 11, align="centre")


def _draw_patch(draw: FieldDrawer, rows: Stack, fields: Mapping[str, FormField]) -> None:
    draw.stepper(rows.top(30, 6), fields["patch_surface"])
    draw.control(rows.top(42, 2), fields["patch_friction"])
    sizes = ("width", "height", "angle", "diameter", "inner_diameter")
    draw.entries(
        rows.top(43, 4), [fields[k] for k in map("patch_{}".format, sizes) if k in fields], 3
    )
    places = rows.top(43, 8)
    draw.entries(places, [fields["patch_x"], fields["patch_y"]], 3)
    draw.choice(rows.top(28, 6), fields["patch_shape"])


def _draw_table(
    form: Form, draw: FieldDrawer, rows: Stack, fields: Mapping[str, FormField]
) -> None:
    draw.entries(rows.top(43, 8), [fields["width"], fields["height"]])
    draw.choice(rows.top(28, 10), fields["edge"])
    draw.control(rows.top(42, 0), fields["slope"])
    form.text(rows.top(16, 6), fields["slope"].note, 11.5, MUTED)
    if "slope_direction" in fields:
        draw.control(rows.top(42, 2), fields["slope_direction"])
