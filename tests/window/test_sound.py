"""Sound through pyglet's real driver, with OpenAL writing to a file in place of a device."""

import os
import subprocess
import sys

import numpy as np

SHOT = """
import time
from support.driver import Driver
with Driver() as window:
    window.app.services.remember(muted={muted})
    window.app.go.free_play()
    window.flick("a", 200, let_go=False)
    window.release(window.app.pointer, 4)
    for _ in range(45):
        window.frames()
        time.sleep(1 / 60)
    print(window.screen.source.position.coin("a").x > -100 or window.screen.source.moving)
"""


def play_a_shot(tmp_path, drivers, muted=False):
    (tmp_path / "alsoft.conf").write_text(f"[wave]\nfile = {tmp_path / 'heard.wav'}\n")
    settings = {
        "ALSOFT_CONF": str(tmp_path / "alsoft.conf"),
        "ALSOFT_DRIVERS": drivers,
        "ALSA_CONFIG_PATH": str(tmp_path / "no-cards.conf"),
        "PULSE_SERVER": f"unix:{tmp_path / 'no-server'}",
    }
    command = [sys.executable, "-c", SHOT.format(muted=muted)]
    done = subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, timeout=300
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "True\n", "")


def loudest(tmp_path):
    samples = (tmp_path / "heard.wav").read_bytes().partition(b"data")[2][4:]
    return np.abs(np.frombuffer(samples[: len(samples) // 4 * 4], "<f4")).max()


def test_a_shot_is_heard_unless_muted(display, tmp_path):
    play_a_shot(tmp_path, "wave")
    assert 0.02 < loudest(tmp_path) <= 1
    play_a_shot(tmp_path, "wave", muted=True)
    assert loudest(tmp_path) == 0


def test_with_no_device_the_game_runs_and_says_nothing(display, tmp_path):
    play_a_shot(tmp_path, "alsa")
