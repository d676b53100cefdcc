import pytest

from sandbox.files.language import Language
from sandbox.files.settings import Setup
from sandbox.model.coin import Face
from sandbox.model.errors import InputError
from sandbox.presenters.jobs import ImmediateQueue
from sandbox.presenters.photo import PhotoPresenter
from sandbox.presenters.seating import RefusedError
from support.photos import row_of_three

# The scan numbers the €2 as 1, the touching €1, 20c and 5c as 2, 3 and 4, and the 2c as 5.
EN = Language("en")


@pytest.fixture(scope="module")
def jpeg():
    return row_of_three().jpeg()


@pytest.fixture
def photo(jpeg):
    photo = PhotoPresenter(ImmediateQueue(), ImmediateQueue())
    photo.read(jpeg)
    return photo


def coins(photo):
    return {coin.id: coin for coin in photo.view(EN).coins}


def test_a_game_needs_known_faces_or_consent_to_guess_them(photo):
    last = Setup(surface="ice", clock=60, win="misere")
    assert not photo.view(EN).can_play
    with pytest.raises(RefusedError):
        photo.game(EN, last)
    for key, value in (("guess", True), ("opponent", "easy"), ("first", 1)):
        photo.set_value(key, value)
    setup, table, first = photo.game(EN, last)
    assert (setup.players, setup.clock, setup.win, first) == (("human", "easy"), 0, "misere", 1)
    assert (table.name, table.table.surface.name) == (EN("photo.guessed"), "ice")
    assert photo.game(EN, last, hint=True)[0].players == ("human", "human")
    for coin in "135":
        photo.set_face(coin, Face.HEADS)
    assert photo.view(EN).guess is None and photo.scene(EN).name == EN("photo.title")


def test_coins_of_one_face_cannot_be_made_to_touch(photo):
    photo.set_face("2", Face.HEADS)
    photo.set_face("3", Face.HEADS)
    before = photo.view(EN)
    with pytest.raises(InputError, match="same face"):
        photo.set_touch(("3", "2"), touching=True)
    assert photo.view(EN) == before
    photo.toggle_face("3", Face.HEADS)
    assert (coins(photo)["3"].face, coins(photo)["3"].face_given) == ("tails", False)


def test_stepping_offers_each_value_once_and_undo_goes_back_to_the_scan(photo):
    photo.set_currency("euro")  # as it is already, so there is nothing to undo
    first, values = photo.view(EN), []
    assert not first.can_undo
    for _ in first.values:
        photo.next_coin_value("5")
        values.append(coins(photo)["5"].value)
    assert sorted(values) == sorted(option.value for option in first.values) and values[-1] == 2
    for _ in values:
        assert photo.view(EN).can_undo
        photo.undo()
    assert photo.view(EN).coins == first.coins and not photo.view(EN).can_undo


def test_a_click_chooses_a_coin_or_adds_the_one_that_was_missed(photo):
    pixel = coins(photo)["5"].pixel
    photo.click(pixel)
    assert photo.view(EN).chosen == "5"
    photo.remove_coin("5")
    photo.click((-5, -5))
    assert (photo.view(EN).chosen, len(coins(photo))) == (None, 4)
    photo.click(pixel)
    assert (photo.view(EN).chosen, coins(photo)["6"].value) == ("6", 2)


def test_a_refused_photo_leaves_the_one_before(photo):
    before = photo.view(EN)
    with pytest.raises(InputError):
        photo.read(b"no photo")
    assert photo.view(EN) == before and not photo.progress(EN)
