import math
from collections import Counter

import pytest
from scipy import stats

from benchmarks.bots_ladder import winners
from sandbox.bots.analysis import PLAYOUTS, budget_of
from sandbox.bots.levels import SearchBot, bot_named
from sandbox.bots.tree_search import tree_search
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.options import Rules
from sandbox.model.record import LEVELS
from sandbox.model.state import GameState
from sandbox.rules.moves import legal_moves
from support.coins import heads, position_of, scattered, tails


def test_the_random_bot_is_uniform_over_classes():
    coins = heads("a", 10, -20, 0), heads("b", 1, 20, 0), tails("c", 500, 0, 80)
    state = GameState(position_of(*coins), Rules())
    moves = [bot_named("random").choose(state, seed) for seed in range(500)]
    counts = Counter((move.coin, move.touches) for move in moves)
    assert len(counts) == len(legal_moves(state)) == 5
    assert stats.chisquare(list(counts.values())).pvalue > 0.01


def test_the_random_bot_is_uniform_along_an_arc():
    state = GameState(position_of(heads("a", 10, 0, 0), tails("b", 10, 90, 0)), Rules())
    moves = [bot_named("random").choose(state, seed) for seed in range(400)]
    turns = [math.atan2(*move.at) / math.tau % 1 for move in moves if move.coin == "b"]
    assert stats.kstest(turns, "uniform").pvalue > 0.01


@pytest.mark.parametrize(("better", "worse"), [("easy", "random"), ("medium", "easy")])
def test_each_level_beats_the_one_below(better, worse):
    results = list(winners(scattered(10), [bot_named(better), bot_named(worse)], 24))
    assert results.count(0) >= 17


def test_strong_beats_random():
    assert set(winners(scattered(6), [bot_named("strong"), bot_named("random")], 2)) == {0}


def test_a_search_bot_plays_the_move_of_the_analysis():
    scene = scattered()
    state = GameState(scene.position(), scene.rules)
    assert SearchBot(50).choose(state, 7) == tree_search(state, 50, 7).move


def test_budgets_shrink_on_a_full_table_and_keep_their_order():
    assert [budget_of(level, 12) for level in PLAYOUTS] == list(PLAYOUTS.values())
    for coins in (20, 120, 200):
        easy, medium, strong = (budget_of(level, coins) for level in PLAYOUTS)
        assert 1 <= easy < medium < strong < PLAYOUTS["strong"]


@pytest.mark.parametrize("level", LEVELS)
def test_no_bot_moves_in_a_finished_game(level):
    bot = bot_named(level)
    assert bot.name == level
    with pytest.raises(IllegalMoveError, match="game is over"):
        bot.choose(GameState(position_of(heads("a", 10, 0, 0)), Rules()), 0)


def test_an_unknown_level_lists_the_known_ones():
    with pytest.raises(InputError, match="random, easy, medium, strong"):
        bot_named("perfect")
