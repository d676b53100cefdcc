"""Patches and the slope in the editor: a patch's handles on the table, and the forms of both."""

import cmath
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from sandbox.art.palette import AMBER, CREAM, Colour
from sandbox.files.language import Language
from sandbox.files.surfaces import user_surfaces
from sandbox.model import limits
from sandbox.model.coin import Point
from sandbox.model.table import Patch, Surface, patch_surfaces, require_patch_count
from sandbox.presenters import marks
from sandbox.presenters.edited_table import EditedTable
from sandbox.presenters.forms import (
    MORE,
    FormField,
    FormOption,
    FormPresenter,
    FormSlider,
    worded_options,
)
from sandbox.presenters.marks import Mark, PathMark
from sandbox.presenters.placing import kept_on
from sandbox.presenters.surfaces import SLIDERS, surface_name, tuned

_HANDLE, _REACH, _STALK = 3.0, 16.0, 30.0  # pixels
_LEAST_DRAGGED = 10.0  # mm
_ROUND_ANGLE, _SNAP = 15, 3  # degrees
_CORNERS = ((1, 1), (-1, 1), (-1, -1), (1, -1))
_SIDE = FormSlider(10, 600, 1, 0, "mm", (limits.MIN_PATCH_SIDE, limits.MAX_PATCH_SIDE))
_ANGLE = FormSlider(-180, 180, 1, 0, "°", (-360, 360))
_SLOPE = FormSlider(0, 30, 0.1, 1, "°", (0, limits.MAX_SLOPE))
_DOWNHILL = FormSlider(0, 360, 5, 0, "°", (-360, 360))

Reshape = Callable[[Point], Patch]


class PatchTool:
    """`stock` is the surface of the patch that the add tool lays, and `selected` an index.

    While a patch is dragged only its outline moves, since the table takes a while to paint.
    `scale` is the zoom at the last press, in pixels a mm, and sizes the handles.
    """

    def __init__(self, table: EditedTable) -> None:
        self._table = table
        self.stock: Surface | None = None
        self.selected: int | None = None
        self.scale = 1.5
        self._dragged: Patch | None = None

    @property
    def _patches(self) -> tuple[Patch, ...]:
        return self._table.position.table.patches

    @property
    def selection(self) -> Patch | None:
        patches, index = self._patches, self.selected
        return patches[index] if index is not None and index < len(patches) else None

    def stock_at(self, place: Point) -> Patch | None:
        fits = self.stock and self._table.position.table.covers(place)
        patch = Patch.usual(self.stock, *map(round, place)) if self.stock and fits else None
        return patch and kept_on(self._table.position.table, patch)

    def add(self, patch: Patch) -> None:
        require_patch_count(len(self._patches) + 1)
        self.selected = len(self._patches)
        self._lay((*self._patches, patch))

    def index_at(self, place: Point) -> int | None:
        """The topmost there. A ring may also be taken by its hole."""
        index = self._table.position.table.patch_at(place)
        rings = (
            n for n, p in enumerate(self._patches) if replace(p, inner_diameter=0).covers(place)
        )
        return next(rings, None) if index is None else index

    def change(self, patch: Patch | None, changing: str = "") -> None:
        """Put that in place of the selection, or with None remove it."""
        if self.selection and (index := self.selected) is not None:
            changed = (patch,) if patch else ()
            self._lay((*self._patches[:index], *changed, *self._patches[index + 1 :]), changing)
            self.selected = index if patch else None

    def _lay(self, patches: tuple[Patch, ...], changing: str = "") -> None:
        self._table.rebuild(replace(self._table.position.table, patches=patches), changing)

    def take_handle(self, place: Point) -> Callable[[Point], object] | None:
        """What dragging does, if a handle of the selection is there."""
        handles = self._handles(patch) if (patch := self.selection) else []
        at, reshape = min(handles, key=lambda h: math.dist(h[0], place), default=(place, None))
        if patch is None or reshape is None:
            return None
        reach = min(_REACH / self.scale, max(patch.size) / 3)  # a small patch keeps its middle
        return partial(self._drag, reshape, at, place) if math.dist(at, place) <= reach else None

    def take(self, place: Point) -> Callable[[Point], object] | None:
        """What dragging does to carry the selection."""
        if (patch := self.selection) is None:
            return None
        return partial(self._drag, partial(_moved, patch), patch.centre, place)

    def _drag(self, reshape: Reshape, held: Point, pressed: Point, place: Point) -> None:
        if self._dragged or math.dist(pressed, place) * self.scale > _HANDLE:
            far = limits.MAX_TABLE_SIDE / 2
            x, y = (
                max(-far, min(far, h + b - a)) for h, a, b in zip(held, pressed, place, strict=True)
            )
            self._dragged = kept_on(self._table.position.table, reshape((x, y)))

    def release(self) -> None:
        dragged, self._dragged = self._dragged, None
        if dragged:
            self.change(dragged)

    def cancel(self) -> None:
        self._dragged = None

    @property
    def dragging(self) -> bool:
        return self._dragged is not None

    def _handles(self, patch: Patch) -> list[tuple[Point, Reshape]]:
        width, height = patch.size
        if patch.is_round:
            rim = (patch.place_of(x * width / 8**0.5, y * width / 8**0.5) for x, y in _CORNERS)
            return [(at, partial(_widened, patch)) for at in rim]
        handles: list[tuple[Point, Reshape]] = [
            (patch.place_of(x * width / 2, y * height / 2), partial(_stretched, patch, x, y))
            for x, y in _CORNERS
        ]
        return [
            *handles,
            (patch.place_of(0, height / 2 + _STALK / self.scale), partial(_turned, patch)),
        ]

    def marks(self) -> list[Mark]:
        """The selection's outline and handles: its corners size it, and its stalk turns it."""
        if (patch := self._dragged or self.selection) is None:
            return []
        places = [at for at, _ in self._handles(patch)]
        shown = outline_marks(patch, AMBER)
        if not patch.is_round:
            shown.append(
                PathMark("edge", [patch.place_of(0, patch.size[1] / 2), places[-1]], AMBER)
            )
        return shown + [marks.halo(at, _HANDLE / self.scale, CREAM) for at in places]


