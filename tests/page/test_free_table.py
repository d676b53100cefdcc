import csv

import pytest

from sandbox.model.tolerances import GRAVITY
from support.legibility import UNREADABLE


@pytest.fixture
def phone(device, url):
    phone = device((320, 568))
    phone.page.goto(f"{url}#free")
    phone.settle()
    return phone


def box(phone, key):
    return phone.page.locator(f"input[data-key={key}]")


def type_in(phone, key, text, shown):
    box(phone, key).fill(text)
    box(phone, key).press("Enter")
    phone.until(lambda: box(phone, key).input_value() == shown)


def sees_distance(phone, distance):
    phone.until(lambda: f"{distance:.1f} mm" in phone.page.inner_text(".card"))
    phone.settle()


def test_typed_shots_on_two_frictions_are_compared_on_a_narrow_phone(phone):
    type_in(phone, "speed", "0,5 m/s", "500 mm/s")
    phone.choose("bench.shoot")
    sees_distance(phone, 500**2 / (2 * 0.25 * GRAVITY))
    phone.choose("tab.table")
    phone.until(lambda: phone.page.locator(".swatches :checked").count() == 1)
    type_in(phone, "friction", ".333", "0.333")
    assert phone.page.locator(".swatches :checked").count() == 0
    type_in(phone, "friction", "3 cm", "0.333")
    phone.page.locator(".toast").get_by_text("Sliding friction").wait_for()
    phone.choose("experiment.shots", "tuning.again")
    sees_distance(phone, 500**2 / (2 * 0.333 * GRAVITY))
    assert phone.page.locator(".chart polyline").count() == 2
    assert (
        phone.page.evaluate(
            "(p => p.scrollWidth - p.clientWidth)(document.querySelector('.panel'))"
        )
        == 0
    )
    with phone.page.expect_download() as download:
        phone.choose("bench.csv")
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    assert {row["friction"] for row in rows} == {"0.25", "0.333"}


def test_the_longest_figures_of_a_shot_fit_their_fields(phone):
    longest = {"speed": "2000 mm/s", "direction": "-175°", "launch_spin": "-200 rad/s"}
    for key, figure in longest.items():
        type_in(phone, key, figure, figure)
    for width, height, text in ((320, 568, 100), (844, 342, 100), (390, 664, 150)):
        phone.page.set_viewport_size({"width": width, "height": height})
        phone.page.evaluate(f"document.documentElement.style.fontSize = '{text}%'")
        assert phone.page.evaluate(UNREADABLE) == [], width


def test_a_patch_and_a_slope_are_built_by_touch_and_outlast_a_dropped_line(device, url):
    phone, sockets = device((320, 568)), []
    phone.page.route_web_socket("**/socket", lambda s: sockets.append((s, s.connect_to_server())))
    phone.page.goto(f"{url}#free")
    phone.settle()
    phone.choose("tab.build")
    type_in(phone, "slope", "5°", "5.0°")
    phone.choose("surface.napkin")
    phone.sees("patch.tap")
    phone.tap((-100, -60))
    phone.sees("patch.drag")
    phone.drag([(-100, -60), (-100, 0)])
    phone.until(lambda: abs(float(box(phone, "patch_y").input_value().split()[0])) < 4)
    type_in(phone, "patch_width", "20 cm", "200 mm")
    type_in(phone, "patch_friction", "0.5", "0.50")
    assert phone.page.evaluate(UNREADABLE) == []
    for socket in sockets[0]:
        socket.close()
    phone.until(lambda: len(sockets) == 2 and phone.table("table.mayMove"))
    phone.choose("tab.play", "bench.shoot")
    sees_distance(phone, 600**2 / (2 * GRAVITY * (0.5 * 0.996195 - 0.087156)))
