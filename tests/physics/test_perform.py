import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sandbox.model.errors import IllegalMoveError, InputError, UnsettledError
from sandbox.model.gesture import Drag, Flick, Push, Stroke
from sandbox.model.table import Table
from sandbox.model.tolerances import STEP
from sandbox.physics.live import LiveSlide
from sandbox.physics.perform import perform, settle
from support.coins import heads, position_of
from support.quadrature import G
from support.slides import grid_of, melee, moving, row_of, wide_table

ALONE = position_of(heads("a", 10, 0, 0))


def rough_game():
    position = settle(melee(3, Table(600, 600))).settled
    for gesture in (Drag("20", ((0, 0), (90, 40)), 600, careful=False), Push(((-250, 3), (99, 0)))):
        position = perform(position, gesture).settled
    return repr(position)


def test_another_process_gets_the_very_same_result():
    code = "from tests.physics.test_perform import rough_game; print(rough_game())"
    root = Path(__file__).parents[2]
    there = subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, check=True)
    assert there.stdout.decode().strip() == rough_game()


def test_a_trace_tells_the_way_the_strays_and_the_time():
    trace = perform(position_of(heads("a", 10, 0, 0), heads("b", 1, 0, 99)), Flick("a", 500, 0))
    braking = 0.25 * G
    times = np.minimum(np.arange(len(trace.path)) * STEP, 500 / braking)
    assert trace.mover == "a"
    assert trace.path[:, 0] == pytest.approx(500 * times - braking * times**2 / 2)
    assert trace.strays.tolist() == pytest.approx([500**2 / 2 / braking, 0])
    assert 0 <= trace.seconds - 500 / braking < STEP
    assert not trace.settled.moving
    assert trace.motion is None


def test_a_stray_is_the_furthest_a_coin_went_not_where_it_ended():
    assert perform(ALONE, Drag("a", ((30, 0), (0, 0)))).strays[0] == pytest.approx(30, abs=0.05)


@pytest.mark.parametrize("position", [position_of(), position_of(*row_of(3, gap=-0.05))])
def test_a_table_at_rest_is_left_exactly_as_it_is(position):
    trace = settle(position, motion=True)
    assert (trace.mover, trace.path.shape, trace.seconds) == (None, (0, 2), 0)
    assert trace.settled == position
    assert trace.motion.states.shape == (1, len(position.coins), 6)


def test_a_film_has_every_step_with_velocities_that_fit_its_times():
    motion = perform(ALONE, Flick("a", 700, 0), motion=True).motion
    assert motion.times == pytest.approx(np.arange(len(motion.times)) * STEP)
    assert motion.states[:, 0, 3] == pytest.approx(np.maximum(0, 700 - 0.25 * G * motion.times))


def test_a_motion_of_thousands_of_coins_is_thinned_and_keeps_its_ends():
    start = grid_of(3000, all_moving=False).with_surface(wide_table(0.02).surface)
    trace = settle(start, motion=True)
    times, states = trace.motion.times, trace.motion.states
    assert states.nbytes < 25e6
    assert 80 < len(times) < trace.seconds / STEP / 2
    assert (times[0], times[-1]) == (0, trace.seconds)
    assert states[0, :, 3].tolist() == [coin.vx for coin in start.coins]
    assert states[-1, :, 0].tolist() == [coin.x for coin in trace.settled.coins]


@pytest.mark.parametrize(("slides", "stays"), [(199.9, True), (200.1, False)])
def test_a_coin_falls_when_its_centre_crosses_the_edge(slides, stays):
    trace = perform(ALONE, Flick("a", math.sqrt(2 * 0.25 * G * slides), math.pi))
    assert trace.settled.coins[0].on_table is stays
    assert not trace.settled.moving


def test_a_fallen_coin_is_out_of_the_way_and_out_of_reach():
    fallen = replace(heads("b", 10, 201, 0), on_table=False)
    trace = perform(position_of(heads("a", 10, 100, 0), fallen), Flick("a", 680, 0))
    assert trace.settled.coins[0].x == pytest.approx(100 + 680**2 / (2 * 0.25 * G))
    assert trace.settled.coins[1] == fallen
    for gesture in (Flick("b", 100, 0), Drag("b", ((0, 0),))):
        with pytest.raises(IllegalMoveError, match='"b" has fallen'):
            perform(trace.settled, gesture)


