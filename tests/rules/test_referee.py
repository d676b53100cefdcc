"""The referee on traces written out here, with no physics."""

import math
from dataclasses import replace

import numpy as np
import pytest

from sandbox.model.move import Foul, Verdict
from sandbox.model.options import REFEREES, FlipRule, FlipStyle, Leave
from sandbox.model.trace import Trace
from sandbox.rules.referee import judge, judge_flip
from sandbox.rules.turns import apply_move
from support.coins import heads, tails
from support.games import random_game
from support.hands import faults_of
from support.positions import gate, move_named, name_of, named, state_of

M = heads("m", 1, -60, 0)
A = tails("a", 1, 0, 0)
ON_A = heads("m", 1, -20, 0)
MOVER_FLIP = FlipRule(FlipStyle.MOVER)


def slide(state, *points, mover="m", moved=None, flipped=None):
    """The verdict on a slide through `points` that leaves the `moved` coins at new places."""
    shown = state.position
    if flipped:
        shown = shown.with_coins(shown.coin(flipped).flipped())
    ends = {mover: points[-1], **(moved or {})}
    settled = shown.with_coins(*(shown.coin(coin).moved_to(at) for coin, at in ends.items()))
    strays = [
        math.dist(a.centre, b.centre) for a, b in zip(shown.coins, settled.coins, strict=True)
    ]
    path = np.array([shown.coin(mover).centre, *points], float)
    verdict = judge(state, Trace(mover, path, np.array(strays), settled, 1.0), flipped=flipped)
    assert faults_of(state, verdict) == []
    return verdict


def said(verdict):
    if verdict.legal:
        return name_of(verdict)
    return " ".join([verdict.foul or "no move", *verdict.blamed])


def round_a(*degrees, gap=0.0):
    angles = np.radians(np.linspace(*degrees, 60))
    return [((20 + gap) * math.cos(angle), (20 + gap) * math.sin(angle)) for angle in angles]


def test_a_join_is_tidied_to_a_hair_and_nudged_coins_go_back():
    verdict = slide(state_of(M, A, referee="cafe"), (-19.4, 0), moved={"a": (0.8, 0)})
    assert said(verdict) == "m+a"
    assert verdict.position.coin("a") == A
    assert verdict.position.coin("m").centre == pytest.approx((-20.01, 0))


def test_fouls_are_named_in_order():
    everything = state_of(ON_A, A, tails("b", 1, -40, 0), heads("c", 1, 0, 100))
    wild, knocked = [(-20, 149), (-20, 100)], {"c": (0.25, 100)}
    assert said(slide(everything, *wild, moved=knocked)) == "pinned a b"
    free = state_of(ON_A, A, heads("c", 1, 0, 100))
    assert said(slide(free, *wild, moved=knocked)) == "off-table"
    assert said(slide(free, (-20, 100), moved=knocked)) == "disturbed c"
    assert said(slide(free, (-30, 100))) == "no-contact"
    assert said(slide(free, (-20, 100))) == "same-face c"
    assert said(slide(free, *round_a(180, 90))) == "same-neighbour a"


@pytest.mark.parametrize(("x", "verdict"), [(-190.04, "m+a"), (-190.1, "off-table")])
def test_the_edge_is_watched_all_the_way(x, verdict):
    assert said(slide(state_of(M, A), (x, 0), (-20, 0))) == verdict


def test_a_coin_that_went_and_came_back_was_disturbed():
    state = state_of(M, A)
    settled = state.position.with_coins(ON_A)
    trace = Trace("m", np.array([M.centre, ON_A.centre]), np.array([40, 0.3]), settled, 1.0)
    assert said(judge(state, trace)) == "disturbed a"


def test_a_coin_that_fell_was_disturbed_however_little_it_moved():
    state = state_of(M, A, tails("b", 1, 199.9, 0), referee="flick")
    settled = state.position.with_coins(ON_A, replace(tails("b", 1, 200.1, 0), on_table=False))
    trace = Trace("m", np.array([M.centre, ON_A.centre]), np.array([40, 0, 0.2]), settled, 1.0)
    assert said(judge(state, trace)) == "disturbed b"


@pytest.mark.parametrize("referee", ["strict", "cafe", "flick"])
@pytest.mark.parametrize(
    ("slack", "verdict"), [(-0.1, "disturbed a b"), (0.1, "disturbed a b"), (0.2, "m+t")]
)
def test_a_squeeze_is_a_foul_though_nothing_moves(referee, slack, verdict):
    assert said(slide(gate(slack, referee=referee), (40, 0))) == verdict


