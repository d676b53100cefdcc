import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.files.saves import ChangedScene, LeftTable, load_left_table, saved_scenes
from sandbox.files.scenes import load_scene
from sandbox.model.options import REFEREES, Rules
from sandbox.model.scene import Scene
from sandbox.model.table import Edge, Obstacle, Table, preset_surfaces
from sandbox.model.tolerances import GRAVITY
from sandbox.presenters.free_table import FreeTable
from sandbox.presenters.marks import BandMark, GhostMark, ObstacleMark, ZoneMark
from sandbox.presenters.placing import kept_on, refitted
from sandbox.presenters.pointer import FRAME
from sandbox.presenters.seating import RefusedError
from support.coins import heads, tails
from support.presenting import SAY, HeldJobs, drag, pull, settle

SCENE = Scene(
    (heads("a", 10, -100, 0), tails("b", 100, 0, 90)), rules=Rules(referee=REFEREES["off"])
)


@pytest.fixture
def table():
    return FreeTable(SCENE)


def styles(marks):
    return [getattr(mark, "style", None) for mark in marks]


def test_a_flick_is_worded_as_the_closed_form_has_it(table):
    assert table.view(SAY).bench.last is None and table.view(SAY).can == ["shoot"]
    pull(table, "a", 150)
    speed, slowing = table.finger.shot.flick.speed, 0.25 * GRAVITY
    figures = [float(figure.split()[0]) for figure in table.summary(SAY).split("  ·  ")]
    assert figures == pytest.approx([speed, speed**2 / (2 * slowing), speed / slowing], rel=0.02)
    assert table.view(SAY).fields["speed"].value == round(speed)
    assert table.view(SAY).can == ["undo", "shoot", "shoot_again"]
    assert styles(table.frame().under) == ["trail"]
    table.set_value("trails", False)
    assert table.frame().under == []


def test_the_preview_is_where_the_flick_ends_and_catches_up_with_the_aim():
    table = FreeTable(SCENE, thinker=(jobs := HeldJobs()))
    drag(table, (-100, 0), (-120, 0), (-150, 0), (-170, 0), flick=True, let_go=False)
    assert len(jobs.waiting) == 1
    jobs.run()
    (ghost,) = (mark for mark in table.frame().under if isinstance(mark, GhostMark))
    table.release()
    settle(table)
    assert ghost.at == table.position.coin("a").centre


def test_a_shot_again_on_twice_the_friction_goes_half_as_far_as_its_ghost(table):
    pull(table, "a", 100)
    table.resurface(table.position.table.surface.with_friction(0.5))
    table.repeat()
    settle(table)
    old, new = (float(shot.distance.split()[0]) for shot in table.view(SAY).bench.shots)
    assert old / new == pytest.approx(2, rel=0.01)
    (ghost,) = (mark for mark in table.frame().under if isinstance(mark, GhostMark))
    assert ghost.at[0] == pytest.approx(old - 100, abs=0.1)


def test_a_step_takes_one_frame_and_the_arrow_shows_the_speed_that_is_left(table):
    table.bench.pause()
    pull(table, "a", 150, let_go=False)
    speed = table.finger.aim.flick.speed
    table.release()
    assert not table.moving and table.view(SAY).bench.timeline.paused
    table.bench.step(1)
    (arrow,) = table.frame().over
    assert math.dist(*arrow.path) == pytest.approx(0.1 * (speed - 0.25 * GRAVITY * FRAME), rel=0.01)


def test_the_tools_change_the_table_and_undo_takes_each_change_back(table):
    table.show("coins")
    table.set_value("currency", "usd")
    table.set_value("coin", 25)
    table.hover((50, -50))
    assert [type(mark) for mark in table.frame().over] == [GhostMark]
    assert table.frame().finger is None
    seen = [table.position]
    for tool, path in {
        "add": [(50, -50)],
        "flip": [(-100, 0)],
        "place": [(-100, 0), (120, 90)],
        "remove": [(0, 90)],
    }.items():
        table.choose_tool(tool)
        drag(table, *path)
        seen.append(table.position)
    assert [(c.currency, c.face, c.centre) for c in table.position.coins] == [
        ("yen", "tails", (120, 90)),
        ("usd", "heads", (50, -50)),
    ]
    for earlier in reversed(seen[:-1]):
        table.undo()
        assert table.position == earlier
    assert "undo" not in table.view(SAY).can


