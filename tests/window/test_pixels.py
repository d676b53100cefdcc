"""What the real window shows."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from sandbox.art.palette import MINT, RED
from sandbox.art.picture import picture
from sandbox.files.scenes import load_scene
from sandbox.model.scene import Scene
from sandbox.rules.paths import find_path
from sandbox.window.layer import Sprite
from sandbox.window.layout import Rect
from support.coins import heads, tails


def patch(window, image, place, radius):
    x, y = (value * window.app.layout.scale for value in window.on_table(place))
    half = radius * window.screen.view.camera.scale * window.app.layout.scale
    return np.asarray(image.crop((x - half, y - half, x + half, y + half)), float)


def count(pixels, colour, within=12):
    return int((np.abs(np.asarray(pixels, int) - colour).max(axis=-1) <= within).sum())


def test_the_window_and_a_png_show_the_same_turned_coins(window):
    coins = tuple(
        replace(coin, angle=angle)
        for coin, angle in ((heads("a", 500, -30, 0), 1.0), (tails("b", 50, 30, 0), -2.5))
    )
    window.app.go.play(Scene(coins))
    window.key("a")  # a picture has no dots on the coins that can move
    shown = window.screenshot()
    view = window.app.frame().ground.view
    drawn = picture(window.screen.view.position, view.size, view=view)
    for coin in coins:
        here, there = (patch(window, image, coin.centre, 18) for image in (shown, drawn))
        assert np.abs(here - there).mean() < 4


def test_heads_is_darker_than_tails_in_greyscale(window):
    window.app.go.play(load_scene(), seed=1)
    window.settle()
    grey = window.screenshot().convert("L")
    light = {"heads": [], "tails": []}
    for coin in window.screen.view.position.coins:
        light[coin.face].append(patch(window, grey, coin.centre, 0.7 * coin.radius).mean())
    assert max(light["heads"]) < min(light["tails"])


def test_landing_arcs_show_round_legal_targets_only_and_can_be_switched_off(window):
    coins = (heads("a", 10, -60, 0), tails("b", 100, 0, 0), heads("c", 100, 60, 0))
    window.app.go.play(Scene(coins))
    window.drag_on_table([(-60, 0), (-60, 20)], let_go=False)
    image = window.screenshot()
    assert count(patch(window, image, (0, 0), 16), MINT) > 400
    assert count(patch(window, image, (60, 0), 16), MINT) == 0
    window.key("a", settle=False)
    assert count(window.screenshot(), MINT) == 0


def test_a_foul_rings_the_coins_that_it_concerns(window):
    coins = (heads("a", 10, -60, 0), heads("b", 100, 0, 0), tails("c", 100, 60, 0))
    window.app.go.play(Scene(coins))
    window.drag_on_table([(-60, 0), (-22, 0)])
    window.move((0, 0))
    image = window.screenshot()
    ringed = [count(patch(window, image, coin.centre, 16), RED) > 200 for coin in coins]
    assert ringed == [True, True, False]


def test_only_the_pinned_coin_wears_a_pin(window):
    window.app.go.lesson_or_puzzle("lessons/pinned")
    image = window.screenshot()
    for coin in window.screen.view.position.coins:
        corner = coin.x - 0.68 * coin.radius, coin.y + 0.68 * coin.radius
        red, green, _ = patch(window, image, corner, 2).transpose(2, 0, 1)
        assert (((red > 170) & (green < 90)).mean() > 0.2) == (coin.id == "a")


@pytest.mark.parametrize("size", [(900, 600), (1900, 620), (920, 1060)])
def test_a_coin_stays_round_at_any_window_size(window, size):
    window.app.go.play(Scene((tails("a", 1, 0, 0),)))
    window.resize(*size)
    window.settle()
    pixels = patch(window, window.screenshot(), (0, 0), 16)
    rows, columns = np.nonzero(pixels[..., 2] > 130)  # aluminium is far bluer than wood
    across = 20 * window.screen.view.camera.scale * window.app.layout.scale
    assert np.ptp(rows) == pytest.approx(across, rel=0.05)
    assert np.ptp(columns) == pytest.approx(np.ptp(rows), abs=3)


def test_the_window_looks_the_same_after_its_atlas_has_overflowed(window):
    before = window.screenshot()
    for shade in range(math.ceil(4096 / 900) ** 2):
        frame = window.app.frame()
        frame.over.picture(Rect(0, 0, 9, 9), Sprite(Image.new, ("L", (900, 900), shade)))
        window.game_window._renderer.draw(frame, window.app.layout.size)
    assert window.screenshot() == before


def test_an_idle_window_neither_draws_nor_ticks(window):
    window.app.go.play(load_scene(), seed=1)
    window.settle()
    window.screenshot()
    window.frames()
    assert not window.app.changed
    assert not window.app.working


def test_drawing_only_what_has_changed_gives_the_picture_of_drawing_it_all(window):
    def look():
        pictures.append(window.screenshot())
        frame = window.app.frame()
        for layer in (frame.table, frame.panel):
            layer.box(window.app.layout.area, RED)  # so that all of it changes
        window.game_window._renderer.draw(frame, window.app.layout.size)
        assert window.screenshot() == pictures[-1]

    pictures = []
    window.app.go.play(load_scene(), seed=3)
    window.settle()
    look()
    path = find_path(window.screen.view.position, window.screen.source.game.moves[0])
    window.move(window.on_table(path[0]))
    look()
    window.press(window.on_table(path[0]))
    for place in path[1:]:
        window.move(window.on_table(place))
        for _ in range(3):
            window.frames(10)
            look()
    window.release(window.on_table(path[-1]))
    window.settle()
    look()
    window.key("u")
    window.screen.view.camera.zoom(2)
    window.frames(2)
    look()
    assert len({each.tobytes() for each in pictures}) > 5


def test_no_shape_leaves_a_trace_when_it_goes(window):
    window.app.go.play(load_scene(), seed=3)
    window.settle()
    before, rng = window.screenshot(), random.Random(1)
    for _ in range(10):
        frame = window.app.frame()
        rect = Rect(rng.uniform(-50, 750), rng.uniform(-50, 700), rng.uniform(1, 200), 30)
        frame.table.box(rect, RED, blur=rng.choice([0, 25]), angle=rng.uniform(0, math.tau))
        frame.panel.ring((930, rect.y), rect.width, 9, RED, blur=rng.choice([0, 25]))
        window.game_window._renderer.draw(frame, window.app.layout.size)
        assert window.screenshot() == before
