import copy
import doctest
import math
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import sandbox
from benchmarks.rl_speed import in_the_environment, in_the_library
from sandbox.model.options import AutoFlip, FlipRule, FlipStyle
from sandbox.rules.moves import count_moves
from sandbox.rules.outcome import outcome
from support.coins import heads, scattered, tails

# PettingZoo frowns on a dict of observation and mask in any game that it does not list as its own.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")


class OnlyAbove(sandbox.HouseRule):
    name = "only-above"

    def allows(self, state, move):
        return move.at[1] > state.position.coin(move.touches[0]).y


SCENES = {
    "plain": scattered(7),
    "three, misère": scattered(6, players=3, win=sandbox.Win.MISERE),
    "cluster leave": scattered(6, leave=sandbox.Leave.CLUSTER, idle_limit=3),
    "tossed mover": scattered(5, flip=FlipRule(FlipStyle.MOVER, 2, toss=True)),
    "cluster flip": scattered(5, flip=FlipRule(FlipStyle.CLUSTER)),
    "turning": scattered(
        6, flip=FlipRule("pinned", (2, 0)), auto_flip=[AutoFlip("landed-on"), AutoFlip("left")]
    ),
    "house rule": scattered(4).with_house(OnlyAbove()),
}


@pytest.mark.parametrize("name", [None, "three, misère", "tossed mover", "house rule"])
def test_pettingzoos_own_tests_pass(name):
    api_test(sandbox.env(SCENES.get(name)), num_cycles=40)
    seed_test(lambda: sandbox.env(SCENES.get(name)), num_cycles=40)


def class_of(move):
    return move.coin, move.kind, move.touches, move.flip


@pytest.mark.parametrize("name", SCENES)
def test_a_game_is_the_one_that_the_library_plays(name):
    scene, rng = SCENES[name], np.random.default_rng(0)
    env = sandbox.env(scene, places=3)
    for seed in range(3):
        env.reset(seed=seed)
        state = sandbox.GameState(scene.position(seed), scene.rules)
        while (ended := outcome(state)) is None:
            seen, *_ = env.last()
            assert env.agent_selection == f"player_{state.to_move}"
            coins = seen["observation"][: 7 * len(scene.coins)].reshape(-1, 7)
            places = [coin.centre for coin in state.position.coins]
            assert coins[:, :2] * scene.table.width / 2 == pytest.approx(np.array(places), abs=1e-3)
            assert list(coins[:, 4] > 0) == [c.face == "heads" for c in state.position.coins]
            actions = np.flatnonzero(seen["action_mask"])
            assert len({class_of(env.move(each)) for each in actions}) == count_moves(state)
            action = rng.choice(actions)
            move = env.move(action)
            assert env.action(move) == action
            env.step(action)
            afters = [sandbox.apply_move(state, move, lands_turned=each) for each in (True, False)]
            faces = [coin.face for coin in env.game_state.position.coins]
            state = next(s for s in afters if [c.face for c in s.position.coins] == faces)
        assert all(env.terminations.values()) and not env.last()[0]["action_mask"].any()
        assert env.rewards[f"player_{ended.winner}"] == 1
        assert sum(env.rewards.values()) == pytest.approx(0)


def test_an_action_names_the_mover_the_coin_touched_and_the_sector():
    env = sandbox.env(sandbox.Scene((heads("a", 10, -60, 0), tails("b", 10, 60, 0))), places=4)
    env.reset()
    slots = 4 + 2 * 2
    assert list(np.flatnonzero(env.last()[0]["action_mask"])) == [
        *range(slots, slots + 4),
        *range(2 * slots, 2 * slots + 4),
    ]
    for sector in range(4):
        move = env.move(slots + sector)
        bearing = math.degrees(math.atan2(move.at[1], move.at[0] - 60)) % 360
        assert (move.coin, bearing) == ("a", pytest.approx(45 + 90 * sector))


def test_a_toss_falls_both_ways():
    twins = (heads("a", 10, -40, 0), heads("b", 10, 40, 0))
    rules = replace(scattered().rules, flip=FlipRule(FlipStyle.FREE, toss=True))
    env, turned = sandbox.env(sandbox.Scene(twins, rules=rules)), 0
    for seed in range(100):
        env.reset(seed=seed)
        env.step(env.action(sandbox.Move("a", sandbox.Kind.FLIP)))
        turned += env.last()[0]["observation"][4] < 0
    assert 35 <= turned <= 65


def test_a_copy_plays_on_by_itself():
    env = sandbox.env()
    env.reset(seed=1)
    for _ in range(5):
        env.step(np.flatnonzero(env.last()[0]["action_mask"])[0])
    twin = copy.deepcopy(env)
    before = env.last()[0]
    assert (twin.last()[0]["action_mask"] == before["action_mask"]).all()
    twin.step(np.flatnonzero(before["action_mask"])[0])
    assert (env.last()[0]["observation"] == before["observation"]).all()
    assert twin.game_state != env.game_state


def test_a_long_game_is_truncated_with_no_reward():
    env = sandbox.env(max_moves=3)
    assert in_the_environment(env, 0) == 3 < in_the_library(env.scene, 0)
    with pytest.raises(sandbox.IllegalMoveError, match="reset"):
        env.step(0)


def test_the_mask_is_drawn_from_evenly():
    space = sandbox.env().action_space("player_0")
    space.seed(0)
    mask = np.zeros(space.n, np.int8)
    mask[[3, 70, space.n - 1]] = 1
    drawn, counts = np.unique([space.sample(mask) for _ in range(900)], return_counts=True)
    assert list(drawn) == [3, 70, space.n - 1] and counts.min() > 250


def test_a_picture_follows_the_game():
    env = sandbox.env(scattered(2), render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    env.step(np.flatnonzero(env.last()[0]["action_mask"])[0])
    assert (before.shape, before.dtype) == ((400, 640, 3), np.uint8)
    assert (env.render() != before).any()


def test_a_bad_action_is_refused_and_changes_nothing():
    env = sandbox.env()
    with pytest.raises(sandbox.InputError, match="reset"):
        env.step(0)
    env.reset(seed=0)
    before = env.game_state
    for action in (0, -1, 10**9, None, 1.5):
        with pytest.raises(sandbox.CoinClustersError, match="action"):
            env.step(action)
    assert env.game_state == before


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"scene": "sandbox"}, "needs a referee"),
        ({"scene": scattered(51)}, "from 1 to 50"),
        ({"places": 0}, "places must be from 1"),
        ({"render_mode": "human"}, "rgb_array"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(sandbox.InputError, match=words):
        sandbox.env(**options)


def test_a_bad_seed_or_first_seat_is_refused_by_name():
    env = sandbox.env()
    with pytest.raises(sandbox.InputError, match="a seed must be a whole number"):
        env.reset(seed=1.5)
    for first in (2, -1, "player_1"):
        with pytest.raises(sandbox.InputError, match="first must be"):
            env.reset(options={"first": first})


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "sandbox.bots.environment", raising=False)
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    with pytest.raises(sandbox.InputError, match=r"coin-clusters\[rl\]"):
        sandbox.env()


def test_the_manuals_page_runs():
    page = Path(__file__).parents[2] / "docs/learning.md"
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried and not failed