def test_the_ruler_snaps_to_centres(table):
    table.choose_tool("ruler")
    drag(table, (-97, 2), (3, 88))
    assert [label.text for label in table.labels(SAY)] == [f"{math.hypot(100, 90):.1f} mm"]


def test_a_run_of_changes_to_one_slider_is_one_undo(table):
    table.show("build")
    table.set_value("obstacle", "cup")
    table.hover((100, 0))
    assert [type(mark) for mark in table.frame().over] == [ObstacleMark]
    drag(table, (100, 0))
    for diameter in (80, 100, 140):
        table.set_value("size", diameter)
    table.undo()
    assert [each.diameter for each in table.position.table.obstacles] == [70]


@pytest.mark.parametrize(
    ("tab", "key", "value"),
    [
        ("play", "width", 300),
        ("build", "width", 5),
        ("build", "size", 50),
        ("coins", "coin", 7),
        ("play", "tool", "hammer"),
    ],
)
def test_a_value_that_is_not_offered_is_refused(table, tab, key, value):
    table.show(tab)
    before = table.view(SAY), table.position
    with pytest.raises(RefusedError):
        table.set_value(key, value)
    assert (table.view(SAY), table.position) == before


def test_a_coin_over_the_edge_is_pointed_out_in_place_of_a_game():
    told = []
    table = FreeTable(SCENE, tell=told.append)
    assert table.scene_for_game().coins == SCENE.coins
    table.choose_tool("place")
    drag(table, (-100, 0), (195, 0))
    assert (table.scene_for_game(), told) == (None, ["free.overhang"])
    assert styles(table.frame().over) == ["blame"]


def test_a_draft_follows_its_fields_the_pointer_and_the_coins(table):
    table.show("goal")
    (zone,) = table.chalk()
    drag(table, zone.at, (60, 0))
    table.set_value("zone", 40)
    table.set_value("pick", "coin")
    drag(table, (0, 90))
    challenge = table.scene_for_trial().challenge
    assert (challenge.coin, challenge.zone.centre, challenge.zone.diameter) == ("b", (60, 0), 40)
    for goal, chalk in (("edge", [BandMark]), ("knock-out", [ZoneMark]), ("gate", [])):
        table.set_value("objective", goal)
        assert [type(mark) for mark in table.chalk()] == chalk
        assert ("try_challenge" in table.view(SAY).can) == bool(chalk)
    table.drop_challenge()
    assert table.scene().challenge is None


def test_scattering_keeps_the_surface_and_forgets_the_shot(table):
    table.resurface(ice := preset_surfaces()["ice"])
    pull(table, "a", 20)
    table.scatter("euro", 3)
    assert {coin.currency for coin in table.position.coins} == {"euro"}
    assert (table.position.table.surface, table.summary(SAY)) == (ice, SAY("server.free"))


@pytest.mark.parametrize("file", [LeftTable, ChangedScene])
def test_a_table_is_kept_only_when_it_has_changed(file):
    table = FreeTable(SCENE, writer=(jobs := HeldJobs()), file=file())
    table.close()
    assert jobs.waiting == []
    table.flip("a")
    table.close()
    table.close()
    assert len(jobs.waiting) == 1
    jobs.run()
    kept = load_left_table() if file is LeftTable else load_scene(*saved_scenes())
    assert kept.position().coin("a").face == "tails"


@given(
    width=st.floats(100, 500),
    edge=st.sampled_from(Edge),
    x=st.floats(-200, 200),
    diameter=st.floats(3, 260),
)
def test_coins_always_find_a_lawful_place_on_a_changed_table(width, edge, x, diameter):
    position, table = load_scene().position(1), Table(width, 400, edge=edge)
    table = replace(table, obstacles=(kept_on(table, Obstacle("saucer", x, 0, diameter, 1)),))
    refitted(position, table).check(refereed=True)


def test_a_table_with_no_room_for_its_coins_is_refused():
    assert refitted(load_scene().position(1), Table(50, 50)) is None
