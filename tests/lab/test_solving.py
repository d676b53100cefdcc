"""The lab's solved measures, against an exhaustive search that shares nothing with the bots."""

import contextlib
from itertools import pairwise

from benchmarks.lab_tokens import saver_wins
from sandbox.lab.experiment import Variant
from sandbox.lab.solving import solve_ending
from sandbox.model.options import FlipRule, FlipStyle
from sandbox.rules.moves import legal_moves
from support.coins import scattered
from support.exhaustive import Exhaustive, TooLargeError, ends_and_compass_points, late_states


def ending(scene, seed, moves):
    """The last positions of a random game in the order of play, and its winner."""
    states = late_states(scene, seed)[:moves][::-1]
    return states, states[-1].to_move


def test_reversals_and_winning_moves_are_those_of_an_exhaustive_search():
    seen = set()
    for seed in range(8):
        states, winner = ending(scattered(3), seed, 3)
        counts = solve_ending(states, winner, 50_000, seed)
        oracle = Exhaustive(3_000, ends_and_compass_points)
        winners = [oracle.chances(state).index(1) for state in states]
        won = [state for state, each in zip(states, winners, strict=True) if each == state.to_move]
        assert counts["solved_moves"] == len(states)
        assert counts["reversals"] == sum(a != b for a, b in pairwise(winners))
        assert counts["won_choices"] == sum(len(legal_moves(state)) for state in won)
        assert len(won) <= counts["winning_choices"] <= counts["won_choices"]
        seen |= {(counts["reversals"] > 0, counts["winning_choices"] < counts["won_choices"])}
    assert {(False, False), (True, True)} <= seen


def test_a_small_budget_solves_only_the_end():
    states, winner = ending(scattered(), 0, 100)
    small, large = (solve_ending(states, winner, nodes, 0)["solved_moves"] for nodes in (50, 5_000))
    assert small < large < len(states)


def test_a_kingmaker_cannot_win_and_can_crown_either_of_two():
    def picks_the_winner(state):
        oracle = Exhaustive(400)
        afters = {oracle.after(state, move) for move in legal_moves(state)}
        crowned = {each.index(1) for each in afters if 1 in each}
        return oracle.chances(state)[state.to_move] == 0 and len(crowned) > 1

    seen = set()
    for seed in (0, 1, 23, 34):  # the last two have a kingmaker
        states, winner = ending(scattered(6, players=3), seed, 3)
        for state in states:
            with contextlib.suppress(TooLargeError):
                expected = picks_the_winner(state)
                assert solve_ending([state], winner, 20_000, seed)["kingmade"] == expected
                seen.add(expected)
    assert seen == {False, True}


def test_saving_tokens_beats_a_tree_search_but_not_the_solver():
    variant = Variant("mover", scattered(8, flip=FlipRule(FlipStyle.MOVER)), ())
    assert saver_wins(variant, "solver 200", 40) <= 0.55 * 40 < saver_wins(variant, 40, 40)
