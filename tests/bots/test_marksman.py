"""The bots, hints and the review in the flick game."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from sandbox import Flick, Game, HandBack, HouseRule, Scene, analyse, bot, legal_moves, play_match
from sandbox.bots.marksman import MARKSMEN
from sandbox.bots.review import Review
from sandbox.bots.shot_tree import after_a_miss, shares_of
from sandbox.game.planner import chance_of
from sandbox.model.options import FlipRule, Rules
from sandbox.model.record import LEVELS
from support.coins import heads, scattered, tails
from support.flicking import RecklessMaster, duel, flick_scene


def game_of(*coins, **rules):
    return Game(Scene(coins, rules=Rules(moves_by="flick", **rules)))


NEAR = heads("a", 10, -45, 0), tails("b", 10, 0, 0)
FAR = heads("a", 10, -170, -120), tails("b", 10, 170, 120)
WIDE = Flick("a", 200, math.pi / 2)


@pytest.mark.parametrize("on_foul", ["retry", "pass", "lose"])
@pytest.mark.parametrize("worth", [0.1, 0.5, 1.0])
def test_what_a_miss_costs_follows_from_the_rules_of_fouls(on_foul, worth):
    chance = 0.6

    @cache
    def missed(own, other):
        if on_foul == "lose" or own == 2:
            return 0
        again = value(own + 1, other)
        return again if on_foul == "retry" else min(again, 1 - value(other, own + 1))

    def value(own, other):
        return max(missed(own, other), chance * worth + (1 - chance) * missed(own, other))

    for fouls in np.ndindex(3, 3):
        state = replace(game_of(*NEAR, on_foul=on_foul).state, fouls=fouls)
        shares = after_a_miss(state, np.array([chance]), np.array([[worth, 1 - worth]]))
        assert shares == pytest.approx([missed(*fouls), 1 - missed(*fouls)])


def test_the_last_move_is_worth_as_much_as_it_is_likely():
    near, far = (shares_of(game_of(*each, on_foul="lose").state, 0.05, 20) for each in (NEAR, FAR))
    assert near[0] > 0.9 > 0.3 > far[0] > 0


def test_a_bot_plays_on_after_an_early_miss_but_hands_back_a_long_shot():
    game = Game(flick_scene(), 1)
    game.play(Flick(game.moves[0].coin, 3000, 1))
    assert game.state.fouled_by is not None
    assert bot("medium").choose(game.state, 0) != HandBack()
    game = game_of(*FAR)
    game.play(WIDE)
    assert bot("medium").choose(game.state, 0) == HandBack()


def test_a_bot_takes_the_turn_when_a_miss_has_left_it_the_win():
    game = game_of(*NEAR)
    game.play(WIDE)
    assert bot("medium").choose(game.state, 0).kind == "join"


def test_the_threat_of_a_third_foul_is_weighed():
    state = game_of(*FAR).state
    safe, pressed = (analyse(replace(state, fouls=(n, 0))).chances[0] for n in (0, 2))
    assert pressed < safe - 0.1


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_flicks_with_its_own_tremor(level):
    scene, marksman = game_of(*NEAR, on_foul="lose").scene, MARKSMEN[level]
    options = marksman.plan(Game(scene).state, 0).options
    errors = []
    for seed in range(30):
        flick = play_match(scene, [level] * 2, seed).turns[0].gestures[-1]
        turns = (math.remainder(flick.angle - o.shot.flick.angle, math.tau) for o in options)
        errors.append(min(turns, key=abs))
    assert np.std(errors) == pytest.approx(0.5 * marksman.tremor, rel=0.35)


class NoFiveHundred(HouseRule):
    name = "no-500"

    def allows(self, state, move):
        return state.position.coin(move.coin).value != 500


class First:
    def choose(self, state, seed):
        return legal_moves(state)[0]


@pytest.mark.parametrize(
    ("rules", "players"),
    [
        ({"win": "misere"}, ["easy", "strong"]),
        ({"on_foul": "retry", "leave": "cluster"}, ["random", "medium"]),
        ({"on_foul": "lose"}, ["medium"] * 4),
        ({"flip": FlipRule("mover", toss=True)}, ["strong", "easy", "easy"]),
        ({"flip": FlipRule("cluster", toss=True)}, ["strong", First()]),
        ({"house": (NoFiveHundred(),)}, ["medium", First()]),
    ],
)
def test_bots_finish_a_game_under_any_rule_and_never_drag(rules, players):
    record = play_match(scattered(6, moves_by="flick", **rules), players, 2)
    assert record.over
    assert any(turn.verdict.kind == "join" for turn in record.turns)
    assert all(turn.verdict.foul not in ("dragged", "house-rule") for turn in record.turns)
    again = Game(record.scene, record.seed, first=record.first)
    for turn in record.turns:
        assert [again.play(gesture) for gesture in turn.gestures][-1].verdict == turn.verdict
    assert again.winner == record.winner


def test_a_short_rung_of_the_ladder():
    records = duel(flick_scene(coins=6), "strong", "easy", 10, 1)
    assert sum(record.winner == 0 for record in records) >= 7


def test_master_takes_surer_shots_than_a_copy_that_ignores_risk():
    def mean_chance(player):
        states = [Game(flick_scene(), seed).state for seed in range(6)]
        flicks = (player.aim(state, 0, player.tremor).flick for state in states)
        return np.mean(
            [chance_of(s, f, player.tremor) for s, f in zip(states, flicks, strict=True)]
        )

    assert 1 - mean_chance(bot("master")) < (1 - mean_chance(RecklessMaster())) / 3


def blames(game):
    return [(m.index, m.finding.blame) for m in Review.begin(game.record()).finished().mistakes]


def test_the_review_tells_a_bad_shot_from_a_bad_choice():
    game = game_of(*NEAR, on_foul="retry")
    shot = analyse(game.state).flick
    game.play(replace(shot, speed=0.6 * shot.speed))
    game.play(WIDE)
    game.play(shot)
    assert blames(game) == [(0, "miss"), (1, "no_shot")]


def test_a_long_shot_is_a_bad_choice_where_a_short_one_wins_as_well():
    game = game_of(heads("a", 10, -170, 0), tails("b", 10, 100, 0), heads("c", 10, 145, 0))
    game = Game(replace(game.scene, rules=replace(game.scene.rules, on_foul="lose", win="misere")))
    game.play(Flick("a", 1000, 0))
    assert blames(game) == [(0, "risk")]
