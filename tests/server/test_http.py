"""The routes, the guards before them, and the command."""

import io
import re
import signal
import socket
import subprocess
import sys
import wave
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
import pytest
from PIL import Image
from websockets.exceptions import InvalidStatus

from sandbox.art import sound
from sandbox.art.coins import coin_image, look_of
from sandbox.files.keys import from_data
from sandbox.files.language import LANGUAGES, phrases
from sandbox.files.records import load_record
from sandbox.files.settings import Setup
from sandbox.model.errors import InputError
from sandbox.server import messages as m
from sandbox.server.addresses import ServerAddress, public_url
from support.serving import Guest, http, new_table, running_server, server_process

ROOT = Path(__file__).parents[2]
SEATS = [{"player": "here"}, {"player": "invited"}]


def catalogue(server, language="en"):
    content = http.get(f"{server.url}api/catalogue?language={language}").content
    return msgspec.json.decode(content, type=m.Catalogue)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_form_has_every_choice_of_the_new_game_sheet(server, language):
    listed = catalogue(server, language)
    assert listed.phrases == phrases(language)
    assert {field.key.partition(".")[0] for field in listed.form} == vars(Setup()).keys() - {
        "players",
        "names",
        "house",
    }
    for field in listed.form:
        assert field.value in ([option.value for option in field.options] or [True, False])


def test_the_last_option_of_every_field_makes_a_table(server, guest):
    setup = {
        f.key: f.options[-1].value if f.options else not f.value for f in catalogue(server).form
    }
    setup |= {"coins": 9, "heads": 4}
    record = guest(server.url, new_table(server.url, "here", "invited", **setup).table).game()
    setup["seat_tokens"] = [setup.pop(key) for key in list(setup) if "seat_tokens" in key]
    wanted, table = from_data(setup, Setup), record.position.table
    assert record.state.rules == wanted.rules() and table == wanted.scene().table
    assert table.obstacles and table.has_rim


@pytest.mark.parametrize(
    "body",
    [
        {"seats": SEATS, "setup": {"surface": str(ROOT / "assets/surfaces/ice.toml")}},
        {"seats": SEATS, "setup": {"currency": "../currencies/yen"}},
        {"seats": SEATS, "setup": {"house": "rules.py"}},
        {"seats": SEATS, "setup": {"players": "master"}},
        {"seats": SEATS, "setup": {"coins": 5_000}},
        {"seats": SEATS, "setup": {"clock": 1e300}},
        {"seats": SEATS, "setup": {"flip": "twice"}},
        {"seats": SEATS, "scene": "default"},
        {"seats": SEATS, "first": 2},
        {"seats": [{"player": "here"}, {"player": "bots.py"}]},
        {"seats": [{"player": "easy"}, {"player": "easy"}]},
        {"seats": SEATS * 4},
        [],
    ],
)
def test_a_table_cannot_name_a_file_or_a_plugin_or_pass_a_limit(server, body):
    answer = http.post(f"{server.url}api/tables", json=body)
    assert (answer.status_code, answer.json()["type"]) == (400, "refused")


def test_pictures_and_sounds_are_the_windows_own(server, guest):
    watcher = guest(server.url, new_table(server.url, "here", "here").table)
    coin, art = watcher.game().position.coins[0], watcher.stage.coins[0]
    sent = Image.open(io.BytesIO(http.get(server.url + getattr(art, coin.face)).content))
    own, other = (
        np.array(coin_image(look_of(c), sent.width), float) for c in (coin, coin.flipped())
    )
    inside = own[..., 3] == 255
    assert abs(np.array(sent) - own)[inside].mean() < abs(np.array(sent) - other)[inside].mean() / 3
    with wave.open(io.BytesIO(http.get(server.url + watcher.stage.hiss).content)) as hiss:
        assert hiss.readframes(hiss.getnframes()) == sound.slide_loop("wood").tobytes()
    listed = catalogue(server)
    for url in (
        listed.finger.raised,
        listed.pin,
        listed.rules[1].picture,
        listed.surfaces[0].swatch,
    ):
        assert Image.open(io.BytesIO(http.get(server.url + url).content)).format == "WEBP"


def test_the_record_downloads_and_opens(server, pair, tmp_path):
    ann, _ = pair(server.url)
    ann.play()
    answer = http.get(server.url + ann.latest[m.Welcome].record)
    (path := tmp_path / "game.json").write_bytes(answer.content)
    assert load_record(path).players == ("Ann", "Bob") and len(load_record(path).turns) == 1
    assert "attachment" in answer.headers["content-disposition"] and "holders" not in answer.text


@pytest.mark.parametrize(
    "path",
    [
        "art/x.webp",
        "web/%2e%2e/coin_names.toml",
        "web/%00",
        "api/tables/..%2f.lock/record.json",
        "x",
    ],
)
def test_nothing_else_is_served(server, path):
    answer = http.get(server.url + path, headers={"accept-language": "fr-CA,fr"})
    assert answer.status_code == 404 and "Il n’y a rien" in answer.json()["text"]
    assert "default-src 'none'" in answer.headers["content-security-policy"]
    assert "unsafe" not in answer.headers["content-security-policy"]


