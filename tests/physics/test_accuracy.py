"""The table's physics against closed forms and an independent quadrature."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ellipe, ellipk

from benchmarks.physics_accuracy import CHECKS
from sandbox.model.gesture import Flick
from sandbox.model.table import Contact
from sandbox.model.tolerances import STEP
from sandbox.physics.friction import force_share
from sandbox.physics.live import LiveSlide
from sandbox.physics.perform import perform, settle
from support import quadrature
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import moving, row_of, wide_table


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.__name__)
def test_each_stated_error_holds(check):
    figures = check(quick=True)
    assert figures
    assert [figure for figure in figures if not figure.met] == []


@pytest.mark.parametrize(("contact", "lever"), [(Contact.RIM, 1), (Contact.DISC, 2 / 3)])
@pytest.mark.parametrize("stop", ["engine", "reference"])
def test_pure_spin_matches_its_closed_form(contact, lever, stop):
    coin, table = moving(heads("a", 10, 0, 0), spin=-90), wide_table(contact=contact)
    if stop == "engine":
        trace = settle(position_of(coin, table=table))
        rest, seconds = trace.settled.coins[0], trace.seconds
    else:
        rest, seconds = quadrature.slide(coin, table.surface)
    slowing = 2 * lever * 0.25 * G / coin.radius
    assert rest.angle == pytest.approx(-(90**2) / (2 * slowing), rel=1e-3)
    assert seconds == pytest.approx(90 / slowing, abs=STEP)
    assert math.hypot(*rest.centre) < 1e-9


@pytest.mark.parametrize("contact", Contact)
def test_a_wide_hole_changes_the_slide_as_the_quadrature_says(contact):
    washer = replace(heads("a", 10, 0, 0), diameter=40.0, hole=30.0, vx=500.0, spin=60.0)
    table = wide_table(contact=contact)
    exact, _ = quadrature.slide(washer, table.surface)
    whole, _ = quadrature.slide(replace(washer, hole=0.0), table.surface)
    got = settle(position_of(washer, table=table)).settled.coins[0]
    assert (got.x, got.angle) == pytest.approx((exact.x, exact.angle), rel=5e-3)
    assert got.angle > 1.1 * whole.angle


def test_the_force_on_a_disc_matches_the_elliptic_integrals():
    ratio = np.array([0.05, 0.3, 0.653, 0.95])
    square = ratio**2
    exact = (
        4 * ((square + 1) * ellipe(square) + (square - 1) * ellipk(square)) / (3 * np.pi * ratio)
    )
    assert force_share(Contact.DISC, ratio, np.ones(4)) == pytest.approx(exact, abs=1e-4)
    assert force_share(Contact.RIM, np.array([5.0, 0.0]), np.zeros(2)).tolist() == [1, 1]


def test_touching_coins_that_slide_together_stop_where_one_alone_would():
    """Their contact puts them under pymunk's joints, where the rest are under the law alone."""
    coins = [moving(coin, vy=600, spin=0) for coin in row_of(3)]
    for coin in settle(position_of(*coins, table=wide_table())).settled.coins:
        assert coin.y == pytest.approx(600**2 / (2 * 0.25 * G), abs=0.02)


def test_joints_follow_the_coupled_law_too():
    pair = [moving(coin, vy=600, spin=70) for coin in row_of(2, gap=-0.02)]
    table = wide_table(coin_friction=0.0)
    exact, _ = quadrature.slide(pair[0], table.surface)
    got = settle(position_of(*pair, table=table)).settled.coins[0]
    assert (got.y, got.angle) == pytest.approx((exact.y, exact.angle), rel=5e-3)


def test_with_no_friction_an_elastic_impact_keeps_momentum_and_energy():
    coins = moving(heads("a", 500, -60, 5), 400), heads("b", 1, 0, 0)
    live = LiveSlide(position_of(*coins, table=wide_table(0.0, restitution=1, coin_friction=0)))
    before = live.states()
    live.step(240)
    masses, after = np.array([7.1, 1.0]), live.states()
    assert masses @ after[:, 3:5] == pytest.approx(masses @ before[:, 3:5])
    assert quadrature.energy(coins, after) == pytest.approx(quadrature.energy(coins, before))
    assert after[1, 3] > 400


@pytest.mark.parametrize("offset", [-1, 0.4])
def test_a_flick_right_of_centre_spins_the_coin_anticlockwise(offset):
    coin = heads("a", 5, 0, 0)
    motion = perform(position_of(coin), Flick("a", 500, math.pi / 2, offset), motion=True).motion
    # Shot up the table and struck at x = offset R, the impulse's moment is x times m v.
    spin = offset * coin.radius * coin.mass * 500 / quadrature.moment(coin)
    assert motion.states[0, 0] == pytest.approx([0, 0, 0, 0, 500, spin], abs=1e-9)
