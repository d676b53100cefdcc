import threading

import pytest

from sandbox.files.language import Language
from sandbox.files.scenes import load_scene
from support.films import render
from support.shoots import Shoot


@pytest.fixture(scope="module")
def slowed_film(tmp_path_factory):
    shoot = Shoot(friction=0.32, size=(800, 448), rate=60, slowed=2, tail=0.15)
    return render(shoot, tmp_path_factory.mktemp("films") / "slide.mp4")


def measure(window, coin):
    window.type(coin)
    window.key("enter")
    window.settle()


def test_a_dropped_film_gives_the_sandbox_its_surface(window, slowed_film):
    window.app.go.open_file(slowed_film)
    window.settle()
    measure(window, "1 euro")
    assert Language("en")("film_sheet.slow_motion") in window.app.form.written
    window.click("sheet.slowed.2")
    window.settle()
    assert window.app.form.clipped == []
    window.click("sheet.apply")
    surface = window.screen.view.position.table.surface
    assert (surface.friction, surface.standing) == (pytest.approx(0.32, rel=0.03), "measured")


def test_a_film_is_chosen_under_measure_in_a_game(window, slowed_film, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: slowed_film.parent)
    window.app.go.play(load_scene(), ("human", "human"), seed=3)
    window.settle()
    window.click("tab.table", "measure", "sheet.film", "sheet.file.slide.mp4")
    window.click("sheet.slowed.2", "sheet.coin")
    measure(window, "23,25 mm")
    window.click("sheet.apply")
    assert window.screen.view.position.table.surface.friction == pytest.approx(0.32, rel=0.03)


def test_a_refusal_is_shown_in_the_sheet(window, tmp_path):
    (tmp_path / "cut.mp4").write_bytes(b"\0\0\0 ftypisom")
    window.app.go.open_file(tmp_path / "cut.mp4")
    measure(window, "quarter")
    assert Language("en")("film.damaged") in window.app.form.written
    assert "sheet.apply" not in window.app.form.controls


def test_closing_the_sheet_stops_the_reading(window, slowed_film, monkeypatch):
    begun, closed, stopped = threading.Event(), threading.Event(), []

    def read(*_, cancelled, **__):
        begun.set()
        closed.wait()
        stopped.append(cancelled())

    monkeypatch.setattr("sandbox.presenters.film.measure_film", read)
    window.app.go.open_file(slowed_film)
    window.settle()
    window.type("dime")
    window.app.form.controls["sheet.coin"].enter()
    begun.wait()
    window.app.go.sheet.close()
    closed.set()
    window.settle()
    assert stopped == [True]


def test_a_result_plays_and_gives_the_sandbox_its_look_and_slope(window, tmp_path):
    shoot = Shoot(seed=2, slope=2.5, flicks=4, heading=0, size=(960, 540))
    window.app.go.open_file(render(shoot, tmp_path / "slope.mp4"))
    window.settle()
    measure(window, "1 euro")
    window.click("sheet.count.0", "sheet.slide.2")
    window.settle()
    assert window.app.form.clipped == []
    window.click("sheet.count.0", "sheet.look.paper")
    window.settle()
    window.click("sheet.apply")
    table = window.screen.view.position.table
    assert (table.surface.look, table.slope) == ("paper", pytest.approx(2.5, abs=0.4))
    assert table.surface.friction == pytest.approx(0.25, rel=0.04)
