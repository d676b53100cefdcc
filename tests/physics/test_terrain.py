"""Coins on patches and slopes."""

import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks import physics_soak
from benchmarks.physics_terrain import CHECKS
from sandbox import (
    CoinClustersError,
    Drag,
    Flick,
    Game,
    InputError,
    Obstacle,
    Patch,
    Push,
    Surface,
    Table,
    World,
    load_scene,
    simulate_flicks,
)
from sandbox.physics.forces import would_slip
from sandbox.physics.live import LiveSlide
from sandbox.physics.perform import perform, settle
from support import quadrature
from support.coins import heads, position_of, scattered
from support.quadrature import G
from support.slides import moving, wide_table

A = heads("a", 10, 0, 0)
ICE, GLUE = Surface().with_friction(0.04), Surface().with_friction(2)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_each_stated_error_holds(check):
    figures = check(quick=True)
    assert figures
    assert [figure for figure in figures if not figure.met] == []


@pytest.mark.parametrize("seed", range(6))
def test_rough_play_on_any_patches_and_slope_comes_to_rest_and_repeats(seed):
    physics_soak.check_round(seed, uneven=True)


def test_a_patch_that_no_coin_reaches_changes_nothing():
    plain = position_of(moving(A, 700, 50, 30), heads("b", 500, 60, 0), table=wide_table())
    patched = replace(plain, table=replace(plain.table, patches=[Patch.usual(GLUE, 0, 900)]))
    for one, other in zip(*(settle(each).settled.coins for each in (plain, patched)), strict=True):
        assert math.dist(one.centre, other.centre) < 0.01


def test_a_coin_turns_towards_the_rough_side_of_an_edge():
    table = Table(patches=[Patch("cloth", 0, 50, 400, 100)])
    assert perform(position_of(A, table=table), Flick("a", 500, 0)).settled.coins[0].angle > 0.1


def test_so_does_one_that_presses_on_the_rim():
    strip = Patch(Surface().with_friction(0.5), 0, 8, 2000, 16)
    table = replace(wide_table(0.05, coin_friction=0), patches=[strip])
    alone = World(position_of(moving(A, 600), table=table))
    alone.step(0.05)
    rim = replace(table, height=2 * A.radius, edge="rim", slope=35, slope_direction=-90)
    leaning = World(position_of(moving(A, 600), table=rim))
    leaning.step(0.05)
    expected = alone.position.coins[0].spin * math.cos(math.radians(35))
    assert leaning.position.coins[0].spin == pytest.approx(expected, rel=0.1)


def test_a_patch_may_have_a_restitution_of_its_own():
    table = replace(wide_table(0), patches=[Patch("ice", 50, 0, diameter=5, restitution=0.2)])
    world = World(position_of(moving(A, 900), heads("b", 10, 50 + A.radius, 0), table=table))
    world.step(0.05)
    (hit,) = world.impacts
    assert hit.impulse == pytest.approx(1.2 * A.mass / 2 * hit.speed)


@pytest.mark.parametrize(("friction", "rolls"), [(None, 0), (1.0, 1)])
def test_and_a_friction_between_coins_for_contacts_that_last(friction, rolls):
    sheet = Patch(ICE, 0, 0, 2000, 100, coin_friction=friction)
    table = replace(wide_table(coin_friction=0), height=2 * A.radius, edge="rim", patches=[sheet])
    world = World(position_of(A, table=replace(table, slope=30, slope_direction=-45)))
    world.step(0.2)
    coin = world.position.coins[0]
    assert -coin.spin * coin.radius / coin.vx == pytest.approx(rolls, abs=0.02)


def test_a_coin_that_cannot_stop_stays_put_until_it_is_flicked():
    table = Table(slope=math.degrees(math.atan(0.28)))
    assert settle(position_of(A, table=table)).seconds == 0
    assert not perform(position_of(A, table=table), Flick("a", 30, 1)).settled.coins[0].on_table
    dragged = perform(position_of(A, table=table), Drag("a", ((80, 20),))).settled.coins[0]
    assert dragged.centre == pytest.approx((80, 20), abs=0.02)


def test_a_coin_leans_on_another_until_that_is_taken_away():
    table = Table(slope=20, patches=[Patch(GLUE, 70, 0, 100, 100)])
    position = position_of(A, heads("b", 10, A.diameter, 0), table=table)
    assert would_slip(position)
    assert not would_slip(replace(position, coins=position.coins[1:]))
    world = World(position)
    world.run()
    assert world.position.coins[0].centre == pytest.approx((0, 0), abs=1e-3)
    world.step(1)
    world.flick("b", 1500, 0)
    world.run()
    assert world.position.coins[0].x > 20 - A.radius


def test_a_coin_slips_when_the_finger_lets_go_of_it():
    world = World(position_of(A, table=Table(slope=30)))
    world.press("a")
    world.step(1)
    assert world.position.coins[0].centre == pytest.approx((0, 0), abs=0.02)
    world.release()
    world.run()
    assert not world.position.coins[0].on_table


