"""The generator on positions whose answers can be worked out on paper."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from sandbox.model.coin import Coin, Face
from sandbox.model.errors import InputError
from sandbox.model.move import Kind
from sandbox.model.options import Leave
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.rules.board import EVERY_MOVE, Board, Scratch, new_rows
from sandbox.rules.effect import play
from sandbox.rules.generator import list_moves
from sandbox.rules.geometry import within
from sandbox.rules.loading import load_board, spare, spare_board
from sandbox.rules.moves import all_rows, count_moves, has_move, legal_moves, move_of, slides_of
from sandbox.rules.paths import find_path
from support.coins import heads, scattered, tails
from support.games import classes, random_game
from support.oracle import BRACKET, oracle_moves
from support.positions import gate, move_named, named, state_of

FENCE = [
    heads(name, 100, *at)
    for name, at in zip("bcde", [(26, 0), (0, 26), (-26, 0), (0, -26)], strict=True)
]
CHAIN = [
    heads("a", 500, 0, 0),
    tails("b", 10, -25, 0),
    tails("c", 10, 25, 0),
    heads("d", 1, 46.75, 0),
]
TWO_PAIRS = [
    tails("a", 10, -100, 0),
    heads("b", 1, -78.25, 0),
    tails("c", 5, 60, 0),
    heads("d", 500, 84.25, 0),
]
HUB = tails("a", 500, 0, 0)

# A class is written as its coin, then + to join, @ to roll or > to leave, then the coins touched.
WORKED = {
    "one move of each kind": (
        [tails("a", 500, -35, 0), tails("b", 10, 0, 0), heads("c", 1, 0, 21.75)],
        "a+c c>a c@ab",
    ),
    "a join heeds faces and not values": (
        [heads("a", 500, -80, 0), tails("b", 1, 0, 0), heads("c", 10, 80, 0)],
        "a+b b+a b+c c+b",
    ),
    "both sides of a notch are one class": (
        [tails("a", 10, -15, 0), tails("b", 50, 15, 0), heads("c", 5, 0, 80)],
        "a+c b+c c+a c+ab c+b",
    ),
    "a notch of two faces is no use": (
        [tails("a", 10, -15, 0), heads("b", 50, 15, 0), heads("c", 5, 0, 80)],
        "a+b a+c b+a c+a",
    ),
    "a fence stops both ways": (
        [heads("a", 10, 0, 0), *FENCE, tails("f", 1, 120, 0)],
        "b+f c+f d+f e+f f+b f+bc f+be f+c f+cd f+d f+de f+e",
    ),
    "a fenced coin moves inside and is touched from outside": (
        [
            heads("a", 10, 0, 0),
            heads("b", 1, 0, 24.5),
            tails("c", 1, -21.2176, -12.25),
            heads("d", 1, 21.2176, -12.25),
            tails("e", 500, 120, 0),
        ],
        "a+c b+c b+e c+a c+ab c+ad c+b c+d d+c d+e e+a e+ab e+ad e+b e+d",
    ),
    "one coin and two edges make a fence": (
        [heads("a", 10, 187, 137), heads("b", 500, 167, 117), tails("c", 5, 0, 0)],
        "b+c c+b",
    ),
    "two touches pin a coin": (
        [
            heads("a", 1, 0, 0),
            tails("b", 10, 21.75, 0),
            tails("c", 50, -20.5, 0),
            heads("d", 100, 0, 90),
            tails("e", 500, 100, 90),
        ],
        "b>d c>d d+b d+c d+e e+a e+d",
    ),
    "a roll may end on a cheap coin": (
        [HUB, heads("b", 10, 0, 25), tails("c", 1, -35, 0)],
        "b@ac c+b",
    ),
    "a roll stops at the first coin each way": (
        [
            HUB,
            heads("b", 1, 0, 23.25),
            tails("c", 1, -42, 0),
            tails("d", 1, 42, 0),
            tails("e", 1, 0, -42),
        ],
        "b@ac b@ad c+b d+b e+b",
    ),
    "coins of its own face stop a roll": (
        [
            HUB,
            heads("b", 1, 0, 23.25),
            heads("c", 1, -42, 0),
            heads("d", 1, 42, 0),
            tails("e", 1, 0, -42),
        ],
        "c+a c+ae c+e d+a d+ae d+e e+b e+c e+d",
    ),
    "a roll may take the long way": (
        [
            HUB,
            heads("b", 1, -4.0373, 22.8968),
            heads("c", 1, 42, 0),
            tails("d", 1, 10.8704, -40.5689),
        ],
        "b@ad c+a c+ad c+d d+b d+c",
    ),
    "the edge stops a roll": (
        [
            tails("a", 500, 0, -130),
            heads("b", 1, -23.25, -130),
            heads("c", 1, 0, -88),
            tails("d", 1, 42, -130),
        ],
        "c+a c+ad c+d d+b d+c",
    ),
    "leaving needs strictly more": (
        [
            tails("a", 10, 0, 0),
            heads("b", 1, 21.75, 0),
            tails("c", 10, -100, 80),
            tails("d", 5, 0, 80),
            tails("e", 50, 100, 80),
        ],
        "b>e c+b d+b e+b",
    ),
    "one dear coin of a notch is enough": (
        [
            tails("a", 10, 0, -80),
            heads("b", 1, 21.75, -80),
            tails("c", 5, -15, 40),
            tails("d", 100, 15, 40),
        ],
        "b>cd b>d c+b d+b",
    ),
    "only the touched coin counts": (TWO_PAIRS, "a>d d>a"),
    "no move is left": (CHAIN, ""),
    "0.3 is a touch and 0.31 is not": (
        [
            tails("a", 10, -100, 0),
            heads("b", 10, -76.2, 0),
            tails("c", 10, 60, 0),
            heads("d", 10, 83.81, 0),
        ],
        "c+b c+d d+a d+c",
    ),
    "a coin on its own face may leave but not roll": (
        [heads("a", 10, 0, 0), heads("b", 1, 21.75, 0), tails("c", 50, -35, 0)],
        "a>c b>c c+a c+b c+ab",
    ),
    "a fallen coin is neither mover, target nor obstacle": (
        [heads("a", 1, 0, 0), tails("b", 1, 60, 0), replace(tails("c", 1, 40, 0), on_table=False)],
        "a+b b+a",
    ),
    "an overhanging coin cannot slide": ([heads("a", 1, 195, 0), tails("b", 1, 0, 0)], "b+a"),
    "an empty table": ([], ""),
}


@pytest.mark.parametrize(("coins", "answer"), WORKED.values(), ids=WORKED)
def test_worked_positions(coins, answer):
    state = state_of(*coins)
    assert named(state) == set(answer.split())
    assert has_move(state) == bool(answer)
    assert count_moves(state) == len(legal_moves(state)) == len(answer.split())


@pytest.mark.parametrize(
    ("coins", "answer"),
    [
        (TWO_PAIRS, "a>d b>c d>a"),
        (CHAIN, "d>b"),
        (
            [
                tails("a", 10, -21.75, 0),
                heads("b", 1, 0, 0),
                tails("c", 10, 21.75, 0),
                heads("d", 500, 46.75, 0),
            ],
            "a>d",
        ),
    ],
    ids=["a coin behind counts", "its own cluster counts", "the mover does not count"],
)
def test_the_cluster_reading_of_leaving(coins, answer):
    assert named(state_of(*coins, leave=Leave.CLUSTER)) == set(answer.split())


@pytest.mark.parametrize(
    ("slack", "passes", "touches_both"),
    [
        (-0.1, False, True),
        (0.0, False, True),
        (0.14, False, True),
        (0.16, True, True),
        (0.55, True, True),
        (0.61, True, False),
    ],
)
def test_a_gap_about_as_wide_as_the_mover(slack, passes, touches_both):
    moves = named(gate(slack))
    assert ("m+t" in moves) == passes
    assert ("m+ab" in moves) == touches_both


def test_a_roll_may_stop_at_a_coin_that_it_brushes_or_go_on():
    brushed = tails("c", 1, -(13.25 + 20 + 0.25 + 10), 0)
    state = state_of(
        HUB, heads("b", 1, 0, 23.25), brushed, heads("d", 1, 42, 0), tails("e", 1, 0, -42)
    )
    assert {"b@ac", "b@ae"} <= named(state)


def pocket(back_gap, side_gap, back=tails):
    """A 1 yen pocket at the origin, open to the north: a coin behind it and one on each side."""
    x, y = ((20 + side_gap) * f(math.radians(20)) for f in (math.cos, math.sin))
    sides = tails("a", 1, -x, -y), tails("b", 1, x, -y)
    return state_of(heads("m", 1, 0, 80), *sides, back("c", 1, 0, -20 - back_gap))


def test_three_touches():
    state = pocket(0.1, 0.1)
    assert "m+abc" in named(state)
    assert "m+abc" not in named(pocket(0.5, 0.0))


def test_a_moves_effect_is_told_of_every_coin_that_it_lands_on():
    state, scratch = pocket(0.1, 0.1), Scratch.new()
    told = {}
    for row in all_rows(load_board(state, Board.new())):
        play(load_board(state, Board.new()), scratch, row, 0.5, True)
        touches = scratch.effect.touches[: scratch.effect.touch_count]
        told[move_of(state, row)] = tuple(sorted(state.position.coins[n].id for n in touches))
    assert ("a", "b", "c") in told.values()
    assert all(move.touches == touches for move, touches in told.items())


def test_a_notch_is_lost_to_a_coin_of_the_movers_face_only_where_no_place_is_clear_of_it():
    assert "m+ab" in named(pocket(0.1, 0.0, back=heads))  # the mover stops a little short
    assert "m+ab" not in named(pocket(0.0, 0.25, back=heads))


def test_a_coin_may_be_touched_through_a_fence_by_tolerance_alone():
    x, y = (20.33 * f(math.radians(20)) for f in (math.cos, math.sin))
    guards = heads("a", 1, -x, -y), heads("b", 1, x, -y)
    state = state_of(heads("m", 1, 0, 20), *guards, tails("c", 1, 0, -20.27), table=Table(60, 61))
    state = replace(state, position=state.position.with_coins(heads("m", 1, 0, 20.4)))
    move = move_named(state, "m+c")
    landed = state.position.coin("m").moved_to(move.at)
    assert landed.gap(state.position.coin("c")) == pytest.approx(0.28)


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize(
    ("side", "value", "start", "others"),
    [
        (
            191.94,
            1,
            (-77.896, -1.708),
            [(50, 25.688, -75.936), (50, 43.849, -65.372), (500, 10.666, -37.86)],
        ),
        (
            134.74,
            500,
            (-36.249, 51.438),
            [(5, 13.061, -29.842), (1, 36.371, -56.117), (100, 38.302, -19.258)],
        ),
    ],
)
def test_a_notch_that_is_cut_by_a_gap_too_tight_to_pass(side, value, start, others, mirror):
    """The snuggest place lies beyond the gap, and only a sliver of the notch is on this side."""
    coins = [tails(name, v, mirror * x, y) for name, (v, x, y) in zip("abc", others, strict=False)]
    mover = heads("m", value, mirror * start[0], start[1])
    state = state_of(mover, *coins, table=Table(side, side))
    assert ("m", "join", ("a", "b"), False) in oracle_moves(state, [], -BRACKET)
    assert oracle_moves(state, [], -BRACKET) <= classes(state) <= oracle_moves(state, [], BRACKET)
    move = move_named(state, "m+ab")
    assert math.dist(find_path(state.position, move)[-1], move.at) < 1e-6


def test_a_table_exactly_one_coin_wide():
    row = heads("a", 1, -60, 0), tails("b", 1, 0, 0), heads("c", 1, 60, 0)
    state = state_of(*row, table=Table(200, 20))
    assert named(state) == {"a+b", "b+a", "b+c", "c+b"}
    assert move_named(state, "a+b").at == pytest.approx((-20.01, 0), abs=1e-3)


def test_arcs_are_the_circle_less_the_shadows():
    state = state_of(heads("m", 1, 0, 90), tails("a", 1, 0, 0), heads("b", 1, 30, 0))
    (arc,) = move_named(state, "m+a").arcs
    shadow = math.acos((30**2 + 20.01**2 - 20.32**2) / (2 * 30 * 20.01))
    assert (arc.centre, arc.radius) == ((0, 0), pytest.approx(20.01))
    assert (arc.start, arc.length) == pytest.approx((shadow, math.tau - 2 * shadow))


def test_a_giant_may_touch_dozens_of_small_coins():
    ring = [
        Coin(f"c{i}", 1, Face.TAILS, 102.51 * math.cos(a), 102.51 * math.sin(a), 5.0, 1.0)
        for i, a in enumerate(math.pi + 0.05 * k for k in range(2, 60))
    ]
    giant = Coin("m", 1, Face.HEADS, 0.0, 300.0, 200.0, 500.0)
    moves = slides_of(state_of(giant, *ring, table=Table(1000, 1000)), "m")
    assert max(len(move.touches) for move in moves) == len(ring)


@pytest.mark.parametrize("seed", range(25))
def test_every_place_of_a_class_touches_just_its_coins(seed):
    for state in random_game(seed)[::3]:
        position = state.position
        for move in legal_moves(state):
            places = [arc.point(share) for arc in move.arcs for share in (0, 0.5, 1)]
            assert (move.kind is Kind.FLIP) == (not places)
            assert not places or move.at in places
            for place in places:
                landed = position.coin(move.coin).moved_to(place)
                assert within(position, landed) == move.touches
                assert within(position, landed, 0.009) == ()
                assert position.table.overhang(landed) < 0.001


@pytest.mark.parametrize("seed", range(25))
def test_order_and_mirroring_change_nothing(seed):
    for state in random_game(seed)[::3]:
        state = replace(state, seen=frozenset())
        coins = [replace(coin, x=-coin.x) for coin in state.position.coins]
        random.Random(seed).shuffle(coins)
        other = replace(state, position=replace(state.position, coins=tuple(coins)))
        assert classes(other) == classes(state)


def test_two_hundred_coins_and_no_more():
    coins = [(heads, tails)[i == 199](str(i), 1, i % 20 * 90, i // 20 * 90) for i in range(200)]
    table = Table(4000, 4000)
    assert len(legal_moves(state_of(*coins, table=table))) == 2 * 199
    with pytest.raises(InputError, match="201 coins are too many"):
        has_move(state_of(*coins, heads("x", 1, -90, -90), table=table))


def test_a_row_gives_its_whole_class_and_a_short_buffer_is_not_overrun():
    scene = scattered()
    state = GameState(scene.position(3), scene.rules)
    rows = new_rows(400)
    rows["coin"] = -7
    count = list_moves(spare_board(state), spare.scratch, EVERY_MOVE, rows[:5])
    assert count > 5 and (rows["coin"][5:] == -7).all()
    list_moves(spare_board(state), spare.scratch, EVERY_MOVE, rows)
    whole = {(move.coin, move.touches): move.arcs for move in legal_moves(state)}
    for row in rows[:count]:
        move = move_of(state, row, 0.25)
        assert move.arcs == whole[move.coin, move.touches]
        assert move.at in [arc.point(0.25) for arc in move.arcs]


def test_threads_do_not_disturb_each_other():
    states = [state for seed in range(10) for state in random_game(seed)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(legal_moves, states)) == [legal_moves(state) for state in states]
