"""`master` and `analyse` as a user meets them."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import sandbox
from benchmarks.bots_ladder import winners
from sandbox import GameState, InputError, Kind, analyse, apply_move, legal_moves
from sandbox.bots.advice import move_value
from sandbox.bots.alphabeta import search
from sandbox.bots.tree_search import tree_search
from sandbox.files.settings import Settings, load_settings, save_settings
from sandbox.model.options import FlipRule, FlipStyle, Rules
from sandbox.model.table import Table
from sandbox.rules.outcome import outcome
from support.coins import heads, position_of, scattered, tails
from support.exhaustive import ends_and_compass_points, late_states, successors


def opening(coins=12, **rules):
    scene = scattered(coins, **rules)
    return GameState(scene.position(), scene.rules)


@cache
def analysed(win="last"):
    states = (each for seed in range(8) for each in late_states(scattered(win=win), seed)[:5])
    pairs = [(state, analyse(state, 4_000)) for state in states]
    return [(state, analysis) for state, analysis in pairs if analysis.solved]


def test_a_win_on_a_short_stretch_at_the_end_of_an_arc_is_found():
    scene = sandbox.load_scene(Path(__file__).with_name("false-loss.toml"))
    state = GameState(scene.position(), scene.rules)
    missed = tree_search(state)
    assert (missed.solved, missed.proven, missed.chances) == (True, False, (0, 1))
    analysis = analyse(state)
    assert (analysis.solved, analysis.chances, analysis.move.coin) == (True, (1, 0), "8")
    assert move_value(state, replace(analysis.move, at=(79.104, 15.446)), fineness=4) == 1


@pytest.mark.parametrize("win", ["last", "misere"])
def test_the_line_is_legal_and_ends_with_the_winner_that_was_named(win):
    finished = 0
    for state, analysis in analysed(win):
        assert analysis.line[0] == analysis.move
        for move in analysis.line:
            state = apply_move(state, move)
        if ended := outcome(state):
            finished += 1
            assert analysis.chances[ended.winner] == 1
    assert finished >= 0.9 * len(analysed(win)) > 20


def wins_everywhere(state, seat):
    """By a plain search that gives up wherever the other player has an arc."""
    if ended := outcome(state):
        return ended.winner == seat
    results = (wins_everywhere(each, seat) for each in successors(state, ends_and_compass_points))
    if state.to_move == seat:
        return any(results)
    return not any(arc.length for move in legal_moves(state) for arc in move.arcs) and all(results)


def test_a_move_is_proven_only_where_the_loser_never_has_an_arc():
    proven = [(state, analysis) for state, analysis in analysed() if analysis.proven]
    assert 8 < len(proven) < len(analysed())
    assert max(len(analysis.line) for _, analysis in proven) >= 3
    for state, analysis in proven:
        winner = analysis.chances.index(1)
        start = apply_move(state, analysis.move) if winner == state.to_move else state
        assert wins_everywhere(start, winner)


def test_a_loss_on_an_arc_is_solved_but_not_proven_and_a_last_move_is_proven():
    coins = heads("a", 10, -60, 0), tails("b", 10, 0, 0), heads("c", 10, 60, 0)
    state = GameState(position_of(*coins), Rules())
    analysis = analyse(state)
    assert (analysis.solved, analysis.proven, analysis.chances) == (True, False, (0, 1))
    pair = analyse(GameState(position_of(*coins[:2]), Rules()))
    assert (pair.proven, pair.chances, len(pair.line)) == (True, (1, 0), 1)


def test_the_last_toss_on_two_heads_is_a_proven_even_bet():
    position = position_of(heads("a", 10, -40, 0), heads("b", 10, 40, 0))
    rules = Rules(flip=FlipRule(FlipStyle.FREE, toss=True))
    analysis = analyse(GameState(position, rules, flips=(0, 1)))
    assert (analysis.move.kind, analysis.chances, analysis.solved) == (Kind.FLIP, (0.5, 0.5), True)


def test_a_finished_game_has_no_move():
    state = GameState(position_of(heads("a", 10, 0, 0)), Rules(), to_move=1, last_movers=(0,))
    assert analyse(state) == sandbox.Analysis(None, (1, 0), solved=True, proven=True)


def test_an_opening_is_about_even_for_either_side():
    state = opening()
    for _ in range(4):
        analysis = analyse(state, 100_000)
        assert not analysis.solved
        assert analysis.chances == pytest.approx((0.5, 0.5), abs=0.04)
        state = apply_move(state, analysis.move)


def test_players_who_are_out_leave_a_game_of_two():
    for state, analysis in analysed()[:10]:
        seat = 2 * state.to_move
        wider = GameState(state.position, Rules(players=3), seat, out=frozenset({1}))
        assert analyse(wider, 4_000).chances == (analysis.chances[0], 0, analysis.chances[1])


def test_the_same_arguments_give_the_same_answer_in_any_thread():
    states = late_states(scattered(), 2)[3:9]
    alone = [analyse(state, 2_000, 5) for state in states]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda state: analyse(state, 2_000, 5), states)) == alone
    assert search.targetoptions["nogil"]


def test_a_search_can_be_cancelled_as_it_runs_and_the_next_is_unharmed():
    state, expected = analysed()[3]
    calls = itertools.count()
    with pytest.raises(sandbox.SearchCancelledError):
        analyse(opening(), 100_000_000, cancel=lambda: next(calls) > 20)
    assert analyse(state, 4_000, cancel=threading.Event().is_set) == expected


@pytest.mark.parametrize("players", [2, 3])
def test_the_most_coins_allowed_can_be_played(players):
    state = opening(200, table=Table(1000, 800), players=players, flip=FlipRule(FlipStyle.MOVER))
    move = sandbox.bot("master", nodes=100).choose(state, 0)
    assert (move.kind, move.flip) == (Kind.JOIN, False)


@pytest.mark.parametrize("style", ["free", "cluster", "mover"])
def test_a_token_is_kept_while_nothing_can_be_solved(style):
    state, player = opening(flip=FlipRule(style)), sandbox.bot("master", nodes=500)
    for seed in range(9):
        state = apply_move(state, player.choose(state, seed))
    assert state.flips == (0, 0)


def test_a_small_solver_beats_medium():
    bots = [sandbox.bot("master", nodes=2_000), sandbox.bot("medium")]
    assert list(winners(scattered(), bots, 16)).count(0) >= 12


def test_its_moves_can_be_played_by_hand():
    players = [sandbox.bot("master", nodes=1_000)] * 2
    record = sandbox.play_match(scattered(8), players, seed=1)
    assert record.over
    assert all(turn.verdict.legal for turn in record.turns)


def test_bots_by_name():
    assert [sandbox.bot(level).name for level in ("easy", "master")] == ["easy", "master"]
    assert sandbox.bot("master", nodes=300).name == "solver 300"
    with pytest.raises(InputError, match='only "master" counts nodes'):
        sandbox.bot("strong", nodes=300)


@pytest.mark.parametrize("bad", [{"nodes": 0}, {"nodes": 2.5}, {"fineness": 0}, {"cancel": True}])
def test_a_bad_argument_is_refused_by_name(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        analyse(opening(), **bad)


def test_settings_remember_master(tmp_path):
    save_settings(Settings(level="master"), path := tmp_path / "settings.json")
    assert load_settings(path).level == "master"
