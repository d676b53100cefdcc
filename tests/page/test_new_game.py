from sandbox.presenters import new_game


def started(phone):
    phone.choose("new.start")
    phone.until(lambda: "#table" in phone.page.url)
    phone.settle()
    return phone.game


def test_a_choice_that_no_longer_fits_shows_as_it_will_be_played(device, url):
    phone = device()
    phone.page.goto(f"{url}#new=here")
    phone.choose("new.page_table")
    phone.select("new.heads", "11")
    phone.select("new.coins", "6")
    heads = phone.page.get_by_label(phone.say("new.heads"))
    assert heads.input_value() == heads.locator("option").last.inner_text() == "5"
    faces = sorted(coin.face for coin in started(phone).position.coins)
    assert faces == ["heads"] * 5 + ["tails"]


def test_a_number_with_wide_limits_gets_a_slider(device, url, monkeypatch):
    monkeypatch.delitem(new_game._USUAL_NUMBERS, "increment")
    phone = device()
    phone.page.goto(f"{url}#new=here")
    phone.select("new.clock", phone.say("new.minutes", n=10))
    phone.page.get_by_role("slider").fill("137")
    assert phone.page.locator("output").inner_text() == "137 s"
    with phone.page.expect_request("**/api/tables?*") as sent:
        started(phone)
    assert sent.value.post_data_json["setup"]["increment"] == 137
