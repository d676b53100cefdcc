"""A lesson and a puzzle, with no display."""

from sandbox.art.palette import CORAL
from sandbox.files.scenes import load_scene
from sandbox.presenters.course import CoursePresenter
from sandbox.rules.moves import has_move
from sandbox.rules.turns import apply_move
from support.presenting import SAY, HeldJobs


def begin(name, solved):
    jobs = HeldJobs()
    course = CoursePresenter(
        load_scene(name), name, jobs.queues, on_solved=lambda *mark: solved.append(mark)
    )
    course.begin()
    return course, jobs


def test_a_lesson_that_is_met_is_marked_and_leads_to_the_next():
    course, jobs = begin("lessons/join", solved := [])
    view = course.view(SAY)
    assert (view.course.place, view.card.headline, view.resign) == ("1 / 12", "", None)
    course.play_move(0)
    jobs.settle(course)
    view = course.view(SAY)
    assert (view.ending.title, view.ending.choices[0]) == ("Well done", "next")
    assert solved == [("lessons/join", False)] and "move" not in view.can


def test_a_failed_try_at_a_puzzle_shows_the_reply_and_keeps_its_hint():
    course, jobs = begin("puzzles/01", solved := [])
    course.hint()
    jobs.settle(course)
    game = course.table.game
    losing = next(n for n, move in enumerate(game.moves) if has_move(apply_move(game.state, move)))
    course.play_move(losing)
    jobs.settle(course)
    view = course.view(SAY)
    assert (view.card.headline, view.ending.choices) == (
        "The reply that beats it",
        ("retry", "list"),
    )
    assert any(getattr(mark, "colour", None) == CORAL for mark in course.frame().over)
    assert course.hint_carries_over and solved == []
