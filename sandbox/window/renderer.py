"""Putting a frame on the screen with OpenGL: the ground, then each layer from one texture atlas.

The table and the panel are kept on canvases, where only what has changed is drawn again.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from sandbox.art.coins import coin_maps
from sandbox.art.light import light_map
from sandbox.art.palette import NIGHT, PANEL, Colour
from sandbox.art.tables import as_seen, backdrop
from sandbox.art.view import Size, View
from sandbox.model.table import Table
from sandbox.presenters.jobs import Worker
from sandbox.window import shaders
from sandbox.window.damage import Bounds, Quads, damage, reaching
from sandbox.window.layer import (
    COIN_SIZES,
    QUAD_FLOATS,
    CoinSprite,
    Frame,
    Ground,
    Layer,
    Primitive,
    Source,
    Sprite,
)
from sandbox.window.pyglet_workarounds import vertex_array_without_data

Pixels = NDArray[np.uint8]


def largest_side() -> int:
    side = gl.GLint()
    gl.glGetIntegerv(gl.GL_MAX_TEXTURE_SIZE, ctypes.byref(side))
    return int(side.value)


def clear(colour: Colour) -> None:
    red, green, blue = colour
    gl.glClearColor(red / 255, green / 255, blue / 255, 1)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT)


class Canvas:
    """It is laid out as a window is in memory, in BGRA and from the top row down.

    Software OpenGL then copies it to the screen as bytes, in a tenth of the time.
    """

    def __init__(self, size: Size) -> None:
        self.size = size
        self._texture, self._buffer = gl.GLuint(), gl.GLuint()
        gl.glGenTextures(1, ctypes.byref(self._texture))
        self.bind()
        for setting, value in (
            (gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR),
            (gl.GL_TEXTURE_MAG_FILTER, gl.GL_LINEAR),
            (gl.GL_TEXTURE_WRAP_S, gl.GL_CLAMP_TO_EDGE),
            (gl.GL_TEXTURE_WRAP_T, gl.GL_CLAMP_TO_EDGE),
        ):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, value)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA, *size, 0, gl.GL_BGRA, gl.GL_UNSIGNED_BYTE, None
        )
        gl.glGenFramebuffers(1, ctypes.byref(self._buffer))
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._buffer)
        gl.glFramebufferTexture2D(
            gl.GL_READ_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, self._texture, 0
        )
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)

    def bind(self) -> None:
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._texture)

    def paste(self, pixels: Pixels, x: int = 0, y: int = 0) -> None:
        pixels = np.ascontiguousarray(pixels)
        height, width = pixels.shape[:2]
        self.bind()
        layout = gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, x, y, width, height, *layout, pixels.ctypes.data)

    def draw_into(self) -> None:
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._buffer)
        gl.glViewport(0, 0, *self.size)

    def copy_to(self, left: int, top: int, bottom: int) -> None:
        """Pixel for pixel, into what is being drawn on, where its first row is to be at `top`."""
        width, height = self.size
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._buffer)
        source, target = (0, 0, width, height), (left, top, left + width, bottom)
        gl.glBlitFramebuffer(*source, *target, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)

    def delete(self) -> None:
        gl.glDeleteFramebuffers(1, ctypes.byref(self._buffer))
        gl.glDeleteTextures(1, ctypes.byref(self._texture))


Region = tuple[float, float, float, float]
_NOWHERE: Region = (0, 0, 0, 0)
_SIDE = 4096
_QUICK_COIN = 48  # pixels: small enough to make in the middle of a frame
_SHELF_STEP = 16  # pixels: pictures of nearly one height share a shelf


class _FullError(Exception):
    pass


def _bordered(pixels: Pixels) -> Pixels:
    """With its edge repeated all round, so that filtering never reads a neighbour."""
    return np.pad(pixels, ((1, 1), (1, 1), (0, 0)), "edge")


def _coin_pixels(coin: CoinSprite) -> Pixels:
    maps = coin_maps(coin.look, coin.pixels)
    return np.hstack([_bordered(maps.colour), _bordered(maps.relief)])


class Atlas:
    """Large coins are made by `painter`; until one arrives, another size stands in for it."""

    def __init__(self, painter: Worker) -> None:
        self._side = min(_SIDE, largest_side())
        self.canvas = Canvas((self._side, self._side))
        self._painter = painter
        self._ordered: set[CoinSprite] = set()
        self._arrived: dict[CoinSprite, Pixels] = {}
        self.arrivals = self.emptyings = 0
        self._empty()

    def _empty(self) -> None:
        self._regions: dict[Source, Region] = {None: _NOWHERE}
        self._shelves: dict[int, tuple[int, int]] = {}
        self._top = 0
        self.emptyings += 1
        self.light = self._store(_bordered(light_map()))

    def regions(self, sources: list[Source]) -> list[Region]:
        """Where each source is. A full atlas starts again with only these."""
        try:
            return [self._regions.get(source) or self._add(source) for source in sources]
        except _FullError:
            self._empty()
        try:
            for source in sources:
                self._regions.get(source) or self._add(source, sharp=False)
        except _FullError:
            pass  # more than a whole atlas in one layer: the rest goes undrawn
        return [self._regions.get(source) or self._stand_in(source) for source in sources]

    def _add(self, source: Source, *, sharp: bool = True) -> Region:
        if isinstance(source, Sprite):
            image = source.make(*source.arguments).convert("RGBA").convert("RGBa")
            self._regions[source] = self._store(_bordered(np.asarray(image)))
        elif source is not None and source.pixels <= _QUICK_COIN:
            self._store_coin(source, _coin_pixels(source))
        elif source in self._arrived and source is not None and sharp:
            self._ordered.remove(source)
            self._store_coin(source, self._arrived.pop(source))
        elif source is not None:
            if source not in self._ordered:
                self._ordered.add(source)
                self._painter.submit(partial(_coin_pixels, source), partial(self._arrive, source))
            if self._stand_in(source) is _NOWHERE:
                self._add(source._replace(pixels=_QUICK_COIN))
            return self._stand_in(source)
        return self._regions[source]

    def _arrive(self, coin: CoinSprite, pixels: Pixels) -> None:
        self._arrived[coin] = pixels
        self.arrivals += 1

    def _stand_in(self, source: Source) -> Region:
        if isinstance(source, CoinSprite):
            for size in sorted(COIN_SIZES, key=lambda size: abs(size - source.pixels)):
                if region := self._regions.get(source._replace(pixels=size)):
                    return region
        return _NOWHERE

    def _store_coin(self, coin: CoinSprite, pixels: Pixels) -> None:
        left, top, _, height = self._store(pixels)
        self._regions[coin] = left, top, height, height

    def _store(self, bordered: Pixels) -> Region:
        height, width = bordered.shape[:2]
        shelf = -(-height // _SHELF_STEP) * _SHELF_STEP
        x, y = self._shelves.get(shelf, (self._side, 0))
        if x + width > self._side:
            if self._top + shelf > self._side or width > self._side:
                raise _FullError
            x, y = 0, self._top
            self._top += shelf
        self._shelves[shelf] = x + width, y
        self.canvas.paste(bordered, x, y)
        side = self._side
        return (x + 1) / side, (y + 1) / side, (width - 2) / side, (height - 2) / side


_ROUGH_SIZE = (320, 320)  # pixels: quick enough to paint in the middle of a frame
_ROUGH_MARGIN = 1.3


def _rough_view(table: Table) -> View:
    whole = View.whole(table, _ROUGH_SIZE)
    return replace(whole, scale=whole.scale / _ROUGH_MARGIN)


def _painted(table: Table, view: View) -> tuple[View, Pixels]:
    return view, np.asarray(backdrop(table, view).convert("RGBA"))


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
        self._no_quads = vertex_array_without_data()
        self._given: Table | None = None
        self._table: Table | None = None  # what shows of the given one
        self._painted: Table | None = None
        self._paintings: list[_Painting] = []
        self._painting = False
        self._arrived: tuple[Table, list[tuple[View, Pixels]]] | None = None

    def prepare(self, ground: Ground) -> object:
        """Take in new paintings and order more. The answer changes whenever the picture does."""
        if ground.table is not self._given:
            self._given = ground.table
            self._show(replace(as_seen(ground.table), obstacles=()))  # those are sprites
        self._refresh(ground.resting)
        return ground.view, *self._paintings

    def draw(self, view: View) -> None:
        """Onto a canvas."""
        width, height = view.size
        if self._paintings[-1].view == view:
            self._paintings[-1].canvas.copy_to(0, 0, height)
            return
        clear(NIGHT)
        gl.glBindVertexArray(self._no_quads)
        self._program.use()
        self._program["area"] = (0, height, width, -height)
        for painting in self._paintings:
            left, top = view.to_pixels(painting.view.to_table((0, 0)))
            right, bottom = view.to_pixels(painting.view.to_table(painting.view.size))
            self._program["place"] = (left, top, right - left, bottom - top)
            painting.canvas.bind()
            gl.glDrawArrays(gl.GL_TRIANGLE_STRIP, 0, 4)

    def _show(self, table: Table) -> None:
        """When only patches change, the old picture stays up in place of a blurred one."""
        before, self._table = self._table, table
        if before is None or replace(before, patches=table.patches) != table:
            self._drop(0)
            self._painted = table
            self._paintings.append(_Painting.of(*_painted(table, _rough_view(table))))

    def _refresh(self, resting: View) -> None:
        table = self._table
        assert table is not None
        if self._arrived:
            painted, pictures = self._arrived
            self._arrived, self._painting = None, False
            if painted == table:
                self._drop(2 - len(pictures))
                self._painted = table
                self._paintings += [_Painting.of(*each) for each in pictures]
        stale = self._painted != table
        if not self._painting and (stale or self._paintings[-1].view != resting):
            self._painting = True
            views = [_rough_view(table), resting] if stale else [resting]
            self._painter.submit(
                lambda: (table, [_painted(table, view) for view in views]), self._arrive
            )

    def _arrive(self, painted: tuple[Table, list[tuple[View, Pixels]]]) -> None:
        self._arrived = painted

    def _drop(self, keep: int) -> None:
        while len(self._paintings) > keep:
            self._paintings.pop().canvas.delete()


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


@dataclass
class _Pane:
    """A layer as it was last drawn, over its backdrop."""

    canvas: Canvas | None = None
    backdrop: object = None
    layer: object = None
    quads: Quads | None = None

    def sized(self, size: Size) -> Canvas:
        if self.canvas is None or self.canvas.size != size:
            if self.canvas:
                self.canvas.delete()
            self.canvas, self.layer, self.quads = Canvas(size), None, None
        return self.canvas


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
        self._table, self._panel = _Pane(), _Pane()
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
        (width, height), view = size, frame.ground.view
        left, ground = view.size[0], self._ground.prepare(frame.ground)
        table_area, panel_area = (0, 0, left, height), (left, 0, max(left + 1, width), height)
        draw_ground = partial(self._ground.draw, view)
        table = self._drawn(self._table, frame.table, table_area, ground, draw_ground)
        panel = self._drawn(self._panel, frame.panel, panel_area, left, partial(clear, PANEL))
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glViewport(0, 0, width, height)
        table.copy_to(0, height, 0)
        panel.copy_to(left, height, 0)
        self._draw_quads(self._quads_of(frame.over), (0, 0, width, height))

    def _drawn(
        self,
        pane: _Pane,
        layer: Layer,
        area: Bounds,
        backdrop: object,
        draw_backdrop: Callable[[], object],
    ) -> Canvas:
        """Bring a pane up to date. `backdrop` stands for what `draw_backdrop` draws."""
        left, top, right, bottom = area
        canvas, atlas = pane.sized((right - left, bottom - top)), self._atlas
        shows = layer.numbers, layer.sources, atlas.arrivals
        if shows == pane.layer and (backdrop, atlas.emptyings) == pane.backdrop:
            return canvas
        quads = self._quads_of(layer)
        backdrop = backdrop, atlas.emptyings  # after which a region may hold another picture
        kept = pane.quads if backdrop == pane.backdrop else None
        pane.backdrop, pane.layer, pane.quads = backdrop, shows, quads
        if part := area if kept is None else damage(kept, quads, area):
            canvas.draw_into()
            gl.glEnable(gl.GL_SCISSOR_TEST)
            gl.glScissor(part[0] - left, part[1] - top, part[2] - part[0], part[3] - part[1])
            draw_backdrop()
            self._draw_quads(reaching(quads, part), (left, bottom, right - left, top - bottom))
            gl.glDisable(gl.GL_SCISSOR_TEST)
        return canvas

    def _quads_of(self, layer: Layer) -> Quads:
        quads = np.empty((len(layer.sources), 4 * _ATTRIBUTES), np.float32)
        if layer.sources:
            quads[:, :QUAD_FLOATS] = np.reshape(layer.numbers, (-1, QUAD_FLOATS))
            quads[:, QUAD_FLOATS:] = self._atlas.regions(layer.sources)
        return quads

    def _draw_quads(self, quads: Quads, area: tuple[int, int, int, int]) -> None:
        if not len(quads):
            return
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
