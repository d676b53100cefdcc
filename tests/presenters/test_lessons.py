"""What the lessons on winning say of their positions, by exhaustive search and by the solver."""

import math
from dataclasses import replace

import pytest

from sandbox.bots.advice import position_value
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.rules.moves import legal_moves
from sandbox.rules.turns import apply_move
from support.exhaustive import loses_within


def landings(topic):
    """Every first move, tried each 4 mm, with the state after it and whether it wins in time."""
    scene = load_scene(f"lessons/{topic}")
    state = Game(scene).state
    for move in legal_moves(state):
        for arc in move.arcs:
            count = max(1, math.ceil(arc.radius * arc.length / 4))
            for step in range(count):
                after = apply_move(state, replace(move, at=arc.point((step + 0.5) / count)))
                yield move, after, loses_within(after, scene.goal.moves - 1)


def can_roll(state):
    return any(move.kind == "roll" for move in legal_moves(state))


@pytest.mark.parametrize("topic", ["count", "close", "guard"])
def test_the_position_is_solved_as_a_win_in_just_so_many_moves(topic):
    scene = load_scene(f"lessons/{topic}")
    state, moves = Game(scene).state, scene.goal.moves
    assert position_value(state, 0, within=2 * moves - 1, fineness=4).chance == 1
    assert position_value(state, 0, within=2 * moves - 2, fineness=4).chance == 0


def test_counting_only_the_short_climb_wins_wherever_it_lands():
    results = {(move.coin, *move.touches, wins) for move, _, wins in landings("count")}
    assert results == {("a", "e", True), ("a", "g", False), ("b", "g", False)}


def test_the_win_is_on_the_100_where_nothing_can_roll():
    results = {(*move.touches, can_roll(after), wins) for move, after, wins in landings("close")}
    assert {each for each in results if each[0] == "d"} == {("d", False, True), ("d", True, False)}
    assert not any(wins for touched, _, wins in results if touched == "b")


def test_the_win_is_on_the_500_where_the_other_coin_cannot_take_the_notch():
    def may_take_notch(state):
        return any(m.kind == "leave" and m.touches == ("g", "i") for m in legal_moves(state))

    results = {(m.touches, may_take_notch(after), wins) for m, after, wins in landings("guard")}
    assert results == {(("g",), False, True), (("g",), True, False), (("g", "i"), False, False)}
