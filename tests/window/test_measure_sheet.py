import pytest

from sandbox.files.surfaces import save_surface, user_surfaces
from sandbox.measure.surfaces import measured_surface
from sandbox.model.table import Surface


def surface_in(window):
    return window.screen.view.position.table.surface


def type_in(window, **fields):
    window.click("sandbox", "tab.table", "measure")
    for name, text in fields.items():
        window.click("sheet.page." + ("tilt" if name == "degrees" else "ruler"), f"sheet.{name}")
        window.type(text)


def test_lengths_are_converted(window):
    type_in(window, striker="0,04 m", target="36cm")
    window.click("sheet.apply")
    assert surface_in(window).restitution == pytest.approx(0.5)


def test_a_field_that_cannot_be_read_is_not_passed_over(window):
    type_in(window, degrees="17", striker="4 rods", target="360")
    window.key("enter")
    assert surface_in(window).name == "wood"


def test_saving_over_a_surface_keeps_what_was_measured_for_it(window):
    save_surface(measured_surface(Surface(), "My table", friction=0.18))
    type_in(window, degrees="45°")
    window.click("sheet.apply", "save_surface")
    window.type("My table")
    window.key("enter")
    saved = user_surfaces()["My table"]
    assert (saved.friction, saved.static_friction) == pytest.approx((0.18, 1))
