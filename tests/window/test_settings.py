import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sandbox.files.settings import Settings, Setup, load_settings, save_settings, settings_path
from support.driver import Driver

SAMPLE = Path(__file__).parents[1] / "formats" / "settings-1.json"


def test_settings_are_remembered(window):
    window.click("settings", "sheet.language.fr", "sheet.sound", "sheet.show_landings")
    with Driver(language=None) as later:
        assert "Apprendre" in later.app.form.written
        assert later.app.services.settings == Settings(
            language="fr", muted=True, show_landings=False
        )


def test_settings_of_format_1_open_whole():
    setup = Setup(
        ("human", "strong", "easy"),
        16,
        "gbp",
        "glass",
        "flick",
        on_foul="pass",
        leave="cluster",
        flip="free",
        tokens=2,
        stuck_only=True,
        toss=True,
    )
    solved = ("lessons/join", "puzzles/03")
    assert load_settings(SAMPLE) == Settings("ja", True, False, "medium", setup, solved)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (SAMPLE.read_bytes()[:90], "not valid JSON"),
        (b'{"format": 3, "theme": "dusk"}', "newer Coin Clusters"),
        (b'{"setup": {"players": ["human"]}}', "players needs at least 2 entries"),
    ],
)
def test_settings_that_do_not_open_are_explained_and_left_alone(display, content, cause):
    settings_path().write_bytes(content)
    with Driver() as window:
        assert cause in window.app.services.notice.text
        assert "settings.json" in window.app.services.notice.text
        window.key("m")
        assert window.app.services.settings.muted
    assert settings_path().read_bytes() == content


def test_a_game_goes_on_when_it_cannot_be_saved(window, home):
    shutil.copy(SAMPLE, home / "games")  # a file where the folder should be
    window.click("friend", "sheet.start")
    window.key("enter", "enter", "enter")
    assert window.screen.source.game.turns[0].verdict.legal
    assert window.app.services.notice.trouble
    assert "games" in window.app.services.notice.text


@pytest.mark.parametrize("unused", [{}, {"flip": "cluster", "tokens": 0, "toss": True}])
def test_settings_are_written_as_they_were_read(tmp_path, unused):
    data = json.loads(SAMPLE.read_text())
    data["setup"] |= unused
    (path := tmp_path / "settings.json").write_text(json.dumps(data))
    save_settings(load_settings(path), path)
    written = json.loads(path.read_text())
    assert written.pop("setup").items() >= data.pop("setup").items()
    assert written.items() >= (data | {"format": 2}).items()


def test_an_option_added_to_the_model_is_remembered_and_played(tmp_path):
    script = f"""
from dataclasses import make_dataclass
from pathlib import Path
from sandbox.files import settings
from sandbox.model import options
from importlib import reload

extra = [("misere", bool, False)]
options.Rules = make_dataclass("Rules", extra, bases=(options.Rules,), frozen=True)
reload(settings)
path = Path({str(tmp_path / "settings.json")!r})
settings.save_settings(settings.Settings(setup=settings.Setup(misere=True)), path)
assert settings.load_settings(path).setup.scene().rules.misere
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_real_hand_reaches_the_game_and_is_kept_when_it_is_resumed(window):
    window.click("friend", "sheet.real_hand", "sheet.start")
    window.key("enter", "enter", "enter")
    window.click("home", "continue")
    assert window.screen.source.match.conditions.real_hand
    assert load_settings(settings_path()).setup.real_hand
