import numpy as np
import pytest

from sandbox.measure.tracks.reading import read_track_file
from support.tracks import calibrate_files
from tests.measure.tracks.tables import FRICTION, TIMES, XS, YS, assert_is_the_slide, saved

LEVEL = np.random.default_rng(0).normal(700, 4, len(TIMES))  # a depth camera's noise


def table(folder, head, *columns):
    rows = (",".join(f"{cell:.4f}" for cell in row) for row in zip(TIMES, *columns, strict=True))
    return saved(folder, "\n".join([head, *rows]))


@pytest.mark.parametrize(
    ("head", "columns"),
    [
        ("t (s),x (mm),y (mm),z (mm)", (XS, LEVEL, YS)),
        ("t (s),x (mm),y (mm),z (mm)", (XS, 0.6 * YS, 0.8 * YS)),
        ("t (s),x (mm),y (mm),z (m)", (0 * XS, XS, YS / 1000)),
        ("t (s),x (mm),z (mm)", (XS, YS)),
        ("t (s),posX (mm),posY (mm),posZ (mm)", (XS, 0 * XS, YS)),
        ("t (s),A x (mm),A y,A z,B x (mm),B y,B z", (*[0 * XS] * 3, XS, 0 * XS, YS)),
    ],
)
def test_a_slide_along_z_counts_in_full(tmp_path, head, columns):
    found = calibrate_files([table(tmp_path, head, *columns)])
    assert found.friction == pytest.approx(FRICTION, rel=0.005)


@pytest.mark.parametrize(("name", "z"), [("z (mm)", LEVEL), ("z (deg)", XS), ("vz (m/s)", XS)])
def test_a_z_that_is_no_movement_changes_nothing(tmp_path, name, z):
    file = read_track_file(table(tmp_path, f"t (s),x (mm),y (mm),{name}", XS, YS, z))
    assert_is_the_slide(*file.tracks)
    assert not file.notes
