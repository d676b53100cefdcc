import subprocess
import sys

import pytest

import run as launcher
from sandbox.measure import media
from tests.cli.running import run


@pytest.fixture
def absent(monkeypatch, tmp_path):
    """The extra is a module that is not there until something writes it."""
    monkeypatch.setattr(media, "_MODULES", ("absent_camera",))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("COIN_CLUSTERS_LAUNCHER", raising=False)
    return tmp_path / "absent_camera.py"


def test_without_the_extra_the_message_gives_the_command(absent):
    message = run("calibrate", "slide.mp4", "--coin", "1 euro").refusal
    assert "-m pip install" in message
    assert "[camera]" in message


def test_the_launcher_is_asked_to_install_it(absent, monkeypatch, tmp_path):
    script = tmp_path / "launcher.py"
    script.write_text(f"import sys; open({str(absent)!r}, 'w').write('# ' + sys.argv[1])")
    monkeypatch.setenv("COIN_CLUSTERS_LAUNCHER", str(script))
    media.require_camera_extra()
    assert absent.read_text() == "# install-camera"


def test_the_launcher_installs_it_on_request(monkeypatch):
    commands = []
    monkeypatch.setattr(launcher, "prepare", lambda extra: None)
    monkeypatch.setattr(launcher, "must", lambda command, advice: commands.append(command))
    assert launcher.main(["install-camera"]) == 0
    assert [command[-1] for command in commands] == [".[camera]"]


def test_tracks_and_the_entry_to_films_do_without_it():
    modules = "sandbox.cli.calibrate, sandbox.measure.film.measuring"
    code = f"import sys, {modules}; sys.exit('av' in sys.modules or 'cv2' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code], cwd=launcher.CHECKOUT) == 0
