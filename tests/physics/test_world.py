"""`sandbox.World`, as a program uses it."""

import io
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from benchmarks.physics_impacts import deepest_overlap
from benchmarks.physics_thresholds import gas
from sandbox import CoinClustersError, Flick, InputError, Obstacle, Table, World, load_scene
from sandbox.physics.perform import perform
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import grid_of, moving, wide_table

A, B = heads("a", 10, 0, 0), heads("b", 100, 60, 5)
PAIR = position_of(A, B)
BRAKING = 0.25 * G


def test_a_flick_ends_as_in_a_game_however_the_time_is_cut():
    whole, cut = World(PAIR), World(PAIR)
    for world in (whole, cut):
        world.flick("a", 800, 0.05, offset=0.3)
        assert not world.settled
    whole.step(1)
    for _ in range(1000):
        cut.step(0.001)
    assert whole.position == cut.position == perform(PAIR, Flick("a", 800, 0.05, 0.3)).settled
    assert (whole.time, cut.time, whole.settled) == (1, 1, True)
    assert len(whole.impacts) == 1
    assert whole.impacts == cut.impacts


def test_an_impact_is_timed_from_the_worlds_start_through_rests_and_changes():
    world = World(position_of(A))
    world.step(2)
    world.flick("a", 800, 0)
    world.step(0.025)
    world.add(replace(A, id="b", x=100))
    world.run()
    (impact,) = world.impacts
    speed = math.sqrt(800**2 - 2 * BRAKING * (100 - A.diameter))
    assert (impact.coin, impact.other) == ("a", "b")
    assert impact.time == pytest.approx(2 + (800 - speed) / BRAKING, abs=1e-5)
    assert (impact.speed, impact.impulse) == pytest.approx((speed, 0.9 * A.mass * speed), rel=1e-4)
    assert impact.momentum_after == pytest.approx(impact.momentum_before)
    assert impact.energy_after / impact.energy_before == pytest.approx((1 + 0.8**2) / 2)


@pytest.mark.parametrize("rate", [None, 25])
def test_a_run_gives_columns_that_pandas_takes(rate):
    world = World(position_of(A, heads("far", 1, 0, 100)))
    world.step(0.5)
    world.flick("a", 600, 0)
    table = pd.DataFrame(world.run(rate=rate))
    a = table[table.coin == "a"]
    since = np.minimum(a.time - 0.5, 600 / BRAKING).to_numpy()
    assert np.diff(a.time) == pytest.approx(1 / (rate or 480))
    assert a.x.to_numpy() == pytest.approx(600 * since - BRAKING * since**2 / 2, abs=0.002)
    assert a.px.to_numpy() == pytest.approx(A.mass * (600 - BRAKING * since), abs=1e-6)
    assert a.energy.to_numpy() == pytest.approx(A.mass * a.speed.to_numpy() ** 2 / 2)
    assert (len(table), world.settled) == (2 * len(a), True)


def test_the_finger_drags_and_stays_down_through_changes():
    world = World(PAIR)
    world.press("a")
    world.move((-50, 40))
    world.step(0.02)
    world.remove("b")
    world.add(heads("c", 1, 100, 100))
    world.flick("c", 200, 0)
    world.run()
    assert world.position.coin("a").centre == pytest.approx((-50, 40), abs=0.01)
    assert world.position.coin("c").x == pytest.approx(100 + 200**2 / (2 * BRAKING), abs=0.01)
    world.move((-80, 40))
    assert not world.settled
    world.release()
    world.run()
    assert world.position.coin("a").centre == pytest.approx((-80, 40), abs=0.01)


def test_the_finger_pushes_from_the_table_and_may_throw():
    def slid(at, **how):
        world = World(position_of(A))
        world.press(at, **how)
        for x in range(0, 41, 4):
            world.move((at[0] + x, 0))
            world.step(0.01)
        world.release()
        return world.run()["x"][-1]

    assert slid((2, 0)) == pytest.approx(40, abs=0.05)
    assert slid((2, 0), throw=True) > 60
    assert slid((-30, 0)) >= 10 + 6 + A.radius - 0.05


