"""The solver's values against an exhaustive search, and its landing places against dense ones."""

import itertools
import math
from dataclasses import replace
from functools import cache

import pytest

from benchmarks import bots_proofs, bots_solver
from sandbox.bots.advice import class_values, move_value, position_value
from sandbox.bots.places import Places
from sandbox.bots.solver import FINE, Root, Solver
from sandbox.jit.structs import dtype_of
from sandbox.model.errors import InputError
from sandbox.model.options import FlipRule, FlipStyle, Rules
from sandbox.model.state import GameState
from sandbox.rules.board import PackedTurn
from sandbox.rules.geometry import within
from sandbox.rules.moves import legal_moves, move_of
from sandbox.rules.turns import after_legal_move, apply_move
from support.coins import heads, position_of, scattered
from support.exhaustive import ends_and_compass_points, late_states, wins_within


@cache
def endings(variant):
    return list(bots_proofs.solved_endings(variant, 6, 150, ends_and_compass_points))


@pytest.mark.parametrize("variant", bots_proofs.VARIANTS)
def test_values_equal_exhaustive_search_and_the_move_keeps_the_value(variant):
    assert len(endings(variant)) >= 6
    assert [each for each in endings(variant) if not bots_proofs.solver_agrees(*each)] == []


@pytest.mark.parametrize("variant", ["plain", "toss", "misere"])
def test_a_small_budget_claims_nothing_false(variant):
    solved = set()
    for (state, chances), nodes in itertools.product(endings(variant), (1, 20, 150)):
        solution = Root(Solver(nodes).load(state), state.to_move, bots_proofs.COMPASS).solve()
        solved.add(solution.solved)
        assert not solution.solved or solution.best.lower == pytest.approx(chances[state.to_move])
    assert solved == {True, False}


def test_one_table_serves_states_that_differ_only_in_their_history():
    values = set()
    for state, _ in endings("mover by cluster") + endings("idle limit"):
        changes = [{}, {"seen": frozenset()}, {"idle": 0}, {"flips": (1, 0)}, {"flips": (0, 1)}]
        solver = Solver(20_000)
        for other in (replace(state, **change) for change in changes):
            if not solver.load(other).over:
                shared = Root(solver, 0).solve()
                fresh = Root(Solver(20_000).load(other), 0).solve()
                if shared.solved and fresh.solved:
                    assert shared.best.lower == fresh.best.lower
                    values.add((state.position, fresh.best.lower))
    assert len(values) > len({position for position, _ in values})


def test_the_key_is_written_for_all_that_a_turn_holds():
    """A new field has to go into `_key_of`, unless no move can change it or it changes none."""
    keyed = {"to_move", "last_mover", "idle", "seen_count", "tokens", "played"}
    assert set(dtype_of(PackedTurn).names) == keyed | {"out", "players_in"}


def test_tosses_that_may_go_on_for_ever_converge():
    # Whoever first turns a coin joins it and wins, so v = 1/2 + (1 - v)/2.
    position = position_of(heads("a", 10, -40, 0), heads("b", 10, 40, 0))
    state = GameState(position, Rules(flip=FlipRule(FlipStyle.MOVER, None, toss=True)))
    assert position_value(state, 0).chance == pytest.approx(2 / 3, abs=1e-5)


def test_a_win_within_a_limit_equals_exhaustive_search():
    found = set()
    for (state, _), moves in itertools.product(endings("plain") + endings("cramped"), (1, 2)):
        root = Root(Solver(50_000).load(state), state.to_move, bots_proofs.COMPASS, 2 * moves - 1)
        wins = wins_within(state, moves, ends_and_compass_points)
        assert root.solve().best.lower == wins
        found.add((moves, wins))
    assert len(found) == 4


def test_the_value_of_a_move_is_that_of_the_position_after_it():
    shares = set()
    for state, _ in endings("plain") + endings("toss"):
        values = class_values(state)
        assert len(values) == len(legal_moves(state))
        assert [move_value(state, each.move) for each in values] == [v.chance for v in values]
        assert position_value(state, state.to_move).chance == max(v.chance for v in values)
        assert position_value(state, 1 - state.to_move).chance == 1 - max(v.chance for v in values)
        shares.add(sum(each.chance == 1 for each in values) / len(values))
    assert any(0 < share < 1 for share in shares)


def test_a_value_is_none_where_the_nodes_run_out_and_refused_for_three_players():
    scene = scattered()
    state = GameState(scene.position(), scene.rules)
    assert position_value(state, 0, 200) is None
    assert move_value(state, legal_moves(state)[0], 200) is None
    assert class_values(state, 200) is None
    with pytest.raises(InputError, match="2 players"):
        position_value(GameState(scene.position(), Rules(players=3)), 0)


def replies_at(state, row, share):
    after = after_legal_move(state, move_of(state, row, share))
    return frozenset((move.coin, move.touches) for move in legal_moves(after))


def test_critical_angles_find_most_sets_of_replies_that_the_grid_misses():
    met = {FINE: 0, Places(FINE.grid, critical=False): 0}
    total = 0
    for seed in range(8):
        state = late_states(scattered(), seed)[4]
        solver = Solver(1).load(state)
        for index in solver.rows["length"].nonzero()[0][:4]:
            row = solver.rows[index]
            steps = math.ceil(row.length * row.radius)  # a millimetre each
            scan = [replies_at(state, row, (step + 0.5) / steps) for step in range(steps)]
            total += len(set(scan))
            for places in met:
                tried = {replies_at(state, row, share) for share in solver.shares(index, places)}
                met[places] += len(tried & set(scan))
    with_critical, without = met.values()
    assert total - with_critical < (total - without) / 2


def test_every_place_is_legal_and_finer_places_hold_the_others():
    for state in late_states(scattered(), 1)[2::5]:
        solver = Solver(1).load(state)
        for index in solver.rows["length"].nonzero()[0][::5]:
            shares, finer = solver.shares(index, FINE), solver.shares(index, FINE.finer(4))
            assert set(shares) <= set(finer)
            assert len(finer) >= 4 * len(shares) - 3
            for share in (min(finer), max(finer)):
                move = move_of(state, solver.rows[index], share)
                after = apply_move(state, move).position
                assert within(after, after.coin(move.coin)) == move.touches


def test_results_stand_with_four_times_the_places():
    assert list(bots_solver.changes(12, nodes=1_000)) == [False] * 12
