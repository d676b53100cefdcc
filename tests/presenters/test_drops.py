"""What is drawn is what is played: drops on green marks, and coins that stick on their way."""

import math

import pytest

from benchmarks import drops
from sandbox.model.options import OnFoul, Rules
from support.coins import heads, position_of, tails
from support.drops import between_mark_and_coin, on_a_mark
from support.mouse import Player

HARSH = Rules(on_foul=OnFoul.LOSE)


def behind_a_wall(face):
    """The 1 yen coins are 20 mm wide. The straight way from m to t ends in the wall's notch."""
    wall = face("upper", 1, 0, 12), face("lower", 1, 0, -12)
    return position_of(heads("m", 1, -70, 0), *wall, tails("t", 1, 80, 0))


def drop(position, end, *, scale=2.0, frames=30):
    player = Player(position, HARSH, scale=scale)
    player.press(position.coin("m").centre)
    player.follow([end] * frames)
    player.release()
    return player


@pytest.mark.parametrize("screen", [drops.phone, drops.window])
@pytest.mark.parametrize("aim", [on_a_mark, between_mark_and_coin])
def test_drops_on_drawn_marks_in_real_games_play_their_moves(aim, screen):
    assert drops.outcomes(aim, screen, 30) == {"meant": 30}


@pytest.mark.parametrize("frames", [1, 30])
@pytest.mark.parametrize("face", [heads, tails])
@pytest.mark.parametrize(
    ("end", "landing"), [((67, 0), (60, 0)), ((80, 11), (80, 20)), ((93, 0), (100, 0))]
)
def test_a_drop_on_an_arc_behind_a_wall_lands_on_that_side(face, end, landing, frames):
    verdict = drop(behind_a_wall(face), end, frames=frames).verdict
    assert verdict.touches == ("t",)
    assert verdict.position.coin("m").centre == pytest.approx(landing, abs=0.1)


@pytest.mark.parametrize("scale", [1.0, 2.0, 8.0])
def test_a_drop_on_the_far_arc_of_the_coin_in_the_way_is_no_overshoot(scale):
    position = position_of(heads("m", 1, -70, 0), tails("t", 1, 0, 0))
    verdict = drop(position, (10 + 6 / scale, 0), scale=scale).verdict
    assert verdict.position.coin("m").centre == pytest.approx((20, 0), abs=0.1)


@pytest.mark.parametrize("face", [heads, tails])
def test_a_coin_that_stuck_on_its_way_to_nowhere_goes_back_at_no_cost(face):
    player = drop(behind_a_wall(face), (44, 0))
    assert (player.verdict, player.hand.refusal.reason) == (None, "no_contact")


def test_a_coin_that_is_taken_to_the_far_side_of_the_coin_in_the_way_lands_there():
    verdict = drop(position_of(heads("m", 1, -70, 0), tails("t", 1, 0, 0)), (20.4, 0)).verdict
    assert verdict.position.coin("m").centre == pytest.approx((20, 0), abs=0.1)


def test_a_drop_on_a_coin_close_behind_another_is_not_played_on_the_first():
    position = position_of(heads("m", 1, -70, 0), tails("first", 1, 0, 0), tails("t", 1, 28, 0))
    assert "t" in drop(position, (28, 0)).verdict.touches


def test_a_coin_that_is_brought_back_beside_an_arc_plays_nothing():
    player = Player(position_of(heads("m", 1, -22, 0), tails("t", 1, 0, 0)), HARSH)
    player.press((-16, 0))
    player.follow([(-60, 30)] * 20 + [(-15.5, 0)] * 20)
    player.release()
    assert player.verdict is None


def test_a_coin_that_is_set_down_by_its_leading_edge_stays_where_it_was_put():
    player = Player(position_of(heads("m", 1, -70, 0), tails("t", 1, 0, 0)))
    player.press((-63, 5))
    player.follow([(-13.2, 5)] * 30)
    player.release()
    assert math.dist(player.game.position.coin("m").centre, (-20, 0)) < 0.5


def test_a_tap_on_the_end_of_an_arc_is_not_taken_for_the_notch_beside_it():
    player = Player(behind_a_wall(tails), scale=1.5)
    player.click((-70, 0))
    player.click((-12.7, 6.1))  # 7 mm from the notch at (-16, 0)
    assert player.verdict.touches == ("upper",)
