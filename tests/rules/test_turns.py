"""Flips, tokens, seats and repetition, with no physics."""

import random
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.move import Kind, Move
from sandbox.model.options import FlipRule, FlipStyle, Leave
from sandbox.rules.geometry import cluster_of, neighbours, pinned
from sandbox.rules.moves import count_moves, has_move, legal_moves
from sandbox.rules.paths import find_path
from sandbox.rules.turns import after_legal_move, apply_move, pattern_of, require_legal
from support.coins import heads, position_of, scattered, tails
from support.games import anywhere_in, class_of, classes, random_game
from support.hands import touch_pairs
from support.positions import move_named, named, state_of

PAIR_AND_ONE = heads("a", 10, 0, 0), tails("b", 1, 21.75, 0), heads("c", 500, 100, 0)
LOOP = heads("a", 500, 0, 0), tails("b", 10, -25, 0), tails("c", 10, 25, 0), heads("d", 1, 46.75, 0)


def played(state, *names):
    for name in names:
        state = apply_move(state, move_named(state, name))
    return state


def faces(state):
    return "".join(coin.face[0] for coin in state.position.coins)


def test_contacts():
    position = position_of(
        *LOOP, heads("e", 1, 0, 90), replace(tails("f", 1, 0, 70), on_table=False)
    )
    touched = {"a": ("b", "c"), "b": ("a",), "c": ("a", "d"), "d": ("c",), "e": (), "f": ()}
    assert neighbours(position) == touched
    assert pinned(position) == {"a", "c"}
    assert cluster_of(position, "b") == set("abcd")
    assert cluster_of(position, "e") == {"e"}


@pytest.mark.parametrize(
    ("style", "flips"),
    [
        (FlipStyle.NEVER, ""),
        (FlipStyle.FREE, "c~"),
        (FlipStyle.CLUSTER, "a~ b~ c~"),
        (FlipStyle.MOVER, "~a>c ~c+a"),
    ],
)
def test_each_style_adds_its_flips_while_a_token_is_left(style, flips):
    state = state_of(*PAIR_AND_ONE, flip=FlipRule(style))
    ordinary = {"b>c", "c+b"}
    assert named(state) == ordinary | set(flips.split())
    assert named(replace(state, flips=(0, 1))) == named(state)
    assert named(replace(state, flips=(1, 0))) == ordinary
    assert named(state_of(*PAIR_AND_ONE, flip=FlipRule(style, stuck_only=True))) == ordinary


def test_a_stuck_player_may_flip():
    stuck = heads("a", 1, 0, 0), heads("b", 1, 60, 0)
    assert not has_move(state_of(*stuck))
    rule = FlipRule(FlipStyle.MOVER, tokens=None, stuck_only=True)
    assert named(replace(state_of(*stuck, flip=rule), flips=(50, 0))) == {"~a+b", "~b+a"}


def test_a_cluster_turns_as_one_for_one_token():
    state = state_of(*PAIR_AND_ONE, flip=FlipRule(FlipStyle.CLUSTER, tokens=2))
    assert count_moves(state) == 2 + 2
    after = played(state, "b~")
    assert (faces(after), after.tokens(0), after.tokens(1), after.to_move) == ("thh", 1, 2, 1)


@pytest.mark.parametrize(
    ("toss", "lands_turned", "shown"),
    [(True, False, "hth"), (True, True, "htt"), (False, False, "htt")],
)
def test_a_toss_costs_the_token_however_it_lands(toss, lands_turned, shown):
    state = state_of(*PAIR_AND_ONE, flip=FlipRule(FlipStyle.FREE, toss=toss))
    after = apply_move(state, move_named(state, "c~"), lands_turned=lands_turned)
    assert (faces(after), after.flips) == (shown, (1, 0))


def test_the_turn_skips_those_who_are_out():
    state = replace(state_of(*PAIR_AND_ONE, players=5), to_move=3, out=frozenset({4, 0}))
    assert played(state, "c+b").to_move == 1


def test_a_slide_needs_a_place():
    with pytest.raises(IllegalMoveError, match="no landing place"):
        apply_move(state_of(*PAIR_AND_ONE), Move("c", Kind.JOIN, ("b",)))


@pytest.mark.parametrize("seed", range(25))
def test_a_move_from_earlier_in_the_game_is_played_only_while_it_is_legal(seed):
    rng, states = random.Random(seed), random_game(seed, most_coins=7)
    for before, state in pairwise(states):
        now = legal_moves(state)
        for move in (anywhere_in(rng, move) for move in rng.sample(now, min(len(now), 5))):
            assert apply_move(state, move) == after_legal_move(state, move)
        legal = classes(state)
        for stale in (move for move in legal_moves(before) if class_of(move) not in legal):
            with pytest.raises(IllegalMoveError):
                apply_move(state, stale)


