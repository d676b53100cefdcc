from dataclasses import replace

import numpy as np
import pytest
from scipy import integrate, optimize

from benchmarks.calibration import accuracy
from sandbox.measure.fitting.braking import parabola, refined, scatter, standard_error
from sandbox.measure.fitting.cleaning import steady_times
from sandbox.measure.fitting.estimates import estimate_of, pooled, pooled_restitution, widened
from sandbox.measure.track import Restitution, Track, TrackFile
from sandbox.model.errors import InputError
from sandbox.model.tolerances import GRAVITY
from support.tracks import PUSHES, SHORT, Shot, calibrate_tracks, film, fit, random_shot

SHOT = Shot(0.25, 1200.0)


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def track_of(way, seconds, rng, fps=60, noise=0.5):
    times = np.arange(0, seconds, 1 / fps)
    points = way(times)
    points = np.column_stack([points, 0 * times] if np.ndim(points) == 1 else points)
    return Track(times, points + rng.normal(0, noise, points.shape))


@pytest.mark.parametrize("fps", [30, 60])
def test_noisy_films_are_within_3_percent(fps):
    found = accuracy(300, fps)
    assert found.within >= 0.98
    assert abs(found.errors.mean()) < 0.002
    assert 0.92 <= found.covered <= 0.98


def test_short_slides_are_rougher_and_their_intervals_say_so():
    found = accuracy(300, 30, SHORT)
    assert found.within >= found.best_within - 0.08
    assert 0.91 <= found.covered <= 0.98


def test_three_slides_beat_one():
    one, three = accuracy(100, 30), accuracy(100, 30, slides=3)
    assert three.errors.std() < 0.75 * one.errors.std()
    assert three.covered >= 0.9


@pytest.mark.parametrize("push", PUSHES)
@pytest.mark.parametrize("fps", [25, 30, 240])
def test_exact_data_gives_the_exact_slide(rng, push, fps):
    track, times = film(replace(SHOT, push=push), fps, rng, noise=0)
    found = fit(track)
    (slide,) = found.tracks[0].slides
    assert found.friction == pytest.approx(0.25, rel=1e-4)
    released = -times[0]
    assert released - 0.002 <= slide.start <= released + 2.01 / fps
    assert slide.end == pytest.approx(released + SHOT.seconds, abs=0.002)


@pytest.mark.parametrize("span", [(0.1, 1.0), (-0.5, 0.35), (0.02, 0.4), (0, SHOT.seconds)])
def test_a_film_may_begin_or_end_in_mid_slide(rng, span):
    assert fit(film(SHOT, 60, rng, span=span)[0]).friction == pytest.approx(0.25, rel=0.03)


@pytest.mark.parametrize("miss", [6, 40, 900])
def test_a_stray_click_anywhere_changes_little(rng, miss):
    track, _ = film(SHOT, 30, rng)
    for row in range(len(track.times)):
        points = track.points.copy()
        points[row] += miss * np.array([0.6, -0.8])
        assert fit(replace(track, points=points)).friction == pytest.approx(0.25, rel=0.03), row


def test_repeated_and_missing_frames(rng):
    track, _ = film(SHOT, 60, rng)
    points = track.points.copy()
    points[5::7] = points[4:-1:7]
    kept = np.arange(len(points)) % 11 != 1
    found = fit(Track(track.times[kept], points[kept]))
    assert found.friction == pytest.approx(0.25, rel=0.01)


