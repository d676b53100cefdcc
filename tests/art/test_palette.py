import math
from itertools import combinations

import numpy as np
import pytest

from sandbox.art import palette

# Linear RGB as each kind of dichromat sees it (Machado, Oliveira and Fernandes, 2009).
VISION = {
    "full": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    level = np.array(colour) / 255
    return np.where(level < 0.04045, level / 12.92, ((level + 0.055) / 1.055) ** 2.4)


def lab(rgb):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(rgb, 0, 1) / TO_XYZ.sum(axis=1))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def contrast(light, dark):
    return (TO_XYZ[1] @ linear(light) + 0.05) / (TO_XYZ[1] @ linear(dark) + 0.05)


@pytest.mark.parametrize("vision", VISION)
def test_players_differ_for_every_kind_of_sight(vision):
    seen = [lab(np.array(VISION[vision]) @ linear(colour)) for colour in palette.PLAYERS]
    assert len(seen) == 6
    assert min(math.dist(a, b) for a, b in combinations(seen, 2)) > 20


def test_text_and_players_read_on_the_panel():
    for colour in (palette.CREAM, palette.MUTED, palette.AMBER, palette.MINT, palette.CORAL):
        assert contrast(colour, palette.PANEL_RAISED) > 4.5
    for colour in palette.PLAYERS:
        assert contrast(colour, palette.PANEL) > 3
