import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage
from scipy.ndimage import map_coordinates

from sandbox.art.coins import CoinLook, coin_image, coin_maps, engraving, look_of, shadow_image
from sandbox.art.designs import design_of, draw_shapes, shapes_of
from sandbox.art.light import light_map
from sandbox.model.coin import Face
from sandbox.model.currency import CURRENCIES, load_currency, value_label
from sandbox.model.limits import MAX_VALUE
from support.coins import heads

HEADS = [
    look_of(heads("a", value, 0, 0, code))
    for code in CURRENCIES
    for value in load_currency(code).values
]
TAILS = [replace(look, face=Face.TAILS) for look in HEADS]


def radii(pixels):
    steps = (np.arange(pixels) + 0.5) / pixels * 2 - 1
    return np.hypot(steps[None, :], steps[:, None])


def grey(look, pixels=48):
    return np.asarray(coin_image(look, pixels).convert("L"), float)


def drawn(shapes):
    plate = Image.new("L", (200, 200))
    draw_shapes(plate, shapes, 100 + 100j, 1)
    return np.asarray(plate) > 0


@pytest.mark.parametrize(
    ("currency", "value", "label"),
    [
        ("yen", 500, "500"),
        ("euro", 50, "50c"),
        ("euro", 200, "€2"),
        ("usd", 25, "25¢"),
        ("usd", 105, "$1.05"),
        ("gbp", 99, "99p"),
        ("gbp", 100, "£1"),
    ],
)
def test_values_are_written_as_people_write_them(currency, value, label):
    assert value_label(currency, value) == label


def test_every_heads_is_darker_than_every_tails_without_colour():
    def field(look):
        return grey(look)[(radii(48) < 0.8) & (radii(48) > look.hole + 0.05)].mean()

    assert max(map(field, HEADS)) + 15 < min(map(field, TAILS))


def test_every_shipped_coin_has_a_picture_of_its_own_inside_the_rim():
    pictures = [drawn(design_of(look.currency, look.value, look.hole).heads) for look in HEADS]
    assert len(pictures) == 28
    assert max(radii(200)[picture].max() for picture in pictures) < 0.86
    assert max((a & b).sum() / (a | b).sum() for a, b in combinations(pictures, 2)) < 0.7


@pytest.mark.parametrize("looks", [HEADS, TAILS])
def test_the_coins_of_a_currency_differ_without_colour(looks):
    for a, b in combinations(looks, 2):
        if a.currency == b.currency:
            assert (abs(grey(a) - grey(b)) > 60).sum() > 40, (a, b)


@given(
    st.builds(
        CoinLook,
        st.sampled_from([*CURRENCIES, "buttons"]),
        st.integers(1, MAX_VALUE),
        st.sampled_from(Face),
        st.just(0.0) | st.floats(0.001, 0.8),
    ),
    st.integers(1, 150),
)
def test_any_coin_covers_its_disc_less_its_hole(look, pixels):
    colour, relief = coin_maps(look, pixels)
    assert colour.shape == relief.shape == (pixels, pixels, 4)
    assert colour.dtype == relief.dtype == np.uint8
    area = math.pi / 4 * pixels**2 * (1 - look.hole**2)
    assert colour[..., 3].sum() / 255 == pytest.approx(area, rel=0.01, abs=2)
    assert (relief[..., 3] == 255).all()


def test_colour_bleeds_past_the_edge_so_that_filtering_leaves_no_fringe():
    colour, _ = coin_maps(HEADS[0], 64)
    assert colour[colour[..., 3] == 0][:, :3].min() > 60


def test_the_rim_slopes_outwards_with_x_right_and_y_up():
    _, relief = coin_maps(HEADS[0], 256)
    assert relief[128, 254, 0] > 190 > 66 > relief[128, 1, 0]
    assert relief[1, 128, 1] > 190 > 66 > relief[254, 128, 1]


@pytest.mark.parametrize("quarters", range(4))
def test_the_image_is_the_maps_lit_by_the_documented_formula(quarters):
    look = HEADS[5]
    colour, relief = (np.rot90(each, quarters) / 255 for each in coin_maps(look, 300))
    normal = (relief[..., 0] * 2 - 1 + 1j * (relief[..., 1] * 2 - 1)) * 1j**quarters
    texels = [(0.5 - 0.5 * normal.imag) * 128 - 0.5, (0.5 + 0.5 * normal.real) * 128 - 0.5]
    red, green = (
        map_coordinates(light_map()[..., band] / 255, texels, order=1, mode="nearest")[..., None]
        for band in (0, 1)
    )
    albedo = colour[..., :3]
    expected = np.clip(albedo * 2 * red + relief[..., 2:3] * green * (albedo + 1) / 2, 0, 1) * 255
    image = np.asarray(coin_image(look, 300, quarters * math.pi / 2))
    assert abs(image[..., :3] - expected).max() < 1


@pytest.mark.parametrize("angle", [0, 1, math.pi, -40])
def test_the_light_stays_at_the_top_left_as_a_coin_turns(angle):
    image = np.asarray(coin_image(TAILS[0], 200, angle).convert("L"), float)
    rim = np.where(abs(radii(200) - 0.97) < 0.02, image, np.nan)
    assert np.nanmean(rim[:100, :100]) > np.nanmean(rim[100:, 100:]) + 50


def test_light_falls_through_a_hole_and_the_shadow_fades_out():
    solid, holed = (np.asarray(shadow_image(hole, 100))[..., 3] for hole in (0, 0.25))
    assert holed[50, 50] < solid[50, 50] / 3
    assert holed[50, 75] == solid[50, 75] > 150
    assert not solid[[0, -1]].any()


@pytest.mark.parametrize(
    ("stroke", "area"),
    [
        ({"ovals": [[0, 0, 80, 50, 30]]}, math.pi * 80 * 50),
        ({"fill": "M-90,0 Q0,-180 90,0"}, 2 / 3 * 180 * 90),
        ({"fill": "M0,-90 L90,90 0,90", "mirror": True}, 90 * 180),
        ({"line": "M-50,0 L50,0", "width": 70}, 100 * 70 + math.pi * 35**2),
        ({"ovals": [[55, 0, 36]], "repeat": [4, 90, 0, 0]}, 4 * math.pi * 36**2),
    ],
)
def test_strokes_cover_their_closed_form_area(stroke, area):
    assert drawn(shapes_of([stroke])).sum() == pytest.approx(area, rel=0.04)


@pytest.mark.parametrize("currency", CURRENCIES)
def test_a_one_stands_on_a_foot_which_no_seven_has(currency):
    ink = engraving(design_of(currency, 1, 0.0), currency, 1, Face.TAILS, 200) > 0.5
    pieces, _ = ndimage.label(ink)
    widths = (pieces == np.bincount(pieces[ink]).argmax()).sum(axis=1)
    widths = widths[widths > 0]
    stem, flag = widths[len(widths) // 2], widths[: len(widths) // 2].max()
    assert widths[-3] > 2.5 * stem > flag
