import re

import pytest
from PIL import Image

from sandbox.files.scenes import load_scene
from sandbox.measure import media
from support.photos import row_of_three
from tests.cli.running import run


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("photos") / "café table.jpg"
    path.write_bytes(row_of_three().jpeg())
    return path


def test_a_photo_gives_a_scene_json_and_a_picture(photo, tmp_path):
    out, picture = tmp_path / "scene.toml", tmp_path / "found.png"
    result = run("scan", photo, "--currency", "EUR", "--out", out, "--picture", picture, "--json")
    coins, scene = result.json["coins"], load_scene(out)
    assert sorted(coin["value"] for coin in coins) == [2, 5, 20, 100, 200]
    written = [(each.id, each.value, each.face, each.x, each.y) for each in scene.coins]
    assert [
        tuple(coin[key] for key in ("id", "value", "face", "x", "y")) for coin in coins
    ] == written
    assert {coin["face_source"] for coin in coins} == {"guessed"}
    assert all(0 < coin["confidence"] <= 1 and coin["pixel"]["radius"] > 40 for coin in coins)
    assert scene.name == "café table (faces guessed)"
    assert "5 of 5 are guesses" in result.err
    with Image.open(picture) as drawn:
        assert drawn.width == 800


def test_corrections_by_id_and_by_pixel(photo, tmp_path):
    x, y = row_of_three().pixels[3].round()
    flags = ["--remove", "5", "--coin", f"{x},{y}=€2", "--face", "1=pile", "--face", "2:H"]
    result = run("scan", photo, *flags, "--coin", "2=1 euro", "--out", tmp_path / "scene.json")
    scene = load_scene(tmp_path / "scene.json")
    assert [(coin.value, coin.face) for coin in scene.coins] == [
        (200, "tails"),
        (100, "heads"),
        (20, "tails"),
        (5, "heads"),
    ]
    assert scene.name == "café table"
    assert "tails (inferred)" in result.out
    assert "Touching: €1 (id 2) and 20c (id 3); 20c (id 3) and 5c (id 4)." in result.out
    assert "most like euro" in result.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--currency", "peso"], '--currency: .*"peso"'),
        (["--coin", "50c"], "--coin: say which coin"),
        (["--coin", "1=quarter"], '--coin: "quarter" is no euro coin. Use one of 1c'),
        (["--face", "77=heads"], '--face: there is no coin "77"'),
        (["--remove", "3,3"], "--remove: no coin was found at the pixel 3,3"),
        (["--add", "left"], '--add: "left" is no pixel'),
        (["--touch", "1", "5"], "--touch: coins 1 and 5 are too far apart"),
    ],
)
def test_a_bad_option_is_named_and_nothing_is_written(photo, tmp_path, flags, message):
    assert re.search(message, run("scan", photo, *flags, "--out", tmp_path / "a.toml").refusal)
    assert not (tmp_path / "a.toml").exists()


def test_the_photo_is_never_overwritten(photo):
    assert "would be overwritten" in run("scan", photo, "--picture", photo).refusal


def test_a_damaged_photo_is_named(photo, tmp_path):
    (tmp_path / "cut.jpg").write_bytes(photo.read_bytes()[:9000])
    assert "cut.jpg: the picture is damaged" in run("scan", tmp_path / "cut.jpg").refusal


def test_without_the_extra_the_message_gives_the_command(photo, monkeypatch):
    monkeypatch.setattr(media, "has_camera_extra", lambda: False)
    monkeypatch.delenv("COIN_CLUSTERS_LAUNCHER", raising=False)
    assert "pip install" in run("scan", photo).err
