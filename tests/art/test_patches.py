import math
from dataclasses import replace

import numpy as np
import pytest

from sandbox.art import patches, sound
from sandbox.art.level import bubble_of, level_image
from sandbox.art.patches import PATCH_MATERIALS
from sandbox.art.picture import picture
from sandbox.art.tables import as_seen, backdrop, swatch
from sandbox.art.view import View
from sandbox.model.position import Position
from sandbox.model.table import Patch, Table, patch_surfaces

VIEW = View((0, 0), 1.5, (330, 300))  # more than one tile


def changed(table):
    bare, laid = (np.asarray(backdrop(each, VIEW), int) for each in (Table(), table))
    return abs(laid - bare).max(axis=2) > 14


def test_every_shipped_patch_has_a_look_and_a_sound_of_its_own_and_is_an_estimate():
    assert set(PATCH_MATERIALS) == set(patch_surfaces())
    looks = [*PATCH_MATERIALS, "wood"]
    assert len({sound.slide_loop(look).tobytes() for look in looks}) == len(looks)
    assert len({swatch(look, (60, 40)).tobytes() for look in looks}) == len(looks)
    assert {each.standing for each in patch_surfaces().values()} == {"estimate"}


@pytest.mark.parametrize("name", [*PATCH_MATERIALS, "ice"])
def test_a_patch_is_drawn_where_the_physics_has_it(name):
    patch = replace(Patch.usual(name, 20, -10), angle=30)
    rows, columns = np.indices((300, 330))
    covered = np.array(
        [
            patch.covers(VIEW.to_table((x + 0.5, y + 0.5)))
            for y, x in zip(rows.flat, columns.flat, strict=True)
        ]
    ).reshape(rows.shape)
    drawn = changed(Table(patches=(patch,)))
    assert drawn[covered].mean() > 0.8
    assert drawn[~covered].sum() < 0.12 * covered.sum()  # its shadow, drops and stray grains


@pytest.mark.parametrize("name", [*PATCH_MATERIALS, "ice"])
def test_painting_only_near_a_patch_cuts_nothing_off(name, monkeypatch):
    table = Table(patches=(replace(Patch.usual(name, 50, -45), angle=35),))
    near = np.asarray(backdrop(table, VIEW), int)
    monkeypatch.setattr(patches, "_within", lambda *_: slice(None))
    assert abs(near - np.asarray(backdrop(table, VIEW))).max() <= 1


def test_a_later_patch_lies_on_top():
    napkin, mat = Patch.usual("napkin", 0, 0), Patch.usual("beer-mat", 0, 0)
    middle = (140, 125, 190, 175)
    both, alone = (backdrop(Table(patches=each), VIEW) for each in ((napkin, mat), (mat,)))
    difference = np.asarray(both.crop(middle), int) - np.asarray(alone.crop(middle))
    assert abs(difference).max() <= 1


def test_figures_and_the_slope_need_no_new_picture():
    patch = Patch.usual("napkin", 0, 0)
    tuned = replace(patch, surface=patch.surface.with_friction(0.1), restitution=0.1)
    assert as_seen(Table(patches=(tuned,), slope=3)) == as_seen(Table(patches=(patch,)))
    assert as_seen(Table(patches=(replace(patch, x=1),))) != as_seen(Table(patches=(patch,)))


@pytest.mark.parametrize("downhill", [0, 90, 215])
def test_the_bubble_floats_uphill(downhill):
    table = Table(slope=4, slope_direction=downhill)
    blue = np.asarray(level_image(100, bubble_of(table)))[..., 2]
    rows, columns = np.nonzero(blue > 185)  # only the bubble is pale
    uphill = math.degrees(math.atan2(50 - rows.mean(), columns.mean() - 50))
    assert abs(math.remainder(uphill - downhill - 180, 360)) < 6


def test_only_a_sloping_table_shows_the_level():
    level, sloping = (
        picture(Position(Table(slope=slope), ()), view=VIEW).crop((0, 0, 50, 50))
        for slope in (0, 2)
    )
    assert level == backdrop(Table(), VIEW).crop((0, 0, 50, 50))
    assert sloping != level
