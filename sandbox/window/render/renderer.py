"""Drawing a frame: the ground, then each layer as runs of instanced quads."""

import ctypes

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from sandbox.art.palette import PANEL
from sandbox.art.view import Size
from sandbox.presenters.jobs import Worker
from sandbox.window.draw.layer import QUAD_FLOATS, Frame, Layer, Primitive
from sandbox.window.pyglet_workarounds import vertex_array_without_data
from sandbox.window.render import shaders
from sandbox.window.render.atlas import Atlas
from sandbox.window.render.canvas import Canvas, clear
from sandbox.window.render.ground import GroundRenderer

_ATTRIBUTES = 5  # of four floats each: a layer's four, and the atlas region
_ATTRIBUTE_BYTES = 16
_QUAD_BYTES = _ATTRIBUTES * _ATTRIBUTE_BYTES
_SHAPE_COLUMN = 4
# A program for each shape: software OpenGL would run every branch of a single one.
_FRAGMENTS = {
    Primitive.BOX: shaders.BOX_FRAGMENT,
    Primitive.ARC: shaders.ARC_FRAGMENT,
    Primitive.PICTURE: shaders.PICTURE_FRAGMENT,
    Primitive.COIN: shaders.COIN_FRAGMENT,
}


class Renderer:
    """Make it and use it with the window's context current."""

    def __init__(self, painter: Worker) -> None:
        vertex = Shader(shaders.QUAD_VERTEX, "vertex")
        self._programs = {
            shape: ShaderProgram(vertex, Shader(source, "fragment"))
            for shape, source in _FRAGMENTS.items()
        }
        self._atlas = Atlas(painter)
        self._ground = GroundRenderer(painter)
        self._panel: Canvas | None = None
        self._panel_shows: object = None
        self._no_quads = vertex_array_without_data()
        self._quads, self._buffer = gl.GLuint(), gl.GLuint()
        gl.glGenVertexArrays(1, ctypes.byref(self._quads))
        gl.glGenBuffers(1, ctypes.byref(self._buffer))
        gl.glBindVertexArray(self._quads)
        for attribute in range(_ATTRIBUTES):
            gl.glEnableVertexAttribArray(attribute)
            gl.glVertexAttribDivisor(attribute, 1)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)

    def draw(self, frame: Frame, size: Size) -> None:
        assert frame.ground is not None
        width, height = size
        left = frame.ground.view.size[0]
        panel = self._drawn_panel(frame.panel, left, size)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glViewport(0, 0, left, height)
        gl.glBindVertexArray(self._no_quads)
        self._ground.draw(frame.ground)
        panel.copy_to_screen(left)
        self._draw_layer(frame.table, (0, 0, left, height))
        gl.glViewport(0, 0, width, height)
        self._draw_layer(frame.over, (0, 0, width, height))

    def _drawn_panel(self, layer: Layer, left: int, size: Size) -> Canvas:
        """The panel is drawn again only when something on it has changed."""
        panel_size = max(1, size[0] - left), size[1]
        if self._panel is None or self._panel.size != panel_size:
            if self._panel:
                self._panel.delete()
            self._panel, self._panel_shows = Canvas(panel_size), None
        shows = layer.numbers, layer.sources, self._atlas.arrivals
        if shows != self._panel_shows:
            self._panel_shows = shows
            self._panel.draw_into()
            clear(PANEL)
            self._draw_layer(layer, (left, 0, *panel_size))
        return self._panel

    def _draw_layer(self, layer: Layer, area: tuple[int, int, int, int]) -> None:
        if not layer.sources:
            return
        quads = np.empty((len(layer.sources), 4 * _ATTRIBUTES), np.float32)
        quads[:, :QUAD_FLOATS] = np.reshape(layer.numbers, (-1, QUAD_FLOATS))
        quads[:, QUAD_FLOATS:] = self._atlas.regions(layer.sources)
        self._atlas.canvas.bind()
        gl.glBindVertexArray(self._quads)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, quads.nbytes, quads.ctypes.data, gl.GL_STREAM_DRAW)
        shapes = quads[:, _SHAPE_COLUMN].astype(int)
        for shape in set(shapes.tolist()):
            self._programs[shape]["area"] = area
        self._programs[Primitive.COIN]["light"] = self._atlas.light
        gl.glEnable(gl.GL_BLEND)
        ends = [*(np.flatnonzero(np.diff(shapes)) + 1).tolist(), len(shapes)]
        for start, end in zip([0, *ends], ends, strict=False):
            self._programs[shapes[start]].use()
            # OpenGL 3.3 cannot start at an instance, so the attributes start there instead.
            for attribute in range(_ATTRIBUTES):
                offset = start * _QUAD_BYTES + attribute * _ATTRIBUTE_BYTES
                gl.glVertexAttribPointer(attribute, 4, gl.GL_FLOAT, False, _QUAD_BYTES, offset)
            gl.glDrawArraysInstanced(gl.GL_TRIANGLE_STRIP, 0, 4, end - start)
        gl.glDisable(gl.GL_BLEND)
