"""Paths, measured with shapely."""

import math
import random
from dataclasses import replace

import pytest
import shapely

from sandbox.model.errors import IllegalMoveError
from sandbox.model.move import Kind, Move
from sandbox.model.table import Table
from sandbox.rules.geometry import neighbours
from sandbox.rules.moves import legal_moves
from sandbox.rules.paths import find_path, find_paths
from support.coins import heads, tails
from support.games import anywhere_in, random_game
from support.positions import gate, move_named, state_of


def gaps_along(position, move, path):
    """The least gap to each other coin, by its id, and to each obstacle, by its index."""
    mover, line = position.coin(move.coin), shapely.LineString(path)
    discs = {coin.id: coin for coin in position.coins if coin.on_table and coin is not mover}
    return {
        key: line.distance(shapely.Point(disc.centre)) - disc.radius - mover.radius
        for key, disc in (discs | dict(enumerate(position.table.obstacles))).items()
    }


@pytest.mark.parametrize("seed", range(60))
def test_a_path_is_found_to_any_landing_place_and_cuts_nothing(seed):
    rng = random.Random(seed)
    for state in random_game(seed, obstacles=seed >= 40)[::3]:
        position = state.position
        slides = [move for move in legal_moves(state) if move.kind is not Kind.FLIP]
        rolls = [move for move in slides if move.kind is Kind.ROLL]
        for move in rolls + rng.sample(slides, min(4, len(slides))):
            move, mover = anywhere_in(rng, move), position.coin(move.coin)
            path = find_path(position, move)
            assert (path[0], path[-1]) == (mover.centre, move.at)
            assert min(gaps_along(position, move, path).values()) >= -0.05
            assert max(position.table.overhang(mover.moved_to(place)) for place in path) <= 0.05
            if move.kind is Kind.ROLL:
                anchor = position.coin(*neighbours(position)[mover.id])
                assert max(anchor.gap(mover.moved_to(place)) for place in path) <= 0.3


@pytest.mark.parametrize("seed", range(12))
def test_paths_that_are_found_together_are_as_sound_and_about_as_short(seed):
    for state in random_game(seed, 10, obstacles=seed % 2)[::4]:
        position, moves = state.position, legal_moves(state)
        for move, path in zip(moves, find_paths(position, moves), strict=True):
            if move.at is None:
                assert path is None
                continue
            assert (path[0], path[-1]) == (position.coin(move.coin).centre, move.at)
            assert min(gaps_along(position, move, path).values()) >= -0.05
            alone = shapely.LineString(find_path(position, move))
            assert shapely.LineString(path).length <= alone.length + 0.1


def test_an_open_way_is_straight():
    state = state_of(heads("a", 1, -50, 0), tails("b", 1, 50, 0))
    start, end = find_path(state.position, move_named(state, "a+b"))
    assert (start, end) == ((-50, 0), pytest.approx((29.99, 0)))


def test_a_path_gives_a_coin_a_berth_and_is_no_longer_than_that_needs():
    state = state_of(heads("a", 1, -80, 0), heads("x", 1, 0, 0), tails("b", 1, 100, 0))
    move = move_named(state, "a+b")
    path = find_path(state.position, move)
    assert gaps_along(state.position, move, path)["x"] == pytest.approx(3, abs=0.01)
    shortest = 2 * (math.sqrt(80**2 - 23**2) + 23 * math.asin(23 / 80))
    assert shapely.LineString(path).length == pytest.approx(shortest, abs=0.5)


def test_a_path_to_the_far_side_of_a_coin_keeps_off_it_until_the_last():
    state = state_of(heads("a", 1, -50, 0), tails("b", 1, 50, 0))
    move = replace(move_named(state, "a+b"), at=(70.01, 0.0))
    assert gaps_along(state.position, move, find_path(state.position, move)[:-1])["b"] > 2.9


def test_a_tight_passage_is_taken_down_the_middle_and_only_for_want_of_another():
    state = gate(0.16)
    move = replace(move_named(state, "m+t"), at=(60 - 20.01 * 0.6, 20.01 * 0.8))
    gaps = gaps_along(state.position, move, find_path(state.position, move))
    assert 0.05 < gaps["a"] < 0.11 and 0.05 < gaps["b"] < 0.11
    roomy = replace(state.position, table=Table())
    assert gaps_along(roomy, move, find_path(roomy, move))["b"] > 1


@pytest.mark.parametrize(
    "move",
    [
        Move("m", Kind.JOIN, ("t",), (39.99, 0.0)),
        Move("m", Kind.JOIN, ("a",), (-10.0, 15.0)),
        Move("m", Kind.JOIN, ("a",), (-95.0, 0.0)),
        Move("m", Kind.ROLL, ("a", "b"), (-1.0, 0.0)),
        Move("m", Kind.FLIP),
    ],
    ids=["shut off", "inside a coin", "off the table", "nothing to roll on", "a flip"],
)
def test_a_move_with_no_path_is_refused(move):
    with pytest.raises(IllegalMoveError, match='coin "m"'):
        find_path(gate(0.1).position, move)