def outline_marks(patch: Patch, colour: Colour) -> list[Mark]:
    width, height = patch.size
    if patch.is_round:
        return [marks.outline(patch.centre, width / 2, colour)]
    corners = [patch.place_of(x * width / 2, y * height / 2) for x, y in _CORNERS]
    return [PathMark("edge", [*ends], colour) for ends in pairwise([*corners, corners[0]])]


def _moved(patch: Patch, place: Point) -> Patch:
    return replace(patch, x=round(place[0]), y=round(place[1]))


def _with_diameter(patch: Patch, diameter: float) -> Patch:
    """A ring keeps its proportions."""
    inner = patch.inner_diameter * diameter / patch.size[0]
    return replace(patch, diameter=diameter, inner_diameter=math.floor(100 * inner) / 100)


def _widened(patch: Patch, place: Point) -> Patch:
    diameter = max(_LEAST_DRAGGED, round(2 * math.dist(patch.centre, place)))
    return _with_diameter(patch, min(limits.MAX_PATCH_SIDE, diameter))


def _stretched(patch: Patch, across: int, up: int, place: Point) -> Patch:
    """With that corner brought to `place`, and the opposite one where it was."""
    turn = cmath.rect(1, math.radians(patch.angle))
    fixed = complex(*patch.place_of(-across * patch.size[0] / 2, -up * patch.size[1] / 2))
    diagonal = (complex(*place) - fixed) / turn
    width, height = (
        min(limits.MAX_PATCH_SIDE, max(_LEAST_DRAGGED, round(side)))
        for side in (across * diagonal.real, up * diagonal.imag)
    )
    centre = fixed + turn * complex(across * width, up * height) / 2
    x, y = round(centre.real, 2), round(centre.imag, 2)
    return replace(patch, x=x, y=y, width=width, height=height)


def _turned(patch: Patch, place: Point) -> Patch:
    angle = round(math.degrees(math.atan2(patch.x - place[0], place[1] - patch.y)))
    nearest = _ROUND_ANGLE * round(angle / _ROUND_ANGLE)
    return replace(patch, angle=nearest if abs(angle - nearest) <= _SNAP else angle)


