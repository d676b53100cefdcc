"""The slides come from SciPy's integration of a point on a slope, not from the engine."""

import math

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from sandbox.measure.fitting.slide import NoSlideError
from sandbox.measure.track import Track, TrackFile
from support.tracks import calibrate_tracks

G = 9806.65


def unit(degrees):
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def slide(heading, slope, downhill, rng, friction=0.25):
    pull = G * math.sin(math.radians(slope)) * unit(downhill)
    braking = G * friction * math.cos(math.radians(slope))

    def rates(_, state):
        return [*state[2:], *(pull - braking * state[2:] / math.hypot(*state[2:]))]

    def stopped(_, state):
        return math.hypot(*state[2:]) - 1

    stopped.terminal = True
    start = [0, 0, *(rng.uniform(900, 1200) * unit(heading))]
    way = solve_ivp(rates, (0, 5), start, events=stopped, dense_output=True, rtol=1e-8)
    times = np.arange(0, way.t[-1] + 0.2, 1 / 60)
    points = way.sol(np.minimum(times, way.t[-1]))[:2].T
    return Track(times, points + rng.normal(0, 0.1, points.shape))


def calibrated(tracks, *, one_file=False):
    groups = [tracks] if one_file else [[each] for each in tracks]
    files = [TrackFile(f"{n}.csv", 50, tuple(each)) for n, each in enumerate(groups)]
    return calibrate_tracks(files)


@pytest.mark.parametrize("one_file", [False, True])
@pytest.mark.parametrize("headings", [(0, 90, 180, 270), (10, 130, 250), (0, 60, 120, 180, 240)])
def test_slides_in_several_directions_give_the_slope_and_the_friction(headings, one_file):
    rng = np.random.default_rng(1)
    fit = calibrated([slide(each, 3, 35, rng) for each in headings], one_file=one_file)
    assert fit.refused == () and fit.slope.whole and not fit.slope.may_be_level
    assert fit.slope_doubt is None and not fit.suspect
    assert fit.slope.degrees == pytest.approx(3, abs=0.15)
    assert fit.slope.direction == pytest.approx(35, abs=3)
    assert fit.friction == pytest.approx(0.25, rel=0.015)


def test_there_and_back_gives_the_whole_slope_by_the_bends():
    rng = np.random.default_rng(2)
    fit = calibrated([slide(each, 3, 50, rng) for each in (0, 180)])
    assert fit.slope.whole and fit.suspect and fit.slope_doubt.name == "slope_unchecked"
    assert fit.slope.degrees == pytest.approx(3, abs=0.3)
    assert fit.slope.direction == pytest.approx(50, abs=6)


def test_tracks_of_one_axis_give_only_the_slope_along_it():
    rng = np.random.default_rng(2)
    tracks = [slide(each, 3, 30, rng) for each in (0, 180, 0)]
    fit = calibrated([Track(each.times, each.points * (1, 0)) for each in tracks])
    assert not fit.slope.whole
    assert fit.slope.degrees == pytest.approx(3 * math.cos(math.radians(30)), abs=0.3)
    assert fit.friction == pytest.approx(0.25, rel=0.02)


def test_a_steep_slope_is_not_taken_for_stray_slides():
    rng = np.random.default_rng(3)
    fit = calibrated([slide(each, 7, 0, rng) for each in (0, 180, 0, 180, 0, 0)])
    assert (fit.refused, fit.slope.degrees) == ((), pytest.approx(7, abs=0.1))
    assert fit.friction == pytest.approx(0.25, rel=0.01)


def test_one_slide_across_a_slope_is_read_and_calls_for_more():
    fit = calibrated([slide(90, 4, 0, np.random.default_rng(8))])
    assert fit.slope is None and fit.slope_doubt.name == "slope_unmeasured"


def test_slides_that_all_run_one_way_give_no_slope():
    rng = np.random.default_rng(4)
    assert calibrated([slide(each, 2, 0, rng) for each in (0, 10, -15)]).slope is None


def test_an_uneven_level_table_is_seldom_called_sloping():
    rng, claims = np.random.default_rng(5), 0
    for _ in range(40):
        headings = rng.uniform(0, 360) + np.arange(count := rng.integers(2, 6)) * 360 / count
        tracks = [slide(each, 0, 0, rng, 0.25 * rng.normal(1, 0.05)) for each in headings]
        claims += not calibrated(tracks).slope.may_be_level
    assert claims <= 2


def test_two_surfaces_far_apart_are_not_explained_as_a_slope():
    rng = np.random.default_rng(6)
    with pytest.raises(NoSlideError, match="disagree"):
        calibrated([slide(0, 0, 0, rng, 0.13), slide(180, 0, 0, rng, 0.35)])


def test_one_spinning_coin_among_many_is_a_stray_and_no_slope():
    rng = np.random.default_rng(7)
    tracks = [slide(each, 0, 0, rng) for each in (0, 90, 180, 270, 0, 180)]
    fit = calibrated([*tracks, slide(90, 0, 0, rng, 0.15)])
    assert [name for name, _ in fit.refused] == ["6.csv"] and fit.slope.may_be_level
