"""Photos and films on a phone: what they keep, and what they follow."""

import pytest

from support.films import render
from support.photos import row_of_three
from support.serving import http
from support.shoots import Shoot


def forget_on_server(phone, url, kind):
    """As a restart, or half an hour, would."""
    key = phone.page.url.partition("=")[2]
    kept = phone.page.evaluate("key => import('/web/kept.js').then((it) => it.findKept(key))", key)
    assert http.delete(f"{url}api/{kind}s/{kept['id']}").status_code == 204


def test_a_film_keeps_its_result_and_is_measured_again_without_being_chosen(device, url, tmp_path):
    phone, sent = device(), []
    shoot = Shoot(friction=0.32, size=(800, 448), rate=60, slowed=2, flicks=2, tail=0.15)
    film = render(shoot, tmp_path / "a.mp4")
    phone.page.on("request", lambda each: "api/films?" in each.url and sent.append(each.url))

    def friction():
        phone.until(lambda: phone.page.locator("fieldset:enabled .figure").count())
        return float(phone.page.locator(".figure b").first.inner_text())

    phone.page.goto(f"{url}#film")
    phone.page.get_by_label(phone.say("film_sheet.coin")).fill("1 erou")
    phone.page.set_input_files("input[type=file]", film)
    phone.sees("film.unknown_coin", coin="1 erou")
    phone.page.get_by_label(phone.say("film_sheet.coin")).fill("1 euro")
    phone.choose("film_sheet.again")
    assert friction() == pytest.approx(0.08, rel=0.05)
    phone.select("film_sheet.slowed", "2×")
    phone.until(lambda: friction() > 0.2)
    phone.until(lambda: phone.page.evaluate("document.querySelector('.still').naturalWidth") == 640)
    assert (friction(), len(sent)) == (pytest.approx(0.32, rel=0.04), 1)

    forget_on_server(phone, url, "film")
    phone.page.goto(url)
    phone.page.reload()
    phone.press(phone.page.locator(".kept a"))
    assert (friction(), len(sent)) == (pytest.approx(0.32, rel=0.04), 1)
    phone.press(phone.page.locator(".slides input").first)
    phone.until(phone.page.locator("fieldset:enabled .slides input:disabled").count)
    assert (friction(), len(sent)) == (pytest.approx(0.32, rel=0.05), 2)

    phone.choose("film_sheet.another")
    assert phone.page.locator("option:checked").inner_text() == phone.say("film_sheet.as_tagged")


def test_a_photo_is_confirmed_zoomed_reopened_and_hinted_by_my_rules(device, url, tmp_path):
    phone = device()
    page = phone.page
    (photo := tmp_path / "table.jpg").write_bytes(row_of_three().jpeg())
    page.goto(f"{url}#photo")
    page.set_input_files("input[type=file]", photo)
    phone.sees("photo.count", n=5)

    assert not phone.control("view.frame").is_visible()
    coin = page.locator(".found polygon").first
    box = coin.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    phone.touches("Start", (x - 15, y), (x + 15, y))
    for reach in (20, 25, 30):
        phone.touches("Move", (x - reach, y), (x + reach, y))
    phone.touches("End")
    phone.until(lambda: coin.bounding_box()["width"] > 1.7 * box["width"])
    assert page.locator(".confirmable").count() == 0  # a pinch is no tap
    assert phone.control("view.frame").is_visible()

    phone.press(coin)
    phone.press(page.locator(".confirmable [aria-pressed=true]").first)
    phone.until(page.locator(".confirmable .given").count)
    phone.choose("face.heads")
    phone.until(lambda: page.locator(".confirmable .given").count() == 2)

    forget_on_server(phone, url, "photo")
    page.goto(url)
    page.reload()
    phone.press(page.locator(".kept a"))
    phone.until(lambda: page.locator(".found .given").count() == 2)
    assert http.get(url + page.locator("svg image").get_attribute("href")).is_success

    phone.choose("uploads.rules", "win.misere", "new.page_table", "surface.glass", "page.done")
    phone.choose("photo.guess")
    phone.until(phone.control("photo.hint").is_enabled)
    phone.choose("photo.hint")
    phone.until(lambda: "table=" in page.url)
    game = phone.game
    assert (game.state.rules.win, game.position.table.surface.name) == ("misere", "glass")
    phone.sees("uploads.hint_guessed")
