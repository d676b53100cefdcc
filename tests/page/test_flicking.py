"""Swipes, pulls and the flick game, by real touch."""

import pytest

from support.browser import open_table
from support.swiping import swipe


def lone_swipe(phone, speed):
    """Swipe the topmost coin upwards, where nothing lies."""
    coin = max(phone.game.position.coins, key=lambda coin: coin.y)
    phone.swipe(swipe(coin.centre, 1.57, speed, seconds=0.12))
    phone.until(lambda: phone.turns_listed)
    return phone.game.turns[0].gestures[-1]


def test_the_flick_game_needs_no_tool_and_a_miss_is_drawn(device, url):
    phone = device()
    open_table(phone, url, "here", "here", moves_by="flick")
    assert not phone.control("page.slide").is_visible()
    assert phone.table("table.frame.labels[0].text") == phone.say("swipe.how")
    flick = lone_swipe(phone, 400)
    assert (flick.speed, flick.angle) == pytest.approx((400, 1.57), rel=0.04)
    phone.until(lambda: phone.table("table.frame.under.some(it => it.type === 'ghost_mark')"))
    assert phone.table("table.frame.labels[0].text") in phone.page.inner_text(".card")


def test_the_flick_tool_says_how_swipes_forwards_and_is_put_down_for_the_next_player(device, url):
    phone = device()
    open_table(phone, url, "here", "here", on_foul="pass")
    phone.choose("page.flick")
    phone.sees("advice.flick_how")
    assert lone_swipe(phone, 400).angle == pytest.approx(1.57, abs=0.05)
    phone.until(lambda: phone.table("table.tool") == "slide")


def test_the_start_screen_leads_to_the_flick_game_and_its_lesson(device, url):
    phone = device()
    phone.page.goto(url)
    phone.choose("start.flick_lesson")
    phone.until(lambda: phone.table("table.mayMove && table.still"))
    phone.swipe(swipe((-20, 0), 0.387, 410))
    phone.choose("ending.game", "new.start")
    phone.until(lambda: "#table=" in phone.page.url)
    assert phone.game.state.rules.flicked
