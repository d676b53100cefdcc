"""A texture that can be filled from an array, drawn into, and copied to the screen."""

import ctypes

import numpy as np
from numpy.typing import NDArray
from pyglet import gl

from sandbox.art.palette import Colour
from sandbox.art.view import Size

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
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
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

    def copy_to_screen(self, left: int) -> None:
        """Pixel for pixel, which is much cheaper than drawing it on software OpenGL."""
        width, height = self.size
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, self._buffer)
        source, target = (0, 0, width, height), (left, 0, left + width, height)
        gl.glBlitFramebuffer(*source, *target, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, 0)

    def delete(self) -> None:
        gl.glDeleteFramebuffers(1, ctypes.byref(self._buffer))
        gl.glDeleteTextures(1, ctypes.byref(self._texture))
