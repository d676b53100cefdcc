"""A scene that is opened costs neither the sandbox nor the changes that are made to it."""

import pytest

from sandbox.files.saves import LeftTable, left_table_path, load_left_table, saved_scenes
from sandbox.files.scenes import find_scene, load_scene
from support.driver import Driver


@pytest.fixture
def saved():
    LeftTable().save(load_scene("join"))
    return left_table_path().read_bytes()


def places(position):
    return [figure for coin in position.coins for figure in coin.centre]


@pytest.mark.parametrize("first", [(), ("sandbox",)])
def test_a_moving_scene_waits_plays_again_and_leaves_the_sandbox_alone(saved, window, first):
    window.click(*first)
    window.app.go.open_file(find_scene("impact"))
    window.settle()
    table, opening = window.screen.source, load_scene("impact").position()
    window.frames(10)
    assert places(table.finger.position) == places(opening)
    window.click("set_off")
    ended = table.position
    assert not ended.moving and places(ended) != places(opening)
    window.click("pause", "play_again")
    assert places(table.finger.position) == places(opening)
    window.key("space")
    assert table.position == ended
    window.click("home", "sandbox")
    assert window.screen.source.position == load_left_table().position()
    assert (left_table_path().read_bytes(), saved_scenes()) == (saved, [])


def test_it_plays_again_on_the_surface_that_is_chosen(window):
    window.app.go.play(load_scene("impact"))
    window.settle()
    window.click("set_off")
    on_its_own = window.screen.source.position
    window.click("tab.table", "surface.cloth")
    window.key("r")
    on_cloth = window.screen.source.position
    assert on_cloth.table.surface.name == "cloth"
    assert max(c.x for c in on_cloth.coins) < max(c.x for c in on_its_own.coins)


def test_changes_to_an_opened_scene_are_kept_as_a_new_one(saved, window):
    window.app.go.play(load_scene("sandbox"))
    window.settle()
    window.click("tab.coins", "clear", "home")
    (kept,) = saved_scenes()
    assert load_scene(kept).coins == () and kept.stem in window.app.services.notice.text
    assert left_table_path().read_bytes() == saved


def test_a_scene_that_is_made_the_sandbox_keeps_the_one_before(saved, window):
    window.app.go.play(load_scene("sandbox"))
    window.settle()
    window.click("adopt")
    assert [path.read_bytes() for path in saved_scenes()] == [saved]
    window.click("tab.coins", "clear", "home")
    assert load_left_table().coins == () and len(saved_scenes()) == 1


def test_the_fresh_sandbox_is_the_sandbox_if_there_is_none_yet(window):
    window.app.go.play(load_scene("sandbox"))
    window.settle()
    window.click("tab.coins", "clear", "home")
    assert (load_left_table().coins, saved_scenes()) == ((), [])


def test_another_windows_sandbox_is_kept(display):
    with Driver() as window:
        window.click("sandbox", "tab.coins", "clear")
        LeftTable().save(load_scene("roll"))
    assert load_left_table().coins == ()
    assert [load_scene(path).coins for path in saved_scenes()] == [load_scene("roll").coins]
