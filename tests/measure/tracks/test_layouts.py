"""Layouts that other programs save: units anywhere, pixels, steps of time, several objects."""

from pathlib import Path

import numpy as np
import pytest

from sandbox.measure.tracks.reading import read_track_file
from sandbox.model.errors import InputError
from support.tracks import calibrate_files
from tests.cli.running import run
from tests.measure.tracks.tables import FRICTION, TIMES, XS, YS, assert_is_the_slide, lines, saved

SAVED = Path(__file__).parent / "saved"
METRES = {"unit": "m"}
MM = lines("{t:.4f},{x:.1f},{y:.1f}", 1)
MS = lines("{ms:.2f},{x:.1f},{y:.1f}", 1)
PIXELS = lines("{t:.4f},{x:.2f},{y:.2f}", 4)


@pytest.mark.parametrize(
    ("name", "options", "friction", "objects"),
    [
        ("coin_A_beside_coin_B.csv", {}, 0.24, ["A", "B"]),
        ("comma_decimals_two_coins.txt", {"unit": "cm"}, 0.24, ["coin A", "coin B"]),
        ("marker_named_a.tsv", {}, 0.24, ["run 1"]),
        ("named_points.csv", {}, 0.24, ["Dime", "Cent"]),
        ("project.trk", {}, 0.24, ["run 1"]),
        ("px_before_mm.csv", {}, 0.24, ["run 1"]),
        ("px_read_as_cm.csv", {"unit": "cm", "time_unit": "ms"}, 0.20, ["run 1"]),
        ("step_column_dt.csv", METRES, 0.24, ["run 1"]),
        ("times_first_then_positions.csv", METRES, 0.24, ["Run 1", "Run 2"]),
        ("unit_before_run.csv", {}, 0.24, ["run 1"]),
        ("unit_in_comment.csv", {}, 0.24, ["run 1"]),
        ("unit_written_in_m.csv", {}, 0.24, ["run 1"]),
    ],
)
def test_each_saved_file_gives_its_friction(name, options, friction, objects):
    assert [track.name for track in read_track_file(SAVED / name, **options).tracks] == objects
    assert calibrate_files([SAVED / name], **options).friction == pytest.approx(friction, rel=0.01)


def beside(*tables):
    rows = zip(*(table.splitlines() for table in tables), strict=True)
    return "".join(",".join(row) + "\n" for row in rows)


RAW = lines("{x:.0f},{y:.0f}", 1.6)
STEPS = lines("{x:.1f},{y:.1f},33.3333", 1)
FORMS = {
    "in ms": ("Zeit (in ms),x (in mm),y (in mm)\n" + MS, {}),
    "in ms, spaces": (("t (in ms),x [en mm],y [en mm]\n" + MS).replace(",", " "), {}),
    "unit among words": ("time (ms since start),x (unit: mm),y (unit: mm)\n" + MS, {}),
    "unit before a name": ("t_ms_cam,x_mm_blue,y_mm_blue\n" + MS, {}),
    "unit before a run": ("Time (ms) Run #1,X (mm) Run #1,Y (mm) Run #1\n" + MS, {}),
    "unit and a name": ("t (s),x (mm) (Dime),y (mm) (Dime)\n" + MM, {}),
    "comment": ("# time in ms, positions in mm\nt,x,y\n" + MS, {}),
    "comment as a list": ("Units: ms, mm\nt,x,y\n" + MS, {}),
    "comment below": ("t,x,y\n" + MM + "x and y are in millimetres\n", {}),
    "comment on the coin": ("# diameter in cm, x in mm\nt,x,y\n" + MM, {}),
    "the option beats a comment": ("# positions in cm\nt,x,y\n" + MM, {"unit": "mm"}),
    "object A": ("t,A x,A y\n" + MM, {"unit": "mm"}),
    "object v": ("t,v_x (mm),v_y (mm)\n" + MM, {}),
    "object T": ("t,x T (mm),y T (mm)\n" + MM, {}),
    "a is an acceleration": ("t,x,y,a_x,A y\n" + beside(MM, RAW), {"unit": "mm"}),
    "pixels first": ("xpx,ypx,t,x,y\n" + beside(RAW, MM), {"unit": "mm"}),
    "pixels in camel case": ("pixelX,pixelY,t,x,y\n" + beside(RAW, MM), {"unit": "mm"}),
    "unnamed pixels": ("x_raw,y_raw,t,x (mm),y (mm)\n" + beside(RAW, MM), {"unit": "mm"}),
    "pixels": ("t,x (px),y (px)\n" + PIXELS, {"pixel": 0.25}),
    "pixels with no unit": ("t,x,y\n" + PIXELS, {"pixel": 0.25}),
    "pixels beside no unit": ("x,y,t,px_x,px_y\n" + beside(RAW, PIXELS), {"pixel": 0.25}),
    "millimetres beat a pixel's size": ("t,x (mm),y (mm)\n" + MM, {"pixel": 0.25}),
    "dt": ("x (mm),y (mm),dt (ms)\n" + STEPS, {}),
    "delta t": ("x (mm),y (mm),Δt (ms)\n" + STEPS, {}),
    "steps named as time": ("x (mm),y (mm),frame time (ms)\n" + STEPS, {}),
    "a clock named as steps": ("Δt (s),x (mm),y (mm)\n" + MM, {}),
    "dt beside a clock": ("t,dt (s),x (mm),y (mm)\n" + lines("{t},0.5,{x},{y}", 1), {}),
    "regressi": (
        "EVARISTE REGRESSI WINDOWS 1.0\n£4 NOM VAR\nt\nx\ny\nvx\n£4 GENRE VAR\n0\n0\n0\n1\n"
        "£4 UNITE VAR\nms\nmm\nmm\n\n£1 PAGE COMMENT\n\n&31 VALEUR VAR\n"
        + MS.replace(",", "\t")
        + "&1 MODELE\n1 2\n",
        {},
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_slide(tmp_path, form):
    text, options = FORMS[form]
    assert_is_the_slide(*read_track_file(saved(tmp_path, text), **options).tracks)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("t,position_px_x,position_px_y\n" + PIXELS, METRES, "in pixels.*--pixel MM"),
        ("# positions in pixels\nt,x,y\n" + PIXELS, METRES, "in pixels"),
        ("t,x,y\n" + PIXELS, {"unit": "m", "pixel": 1}, "Keep one"),
        ("t,x,y\n" + PIXELS, {"pixel": 0}, "size of a pixel must be from"),
        ("# x of a 23 mm coin, speed in m/s\nt,x,y\n" + MM, {}, "unit of length is unknown"),
        ("# x in mm, y in cm\nt,x,y\n" + MM, {}, "unit of length is unknown"),
        ("t,x (0.1 mm),y (0.1 mm)\n" + MM, {}, '"0.1 mm" is unknown'),
        ("t,a_x,a_y\n" + MM, METRES, "accelerations"),
        ("t,dx (mm),dy (mm)\n" + MM, {}, "no column holds positions"),
        ("t,x,y,,,\n" + MM.replace(".", ",").replace("-", "−"), METRES, "commas mark both"),
    ],
)
def test_what_cannot_be_told_is_refused(tmp_path, text, options, message):
    with pytest.raises(InputError, match=message):
        read_track_file(saved(tmp_path, text), **options)


