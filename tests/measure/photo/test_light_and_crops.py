import pytest
from PIL import ImageDraw

from sandbox.measure.photo.scan import scan_photo
from sandbox.model.coin import Face
from sandbox.model.currency import load_currency
from support.photos import SKY, TARNISH, game_position, paired, photograph, position_errors

VALUES = [25, 1, 10, 5, 1, 25, 10, 5]
COINS = [
    load_currency("usd").mint(str(n), value, Face.HEADS, (n % 4 * 32 - 48, n // 4 * 34 - 17))
    for n, value in enumerate(VALUES)
]


def shot_of(table, **look):
    return photograph(COINS, 11, 12, table, (800, 600), 170, **look)


def found_in(shot):
    scan = scan_photo(shot.jpeg(), "usd")
    assert len(scan.coins) == len(shot.coins)
    return scan, [seen for _, seen in paired(shot, scan)]


@pytest.mark.parametrize(
    ("light", "table"), [("blue", "wood"), ("warm", "slate"), ("green", "paper")]
)
def test_coloured_light_loses_no_coin(light, table):
    _, found = found_in(shot_of(table, light=light))
    assert [each.coin.value for each in found] == VALUES


def test_coins_that_mirror_the_sky_are_named_by_their_size():
    _, found = found_in(shot_of("wood", tints={each.id: SKY for each in COINS[::2]}))
    assert [each.coin.value for each in found] == VALUES


def test_a_tarnished_cent_is_doubtful_until_it_is_named():
    scan, found = found_in(shot_of("paper", tints={"1": TARNISH}))
    assert [each.doubtful for each in found] == [each.id == "1" for each in COINS]
    assert not scan.with_value(found[1].id, 1).coin(found[1].id).doubtful


def test_plain_counters_are_no_coins():
    shot = shot_of("paper")
    for x, colour in ((200, (70, 110, 170)), (400, (60, 140, 80)), (600, (200, 60, 130))):
        ImageDraw.Draw(shot.image).circle((x, 530), 50, colour)
    found_in(shot)


@pytest.mark.parametrize("shift", [(0, 0), (65, 45)], ids=["to the middle", "to a corner"])
def test_a_crop_that_keeps_the_lens_tag_moves_no_coin(shift):
    coins = game_position(21, count=10, reach=(60, 45))
    moved = [coin.moved_to((coin.x + shift[0], coin.y + shift[1])) for coin in coins]
    shot = photograph(moved, 21, 25, "slate", (1800, 1350), 360).cropped()
    assert position_errors(paired(shot, scan_photo(shot.jpeg(), "euro"))).max() < 1
