import math

from sandbox.files.courses import course
from sandbox.files.scenes import load_scene
from sandbox.files.settings import load_settings, settings_path
from sandbox.game.game import Game
from sandbox.rules.geometry import pinned
from sandbox.rules.moves import has_move
from sandbox.rules.turns import apply_move
from support.driver import RIGHT


def follow_the_hints(window):
    while not window.screen.source.ended:
        window.click("hint")
        window.drag_on_table(window.screen.source.hints.shown.path)


def test_a_newcomer_goes_through_every_lesson_to_a_first_game(window):
    window.click("learn")
    for _ in range(course("lessons").index("lessons/flick")):
        follow_the_hints(window)
        window.click("ending.next")
    window.flick("a", 51, let_go=False)
    assert 370 < window.screen.source.finger.aim.flick.speed < 390  # as the lesson advises
    window.release(window.app.pointer, RIGHT)
    window.settle()
    for _ in ("count", "close", "guard"):
        window.click("ending.next")
        follow_the_hints(window)
    assert list(window.app.services.settings.solved) == course("lessons")[:-1]
    window.click("ending.game", "sheet.start")
    assert window.screen.source.game.players == ("human", "easy")


def test_a_legal_move_that_is_not_the_task_misses_it(window):
    window.click("flick_lesson")
    moves = window.screen.source.game.moves
    window.play(next(move for move in moves if move.kind == "roll"))
    assert "Not this time" in window.app.form.written
    assert window.app.services.settings.solved == ()
    window.click("ending.retry")
    assert window.screen.source.game.turns == ()


def test_the_flick_lesson_opens_by_name_and_can_be_done_by_keyboard(window):
    window.app.go.play(load_scene("lessons/flick"))
    window.key("enter", "enter", "enter", *["up"] * 18, "enter")
    assert window.app.services.settings.solved == ("lessons/flick",)


def test_the_flick_game_has_its_own_entry_and_its_lesson_leads_there(window):
    window.click("flick_lesson")
    window.drag_on_table([(-20, 0), (-35, -6)], let_go=False)
    window.frames(20)
    back = window.screen.source.finger.aim.place_for(410, math.atan2(22, 54))
    window.move(window.on_table(back))
    window.frames(20)
    window.release(window.app.pointer)
    window.settle()
    window.click("ending.game", "sheet.start")
    assert window.screen.rules.flicked
    window.app.go.home()
    window.click("computer", "sheet.start")
    assert not window.screen.rules.flicked
    window.app.go.home()
    window.click("flick_game", "sheet.start")
    assert window.screen.rules.flicked


def test_a_puzzle_is_won_against_the_computers_defence(window):
    name = next(name for name in course("puzzles") if load_scene(name).goal.moves == 2)
    window.click("puzzles", f"sheet.{name}")
    follow_the_hints(window)
    assert [turn.player for turn in window.screen.source.game.turns] == [0, 1, 0]
    settings = window.app.services.settings
    assert (settings.solved, settings.hinted) == ((), (name,))
    assert "Solved with hints" in window.app.form.written
    window.click("list")
    assert window.app.form.controls[f"sheet.{name}"].tip == "Solved with hints"


def test_a_hint_counts_in_the_next_try_too_until_the_puzzle_is_solved(window):
    window.app.go.lesson_or_puzzle("puzzles/01")
    window.settle()
    window.click("hint")
    path = window.screen.source.hints.shown.path
    window.click("retry")
    window.drag_on_table(path)
    assert window.app.services.settings.solved == ()
    window.click("ending.retry")
    window.drag_on_table(path)
    assert load_settings(settings_path()).solved == ("puzzles/01",)
    window.click("list")
    assert window.app.form.controls["sheet.puzzles/01"].tip == ""


def test_a_failed_try_shows_the_reply_until_it_is_undone(window):
    window.app.go.lesson_or_puzzle("puzzles/01")
    window.settle()
    game = window.screen.source.game
    window.play(next(move for move in game.moves if has_move(apply_move(game.state, move))))
    assert "The reply that beats it" in window.app.form.written
    window.click("undo")
    assert "The reply that beats it" not in window.app.form.written


def test_solving_a_puzzle_that_was_replaced_does_not_tick_the_new_one(window):
    window.app.services.remember(solved=tuple(course("puzzles")[:17]))
    window.click("puzzles")
    assert window.app.go.sheet.first_focus == "sheet.puzzles/16"
    window.click("sheet.puzzles/16")
    follow_the_hints(window)
    window.click("list")
    assert window.app.go.sheet.first_focus == "sheet.puzzles/18"


def test_the_lessons_say_true_things_of_their_scenes():
    trapped = Game(load_scene("lessons/trapped"))
    assert {move.coin for move in trapped.moves} & {"a", "b"} == {"a"}
    pins = Game(load_scene("lessons/pinned"))
    assert pinned(pins.position) == {"a"}
    assert pins.moves
    assert not any("a" in pinned(apply_move(pins.state, move).position) for move in pins.moves)
    leave = Game(load_scene("lessons/leave"))
    assert [move.touches for move in leave.moves if move.coin == "a"] == [("e",)]
