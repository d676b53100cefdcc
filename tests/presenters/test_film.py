import math
import tomllib

import numpy as np
import pytest

from sandbox.files.language import LANGUAGES, Language
from sandbox.measure.media import for_a_form
from sandbox.model.errors import InputError
from sandbox.model.folders import ASSETS
from sandbox.model.phrase import Phrase
from sandbox.model.table import Surface
from sandbox.presenters.film import FilmPresenter
from sandbox.presenters.jobs import ImmediateQueue
from sandbox.presenters.seating import RefusedError
from support.films import render
from support.shoots import Shoot

EN = Language("en")


@pytest.fixture(scope="module")
def slowed_film(tmp_path_factory):
    shoot = Shoot(friction=0.32, size=(800, 448), rate=60, slowed=2, tail=0.15)
    return render(shoot, tmp_path_factory.mktemp("films") / "slide.mp4")


def test_a_figure_follows_the_slowing_and_goes_with_the_coin(slowed_film):
    film = FilmPresenter(ImmediateQueue(), slowed_film)
    assert not film.view(EN).can_measure
    film.set_value("coin", "1 euro")
    film.measure()
    doubted = film.view(EN).result
    assert doubted.friction == pytest.approx(0.32 / 2**2, rel=0.05) and doubted.urgent
    assert doubted.warnings[0] == EN("film_sheet.slow_motion")
    assert film.surface(EN, Surface()).standing == "estimate"

    film.set_value("slowed", 2)
    surface, (figure,) = film.surface(EN, Surface()), film.view(Language("fr")).result.figures
    assert (surface.friction, surface.standing) == (pytest.approx(0.32, rel=0.03), "measured")
    assert figure.value == f"{surface.friction:.3f}".replace(".", ",")

    film.set_value("coin", "2 euro")
    assert film.view(EN).result is None
    with pytest.raises(RefusedError):
        film.surface(EN, Surface())


def test_a_refusal_is_in_the_view_and_is_raised_for_the_result(slowed_film):
    film = FilmPresenter(ImmediateQueue(), slowed_film)
    film.measure_as("a button", 0)
    assert film.view(EN).refusal == EN("film.unknown_coin", coin="a button")
    with pytest.raises(InputError):
        film.result(EN)


def test_a_reading_that_is_stopped_gives_nothing(slowed_film):
    film = FilmPresenter(ImmediateQueue(), slowed_film, lambda: True)
    film.measure_as("1 euro", 0)
    assert film.result(EN) is None and film.view(EN).can_measure


@pytest.fixture(scope="module", params=[0, 90])
def sloping(request, tmp_path_factory):
    shoot = Shoot(
        seed=2, slope=3, flicks=3, heading=0, table="cloth", size=(960, 540), rotation=request.param
    )
    film = FilmPresenter(ImmediateQueue(), render(shoot, tmp_path_factory.mktemp("f") / "a.mp4"))
    film.measure_as("1 euro", 0)
    return film, request.param


def test_slides_each_way_give_the_slope_as_the_upright_picture_shows_it(sloping):
    film, turn = sloping
    result = film.result(EN)
    assert result.friction == pytest.approx(0.25, rel=0.04)
    assert result.slope[0] == pytest.approx(3, abs=0.4)
    assert abs(math.remainder(result.slope[1] - turn, 360)) < 8
    assert film.surface(EN, Surface()).look == "cloth"


def test_the_simulated_coin_keeps_with_the_filmed_one_as_it_plays(sloping):
    film, _ = sloping
    for at, clip in enumerate(film.reading.clips):
        way, slide = film.reading.simulated[at], clip.slide
        played = np.interp(slide.times[slide.used], *way.T)
        assert abs(played - slide.distances[slide.used]).max() < 0.04 * slide.length
    film.show_slide(1)
    seen = set()
    while film.playing:
        film.update(1 / 60)
        seen.add(film.reading.picture(film.shown, film.frame).tobytes())
    assert len(seen) == film.reading.frame_count(1) > 8


def test_a_slide_is_left_out_and_taken_back_but_one_must_stay(sloping):
    film, _ = sloping
    before = film.result(EN)
    film.toggle_slide(1)  # the only one that ran uphill
    downhill = 0.25 * math.cos(math.radians(3)) - math.sin(math.radians(3))
    assert film.result(EN).friction == pytest.approx(downhill, rel=0.04)
    assert film.result(EN).slope is None
    film.toggle_slide(0)
    assert [each.can_toggle for each in film.result(EN).slides] == [True, True, False]
    with pytest.raises(RefusedError):
        film.toggle_slide(2)
    film.leave_out(())
    assert film.result(EN) == before


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_form_never_names_an_option_of_the_command(code):
    phrases = tomllib.loads((ASSETS / "languages" / code / "film.toml").read_text("utf-8"))["film"]
    with_options = [Phrase(f"film.{name}") for name, text in phrases.items() if "--" in text]
    assert len(with_options) >= 3
    for phrase in with_options:
        assert "--" not in Language(code).message(for_a_form(phrase))
