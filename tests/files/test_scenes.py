import json
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.files.scenes import (
    load_scene,
    save_scene,
    scene_data,
    scene_from_data,
    shipped_scenes,
    user_scene_folder,
)
from sandbox.files.surfaces import save_surface
from sandbox.model.errors import InputError
from sandbox.model.options import FlipRule, FlipStyle, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Surface, Table, preset_surfaces
from support.coins import heads, scattered, tails
from tests.files.strategies import scenes

A = {"id": "a", "value": 10, "face": "heads", "x": -40, "y": 12.5}
B = {"id": "b", "value": 100, "face": "tails", "x": 30, "y": 0}
FREE = {"referee": "off"}


def scene_of(**data):
    return scene_from_data({"coins": [A, B], **data}, "x.toml")


def test_only_coins_are_required():
    assert scene_of() == Scene((heads("a", 10, -40, 12.5), tails("b", 100, 30, 0)))


@given(scenes(), st.sampled_from(["scène 1.toml", "scène 1.json"]))
def test_a_saved_scene_opens_as_it_was(tmp_path, scene, name):
    save_scene(scene, tmp_path / name)
    opened = load_scene(tmp_path / name)
    angles = [coin.angle for coin in scene.coins]
    assert [coin.angle for coin in opened.coins] == pytest.approx(angles, rel=1e-15, abs=1e-300)
    coins = tuple(replace(c, angle=angle) for c, angle in zip(opened.coins, angles, strict=True))
    assert replace(opened, coins=coins) == scene


def test_a_typed_angle_is_saved_as_it_was_typed(tmp_path):
    save_scene(scene_of(coins=[{**A, "angle": 30}]), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["coins"][0]["angle"] == 30


@pytest.mark.parametrize("name", shipped_scenes())
def test_each_shipped_scene_opens_and_saves(tmp_path, name):
    scene = load_scene(name)
    scene.position().check(refereed=scene.rules.refereed)
    save_scene(scene, tmp_path / "a.toml")
    assert load_scene(tmp_path / "a.toml") == scene


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_a_scene_as_a_person_saves_it_equals_the_clean_one(tmp_path, encoding):
    text = """Format = "1"
    # 喫茶店のテーブルで遊ぶコインのゲーム
    currency = " JPY "
    [Table]
    Surface = "Glass "
    "static friction" = "0,5"
    [RULES]
    referee = "STRICT"
    flip = { Style = "Mover", tokens = "2", stuck-only = "true", }
    [[Coins]]
    id = " a"
    value = "10"
    face = "表"
    x = "-40"
    y = " 12.5"
    """
    path = tmp_path / "ma scène.TOML"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert load_scene(path) == scene_of(
        coins=[A],
        table={"surface": "glass", "static_friction": 0.5},
        rules={"referee": "strict", "flip": {"style": "mover", "tokens": 2, "stuck_only": True}},
    )
    assert scene_data(path)["rules"]["flip"]["stuck_only"] == "true"


def test_short_forms():
    rules = scene_of(rules={"referee": "Café", "flip": "free"}).rules
    assert rules == Rules(flip=FlipRule(FlipStyle.FREE))
    assert scene_of(coins=None, scatter={"count": 14}) == scattered(14)
    assert scene_of(coins=None, scatter={}) == scattered(12)


def test_friction_alone_keeps_the_surfaces_ratio():
    surface = scene_of(table={"friction": 0.5}).table.surface
    assert surface.static_friction == pytest.approx(0.6)
    both = scene_of(table={"friction": 0.1, "static_friction": 0.1}).table.surface
    assert (both.friction, both.static_friction) == (0.1, 0.1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"coins": None}, "the scene has no coins"),
        ({"scatter": {}}, "not both"),
        ({"coins": A}, r"\[\[coins\]\]"),
        ({"coins": [A, {**B, "x": -30, "y": 12.5}]}, 'coins "a" and "b" overlap by 13.05 mm'),
        ({"coins": [A, {**B, "x": 195}]}, 'coin "b": it is off the table'),
        ({"coins": [A, {**B, "id": "a"}]}, 'two coins have the id "a"'),
        ({"coins": [A, {**B, "y": math.inf}]}, 'coin "b": y must be a finite number'),
        ({"coins": [A, {"value": 1, "x": math.nan, "y": 0}]}, "coin 2: x must be a finite"),
        ({"coins": [{**A, "value": 7}]}, 'coin "a": there is no yen coin of value 7'),
        ({"coins": [{**A, "vx": 8000, "vy": 8000}]}, 'coin "a": speed must be from 0 to 10,000'),
        ({"coins": [{**A, "diameter": -1, "mass": 1}]}, 'coin "a": diameter must be'),
        ({"coins": [{**A, "fase": "heads"}]}, 'coin "a": unknown key "fase". Did you mean "face"'),
        ({"coins": [{"id": "a", "value": 1, "x": 0}]}, 'coin "a": the key "y" is missing'),
        ({"coins": [{**A, "id": " "}]}, "id cannot be empty"),
        ({"currency": "yuan"}, 'currency: "yuan" is not one of yen, euro'),
        ({"table": {"fricton": 1}}, 'table: unknown key "fricton". Did you mean "friction"'),
        ({"friction": 1}, r'unknown key "friction". It belongs in \[table\]'),
        ({"table": {"friction": -1}}, "table: friction must be from 0 to 5"),
        ({"table": {"static_friction": 0.1}}, "must be at least friction"),
        ({"table": {"width": 10_001}}, "width must be from 10 to 10,000 mm"),
        ({"table": {"surface": "wod"}}, 'no surface "wod".*Did you mean "wood"'),
        ({"rules": {"players": 7}}, "rules: players must be from 2 to 6"),
        ({"rules": {"players": 0}}, "rules: players must be from 2 to 6"),
        ({"rules": {"flip": {"style": "free", "tokens": "unlimited"}}}, "would never end"),
        ({"goal": {"kind": "join", "coin": "z"}}, 'goal: there is no coin "z"'),
        ({"coins": None, "scatter": {"count": 201}}, "201 coins are too many"),
        ({"coins": None, "scatter": {"values": [1] * 201}}, "201 coins are too many"),
        ({"coins": None, "scatter": {"count": 5001}, "rules": FREE}, "5,001 coins are too many"),
        ({"coins": None, "scatter": {"count": 2, "values": [1]}}, "only one of"),
        ({"turns": []}, "a game record"),
        ({"format": 99, "future": 1}, "newer"),
    ],
)
def test_a_bad_scene_names_the_file_the_place_and_the_cause(data, message):
    with pytest.raises(InputError, match=rf"^x\.toml: .*{message}"):
        scene_of(**data)


