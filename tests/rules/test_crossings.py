"""Points that lie exactly on a link, or within rounding of one."""

import cmath
import math
import random
from dataclasses import replace

import pytest
import shapely

from sandbox.game.game import Game
from sandbox.model.gesture import Drag
from sandbox.model.move import Foul, Kind
from sandbox.model.scene import Scene
from sandbox.model.table import Table
from sandbox.model.tolerances import PASSAGE
from sandbox.rules.fences import Gap, can_reach, linked
from sandbox.rules.moves import legal_moves
from sandbox.rules.paths import find_path
from support.coins import heads, position_of, tails
from support.positions import state_of

UPRIGHT = Gap((0, 1), (0.0, -20.0), (0.0, 20.0), -1.0)


def point(place):
    return place.real, place.imag


@pytest.mark.parametrize("speed", [15, 30, 60, 120, 31])
@pytest.mark.parametrize("turn", [1, 1j, -1, -1j])
def test_a_slide_dead_centre_through_too_narrow_a_gap_is_a_foul(speed, turn):
    places = {"m": (10, -60), "u": (1, 21.5j), "d": (1, -21.5j)}
    coins = [heads(name, value, *point(at * turn + 0j)) for name, (value, at) in places.items()]
    game = Game(Scene((*coins, tails("t", 500, *point(70 * turn + 0j)))))
    verdict = game.play(Drag("m", (point(45 * turn + 0j),), speed, careful=False)).verdict
    assert (verdict.foul, verdict.blamed) == (Foul.DISTURBED, ("d", "u"))


def test_a_step_that_ends_within_rounding_of_a_link_hides_no_crossing():
    rng = random.Random(0)
    for _ in range(2000):
        middle = complex(rng.uniform(-100, 100), rng.uniform(-100, 100))
        half = cmath.rect(20, rng.choice([0, math.pi / 2, rng.uniform(0, math.tau)]))
        gap = Gap((0, 1), point(middle - half), point(middle + half), -1.0)
        on = middle + half * rng.uniform(-0.9, 0.9)
        step = half * cmath.rect(rng.choice([0.003, 1]), rng.choice([1, -1]) * rng.uniform(0.2, 3))
        before, on, after = map(point, (on - step, on, on + step))
        assert gap.is_crossed_by([before, on, on, after])
        assert gap.is_crossed_by([before, on]) or gap.is_crossed_by([on, after])
        along = [point(middle + half * share) for share in (1.5, 2.7, 4.1)]
        assert not gap.is_crossed_by(along)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(
    ("xs", "y", "crossed"),
    [
        ((1, 0), 0, False),
        ((1, 0, 0), 0, False),
        ((0, 1), 0, True),
        ((1, 0, 1), 0, True),
        ((1, 0, -1), 0, True),
        ((1, 0, -1), 21, False),
    ],
)
def test_a_path_crosses_when_it_goes_on_from_a_link_to_either_side(side, xs, y, crossed):
    assert UPRIGHT.is_crossed_by([(side * x, y) for x in xs]) == crossed


@pytest.mark.parametrize("inside", [False, True])
def test_a_line_through_the_posts_of_a_fence_is_counted_once(inside):
    posts = [(x, y) for x in (-30, 0, 30) for y in (-30, 0, 30) if x or y]
    pen = [tails(str(post), 1, *post) for post in posts]
    outside = [(3 * x, 3 * y) for x, y in posts] + [(30, 90), (30, -90), (-90, 30), (90, 30)]
    for start in [(0, 0)] if inside else outside:
        links = linked(position_of(heads("m", 1, *start), *pen), 0)
        assert can_reach(*links, 0.0, 0.0) == inside
        assert {can_reach(*links, float(x), float(y)) for x, y in outside} == {not inside}


@pytest.mark.parametrize("seed", range(30))
def test_no_path_among_coins_in_rows_and_columns_takes_a_gap_that_is_shut(seed):
    """Here the tangents from coin to coin begin and end exactly on links."""
    rng = random.Random(seed)
    pitch = rng.choice([40.1, 40.05, 40.125])
    cells = rng.sample([(x * pitch, y * pitch) for x in range(-2, 3) for y in range(-2, 3)], 15)
    coins = [tails(str(number), 1, *cell) for number, cell in enumerate(cells[1:])]
    state = state_of(heads("m", 1, *cells[0]), *coins, table=Table(300, 300))
    pairs = replace(state.position, coins=tuple(coins)).pairs_within(20 + PASSAGE)
    shut = shapely.MultiLineString([(first.centre, second.centre) for first, second in pairs])
    moves = [move for move in legal_moves(state) if move.coin == "m" and move.kind is Kind.JOIN]
    for move in moves:
        assert not shapely.LineString(find_path(state.position, move)).intersects(shut)
    assert moves