def test_a_squeeze_there_and_back_or_along_the_edge_is_a_foul():
    assert said(slide(gate(-0.1), (10, 0), (-2, 0))) == "disturbed a b"
    state = state_of(heads("m", 1, -60, 140), heads("x", 1, 0, 120.1), tails("t", 1, 60, 140))
    assert said(slide(state, (40, 140))) == "disturbed x"


@pytest.mark.parametrize(("slack", "x"), [(0.1, 0.5), (0.1, -0.5), (0.4, 0), (0.55, 0)])
def test_two_touches_by_tolerance_alone(slack, x):
    assert said(slide(gate(slack), (x, 0))) == "m+ab"


def test_a_touch_too_doubtful_to_be_a_class_settles_into_the_next_one():
    assert said(slide(gate(0.59), (0, 0.001))) == "m+a"


def test_a_brush_on_the_way_is_no_foul():
    assert said(slide(state_of(M, A, heads("x", 1, -40, 20)), (-20, 0))) == "m+a"


@pytest.mark.parametrize(
    ("referee", "gap", "verdict"),
    [
        ("strict", 0.4, "m@ab"),
        ("strict", 0.6, "broke-contact a b"),
        ("cafe", 2.4, "m@ab"),
        ("cafe", 2.6, "broke-contact a b"),
    ],
)
def test_a_roll_must_keep_to_its_coin(referee, gap, verdict):
    state = state_of(ON_A, A, tails("b", 1, 20, 20), referee=referee)
    assert said(slide(state, *round_a(180, 100, gap=gap), (0, 20))) == verdict


def test_no_allowance_lets_a_roll_go_round_an_obstacle():
    lax = replace(REFEREES["cafe"], roll_gap=50)
    guards = heads("x", 1, 0, 30), heads("y", 1, 0, -30)
    state = state_of(ON_A, A, *guards, tails("b", 1, 40, 0), referee=lax)
    around = (-25, 30), (0, 55), (25, 30), (20, 10), (20, 0)
    assert said(slide(state, *around)) == "broke-contact a b"


def test_allowances_of_zero_still_let_an_exact_roll_through():
    exact = replace(REFEREES["strict"], reach=0, nudge=0, roll_gap=0)
    state = state_of(ON_A, A, tails("b", 1, 20, 20), referee=exact)
    assert said(slide(state, *round_a(180, 100, gap=0.2), (0, 20))) == "m@ab"


@pytest.mark.parametrize(
    ("leave", "verdict"), [(Leave.TOUCHED, "low-value a b"), (Leave.CLUSTER, "m>b")]
)
def test_leaving_for_a_cheap_coin_of_a_dear_cluster(leave, verdict):
    state = state_of(ON_A, A, tails("b", 1, 0, 80), heads("c", 50, 20.5, 80), leave=leave)
    assert said(slide(state, (-20, 80))) == verdict


def test_going_back_is_a_repetition():
    chain = heads("c", 500, 0, -23.25), tails("b", 1, 0, -46.5)
    state = state_of(heads("m", 1, 0, 20), A, *chain, leave=Leave.CLUSTER)
    state = apply_move(state, replace(move_named(state, "m>b"), at=(0.0, -66.51)))
    back = (-50, -66.51), (-50, 0), (-20, 0)
    assert said(slide(state, *back)) == "repetition a"
    assert said(slide(replace(state, seen=frozenset()), *back)) == "m>a"


@pytest.mark.parametrize(
    ("referee", "gap", "verdict"),
    [
        ("strict", 0.3, "m+a"),
        ("strict", 0.31, "no-contact"),
        ("cafe", 1, "m+a"),
        ("cafe", 1.1, "no-contact"),
        ("flick", 4.9, "m+a"),
    ],
)
def test_reach_closes_a_gap(referee, gap, verdict):
    assert said(slide(state_of(M, A, referee=referee), (-20 - gap, 0))) == verdict


def test_reach_leaves_a_legal_move_alone():
    for beside in (tails, heads):
        state = state_of(M, A, beside("b", 1, -20, 20.6), referee="cafe")
        assert said(slide(state, (-20, 0))) == "m+a"


def test_reach_finishes_a_roll_and_a_leave():
    state = state_of(ON_A, A, tails("b", 1, 20, 20), referee="cafe")
    assert said(slide(state, *round_a(180, 92))) == "m@ab"
    assert said(slide(state, *round_a(180, 95))) == "same-neighbour a"
    state = state_of(ON_A, A, tails("b", 1, 0, 80), tails("c", 50, -20, 101.3), referee="cafe")
    assert said(slide(state, (-20, 80))) == "m>bc"


