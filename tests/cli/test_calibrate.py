import json

import numpy as np
import pytest
from PIL import Image

from sandbox.files.surfaces import load_surface
from sandbox.measure.plots import fit_figure
from support.tracks import calibrate_files
from tests.cli.running import run
from tests.measure.tracks.tables import FRICTION, PLAIN, lines, saved


@pytest.fixture
def slide(tmp_path):
    return saved(tmp_path, PLAIN)


def test_json(slide):
    found = run("calibrate", slide, "--json").json
    (track,) = found["tracks"]
    assert found["interval"][0] < FRICTION < found["interval"][1]
    assert found["friction"] == track["friction"] == pytest.approx(FRICTION, rel=0.002)
    assert found["static_friction"] is None
    # The coin is let go at 0.25 s and stops at 0.74 s.
    assert (track["file"], track["rows"], track["used"]) == (str(slide), 31, 15)


def test_for_a_person(slide):
    result = run("calibrate", slide, "--tilt", "16,7", "--ruler", 1, 81)
    assert (result.status, result.err) == (0, "")
    for words in ("Sliding friction 0.250", "1 slide", "Static friction 0.300", "tion 0.800"):
        assert words in result.out


def test_a_tilt_alone():
    found = run("calibrate", "--tilt", 45, "--json").json
    assert (found["friction"], found["static_friction"], found["tracks"]) == (None, 1, [])


def test_a_tilt_below_the_sliding_friction_is_questioned(slide):
    assert "Tilt again" in run("calibrate", slide, "--tilt", 5).err


def test_the_saved_surface_opens(slide, tmp_path):
    path = tmp_path / "café table.toml"
    options = ("--tilt", 45, "--ruler", 1, 9, "--like", "marble", "--save", path, "--json")
    found = run("calibrate", slide, *options).json
    surface = load_surface(path)
    assert (surface.name, surface.standing, surface.look) == ("café table", "measured", "marble")
    figures = (surface.friction, surface.static_friction, surface.restitution)
    assert figures == (found["friction"], 1, 0.5)


def test_a_refusal_counts_the_rows_and_writes_nothing(tmp_path):
    steady = saved(tmp_path, "t,x\n" + lines("{t},{t}"))
    outputs = ("--save", tmp_path / "out.toml", "--plot", tmp_path / "out.png")
    assert "read 31 rows" in run("calibrate", steady, "--unit", "m", "--json", *outputs).refusal
    assert list(tmp_path.iterdir()) == [steady]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "TRACK"),
        (("absent.csv",), "no such file"),
        (("--tilt", 90), "--tilt"),
        (("--tilt", "steep"), "must be a number"),
        (("--ruler", 9, 1), "--ruler"),
        (("--tilt", 20, "--plot", "fit.png"), "--plot"),
        (("absent.csv", "--fps", 0), "frame rate"),
    ],
)
def test_bad_arguments(arguments, words):
    assert words in run("calibrate", *arguments).refusal


def test_a_track_is_never_overwritten(slide):
    assert "overwritten" in run("calibrate", slide, "--save", slide).refusal
    assert slide.read_text() == PLAIN


@pytest.mark.filterwarnings("error")
def test_the_plot_is_written_whatever_the_name(tmp_path):
    slide = saved(tmp_path, PLAIN, name="表 $^{$.csv")
    assert run("calibrate", slide, "--plot", tmp_path / "fit.png").status == 0
    with Image.open(tmp_path / "fit.png") as picture:
        assert (picture.format, picture.width) == ("PNG", 1320)
        assert np.asarray(picture).std() > 10


def assert_simulation_follows_the_points(path):
    axes = fit_figure(calibrate_files([path])).axes[0]
    drawn = {line.get_label().split()[0]: line.get_xydata() for line in axes.lines}
    times, distances = drawn["free"].T
    for curve in ("fit", "simulated"):
        np.testing.assert_allclose(np.interp(times, *drawn[curve].T), distances, atol=0.3)


def test_the_simulated_slide_follows_the_film(slide):
    assert_simulation_follows_the_points(slide)


def flick(speed, offset=0.0, angle=5):
    return {"type": "flick", "coin": "a", "speed": speed, "angle": angle, "offset": offset}


def trace_of(folder, table, others, gestures, mover=10):
    coins = [{"id": "a", "value": mover, "face": "heads", "x": -150, "y": 0}]
    coins += [{"value": value, "face": "tails", "x": x, "y": y} for value, x, y in others]
    scene = {"table": table, "rules": {"referee": "off"}, "coins": coins}
    scene = saved(folder, json.dumps(scene), name="scene.json")
    moves = saved(folder, json.dumps({"gestures": gestures}), name="gestures.json")
    trace = folder / "trace.csv"
    assert run("simulate", scene, "--gestures", moves, "--trace", trace).status == 0
    return trace


