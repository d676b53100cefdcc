"""The planner and the map, checked by playing their shots through the full physics and referee."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from sandbox import Flick, Game, Obstacle, Scene, Surface, Table
from sandbox.game.planner import chance_of, comes_off, find_shots, rehearsal_of, shooter_of
from sandbox.game.shot_map import DIRECTIONS, SPEEDS, legal_sectors
from sandbox.game.tremor import even_errors, figures_of, with_errors
from sandbox.model.options import Rules
from sandbox.model.table import Patch
from sandbox.physics.perform import perform
from sandbox.rules.referee import judge
from sandbox.rules.screening import MISS
from support.coins import heads, tails
from support.flicking import flick_scene, stated_and_real, tables

PAIR = heads("a", 10, -70, 90), tails("b", 10, 70, 90)
CUP = Obstacle.usual("cup", 0, 70)


def game_on(table, *coins):
    return Game(Scene(coins or PAIR, table, Rules(moves_by="flick")))


def shots_in(game, most=8):
    shots = find_shots(game.state, game.moves, 0.05, most)
    return [shot for shot in shots if comes_off(game.state, shot)]


def test_a_cup_in_the_way_leaves_a_bank_shot_only_where_there_is_a_rim():
    assert not shots_in(game_on(Table(obstacles=(CUP,))))
    game = game_on(Table(edge="rim", obstacles=(CUP,)))
    shot = shots_in(game)[0]
    assert rehearsal_of(game.position, shot.move, shot.flick).impacts[0].hit == "rim"
    assert game.play(shot.flick).verdict.kind == "join"


def test_spin_finds_a_shot_that_plain_flicks_miss():
    game = Game(flick_scene(coins=5, rim=True, cafe_table=True), 1)
    shot = next(shot for shot in shots_in(game, 16) if shot.flick.offset)
    assert not game.fork().play(replace(shot.flick, offset=0)).verdict.legal
    assert game.play(shot.flick).verdict.touches == shot.move.touches


@pytest.mark.parametrize(
    "table",
    [
        Table(patches=(Patch.usual("ice", 0, 90),)),
        Table(patches=(Patch.usual("sugar", 0, 90),)),
        Table(slope=8, slope_direction=270),
    ],
)
def test_a_shot_allows_for_a_patch_or_a_slope(table):
    plain = shots_in(game_on(Table()))[0].flick
    game = game_on(table)
    assert not game.fork().play(plain).verdict.legal
    assert game.play(shots_in(game)[0].flick).verdict.legal


def test_a_table_that_never_stops_a_coin_has_no_shot_and_its_game_still_ends():
    game = game_on(Table(surface=Surface(friction=0, static_friction=0), edge="rim"))
    assert not shots_in(game)
    while not game.over:
        game.play(game.moves[0])
    assert game.outcome.reason == "fouls"


def test_the_screen_agrees_with_the_referee_round_the_shots():
    game, agreed = Game(flick_scene(coins=10), 5), []
    for _ in range(6):
        shot = shots_in(game)[-1]
        flicks = with_errors(figures_of(shot.flick), even_errors(60), 0.12)
        shooter = shooter_of(game.state, shot.move.coin)
        for flick, made in zip(flicks.tolist(), shooter.calls(flicks).move, strict=True):
            verdict = judge(game.state, perform(game.position, Flick(shot.move.coin, *flick)))
            called = None if made == MISS else shooter.moves[made].touches
            agreed.append((called == (verdict.touches if verdict.legal else None), verdict.legal))
        game.play(shot.flick)
    same, legal = np.mean(agreed, axis=0)
    assert same >= 0.98
    assert 0.2 < legal < 0.8


def test_the_chance_of_a_shot_that_may_only_stop_short_is_the_closed_form():
    """With no nudge, a head-on shot must stop within the reach: a band of speeds, as the error
    in aim hardly matters so near."""
    rules = Rules(moves_by="flick")
    rules = replace(rules, referee=replace(rules.referee, nudge=0))
    game = Game(Scene((heads("a", 10, -43.5, 0), tails("b", 10, 0, 0)), rules=rules))
    slowest, meant, fastest = (math.sqrt(2 * 0.25 * 9806.65 * way) for way in (15, 17.5, 20))
    scatter = 0.05 * math.hypot(meant, 400) * math.sqrt(2)
    chance = (math.erf((fastest - meant) / scatter) - math.erf((slowest - meant) / scatter)) / 2
    assert chance_of(game.state, Flick("a", meant, 0), 0.05) == pytest.approx(chance, abs=0.015)


def test_a_leave_that_slips_into_a_roll_is_no_miss():
    game = game_on(
        Table(),
        heads("left", 1, -73.08516, -11.008918),
        heads("meant", 5, -73.136261, -39.52812),
        tails("a", 10, -92.150866, -21.496837),
    )
    flick = Flick("a", 150, -1.083)
    tries = with_errors(figures_of(flick), even_errors(100), 0.05).tolist()
    verdicts = [judge(game.state, perform(game.position, Flick("a", *each))) for each in tries]
    assert np.mean([each.kind == "roll" for each in verdicts]) > 0.1
    legal = np.mean([each.legal for each in verdicts])
    assert chance_of(game.state, flick, 0.05) == pytest.approx(legal, abs=0.03)


def test_stated_chances_are_within_five_points_of_the_real_rates():
    shots = [pair for scene in tables(4).values() for pair in stated_and_real(scene, 3, 60)]
    stated, real = np.mean(shots, axis=0)
    assert len(shots) >= 10
    assert min(shots)[0] < 0.8
    assert stated == pytest.approx(real, abs=0.05)


def test_the_map_shows_the_flicks_that_the_referee_accepts():
    game = game_on(Table(), heads("a", 10, 0, 0), tails("b", 10, 80, 0), heads("c", 10, 0, 80))
    sectors, rng = legal_sectors(game.state, "a", range(SPEEDS)), random.Random(0)
    half = math.pi / DIRECTIONS
    for each in rng.sample(sectors, 5):
        speed = (each.slowest + each.fastest) / 2
        assert game.fork().play(Flick("a", speed, each.start + half)).verdict.legal
        if each.start:
            assert not game.fork().play(Flick("a", speed, each.start - half)).verdict.legal
    assert all(math.cos(each.start) > 0.9 for each in sectors)