def test_reach_closes_the_gap_that_helps_and_not_the_nearest():
    state = state_of(M, A, heads("x", 1, -20.9, 20.4), referee="cafe")
    assert said(slide(state, (-20.9, 0))) == "m+a"


def test_reach_does_not_undo_a_touch_or_pass_a_fence():
    state = state_of(M, A, heads("x", 1, -20.5, 20.2), referee="cafe")
    assert said(slide(state, (-20.5, 0))) == "same-face x"
    guards = heads("x", 1, -12, 17), heads("y", 1, -12, -17)
    assert said(slide(state_of(M, A, *guards, referee="flick"), (-24, 0))) == "no-contact"


def test_tidying_keeps_clear_of_a_coin_that_eases_back():
    state = state_of(M, A, heads("x", 1, -20, 19.9), referee="cafe")
    assert said(slide(state, (-20, 0), moved={"x": (-20, 20.5)})) == "m+a"


def test_a_coin_let_go_where_it_was_is_no_move():
    pinned = state_of(ON_A, A, tails("b", 1, -40, 0))
    assert said(slide(pinned, (-20, 0.1))) == "no move"
    within_reach = state_of(heads("m", 1, -20.8, 0), A, referee="cafe")
    assert said(slide(within_reach, (-20.8, 0))) == "no move"
    assert said(slide(state_of(heads("m", 1, -20.35, 0), A), (-20.1, 0))) == "m+a"
    assert said(slide(pinned, (-20, 0), moved={"a": (5, 0)})) == "pinned a b"
    nothing = Trace(None, np.empty((0, 2)), np.zeros(3), pinned.position, 0.0)
    assert judge(pinned, nothing) == Verdict(pinned.position)


def test_a_coin_brought_back_is_no_move_unless_it_fouled_on_the_way():
    assert said(slide(state_of(M, A), (-50, 0), M.centre)) == "no move"
    assert said(slide(state_of(ON_A, A), (-50, 0), ON_A.centre)) == "no move"
    assert said(slide(state_of(M, A), (-195, 0), M.centre)) == "off-table"
    assert said(slide(state_of(M, A), (-19, 0), M.centre, moved={"a": (1, 0)})) == "disturbed a"
    pinned = state_of(ON_A, A, tails("b", 1, -40, 0))
    assert said(slide(pinned, (-20, 30), ON_A.centre)) == "pinned a b"


def test_a_flipped_mover_must_be_allowed_and_must_join_or_leave():
    coins = M, heads("a", 1, 0, 0), heads("x", 1, 0, 90)
    state = state_of(*coins, flip=MOVER_FLIP)
    verdict = slide(state, (-20, 0), flipped="m")
    assert (said(verdict), verdict.position.coin("m").face) == ("~m+a", "tails")
    assert said(slide(replace(state, flips=(1, 0)), (-20, 0), flipped="m")) == "no-flip"
    assert said(slide(state_of(*coins), (-20, 0), flipped="m")) == "no-flip"
    assert said(slide(state, (-20, 0), flipped="a")) == "no-flip a"
    rolling = state_of(ON_A, heads("a", 1, 0, 0), heads("b", 1, 20, 20), flip=MOVER_FLIP)
    assert said(slide(rolling, *round_a(180, 90), flipped="m")) == "no-flip"


def test_a_flip_that_awaits_its_slide():
    state = state_of(ON_A, A, heads("b", 1, 20, 0), flip=MOVER_FLIP)
    assert judge_flip(state, "m", lands_turned=True) == Verdict(state.position, "m", flip=True)
    assert judge_flip(state, "a", lands_turned=True).foul is Foul.PINNED
    not_stuck = state_of(M, A, flip=replace(MOVER_FLIP, stuck_only=True))
    assert judge_flip(not_stuck, "m", lands_turned=True).foul is Foul.NO_FLIP


def test_flips_are_accepted_exactly_when_they_are_listed():
    outcomes = set()
    for state in (state for seed in range(60) for state in random_game(seed, 8)):
        moves = named(state)
        for coin in state.position.coins:
            verdict = judge_flip(state, coin.id, lands_turned=True)
            outcomes.add(verdict.kind or verdict.foul)
            assert verdict.legal == (f"{coin.id}~" in moves)
            if verdict.legal:
                assert (
                    verdict.position == apply_move(state, move_named(state, f"{coin.id}~")).position
                )
    assert {"flip", "no-flip", "repetition"} <= outcomes
