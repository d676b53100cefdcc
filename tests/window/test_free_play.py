import math

import pytest

from sandbox.files.saves import saved_scenes
from sandbox.files.scenes import find_scene, load_scene
from sandbox.files.surfaces import user_surfaces
from sandbox.model.options import REFEREES, Rules
from sandbox.model.scene import Scene
from sandbox.model.tolerances import GRAVITY
from sandbox.presenters.marks import GhostMark
from support.coins import heads, tails
from support.driver import RIGHT, Driver


@pytest.fixture
def table(window):
    coins = (heads("a", 10, -100, 0), tails("b", 100, 0, 90))
    window.app.go.play(Scene(coins, rules=Rules(referee=REFEREES["off"])))
    window.settle()
    return window.screen


def test_a_shots_figures_follow_the_closed_form_and_its_preview(window, table):
    window.flick("a", 150, let_go=False)
    window.settle()
    (foreseen,) = (mark for mark in table.source.frame().under if isinstance(mark, GhostMark))
    window.release(window.app.pointer, RIGHT)
    window.settle()
    speed, slowing = table.source.finger.shot.flick.speed, 0.25 * GRAVITY
    assert table.view.position.coin("a").centre == foreseen.at
    assert table.source.finger.shot.distance == pytest.approx(speed**2 / (2 * slowing), rel=0.005)
    assert table.source.finger.shot.seconds == pytest.approx(speed / slowing, abs=0.005)
    assert [v for _, v in table.source.finger.shot.speeds] == pytest.approx(
        [max(0, speed - slowing * t) for t, _ in table.source.finger.shot.speeds], abs=6
    )
    assert f"{table.source.finger.shot.distance:.1f} mm" in window.app.form.written


def test_a_flick_to_the_right_that_is_struck_above_centre_spins_clockwise(window, table):
    window.flick("a", 100, aside=9)
    assert table.view.position.coin("a").angle < -1


def test_letting_go_while_moving_throws(window, table):
    window.press(window.on_table((-100, 0)))
    for step in range(1, 10):
        window.move(window.on_table((-100 + 10 * step, 0)))
        window.frames()
    window.release(window.app.pointer)
    window.settle()
    assert table.source.finger.shot.flick.speed == pytest.approx(600, rel=0.2)
    assert table.view.position.coin("a").x > 20


def test_pause_step_and_slow_motion_change_the_pace_but_not_the_result(window, table):
    window.flick("a", 150)
    usual = table.view.position
    window.key("r", "space", settle=False)
    window.frames(30)
    assert table.source.finger.run.slide.steps == 0
    window.type("..")
    assert table.source.finger.run.slide.steps == 16
    window.key("s", "space", settle=False)
    window.frames(10)
    assert table.source.finger.run.slide.steps == pytest.approx(32, abs=1)
    window.settle()
    assert table.view.position == usual


def test_the_same_shot_on_another_surface_keeps_the_old_one_as_a_ghost(window, table):
    window.flick("a", 100)
    window.click("tab.table", "friction", "again")
    assert table.view.position.table.surface.friction == pytest.approx(0.5, abs=0.011)
    assert table.view.position.table.surface.static_friction == pytest.approx(0.6, abs=0.02)
    old, new = table.source.bench.shots
    assert old.distance / new.distance == pytest.approx(2, rel=0.03)


def test_a_coin_that_leaves_the_table_falls_and_undo_brings_it_back(window, table):
    window.flick("a", 400)
    assert not table.view.position.coin("a").on_table
    window.click("undo")
    assert table.view.position.coin("a") == heads("a", 10, -100, 0)