@pytest.mark.parametrize(("real", "shown"), [(25, 30), (24, 30), (30, 60)])
def test_a_film_padded_to_a_higher_rate(rng, real, shown):
    track, _ = film(SHOT, real, rng)
    frames = np.arange(len(track.times) * shown // real)
    found = fit(Track(frames / shown, track.points[frames * real // shown]))
    assert found.friction == pytest.approx(0.25, rel=0.02)


def test_a_position_repeated_at_rest_does_not_shrink_the_interval(rng):
    held = 0
    for _ in range(150):
        shot = random_shot(rng)
        track, times = film(shot, 60, rng)
        track.points[times > shot.seconds] = track.points[-1]
        low, high = fit(track).interval
        held += low <= shot.friction <= high
    assert held >= 0.9 * 150


def test_each_slide_of_a_long_film_counts(rng):
    def there_and_back(times):
        return SHOT.distances(times - 0.5) - Shot(0.25, 900, "flick").distances(times - 2)

    found = fit(track_of(there_and_back, 3, rng))
    assert [round(slide.start, 1) for slide in found.tracks[0].slides] == [0.5, 2.0]
    assert found.friction == pytest.approx(0.25, rel=0.01)


def test_a_slide_is_cut_at_a_bounce(rng):
    def bounce(times):
        after = Shot(0.25, 900, "flick").distances(times - 0.3)
        return [Shot(0.25, 1900).distances(np.minimum(times, 0.3)) - 0.6 * after, 0.8 * after]

    found = fit(track_of(bounce, 1.2, rng))
    assert len(found.tracks[0].slides) == 2
    assert found.friction == pytest.approx(0.25, rel=0.02)


def reach(times):
    share = np.clip((times - 0.2) / 0.8, 0, 1)
    return 400 * (10 * share**3 - 15 * share**4 + 6 * share**5)


NO_SLIDES = {
    "throw": (lambda t: [2000 * t - 700 * t**2, 3000 * t - GRAVITY / 2 * t**2], 0.7, "curves"),
    "circle": (lambda t: [100 * np.cos(5 * t), 100 * np.sin(5 * t)], 1.5, "curves"),
    "straight up and down": (lambda t: 3000 * t - GRAVITY / 2 * t**2, 0.5, "turns back"),
    "swing": (lambda t: 150 * np.sin(4 * t), 3, "turns back"),
    "up a slope and down": (lambda t: 200 * t - 50 * t**2, 3.5, "slope|turns back"),
    "constant speed": (lambda t: 400 * t, 1, "constant"),
    "air table": (lambda t: 500 * t - 25 * t**2, 1, "nearly constant"),
    "fall": (lambda t: GRAVITY / 2 * t**2, 0.4, "does not slow"),
    "drag": (lambda t: 300 * (1 - np.exp(-4 * t)), 1.5, "not constant"),
    "hand": (reach, 1.5, "not constant"),
    "wall": (lambda t: 900 * np.minimum(t, 0.3), 1, "constant|does not slow"),
    "rest": (lambda t: 0 * t, 1, "Nothing is seen to move"),
    "three rows": (lambda t: 400 * t, 0.05, "needs 5 positions"),
    "metres taken for mm": (lambda t: SHOT.distances(t / 30), 20, "Check the units"),
    "cm taken for metres": (lambda t: 100 * SHOT.distances(t), 1, "Check the units"),
}


@pytest.mark.parametrize("motion", NO_SLIDES)
def test_other_motion_gets_a_reason_and_no_friction(rng, motion):
    way, seconds, reason = NO_SLIDES[motion]
    track = track_of(way, seconds, rng)
    with pytest.raises(InputError, match=f"(?s)film: read {len(track.times)} rows.*({reason})"):
        fit(track)


def test_spin_is_refused_when_it_cannot_be_allowed_for(rng):
    track, times = film(SHOT, 60, rng)
    slowing = np.clip(1 - times / SHOT.seconds, 0, 1)
    assert fit(replace(track, spin=2 * slowing)).friction == fit(track).friction
    with pytest.raises(InputError, match="the coin spins"):
        fit(replace(track, spin=80 * slowing))


def test_one_bad_file_is_left_out_and_named(rng):
    files = [
        TrackFile("good", 1, (film(SHOT, 60, rng)[0],)),
        TrackFile("bad", 60, (track_of(lambda t: 400 * t, 1, rng),)),
    ]
    found = calibrate_tracks(files)
    ((name, reason),) = found.refused
    assert (found.friction, name) == (pytest.approx(0.25, rel=0.02), "bad")
    assert reason.startswith("bad: read 60 rows")


def slides_of(frictions, rng, *, one_file):
    tracks = tuple(film(Shot(friction, 1200), 60, rng)[0] for friction in frictions)
    return calibrate_tracks([TrackFile("film", 99, tracks)]) if one_file else fit(*tracks)


@pytest.mark.parametrize("one_file", [True, False])
@pytest.mark.parametrize("pairs", [2, 12])
def test_slides_that_disagree_are_refused_however_many_there_are(rng, pairs, one_file):
    with pytest.raises(InputError, match="disagree"):
        slides_of((0.2, 0.3) * pairs, rng, one_file=one_file)


@pytest.mark.parametrize("seed", range(8))
def test_two_slides_that_disagree_are_never_called_measured(seed):
    """If they ran opposite ways, a slope would explain them, but nothing checks that."""
    try:
        found = slides_of((0.2, 0.3), np.random.default_rng(seed), one_file=seed % 2)
    except InputError as error:
        assert "disagree" in str(error)
    else:
        assert found.suspect and found.slope_doubt.name == "slope_unchecked"


@pytest.mark.parametrize("one_file", [True, False])
def test_two_slides_on_a_patchy_table_are_good_enough(rng, one_file):
    found = slides_of((0.22, 0.25), rng, one_file=one_file)
    assert 0.18 < found.interval[0] < 0.22 < 0.25 < found.interval[1] < 0.29
    assert found.unevenness == pytest.approx(np.std([0.22, 0.25], ddof=1) / 0.235, abs=0.01)
    assert f"varies by {found.unevenness:.0%}" in found.notes[0]


@pytest.mark.parametrize("one_file", [True, False])
def test_a_slide_far_from_the_others_is_left_out(rng, one_file):
    found = slides_of((0.25, 0.13, 0.25, 0.25), rng, one_file=one_file)
    assert found.friction == pytest.approx(0.25, rel=0.01)
    assert "far from the others" in (found.notes[0] if one_file else found.refused[0][1])


def on_an_uneven_table(swing, phase, rng):
    """Friction is 0.25, and goes once up and down by the share `swing` over the 250 mm slide."""

    def motion(_, state):
        return state[1], -0.25 * GRAVITY * (1 + swing * np.sin(state[0] / 250 * 2 * np.pi + phase))

    def stops(_, state):
        return state[1]

    stops.terminal = True
    launch = (0, (2 * 0.25 * GRAVITY * 250) ** 0.5)
    slide = integrate.solve_ivp(motion, (0, 2), launch, events=stops, dense_output=True, rtol=1e-8)
    return track_of(lambda t: slide.sol(np.clip(t - 0.2, 0, slide.t[-1]))[0], 1, rng, noise=0.1)


@pytest.mark.parametrize("phase", range(6))
def test_an_uneven_table_gives_its_mean_and_says_how_uneven(rng, phase):
    found = fit(on_an_uneven_table(0.15, phase, rng))
    assert found.friction == pytest.approx(0.25, rel=0.06)
    assert found.interval[0] < 0.25 < found.interval[1]
    assert found.unevenness == pytest.approx(0.15 / 2**0.5, abs=0.045)
    assert ("varies by" in found.notes[0], found.suspect) == (True, False)


@pytest.mark.parametrize("phase", [0, 3])
def test_a_slide_that_is_too_uneven_is_refused_for_that(rng, phase):
    with pytest.raises(InputError, match=r"it varies by \d\d%"):
        fit(on_an_uneven_table(0.45, phase, rng))


@pytest.mark.parametrize(("slowed", "suspect"), [(None, True), (1, False), (1.1, True)])
def test_a_high_friction_is_doubted_until_it_is_confirmed(rng, slowed, suspect):
    file = TrackFile("film", 99, (film(Shot(0.9, 2200), 60, rng)[0],))
    found = calibrate_tracks([file], slowed=slowed)
    assert (found.suspect, any("very high" in note for note in found.notes)) == (suspect, suspect)


def test_restitutions_that_are_vague_or_disagree_give_none():
    sound = pooled_restitution([Restitution(0.8, 0.02), Restitution(0.82, 0.02)])
    assert (sound.value, sound.hits) == (pytest.approx(0.81), 2)
    assert pooled_restitution([Restitution(0.8, 0.06)] * 9) is None
    assert pooled_restitution([Restitution(0.6, 0.02), Restitution(0.8, 0.02)]) is None


def test_pooling_covers_the_mean_of_a_patchy_table(rng):
    held = 0
    for _ in range(600):
        frictions = 0.25 + rng.normal(0, 0.01, 5) + rng.normal(0, 0.002, 5)
        low, high = pooled([estimate_of(each, 0.002, 20) for each in frictions]).interval
        held += low <= 0.25 <= high
    assert 0.92 <= held / 600 <= 0.98


def test_the_fit_and_its_error_agree_with_scipy(rng):
    times = np.arange(40) / 60
    distances = SHOT.distances(times) + rng.normal(0, 0.5, 40)
    best, covariance = optimize.curve_fit(
        lambda t, start, speed, slowing: start + Shot(slowing / GRAVITY, speed).distances(t),
        times,
        distances,
        p0=[0, 1000, 2000],
    )
    braking = refined(parabola(times[:20], distances[:20]), times, distances)
    error = standard_error(braking, times, distances, scatter(braking, times, distances)[0])
    assert braking.deceleration == pytest.approx(best[2], rel=1e-5)
    assert error == pytest.approx(covariance[2, 2] ** 0.5, rel=1e-3)


@pytest.mark.parametrize("fps", [29.97, 30, 60, 240])
@pytest.mark.parametrize("style", [".2f", ".3f", ".2e"])
def test_rounded_stamps_become_steady_again(fps, style):
    times = np.arange(int(1.5 * fps)) / fps
    stamps = np.array([float(format(time, style)) for time in times])
    np.testing.assert_allclose(np.diff(steady_times(stamps)), 1 / fps, rtol=1.1e-3)


def test_truly_uneven_stamps_are_kept(rng):
    stamps = np.round(np.cumsum(rng.uniform(0.025, 0.04, 30)), 4)
    assert (steady_times(stamps) == stamps).all()


@pytest.mark.parametrize("rise", [0.1, 0.13])
def test_friction_that_rises_with_speed_gets_a_wide_interval_and_a_note(rng, rise):
    """Friction is 0.17 at rest, and `rise` more for each m/s. The slide has a closed form."""
    rate, least, launch = rise * GRAVITY / 1000, 0.17 * GRAVITY, 1500
    lasts = np.log1p(rate * launch / least) / rate

    def way(times):
        left = rate * np.maximum(lasts - times, 0)
        return -least / rate**2 * (np.expm1(left) - left)

    found = fit(track_of(way, lasts + 0.3, rng))
    assert 0.18 < found.friction < 0.17 + 1.5 * rise
    assert found.interval == pytest.approx((0.17, 0.17 + 1.5 * rise), rel=0.08)
    assert ("rises with speed" in found.notes[0], found.suspect) == (True, True)


def test_an_error_of_scale_that_films_share_is_not_averaged_away():
    one = widened(estimate_of(0.25, 0.0005, 10), 0.025, shared=True)
    assert pooled([one] * 9).error == pytest.approx(0.25 * 0.025, rel=0.01)
    apart = widened(estimate_of(0.25, 0.0005, 10), 0.025, shared=False)
    assert pooled([apart] * 9).error == pytest.approx(0.25 * 0.025 / 3, rel=0.01)