class PatchForm(FormPresenter):
    """The patch to lay, and the figures of the one that is selected.

    `adding` says whether the add tool is in hand. With `own`, the user's surfaces are offered.
    """

    def __init__(
        self, table: EditedTable, tool: PatchTool, adding: Callable[[], bool], *, own: bool
    ) -> None:
        self._table, self._tool, self._adding, self._own = table, tool, adding, own
        self._surfaces = Surface.named()

    def read_surfaces(self) -> None:
        """Take in those that the user has saved since."""
        self._surfaces = Surface.named() | (user_surfaces() if self._own else {})

    def _fields(self, say: Language) -> Iterator[FormField]:
        stock, patch = self._tool.stock if self._adding() else None, self._tool.selection
        kinds = worded_options(say, "surface", patch_surfaces())
        yield FormField("patch", say("patch.add"), stock and stock.name, kinds)
        if patch is None:
            return

        def field(key: str, value: Any, slider: FormSlider) -> FormField:
            return FormField(f"patch_{key}", say(f"patch.{key}"), value, slider=slider)

        table, surface = self._table.position.table, patch.surface
        surfaces = self._surfaces | {surface.name: surface}
        options = [FormOption(name, surface_name(say, each)) for name, each in surfaces.items()]
        yield FormField("patch_surface", say("patch.surface"), surface.name, options)
        shapes = worded_options(say, "patch", ("rectangle", "round"))
        yield FormField("patch_shape", say("patch.shape"), shapes[patch.is_round].value, shapes)
        for key, page in (("friction", ""), ("static_friction", MORE)):
            label, note = say(f"tuning.{key}"), say(f"tuning.{key}_note") if page else ""
            value, slider = getattr(surface, key), SLIDERS[key]
            yield FormField(f"patch_{key}", label, value, slider=slider, note=note, page=page)
        if patch.is_round:
            yield field("diameter", patch.diameter, _SIDE)
            hole = FormSlider(0, math.ceil(patch.size[0]) - 1, 1, 0, "mm")
            yield field("inner_diameter", patch.inner_diameter, hole)
        else:
            yield field("width", patch.width, _SIDE)
            yield field("height", patch.height, _SIDE)
            yield field("angle", patch.angle, _ANGLE)
        for key, side in (("x", table.width), ("y", table.height)):
            yield field(key, getattr(patch, key), FormSlider(-side / 2, side / 2, 1, 0, "mm"))

    def _set(self, key: str, value: Any) -> None:
        tool, key = self._tool, key.removeprefix("patch_")
        if key == "patch":
            tool.stock, tool.selected = patch_surfaces()[value], None
        elif patch := tool.selection:
            tool.change(self._changed(patch, key, value), f"patch {tool.selected} {key}")

    def _changed(self, patch: Patch, key: str, value: Any) -> Patch:
        if key == "surface":
            return replace(patch, surface=self._surfaces.get(value, patch.surface))
        if key in SLIDERS:
            return replace(patch, surface=tuned(patch.surface, **{key: value}))
        if key == "diameter":
            return _with_diameter(patch, value)
        if key != "shape":
            return replace(patch, **{key: value})
        if patch.is_round == (value == "round"):
            return patch
        side = min(patch.size)
        if patch.is_round:
            return replace(patch, diameter=None, inner_diameter=0.0, width=side, height=side)
        return replace(patch, diameter=side, width=None, height=None, angle=0.0)


class SlopeForm(FormPresenter):
    """The note on "slope" says how steep a slope the table's own surface holds a coin on."""

    def __init__(self, table: EditedTable) -> None:
        self._table = table

    def _fields(self, say: Language) -> Iterator[FormField]:
        table = self._table.position.table
        note = say("build.holds", n=say.number(math.floor(10 * table.surface.slip_angle) / 10, 1))
        yield FormField("slope", say("build.slope"), table.slope, slider=_SLOPE, note=note)
        if table.slope:
            label = say("build.slope_direction")
            yield FormField("slope_direction", label, table.slope_direction % 360, slider=_DOWNHILL)

    def _set(self, key: str, value: Any) -> None:
        self._table.rebuild(replace(self._table.position.table, **{key: value}), key)
