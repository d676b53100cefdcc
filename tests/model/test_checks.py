import pytest

import sandbox
from support.coins import scattered


class Rule(sandbox.HouseRule):
    name = "rule"

    def allows(self, state, move):
        return True


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda scene: scene.with_house(Rule), "must be a HouseRule object, not the class Rule"),
        (lambda scene: sandbox.World(scene).press((1,)), "must be text or a list of 2 numbers"),
        (lambda scene: sandbox.analyse(sandbox.Game(scene).state, cancel=3), "must be a function"),
    ],
)
def test_a_refusal_asks_for_what_a_program_can_give(call, message):
    with pytest.raises(sandbox.InputError, match=message):
        call(scattered(4))


@pytest.mark.parametrize("level", ["random", "easy", "master"])
def test_a_built_in_bot_refuses_what_is_no_state_or_seed(level):
    scene = scattered(4)
    with pytest.raises(sandbox.InputError, match="state must be a GameState, not a Scene"):
        sandbox.bot(level).choose(scene, 0)
    with pytest.raises(sandbox.InputError, match="seed must be a number, not None"):
        sandbox.bot(level).choose(sandbox.Game(scene).state, None)
