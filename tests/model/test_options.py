import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.model.errors import InputError
from sandbox.model.gesture import Drag, Flick, Push
from sandbox.model.options import FlipRule, FlipStyle, Referee, Rules
from sandbox.model.state import GameState
from sandbox.model.table import Surface, Table
from support.coins import position_of


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rules(players=1), "players must be from 2 to 6"),
        (lambda: FlipRule(FlipStyle.FREE, tokens=10), "tokens must be from 0 to 9"),
        (lambda: FlipRule(FlipStyle.CLUSTER, tokens=None), "never end"),
        (lambda: Rules(idle_limit=0), "idle_limit must be from 1 to 100"),
        (lambda: Referee("own", -1, 0, 0), "reach must be from 0"),
        (lambda: Surface(friction=math.nan), "friction must be a finite number"),
        (lambda: Surface(friction=0.4), "static_friction .* must be at least"),
        (lambda: Table(height=0), "height must be from 10"),
        (lambda: Drag("a", ((math.inf, 0),)), "path: entry 1 must be a finite"),
        (lambda: Push(((0, 0),), speed=10_001), "speed must be"),
        (lambda: Flick("a", 100, math.nan), "angle must be a finite"),
    ],
)
def test_what_cannot_be_played_cannot_be_made(make, message):
    with pytest.raises(InputError, match=message):
        make()


@given(st.floats(0, 5), st.floats(0, 5))
def test_any_friction_in_range_can_follow_any_other(first, second):
    surface = Surface().with_friction(first).with_friction(second)
    assert surface.friction == second <= surface.static_friction <= 5


def test_tokens_count_down_for_each_player():
    def left(flip):
        state = GameState(position_of(), Rules(flip=flip), flips=(2, 0))
        return [state.tokens(0), state.tokens(1)]

    assert left(FlipRule(FlipStyle.FREE, tokens=3)) == [1, 3]
    assert left(FlipRule(FlipStyle.MOVER, tokens=None)) == [None, None]
    assert left(FlipRule()) == [0, 0]


def test_the_turn_skips_those_who_are_out():
    state = GameState(position_of(), Rules(players=4), to_move=2, out=frozenset({3, 0}))
    assert state.next_player() == 1
