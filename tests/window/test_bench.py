import pytest
from PIL import Image

from sandbox.model.folders import user_folder
from sandbox.model.tolerances import GRAVITY


@pytest.fixture
def shot(window):
    window.click("sandbox", "direction.figure")
    window.type("90")
    window.click("shoot")
    return window.screen.source


def test_the_graph_leaves_the_whole_table_in_sight_and_is_exported(window, shot):
    window.key("g")
    dock = window.app.form.controls["dock"].rect
    window.settle()
    assert 0 < window.on_table((0, 150))[1] < window.on_table((0, -150))[1] < dock.y
    assert {"Speed (mm/s)", "Time (s)", "600"} <= set(window.app.form.written)
    window.click("csv", "picture")
    data, picture = sorted((user_folder() / "pictures").iterdir(), key=lambda path: path.suffix)
    assert f"{600**2 / (2 * 0.25 * GRAVITY):.6f}" in data.read_text().splitlines()[-1]
    with Image.open(picture) as image:
        assert any(red > 180 and blue < 100 for _, (red, _, blue) in image.getcolors(2**20))


def test_the_zoom_keeps_the_middle_of_the_table_in_sight_above_the_graph(window, shot):
    window.key("g")
    window.draw()
    window.settle()
    middle = window.on_table((0, 0))
    window.click("view.plus")
    window.type("++")
    window.settle()
    assert window.on_table((0, 0)) == pytest.approx(middle, abs=1)


def test_the_strip_and_the_keys_go_back_through_the_shot(window, shot):
    window.click("rewind")
    window.type("...,")
    assert "0.033 s" in window.app.form.written
    window.click("scrub")
    assert shot.frame().poses[0].y == pytest.approx(0.75 * shot.position.coins[0].y, rel=0.02)
    window.key("escape")
    assert shot.frame().poses[0].y == shot.position.coins[0].y


def test_expert_settings_lie_behind_more_with_a_line_on_each(window, shot):
    window.click("tab.table")
    assert "contact.disc" not in window.app.form.controls
    window.click("more", "contact.disc")
    assert shot.position.table.surface.contact == "disc"
    assert window.app.services.say("tuning.contact_note") in window.app.form.written


def test_two_distances_set_the_friction(window, shot):
    window.click("tab.table", "measure")
    window.type("30 cm")
    window.key("tab")
    window.type("200")
    window.key("enter")
    assert shot.position.table.surface.friction == pytest.approx(1.5 * 0.24)
