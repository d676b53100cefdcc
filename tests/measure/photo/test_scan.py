from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter

from sandbox.files.scenes import load_scene, save_scene
from sandbox.measure.media import PhotoError
from sandbox.measure.photo.reading import Photo
from sandbox.measure.photo.scan import FaceSource, scan_photo
from sandbox.measure.photo.touches import close_gaps, gaps_between, pairs_within, settle_faces
from sandbox.model.coin import Face
from sandbox.model.currency import load_currency
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.model.tolerances import TOUCH
from support.photos import game_position, paired, photograph, position_errors, row_of_three

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@cache
def scanned():
    shot = row_of_three()
    return shot, scan_photo(shot.jpeg(), "euro")


def scan_of(image, currency="euro"):
    return scan_photo(Photo(np.asarray(image), image.size), currency)


@pytest.mark.parametrize(
    ("seed", "currency", "tilt", "table"),
    [
        (1, "euro", 30, "slate"),
        (2, "yen", 20, "baize"),
        (3, "usd", 0, "paper"),
        (4, "gbp", 25, "wood"),
    ],
)
def test_a_rendered_game_comes_back(seed, currency, tilt, table):
    shot = photograph(game_position(seed, currency), seed, tilt, table)
    scan = scan_photo(shot.jpeg(state_lens=seed % 2))
    pairs = paired(shot, scan)
    assert (scan.currency, len(scan.coins)) == (currency, len(pairs))
    assert [seen.coin.value for _, seen in pairs] == [coin.value for coin in shot.coins]
    assert position_errors(pairs).max() < 1
    assert scan.tilt == pytest.approx(tilt, abs=3)
    ids = {coin.id: seen.id for coin, seen in pairs}
    touches = Position(Table(), tuple(shot.coins)).touches()
    found = {frozenset((a.id, b.id)) for a, b in scan.scene().position().touches()}
    assert found == {frozenset((ids[a.id], ids[b.id])) for a, b in touches}


def test_the_table_is_not_mirrored_or_turned():
    shot, scan = scanned()
    (_, left), _, (_, right), (_, top), _ = paired(shot, scan)
    assert left.coin.x < right.coin.x and top.coin.y > left.coin.y
    assert left.pixel == pytest.approx(tuple(shot.pixels[0]), abs=1.5)


def test_one_face_settles_its_cluster_and_no_other():
    shot, scan = scanned()
    ids = [seen.id for _, seen in paired(shot, scan)]
    assert set(scan.guessed_faces) == set(ids)
    for face in Face:
        coins = [scan.with_face(ids[1], face).coin(each) for each in ids]
        assert [each.coin.face for each in coins[:3]] == [face.opposite, face, face.opposite]
        sources = ["inferred", "given", "inferred", "guessed", "guessed"]
        assert [each.face_source for each in coins] == sources
    assert scan.coin(ids[1]).face_source is FaceSource.GUESSED


def test_given_faces_and_touches_are_never_overruled():
    shot, scan = scanned()
    first, second, third, *_ = (seen.id for _, seen in paired(shot, scan))
    alike = scan.with_face(first, "heads").with_face(second, "heads")
    parted = scan.with_touch(second, first, touching=False)
    for each in (alike, parted):
        assert {frozenset(p.ids) for p in each.near_pairs if p.touching} == {
            frozenset((second, third))
        }
    assert [alike.coin(each).coin.face for each in (first, second, third)] == [
        "heads",
        "heads",
        "tails",
    ]
    assert all(p.touching for p in parted.with_touch(first, second, touching=True).near_pairs)


def test_coins_of_one_kind_are_doubtful_until_one_is_named():
    euro = load_currency("euro")
    coins = [euro.mint(str(n), 5, Face.HEADS, (35 * n - 50, n % 2 * 30)) for n in range(4)]
    scan = scan_photo(photograph(coins, 5, 0, "slate", (800, 600), 180).jpeg(), "euro")
    assert all(each.doubtful for each in scan.coins)
    for value in (1, 5):
        named = scan.with_value("2", value)
        assert [(each.coin.value, each.doubtful) for each in named.coins] == [(value, False)] * 4


def test_a_coin_that_is_removed_can_be_added_again():
    _, scan = scanned()
    gone = scan.coin("2")
    fewer = scan.without("2")
    assert [each.id for each in fewer.coins] == ["1", "3", "4", "5"]
    back = fewer.with_coin_at((gone.pixel[0] + 15, gone.pixel[1] - 10)).coins[-1]
    assert (back.id, back.coin.value) == ("6", gone.coin.value)
    assert back.pixel == pytest.approx(gone.pixel, abs=1)


def test_a_coin_added_on_bare_table_is_doubtful_and_moves_no_other():
    _, scan = scanned()
    more = scan.with_coin_at((60, 540))
    assert more.coins[-1].doubtful
    assert [each.coin.value for each in more.coins[:-1]] == [each.coin.value for each in scan.coins]
    first, second = (each.coin for each in more.coins[:2])
    assert first.gap(second) == pytest.approx(scan.coins[0].coin.gap(scan.coins[1].coin), abs=0.3)


