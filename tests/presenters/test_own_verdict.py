from sandbox.bots.matches import seat_named
from sandbox.files.scenes import load_scene
from sandbox.game.match import Match
from sandbox.presenters.game import GamePresenter
from support.presenting import SAY, HeldJobs


def played(players, moves):
    jobs = HeldJobs()
    match = Match(load_scene("default"), [*map(seat_named, players)], 1, first=0)
    game = GamePresenter(match, jobs.queues)
    game.begin()
    for _ in range(moves):
        game.play_move(0)
        jobs.settle(game)
    return game


def test_the_verdict_on_ones_move_outlasts_the_reply_until_a_coin_is_picked():
    game = played(("human", "easy"), 1)
    own, reply = (turn.card for turn in game.history(SAY).turns)
    view = game.view(SAY)
    assert (view.card.text, view.own_card.text) == (reply.text, own.text)
    game.press_key("enter")
    assert game.view(SAY).own_card is None


def test_people_at_one_screen_see_only_the_last_verdict():
    assert played(("human", "human"), 2).view(SAY).own_card is None
