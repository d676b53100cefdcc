import random

import numpy as np
import pytest

from benchmarks import physics_soak
from sandbox.model.gesture import Flick
from sandbox.model.table import Surface, Table
from sandbox.model.tolerances import STEP
from sandbox.physics.live import LiveSlide
from sandbox.physics.perform import perform
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import melee, row_of

ALONE = position_of(heads("a", 10, 0, 0))
MINUTE = round(60 / STEP)


def rest(live):
    live.step(MINUTE)
    assert live.settled
    return live.position()


def sweep(live, start, stride, frames):
    """Move the cursor `stride` mm along x in each frame of 1/60 s."""
    for frame in range(1, frames + 1):
        live.step(8)
        live.move((start + stride * frame, 0))


@pytest.mark.parametrize("seed", range(40))
def test_rough_play_settles_validly_and_plays_again_the_same(seed):
    physics_soak.check_round(seed)


def test_the_frame_rate_changes_nothing():
    ends, rng = [], random.Random(0)
    for frame in (lambda: 1, lambda: 8, lambda: rng.randint(0, 50)):
        live = LiveSlide(melee(1, Table()))
        while not live.settled:
            live.step(frame())
        ends.append((live.position(), live.trace().seconds))
    assert ends[0] == ends[1] == ends[2]


def test_a_coin_keeps_the_offset_at_which_it_was_grabbed():
    live = LiveSlide(ALONE)
    live.press((5, -3), coin="a")
    live.move((45, 17))
    live.step(4)
    assert 5 < live.fingertip[0] < 20, "the finger pulls the coin, and cannot place it"
    live.release()
    assert not live.touching
    assert not live.settled
    assert rest(live).coins[0].centre == pytest.approx((40, 20), abs=1e-6)
    assert live.fingertip is None


def test_a_tap_moves_nothing():
    start = position_of(*row_of(3, gap=-0.05))
    live = LiveSlide(start)
    live.press((23, 2), coin="1")
    live.step(30)
    live.release()
    assert rest(live) == start


@pytest.mark.parametrize(
    ("throw", "pause", "beyond"), [(False, 0, 0), (True, 60, 0), (True, 0, 600**2 / (2 * 0.25 * G))]
)
def test_letting_go_on_the_move_throws_only_in_free_play(throw, pause, beyond):
    live = LiveSlide(position_of(heads("a", 10, -100, 0)))
    live.press((-100, 0), coin="a", throw=throw)
    sweep(live, -100, 10, 10)
    live.step(pause)
    live.release()
    # A thrown coin leaves at the cursor's speed, from a little behind it.
    assert rest(live).coins[0].x == pytest.approx(beyond, rel=0.2, abs=1e-6)


def test_a_finger_held_down_for_an_hour_keeps_nothing_of_it():
    live = LiveSlide(ALONE, motion=True)
    live.press((0, 0), coin="a")
    for x in (10, 20):
        live.move((x, 0))
        live.step(30 * MINUTE)
    live.release()
    assert rest(live).coins[0].x == pytest.approx(20)
    assert live.steps == 61 * MINUTE
    assert len(live.trace().path) < 1000
    assert np.array_equal(perform(ALONE, live.gesture()).path, live.trace().path)


def test_a_finger_may_go_on_moving_past_the_limit_of_a_gesture(monkeypatch):
    monkeypatch.setattr("sandbox.physics.live.MAX_STEPS", 80)
    live = LiveSlide(ALONE)
    live.press((0, 0), coin="a")
    sweep(live, 0, 1, 50)
    live.release()
    assert rest(live).coins[0].x == pytest.approx(50)
    assert len(live.gesture().samples) == 11


def test_a_sliding_coin_can_be_caught_or_flicked_again():
    live = LiveSlide(ALONE)
    live.flick(Flick("a", 900, 0, 0.5))
    live.step(20)
    x = live.states()[0, 0]
    assert live.position().coins[0].vx > 700
    live.press((x, 0), coin="a")
    live.step(100)
    assert live.states()[0, [0, 3, 5]] == pytest.approx([x, 0, 0], abs=1e-6)
    live.flick(Flick("a", 300, np.pi))
    assert not live.touching
    assert rest(live).coins[0].x == pytest.approx(x - 300**2 / (2 * 0.25 * G))
    assert live.trace().path[0, 0] == pytest.approx(x)


def test_a_new_surface_acts_at_once_on_a_sliding_coin():
    live = LiveSlide(ALONE)
    live.flick(Flick("a", 800, 0))
    live.step(48)
    x, speed = live.states()[0, [0, 3]]
    live.set_surface(Surface().with_friction(1.0))
    end = rest(live)
    assert end.coins[0].x == pytest.approx(x + speed**2 / (2 * G))
    assert end.table.surface.friction == 1


def test_each_impact_is_told_once_with_its_speed():
    live = LiveSlide(position_of(heads("a", 10, 0, 0), heads("b", 10, 43.5, 0)))
    live.flick(Flick("a", 600, 0))
    rest(live)
    (impact,) = live.take_impacts()
    assert (impact.coin, impact.hit, impact.other) == ("a", "coin", "b")
    assert impact.speed == pytest.approx((600**2 - 2 * 0.25 * G * 20) ** 0.5, rel=1e-3)
    assert live.take_impacts() == []


def test_moving_or_releasing_with_the_finger_up_does_nothing():
    live = LiveSlide(ALONE)
    live.move((5, 5))
    live.release()
    assert live.gesture() is None
    assert rest(live) == ALONE


def test_a_launched_stroke_flies_from_its_end_and_repeats_exactly():
    live = LiveSlide(ALONE)
    live.press((0, 0), coin="a")
    live.move((20, 0))
    live.release((0, 400))
    coin = rest(live).coin("a")
    flight = 400**2 / (2 * ALONE.table.surface.friction * G)
    assert coin.centre == pytest.approx((20, flight), abs=0.1)
    assert perform(ALONE, live.gesture()).settled == live.position()