def test_each_refusal_has_its_key():
    _, scan = scanned()
    lone = scan.without("1").without("2").without("3").without("4")
    for reason, correction in {
        "no_such_coin": lambda: scan.with_value("9", 1),
        "no_such_value": lambda: scan.with_value("1", 3),
        "not_near": lambda: scan.with_touch("1", "5", touching=True),
        "outside": lambda: scan.with_coin_at((float("nan"), 0)),
        "taken": lambda: scan.with_coin_at(scan.coins[0].pixel),
        "last_coin": lambda: lone.without("5"),
    }.items():
        with pytest.raises(PhotoError) as refused:
            correction()
        assert refused.value.phrase.key == f"photo_refusal.{reason}"
    assert lone.scene().coins[0].centre == (0, 0)


@settings(max_examples=4, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 800), st.integers(0, 600), st.sampled_from([1, 200])), max_size=6
    )
)
def test_the_scene_opens_whatever_was_corrected(tmp_path, clicks):
    _, scan = scanned()
    for x, y, value in clicks:
        scan = scan if scan.id_at((x, y)) else scan.with_coin_at((x, y))
        scan = scan.with_value(scan.id_at((x, y)), value)
    save_scene(scan.scene(), tmp_path / "scene.toml")
    touches = load_scene(tmp_path / "scene.toml").position().touches()
    assert all(first.face is not second.face for first, second in touches)


@settings(max_examples=40, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(0, 60), st.integers(0, 60), st.integers(8, 14)),
        min_size=1,
        max_size=9,
    )
)
def test_even_a_heap_ends_with_no_overlap_and_no_touch_of_like_faces(heap):
    centres, radii = np.array(heap, float)[:, :2], np.array(heap, float)[:, 2]
    settled = settle_faces(len(heap), pairs_within(gaps_between(centres, radii), 1), {})
    gaps = gaps_between(close_gaps(centres, radii, settled.touches), radii)
    assert gaps.min() > 0
    assert all(settled.faces[a] is not settled.faces[b] for a, b in pairs_within(gaps, TOUCH))


def flowered(size):
    """A cloth with round flowers and leaves of about a coin's size."""
    rng = np.random.default_rng(0)
    cloth = Image.new("RGB", size, (225, 222, 210))
    draw = ImageDraw.Draw(cloth)
    for x, y, tint in rng.uniform(0, 1, (14, 3)) * (*size, 3):
        colour = [(60, 130, 70), (200, 70, 150), (70, 90, 190)][int(tint)]
        for petal in np.exp(1j * np.arange(6) * np.pi / 3) * 28:
            draw.circle((x + petal.real, y + petal.imag), 17, colour)
        draw.circle((x, y), 30, colour if tint % 1 < 0.5 else (120, 170, 220))
    return cloth.filter(ImageFilter.GaussianBlur(1))


def test_flowers_on_a_cloth_are_no_coins():
    shot, bare = scanned()
    mask = Image.new("L", shot.image.size)
    for coin in bare.coins:
        ImageDraw.Draw(mask).polygon(coin.outline, 255)
    scan = scan_of(Image.composite(shot.image, flowered(shot.image.size), mask))
    assert len(scan.coins) == len(shot.coins)
    assert all(seen for _, seen in paired(shot, scan))


def test_coins_on_a_plate_are_found():
    shot, bare = scanned()
    mask = Image.new("L", shot.image.size)
    ImageDraw.Draw(mask).circle((400, 300), 290, 255)
    room = Image.new("RGB", (1200, 1000), "white")
    room.paste(shot.image, (200, 200), mask)
    assert len(scan_of(room).coins) == len(bare.coins)


@pytest.mark.parametrize("kind", ["blank", "noise", "wood", "flowers"])
def test_a_picture_with_no_coins_says_so(kind):
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    image = {
        "blank": lambda: Image.new("RGB", (400, 300)),
        "noise": lambda: Image.fromarray(noise).filter(ImageFilter.GaussianBlur(2)),
        "wood": lambda: photograph([], 0, 20, "wood", (400, 300)).image,
        "flowers": lambda: flowered((640, 480)),
    }[kind]()
    with pytest.raises(PhotoError, match="no coins were found"):
        scan_of(image)


def test_a_heap_is_reported():
    shot, _ = scanned()
    first, second, *others = shot.coins
    heap = [replace(first, x=first.x + 4.5), second, *others]
    scan = scan_photo(photograph(heap, 0, 0, "slate", (800, 600), 160).jpeg(), "euro")
    assert len(scan.heaped) == 1
    scan.scene().position().check(refereed=True)


@pytest.mark.parametrize(("seed", "currency", "tilt"), [(11, "usd", 25), (12, "gbp", 5)])
def test_the_shade_on_a_pale_table_does_not_shrink_coins_that_lie_apart(seed, currency, tilt):
    shot = photograph(game_position(seed, currency, joined=0), seed, tilt, "paper")
    assert position_errors(paired(shot, scan_photo(shot.jpeg(), currency))).max() < 1
