"""Letting go on the page's green marks."""

import pytest

from benchmarks.drops import page_outcomes
from sandbox.rules.paths import find_path
from support.browser import DESKTOP, easiest_move, open_table


def test_straight_drags_to_drawn_marks_play_their_moves(device, url):
    assert page_outcomes(device(), url, 2) == {"meant": 2}


def test_a_drag_ends_where_it_is_released_though_no_move_was_reported_there(device, url):
    desk = device(DESKTOP)
    open_table(desk, url, "here", "here")
    path = find_path(desk.game.position, move := easiest_move(desk.game))
    events = "mousePressed", "mouseReleased"
    for event, (x, y) in zip(events, desk.pixels([path[0], path[-1]]), strict=True):
        sent = {"type": event, "x": x, "y": y, "button": "left", "clickCount": 1}
        desk.devtools.send("Input.dispatchMouseEvent", sent)
    desk.until(lambda: desk.turns_listed)
    assert desk.game.turns[0].verdict.touches == move.touches


def test_a_touch_that_just_misses_its_coin_still_ends_under_the_finger(device, url):
    phone = device()
    open_table(phone, url, "here", "here")
    game, scale = phone.game, phone.table("table.camera.view.scale")
    coin = min(game.position.coins, key=lambda each: each.x)
    start, end = (coin.x - coin.radius - 4 / scale, coin.y), (coin.x, coin.y - 1)
    phone.drag([start, end], let_go=False)
    assert phone.until(lambda: phone.table("table.frame.finger") == pytest.approx(end, abs=1))
