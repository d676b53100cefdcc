"""The whole program in its own process, under real X events."""

import os
import signal
import subprocess
import sys

import pytest

from sandbox.files.records import load_record
from sandbox.files.saves import saved_games
from sandbox.files.scenes import load_scene
from sandbox.files.settings import load_settings
from sandbox.game.game import Game
from sandbox.rules.moves import legal_moves
from support.desktop import Desktop, wait_until, xdotool
from support.display import virtual_display


@pytest.fixture
def own_display(display):
    with virtual_display((1280, 800)):
        yield


def test_a_whole_game_is_played_by_drops_on_green_marks_and_survives_a_kill(own_display, tmp_path):
    record, outcomes = tmp_path / "game.json", []
    with Desktop("play", "--seed", 5, "--record", record) as desktop:
        game = desktop.play_out(Game(load_scene(), 5), record, outcomes.append)
    assert set(outcomes) == {"meant"}
    legal = [turn for turn in game.turns if turn.verdict.legal]
    assert len(legal) >= 8
    assert legal_moves(game.state) == ()
    assert load_record(record).winner == legal[-1].player
    assert load_record(saved_games()[0]) == load_record(record)
    assert desktop.complaints == ""


def test_real_keys_play_a_move(own_display, tmp_path):
    record = tmp_path / "game.json"
    with Desktop("play", "join", "--record", record, "--lang", "ja") as desktop:
        desktop.wait_for_turn()
        xdotool("key", "--delay", 80, "Right", "Right", "Return", "Up", "Return")
        wait_until(record.exists)
        desktop.process.send_signal(signal.SIGINT)
        assert desktop.process.wait(60) == 130
    assert load_record(record).turns[0].verdict.kind == "join"
    assert "Traceback" not in desktop.complaints


def test_shift_tab_goes_back_through_the_controls(own_display, home):
    with Desktop("play") as desktop:
        wait_until(lambda: desktop.screenshot().getpixel((900, 400)) != (0, 0, 0))
        # Back from nowhere to Settings; in its sheet, forwards to French.
        xdotool("key", "--delay", 150, "shift+Tab", "Return", "Tab", "Tab", "Tab", "Return")
        wait_until((home / "settings.json").exists, 30)
    assert load_settings(home / "settings.json").language == "fr"


@pytest.mark.parametrize(("seconds", "cold"), [(0.3, False), (0.6, False), (4, False), (2, True)])
def test_closing_while_code_loads_or_a_bot_thinks_is_clean(display, home, seconds, cold):
    script = f"""
import pyglet
from sandbox.files.scenes import load_scene
from sandbox.window.launch import run

def close(_):
    (window,) = pyglet.app.windows
    window.dispatch_event("on_key_press", pyglet.window.key.M, 0)
    window.dispatch_event("on_close")

def begin(go):
    go.play(load_scene(), ("strong", "strong"), 1)
    pyglet.clock.schedule_once(close, {seconds})

run(begin)
"""
    cache = {"NUMBA_CACHE_DIR": str(home / "cache"), "COIN_CLUSTERS_COMPILE": ""} if cold else {}
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, env=os.environ | cache, capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    assert load_settings(home / "settings.json").muted


@pytest.mark.parametrize(
    ("change", "advice"),
    [({"DISPLAY": ""}, "no display"), ({"MESA_GL_VERSION_OVERRIDE": "2.1"}, "needs OpenGL 3.3")],
)
def test_a_machine_that_cannot_show_the_window_is_told_what_to_do(display, change, advice):
    command = [sys.executable, "-m", "sandbox", "play"]
    done = subprocess.run(
        command, env=os.environ | change, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 2
    assert advice in done.stderr
    assert "need no window" in done.stderr
    assert "Traceback" not in done.stderr
