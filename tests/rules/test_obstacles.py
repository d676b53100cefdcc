"""Obstacles and the rim block coins, but to touch them is neither a touch nor a foul."""

import math
from dataclasses import replace

import pytest

from sandbox.bots.matches import play_match
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.game.planner import find_shots
from sandbox.model.gesture import Flick
from sandbox.model.scene import Scene
from sandbox.model.table import Obstacle, Table
from sandbox.rules.moves import legal_moves
from support.coins import heads, tails
from support.games import classes
from support.hands import play_exactly
from support.oracle import oracle_moves
from support.positions import move_named, name_of, named, state_of


def peg(x, y, diameter=10.0):
    return Obstacle("peg", x, y, diameter, 0.8)


def among(*obstacles, width=400, height=300):
    return Table(width, height, obstacles=obstacles)


def plays_all(state):
    assert classes(state) == oracle_moves(state)
    for move in legal_moves(state):
        for arc in move.arcs:
            for share in (0, 0.5, 1):
                verdict = play_exactly(state, replace(move, at=arc.point(share)))
                assert verdict.legal, verdict.foul
                assert name_of(verdict) == name_of(move)
    return named(state)


@pytest.mark.parametrize(("slack", "moves"), [(0.1, set()), (0.2, {"a+b", "b+a"})])
def test_a_gate_of_obstacles_must_be_a_passage(slack, moves):
    post = 25 + slack / 2
    table = among(peg(0, post, 30), peg(0, -post, 30), width=200, height=70)
    assert plays_all(state_of(heads("a", 1, -60, 0), tails("b", 1, 60, 0), table=table)) == moves


def test_pegs_can_trap_a_coin():
    ring = [peg(25 * math.cos(k * math.tau / 6), 25 * math.sin(k * math.tau / 6)) for k in range(6)]
    coins = heads("a", 1, 0, 0), tails("b", 1, 100, 0), heads("c", 1, -100, 0)
    assert plays_all(state_of(*coins, table=among(*ring))) == {"b+c", "c+b"}


def test_an_obstacle_spoils_a_roll_on_its_side():
    coins = heads("m", 1, -20.01, 0), tails("a", 1, 0, 0), tails("b", 1, 30, 0)
    for pegs, sides in (((), 2), ((peg(-8, 25),), 1), ((peg(-8, 25), peg(-8, -25)), 0)):
        rolls = [m for m in legal_moves(state_of(*coins, table=among(*pegs))) if m.kind == "roll"]
        assert sum(len(move.arcs) for move in rolls if move.coin == "m") == sides


def test_a_coin_wedged_between_obstacles_is_not_pinned_and_may_go_either_way():
    table = among(peg(0, 25.02, 30), peg(0, -25.02, 30), width=200, height=70)
    coins = heads("m", 1, 0, 0), tails("a", 1, -60, 0), tails("b", 1, 60, 0)
    assert plays_all(state_of(*coins, table=table)) >= {"m+a", "m+b"}


def test_a_notch_may_lie_closer_to_an_obstacle_than_a_touch():
    notch_y = math.sqrt(20.01**2 - 15**2)
    coins = heads("m", 1, -80, 60), tails("a", 1, -15, 0), tails("b", 1, 15, 0)
    state = state_of(*coins, table=among(peg(15.1 * 0.8, notch_y + 15.1 * 0.6)))
    assert "m+ab" in plays_all(state)
    assert any(arc.centre == pytest.approx((0, notch_y)) for arc in move_named(state, "m+ab").arcs)


def test_a_cup_on_its_saucer_changes_nothing_and_overlapping_saucers_make_a_wall():
    coins = heads("a", 1, -120, 0), tails("b", 1, 120, 0)
    saucer, cup = Obstacle.usual("saucer", 0, 0), Obstacle.usual("cup", 5, 0)
    stacked = state_of(*coins, table=among(cup, saucer))
    assert legal_moves(stacked) == legal_moves(state_of(*coins, table=among(saucer)))
    assert plays_all(stacked) == {"a+b", "b+a"}
    wall = among(*(replace(saucer, y=y) for y in (-100, 0, 100)))
    assert plays_all(state_of(*coins, table=wall)) == set()


@pytest.mark.parametrize("table", [Table(edge="rim"), among(peg(0, 200 - 50, 100))])
def test_a_bank_shot_is_legal(table):
    start = heads("a", 10, -40, 40)
    shot = Flick("a", 1100, 1.2)
    alone = Game(Scene((start,), table, replace(state_of().rules, referee="off")))
    alone.play(shot)
    end = alone.position.coin("a")
    way = complex(*end.centre) - complex(*alone.turns[0].trail[-4][1:])
    assert way.imag < 0  # it is on its way back
    beyond = complex(*end.centre) + 23.7 * way / abs(way)
    game = Game(Scene((start, tails("b", 10, beyond.real, beyond.imag)), table))
    assert name_of(game.play(shot).verdict) == "a+b"


def test_a_flicking_hand_does_not_aim_through_an_obstacle():
    coins = heads("a", 1, -100, 0), tails("b", 1, 100, 0)
    for table, has_shot in ((Table(), True), (among(peg(0, 0, 70)), False)):
        state = state_of(*coins, table=table)
        assert bool(find_shots(state, legal_moves(state), 0.05, 4)) == has_shot


def test_bots_play_the_cafe_table_with_no_foul():
    record = play_match(load_scene("cafe-table"), ["easy", "random"], seed=1)
    assert record.over
    assert all(turn.verdict.legal for turn in record.turns)
