import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.measure.tracks.reading import read_track_file
from sandbox.model import limits
from sandbox.model.errors import InputError
from support.tracks import calibrate_files
from tests.measure.tracks.tables import (
    FRICTION,
    PLAIN,
    TIMES,
    XS,
    YS,
    assert_is_the_slide,
    lines,
    saved,
)

TABS = "{t:.4f}\t{x:.4f}\t{y:.4f}"
COMMAS = TABS.replace("\t", ",")
METRES = {"unit": "m"}
ACROSS = "".join(
    ";".join([name, *(f"{value:.4f}" for value in values)]) + "\n"
    for name, values in (("t (s)", TIMES), ("x (mm)", XS), ("y (mm)", YS))
)
FORMS = {
    "plain": (PLAIN, {}),
    "tracker": ("coin_A\nt\tx\ty\n" + lines(TABS), METRES),
    "tracker, more columns": (
        "mass A\nt\tx\ty\tv_{x}\tθ_{r}\tω\tpixelx\tframe\n"
        + lines(TABS + "\t\t0.3\t{v}\t{ms:.0f}\t{frame}"),
        METRES,
    ),
    "logger pro csv": (
        '"VideoAnalysis: Time (s)","VideoAnalysis: X (m)","VideoAnalysis: Y (m)",'
        '"VideoAnalysis: X Velocity (m/s)"\n' + lines(COMMAS + ",{v}"),
        {},
    ),
    "logger pro text": (
        "Vernier Format 2\nslide.cmbl 3/14/2024 10:21:07 .\nVideoAnalysis\n"
        "Time\tX\tY\tX Velocity\nt\tx\ty\tvx\ns\tm\tm\tm/s\n\n" + lines(TABS + "\t{v}"),
        {},
    ),
    "avimeca": (
        "Pointages d'une pièce\nt\tx\ty\n(s)\t(m)\t(m)\n"
        + lines("{t:.4f}\t{x:.4E}\t{y:.4E}", comma=True),
        {},
    ),
    "regressi": ("t\tx\ty\ns\tm\tm\ntemps\tabscisse\tordonnée\n" + lines(TABS, comma=True), {}),
    "semicolons": (
        "sep=;\nZeit [s];X [cm];Y [cm];;\n"
        + lines("{t:.4f};{x:.2f};{y:.2f};;", 0.1, True)
        + ";;;;",
        {},
    ),
    "quoted decimal commas": (
        "t/s,x/m,y/m\n" + lines('"{t:.4f}"|"{x:.4f}"|"{y:.4f}"', comma=True).replace("|", ","),
        {},
    ),
    "spaces": ("t (s)   x (m)   y (m)\n" + lines(" {t:.4f}  {x:8.4f}  {y:8.4f}", comma=True), {}),
    "numpy": ("# t x y\n" + lines("{t:.6e} {x:.6e} {y:.6e}"), METRES),
    "titles with numbers": (
        "Slide on wood, time and position\nsize,1920,1080\n\nt_s,x_m,y_m\n" + lines(COMMAS),
        {},
    ),
    "footer": (PLAIN + "\nMean,231.5,12.0\nMade with a phone\n", {}),
    "no header": (lines("{t:.6e};{x:.6e};{y:.6e}", 0.1), {"unit": "cm"}),
    "no header, frame first": (lines("{frame}," + COMMAS), METRES),
    "no header, time last": (lines("{x:.4f},{y:.4f},{t:.4f}"), METRES),
    "accountants' negatives": (re.sub(r"-([\d.]+)", r"(\1)", PLAIN), {}),
    "trailing minus": (re.sub(r"-([\d.]+)", r"\1-", PLAIN), {}),
    "only units": ("s\tm\tm\n" + lines(TABS), {}),
    "milliseconds": ("time (ms),x (m),y (m)\n" + lines("{ms:.1f},{x:.4f},{y:.4f}"), {}),
    "unstated milliseconds": (
        "t,x,y\n" + lines("{ms:.1f},{x:.4f},{y:.4f}"),
        {"unit": "m", "time_unit": "ms"},
    ),
    "frames": ("frame,x,y\n" + lines("{frame},{x:.4f},{y:.4f}"), {"unit": "m", "fps": 30}),
    "frames, no header": (lines("{frame},{x:.4f},{y:.4f}"), {"unit": "m", "fps": 30}),
    "frames beat a slow-motion clock": (
        "t,frame,x,y\n" + lines("{ms:.2f},{frame},{x:.4f},{y:.4f}"),
        {"unit": "m", "fps": 30},
    ),
    "a row for each frame": ("x,y\n" + lines("{x:.4f},{y:.4f}"), {"unit": "m", "fps": 30}),
    "other order": ("note,Y (m),id,X (m),Time (s)\n" + lines("ok,{y:.4f},{frame},{x:.4f},{t}"), {}),
    "row names": ("t,x,y\n" + lines('"{frame}",' + COMMAS), METRES),
    "units in the cells": ("t;x;y\n" + lines("{t:.4f} s;{x:.1f} mm;{y:.1f} mm", 1), {}),
    "clock": ("t,x,y\n" + lines("00:00:{t:07.4f},{x:.4f},{y:.4f}"), METRES),
    "true minus": (PLAIN.replace("-", "−").replace("\n", "\u00a0\n"), {}),
    "japanese": ("時間（秒）,x座標（mm）,y座標（mm）\n" + lines("{t:.4f},{x:.1f},{y:.1f}", 1), {}),
    "newest first": ("t,x,y\n" + "\n".join(reversed(lines(COMMAS).split())), METRES),
    "across the page": (ACROSS, {}),
    "the file's unit wins": (PLAIN, METRES),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_slide(tmp_path, form):
    text, options = FORMS[form]
    path = saved(tmp_path, text)
    file = read_track_file(path, **options)
    assert file.rows == len(TIMES)
    assert_is_the_slide(*file.tracks)
    assert calibrate_files([path], **options).friction == pytest.approx(FRICTION, rel=0.002)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_encodings_and_line_endings(tmp_path, encoding, ending):
    text = FORMS["avimeca"][0].replace("\n", ending)
    assert_is_the_slide(*read_track_file(saved(tmp_path, text, encoding, "pièce 1.txt")).tracks)


def test_objects_side_by_side_keep_their_names_and_gaps(tmp_path):
    rows = lines(TABS + "\t0.5\t0.5", comma=True).splitlines()
    rows[:4] = [row.removesuffix("0,5\t0,5") + "\t" for row in rows[:4]]
    text = "#multi:\n\tPièce A\t\tPièce B\t\t\nt\tx\ty\tx\ty\t\n" + "\n".join(rows)
    mover, still = read_track_file(saved(tmp_path, text), unit="m").tracks
    assert (mover.name, still.name) == ("Pièce A", "Pièce B")
    assert_is_the_slide(mover)
    assert still.points.tolist() == [[500, 500]] * (len(TIMES) - 4)


def test_objects_row_by_row(tmp_path):
    text = "t,coin,x,y\n" + lines("{t},a,{x},{y}\n{t},b,0.5,0.5")
    file = read_track_file(saved(tmp_path, text), unit="m")
    assert (file.rows, [track.name for track in file.tracks]) == (62, ["coin a", "coin b"])
    assert_is_the_slide(file.tracks[0])


def test_a_lone_axis_gets_a_note(tmp_path):
    (note,) = read_track_file(saved(tmp_path, "t,x\n" + lines("{t},{x}")), unit="m").notes
    assert "only one of x and y" in note


def test_runs_one_under_another(tmp_path):
    first, second = read_track_file(saved(tmp_path, PLAIN + "\n" + PLAIN)).tracks
    assert_is_the_slide(first)
    assert_is_the_slide(second)


def test_each_run_has_its_own_clock(tmp_path):
    text = "Run 1: Time (s),Run 1: Position (m),Run 2: Time (s),Run 2: Position (m)\n"
    first, second = read_track_file(saved(tmp_path, text + lines("{t},{x},{ms},{y}"))).tracks
    assert (first.name, first.times[-1], second.times[-1]) == ("Run 1", 1, 1000)


def test_empty_cells_are_skipped_and_a_typo_is_named(tmp_path):
    rows = PLAIN.splitlines()
    rows[3], rows[12], rows[15] = "0.0667,,", "0.3667,#N/A,#N/A", "0.4667,2O1.5,3"
    file = read_track_file(saved(tmp_path, "\n".join(rows)))
    assert (file.rows, len(file.tracks[0].times)) == (31, 28)
    assert file.notes == ('line 16 was skipped: "2O1.5" is no number',)


@pytest.mark.parametrize(
    "cells",
    [("998.5", "1,002.5", "1,010"), ("998,5", "1.002,5", "1.010"), ("998,5", "1 002,5", "1 010")],
)
def test_thousands_separators(tmp_path, cells):
    text = "t;x\n" + "".join(f"0.{row};{cell}\n" for row, cell in enumerate(cells))
    (track,) = read_track_file(saved(tmp_path, text), unit="mm").tracks
    assert track.points[:, 0].tolist() == [998.5, 1002.5, 1010]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("t,x,y\n" + lines(COMMAS), {}, "read 31 rows, but the unit of length is unknown"),
        ("t,x (px),y (px)\n" + lines(COMMAS), METRES, "31 rows, but the positions are in pixels"),
        ("t,x (rods),y (rods)\n" + lines(COMMAS), {}, '"rods" is unknown'),
        ("frame,x,y\n" + lines("{frame},{x},{y}"), METRES, "31 rows.*--fps"),
        ("t,x,y\n" + lines("{ms:.0f},{x},{y}"), METRES, "31 rows.*--time-unit ms"),
        (
            '"Time (s)","Linear Acceleration x (m/s^2)","y (m/s²)"\n' + lines(COMMAS),
            METRES,
            "31 rows, but they hold accelerations, not positions",
        ),
        ("t,vx,vy\n" + lines(COMMAS), METRES, "31 rows, but they hold speeds"),
        ("t,x,y\n" + lines(COMMAS, comma=True), METRES, "line 2 has 6 cells under 3 headings"),
        ("t;x\n0.1;998.5\n0.2;999.5\n0.3;1,002\n", METRES, "line 4.*thousands or decimals"),
        ("t;x\n0.1;1 cm\n0.2;20 mm\n", {}, "mixes units"),
        (PLAIN + "2,1e300,0\n", {}, "line 33.*far too large"),
        ("", {}, "read 0 rows"),
        ("t,x,y\n", {}, "read 0 rows"),
        ("Dear diary,\nno numbers today.\n", {}, "read 0 rows"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, text, options, message):
    with pytest.raises(InputError, match=f"slide.csv: .*{message}"):
        read_track_file(saved(tmp_path, text), **options)


@pytest.mark.parametrize(
    ("line", "count", "message"),
    [
        ("0,1\n", limits.MAX_TRACK_ROWS + 1, "too many rows"),
        ("1," * 600 + "\n", 20, "too many columns"),
        ("1,", 100_000, "line 1 is too long"),
        ("0.5,1\n0.25,2\n", limits.MAX_TRACKS + 2, "too many objects or runs"),
        ("x" * 1000, 10_001, "too large"),
    ],
    ids=["rows", "columns", "line", "runs", "bytes"],
)
def test_limits(tmp_path, line, count, message):
    with pytest.raises(InputError, match=message):
        read_track_file(saved(tmp_path, line * count), unit="m")


def outcome(folder, data, **options):
    """A believable friction or a message about the file. Anything else fails the test."""
    path = folder / "fuzzed.csv"
    path.write_bytes(data)
    try:
        found = calibrate_files([path], **options)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert 0 < found.interval[0] < found.friction < found.interval[1] < np.inf


WORDS = st.sampled_from(
    [
        *("t", "x", "y", "frame", "coin", "spin", "free", "contact", "rim", "diameter (mm)", "s"),
        *("(m)", "t (ms)", "x (mm)", "", "0", "1", "2", "0,5", "-1e308", "1e-320", "nan", "inf"),
        *('"', "#", "1,234.5", "0:01", "５", "1_0", "1e999", "9" * 400),
    ]
)
CELLS = WORDS | st.floats().map(repr) | st.integers(-9, 9).map(str) | st.text(max_size=4)
OPTIONS = st.fixed_dictionaries(
    {"unit": st.sampled_from([None, "m", "mm"]), "fps": st.sampled_from([None, 30])}
)
fuzz = pytest.mark.filterwarnings("error")


@fuzz
@given(st.binary(max_size=200))
def test_any_bytes(tmp_path, data):
    outcome(tmp_path, data)


@fuzz
@settings(max_examples=150)
@given(st.lists(st.lists(CELLS, max_size=5), max_size=12), st.sampled_from(",;\t "), OPTIONS)
def test_any_table(tmp_path, rows, delimiter, options):
    text = "\n".join(delimiter.join(row) for row in rows)
    outcome(tmp_path, text.encode(errors="replace"), **options)


@fuzz
@settings(max_examples=200)
@given(
    st.sampled_from(sorted(FORMS)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), CELLS | st.just("\n")), max_size=5),
)
def test_a_damaged_file(tmp_path, form, edits):
    text, options = FORMS[form]
    for share, length, put in edits:
        at = int(share**2 * len(text))
        text = text[:at] + put + text[at + length :]
    outcome(tmp_path, text.encode(errors="replace"), **options)


@fuzz
@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 1e-9, 0.01, 0.01, 0.01, 0.5, 1e4]),
            st.sampled_from([0, 0, 1, 1, 2, 5, -3]) | st.floats(-1e6, 1e6),
            st.sampled_from([0, 0, 0, 50, 1e6]),
        ),
        max_size=40,
    ),
    st.booleans(),
)
def test_any_motion(tmp_path, steps, simulated):
    time = x = 0.0
    text = "t (s),x (mm),spin,diameter (mm),contact\n"
    for wait, move, spin in steps:
        time, x = time + wait, x + move
        text += f"{time},{x},{spin},20,rim\n" if simulated else f"{time},{x}\n"
    outcome(tmp_path, text.encode())