def test_another_sites_name_or_origin_is_refused(server, guest):
    table, own = new_table(server.url, "here", "here").table, server.url.rstrip("/")
    assert http.get(f"{own}/api/catalogue", headers={"host": "other.example"}).status_code == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1", f"{own}.other.example"):
        posted = http.post(f"{own}/api/tables", json={"seats": SEATS}, headers={"origin": origin})
        assert posted.json()["reason"] == "wrong_origin"
        with pytest.raises(InvalidStatus, match="403"):
            Guest(server.url, table, origin=origin)
    assert guest(server.url, table, origin=own).view.phase == "playing"


@pytest.mark.parametrize(
    ("listens", "host", "answers"),
    [
        ("127.0.0.1", "LOCALHOST:8000", True),
        ("127.0.0.1", "[::1]:8000", True),
        ("127.0.0.1", "192.168.1.5:8000", False),
        ("127.0.0.1", "other.example@localhost", False),
        ("127.0.0.1", "", False),
        ("0.0.0.0", "192.168.1.5:8000", True),
        ("0.0.0.0", f"{socket.gethostname()}:8000", True),
        ("0.0.0.0", "192.168.1.5.other.example", False),
        ("0.0.0.0", "[", False),
    ],
)
def test_the_names_that_a_server_answers_to(listens, host, answers, monkeypatch):
    monkeypatch.setattr("sandbox.server.addresses.local_addresses", lambda: ["10.0.0.7"])
    assert ServerAddress(listens, 8000).answers_to(host) is answers


@pytest.mark.parametrize(
    ("host", "public", "url"),
    [
        ("192.168.1.5:81", None, "http://192.168.1.5:81/"),
        ("127.0.0.1:8000", None, "http://172.17.0.2:8000/"),
        ("0.0.0.0:8000", None, "http://172.17.0.2:8000/"),
        ("laptop:8000", None, "http://172.17.0.2:8000/"),
        ("192.168.1.5:81", "https://games.example/", "https://games.example/"),
    ],
)
def test_a_link_prefers_the_network_address_that_the_page_was_opened_at(host, public, url):
    assert ServerAddress("172.17.0.2", 8000, public).links("t", host) == [f"{url}#table=t"]


def test_a_public_url_is_written_as_a_browser_would():
    assert public_url(" HTTPS://Café.example:443/coins ") == "https://xn--caf-dma.example/coins/"
    for wrong in ("example.org", "ftp://example.org", "https://", "https://a:b/", "http://a/?b"):
        with pytest.raises(InputError, match="must look like"):
            public_url(wrong)


@pytest.mark.parametrize("kept", ["", "coins/"])
def test_a_proxy_may_strip_the_prefix_or_leave_it(tmp_path, guest, kept):
    with running_server(tmp_path, "https://games.example/coins/") as server:
        url = f"http://127.0.0.1:{server.address.port}/{kept}"
        made = new_table(url, "here", "here")
        welcome = guest(url, made.table, origin="https://games.example").latest[m.Welcome]
        assert welcome.link == f"https://games.example/coins/#table={made.table}"
        assert http.get(url + welcome.qr, headers={"host": "games.example"}).status_code == 200


def test_the_manual_names_every_message():
    manual = (ROOT / "docs/protocol.md").read_text("utf-8")
    kinds = [
        k
        for union in (m.PageMessage, m.ServerMessage, m.Mark, m.Correction)
        for k in get_args(union)
    ]
    assert [k for k in kinds if not re.search(f'[`"]{k.__struct_config__.tag}[`"]', manual)] == []


def test_every_refusal_that_the_code_names_has_its_phrase():
    paths = *ROOT.glob("sandbox/server/*.py"), *ROOT.glob("sandbox/presenters/*.py")
    source = "".join(path.read_text("utf-8") for path in paths)
    named = set(re.findall(r'RefusedError\(\s*"(\w+)"', source))
    assert len(named) > 25 and {f"server_refusal.{each}" for each in named} <= phrases("en").keys()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM to send")
def test_the_command_prints_a_code_and_stops_cleanly_and_a_second_is_refused(tmp_path):
    with server_process(tmp_path) as (process, url):
        port = url.rstrip("/").rpartition(":")[2]
        second = [sys.executable, "-m", "sandbox", "serve", "--port", port]
        refused = subprocess.run(second, capture_output=True, text=True)
        assert refused.returncode == 2 and f"port {port} is in use" in refused.stderr
        assert url.startswith("http://127.0.0.1:") and http.get(f"{url}api/catalogue").is_success
        process.send_signal(signal.SIGTERM)
        assert "█" in process.stdout.read() and process.wait() == 0
