import re


def test_a_figure_that_a_film_lacks_stays_as_an_earlier_one_gave_it(device, url, tmp_path):
    phone, film = device(), tmp_path / "a.mp4"
    film.write_bytes(b"a film")
    for friction, restitution in ((0.3, 0.4), (None, 0.55), (0.2, None)):
        found = {"friction": friction, "restitution": restitution}
        figure = {"label": "a", "value": "b", "interval": "c"}
        found |= {"figures": [figure], "warnings": [], "picture": "web/icon.svg", "slides": []}
        found = {"film": f"film{friction}", "refusal": "", "result": found}
        phone.page.route(
            re.compile("api/films"), lambda route, _, found=found: route.fulfill(json=found)
        )
        phone.page.goto(f"{url}#film")
        phone.page.get_by_label(phone.say("film_sheet.coin")).fill("1 euro")
        phone.page.set_input_files("input[type=file]", film)
        phone.choose("page.flick_on_it")
        phone.until(
            lambda wanted=friction or 0.3: phone.table(f"table.stage.friction === {wanted}")
        )
    kept = phone.page.evaluate("import('/web/storage.js').then((it) => it.measuredSurface())")
    assert kept == {"friction": 0.2, "restitution": 0.55}