CHANGES = {
    "flick": lambda world: world.flick("far", 100, 0),
    "add a peg": lambda world: world.add(Obstacle.usual("peg", 150, 100)),
    "add a coin": lambda world: world.add(heads("new", 1, 150, 100)),
    "remove": lambda world: world.remove("far"),
    "press": lambda world: world.press("far"),
    "press the table": lambda world: world.press((100, -100)),
}
ROOMY = position_of(heads("far", 1, 0, 100), A, table=wide_table())


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("wait", [0, 0.01, 0.05])
@pytest.mark.parametrize(("at", "throw"), [((2, 0), False), ((2, 0), True), ((20, 0), False)])
def test_a_released_finger_finishes_its_move_whatever_comes_next(change, wait, at, throw):
    def rest_of_a(then):
        world = World(ROOMY)
        world.press(at, throw=throw)
        for way in range(0, 41, 4):
            world.move((at[0] - way, 0))
            world.step(0.01)
        if not throw:
            world.move((-160, 0))
        world.release()
        world.step(wait)
        then(world)
        world.run()
        return world.position.coin("a").x

    undisturbed = rest_of_a(lambda world: None)
    assert undisturbed < -60
    assert rest_of_a(CHANGES[change]) == pytest.approx(undisturbed, rel=0.02)


def test_a_throw_keeps_its_speed_through_a_change_of_the_table():
    def thrown(then):
        world = World(ROOMY)
        world.press("a", throw=True)
        for x in range(0, 81, 8):
            world.move((x, 0))
            world.step(0.01)
        then(world)
        world.release()
        return world.run()["x"].max()

    assert thrown(CHANGES["add a peg"]) == pytest.approx(thrown(lambda world: None), abs=0.5)


def test_gestures_that_are_asked_for_at_once_are_played_in_order():
    world = World(ROOMY)
    for coin, place in (("a", (-100, 0)), ("far", (100, 100)), ((-100, 0), (-100, -50))):
        world.press(coin)
        world.move(place)
        world.release()
    world.flick("a", 500, 0)
    assert not world.settled
    world.run()
    assert world.position.coin("far").centre == pytest.approx((100, 100), abs=0.01)
    slid = 500**2 / (2 * BRAKING)
    assert world.position.coin("a").centre == pytest.approx((-100 + slid, -50), abs=0.01)


def test_a_gesture_that_waits_is_dropped_with_its_coin():
    world = World(ROOMY)
    world.press("a")
    world.move((-100, 0))
    world.release()
    world.press("far")
    world.move((50, 50))
    world.remove("far")
    world.run()
    assert world.position.coin("a").x == pytest.approx(-100, abs=0.01)


@pytest.mark.parametrize(("seconds", "frames"), [(0.11, 2), (0.1, 2), (0.09, 1), (0, 1), (None, 4)])
def test_no_row_is_later_than_the_world(seconds, frames):
    world = World(position_of(moving(A, 700)))
    rows = world.run(seconds, rate=10)
    since = np.minimum(rows["time"], 700 / BRAKING)
    assert rows["time"] == pytest.approx(np.arange(frames) / 10)
    assert rows["time"][-1] <= world.time + 1e-12
    assert rows["x"] == pytest.approx(700 * since - BRAKING * since**2 / 2)


def test_each_row_of_a_great_crowd_is_the_world_at_that_time():
    start = grid_of(1000, all_moving=True)
    rows, twin = World(start).run(1.2, rate=60), World(start)
    assert len(rows["x"]) == 73 * 1000
    for places in rows["x"].reshape(73, 1000)[1:20]:
        twin.step(1 / 60)
        assert places.tolist() == [coin.x for coin in twin.position.coins]


