"""Marks must stand out 3 to 1, which is what WCAG 2 asks of graphics, on every surface."""

import math

import numpy as np
import pytest

from sandbox.art.palette import PLAYERS
from sandbox.art.picture import picture
from sandbox.art.view import View
from sandbox.model.move import Verdict
from sandbox.model.record import Turn
from sandbox.model.scene import Scene
from sandbox.model.table import Table, preset_surfaces
from sandbox.presenters.marks import destination, turn_marks
from sandbox.window.marker import Marker
from support.coins import heads, position_of, tails
from support.driver import Driver

LEAST = 3.0


def luminance(image):
    srgb = np.asarray(image.convert("RGB")) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return linear @ (0.2126, 0.7152, 0.0722)


def standing_out(marked, bare):
    """The pixels that a mark has changed by the least contrast or more."""
    first, second = luminance(marked) + 0.05, luminance(bare) + 0.05
    return np.maximum(first / second, second / first) >= LEAST


@pytest.fixture(scope="module")
def smallest(display):
    with Driver((900, 600)) as driver:
        yield driver


@pytest.mark.parametrize("surface", preset_surfaces().values(), ids=preset_surfaces())
def test_every_dot_of_every_player_and_a_short_hint_stand_out(smallest, surface, monkeypatch):
    window, mover = smallest, heads("a", 100, 0, -40)
    window.app.go.play(Scene((mover, tails("b", 500, 0, 50)), Table(surface=surface)))
    window.settle()
    bare, screen, scale = window.screenshot(), window.screen, window.app.layout.scale
    position, dots, usual = screen.view.position, [], screen.draw_table

    def draw(marker: Marker, form):
        for seat in range(len(PLAYERS)):
            trail = (0, -40, 8 * seat - 15), (1, 40, 8 * seat - 15)
            marker.draw(turn_marks(Turn(seat, (), Verdict(position), position, 1, trail)))
            (x, y), (end, _) = (marker.at(point[1:]) for point in trail)
            dots.extend((each, y) for each in np.arange(x + 15, end - 1, 15))
        usual(marker, form)
        marker.draw(destination((mover.centre, (2, -40)), mover.radius))

    monkeypatch.setattr(screen, "draw_table", draw)
    clear = standing_out(window.screenshot(), bare)
    rows, columns = np.nonzero(clear)
    across, down = (columns + 0.5) / scale, (rows + 0.5) / scale
    assert len(dots) > 60
    assert min((np.hypot(across - x, down - y) < 6).sum() for x, y in dots) >= 9

    x, y = window.on_table((2, -40))
    distance, radius = np.hypot(across - x, down - y), mover.radius * screen.view.camera.scale
    bearings = np.arctan2(down - y, across - x)[abs(distance - radius) < 3]
    assert len(set((bearings * 12 / math.tau) // 1 % 12)) == 12, "the ring shows all the way round"
    assert (distance < 27).sum() >= 30, "and so does the arrow"


@pytest.mark.parametrize("surface", preset_surfaces().values(), ids=preset_surfaces())
def test_the_dots_in_a_picture_stand_out(surface):
    position, view = position_of(table=Table(surface=surface)), View((0, 0), 4, (240, 40))
    marked, bare = (picture(position, view=view, trail=each) for each in ([(-25, 0), (25, 0)], ()))
    clear = standing_out(marked, bare)
    assert min(clear[:, left : left + 20].sum() for left in range(20, 220, 20)) >= 4
