"""Photos and films, made by the tests' own renderers."""

import asyncio
import errno
import threading
import time

import msgspec
import pytest

from sandbox.files.language import Language
from sandbox.measure.film.measuring import FilmCancelledError
from sandbox.presenters.film import FilmView
from sandbox.presenters.photo import PhotoView
from sandbox.server import messages as m
from sandbox.server.limits import ServerLimits, ThreadPools
from sandbox.server.refusals import RefusedError
from sandbox.server.uploads import Uploads
from support import films
from support.photos import row_of_three
from support.serving import http, running_server
from support.shoots import COINS, Shoot


def photo_view(answer):
    assert answer.is_success, answer.text
    return msgspec.json.decode(answer.content, type=PhotoView)


def test_a_photo_is_corrected_and_played_on(server, guest):
    sent = photo_view(http.post(f"{server.url}api/photos", content=row_of_three().jpeg()))
    assert (sent.currency, len(sent.coins)) == ("euro", 5) and not any(c.face for c in sent.coins)
    assert http.get(server.url + sent.picture).content.startswith(b"\xff\xd8")

    def correct(correction):
        return http.post(
            f"{server.url}api/photos/{sent.photo}", content=msgspec.json.encode(correction)
        )

    pair = next(each for each in sent.pairs if each.touching)
    faced = photo_view(correct(m.SetFace(pair.coins[0], "heads")))
    assert {coin.id: coin.face for coin in faced.coins}[pair.coins[1]] == "tails"
    alone = next(coin for coin in faced.coins if coin.face is None)
    assert len(photo_view(correct(m.RemoveCoin(alone.id))).coins) == 4
    assert len(photo_view(correct(m.AddCoin(alone.pixel))).coins) == 5
    assert len(photo_view(correct(m.UndoCorrection())).coins) == 4
    assert len(photo_view(http.get(f"{server.url}api/photos/{sent.photo}")).coins) == 4
    for wrong in (
        m.SetValue("1", 7),
        m.RemoveCoin("x"),
        m.AddCoin((-1, 1e300)),
        m.SetCurrency(".."),
    ):
        assert correct(wrong).status_code == 400

    wanted = {"seats": [{"player": "here"}] * 2, "photo": sent.photo, "first": 1, "friction": 0.31}
    made = http.post(f"{server.url}api/tables", json=wanted).json()
    both = guest(server.url, made["table"], made["token"])
    game = both.game()
    assert (len(game.position.coins), game.to_move, both.stage.friction) == (4, 1, 0.31)
    assert (
        game.position.coin(pair.coins[0]).face == "heads" and len([*game.position.touches()]) == 2
    )


def test_a_film_gives_its_friction_and_restitution(server, tmp_path):
    shoot = Shoot(
        friction=0.3, restitution=0.7, run_up=90, rate=60, size=(960, 540), coin_pixels=48
    )
    films.render(shoot, path := tmp_path / "slide.mp4")
    query = {"coin": f"{COINS[shoot.coin][0]} mm"}
    answer = http.post(f"{server.url}api/films", params=query, content=path.read_bytes())
    found = msgspec.json.decode(answer.content, type=FilmView)
    assert found.friction == pytest.approx(0.3, rel=0.05)
    assert found.restitution_interval[0] < 0.7 < found.restitution_interval[1]
    assert found.picture.startswith("data:image/jpeg;base64,")
    playlist = f"ffconcat version 1.0\noption safe 0\nfile '{path}'\n"
    refusal = http.post(f"{server.url}api/films", params=query, content=playlist).json()
    assert Language("en")("film.damaged").rstrip(".") in refusal["text"]


@pytest.mark.parametrize(
    ("route", "content", "reason"),
    [
        ("photos", b"", "bad_photo"),
        ("photos", b"GIF89a not really", "bad_photo"),
        ("photos/unknown", b'{"type":"undo_correction"}', "no_photo"),
        ("films?coin=1+euro", b"ffconcat version 1.0\nfile slide.mp4\n", "bad_film"),
        ("films?coin=1+euro", b"\0\0\0\x18ftypisom" + bytes(500), "bad_film"),
        ("films?coin=a+button", b"", "bad_film"),
        ("films?coin=1+euro&slowed=nan", b"", "impossible"),
        ("tables", bytes(20_000), "too_large"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_upload_is_refused_with_no_path_in_the_message(server, route, content, reason):
    refusal = http.post(f"{server.url}api/{route}", content=content).json()
    assert refusal["reason"] == reason and "coin-clusters-" not in refusal["text"]


def test_uploads_are_limited_in_size_even_with_none_declared_and_in_number(tmp_path):
    with running_server(tmp_path, photo_bytes=1_000) as server:
        for content in (bytes(1_001), iter([bytes(600)] * 2)):
            assert http.post(f"{server.url}api/photos", content=content).status_code == 413
    with running_server(tmp_path, uploads=0) as server:
        assert http.post(f"{server.url}api/photos", content=b"x").json()["reason"] == "busy"


@pytest.mark.parametrize(
    ("failing", "full"),
    [("tempfile.TemporaryDirectory", True), ("sandbox.presenters.film.measure_film", False)],
)
def test_only_a_failure_to_store_an_upload_means_full(monkeypatch, failing, full):
    def fail(*_, **__):
        raise OSError(errno.ENOSPC if full else errno.ENOTSUP, "refused")

    async def body():
        yield b"\0\0\0\x10ftypisom\0\0\0\0"

    monkeypatch.setattr(failing, fail)
    uploads = Uploads(ServerLimits(), ThreadPools(ServerLimits()))

    async def measure():
        film = await uploads.add_film(body(), 16)
        await uploads.measure_once(Language("en"), film, m.FilmChoices("20 mm"), bool)

    with pytest.raises(RefusedError if full else OSError):
        asyncio.run(measure())


def test_a_film_whose_sender_has_gone_is_read_no_further(server, monkeypatch):
    stopped = threading.Semaphore(0)

    def read_until_cancelled(*_, cancelled, **__):
        while not cancelled():
            time.sleep(0.01)
        stopped.release()
        raise FilmCancelledError

    monkeypatch.setattr("sandbox.presenters.film.measure_film", read_until_cancelled)
    film = http.post(f"{server.url}api/films", content=b"a film").json()["film"]
    for route, body in [(f"films/{film}", b'{"coin": "dime"}'), ("films?coin=dime", b"film")] * 2:
        with pytest.raises(Exception, match="timed out"):
            http.post(f"{server.url}api/{route}", content=body, timeout=0.5)
        assert stopped.acquire(timeout=20)


@pytest.mark.parametrize("how", ["deleted", "unused", "displaced", "stopped"])
def test_a_film_leaves_the_disk(tmp_path, monkeypatch, how):
    monkeypatch.setattr("tempfile.tempdir", str(folder := tmp_path / "temporary"))
    folder.mkdir()

    def stored():
        return [each.read_bytes() for each in folder.glob("*/upload")]

    seconds = 1 if how == "unused" else 999
    with running_server(tmp_path, films=1, upload_kept_seconds=seconds) as server:
        film = http.post(f"{server.url}api/films", content=b"first").json()["film"]
        assert how == "unused" or stored() == [b"first"]
        if how == "deleted":
            http.delete(f"{server.url}api/films/{film}")
        elif how == "displaced":
            http.post(f"{server.url}api/films", content=b"second")
        if how != "stopped":
            while any(folder.iterdir()) if how == "unused" else b"first" in stored():
                time.sleep(0.05)
            answer = http.post(f"{server.url}api/films/{film}", json={"coin": "dime"})
            assert answer.json()["reason"] == "no_film"
    assert stored() == []
