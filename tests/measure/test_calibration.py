import numpy as np
import pytest

from sandbox.measure.calibration import distinct_files
from support.tracks import calibrate_files
from tests.measure.tracks.tables import PLAIN, TIMES, XS, YS, lines, saved

HEAD, *ROWS = PLAIN.splitlines(keepends=True)


def slides_in(paths):
    return sum(len(file.slides) for file in calibrate_files(paths).tracks)


@pytest.mark.parametrize(
    "copy",
    [
        PLAIN,
        "t (s);x (m);y (m)\r\n" + lines("{t:.3f};{x:.4f};{y:.4f}", comma=True),
        HEAD + "".join(ROWS[3:-2]),
        PLAIN + "".join(ROWS),
    ],
    ids=["the same", "exported again", "trimmed", "pasted twice"],
)
def test_a_copy_does_not_narrow_the_interval(tmp_path, copy):
    first, second = saved(tmp_path, PLAIN), saved(tmp_path, copy, name="again.csv")
    found = calibrate_files([first, second, first])
    assert found.interval == calibrate_files([first]).interval
    assert any("again.csv counts once" in note for note in found.notes)


def test_a_like_slide_is_no_copy(tmp_path):
    xs = XS + np.random.default_rng(0).normal(0, 0.1, len(XS))
    like = HEAD + "".join(f"{t:.4f},{x:.1f},{y}\n" for t, x, y in zip(TIMES, xs, YS, strict=True))
    assert slides_in([saved(tmp_path, PLAIN), saved(tmp_path, like, name="like.csv")]) == 2


def test_films_are_told_apart_by_their_bytes(tmp_path):
    contents = {"a.mp4": "one", "a (1).mp4": "one", "b.mp4": "two"}
    first, copy, other = (saved(tmp_path, text, name=name) for name, text in contents.items())
    kept, notes = distinct_files([first, copy, first, other, tmp_path / "missing.mp4"])
    assert kept == [first, other, tmp_path / "missing.mp4"]
    assert "is a copy of" in notes[0] and "counts once" in notes[1]
