import math

import pytest

from sandbox.files.scenes import load_scene
from sandbox.model.errors import InputError


def scene_with(folder, width):
    path = folder / "scene.toml"
    coin = 'value = 10, x = "-2,5 cm", y = 0, vx = "0.85 m/s", angle = "90°", mass = "0.005 kg"'
    path.write_text(f'coins = [{{ {coin} }}]\n[table]\nwidth = "{width}"\n', "utf-8")
    return load_scene(path)


def test_a_scenes_figures_may_have_units(tmp_path):
    scene = scene_with(tmp_path, "0.7 m")
    (coin,) = scene.coins
    assert (scene.table.width, coin.x, coin.vx, coin.mass) == (700, -25, 850, 5)
    assert coin.angle == pytest.approx(math.pi / 2)


def test_a_unit_of_another_kind_is_refused(tmp_path):
    with pytest.raises(InputError, match=r'scene.toml: table: width cannot be in "kg"'):
        scene_with(tmp_path, "7 kg")
