"""Obstacles and the rim, in scenes, records and scatters."""

from dataclasses import replace
from pathlib import Path

import pytest

from sandbox import InputError, Obstacle, Table, load_record, load_scene, save_record, save_scene
from sandbox.files.scenes import data_from_scene, scene_from_data
from support.coins import scattered

FORMATS = Path(__file__).parents[1] / "formats"
CUP = {"kind": "cup", "x": 100, "y": 0}
COIN = {"id": "a", "value": 10, "x": 0, "y": 0}


@pytest.mark.parametrize("name", ["saved.toml", "saved.json"])
def test_a_scene_comes_back_whole(tmp_path, name):
    scene = load_scene(FORMATS / "scene-2-obstacles.toml")
    save_scene(scene, tmp_path / name)
    assert load_scene(tmp_path / name) == scene


def test_a_record_comes_back_whole_whichever_of_its_tables_has_obstacles(tmp_path):
    record = load_record(FORMATS / "record-2-obstacles.json")
    opening = replace(record.opening, table=Table())
    for each in (record, replace(record, scene=record.scene.showing(opening), opening=opening)):
        save_record(each, tmp_path / "game.json")
        assert load_record(tmp_path / "game.json") == each


@pytest.mark.parametrize(
    "table",
    [
        Table(),
        Table(edge="rim"),
        Table(edge_restitution=0.1),
        Table(obstacles=[Obstacle.usual("peg", 0, 0)]),
    ],
)
def test_a_table_comes_back_from_a_scene(table):
    data = data_from_scene(scattered(table=table))
    assert scene_from_data(data, "scene").table == table


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"obstacles": [CUP | {"kind": "mug"}]}, "obstacle 1: kind must be one of cup, saucer"),
        ({"obstacles": [CUP, {"kind": "peg", "x": 0}]}, 'obstacle 2: the key "y" is missing'),
        ({"obstacles": [CUP | {"diameter": 0}]}, "obstacle 1: diameter must be from 2 to 1,000"),
        ({"obstacles": [CUP | {"restitution": 2}]}, "obstacle 1: restitution must be from 0 to 1"),
        ({"obstacles": [CUP | {"x": 201}]}, r"obstacle 1 \(cup\) is off the table.*±200"),
        ({"obstacles": [CUP | {"x": 46}]}, r'"a": it overlaps obstacle 1 \(cup\) by 0.75 mm'),
        ({"obstacles": CUP}, r"start each one with \[\[obstacles\]\]"),
        ({"obstacles": [CUP] * 101}, "101 obstacles are too many"),
        ({"edge": "rim"}, r"It belongs in \[table\]"),
        ({"table": {"edge": "wall"}}, "edge must be open or rim"),
        ({"table": {"edge_restitution": -1}}, "table: edge_restitution must be from 0 to 1"),
        ({"table": {"edge": "rim"}, "coins": [COIN | {"x": 190}]}, "Keep x within ±188.25"),
    ],
)
def test_a_wrong_obstacle_or_edge_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        scene_from_data({"rules": {"referee": "off"}, "coins": [COIN], **keys}, "scene")


def test_a_scatter_keeps_clear_of_obstacles():
    table = Table(obstacles=[Obstacle.usual("saucer", 0, 0), Obstacle.usual("cup", 110, 40)])
    for seed in range(30):
        position = scattered(24, table=table).position(seed)
        position.check(refereed=True)
        assert min(each.gap(coin) for each in table.obstacles for coin in position.coins) >= 0.5


def test_a_scatter_with_no_room_between_obstacles_is_refused():
    table = Table(obstacles=[Obstacle("saucer", 0, 0, 600, 0.5)])
    with pytest.raises(InputError, match=r"does not fit .* between its obstacles"):
        scattered(table=table).position(0)
