"""Patches and the slope, in scenes and records."""

import math
from dataclasses import replace
from pathlib import Path

import pytest

from sandbox import (
    InputError,
    Patch,
    Surface,
    Table,
    load_record,
    load_scene,
    save_record,
    save_scene,
)
from sandbox.files.scenes import scene_from_data
from support.coins import scattered

FORMATS = Path(__file__).parents[1] / "formats"
MAT = {"surface": "cloth", "x": 50, "y": 0, "width": 100, "height": 40}
SPOT = {"surface": "ice", "x": 50, "y": 0, "diameter": 30}
TABLE = Table(
    slope=1.5,
    slope_direction=-30,
    patches=[
        Patch("cloth", 10, 20, 120, 80, angle=33.3, restitution=0.4),
        Patch(Surface("oil", 0.05, 0.06, look="glass"), -5, 0, diameter=70, inner_diameter=50),
        Patch(Surface.named()["paper"].with_friction(0.5), 0, 0, diameter=9, contact="disc"),
    ],
)


def table_of(referee="off", **keys):
    data = {"rules": {"referee": referee}, "scatter": {"count": 2}, **keys}
    return scene_from_data(data, "scene").table


@pytest.mark.parametrize("name", ["saved.toml", "saved.json"])
def test_a_scene_comes_back_whole(tmp_path, name):
    save_scene(scattered(table=TABLE), tmp_path / name)
    assert load_scene(tmp_path / name).table == TABLE


def test_a_record_comes_back_whole_when_its_table_changes(tmp_path):
    record = load_record(FORMATS / "record-2-obstacles.json")
    opening = replace(record.opening, table=TABLE)
    for each in (
        replace(record, opening=opening),
        replace(record, scene=record.scene.showing(opening), opening=opening),
    ):
        save_record(each, tmp_path / "game.json")
        assert load_record(tmp_path / "game.json") == each


def test_later_patches_lie_on_top_and_a_ring_shows_what_is_under_its_hole():
    table = table_of(patches=[MAT | {"angle": 90}, SPOT | {"inner_diameter": "1 cm"}])
    places = {(50, 0): "cloth", (60, 0): "ice", (50, 45): "cloth", (75, 0): "wood"}
    assert {place: table.surface_at(place).name for place in places} == places


def test_a_patch_changes_the_friction_and_only_those_figures_of_the_coins_that_it_names():
    own = {"restitution": 0.5, "contact": "disc"}
    under = table_of(table=own, patches=[MAT | {"friction": 0.7, "coin_friction": 0}])
    found = under.surface_at((50, 0))
    assert (found.friction, found.static_friction) == (0.7, pytest.approx(0.88))
    assert (found.restitution, found.contact, found.coin_friction) == (0.5, "disc", 0)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"patches": [MAT | {"surface": "clth"}]}, 'patch 1: .*"clth".*cloth'),
        ({"patches": [MAT, {"x": 0, "y": 0, "width": 5}]}, "patch 2: it needs a width and a h"),
        ({"patches": [MAT | SPOT]}, "patch 1: .* not both"),
        ({"patches": [MAT | {"inner_diameter": 3}]}, "patch 1: inner_diameter makes a ring"),
        ({"patches": [SPOT | {"inner_diameter": 30}]}, r"must be less than diameter \(30\)"),
        ({"patches": [SPOT | {"diameter": 0}]}, "patch 1: diameter must be from 1 to"),
        ({"patches": [SPOT | {"friction": -1}]}, "patch 1: friction must be from 0 to 5"),
        ({"patches": [SPOT | {"static_friction": 0}]}, "patch 1: static_friction .* at least"),
        ({"patches": [SPOT | {"y": 151}]}, r"patch 1 \(ice\) is off the table.*±150"),
        ({"patches": SPOT}, r"start each one with \[\[patches\]\]"),
        ({"patches": [SPOT] * 51}, "51 patches are too many"),
        ({"slope": 3}, r"It belongs in \[table\]"),
        ({"table": {"slope": -1}}, "table: slope must be from 0 to 80"),
        ({"table": {"slope_direction": 400}}, "table: slope_direction must be from -360 to 360"),
    ],
)
def test_a_wrong_patch_or_slope_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        table_of(**keys)


def test_a_game_refuses_a_slope_on_which_a_coin_could_not_rest():
    steepest = math.degrees(math.atan(0.3))
    assert table_of("cafe", table={"slope": steepest - 0.01})
    assert table_of("off", table={"slope": 45})
    with pytest.raises(InputError, match=r"own surface \(wood\), at \(0, 0\).*up to 16.69°"):
        table_of("cafe", table={"slope": steepest + 0.01})
    with pytest.raises(InputError, match=r"patch 2 \(ice\), at \(64, 0\)"):
        table_of("cafe", table={"slope": 5}, patches=[MAT, SPOT | {"inner_diameter": 28}])


def test_a_slippery_surface_that_is_covered_does_not_count():
    assert table_of("cafe", table={"slope": 5}, patches=[SPOT, MAT])
    cloth = MAT | {"x": 0, "width": 400, "height": 300}
    assert table_of("cafe", table={"slope": 5, "surface": "ice"}, patches=[cloth])
