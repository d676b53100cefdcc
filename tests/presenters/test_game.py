"""What each reader of a game sees and may do, with no window and no server."""

import msgspec
import pytest

from sandbox.bots.matches import seat_named
from sandbox.game.match import Match
from sandbox.model.options import Conditions, FlipRule, Rules
from sandbox.model.scene import Scene
from sandbox.presenters.game import GamePresenter
from sandbox.presenters.game_views import GameView, without_running_clock
from sandbox.presenters.marks import LandingMark
from sandbox.presenters.pointer import Touch
from sandbox.presenters.seating import RefusedError
from support.coins import heads, tails
from support.presenting import SAY, HeldJobs

COINS = (heads("a", 500, -60, 0), tails("b", 1, 0, 0), heads("c", 10, 60, 40), tails("d", 5, 0, 70))


@pytest.fixture
def jobs():
    return HeldJobs()


def begin(jobs, holders=None, players=("human", "human"), rules=None, now=float, **conditions):
    scene, seats = Scene(COINS, rules=rules or Rules()), [*map(seat_named, players)]
    match = Match(scene, seats, 1, first=0, conditions=Conditions(**conditions), now=now)
    game = GamePresenter(match, jobs.queues, holders)
    game.begin()
    game.set_present(frozenset(holders or ["local"]) - {None})
    game.tick()
    return game


def refusal(command, *arguments):
    with pytest.raises(RefusedError) as raised:
        command(*arguments)
    return raised.value.reason


def test_a_whole_game_against_the_computer_ends_with_its_result(jobs):
    game = begin(jobs, players=("human", "random"))
    while "move" in game.view(SAY).can:
        game.play_move(0)
        jobs.settle(game)
    view, record = game.view(SAY), game.record()
    assert record.over and view.turns == len(record.turns) == len(game.history(SAY).turns)
    assert view.ending.title == ("You win", "Computer wins")[record.winner]
    assert [seat.active for seat in view.seats] == [seat == record.winner for seat in (0, 1)]
    assert msgspec.json.decode(msgspec.json.encode(view), type=GameView) == view


def test_a_command_that_the_view_does_not_offer_is_refused(jobs):
    game = begin(jobs, hints=False, undo=False)
    game.play_move(0)
    jobs.settle(game)
    assert game.view(SAY).can == ["move"]
    assert {refusal(command) for command in game.commands.values()} == {"not_allowed"}
    assert refusal(game.propose, "take_back") == "not_allowed"
    assert len(game.record().turns) == 1


def test_a_coin_in_hand_is_marked_for_all_but_advised_on_only_to_its_mover(jobs):
    game = begin(jobs, ("ann", "bob"))
    game.table.press(Touch((-60, 0), scale=3, time=0))
    game.table.release()
    assert any(isinstance(mark, LandingMark) for mark in game.frame().over)
    assert not any(isinstance(mark, LandingMark) for mark in game.frame(landings=False).over)
    assert [game.view(SAY, each).card.coin for each in ("ann", "bob", "eve")] == ["a", None, None]
    assert refusal(game.play_move, 0, "bob") == refusal(game.hint, "eve") == "not_your_turn"


def test_a_shared_game_is_taken_back_only_by_consent(jobs):
    game = begin(jobs, ("ann", "bob"))
    game.play_move(0, "ann")
    jobs.settle(game)
    revision = game.revision
    assert refusal(game.undo) == refusal(game.propose, "take_back", "bob") == "not_allowed"
    game.propose("take_back", "ann")
    game.decline("bob")
    assert [(device, error.reason) for device, error in game.take_notices()] == [
        ("ann", "declined")
    ]
    assert game.view(SAY, "bob").turns == 1
    game.propose("take_back", "ann")
    game.propose("take_back", "bob")
    jobs.settle(game)
    view = game.view(SAY, "bob")
    assert (view.turns, view.offer, view.revision) == (0, None, revision + 1)


def test_a_clock_runs_only_while_it_is_not_paused_and_its_running_is_no_news(jobs):
    now = [0.0]
    game = begin(jobs, now=lambda: now[0], clock=60)
    first = game.view(SAY)
    now[0] = 20.0
    assert without_running_clock(game.view(SAY)) == without_running_clock(first)
    game.tick(paused=True)
    now[0] = 500.0
    assert not game.tick() and game.time_left == 40
    now[0] = 540.0
    assert game.tick() and game.view(SAY).status == "Player 2 wins on time"


def test_nothing_tells_how_a_tossed_coin_will_fall(jobs):
    game = begin(jobs, ("ann", "bob"), rules=Rules(flip=FlipRule("free", 1, toss=True)))
    game.flip("a", "ann")
    game.tick()
    view, frame = game.view(SAY, "bob"), game.frame()
    assert (view.turns, game.history(SAY, "bob").turns, frame.under + frame.over) == (0, [], [])
    assert [(seat.active, seat.flips) for seat in view.seats] == [(False, 1), (False, 1)]
    jobs.settle(game)
    assert game.view(SAY, "bob").turns == len(game.history(SAY, "bob").turns) == 1


def test_looking_back_shows_the_opening_until_a_hint_is_asked_for(jobs):
    game = begin(jobs)
    game.play_move(0)
    jobs.settle(game)
    present = game.frame().poses
    assert game.look_back.press_key("home")
    assert [pose.coin for pose in game.frame().poses] == list(COINS)
    assert game.look_back.view(SAY).title == "Looking back: the start"
    game.hint()
    assert game.look_back.view(SAY) is None and game.frame().poses == present
