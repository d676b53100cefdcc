import statistics
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.model.coin import Face
from sandbox.model.currency import CURRENCIES
from sandbox.model.errors import InputError
from sandbox.model.table import Table
from support.coins import scattered

sides = st.floats(220, 2000)


@given(st.integers(0, 30), st.sampled_from(CURRENCIES), sides, sides, st.integers())
def test_the_purse_lies_on_the_table_half_heads_none_touching(count, currency, width, height, seed):
    scene = scattered(count, currency, Table(width, height))
    coins = scene.position(seed).coins
    assert [(c.id, c.value) for c in coins] == [(c.id, c.value) for c in scene.coins]
    assert abs(2 * sum(coin.face is Face.HEADS for coin in coins) - count) <= 1
    assert all(first.gap(second) > 0.3 for first, second in combinations(coins, 2))
    assert all(
        abs(c.x) + c.radius <= width / 2 and abs(c.y) + c.radius <= height / 2 for c in coins
    )


def test_a_seed_repeats_and_the_scenes_own_seed_wins():
    scene = scattered()
    assert scene.position(1) == scene.position(1) != scene.position(2)
    assert scene.position(1) != scene.position(-1)
    assert replace(scene, scatter_seed=0).position(2) == scene.position(0)


def test_no_coin_has_a_favoured_face_or_side():
    lasts = [scattered(5).position(seed).coins[-1] for seed in range(400)]
    assert sum(coin.face is Face.HEADS for coin in lasts) == pytest.approx(200, abs=40)
    assert statistics.mean(coin.x > 0 for coin in lasts) == pytest.approx(0.5, abs=0.1)


def test_on_a_large_table_the_coins_stay_round_the_middle():
    coins = scattered(table=Table(5000, 5000)).position().coins
    assert max(max(abs(coin.x), abs(coin.y)) for coin in coins) < 120


def test_a_crowded_table_is_still_dealt():
    position = scattered(120).position()
    position.check(refereed=True)
    assert list(position.touches()) == []


@pytest.mark.parametrize("table", [Table(60, 60), Table(5000, 25)])
def test_a_purse_that_does_not_fit_is_refused(table):
    with pytest.raises(InputError, match="does not fit"):
        scattered(table=table).position()
