"""Short forms of the long checks in benchmarks/."""

import pytest

from benchmarks.moves_agreement import compare
from benchmarks.moves_soak import default_game, furnished_game, soak, varied_game


@pytest.mark.parametrize("obstacles", [False, True])
def test_the_generator_agrees_with_the_oracle(obstacles):
    tally, disagreements = compare(range(20), most_coins=7, obstacles=obstacles)
    assert disagreements == []
    assert all(tally[kind] for kind in ("join", "roll", "leave", "flip"))
    assert tally["under automatic flips"] and tally["under pinned or any"]
    assert tally["with tokens by seat"]


def test_bot_games_have_no_foul_stall_or_disagreement():
    for make_game, seeds in (
        (default_game, range(2)),
        (varied_game, range(1, 10)),
        (furnished_game, range(1, 5)),
    ):
        turns, failures = soak(make_game, seeds)
        assert failures == []
        assert turns > len(seeds)
