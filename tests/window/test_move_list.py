import numpy as np
import pytest

from sandbox.files.scenes import load_scene
from sandbox.model.options import Rules
from sandbox.model.scene import Scene
from support.coins import heads, tails


@pytest.fixture
def game(window):
    """A running game that is longer than the list."""
    window.app.go.play(load_scene(), seed=3)
    window.settle()
    play = window.screen.source
    for _ in range(9):
        play.game.play_exactly(play.game.moves[0])
    window.app.invalidate()
    return play.game


def rows(window):
    return [int(name[5:]) for name in window.app.form.controls if name.startswith("turn.")]


def wheel(window, notches):
    x, y = window.app.form.controls["turns"].rect.centre
    window.game_window.on_mouse_scroll(x, window.app.layout.size[1] - y, 0, notches)


def table_pixels(window):
    window.move(window.app.layout.panel.centre)  # or the finger would show
    return np.asarray(window.screenshot())[100:650, 20:760]


def test_the_list_follows_the_game_and_scrolls_by_wheel_and_by_bar(window, game):
    room = len(rows(window))
    assert room < rows(window)[-1] == 9
    wheel(window, 1)
    assert rows(window)[-1] == 8
    wheel(window, 50)
    assert rows(window) == list(range(1, room + 1))
    bar = window.app.form.controls["turns.bar"].rect
    window.tap((bar.centre[0], bar.bottom - 2))
    assert rows(window)[-1] == 9
    assert window.screen.view.camera.automatic


def test_a_click_shows_the_table_as_it_was_and_leaves_the_game_alone(window, game):
    window.screen.view.camera.zoom(-1)  # so that the view stays where it is
    window.settle()
    now = table_pixels(window)
    window.click("turn.7")
    then = table_pixels(window)
    assert "Looking back: after move 7 of 9" in window.app.form.written
    window.click("past.back")
    assert len(game.turns) == 9
    assert (table_pixels(window) == now).all()
    window.key("u", "u", "a")
    undone = table_pixels(window)
    assert (undone != then).any(axis=-1).sum() < 50 < (undone != now).any(axis=-1).sum()


def test_a_drag_on_an_earlier_position_only_returns_to_the_game(window, game):
    window.click("turn.7")
    window.play(game.moves[0])
    assert (len(game.turns), window.screen.game.look_back.shown) == (9, None)


def test_the_keys_step_through_the_game_and_back_to_it(window, game):
    screen = window.screen
    window.key("beginning_of_line", "right", "right", "left")
    assert screen.game.look_back.shown == rows(window)[0] == 1
    window.key("escape")
    assert (window.screen, screen.game.look_back.shown, rows(window)[-1]) == (screen, None, 9)


@pytest.mark.parametrize("control", ["undo", "hint"])
def test_playing_on_from_the_panel_returns_to_the_game(window, game, control):
    window.click("turn.7", control)
    assert window.screen.game.look_back.shown is None


def test_a_click_in_the_reviews_list_goes_to_that_turn(window, game):
    window.app.go.replay(game.record())
    window.click("tab.moves", "turn.3", settle=False)
    assert window.screen.view.position == game.states[3].position


def test_the_panel_and_f1_give_the_rules_of_this_game(window):
    rules = Rules(leave="cluster", flip="mover", on_foul="pass")
    window.app.go.play(Scene((heads("a", 10, -60, 0), tails("b", 100, 0, 0)), rules=rules))
    summary = "Leave for a higher cluster · Flip, then slide · Foul: miss the turn"
    assert summary in " · ".join(window.app.form.written)
    window.key("f1")
    assert summary in window.app.form.written
    window.key("escape")
    window.click("rules")
    assert any("may move, or hand the turn back" in text for text in window.app.form.written)


def test_the_computer_plays_on_while_an_earlier_position_shows(window):
    window.app.go.play(load_scene(), ("human", "random"), seed=3)
    window.settle()
    play = window.screen.source
    played = len(play.game.turns)
    play.match.play(play.game.moves[0])
    play.carry_on()
    window.key("beginning_of_line")
    assert (len(play.game.turns), window.screen.game.look_back.shown) == (played + 2, 0)
