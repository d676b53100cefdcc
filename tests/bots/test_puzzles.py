import random
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks import find_puzzles
from sandbox.bots.advice import best_defence, is_doomed, winning_move
from sandbox.files.scenes import load_scene, shipped_scenes
from sandbox.game.game import Game
from sandbox.game.hand import Hand
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.options import REFEREES, Rules
from sandbox.model.state import GameState
from sandbox.presenters.hints import find_hint
from sandbox.rules.moves import has_move, legal_moves
from sandbox.rules.turns import apply_move
from support.coins import heads, position_of, scattered
from support.exhaustive import late_states, loses_within, successors, wins_within

PUZZLES = {name: load_scene(name) for name in shipped_scenes("puzzles")}
SHORT = [name for name, scene in PUZZLES.items() if scene.goal.grade <= 2]


def start_of(name):
    scene = PUZZLES[name]
    return GameState(scene.position(), scene.rules), scene.goal.moves


def test_the_puzzles_are_many_varied_and_in_order():
    assert list(PUZZLES) == [f"puzzles/{number:02}" for number in range(1, 31)]
    goals = [scene.goal for scene in PUZZLES.values()]
    assert {goal.kind for goal in goals} == {"win"}
    for steps, top in (([goal.grade for goal in goals], 5), ([goal.moves for goal in goals], 4)):
        assert steps == sorted(steps)
        assert set(steps) == set(range(1, top + 1))
    currencies = Counter(scene.currency for scene in PUZZLES.values())
    assert len(currencies) == 4
    assert min(currencies.values()) >= 6


@pytest.mark.parametrize("name", PUZZLES)
def test_the_solution_wins_through_the_physics_in_just_so_many_moves(name):
    scene = PUZZLES[name]
    game = Game(replace(scene, rules=replace(scene.rules, referee=REFEREES["strict"])))
    left = scene.goal.moves
    assert winning_move(game.state, left - 1) is None
    while not game.over:
        if game.to_move == 0:
            move, left = find_hint(game, scene.goal).move, left - 1
        else:
            move = best_defence(game.state, left)
        (drag,) = Hand().gestures(game.state, move, 0)
        assert game.play(drag).verdict.legal
    assert (game.winner, left) == (0, 0)


@pytest.mark.parametrize("name", [*SHORT, "puzzles/16", "puzzles/20"])
def test_a_puzzle_has_no_hole_with_four_times_the_places(name):
    grade = find_puzzles.GRADES[PUZZLES[name].goal.grade - 1]
    assert find_puzzles.hole_in(start_of(name)[0], grade) is None


def test_the_check_finds_a_win_that_is_missing_or_comes_too_soon():
    _, two, _, three, _ = find_puzzles.GRADES
    assert find_puzzles.hole_in(start_of("puzzles/19")[0], two) == "no win is found"
    assert "quicker" in find_puzzles.hole_in(start_of("puzzles/07")[0], three)


@pytest.mark.parametrize("name", SHORT)
def test_the_defence_refutes_every_wrong_first_move(name):
    state, moves = start_of(name)
    right = 0
    for move in legal_moves(state):
        after = apply_move(state, move)
        if loses_within(after, moves - 1):
            right += 1
        else:
            assert not wins_within(apply_move(after, best_defence(after, moves - 1)), moves - 1)
    assert right <= 1


def test_a_doomed_defence_resists_longest():
    tempted = 0
    for name in PUZZLES:
        state, moves = start_of(name)
        if moves == 3:
            after = apply_move(state, winning_move(state, moves))
            assert not wins_within(apply_move(after, best_defence(after, 2)), 1)
            tempted += any(wins_within(reply, 1) for reply in successors(after))
    assert tempted


def test_wins_within_a_number_of_moves_equal_exhaustive_search():
    answers = Counter()
    for seed in range(8):
        for state in late_states(scattered(5), seed)[:3]:
            for moves in (1, 2):
                move = winning_move(state, moves)
                assert (move is not None) == wins_within(state, moves)
                assert move is None or loses_within(apply_move(state, move), moves - 1)
                assert is_doomed(state, moves - 1) == loses_within(state, moves - 1)
                answers[moves, move is None] += 1
    assert len(answers) == 4


def test_a_search_that_runs_out_of_nodes_claims_nothing():
    state, moves = start_of("puzzles/30")
    after = apply_move(state, winning_move(state, moves))
    assert is_doomed(after, moves - 1) is True
    assert is_doomed(after, moves - 1, nodes=3) is None
    assert winning_move(state, moves, nodes=3) is None


def test_the_finder_finds_a_position_with_one_winning_class():
    grade, rng = find_puzzles.GRADES[0], random.Random(1)
    states = (find_puzzles.candidate(grade, "euro", False, rng) for _ in range(300))
    state = next(s for s in states if s and find_puzzles.fitting_idea(s, grade, ["roll"]))
    winning = [move for move in legal_moves(state) if not has_move(apply_move(state, move))]
    assert [move.kind for move in winning] == ["roll"]


def test_a_finished_game_has_no_winning_move_and_no_defence():
    state = GameState(position_of(heads("a", 10, 0, 0)), Rules())
    assert winning_move(state, 3) is None
    with pytest.raises(IllegalMoveError, match="game is over"):
        best_defence(state, 1)


def test_a_puzzle_is_for_two():
    scene = scattered(4, players=3)
    with pytest.raises(InputError, match="for 2 players, not 3"):
        winning_move(GameState(scene.position(), scene.rules), 1)