DRAG = {"type": "drag", "coin": "a", "path": [[-150, 90], [0, 90]], "speed": 300}
SHOTS = {
    "flick": ([(5, 0, 100)], [flick(600)]),
    "gentle": ([], [flick(120)]),
    "spinning": ([], [flick(500, offset=1)]),
    "off the table": ([], [flick(6000)]),
    "glancing hit": ([(500, -115, 15)], [flick(1000, offset=-0.4)]),
    "row": ([(10, -110 + 23.55 * place, 0) for place in range(4)], [flick(1000, angle=0)]),
    "after a drag": ([], [DRAG, flick(400, angle=-90)]),
}


@pytest.mark.parametrize("shot", SHOTS)
@pytest.mark.parametrize(("friction", "contact"), [(0.08, "rim"), (0.3, "rim"), (0.7, "disc")])
def test_a_simulated_trace_gives_its_friction_back(tmp_path, shot, friction, contact):
    trace = trace_of(tmp_path, {"friction": friction, "contact": contact}, *SHOTS[shot])
    assert run("calibrate", trace, "--json").json["friction"] == pytest.approx(friction, rel=0.01)


@pytest.mark.parametrize("pierced", [5, 50])
def test_a_spinning_coin_does_not_rest_on_its_hole(tmp_path, pierced):
    table = {"friction": 0.3, "contact": "disc"}
    trace = trace_of(tmp_path, table, *SHOTS["spinning"], mover=pierced)
    assert run("calibrate", trace, "--json").json["friction"] == pytest.approx(0.3, rel=0.002)


def test_the_simulated_slide_spins_as_the_coin_did(tmp_path):
    table = {"friction": 0.2, "contact": "disc"}
    assert_simulation_follows_the_points(trace_of(tmp_path, table, *SHOTS["spinning"]))


def test_a_dragged_coin_gives_no_friction(tmp_path):
    assert "no free slide" in run("calibrate", trace_of(tmp_path, {}, [], [DRAG])).refusal


def slowed_track(folder, slowed):
    rows = [line.split(",", 1) for line in PLAIN.splitlines()]
    text = "".join(f"{float(time) * slowed:.4f},{rest}\n" for time, rest in rows[1:])
    return saved(folder, ",".join(rows[0]) + "\n" + text)


@pytest.mark.parametrize("slowed", [2, 4])
def test_slow_motion_is_asked_about_and_is_not_saved_as_measured(tmp_path, slowed):
    track, surface = slowed_track(tmp_path, slowed), tmp_path / "table.toml"
    assert f"--slowed {slowed} would give 0.25" in run("calibrate", track, "--save", surface).err
    assert load_surface(surface).standing == "estimate"
    found = run("calibrate", track, "--slowed", f"{slowed}x", "--save", surface, "--json").json
    assert found["friction"] == pytest.approx(FRICTION, rel=0.003)
    assert (found["notes"], load_surface(surface).standing) == ([], "measured")


def test_a_slippery_table_can_be_confirmed(tmp_path):
    found = run("calibrate", slowed_track(tmp_path, 2), "--slowed", 1, "--json").json
    assert (found["suspect"], found["notes"]) == (False, [])


def test_motion_too_slow_for_any_table_names_the_option(tmp_path):
    assert "--slowed N" in run("calibrate", slowed_track(tmp_path, 8)).refusal


def test_the_rulers_lengths_are_converted():
    assert run("calibrate", "--ruler", "0,04m", "36 cm", "--json").json["restitution"] == 0.5
    assert "only one length has a unit" in run("calibrate", "--ruler", "4cm", 36).refusal
    assert 'cannot be in "cm"' in run("calibrate", "--tilt", "17cm").refusal


def test_a_track_given_again_counts_once(slide, tmp_path):
    copy = saved(tmp_path, PLAIN.replace("\n", "\r\n"), name="copy.csv")
    once, again = (run("calibrate", *f, "--json").json for f in ([slide], [slide, slide, copy]))
    assert (again["interval"], len(again["tracks"])) == (once["interval"], 1)


@pytest.mark.parametrize("like", [(), ("--like", "glass")])
def test_saving_again_keeps_what_was_measured(slide, tmp_path, like):
    path = tmp_path / "desk.toml"
    for measuring in (["--ruler", 40, 360], [slide], ["--tilt", 45, *like]):
        assert run("calibrate", *measuring, "--save", path).status == 0
    desk = load_surface(path)
    assert (desk.standing, desk.look) == ("measured", "glass" if like else "wood")
    figures = desk.friction, desk.static_friction, desk.restitution
    assert figures == pytest.approx((FRICTION, 1, 0.5), abs=0.002)
