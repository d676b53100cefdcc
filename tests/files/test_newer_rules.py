"""The options that release 1.0 lacks, and what its files mean without them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from sandbox.files.records import load_record, save_record
from sandbox.files.scenes import load_scene, save_scene, scene_from_data
from sandbox.game.game import Game
from sandbox.model.errors import InputError
from sandbox.model.options import FlipRule, Rules
from support.coins import scattered


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"leave": "cluster"},
        {"leave": "cluster", "idle_limit": None},
        {"leave": "cluster", "idle_limit": 4},
        {"idle_limit": None},
        {"win": "misere"},
        {"flip": FlipRule("free", toss=True)},
        {"flip": FlipRule("mover", toss=True)},
    ],
)
def test_the_rules_come_back_from_a_scene_and_from_a_record(rules, tmp_path):
    scene, path = scattered(4, **rules), tmp_path / "file.json"
    save_scene(scene, path)
    assert (json.loads(path.read_text())["format"], load_scene(path)) == (2, scene)
    save_record(Game(scene).record(), path)
    data = json.loads(path.read_text())
    assert (data["format"], load_record(path).scene.rules) == (3, scene.rules)


def test_the_sample_of_format_2():
    scene = load_scene(Path(__file__).parents[1] / "formats" / "scene-2-rules.toml")
    flip = FlipRule("cluster", toss=True)
    assert scene.rules == Rules(leave="cluster", flip=flip, win="misere", idle_limit=4)
    assert sum(coin.face == "heads" for coin in scene.position().coins) == 2


@pytest.mark.parametrize("heads", [0, 3, 6, 12])
def test_so_many_coins_show_heads(heads, tmp_path):
    scene = scene_from_data({"scatter": {"heads": heads}}, "scene")
    for seed in range(3):
        assert sum(coin.face == "heads" for coin in scene.position(seed).coins) == heads
    assert (scene.position() == replace(scene, scatter_heads=None).position()) == (heads == 6)
    save_scene(scene, tmp_path / "scene.toml")
    assert load_scene(tmp_path / "scene.toml") == scene


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scatter": {"heads": 13}}, "scatter: heads must be from 0 to 12, not 13"),
        ({"rules": {"idle_limit": 0}}, "rules: idle_limit must be from 1 to 100"),
        ({"rules": {"win": "first"}}, "win must be last or misere"),
        ({"rules": {"win": "misère"}, "goal": {"kind": "win"}}, 'needs win = "last"'),
    ],
)
def test_bad_options_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        scene_from_data({"scatter": {}, **keys}, "scene")


def test_the_sample_of_a_record_with_a_house_rule():
    record = load_record(Path(__file__).parents[1] / "formats" / "record-2-house.json")
    rules, game = record.scene.rules, Game.from_record(record)
    assert (rules.absent, rules.win, rules.idle_limit) == (("flip-landing",), "misere", 10)
    assert len({coin.face for coin in game.position.coins}) == 1
    assert (game.over, game.winner, game.state.last_movers) == (True, 1, (0,))
