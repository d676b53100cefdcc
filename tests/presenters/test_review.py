from dataclasses import replace

import pytest

from sandbox.game.game import Game
from sandbox.model.options import Conditions
from sandbox.presenters.review import GameReview
from sandbox.presenters.seating import RefusedError
from support.mistakes import thrown_away
from support.presenting import SAY, HeldJobs, settle


@pytest.fixture(scope="module")
def record():
    return thrown_away()


@pytest.fixture
def jobs():
    return HeldJobs()


@pytest.fixture
def review(record, jobs):
    return GameReview(record, jobs)


def test_playing_through_shows_each_position_and_stops_at_the_ends(review, record):
    review.back()
    review.forward()
    assert review.frame().moving and review.position == record.positions[1]
    review.go_to(99)
    assert review.view(SAY).count == "2 / 2"
    review.play_or_pause()
    assert (review.view(SAY).shown, review.view(SAY).playing) == (1, True)
    settle(review)
    view = review.view(SAY)
    assert (review.position, view.playing) == (record.positions[-1], False)
    assert [seat.note for seat in view.seats if seat.active] == [SAY("seat.winner")]


def test_the_graph_fills_in_from_the_end_and_swings_at_the_mistake(review, jobs):
    jobs.run(1)
    analysis = review.view(SAY).analysis
    assert [bool(point) for point in analysis.graph] == [False, False, True]
    assert analysis.progress == pytest.approx(1 / 3)
    jobs.run()
    analysis = review.view(SAY).analysis
    assert [point.winner for point in analysis.graph] == [0, 1, 1]
    assert (analysis.mistakes, analysis.progress) == ([0], None)


def test_a_mistake_leads_to_the_better_line_and_back(review, jobs, record):
    jobs.run()
    review.next_mistake()
    assert review.view(SAY).banner.headline == "Move 1 gave the win away"
    review.show_better()
    settle(review)
    played = record.turns[0].verdict
    assert [label.at for label in review.labels(SAY)] == [played.position.coin(played.coin).centre]
    assert review.position == record.opening
    with pytest.raises(RefusedError):
        review.play_on()
    review.go_to_end()
    assert [turn.seat for turn in review.turns(SAY)] == [0, 1, 0]
    assert [seat.active for seat in review.view(SAY).seats] == [True, False]
    review.leave_line()
    assert (review.position, review.play_on().turns) == (record.positions[1], 1)


def test_a_retry_starts_before_the_mistake_and_needs_one(review, jobs):
    jobs.run()
    with pytest.raises(RefusedError):
        review.retry()
    review.next_mistake()
    _, turns, seats = review.retry()
    assert (turns, [seat.name for seat in seats]) == (0, ["human", "master"])


def test_a_hint_for_a_position_that_has_been_left_is_dropped(review, jobs):
    review.hint()
    assert review.view(SAY).card.text == SAY("play.hinting")
    review.go_to(1)
    jobs.run()
    assert not review.view(SAY).on_line
    review.hint()
    jobs.run()
    assert (review.view(SAY).on_line, review.view(SAY).first) == (True, 1)


@pytest.mark.parametrize(("turns", "offered"), [(1, False), (None, True)])
def test_a_game_without_hints_gets_none_until_it_is_over(record, jobs, turns, offered):
    banned = replace(record, conditions=Conditions(hints=False))
    review = GameReview(Game.from_record(banned, turns).record(), jobs)
    assert ("hint" in review.view(SAY).can) == offered
    review.hint()
    jobs.run()
    assert review.view(SAY).on_line == offered


def test_closing_stops_the_analysis(review, jobs):
    review.close()
    jobs.run()
    assert review.view(SAY).analysis.progress == 0
