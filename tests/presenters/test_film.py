import pytest

from sandbox.files.language import Language
from sandbox.model.errors import InputError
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
    film = FilmPresenter(ImmediateQueue(), slowed_film, coin="a button")
    film.measure()
    assert film.view(EN).refusal == EN("film.unknown_coin", coin="a button")
    with pytest.raises(InputError):
        film.result(EN)


def test_a_reading_that_is_stopped_gives_nothing(slowed_film):
    film = FilmPresenter(ImmediateQueue(), slowed_film, lambda: True, coin="1 euro")
    film.measure()
    assert film.result(EN) is None and film.view(EN).can_measure
