"""What a player expects of the window, and what two windows must not lose."""

import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from sandbox.bots.matches import match_of
from sandbox.cli.play import command
from sandbox.files.language import LANGUAGES
from sandbox.files.records import load_record, save_record
from sandbox.files.saves import games_folder, left_table_path, saved_games
from sandbox.files.scenes import load_scene, shipped_scenes
from sandbox.files.settings import LevelResults, Setup, load_settings, settings_path
from sandbox.model.errors import InputError
from sandbox.model.options import Conditions
from sandbox.model.phrase import phrases
from sandbox.model.state import Outcome, Reason
from sandbox.window import launch
from sandbox.window.screens import review as replay
from support.driver import Driver

RECORD = Path(__file__).parents[1] / "formats" / "record-1.json"


def move(window):
    window.key("enter", "enter", "enter")


def written(window):
    window.app.frame()
    return window.app.form.written


def test_names_resignation_and_a_rematch(window):
    window.click("computer", "sheet.name.0")
    window.type("Ann Lee")
    window.click("sheet.first.next", "sheet.start", "resign", "sheet.cancel")
    assert not window.screen.source.ended
    window.click("resign", "sheet.confirm")
    assert {"Computer wins by resignation", "Ann Lee resigned."} <= set(written(window))
    window.click("ending.again")
    assert window.screen.source.game.turns[0].player == 1
    assert "0 – 1" in written(window)
    window.click("home", "continue")
    assert {"Ann Lee", "0 – 1"} <= set(written(window))
    window.click("new")
    assert "Easy 0–1" in written(window)
    assert load_settings(settings_path()).results == {"easy": LevelResults(0, 1)}


def test_the_clock_stops_under_a_sheet_and_falls_in_the_middle_of_a_drag(window):
    now = [0.0]
    window.app.services.now = lambda: now[0]
    window.click("friend", "sheet.clock.next", "sheet.first.next", "sheet.start")
    now[0] += 4.25
    window.key("f1")
    now[0] += 100
    window.key("escape")
    assert {"0:26", "0:30"} <= set(written(window))
    assert window.screen.wakes_in == pytest.approx(0.75)
    play = window.screen.source
    before = play.game.position
    x, y = before.coin(play.game.moves[0].coin).centre
    window.drag_on_table([(x, y), (x + 2, y)], let_go=False)
    now[0] += 26
    window.release(window.app.pointer)
    window.settle()
    assert (play.match.outcome, play.game.position) == (Outcome(1, Reason.TIME), before)
    assert "Player 2 wins on time" in written(window)
    assert (window.screen.wakes_in, window.app.services.notice) == (None, None)


def test_neither_keys_nor_buttons_give_a_hint_or_undo_that_is_off(window):
    window.click("friend", "sheet.hints", "sheet.undo", "sheet.start")
    move(window)
    window.key("h", "u")
    assert (window.screen.source.hints.shown, len(window.screen.source.game.turns)) == (None, 1)
    assert not {"hint", "undo"} & window.app.form.controls.keys()


def test_who_starts_from_a_built_position(window):
    window.app.go.offer_game(("human", "human"), load_scene("join"))
    window.click("sheet.first.next", "sheet.start")
    assert window.screen.source.game.to_move == 1


def test_the_list_of_saved_games(window):
    ended = match_of(Setup(("human", "medium"), names=("Zoé",)), 1, first=0)
    ended.resign(0)
    save_record(ended.record(), games_folder() / "a.json")
    (games_folder() / "b.json").write_text("{")
    save_record(match_of(Setup(), 2).record(), games_folder() / "c.json")
    window.app.go.home()
    window.click("games")
    assert {
        *("Zoé vs Medium", "Computer wins by resignation", "This file cannot be opened."),
        *("Player 1 vs Player 2", "Unfinished"),
    } <= set(written(window))
    window.click("sheet.entry.2")
    assert window.screen.source.record == ended.record()
    window.click("home", "games", "sheet.continue.0")
    move(window)
    assert len(load_record(games_folder() / "c.json").turns) == 1


def test_every_shipped_scene_has_a_title():
    for code in LANGUAGES:
        assert [name for name in shipped_scenes() if f"scene.{name}" not in phrases(code)] == []


