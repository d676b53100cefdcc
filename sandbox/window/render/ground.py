"""Drawing the floor and the table. A sharp picture is painted for each view that comes to rest."""

from dataclasses import dataclass, replace

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from sandbox.art.palette import NIGHT
from sandbox.art.tables import backdrop
from sandbox.art.view import View
from sandbox.model.table import Surface, Table
from sandbox.presenters.jobs import Worker
from sandbox.window.draw.layer import Ground
from sandbox.window.render import shaders
from sandbox.window.render.canvas import Canvas, Pixels, clear

_ROUGH_SIZE = (320, 320)  # pixels: quick enough to paint in the middle of a frame
_ROUGH_MARGIN = 1.3


def _paint(table: Table, view: View) -> Pixels:
    """Rows from the bottom up, as OpenGL keeps them."""
    return np.ascontiguousarray(np.asarray(backdrop(table, view).convert("RGBA"))[::-1])


@dataclass(frozen=True)
class _Painting:
    view: View
    canvas: Canvas

    @classmethod
    def of(cls, view: View, pixels: Pixels) -> "_Painting":
        canvas = Canvas(view.size)
        canvas.paste(pixels)
        return cls(view, canvas)


class GroundRenderer:
    """While the camera moves, the last sharp picture lies over a rough one of the whole table."""

    def __init__(self, painter: Worker) -> None:
        self._painter = painter
        self._program = ShaderProgram(
            Shader(shaders.GROUND_VERTEX, "vertex"), Shader(shaders.GROUND_FRAGMENT, "fragment")
        )
        self._table: Table | None = None
        self._paintings: list[_Painting] = []
        self._painting = False
        self._arrived: tuple[Table, View, Pixels] | None = None

    def draw(self, ground: Ground) -> None:
        # Friction does not show, so tuning it must not start a new painting. Obstacles are sprites.
        seen = ground.table
        table = Table(seen.width, seen.height, Surface(look=seen.surface.look), seen.edge)
        self._refresh(table, ground.resting)
        if self._paintings[-1].view == ground.view:
            self._paintings[-1].canvas.copy_to_screen(0)
            return
        clear(NIGHT)
        self._program.use()
        self._program["area"] = (0, 0, *ground.view.size)
        for painting in self._paintings:
            left, top = ground.view.to_pixels(painting.view.to_table((0, 0)))
            right, bottom = ground.view.to_pixels(painting.view.to_table(painting.view.size))
            self._program["place"] = (left, bottom, right - left, top - bottom)
            painting.canvas.bind()
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

    def _refresh(self, table: Table, resting: View) -> None:
        if table != self._table:
            self._table = table
            self._drop(0)
            whole = View.whole(table, _ROUGH_SIZE)
            rough = replace(whole, scale=whole.scale / _ROUGH_MARGIN)
            self._paintings.append(_Painting.of(rough, _paint(table, rough)))
        if self._arrived:
            painted, view, pixels = self._arrived
            self._arrived, self._painting = None, False
            if painted == table:
                self._drop(1)
                self._paintings.append(_Painting.of(view, pixels))
        if not self._painting and self._paintings[-1].view != resting:
            self._painting = True
            self._painter.submit(lambda: (table, resting, _paint(table, resting)), self._arrive)

    def _arrive(self, painted: tuple[Table, View, Pixels]) -> None:
        self._arrived = painted

    def _drop(self, keep: int) -> None:
        while len(self._paintings) > keep:
            self._paintings.pop().canvas.delete()