@pytest.mark.parametrize("rate", [77, 5000])
def test_rows_between_steps_keep_the_energy_of_an_elastic_gas(rate):
    start = gas(0, 4, 2000, 28)
    rows, bare = World(start), World(start)
    table = pd.DataFrame(rows.run(0.2, rate=rate))
    bare.step(0.2)
    energies = table.groupby("time").energy.sum().to_numpy()
    assert energies == pytest.approx(energies[0], rel=1e-9)
    states = table[["x", "y"]].to_numpy().reshape(len(energies), -1, 2)
    assert deepest_overlap(start, states) < 1e-6
    assert (rows.position, rows.impacts) == (bare.position, bare.impacts)


def test_too_many_rows_are_refused_before_any_time_passes():
    world = World(grid_of(1000, all_moving=True))
    with pytest.raises(InputError, match="2,000,000 rows"):
        world.run(10.001)
    world.step(0.0015)
    assert world.time == 0


def test_a_run_to_rest_says_that_it_passed_the_limit_of_rows(monkeypatch):
    monkeypatch.setattr("sandbox.model.limits.MAX_COIN_FRAMES", 50)
    world = World(position_of(moving(A, 700)))
    with pytest.warns(UserWarning, match=r"none between 0\.098 s") as warned:
        rows = world.run()
    assert warned[0].filename == __file__
    assert (len(rows["x"]), rows["time"][-1]) == (49, world.time)
    assert rows["x"][-1] == pytest.approx(700**2 / (2 * BRAKING))


def test_a_list_of_impacts_that_is_not_whole_says_so(monkeypatch):
    monkeypatch.setattr("sandbox.physics.engine.MOST_IMPACTS", 5)
    world = World(gas(0, 3, 600, 45))
    world.step(1)
    with pytest.warns(UserWarning, match="some impacts are missing"):
        assert len(world.impacts) == 5


def test_obstacles_come_and_go():
    world, cup = World(position_of(A)), Obstacle.usual("cup", 100, 0)
    world.add(cup)
    world.flick("a", 900, 0)
    world.run()
    world.remove(cup)
    assert [impact.hit for impact in world.impacts] == ["cup"]
    assert world.position.table == Table()


def test_a_table_with_no_friction_runs_for_a_time_but_never_to_rest():
    world = World(position_of(moving(A, 10), table=wide_table(0)))
    assert world.run(2)["x"][-1] == pytest.approx(20)
    with pytest.raises(CoinClustersError, match="still be moving"):
        world.run()


def test_an_empty_world_runs():
    assert pd.DataFrame(World(position_of()).run(0.1, rate=30)).shape == (0, 13)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda world: world.flick("z", 1, 0), 'no coin "z"'),
        (lambda world: world.flick("a", math.nan, 0), "speed must be a finite number"),
        (lambda world: world.move((0, 0)), "Call press first"),
        (lambda world: world.press(3), "at must be"),
        (lambda world: world.add(replace(B, x=-90)), 'two coins have the id "b"'),
        (lambda world: world.add(replace(A, id="c", x=5)), 'coins "a" and "c" overlap'),
        (lambda world: world.add(replace(A, id="c", x=900)), "off the table"),
        (lambda world: world.add(Obstacle.usual("cup", 0, 0)), '"a": it overlaps'),
        (lambda world: world.remove(Obstacle.usual("cup", 0, 0)), "no such cup"),
        (lambda world: world.step(-1), "seconds must be from 0 to 120"),
        (lambda world: world.run(rate=0), "rate must be from 1"),
    ],
)
def test_a_wrong_call_is_refused_and_changes_nothing(call, message):
    world = World(PAIR)
    with pytest.raises(InputError, match=message):
        call(world)
    assert (world.position, world.time) == (PAIR, 0)


def test_a_notebook_shows_positions_and_scenes_as_pictures():
    for shown in (PAIR, load_scene("default")):
        with Image.open(io.BytesIO(shown._repr_png_())) as picture:
            assert (picture.format, picture.size) == ("PNG", (640, 400))
            assert len(picture.getcolors(10**6)) > 1000
