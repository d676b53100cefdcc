"""Sweeps over the slope and over patches."""

import pytest

from sandbox import InputError, Surface
from sandbox.files.surfaces import save_surface
from sandbox.lab.manifest import facts_of
from sandbox.lab.reading import load_experiment

MAT = {"surface": "cloth", "static_friction": 0.5, "x": 50, "y": 0, "width": 100, "height": 40}
SPOT = {"surface": "sugar", "x": -50, "y": 0, "diameter": 30}


def tables(sweep, **keys):
    return [each.scene.table for each in load_experiment({"sweep": sweep, **keys}).variants]


def frictions(table):
    return [each.surface.friction for each in table.patches]


def test_a_sweep_varies_the_slope_and_warns_if_no_hand_would_feel_it(caplog):
    assert [each.slope for each in tables({"table.slope": [0, 2.5]}, hand=True)] == [0, 2.5]
    assert not caplog.records
    tables({"table.slope": [0, 2.5]})
    assert "changes nothing" in caplog.text


def test_a_sweep_varies_every_patch_or_one_of_them():
    every = tables({"patches.friction": [0.1, 0.7]}, patches=[MAT, SPOT])
    assert list(map(frictions, every)) == [[0.1, 0.1], [0.7, 0.7]]
    one = tables({"patches.2.surface": ["ice", "paper"]}, patches=[MAT, SPOT])
    assert list(map(frictions, one)) == [[0.35, 0.04], [0.35, 0.24]]
    assert [len(each.patches) for each in tables({"patches": [[], [MAT]]})] == [0, 1]


def test_a_scenes_patch_keeps_the_surface_file_that_is_beside_the_scene(tmp_path):
    (tmp_path / "scenes").mkdir()
    save_surface(Surface("oil", 0.05, 0.06), tmp_path / "scenes" / "oil.toml")
    save_surface(Surface("tar", 2, 3), tmp_path / "tar.toml")
    (tmp_path / "scenes" / "oily.toml").write_text(
        "scatter.count = 4\ntable.surface = 'oil.toml'\n"
        "patches = [{surface = 'oil.toml', x = 0, y = 0, diameter = 9}]"
    )
    (tmp_path / "try.toml").write_text(
        "scene = 'scenes/oily.toml'\n"
        "variants = [{'patches.1.x' = 5}, {'patches.surface' = 'tar.toml'}, "
        "{'table.surface' = 'ice'}]"
    )
    variants = load_experiment(tmp_path / "try.toml").variants
    assert [frictions(each.scene.table) for each in variants] == [[0.05], [2], [0.05]]
    assert facts_of(variants[0])["patches"] != facts_of(variants[2])["patches"]


@pytest.mark.parametrize(
    ("sweep", "patches", "message"),
    [
        ({"patches.friction": [0.1]}, [], "the scene has none to change"),
        ({"patches.3.x": [1]}, [MAT, SPOT], "there is no patch 3"),
        ({"patches.1": [1]}, [MAT], "as in patches.1.friction"),
        ({"patches.fiction": [1]}, [MAT], 'patch 1: .*"fiction"'),
        ({"table.slope": [1, 30]}, [], 'variant "slope = 30".*a coin would not rest'),
    ],
)
def test_a_wrong_sweep_is_named(sweep, patches, message):
    with pytest.raises(InputError, match=message):
        tables(sweep, patches=patches)
