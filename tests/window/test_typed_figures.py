import pytest

from sandbox.art.palette import AMBER
from sandbox.files.saves import left_table_path, load_left_table
from sandbox.presenters.editor import Tool
from support.desktop import Desktop, wait_until, xdotool
from support.display import virtual_display


@pytest.fixture
def sandbox(window):
    window.click("sandbox", "tab.table")
    return window


def type_keys(window, text):
    """As a keyboard does: a letter comes as a key and then as text."""
    for character in text:
        if character.isalpha() or character == " ":
            window.key("space" if character == " " else character, settle=False)
        window.type(character)


@pytest.mark.parametrize("control", ["friction.figure", "friction"])
def test_a_figure_typed_at_a_slider_sets_it_and_fires_no_shortcut(sandbox, control):
    table, camera = sandbox.screen.source, sandbox.screen.view.camera
    camera.zoom(1)
    sandbox.click(control)
    sandbox.move((300, 300))
    type_keys(sandbox, "0.333")
    sandbox.key("enter")
    assert table.position.table.surface.friction == 0.333
    assert "0.333" in sandbox.app.form.written
    view = table.view(sandbox.app.services.say)
    assert (view.tool.value, table.finger.paused, camera.automatic) == (Tool.FINGER, False, False)


def test_a_unit_is_converted_and_its_letters_are_no_shortcuts(sandbox):
    sandbox.click("tab.build", "width.figure")
    type_keys(sandbox, "0,55 m")
    sandbox.key("tab")
    sandbox.click("height.figure")
    type_keys(sandbox, "12 inches")
    sandbox.click("tab.play")
    table = sandbox.screen.source.position.table
    assert (table.width, table.height) == (550, 304.8)
    assert not sandbox.app.services.settings.muted and not sandbox.screen.source.finger.slow


@pytest.mark.parametrize(("text", "cause"), [("7", "must be from"), ("0.3 kg", "0.3 kg")])
def test_a_refused_figure_says_why_and_escape_drops_one(sandbox, text, cause):
    sandbox.click("friction.figure")
    type_keys(sandbox, text)
    sandbox.key("enter")
    notice = sandbox.app.services.notice.text
    assert notice.startswith("Sliding friction") and cause in notice
    type_keys(sandbox, "0.5")
    sandbox.key("escape")
    assert sandbox.screen.source.position.table.surface.friction == 0.25


def test_real_keys_type_a_friction(sandbox):
    tab, slider = (
        sandbox.app.form.controls[name].rect.centre for name in ("tab.table", "friction")
    )
    with virtual_display((1280, 800)), Desktop("play", "sandbox") as desktop:
        wait_until(lambda: desktop.screenshot().getpixel((810, 686)) == AMBER)  # its main button
        for x, y in (tab, slider):
            xdotool("mousemove", round(x), round(y), "click", 1)
        xdotool("type", "0.33")
        xdotool("key", "Return", "Escape")
        wait_until(left_table_path().exists)
    assert load_left_table().table.surface.friction == 0.33
    assert desktop.complaints == ""