@pytest.mark.parametrize("ahead", [False, True])
def test_uneven_steps_add_up(tmp_path, ahead):
    steps = [f"{0.03 + row % 3 / 100:.2f}" for row in range(30)]
    column = "\n".join([*steps, " "] if ahead else [" ", *steps])
    text = "x (mm),y (mm),dt\n" + beside(lines("{x},{y}", 1), column)
    (track,) = read_track_file(saved(tmp_path, text)).tracks
    np.testing.assert_allclose(np.diff(track.times), np.array(steps, float))


@pytest.mark.parametrize(
    ("names", "row"),
    [
        ("t1,t2,x1,x2", "{t},{ms},{x},{y}"),
        ("t2,t1,x1,x2", "{ms},{t},{x},{y}"),
        ("t,t,x,x", "{t},{ms},{x},{y}"),
        ("x,t,x,t", "{x},{t},{y},{ms}"),
    ],
)
def test_each_run_finds_its_clock(tmp_path, names, row):
    first, second = read_track_file(saved(tmp_path, f"{names}\n{lines(row)}"), unit="m").tracks
    assert (first.times[-1], second.times[-1]) == (1, 1000)


def test_axes_are_paired_by_name(tmp_path):
    text = "t,a x,b x,b y,a y\n" + lines("{t},{x},0.5,0.5,{y}")
    mover, still = read_track_file(saved(tmp_path, text), unit="m").tracks
    assert (mover.name, still.name) == ("a", "b")
    assert_is_the_slide(mover)


@pytest.mark.parametrize("spacing", ["single", "collapsed", "aligned"])
def test_unmarked_frames_between_spaces_never_shift_a_column(tmp_path, spacing):
    rows = [
        [f"{t:.4f}", "500.0", "400.0", f"{x}", f"{y}"]
        for t, x, y in zip(TIMES, XS, YS, strict=True)
    ]
    for row in (*rows[:3], *rows[12:16], *rows[-2:]):
        row[1:3] = "", ""
    join = {
        "single": " ".join,
        "collapsed": lambda row: " ".join(filter(None, row)),
        "aligned": lambda row: "".join(cell.rjust(9) for cell in row),
    }[spacing]
    text = "#multi:\n coin A  coin B  \nt x y x y \n" + "\n".join(map(join, rows))
    file = read_track_file(saved(tmp_path, text), unit="mm")
    still, mover = file.tracks
    if spacing == "single":
        assert_is_the_slide(mover)
        assert not file.notes
    else:
        assert mover.points.tolist() == [list(map(float, row[3:])) for row in rows if row[1]]
        assert "skipped 9 rows with too few numbers, the first on line 4" in file.notes[0]
    assert still.points.tolist() == [[500, 400]] * (len(TIMES) - 9)


def test_the_command_takes_the_size_of_a_pixel(tmp_path):
    path = saved(tmp_path, "t,x (px),y (px)\n" + PIXELS)
    found = run("calibrate", path, "--pixel", "0,25", "--json").json
    assert found["friction"] == pytest.approx(FRICTION, rel=0.005)
