import math
from dataclasses import replace

import pytest
from scipy.optimize import brentq

from sandbox.files.saves import load_left_table, saved_challenges, saved_scenes
from sandbox.files.scenes import load_scene
from sandbox.files.scores import load_scores, shipped_challenges
from sandbox.game.goals import Attempt
from sandbox.model.options import REFEREES, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Edge
from sandbox.presenters.aiming import Aim
from support.coins import heads, tails
from support.driver import LEFT, RIGHT, Driver
from support.presenting import SAY


@pytest.fixture
def editor(window):
    coins = (heads("a", 10, -100, 0), tails("b", 10, 0, 0))
    window.app.go.play(Scene(coins, rules=Rules(referee=REFEREES["off"])))
    window.settle()
    return window.screen


def slide(window, name, *shares):
    rect = window.app.form.controls[name].rect
    points = [(rect.x + 8 + share * (rect.width - 16), rect.centre[1]) for share in shares]
    window.press(points[0])
    for point in points:
        window.move(point)
    window.release(points[-1])
    window.settle()


def flick_by_mouse(window, flick):
    """With the left button, on whole pixels, and without leaving the window."""
    view = window.screen.view
    coin, scale = view.position.coin(flick.coin), view.camera.scale
    way = complex(math.cos(flick.angle), math.sin(flick.angle))

    def aim(aside, pull):
        start = complex(*coin.centre) - 1j * way * aside
        end = start - way * pull / scale
        return Aim(coin, (start.real, start.imag), (end.real, end.imag), scale)

    aside = flick.offset and brentq(
        lambda mm: aim(mm, 99).flick.offset - flick.offset, -coin.radius, coin.radius
    )
    wanted = aim(aside, brentq(lambda pull: aim(aside, pull).flick.speed - flick.speed, 9, 900))
    assert window.app.layout.area.holds(window.on_table(wanted.pulled))
    window.drag_on_table([wanted.pressed, wanted.pulled], LEFT, speed=5000)


def test_either_key_removes_the_selected_obstacle(window, editor):
    window.click("tab.build", "obstacle.peg")
    for key in ("delete", "backspace"):
        window.drag_on_table([(0, 90)])
        assert len(editor.view.position.table.obstacles) == 1
        window.key(key)
        assert editor.view.position.table.obstacles == ()


def test_obstacles_are_added_moved_sized_and_removed_and_undo_takes_each_back(window, editor):
    def obstacles():
        return editor.view.position.table.obstacles

    window.click("tab.build", "obstacle.cup")
    window.drag_on_table([(0, 90)])
    assert [(each.kind, each.diameter) for each in obstacles()] == [("cup", 70)]
    window.drag_on_table([(10, 90), (10, 20)], speed=2000)
    (cup,) = obstacles()
    assert 0 <= cup.gap(editor.view.position.coin("b")) < 0.05
    slide(window, "size", 0.4, 0.7, 1)
    window.click("more")
    slide(window, "bounce", 0)
    assert obstacles() == (replace(cup, diameter=140, restitution=0),)
    editor.view.position.check(refereed=False)
    window.click("tool.remove")
    window.drag_on_table([cup.centre])
    assert obstacles() == ()
    window.key("u", "u", "u")
    assert obstacles() == (cup,)
    assert editor.view.position.coin("b").centre == (0, 0)


def test_the_tables_size_and_edge_are_saved_and_a_rim_keeps_the_coins_in(window, editor):
    window.click("tab.build", "edge.rim")
    window.click("width.figure")
    window.type("100")
    window.click("more")
    slide(window, "rim_bounce", 0.5)
    window.click("tab.play")
    window.flick("a", 250)
    window.click("save")
    window.type("Small")
    window.key("enter")
    saved = load_scene(saved_scenes()[0])
    assert (saved.table.width, saved.table.edge, len(saved.coins)) == (100, Edge.RIM, 2)
    assert saved.table.edge_restitution == pytest.approx(0.5, abs=0.011)


def test_fallen_coins_are_counted_and_put_back_where_they_lay(window, editor):
    window.flick("a", 400)
    assert "Fallen coins: 1" in window.app.form.written
    window.click("tool.place")
    window.drag_on_table([editor.view.position.coin("a").centre, (-100, 100)], speed=2000)
    window.click("tool.add")
    window.drag_on_table([(100, 100)])
    window.click("put_back")
    assert editor.view.position.coin("b").centre == (0, 0)
    assert "put_back" not in window.app.form.controls