@pytest.mark.parametrize("at", [(0.0, 0.0), (21.75, 0.0), (60.0, 60.0), (500.0, 0.0)])
def test_a_landing_off_the_arcs_is_refused(at):
    state = state_of(*PAIR_AND_ONE)
    move = replace(move_named(state, "c+b"), at=at)
    with pytest.raises(IllegalMoveError, match="none of that move's arcs"):
        apply_move(state, move)
    with pytest.raises(IllegalMoveError, match="none of that move's arcs"):
        find_path(state.position, move)


def test_a_rounded_landing_is_snapped_to_its_arc():
    state = state_of(*PAIR_AND_ONE)
    move = move_named(state, "c+b")
    typed = replace(move, at=(move.at[0] - 0.04, move.at[1]))
    assert require_legal(state, typed).at == pytest.approx(move.at, abs=1e-9)
    assert apply_move(state, typed).position.coin("c").centre == pytest.approx(move.at, abs=1e-9)


def test_a_stale_move_has_no_path():
    state = state_of(*PAIR_AND_ONE)
    move, (_, b, c) = move_named(state, "c+b"), PAIR_AND_ONE
    moved, turned = (state.position.with_coins(coin) for coin in (b.moved_to((0, 80)), c.flipped()))
    for position in (apply_move(state, move).position, moved, turned):
        with pytest.raises(IllegalMoveError, match="another position"):
            find_path(position, move)


def test_a_finished_game_has_no_move():
    state = state_of(*PAIR_AND_ONE)
    move = move_named(state, "c+b")
    for over in (replace(state, out=frozenset({1})), state_of(PAIR_AND_ONE[2])):
        assert legal_moves(over) == ()
        with pytest.raises(IllegalMoveError, match="the game is over"):
            apply_move(over, move)


def test_a_move_of_an_unknown_coin_is_refused():
    with pytest.raises(InputError, match='no coin "z"'):
        apply_move(state_of(*PAIR_AND_ONE), Move("z", Kind.FLIP))


def test_a_coin_may_not_go_back_to_an_earlier_pattern():
    after = played(state_of(*LOOP, leave=Leave.CLUSTER), "d>b")
    assert "d>c" in named(replace(after, seen=frozenset()))
    assert "d>c" not in named(after)


@pytest.mark.parametrize(
    ("leave", "toss", "allowed"),
    [(Leave.TOUCHED, False, True), (Leave.CLUSTER, False, False), (Leave.CLUSTER, True, True)],
)
def test_flipping_back_is_a_repetition_unless_it_is_tossed(leave, toss, allowed):
    state = state_of(*PAIR_AND_ONE, leave=leave, flip=FlipRule(FlipStyle.FREE, toss=toss))
    assert ("c~" in named(played(state, "c~"))) == allowed


def test_a_pattern_is_faces_and_touches_and_not_places():
    a, b, c = PAIR_AND_ONE
    key = pattern_of(position_of(a, b, c))
    assert pattern_of(position_of(a, b.moved_to((0, 21.9)), c.moved_to((-90, 9)))) == key
    assert pattern_of(position_of(a, b.moved_to((0, 22.1)), c)) != key
    assert pattern_of(position_of(a, b, c.flipped())) != key


def test_a_pattern_has_the_same_key_in_another_process():
    code = (
        "from support.coins import scattered; from sandbox.rules.turns import pattern_of;"
        "print(pattern_of(scattered().position(1)))"
    )
    root = Path(__file__).parents[2]
    output = subprocess.check_output([sys.executable, "-c", code], cwd=root)
    assert int(output) == pattern_of(scattered().position(1))


@pytest.mark.parametrize("seed", range(40))
def test_touches_never_fall_and_no_pattern_comes_back(seed):
    states = random_game(seed)
    touches = [touch_pairs(state.position) for state in states]
    assert all(len(before) <= len(after) for before, after in pairwise(touches))
    rules = states[0].rules
    if rules.leave is Leave.CLUSTER and rules.idle_limit is None and not rules.flip.toss:
        patterns = {
            (faces(state), frozenset(pairs)) for state, pairs in zip(states, touches, strict=True)
        }
        assert len(patterns) == len(states)


def test_listed_moves_are_just_as_the_constructor_would_make_them():
    for state in (state for seed in range(8) for state in random_game(seed, most_coins=7)):
        for move in legal_moves(state):
            assert repr(replace(move)) == repr(move)