def test_a_coin_dragged_over_the_edge_drops_from_the_finger():
    coin = perform(ALONE, Drag("a", ((300, 0), (0, 0)), 400)).settled.coins[0]
    assert not coin.on_table
    assert coin.x == pytest.approx(200, abs=1)


def test_with_no_friction_a_sliding_coin_leaves_the_table():
    start = ALONE.with_surface(wide_table(0.0).surface)
    trace = perform(start, Flick("a", 100, 0))
    assert trace.seconds == pytest.approx(2, abs=2 * STEP)
    assert not trace.settled.coins[0].on_table


@pytest.mark.parametrize("friction", [0.0, 1e-5])
def test_a_coin_that_would_spin_for_ever_is_refused_without_playing_it_out(friction, monkeypatch):
    asked, step = [], LiveSlide.step
    monkeypatch.setattr(LiveSlide, "step", lambda live, n: (asked.append(n), step(live, n)))
    with pytest.raises(UnsettledError, match="Raise the friction"):
        settle(position_of(moving(heads("a", 10, 0, 0), spin=50), table=wide_table(friction)))
    assert sum(asked) * STEP <= 1


def test_a_coin_that_drifts_past_the_time_limit_is_refused():
    slippery = Table(surface=wide_table(0.0).surface)
    with pytest.raises(UnsettledError, match="120 s"):
        settle(position_of(moving(heads("a", 10, 190, 0), vx=0.08), table=slippery))
    slow = settle(position_of(moving(heads("a", 10, 190, 0), vx=2), table=slippery))
    assert slow.seconds == pytest.approx(5, abs=2 * STEP)


@pytest.mark.parametrize(
    "gesture",
    [
        Drag("a", ((121, 0),), 1),
        Push(((-190, 50), (190, 50)) * 500, 100),
        Drag("a", ((0, 0), (5, 0)) * 5000, 10_000),  # short at full speed, but all corners
        Stroke("a", ((0, 0, 0),), 10**400),
    ],
    ids=["slow", "long", "corners", "stroke"],
)
def test_a_gesture_past_the_time_limit_is_refused_up_front(gesture, monkeypatch):
    monkeypatch.delattr(LiveSlide, "press")
    with pytest.raises(InputError, match="the limit is 120 s"):
        perform(ALONE, gesture)


@pytest.mark.parametrize(
    "stroke",
    [
        Stroke("a", (), 0),
        Stroke("a", ((5, 0, 0), (2, 1, 1)), 9),
        Stroke("a", ((0, 0, 0), (8, 1, 1)), 3),
        Stroke("a", ((0, 0, 0), (1, math.nan, 0)), 3),
        Stroke("a", ((0, 0, 0),), 3, shove_scale=-1),
        Stroke("nobody", ((0, 0, 0),), 3),
    ],
)
def test_a_malformed_stroke_is_refused(stroke):
    with pytest.raises(InputError):
        perform(ALONE, stroke)


@pytest.mark.parametrize("fault", [{"x": 1e300}, {"vx": 1e300}, {"hole": 99}], ids=str)
def test_a_coin_that_would_abort_pymunk_is_refused_by_name(fault):
    with pytest.raises(InputError, match='coin "a"'):
        perform(position_of(replace(heads("a", 10, 0, 0), **fault)), Flick("a", 100, 0))


def test_coins_rammed_together_are_left_a_valid_scene():
    ram = Drag("0", ((150, 0),), 2000, careful=False)
    heavy = [replace(coin, mass=900.0) for coin in row_of(4)[1:]]
    settled = perform(position_of(row_of(1)[0], *heavy, table=wide_table(1.0)), ram).settled
    assert min(a.gap(b) for a, b in zip(settled.coins, settled.coins[1:], strict=False)) > -0.0501
