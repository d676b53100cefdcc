"""Impacts at one instant, and with obstacles and the rim."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.physics_impacts import CHECKS, deepest_overlap
from sandbox import Drag, Flick, Obstacle, Push, Table, load_scene
from sandbox.files.gestures import load_gestures
from sandbox.model.errors import UnsettledError
from sandbox.physics.perform import perform, settle
from support import quadrature
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import moving, wide_table

SCENES = Path(__file__).parent / "scenes"
COIN = heads("a", 10, 0, 0)
CUP = Obstacle("cup", 100, 0, 70, 0.5)


def played(scene, gestures, order=1):
    start = load_scene(SCENES / scene).position()
    start = replace(start, coins=start.coins[::order])
    return start, perform(start, load_gestures(SCENES / gestures)[0], motion=True)


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_each_stated_error_holds(check):
    figures = check(quick=True)
    assert figures
    assert [figure for figure in figures if not figure.met] == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_coin_that_hits_two_sends_them_equally_far_and_comes_back(order):
    start, trace = played("pair.json", "flick1000.json", order)
    for name in ("up", "down"):
        slid = math.dist(start.coin(name).centre, trace.settled.coin(name).centre)
        assert slid == pytest.approx(78.9, abs=0.05)
    assert trace.settled.coin("s").x == pytest.approx(-11.75 * math.sqrt(3) - 6.6, abs=0.05)
    one, other = trace.impacts
    assert (one.time, one.impulse) == pytest.approx((other.time, other.impulse))
    assert (one.px_after, one.energy_after) == pytest.approx((one.px_before, one.energy_before))


@pytest.mark.parametrize("scene", ["energy-row.json", "never-settles.json", "tunnel.json"])
def test_a_struck_row_never_gains_energy_and_settles(scene):
    start, trace = played(scene, "flick1000.json")
    assert np.diff(quadrature.energy(start.coins, trace.motion.states)).max() <= 0
    assert trace.seconds < 0.1


def test_a_shoved_row_of_the_most_unequal_coins_keeps_its_order():
    start, trace = played("tunnel.json", "shove.json")
    assert np.diff(trace.motion.states[..., 0]).min() > 24 - 0.3
    assert trace.settled.coin("s").x == pytest.approx(60, abs=0.05)
    assert trace.settled.coins[-1].x > start.coins[-1].x + 70


def test_a_push_into_a_cluster_ends_alike_with_the_coins_reversed():
    one, other = (played("order.toml", "order-push.json", order)[1] for order in (1, -1))
    assert one.strays.max() > 50
    for coin in one.settled.coins:
        assert other.settled.coin(coin.id).centre == pytest.approx(coin.centre, abs=1e-3)


def test_the_trace_says_what_was_hit_when_and_how_hard():
    table = Table(240, 200, edge="rim", obstacles=[Obstacle.usual("peg", 0, 60), CUP])
    cup, rim = perform(position_of(COIN, table=table), Flick("a", 2000, 0)).impacts[:2]
    speed = math.sqrt(2000**2 - 2 * 0.25 * G * (65 - COIN.radius))
    assert (cup.coin, cup.hit, cup.other, cup.obstacle) == ("a", "cup", None, 1)
    assert (cup.time, cup.speed) == pytest.approx(((2000 - speed) / (0.25 * G), speed), rel=1e-4)
    assert (cup.x, cup.y, cup.impulse) == pytest.approx((65, 0, 1.5 * COIN.mass * cup.speed))
    assert (cup.px_after / cup.px_before, cup.energy_after / cup.energy_before) == pytest.approx(
        (-0.5, 0.25)
    )
    assert (rim.hit, rim.other, rim.obstacle, rim.x) == ("rim", None, None, pytest.approx(-120))


def test_a_coin_shot_into_a_corner_comes_straight_back():
    table = Table(200, 200, edge="rim")
    trace = perform(position_of(COIN, table=table), Flick("a", 1200, math.pi / 4))
    assert [impact.hit for impact in trace.impacts] == ["rim", "rim"]
    assert trace.path[:, 0] == pytest.approx(trace.path[:, 1])
    assert trace.settled.coins[0].x < 60


def test_a_careful_hand_glides_round_a_cup_and_stops_at_the_rim():
    start = position_of(COIN, table=Table(edge="rim", obstacles=[CUP]))
    trace = perform(start, Drag("a", [(100, 30), (300, 30)]), motion=True)
    assert trace.impacts == ()
    assert deepest_overlap(start, trace.motion.states) <= 0
    assert trace.settled.coins[0].centre == pytest.approx((200 - COIN.radius, 30), abs=0.02)


def test_a_finger_reaches_over_the_rim_but_not_through_a_cup():
    table = Table(edge="rim", obstacles=[CUP])
    start = position_of(heads("a", 10, -180, 0), heads("b", 10, 150, 0), table=table)
    assert perform(start, Push([(-230, 0), (-150, 0)])).strays[0] > 40
    assert perform(start, Push([(0, 0), (160, 0)], 1000, careful=False)).mover is None


def test_a_coin_that_would_bounce_for_ever_is_refused():
    table = replace(wide_table(0), width=200, height=200, edge="rim", edge_restitution=1)
    with pytest.raises(UnsettledError):
        settle(position_of(moving(COIN, 500), table=table))