def test_the_panel_gives_the_spin_and_what_a_hit_kept(window, editor):
    window.flick("a", 180)
    coin, hit = editor.view.position.coin("a"), editor.source.finger.shot.trace.hardest_impact()
    written, speed = window.app.form.written, hit.speed / 1000
    energy = coin.mass * speed**2 / 2
    assert written.count(f"{coin.mass * speed:.2f}") == 2
    assert {f"{energy:.2f}", f"{energy * (1 + 0.8**2) / 2:.2f}", "0 rad/s"} <= set(written)
    window.key("u")
    window.flick("a", 60, aside=10)
    flick = editor.source.finger.shot.flick
    spin = flick.speed * -flick.offset * coin.radius * coin.mass / coin.moment
    assert f"−{spin:.0f} rad/s" in window.app.form.written


@pytest.mark.parametrize(("speed", "struck"), [(200, False), (900, True)])
def test_the_panel_gives_what_the_hit_of_a_push_kept(window, editor, speed, struck):
    window.drag_on_table([(-125, 0), (20, 0)], speed=speed)
    finger, written = editor.source.finger, window.app.form.written
    assert finger.ended_in_shot is struck
    hit = finger.shot.trace.hardest_impact() if struck else finger.pushed_hit
    assert {hit.coin, hit.other} == {"a", "b"}
    assert written.count(f"{hit.momentum_before / 1000:.2f}") == 2
    assert {f"{hit.energy_before / 1e6:.2f}", f"{hit.energy_after / 1e6:.2f}"} <= set(written)
    window.key("f1")
    window.click("sheet.page.keys")
    window.key("escape")
    window.flick("a", 60)
    assert editor.source.finger.pushed_hit is None


def test_every_challenge_is_done_with_a_mouse_in_the_smallest_window(display):
    with Driver((900, 600)) as window:
        window.click("challenges", "sheet.challenge.0")
        for scene in shipped_challenges().values():
            for flick in scene.challenge.solution:
                flick_by_mouse(window, flick)
            assert "Under par!" in window.app.form.written, scene.name
            window.key("enter")
        assert load_scores().keys() == shipped_challenges().keys()
        assert window.app.go.sheet.title == "start.challenges"


def test_a_fault_is_explained_and_counts_and_watching_the_solution_scores_nothing(window):
    window.app.go.play(scene := load_scene("challenges/01-circle"))
    window.settle()
    window.drag_on_table([(0, 100), (-20, 0), (70, 0)], speed=2000)
    assert (window.screen.view.position, window.screen.source.view(SAY).flicks) == (
        scene.position(),
        0,
    )
    window.flick("a", 280)
    assert any(text.startswith("Over the edge") for text in window.app.form.written)
    assert (window.screen.view.position, window.screen.source.view(SAY).flicks) == (
        scene.position(),
        1,
    )
    window.click("solution")
    assert window.screen.source.view(SAY).ending.score.startswith("1 flick ·")
    assert load_scores() == {}
    window.click("flicking.your_turn")
    flick_by_mouse(window, scene.challenge.solution[0])
    ((key, best),) = load_scores().items()
    assert key == "challenges/01-circle"
    assert f"1 flick · {best.distance:.1f} mm" in window.app.form.written


def test_a_player_makes_tries_saves_and_plays_a_challenge(window, editor):
    window.click("adopt", "home", "challenges", "sheet.make")
    window.drag_on_table([(100, 75), (60, 0)], speed=2000)
    window.click("pick.coin")
    window.drag_on_table([(0, 0)])
    slide(window, "par", 0.25)
    window.click("try")
    window.flick("b", 80)
    window.click("free.save")
    window.type("Mine")
    window.key("enter")
    mine = load_scene(saved_challenges()[0])
    assert (mine.name, mine.challenge.coin, mine.challenge.par) == ("Mine", "b", 3)
    assert mine.challenge.zone.centre == pytest.approx((60, 0), abs=1)
    assert Attempt.of(mine).play(*mine.challenge.solution).score
    window.click("notice", "list", "sheet.page", "sheet.challenge.16")
    window.flick("b", 80)
    assert [score.flicks for score in load_scores().values()] == [1]


def test_the_table_is_kept_though_the_challenges_coin_is_falling(window, editor):
    window.click("adopt", "tab.build", "challenge", "tab.play")
    window.drag_on_table([(-100, 0), (50, 0)], RIGHT, let_go=False, speed=2000)
    window.release(window.app.pointer, RIGHT)
    while editor.source.finger.position.coin("a").on_table:
        window.frames()
    window.click("home")
    assert load_left_table().challenge.coin == "b"


def test_a_challenge_outlives_the_loss_of_its_coins_and_never_enters_a_game(window, editor):
    window.click("tab.build", "challenge", "objective", "objective")
    assert "try" not in window.app.form.controls  # a gate needs three coins
    window.click("objective", "tab.play", "tool.remove")
    window.drag_on_table([(0, 0)])
    assert editor.source.scene().challenge is None
    window.key("u")
    assert editor.source.scene().challenge.target == "b"
    window.click("start", "sheet.start")
    assert window.screen.source.match.record().scene.challenge is None
