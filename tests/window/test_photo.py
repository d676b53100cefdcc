import pytest

from sandbox.measure import media
from sandbox.window.screens.game import GameScreen
from sandbox.window.screens.photo import on_table
from support.driver import Driver
from support.photos import row_of_three

# The scan numbers the €2 as 1, the touching €1, 20c and 5c as 2, 3 and 4, and the 2c as 5.


@pytest.fixture
def photo(tmp_path):
    (tmp_path / "table.JPG").write_bytes(row_of_three().jpeg())
    return tmp_path / "table.JPG"


def drop(window, path):
    window.app.act(lambda: window.app.go.open_file(path))
    window.settle()
    return window.screen.shown


def coins(window):
    return {coin.id: coin for coin in window.screen.shown.coins}


def place_of(window, coin_id):
    return window.on_table(on_table(window.screen.shown.size, coins(window)[coin_id].pixel))


def test_a_dropped_photo_is_corrected_and_played_on(window, photo):
    drop(window, photo)
    assert not {"play", "hint"} & window.app.form.controls.keys()  # no face is known yet
    window.click("heads.3", "tails.1", "heads.5")
    assert all(coin.face for coin in coins(window).values())
    window.click("value.5")
    assert coins(window)["5"].value != 2
    window.click("set.2", "first.1", "hint")
    assert isinstance(window.screen, GameScreen)
    game = window.screen.source.game
    assert [(coin.value, coin.face) for coin in game.position.coins] == [
        (200, "tails"),
        (100, "tails"),
        (20, "heads"),
        (5, "tails"),
        (2, "heads"),
    ]
    assert game.state.to_move == 1
    assert window.screen.source.hints.shown is not None
    window.click("home", "photo")
    assert all(coin.face for coin in coins(window).values())


def test_clicks_remove_add_part_and_undo(window, photo):
    first, place = drop(window, photo), place_of(window, "5")
    window.tap(place)
    window.click("remove.5")
    assert len(coins(window)) == 4
    window.tap(place)
    window.tap(place)
    window.settle()
    assert (window.screen.shown.chosen, len(coins(window)), coins(window)["6"].value) == ("6", 5, 2)
    window.click("touch.2.3")
    assert [pair.touching for pair in window.screen.shown.pairs] == [False, True]
    window.click("undo", "undo", "undo")
    assert (window.screen.shown.coins, window.screen.shown.pairs) == (first.coins, first.pairs)


def test_the_delete_key_removes_the_chosen_coin(window, photo):
    drop(window, photo)
    window.tap(place_of(window, "5"))
    window.key("delete")
    assert list(coins(window)) == ["1", "2", "3", "4"]


def test_guessed_faces_need_consent_and_are_named_as_guesses(window, photo):
    drop(window, photo)
    window.click("guess", "play")
    assert window.screen.source.match.record().scene.name == "From a photo (faces guessed)"


def test_a_refused_photo_is_explained_in_the_players_language(display, photo, monkeypatch):
    cut = photo.with_name("cut.jpg")
    cut.write_bytes(photo.read_bytes()[:5000])
    with Driver(language="fr") as window:
        before = drop(window, photo)
        window.click("choose", "sheet.file.cut.jpg")
        assert "l’image est abîmée" in window.app.services.notice.text
        assert window.screen.shown == before
        monkeypatch.setattr(media, "has_camera_extra", lambda: False)
        monkeypatch.delenv("COIN_CLUSTERS_LAUNCHER", raising=False)
        drop(window, photo)
        assert "Lancez" in window.app.services.notice.text