@pytest.mark.parametrize("table", [Table(slope=10), Table(patches=[Patch(ICE, 50, 0, 70, 60)])])
def test_a_careful_push_stops_short_of_a_coin_downhill_or_on_ice(table):
    position = position_of(A, heads("b", 10, 70, 0), table=table)
    trace = perform(position, Push(((-25, 0), (30, 0)), 400))
    assert trace.settled.coins[0].x > 45
    assert trace.strays[1] == 0


def test_a_finger_drags_a_heavy_coin_up_a_slope_and_across_glue():
    table = Table(slope=15, slope_direction=180, patches=[Patch(GLUE, 50, 0, 40, 90, 30)])
    trace = perform(position_of(replace(A, mass=900), table=table), Drag("a", ((120, 0),)))
    assert np.abs(trace.path[:, 1]).max() < 0.03
    assert trace.settled.coins[0].x == pytest.approx(120, abs=0.02)


def test_a_heap_against_the_rim_comes_to_rest_as_a_valid_scene():
    table = Table(600, 500, edge="rim", slope=80, slope_direction=225)
    trace = settle(scattered(40, table=table).position(1))
    assert trace.seconds < 3
    trace.settled.check(refereed=False)


def test_a_coin_that_never_rests_is_refused_with_the_slope_named():
    table = replace(wide_table(0), width=200, height=200, edge="rim", edge_restitution=1, slope=5)
    position = position_of(A, table=table)
    for play in (World(position).run, lambda: simulate_flicks(position, "a", 100, 0)):
        with pytest.raises(
            CoinClustersError, match="still be moving after 120 s, on a slope of 5°"
        ):
            play()


def test_many_flicks_end_as_in_a_world():
    patches = [Patch.usual("napkin", 60, 30), Patch.usual("wet-ring", -50, 0)]
    cup = Obstacle.usual("cup", 0, -100)
    table = Table(edge="rim", obstacles=[cup], patches=patches, slope=9, slope_direction=250)
    position, angles = scattered(8, table=table).position(3), np.linspace(0, 6, 25).tolist()
    rest = simulate_flicks(position, "1", 900, angles, 0.3)
    for x, y, angle in zip(rest.x, rest.y, angles, strict=True):
        coins = perform(position, Flick("1", 900, angle, 0.3)).settled.coins
        assert np.column_stack([x, y]) == pytest.approx(
            np.array([each.centre for each in coins]), abs=0.01
        )


def test_a_place_within_a_step_lies_on_the_curve():
    table = replace(wide_table(0), slope=30, slope_direction=90)
    live = LiveSlide(position_of(moving(A, 100), table=table))
    live.step(48)
    assert live.states(0.001)[0, :2] == pytest.approx((10.1, G / 4 * 0.101**2))


def test_the_forces_on_a_coin():
    world = World(position_of(A, table=Table(slope_direction=90)))
    assert world.forces("a").friction == (0, 0)
    world.tilt(10)
    pull = A.mass * G * math.sin(math.radians(10))
    assert world.forces("a").downhill == pytest.approx((0, pull))
    assert world.forces("a").friction == pytest.approx((0, -pull))
    world.tilt(0)
    world.add(edge := Patch(GLUE, 0, 50, 300, 100))
    world.flick("a", 500, 0)
    forces = world.forces("a")
    assert forces.friction == pytest.approx((-A.mass * G * (2 + 0.25) / 2, 0), abs=1e-3)
    assert forces.torque == pytest.approx(A.mass * G * (2 - 0.25) * A.radius / math.pi)
    world.remove(edge)
    assert world.forces("a").friction == pytest.approx((-A.mass * G * 0.25, 0))
    with pytest.raises(InputError, match="no such patch"):
        world.remove(edge)
    with pytest.raises(InputError, match="slope must be from 0 to 80"):
        world.tilt(95)


def test_a_row_that_breaks_loose_gains_no_energy():
    table = Table(edge="rim", slope=50, patches=[Patch(GLUE, 60, 0, 96.5, 100)])
    row = heads("c", 500, -25, 0), A, heads("b", 1, 21.75, 0)
    position = position_of(*row, table=table)
    total = quadrature.total_energy(position, settle(position, motion=True).motion.states)
    assert total[-1] < total[0] - 1e6
    assert np.diff(total).max() < 1e-3


def test_free_play_opens_once_its_coins_have_slipped():
    scene = load_scene("sandbox").showing(position_of(A, table=Table(edge="rim", slope=30)))
    assert Game(scene).position.coins[0].x == pytest.approx(200 - A.radius, abs=0.05)


def test_a_game_is_played_by_hand_on_a_slope_and_keeps_a_surface_that_holds():
    patches = [Patch.usual("napkin", 60, 30), Patch.usual("wet-ring", -50, 0)]
    game = Game(scattered(table=Table(patches=patches, slope=10, slope_direction=30)), seed=2)
    with pytest.raises(InputError, match="a coin would not rest on the table's own surface"):
        game.resurface("glass")
    assert game.position.table.surface == Surface()
    while not game.over:
        move = game.moves[len(game.moves) // 2]
        assert game.play(move).verdict.kind == move.kind
