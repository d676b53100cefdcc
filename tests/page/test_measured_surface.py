def test_a_film_with_no_hit_keeps_the_restitution_of_an_earlier_one(device, url, tmp_path):
    phone, film = device(), tmp_path / "a.mp4"
    film.write_bytes(b"a film")
    for friction, restitution in ((0.3, 0.55), (0.2, None)):
        found = {"friction": friction, "restitution": restitution, "warnings": [], "picture": ""}
        phone.page.route("**/api/film*", lambda route, _, found=found: route.fulfill(json=found))
        phone.page.goto(f"{url}#film")
        phone.page.set_input_files("input[type=file]", film)
        phone.choose("page.flick_on_it")
        phone.until(lambda wanted=friction: phone.table(f"table.stage.friction === {wanted}"))
    kept = phone.page.evaluate("import('/web/storage.js').then((it) => it.measuredSurface())")
    assert kept == {"friction": 0.2, "restitution": 0.55}