def test_a_gif_shows_its_progress_until_the_file_exists(window, home, monkeypatch):
    drawn, go_on, write = threading.Event(), threading.Event(), replay.write_bytes
    monkeypatch.setattr(replay, "write_bytes", lambda *a: (drawn.set(), go_on.wait(), write(*a)))
    window.app.go.replay(match_of(Setup(coins=4), 1).record())
    window.click("gif", settle=False)
    try:
        assert drawn.wait(100)
        window.frames()
        assert "progress" in window.app.form.controls
        assert (window.app.services.export_share, "gif" in window.app.form.controls) == (1, False)
    finally:
        go_on.set()
    window.settle()
    assert "progress" not in window.app.form.controls
    assert str(next(home.glob("pictures/*.gif"))) in window.app.services.notice.text


@pytest.mark.parametrize("clicks", [("tab.table", "surface.ice"), ("tab.coins", "clear")])
def test_the_sandbox_is_as_it_was_left(display, clicks):
    with Driver() as window:
        window.click("sandbox")
        window.flick("a", 90)
        window.click(*clicks)
        left = window.screen.source.scene()
    with Driver() as later:
        later.app.go.free_play(load_scene("row"))  # only looked at
    with Driver() as later:
        later.click("sandbox")
        position = later.screen.source.position
    assert position.table == left.table
    for coin, was in zip(position.coins, left.coins, strict=True):
        assert (*coin.centre, coin.angle) == pytest.approx((*was.centre, was.angle))


def test_a_damaged_sandbox_is_kept_and_explained(window, home):
    left_table_path().write_text("coins = [")
    window.click("sandbox")
    assert window.screen.source.position == load_scene("sandbox").position()
    assert "sandbox-2.toml" in window.app.services.notice.text
    assert (home / "sandbox-2.toml").read_text() == "coins = ["


def test_full_screen_and_the_remembered_size(display):
    with Driver() as window:
        window.resize(1000, 640)
        window.screenshot()  # by now the X server has answered
        window.window.dispatch_events()
        window.key("f11")
        window.game_window.tick()
        screen = window.window.screen
        assert window.app.layout.size == (screen.width, screen.height)
        assert window.screenshot().getcolors(1000) is None
        window.key("f11")
        window.game_window.tick()
        assert window.app.layout.size == (1000, 640)
    with Driver(None) as later:
        assert later.app.layout.size == (1000, 640)


def test_a_lesson_solved_in_one_window_outlives_a_setting_saved_in_another(window):
    with Driver() as other:
        other.click("learn")
        move(other)
    window.key("m")
    stored = load_settings(settings_path())
    assert (stored.solved, stored.muted) == (("lessons/join",), True)
    assert window.app.services.settings.solved == stored.solved


def test_continue_in_two_windows(window):
    window.click("friend", "sheet.start")
    move(window)
    window.click("home", "continue")
    with Driver() as other:
        other.click("continue")
        move(other)
        move(other)
    move(window)
    assert sorted(len(load_record(path).turns) for path in saved_games()) == [2, 3]
    assert str(saved_games()[0]) in window.app.services.notice.text


@pytest.fixture
def play(window, monkeypatch):
    monkeypatch.setattr(launch, "run", lambda begin, _: (begin(window.app.go), window.settle()))
    return lambda *words: CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False)


def test_play_resumes_a_record_and_keeps_an_earlier_one(window, play, tmp_path):
    path = tmp_path / "game.json"
    play("--record", path, "--names", "Ann, Bob", "--clock", "2.5+3", "--no-undo")
    move(window)
    window.click("home")
    play(path)
    move(window)
    window.click("home")
    first = load_record(path)
    assert (first.players, len(first.turns)) == (("Ann", "Bob"), 2)
    assert first.conditions == Conditions(undo=False, clock=150, increment=3)
    play("--record", path)
    move(window)
    assert load_record(tmp_path / "game-2.json") == first
    assert "game-2.json" in window.app.services.notice.text
    play(tmp_path / "game-2.json", "--record", tmp_path / "on.json")
    move(window)
    assert load_record(tmp_path / "game-2.json") == first
    assert len(load_record(tmp_path / "on.json").turns) == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("--clock", "blitz"), "as in 3\\+2"),
        (("--clock", "0"), "as in 3\\+2"),
        (("--clock", "999"), "clock must be from 0 to 10,800 s"),
        (("--names", "A,B", "--players", "human,easy"), "2 names for 1 human seat"),
        ((RECORD, "--seed", "1"), "under way"),
        ((RECORD, "--players", "human,easy,easy"), "has 2 players, not 3"),
    ],
)
def test_play_refuses_before_it_opens_a_window(words, cause):
    with pytest.raises(InputError, match=cause):
        command.main(list(map(str, words)))
