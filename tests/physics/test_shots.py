"""`sandbox.simulate_flicks`."""

import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.physics_shots import table_and_shots, through_world
from sandbox import CoinClustersError, Edge, InputError, Obstacle, Table, simulate_flicks
from sandbox.physics import shots
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import block_of, moving, wide_table

A, B = heads("a", 10, 0, 0), heads("b", 100, -60, 5)


def assert_as_in_a_world(position, coin, figures):
    rest = simulate_flicks(position, coin, *figures)
    for row, shot in enumerate(np.transpose(figures).tolist()):
        coins = through_world(position, coin, *shot).position.coins
        for name in ("x", "y", "angle", "on_table"):
            wanted = [getattr(each, name) for each in coins]
            assert getattr(rest, name)[row].tolist() == pytest.approx(wanted, abs=1e-6)


def test_a_grid_of_shots_stops_where_the_closed_form_says():
    speeds, angles = np.array([[0], [200], [900], [1300]]), np.linspace(-1.5, 1.5, 1000)
    rest = simulate_flicks(position_of(B, A, table=wide_table()), "a", speeds, angles)
    ends = (speeds**2 / (2 * 0.25 * G) * np.exp(1j * angles)).ravel()
    assert rest.x[:, 1] + 1j * rest.y[:, 1] == pytest.approx(ends)
    assert (rest.x[:, 0] == B.x).all()


@pytest.mark.parametrize("seed", [0, 5, 11])
def test_shots_in_a_game_end_as_in_a_world(seed):
    assert_as_in_a_world(*table_and_shots(seed, 30))


def test_so_do_those_with_obstacles_a_rim_and_coins_on_the_move():
    table = Table(300, 200, edge=Edge.RIM, obstacles=(Obstacle.usual("cup", 80, 0),))
    angles = np.linspace(0, math.tau, 20)
    figures = np.full(20, 1500), angles, np.sin(3 * angles)
    assert_as_in_a_world(position_of(A, moving(B, 100, 300, 20), table=table), "a", figures)


def test_a_shot_with_a_lasting_contact_goes_to_pymunk(monkeypatch):
    played, space = [], shots.Space
    monkeypatch.setattr(shots, "Space", lambda *given: played.append(1) or space(*given))
    table = wide_table(restitution=0.0)
    position = position_of(heads("a", 500, -40, 9), *block_of(3), table=table)
    assert_as_in_a_world(position, "a", ([900, 900, 600], [0, math.pi, 0.2], [0.8, 0, -0.5]))
    assert len(played) == 2


def test_a_coin_falls_in_one_shot_and_is_back_for_the_next():
    rest = simulate_flicks(position_of(A), "a", [3000, 100], 0)
    assert rest.on_table.tolist() == [[False], [True]]


@pytest.mark.parametrize(("speed", "rows"), [(300, 1), ([], 0)])
def test_one_shot_or_none_has_as_many_rows(speed, rows):
    assert simulate_flicks(position_of(A, B), "a", speed, 0).angle.shape == (rows, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("z", 100, 0), 'no coin "z"'),
        (("a", [100, -1], 0), "shot 1: speed must be from 0"),
        (("a", 100, [0, 0, math.nan]), "shot 2: angle must be a finite number"),
        (("a", 100, 0, 2), "offset must be from -1 to 1"),
        (("a", "100", 0), "speed must be a number or an array"),
        (("a", [1, 2], [1, 2, 3]), r"speed \(2,\), angle \(3,\)"),
        (("a", np.ones((10**5, 1)), np.ones(10**5)), "shots times coins must be"),
    ],
)
def test_a_wrong_argument_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate_flicks(position_of(A), *arguments)


def test_shots_that_never_end_are_refused():
    table = replace(wide_table(0), edge=Edge.RIM, edge_restitution=1)
    with pytest.raises(CoinClustersError, match="still be moving"):
        simulate_flicks(position_of(A, table=table), "a", np.full(100_000, 100), 0)