def test_those_who_come_to_play_set_the_count_unless_the_scene_does():
    assert load_scene(players=4).rules.players == 4
    three = {"coins": [A], "rules": {"players": 3}}
    assert scene_from_data(three, "x", players=3).rules.players == 3
    with pytest.raises(InputError, match="for 3 players, but 2 are named"):
        scene_from_data(three, "x", players=2)


def test_bare_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sandbox").mkdir()
    save_scene(scene_of(name="here"), "near.json")
    save_scene(scene_of(name="saved"), user_scene_folder() / "à moi.toml")
    assert load_scene() == load_scene("default") == load_scene(" Default.toml")
    assert load_scene("sandbox").name == "Sandbox"
    assert (load_scene("near").name, load_scene("à moi").name) == ("here", "saved")
    with pytest.raises(InputError, match=r'no such scene.*Did you mean "pinned"'):
        load_scene("pined")


@pytest.mark.parametrize("spelling", ["tables/côté cour.toml", "tables\\côté cour"])
def test_a_surface_file_is_found_beside_the_scene_and_outlived_by_a_save(tmp_path, spelling):
    own = Surface("Cour", 0.31, 0.4, look="marble", standing="measured", source="filmed")
    file = save_surface(own, tmp_path / "tables" / "côté cour.toml")
    (tmp_path / "a.json").write_text(json.dumps({"table": {"surface": spelling}, "coins": [A]}))
    save_scene(load_scene(tmp_path / "a.json"), tmp_path / "b.toml")
    file.unlink()
    assert load_scene(tmp_path / "b.toml").table.surface == own


def test_a_tuned_preset_keeps_its_name_and_look(tmp_path):
    table = Table(surface=preset_surfaces()["ice"].with_friction(0.1))
    save_scene(Scene((), table), tmp_path / "a.toml")
    assert scene_data(tmp_path / "a.toml")["table"]["surface"] == "ice"
    assert load_scene(tmp_path / "a.toml").table == table


def test_a_scene_that_would_not_open_is_not_saved(tmp_path):
    with pytest.raises(InputError, match=r"was not saved.*overlap"):
        save_scene(Scene((heads("a", 1, 0, 0), heads("b", 1, 5, 0))), tmp_path / "a.toml")
    assert list(tmp_path.iterdir()) == []