def test_the_tools_add_flip_place_remove_and_measure(window, table):
    window.click("tab.coins", "currency.usd", "coin.25", "face.tails")
    window.drag_on_table([(0, 80)])
    added = table.view.position.coins[-1]
    assert (added.currency, added.diameter, added.face) == ("usd", 24.26, "tails")
    assert 0 <= added.gap(table.view.position.coin("b")) < 0.05
    window.click("tool.flip")
    window.drag_on_table([(-100, 0)])
    window.click("tool.place")
    window.drag_on_table([(-100, 0), (120, 90)])
    assert table.view.position.coin("a").face == "tails"
    assert table.view.position.coin("b").centre == (0, 90)
    window.click("tool.ruler")
    window.drag_on_table([(3, 93), (117, 88)])
    assert math.dist(*table.source.frame().over[0].path) == pytest.approx(120, abs=1)
    window.click("tool.remove")
    window.drag_on_table([(0, 90)])
    assert [coin.id for coin in table.view.position.coins] == ["a", added.id]


def test_a_saved_scene_opens_as_it_was(window, table):
    window.click("tab.coins", "diameter", "mass")
    window.drag_on_table([(50, -50)])
    window.click("tab.play", "save")
    window.type("Côté/cour")
    window.key("enter")
    (path,) = saved_scenes()
    assert load_scene(path).name == "Côté/cour"
    window.click("open", "sheet.entry.0")
    assert window.screen is not table
    for opened, saved in zip(
        window.screen.view.position.coins, table.view.position.coins, strict=True
    ):
        assert (opened.diameter, opened.mass) == (saved.diameter, saved.mass)
        assert opened.centre == pytest.approx(saved.centre)


def test_a_dropped_scene_opens_and_a_broken_one_is_explained(window, table, tmp_path):
    broken = tmp_path / "broken.toml"
    broken.write_text("[[coins]\n")
    window.game_window.on_file_drop(0, 0, [str(broken)])
    assert window.screen is table
    assert "broken.toml: line 1" in window.app.services.notice.text
    window.game_window.on_file_drop(0, 0, [str(find_scene("trapped"))])
    assert window.screen.view.position == load_scene("trapped").position()


def test_a_game_starts_from_what_is_on_the_table(window, table):
    window.flick("a", 80)
    window.click("start", "sheet.start")
    assert window.screen.source.game.position == table.view.position
    assert len(window.screen.source.game.moves) == 2


def test_a_coin_that_overhangs_must_be_moved_in_before_a_game(window, table):
    window.click("tool.place")
    window.drag_on_table([(-100, 0), (195, 0)])
    window.click("start")
    assert window.app.go.sheet is None
    assert "wholly on the table" in window.app.services.notice.text


def test_escape_cancels_an_aim_and_the_sandbox_waits_as_it_was_left(window, table):
    window.click("adopt")
    window.flick("a", 80)
    left = table.view.position
    window.flick("a", 80, let_go=False)
    window.key("escape")
    assert (window.screen, table.source.finger.aim) == (table, None)
    window.release(window.app.pointer, RIGHT)
    window.key("escape")
    window.click("sandbox")
    assert window.screen.view.position == left


def test_a_surface_never_replaces_another_of_the_same_name(window, table):
    for preset in ("ice", "cloth"):
        window.click("tab.table", f"surface.{preset}", "save_surface")
        window.type("Mine")
        window.key("enter")
    assert {name: each.look for name, each in user_surfaces().items()} == {
        "Mine": "ice",
        "Mine 2": "cloth",
    }


def test_a_measured_surface_is_there_next_time(window, table):
    window.click("tab.table", "measure", "sheet.page.tilt", "sheet.degrees")
    window.type("26,565")
    window.click("sheet.page.ruler", "sheet.striker")
    window.type("1")
    window.key("tab")
    window.type("９")
    window.click("sheet.apply", "save_surface")
    window.type("Kitchen")
    window.key("enter")
    with Driver() as later:
        later.click("sandbox", "tab.table", "surface.own", "sheet.entry.0")
        surface = later.screen.view.position.table.surface
    assert (surface.name, surface.standing) == ("Kitchen", "estimate")
    assert surface.static_friction == pytest.approx(0.5, abs=1e-4)
    assert surface.restitution == pytest.approx(0.5)
