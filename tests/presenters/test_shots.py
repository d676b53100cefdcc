"""What the flick game shows of aiming: a bot's line-up, a hint's shot, and the map."""

import math
from dataclasses import replace

import pytest

from sandbox import Game, IllegalMoveError, Scene
from sandbox.bots.matches import bot_seat
from sandbox.bots.review import Mistake, Review
from sandbox.game.match import Match
from sandbox.game.seat import Seat
from sandbox.model.options import Rules
from sandbox.presenters.game_table import GameTable
from sandbox.presenters.game_views import current_remark
from sandbox.presenters.marks import PathMark, ShotMapMark
from sandbox.presenters.review import mistake_remark
from support.coins import heads, tails
from support.presenting import SAY, HeldJobs, pull

SCENE = Scene((heads("a", 10, -60, 0), tails("b", 10, 0, 0)), rules=Rules(moves_by="flick"))


def table_for(*seats):
    jobs = HeldJobs()
    table = GameTable(Match(SCENE, seats), jobs.queues)
    table.carry_on()
    jobs.run()
    return table, jobs


def marks_of(table, kind):
    return [mark for mark in table.frame().over if isinstance(mark, kind)]


def test_a_bot_is_seen_to_line_up_the_flick_that_it_then_plays():
    table, _ = table_for(bot_seat("master"), Seat())
    arrows = []
    while not table.game.turns:
        table.update(0.05)
        arrows += [mark.path for mark in marks_of(table, PathMark) if mark.style == "arrow"]
    (x, y), (to_x, to_y) = arrows[-1]
    assert math.dist(*arrows[0]) < math.dist(*arrows[-1])
    angle = table.game.turns[0].gestures[-1].angle
    assert math.remainder(math.atan2(to_y - y, to_x - x) - angle, math.tau) == pytest.approx(0)


def test_a_hint_has_a_shot_that_comes_off_and_says_how_often():
    table, jobs = table_for(Seat(), Seat())
    table.ask_hint()
    jobs.run()
    hint = table.hints.shown
    assert f"{round(100 * hint.shot_chance)}%" in table.hints.remark(SAY, table.game).text
    turn = Game(SCENE).play(hint.shot)
    assert turn.verdict.legal
    assert hint.path[-1] == pytest.approx(turn.settled.coin(hint.shot.coin).centre, abs=0.01)


@pytest.mark.parametrize("practice", [False, True])
def test_the_map_shows_in_practice_under_the_arrow_of_a_shot_that_comes_off(practice):
    table, jobs = table_for(Seat(), Seat())
    table.practice = practice
    pull(table, "a", 68, let_go=False)
    table.frame()
    jobs.run()
    maps, aim = marks_of(table, ShotMapMark), table.finger.aim
    assert len(maps) == practice
    assert (current_remark(SAY, table).text == SAY("swipe.map")) == practice
    assert Game(SCENE).play(aim.flick).verdict.legal
    reach = math.dist(aim.arrow()[1], aim.coin.centre)
    for mark in maps:
        assert any(near <= reach <= far and start == 0 for near, far, start, _ in mark.arcs)


def test_no_hand_shoots_for_a_person():
    match = Match(SCENE, [Seat(), Seat()])
    with pytest.raises(IllegalMoveError, match="flick"):
        match.play(match.game.moves[0])


@pytest.mark.parametrize(
    ("better", "words"),
    [
        (("c", ("b",)), SAY("review.other_coin")),
        (("a", ("d",)), SAY("review.other_target")),
        (("a", ("e",)), "Better: The"),
    ],
)
def test_the_better_move_never_repeats_the_sentence_of_the_played_one(better, words):
    more = heads("c", 10, -60, 80), tails("d", 10, 0, 80), tails("e", 500, 0, -80)
    game = Game(replace(SCENE, coins=SCENE.coins + more, rules=Rules()))
    moves = {(move.coin, move.touches): move for move in game.moves}
    game.play_exactly(moves["a", ("b",)])
    remark = mistake_remark(
        SAY, Review.begin(game.record()), Mistake(0, 0, (moves[better],), False)
    )
    assert remark.text.startswith(words)
